"""Runs a scenario over gRPC, against `kozyr serve --testing`."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import timedelta
from typing import Any

import grpc
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status

from kozyr.errors import KozyrError, Reason
from kozyr.game import Card, Cell, EventView, Layout, Result, Row, SceneView, ZoneView
from kozyr.game.scenario import Scenario, ScenarioError, Step
from kozyr.testing.scenarios.runner import run
from kozyr.testing.scenarios.table import View
from kozyr.v1 import game_service_pb2 as service
from kozyr.v1 import table_pb2 as wire
from kozyr.v1.game_service_pb2_grpc import GameServiceStub

CALL_SECONDS = 30


def run_on_server(scenario: Scenario, channel: grpc.Channel, key: str = "") -> None:
    """As `run_scenario`, but raises `ConnectionError` if no Kozyr server answers."""
    with ExitStack() as cleanup:
        run(scenario, lambda: RemoteTable(scenario, channel, key, cleanup))


class RemoteTable:
    def __init__(
        self, scenario: Scenario, channel: grpc.Channel, key: str, cleanup: ExitStack
    ) -> None:
        self._stub: Any = GameServiceStub(channel)  # type: ignore[no-untyped-call]
        self._created = _call(self._stub.CreateTable, _creation(scenario), key)
        self._id = self._created.table_id
        cleanup.callback(self._delete)
        self._check_versions(scenario)

        self._tokens: dict[int | None, str] = {None: self._created.watch_token}
        entropy = dict(enumerate(scenario.entropy))
        for seat in range(scenario.seats):
            request = service.JoinTableRequest(
                invite_code=self._created.invite_code, seat=seat, entropy=entropy.get(seat)
            )
            joined = _call(self._stub.JoinTable, request)
            self._tokens[seat] = joined.seat_token
        self._seqs = [0, joined.state.seq]  # before the start, after it, and after each move
        self._resigned: set[int] = set()

    def take(self, seat: int, step: Step) -> None:
        if step.event == "resigned":
            self._ask(self._stub.Resign, service.ResignRequest(table_id=self._id), seat)
            self._resigned.add(seat)
            return
        if step.event or (step.by and seat in self._resigned):
            raise ScenarioError("a server cannot be told what its bots do, so run this in process")
        seen_seq = self._seqs[-1 - step.missed] if step.missed else None
        request = service.MakeMoveRequest(table_id=self._id, move=step.move, seen_seq=seen_seq)
        self._seqs.append(self._ask(self._stub.MakeMove, request, seat).state.seq)

    def view(self, viewer: int | None) -> View:
        request = service.GetStateRequest(table_id=self._id)
        return _view(self._ask(self._stub.GetState, request, viewer).state)

    def events(self) -> Sequence[EventView]:
        request = service.ListEventsRequest(table_id=self._id, after_seq=self._seqs[-2])
        events: list[wire.Event] = []
        while not events or request.page_token:
            page = self._ask(self._stub.ListEvents, request)
            events += page.events
            request.page_token = page.next_page_token
        return [_event(event) for event in events if not event.kind.startswith("table_")]

    def sheet(self) -> Sequence[Row]:
        request = service.GetScoreSheetRequest(table_id=self._id)
        return [_row(row) for row in self._ask(self._stub.GetScoreSheet, request).rows]

    def _ask(self, method: Any, request: object, viewer: int | None = None) -> Any:
        return _call(method, request, self._tokens[viewer])

    def _check_versions(self, scenario: Scenario) -> None:
        if scenario.rules_version is None and not scenario.house_rule_versions:
            return
        request = service.GetTableRequest(table_id=self._id)
        table = _call(self._stub.GetTable, request, self._created.host_token).table
        if scenario.rules_version not in (None, table.rules_version):
            found = f"the server has {table.rules_version}"
            raise ScenarioError(f"it needs rules version {scenario.rules_version}, and {found}")
        for id, needed in scenario.house_rule_versions.items():
            if needed != table.house_rule_versions[id]:
                found = f"the server has {table.house_rule_versions[id]}"
                raise ScenarioError(
                    f"it needs version {needed} of the house rule {id}, and {found}"
                )

    def _delete(self) -> None:
        request = service.DeleteTableRequest(table_id=self._id)
        with suppress(KozyrError, ScenarioError, ConnectionError):
            _call(self._stub.DeleteTable, request, self._created.host_token)


def _creation(scenario: Scenario) -> service.CreateTableRequest:
    given = scenario.rig
    rig = wire.Rig(
        seed=given.seed,
        deals=[wire.RiggedDeal(hands=deal.hands, stock=deal.stock) for deal in given.deals],
        position=given.position,
        carry=given.carry,
        moves=[wire.RiggedMove(seat=move.seat, move=move.move) for move in given.moves],
    )
    return service.CreateTableRequest(
        variant=scenario.variant,
        seats=scenario.seats,
        options=scenario.options,
        house_rules=scenario.house_rules or None,
        rig=rig,
        settings=wire.TableSettings(bot_delay=timedelta(days=1)),  # only the scenario moves
    )


def _call(method: Any, request: object, token: str = "") -> Any:
    metadata = [("authorization", f"Bearer {token}")] if token else []
    try:
        return method(request, metadata=metadata, timeout=CALL_SECONDS)
    except grpc.RpcError as error:
        raise _refusal(error) from None


def _refusal(error: Any) -> Exception:
    status, info = rpc_status.from_call(error), ErrorInfo()
    details = status.details if status else ()
    if any(detail.Unpack(info) for detail in details) and info.reason in Reason.__members__:
        return KozyrError(Reason[info.reason], error.details(), **info.metadata)
    fault = f"{error.code().name}: {error.details()}"
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:  # gRPC's own limit on a message
        return ScenarioError(fault)
    return ConnectionError(fault)


def _view(state: wire.State) -> View:
    scene = SceneView(
        tuple(map(_zone, state.zones)),
        dict(state.facts),
        tuple(dict(player.facts) for player in state.players),
        tuple(state.scores),
    )
    moves = [move.text for move in state.legal_moves]
    result = _result(state.result) if state.HasField("result") else None
    return View(scene, state.waiting_for, state.may_act, moves, result)


def _zone(zone: wire.Zone) -> ZoneView:
    seat, cards, facts = _optional(zone, "seat"), tuple(map(Card, zone.cards)), dict(zone.facts)
    layout = Layout.__members__.get(wire.Layout.Name(zone.layout)[len("LAYOUT_") :], Layout.ROW)
    return ZoneView(zone.name, seat, zone.index, zone.count, cards, facts, layout, zone.mirror)


def _event(event: wire.Event) -> EventView:
    """Without its source and destination, which no expectation names."""
    seat, cards = _optional(event, "seat"), tuple(map(Card, event.cards))
    return EventView(event.kind, seat, event.count, cards, None, None, dict(event.values))


def _row(row: wire.Row) -> Row:
    cells = [
        Cell(
            bid=_optional(cell, "bid"),
            tricks=_optional(cell, "tricks"),
            points=_optional(cell, "points"),
            total=_optional(cell, "total"),
            values=dict(cell.values),
        )
        for cell in row.cells
    ]
    return Row(tuple(cells), dict(row.facts))


def _result(result: wire.Result) -> Result:
    return Result(
        places=tuple(result.places),
        reason=result.reason,
        scores=tuple(result.scores),
        settlement=tuple(result.settlement),
        losers=tuple(result.losers),
        facts=dict(result.facts),
    )


def _optional(message: Any, name: str) -> int | None:
    return getattr(message, name) if message.HasField(name) else None
