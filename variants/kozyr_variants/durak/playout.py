"""How the bots play Durak without searching: each move has a cost, and the cheapest is made."""

from collections.abc import Hashable, Sequence
from math import inf
from typing import Any

from msgspec.structs import replace

from kozyr.game import Card, Move, Policy, Rank, without
from kozyr_variants.durak.bot_weights import MORE_PLAYERS, TWO_PLAYERS, Weights
from kozyr_variants.durak.dealing import DealingRules
from kozyr_variants.durak.state import DurakState
from kozyr_variants.durak.tactics import ranking_of

_Rules = DealingRules[Any, Any]

SHORT_ENDGAME = 10  # cards in all the hands

_VERBS = frozenset({"attack", "defend", "take", "pass", "transfer", "show"})
_SHORT_STOCK = 8  # with more cards in it, a game's end says little about one move
_DISTANT_STALL = 12  # bouts
_TRANSFER = -4  # beside the worth of its card
_LAST_RESORT = 1000


class DurakPolicy(Policy):
    """The others' hands in its states are a guess, or else what card counting has shown."""

    def __init__(self, two_players: Weights, more_players: Weights) -> None:
        self._two_players = two_players
        self._more_players = more_players

    def ranked(
        self, rules: _Rules, state: DurakState, seat: int, moves: Sequence[Move]
    ) -> Sequence[Move]:
        weights = self._two_players if state.places.count(None) == 2 else self._more_players
        role = _Defender if seat == state.bout.defender else _Attacker
        player = role(rules, state, seat, weights)
        return sorted(moves, key=player.cost if state.stock else player.cost_in_endgame)

    def effort(self, rules: _Rules, state: DurakState, moves: Sequence[Move]) -> float:
        if len(state.stock) > _SHORT_STOCK:
            return any(move.verb not in _VERBS for move in moves)
        return 5 if sum(map(len, state.hands)) <= SHORT_ENDGAME else 1

    def state_key(self, rules: _Rules, state: DurakState) -> Hashable:
        """Leaves out the order of cards, the number of a later bout, and a distant stall."""
        bout = state.bout
        rest = replace(
            state,
            hands=(),
            discard=(),
            bout=replace(bout, attacks=(), defences=()),
            bouts=min(state.bouts, 1),
            idle_bouts=max(state.idle_bouts, rules.options.stall_bouts - _DISTANT_STALL),
        )
        unbeaten = () if bout.taken else bout.unbeaten
        piles = (*state.hands, bout.attacks, filter(None, bout.defences), unbeaten)
        return rest, *[tuple(sorted(pile)) for pile in piles]


playout = DurakPolicy(TWO_PLAYERS, MORE_PLAYERS)


class _Player:
    def __init__(self, rules: _Rules, state: DurakState, seat: int, weights: Weights) -> None:
        self.state, self.bout, self.hand = state, state.bout, state.hands[seat]
        self.weights = weights
        self._discarded: list[Rank] | None = None
        ranking = ranking_of(rules, state.trump)
        self.trumps, self.heights, self.beaters = ranking.trumps, ranking.heights, ranking.beaters
        self.of_a_rank = ranking.of_a_rank

    def worth(self, card: Card) -> float:
        height, weights, stock = self.heights[card], self.weights, self.state.stock
        if card not in self.trumps:
            return height
        if not stock:
            return weights.end_trump + height
        by_stock = weights.trump_by_stock * len(stock)
        return weights.trump + by_stock + weights.trump_by_height * height

    def discarded_ranks(self) -> list[Rank]:
        if self._discarded is None:
            self._discarded = [card.rank for card in self.state.discard]
        return self._discarded

    def price(self, move: Move) -> float:
        """The worth of the best card that a move gives up."""
        cards = move.cards
        return self.worth(cards[0]) if len(cards) == 1 else max(map(self.worth, cards))


