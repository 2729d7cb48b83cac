"""Brings each catalogue in resources/translations up to date with the source, and compiles it.

Run it after changing a message, write the new translations into the .po files, and run it again.
"""

import ast
import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from core.project.file import open_project
from core.project.lesson import Question
from resources import LANGUAGES, course, lesson_path, samples

ROOT = Path(__file__).parent.parent
Key = str | tuple[str, str]  # a message, or its singular and plural

# What only the command prints, and what exports hold for programs to read.
_ENGLISH_ONLY = (
    "core/cli/",
    "core/settings/arguments.py",
    "core/exports/script.py",
    "gui/app.py",
    "gui/look/style.py",
)


def sources() -> Iterator[tuple[str, ast.Module]]:
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("gui/**/*.py")]):
        name = path.relative_to(ROOT).as_posix()
        if not name.startswith(_ENGLISH_ONLY):
            yield name, ast.parse(path.read_text("utf-8"))


def marked(node: ast.AST) -> dict[ast.AST, Key]:
    """The literals that a call marks, each with its key."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
        return {}
    name, arguments = node.func.id, node.args
    if name == "count" and isinstance(noun := arguments[1], ast.Constant):
        return {noun: (f"{{:,}} {noun.value}", f"{{:,}} {noun.value}s")}
    if name == "Plural" and isinstance(arguments[0], ast.Constant):
        return dict.fromkeys(arguments[:2], (arguments[0].value, arguments[1].value))
    found = arguments[:1] if name in ("tr", "phrase", "Message", "Rule", "Loss") else []
    if name == "setting":
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        found = [*arguments[2:4], keywords.get("automatic"), *getattr(keywords.get("choices"), "values", [])]
    return {one: one.value for one in found if isinstance(one, ast.Constant)}


def template() -> Catalog:
    """Every message, with the files that use it."""
    catalogue = Catalog()
    for name, tree in sources():
        for node in ast.walk(tree):
            for key in marked(node).values():
                catalogue.add(key, locations=[(name, 0)])
    texts = [text for sample in samples() for text in (sample.title, sample.summary, sample.data[0])]
    for key in course():
        project = open_project(lesson_path(key))
        texts += [project.lesson.title, project.source.name]
        for step in project.lesson.steps:
            question = step.question or Question("number", "", 0)
            texts += [step.title, step.text, question.prompt, question.explanation, *question.choices]
    for text in filter(None, texts):
        catalogue.add(text, locations=[("resources", 0)])
    return catalogue


def catalogue_path(language: str) -> Path:
    return ROOT / "resources" / "translations" / f"{language}.po"


def read_catalogue(language: str) -> Catalog:
    return read_po(io.BytesIO(catalogue_path(language).read_bytes()), language, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(output := io.BytesIO(), catalogue)
    return output.getvalue()


def main() -> None:
    for language in sorted(set(LANGUAGES) - {"en"}):
        catalogue = read_catalogue(language)
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        for message in catalogue:
            message.flags.discard("python-format")  # a % sign is only ever a percentage
        with catalogue_path(language).open("wb") as file:
            write_po(
                file, catalogue, width=110, ignore_obsolete=True, include_lineno=False, sort_by_file=True
            )
        catalogue_path(language).with_suffix(".mo").write_bytes(compiled(read_catalogue(language)))
        for message in catalogue:
            if message.id and not (all(message.string) if message.pluralizable else message.string):
                print(f"{language} lacks {message.id!r}")


if __name__ == "__main__":
    main()
