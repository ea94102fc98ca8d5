"""How updates reach streams. Each queue is bounded, so a slow reader can delay nobody."""

import asyncio
from collections.abc import Callable, Sequence

from kozyr.errors import KozyrError, Reason
from kozyr.tables.log import Entry
from kozyr.tables.table import Table

_MOST_QUEUED = 32_768


class Update:
    """A table at one moment, and the entries that led to it. All its viewers share it."""

    __slots__ = ("__weakref__", "connected", "entries", "is_heartbeat", "now", "table")

    def __init__(
        self, table: Table, entries: Sequence[Entry], connected: frozenset[int], now: int
    ) -> None:
        self.table = table
        self.entries = entries
        self.connected = connected  # player ids
        self.now = now
        self.is_heartbeat = False  # it only repeats the update before

    @property
    def is_last(self) -> bool:
        """A watch outlasts the game only to name the table that follows by itself."""
        return self.table.ending is not None and self.table.starts_at is None


class Watch:
    """One viewer following one table."""

    __slots__ = ("id", "leave", "limit_group", "player_id", "show", "source", "spent", "stream")

    def __init__(self, stream: "StreamQueue", id: int, show: Callable[[Update], bytes]) -> None:
        self.stream = stream
        self.id = id
        self.show = show  # the viewer's copy; raises once his credential is revoked
        self.player_id: int | None = None
        self.limit_group: object = None  # those who share a limit on their streams
        self.source: object = None  # its table, which must stay in memory while it is watched
        self.spent = False  # nothing more is to be sent for it, even if queued
        self.leave: Callable[[Watch], None] | None = None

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
    """What one stream has yet to send."""

    __slots__ = ("_backlog", "_error", "_news", "_waiter", "_woken", "closed", "watches")

    def __init__(self, backlog: int) -> None:
        self.watches: dict[int, Watch] = {}
        self._backlog = backlog  # for each watch
        self._news: list[News] = []
        self._error: KozyrError | None = None
        self._waiter: asyncio.Future[None] | None = None
        self._woken = False
        self.closed = False

    def put(self, watch: Watch, news: Update | KozyrError) -> None:
        if self.closed:
            return  # anything sent now would follow a gap
        queued = len(self._news)
        if queued >= self._backlog and (
            queued >= self._backlog * len(self.watches) or queued >= _MOST_QUEUED
        ):
            self._news.clear()
            self.close(KozyrError(Reason.SLOW_READER, "The stream fell behind. Resume it."))
        else:
            self._news.append((watch, news))
            self.wake()

    def wake(self) -> None:
        self._woken = True
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def take(self) -> list[News]:
        """Wait to be woken, and return all that is queued. Raises once closed and empty."""
        if not self._woken and not self._error:
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        if self._error and not self._woken:
            raise self._error
        news, self._news, self._woken = self._news, [], False
        return news

    def close(self, error: KozyrError | None = None) -> None:
        self.closed, self._error = True, self._error or error
        for watch in self.watches.values():
            watch.unsubscribe()
        self.wake()
