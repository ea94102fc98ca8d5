"""What a bot is, and what it is told."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any

from msgspec import Struct

from kozyr.game.moves import Move
from kozyr.game.rules import Rules
from kozyr.game.views import EventView, SceneView


class Sight(Struct, frozen=True, kw_only=True):
    """All that one seat knows when it must move."""

    rules: Rules[Any, Any]
    seat: int
    view: SceneView
    legal_moves: Sequence[Move]
    history: Sequence[EventView]  # the game's events so far, as this seat saw them
    random: Random  # the bot's own; it has nothing to do with the table's seed


Bot = Callable[[Sight], Move]
"""Picks one of `sight.legal_moves`, quickly: it runs on the server's event loop."""

Playout = Callable[[Any, Any, int, Sequence[Move]], Move]
"""Given the rules, a state, a seat and some of its legal moves, picks a good one in microseconds.

The `strong` bot plays its imagined games with this, for every seat, and tries first the moves that
it prefers. The state is a redeal, never the real one. The same arguments must give the same move.
"""


class Policy(ABC):
    """A `Playout` that also helps the search to spend its time well. Its states are redeals too."""

    @abstractmethod
    def ranked(self, rules: Any, state: Any, seat: int, moves: Sequence[Move]) -> Sequence[Move]:
        """All of `moves`, the best first."""

    def __call__(self, rules: Any, state: Any, seat: int, moves: Sequence[Move]) -> Move:
        return self.ranked(rules, state, seat, moves)[0]

    def effort(self, rules: Any, state: Any, moves: Sequence[Move]) -> float:
        """How much of the usual time a choice deserves.

        0 is for where playouts would measure only luck, and the policy's own move is made. More
        than 1 is for an endgame that must be solved, and is never spent on playouts.
        """
        return 1

    def state_key(self, rules: Any, state: Any) -> Hashable:
        """A key that is equal for states that play on alike, however they were reached."""
        key: Hashable = state
        return key


def random_bot(sight: Sight) -> Move:
    return sight.random.choice(sight.legal_moves)
