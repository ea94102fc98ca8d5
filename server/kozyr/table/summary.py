"""What an application is told of a table. It is stored, so fields can only be added."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Result
from kozyr.game.scene import write_facts
from kozyr.storage import checksums
from kozyr.storage.interface import Status
from kozyr.table.header import Settings
from kozyr.table.model import Table
from kozyr.table.names import default_name
from kozyr.table.outcomes import Participant, ends_match, participant, participants, standings


class Match(Struct, frozen=True, omit_defaults=True):
    id: str
    game: int
    games: int
    standings: Sequence[Participant]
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
    players: Sequence[Participant] = ()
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
        [participant(table, player) for player in table.players],
        table.metadata,
        game.waiting_for if game else (),
        table.deadline if game else None,
        game.rules.seats_by_team() if game else ending.teams if ending else (),
        match_of(table),
        result and replace(result, facts=write_facts(result.facts)),
        participants(table),
        table.abort_reason,
        (header.fork.table_id, header.fork.seq) if header.fork else None,
        bool(table.suspension),
        header.frozen_clock,
    )


def without_user(summary: Summary, user_id: str) -> Summary:
    def blank(people: Sequence[Participant]) -> list[Participant]:
        return [
            replace(person, name=default_name(person.seat), shown_as="", user_id="", named_after="")
            if user_id in (person.user_id, person.named_after)
            else person
            for person in people
        ]

    match = summary.match and replace(summary.match, standings=blank(summary.match.standings))
    players, participants = blank(summary.players), blank(summary.participants)
    return replace(summary, players=players, participants=participants, match=match)


def match_of(table: Table) -> Match | None:
    header = table.header
    if not (header.match.games or header.previous_id or table.result):
        return None
    return Match(
        header.match_id or header.id,
        header.game_number,
        header.match.games,
        standings(table),
        ends_match(table),
        header.previous_id,
        table.next_game_time,
    )
