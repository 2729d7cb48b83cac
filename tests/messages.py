"""Finds the messages in the source: those that are marked for translation, and prose that is not."""

import ast
import re
from pathlib import Path

from resources import lessons, samples

ROOT = Path(__file__).parent.parent

# What only the command prints, and what exports and projects hold for programs to read.
ENGLISH_ONLY = {
    "core/settings/arguments.py",
    "core/cli.py",
    "core/cli/report.py",
    "core/exports/script.py",
    "gui/app.py",
    "gui/look/style.py",
}
_PROSE = re.compile(
    r"(?<![\w-])[A-Za-z][a-z]+[,:;.]? |[ &][a-z]{2,}\b|^&?[A-Z]&?[a-z]{2,}|^[A-Z][a-z]*&[a-z]"
)
_PATTERN = re.compile(r"\(\?|\[0-9|\\[dws]|\w\|\w|</?[a-z]+[ >]|[a-z-]+: [^ ]+;|\[[^]]*\][+*]")
_NOT_PROSE = re.compile(
    r"(Ctrl|Shift)\+.*|Esc|Enter|Delete|Fusion|Microsoft YaHei UI|PingFang SC|Noto Sans CJK SC"
    r"|verdict \{\}|default-src .*|\*\..*|.*(\\cdot|\\times|= tr |&nbsp;).*"
    r"|[a-zA-Z] = .*|(\{\}\[\*\] – )?Thetascope(\[\*\]| \{\}.*)?",
    re.DOTALL,
)


def sources():
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("gui/**/*.py")]):
        name = path.relative_to(ROOT).as_posix()
        if name not in ENGLISH_ONLY:
            yield name, ast.parse(path.read_text("utf-8"))


def _called(node):
    return getattr(node.func, "id", None) if isinstance(node, ast.Call) else None


def _literal(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _marked(node):
    """The literals that this call marks, each with its key in a catalogue."""
    name = _called(node)
    if name == "count":
        return {node.args[1]: f"{{:,}} {_literal(node.args[1])}"} if _literal(node.args[1]) else {}
    if name in ("setting", "Rule"):
        found = node.args[2:4] if name == "setting" else node.args[:1]
        for keyword in node.keywords:
            if keyword.arg == "automatic":
                found = [*found, keyword.value]
            elif keyword.arg == "choices" and isinstance(keyword.value, ast.Dict):
                found = [*found, *keyword.value.values]
    else:
        found = node.args[:1] if name in ("tr", "phrase") else []
    return {one: one.value for one in found if isinstance(one, ast.Constant)}


def messages():
    found = [key for _, tree in sources() for node in ast.walk(tree) for key in _marked(node).values()]
    for sample in samples():
        found += [sample.title, sample.summary, sample.data[0]]
    for lesson in lessons():
        found += [lesson.title, lesson.text, *lesson.tries, lesson.data[0]]
    return list(dict.fromkeys(found))


def unmarked_prose(tree):
    skipped = set()
    for node in ast.walk(tree):
        skipped.update(_marked(node))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
            skipped.add(node.value)
        if isinstance(node, ast.JoinedStr):
            skipped.update(node.values)
        for annotation in (getattr(node, "annotation", None), getattr(node, "returns", None)):
            skipped.update(ast.walk(annotation) if annotation else ())
        text = _literal(node)
        is_code = text and (_NOT_PROSE.fullmatch(text) or _PATTERN.search(text))
        if text and node not in skipped and not is_code and _PROSE.search(text):
            yield node
