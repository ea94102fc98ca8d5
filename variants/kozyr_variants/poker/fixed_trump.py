"""Raspisnoy poker in which one suit is always trump."""

from typing import Annotated

from msgspec import Meta

from kozyr.game import Card, Suit, Variant, hookimpl
from kozyr_variants.poker.raspisnoy import RASPISNOY, RaspisnoyOptions, RaspisnoyRules
from kozyr_variants.poker.state import PokerState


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
    title="Fixed-trump poker",
    rules=FixedTrumpRules,
    options=FixedTrumpOptions,
    rules_text=f"{RASPISNOY.rules_text}\n\nIn this game no card is turned: hearts, or the suit "
    "that the table chose, are trump in all but no-trump and called deals.",
    labels={
        "en": {"option.trump_suit": "Trump suit"},
        "ru": {"title": "Покер с постоянным козырем", "option.trump_suit": "Козырная масть"},
    },
)


@hookimpl
def register_variants() -> list[Variant]:
    return [FIXED_TRUMP_POKER]