class _Attacker(_Player):
    def cost(self, move: Move) -> float:
        """Lead low, and throw in plain cards, but make no gift of high ones."""
        weights, cards = self.weights, move.cards
        if not cards:
            return weights.passing_on_take if self.bout.taken else weights.passing
        price, more = self.price(move), len(cards) - 1
        if self.bout.attacks:
            return price - 0.1 * more + _LAST_RESORT * (not self.trumps.isdisjoint(cards))
        late = weights.lead_another_late * more + weights.lead_by_suit_late * self._length(move)
        return (
            price
            + weights.lead_another * more
            + late / len(self.state.stock)
            + weights.lead_by_rank_gone * self.discarded_ranks().count(cards[0].rank)
        )

    def cost_in_endgame(self, move: Move) -> float:
        """Play what the defender cannot beat, and go out as soon as possible."""
        weights, bout, cards = self.weights, self.bout, move.cards
        if not cards:
            return weights.end_passing_on_take if bout.taken else weights.end_passing
        kept = {card.rank for card in without(self.hand, cards)}
        if not kept:
            return -inf
        theirs, rank = self.state.hands[bout.defender], cards[0].rank
        unbeatable = not bout.taken and any(self.beaters[c].isdisjoint(theirs) for c in cards)
        cost = self.price(move) - 0.1 * len(cards)
        if len(kept) == 1 and (unbeatable or bout.taken):
            cost += weights.end_next_goes_out
        if bout.attacks:
            return cost + weights.end_throw_unbeatable * unbeatable
        return (
            cost
            + weights.end_lead_unbeatable * unbeatable
            + weights.end_lead_by_suit * self._length(move)
            + weights.end_lead_shared_rank * (rank in [card.rank for card in theirs])
            + weights.end_lead_keeping_rank * (rank in kept)
        )

    def _length(self, move: Move) -> int:
        """How many cards the hand has in the suit of the move's first plain card."""
        for led in move.cards:
            if led not in self.trumps:
                return [card.suit for card in self.hand].count(led.suit)
        return 0


class _Defender(_Player):
    def __init__(self, rules: _Rules, state: DurakState, seat: int, weights: Weights) -> None:
        super().__init__(rules, state, seat, weights)
        self._table = self.bout.cards
        self._on_table = {card.rank for card in self._table}
        self._plain_ranks = [card.rank for card in self.hand if card not in self.trumps]
        self._target = self._first_target()

    def cost(self, move: Move) -> float:
        """Beat cheaply and open no new rank, or else take, more gladly if the cards are good."""
        weights = self.weights
        if not move.cards:
            heights = sum([self.heights[card] for card in self._table])
            cards = self._by_kind(weights.take_plain, weights.take_trump)
            return (
                weights.take
                + cards
                + weights.take_by_height * heights
                + weights.take_by_beaten * (len(self._table) - len(self.bout.attacks))
                + weights.take_by_trumps_held * (len(self.hand) - len(self._plain_ranks))
            )
        if move.target is None or move.target != self._target:
            return self._other_cost(move)
        card = move.cards[0]
        cost = self.worth(card) + weights.defend_from_pair * self._is_paired(card)
        cost += weights.defend_full_bout * (not self.bout.room)
        if card.rank in self._on_table:
            return cost + weights.defend_rank_on_table
        harmless = [*self.discarded_ranks(), *[own.rank for own in self.hand]].count(card.rank)
        known = card.rank in [other.rank for other in self.state.hands[self.bout.attacker]]
        at_large = self.of_a_rank - harmless
        return cost + weights.defend_new_rank * at_large + weights.defend_known_rank * known

    def cost_in_endgame(self, move: Move) -> float:
        """Beat with a card that gives the attacker nothing to throw in."""
        weights = self.weights
        if not move.cards:
            return weights.end_take + self._by_kind(weights.end_take_plain, weights.end_take_trump)
        if move.target is None or move.target != self._target:
            return self._other_cost(move)
        card, on_table = move.cards[0], self._on_table
        cost = self.worth(card) + weights.end_defend_from_pair * self._is_paired(card)
        theirs = self.state.hands[self.bout.attacker]
        throws = [other for other in theirs if other.rank is card.rank or other.rank in on_table]
        if any(other.rank not in on_table for other in throws):
            cost += weights.end_defend_new_rank
        if not self.bout.room:
            return cost + weights.end_defend_full_bout
        if throws:
            kept = without(self.hand, move.cards)
            trouble = any(self.beaters[other].isdisjoint(kept) for other in throws)
            cost += weights.end_defend_into_trouble * trouble
        return cost

    def _other_cost(self, move: Move) -> float:
        """A defence out of order or in vain, a transfer, or a house rule's way out."""
        if move.target:
            return _LAST_RESORT + self.price(move)
        return _TRANSFER + (0 if move.verb == "show" else self.price(move))

    def _by_kind(self, plain: float, trump: float) -> float:
        return sum([trump if card in self.trumps else plain for card in self._table])

    def _is_paired(self, card: Card) -> bool:
        return self._plain_ranks.count(card.rank) > (card not in self.trumps)

    def _first_target(self) -> Card | None:
        """The best attack card, since it has the fewest answers. None if not all can be beaten."""
        unbeaten = self.bout.unbeaten
        if len(unbeaten) > 1:
            unbeaten.sort(key=self._strength, reverse=True)
            spare = sorted(self.hand, key=self._strength)
            for attack in unbeaten:
                answer = next((card for card in spare if card in self.beaters[attack]), None)
                if answer is None:
                    return None
                spare.remove(answer)
        return unbeaten[0] if unbeaten else None

    def _strength(self, card: Card) -> int:
        return -len(self.beaters[card])
