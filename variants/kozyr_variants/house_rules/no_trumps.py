"""No suit is trump. An example of a rule that conflicts with others."""

from kozyr.game import Card, HouseRule
from kozyr_variants.durak import DurakRules


class NoTrumps(DurakRules):
    def may_be_turned(self, card: Card) -> bool:
        return False

    def trump_suit(self, turned: Card) -> None:
        return None


NO_TRUMPS = HouseRule(
    id="no-trumps",
    title="No trumps",
    family=DurakRules,
    rules=NoTrumps,
    conflicts=("trump-swap", "hidden-trump", "spades-by-spades"),
    rules_text="No card is turned, and no suit is trump, so a card is beaten only by a higher one "
    "of its suit. The player left of the dealer attacks first.",
    labels={
        "ru": {
            "title": "Без козыря",
            "rules_text": "Карту не открывают, и козыря нет: карту бьёт только старшая той же "
            "масти. Первым ходит игрок слева от сдающего.",
        },
    },
)
