"""How the `strong` bot imagines a deal being played: every seat steers for its bid."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from kozyr.game import Move, Suit
from kozyr_variants.poker.options import Kind
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import HIGH, NONE, Phase, PokerState

_Rules = PokerRules[Any, Any]

P = [0.6, 0.45, 1.0, 0.8, 0.8, 0.3, 1.0, 0.9, 0.1, 0.0, 0.0, 0.3, 1.0]


def playout(rules: _Rules, state: PokerState, seat: int, moves: Sequence[Move]) -> Move:
    verb = "play" if state.phase is Phase.PLAYING else "bid"
    if state.phase is Phase.CALLING:
        verb = "trump"
    # A house rule's own verbs are left for the search to try.
    known = [move for move in moves if move.verb == verb]
    if len(known) < 2:
        return (known or moves)[0]
    if verb == "play":
        return min(known, key=_Hand(rules, state, seat, state.hands[seat], state.trump).miss)

    seen = rules.cards_seen(state, seat)
    if verb == "bid":
        unseen = len(state.hands[seat]) - len(seen)
        hand = _Hand(rules, state, seat, seen, state.trump)
        tricks = hand.expected + P[7] * hand.jokers + unseen / rules.seats + P[8]
        return min(known, key=lambda move: abs(int(move.words[0]) - tricks))

    def strength(call: Move) -> float:
        trump = None if call.words[0] == NONE else Suit(call.words[0])
        return _Hand(rules, state, seat, seen, trump).expected

    return max(known, key=strength)


class _Hand:
    def __init__(self, rules, state, seat, cards, trump) -> None:
        self.rules, self.state, self.seat = rules, state, seat
        higher, self.suits = _ladder(rules)
        self.out = out = higher.keys() - chain(cards, *state.won, [p.card for p in state.trick])
        size = len(cards)
        self.share = share = size / max(len(out), size * (rules.seats - 1), 1)
        survives = 1 - P[0] * share * (rules.seats - 1)
        plain = size / (size + P[2]) * (P[3] if trump else 1)
        self.above = above = {card: len(higher[card] & out) for card in cards if card in higher}
        self.chances = chances = {
            card: P[1] + (1 - P[1]) * survives**count
            if card.suit is trump
            else plain * survives**count
            for card, count in above.items()
        }
        self.expected = sum(chances.values())
        self.jokers = size - len(chances)
        bid = state.bids[seat]
        if bid is None:
            self.needs = -size if state.kind is Kind.MISERE else size + 1
        else:
            self.needs = bid - state.tricks[seat]
            if self.needs < 0:
                self.needs = size + 1
        self.best = rules.winning_play(state.trick, trump) if state.trick else None

    def miss(self, move: Move) -> float:
        card, state, rules = move.cards[0], self.state, self.rules
        trick, trump = state.trick, state.trump
        later = self.chances.get(card, 0)
        jokers = self.jokers
        extra = 0.0
        if move.words:
            wins = float(move.words[0] == HIGH)
            jokers -= 1
            extra = P[11]
            if not trick and (move.words[1] == trump) != wins:
                extra += 0.3
        elif self.best and not rules.beats(
            rules.play_of(self.seat, move), self.best, trick[0], trump
        ):
            wins = 0
        else:
            left = rules.seats - len(trick) - 1
            wins = 1.0
            if left:
                led = trick[0].suit if trick else card.suit
                risk = min(1, self.share * left * P[6]) * (1 if card.suit is led else P[5])
                wins = (1 - risk) ** self.above[card]
                if trump and card.suit is not trump:
                    void = (1 - self.share) ** len(self.suits[card.suit] & self.out)
                    wins *= (1 - min(1, P[4] * void)) ** left
        short = self.needs - wins - (self.expected - later) - P[9]
        if short > 0:
            short = max(short - jokers, 0)
        return (
            short * short
            + P[12] * (wins * (1 - wins) - later * (1 - later))
            + extra
            + P[10] * later
        )


@lru_cache(maxsize=16)
def _ladder(rules: _Rules):
    suits = {suit: frozenset(rules.in_suit(rules.deck(), suit)) for suit in Suit}
    higher = {
        card: frozenset(other for other in cards if other > card)
        for cards in suits.values()
        for card in cards
    }
    return higher, suits
