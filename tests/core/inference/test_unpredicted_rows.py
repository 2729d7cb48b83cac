"""Rows that get no prediction are counted, and their columns named."""

import csv
import json

from core.cli import main
from core.prediction.inputs import predict_file
from core.settings import Reading
from core.support.progress import Progress
from tests.support import fitted, reference, source

CITIES = "size,city,price\n1,Oslo,5\n2,Rome,9\n4,Oslo,9\n5,Rome,12\n7,Oslo,13\n"


def notes(other, **settings):
    study, _ = fitted(CITIES, features=("size", "city"), method="normal", **settings)
    return list(map(str, predict_file(study.objective, source(other), Reading(), Progress())[1].notes))


def test_gaps_and_unseen_categories_are_told_apart():
    assert notes("size,city\n1,OSLO\n,Paris\n2,\n3,Bern\n,Rome\n4,Paris\n") == [
        "3 of 6 rows got no prediction.",
        "There are gaps in “size” (2 rows) and “city” (1 row).",
        "In 3 rows, “city” has a category that the fit never saw (“Paris” and “Bern”). It counts as the "
        "commonest, “Oslo”.",
    ]


def test_an_unseen_category_may_look_like_a_number():
    assert "never saw (“7” and “8”)" in notes("size,city\n1,7\n2,8\n")[-1]


def test_an_overflow_is_not_called_a_gap():
    assert notes("size,city\n1,Oslo\n1e200,Rome\n", degree=2)[1:] == [
        "In 1 row, the values are so large that h overflows."
    ]


def test_nothing_is_said_when_every_row_has_a_prediction():
    assert notes("size,city\n1,Oslo\n2,Rome\n") == []


def test_ames_through_the_command(capsys):
    train, test = reference("textbook/ames_train.csv"), reference("textbook/ames_test.csv")
    command = [str(train), "--method=normal", f"--predict={test}"]
    assert main([*command, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    main(command)
    rows = list(csv.DictReader(test.read_text().splitlines()))
    gaps = {name: sum(row[name] == "NA" for row in rows) for name in result["terms"][1:]}
    assert result["predictions"]["exact"].count(None) == 313
    for text in (" ".join(result["notes"]), " ".join(capsys.readouterr().out.split())):
        assert "313 of 1,459 rows got no prediction." in text
        assert all(f"“{name}” ({amount} row" in text for name, amount in gaps.items() if amount)
