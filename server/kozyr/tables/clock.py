"""A table's deadlines, and when something next happens there with nobody calling."""

import time

from kozyr.game import Game, read_move
from kozyr.tables.actions import Action, AnyMove, Rewind
from kozyr.tables.header import Settings
from kozyr.tables.table import Player, Table

STAND_IN_DELAY = 2000
"""The least that a stand-in waits, so that its player has time to move and take the seat back."""

ABSENCE = 20_000
"""At a table with no clock, how long a match that began without a player waits for his move."""


def now() -> int:
    return time.time_ns() // 1_000_000


class Uptime:
    """Since when some node has been serving without a break, and when that was last confirmed."""

    def __init__(self) -> None:
        self.since = self.confirmed = 0


def deadline_after(
    before: Table, table: Table, game: Game | None, action: Action, at: int, *, side: bool
) -> int | None:
    """The deadline once `action`, made at `at`, has turned `before` into `table` and `game`."""
    if not game or not (move_time := _move_time(table)):
        return table.deadline
    if not (timed := _timed_seats(table, game)):
        return None
    running = _timed_seats(before, before.game) if before.game else set()
    if isinstance(action, Rewind):
        running = set()
    elif isinstance(action, AnyMove) and not side:
        running = set() if read_move(action.text).cards else running - {action.seat}
    # Seats that were waited for already get more time when a card is played, but not for a pass.
    return table.deadline if timed <= running else at + move_time


def deadline(table: Table, serving_since: int) -> int | None:
    """The table's deadline, with a whole move's time granted anew after the server was down."""
    if table.deadline is None or table.frozen_time is not None:
        return table.deadline
    return after_outage(table.deadline, table.at, table.header.settings, serving_since)


def after_outage(deadline: int, stored_at: int, settings: Settings, serving_since: int) -> int:
    """A running clock's deadline. With no `move_time`, it can only be for someone absent."""
    if stored_at >= serving_since:
        return deadline
    return max(deadline, serving_since + (settings.move_time or ABSENCE))


def next_turn(table: Table, serving_since: int) -> tuple[int, Player] | None:
    """When, by the table's time, a bot or the clock next moves for a seat, and whose it is."""
    if not table.game:
        return None
    timeout = deadline(table, serving_since)
    turns = []
    for seat in table.game.waiting_for:
        if (player := table.players[seat]).bot:
            turns.append((table.turn_at + _bot_delay(table, player), seat))
        elif timeout is not None and _is_timed(table, player):
            turns.append((timeout, seat))
    if table.bot_side_move:
        player = table.players[table.bot_side_move[0]]
        due = table.turn_at + min(table.header.settings.bot_delay, _bot_delay(table, player))
        if not turns or due <= min(turns)[0]:
            return due, player
    if not turns:
        return None
    due, seat = min(turns)
    return due, table.players[seat]


def next_due(table: Table, serving_since: int) -> int | None:
    """When, by the real clock, the table next needs attention."""
    if table.suspension:
        return table.at  # it cannot tell, so it stays due until its plugin is back
    turn = next_turn(table, serving_since)
    due = turn[0] if turn else table.starts_at
    if due is None or table.frozen_time is None:
        return due
    return table.at if due <= table.frozen_time else None


def _move_time(table: Table) -> int:
    header = table.header
    return header.settings.move_time or (0 if header.match.auto_advance is None else ABSENCE)


def _is_timed(table: Table, player: Player) -> bool:
    return not player.bot and bool(table.header.settings.move_time or player.expected)


def _timed_seats(table: Table, game: Game) -> set[int]:
    return {seat for seat in game.waiting_for if _is_timed(table, table.players[seat])}


def _bot_delay(table: Table, player: Player) -> int:
    delay = table.header.settings.bot_delay
    if player.away:
        return max(delay, min(STAND_IN_DELAY, _move_time(table)))
    if delay and _everyone_gave_up(table):
        return 0
    return delay


def _everyone_gave_up(table: Table) -> bool:
    people = [player for player in (*table.players, *table.former) if player.id]
    return bool(people) and all(player.resigned or player.removed for player in people)
