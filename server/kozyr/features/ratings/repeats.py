"""How much less a game counts between two users who have already met that day."""

from itertools import combinations

from kozyr.features.ratings.sql import Meetings
from kozyr.table.summary import Summary

DAY = 86_400_000

Pair = tuple[str, str]


def pair_of(one: str, other: str) -> Pair:
    return min(one, other), max(one, other)


def rivals_in(game: Summary) -> set[Pair]:
    side_of = {seat: team[0] for team in game.teams for seat in team}
    users = [(p.user_id, side_of.get(p.seat, p.seat)) for p in game.participants if p.user_id]
    return {pair_of(a, b) for (a, own), (b, other) in combinations(users, 2) if own != other}


def with_game(earlier: Meetings | None, pair: Pair, game: Summary) -> Meetings:
    """Only the game's stored time is used, so it does not matter when or where it is rated."""
    if earlier and game.updated < earlier.since + DAY:
        return Meetings(game.variant, *pair, earlier.since, earlier.games + 1)
    return Meetings(game.variant, *pair, game.updated, 1)


def discount(meetings: Meetings) -> float:
    """Each game counts half as much as the last, so a day's are together worth less than two."""
    return 1 - 0.5 ** (meetings.games - 1)
