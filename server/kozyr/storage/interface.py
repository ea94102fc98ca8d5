"""What a store must do. It keeps headers and entries as opaque JSON, and knows no game.

Times are milliseconds since 1970. A write returns only once it is durable.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import StrEnum
from typing import Any, Protocol

from msgspec import Struct


class CannotOpenError(Exception):
    """The database is locked, corrupt, foreign, newer or unreachable. The message names it."""


class UnavailableError(Exception):
    """The database failed. A write may or may not have happened."""


class ContendedError(UnavailableError):
    """A row stayed locked by another node. Nothing was written, and the database is well."""


class ConflictError(Exception):
    """Another write came first, and this one changed nothing."""


class DamagedError(Exception):
    """What is stored of a table is not what was written."""

    def __init__(self, table_id: str, fault: str) -> None:
        super().__init__(f"Table {table_id} is damaged: {fault}.")
        self.table_id = table_id
        self.fault = fault


class HistoryLostError(Exception):
    """The log no longer holds an entry that the caller has seen, as after a failover."""


class Status(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    ABORTED = "aborted"


class ChangeKind(StrEnum):
    CREATED = "created"
    JOINED = "joined"
    LEFT = "left"
    STARTED = "started"
    TURN = "turn"
    FINISHED = "finished"
    ABORTED = "aborted"
    DELETED = "deleted"
    SUSPENDED = "suspended"
    SETTLED = "settled"


Changes = Sequence[tuple[ChangeKind, str]]
"""Each with the user whom it is about, if any."""


class Listing(Struct, frozen=True, array_like=True):
    """How a table is listed, and what its application is told. It is written with the entries."""

    summary: str  # empty for an anonymous table
    awaited: str = ""  # searched by substring: it changes with every move, so it has no index
    changes: Changes = ()
    terms: Sequence[str] | None = None  # all that find the table; None if they and its status stay
    users: Sequence[str] = ()  # added to those who have ever sat at it


class Append(Struct, frozen=True):
    """Entries for the end of a table's log, and what they change in the table's row."""

    table_id: str
    after: int  # the seq that the log must end at now; 0 when it is empty
    entries: Sequence[bytes]
    at: int
    status: Status
    due: int | None  # when a clock or a bot next needs attention
    listing: Listing | None = None
    after_at: int | None = None  # the time that entry `after` must have, since a seq can be reused


class NewTable(Struct, frozen=True):
    invite_code: str
    application: str | None
    variant: str
    header: bytes
    start: Append  # its id and time, and any entries that it is born with


Write = Append | NewTable


class StoredTable(Struct, frozen=True):
    header: bytes
    entries: Sequence[bytes]
    due: int | None = None
    failures: int = 0  # as last given to `postpone`, since the last entry
    summary: str | None = None


class Claim(Struct, frozen=True):
    table_id: str
    seq: int
    failures: int


class TableRow(Struct, frozen=True):
    """What is known of a table without reading its log."""

    table_id: str
    variant: str
    status: Status
    seq: int
    created: int
    updated: int
    application: str | None = None
    summary: str | None = None


class Key(Struct, frozen=True):
    id: str
    application: str
    digest: bytes  # of the key, which is never stored
    created: int
    revoked: int | None = None
    read_only: bool = False


Presence = Mapping[str, Collection[int]]
"""By table id, the players who have a stream open."""


Row = Sequence[Any]
Statement = tuple[str, *tuple[object, ...]]
"""SQL with `$1`, `$2` and so on, then their values."""


class Sql(Protocol):
    """For the features that keep rows of their own, in SQL that suits both."""

    async def fetch(self, sql: str, *values: object) -> Sequence[Row]:
        """Run a query that writes nothing."""

    async def transact(self, *statements: Statement) -> None:
        """Run all of these or none. A broken constraint raises `ConflictError`."""

    async def transact_if(self, guard: Statement, *statements: Statement) -> bool:
        """The same, but only if `guard`, which runs first, changes a row. Says whether it did."""

    async def number_changes(self) -> None:
        """Give every committed change its place in the feed."""


class Peers(Protocol):
    """The other nodes on a shared database."""

    def listen(self, hear: Callable[[str], None]) -> None:
        """Call `hear(table_id)` soon after another node appends to it or deletes it.

        This is only a hint, and may be lost.
        """

    async def last_entries(self, table_ids: Collection[str]) -> Mapping[str, tuple[int, int]]:
        """The seq and the time of the last entry of each of these tables that still exists."""

    async def presence(self, table_ids: Collection[str], now: int) -> Presence:
        """The other nodes' unexpired presence at these tables."""

    async def lease_presence(self, here: Presence, now: int, until: int) -> Presence:
        """Replace this node's presence, and return the others' unexpired, at the same tables.

        `here` has a key for every table watched on this node, even with no player connected.
        """


