"""A new table that repeats a finished game up to one of its entries."""

from collections.abc import Sequence

from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.tables.actions import AnyMove
from kozyr.tables.creation import new_header
from kozyr.tables.header import Fork, Header, RiggedMove
from kozyr.tables.live_table import LiveTable
from kozyr.tables.moves import check_seq


async def moves_through(origin: LiveTable, seq: int) -> Sequence[RiggedMove]:
    """What a fork at `seq` repeats. Raises if the game cannot be forked there."""
    if not origin.table.result:
        raise KozyrError(Reason.NOT_FINISHED, "Only a game that has finished can be forked.")
    check_seq(origin.table, seq, "seq")
    then = await origin.table_at(seq)
    if then.ending:
        message = f"The game was over by entry {seq}. Fork it at an earlier one."
        raise KozyrError(Reason.INVALID_REQUEST, message, field="seq")
    then.check_open()
    actions = [entry.action for entry in await origin.log.entries(0, seq)]
    return [RiggedMove(move.seat, move.text) for move in actions if isinstance(move, AnyMove)]


def fork_header(
    id: str, origin: LiveTable, seq: int, moves: Sequence[RiggedMove], content: bytes
) -> Header:
    table, header = origin.table, origin.table.header
    assert origin.variant, "it has been replayed"
    return new_header(
        id,
        origin.variant,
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
        fork=Fork(header.id, seq, table.entropy),
    )
