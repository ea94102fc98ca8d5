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
        "en": {
            "passage.turned": "one more is turned up to name the trump suit",
            "passage.turned if deck": "no suit is trump",
            "passage.first if !first_attacker": "The player left of the dealer attacks first",
        },
        "ru": {
            "passage.turned": "и ещё одну открывают: её масть — козырь",
            "passage.turned if deck": "и играют без козыря",
            "passage.first if !first_attacker": "Первым ходит игрок слева от сдающего",
            "title": "Без козыря",
            "rules_text": "Карту не открывают, и козыря нет: карту бьёт только старшая той же "
            "масти. Первым ходит игрок слева от сдающего.",
        },
    },
)
