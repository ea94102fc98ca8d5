"""What an application is told of a table. It is stored, so fields can only be added."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Result
from kozyr.game.scene import write_facts
from kozyr.storage import checksums
from kozyr.storage.interface import Status
from kozyr.table import stakes
from kozyr.table.header import Settings, Stake
from kozyr.table.match_outcomes import contenders, is_over, match_outcomes
from kozyr.table.model import Table
from kozyr.table.names import default_name
from kozyr.table.outcomes import Participant, game_outcomes, participant, participants, standings


class Match(Struct, frozen=True, omit_defaults=True):
    id: str
    game: int
    games: int
    standings: Sequence[Participant]
    over: bool = False
    previous_id: str = ""
    next_game_at: int | None = None
    participants: Sequence[Participant] = ()
    deadline: int | None = None


class Payout(Struct, frozen=True, omit_defaults=True):
    seat: int
    user_id: str = ""
    amount: int = 0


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
    stake: Stake | None = None
    payouts: Sequence[Payout] = ()  # all zero until settled, as a deletion would leave them
    settled: bool = False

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
        header.stake,
        payouts_of(table),
        is_settled(table),
    )


def is_at_stake(table: Table) -> bool:
    """Whether the stakes are bound: the game, or the match's first, has been dealt."""
    header = table.header
    return bool(header.stake) and (
        table.was_dealt or bool(header.match.games and header.game_number > 1)
    )


def is_settled(table: Table) -> bool:
    """Whether the stakes were settled at this table."""
    return is_at_stake(table) and (
        is_over(table) if table.header.match.games else bool(table.ending)
    )


def payouts_of(table: Table) -> list[Payout]:
    """Empty before the deal, and once the match has gone on to another table."""
    stake, is_match = table.header.stake, bool(table.header.match.games)
    if not (stake and is_at_stake(table)) or (table.rematch_id and not is_settled(table)):
        return []
    if not (played := match_outcomes(table) if is_match else game_outcomes(table)):
        players = contenders(table) if is_match else table.everyone
        return [Payout(player.seat, player.user_id) for player in players]
    amounts = stakes.payouts(stake, [outcome for _, outcome in played])
    pairs = zip(played, amounts, strict=True)
    return [Payout(player.seat, player.user_id, amount) for (player, _), amount in pairs]


def without_user(summary: Summary, user_id: str, replacement_id: str) -> Summary:
    def blank(people: Sequence[Participant]) -> list[Participant]:
        return [
            replace(
                person,
                name=default_name(person.seat),
                shown_as="",
                user_id=person.user_id and replacement_id,
                named_after=person.named_after and replacement_id,
                erased=True,
            )
            if user_id in (person.user_id, person.named_after)
            else person
            for person in people
        ]

    if match := summary.match:
        match = replace(
            match, standings=blank(match.standings), participants=blank(match.participants)
        )
    payouts = [
        replace(payout, user_id=replacement_id) if payout.user_id == user_id else payout
        for payout in summary.payouts
    ]
    players, participants = blank(summary.players), blank(summary.participants)
    return replace(
        summary, players=players, participants=participants, match=match, payouts=payouts
    )


def match_of(table: Table) -> Match | None:
    header = table.header
    if not (header.match.games or header.previous_id or table.result):
        return None
    return Match(
        header.match_id or header.id,
        header.game_number,
        header.match.games,
        standings(table),
        is_over(table),
        header.previous_id,
        table.next_game_time,
        [participant(table, *pair) for pair in match_outcomes(table)],
        None if table.status is Status.PLAYING else table.deadline,
    )
