"""Writes that arrive during one commit share the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from kozyr.storage.interface import ConflictError, UnavailableError

MAX_BATCH = 1000
_PAUSE = 0.002  # seconds
_MOST_PAUSES = 4
_ENOUGH_TO_COMMIT = 24  # writes

Write = TypeVar("Write")


class ContendedError(UnavailableError):
    """A row stayed locked by another node. Nothing was written, and the database is well."""


class GroupCommit(Generic[Write]):
    """`commit` stores a batch in one transaction, and says which of its writes took effect.

    Unless what it raises is a plain `UnavailableError`, it must have stored nothing. The batch
    is then halved until the write at fault stands alone.
    """

    def __init__(self, commit: Callable[[list[Write]], Awaitable[Sequence[bool]]]) -> None:
        self._commit = commit
        self._waiting: list[tuple[Write, asyncio.Future[None]]] = []
        self._worker: asyncio.Task[None] | None = None
        self._has_many_writers = False

    def submit(self, write: Write) -> Awaitable[None]:
        """The write goes ahead even if its caller stops waiting."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((write, done))
        if self._worker is None:
            self._worker = asyncio.create_task(self._work())
        return done

    async def finish(self) -> None:
        if self._worker is not None:
            await asyncio.shield(self._worker)

    async def _work(self) -> None:
        try:
            while self._waiting:
                await self._let_more_arrive()
                batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
                try:
                    await self._commit_or_split(batch)
                except UnavailableError as error:
                    # Those behind would each wait out a timeout of their own.
                    for _, done in batch + self._waiting:
                        _answer(done, UnavailableError(*error.args))
                    self._waiting = []
                self._has_many_writers = len(batch) + len(self._waiting) > 1
        finally:
            self._worker = None

    async def _let_more_arrive(self) -> None:
        """A commit costs as much CPU as a move, so while writes keep coming it waits for more."""
        for _ in range(_MOST_PAUSES if self._has_many_writers else 0):
            if (waiting := len(self._waiting)) >= _ENOUGH_TO_COMMIT:
                return
            await asyncio.sleep(_PAUSE)
            if len(self._waiting) == waiting:
                return

    async def _commit_or_split(self, batch: list[tuple[Write, asyncio.Future[None]]]) -> None:
        try:
            stored = await self._commit([write for write, _ in batch])
        except Exception as error:
            if type(error) is UnavailableError:
                raise
            if len(batch) == 1:
                _answer(batch[0][1], error)
            else:
                await self._commit_or_split(batch[: len(batch) // 2])
                await self._commit_or_split(batch[len(batch) // 2 :])
        else:
            for (_, done), took_effect in zip(batch, stored, strict=True):
                _answer(done, None if took_effect else ConflictError())


def _answer(done: asyncio.Future[None], error: Exception | None) -> None:
    if done.done():
        return
    if error is None:
        done.set_result(None)
    else:
        done.set_exception(error)
