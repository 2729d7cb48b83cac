"""Finds prose in the source that is not marked for translation."""

import ast
import re

from scripts.translations import marked

_PROSE = re.compile(
    r"(?<![\w-])[A-Za-z][a-z]+[,:;.]? |[ &][a-z]{2,}\b|^&?[A-Z]&?[a-z]{2,}|^[A-Z][a-z]*&[a-z]"
)
_PATTERN = re.compile(r"\(\?|\[0-9|\\[dws]|\w\|\w|</?[a-z]+[ >]|[a-z-]+: [^ ]+;|\[[^]]*\][+*]")
_NOT_PROSE = re.compile(
    r"(Ctrl|Shift)\+.*|Esc|Space|Enter|Delete|Fusion|Microsoft YaHei UI|PingFang SC|Noto Sans CJK SC"
    r"|Stata|Parquet|Delimited|Typed|Target|Tt, |Index/.*|EncryptedPackage|Can't find workbook|Unnamed: "
    r"|verdict \{\}|default-src .*|\*\..*|.*(\\cdot|\\times|\\lnot|\\ln\(|= tr |&nbsp;).*"
    r"|−ln P\(y\)|1 / \(1 \+ exp.*"
    r"|grad = .*|at |not |1\.0 \* np\..*|[a-zA-Z] = .*|(\{\}\[\*\] – )?Thetascope(\[\*\]| \{\}.*)?",
    re.DOTALL,
)


def _literal(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def unmarked_prose(tree):
    skipped = set()
    for node in ast.walk(tree):
        skipped.update(marked(node))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
            skipped.add(node.value)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Mistake":  # its lines of code
            skipped.update(node.args[1:3])
        if isinstance(node, ast.JoinedStr):
            skipped.update(node.values)
        for annotation in (getattr(node, "annotation", None), getattr(node, "returns", None)):
            skipped.update(ast.walk(annotation) if annotation else ())
        text = _literal(node)
        is_code = text and (_NOT_PROSE.fullmatch(text) or _PATTERN.search(text))
        if text and node not in skipped and not is_code and _PROSE.search(text):
            yield node
