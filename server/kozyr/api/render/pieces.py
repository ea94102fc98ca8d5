"""Parts of a state or an event as bytes. Protobuf messages merge when their bytes are joined.

Much the same zones, events and moves come up at every table, so each is serialised once without
its cards, and the cards that the viewer may see are appended.
"""

from collections.abc import Callable
from functools import lru_cache

from kozyr.api.render import messages
from kozyr.game import Card, Cards, EventView, Game, Layout, Move, Place, ZoneView
from kozyr.table.log import Entry
from kozyr.table.model import Player
from kozyr.v1 import game_service_pb2 as service
from kozyr.v1 import table_pb2 as pb

Items = tuple[tuple[str, str], ...]

NO_NOTICE = pb.Patch(notice="").SerializeToString()

_CACHED = 8192
_LAYOUTS = {
    Layout.ROW: pb.LAYOUT_ROW,
    Layout.FAN: pb.LAYOUT_FAN,
    Layout.PILE: pb.LAYOUT_PILE,
    Layout.OVERLAP: pb.LAYOUT_OVERLAP,
}


def field(number: int, message: bytes) -> bytes:
    """A serialised message or string as a field of another."""
    return _field_start(number, len(message)) + message


def zone(view: ZoneView) -> bytes:
    """As a field of a State."""
    facts = tuple(view.facts.items())
    start = _zone(view.name, view.seat, view.index, view.count, facts, view.layout, view.mirror)
    return field(
        pb.State.ZONES_FIELD_NUMBER, start + _cards(pb.Zone.CARDS_FIELD_NUMBER, view.cards)
    )


def event(entry: Entry, view: EventView) -> bytes:
    """An Event, less its text."""
    values = tuple(view.values.items())
    # What players wrote must not outlive its table in a cache.
    write = _event.__wrapped__ if "name" in view.values or "text" in view.values else _event
    return b"".join(
        (
            write(view.kind, view.seat, view.count, view.source, view.destination, values),
            _cards(pb.Event.CARDS_FIELD_NUMBER, view.cards),
            _seq(entry.seq),
            _time(entry.time),
        )
    )


def text(sentence: str) -> bytes:
    """As a field of an Event."""
    return field(pb.Event.TEXT_FIELD_NUMBER, sentence.encode()) if sentence else b""


def in_events(event: bytes) -> bytes:
    """As a field of a WatchTableResponse. Other answers with a state number their fields alike."""
    return field(service.WatchTableResponse.EVENTS_FIELD_NUMBER, event)


def in_state(state: bytes) -> bytes:
    return field(service.WatchTableResponse.STATE_FIELD_NUMBER, state)


def in_patch(patch: bytes) -> bytes:
    return field(service.WatchTableResponse.PATCH_FIELD_NUMBER, patch)


def player(seated: Player, facts: dict[str, str], connected: bool, user_ids: bool) -> bytes:
    """As a field of a State. A Patch numbers its fields alike, here and below."""
    message = messages.player(seated, facts, connected=connected, user_ids=user_ids)
    return field(pb.State.PLAYERS_FIELD_NUMBER, message.SerializeToString())


def facts(view: dict[str, str]) -> bytes:
    return b"".join(map(_fact, view.items()))


@lru_cache(maxsize=_CACHED)
def seq(seq: int) -> bytes:
    return pb.State(seq=seq).SerializeToString()


@lru_cache(maxsize=_CACHED)
def turn(waiting_for: tuple[int, ...], may_act: tuple[int, ...]) -> bytes:
    return pb.State(waiting_for=waiting_for, may_act=may_act).SerializeToString()


@lru_cache(maxsize=_CACHED)
def scores(scores: tuple[int, ...]) -> bytes:
    return pb.State(scores=scores).SerializeToString()


def clock(deadline: int, now: int) -> bytes:
    times = pb.Clock(deadline=messages.timestamp(deadline), server_time=messages.timestamp(now))
    return field(pb.State.CLOCK_FIELD_NUMBER, times.SerializeToString())


@lru_cache(maxsize=_CACHED)
def _fact(fact: tuple[str, str]) -> bytes:
    return pb.State(facts=dict([fact])).SerializeToString()


def legal_moves(game: Game, seat: int, label: Callable[[Move], str] | None = None) -> bytes:
    sides, risky = game.rules.house_setup.side_moves, game.risky_moves(seat)
    if not (sides or risky or label):
        return b"".join(map(_legal_move, game.legal_moves(seat)))
    return b"".join(
        [
            _legal_move(move, label(move) if label else "", move.verb in sides, move in risky)
            for move in game.legal_moves(seat)
        ]
    )


@lru_cache(maxsize=_CACHED)
def _legal_move(move: Move, label: str = "", side: bool = False, risky: bool = False) -> bytes:
    message = messages.move(move, label)
    message.side, message.risky = side, risky
    return pb.State(legal_moves=[message]).SerializeToString()


@lru_cache
def seat(seat: int) -> bytes:
    return pb.State(seat=seat).SerializeToString()


@lru_cache(maxsize=_CACHED)
def _field_start(number: int, size: int) -> bytes:
    start = bytearray()
    for value in number << 3 | 2, size:
        while value > 0x7F:
            start.append(value & 0x7F | 0x80)
            value >>= 7
        start.append(value)
    return bytes(start)


def _cards(number: int, cards: Cards) -> bytes:
    return b"".join([_card(number, card) for card in cards])


@lru_cache(typed=True)
def _card(number: int, card: Card) -> bytes:
    return field(number, card.text.encode())


@lru_cache(maxsize=_CACHED, typed=True)
def _zone(
    name: str, seat: int | None, index: int, count: int, facts: Items, layout: Layout, mirror: bool
) -> bytes:
    message = pb.Zone(
        name=name,
        seat=seat,
        index=index,
        count=count,
        facts=dict(facts),
        layout=_LAYOUTS[layout],
        mirror=mirror,
    )
    return message.SerializeToString()


@lru_cache(maxsize=_CACHED, typed=True)
def _event(
    kind: str,
    seat: int | None,
    count: int,
    source: Place | None,
    destination: Place | None,
    values: Items,
) -> bytes:
    message = pb.Event(
        kind=kind,
        seat=seat,
        count=count,
        source=_place(source),
        destination=_place(destination),
        values=dict(values),
    )
    return message.SerializeToString()


@lru_cache(maxsize=_CACHED)
def _seq(seq: int) -> bytes:
    return pb.Event(seq=seq).SerializeToString()


@lru_cache(maxsize=1)
def _time(milliseconds: int) -> bytes:
    return field(pb.Event.TIME_FIELD_NUMBER, messages.timestamp(milliseconds).SerializeToString())


def _place(place: Place | None) -> pb.Place | None:
    return pb.Place(name=place.name, seat=place.seat, index=place.index) if place else None
