"""A new table that repeats a finished game up to one of its entries."""

from collections.abc import Sequence

from msgspec.structs import replace

from kozyr.errors import invalid
from kozyr.table.actions import AnyMove
from kozyr.table.creation import Identity, new_header
from kozyr.table.header import Fork, Header, RiggedMove
from kozyr.table.log import Entry
from kozyr.table.model import Table


def fork_header(
    identity: Identity, table: Table, then: Table, entries: Sequence[Entry], content: bytes
) -> Header:
    """`then` is the finished `table` after `entries`. Raises if it cannot be forked there."""
    if then.ending:
        raise invalid("seq", f"The game was over by entry {then.seq}. Fork it at an earlier one.")
    header, actions = table.header, [entry.action for entry in entries]
    moves = [RiggedMove(move.seat, move.text) for move in actions if isinstance(move, AnyMove)]
    return new_header(
        identity,
        then.open_variant(),
        table.seats,
        table.options,
        replace(header.settings, rated=False, public=False),
        application=header.application,
        house_rules=table.house_rules,
        seed=header.seed,
        content=content,
        rig=header.rig,
        position=header.position,
        carry=table.carry,
        first_moves=tuple(moves),
        frozen_clock=header.frozen_clock,
        fork=Fork(header.id, then.seq, table.entropy),
    )
