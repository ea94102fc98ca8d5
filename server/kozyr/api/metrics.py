"""Prometheus metrics. No label names a table or a player."""

from collections.abc import Sequence
from functools import cache

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from kozyr.api.node import Node
from kozyr.errors import Reason
from kozyr.tables.actions import BotMove, PlayerMove, Timeout
from kozyr.tables.clock import now
from kozyr.tables.live_table import LiveTable
from kozyr.tables.log import Entry
from kozyr.v1.game_service_pb2 import DESCRIPTOR

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_MOVERS: dict[type, str] = {PlayerMove: "player", BotMove: "bot", Timeout: "clock"}
_FAULTS = (
    Reason.INTERNAL,
    Reason.PLUGIN_FAILED,
    Reason.TABLE_DAMAGED,
    Reason.HISTORY_LOST,
    Reason.STORAGE_UNAVAILABLE,
)

_calls = Counter("kozyr_calls", "Calls that have ended.", ["method", "outcome"])
_call_seconds = Histogram("kozyr_call_seconds", "Time to answer.", ["method"], buckets=_SECONDS)
_moves = Counter("kozyr_moves", "Moves stored by this node.", ["variant", "by"])
_commit_seconds = Histogram(
    "kozyr_commit_seconds", "Time from making an entry until it is durable.", buckets=_SECONDS
)
_tables = Gauge("kozyr_tables", "Tables in this node's memory.")
_streams = Gauge("kozyr_streams", "Open WatchTable and Play streams.")
_database_up = Gauge("kozyr_database_up", "Whether the last heartbeat was stored.")
dropped_log_lines = Counter("kozyr_log_lines_dropped", "Lines that standard error did not take.")


@cache
def _counter(family: Counter, *labels: str) -> Counter:
    return family.labels(*labels)


@cache
def _timer(method: str) -> Histogram:
    return _call_seconds.labels(method)


def observe(node: Node) -> None:
    # Prometheus's increase() misses the first count of a series that was not there before it.
    methods = DESCRIPTOR.services_by_name["GameService"].methods_by_name
    for method in (*methods, "Play.move", "Play.watch"):
        for fault in _FAULTS:
            _counter(_calls, method, fault.name)
    _tables.set_function(lambda: len(node.registry.tables))
    _streams.set_function(lambda: len(node.streams))
    _database_up.set_function(lambda: node.jobs.healthy)
    node.writer.after_commit.append(_count_commit)


def count_call(method: str, outcome: str, seconds: float | None) -> None:
    _counter(_calls, method, outcome).inc()
    if seconds is not None:
        _timer(method).observe(seconds)


def _count_commit(live: LiveTable, entries: Sequence[Entry]) -> None:
    if entries:
        _commit_seconds.observe(max(now() - entries[0].at, 0) / 1000)
    for entry in entries:
        if mover := _MOVERS.get(type(entry.action)):
            _counter(_moves, live.table.header.variant, mover).inc()
