"""What both commands do before their slow imports."""

import errno
import gc
import os
import sys

_CLOSED_PIPE = 141  # as a shell reports it


def prepare_process() -> None:
    gc.disable()  # importing makes many objects and next to no garbage
    # After each call OpenBLAS's threads would spin for 2²⁸ cycles, on cores that reading and painting need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    import numpy as np

    # Left to itself, polars takes the slower runtime that serves old processors.
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
    if {"AVX2", "X86_V3"} & set(found):
        os.environ.setdefault("POLARS_PREFER_PKG", "32")


def fit_command() -> int:
    """Runs thetascope-fit as a process of its own, too short-lived ever to need collecting."""
    prepare_process()
    from core.cli import main

    try:
        try:
            status = main()
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second for a closed pipe
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes it again at exit
        return _CLOSED_PIPE
    gc.freeze()
    return status
