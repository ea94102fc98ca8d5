"""The node's rounds: heartbeats, presence, other nodes' entries, overdue turns and expiry."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import structlog
from msgspec import Struct

from kozyr.errors import KozyrError
from kozyr.storage.interface import Peers, Status, UnavailableError
from kozyr.tables.live_table import LiveTable, now
from kozyr.tables.registry import TableRegistry
from kozyr.tables.turns import OUTAGE, TurnScheduler

log = structlog.get_logger()

_GRACE = 1000  # how long an overdue turn is left to the node that timed it
_CLAIM = 5000  # how long a node has to play a turn that it claimed
_LEASE = 5000  # how long a dead node's players still show as connected
_BATCH = 200


class Periods(Struct, frozen=True):
    """In milliseconds."""

    heartbeat: int
    keep_abandoned: int | None
    keep_finished: int | None


class BackgroundJobs:
    def __init__(self, registry: TableRegistry, turns: TurnScheduler, periods: Periods) -> None:
        self._registry = registry
        self._store = registry.store
        self._turns = turns
        self._periods = periods
        self._rounds: list[asyncio.Task[None]] = []
        self._catching_up: set[str] = set()
        self.healthy = True

    async def start(self) -> None:
        await self._beat()
        self.every(1, self._beat)
        self.every(0.25, self._tell_watchers)
        self.every(0.5, self._claim_turns)
        self.every(1, self._expire)
        if peers := self._store.peers:
            peers.listen(self._hear)
            self.every(1, lambda: self._poll(peers))
            self.every(1, lambda: self._share_presence(peers))

    def every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        self._rounds.append(asyncio.create_task(_repeat(seconds, chore)))

    async def stop(self) -> None:
        rounds, self._rounds = self._rounds, []
        for task in rounds:
            task.cancel()
        await asyncio.gather(*rounds, return_exceptions=True)

    async def _beat(self) -> None:
        uptime, at = self._registry.uptime, now()
        try:
            uptime.since, uptime.confirmed = await self._store.heartbeat(at, OUTAGE), at
        except UnavailableError as error:
            if self.healthy:
                log.error("database unavailable", cause=str(error))
            self.healthy = False
            raise
        if not self.healthy:
            log.info("database available")
        self.healthy = True

    def _watched(self) -> list[LiveTable]:
        return [live for live in self._registry.tables.values() if live.watches]

    async def _tell_watchers(self) -> None:
        """A change of presence waits for this round, so that a flapping phone costs little."""
        quiet_since = now() - self._periods.heartbeat
        for live in self._watched():
            if live.presence_is_news or live.told_at <= quiet_since:
                live.publish(live.update(live.table))

    async def _claim_turns(self) -> None:
        while True:
            claimed = await self._store.claim_due(now() - _GRACE, now() + _CLAIM, _BATCH)
            for table_id in claimed:
                with _sparing_the_rest(table_id):
                    live = await self._registry.get(table_id)
                    await self._registry.refresh(live)
                    self._turns.schedule(live)
            if len(claimed) < _BATCH:
                return

    async def _expire(self) -> None:
        for statuses, keep in (
            ((Status.WAITING, Status.PLAYING), self._periods.keep_abandoned),
            ((Status.FINISHED, Status.ABORTED), self._periods.keep_finished),
        ):
            if keep is None:
                continue
            since = now() - keep
            for table_id in await self._store.idle(statuses, since, _BATCH):
                with _sparing_the_rest(table_id):
                    live = await self._registry.get(table_id)
                    await self._registry.refresh(live)
                    await self._registry.delete(live, if_idle_since=since)
                    if live.deleted:
                        log.info("table expired", table=table_id)

    def _hear(self, table_id: str) -> None:
        live = self._registry.tables.get(table_id)
        if self._rounds and live and live.watches and table_id not in self._catching_up:
            self._catching_up.add(table_id)
            self._registry.spawn(self._catch_up(live))

    async def _catch_up(self, live: LiveTable) -> None:
        try:
            async with live.lock:
                self._catching_up.discard(live.id)  # a hint from now on may be for a later entry
                await live.catch_up()
        except (KozyrError, UnavailableError):
            self._catching_up.discard(live.id)

    async def _poll(self, peers: Peers) -> None:
        """Hints can be lost."""
        if tables := self._watched():
            heads = await peers.heads([live.id for live in tables])
            for live in tables:
                if live.id not in heads or heads[live.id] > live.table.seq:
                    self._hear(live.id)

    async def _share_presence(self, peers: Peers) -> None:
        tables = self._watched()
        here = {live.id: live.connected_here for live in tables}
        elsewhere = await peers.lease_presence(here, now(), now() + _LEASE)
        for live in tables:
            live.hear_of(elsewhere)


@contextmanager
def _sparing_the_rest(table_id: str) -> Iterator[None]:
    """One table's trouble must not end a round."""
    try:
        yield
    except UnavailableError:
        raise
    except KozyrError:
        pass  # it was deleted meanwhile
    except Exception as error:
        log.error("jobs failed", table=table_id, exc_info=error)


async def _repeat(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await chore()
        except UnavailableError:
            pass  # the heartbeat reports it, and the next round tries again
        except Exception as error:
            log.error("jobs failed", exc_info=error)
