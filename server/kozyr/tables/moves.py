"""Judging a player's move: whether it comes in time, and whether the rules list it."""

from collections.abc import Sequence

from kozyr.errors import KozyrError, Reason
from kozyr.game import Game, Move
from kozyr.game.views import view_event
from kozyr.plugins.gateway import PluginCall
from kozyr.tables.actions import OWN_EVENTS
from kozyr.tables.live_table import LiveTable
from kozyr.tables.log import Entry
from kozyr.tables.midgame import check_not_resigned
from kozyr.tables.table import Player, Table

_MAKE_STALE = OWN_EVENTS + "started", OWN_EVENTS + "rewound"


async def legal_move(
    live: LiveTable, table: Table, player: Player, move: Move, seen_seq: int | None
) -> Move:
    """Returns the move, or raises the reason why the player cannot make it."""
    game, seat = table.game_in_play(), player.seat
    check_not_resigned(player)
    missed: Sequence[Entry] = ()
    if seen_seq is not None:
        check_seq(table, seen_seq, "seen_seq")
        if seen_seq < table.turn_seq:
            missed = await live.log.entries(seen_seq, table.seq)
    with live.backoff.attempt((seat, move.text)), PluginCall(table.header.variant, live.id):
        stale = missed and not _still_stands(game, seat, move, missed)
        refusal = None if stale else game.refusal(seat, move)
    if stale:
        message = "The game moved on before your move arrived. Look again."
        raise KozyrError(Reason.STALE_MOVE, message, seq=table.seq)
    if refusal:
        raise refusal
    return move


def check_seq(table: Table, seq: int, field: str) -> None:
    if seq > table.seq:
        message = f"{field} is {seq}, but the table has only reached {table.seq}."
        raise KozyrError(Reason.INVALID_REQUEST, message, field=field)


def _still_stands(game: Game, seat: int, move: Move, missed: Sequence[Entry]) -> bool:
    events = [event for entry in missed if not entry.side for event in entry.events]
    if any(event.kind in _MAKE_STALE for event in events):
        return False
    if game.is_side_move(move):
        return True
    views = [view_event(event, seat) for event in events if not event.kind.startswith(OWN_EVENTS)]
    return game.rules.still_stands(move, views)
