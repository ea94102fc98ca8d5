"""A player's move, as far as the table judges it. The rules judge the rest."""

from collections.abc import Sequence

from kozyr.errors import KozyrError, Reason
from kozyr.game import Move
from kozyr.game.views import view_event
from kozyr.tables.actions import OWN_EVENTS, PlayerMove
from kozyr.tables.faults import PluginGuard
from kozyr.tables.live_table import LiveTable
from kozyr.tables.lobby import check_not_resigned
from kozyr.tables.log import Entry
from kozyr.tables.table import Player, Table


async def player_move(
    live: LiveTable, player: Player, move: Move, seen_seq: int | None
) -> PlayerMove:
    table = live.table
    table.game_in_play()
    check_not_resigned(player)
    if seen_seq is not None:
        check_seq(table, seen_seq, "seen_seq")
        if seen_seq < table.turn_seq:
            _check_stands(table, player.seat, move, await live.entries(seen_seq, table.seq))
    return PlayerMove(player.seat, move.text)


def check_seq(table: Table, seq: int, field: str) -> None:
    if seq > table.seq:
        message = f"{field} is {seq}, but the table has only reached {table.seq}."
        raise KozyrError(Reason.INVALID_REQUEST, message, field=field)


def _check_stands(table: Table, seat: int, move: Move, missed: Sequence[Entry]) -> None:
    game = table.game_in_play()
    events = [event for entry in missed for event in entry.events]
    seen_the_deal = all(event.kind != OWN_EVENTS + "started" for event in events)
    views = [view_event(event, seat) for event in events if not event.kind.startswith(OWN_EVENTS)]
    with PluginGuard(table.header.variant):
        stands = seen_the_deal and game.rules.still_stands(move, views)
    if not stands:
        message = "The game moved on before your move arrived. Look again."
        raise KozyrError(Reason.STALE_MOVE, message, seq=table.seq)
