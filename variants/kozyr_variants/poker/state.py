"""All that changes during a game."""

from enum import StrEnum

from msgspec import Struct
from typing_extensions import TypeVar

from kozyr.game import Card, Cards, Suit
from kozyr_variants.poker.options import Kind

NONE = "none"
"""No trump, as a move, a fact and an event write it."""

HIGH = "high"
LOW = "low"


class Phase(StrEnum):
    CALLING = "calling"
    BIDDING = "bidding"
    PLAYING = "playing"
    OVER = "over"


class Play(Struct, frozen=True):
    """A card in a trick."""

    seat: int
    card: Card
    suit: Suit | None  # the card's own, or the one a led joker names; None for a joker that follows
    call: str | None = None  # HIGH or LOW, for a joker


Trick = tuple[Play, ...]


class Entry(Struct, frozen=True, kw_only=True):
    """A deal that has been scored. The tuples go by seat."""

    deal: int
    set: int
    hand_size: int
    kind: Kind
    dealer: int
    trump: str | None
    bids: tuple[int | None, ...]
    tricks: tuple[int, ...]
    points: tuple[int, ...]
    premiums: tuple[int, ...] = ()  # if it ended a set, and any were earned


class PokerState(Struct, frozen=True, kw_only=True):
    """Subclass this to add a piece of state with a default, and name it as `state_type`."""

    totals: tuple[int, ...]
    sheet: tuple[Entry, ...] = ()

    deal: int = 0  # from 1
    set: int = 0  # from 1
    hand_size: int = 0
    kind: Kind = Kind.NORMAL
    dealer: int = 0
    phase: Phase = Phase.BIDDING
    turn: int = 0

    hands: tuple[Cards, ...] = ()  # by seat, in the order dealt
    stock: Cards = ()
    won: tuple[Cards, ...] = ()  # by seat
    trick: Trick = ()
    last_trick: Trick = ()

    # These stay None until the trump is public, so that they give away no hidden card.
    turned: Card | None = None
    opening_trump: str | None = None  # the first trick's: a suit or NONE
    trump: Suit | None = None  # this trick's

    bids: tuple[int | None, ...] = ()  # by seat
    tricks: tuple[int, ...] = ()  # by seat


StateT = TypeVar("StateT", bound=PokerState, default=PokerState)
