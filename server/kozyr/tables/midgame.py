"""What may be done in mid-game, moves aside: each function allows an action or says why not."""

from kozyr.bots import default_bot
from kozyr.errors import KozyrError, Reason
from kozyr.storage.interface import Status
from kozyr.tables import actions
from kozyr.tables.lobby import MAX_LOBBY_ENTRIES, already_seated, no_such_seat
from kozyr.tables.names import default_name
from kozyr.tables.table import Player, Table

MAX_MESSAGES = 200
"""For each player at a table."""

MAX_HAND_OVERS = 100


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


def hand_over(table: Table, seat: int, name: str, user_id: str) -> actions.HandOver:
    table.game_in_play()
    if seat >= table.seats:
        raise no_such_seat(table, seat)
    holder = table.players[seat]
    if not holder.bot or holder.away:
        message = f"Seat {seat} is a person's. Remove him first."
        raise KozyrError(Reason.SEAT_TAKEN, message, seat=seat)
    if len(table.former) >= MAX_HAND_OVERS:
        message = "The seats at this table have changed hands too often."
        raise KozyrError(Reason.TOO_MANY_CHANGES, message, limit=MAX_HAND_OVERS)
    everyone = (*table.players, *table.former)
    earlier = next((player for player in everyone if user_id and player.user_id == user_id), None)
    if earlier and earlier.seat != seat:
        if earlier in table.players and not earlier.resigned:
            raise already_seated(earlier)
        message = f"This user has seen the hand in seat {earlier.seat}."
        raise KozyrError(Reason.SEEN_ANOTHER_HAND, message, seat=earlier.seat)
    id, held_as = table.last_player_id + 1, earlier.id if earlier else None
    return actions.HandOver(seat, name or default_name(seat), id, user_id, held_as)


def say(table: Table, player: Player, text: str) -> actions.Say:
    """Also before and after the game."""
    if not table.header.settings.chat:
        raise KozyrError(Reason.CHAT_OFF, "This table does not allow messages.")
    lobby_is_full = table.status is Status.WAITING and table.seq >= MAX_LOBBY_ENTRIES // 2
    if player.messages >= MAX_MESSAGES or lobby_is_full:
        message = "You have sent all the messages that this table allows."
        raise KozyrError(Reason.TOO_MANY_CHANGES, message, limit=MAX_MESSAGES)
    return actions.Say(player.seat, text)


def advance_clock(table: Table, by: int) -> actions.AdvanceClock:
    if table.starts_at is None:
        table.game_in_play()
    return actions.AdvanceClock(by)


def check_not_resigned(player: Player) -> None:
    if player.resigned:
        raise KozyrError(Reason.RESIGNED, "You have resigned, and a bot is playing your seat.")
