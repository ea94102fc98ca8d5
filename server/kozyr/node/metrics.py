"""Prometheus metrics of the rounds. No label names a table or a player."""

from collections.abc import Sequence
from functools import cache

from prometheus_client import Counter, Histogram, disable_created_metrics

from kozyr.table.actions import BotMove, PlayerMove, Timeout
from kozyr.table.log import Entry

disable_created_metrics()  # type: ignore[no-untyped-call]

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_MOVERS: dict[type, str] = {PlayerMove: "player", BotMove: "bot", Timeout: "clock"}

_moves = Counter("kozyr_moves", "Moves stored by this node.", ["variant", "by"])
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
