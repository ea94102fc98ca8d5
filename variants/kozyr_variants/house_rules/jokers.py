"""Two jokers join the deck. An example of a rule that must come after the others."""

from kozyr.game import Card, Cards, HouseRule, Suit
from kozyr_variants.durak import DurakRules

COLOURS = {Card("X1"): (Suit.DIAMONDS, Suit.HEARTS), Card("X2"): (Suit.SPADES, Suit.CLUBS)}
ACES: dict[Suit | None, Card] = {suit: Card(f"A{suit}") for suit in Suit}


class Jokers(DurakRules):
    def deck(self) -> Cards:
        deck = super().deck()
        return (*deck, *[joker for joker in COLOURS if joker not in deck])

    def may_be_turned(self, card: Card) -> bool:
        return card not in COLOURS and super().may_be_turned(card)

    def is_trump(self, card: Card, trump: Suit | None) -> bool:
        return trump in COLOURS[card] if card in COLOURS else super().is_trump(card, trump)

    def beats(self, card: Card, attack: Card, trump: Suit | None) -> bool:
        if attack in COLOURS:
            return self.is_trump(card, trump) and not self.is_trump(attack, trump)
        if card not in COLOURS:
            return super().beats(card, attack, trump)
        # Outside its colour the trump joker does what the ace of trumps does, by any other rule.
        as_trump = self.is_trump(card, trump) and super().beats(ACES[trump], attack, trump)
        return attack.suit in COLOURS[card] or as_trump


JOKERS = HouseRule(
    id="jokers",
    title="Jokers",
    family=DurakRules,
    rules=Jokers,
    order=10,  # so that other rules' `beats` is never asked about a card with no suit
    rules_text="A red joker and a black one join the deck. The joker of the trump's colour is the "
    "highest trump. The other beats every card of its own colour, and any trump beats it. For "
    "throwing in and transfers the two are one rank. A joker that is turned for trump is shuffled "
    "back.",
    labels={
        "ru": {
            "title": "Джокеры",
            "rules_text": "В колоду добавляют красного и чёрного джокеров. Джокер козырного цвета "
            "— старший козырь. Второй бьёт любую карту своего цвета, а его бьёт любой козырь. При "
            "подкидывании и переводе джокеры считаются картами одного достоинства. Джокера, "
            "открытого для козыря, замешивают обратно.",
        },
    },
)
