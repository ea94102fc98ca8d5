"""What a store must do. It keeps headers and entries as opaque JSON, and knows no game.

Times are milliseconds since 1970. A write returns only once it is durable.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import StrEnum
from typing import Protocol

from msgspec import Struct


class CannotOpenError(Exception):
    """The database is locked, corrupt, foreign, newer or unreachable. The message names it."""


class UnavailableError(Exception):
    """The database failed. A write may or may not have happened."""


class ConflictError(Exception):
    """Another write came first, and this one changed nothing."""


class Status(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    ABORTED = "aborted"


class Append(Struct, frozen=True):
    """Entries for the end of a table's log, and what they change in the table's row."""

    table_id: str
    after: int  # the seq that the log must end at now; 0 when it is empty
    entries: Sequence[bytes]
    at: int
    status: Status
    due: int | None  # when a clock or a bot next needs attention
    users: Collection[str] | None = None  # all who are seated, if that has changed


class NewTable(Struct, frozen=True):
    invite_code: str
    application: str | None
    variant: str
    header: bytes
    start: Append  # its id and time, and any entries that it is born with


class StoredTable(Struct, frozen=True):
    header: bytes
    entries: Sequence[bytes]


class Summary(Struct, frozen=True):
    table_id: str
    variant: str
    status: Status
    seq: int
    created: int
    updated: int


class Key(Struct, frozen=True):
    id: str
    application: str
    digest: bytes  # of the key, which is never stored
    created: int
    revoked: int | None = None


Presence = Mapping[str, Collection[int]]
"""By table id, the players who have a stream open."""


class Peers(Protocol):
    """The other nodes on a shared database."""

    def listen(self, hear: Callable[[str], None]) -> None:
        """Call `hear(table_id)` soon after another node appends to it or deletes it.

        This is only a hint, and may be lost.
        """

    async def heads(self, table_ids: Collection[str]) -> Mapping[str, int]:
        """The last seq of each of these tables that still exists."""

    async def presence(self, table_ids: Collection[str], now: int) -> Presence:
        """The other nodes' unexpired presence at these tables."""

    async def lease_presence(self, here: Presence, now: int, until: int) -> Presence:
        """Replace this node's presence, and return the others' unexpired, at the same tables.

        `here` has a key for every table watched on this node, even with no player connected.
        """


class Store(Protocol):
    """Any method may raise `UnavailableError`."""

    secret: bytes
    """Made with the database. Tokens are derived from it."""

    peers: Peers | None
    """None if this process has the database to itself."""

    async def create(self, table: NewTable) -> None:
        """Raises `ConflictError` if the id was ever used, or the invite code is in use."""

    async def append(self, change: Append) -> None:
        """Raises `ConflictError` unless the table exists and its log ends at `change.after`."""

    async def load(self, table_id: str) -> StoredTable | None:
        """None if there is no such table, or it was deleted."""

    async def read(self, table_id: str, after: int, limit: int | None = None) -> list[bytes] | None:
        """The entries after a seq, in order. None if there is no such table."""

    async def was_deleted(self, table_id: str) -> bool: ...

    async def delete(self, table_id: str) -> None:
        """Erase all but the id, which stays taken so that no retry can revive the table."""

    async def find_invite(self, invite_code: str) -> str | None:
        """The id of the table that has this code."""

    async def list_tables(
        self,
        application: str,
        *,
        user_id: str | None,
        status: Status | None,
        before: tuple[int, str] | None,
        limit: int,
    ) -> list[Summary]:
        """By `(created, table_id)`, descending, starting below `before`."""

    async def claim_due(self, due_by: int, again_at: int, limit: int) -> list[str]:
        """Tables whose `due` has come, oldest first. It moves to `again_at`: one node gets each."""

    async def idle(self, statuses: Collection[Status], since: int, limit: int) -> list[str]:
        """Tables in these statuses with no entry made after `since`."""

    async def heartbeat(self, now: int, gap: int) -> int:
        """Write that a node is serving, and return since when one has been, without a break.

        A break is more than `gap` between two beats. Opening an unshared database is one too.
        """

    async def add_key(self, key: Key) -> None: ...

    async def keys(self) -> list[Key]:
        """Every key there has been, oldest first."""

    async def revoke_key(self, key_id: str, now: int) -> bool:
        """Whether there is such a key. Revoking twice keeps the first time."""

    async def close(self) -> None:
        """Finish the writes under way, and let go of the database."""
