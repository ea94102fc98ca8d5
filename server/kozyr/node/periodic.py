"""What a node does on a timer: heartbeats, presence, other nodes' entries and overdue turns."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import structlog

from kozyr.errors import KozyrError, Reason
from kozyr.node.backoff import pause_after
from kozyr.node.live_table import LiveTable
from kozyr.node.node import Node
from kozyr.node.uptime import MOST_AHEAD, OUTAGE, clock, now
from kozyr.storage.interface import Claim, Peers, UnavailableError

log = structlog.get_logger()

_GRACE = 1000  # how long an overdue turn is left to the node that timed it
_CLAIM = 5000  # how long a node has to play a turn that it claimed
_LEASE = 5000  # how long a dead node's players still show as connected
_BATCH = 200


class Periodic:
    def __init__(self, node: Node, heartbeat: int) -> None:
        """`heartbeat` is the longest silence on a stream."""
        self._node = node
        self._registry = node.registry
        self._store = node.store
        self._heartbeat = heartbeat
        self._loops: list[asyncio.Task[None]] = []
        self._catching_up: set[str] = set()
        self._clocks_differ = False
        self.database_is_up = True

    async def start(self) -> None:
        if (heartbeat := await self._store.last_heartbeat()) > now() + MOST_AHEAD:
            log.error("database is from the future", seconds=(heartbeat - now()) // 1000)
            await self._store.heartbeat(now(), now() - heartbeat - 1)  # as after an outage
        await self._steer_clock()
        await self._record_uptime()
        self.every(1, self._steer_clock)
        self.every(1, self._record_uptime)
        self.every(0.25, self._send_presence_and_heartbeats)
        self.every(0.5, self._claim_turns)
        if peers := self._store.peers:
            peers.listen(self._on_hint)
            self.every(1, lambda: self._poll(peers))
            self.every(1, lambda: self._share_presence(peers))

    def every(self, seconds: float, job: Callable[[], Awaitable[None]]) -> None:
        self._loops.append(asyncio.create_task(_repeat(seconds, job)))

    async def stop(self) -> None:
        loops, self._loops = self._loops, []
        for task in loops:
            task.cancel()
        await asyncio.gather(*loops, return_exceptions=True)

    async def _steer_clock(self) -> None:
        lead = clock.steer(await self._store.last_heartbeat())
        if abs(lead) > OUTAGE and not self._clocks_differ:
            log.warning("system clock differs", node_ahead_seconds=round(lead / 1000))
        elif abs(lead) <= OUTAGE and self._clocks_differ:
            log.info("system clock agrees")
        self._clocks_differ = abs(lead) > OUTAGE

    async def _record_uptime(self) -> None:
        uptime, at = self._registry.uptime, now()
        try:
            uptime.since, uptime.confirmed = await self._store.heartbeat(at, OUTAGE), at
        except UnavailableError as error:
            if self.database_is_up:
                log.error("database unavailable", cause=str(error))
            self.database_is_up = False
            raise
        if not self.database_is_up:
            log.info("database available")
        self.database_is_up = True

    async def _send_presence_and_heartbeats(self) -> None:
        """A change of presence waits for this job, so that a flapping phone costs little."""
        quiet_since = now() - self._heartbeat
        for live in self._registry.watched():
            self._node.timers.wake_for_watchers(live)
            if live.watchers.presence_changed or live.watchers.published_at <= quiet_since:
                update = live.update(live.table)
                update.is_heartbeat = not live.watchers.presence_changed
                live.watchers.publish(update)

    async def _claim_turns(self) -> None:
        while True:
            claimed = await self._store.claim(now() - _GRACE, now() + _CLAIM, _BATCH)
            for claim in claimed:
                if await self._could_stall(claim):
                    continue  # its claim runs out, and it is tried later
                with isolated(claim.table_id):
                    live = await self._get_claimed(claim)
                    await self._node.refresh(live)
                    await self._node.timers.take_over(live, claim.failures)
            if len(claimed) < _BATCH:
                return

    async def _could_stall(self, claim: Claim) -> bool:
        """Whether a plugin has just hung, and loading this table might do so again."""
        stalls = self._node.timers.stalls
        if stalls.retry_at <= now():
            return False
        row = await self._store.describe(claim.table_id)
        return row is not None and stalls.allowed_at(row.variant, claim.failures) > now()

    async def _get_claimed(self, claim: Claim) -> LiveTable:
        try:
            return await self._node.get(claim.table_id)
        except KozyrError as error:
            if error.reason is Reason.TABLE_DAMAGED:  # every claim would otherwise read it again
                failures = claim.failures + 1
                retry_at = now() + pause_after(failures)
                await self._store.postpone(claim.table_id, claim.seq, retry_at, failures)
            raise

    def _on_hint(self, table_id: str) -> None:
        live = self._registry.tables.get(table_id)
        if self._loops and live and live.watchers and table_id not in self._catching_up:
            self._catching_up.add(table_id)
            self._node.tasks.spawn(self._catch_up(live))

    async def _catch_up(self, live: LiveTable) -> None:
        async def read_on() -> None:
            self._catching_up.discard(live.id)  # a hint from now on may be for a later entry
            await live.catch_up()

        try:
            await self._node.rounds.aside(live, read_on)
            if live.lost_seq:
                await self._node.refresh(live)
        except (KozyrError, UnavailableError):
            self._catching_up.discard(live.id)

    async def _poll(self, peers: Peers) -> None:
        """Hints can be lost, and so can the database's last commits."""
        if watched := self._registry.watched():
            last_entries = await peers.last_entries([live.id for live in watched])
            for live in watched:
                if last_entries.get(live.id) != (live.table.seq, live.table.at):
                    self._on_hint(live.id)

    async def _share_presence(self, peers: Peers) -> None:
        watched = self._registry.watched()
        here = {live.id: live.watchers.connected_here for live in watched}
        elsewhere = await peers.lease_presence(here, now(), now() + _LEASE)
        for live in watched:
            live.watchers.set_connected_elsewhere(elsewhere.get(live.id, ()))


@contextmanager
def isolated(table_id: str) -> Iterator[None]:
    """Keeps one table's failure from ending a job for the others."""
    try:
        yield
    except UnavailableError:
        raise
    except KozyrError:
        pass  # it was deleted meanwhile, or has been logged as damaged or failing
    except Exception as error:
        log.error("job failed", table=table_id, exc_info=error)


async def _repeat(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await job()
        except UnavailableError:
            pass  # the heartbeat reports it, and the job runs again
        except Exception as error:
            log.error("job failed", exc_info=error)
