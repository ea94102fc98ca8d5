"""A lock for work that waits on the database."""

import asyncio
from types import TracebackType

from kozyr.storage.interface import UnavailableError


class FailFastLock:
    """A lock that fails all its waiters when the database fails its holder.

    Otherwise each would wait out a timeout of its own, one after another.
    """

    __slots__ = ("__weakref__", "_failures", "_lock")

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._failures = 0

    async def __aenter__(self) -> None:
        failures = self._failures
        await self._lock.acquire()
        if self._failures != failures:
            self._lock.release()
            raise UnavailableError("the database failed the call ahead of this one")

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._failures += isinstance(error, UnavailableError)
        self._lock.release()
