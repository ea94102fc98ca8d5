"""Compares the candidate moves on the same redeals, dropping those that fall behind."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from math import sqrt
from random import Random
from statistics import fmean
from typing import Any

from kozyr.bots.playouts import Playouts
from kozyr.game import Move

Preference = Callable[[Any, Sequence[Move]], Move]
"""The move that the variant's playout policy would pick in a state."""

_Results = dict[Move, list[float]]  # each move's result on each redeal so far

_VOTERS = 5  # redeals that are asked for the policy's preferences
_SHORTLIST = 4  # moves compared, when there is a policy to name them
_FIRST_CUT = 8  # redeals before any move is dropped
_CUT_EVERY = 4  # redeals
_LEAST_EVIDENCE = 3  # redeals, without which a gap has no standard error worth the name
# In standard errors of the gap between two moves:
_HOPELESS = 2.5  # behind the best move, which drops any move
_UNPROMISING = 1.0  # behind the policy's favourite, which drops any other
_CONVINCING = 1.0  # ahead of the favourite, which is made otherwise


def search(
    moves: Sequence[Move],
    redeals: Iterator[Any],
    playouts: Playouts,
    prefer: Preference | None,
    count: int,
    out_of_time: Callable[[], bool],
    random: Random,
) -> Move | None:
    """The best of `moves` by at most `count` playouts, or None if there is no redeal to go by."""
    first = list(islice(redeals, _VOTERS))
    if not first:
        return None
    if prefer:
        candidates = _shortlist(moves, first, prefer)
    else:
        candidates = random.sample(moves, min(len(moves), max(count // 2, 1)))
    favourite = candidates[0] if prefer else None
    results: _Results = {move: [] for move in candidates}

    for state in chain(first, redeals):
        if (count := count - len(results)) < 0:
            break
        luck = random.getrandbits(64)
        values = [playouts.value(state, move, luck) for move in results if not out_of_time()]
        if len(values) < len(results):
            break
        for so_far, value in zip(results.values(), values, strict=True):
            so_far.append(value)
        results = _still_in_contention(results, favourite)
        if len(results) == 1:
            break

    if favourite and favourite in results:
        if len(usual := results[favourite]) < _LEAST_EVIDENCE:
            return favourite
        return max(results, key=lambda move: _margin(results[move], usual, _CONVINCING))
    return max(results, key=lambda move: sum(results[move]))


def _shortlist(moves: Sequence[Move], states: Sequence[Any], prefer: Preference) -> list[Move]:
    """The moves that the policy likes, best first, and one of each verb that it has passed over."""
    votes = Counter[Move]()
    for state in states:
        rest = list(moves)
        for points in range(min(_SHORTLIST, len(rest)), 0, -1):
            move = prefer(state, rest)
            rest.remove(move)
            votes[move] += points
    liked = [move for move, _ in votes.most_common(_SHORTLIST)]
    for verb in sorted({move.verb for move in moves} - {move.verb for move in liked}):
        liked.append(prefer(states[0], [move for move in moves if move.verb == verb]))
    return liked


def _still_in_contention(results: _Results, favourite: Move | None) -> _Results:
    leader = max(results.values(), key=sum)
    if len(leader) < _FIRST_CUT or len(leader) % _CUT_EVERY:
        return results
    running: _Results = {}
    for move, values in results.items():
        if _margin(leader, values, _HOPELESS) > 0 or values in running.values():
            continue
        if favourite in running and _margin(running[favourite], values, _UNPROMISING) > 0:
            continue
        running[move] = values
    return running


def _margin(ours: Sequence[float], theirs: Sequence[float], errors: float) -> float:
    """Our mean lead over the same redeals, less so many of its standard errors."""
    gaps = [our - their for our, their in zip(ours, theirs, strict=True)]
    mean = fmean(gaps)
    squares = sum([(gap - mean) ** 2 for gap in gaps])
    return mean - errors * sqrt(squares / len(gaps) / max(len(gaps) - 1, 1))
