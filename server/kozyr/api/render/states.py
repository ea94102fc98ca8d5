"""An update as each viewer's bytes, put together from pieces.

A piece that viewers share is made once, and one that has not changed is kept from the table's
update before.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from kozyr.api.render import messages, pieces, summaries
from kozyr.api.render.texts import Texts
from kozyr.game import Event, Facts, Zone
from kozyr.game.views import (
    fact_insiders,
    insiders,
    revealed,
    view_event,
    view_facts,
    view_scene,
    view_zone,
)
from kozyr.node.streams import Update
from kozyr.plugins.gateway import PluginCall
from kozyr.table import outcomes
from kozyr.table.log import Entry
from kozyr.table.model import Player, Table
from kozyr.table.summary import match_of
from kozyr.text import Wording
from kozyr.v1 import table_pb2 as pb

T = TypeVar("T")
Holder = TypeVar("Holder", Zone, Event)

Copies = tuple[bytes, ...]
"""One piece as each seat gets it, and last as a spectator does."""

Cache = dict[object, tuple[object, Any]]
"""A table's last pieces by name, each with what it was made from."""

_SPECTATOR = -1


class Rendering:
    """What needs no language is made at once, so that a plugin's fault shows before the commit."""

    def __init__(self, update: Update, cache: Cache, *, reveal: bool = False) -> None:
        self._table, self._entries = table, entries = update.table, update.entries
        scene, game, seats = table.scene, table.game, table.seats
        if reveal:
            scene = revealed(scene)
            self._entries = [replace(e, events=tuple(map(revealed, e.events))) for e in entries]
        self._scene = scene
        self._heading = _heading(update)
        self._facts = _cached(cache, "facts", _exact(scene.facts), _facts, scene.facts, seats)
        self._people = _people(update, scene.players, None, cache)
        self._insiders_people: dict[int | None, Copies] = {
            seat: _people(update, scene.players, seat, {}) for seat in fact_insiders(*scene.players)
        }
        self._zones = _joined(_zones(cache, scene.zones, seats), seats + 1)
        self._events = _events(self._entries, seats, None)
        self._moves = {
            seat: b"".join(map(pieces.legal_move, game.legal_moves(seat)))
            for seat in (game.waiting_for + game.may_act if game else ())
            if game and not table.players[seat].resigned
        }
        self._worded: dict[Wording, tuple[Texts, Copies]] = {}

    def state(self, seat: int | None, user_ids: bool, wording: Wording | None) -> bytes:
        """`user_ids` is for an application's key."""
        people = self._insiders_people.get(seat, self._people)[user_ids]
        state = self._heading + self._facts[_SPECTATOR if seat is None else seat] + people
        if wording:
            state += self._in(wording)[0].state(seat).SerializeToString()
        if seat is None:
            return state + self._zones[_SPECTATOR]
        moves = self._moves.get(seat, b"")
        if moves and wording:
            label, legal = self._in(wording)[0].label, self._table.game_in_play().legal_moves(seat)
            moves = b"".join([pieces.legal_move(move, label(move)) for move in legal])
        return b"".join((state, self._zones[seat], pieces.seat(seat), moves))

    def state_and_events(self, seat: int | None, user_ids: bool, wording: Wording | None) -> bytes:
        events = self._in(wording)[1] if wording else self._events
        state = pieces.in_state(self.state(seat, user_ids, wording))
        return state + events[_SPECTATOR if seat is None else seat]

    def as_text(self, seat: int | None, wording: Wording) -> bytes:
        with PluginCall(self._table.header.variant, self._table.header.id):
            view = view_scene(self._scene, seat)
            return Texts(self._table, wording).board(view).SerializeToString()

    def _in(self, wording: Wording) -> tuple[Texts, Copies]:
        if wording not in self._worded:
            texts = Texts(self._table, wording)
            self._worded[wording] = texts, _events(self._entries, self._table.seats, texts)
        return self._worded[wording]


def render(update: Update) -> Rendering:
    rendering: Rendering | None = update.rendering
    if rendering is None:
        header = update.table.header
        with PluginCall(header.variant, header.id):
            rendering = update.rendering = Rendering(update, update.cache)
    return rendering


