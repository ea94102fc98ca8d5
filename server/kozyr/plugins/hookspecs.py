"""The hooks. They only add to what is on offer, so installing a package changes no other game."""

from collections.abc import Iterable

import pluggy

from kozyr.game import Variant
from kozyr.game.house_rules import AnyHouseRule

hookspec = pluggy.HookspecMarker("kozyr")


@hookspec
def register_variants() -> Iterable[Variant]:
    """Return this plugin's variants. Several rules versions of one id may stand side by side."""
    raise NotImplementedError


@hookspec
def register_house_rules() -> Iterable[AnyHouseRule]:
    """Return this plugin's house rules. Each acts only at a table whose host asks for it."""
    raise NotImplementedError
