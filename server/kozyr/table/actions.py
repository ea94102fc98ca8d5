"""What can be done at a table, and what each does to its seats. No plugin is needed for that.

Actions are stored under their class names, so names and fields can only be added to.
"""

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Event
from kozyr.storage.interface import Status
from kozyr.table import seating
from kozyr.table.header import Json
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.model import NO_GAMES, Player, Standing, Table

Applied = tuple[Table, tuple[Event, ...]]

OWN_EVENTS = "table_"
"""Begins the kind of each event that comes from the table and not from its game."""


ABANDONED = "abandoned"
"""The reason for aborting a table that everyone has walked away from."""

LAPSED = "lapsed"
"""The reason for aborting a rematch that was not accepted in time."""

REGROUPED = "regrouped"
"""The reason for aborting a found table whose players have all gone to another."""


def table_event(kind: str, seat: int | None = None, /, **values: str) -> tuple[Event]:
    return (Event(OWN_EVENTS + kind, seat, values=values),)


class Action(Struct, frozen=True, tag=True, omit_defaults=True):
    def apply(self, table: Table) -> Applied:
        raise NotImplementedError


class Join(Action, frozen=True):
    seat: int
    name: str
    id: int | None = None
    user_id: str = ""
    bot: str = ""
    entropy: str = ""
    expected: bool = False
    previous_id: int | None = None  # for a player who comes back to a rematch's lobby
    standing: Standing = NO_GAMES
    carry: Json = {}
    bots_at: int | None = None
    substitute: bool = False
    person: str = ""
    avoids: tuple[str, ...] = ()
    searched_at: int | None = None
    was_revoked: bool = False

    def apply(self, table: Table) -> Applied:
        player = Player(
            seat=self.seat,
            name=self.name,
            display_name=seating.name_at(table, self.seat, self.name),
            id=self.id,
            previous_id=self.id if self.expected else self.previous_id,
            seated_at=table.seq + 1,
            user_id=self.user_id,
            bot=self.bot,
            entropy=self.entropy,
            standing=self.standing,
            carry=self.carry,
            bots_at=self.bots_at,
            expected=self.expected,
            substitute=self.substitute,
            person=self.person,
            avoids=self.avoids,
            searched_at=self.searched_at,
            was_revoked=self.was_revoked,
        )
        table = seating.start_if_full(seating.seat(table, player))
        return table, table_event("joined", self.seat, name=self.name)


class Arrive(Action, frozen=True):
    """A player accepts the seat that a rematch holds for him."""

    seat: int
    entropy: str = ""

    def apply(self, table: Table) -> Applied:
        # Once cards are dealt, entropy can no longer have a part in them.
        entropy = self.entropy if table.status is Status.WAITING else ""
        table = seating.change(table, self.seat, expected=False, declined=False, entropy=entropy)
        events: tuple[Event, ...] = ()
        if table.status is Status.PLAYING and table.players[self.seat].away:
            table, events = _back(table, self.seat)
        return seating.start_if_full(table), table_event(
            "arrived", self.seat, **_occasion(table)
        ) + events


class Decline(Action, frozen=True):
    seat: int

    def apply(self, table: Table) -> Applied:
        player = table.player_at(self.seat)
        kind = "declined" if player and player.expected else "withdrew"
        table = seating.change(table, self.seat, expected=True, declined=True)
        return table, table_event(kind, self.seat)


class ChangeSeat(Action, frozen=True):
    old: int
    new: int

    def apply(self, table: Table) -> Applied:
        events = table_event("seat_changed", self.new, **{"from": str(self.old)})
        return seating.move(table, {self.old: self.new}), events


class Rename(Action, frozen=True):
    seat: int
    name: str

    def apply(self, table: Table) -> Applied:
        shown = seating.name_at(table, self.seat, self.name)
        table = seating.change(table, self.seat, name=self.name, display_name=shown)
        return table, table_event("renamed", self.seat, name=self.name)


class Leave(Action, frozen=True):
    seat: int

    def apply(self, table: Table) -> Applied:
        player = table.player_at(self.seat)
        if player and player.previous_id:
            table = replace(table, left=(*table.left, player))
        table = seating.note_departure(table, self.seat, "left")
        return seating.vacate(table, self.seat), table_event("left", self.seat)


