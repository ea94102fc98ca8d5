"""How rules describe a table: every card, and who may see it. They never filter."""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct

from kozyr.game.cards import Card, Cards


class Audience(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Who may see a card or a `Secret`: `EVERYONE`, `NOBODY` or `only(seat, ...)`."""

    seats: tuple[int, ...] = ()  # those that may see it
    public: bool = False  # whether everyone may, spectators included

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


class Secret(Struct, frozen=True):
    """A scene's fact or an event's value that only its audience gets. For others it is left out."""

    value: str | int | bool | None  # as for any other fact
    seen_by: Audience = NOBODY  # who gets it


Fact = str | int | bool | Secret | None
"""Public unless it is a `Secret`, and never a card. A suit is a str; None leaves the fact out."""

Facts = Mapping[str, Fact]


class Layout(StrEnum):
    """A hint at how a zone's cards lie."""

    ROW = "row"  # side by side
    FAN = "fan"  # held in a hand
    PILE = "pile"  # squared up, the last on top
    OVERLAP = "overlap"  # each half covering the one before


class Place(Struct, frozen=True, omit_defaults=True):
    """Names one zone."""

    name: str  # the zone's
    seat: int | None = None  # its owner, if it has one
    index: int = 0  # which of several with this name and seat


class Zone(Struct, frozen=True, omit_defaults=True):
    """Cards that lie together. They are hidden unless `seen_by` or `shown` says otherwise."""

    name: str  # labelled as `zone.NAME`; call a seat's own cards `hand`
    cards: Cards = ()  # in the order to show them; their number is public
    seat: int | None = None  # its owner, if it has one
    index: int = 0  # tells apart zones with the same name and seat
    seen_by: Audience = NOBODY  # who may see its cards
    shown: Mapping[Card, Audience] | None = None  # single cards with an audience of their own
    facts: Facts | None = None  # public unless `Secret`, even if its cards are hidden
    layout: Layout = Layout.ROW  # a hint at how to draw it
    mirror: bool = False  # shows cards that are counted in another zone


class Scene(Struct, frozen=True, omit_defaults=True):
    """The whole table at one moment."""

    zones: tuple[Zone, ...]  # which hold every card of the deck
    facts: Facts = {}  # public unless `Secret`, and labelled as `fact.NAME`
    players: tuple[Facts, ...] = ()  # each seat's facts
    scores: tuple[int, ...] = ()  # by seat


class Event(Struct, frozen=True, omit_defaults=True):
    """Something that happened. All is public but its cards and secrets. Made by `Step.announce`."""

    kind: str  # labelled as `event.KIND`
    seat: int | None = None  # whom it is about
    cards: Cards = ()  # their number is public
    seen_by: Audience = NOBODY  # who may see the cards
    shown: Mapping[Card, Audience] | None = None  # single cards with an audience of their own
    source: Place | None = None  # where the cards came from
    destination: Place | None = None  # where they went
    values: dict[str, str] = {}  # public
    fleeting: bool = False  # whether it shows, on purpose, cards that lie open in no zone
    secrets: dict[str, Secret] | None = None  # the values that have an audience


def write_facts(facts: Facts | None) -> dict[str, str]:
    """Facts that must be public, as every viewer gets them."""
    if not facts:
        return {}
    return {name: write_fact(name, fact) for name, fact in facts.items() if fact is not None}


def write_fact(name: str, fact: object) -> str:
    if type(fact) is int or type(fact) is str:  # most are, and every move writes a dozen
        return str(fact)
    if isinstance(fact, bool):
        return "true" if fact else "false"
    if isinstance(fact, Card) or not isinstance(fact, (str, int)):
        if isinstance(fact, Secret):
            raise TypeError(f"the fact {name!r} is a Secret, but the sheet and result are public")
        raise TypeError(
            f"the fact {name!r} is a {type(fact).__name__}: facts are public text, numbers or "
            "booleans, and cards belong in a zone or in an event's cards"
        )
    return str(fact)
