"""Writes docs/reference/plugins.md from the source. With --check, fails if it is out of date.

A class or method is described by its docstring, and a field by the comment at the end of its line
or the docstring under it.
"""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from types import ModuleType

from kozyr import game
from kozyr.game import tricks
from kozyr_variants import durak, poker
from scripts.generated_files import write_or_check

PAGE = Path(__file__).parents[1] / "docs/reference/plugins.md"
MODULES = {"Every game": game, "Tricks": tricks, "Durak": durak, "Poker": poker}
INTRODUCTION = """\
# Plugin reference

Every class and function that a [plugin](../rules/guide.md) builds on.
`make generate` writes this page
from the source. Structs are frozen: `msgspec.structs.replace(state, bouts=3)` gives a changed copy.
The games' options are in [Durak](../playing/durak.md) and [poker](../playing/poker.md)."""

Line = tuple[str, ...]


def page() -> Iterator[str]:
    yield INTRODUCTION
    for title, module in MODULES.items():
        yield f"**{title}:** " + ", ".join(_link(kind.__name__) for kind in _classes(module))
    for title, module in MODULES.items():
        yield f"## {title}\n\nImport these from `{module.__name__}`."
        for kind in _classes(module):
            yield from _describe(kind)
        exported = [getattr(module, name) for name in module.__all__]
        functions = [item for item in map(inspect.unwrap, exported) if inspect.isfunction(item)]
        if functions:
            yield f"### Functions of `{module.__name__}`"
            lines = [_function(_parse(item)[0], inspect.getdoc(item)) for item in functions]
            yield from _table(("Function", "Returns", "Meaning"), lines)


def _classes(module: ModuleType) -> list[type]:
    exported = [getattr(module, name) for name in module.__all__]
    return [
        kind
        for kind in exported
        if inspect.isclass(kind)
        and kind.__module__.startswith("kozyr")
        and game.Options not in kind.__mro__[1:]
    ]


def _describe(kind: type) -> Iterator[str]:
    """A class, with what it inherits from bases that have no section of their own."""
    public = [other for module in MODULES.values() for other in _classes(module)]
    base = next((other for other in kind.__mro__[1:] if other in public), None)
    inherited = base.__mro__ if base else ()
    parts = [p for p in kind.__mro__ if p not in inherited and p.__module__.startswith("kozyr")]
    yield f"### {kind.__name__}"
    if text := inspect.cleandoc(kind.__doc__ or ""):
        yield text
    if base:
        yield f"It has all that {_link(base.__name__)} has."
    if issubclass(kind, Enum):
        yield ", ".join(f"`{member.name}`" for member in kind)
    if issubclass(kind, Exception):
        return
    fields = {line[0]: line for part in reversed(parts) for line in _fields(part)}
    yield from _table(("Field", "Type", "Default", "Meaning"), fields.values())
    methods = {
        node.name: _function(node, inspect.getdoc(getattr(kind, node.name)))
        for part in reversed(parts)
        for node in _parse(part)[0].body
        if isinstance(node, ast.FunctionDef)
        and not node.name.startswith("_")
        and (ast.get_docstring(node) or not hasattr(base, node.name))
    }
    yield from _table(("Method or property", "Returns", "Meaning"), methods.values())


def _fields(kind: type) -> Iterator[Line]:
    definition, source = _parse(kind)
    for node, following in pairwise([*definition.body, None]):
        if not isinstance(node, ast.AnnAssign) or ast.unparse(node.target).startswith("_"):
            continue
        assert node.end_lineno
        meaning = source[node.end_lineno - 1].partition("  # ")[2]
        match following:
            case ast.Expr(ast.Constant(str(docstring))):
                meaning = docstring
        annotation = re.sub(r"^ClassVar\[(.*)\]$", r"\1", ast.unparse(node.annotation))
        if described := re.fullmatch(
            r"Annotated\[(.*), Meta\(.*description='(.*)'\)\]", annotation
        ):
            annotation, meaning = described.groups()
        default = f"`{ast.unparse(node.value)}`" if node.value else ""
        yield f"`{ast.unparse(node.target)}`", f"`{annotation}`", default, meaning


def _function(node: ast.FunctionDef | ast.ClassDef, docstring: str | None) -> Line:
    assert isinstance(node, ast.FunctionDef)
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    parameters = re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(node.args))
    is_property = any(ast.unparse(mark).endswith("property") for mark in node.decorator_list)
    name = node.name if is_property else f"{node.name}({parameters})"
    returns = ast.unparse(node.returns).strip("'") if node.returns else "None"
    return f"`{name}`", f"`{returns.replace('StateT', 'State')}`", docstring or ""


def _parse(item: object) -> tuple[ast.FunctionDef | ast.ClassDef, list[str]]:
    source = dedent(inspect.getsource(item))  # type: ignore[arg-type]
    (definition,) = ast.parse(source).body
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    return definition, source.splitlines()


def _table(head: Line, lines: Iterable[Line]) -> Iterator[str]:
    if rows := list(lines):
        yield "\n".join(map(_row, [head, ["---"] * len(head), *rows]))


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def main() -> None:
    write_or_check({PAGE: "\n\n".join(page()) + "\n"})


if __name__ == "__main__":
    main()