class Regroup(Action, frozen=True):
    """A waiting player goes to another table of the pool, where he has this id."""

    seat: int
    table_id: str
    id: int

    def apply(self, table: Table) -> Applied:
        table = seating.note_departure(table, self.seat, REGROUPED, (self.table_id, self.id))
        return seating.vacate(table, self.seat), table_event("left", self.seat, cause=REGROUPED)


class Absent(Action, frozen=True):
    player_id: int

    def apply(self, table: Table) -> Applied:
        table = replace(table, absent=table.absent | {self.player_id})
        return table, table_event("absent", _seat_of(table, self.player_id))


class Present(Action, frozen=True):
    player_id: int

    def apply(self, table: Table) -> Applied:
        table = replace(table, absent=table.absent - {self.player_id})
        return table, table_event("present", _seat_of(table, self.player_id))


class Remove(Action, frozen=True):
    seat: int
    bot: str = ""  # takes over, once the game has started
    away: bool = False  # nobody removed the player: he had stopped watching a found table

    def apply(self, table: Table) -> Applied:
        table = seating.note_departure(table, self.seat, "away" if self.away else "removed")
        events = table_event("removed", self.seat, **({"cause": "away"} if self.away else {}))
        return seating.remove(table, self.seat, self.bot), events


class Resign(Action, frozen=True):
    seat: int
    bot: str

    def apply(self, table: Table) -> Applied:
        table = seating.change(table, self.seat, bot=self.bot, resigned=True, away=False)
        return table, table_event("resigned", self.seat)


class QuitMatch(Action, frozen=True):
    """Between games, a player gives up the match. At an ended table he keeps his seat."""

    seat: int
    cause: str = "left"

    def apply(self, table: Table) -> Applied:
        table = seating.change(table, self.seat, quit_match=True)
        if not table.ending and (player := table.player_at(self.seat)):
            table = seating.note_departure(table, self.seat, self.cause)
            table = replace(seating.vacate(table, self.seat), dropouts=(*table.dropouts, player))
        return table, table_event("match_forfeited", self.seat)


class CutMatchShort(Action, frozen=True):
    def apply(self, table: Table) -> Applied:
        table = replace(table, match_cut_short=True, next_game_time=None)
        return table, table_event("match_ended")


class Reclaim(Action, frozen=True):
    """A player takes his seat back from its stand-in."""

    seat: int

    def apply(self, table: Table) -> Applied:
        return _back(table, self.seat)


class HandOver(Action, frozen=True):
    """A person takes a bot's seat in mid-game."""

    seat: int
    name: str
    id: int
    user_id: str = ""
    held_as: int | None = None  # the person's earlier id, if he gave this very seat up

    def apply(self, table: Table) -> Applied:
        table = seating.note_departure(table, self.seat, "handed_over")
        holder = table.players[self.seat]
        former = table.former if holder.removed else (*table.former, holder)
        others = tuple(p for p in former if not self.held_as or p.id != self.held_as)
        table = replace(seating.vacate(table, self.seat), former=others)
        player = Player(
            seat=self.seat,
            name=self.name,
            display_name=seating.name_at(table, self.seat, self.name),
            id=self.id,
            seated_at=table.seq + 1,
            user_id=self.user_id,
            entropy=holder.entropy,  # the game was dealt with this entropy and carry
            carry=holder.carry,
            reinstated=bool(self.held_as),
        )
        return seating.seat(table, player), table_event("handed_over", self.seat, name=self.name)


class Erase(Action, frozen=True):
    """Forgets who these players were. One who is still seated in an open table is removed."""

    player_ids: tuple[int, ...]
    bot: str = ""  # takes over, if the game is on
    replacement_id: str = ""

    def apply(self, table: Table) -> Applied:
        events: tuple[Event, ...] = ()
        for player in () if table.ending else table.players:
            if player.id in self.player_ids:
                table = seating.remove(table, player.seat, self.bot)
                events += table_event("removed", player.seat)
        table = seating.erase(table, self.player_ids, self.replacement_id)
        return table, events + table_event("erased")


class RevokeTokens(Action, frozen=True):
    seat: int
    generation: int

    def apply(self, table: Table) -> Applied:
        table = seating.change(table, self.seat, generation=self.generation)
        return table, table_event("tokens_revoked", self.seat)


