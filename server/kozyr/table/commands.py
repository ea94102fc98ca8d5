"""What a command is, and what it can ask of the node. Both are data."""

from collections.abc import Hashable, Iterable

from msgspec import Struct

from kozyr.errors import KozyrError, Reason, revoked
from kozyr.table.actions import StoredAction
from kozyr.table.model import Departure, Player, Table


class Effect(Struct, frozen=True):
    """Work for the node, once the step's entries are durable."""


class WakeAt(Effect, frozen=True):
    """Send the table a `Tick` at this time, in place of any asked for earlier. None is never."""

    time: int | None


class AskBot(Effect, frozen=True):
    """Let the seat's bot choose a move, and send that as a `BotChoice`."""

    seat: int


class OpenNextGame(Effect, frozen=True):
    """Make the match's next table, and with it send this one a `NameNextTable`."""


class RateGame(Effect, frozen=True):
    application: str


Decision = StoredAction | list[StoredAction] | Effect | None
"""What to store, or else what the node must do first. None if there is nothing to do."""


class Command(Struct, frozen=True):
    def decide(self, table: Table, now: int) -> Decision:
        """Raises the reason why the command is refused."""
        raise NotImplementedError

    @property
    def kind(self) -> Hashable:
        """Equal for commands that make the same calls into the rules, and so would hang alike."""
        return type(self)


class Record(Command, frozen=True):
    """Actions that the node has decided on already."""

    actions: list[StoredAction] = []

    def decide(self, table: Table, now: int) -> Decision:
        return self.actions


class MovedError(KozyrError):
    """The player was regrouped, and his call is to be made again at his new table."""

    def __init__(self, table_id: str, player_id: int) -> None:
        super().__init__(Reason.TOKEN_REVOKED, "This seat has moved to another table.")
        self.table_id = table_id
        self.player_id = player_id


_CAUSES = {
    "removed": "The host has removed you from the table.",
    "left": "You have left this table, perhaps on another device.",
    "away": "You were away too long, and have lost your seat.",
    "handed_over": "Your seat has been handed to someone else.",
}


def _seat_lost(departure: Departure) -> KozyrError:
    if departure.moved_to:
        return MovedError(*departure.moved_to)
    return KozyrError(Reason.TOKEN_REVOKED, _CAUSES[departure.cause], cause=departure.cause)


class TokenHolder(Struct, frozen=True):
    player_id: int
    generation: int = 0

    def at(self, table: Table) -> Player:
        player = table.player_with(self.player_id)
        if player and player.generation == self.generation:
            return player
        for each in table.departures:
            if (each.player.id, each.player.generation) == (self.player_id, self.generation):
                raise _seat_lost(each)
        raise revoked()


class User(Struct, frozen=True):
    user_id: str

    def at(self, table: Table) -> Player:
        if player := table.player_for(self.user_id):
            return player
        lost = [each for each in table.departures if each.player.user_id == self.user_id]
        if lost and lost[-1].moved_to:
            raise _seat_lost(lost[-1])
        message = "This user has no seat at this table."
        values = {"cause": lost[-1].cause} if lost else {}
        raise KozyrError(Reason.USER_NOT_SEATED, message, user_id=self.user_id[:128], **values)


class Successor(Struct, frozen=True):
    """The player who had this id at the table before."""

    previous_id: int
    by_key: bool = False

    def at(self, table: Table) -> Player:
        if player := self.among(table.players):
            return player
        lost = [each for each in table.departures if self.among([each.player])]
        raise _seat_lost(lost[-1]) if lost else revoked("seat")

    def among(self, players: Iterable[Player]) -> Player | None:
        """A revocation at this table also ends the tokens of the table before."""
        for player in players:
            if player.id and player.previous_id == self.previous_id:
                return (
                    player if self.by_key or not (player.generation or player.was_revoked) else None
                )
        return None


Who = TokenHolder | User | Successor
"""The player whom a command is from. His seat is found at the step, since it can change."""
