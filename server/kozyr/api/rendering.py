"""An update as each viewer's bytes.

Protobuf messages merge when joined, so a state is put together from pieces. A piece that viewers
share is serialised once, and one that has not changed is kept from the table's update before.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from kozyr.api import messages, summaries
from kozyr.api.texts import Texts
from kozyr.game import EVERYONE, Event, Facts, Move, Zone
from kozyr.game.scene import write_facts
from kozyr.game.views import insiders, view_event, view_zone
from kozyr.plugins.gateway import PluginCall
from kozyr.tables.header import Header
from kozyr.tables.log import Entry
from kozyr.tables.streams import Update
from kozyr.tables.summary import match_of, participants_of
from kozyr.tables.table import Player, Table
from kozyr.text import Wording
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


Cache = dict[Any, Any]

_renderings: WeakKeyDictionary[Update, "Rendering"] = WeakKeyDictionary()
_caches: WeakKeyDictionary[Header, Cache] = WeakKeyDictionary()


class Rendering:
    """What needs no language is made at once, so that a plugin's fault shows before the commit."""

    __slots__ = (
        "_entries",
        "_events",
        "_moves",
        "_players",
        "_shared",
        "_table",
        "_texts",
        "_zones",
    )

    def __init__(self, update: Update, cache: Cache, *, reveal: bool = False) -> None:
        self._table, self._entries = table, entries = update.table, update.entries
        scene, game, seats = table.scene, table.game, table.seats
        zones = scene.zones
        if reveal:
            zones = tuple(map(_revealed, zones))
            self._entries = [replace(e, events=tuple(map(_revealed, e.events))) for e in entries]
        facts = _cached(cache, "facts", write_facts(scene.facts), _facts)
        teams = _cached(cache, "teams", game and game.rules, lambda _: _teams(table))
        self._shared = _heading(update) + facts + (teams if game else _teams(table))
        self._players = _players(update, cache)
        self._zones = _joined(_zones(cache, zones, seats), seats + 1)
        self._events = _events(self._entries, seats, None)
        self._moves = {seat: b"".join(map(_move, moves)) for seat, moves in _legal_moves(table)}
        self._texts: dict[Wording, tuple[Texts, Copies]] = {}

    def state(self, seat: int | None, *, user_ids: bool, wording: Wording | None = None) -> bytes:
        pieces = [self._shared, self._players[user_ids]]
        if seat is None:
            pieces.append(self._zones[_SPECTATOR])
        else:
            pieces += self._zones[seat], _seat(seat)
        if wording:
            texts, _ = self._in(wording)
            state = texts.state(seat)
            if seat is not None and seat in self._moves and self._table.game:
                state.legal_moves.extend(map(texts.move, self._table.game.legal_moves(seat)))
            pieces.append(state.SerializeToString())
        elif seat is not None:
            pieces.append(self._moves.get(seat, b""))
        return b"".join(pieces)

    def state_and_events(
        self, seat: int | None, *, user_ids: bool, wording: Wording | None = None
    ) -> bytes:
        """A WatchTableResponse. The other answers that have these two fields number them alike."""
        events = self._in(wording)[1] if wording else self._events
        state = self.state(seat, user_ids=user_ids, wording=wording)
        return field(_STATE, state) + events[_SPECTATOR if seat is None else seat]

    def _in(self, wording: Wording) -> tuple[Texts, Copies]:
        if wording not in self._texts:
            texts = Texts(self._table, wording)
            self._texts[wording] = texts, _events(self._entries, self._table.seats, texts)
        return self._texts[wording]


def render(update: Update) -> Rendering:
    rendering = _renderings.get(update)
    if rendering is None:
        header = update.table.header
        with PluginCall(header.variant, header.id):
            rendering = _renderings[update] = Rendering(update, _caches.setdefault(header, {}))
    return rendering


def render_revealed(update: Update) -> Rendering:
    """With every card face up, for a game that has finished."""
    with PluginCall(update.table.header.variant, update.table.header.id):
        return Rendering(update, {}, reveal=True)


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


