"""What can be done at a table, and what each does to its seats. No plugin is needed for that.

Actions are stored under their class names, so names and fields can only be added to.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Event
from kozyr.storage.interface import Status
from kozyr.tables.table import Player, Table

Effect = tuple[Table, tuple[Event, ...]]


class Action(Struct, frozen=True, tag=True, omit_defaults=True):
    def take_effect(self, table: Table) -> Effect:
        raise NotImplementedError


class Join(Action, frozen=True):
    seat: int
    name: str
    id: int | None = None
    user_id: str = ""
    bot: str = ""
    entropy: str = ""
    expected: bool = False

    def take_effect(self, table: Table) -> Effect:
        player = Player(
            seat=self.seat,
            name=self.name,
            id=self.id,
            seated_at=table.seq + 1,
            user_id=self.user_id,
            bot=self.bot,
            entropy=self.entropy,
            expected=self.expected,
        )
        table = replace(table, last_player_id=max(table.last_player_id, self.id or 0))
        table = _seated(table, (*table.players, player))
        return _start_if_full(table), _told("joined", self.seat, name=self.name)


class Arrive(Action, frozen=True):
    """A player accepts the seat that a rematch holds for him."""

    seat: int
    entropy: str = ""

    def take_effect(self, table: Table) -> Effect:
        # Once cards are dealt, entropy can no longer have a part in them.
        entropy = self.entropy if table.status is Status.WAITING else ""
        table = _changed(table, self.seat, expected=False, entropy=entropy)
        return _start_if_full(table), _told("arrived", self.seat)


class ChangeSeat(Action, frozen=True):
    old: int
    new: int

    def take_effect(self, table: Table) -> Effect:
        players = [
            _reseated(table, player, self.new) if player.seat == self.old else player
            for player in table.players
        ]
        return _seated(table, players), _told("seat_changed", self.new, **{"from": str(self.old)})


class Leave(Action, frozen=True):
    seat: int

    def take_effect(self, table: Table) -> Effect:
        return _vacated(table, self.seat), _told("left", self.seat)


class Remove(Action, frozen=True):
    seat: int
    bot: str = ""  # takes over, once the game has started

    def take_effect(self, table: Table) -> Effect:
        if self.bot:
            gone = {"id": None, "user_id": "", "away": False, "expected": False}
            table = _changed(table, self.seat, bot=self.bot, removed=True, **gone)
        else:
            table = _vacated(table, self.seat)
        return table, _told("removed", self.seat)


class Resign(Action, frozen=True):
    seat: int
    bot: str

    def take_effect(self, table: Table) -> Effect:
        table = _changed(table, self.seat, bot=self.bot, resigned=True, away=False)
        return table, _told("resigned", self.seat)


class Reclaim(Action, frozen=True):
    """A player takes his seat back from its stand-in."""

    seat: int

    def take_effect(self, table: Table) -> Effect:
        return _back(table, self.seat)


class RevokeTokens(Action, frozen=True):
    seat: int
    generation: int

    def take_effect(self, table: Table) -> Effect:
        table = _changed(table, self.seat, generation=self.generation)
        return table, _told("tokens_revoked", self.seat)


class Start(Action, frozen=True):
    def take_effect(self, table: Table) -> Effect:
        players = tuple(_reseated(table, player, seat) for seat, player in enumerate(table.players))
        return replace(table, players=players, seats=len(players), status=Status.PLAYING), ()


class Abort(Action, frozen=True):
    def take_effect(self, table: Table) -> Effect:
        return replace(table, status=Status.ABORTED), _told("aborted")


class Rematch(Action, frozen=True):
    table_id: str

    def take_effect(self, table: Table) -> Effect:
        return replace(table, rematch_id=self.table_id), _told("rematch", table_id=self.table_id)


class AdvanceClock(Action, frozen=True):
    by: int

    def take_effect(self, table: Table) -> Effect:
        deadline = None if table.deadline is None else table.deadline - self.by
        table = replace(table, deadline=deadline, turn_at=table.turn_at - self.by)
        return table, _told("clock_advanced")


class AnyMove(Action, frozen=True):
    seat: int
    text: str


class PlayerMove(AnyMove, frozen=True):
    def take_effect(self, table: Table) -> Effect:
        return _back(table, self.seat) if table.players[self.seat].timeouts else (table, ())


class BotMove(AnyMove, frozen=True):
    def take_effect(self, table: Table) -> Effect:
        return table, ()


class Timeout(AnyMove, frozen=True):
    stand_in: str = ""  # the bot that takes over, if this was one too many

    def take_effect(self, table: Table) -> Effect:
        timeouts = table.players[self.seat].timeouts + 1
        away = bool(self.stand_in)
        table = _changed(table, self.seat, timeouts=timeouts, bot=self.stand_in, away=away)
        return table, _told("timeout", self.seat) + (_told("away", self.seat) if away else ())


StoredAction = (
    Join
    | Arrive
    | ChangeSeat
    | Leave
    | Remove
    | Resign
    | Reclaim
    | RevokeTokens
    | Start
    | Abort
    | Rematch
    | AdvanceClock
    | PlayerMove
    | BotMove
    | Timeout
)

OWN_EVENTS = "table_"
"""Begins the kind of each event that comes from the table and not from its game."""


def table_event(kind: str, seat: int | None = None, /, **values: str) -> Event:
    return Event(OWN_EVENTS + kind, seat, values=values)


def _told(kind: str, seat: int | None = None, /, **values: str) -> tuple[Event, ...]:
    return (table_event(kind, seat, **values),)


def _seated(table: Table, players: Iterable[Player]) -> Table:
    return replace(table, players=tuple(sorted(players, key=attrgetter("seat"))))


def _reseated(table: Table, player: Player, seat: int) -> Player:
    return player if seat == player.seat else replace(player, seat=seat, seated_at=table.seq + 1)


def _vacated(table: Table, seat: int) -> Table:
    return _seated(table, [player for player in table.players if player.seat != seat])


def _changed(table: Table, seat: int, **changes: Any) -> Table:
    players = [
        replace(player, **changes) if player.seat == seat else player for player in table.players
    ]
    return replace(table, players=tuple(players))


def _back(table: Table, seat: int) -> Effect:
    events = _told("back", seat) if table.players[seat].away else ()
    return _changed(table, seat, timeouts=0, away=False, bot=""), events


def _start_if_full(table: Table) -> Table:
    present = sum(not player.expected for player in table.players)
    if table.status is Status.WAITING and present == table.seats:
        return replace(table, status=Status.PLAYING)
    return table
