"""The options that every game of the family has."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr
from typing_extensions import TypeVar

from kozyr.game import Card, Cards, Options, open_choice

MAX_DEALS = 200


class Kind(StrEnum):
    """How a deal is played. A house rule's own kind is a plain string."""

    NORMAL = "normal"
    DARK = "dark"
    NO_TRUMP = "no_trump"
    GOLDEN = "golden"
    MISERE = "misere"
    CALLED = "called"


_KINDS: dict[str, Kind] = {kind: kind for kind in Kind}


class DealPlan(Struct, frozen=True, forbid_unknown_fields=True):
    """One deal of a schedule."""

    cards: Annotated[int, Meta(ge=1, description="The cards in each hand.")]
    kind: Annotated[str, open_choice("deal_kind", sorted(Kind))] = Kind.NORMAL  # how it is played

    def __post_init__(self) -> None:
        # Rules compare the kinds that they know by identity.
        force_setattr(self, "kind", _KINDS.get(self.kind, self.kind))


Schedule = tuple[tuple[DealPlan, ...], ...]
"""The sets, each with its deals."""

_SetOption = Annotated[tuple[DealPlan, ...], Meta(max_length=MAX_DEALS)]
_ScheduleOption = Annotated[tuple[_SetOption, ...], Meta(max_length=MAX_DEALS)]

# Named, so that a variant can give them another default and keep the description.
Jokers = Annotated[
    Cards,
    Meta(
        max_length=3,
        description="Up to three jokers: cards of the deck, or X1, X2 and X3, which are added.",
    ),
]
FullDealTrump = Annotated[
    Literal["last_card", "none", "called"],
    Meta(description="What decides the trump when the deal leaves no stock."),
]
TrumpBeatsLedJoker = Annotated[
    bool, Meta(description="A trump beats a joker that was led high in a plain suit.")
]


class PokerOptions(Options, frozen=True):
    deck: Annotated[
        Literal[32, 36, 52], Meta(description="The cards in the deck, before picture jokers.")
    ] = 36
    jokers: Jokers = (Card("7S"),)
    max_hand: Annotated[
        Annotated[int, Meta(ge=1, le=55)] | None,
        Meta(description="The most cards in a hand; null for as many as the deck gives."),
    ] = 9
    schedule: Annotated[
        _ScheduleOption | None,
        Meta(description=f"Your own sets of deals, up to {MAX_DEALS} deals in all."),
    ] = None
    next_dealer: Annotated[
        Literal["clockwise", "winner"],
        Meta(description="The deal passes left, or to whoever scored most in the last one."),
    ] = "clockwise"
    full_deal_trump: FullDealTrump = "last_card"
    trump_beats_led_joker: TrumpBeatsLedJoker = False
    low_call_forces_lowest: Annotated[
        bool, Meta(description="A joker led low draws each player's lowest card of its suit.")
    ] = False


OptionsT = TypeVar("OptionsT", bound=PokerOptions, default=PokerOptions)
