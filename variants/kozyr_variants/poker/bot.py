"""The `basic` bot: it bids what its cards are worth, then steers for exactly that many tricks."""

from collections.abc import Callable, Sequence
from typing import cast

from kozyr.game import Card, Cards, Move, Sight, Suit, without
from kozyr.game.tricks import put
from kozyr_variants.poker.odds import Odds, spread
from kozyr_variants.poker.options import Kind
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import NONE, Play, Trick

_SPARE_TRICK = 0.06  # what a trick is worth, where a bid made is worth 1
_AMBITION = 0.25  # what each trick adds to a bid made, where the rules cannot be asked
_KINDS = {kind.value: kind for kind in Kind}


def basic_bot(sight: Sight) -> Move:
    # A house rule's own verbs are used only when nothing else is legal.
    moves = [move for move in sight.legal_moves if move.verb in _JUDGES]
    if len(moves) < 2:
        return (moves or sight.legal_moves)[0]
    player = _Player(sight)
    return max(moves, key=lambda move: _JUDGES[move.verb](player, move))


class _Player:
    def __init__(self, sight: Sight) -> None:
        self.rules = rules = cast("PokerRules", sight.rules)
        self.seat = sight.seat
        self.view = view = sight.view
        self.trump = _suit(view.facts.get("trump"))
        in_play = without(rules.deck(), _shown_this_deal(sight))
        self.hand = view.cards_in("hand", sight.seat) or self._guess_hand(in_play)
        self.unseen = without(in_play, self.hand)
        self.odds = Odds(rules, self.hand, self.unseen, self.trump)
        self.chances = self._chances(self.odds)

    def judge_call(self, move: Move) -> float:
        odds = Odds(self.rules, self.hand, self.unseen, _suit(move.words[0]))
        return sum(self._chances(odds).values())

    def judge_bid(self, move: Move) -> float:
        bid = int(move.words[0])
        if not self.hand:  # in the dark, every seat can expect an even share
            return -abs(bid - int(self.view.facts["cards"]) / self.rules.seats)
        return self._prospects(self.hand, lambda tricks: self._points(bid, tricks))

    def judge_play(self, move: Move) -> float:
        wins = self.odds.now((*self._trick(), self.rules.play_of(self.seat, move)))
        rest = without(self.hand, move.cards)
        if_won = self._prospects(rest, lambda tricks: self._worth(tricks + 1))
        return wins * if_won + (1 - wins) * self._prospects(rest, self._worth)

    def _guess_hand(self, in_play: Cards) -> Cards:
        """A typical hand of the cards that are left, if it sees the others' and not its own."""
        if not (others := self.view.cards_in("hand")):
            return ()
        suit_of, size = self.rules.suit_of, int(self.view.facts["cards"])
        left = sorted(
            without(in_play, others),
            key=lambda card: (suit_of(card) is None, suit_of(card) is self.trump, card),
        )
        return tuple([left[(2 * at + 1) * len(left) // (2 * size)] for at in range(size)])

    def _points(self, bid: int, tricks: int) -> float:
        """What the rules give for taking so many tricks on this bid."""
        facts, seats = self.view.facts, self.rules.seats
        try:
            state = self.rules.state_type(
                totals=self.view.scores,
                deal=int(facts["deal"]),
                set=int(facts["set"]),
                hand_size=int(facts["cards"]),
                kind=_KINDS.get(facts["kind"], facts["kind"]),
                dealer=int(facts["dealer"]),
                trump=self.trump,
                hands=((),) * seats,
                won=((),) * seats,
                bids=put((0,) * seats, self.seat, bid),
                tricks=put((0,) * seats, self.seat, tricks),
            )
            points = self.rules.points(state, self.seat)
        except Exception:  # a house rule may score by more than this state has
            return (tricks == bid) * (1 + _AMBITION * bid)
        return -points if self.rules.low_scores_win else points

    def _worth(self, more: int) -> float:
        """How good it is to take so many more tricks in this deal."""
        own = self.view.players[self.seat]
        if "bid" not in own:
            return -more if self.view.facts["kind"] == Kind.MISERE else more
        return (int(own["tricks"]) + more == int(own["bid"])) + _SPARE_TRICK * more

    def _prospects(self, cards: Sequence[Card], worth: Callable[[int], float]) -> float:
        """The worth to expect from these cards. Each joker takes a trick only if that helps."""
        chances = [self.chances[card] for card in cards if card in self.chances]
        jokers = len(cards) - len(chances)
        worths = [worth(tricks) for tricks in range(len(cards) + 1)]
        odds = enumerate(spread(chances))
        return sum(chance * max(worths[tricks : tricks + jokers + 1]) for tricks, chance in odds)

    def _chances(self, odds: Odds) -> dict[Card, float]:
        suits = {card: self.rules.suit_of(card) for card in self.hand}
        return {card: odds.later(card, suit) for card, suit in suits.items() if suit}

    def _trick(self) -> Trick:
        plays = []
        for zone in self.view.zones:
            if zone.name == "trick":
                card, call = zone.cards[0], zone.facts.get("call")
                suit = _suit(zone.facts.get("suit")) if call else self.rules.suit_of(card)
                plays.append(Play(zone.seat or 0, card, suit, call))
        return tuple(plays)


_JUDGES = {"trump": _Player.judge_call, "bid": _Player.judge_bid, "play": _Player.judge_play}


def _shown_this_deal(sight: Sight) -> list[Card]:
    """The cards that are out of the game: those played, and one turned from the stock."""
    shown: list[Card] = []
    for event in reversed(sight.history):
        if event.kind == "deal_started":
            break
        turned_in_hand = (
            event.kind == "trump_turned" and event.source and event.source.name == "hand"
        )
        leaves = event.destination and event.destination.name not in ("hand", "won")
        if leaves and not turned_in_hand:
            shown += event.cards
    return shown


def _suit(fact: str | None) -> Suit | None:
    return None if fact is None or fact == NONE else Suit(fact)
