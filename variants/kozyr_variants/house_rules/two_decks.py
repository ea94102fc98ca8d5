"""Two decks are shuffled together. An example of a deck with twins."""

from kozyr.game import Cards, HouseRule
from kozyr_variants.durak import DurakRules


class TwoDecks(DurakRules):
    def deck(self) -> Cards:
        deck = super().deck()
        return (*deck, *[card for card in deck if card.suit])


TWO_DECKS = HouseRule(
    id="two-decks",
    title="Two decks",
    family=DurakRules,
    rules=TwoDecks,
    order=-10,  # so that the cards that other rules add are not doubled
    rules_text="Two decks are shuffled together, for up to eight players. A card does not beat its "
    "twin. If two players hold the lowest trump, the one nearer the dealer's left attacks first.",
    labels={
        "ru": {
            "title": "Две колоды",
            "rules_text": "Две колоды тасуют вместе, и играть можно даже ввосьмером. Карта не бьёт "
            "такую же. Если младший козырь есть у двоих, первым ходит тот, кто ближе слева к "
            "сдающему.",
        },
    },
)