class Say(Action, frozen=True):
    seat: int
    text: str

    def apply(self, table: Table) -> Applied:
        player = table.player_at(self.seat)
        table = seating.change(table, self.seat, messages=player.messages + 1 if player else 0)
        return table, table_event("message", self.seat, text=self.text)


class SetMetadata(Action, frozen=True):
    metadata: dict[str, str]

    def apply(self, table: Table) -> Applied:
        return replace(table, metadata=self.metadata), table_event("metadata_changed")


class Start(Action, frozen=True):
    """Renumbers the taken seats from 0. It holds the options, if the seats they name changed."""

    options: Json | None = None
    house_rules: dict[str, Json] | None = None

    def apply(self, table: Table) -> Applied:
        table = replace(
            seating.move(table, seating.closed_up(table)),
            seats=len(table.players),
            options=self.options or table.options,
            house_rules=self.house_rules or table.house_rules,
        )
        return seating.start(table), ()


class Abort(Action, frozen=True):
    reason: str = "host"

    def apply(self, table: Table) -> Applied:
        table = replace(table, status=Status.ABORTED, abort_reason=self.reason)
        return table, table_event("aborted", reason=self.reason)


class Rematch(Action, frozen=True):
    table_id: str

    def apply(self, table: Table) -> Applied:
        occasion = {"next_game": "true"} if is_between_games(table) else {}
        table = replace(table, rematch_id=self.table_id, next_game_time=None)
        return table, table_event("rematch", table_id=self.table_id, **occasion)


class AdvanceClock(Action, frozen=True):
    by: int

    def apply(self, table: Table) -> Applied:
        if table.frozen_time is not None:
            table = replace(table, frozen_time=table.frozen_time + self.by)
        else:
            table = replace(
                table,
                deadline=table.deadline and table.deadline - self.by,
                start_time=table.start_time and table.start_time - self.by,
                next_game_time=table.next_game_time and table.next_game_time - self.by,
                turn_at=table.turn_at - self.by,
            )
        return table, table_event("clock_advanced")


class Rewind(Action, frozen=True):
    """Fills a seq that the database lost. Clients have seen it, so no new move may reuse it."""

    def apply(self, table: Table) -> Applied:
        return replace(table, turn_seq=table.seq + 1), table_event("rewound")


class AnyMove(Action, frozen=True):
    seat: int
    text: str


class PlayerMove(AnyMove, frozen=True):
    def apply(self, table: Table) -> Applied:
        player = table.players[self.seat]
        return _back(table, self.seat) if player.timeouts or player.expected else (table, ())


class BotMove(AnyMove, frozen=True):
    def apply(self, table: Table) -> Applied:
        return table, ()


class Timeout(AnyMove, frozen=True):
    stand_in: str = ""  # the bot that takes over, if this was one too many

    def apply(self, table: Table) -> Applied:
        seat, away = self.seat, bool(self.stand_in)
        timeouts = table.players[seat].timeouts + 1
        table = seating.change(table, seat, timeouts=timeouts, bot=self.stand_in, away=away)
        return table, table_event("timeout", seat) + (table_event("away", seat) if away else ())


StoredAction = (
    Join
    | Arrive
    | Decline
    | ChangeSeat
    | Rename
    | Leave
    | Regroup
    | Absent
    | Present
    | Remove
    | Resign
    | QuitMatch
    | CutMatchShort
    | Reclaim
    | HandOver
    | Erase
    | RevokeTokens
    | Say
    | SetMetadata
    | Start
    | Abort
    | Rematch
    | AdvanceClock
    | Rewind
    | PlayerMove
    | BotMove
    | Timeout
)

CHANGES_NAMES = Join, ChangeSeat, Rename, Leave, Regroup, Remove, QuitMatch, HandOver, Erase, Start
"""The actions after which a seat may go by another name."""


def _seat_of(table: Table, player_id: int) -> int | None:
    player = table.player_with(player_id)
    return player.seat if player else None


def _occasion(table: Table) -> dict[str, str]:
    is_next_game = table.header.match.games and table.header.game_number > 1
    return {"next_game": "true"} if is_next_game else {}


def _back(table: Table, seat: int) -> Applied:
    events = table_event("back", seat) if table.players[seat].away else ()
    timeouts = table.players[seat].timeouts if table.header.is_competitive else 0
    return seating.change(
        table, seat, timeouts=timeouts, away=False, expected=False, bot=""
    ), events
