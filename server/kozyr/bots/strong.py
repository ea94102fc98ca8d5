"""The `strong` bot: it redeals the unseen cards, then solves the endgame or compares playouts."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from math import inf
from random import Random
from typing import Any

from msgspec import Struct

from kozyr.bots.memory import Memory, Observer
from kozyr.bots.playouts import Playouts
from kozyr.bots.redeal import Redealer
from kozyr.bots.search import search
from kozyr.game import Move, Policy, Rules, solve
from kozyr.game.bots import Playout
from kozyr.plugins.watchdog import TimeLimit

THINK_MS = 200
PLAYOUTS = 400

_MOST_FAILURES = 150  # redeals in a row that did not fit, before the search uses those it has
_REDEALS_TO_DEDUCE = 10  # if so many are all alike, the hidden cards are taken to be known
_SOLVER_MOVES = 30  # that it may try in place of each playout
_SOLVER_SHARE = 0.85  # of the time, so that some is left for playouts if it fails


class Budget(Struct, frozen=True):
    """How much search one move gets. Only a limit of time makes the choice unrepeatable."""

    playouts: int = PLAYOUTS
    cpu_seconds: float = THINK_MS / 1000
    wall_seconds: float = inf


def strong_move(
    observer: Observer, moves: Sequence[tuple[int, Move]], budget: Budget, random: Random
) -> Move | None:
    """The observer's choice after these moves, or None if no redeal was found that fits them."""
    memory = observer.remember(moves)
    rules, seat, policy = memory.rules, memory.seat, observer.setup.variant.playout
    with _Timer(budget) as timer:
        redeals = _redeals(Redealer(memory, random, policy), timer)
        if (state := next(redeals, None)) is None:
            return None
        choices = rules.sensible_moves(state, seat, memory.legal_moves)
        guide = policy if isinstance(policy, Policy) else _PlainPolicy(policy)
        effort = guide.effort(rules, state, choices)
        first = [state, *islice(redeals, _REDEALS_TO_DEDUCE - 1 if effort else 0)]
        if _is_solvable(memory, first):
            give_up = partial(_solver_is_done, budget, timer, effort)
            if move := solve(rules, state, seat, guide, give_up):
                return move
        return search(
            choices,
            chain(first, redeals),
            Playouts(rules, seat, memory.view.scores, policy),
            (lambda state, among: policy(rules, state, seat, among)) if policy else None,
            budget.playouts if effort else 0,
            timer.has_used,
            random,
        )


class _Timer(ExitStack):
    """Keeps the budget's time, and stops a plugin that hangs between two looks at it."""

    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self._budget = budget
        self._cpu, self._wall = time.thread_time(), time.monotonic()
        self.enter_context(TimeLimit())

    def has_used(self, share: float = 1) -> bool:
        self.close()
        self.enter_context(TimeLimit())
        return (
            time.thread_time() - self._cpu >= share * self._budget.cpu_seconds
            or time.monotonic() - self._wall >= min(share, 1) * self._budget.wall_seconds
        )


def _redeals(redealer: Redealer, timer: _Timer) -> Iterator[Any]:
    failures = 0
    while failures < _MOST_FAILURES:
        if (state := redealer.attempt()) is None:
            failures += 1
        else:
            failures = 0
            yield state
        if timer.has_used():
            return


def _is_solvable(memory: Memory, redeals: Sequence[Any]) -> bool:
    """Whether the redeals all lie alike, in a game that is played for places and not for points."""
    if memory.view.scores or len(redeals) < _REDEALS_TO_DEDUCE:
        return False
    if any(turn.has_secret_choice for turn in memory.turns):  # a scene need not show those
        return False
    first, *others = map(memory.rules.scene, redeals)
    return all(scene == first for scene in others)


def _solver_is_done(budget: Budget, timer: _Timer, effort: float, tried: int) -> bool:
    if tried % 100:
        return False
    most = _SOLVER_MOVES * budget.playouts * effort
    return tried >= most or timer.has_used(_SOLVER_SHARE * effort)


class _PlainPolicy(Policy):
    def __init__(self, playout: Playout | None) -> None:
        self._playout = playout

    def ranked(
        self, rules: Rules[Any, Any], state: Any, seat: int, moves: Sequence[Move]
    ) -> Sequence[Move]:
        best = self._playout(rules, state, seat, moves) if self._playout else moves[0]
        return sorted(moves, key=lambda move: move != best)
