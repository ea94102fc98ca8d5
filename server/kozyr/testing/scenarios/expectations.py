"""Compares a table with what a step expects. Each function yields the differences it finds."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import msgspec
from msgspec import UNSET

from kozyr.game import Card, EventView, Result, Row, SceneView, Suit, read_cards, read_move
from kozyr.game.cards import plain_spelling, write_cards
from kozyr.game.scenario import (
    Expect,
    ExpectedEvent,
    ExpectedFacts,
    ExpectedResult,
    ExpectedRow,
    ExpectedZone,
)
from kozyr.game.scene import write_facts
from kozyr.testing.scenarios.table import Table

Differences = Iterator[str]


def differences(expect: Expect, table: Table) -> Differences:
    view = cache(table.view)
    public = view(None)
    yield from _seats("waiting_for", expect.waiting_for, public.waiting_for)
    yield from _seats("may_act", expect.may_act, public.may_act)
    for seat, moves in expect.legal_moves.items():
        texts = [read_move(move).text for move in moves]
        yield from _members(f"legal moves of seat {seat}", texts, view(seat).legal_moves)
    for seat, cards in expect.hands.items():
        yield from _cards(f"hand of seat {seat}", cards, view(seat).scene.cards_in("hand", seat))
    for zone in expect.zones:
        yield from _zone(zone, view(zone.viewer).scene)
    yield from _facts("fact", expect.facts, public.scene.facts)
    players = dict(enumerate(public.scene.players))
    for seat, facts in expect.players.items():
        yield from _facts(f"seat {seat}, fact", facts, players.get(seat, {}))
    yield from _value("scores", expect.scores, public.scene.scores)
    if expect.events:
        yield from _events(expect.events, table.events())
    if expect.sheet is not None:
        yield from _sheet(expect.sheet, table.sheet())
    if expect.result is not UNSET:
        yield from _result(expect.result, public.result)


def _zone(expected: ExpectedZone, scene: SceneView) -> Differences:
    zones = [
        zone
        for zone in scene.zones
        if zone.name == expected.name
        and expected.seat in (None, zone.seat)
        and expected.index in (None, zone.index)
    ]
    keys = {"seat": expected.seat, "index": expected.index, "viewer": expected.viewer}
    given = [f"{key} {value}" for key, value in keys.items() if value is not None]
    name = ", ".join([f"zone {expected.name}", *given])
    yield from _value(f"{name}, count", expected.count, sum(zone.count for zone in zones))
    yield from _cards(f"{name}, cards", expected.cards, [c for zone in zones for c in zone.cards])
    facts = {key: fact for zone in zones for key, fact in zone.facts.items()}
    yield from _facts(f"{name}, fact", expected.facts, facts)


def _events(expected: Sequence[ExpectedEvent], events: Sequence[EventView]) -> Differences:
    rest = iter(events)
    for wanted in expected:
        if not any(_is_event(wanted, event) for event in rest):
            found = "".join(f"\n  {_show(_as_expected(event))}" for event in events) or " none"
            yield f"events: expected {_show(wanted)} in its turn, found{found}"
            return


def _is_event(expected: ExpectedEvent, event: EventView) -> bool:
    return (
        expected.kind == event.kind
        and expected.seat in (None, event.seat)
        and expected.count in (None, event.count)
        and not any(_cards("cards", expected.cards, event.cards))
        and not any(_facts("value", expected.values, event.values))
    )


def _as_expected(event: EventView) -> ExpectedEvent:
    return ExpectedEvent(
        kind=event.kind,
        seat=event.seat,
        cards=write_cards(event.cards) or None,
        count=event.count or None,
        values=dict(sorted(event.values.items())),
    )


def _sheet(expected: Sequence[ExpectedRow], rows: Sequence[Row]) -> Differences:
    yield from _value("rows of the sheet", len(expected), len(rows))
    for number, (wanted, row) in enumerate(zip(expected, rows, strict=False), 1):
        name = f"sheet, row {number},"
        yield from _facts(f"{name} fact", wanted.facts, write_facts(row.facts))
        yield from _value(f"{name} bids", wanted.bids, [cell.bid for cell in row.cells])
        yield from _value(f"{name} tricks", wanted.tricks, [cell.tricks for cell in row.cells])
        yield from _value(f"{name} points", wanted.points, [cell.points for cell in row.cells])
        yield from _value(f"{name} totals", wanted.totals, [cell.total for cell in row.cells])
        for column, values in wanted.values.items():
            written = [None if value is None else str(value) for value in values]
            found = [write_facts(cell.values).get(column) for cell in row.cells]
            yield from _value(f"{name} {column}", written, found)


def _result(expected: ExpectedResult | None, result: Result | None) -> Differences:
    if expected is None:
        if result is not None:
            yield f"result: expected the game to go on, but it is over ({result.reason})"
    elif result is None:
        yield "result: expected the game to be over, but it goes on"
    else:
        yield from _value("result, places", expected.places, result.places)
        yield from _value("result, scores", expected.scores, result.scores)
        yield from _value("result, settlement", expected.settlement, result.settlement)
        yield from _seats("result, losers", expected.losers, result.losers)
        yield from _value("result, reason", expected.reason, result.reason)
        yield from _facts("result, fact", expected.facts or {}, write_facts(result.facts))


def _facts(name: str, expected: ExpectedFacts, facts: Mapping[str, str]) -> Differences:
    for key, value in expected.items():
        wanted = value if value is None or isinstance(value, str) else _show(value)
        found = facts.get(key)
        same_suit = wanted and found in tuple(Suit) and plain_spelling(wanted) == found
        if wanted != found and not same_suit:
            yield f"{name} {key}: expected {_show(wanted)}, found {_show(found)}"


def _cards(name: str, expected: str | None, cards: Iterable[Card]) -> Differences:
    if expected is not None:
        yield from _members(name, map(str, read_cards(expected)), map(str, cards))


def _members(name: str, expected: Iterable[str], members: Iterable[str]) -> Differences:
    wanted, found = Counter(expected), Counter(members)
    faults = {"missing": wanted - found, "not expected": found - wanted}
    if told := [f"{how} {_show([*some.elements()])}" for how, some in faults.items() if some]:
        yield f"{name}: {'; '.join(told)}"


def _seats(name: str, expected: Sequence[int] | None, seats: Sequence[int]) -> Differences:
    if expected is not None:
        yield from _value(name, sorted(expected), sorted(seats))


def _value(name: str, expected: object, found: object) -> Differences:
    if expected is not None and _show(expected) != _show(found):
        yield f"{name}: expected {_show(expected)}, found {_show(found)}"


def _show(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
