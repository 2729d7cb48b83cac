"""The slow imports and compilations, done ahead of the first fit."""

from collections.abc import Iterator

from core.project import Project
from core.settings import Settings
from core.source import Source
from core.study import fit, load, revise


def warm_up(thoroughly: bool = False) -> Iterator[None]:
    """Fits three rows in each way, yielding in between so that real work can go first."""
    study = load(Project(Source("warm-up", b"x,y\n1,2\n2,3\n4,4\n")))
    for way in ({"method": "batch"}, {"method": "sgd"}, {"loss": "huber"}):
        yield
        revise(study, Settings().changed(iterations=1, epochs=1, **way)).new_run().finish()
    if thoroughly:  # as an installer has time to, with the kernels for many rows
        many = Source("warm-up", b"x,y\n" + b"1,2\n2,3\n4,4\n" * 50_000)
        fit(Project(many, Settings().changed(loss="huber", iterations=1)))
