"""Commands for a game in play, moves aside."""

from msgspec.structs import replace

from kozyr.bots.roster import default_bot
from kozyr.errors import KozyrError, Reason
from kozyr.storage.interface import Status
from kozyr.table import actions
from kozyr.table.commands import Command, Decision, Who
from kozyr.table.lobby import (
    MAX_LOBBY_ENTRIES,
    already_seated,
    no_such_seat,
    quit_match,
    users_seat,
)
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.model import Player, Table
from kozyr.table.names import default_name

MAX_MESSAGES = 200
"""For each player at a table."""

MAX_HAND_OVERS = 100


class Resign(Command, frozen=True):
    who: Who

    def decide(self, table: Table, now: int) -> Decision:
        player = self.who.at(table)
        # A second tap on Resign, just after the first has ended a game, must not cost the match.
        if is_between_games(table) and not player.resigned:
            return quit_match(player)
        game = table.game_in_play()
        check_not_resigned(player)
        return actions.Resign(player.seat, default_bot(game.setup.variant))


class ReclaimSeat(Command, frozen=True):
    who: Who

    def decide(self, table: Table, now: int) -> Decision:
        player = self.who.at(table)
        table.game_in_play()
        check_not_resigned(player)
        if not player.away:
            raise KozyrError(Reason.NOT_AWAY, "The seat is yours already: no bot is standing in.")
        return actions.Reclaim(player.seat)


class HandOverSeat(Command, frozen=True):
    seat: int
    name: str = ""
    user_id: str = ""
    by_key: bool = False
    replaced: Who | None = None  # in place of `seat`

    def decide(self, table: Table, now: int) -> Decision:
        seat, user_id = self.seat, self.user_id
        table.game_in_play()
        if self.replaced:
            seat = users_seat(self.replaced.at(replace(table, players=tuple(table.everyone))), seat)
        if seat >= table.seats:
            raise no_such_seat(table, seat)
        holder = table.players[seat]
        if not holder.bot or holder.away:
            message = f"Seat {seat} is a person's. Remove him first."
            raise KozyrError(Reason.SEAT_TAKEN, message, seat=seat)
        if holder.has_finished or table.header.stake:
            why = "has a stake on it" if table.header.stake else "has finished its game"
            raise KozyrError(
                Reason.SEAT_TAKEN, f"Seat {seat} {why}, so it stays as it is.", seat=seat
            )
        if holder.removed_id and not self.by_key:  # a host could remove a rival to see his hand
            message = (
                "Only an application's key can hand over the seat of a player who was removed."
            )
            raise KozyrError(Reason.KEY_ONLY, message)
        if len(table.former) >= MAX_HAND_OVERS:
            message = "The seats at this table have changed hands too often."
            raise KozyrError(Reason.TOO_MANY_CHANGES, message, limit=MAX_HAND_OVERS)
        everyone = (*table.players, *table.former)
        earlier = next((each for each in everyone if user_id and each.user_id == user_id), None)
        if earlier and earlier.seat != seat:
            if earlier in table.players and not earlier.resigned:
                raise already_seated(earlier)
            message = f"This user has seen the hand in seat {earlier.seat}."
            raise KozyrError(Reason.SEEN_ANOTHER_HAND, message, seat=earlier.seat)
        id, held_as = table.last_player_id + 1, earlier.id if earlier else None
        return actions.HandOver(seat, self.name or default_name(seat), id, user_id, held_as)


class SendMessage(Command, frozen=True):
    """Also before and after the game."""

    who: Who
    text: str

    def decide(self, table: Table, now: int) -> Decision:
        player = self.who.at(table)
        if not table.header.settings.chat:
            raise KozyrError(Reason.CHAT_OFF, "This table does not allow messages.")
        lobby_is_full = table.status is Status.WAITING and table.seq >= MAX_LOBBY_ENTRIES // 2
        if player.messages >= MAX_MESSAGES or lobby_is_full:
            message = "You have sent all the messages that this table allows."
            raise KozyrError(Reason.TOO_MANY_CHANGES, message, limit=MAX_MESSAGES)
        return actions.Say(player.seat, self.text)


def check_not_resigned(player: Player) -> None:
    if player.resigned:
        raise KozyrError(Reason.RESIGNED, "You have resigned, and a bot is playing your seat.")
