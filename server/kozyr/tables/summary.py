"""What an application is told of a table. It is stored, so fields can only be added."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Result
from kozyr.game.scene import write_facts
from kozyr.storage import checksums
from kozyr.storage.interface import Status
from kozyr.tables import results
from kozyr.tables.header import Settings
from kozyr.tables.names import default_name
from kozyr.tables.table import Player, Standing, Table


class Person(Struct, frozen=True, omit_defaults=True):
    """A player, or a bot."""

    seat: int
    name: str
    shown_as: str = ""  # if that is not `name`
    user_id: str = ""
    bot: str = ""
    resigned: bool = False
    away: bool = False
    expected: bool = False
    named_after: str = ""  # the removed user under whose name this bot plays on

    @property
    def display_name(self) -> str:
        return self.shown_as or self.name


P = TypeVar("P", bound=Person)


class Participant(Person, frozen=True):
    place: int = 0
    forfeited: bool = False
    won: bool = False
    lost: bool = False


class Contender(Person, frozen=True):
    standing: Standing = Standing()


class Match(Struct, frozen=True, omit_defaults=True):
    id: str
    game: int
    games: int
    standings: Sequence[Contender]
    over: bool = False
    previous_id: str = ""
    next_game_at: int | None = None


class Summary(Struct, frozen=True, omit_defaults=True):
    variant: str
    status: Status
    seq: int
    created: int
    updated: int
    seats: int = 0
    settings: Settings = Settings()
    players: Sequence[Person] = ()
    metadata: dict[str, str] = {}
    waiting_for: Sequence[int] = ()
    deadline: int | None = None
    teams: Sequence[Sequence[int]] = ()
    match: Match | None = None
    result: Result | None = None
    participants: Sequence[Participant] = ()
    abort_reason: str = ""
    fork: tuple[str, int] | None = None  # the table and the seq that it was forked from
    suspended: bool = False
    frozen_clock: bool = False

    @property
    def awaited_users(self) -> list[str]:
        awaited = [self.players[seat] for seat in self.waiting_for]
        return [person.user_id for person in awaited if person.user_id and not person.bot]


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Summary).decode


def write_summary(summary: Summary) -> str:
    return checksums.seal(_encode(summary))


def read_summary(stored: str | None) -> Summary | None:
    """None if there is none, or it is damaged."""
    text = stored and checksums.unseal(stored)
    return _decode(text) if text else None


def summary_of(table: Table) -> Summary:
    """This calls the plugin while the game is on."""
    header, game, ending, result = table.header, table.game, table.ending, table.result
    return Summary(
        header.variant,
        table.status,
        table.seq,
        header.created,
        table.at,
        table.seats,
        header.settings,
        [_as(Person, table, player) for player in table.players],
        table.metadata,
        game.waiting_for if game else (),
        table.deadline if game else None,
        game.rules.seats_by_team() if game else ending.teams if ending else (),
        match_of(table),
        result and replace(result, facts=write_facts(result.facts)),
        participants_of(table) if result else (),
        table.abort_reason,
        (header.fork.table_id, header.fork.seq) if header.fork else None,
        bool(table.suspension),
        header.frozen_clock,
    )


def without_user(summary: Summary, user_id: str) -> Summary:
    def blank(people: Sequence[P]) -> list[P]:
        return [
            replace(person, name=default_name(person.seat), shown_as="", user_id="", named_after="")
            if user_id in (person.user_id, person.named_after)
            else person
            for person in people
        ]

    match = summary.match and replace(summary.match, standings=blank(summary.match.standings))
    players, participants = blank(summary.players), blank(summary.participants)
    return replace(summary, players=players, participants=participants, match=match)


def _as(kind: type[P], table: Table, player: Player) -> P:
    named_after = ""
    if player.removed and not player.id:
        named_after = {each.seat: each.user_id for each in table.former}.get(player.seat, "")
    return kind(
        player.seat,
        player.name,
        "" if player.display_name == player.name else player.display_name,
        player.user_id,
        player.bot,
        player.resigned,
        player.away,
        player.expected,
        named_after,
    )


def participants_of(table: Table) -> list[Participant]:
    return [
        replace(
            _as(Participant, table, each.player),
            bot=each.bot,
            place=each.place,
            forfeited=each.player.forfeited,
            won=each.won,
            lost=each.lost,
        )
        for each in results.participants(table)
    ]


def match_of(table: Table) -> Match | None:
    header = table.header
    if not (header.match.games or header.previous_id or table.result):
        return None
    return Match(
        header.match_id or header.id,
        header.game_number,
        header.match.games,
        [
            replace(_as(Contender, table, player), standing=standing)
            for player, standing in results.standings(table)
        ],
        results.ends_match(table),
        header.previous_id,
        table.starts_at if table.ending else None,
    )
