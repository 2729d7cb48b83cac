"""thetascope-fit: the same fit as the window's, without one."""

import argparse
import gc
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from core.arguments import as_flags, make_parser, parse
from core.checking import diagnose
from core.checking.attempt import typed_attempt
from core.errors import OUT_OF_MEMORY, InputError
from core.exports import write_history
from core.objective import Objective
from core.prediction import Prediction, predict, predict_file, typed_inputs
from core.progress import Progress
from core.report import as_json, as_report
from core.settings import OPTIONS, Settings
from core.study import fit
from core.table import Source

REFUSED, DIVERGED, INTERRUPTED = 1, 3, 130


def command() -> int:
    """As a process of its own, too short-lived for garbage collection to be worth its time."""
    gc.disable()
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has a θ
    arguments, settings = parse(_parser(), argv)
    for name in OPTIONS:
        if name in arguments and not settings.applies(name):
            _tell(f"{OPTIONS[name].flag} has no effect with --method {settings.solver.method}.")
    try:
        study, run = fit(Source.file(arguments.file), settings)
        prediction = _prediction(arguments, run.plan.objective, settings)
        diagnosis = None if arguments.check is None else diagnose(study, typed_attempt(arguments.check))
        if arguments.history:
            write_history(
                run, arguments.history, map(Path, filter(None, [arguments.file, arguments.predict]))
            )
        if arguments.json:
            print(json.dumps(as_json(study, run, prediction, diagnosis), allow_nan=False))
        else:
            print(as_report(study, run, prediction, diagnosis))
    except InputError as error:
        _tell("\n".join([str(error), *(f"  {fix.label}: {as_flags(fix)}" for fix in error.fixes)]))
        return REFUSED
    except MemoryError:
        _tell(OUT_OF_MEMORY)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return DIVERGED if run.verdict and run.verdict.status == "diverged" else 0


def _parser() -> argparse.ArgumentParser:
    parser = make_parser("thetascope-fit", "Fit a linear regression and say how the run ended.")
    parser.add_argument("file", metavar="FILE", help="A table: delimited text or .xlsx.")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="Print one JSON object in place of the report.")
    output.add_argument("--history", type=Path, metavar="OUT.csv", help="Write each recorded iteration.")
    output.add_argument("--check", metavar="V0,V1,...", help="Explain your own final θ for these settings.")
    predictions = output.add_mutually_exclusive_group()
    predictions.add_argument("--predict", metavar="FILE", help="Predict for each row of another table.")
    predictions.add_argument(
        "--at", action="append", metavar="VALUE", help="Predict at this value. Repeat for each feature."
    )
    return parser


def _prediction(arguments: argparse.Namespace, objective: Objective, settings: Settings) -> Prediction | None:
    if arguments.predict:
        return predict_file(objective, Source.file(arguments.predict), settings.reading, Progress())[1]
    if arguments.at:
        return predict(objective, typed_inputs(objective, arguments.at, settings.reading))
    return None


def _tell(message: str) -> None:
    print(f"thetascope-fit: {message}", file=sys.stderr)
