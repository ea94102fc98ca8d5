"""How a new package's source can name the installed variant that it builds on."""

import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from types import FunctionType

from kozyr.game import Rules, Variant
from kozyr.plugins import Catalogue
from kozyr.plugins.loading import ENTRY_POINT_GROUP


class Base:
    """Gives expressions for a variant and its rules, which work once the `imports` have run."""

    def __init__(self, catalogue: Catalogue, base: Variant, rules: type, taken: set[str]) -> None:
        self._base, self._rules = base, rules
        self._entry = _entry_of(catalogue.listings[base.id, base.version].origin)
        self._taken = taken
        self._modules: list[str] = []
        self._imports: dict[str, list[str]] = {}

    @cached_property
    def variant(self) -> str:
        base, entry = self._base, self._entry
        return self._import(base, entry.module, "BASE") or self._ask_plugin(entry, base)

    @cached_property
    def rules(self) -> str:
        named = self._import(self._rules, self._rules.__module__, "BaseRules")
        return named or f"{self.variant}.rules"

    @property
    def imports(self) -> str:
        lines = [f"import {module}" for module in self._modules]
        for module, names in sorted(self._imports.items()):
            lines.append(f"from {module} import {', '.join(names)}")
        return "\n".join(lines)

    @property
    def overridable(self) -> str:
        """Markdown: the rules that the base puts first, and then the rest in its source's order."""
        rules = {
            name: getattr(self._rules, name)
            for kind in self._rules.__mro__
            for name in vars(kind)
            if inspect.isfunction(getattr(self._rules, name))
        }
        public = [name for name in rules if not name.startswith("_")]
        first = getattr(self._rules, "_most_overridden", ())
        first = first or [name for name in public if not hasattr(Rules, name)]
        sections = {
            "Rules to override": first,
            "The other rules": [name for name in public if name not in first],
        }
        return "\n\n".join(
            "\n".join([f"## {title}\n", *[_describe(name, rules) for name in names]])
            for title, names in sections.items()
            if names
        )

    def _import(self, wanted: object, module: str, alias: str) -> str:
        """Its name in the outermost package that offers it, or "" if it has none."""
        for package in _packages(module):
            for name, value in vars(sys.modules[package]).items():
                if value is wanted and not name.startswith("_"):
                    clashes = name in self._taken
                    imported = f"{name} as {alias}" if clashes else name
                    self._imports.setdefault(package, []).append(imported)
                    return alias if clashes else name
        return ""

    def _ask_plugin(self, entry: EntryPoint, base: Variant) -> str:
        """For a variant that is made inside `register_variants`."""
        # The module, not its hook: pluggy would take an imported hook for one of the new plugin's.
        self._modules.append(entry.module)
        plugin = f"{entry.module}.{entry.attr}" if entry.attr else entry.module
        wanted = f'(base.id, base.version) == ("{base.id}", {base.version})'
        return f"next(base for base in {plugin}.register_variants() if {wanted})"


def _entry_of(origin: str) -> EntryPoint:
    entries = entry_points(group=ENTRY_POINT_GROUP)
    return next(entry for entry in entries if origin.endswith(f"({entry.value})"))


def _packages(module: str) -> Iterator[str]:
    parts = module.split(".")
    names = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    return (name for name in names if name in sys.modules)


def _describe(name: str, rules: Mapping[str, FunctionType]) -> str:
    parameters = ", ".join(list(inspect.signature(rules[name]).parameters)[1:])
    contract = (inspect.getdoc(rules[name]) or "").partition("\n")[0]
    callers = ", ".join(f"`{caller}`" for caller in dict.fromkeys(_callers(name, rules, {name})))
    return f"- `{name}({parameters})` {contract}".rstrip() + f" Called by {callers}." * bool(
        callers
    )


def _callers(name: str, rules: Mapping[str, FunctionType], seen: set[str]) -> Iterator[str]:
    """The public methods that call this one, directly or through private ones."""
    for caller, rule in rules.items():
        if caller not in seen and re.search(rf"\bself\.{name}\b", _source(rule)):
            is_private = caller.startswith("_")
            yield from _callers(caller, rules, seen | {caller}) if is_private else [caller]


@cache
def _source(rule: FunctionType) -> str:
    try:
        return inspect.getsource(rule)
    except OSError:
        return ""
