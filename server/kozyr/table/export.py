"""An ended game as a scenario file, with the proof of its shuffle."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import get_args

import msgspec
from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.game import Result
from kozyr.game.scenario import (
    Expect,
    ExpectedResult,
    Proof,
    Rig,
    RiggedDeal,
    Scenario,
    SeatEvent,
    Step,
)
from kozyr.game.scene import write_facts
from kozyr.game.seed import commitment_to
from kozyr.table.actions import OWN_EVENTS, AnyMove, BotMove, HandOver, Timeout
from kozyr.table.log import Entry
from kozyr.table.model import Ending, Table
from kozyr.table.scoring import FORFEIT

_SEAT_EVENTS = {OWN_EVENTS + event: event for event in get_args(SeatEvent)}


def export_game(table: Table, entries: Sequence[Entry]) -> str:
    header = table.header
    result = table.result
    assert table.ending
    if not table.was_dealt:
        raise KozyrError(Reason.NOT_STARTED, "This table was aborted before any card was dealt.")
    deals = [RiggedDeal.of(deal) for entry in entries for deal in entry.deals]
    proof = Proof(commitment_to(header.seed), list(table.entropy), aborted=not result)
    steps, expected = list(_steps(entries)), _expected(result) if result else None
    if table.ending.outcomes or not (result or _outlived_its_forfeits(table, table.ending)):
        first_holders = {player.seat: player for player in reversed(table.everyone)}
        proof = replace(
            proof,
            forfeited=tuple(forfeited_seats(table, table.ending)) if result else (),
            bots=tuple(sorted(seat for seat, player in first_holders.items() if not player.id)),
            end_on_forfeit=header.settings.end_on_forfeit,
        )
    else:  # 1.0 and 1.1 stored the rules' own result, which only the bare moves give again
        steps = [Step(seat=step.seat, move=step.move) for step in steps if step.move]
        if header.settings.end_on_forfeit and result and result.reason == FORFEIT:
            proof = replace(proof, forfeited=tuple(p.seat for p in table.players if p.forfeited))
    is_unfinished = proof.forfeited and not table.ending.outcomes
    scenario = Scenario(
        title=f"Table {header.id}",
        variant=header.variant,
        rules_version=header.version,
        seats=table.seats,
        options=table.options,
        house_rules=table.house_rules,
        house_rule_versions=header.house_rule_versions,
        rig=Rig(header.seed, deals, header.position, table.carry if any(table.carry) else ()),
        proof=proof,
        steps=[*steps, Step(expect=Expect(result=None if is_unfinished else expected))],
    )
    return msgspec.json.format(msgspec.json.encode(scenario), indent=1).decode() + "\n"


def forfeited_seats(table: Table, ending: Ending) -> list[int]:
    pairs = zip(table.everyone, ending.outcomes, strict=True)
    return sorted({player.seat for player, outcome in pairs if outcome.forfeited})


def _outlived_its_forfeits(table: Table, ending: Ending) -> bool:
    """Under 1.0 and 1.1, bots played on where a forfeit now ends the game."""
    gone = {player.seat for player in table.players if player.resigned or player.removed}
    sides = ending.teams or [(seat,) for seat in range(table.seats)]
    return bool(gone) and sum(not gone.issuperset(side) for side in sides) <= 1


def _steps(entries: Sequence[Entry]) -> Iterator[Step]:
    for entry in dropwhile(_is_in_lobby, entries):
        match entry.action:
            case Timeout(seat=seat, text=text, stand_in=stand_in):
                yield Step(seat=seat, move=text, by="clock", event="away" if stand_in else None)
            case AnyMove(seat=seat, text=text) as move:
                yield Step(seat=seat, move=text, by="bot" if isinstance(move, BotMove) else None)
            case HandOver(seat=seat, held_as=held_as):
                yield Step(seat=seat, event="handed_back" if held_as else "handed_over")
            case _:
                events = [event for event in entry.events if event.kind in _SEAT_EVENTS]
                yield from (Step(seat=e.seat, event=_SEAT_EVENTS[e.kind]) for e in events)


def _is_in_lobby(entry: Entry) -> bool:
    return all(event.kind != OWN_EVENTS + "started" for event in entry.events)


def _expected(result: Result) -> ExpectedResult:
    return ExpectedResult(
        places=result.places,
        scores=result.scores,
        settlement=result.settlement,
        losers=result.losers,
        reason=result.reason,
        facts=dict(write_facts(result.facts)),
    )
