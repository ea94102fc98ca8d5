"""The one hook. It only adds variants, so installing a package cannot change another game."""

from collections.abc import Iterable

import pluggy

from kozyr.game import Variant

hookspec = pluggy.HookspecMarker("kozyr")


@hookspec
def register_variants() -> Iterable[Variant]:
    """Return this plugin's variants. Several rules versions of one id may stand side by side."""
    raise NotImplementedError
