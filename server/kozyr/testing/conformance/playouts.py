"""A whole game of random moves."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from kozyr.game import Game
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.cases import Case
from kozyr.testing.conformance.faults import FaultError, Turn
from kozyr.testing.conformance.invariants import check_result, check_turn

MAX_MOVES = 20_000

_SHARE_BY_VERB = 0.5  # of the games. In the others, one `pass` among thirty bids is seldom made
_LIKINGS = (1, 4)  # for a verb throughout one game, so that in some games everyone passes


class Playout(Struct, frozen=True):
    """`positions[n]` is the game after `turns[:n]`."""

    case: Case
    positions: list[Game]
    turns: list[Turn]


def play_out(case: Case, turns: list[Turn], max_moves: int = MAX_MOVES) -> Iterator[Game]:
    """Each position in turn. A move joins `turns` before it is played, in case the rules raise."""
    random = case.random("moves")
    by_verb = case.random("style").random() < _SHARE_BY_VERB
    liking = defaultdict[str, int](lambda: random.choice(_LIKINGS))
    game = case.start()
    yield game
    while game.result is None:
        if len(turns) >= max_moves:
            last = ", ".join(move.text for _, move in turns[-6:])
            raise FaultError(
                f"An endless game: result() is still None after {max_moves} random moves, the "
                f"last of them {last}. Add a rule that ends a game that is going nowhere."
            )
        with TimeLimit():
            check_turn(game)
            seat = random.choice(able_seats(game))
            moves = game.legal_moves(seat)
            # Not to the end, lest a verb that undoes the others pass for an endless game.
            if by_verb and len(turns) < max_moves // 2:
                verbs = list(dict.fromkeys([move.verb for move in moves]))
                (verb,) = random.choices(verbs, [liking[verb] for verb in verbs])
                moves = [move for move in moves if move.verb == verb]
            move = random.choice(moves)
            turns.append((seat, move))
            game = game.play(seat, move)
        yield game
    check_result(game.result, case.seats)


def able_seats(game: Game) -> tuple[int, ...]:
    """The seats that have a legal move."""
    if not game.may_act:
        return game.waiting_for
    return (*game.waiting_for, *filter(game.legal_moves, game.may_act))
