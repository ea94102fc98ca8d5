"""A lock for work that waits on the database."""

import asyncio
from types import TracebackType

from kozyr.storage.interface import UnavailableError


class FailFastLock:
    """One at a time, in order of arrival.

    When the database fails the holder, all who are queued fail too, rather than each waiting out
    a timeout of his own.
    """

    __slots__ = ("_failures", "_lock")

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
