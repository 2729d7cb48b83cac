"""thetascope-fit: the same fit as the window's, without one."""

import argparse
import json
import os
import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from core.cli.report import Answers, as_json, as_report
from core.descent.run import Run
from core.errors import InputError, out_of_memory
from core.formula import FormulaError
from core.inference.joint import tested_indices
from core.model.selection import OneColumn
from core.prediction import predict
from core.prediction.inputs import predict_file, typed_inputs, typed_target
from core.prediction.inverse import invert
from core.project import Project
from core.project.data import DataNotFound
from core.project.file import is_project, open_project, save_project
from core.settings import OPTIONS
from core.settings.arguments import as_flags, make_parser, parse
from core.source import Source
from core.study import Study, fit
from core.support.messages import Text
from core.support.notation import Notation, use_notation
from core.support.progress import Progress
from core.support.streams import prepare_streams
from core.support.wording import listing, quoted
from core.teaching.checking import diagnose
from core.teaching.checking.pasted import typed_attempts
from core.teaching.comparison import pinned_studies, study_names
from core.writing import Form, check_writable, is_stream

REFUSED, DIVERGED, INTERRUPTED = 1, 3, 130
_CONTEXT = 40  # characters
_OUTPUTS = {
    "history": Form.HISTORY,
    "coefficients": Form.COEFFICIENTS,
    "residuals": Form.RESIDUALS,
    "script": Form.SCRIPT,
    "save": Form.PROJECT,
}


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    arguments, changes = parse(_parser(), argv)
    use_notation(arguments.notation)
    try:
        project = _project(arguments, changes)
        _check_outputs(arguments, project)
        study, run = fit(project, every_step=bool(arguments.history))
        if "tests" in changes:  # a project's stale test is only noted, but one that is typed must be right
            tested_indices(run.plan.objective.problem, project.settings.inference.tests)
        answers = _answers(arguments, project, study)
        carried = _export(
            arguments, replace(project, source=study.table.source, settings=study.settings), study, run
        )
        if arguments.json:
            print(json.dumps(as_json(study, run, answers), allow_nan=False))
        else:
            print(as_report(study, run, answers))
            if carried:
                print(f"\n{arguments.save} carries the cells of {listing(list(map(quoted, carried)), 20)}.")
    except DataNotFound as error:
        _tell(f"{error}\n  Name the file to use in its place with --data FILE.")
        return REFUSED
    except OneColumn as error:
        _tell(f"{error}\n  If the other columns are in a file of their own, name it with --beside FILE.")
        return REFUSED
    except InputError as error:
        _tell(
            "\n".join(
                [str(error), *_pointer(error), *(f"  {fix.label}: {as_flags(fix)}" for fix in error.fixes)]
            )
        )
        return REFUSED
    except MemoryError:
        _tell(str(out_of_memory()))
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return DIVERGED if run.verdict and run.verdict.status == "diverged" else 0


def _parser() -> argparse.ArgumentParser:
    parser = make_parser("thetascope-fit", "Fit a regression and say how the run ended.")
    parser.add_argument("file", metavar="FILE", type=Path, help="A table or a project.")
    parser.add_argument("--data", type=Path, metavar="FILE", help="Use this table in place of the project's.")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="Print one JSON object in place of the report.")
    output.add_argument(
        "--notation",
        choices=get_args(Notation),
        default="theta",
        help="Write h and θ, or f with w and b, in the report, the coefficients and the script.",
    )
    output.add_argument("--history", type=Path, metavar="OUT.csv", help="Write each recorded iteration.")
    output.add_argument("--coefficients", type=Path, metavar="OUT.csv", help="Write θ and its statistics.")
    output.add_argument(
        "--residuals", type=Path, metavar="OUT.csv", help="Write each row's prediction and residual."
    )
    output.add_argument(
        "--script", type=Path, metavar="OUT.py", help="Write a NumPy script that repeats the run."
    )
    output.add_argument("--save", type=Path, metavar="OUT.thetascope", help="Save the project.")
    output.add_argument(
        "--all-columns",
        action="store_true",
        help="With --save, carry the columns that the model does not use.",
    )
    output.add_argument(
        "--check", metavar="TEXT", help="Explain what your own code printed: θ, a cost, a history and so on."
    )
    output.add_argument("--inverse", metavar="Y", help="With one feature, find the x that gives this y.")
    predictions = output.add_mutually_exclusive_group()
    predictions.add_argument("--predict", metavar="FILE", help="Predict for each row of another table.")
    predictions.add_argument(
        "--at", action="append", metavar="VALUE", help="Predict at this value. Repeat for each feature."
    )
    return parser


