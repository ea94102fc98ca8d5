"""Who may sit where, and when: each function allows an action or says why not."""

from kozyr.bots import bot_names, default_bot
from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game import Variant
from kozyr.storage.interface import Status
from kozyr.tables import actions
from kozyr.tables.table import Player, Table

MAX_LOBBY_ENTRIES = 1000
"""Coming and going could otherwise make a log of any length."""


def join(table: Table, seat: int | None, name: str, user_id: str, entropy: str) -> actions.Join:
    if user_id and (seated := table.player_for(user_id)):
        message = f"This user already has seat {seated.seat}."
        raise KozyrError(Reason.ALREADY_SEATED, message, seat=seated.seat)
    seat = _free_seat(table, seat)
    id = table.last_player_id + 1
    return actions.Join(seat, name or f"Player {seat + 1}", id, user_id, entropy=entropy)


def add_bot(
    table: Table, variant: Variant | None, seat: int | None, name: str, bot: str
) -> actions.Join:
    seat = _free_seat(table, seat)
    assert variant, "an open table has its variant"
    if bot and bot not in (known := bot_names(variant)):
        message = f"{variant.title} has no bot {quoted(bot)}. Choose from {', '.join(known)}."
        raise KozyrError(Reason.UNKNOWN_BOT, message, bot=bot[:40])
    return actions.Join(seat, name or bot_name(seat), bot=bot or default_bot(variant))


def change_seat(table: Table, player: Player, seat: int) -> actions.ChangeSeat:
    _check_waiting(table)
    _check_entry_limit(table)
    return actions.ChangeSeat(player.seat, seat if seat == player.seat else _free_seat(table, seat))


def leave(table: Table, player: Player) -> actions.Leave:
    _check_waiting(table, advice=" Resign instead.")
    return actions.Leave(player.seat)


def remove(
    table: Table, variant: Variant | None, seat: int, seen_seq: int | None
) -> actions.Remove:
    table.check_open()
    if not (player := table.player_at(seat)):
        raise KozyrError(Reason.SEAT_EMPTY, f"Nobody has seat {seat}.", seat=seat)
    if seen_seq is not None and player.seated_at > seen_seq:
        message = f"Seat {seat} has changed hands since you looked."
        raise KozyrError(Reason.STALE_MOVE, message, seq=table.seq)
    return actions.Remove(seat, default_bot(variant) if variant and table.game else "")


def resign(table: Table, player: Player) -> actions.Resign:
    game = table.game_in_play()
    check_not_resigned(player)
    return actions.Resign(player.seat, default_bot(game.setup.variant))


def reclaim(table: Table, player: Player) -> actions.Reclaim:
    table.game_in_play()
    check_not_resigned(player)
    if not player.away:
        raise KozyrError(Reason.NOT_AWAY, "The seat is yours already: no bot is standing in.")
    return actions.Reclaim(player.seat)


def start(table: Table) -> actions.Start:
    """Dealing then checks the options against the seats that are taken."""
    _check_waiting(table)
    return actions.Start()


def abort(table: Table) -> actions.Abort:
    if not table.suspension:
        table.check_open()
    return actions.Abort()


def advance_clock(table: Table, by: int) -> actions.AdvanceClock:
    table.game_in_play()
    return actions.AdvanceClock(by)


def check_not_resigned(player: Player) -> None:
    if player.resigned:
        raise KozyrError(Reason.RESIGNED, "You have resigned, and a bot is playing your seat.")


def bot_name(seat: int) -> str:
    return f"Bot {seat + 1}"


def _check_waiting(table: Table, advice: str = "") -> None:
    table.check_open()
    if table.status is not Status.WAITING:
        raise KozyrError(Reason.ALREADY_STARTED, f"The game has already started.{advice}")


def _check_entry_limit(table: Table) -> None:
    if table.seq >= MAX_LOBBY_ENTRIES:
        message = "The seats at this table have changed too often. Start it, or make a new one."
        raise KozyrError(Reason.TOO_MANY_CHANGES, message, limit=MAX_LOBBY_ENTRIES)


def _free_seat(table: Table, wanted: int | None) -> int:
    table.check_open()
    free = [seat for seat in range(table.seats) if not table.player_at(seat)]
    if not free:
        raise KozyrError(Reason.TABLE_FULL, "Every seat at this table is taken.")
    _check_entry_limit(table)
    if wanted is None:
        return free[0]
    if wanted >= table.seats:
        message = f"There is no seat {wanted}: the seats are 0 to {table.seats - 1}."
        raise KozyrError(Reason.INVALID_REQUEST, message, field="seat")
    if wanted not in free:
        raise KozyrError(Reason.SEAT_TAKEN, f"Seat {wanted} is taken.", seat=wanted)
    return wanted
