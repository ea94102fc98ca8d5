"""What a card is worth, for the bots and for a player whose time runs out."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from kozyr.game import Card, Move, Suit
from kozyr_variants.durak.dealing import DealingRules

_ACE = 8  # the height of a suit's best card; its worst has 0
_JOKER = 11


class Ranking:
    """What beats each card and how high it stands, as the rules say for one trump suit."""

    def __init__(self, rules: DealingRules[Any, Any], trump: Suit | None) -> None:
        deck = frozenset(rules.deck())
        self.of_a_rank = len(Suit) * round(len(rules.deck()) / len(deck))
        self.trumps = frozenset(card for card in deck if rules.is_trump(card, trump))
        self.beaters = {
            attack: frozenset(card for card in deck if rules.beats(card, attack, trump))
            for attack in deck
        }
        self.heights: dict[Card, float] = {}
        below_an_ace = max(len(deck) // len(Suit) - 1, 1)
        for card in deck:
            peers = self.trumps if card in self.trumps else deck - self.trumps
            beaten = sum([card in self.beaters[other] for other in peers])
            self.heights[card] = min(_ACE * beaten / below_an_ace, _JOKER)


ranking_of = lru_cache(maxsize=256)(Ranking)


class Appraiser:
    """Values cards by asking the rules what they beat, so that it follows any house rule."""

    def __init__(self, rules: DealingRules[Any, Any], trump: Suit | None) -> None:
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
