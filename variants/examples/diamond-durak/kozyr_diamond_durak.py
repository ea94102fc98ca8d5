"""Durak where diamonds are always trump, and a spade is beaten only by a higher spade."""

from kozyr.game import Card, Suit, Variant, hookimpl
from kozyr_variants.durak import DURAK, DurakRules


class DiamondDurak(DurakRules):
    def trump_suit(self, turned: Card) -> Suit:
        return Suit.DIAMONDS

    def beats(self, card: Card, attack: Card, trump: Suit | None) -> bool:
        if attack.suit is Suit.SPADES and card.suit is not Suit.SPADES:
            return False
        return super().beats(card, attack, trump)


DIAMOND_DURAK = DURAK.derive(
    id="diamond-durak",
    title="Diamond Durak",
    rules=DiamondDurak,
    rules_text="Durak in which diamonds are always trump, whatever card is turned, and a spade "
    "can be beaten only by a higher spade. All else is as in throw-in Durak: beat each attack or "
    "take it, and do not be the last player left with cards.",
    labels={
        "en": {"zone.trump": "Turned card"},
        "ru": {
            "title": "Бубновый дурак",
            "rules_text": "Дурак, в котором козырь всегда бубны, какая бы карта ни открылась, а "
            "пику бьёт только старшая пика. Остальное — как в подкидном: отбивайтесь или берите "
            "и не останьтесь с картами последним.",
            "zone.trump": "Открытая карта",
        },
    },
)


@hookimpl
def register_variants() -> list[Variant]:
    return [DIAMOND_DURAK]
