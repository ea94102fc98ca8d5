"""A new table's header."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Variant
from kozyr.game.options import write_options, write_rule_options
from kozyr.game.seed import commitment_to
from kozyr.table.dealing import check_stake, set_up, try_rig
from kozyr.table.header import Header, Json, Settings


class Identity(Struct, frozen=True):
    """What a new table takes from the node's clock and its source of randomness."""

    id: str
    created: int
    invite_code: str
    seed: str
    rematch_seed: str


def new_header(
    identity: Identity,
    variant: Variant,
    seats: int,
    options: Json,
    settings: Settings,
    *,
    application: str | None,
    house_rules: dict[str, Json] | None = None,
    seed: str = "",
    **more: Any,
) -> Header:
    """Raises if the table could not be played. `more` are other fields of the header."""
    rules = set_up(variant, seats, options, house_rules or {}, identity.id)
    header = Header(
        id=identity.id,
        created=identity.created,
        application=application,
        invite_code=identity.invite_code,
        variant=variant.id,
        version=variant.version,
        seats=seats,
        options=write_options(rules.options),
        house_rules=write_rule_options(rules),
        house_rule_versions={rule.id: rule.version for rule in variant.house_rules},
        settings=settings,
        seed=seed or identity.seed,
        rematch_seed=identity.rematch_seed,
        **more,
    ).protected()
    if header.is_rigged_match:
        header = replace(header, rematch_seed=commitment_to(f"after {header.seed}"))
    if header.stake:
        check_stake(header, variant)
    if header.rig is not None and not header.fork:
        try_rig(header, variant)
    return header
