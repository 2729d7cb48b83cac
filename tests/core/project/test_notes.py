"""What was said of a file travels in its project."""

import json

import numpy as np
import pytest

from core.project import Project
from core.project.file import open_project, save_project
from core.project.notes import text_as_json, text_from_json
from core.study import load
from core.support.messages import Joined, Message
from core.support.wording import count, quoted
from tests.support import source


def test_a_note_about_an_unnamed_column_is_saved(tmp_path):
    project, path = Project(source("1,234;5\n2,345;6\n3,456;8\n4,567;11\n")), tmp_path / "a.thetascope"
    save_project(project, path)
    (note,) = load(open_project(path)).notes()
    assert "“column 1”" in note and [note] == load(project).notes()


@pytest.mark.parametrize(
    "text",
    [
        Message("{} and {:,}", 0.5, np.int64(1234)),
        Message("{:g} GB", 1.5),
        Message("{1} {0}", "a", "b"),
        Joined(["a", count(2, "row")], "; "),
        quoted(Message("column {}", 2)),
    ],
    ids=str,
)
def test_a_message_reads_the_same_after_json(text):
    assert str(text_from_json(json.loads(json.dumps(text_as_json(text))), "notes")) == str(text)
