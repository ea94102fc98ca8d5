"""An update as each viewer's bytes.

Protobuf messages merge when joined, so a state is put together from pieces. A piece that viewers
share is serialised once, and one that has not changed is kept from the table's update before.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from kozyr.api import messages
from kozyr.game import Event, Facts, Move, Zone
from kozyr.game.scene import write_facts
from kozyr.game.views import insiders, view_event, view_zone
from kozyr.tables.faults import PluginGuard
from kozyr.tables.streams import Update
from kozyr.tables.table import Player, Table
from kozyr.v1 import game_service_pb2 as service
from kozyr.v1 import table_pb2 as pb

T = TypeVar("T")
U = TypeVar("U")
Holder = TypeVar("Holder", Zone, Event)

Copies = tuple[bytes, ...]
"""One piece as each seat gets it, and last as a spectator does."""

_SPECTATOR = -1
_STATE = service.WatchTableResponse.STATE_FIELD_NUMBER
_EVENTS = service.WatchTableResponse.EVENTS_FIELD_NUMBER


class Rendering:
    __slots__ = ("_events", "_moves", "_players", "_shared", "_zones")

    def __init__(self, update: Update) -> None:
        table, kept = update.table, update.scratch
        scene, game, seats = table.scene, table.game, table.seats
        company = table.players, scene.players, update.connected
        events = [_event(e.seq, event, seats) for e in update.entries for event in e.events]
        self._shared = _heading(update) + _keep(kept, "facts", scene.facts, _facts)
        self._players = _keep(kept, "players", company, lambda _: _players(update))
        self._zones = _joined(_zones(kept, scene.zones, seats), seats + 1)
        self._events = _joined(events, seats + 1)
        self._moves = {
            seat: b"".join(map(_move, game.legal_moves(seat)))
            for seat in (game.waiting_for + game.may_act if game else ())
            if game and not table.players[seat].resigned
        }

    def state(self, seat: int | None, *, user_ids: bool = False) -> bytes:
        shared = self._shared + self._players[user_ids]
        if seat is None:
            return shared + self._zones[_SPECTATOR]
        return b"".join((shared, self._zones[seat], _seat(seat), self._moves.get(seat, b"")))

    def state_and_events(self, seat: int | None, *, user_ids: bool = False) -> bytes:
        """A WatchTableResponse. MakeMoveResponse and Update number these two fields alike."""
        events = self._events[_SPECTATOR if seat is None else seat]
        return field(_STATE, self.state(seat, user_ids=user_ids)) + events


def render(update: Update) -> Rendering:
    rendering: Rendering | None = update.rendering
    if rendering is None:
        with PluginGuard(update.table.header.variant):
            rendering = update.rendering = Rendering(update)
    return rendering


def field(number: int, message: bytes) -> bytes:
    """A serialised message as a field, numbered below 16, of another."""
    return _field_start(number, len(message)) + message


@lru_cache(maxsize=8192)
def _field_start(number: int, size: int) -> bytes:
    start = bytearray([number << 3 | 2])
    while size > 0x7F:
        start.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*start, size])


def _keep(kept: dict[Any, Any], name: object, source: T, make: Callable[[T], U]) -> U:
    last: tuple[T, U] | None = kept.get(name)
    if last is None or last[0] != source:
        last = kept[name] = source, make(source)
    return last[1]


def _joined(pieces: Sequence[Copies], viewers: int) -> Copies:
    return tuple(map(b"".join, zip(*pieces, strict=True))) if pieces else (b"",) * viewers


def _heading(update: Update) -> bytes:
    table = update.table
    state = pb.State(
        table_id=table.header.id,
        seq=table.seq,
        status=_status(table),
        scores=table.scene.scores,
        variant=table.header.variant,
        seats=table.seats,
        rigged=table.header.rig is not None,
    )
    if game := table.game:
        state.waiting_for.extend(game.waiting_for)
        state.may_act.extend(game.may_act)
        if table.deadline is not None:
            state.clock.deadline.FromMilliseconds(table.deadline)
            state.clock.server_time.FromMilliseconds(update.now)
    else:
        state.suspension, state.rematch_table_id = table.suspension, table.rematch_id
        if table.ending and table.ending.result:
            state.result.CopyFrom(messages.result(table.ending.result))
    return state.SerializeToString()


def _status(table: Table) -> pb.TableStatus:
    return pb.TABLE_STATUS_SUSPENDED if table.suspension else messages.STATUSES[table.status]


def _facts(facts: Facts) -> bytes:
    return pb.State(facts=write_facts(facts)).SerializeToString()


def _players(update: Update) -> Copies:
    table = update.table
    facts: Sequence[Facts] = table.scene.players or [{}] * table.seats
    players = [
        _keep(update.scratch, p.seat, (p, facts[p.seat], p.id in update.connected), _player)
        for p in table.players
    ]
    return _joined(players, 2)


def _player(seated: tuple[Player, Facts, bool]) -> tuple[bytes, bytes]:
    """For those with a token, and for the application."""
    player, facts, connected = seated
    message = messages.player(player, facts, connected=connected)
    public = field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())
    if not player.user_id:
        return public, public
    message.user_id = player.user_id
    return public, field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())


def _zones(kept: dict[Any, Any], zones: Sequence[Zone], seats: int) -> list[Copies]:
    pieces = []
    for zone in zones:
        place = zone.name, zone.seat, zone.index
        last = kept.get(place)
        if last is None or last[0] != zone:
            last = kept[place] = zone, _zone_copies(zone, seats)
        pieces.append(last[1])
    return pieces


def _zone_copies(zone: Zone, seats: int) -> Copies:
    if len(zone.cards) <= 1:  # such as a card in a trick, which lies alike on many tables
        with suppress(TypeError):  # one with facts has no hash
            return _common_copies(zone, seats, _zone)
    return _copies(zone, seats, _zone)


def _copies(holder: Holder, seats: int, write: Callable[[Holder, int | None], bytes]) -> Copies:
    copies = [write(holder, None)] * (seats + 1)
    for seat in insiders(holder):
        if 0 <= seat < seats:
            copies[seat] = write(holder, seat)
    return tuple(copies)


_common_copies = lru_cache(maxsize=8192)(_copies)


def _zone(zone: Zone, viewer: int | None) -> bytes:
    message = messages.zone(view_zone(zone, viewer))
    return field(pb.State.ZONES_FIELD_NUMBER, message.SerializeToString())


def _event(seq: int, event: Event, seats: int) -> Copies:
    def write(event: Event, viewer: int | None) -> bytes:
        return field(_EVENTS, messages.event(seq, view_event(event, viewer)).SerializeToString())

    return _copies(event, seats, write)


@lru_cache(maxsize=8192)
def _move(move: Move) -> bytes:
    return pb.State(legal_moves=[messages.move(move)]).SerializeToString()


@lru_cache
def _seat(seat: int) -> bytes:
    return pb.State(seat=seat).SerializeToString()
