"""The process's standard output and error."""

import io
import os
import sys


def prepare_streams() -> None:
    """Output to a pipe or a file is UTF-8, where Windows would use a code page that has no θ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
