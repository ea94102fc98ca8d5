"""Webhooks: where an application's changes are sent, how far, and by which node."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import astuple

from kozyr.storage.interface import Sql

_COLUMNS = "id, application, url, secret, created, position, gone"


class Webhook(Struct, frozen=True):
    id: str
    application: str
    url: str
    secret: str
    created: int
    position: int  # in the change feed: all up to here has been delivered
    gone: int = 0  # when its endpoint answered 410, until the operator resumes it


class StoredWebhooks:
    def __init__(self, store: Sql) -> None:
        self._store = store

    async def add(self, hook: Webhook) -> None:
        insert = f"INSERT INTO webhooks ({_COLUMNS}) VALUES ($1, $2, $3, $4, $5, $6, $7)"
        await self._store.transact((insert, *astuple(hook)))

    async def remove(self, id: str) -> None:
        await self._store.transact(("DELETE FROM webhooks WHERE id = $1", id))

    async def set_gone(self, id: str, at: int) -> None:
        """0 resumes it."""
        await self._store.transact(("UPDATE webhooks SET gone = $2 WHERE id = $1", id, at))

    async def is_gone(self, id: str) -> bool:
        return bool(
            await self._store.fetch("SELECT 1 FROM webhooks WHERE id = $1 AND gone > 0", id)
        )

    async def all(self) -> list[Webhook]:
        rows = await self._store.fetch(f"SELECT {_COLUMNS} FROM webhooks ORDER BY created, id")
        return [Webhook(*row) for row in rows]

    async def lease(self, node: str, *, lapsed_by: int, until: int) -> list[Webhook]:
        """Renew this node's leases, take those that have lapsed, and return all that it holds."""
        available = "holder = $1 OR held_until <= $2"
        # Asked first, so that a node with nothing to deliver writes nothing.
        if not await self._store.fetch(
            f"SELECT 1 FROM webhooks WHERE {available}", node, lapsed_by
        ):
            return []
        take = f"UPDATE webhooks SET holder = $1, held_until = $3 WHERE {available}"
        await self._store.transact((take, node, lapsed_by, until))
        rows = await self._store.fetch(f"SELECT {_COLUMNS} FROM webhooks WHERE holder = $1", node)
        return [Webhook(*row) for row in rows]

    async def save_positions(self, positions: Mapping[str, int]) -> None:
        """By webhook id. Any node may say what it has delivered, so a position only rises."""
        advance = "UPDATE webhooks SET position = $2 WHERE id = $1 AND position < $2"
        await self._store.transact(*[(advance, *each) for each in sorted(positions.items())])

    async def release(self, node: str, ids: Iterable[str]) -> None:
        release = "UPDATE webhooks SET held_until = 0 WHERE id = $1 AND holder = $2"
        await self._store.transact(*[(release, id, node) for id in sorted(ids)])
