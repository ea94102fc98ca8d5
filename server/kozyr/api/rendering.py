"""An update as each viewer's bytes.

Protobuf messages merge when joined, so a state is put together from pieces. A piece that viewers
share is serialised once, and one that has not changed is kept from the table's update before.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from kozyr.api import messages
from kozyr.game import Event, Facts, Move, Zone
from kozyr.game.scene import write_facts
from kozyr.game.views import insiders, view_event, view_zone
from kozyr.tables.faults import PluginGuard
from kozyr.tables.feeds import Update
from kozyr.tables.table import Player, Table
from kozyr.v1 import game_service_pb2 as service
from kozyr.v1 import table_pb2 as pb

T = TypeVar("T")
U = TypeVar("U")

Copies = dict[int | None, bytes]
"""One piece, by viewer. Any seat without a copy of its own gets the spectators', under None."""

_STATE = service.WatchTableResponse.STATE_FIELD_NUMBER
_EVENTS = service.WatchTableResponse.EVENTS_FIELD_NUMBER


class Rendering:
    __slots__ = ("_events", "_moves", "_players", "_shared", "_zones")

    def __init__(self, update: Update) -> None:
        table, kept = update.table, update.scratch
        scene, game = table.scene, table.game
        facts: Sequence[Facts] = scene.players or [{}] * table.seats
        players = [
            _keep(kept, p.seat, (p, facts[p.seat], p.id in update.connected), _player)
            for p in table.players
        ]
        self._players = players
        self._shared = _heading(update) + _keep(kept, "facts", scene.facts, _facts)
        self._zones = [_keep(kept, (z.name, z.seat, z.index), z, _zone) for z in scene.zones]
        self._events = [_event(e.seq, event) for e in update.entries for event in e.events]
        self._moves = {
            seat: b"".join(map(_move, game.legal_moves(seat)))
            for seat in (game.waiting_for + game.may_act if game else ())
            if game and not table.players[seat].resigned
        }

    def state(self, seat: int | None, *, user_ids: bool = False) -> bytes:
        pieces = [self._shared]
        pieces += [player[user_ids] for player in self._players]
        pieces += [zone.get(seat) or zone[None] for zone in self._zones]
        if seat is not None:
            pieces += _seat(seat), self._moves.get(seat, b"")
        return b"".join(pieces)

    def state_and_events(self, seat: int | None, *, user_ids: bool = False) -> bytes:
        """A WatchTableResponse. MakeMoveResponse and Update number these two fields alike."""
        events = [event.get(seat) or event[None] for event in self._events]
        return field(_STATE, self.state(seat, user_ids=user_ids)) + b"".join(events)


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


def _player(seated: tuple[Player, Facts, bool]) -> tuple[bytes, bytes]:
    """For those with a token, and for the application."""
    player, facts, connected = seated
    message = messages.player(player, facts, connected=connected)
    public = field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())
    if not player.user_id:
        return public, public
    message.user_id = player.user_id
    return public, field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())


def _zone(zone: Zone) -> Copies:
    return {
        viewer: field(
            pb.State.ZONES_FIELD_NUMBER, messages.zone(view_zone(zone, viewer)).SerializeToString()
        )
        for viewer in (None, *insiders(zone))
    }


def _event(seq: int, event: Event) -> Copies:
    return {
        viewer: field(_EVENTS, messages.event(seq, view_event(event, viewer)).SerializeToString())
        for viewer in (None, *insiders(event))
    }


@lru_cache(maxsize=8192)
def _move(move: Move) -> bytes:
    return pb.State(legal_moves=[messages.move(move)]).SerializeToString()


@lru_cache
def _seat(seat: int) -> bytes:
    return pb.State(seat=seat).SerializeToString()
