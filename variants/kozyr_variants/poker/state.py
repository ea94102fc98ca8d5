"""All that changes during a game."""

from enum import StrEnum

from msgspec import Struct
from typing_extensions import TypeVar

from kozyr.game import Card, Cards, GameState, Suit
from kozyr.game.tricks import Played
from kozyr_variants.poker.options import Kind

NONE = "none"
"""No trump, as a move, a fact and an event write it."""

HIGH = "high"
LOW = "low"


class Phase(StrEnum):
    """What a deal is waiting for."""

    CALLING = "calling"
    BIDDING = "bidding"
    PLAYING = "playing"
    OVER = "over"


class Play(Played, frozen=True):
    """A card in a trick. A led joker has the suit that it names, and one that follows has none."""

    call: str | None = None  # HIGH or LOW, for a joker


Trick = tuple[Play, ...]


class Entry(Struct, frozen=True, kw_only=True):
    """A deal that has been scored. The tuples go by seat."""

    deal: int  # from 1
    set: int  # from 1
    hand_size: int  # the cards dealt to each seat
    kind: str  # a `Kind`, or one that a house rule adds
    dealer: int  # the seat that dealt it
    trump: str | None  # the first trick's: a suit or "none"
    bids: tuple[int | None, ...]  # None in a deal that has no bids
    tricks: tuple[int, ...]  # taken
    points: tuple[int, ...]  # scored, before any premium
    premiums: tuple[int, ...] = ()  # if it ended a set, and any were earned


class PokerState(GameState, frozen=True, kw_only=True):
    """A game of poker. A variant can subclass it, with defaults, as its `state_type`."""

    totals: tuple[int, ...]  # by seat
    sheet: tuple[Entry, ...] = ()  # the deals that have been scored

    deal: int = 0  # from 1
    set: int = 0  # from 1
    hand_size: int = 0  # the cards dealt to each seat
    kind: str = Kind.NORMAL  # a `Kind`, or one that a house rule adds
    dealer: int = 0  # the seat that dealt
    phase: Phase = Phase.BIDDING  # what the deal is waiting for
    turn: int = 0  # the seat that must move

    hands: tuple[Cards, ...] = ()  # by seat, in the order dealt
    stock: Cards = ()  # the cards not dealt, top card first
    won: tuple[Cards, ...] = ()  # by seat
    trick: Trick = ()  # the one being played, from its lead
    last_trick: Trick = ()  # the one before it in this deal

    # These stay None until the trump is public, so that they give away no hidden card.
    turned: Card | None = None  # the card turned for trump, if any
    opening_trump: str | None = None  # the first trick's: a suit or NONE
    trump: Suit | None = None  # this trick's

    bids: tuple[int | None, ...] = ()  # by seat
    tricks: tuple[int, ...] = ()  # by seat


StateT = TypeVar("StateT", bound=PokerState, default=PokerState)
