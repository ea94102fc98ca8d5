"""A table's deadlines, and when something next happens there with nobody calling."""

from msgspec.structs import replace

from kozyr.game import Game, read_move
from kozyr.storage.interface import Status
from kozyr.table.actions import Action, AnyMove, Join, Rewind
from kozyr.table.header import THREE_DAYS, Settings
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.model import Player, Table

STAND_IN_DELAY = 2000
"""The least that a stand-in waits, so that its player has time to move and take the seat back."""

ABSENCE = 20_000
"""At a table with no clock, how long a match that began without a player waits for his move."""


TIME_TO_COME = 600_000
"""The least time that players have to call Rematch."""


def deadline_after(
    before: Table, table: Table, game: Game, action: Action, at: int, *, side: bool
) -> int | None:
    """The deadline once `action`, made at `at`, has turned `before` into `table` and `game`."""
    if not (move_time := _move_time(table)):
        return None
    if not (timed := _timed_seats(table, game)):
        return None
    running = _timed_seats(before, before.game) if before.game else set()
    if isinstance(action, Rewind):
        running = set()
    elif isinstance(action, AnyMove) and not side:
        running = set() if read_move(action.text).cards else running - {action.seat}
    # Seats that were waited for already get more time when a card is played, but not for a pass.
    return table.deadline if timed <= running else at + move_time


def deadline_between_games(before: Table, table: Table, action: Action, at: int) -> int | None:
    """For calling Rematch. A match that advances by itself has none."""
    if is_between_games(table):
        if table.start_time is not None or table.next_game_time is not None:
            return None
    elif not _is_offered(table):
        return None
    # A host who is gathering new players for a rematch gets more time with each.
    runs_on = before.status is table.status and not isinstance(action, Join)
    return (runs_on and table.deadline) or at + _time_to_come(table)


def resumed(table: Table, serving_since: int) -> Table:
    """The table with a whole move's time granted anew, if the service was down since its entry."""
    if table.deadline is None or table.at >= serving_since or table.frozen_time is not None:
        return table
    if table.status is not Status.PLAYING:
        return replace(table, deadline=max(table.deadline, serving_since + _time_to_come(table)))
    deadline = after_outage(table.deadline, table.at, table.header.settings, serving_since)
    return replace(table, deadline=deadline)


def after_outage(deadline: int, stored_at: int, settings: Settings, serving_since: int) -> int:
    """With no `move_time`, a deadline can only be an absent player's."""
    if stored_at >= serving_since:
        return deadline
    return max(deadline, serving_since + (settings.move_time or ABSENCE))


def next_turn(table: Table) -> tuple[int, Player] | None:
    """When, by the table's time, a bot or the clock next moves for a seat, and whose it is."""
    if not table.game:
        return None
    timeout = table.deadline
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


def next_due(table: Table) -> int | None:
    """When, by the real clock, the table next needs attention."""
    if table.suspension:
        return table.at  # only its rules could tell, so it stays due until they are back
    if table.moves_to_repeat:
        return table.at
    if table.game:
        due = turn[0] if (turn := next_turn(table)) else None
    elif table.next_game_time is not None:
        due = None if only_bots(table) else table.next_game_time  # those wait for a watcher
    else:
        due = table.deadline if table.start_time is None else table.start_time
    if due is None or table.frozen_time is None:
        return due
    return table.at if due <= table.frozen_time else None


def only_bots(table: Table) -> bool:
    return not any(player.id for player in table.players)


def _is_offered(table: Table) -> bool:
    """Whether it is a rematch that waits for someone to accept, or that no host can fill."""
    if table.status is not Status.WAITING or not table.header.previous_id:
        return False
    return bool(table.header.first_pool) or any(player.expected for player in table.players)


def _time_to_come(table: Table) -> int:
    move_time = table.header.settings.move_time
    return max(move_time or (THREE_DAYS if is_between_games(table) else 0), TIME_TO_COME)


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