def _cached(cache: Cache, name: object, source: T, make: Callable[[T], U]) -> U:
    """Facts in `source` must be written ones: as Python values, True equals 1."""
    last: tuple[T, U] | None = cache.get(name)
    if last is None or last[0] != source:
        last = cache[name] = source, make(source)
    return last[1]


def _joined(pieces: Sequence[Copies], viewers: int) -> Copies:
    return tuple(map(b"".join, zip(*pieces, strict=True))) if pieces else (b"",) * viewers


def _heading(update: Update) -> bytes:
    table = update.table
    state = pb.State(
        table_id=table.header.id,
        seq=table.seq,
        status=messages.status(table),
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
            state.clock.server_time.FromMilliseconds(table.frozen_time or update.now)
    else:
        state.suspension, state.rematch_table_id = table.suspension, table.rematch_id
        state.abort_reason = table.abort_reason
        if table.starts_at and not table.ending:
            state.start_time.FromMilliseconds(table.starts_at)
    return state.SerializeToString()


def _facts(facts: Facts) -> bytes:
    return pb.State(facts=write_facts(facts)).SerializeToString()


def _teams(table: Table) -> bytes:
    return pb.State(teams=messages.teams(table)).SerializeToString()


def _players(update: Update, cache: Cache) -> Copies:
    """With the result and the match: all that differs for an application's key, which gets [1]."""
    table = update.table
    facts = table.scene.players
    pieces = [
        _cached(
            cache,
            player.seat,
            (
                player,
                write_facts(facts[player.seat] if facts else None),
                player.id in update.connected,
            ),
            _player,
        )
        for player in table.players
    ]
    record = table.players, table.former, table.ending is None, table.starts_at
    return _joined([*pieces, _cached(cache, "record", record, lambda _: _record(table))], 2)


def _player(seated: tuple[Player, Facts, bool]) -> Copies:
    player, facts, connected = seated
    message = messages.player(player, facts, connected=connected)
    public = field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())
    if not player.user_id:
        return public, public
    message.user_id = player.user_id
    return public, field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())


def _record(table: Table) -> Copies:
    participants, match = participants_of(table), match_of(table)
    return tuple(
        pb.State(
            result=summaries.result(table.result, participants, user_ids=user_ids),
            match=summaries.match(match, user_ids=user_ids),
            fork=messages.fork(table.header),
        ).SerializeToString()
        for user_ids in (False, True)
    )


def _legal_moves(table: Table) -> list[tuple[int, Sequence[Move]]]:
    if not (game := table.game):
        return []
    seats = [seat for seat in game.waiting_for + game.may_act if not table.players[seat].resigned]
    return [(seat, game.legal_moves(seat)) for seat in seats]


def _revealed(holder: Holder) -> Holder:
    return replace(holder, seen_by=EVERYONE, shown=None)


def _zones(cache: Cache, zones: Sequence[Zone], seats: int) -> list[Copies]:
    pieces = []
    for zone in zones:
        place = zone.name, zone.seat, zone.index
        written = replace(zone, facts=write_facts(zone.facts)) if zone.facts else zone
        last = cache.get(place)
        if last is None or last[0] != written:
            last = cache[place] = written, _zone_copies(written, seats)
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


def _events(entries: Sequence[Entry], seats: int, texts: Texts | None) -> Copies:
    pieces = [
        _copies(event, seats, partial(_event, entry, texts))
        for entry in entries
        for event in entry.events
    ]
    return _joined(pieces, seats + 1)


def _event(entry: Entry, texts: Texts | None, event: Event, viewer: int | None) -> bytes:
    view = view_event(event, viewer)
    message = messages.event(entry, view, texts.event(entry.seq, view) if texts else "")
    return field(_EVENTS, message.SerializeToString())


@lru_cache(maxsize=8192)
def _move(move: Move) -> bytes:
    return pb.State(legal_moves=[messages.move(move)]).SerializeToString()


@lru_cache
def _seat(seat: int) -> bytes:
    return pb.State(seat=seat).SerializeToString()
