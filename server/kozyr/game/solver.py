"""Exact play of an endgame in which every card is known, through the game's own rules."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from math import inf
from typing import Any

from kozyr.game.bots import Policy
from kozyr.game.chance import Chance
from kozyr.game.moves import Move
from kozyr.game.rules import Rules
from kozyr.game.seed import Seed
from kozyr.game.step import Step

_FIRST_ALLOWANCE = 60.0  # positions, in which to decide one of the seat's moves
_DEEPEST = 300  # choices in one line of play; Python's stack allows about a thousand


def solve(
    rules: Rules[Any, Any], state: Any, seat: int, policy: Policy, give_up: Callable[[int], bool]
) -> Move | None:
    """The move that secures the seat's best place, however its rivals play together.

    Of equally good moves it prefers one that does better if they follow the policy. The answer is
    None if chance still has a part, or once `give_up(moves tried so far)` is true.
    """
    tried = count(1)

    def must_stop() -> bool:
        return give_up(next(tried))

    exact = _Search(rules, seat, policy, must_stop, rivals_follow_policy=False)
    try:
        secured, move = exact.best(state)
    except _UnsolvedError:
        return None
    if secured < 1:
        hopeful = _Search(rules, seat, policy, must_stop, rivals_follow_policy=True)
        with suppress(_UnsolvedError):
            hoped, trap = hopeful.best(state)
            if hoped > secured and exact.after(state, seat, trap, secured, 0) >= secured:
                return trap
    return move


def side_of(rules: Rules[Any, Any], seat: int) -> tuple[int, ...]:
    """The seat and its partners."""
    return next((team for team in rules.seats_by_team() if seat in team), (seat,))


def standing(places: Sequence[int], seat: int, side: Sequence[int]) -> float:
    """The share of its rivals that a seat finished ahead of, less the share ahead of it."""
    own = places[seat]
    rivals = [place for other, place in enumerate(places) if other not in side]
    return sum([(place > own) - (place < own) for place in rivals]) / max(len(rivals), 1)


class SilentStep(Step):
    """A step of an imagined game. Making its events would take much of the time."""

    def __init__(self, seed: str = "") -> None:
        super().__init__(Chance(Seed(seed), (), {}))

    def announce(self, *arguments: Any, **keywords: Any) -> None:
        pass


class _UnsolvedError(Exception):
    pass


class _PostponedError(Exception):
    pass


class _Search:
    """Asks whether a standing can be forced, and lowers the goal until it can (MTD)."""

    def __init__(
        self,
        rules: Rules[Any, Any],
        seat: int,
        policy: Policy,
        give_up: Callable[[], bool],
        *,
        rivals_follow_policy: bool,
    ) -> None:
        self._rules = rules
        self._seat = seat
        self._side = side_of(rules, seat)
        self._policy = policy
        self._give_up = give_up
        self._rivals_follow_policy = rivals_follow_policy
        self._step = SilentStep()
        self._allowance = inf
        self._bounds: dict[Hashable, tuple[float, float]] = {}

    def best(self, state: Any) -> tuple[float, Move]:
        """The best standing that the seat can force, and a move that does."""
        moves = self._policy.ranked(self._rules, state, self._seat, self._moves(state, self._seat))
        goal = 1.0
        while goal > -1:
            at_most = -1.0
            for move, value in self._decide(state, moves, goal):
                if value >= goal:
                    return goal, move
                at_most = max(at_most, value)
            goal = at_most
        return goal, moves[0]

    def _decide(
        self, state: Any, moves: Sequence[Move], goal: float
    ) -> Iterator[tuple[Move, float]]:
        """Each move with its bound, the quickest first, so that a hard one hides no easy win."""
        undecided, allowance = deque(moves), _FIRST_ALLOWANCE
        while undecided:
            move = undecided.popleft()
            self._allowance = allowance = allowance * 1.2
            try:
                value = self.after(state, self._seat, move, goal, 0)
            except _PostponedError:  # what it has proved so far is kept for its next try
                undecided.append(move)
            else:
                self._allowance = inf
                yield move, value

    def after(self, state: Any, mover: int, move: Move, goal: float, depth: int) -> float:
        """A bound on the standing after a move: a floor if it reaches `goal`, else a ceiling."""
        rules = self._rules
        while True:
            state = rules.apply(state, mover, move, self._step)
            if self._step.chance.draws or depth > _DEEPEST or self._give_up():
                raise _UnsolvedError
            if result := rules.result(state):
                return standing(result.places, self._seat, self._side)
            mover = rules.waiting_for(state)[0]
            moves = self._moves(state, mover)
            if len(moves) > 1:
                break
            move = moves[0]

        key = self._policy.state_key(rules, state)
        low, high = self._bounds.get(key, (-1.0, 1.0))
        if low >= goal or high < goal:
            return low if low >= goal else high
        self._allowance -= 1
        if self._allowance < 0:
            raise _PostponedError
        ours = mover in self._side
        bound = -1.0 if ours else 1.0
        moves = self._policy.ranked(rules, state, mover, moves)
        if self._rivals_follow_policy and not ours:
            moves = moves[:1]
        for move in moves:
            value = self.after(state, mover, move, goal, depth + 1)
            bound = max(bound, value) if ours else min(bound, value)
            if (bound >= goal) is ours:
                break
        self._bounds[key] = (bound, high) if bound >= goal else (low, bound)
        return bound

    def _moves(self, state: Any, mover: int) -> Sequence[Move]:
        return self._rules.sensible_moves(state, mover, self._rules.legal_moves(state, mover))
