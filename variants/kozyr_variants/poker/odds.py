"""A bot's rough chances of taking tricks, from the cards that it has not seen."""

from collections.abc import Iterable
from math import comb, prod

from kozyr.game import Card, Cards, Suit
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import Play, Trick

_JOKER_IS_USED = 0.3  # the chance that its holder spends a joker on a given trick
_OUTLASTS = 0.6  # that a guarded card outlasts one higher card
_RUFFS = 0.45  # that a small trump takes a trick anyway


class Odds:
    def __init__(self, rules: PokerRules, hand: Cards, unseen: Cards, trump: Suit | None) -> None:
        self._rules = rules
        self._hand = hand
        self._trump = trump
        self._suits = {suit: rules.in_suit(unseen, suit) for suit in Suit}
        self._jokers = len(rules.jokers.intersection(unseen))
        self._unseen = max(len(unseen), len(hand))

    def now(self, trick: Trick) -> float:
        """The chance that the last play of this unfinished trick takes it."""
        rules, lead, mine = self._rules, trick[0], trick[-1]
        if rules.winning_play(trick, self._trump) is not mine:
            return 0

        def holds_better(suit: Suit | None) -> float:
            plays = [Play(-1, card, suit) for card in self._suits[suit]] if suit else []
            return self._holds_any(sum(rules.beats(p, mine, lead, self._trump) for p in plays))

        void = 1 - self._holds_any(len(self._suits[lead.suit])) if lead.suit else 0
        beaten = holds_better(lead.suit) + void * holds_better(self._trump)
        spared = (1 - beaten) * (1 - _JOKER_IS_USED * self._holds_any(self._jokers))
        return spared ** (rules.seats - len(trick))

    def later(self, card: Card, suit: Suit) -> float:
        """The chance that a card of the hand, kept for now, takes a trick in the end."""
        own = self._rules.in_suit(self._hand, suit)
        guards = sum(other < card for other in own)
        ahead = len(own) - guards - 1
        higher = sum(other > card for other in self._suits[suit])
        dealt = min(1, (self._rules.seats - 1) * len(self._hand) / self._unseen)
        chance = sum(
            _binomial(live, higher, dealt) * _OUTLASTS**live * self._stands(suit, ahead + live)
            for live in range(min(guards, higher) + 1)
        )
        if suit is self._trump:
            return chance + (1 - chance) * _RUFFS
        # In a short hand its suit may never be led.
        return chance * len(self._hand) / (len(self._hand) + 1)

    def _stands(self, suit: Suit, rounds_before: int) -> float:
        """The chance that nobody trumps this round of a suit."""
        if self._trump is None or self._trump is suit:
            return 1
        cards, share = len(self._suits[suit]), len(self._hand) / self._unseen
        void = sum(_binomial(held, cards, share) for held in range(min(rounds_before, cards) + 1))
        trumps = self._holds_any(len(self._suits[self._trump]))
        return (1 - void * trumps) ** (self._rules.seats - 1)

    def _holds_any(self, cards: int) -> float:
        """The chance that one opponent holds at least one of so many unseen cards."""
        draws = range(len(self._hand))
        return 1 - prod(max(0, 1 - cards / (self._unseen - drawn)) for drawn in draws)


def spread(chances: Iterable[float]) -> list[float]:
    """The chance of each number of tricks, from the chance of each card."""
    odds = [1.0]
    for chance in chances:
        pairs = zip([*odds, 0], [0, *odds], strict=True)
        odds = [missed * (1 - chance) + taken * chance for missed, taken in pairs]
    return odds


def _binomial(hits: int, tries: int, chance: float) -> float:
    return comb(tries, hits) * chance**hits * (1 - chance) ** (tries - hits)
