"""Only a spade beats a spade. An example of a rule that overrides two questions."""

from kozyr.game import Card, HouseRule, Suit
from kozyr_variants.durak import DurakRules


class SpadesBySpades(DurakRules):
    def may_be_turned(self, card: Card) -> bool:
        return card.suit is not Suit.SPADES and super().may_be_turned(card)

    def beats(self, card: Card, attack: Card, trump: Suit | None) -> bool:
        if attack.suit is Suit.SPADES and card.suit is not Suit.SPADES:
            return False
        return super().beats(card, attack, trump)


SPADES_BY_SPADES = HouseRule(
    id="spades-by-spades",
    title="Spades by spades",
    family=DurakRules,
    rules=SpadesBySpades,
    rules_text="Only a higher spade beats a spade, and spades are never trump. If a spade is "
    "turned for trump, it is shuffled back and the next card is turned. If the stock has no other "
    "suit, no card is turned and diamonds are trump.",
    labels={
        "ru": {
            "title": "Пики пиками",
            "rules_text": "Пику бьёт только старшая пика, а козырем пики не бывают. Если для "
            "козыря открывается пика, её замешивают обратно и открывают следующую карту. Если "
            "других мастей в колоде нет, карту не открывают, а козырем становятся бубны.",
        },
    },
)
