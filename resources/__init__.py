"""Samples and icons."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    summary: str
    settings: dict[str, Any]

    @property
    def content(self) -> bytes:
        return files(__name__).joinpath("samples", self.file).read_bytes()


def samples() -> list[Sample]:
    index = tomllib.loads(files(__name__).joinpath("samples", "index.toml").read_text("utf-8"))
    return [Sample(**entry) for entry in index["sample"]]


def icon_path(name: str) -> str:
    return str(files(__name__).joinpath("icons", f"{name}.svg"))
