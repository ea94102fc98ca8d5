"""Raspisnoy poker in which one suit is always trump."""

from typing import Annotated

from msgspec import Meta

from kozyr.game import Card, Suit, Variant, hookimpl
from kozyr_variants.poker.raspisnoy import RASPISNOY, RaspisnoyOptions, RaspisnoyRules
from kozyr_variants.poker.state import PokerState
from kozyr_variants.poker.variant_labels import FIXED_TRUMP_WORDS


class FixedTrumpOptions(RaspisnoyOptions, frozen=True):
    withdrawn = frozenset({"full_deal_trump"})

    trump_suit: Annotated[Suit, Meta(description="The suit that is always trump.")] = Suit.HEARTS


class FixedTrumpRules(RaspisnoyRules[PokerState, FixedTrumpOptions]):
    def trump_card(self, state: PokerState) -> Card | None:
        return None

    def trump_without_card(self, state: PokerState) -> Suit | None:
        return self.options.trump_suit


FIXED_TRUMP_POKER = RASPISNOY.derive(
    id="fixed-trump-poker",
    rules=FixedTrumpRules,
    options=FixedTrumpOptions,
    **FIXED_TRUMP_WORDS,
)


@hookimpl
def register_variants() -> list[Variant]:
    return [FIXED_TRUMP_POKER]
