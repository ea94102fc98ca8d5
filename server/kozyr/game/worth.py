"""How bots and timeouts choose among the moves that a house rule adds."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from kozyr.game.moves import Move
from kozyr.game.rules import Rules

Worth = Callable[[Any, Any, int, Move], float]
"""Given the rules, the state and a seat, how good a move is, judged by what the seat can see.

The best is made if its worth is above zero, or if the seat must move and has no other verb.
"""


def by_worth(
    rules: Rules[Any, Any], state: Any, seat: int, moves: Sequence[Move], *, must_move: bool
) -> list[Move]:
    """The best of the valued moves if it is to be made, or else all that are not valued."""
    worth = rules.house_setup.worth
    values = {
        move: worth[move.verb](rules, state, seat, move) for move in moves if move.verb in worth
    }
    best = max(values, key=values.__getitem__, default=None)
    others = [move for move in moves if move not in values]
    return [best] if best and (values[best] > 0 or (must_move and not others)) else others


@cache
def with_worth(base: Any) -> Any:
    """`base`, with its sensible moves narrowed by their worth."""

    class Valued(base):  # type: ignore[misc]
        def sensible_moves(self, state: Any, seat: int, moves: Sequence[Move]) -> Sequence[Move]:
            sensible = super().sensible_moves(state, seat, moves)
            return by_worth(self, state, seat, sensible, must_move=True)

    Valued.__name__ = Valued.__qualname__ = base.__name__
    return Valued
