"""Samples, lessons, icons and translations."""

import tomllib
from dataclasses import dataclass
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    summary: str
    settings: dict[str, Any]

    @property
    def data(self) -> tuple[str, bytes]:
        """Its name for the user, and its contents."""
        return f"{self.file} (synthetic)", files(__name__).joinpath("samples", self.file).read_bytes()


def samples() -> list[Sample]:
    return [Sample(**entry) for entry in _index("samples/index.toml")["sample"]]


@cache
def course() -> dict[str, str]:
    """The built-in lessons' keys and titles, in their order."""
    return dict(_index("lessons/index.toml"))


def lesson_path(key: str) -> Path:
    return Path(str(files(__name__).joinpath("lessons", f"{key}.thetascope")))


def translations(language: str) -> NullTranslations:
    """The compiled catalogue of a language. English needs none."""
    if language == "en":
        return NullTranslations()
    with files(__name__).joinpath("translations", f"{language}.mo").open("rb") as file:
        return GNUTranslations(file)


def icon_path(name: str) -> str:
    return str(files(__name__).joinpath("icons", f"{name}.svg"))


def _index(path: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(path).read_text("utf-8"))
