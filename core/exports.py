"""Files written for use elsewhere."""

import csv
from collections.abc import Iterable
from pathlib import Path

from core.errors import InputError
from core.run import Run


def write_history(run: Run, path: Path, inputs: Iterable[Path]) -> None:
    """Each recorded iteration with its cost and its θ in the file's units."""
    history, objective = run.history, run.plan.objective
    thetas = objective.scaling.to_file(history.thetas)
    thetas[-1] = run.theta()
    try:
        if path.exists() and any(map(path.samefile, inputs)):
            raise InputError(f"Cannot write {path}: it is one of the files that were read.")
        # Excel needs the byte-order mark to recognise UTF-8.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["iteration", "cost", *map(_as_text_cell, objective.problem.design.names)])
            for iteration, cost, theta in zip(history.iterations, history.costs, thetas, strict=True):
                writer.writerow([int(iteration), float(cost), *theta.tolist()])
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _as_text_cell(text: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
