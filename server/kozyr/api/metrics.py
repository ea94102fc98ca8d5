"""Prometheus metrics of the service. No label names a table or a player."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

from kozyr.api.service import Service
from kozyr.errors import Reason
from kozyr.node.metrics import SECONDS, counter
from kozyr.v1.game_service_pb2 import DESCRIPTOR

_FAULTS = (
    Reason.INTERNAL,
    Reason.PLUGIN_FAILED,
    Reason.TABLE_DAMAGED,
    Reason.HISTORY_LOST,
    Reason.STORAGE_UNAVAILABLE,
)

_calls = Counter("kozyr_calls", "Calls that have ended.", ["method", "outcome"])
_call_seconds = Histogram("kozyr_call_seconds", "Time to answer.", ["method"], buckets=SECONDS)
_tables = Gauge("kozyr_tables", "Tables in this node's memory.")
_streams = Gauge("kozyr_streams", "Open WatchTable and Play streams.")
_database_up = Gauge("kozyr_database_up", "Whether the last heartbeat was stored.")
dropped_log_lines = Counter("kozyr_log_lines_dropped", "Lines that standard error did not take.")


@cache
def _timer(method: str) -> Histogram:
    return _call_seconds.labels(method)


def observe(service: Service) -> None:
    node = service.node
    # Prometheus's increase() misses the first count of a series that was not there before it.
    methods = DESCRIPTOR.services_by_name["GameService"].methods_by_name
    for method in (*methods, "Play.move", "Play.watch"):
        for fault in _FAULTS:
            counter(_calls, method, fault.name)
    _tables.set_function(lambda: len(node.registry.tables))
    _streams.set_function(lambda: len(node.streams))
    _database_up.set_function(lambda: service.periodic.database_is_up)


def count_call(method: str, outcome: str, seconds: float | None) -> None:
    counter(_calls, method, outcome).inc()
    if seconds is not None:
        _timer(method).observe(seconds)
