"""Raspisnoy poker in which the trump changes with every trick."""

from typing import Annotated, Literal

from msgspec import Meta

from kozyr.game import Card, Suit, Variant, hookimpl
from kozyr_variants.poker.options import Kind
from kozyr_variants.poker.raspisnoy import RASPISNOY, RaspisnoyOptions, RaspisnoyRules
from kozyr_variants.poker.state import PokerState
from kozyr_variants.poker.variant_labels import PER_MOVE_TRUMP_WORDS

SUIT_AFTER: dict[Suit | None, Suit] = dict(zip(Suit, map(Suit, "CDHS"), strict=True))


class PerMoveTrumpOptions(RaspisnoyOptions, frozen=True):
    withdrawn = frozenset({"full_deal_trump"})

    rotation: Annotated[
        Literal["after_lead", "step"],
        Meta(description="The next trump follows the suit just led, or the trump before it."),
    ] = "after_lead"


class PerMoveTrumpRules(RaspisnoyRules[PokerState, PerMoveTrumpOptions]):
    def trump_card(self, state: PokerState) -> Card | None:
        return None

    def next_trump(self, state: PokerState) -> Suit | None:
        if state.kind in (Kind.NO_TRUMP, Kind.CALLED):
            return state.trump
        stepping = self.options.rotation == "step" and state.trump is not None
        return SUIT_AFTER[state.trump if stepping else state.last_trick[0].suit]


PER_MOVE_TRUMP_POKER = RASPISNOY.derive(
    id="per-move-trump-poker",
    rules=PerMoveTrumpRules,
    options=PerMoveTrumpOptions,
    **PER_MOVE_TRUMP_WORDS,
)


@hookimpl
def register_variants() -> list[Variant]:
    return [PER_MOVE_TRUMP_POKER]