class Store(Sql, Protocol):
    """Any method may raise `UnavailableError`."""

    name: str
    """The path or the URL, for messages. It holds no password."""

    is_new: bool
    """Whether opening it made the database."""

    secret: bytes
    """Signs tokens. `heartbeat` reads it again, since an operator can replace it."""

    id_secret: bytes
    """Tables' ids are derived from it. It never changes, so that a retry finds its table."""

    peers: Peers | None
    """None if this process has the database to itself."""

    async def write(self, writes: Sequence[Write]) -> list[Exception | None]:
        """Commit these together, and give the error of each that failed. It never raises.

        A `NewTable` gets `ConflictError` if its id was ever used, or its invite code is in use.
        An `Append` gets it unless the table exists and its log ends at `after`.
        """

    async def write_together(self, writes: Sequence[Write], guards: Sequence[Statement]) -> None:
        """All or none. Raises `ConflictError` as for a write, or if a guard changes no row."""

    async def load(self, table_id: str) -> StoredTable | None:
        """None if there is no such table, or it was deleted. Raises `DamagedError`."""

    async def read(
        self, table_id: str, after: int, limit: int | None = None, *, after_at: int | None = None
    ) -> list[bytes] | None:
        """The entries after a seq, in order. None if there is no such table.

        Raises `DamagedError`. Given `after_at`, it raises `HistoryLostError` unless entry `after`
        is there and has that time.
        """

    async def describe(self, table_id: str) -> TableRow | None:
        """It works on a damaged table too."""

    async def was_deleted(self, table_id: str) -> bool: ...

    async def delete(
        self, table_id: str, *, if_seq: int | None = None, changes: Changes = ()
    ) -> bool:
        """Erase all but the id, which stays taken so that no retry can revive the table.

        Its application gets these changes, and then `deleted`. False if it is gone already, or not
        at `if_seq`.
        """

    async def find_invite(self, invite_code: str) -> str | None:
        """The id of the table that has this code."""

    async def search(
        self,
        terms: Sequence[str],
        *,
        statuses: Collection[Status] = tuple(Status),
        awaited: str = "",
        since: int | None = None,
        past: tuple[int, str] | None = None,
        oldest_first: bool = False,
        limit: int,
    ) -> list[TableRow]:
        """Tables that have all these terms, by `(created, table_id)`, from the one after `past`.

        The first term's index is walked, so put the rarest first. `since` is the least `created`.
        """

    async def newest(
        self, statuses: Collection[Status], *, anonymous: bool, limit: int
    ) -> list[TableRow]:
        """Every application's tables and the anonymous ones, or only those, newest first."""

    async def claim(self, due_by: int, again_at: int, limit: int) -> list[Claim]:
        """Tables whose `due` has come, oldest first. It moves to `again_at`: one node gets each."""

    async def postpone(self, table_id: str, seq: int, due: int | None, failures: int) -> None:
        """Move `due` and keep a count of failures, if the log still ends at `seq`."""

    async def idle(self, statuses: Collection[Status], since: int, limit: int) -> list[str]:
        """Tables in these statuses that have had no entry, and no `keep`, after `since`."""

    async def keep(self, table_ids: Collection[str], now: int) -> None:
        """Make `idle` treat these tables as though they had an entry now."""

    async def served_since(self, duration: int) -> int:
        """The time since which nodes have served for this long, up to the last heartbeat.

        Breaks do not count. It is 0 if they have not served that long in all.
        """

    async def heartbeat(self, now: int, gap: int) -> int:
        """Write that a node is serving, and return since when one has been, without a break.

        A break is more than `gap` between two beats. Opening an unshared database is one too.
        """

    async def last_heartbeat(self) -> int: ...

    async def add_key(self, key: Key) -> None: ...

    async def keys(self) -> list[Key]:
        """Every key there has been, oldest first."""

    async def revoke_key(self, key_id: str, now: int) -> bool:
        """Whether there is such a key. Revoking twice keeps the first time."""

    async def rotate_secret(self) -> None:
        """Replace `secret`, and so end every token."""

    async def close(self) -> None:
        """Let go of the database."""
