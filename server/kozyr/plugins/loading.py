"""Finds plugins by entry point or by file. One that fails is reported, and the others load."""

import importlib.util
import sys
from collections.abc import Callable, Collection, Iterable
from functools import partial
from hashlib import sha256
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import pluggy

from kozyr.game import Variant
from kozyr.game.options import options_schema
from kozyr.plugins import hookspecs
from kozyr.plugins.catalogue import Catalogue, Failure

ENTRY_POINT_GROUP = "kozyr.variants"


def load_catalogue(files: Iterable[Path] = (), offer: Collection[str] = ()) -> Catalogue:
    """Every installed plugin, then each of `files`."""
    catalogue = Catalogue(offer)
    # pluggy's own loader stops at the first failed import, and skips a repeated name silently.
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=_ours_first):
        _load(catalogue, f"{_package(entry)} ({entry.value})", entry.load)
    for file in files:
        _load(catalogue, str(file), partial(_import_file, file))
    return catalogue


def _load(catalogue: Catalogue, origin: str, import_plugin: Callable[[], object]) -> None:
    try:
        variants = _variants_of(import_plugin())
    except (Exception, SystemExit) as error:
        catalogue.failures.append(Failure(origin, f"{type(error).__name__}: {error}"))
        return
    for variant in variants:
        catalogue.add(variant, origin)


def _variants_of(plugin: object) -> list[Variant]:
    manager = pluggy.PluginManager("kozyr")
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    variants = [variant for answer in manager.hook.register_variants() for variant in answer]
    if not variants:
        raise LookupError("it has no @hookimpl register_variants() that returns a variant")
    for variant in variants:
        if not isinstance(variant, Variant):
            raise TypeError(f"register_variants() gave {variant!r}, which is not a Variant")
        options_schema(variant.options)  # fails now, rather than in everyone's ListVariants
    return variants


def _import_file(file: Path) -> object:
    # Importing it again would leave the classes of an earlier catalogue with no module.
    name = f"kozyr_plugin_{sha256(bytes(file.resolve()) + file.read_bytes()).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError("a plugin file's name must end in .py")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.name


def _ours_first(entry: EntryPoint) -> tuple[bool, str, str]:
    """The first to claim an id keeps it, so no package can displace a built-in game."""
    return _package(entry) != "kozyr", _package(entry), entry.name
