"""What a card is worth, for the bot and for a player whose time runs out."""

from collections.abc import Iterable, Sequence
from typing import Any

from kozyr.game import Card, Move, Suit
from kozyr_variants.durak.bout import BoutRules


class Appraiser:
    """Values cards by asking the rules what they beat, so that it follows any house rule."""

    def __init__(self, rules: BoutRules[Any, Any], trump: Suit) -> None:
        self._beats = rules.beats
        self._deck = rules.deck()
        self._trump = trump
        self._worth: dict[Card, float] = {}

    def worth(self, card: Card) -> float:
        """The share of the deck that a card beats: under 1/4 if it is plain, 3/4 up for a trump."""
        if card not in self._worth:
            beaten = sum([self._beats(card, other, self._trump) for other in self._deck])
            self._worth[card] = beaten / len(self._deck)
        return self._worth[card]

    def cost(self, move: Move) -> float:
        """The worth of the best card that a move gives up."""
        return max(map(self.worth, move.cards), default=0)

    def plan_defence(self, moves: Sequence[Move], unbeaten: Iterable[Card]) -> list[Move]:
        """Those of `moves` that beat every card cheaply, or none if it cannot be done."""
        plan: list[Move] = []
        # The strongest attack card chooses first, since it has the fewest answers.
        for attack in sorted(unbeaten, key=self.worth, reverse=True):
            spent = [move.cards for move in plan]
            answers = [move for move in moves if move.target == attack and move.cards not in spent]
            if not answers:
                return []
            plan.append(min(answers, key=self.cost))
        return plan
