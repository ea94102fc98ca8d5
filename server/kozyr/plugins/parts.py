"""Which code belongs to a variant or a house rule, as opposed to what it builds on."""

import inspect
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import asdict

from kozyr.game import Variant
from kozyr.game.house_rules import AnyHouseRule

_FILES = "kozyr_plugin_"  # how the modules of plugin files begin


def parts_of(plugin: Variant | AnyHouseRule) -> list[Any]:
    """The classes and functions that it declares, and their bases from the same package."""
    inherited = () if isinstance(plugin, Variant) else plugin.family.__mro__
    parts = [
        base
        for part in _code_in(asdict(plugin))
        for base in getattr(part, "__mro__", [part])
        if package_of(base.__module__) == package_of(part.__module__) != "kozyr"
    ]
    return [part for part in dict.fromkeys(parts) if part not in inherited]


def package_of(module: str) -> str:
    """Plugin files count as one package."""
    return _FILES if module.startswith(_FILES) else module.partition(".")[0]


def package_at(origin: str) -> str:
    """The package of a listing's origin, which is `NAME (MODULE)` or a file."""
    entry = re.fullmatch(r".* \(([^:]+).*\)", origin)
    return package_of(entry[1]) if entry else _FILES


def _code_in(value: object) -> Iterator[Any]:
    if inspect.isclass(value) or inspect.isfunction(value):
        yield value
    elif isinstance(value, tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _code_in(item)
