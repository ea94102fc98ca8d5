"""The `basic` bot."""

from kozyr.game import Move, Sight


def basic_bot(sight: Sight) -> Move:
    return sight.legal_moves[0]
