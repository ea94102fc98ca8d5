"""Connections to PostgreSQL that fail in good time, whatever happens to the network."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeAlias

import asyncpg

from kozyr.storage.group_commit import ContendedError
from kozyr.storage.interface import CannotOpenError, ConflictError, UnavailableError

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

CALL_SECONDS = 5.0

# The timeouts free the rows of a node that vanishes in the middle of a transaction.
SESSION = """
SET lock_timeout = '1s';
SET idle_in_transaction_session_timeout = '10s';
SET tcp_keepalives_idle = 5;
SET tcp_keepalives_interval = 2;
SET tcp_keepalives_count = 3;
SET default_transaction_isolation = 'read committed';
SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
SELECT set_config('application_name', 'kozyr', false)
    WHERE current_setting('application_name') = '';
"""
FAILURES = OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError


def public_name(url: str) -> str:
    """The URL without its password or parameters."""
    scheme, _, rest = url.partition("://")
    login, _, place = re.sub(r"(?<=[?&])\w*password=[^&]*", "", rest).rpartition("@")
    if ":" in login and re.search(r"[/?#@]", login):
        # The driver would take a piece of the password for a host or a port, and print it.
        raise CannotOpenError(
            "The PostgreSQL URL cannot be read. In a user name or password, write / as %2F, "
            "? as %3F, # as %23 and @ as %40, or give the password in PGPASSWORD."
        )
    user = f"{login.partition(':')[0]}@" if login else ""
    place = re.sub(r":(?!\d+([/,]|$))[^/\]]*(?=/|$)", "", place.partition("?")[0])
    return f"{scheme}://{user}{place}"


async def connect(url: str) -> Connection:
    connection: Connection = await asyncpg.connect(url, timeout=CALL_SECONDS)
    try:
        await connection.execute(SESSION)
    except BaseException:
        connection.terminate()
        raise
    return connection


class Pool:
    """Unlike asyncpg's pool, this never waits on a failed connection, not even to close it.

    Behind a cut cable that would hang, and so would every idle connection in turn.
    """

    def __init__(self, url: str, size: int) -> None:
        self.name = public_name(url)
        self._url = url
        self._free = asyncio.Semaphore(size)
        self._idle: list[Connection] = []
        self._queries: set[asyncio.Task[list[asyncpg.Record]]] = set()
        self._closed = False

    async def fetch(self, sql: str, *values: object) -> list[asyncpg.Record]:
        """It runs to its end: a caller who hangs up would otherwise cost us the connection."""
        query = asyncio.create_task(self._fetch(sql, *values))
        self._queries.add(query)
        query.add_done_callback(self._forget)
        return await asyncio.shield(query)

    @asynccontextmanager
    async def borrow(self, *, patient: bool = False) -> AsyncIterator[Connection]:
        """The wait, the connecting and the work share one time limit, unless it is `patient`."""
        if self._closed:
            raise UnavailableError(f"{self.name} is closed")
        try:
            async with asyncio.timeout(CALL_SECONDS) as limit, self._free:
                connection = await self._take()
                if patient:
                    limit.reschedule(None)
                try:
                    yield connection
                except BaseException:
                    connection.terminate()
                    raise
                self._idle.append(connection)
                if self._closed:
                    self._drop_idle()
        except asyncpg.IntegrityConstraintViolationError:
            raise ConflictError from None
        except (asyncpg.DataError, asyncpg.ProgramLimitExceededError) as error:
            raise ValueError(type(error).__name__) from None  # its text may quote an entry
        except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError) as error:
            raise ContendedError(f"{self.name}: {error.args[0]}") from None
        except FAILURES as error:
            self._drop_idle()
            cause = str(error).partition("\n")[0] or f"no answer in {CALL_SECONDS:g} seconds"
            if isinstance(error, FileNotFoundError) and "sslrootcert" in self._url:
                cause += " (is the path in sslrootcert right?)"
            raise UnavailableError(f"{self.name}: {cause}") from None

    def close(self) -> None:
        self._closed = True
        self._drop_idle()

    async def _fetch(self, sql: str, *values: object) -> list[asyncpg.Record]:
        async with self.borrow() as db:
            return await db.fetch(sql, *values)

    def _forget(self, query: asyncio.Task[list[asyncpg.Record]]) -> None:
        self._queries.discard(query)
        if not query.cancelled():
            query.exception()  # or asyncio would log it as lost

    async def _take(self) -> Connection:
        while self._idle:
            if not (connection := self._idle.pop()).is_closed():
                return connection
        return await connect(self._url)

    def _drop_idle(self) -> None:
        while self._idle:
            self._idle.pop().terminate()
