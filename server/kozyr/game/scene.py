"""How rules describe a table: every card, and who may see it. They never filter."""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct

from kozyr.game.cards import Card, Cards

Fact = str | int | bool | None
"""Public to all, and never a card. A suit is a str; None leaves the fact out."""

Facts = Mapping[str, Fact]


class Audience(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Who may see a card: `EVERYONE`, `NOBODY` or `only(seat, ...)`."""

    seats: tuple[int, ...] = ()
    public: bool = False

    def includes(self, viewer: int | None) -> bool:
        """Whether this seat may look. A spectator is None."""
        return self.public or (viewer is not None and viewer in self.seats)


EVERYONE = Audience(public=True)
NOBODY = Audience()


@lru_cache(maxsize=1024, typed=True)
def only(*seats: int) -> Audience:
    if any(type(seat) is not int for seat in seats):
        raise TypeError("only() takes seats, and each is a number")
    return Audience(seats)


class Layout(StrEnum):
    """A hint at how a zone's cards lie."""

    ROW = "row"  # side by side
    FAN = "fan"  # held in a hand
    PILE = "pile"  # squared up, the last on top
    OVERLAP = "overlap"  # each half covering the one before


class Place(Struct, frozen=True, omit_defaults=True):
    """Names one zone."""

    name: str
    seat: int | None = None
    index: int = 0


class Zone(Struct, frozen=True, omit_defaults=True):
    """Cards that lie together. They are hidden unless `seen_by` or `shown` says otherwise."""

    name: str
    cards: Cards = ()
    seat: int | None = None
    index: int = 0
    seen_by: Audience = NOBODY
    shown: Mapping[Card, Audience] | None = None  # single cards with an audience of their own
    facts: Facts | None = None
    layout: Layout = Layout.ROW
    mirror: bool = False  # shows cards that are counted in another zone


class Scene(Struct, frozen=True, omit_defaults=True):
    """The whole table at one moment."""

    zones: tuple[Zone, ...]
    facts: Facts = {}
    players: tuple[Facts, ...] = ()  # by seat
    scores: tuple[int, ...] = ()  # by seat


class Event(Struct, frozen=True, omit_defaults=True):
    """Something that happened. All of it is public but the cards. Made by `Step.announce`."""

    kind: str
    seat: int | None = None
    cards: Cards = ()
    seen_by: Audience = NOBODY
    shown: Mapping[Card, Audience] | None = None
    source: Place | None = None
    destination: Place | None = None
    values: dict[str, str] = {}
    fleeting: bool = False


def write_facts(facts: Facts | None) -> dict[str, str]:
    """Facts as every viewer gets them."""
    if not facts:
        return {}
    return {name: _write_fact(name, fact) for name, fact in facts.items() if fact is not None}


def _write_fact(name: str, fact: object) -> str:
    if isinstance(fact, bool):
        return "true" if fact else "false"
    if isinstance(fact, Card) or not isinstance(fact, str | int):
        raise TypeError(
            f"the fact {name!r} is a {type(fact).__name__}: facts are public text, numbers or "
            "booleans, and cards belong in a zone or in an event's cards"
        )
    return str(fact)
