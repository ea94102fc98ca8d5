"""A table's state as each viewer's bytes, in parts that need no language.

A part that viewers share is made once, and one that has not changed is the same object as in the
table's update before.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from kozyr.api.render import messages, pieces, summaries
from kozyr.game import Event, Facts, Scene, Zone, ZoneView
from kozyr.game.views import fact_insiders, insiders, view_facts, view_zone
from kozyr.node.streams import Update
from kozyr.table import outcomes
from kozyr.table.model import Player, Table
from kozyr.table.summary import match_of
from kozyr.v1 import table_pb2 as pb

T = TypeVar("T")

Copies = Sequence[bytes]
"""One part as each seat gets it, and last as a spectator does."""

SPECTATOR = -1


class ZonePart(NamedTuple):
    zone: Zone
    position: int
    copies: Copies
    public: ZoneView


class FactsPart(NamedTuple):
    source: Facts
    views: Sequence[dict[str, str]]  # in the order of `Copies`
    copies: Copies


class PlayerPart(NamedTuple):
    source: tuple[Player, bool]  # and whether he is connected
    facts: Facts
    copies: tuple[Copies, Copies]  # for a token, then for the key, which is told user ids
    public: dict[str, str]


class SceneParts:
    __slots__ = ("facts", "scores", "zones")

    facts: FactsPart

    def __init__(self, scene: Scene, seats: int, before: "SceneParts | None") -> None:
        self.scores = scene.scores
        is_same = before and _alike(before.facts.source, scene.facts)
        self.facts = before.facts if before and is_same else _facts(scene.facts, seats)

        self.zones: dict[object, ZonePart] = {}
        zones, known = self.zones, before.zones if before else {}
        for position, zone in enumerate(scene.zones):
            place: object = zone.name, zone.seat, zone.index
            was = known.get(place)
            if (
                was is None
                or was[0] != zone
                or (zone.facts and not _alike(was[0].facts, zone.facts))
            ):
                was = _zone(zone, position, seats)
            elif was[1] != position:
                was = ZonePart(zone, position, was[2], was[3])
            zones[position if place in zones else place] = was  # a plugin may repeat a place


class Parts(SceneParts):
    __slots__ = ("_stage", "notices", "players", "rest")

    rest: tuple[bytes, bytes]  # all that seldom changes: for a token, then for the key

    def __init__(self, update: Update, scene: Scene, before: "Parts | None") -> None:
        table = update.table
        seats, connected = table.seats, update.connected
        self._stage = stage = (
            *(seats, table.players, table.former, table.status, table.suspension, table.rematch_id),
            None if table.game else (table.start_time, table.next_game_time, table.deadline),
            *(table.match_cut_short, table.ending, table.abort_reason),
        )
        if before and before._stage[0] != seats:
            before = None
        SceneParts.__init__(self, scene, seats, before)
        self.rest = before.rest if before and before._stage == stage else _rest(table)
        self.notices: dict[object, bytes] = {}  # by wording, once a viewer has had one

        self.players: dict[int, PlayerPart] = {}
        for player in table.players:
            seat, source = player.seat, (player, player.id in connected)
            facts = scene.players[seat] if scene.players else {}
            part = before.players.get(seat) if before else None
            if not part or part.source != source or not _alike(part.facts, facts):
                part = _player(source, facts, seats)
            self.players[seat] = part


def copies_of(holder: Zone | Event, seats: int, public: T, write: Callable[[int], T]) -> list[T]:
    copies = [public] * (seats + 1)
    for seat in insiders(holder):
        if 0 <= seat < seats:
            copies[seat] = write(seat)
    return copies


def _alike(one: Any, other: Any) -> bool:
    """Whether facts are sent alike. As plain values, True equals 1."""
    return bool(one == other and [*map(type, one.values())] == [*map(type, other.values())])


def _zone(zone: Zone, position: int, seats: int) -> ZonePart:
    public = view_zone(zone, None)
    copies = copies_of(zone, seats, pieces.zone(public), lambda s: pieces.zone(view_zone(zone, s)))
    return ZonePart(zone, position, copies, public)


def _fact_views(facts: Facts, seats: int) -> list[dict[str, str]]:
    views = [view_facts(facts, None)] * (seats + 1)
    for seat in fact_insiders(facts):
        if 0 <= seat < seats:
            views[seat] = view_facts(facts, seat)
    return views


def _each(views: Sequence[dict[str, str]], write: Callable[[dict[str, str]], bytes]) -> Copies:
    public = write(views[SPECTATOR])
    return [public if view is views[SPECTATOR] else write(view) for view in views]


def _facts(facts: Facts, seats: int) -> FactsPart:
    views = _fact_views(facts, seats)
    return FactsPart(facts, views, _each(views, pieces.facts))


def _player(source: tuple[Player, bool], facts: Facts, seats: int) -> PlayerPart:
    (player, connected), views = source, _fact_views(facts, seats)

    def copies(user_ids: bool) -> Copies:
        return _each(views, lambda view: pieces.player(player, view, connected, user_ids))

    public = copies(False)
    return PlayerPart(
        source, facts, (public, copies(True) if player.user_id else public), views[-1]
    )


def _rest(table: Table) -> tuple[bytes, bytes]:
    header, participants, match = table.header, outcomes.participants(table), match_of(table)

    def copy(user_ids: bool) -> bytes:
        return pb.State(
            table_id=header.id,
            status=messages.status(table),
            variant=header.variant,
            seats=table.seats,
            teams=messages.teams(table),
            rigged=header.rig is not None,
            fork=messages.fork(header),
            start_time=messages.timestamp(table.start_time) if table.start_time else None,
            suspension=table.suspension,
            abort_reason=table.abort_reason,
            result=summaries.result(table.result, participants, user_ids=user_ids),
            match=summaries.match(match, user_ids=user_ids),
            rematch_table_id=table.rematch_id,
        ).SerializeToString()

    public = copy(False)
    return public, copy(True) if header.application else public
