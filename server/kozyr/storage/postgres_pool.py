"""Connections to PostgreSQL that fail in good time, whatever happens to the network."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeAlias

import asyncpg

from kozyr.storage.interface import ConflictError, ContendedError, UnavailableError
from kozyr.storage.postgres_url import Host, read_url
from kozyr.tasks import TaskSet

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

CALL_SECONDS = 5.0
HEAD_START_SECONDS = 0.5  # that each of a URL's hosts has on the next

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
STILL_WORKING = """SELECT pid, wait_event FROM pg_stat_activity
    WHERE pid = ANY($1) AND pid <> pg_backend_pid()
        AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Client'"""
FAILURES = OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError


class Database:
    """Connects to whichever of a URL's hosts will serve, starting with the one that last did."""

    def __init__(self, url: str) -> None:
        self._url = read_url(url)
        self._hosts = list(self._url.hosts)
        self._spare_connection = asyncio.Lock()
        self.name = self._url.name
        self.was_reached = False
        _disown_closed_home()

    async def connect(self) -> Connection:
        hosts = list(self._hosts)
        attempts = [
            asyncio.create_task(self._connect_to(host, after=place * HEAD_START_SECONDS))
            for place, host in enumerate(hosts)
        ]
        chosen, causes = None, []
        try:
            for attempt in asyncio.as_completed(attempts):
                try:
                    host, chosen = await attempt
                except ConnectionError as error:
                    causes.append(str(error))
                else:
                    self._hosts.sort(key=lambda other: other != host)
                    self.was_reached = True
                    return chosen
            raise ConnectionError("; ".join(causes))
        finally:
            for task in attempts:
                if not task.cancel() and not task.cancelled() and not task.exception():
                    _, connection = task.result()
                    if connection is not chosen:
                        connection.terminate()

    async def still_working(self, backends: set[int]) -> dict[int, str | None]:
        """Those of these backends that are busy, each with what it waits for."""
        async with self._spare_connection:
            connection = await self.connect()
            try:
                rows = await connection.fetch(STILL_WORKING, list(backends))
            finally:
                connection.terminate()
        return {row[0]: row[1] for row in rows}

    async def _connect_to(self, host: Host, after: float) -> tuple[Host, Connection]:
        await asyncio.sleep(after)
        seconds = self._url.connect_timeout or CALL_SECONDS
        if self.was_reached:  # only the start may wait longer, as for a database that sleeps
            seconds = min(seconds, CALL_SECONDS)
        try:
            async with asyncio.timeout(seconds):
                connection: Connection = await asyncpg.connect(
                    self._url.dsn, host=host.name, port=host.port, timeout=seconds
                )
                try:
                    await connection.execute(SESSION)
                except BaseException:
                    connection.terminate()
                    raise
        except FAILURES as error:
            cause = _cause(error, seconds)
            if isinstance(error, FileNotFoundError) and "ssl" in self._url.dsn:
                cause += " (are the paths in sslrootcert, sslcert and sslkey right?)"
            raise ConnectionError(f"{host}: {cause}" if len(self._hosts) > 1 else cause) from None
        return host, connection


class Pool:
    """Unlike asyncpg's pool, this never waits on a failed connection, not even to close it.

    Behind a cut cable that would hang, and so would every idle connection in turn.
    """

    def __init__(self, database: Database, size: int) -> None:
        self.database = database
        self.name = self.database.name
        self._size = size
        self._free = asyncio.Semaphore(size)
        self._borrowers = 0
        self._idle: list[Connection] = []
        self._abandoned: set[int] = set()  # backends that we hung up on, which may be running yet
        self._queries = TaskSet()
        self._closed = False

    async def fetch(self, sql: str, *values: object) -> list[asyncpg.Record]:
        """It runs to its end: a caller who hangs up would otherwise cost us the connection."""
        return await self._queries.run(self._fetch(sql, *values))

    @asynccontextmanager
    async def borrow(self, *, patient: bool = False) -> AsyncIterator[Connection]:
        """The wait, the connecting and the work share one time limit, unless it is `patient`."""
        if self._closed:
            raise UnavailableError(f"{self.name} is closed")
        try:
            if not self.database.was_reached:  # outside the limit, for connect_timeout's sake
                self._idle.append(await self.database.connect())
            async with asyncio.timeout(CALL_SECONDS) as limit, self._free:
                self._borrowers += 1
                try:
                    connection = await self._take()
                    if patient:
                        limit.reschedule(None)
                    backend = connection.get_server_pid()
                    try:
                        yield connection
                    except BaseException:
                        connection.terminate()
                        self._abandoned.add(backend)
                        raise
                finally:
                    self._borrowers -= 1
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
            raise UnavailableError(f"{self.name}: {_cause(error, CALL_SECONDS)}") from None

    def close(self) -> None:
        self._closed = True
        self._drop_idle()

    async def _fetch(self, sql: str, *values: object) -> list[asyncpg.Record]:
        async with self.borrow() as db:
            return await db.fetch(sql, *values)

    async def _take(self) -> Connection:
        while self._idle:
            if not (connection := self._idle.pop()).is_closed():
                return connection
        await self._check_room()
        return await self.database.connect()

    async def _check_room(self) -> None:
        """An abandoned backend counts against the pool's size for as long as it runs.

        One that waits for a synchronous standby does not notice that we have gone. It must not be
        cancelled: its commit would become visible, and be acknowledged, with no second copy.
        """
        if self._borrowers + len(self._abandoned) <= self._size:
            return
        asked = set(self._abandoned)
        working = await self.database.still_working(asked)
        self._abandoned -= asked - working.keys()
        if working and self._borrowers + len(working) > self._size:
            standby = " for a synchronous standby" if "SyncRep" in working.values() else ""
            raise UnavailableError(f"{self.name}: earlier calls are still waiting{standby}")

    def _drop_idle(self) -> None:
        while self._idle:
            self._idle.pop().terminate()


def _cause(error: Exception, seconds: float) -> str:
    if isinstance(error, asyncpg.exceptions.TargetServerAttributeNotMatched):
        return "it is read-only, or not what target_session_attrs asks for"
    return str(error).partition("\n")[0] or f"no answer in {seconds:g} seconds"


def _disown_closed_home() -> None:
    """Lets TLS work where the home folder is closed to us, as under systemd's ProtectHome.

    asyncpg looks there for optional certificates, and fails unless it is told there is no home.
    """
    try:
        Path("~/.postgresql").expanduser().stat()
    except PermissionError:
        os.environ["HOME"] = os.devnull
    except (OSError, RuntimeError):
        pass
