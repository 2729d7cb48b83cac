"""The command-line options that both commands share, built from the settings' declarations."""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from core.errors import Fix
from core.settings import GROUP_OF, OPTIONS, Settings
from core.settings.options import Option, as_text


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import

        print(f"Thetascope {version('thetascope')}")
        parser.exit()


def make_parser(program: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(program, description=description)
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="Print the version."
    )
    sections = {group: parser.add_argument_group(group) for group in vars(Settings())}
    for name, option in OPTIONS.items():
        details: dict[str, Any] = {"action": "store_true", "help": option.help}
        if option.parse or option.choices:
            default = option.automatic or as_text(Settings().get(name))
            repeat = " Repeat for each." if option.repeated else ""
            details = {
                "action": "append" if option.repeated else "store",
                "type": partial(_value, option),
                "metavar": option.metavar or "|".join(option.choices or ()),
                "help": f"{option.help}{repeat} Default: {default}.",
            }
        details["help"] = details["help"].replace("%", "%%")  # argparse formats it
        sections[GROUP_OF[name]].add_argument(option.flag, dest=name, default=argparse.SUPPRESS, **details)
    sections["reading"].add_argument(
        "--beside", action="append", default=[], type=Path, metavar="FILE",
        help="Take further columns from a file with as many rows. Repeat for each.",
    )  # fmt: skip
    flags = [option.flag[2:] for option in OPTIONS.values()]
    parser.add_argument(
        "--unset", action="append", default=[], choices=flags, metavar="OPTION",
        help="Put one of a project's options, such as iterations, back to its default. Repeat for each.",
    )  # fmt: skip
    return parser


def parse(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None
) -> tuple[argparse.Namespace, dict[str, object]]:
    """The parsed arguments, and the settings that the options change."""
    words: list[str] = []
    for word in sys.argv[1:] if argv is None else argv:
        # argparse would take the value in `--start -1,2` for an unknown option.
        if re.match(r"-[\d.]", word) and words and re.fullmatch(r"--[\w-]+", words[-1]):
            words[-1] += f"={word}"
        else:
            words.append(word)
    arguments, unknown = parser.parse_known_args(words)
    if unknown:
        hint = ". A second file of columns follows --beside" if os.path.isfile(unknown[0]) else ""  # noqa: PTH113
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    given = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in vars(arguments).items()
        if name in OPTIONS
    }
    unset = {
        name: Settings().get(name) for name, option in OPTIONS.items() if option.flag[2:] in arguments.unset
    }
    return arguments, unset | given


def as_flags(fix: Fix) -> str:
    """A fix as the options to give, and to leave out."""
    given = [word for name, value in fix.changes.items() if value is not None for word in _words(name, value)]
    dropped = [OPTIONS[name].flag for name, value in fix.changes.items() if value is None]
    return ", ".join(filter(None, [" ".join(given), f"without {' or '.join(dropped)}" if dropped else ""]))


def _words(name: str, value: object) -> list[str]:
    option = OPTIONS[name]
    if option.repeated and isinstance(value, tuple):
        words = [word for item in value for word in (option.flag, _quoted(item))]
        return words or ["--unset", option.flag[2:]]
    if isinstance(value, bool):
        return [option.flag] if value else ["--unset", option.flag[2:]]
    return [option.flag, _quoted(value) if isinstance(value, str) else as_text(value).replace(" ", "")]


def _quoted(text: str) -> str:
    """In double quotes where those are safe, as every shell knows them."""
    quoted = shlex.quote(text)
    return quoted if quoted == text or re.search(r'["$`\\!%]', text) else f'"{text}"'


def _value(option: Option, text: str) -> object:
    try:
        return option.value_of(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r} must be {error}") from None
