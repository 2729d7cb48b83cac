"""What both commands do before their slow imports."""

import gc
import os


def prepare_process() -> None:
    gc.disable()  # importing makes many objects and next to no garbage
    # After each call OpenBLAS's threads would spin for 2²⁸ cycles, on cores that reading and painting need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")


def fit_command() -> int:
    """Runs thetascope-fit as a process of its own, too short-lived ever to need collecting."""
    prepare_process()
    from core.cli import main

    status = main()
    gc.freeze()
    return status
