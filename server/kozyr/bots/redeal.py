"""Deals the unseen cards afresh, so that the game so far would have looked the same to a seat.

A redeal is a replay: the blanks in the seat's memory are filled at random and the moves are made
again through the rules. It stands only if each was legal and showed the seat just what it saw.
When one fails, the rules are asked which cards were to blame, and later redeals keep those away.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Any

from kozyr.bots.memory import Memory, Order, SecretMove, Turn, cards_of
from kozyr.bots.shuffling import exchanged, shuffled_avoiding
from kozyr.game import Card, Cards, Chance, Deal, Move, Seed, Step
from kozyr.game.views import view_event, view_scene

Slot = tuple[int, int]
"""Where a card came from: which shuffle, and its position there."""

_INQUIRIES = 3  # into one turn; what they cannot explain is left to trial and error
_NO_SEED = Seed("")
_NO_CARDS: frozenset[Card] = frozenset()


class MismatchError(Exception):
    """With these cards, the game would have looked different."""


class Redealer:
    def __init__(self, memory: Memory, random: Random) -> None:
        self._memory = memory
        self._random = random
        self._barred: defaultdict[Slot, set[Card]] = defaultdict(set)
        self._inquiries = Counter[int]()

    def attempt(self) -> Any | None:
        """A state that fits all that the seat has seen, or None if this try did not."""
        memory = self._memory
        chance = _Rechance(self._barred, self._random)
        state = memory.before
        for index, turn in enumerate(memory.turns):
            try:
                state = self._repeat(turn, state, chance)
            except MismatchError:
                if not turn.draws and self._inquiries[index] < _INQUIRIES:
                    self._inquiries[index] += 1
                    self._inquire(turn, state, chance)
                return None
        rules, seat = memory.rules, memory.seat
        if view_scene(rules.scene(state), seat) != memory.view:
            return None
        if memory.legal_moves and tuple(rules.legal_moves(state, seat)) != memory.legal_moves:
            return None
        return state

    def _repeat(self, turn: Turn, state: Any, chance: "_Rechance") -> Any:
        rules, viewer = self._memory.rules, self._memory.seat
        chance.script = iter(turn.draws)
        step = Step(chance)
        if turn.move is None:
            state = rules.start(step)
        else:
            move = _find(turn.move, rules.legal_moves(state, turn.seat), chance.slots)
            state = rules.apply(state, turn.seat, move, step)
        if (
            step.disclosures != turn.disclosures
            or rules.waiting_for(state) != turn.waiting_for
            or [view_event(event, viewer) for event in step.events] != turn.events
        ):
            raise MismatchError
        return state

    def _inquire(self, turn: Turn, state: Any, chance: "_Rechance") -> None:
        """Find the zone whose unseen cards spoilt this turn, and bar each card that would."""
        unseen = sorted(chance.unseen)
        zones = [zone for zone in self._memory.rules.scene(state).zones if not zone.mirror]
        for zone in sorted(zones, key=lambda zone: zone.seat != turn.seat):
            hidden = [card for card in zone.cards if card in chance.unseen]
            if not hidden:
                continue
            # Copies of one harmless card stand in for the rest while each card is tried.
            for harmless in unseen:
                stand_ins = dict.fromkeys(hidden, harmless)
                if self._fits(turn, state, stand_ins, chance):
                    break
            else:
                continue
            for card in unseen:
                if not self._fits(turn, state, {**stand_ins, hidden[0]: card}, chance):
                    for held in hidden:
                        self._barred[chance.slots[held]].add(card)
            return

    def _fits(self, turn: Turn, state: Any, swaps: dict[Card, Card], chance: "_Rechance") -> bool:
        try:
            self._repeat(turn, exchanged(state, swaps), chance)
        except Exception:  # the rules never promised to cope with copies of a card
            return False
        return True


def _find(made: Move | SecretMove, legal: Iterable[Move], slots: Mapping[Card, Slot]) -> Move:
    if isinstance(made, Move):
        for move in legal:
            if move == made:
                return move
        raise MismatchError
    fitting = [
        move
        for move in legal
        if (move.verb, move.words, len(cards_of(move))) == (made.verb, made.words, made.count)
        and made.including.issubset(cards_of(move))
        and made.excluding.isdisjoint(cards_of(move))
    ]
    if not fitting:
        raise MismatchError
    # Always the same slots, so that what is learnt about a slot holds for the next redeal too.
    return min(fitting, key=lambda move: sorted(slots.get(card, ()) for card in cards_of(move)))


class _Rechance(Chance):
    """Draws as the seat remembers, with random cards in the blanks."""

    def __init__(self, barred: Mapping[Slot, set[Card]], random: Random) -> None:
        super().__init__(_NO_SEED, (), {})
        self._barred = barred
        self._random = random
        self._shuffles = 0
        self.script: Iterator[Order | int] = iter(())
        self.slots: dict[Card, Slot] = {}
        self.unseen: set[Card] = set()

    def deal(self, deck: Iterable[Card], *, seats: int, dealer: int, each: int) -> Deal:
        cards = self.shuffle(deck)
        hands = tuple([cards[seat * each : (seat + 1) * each] for seat in range(seats)])
        return Deal(hands, cards[seats * each :])

    def shuffle(self, cards: Iterable[Card], purpose: str = "shuffle") -> Cards:
        order, given = next(self.script, None), set(cards)
        if not isinstance(order, tuple) or len(order) != len(given):
            raise MismatchError
        number = self._shuffles = self._shuffles + 1
        spare = sorted(given.difference(order))
        barred = [
            self._barred.get((number, position), _NO_CARDS)
            for position, card in enumerate(order)
            if card is None
        ]
        filling = shuffled_avoiding(spare, barred, self._random)
        if filling is None:
            raise MismatchError
        blanks = iter(filling)
        shuffled = tuple([card or next(blanks) for card in order])
        self.slots.update({card: (number, position) for position, card in enumerate(shuffled)})
        self.unseen = self.unseen.difference(given).union(spare)
        return shuffled

    def lot(self, among: int, purpose: str = "lot") -> int:
        number = next(self.script, None)
        if not isinstance(number, int) or number >= among:
            raise MismatchError
        return number
