"""Moves that are made in or out of turn, and how they join the moves that the rules list."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from kozyr.game.moves import Move
from kozyr.game.refusals import Refusal
from kozyr.game.rules import Rules, StateT
from kozyr.game.step import Step

RulesT = TypeVar("RulesT", bound=Rules[Any, Any])


class SideMove(ABC, Generic[RulesT, StateT]):
    """A verb that a seat may use in or out of turn, and that nobody is waited for.

    It takes no turn, makes no other move stale and leaves the clock running. Only its owner learns
    that he has it. Bots make it, and a timeout never does.
    """

    verb: ClassVar[str]
    """The verb of each of its moves, which no other move of the game may have."""

    rules: RulesT
    """The table's rules, with every house rule."""

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    def seats(self, state: StateT) -> Iterable[int]:
        """The seats that might have it now, judged by public facts alone. All, by default."""
        return range(self.rules.seats)

    @abstractmethod
    def moves(self, state: StateT, seat: int) -> Sequence[Move]:
        """What one of those seats can do, in a fixed order. It may depend on his hidden cards."""

    @abstractmethod
    def apply(self, state: StateT, seat: int, move: Move, step: Step) -> StateT:
        """The state after one of those moves."""

    def explain(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        """Why any seat cannot make this unlisted move, judged only by what it can see."""
        return None

    def is_sensible(self, state: StateT, seat: int, move: Move) -> bool:
        """Whether a bot makes this listed move, judged only by what it can see. It always does."""
        return True

    def interrupts(self, before: StateT, after: StateT) -> bool:
        """Whether this one changed what others must decide, and so counts as an ordinary move."""
        return False


def may_act(rules: Rules[Any, Any], state: Any, waiting_for: Sequence[int]) -> tuple[int, ...]:
    """The seats that are not waited for, yet might have a move of either kind."""
    seats = rules.may_act(state)
    if not (sides := rules.house_setup.side_moves):
        return seats
    others = {seat for side in sides.values() for seat in side.seats(state)}
    return (*seats, *sorted(others.difference(seats, waiting_for)))


def has_turn(rules: Rules[Any, Any], state: Any, seat: int) -> bool:
    """Whether the rules may be asked for this seat's ordinary moves."""
    return seat in rules.waiting_for(state) or seat in rules.may_act(state)


def all_moves(rules: Rules[Any, Any], state: Any, seat: int) -> Sequence[Move]:
    """Any seat's legal moves in a game that goes on: the ordinary ones, then its side moves."""
    ordinary = rules.legal_moves(state, seat) if has_turn(rules, state, seat) else ()
    return [*ordinary, *side_moves(rules, state, seat)]


def side_moves(rules: Rules[Any, Any], state: Any, seat: int) -> list[Move]:
    sides = rules.house_setup.side_moves.values()
    return [move for side in sides if seat in side.seats(state) for move in side.moves(state, seat)]


def sensible_side_moves(rules: Rules[Any, Any], state: Any, seat: int) -> list[Move]:
    """Those that a bot in this seat makes."""
    sides = rules.house_setup.side_moves
    moves = side_moves(rules, state, seat)
    return [move for move in moves if sides[move.verb].is_sensible(state, seat, move)]


def apply_move(rules: Rules[Any, Any], state: Any, seat: int, move: Move, step: Step) -> Any:
    """The state after a legal move of either kind."""
    side = rules.house_setup.side_moves.get(move.verb)
    if side is None:
        return rules.apply(state, seat, move, step)
    after = side.apply(state, seat, move, step)
    return after if side.interrupts(state, after) else rules.keep_turn(state, after)