def render_revealed(update: Update) -> Rendering:
    """With every card face up, for a game that has finished."""
    with PluginCall(update.table.header.variant, update.table.header.id):
        return Rendering(update, {}, reveal=True)


def _cached(cache: Cache, name: object, source: object, make: Callable[..., T], *values: Any) -> T:
    last = cache.get(name)
    if last is None or last[0] != source:
        last = cache[name] = source, make(*values)
    made: T = last[1]
    return made


def _exact(facts: Facts | None) -> object:
    """Equal only for facts that are sent alike. As plain values, True equals 1."""
    return facts and (*facts.items(), *map(type, facts.values()))


def _joined(parts: Sequence[Copies], viewers: int) -> Copies:
    return tuple(map(b"".join, zip(*parts, strict=True))) if parts else (b"",) * viewers


def _heading(update: Update) -> bytes:
    table = update.table
    state = pb.State(seq=table.seq, scores=table.scene.scores)
    if game := table.game:
        state.waiting_for.extend(game.waiting_for)
        state.may_act.extend(game.may_act)
        if table.deadline is not None:
            state.clock.deadline.FromMilliseconds(table.deadline)
            state.clock.server_time.FromMilliseconds(table.frozen_time or update.now)
    return state.SerializeToString()


def _facts(facts: Facts, seats: int) -> Copies:
    copies = [pb.State(facts=view_facts(facts, None)).SerializeToString()] * (seats + 1)
    for seat in fact_insiders(facts):
        if 0 <= seat < seats:
            copies[seat] = pb.State(facts=view_facts(facts, seat)).SerializeToString()
    return tuple(copies)


def _people(update: Update, facts: Sequence[Facts], viewer: int | None, cache: Cache) -> Copies:
    """The players and all that seldom changes: for those with a token, then for the key."""
    table = update.table
    parts = []
    for player in table.players:
        own, connected = facts[player.seat] if facts else {}, player.id in update.connected
        source = player, _exact(own), connected
        parts.append(_cached(cache, player.seat, source, _player, player, own, viewer, connected))
    people = table.players, table.former
    waiting = None if table.game else (table.deadline, table.match_cut_short)
    stage = table.status, table.suspension, table.start_time, table.next_game_time, table.rematch_id
    return _joined(
        [*parts, _cached(cache, "table", (people, stage, waiting), _seldom_changed, table)], 2
    )


def _player(player: Player, facts: Facts, viewer: int | None, connected: bool) -> Copies:
    message = messages.player(player, view_facts(facts, viewer), connected=connected)
    public = pieces.field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())
    if not player.user_id:
        return public, public
    message.user_id = player.user_id
    return public, pieces.field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())


def _seldom_changed(table: Table) -> Copies:
    header, participants, match = table.header, outcomes.participants(table), match_of(table)
    return tuple(
        pb.State(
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
        for user_ids in (False, True)
    )


def _zones(cache: Cache, zones: Sequence[Zone], seats: int) -> list[Copies]:
    parts = []
    for zone in zones:  # `_cached` written out, since this runs for every zone of every move
        place, source = (
            (zone.name, zone.seat, zone.index),
            (zone, zone.facts and _exact(zone.facts)),
        )
        last = cache.get(place)
        if last is None or last[0] != source:
            last = cache[place] = source, _copies(zone, seats, _zone)
        parts.append(last[1])
    return parts


def _zone(zone: Zone, viewer: int | None) -> bytes:
    return pieces.zone(view_zone(zone, viewer))


def _events(entries: Sequence[Entry], seats: int, texts: Texts | None) -> Copies:
    parts = [
        _copies(event, seats, partial(_event, entry, texts))
        for entry in entries
        for event in entry.events
    ]
    return _joined(parts, seats + 1)


def _event(entry: Entry, texts: Texts | None, event: Event, viewer: int | None) -> bytes:
    view = view_event(event, viewer)
    return pieces.in_events(
        pieces.event(entry, view, texts.event(entry.seq, view) if texts else "")
    )


def _copies(holder: Holder, seats: int, write: Callable[[Holder, int | None], bytes]) -> Copies:
    copies = [write(holder, None)] * (seats + 1)
    for seat in insiders(holder):
        if 0 <= seat < seats:
            copies[seat] = write(holder, seat)
    return tuple(copies)
