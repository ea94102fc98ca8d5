"""Prometheus metrics of the rounds. No label names a table or a player."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from prometheus_client import Counter, Histogram, disable_created_metrics

from kozyr.storage.interface import Status
from kozyr.table.actions import ABANDONED, BotMove, PlayerMove, Timeout
from kozyr.table.log import Entry
from kozyr.table.model import Table
from kozyr.table.scoring import FORFEIT

disable_created_metrics()  # type: ignore[no-untyped-call]

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_WAITS = (1, 2.5, 5, 10, 20, 30, 60, 120, 300, 600, 1800)
_ENDINGS = "finished", "forfeit", "timeout", "aborted", "abandoned", "deleted"
_MOVERS: dict[type, str] = {PlayerMove: "player", BotMove: "bot", Timeout: "clock"}

_moves = Counter("kozyr_moves", "Moves stored by this node.", ["variant", "by"])
games_ended = Counter("kozyr_games_ended", "Games that this node ended.", ["variant", "how"])
_wait_seconds = Histogram(
    "kozyr_wait_seconds", "Time from FindTable to a game, or to leaving.", ["until"], buckets=_WAITS
)
commit_seconds = Histogram(
    "kozyr_commit_seconds", "Time from a round's start until it is durable.", buckets=SECONDS
)


@cache
def counter(family: Counter, *labels: str) -> Counter:
    return family.labels(*labels)


def count_moves(variant: str, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if mover := _MOVERS.get(type(entry.action)):
            counter(_moves, variant, mover).inc()


def start_at_zero(variants: Iterable[str]) -> None:
    for variant, how in product(variants, _ENDINGS):
        counter(games_ended, variant, how)
    for until in "started", "left":
        _wait_seconds.labels(until)


def count_waits_and_ending(before: Table, table: Table) -> None:
    if before.status is Status.WAITING and table.header.pool:
        for until, since in _ended_waits(before, table):
            _wait_seconds.labels(until).observe(max(table.at - since, 0) / 1000)
    if table.ending and table.was_dealt and not before.ending:
        counter(games_ended, table.header.variant, _how_it_ended(table)).inc()


def _ended_waits(before: Table, table: Table) -> Iterator[tuple[str, int]]:
    """A player who is regrouped goes on waiting, at another table."""
    departures = table.departures[len(before.departures) :]
    ended = [("left", each.player) for each in departures if not each.moved_to]
    if table.status is not Status.WAITING:
        ended += [("started" if table.was_dealt else "left", player) for player in table.players]
    return ((until, player.searched_at) for until, player in ended if player.searched_at)


def _how_it_ended(table: Table) -> str:
    if not table.result:
        return "abandoned" if table.abort_reason == ABANDONED else "aborted"
    if table.result.reason != FORFEIT:
        return "finished"
    gave_up = any(player.resigned or player.removed for player in table.everyone)
    return "forfeit" if gave_up else "timeout"
