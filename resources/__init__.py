"""Samples, lessons, icons and translations."""

import tomllib
from dataclasses import dataclass
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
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
        return _sample_data(self.file)


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    text: str
    file: str
    settings: dict[str, Any]
    pins: list[dict[str, Any]]  # each as changes to `settings`
    views: list[str]
    options: list[str]
    tries: dict[str, dict[str, Any]]  # a button's text, and the changes that it makes

    @property
    def data(self) -> tuple[str, bytes]:
        return _sample_data(self.file)


def samples() -> list[Sample]:
    return [Sample(**entry) for entry in _index("samples/index.toml")["sample"]]


def lessons() -> list[Lesson]:
    return [Lesson(**entry) for entry in _index("lessons.toml")["lesson"]]


def translations(language: str) -> NullTranslations:
    """The compiled catalogue of a language. English needs none."""
    if language == "en":
        return NullTranslations()
    with files(__name__).joinpath("translations", f"{language}.mo").open("rb") as file:
        return GNUTranslations(file)


def icon_path(name: str) -> str:
    return str(files(__name__).joinpath("icons", f"{name}.svg"))


def _sample_data(file: str) -> tuple[str, bytes]:
    """Its name for the user, and its contents."""
    return f"{file} (synthetic)", files(__name__).joinpath("samples", file).read_bytes()


def _index(path: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(path).read_text("utf-8"))
