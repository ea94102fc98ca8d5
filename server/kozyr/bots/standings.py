"""What a match's games add up to, with 95% confidence intervals.

The games of one deal are not independent, so each interval is worked out over whole deals.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, median

from msgspec import Struct

from kozyr.bots.arena import Outcome

Interval = tuple[float, float]

_Z = 1.96
# Student's t by degrees of freedom. A number between two of them takes the wider.
_T = {1: 12.71, 2: 4.3, 3: 3.18, 4: 2.78, 5: 2.57, 7: 2.36, 10: 2.23, 14: 2.14, 20: 2.09}
_T |= {30: 2.04, 60: 2.0, 120: 1.98}
_LENGTHS = 3


class Standing(Struct, frozen=True, kw_only=True):
    """How one bot or one seat did. A bot in several seats wins when any of them does."""

    wins: int  # outright first places, alone or as a team
    win_rate: float
    win_rate_interval: Interval
    mean_place: float
    mean_score: float | None  # None if the game keeps no score
    mean_score_interval: Interval | None  # None also if there was only one deal


class Length(Struct, frozen=True, kw_only=True):
    """The games within a range of moves."""

    moves: tuple[int, int]
    games: int
    win_rate: dict[str, float]


class Standings(Struct, frozen=True, kw_only=True):
    games: int
    win_rate: dict[str, float]
    ties: int  # games with no outright winner
    by_bot: dict[str, Standing]
    by_seat: list[Standing]
    by_length: list[Length]
    mean_moves: float
    median_moves: float


def standings(outcomes: Sequence[Outcome]) -> Standings:
    names = list(dict.fromkeys(outcomes[0].bots))
    by_bot = {name: _standing(outcomes, _seats_of(name)) for name in names}
    lengths = [outcome.moves for outcome in outcomes]
    return Standings(
        games=len(outcomes),
        win_rate={name: standing.win_rate for name, standing in by_bot.items()},
        ties=sum(not _winners(outcome) for outcome in outcomes),
        by_bot=by_bot,
        by_seat=[_standing(outcomes, _only(seat)) for seat in range(len(outcomes[0].bots))],
        by_length=_by_length(outcomes, names),
        mean_moves=fmean(lengths),
        median_moves=median(lengths),
    )


_Seats = Callable[[Outcome], list[int]]


def _seats_of(name: str) -> _Seats:
    return lambda outcome: [seat for seat, bot in enumerate(outcome.bots) if bot == name]


def _only(seat: int) -> _Seats:
    return lambda outcome: [seat]


def _winners(outcome: Outcome) -> set[int]:
    """The one seat or the one team that came first, if there is one."""
    firsts = {seat for seat, place in enumerate(outcome.result.places) if place == 1}
    alone = len(firsts) == 1 or any(firsts <= set(team) for team in outcome.teams)
    return firsts if alone else set()


def _standing(outcomes: Sequence[Outcome], seats: _Seats) -> Standing:
    deals = [outcome.deal for outcome in outcomes]
    wins = [not _winners(outcome).isdisjoint(seats(outcome)) for outcome in outcomes]
    places = [outcome.result.places[seat] for outcome in outcomes for seat in seats(outcome)]
    mean_score = interval = None
    if all(outcome.result.scores for outcome in outcomes):
        scores = [fmean(each.result.scores[seat] for seat in seats(each)) for each in outcomes]
        mean_score = fmean(scores)
        if freedom := len(set(deals)) - 1:
            t = _T[max(known for known in _T if known <= freedom)]
            margin = t * sqrt(_variance_of_mean(scores, deals))
            interval = mean_score - margin, mean_score + margin
    return Standing(
        wins=sum(wins),
        win_rate=fmean(wins),
        win_rate_interval=_wilson(wins, deals),
        mean_place=fmean(places),
        mean_score=mean_score,
        mean_score_interval=interval,
    )


def _variance_of_mean(values: Sequence[float], deals: Sequence[int]) -> float:
    mean, excess = fmean(values), defaultdict[int, float](float)
    for deal, value in zip(deals, values, strict=True):
        excess[deal] += value - mean
    count = len(excess)
    return count / max(count - 1, 1) * sum(each**2 for each in excess.values()) / len(values) ** 2


def _wilson(wins: Sequence[bool], deals: Sequence[int]) -> Interval:
    """Wilson's interval, over fewer games than were played if those of a deal went alike."""
    rate, games = fmean(wins), float(len(wins))
    if variance := _variance_of_mean(wins, deals):
        games = min(games, rate * (1 - rate) / variance)
    centre = rate + _Z**2 / (2 * games)
    margin = _Z * sqrt(rate * (1 - rate) / games + _Z**2 / (4 * games**2))
    scale = 1 + _Z**2 / games
    return max(0, (centre - margin) / scale), min(1, (centre + margin) / scale)


def _by_length(outcomes: Sequence[Outcome], names: Sequence[str]) -> list[Length]:
    """The short, the middling and the long games. Those of one length stay together."""
    lengths = sorted(outcome.moves for outcome in outcomes)
    bands: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        bands[bisect_left(lengths, outcome.moves) * _LENGTHS // len(lengths)].append(outcome)
    return [
        Length(
            moves=(min(each.moves for each in band), max(each.moves for each in band)),
            games=len(band),
            win_rate={name: _standing(band, _seats_of(name)).win_rate for name in names},
        )
        for _, band in sorted(bands.items())
    ]
