"""Prometheus metrics of the service. No label names a table or a player."""

from functools import cache
from math import nan

from prometheus_client import Counter, Gauge, Histogram, generate_latest

from kozyr.api.service import Service
from kozyr.errors import Reason
from kozyr.node.metrics import SECONDS, counter, start_at_zero
from kozyr.table.attendance import HOST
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
_players = Gauge("kozyr_players_connected", "Players who watch their table through this node.")
_games = Gauge("kozyr_games_in_play", "Running games, on all nodes.")
_waiting = Gauge("kozyr_people_waiting", "People who wait for FindTable's game, on all nodes.")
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
    start_at_zero(node.catalogue.offered())
    _players.set_function(
        lambda: sum(len(live.watchers.connected_here - {HOST}) for live in node.registry.watched())
    )
    _tables.set_function(lambda: len(node.registry.tables))
    _streams.set_function(lambda: len(node.streams))
    _database_up.set_function(lambda: service.periodic.database_is_up)


async def scrape(service: Service) -> bytes:
    counts = await service.census.take() if service.healthy else None
    _games.set(counts.games_in_play if counts else nan)
    _waiting.set(counts.people_waiting if counts else nan)
    return generate_latest()


def count_call(method: str, outcome: str, seconds: float | None) -> None:
    counter(_calls, method, outcome).inc()
    if seconds is not None:
        _timer(method).observe(seconds)
