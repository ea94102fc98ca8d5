"""Durak where diamonds are always trump, and a spade is beaten only by a higher spade."""

from kozyr.game import Card, Suit, Variant, hookimpl
from kozyr_variants.durak import DURAK, DurakRules


class DiamondDurak(DurakRules):
    def trump_suit(self, turned: Card) -> Suit:
        return Suit.DIAMONDS

    def beats(self, card: Card, attack: Card, trump: Suit) -> bool:
        if attack.suit is Suit.SPADES and card.suit is not Suit.SPADES:
            return False
        return super().beats(card, attack, trump)


DIAMOND_DURAK = DURAK.derive(
    id="diamond-durak",
    title="Diamond Durak",
    rules=DiamondDurak,
    rules_text=f"{DURAK.rules_text}\n\nIn this game diamonds are trump, whatever card is turned, "
    "and a spade can be beaten only by a higher spade.",
    labels={
        "en": {"zone.trump": "Turned card"},
        "ru": {"title": "Бубновый дурак", "zone.trump": "Открытая карта"},
    },
)


@hookimpl
def register_variants() -> list[Variant]:
    return [DIAMOND_DURAK]
