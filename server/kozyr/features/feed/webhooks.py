"""Runs the deliveries of the webhooks that this node holds. A lease gives each to one node."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from kozyr.features.feed.changes import Change
from kozyr.features.feed.webhook_sql import StoredWebhooks, Webhook
from kozyr.node.uptime import now
from kozyr.storage.interface import Store, UnavailableError

if TYPE_CHECKING:
    from kozyr.features.feed.webhook_delivery import Delivery

_LEASE = 5000  # milliseconds


class Webhooks:
    def __init__(self, store: Store, body: Callable[[str, Change], bytes]) -> None:
        """`body` writes one of an application's changes as its endpoint is to get it."""
        self._store = store
        self._stored = StoredWebhooks(store)
        self._body = body
        self._node = secrets.token_hex(8)
        self._deliveries: dict[str, Delivery] = {}

    async def refresh(self) -> None:
        """Renew the leases, start or stop deliveries, and save progress. Call it every second."""
        at = now()
        # On a database that no other node shares, any other lease is a dead process's.
        lapsed_by = at if self._store.peers else at + _LEASE
        leased = await self._stored.lease(self._node, lapsed_by=lapsed_by, until=at + _LEASE)
        for id in self._deliveries.keys() - {hook.id for hook in leased}:
            await self._deliveries.pop(id).stop()
        for hook in leased:
            if hook.id not in self._deliveries:
                self._deliveries[hook.id] = self._start(hook)
            self._deliveries[hook.id].leased_until = at + _LEASE
        reached = {hook.id: self._deliveries[hook.id].position for hook in leased}
        if any(reached[hook.id] > hook.position for hook in leased):
            await self._stored.save_positions(reached)
        # This node goes on trying these, until another node, perhaps set up better, takes them.
        stuck = [id for id, delivery in self._deliveries.items() if delivery.environment_is_bad]
        if stuck and self._store.peers:
            await self._stored.release(self._node, stuck)

    async def stop(self) -> None:
        """Hand the webhooks over, so that another node need not wait for the leases to lapse."""
        if not self._deliveries:
            return
        for delivery in self._deliveries.values():
            await delivery.stop()
        with suppress(UnavailableError):
            reached = {id: delivery.position for id, delivery in self._deliveries.items()}
            await self._stored.save_positions(reached)
            await self._stored.release(self._node, reached)

    def _start(self, hook: Webhook) -> "Delivery":
        # Imported here, since httpx would slow the start of every server that has no webhook.
        from kozyr.features.feed.webhook_delivery import Delivery

        return Delivery(hook, self._store, self._body)
