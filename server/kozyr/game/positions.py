"""Starting a game from a described position, for tests."""

from typing import Any

import msgspec
from msgspec import Struct

from kozyr.game.errors import RigError
from kozyr.game.schemas import Schema, read_json, schema_of
from kozyr.game.variant import Variant


def position_schema(variant: Variant) -> Schema | None:
    """The JSON Schema of a position, or None if the variant takes none."""
    return None if _obstacle(variant) else schema_of(variant.rules.position_type)


def read_position(variant: Variant, given: object) -> Struct:
    if obstacle := _obstacle(variant):
        raise RigError(f"{obstacle} cannot start from a position.")
    try:
        position: Struct = read_json(given, variant.rules.position_type)
    except (msgspec.ValidationError, RecursionError) as error:
        cause = str(error).replace("`$", "`position")[:200]
        raise RigError(f"The position is not valid. {cause}.") from None
    return position


def _obstacle(variant: Variant) -> str | None:
    """Whatever has no `start_at`, or changes a part of the start that `start_at` would skip."""
    rules = variant.rules
    if rules.position_type is None:
        return f"The variant {variant.id}"
    family: Any = [kind for kind in rules.__mro__ if vars(kind).get("position_type")][-1]
    for kind in rules.__mro__:
        changes_start = not vars(kind).keys().isdisjoint(rules.skipped_by_position)
        if changes_start and kind not in family.__mro__ and "start_at" not in vars(kind):
            owners = [
                rule.id for rule in variant.house_rules if kind in (rule.rules or object).__mro__
            ]
            if owners and kind not in (variant.base or variant).rules.__mro__:
                return f"The house rule {owners[0]}"
            return f"The variant {variant.id}"
    return None
