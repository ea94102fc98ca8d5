"""Who may sit where, and when: each function allows an action or says why not."""

from kozyr.bots import bot_names, default_bot
from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game import Variant
from kozyr.game.options import renumber_seats
from kozyr.plugins.gateway import PluginCall
from kozyr.storage.interface import Status
from kozyr.tables import actions, seating
from kozyr.tables.actions import StoredAction
from kozyr.tables.dealing import set_up
from kozyr.tables.names import bot_name, default_name
from kozyr.tables.table import Player, Table

MAX_LOBBY_ENTRIES = 1000
"""Coming and going could otherwise make a log of any length."""


def join(table: Table, seat: int | None, name: str, user_id: str, entropy: str) -> actions.Join:
    if user_id and (seated := table.player_for(user_id)):
        raise already_seated(seated)
    if earlier := next((p for p in table.left if user_id and p.user_id == user_id), None):
        return come_back(table, earlier, entropy, seat)
    seat = _free_seat(table, seat)
    id = table.last_player_id + 1
    return actions.Join(seat, name or default_name(seat), id, user_id, entropy=entropy)


def come_back(table: Table, player: Player, entropy: str, seat: int | None = None) -> actions.Join:
    """Seat one who left a rematch's lobby, with his standing, and where he was if that is free."""
    if seat is None and player.seat in table.free_seats:
        seat = player.seat
    return actions.Join(
        _free_seat(table, seat),
        player.name,
        table.last_player_id + 1,  # a new one, since the tokens that he left with are dead
        player.user_id,
        entropy=entropy,
        previous_id=player.previous_id,
        standing=player.standing,
        carry=player.carry,
    )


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


def rename(table: Table, player: Player, name: str) -> actions.Rename:
    _check_waiting(table)
    _check_entry_limit(table)
    return actions.Rename(player.seat, name or default_name(player.seat))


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


def start(table: Table, variant: Variant | None) -> actions.Start:
    """Start with the seats that are taken. An option that names a seat follows its player."""
    _check_waiting(table)
    assert variant, "an open table has its variant"
    header = table.header
    if not table.free_seats:
        return actions.Start()
    if header.fork or header.first_moves or header.position or header.carry:
        message = f"This game goes on from a set position, so it needs all {table.seats} seats."
        raise KozyrError(Reason.INVALID_SEATS, message, options="seats")
    new_seats = seating.closed_up(table)
    with PluginCall(variant.id, header.id):
        options = renumber_seats(variant.options, table.options, new_seats)
        house_rules = {
            rule.id: renumber_seats(rule.options, table.house_rules[rule.id], new_seats)
            for rule in variant.house_rules
        }
    set_up(variant, len(table.players), options, house_rules, header.id)
    return actions.Start(options, house_rules)


def start_with_bots(table: Table, variant: Variant | None) -> list[StoredAction]:
    """What a waiting table does when its `starts_at` comes."""
    if not any(player.id for player in table.players) and table.free_seats:
        return [actions.Abort(actions.ABANDONED)]
    steps: list[StoredAction] = []
    for seat in table.free_seats:
        steps.append(add_bot(table, variant, seat, "", ""))
        table, _ = steps[-1].take_effect(table)
    return [*steps, actions.Start()] if table.status is Status.WAITING else steps


def abort(table: Table) -> actions.Abort:
    if not table.suspension:
        table.check_open()
    return actions.Abort()


def already_seated(player: Player) -> KozyrError:
    message = f"This user already has seat {player.seat}."
    return KozyrError(Reason.ALREADY_SEATED, message, seat=player.seat)


def no_such_seat(table: Table, seat: int) -> KozyrError:
    message = f"There is no seat {seat}: the seats are 0 to {table.seats - 1}."
    return KozyrError(Reason.INVALID_REQUEST, message, field="seat")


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
    if not (free := table.free_seats):
        raise KozyrError(Reason.TABLE_FULL, "Every seat at this table is taken.")
    _check_entry_limit(table)
    if wanted is None:
        return free[0]
    if wanted >= table.seats:
        raise no_such_seat(table, wanted)
    if wanted not in free:
        raise KozyrError(Reason.SEAT_TAKEN, f"Seat {wanted} is taken.", seat=wanted)
    return wanted
