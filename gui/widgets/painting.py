"""A guard for the methods that Qt calls while it paints."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def reporting(method: Callable[_Arguments, _Result]) -> Callable[_Arguments, Any]:
    """Makes a method report its exceptions. One that left it while Qt paints would crash PySide."""

    @wraps(method)
    def guarded(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result | None:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    return guarded
