"""The `basic` bot: it counts cards, follows the playout policy, and solves short endgames."""

from contextlib import suppress
from typing import Any, cast

from kozyr.game import Move, Sight, solve
from kozyr_variants.durak.dealing import DealingRules
from kozyr_variants.durak.playout import SHORT_ENDGAME, playout
from kozyr_variants.durak.recall import recall

# It runs on the server's event loop, so it leaves harder endgames to `strong`.
_MOST_TRIED = 400  # moves, in solving one position


def basic(sight: Sight) -> Move:
    rules, moves = cast("DealingRules[Any, Any]", sight.rules), sight.legal_moves
    if len(moves) == 1:
        return moves[0]
    state, certain = recall(sight)
    if certain and sum(map(len, state.hands)) <= SHORT_ENDGAME:
        with suppress(Exception):  # a house rule may need more than the defaults of its own state
            move = solve(rules, state, sight.seat, playout, lambda tried: tried > _MOST_TRIED)
            if move and move in moves:
                return move
    return playout(rules, state, sight.seat, moves)
