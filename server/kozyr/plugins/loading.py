"""Finds plugins by entry point or by file. One that fails is reported, and the others load."""

from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from operator import attrgetter
from pathlib import Path
from typing import Any

import pluggy

from kozyr.game import HouseRule, Variant
from kozyr.game.house_rules import AnyHouseRule
from kozyr.game.positions import position_schema
from kozyr.plugins import hookspecs
from kozyr.plugins.catalogue import Catalogue, Failure
from kozyr.plugins.files import import_file, make_importable

ENTRY_POINT_GROUP = "kozyr.variants"


def load_catalogue(files: Iterable[Path] = (), offer: Collection[str] = ()) -> Catalogue:
    """Every installed plugin, then each of `files`."""
    catalogue = Catalogue(offer)
    # pluggy's own loader stops at the first failed import, and skips a repeated name silently.
    for package, entry in _installed():
        _load(catalogue, f"{package} ({entry.value})", entry.load)
    files = list(files)
    make_importable(files)
    for file in files:
        _load(catalogue, str(file), partial(import_file, file))
    return catalogue


def is_built_in(origin: str) -> bool:
    return origin.startswith("kozyr (")


def _load(catalogue: Catalogue, origin: str, import_plugin: Callable[[], object]) -> None:
    try:
        registered = _registered_by(import_plugin())
    except (Exception, SystemExit) as error:
        catalogue.failures.append(Failure(origin, f"{type(error).__name__}: {error}"))
        return
    for added in registered:
        catalogue.add(added, origin)


def _registered_by(plugin: object) -> list[Variant | AnyHouseRule]:
    manager = pluggy.PluginManager("kozyr")
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    variants = _answers(manager.hook.register_variants, Variant)
    rules = _answers(manager.hook.register_house_rules, HouseRule)
    if not variants and not rules:
        raise LookupError(
            "it has no @hookimpl register_variants() that returns a variant, and no "
            "register_house_rules() that returns a house rule"
        )
    # A schema that cannot be made fails now, rather than in everyone's ListVariants.
    for added in (*variants, *rules):
        added.options_schema()
    for variant in variants:
        position_schema(variant)
    return [*variants, *rules]


def _answers(hook: pluggy.HookCaller, kind: type) -> list[Any]:
    answers = [added for answer in hook() for added in answer]
    for added in answers:
        if not isinstance(added, kind):
            raise TypeError(f"{hook.name}() gave {added!r}, which is not a {kind.__name__}")
    return answers


def _installed() -> list[tuple[str, EntryPoint]]:
    """Ours are first. The first to claim an id keeps it, so none can displace a built-in game."""
    name_of = cache(attrgetter("name"))  # each asking parses the package's whole description
    found = [(name_of(each.dist or each), each) for each in entry_points(group=ENTRY_POINT_GROUP)]
    return sorted(found, key=lambda each: (each[0] != "kozyr", each[0], each[1].name))
