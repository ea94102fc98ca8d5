"""Deals the unseen cards afresh, so that the game so far would have looked the same to a seat.

A redeal is a replay: the blanks in the seat's memory are filled at random and the moves are made
again through the rules. It stands only if each was legal and showed the seat just what it saw.
When one fails, the rules are asked which cards caused it, and later redeals keep those away.
A redeal that makes the others' bids, takes and passes look odd is less likely to be kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from kozyr.bots.memory import UNKNOWN_LOT, Memory, Order, SecretMove, Turn
from kozyr.bots.shuffling import CardKey, exchanged, exchanged_by, filled, shuffled_avoiding
from kozyr.bots.twins import has_twins
from kozyr.game import Card, Cards, Chance, Deal, Move, Seed, Step, without
from kozyr.game.bots import Playout
from kozyr.game.cards import copy_of
from kozyr.game.moves import cards_of
from kozyr.game.side_moves import all_moves, apply_move
from kozyr.game.views import view_event, view_scene

Slot = tuple[int, int]
"""Where a card came from: which shuffle, and its position there."""

_DIAGNOSES = 3  # of one turn; what they cannot explain is left to trial and error
_ODD_CHOICE = 0.25  # how likely a choice is beside the policy's, for each step that it is off by
_NO_SEED = Seed("")
_NO_CARDS: frozenset[Card] = frozenset()


class MismatchError(Exception):
    """With these cards, the game would have looked different."""


class Redealer:
    """With a `policy`, it takes the other seats to choose much as that would.

    A `hasty` one does not ask whether the others' open moves were legal, so it misses a void suit.
    """

    def __init__(
        self, memory: Memory, random: Random, policy: Playout | None = None, *, hasty: bool = False
    ) -> None:
        self._hasty = hasty
        self._twins = has_twins(memory.rules)
        self._memory = memory
        self._random = random
        self._policy = policy
        self._barred: defaultdict[Slot, set[Card]] = defaultdict(set)
        self._diagnoses = Counter[int]()
        self._likeliest = 0.0  # of the redeals so far
        choices = {
            index: turn.move
            for index, turn in enumerate(memory.turns)
            if index and turn.seat != memory.seat
            if isinstance(turn.move, Move) and not turn.move.cards
        }
        # Older ones say little about the cards still held, and each makes a redeal harder to find.
        self._telling = dict(list(choices.items())[-memory.rules.seats - 1 :])

    def attempt(self) -> Any | None:
        """A state that fits all that the seat has seen, or None if this try did not."""
        memory = self._memory
        rules, seat = memory.rules, memory.seat
        chance = _ScriptedChance(self._barred, self._random, self._twins)
        try:
            state = self._first_state(chance)
        except MismatchError:
            return None
        likelihood, needed = 1.0, self._random.random() * self._likeliest
        for index, turn in enumerate(memory.turns):
            if index in self._telling:
                likelihood *= self._likelihood(state, turn.seat, self._telling[index])
                if likelihood < needed:
                    return None
            try:
                state = self._repeat(turn, state, chance)
            except MismatchError:
                if not (turn.draws or self._hasty) and self._diagnoses[index] < _DIAGNOSES:
                    self._diagnoses[index] += 1
                    self._bar_causes(turn, state, chance)
                return None
        if view_scene(rules.scene(state), seat) != memory.view:
            return None
        if memory.legal_moves and tuple(rules.legal_moves(state, seat)) != memory.legal_moves:
            return None
        self._likeliest = max(self._likeliest, likelihood)
        return state

    def _first_state(self, chance: "_ScriptedChance") -> Any:
        """The state before the remembered turns, with random cards for its placeholders."""
        shuffles, swaps = self._memory.shuffles, dict[Card, Card]()
        chance.script = iter([shuffle.order for shuffle in shuffles])
        for shuffle in shuffles:
            cards = chance.shuffle([swaps.get(card, card) for card in shuffle.cards])
            swaps.update(zip(shuffle.cards, cards, strict=True))
        return exchanged(self._memory.before, swaps) if swaps else self._memory.before

    def _likelihood(self, state: Any, seat: int, made: Move) -> float:
        """How likely the seat was to make this move with these cards, where 1 is the most."""
        rules = self._memory.rules
        if not self._policy or made.verb in rules.house_setup.side_moves:
            return 1
        moves = rules.sensible_moves(state, seat, rules.legal_moves(state, seat))
        if len(moves) < 2 or made not in moves:
            return 1
        return _ODD_CHOICE ** _distance(made, self._policy(rules, state, seat, moves))

    def _repeat(self, turn: Turn, state: Any, chance: "_ScriptedChance") -> Any:
        made = turn.move
        if made is None or (self._hasty and isinstance(made, Move)):
            return self._make(turn, made, state, chance)
        fitting = _fitting(made, self._moves(state, turn.seat), chance)
        if len(fitting) > 1:
            rules, policy = self._memory.rules, self._policy
            usual = policy(rules, state, turn.seat, fitting) if policy else None
            weights = [_ODD_CHOICE ** _distance(move, usual) if usual else 1 for move in fitting]
            first = self._random.choices(fitting, weights)[0]
            self._random.shuffle(fitting)
            fitting.sort(key=lambda move: move != first)
        for move in fitting:
            with suppress(MismatchError):
                return self._make(turn, move, state, chance)
        raise MismatchError

    def _make(self, turn: Turn, move: Move | None, state: Any, chance: "_ScriptedChance") -> Any:
        memory = self._memory
        rules, viewer = memory.rules, memory.seat
        chance.script = iter(turn.draws)
        step = Step(chance)
        if move is None:
            position = memory.position
            state = rules.start(step) if position is None else rules.start_at(position, step)
        else:
            state = apply_move(rules, state, turn.seat, move, step)
        if (
            step.disclosures != turn.disclosures
            or rules.waiting_for(state) != turn.waiting_for
            or [view_event(event, viewer) for event in step.events] != turn.events
        ):
            raise MismatchError
        return state

    def _moves(self, state: Any, seat: int) -> Sequence[Move]:
        rules = self._memory.rules
        if rules.house_setup.side_moves:
            return all_moves(rules, state, seat)
        return rules.legal_moves(state, seat)

    def _bar_causes(self, turn: Turn, state: Any, chance: "_ScriptedChance") -> None:
        """Find the zone whose unseen cards made this turn fail, and bar each card that would."""
        unseen = sorted(set(chance.unseen.values()))
        zones = [zone for zone in self._memory.rules.scene(state).zones if not zone.mirror]
        for zone in sorted(zones, key=lambda zone: zone.seat != turn.seat):
            hidden = [card for card in zone.cards if chance.key(card) in chance.unseen]
            if not hidden:
                continue
            # Copies of one harmless card stand in for the rest while each card is tried.
            for harmless in unseen:
                stand_ins = dict.fromkeys(map(chance.key, hidden), harmless)
                if self._fits(turn, state, stand_ins, chance):
                    break
            else:
                continue
            for card in unseen:
                if not self._fits(turn, state, {**stand_ins, chance.key(hidden[0]): card}, chance):
                    for held in hidden:
                        self._barred[chance.slots[chance.key(held)]].add(card)
            return

    def _fits(
        self, turn: Turn, state: Any, swaps: dict[int, Card], chance: "_ScriptedChance"
    ) -> bool:
        try:
            self._repeat(turn, exchanged_by(chance.key, state, swaps), chance)
        except Exception:  # the rules never promised to cope with copies of a card
            return False
        return True


def _distance(one: Move, other: Move) -> int:
    """How far apart two numbers are, as in bids. Any other two moves are 1 apart."""
    numbers = [int(word) for word in (*one.words, *other.words) if word.isdecimal()]
    if one.verb == other.verb and len(numbers) == 2:
        return abs(numbers[0] - numbers[1])
    return int(one != other)


def _fitting(
    made: Move | SecretMove, legal: Iterable[Move], chance: "_ScriptedChance"
) -> list[Move]:
    """The legal moves that it may have been: one for each thing that may have been said."""
    if isinstance(made, Move):
        return [move for move in legal if move == made]
    fitting = [
        move
        for move in legal
        if made.said in (None, (move.verb, move.words))
        and len(cards_of(move)) == made.count
        and made.including.issubset(cards_of(move))
        and made.excluding.isdisjoint(cards_of(move))
    ]
    # Always the same slots, so that what is learnt about a slot holds for the next redeal too.
    fitting.sort(
        key=lambda move: sorted([chance.slots.get(chance.key(c), ()) for c in cards_of(move)])
    )
    return list({(move.verb, move.words): move for move in reversed(fitting)}.values())[::-1]


class _ScriptedChance(Chance):
    """Draws as the seat remembers, with random cards in the blanks."""

    def __init__(self, barred: Mapping[Slot, set[Card]], random: Random, twins: bool) -> None:
        super().__init__(_NO_SEED, (), {})
        self._twins = twins
        self.key: CardKey = id if twins else int
        self._barred = barred
        self._random = random
        self._shuffles = 0
        self.script: Iterator[Order | int] = iter(())
        self.slots: dict[int, Slot] = {}  # by a card's key
        self.unseen: dict[int, Card] = {}  # likewise

    def deal(self, deck: Iterable[Card], *, seats: int, dealer: int, each: int) -> Deal:
        cards = self.shuffle(deck)
        hands = tuple([cards[seat * each : (seat + 1) * each] for seat in range(seats)])
        return Deal(hands, cards[seats * each :])

    def shuffle(self, cards: Iterable[Card], purpose: str = "shuffle") -> Cards:
        order, given = next(self.script, None), tuple(cards)
        if not isinstance(order, tuple) or len(order) != len(given):
            raise MismatchError
        number = self._shuffles = self._shuffles + 1
        spare = sorted(without(given, filter(None, order)))
        if self._twins:
            spare = list(map(copy_of, spare))
        barred = [
            self._barred.get((number, position), _NO_CARDS)
            for position, card in enumerate(order)
            if card is None
        ]
        filling = shuffled_avoiding(spare, barred, self._random)
        if filling is None:
            raise MismatchError
        shuffled = filled(order, filling)
        self.slots.update({self.key(card): (number, at) for at, card in enumerate(shuffled)})
        for card in given:
            self.unseen.pop(self.key(card), None)
        self.unseen.update({self.key(card): card for card in spare})
        return shuffled

    def lot(self, among: int, purpose: str = "lot") -> int:
        number = next(self.script, None)
        if not isinstance(number, int) or number >= among:
            raise MismatchError
        return self._random.randrange(among) if number == UNKNOWN_LOT else number
