"""How updates reach streams. Each queue is bounded, so a slow reader can delay nobody."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from kozyr.errors import KozyrError, Reason
from kozyr.table.log import Entry
from kozyr.table.model import Table

_MOST_QUEUED = 32_768


class Update:
    """A table at one moment, and the entries that led to it. All its viewers share it."""

    __slots__ = ("cache", "connected", "entries", "is_heartbeat", "now", "rendering", "table")

    def __init__(
        self,
        table: Table,
        entries: Sequence[Entry],
        connected: frozenset[int],
        now: int,
        cache: dict[object, Any],
    ) -> None:
        self.table = table
        self.entries = entries
        self.connected = connected  # player ids
        self.now = now
        self.is_heartbeat = False  # it only repeats the update before
        self.cache = cache  # what the renderer keeps from the table's earlier updates
        self.rendering: Any = None  # what the renderer has made of this one


class Watch:
    """One viewer following one table."""

    __slots__ = ("id", "leave", "limit_group", "player_id", "source", "spent", "stream")

    def __init__(self, stream: "StreamQueue", id: int) -> None:
        self.stream = stream
        self.id = id
        self.player_id: int | None = None
        self.limit_group: object = None  # equal for watches that share a limit on their number
        self.source: object = None  # its table, which must stay in memory while it is watched
        self.spent = False  # nothing more is to be sent for it, even if queued
        self.leave: Callable[[Watch], None] | None = None
        stream.watches[id] = self

    @property
    def is_open(self) -> bool:
        return not self.spent and not self.stream.closed

    def unsubscribe(self) -> None:
        if self.leave:
            self.leave(self)
            self.leave = self.source = None

    def end(self) -> None:
        if not self.spent:
            self.spent = True
            self.unsubscribe()
            del self.stream.watches[self.id]


News = tuple[Watch, Update | KozyrError]


class StreamQueue:
    """What one stream has yet to send. `wake` is called whenever there is more."""

    __slots__ = ("_backlog", "closed", "error", "news", "wake", "watches")

    def __init__(self, backlog: int, wake: Callable[[], None]) -> None:
        self.watches: dict[int, Watch] = {}
        self.news: deque[News] = deque()
        self.wake = wake
        self.closed = False
        self.error: KozyrError | None = None  # ends the stream, once its news is sent
        self._backlog = backlog  # for each watch

    def put(self, watch: Watch, news: Update | KozyrError) -> None:
        if self.closed:
            return  # anything sent now would follow a gap
        queued = len(self.news)
        if queued >= self._backlog and (
            queued >= self._backlog * len(self.watches) or queued >= _MOST_QUEUED
        ):
            self.news.clear()
            self.close(KozyrError(Reason.SLOW_READER, "The stream fell behind. Resume it."))
        else:
            self.news.append((watch, news))
            self.wake()

    def close(self, error: KozyrError | None = None) -> None:
        self.closed, self.error = True, self.error or error
        for watch in self.watches.values():
            watch.unsubscribe()
        self.wake()
