"""The lines of one of the package's own formulas, for an exported script to run as they are."""

import ast
import inspect
import textwrap
from collections.abc import Callable


def statements(function: Callable[..., object]) -> list[str]:
    """The body of a function, without its docstring, its comments and its closing return."""
    definition = _definition(function)
    body = definition.body[bool(ast.get_docstring(definition)) : -1]
    return [line for statement in body for line in ast.unparse(statement).splitlines()]


def expression(function: Callable[..., object], *arguments: str) -> str:
    """What a function of one return statement returns, with these expressions for its arguments."""
    definition = _definition(function)
    given = {
        one.arg: ast.parse(text, mode="eval").body
        for one, text in zip(definition.args.args, arguments, strict=True)
    }

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return given.get(node.id, node)

    closing = definition.body[-1]
    assert isinstance(closing, ast.Return) and closing.value
    return ast.unparse(Substitution().visit(closing.value))


def names_in(lines: list[str]) -> set[str]:
    return {node.id for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.Name)}


def _definition(function: Callable[..., object]) -> ast.FunctionDef:
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(definition, ast.FunctionDef)
    return definition
