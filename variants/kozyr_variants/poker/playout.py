"""How the `strong` bot imagines a deal being played: every seat steers for its bid.

A seat goes by its own cards, the bids and the cards already played. This is a rougher and much
quicker reckoning than the `basic` bot's.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import exp, sqrt
from typing import Any

from kozyr.game import Card, Cards, Move, Policy, Suit
from kozyr_variants.poker.bot_weights import Weights
from kozyr_variants.poker.options import Kind
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import HIGH, NONE, Phase, PokerState

_Rules = PokerRules[Any, Any]

_VERBS = {Phase.CALLING: "trump", Phase.BIDDING: "bid", Phase.PLAYING: "play"}


class PokerPolicy(Policy):
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def ranked(
        self, rules: _Rules, state: PokerState, seat: int, moves: Sequence[Move]
    ) -> Sequence[Move]:
        verb = _VERBS[state.phase]
        usual = [move for move in moves if move.verb == verb]
        if len(usual) > 1:
            usual.sort(key=self._judge(rules, state, seat), reverse=True)
        if len(usual) < len(moves):  # a house rule's own verbs come last
            usual += [move for move in moves if move.verb != verb]
        return usual

    def _judge(self, rules: _Rules, state: PokerState, seat: int) -> Callable[[Move], float]:
        def hand_with(cards: Cards, trump: Suit | None) -> _Hand:
            return _Hand(rules, state, seat, cards, trump, self._weights)

        if state.phase is Phase.PLAYING:
            return hand_with(state.hands[seat], state.trump).promise
        # If only the others see these cards, they are the redeal's guess at what is left for him.
        seen = rules.cards_seen(state, seat)
        if state.phase is Phase.BIDDING:
            tricks = hand_with(seen, state.trump).tricks_to_bid()
            return lambda bid: -abs(int(bid.words[0]) - tricks)
        return lambda call: (
            hand_with(seen, None if NONE in call.words else Suit(call.words[0])).expected
        )


playout = PokerPolicy(Weights())


class _Hand:
    """A seat's cards, each with its chance of taking a trick if it is kept for now."""

    def __init__(
        self,
        rules: _Rules,
        state: PokerState,
        seat: int,
        cards: Cards,
        trump: Suit | None,
        weights: Weights,
    ) -> None:
        self._rules, self._state, self._seat, self._weights = rules, state, seat, weights
        higher, suits = _higher_cards_and_suits(rules)
        size, others, trick = len(cards), rules.seats - 1, state.trick
        out = frozenset(higher).difference(cards, *state.won, [play.card for play in trick])
        self._share = share = size / max(len(out), size * others, 1)  # of them, in one other hand
        self._higher: dict[Card, int] = {}
        self._void: dict[Card, float] = {}  # the chance that one other seat lacks its suit
        self._chances: dict[Card, float] = {}
        expected = variance = 0.0
        trump_stands = 1 - weights.higher_trump * share * others
        plain_stands = 1 - weights.higher_plain * share * others
        plain_is_led = size / (size + weights.short_hand)
        for card in cards:
            if card not in higher:
                continue
            above = self._higher[card] = len(higher[card] & out)
            suit = rules.suit_of(card)
            if suit is trump:
                chance = weights.any_trump + (1 - weights.any_trump) * trump_stands**above
            else:
                chance = plain_is_led * plain_stands**above
                if trump:
                    void = self._void[card] = (1 - share) ** len(suits[suit] & out)
                    chance *= weights.plain_with_trumps * max(1 - weights.plain_into_void * void, 0)
            self._chances[card] = chance
            expected += chance
            variance += chance * (1 - chance)
        self.expected, self._variance, self._size = expected, variance, size
        self._jokers = size - len(self._chances)
        self._best = rules.winning_play(trick, trump) if trick else None
        wanted = [bid - taken for bid, taken in zip(state.bids, state.tricks, strict=True) if bid]
        self._overclaimed = sum([tricks for tricks in wanted if tricks > 0]) - size

    def tricks_to_bid(self) -> float:
        weights, state, seats = self._weights, self._state, self._rules.seats
        tricks = (state.hand_size - self._size) / seats  # of the cards that it may not look at
        if self._size:
            tricks += weights.bid + weights.bid_by_trick * self.expected
            tricks += weights.bid_by_joker * self._jokers
        bids = [bid for bid in state.bids if bid is not None]
        fair_share = len(bids) * (state.hand_size - tricks) / (seats - 1)
        return tricks + weights.bid_by_claims * (sum(bids) - fair_share)

    def promise(self, move: Move) -> float:
        """Roughly, the chance of making the bid after this play."""
        weights, state, card = self._weights, self._state, move.cards[0]
        wins, later = self._wins(move), self._chances.get(card, 0.0)
        jokers, spent = self._jokers, 0.0
        if move.words:
            jokers, spent = jokers - 1, weights.joker_spent
            # Led high it should draw trumps, and led low it should name another suit.
            if not state.trick and (move.words[1] == state.trump) != (move.words[0] == HIGH):
                spent *= 2

        bid = state.bids[self._seat]
        if bid is None or (needed := bid - state.tricks[self._seat]) < 0:
            return later - wins - spent if state.kind is Kind.MISERE else wins - later + spent

        # The tricks still to come are taken to be normally distributed.
        variance = self._variance - later * (1 - later)
        variance = weights.variance + weights.variance_by_cards * variance
        short = needed - (self.expected - later)
        short += weights.shortfall + weights.shortfall_by_claims * self._overclaimed
        made = wins * _density(short - weights.trick_in_hand, jokers, variance) if needed else 0
        if needed < self._size:
            made += (1 - wins) * _density(short, jokers, variance)
        return made + spent + weights.wins_now * (wins - later) + self._liking(move, needed)

    def _liking(self, move: Move, needed: int) -> float:
        weights, state, card = self._weights, self._state, move.cards[0]
        liking = card.rank * (weights.rank_while_taking if needed else weights.rank_while_ducking)
        if move.words:
            return liking
        if self._rules.suit_of(card) is state.trump:
            return liking if state.trick else liking + weights.trump_led
        if needed:
            return liking
        length = [held.suit for held in self._chances].count(card.suit)
        return liking + weights.suit_length_while_ducking * length

    def _wins(self, move: Move) -> float:
        """The chance that a play takes this trick."""
        rules, weights, trick, card = self._rules, self._weights, self._state.trick, move.cards[0]
        if move.words:
            return move.words[0] == HIGH
        if self._best:
            play = rules.play_of(self._seat, move)
            if not rules.beats(play, self._best, trick[0], self._state.trump):
                return 0
        if not (to_play := rules.seats - len(trick) - 1):
            return 1
        follows = not trick or rules.suit_of(card) is trick[0].suit
        overtaken = self._share * to_play * (weights.overtaken if follows else weights.overtrumped)
        trumped = weights.trumped * self._void.get(card, 0)
        stands: float = max(1 - overtaken, 0) ** self._higher[card] * (1 - trumped) ** to_play
        return weights.ducked * stands


def _density(short: float, jokers: int, variance: float) -> float:
    """How likely a hand is to take `short` more tricks than it should. Jokers can make them up."""
    if jokers and short > 0:
        short = max(short - jokers, 0)
    return exp(-short * short / (2 * variance)) / sqrt(variance)


@lru_cache(maxsize=16)
def _higher_cards_and_suits(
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
