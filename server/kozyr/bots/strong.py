"""The `strong` bot: remember, redeal, and search the redeals."""

import time
from collections.abc import Callable, Iterator, Sequence
from math import inf
from random import Random
from typing import Any

from msgspec import Struct

from kozyr.bots.memory import remember
from kozyr.bots.playouts import Playouts
from kozyr.bots.redeal import Redealer
from kozyr.bots.search import search
from kozyr.game import Move
from kozyr.game.referee import Setup

THINK_MS = 200
PLAYOUTS = 100

_MOST_FAILURES = 150  # redeals that did not fit, before the search makes do with those it has


class Budget(Struct, frozen=True):
    """How much thought one move gets. Only a limit of time makes the choice unrepeatable."""

    playouts: int = PLAYOUTS
    cpu_seconds: float = THINK_MS / 1000
    wall_seconds: float = inf

    def start(self) -> Callable[[], bool]:
        """Start the clocks, and return a way to ask whether time is up."""
        cpu, wall = time.thread_time() + self.cpu_seconds, time.monotonic() + self.wall_seconds
        return lambda: time.thread_time() >= cpu or time.monotonic() >= wall


def strong_move(
    setup: Setup, moves: Sequence[tuple[int, Move]], seat: int, budget: Budget, random: Random
) -> Move | None:
    """The choice for `seat` after these moves, or None if no redeal was found that fits them."""
    out_of_time = budget.start()
    memory = remember(setup, moves, seat)
    rules, policy = memory.rules, setup.variant.playout
    return search(
        memory.legal_moves,
        _redeals(Redealer(memory, random), out_of_time),
        Playouts(rules, seat, memory.view.scores, policy),
        (lambda state, among: policy(rules, state, seat, among)) if policy else None,
        budget.playouts,
        out_of_time,
        random,
    )


def _redeals(redealer: Redealer, out_of_time: Callable[[], bool]) -> Iterator[Any]:
    failures = 0
    while failures < _MOST_FAILURES:
        if (state := redealer.attempt()) is None:
            failures += 1
        else:
            yield state
        if out_of_time():
            return
