"""How the `strong` bot imagines a deal being played: every seat steers for its bid.

A seat goes by its own cards and those already played. This is a rougher and much quicker
reckoning than the `basic` bot's, and its numbers were tuned by four-seat play against itself.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import exp, sqrt
from typing import Any

from kozyr.game import Card, Cards, Move, Suit
from kozyr_variants.poker.options import Kind
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import HIGH, NONE, Phase, PokerState

_Rules = PokerRules[Any, Any]

_VERBS = {Phase.CALLING: "trump", Phase.BIDDING: "bid", Phase.PLAYING: "play"}
_SMALL_TRUMP = 0.43  # its chance of a trick, however many are higher
_JOKER_KEPT = 0.24  # what it is worth to have one left, where a bid made is worth about 1


def playout(rules: _Rules, state: PokerState, seat: int, moves: Sequence[Move]) -> Move:
    verb = _VERBS[state.phase]
    usual = [move for move in moves if move.verb == verb]
    if len(usual) < 2:
        return (usual or moves)[0]
    if verb == "play":
        return max(usual, key=_Hand(rules, state, seat, state.hands[seat], state.trump).promise)

    seen = rules.cards_seen(state, seat)
    if verb == "bid":
        hand = _Hand(rules, state, seat, seen, state.trump)
        face_down = len(state.hands[seat]) - len(seen)
        tricks = 1.22 * (hand.expected + hand.jokers) + face_down / rules.seats - 0.16
        return min(usual, key=lambda move: abs(int(move.words[0]) - tricks))

    def strength(call: Move) -> float:
        trump = None if call.words[0] == NONE else Suit(call.words[0])
        return _Hand(rules, state, seat, seen, trump).expected

    return max(usual, key=strength)


class _Hand:
    """A seat's cards, each with its chance of taking a trick if it is kept for now."""

    def __init__(
        self, rules: _Rules, state: PokerState, seat: int, cards: Cards, trump: Suit | None
    ) -> None:
        self._rules, self._state, self._seat = rules, state, seat
        higher, suits = _ladders(rules)
        size, others, trick = len(cards), rules.seats - 1, state.trick
        gone = chain(cards, *state.won, [play.card for play in trick])
        out = frozenset(higher).difference(gone)
        self._share = share = size / max(len(out), size * others, 1)  # of them, in one other hand
        self._higher: dict[Card, int] = {}
        self._void: dict[Card, float] = {}  # the chance that one other seat lacks its suit
        self._chances: dict[Card, float] = {}
        self.expected = self._variance = 0.0
        for card in cards:
            if card not in higher:
                continue
            above = self._higher[card] = len(higher[card] & out)
            if card.suit is trump:
                chance = _SMALL_TRUMP + (1 - _SMALL_TRUMP) * (1 - 0.44 * share * others) ** above
            else:
                chance = size / (size + 1.26) * (1 - 0.89 * share * others) ** above
                if trump:
                    void = self._void[card] = (1 - share) ** len(suits[card.suit] & out)
                    chance *= 0.52 * (1 - 0.79 * void)
            self._chances[card] = chance
            self.expected += chance
            self._variance += chance * (1 - chance)
        self.jokers = size - len(self._chances)
        self._best = rules.winning_play(trick, trump) if trick else None

    def promise(self, move: Move) -> float:
        """Roughly, the chance of making the bid after this play."""
        state, card = self._state, move.cards[0]
        wins, later = self._wins(move), self._chances.get(card, 0.0)
        jokers, cost = self.jokers, 0.0
        if move.words:
            jokers, cost = jokers - 1, _JOKER_KEPT
            # Led high it should draw trumps, and led low it should name another suit.
            if not state.trick and (move.words[1] == state.trump) != (move.words[0] == HIGH):
                cost *= 2

        bid = state.bids[self._seat]
        if bid is None or (needed := bid - state.tricks[self._seat]) < 0:
            return later - wins + cost if state.kind is Kind.MISERE else wins - later - cost

        # The tricks still to come are taken to be normally distributed.
        variance = 1.66 * (self._variance - later * (1 - later)) + 0.59
        short = needed - (self.expected - later) + 0.23
        made = wins * _density(short - 1, jokers, variance) if needed else 0
        if needed < len(state.hands[self._seat]):
            made += (1 - wins) * _density(short, jokers, variance)
        return made - cost + 0.01 * (wins - later) + 0.002 * (card.rank if needed else -card.rank)

    def _wins(self, move: Move) -> float:
        """The chance that a play takes this trick."""
        rules, trick, card = self._rules, self._state.trick, move.cards[0]
        if move.words:
            return move.words[0] == HIGH
        if self._best:
            play = rules.play_of(self._seat, move)
            if not rules.beats(play, self._best, trick[0], self._state.trump):
                return 0
        to_play = rules.seats - len(trick) - 1
        follows = not trick or card.suit is trick[0].suit
        overtaken = self._share * to_play * (0.85 if follows else 0.23)
        ruffed = 0.21 * self._void.get(card, 0)
        return (1 - overtaken) ** self._higher[card] * (1 - ruffed) ** to_play


def _density(short: float, jokers: int, variance: float) -> float:
    """How likely a hand is to take `short` more tricks than it should. Jokers can make them up."""
    if jokers and short > 0:
        short = max(short - jokers, 0)
    return exp(-short * short / (2 * variance)) / sqrt(variance)


@lru_cache(maxsize=16)
def _ladders(
    rules: _Rules,
) -> tuple[dict[Card, frozenset[Card]], dict[Suit | None, frozenset[Card]]]:
    """The cards above each card in its suit, and the cards of each suit. Jokers are in neither."""
    suits: dict[Suit | None, frozenset[Card]] = {
        suit: frozenset(rules.in_suit(rules.deck(), suit)) for suit in Suit
    }
    higher = {
        card: frozenset(other for other in cards if other > card)
        for cards in suits.values()
        for card in cards
    }
    return higher, suits
