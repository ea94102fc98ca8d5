"""Summaries and changes as protobuf messages, and the feed's cursors."""

import re
from collections.abc import Iterable
from typing import TypeVar
from zlib import crc32

from msgspec.structs import asdict

from kozyr.api.render import messages
from kozyr.errors import invalid
from kozyr.features.feed.changes import Change
from kozyr.game import Result
from kozyr.game.scene import write_facts
from kozyr.storage.interface import ChangeKind
from kozyr.table.outcomes import Participant
from kozyr.table.summary import Match, Summary, read_summary
from kozyr.v1 import table_pb2 as pb

Item = TypeVar("Item", pb.TableSummary, pb.Change)

_CURSOR = re.compile("([0-9a-f]{14})[0-9a-f]{8}")
_PAGE_BYTES = 2**21  # gRPC clients take 4 MiB unless told otherwise


def cursor(application: str, position: int) -> str:
    """It ends in a checksum, since a cursor that was cut or mixed up would skip changes."""
    return f"{position:014x}{crc32(f'{application} {position}'.encode()):08x}"


def read_cursor(application: str, text: str) -> int:
    parts = _CURSOR.fullmatch(text)
    if not parts or cursor(application, int(parts[1], 16)) != text:
        raise invalid("cursor", "cursor did not come from this application's changes.")
    return int(parts[1], 16)


def change(application: str, change: Change) -> pb.Change:
    known = read_summary(change.summary)
    table_id = change.table_id
    return pb.Change(
        cursor=cursor(application, change.position),
        time=messages.timestamp(change.at),
        kind=change.kind.value,
        table=summary(table_id, known) if known else pb.TableSummary(table_id=table_id),
        user_id=change.user_id,
        payouts=_payouts(known) if known and change.kind is ChangeKind.SETTLED else None,
    )


def summary(table_id: str, summary: Summary) -> pb.TableSummary:
    return pb.TableSummary(
        table_id=table_id,
        variant=summary.variant,
        status=messages.STATUSES[summary.status],
        seq=summary.seq,
        create_time=messages.timestamp(summary.created),
        update_time=messages.timestamp(summary.updated),
        seats=summary.seats,
        players=[messages.player(each, user_ids=True) for each in summary.players],
        metadata=summary.metadata,
        waiting_for=summary.waiting_for,
        waiting_for_users=summary.awaited_users,
        deadline=messages.timestamp(summary.deadline) if summary.deadline else None,
        match=match(summary.match, user_ids=True),
        result=result(summary.result, summary.participants, user_ids=True),
        abort_reason=summary.abort_reason,
        fork=pb.Fork(table_id=summary.fork[0], seq=summary.fork[1]) if summary.fork else None,
        teams=[pb.Team(seats=seats) for seats in summary.teams],
        settings=messages.settings(summary.settings),
        stake=messages.stake(summary.stake),
        payouts=_payouts(summary) if summary.settled else None,
    )


def as_many_as_fit(items: Iterable[Item]) -> list[Item]:
    """The first of these, up to the size of one response."""
    page: list[Item] = []
    size = 0
    for item in items:
        page.append(item)
        if (size := size + item.ByteSize()) > _PAGE_BYTES:
            break
    return page


def result(
    result: Result | None, participants: Iterable[Participant], *, user_ids: bool
) -> pb.Result | None:
    if not result:
        return None
    return pb.Result(
        places=result.places,
        scores=result.scores,
        settlement=result.settlement,
        losers=result.losers,
        reason=result.reason,
        facts=write_facts(result.facts),
        participants=[_participant(each, user_ids) for each in participants],
    )


def _participant(each: Participant, user_ids: bool) -> pb.Participant:
    return pb.Participant(
        seat=each.seat,
        name=each.name,
        display_name=each.display_name,
        user_id=each.user_id if user_ids else "",
        bot=each.bot,
        place=each.place,
        forfeited=each.forfeited,
        score=each.score,
        settlement=each.settlement,
        won=each.won,
        lost=each.lost,
    )


def _payouts(summary: Summary) -> list[pb.Payout]:
    return [pb.Payout(**asdict(payout)) for payout in summary.payouts]


def match(match: Match | None, *, user_ids: bool) -> pb.Match | None:
    if not match:
        return None
    standings = [
        pb.Standing(
            seat=each.seat,
            display_name=each.display_name,
            user_id=each.user_id if user_ids else "",
            wins=each.standing.wins,
            losses=each.standing.losses,
            score=each.standing.score,
        )
        for each in match.standings
    ]
    return pb.Match(
        id=match.id,
        game=match.game,
        games=match.games,
        standings=standings,
        over=match.over,
        previous_table_id=match.previous_id,
        next_game_time=messages.timestamp(match.next_game_at) if match.next_game_at else None,
        participants=[_participant(each, user_ids) for each in match.participants],
        deadline=messages.timestamp(match.deadline) if match.deadline else None,
    )