def _project(arguments: argparse.Namespace, changes: dict[str, object]) -> Project:
    if is_project(arguments.file):
        try:
            project = open_project(arguments.file, data=arguments.data)
        except DataNotFound as error:
            if not (arguments.data and error.changed):
                raise
            _tell(f"{error} It is used as it is.")
            project = open_project(arguments.file, data=arguments.data, changed_data=True)
        project = project.changed(**changes)
    elif arguments.data:
        raise InputError(f"--data is for a project, and {arguments.file} is not one.")
    else:
        project = Project(Source.file(arguments.file)).changed(**changes)
    project = replace(project, source=project.source.with_beside(*map(Source.file, arguments.beside)))
    if arguments.all_columns and not arguments.save:
        _tell("--all-columns has no effect without --save.")
    for name in changes:
        if not project.settings.applies(name):
            _tell(f"{OPTIONS[name].flag} has no effect with --method {project.settings.solver.method}.")
    return project


def _outputs(arguments: argparse.Namespace) -> dict[str, Path]:
    return {name: path for name in _OUTPUTS if (path := getattr(arguments, name))}


def _sources(arguments: argparse.Namespace, source: Source) -> list[Source]:
    return [source, *(Source.file(path) for path in (arguments.predict, arguments.data) if path)]


def _check_outputs(arguments: argparse.Namespace, project: Project) -> None:
    """Before the fit, so that a refusal comes at once and nothing has been written."""
    outputs = _outputs(arguments)
    # Case is ignored everywhere, as Linux too can write to disks on which o.csv is O.CSV.
    files = [os.path.realpath(path).casefold() for path in outputs.values() if not is_stream(path)]
    if len(set(files)) < len(files):
        raise InputError("Two of the outputs have the same path.")
    for name, path in outputs.items():
        check_writable(path, _OUTPUTS[name], _sources(arguments, project.source))


def _export(arguments: argparse.Namespace, project: Project, study: Study, run: Run) -> list[Text]:
    """Writes the outputs, and returns the columns that a saved project carries."""
    if not _outputs(arguments):
        return []
    from core.exports import script, tables  # slow to import

    sources, carried = _sources(arguments, project.source), list[Text]()
    for subject, sheet in tables.SHEETS.items():
        if path := getattr(arguments, subject):
            tables.write_csv(sheet(study, run), path, sources, Progress())
    if arguments.script:
        script.write_script(run, arguments.script, sources)
    if arguments.save:
        save_project(
            project,
            arguments.save,
            all_columns=arguments.all_columns,
            table=study.table,
            carried=carried.extend,
        )
    return carried


def _answers(arguments: argparse.Namespace, project: Project, study: Study) -> Answers:
    assert study.objective and study.statistics
    objective, covariance, reading = study.objective, study.statistics.covariance, study.settings.reading
    pinned = [(one, one.new_run(every_step=False)) for one in pinned_studies(study, project.pins, Progress())]
    for _, run in pinned:
        run.finish()
    prediction = inverse = None
    if arguments.predict:
        source = Source.file(arguments.predict)
        _, prediction = predict_file(objective, source, reading, Progress(), covariance)
    elif arguments.at:
        prediction = predict(
            objective, typed_inputs(objective, arguments.at, reading, Progress()), None, covariance
        )
    if arguments.inverse is not None:
        y = typed_target(objective, arguments.inverse, reading)
        inverse = y, invert(objective, y, covariance)
    assert study.problem
    diagnosis = (
        None
        if arguments.check is None
        else diagnose(study, typed_attempts(arguments.check, study.problem.parameter_count))
    )
    return Answers(prediction, inverse, diagnosis, pinned, study_names([*(one for one, _ in pinned), study]))


def _pointer(error: InputError) -> list[str]:
    """The part of a formula around its mistake, with a line that points at it."""
    if not isinstance(error, FormulaError) or not error.text or error.span == (0, 0):
        return []
    start, stop = error.span
    before, marked = error.text[max(start - _CONTEXT, 0) : start], error.text[start:stop][:_CONTEXT]
    line = re.sub(r"[\x00-\x1f\x7f]", " ", before + error.text[start : start + 2 * _CONTEXT])
    return [f"  {line}", f"  {' ' * _width(before)}{'^' * max(_width(marked), 1)}"]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _tell(message: str) -> None:
    print(f"thetascope-fit: {message}", file=sys.stderr)
