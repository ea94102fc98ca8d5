"""How the `strong` bot imagines Durak being played: each move has a cost, and the least is made.

Costs are in ranks, so giving up a seven costs one more than giving up a six. They were tuned by
two-seat play against the `basic` bot and against themselves.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from kozyr.game import Card, Move, Rank
from kozyr_variants.durak.bout import PASS, TAKE, BoutRules
from kozyr_variants.durak.state import DurakState

_Rules = BoutRules[Any, Any]
_Cost = Callable[[Move], float]


def playout(rules: _Rules, state: DurakState, seat: int, moves: Sequence[Move]) -> Move:
    if seat == state.bout.defender:
        return min(moves, key=_answering(rules, state, seat))
    return min(moves, key=(_attacking if state.stock else _finishing)(rules, state, seat))


def _worth(card: Card, state: DurakState) -> float:
    """The longer the stock, the more a trump is worth keeping."""
    plain = card.rank - Rank.SIX
    return plain + 9 + 1.35 * len(state.stock) if card.suit is state.trump else plain


def _price(move: Move, state: DurakState) -> float:
    cards = move.cards
    if len(cards) == 1:
        return _worth(cards[0], state)
    return max([_worth(card, state) for card in cards], default=0)


def _attacking(rules: _Rules, state: DurakState, seat: int) -> _Cost:
    """While there is a stock: lead low cards, several at once, and throw in all but trumps."""
    bout = state.bout

    def cost(move: Move) -> float:
        if move == PASS:
            return 25 - len(state.stock) / 2 - 12 * bout.taken
        return _price(move, state) - (0.1 if bout.attacks else 4.4) * (len(move.cards) - 1)

    return cost


def _finishing(rules: _Rules, state: DurakState, seat: int) -> _Cost:
    """Without a stock, a player who has counted the cards knows what the defender holds."""
    bout, hand, trump = state.bout, state.hands[seat], state.trump
    theirs = state.hands[bout.defender]

    def cost(move: Move) -> float:
        cards = move.cards
        if not cards:
            return 20 - 3 * bout.taken
        if len(cards) == len(hand):
            return -inf
        price = _price(move, state)
        unbeatable = not bout.taken and not all(
            any(rules.beats(answer, card, trump) for answer in theirs) for card in cards
        )
        if bout.attacks:
            return price - 7.5 * unbeatable - 0.1 * len(cards)
        lead = cards[0]
        length = sum([card.suit is lead.suit is not trump for card in hand])
        matched = any(card.rank is lead.rank for card in theirs)
        return price - 7 * (len(cards) - 1) - 14 * unbeatable - 2 * length + 3 * matched

    return cost


def _answering(rules: _Rules, state: DurakState, seat: int) -> _Cost:
    """Beat the best attack card first, cheaply, opening no new rank and breaking no pair."""
    bout, hand, trump, stock = state.bout, state.hands[seat], state.trump, state.stock
    table = bout.cards
    on_table = {card.rank for card in table}
    held = [card.rank for card in hand if card.suit is not trump]
    awaited = () if stock else {card.rank for card in state.hands[bout.attacker]} - on_table
    unbeaten = bout.unbeaten
    if len(unbeaten) > 1:
        unbeaten.sort(key=lambda card: -_worth(card, state))
    hopeless = len(unbeaten) > 1 and not _can_beat_all(rules, state, seat, unbeaten)

    def cost(move: Move) -> float:
        if move == TAKE:
            if not stock:
                return 33 + 1.2 * len(table)
            return 20 + sum([-8 if card.suit is trump else 4.7 for card in table])
        if not move.target:  # a transfer, or a house rule's way out
            return _price(move, state) - 4
        if hopeless or move.target != unbeaten[0]:
            return 100 + _price(move, state)
        card = move.cards[0]
        paired = held.count(card.rank) > (card.suit is not trump)
        if stock:
            return _worth(card, state) + 1.7 * paired - 4 * (card.rank in on_table)
        return _worth(card, state) + 5 * paired + 10 * (card.rank in awaited)

    return cost


def _can_beat_all(rules: _Rules, state: DurakState, seat: int, attacks: Sequence[Card]) -> bool:
    spare = sorted(state.hands[seat], key=lambda card: _worth(card, state))
    for attack in attacks:
        answer = next((card for card in spare if rules.beats(card, attack, state.trump)), None)
        if answer is None:
            return False
        spare.remove(answer)
    return True
