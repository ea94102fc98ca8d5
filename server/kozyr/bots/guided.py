"""The `basic` bot of a game that has a playout and no bot of its own."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any

from kozyr.bots.memory import Observer
from kozyr.bots.redeal import Redealer
from kozyr.game import Bot, Move, Sight

_ATTEMPTS = 12  # few, since this runs on the server's event loop


def guided_bot(observer: Observer, moves: Sequence[tuple[int, Move]], random: Random) -> Bot:
    """The playout's choice in one redeal. A playout may read any card, so never the real state."""
    playout, state = observer.setup.variant.playout, _redeal(observer, moves, random)

    def bot(sight: Sight) -> Move:
        if playout is None or state is None:
            return sight.random.choice(sight.legal_moves)
        return playout(sight.rules, state, sight.seat, sight.legal_moves)

    return bot


def _redeal(observer: Observer, moves: Sequence[tuple[int, Move]], random: Random) -> Any:
    redealer = Redealer(observer.remember(moves), random, hasty=True)
    for _ in range(_ATTEMPTS):
        with suppress(Exception):  # the rules never promised to apply an illegal move
            if (state := redealer.attempt()) is not None:
                return state
    return None
