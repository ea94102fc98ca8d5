"""Sends each table its `Tick` when that is due, and does what the tick asks for."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import Context
from typing import Any

import structlog

from kozyr.bots import Bots
from kozyr.errors import KozyrError
from kozyr.game import Move
from kozyr.node.backoff import StallLimit, pause_after
from kozyr.node.live_table import LiveTable
from kozyr.node.registry import TableRegistry
from kozyr.node.rounds import Job, Rounds
from kozyr.node.streams import Update
from kozyr.node.uptime import now
from kozyr.plugins.gateway import timed_out
from kozyr.storage.interface import UnavailableError
from kozyr.table import clock, history
from kozyr.table.commands import AskBot, WakeAt
from kozyr.table.model import Table
from kozyr.table.turns import BotChoice, Tick
from kozyr.tasks import TaskSet

log = structlog.get_logger()

_ROOM = 0.001  # seconds between the ticks of tables that no player watches
_HORIZON = 60_000  # later turns are claimed from the store, so their tables can leave memory


class Timers:
    """The node that commits an entry times the next turn. The log's key lets only one land."""

    def __init__(self, registry: TableRegistry, rounds: Rounds, bots: Bots, tasks: TaskSet) -> None:
        self._store = registry.store
        self._uptime = registry.uptime
        self._rounds = rounds
        self._bots = bots
        self._tasks = tasks
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._unattended: deque[tuple[LiveTable, int]] = deque()
        self._turns: dict[tuple[str, int], asyncio.Task[None]] = {}  # by table id and seq
        self._stopped = False
        self.stalls = StallLimit()
        rounds.on(WakeAt, lambda live, effect: self._wake_at(live, effect.time))
        rounds.on(AskBot, self._ask_bot)

    def take_turn(self, live: LiveTable, work: Callable[[LiveTable], Awaitable[object]]) -> None:
        """Start the work that a tick asked for. If it fails, the table is tried again later."""

        async def run() -> None:
            try:
                await work(live)
            except Exception as error:
                self._failed(live, error)
                raise
            finally:
                del self._turns[turn]

        # An overdue turn is claimed again, though a bot may still be thinking about it.
        if (turn := (live.id, live.table.seq)) not in self._turns:
            self._turns[turn] = self._tasks.spawn(run())

    async def take_over(self, live: LiveTable, failures: int) -> None:
        """Time a table that the store says is overdue, and that has failed so many times."""
        backoff = live.backoff
        if failures >= backoff.failures:  # any entry resets the stored count, even a message
            backoff.failures, backoff.retry_at = failures, 0
        if live.table.suspension == history.TOO_SLOW:
            await self._back_off(live, stalled=True)
            return
        due = clock.next_due(live.current)
        due = due and max(due, backoff.retry_at)
        if due is None or due > now():  # as when downtime has extended a deadline
            await self._store.postpone(live.id, live.table.seq, due, backoff.failures)
        self._wake_at(live, clock.next_due(live.current))

    async def settle(self, live: LiveTable) -> None:
        """Play every turn that is due."""
        seq = None
        while seq != live.table.seq:
            seq = live.table.seq
            await self._rounds.run(live, Tick(self._uptime.in_service, watched=True))
            if turn := self._turns.get((live.id, seq)):
                await asyncio.shield(turn)

    async def choose(self, live: LiveTable, table: Table, seat: int, bot: str) -> Move:
        game, past = table.game_in_play(), await live.log.game_through(table.seq)
        moves, events = past.moves[:], past.events[:]
        return await self._bots.choose(bot, game, seat, moves, events, table_id=live.id)

    def wake_for_watchers(self, live: LiveTable) -> None:
        """A match of bots alone sets no timer for its next game."""
        table = live.table
        if table.next_game_time is not None and table.next_game_time <= (
            table.frozen_time or now()
        ):
            self._wake_at(live, now())

    def stop(self) -> None:
        self._stopped = True

    def _wake_at(self, live: LiveTable, due: int | None) -> None:
        if timer := self._timers.pop(live.id, None):
            timer.cancel()
        if due is None or live.table.suspension:
            return
        if (wait := max(due, self._paused_until(live)) - now()) < _HORIZON:
            # A context of its own, or its logs would name the call that came before.
            self._timers[live.id] = asyncio.get_running_loop().call_later(
                max(wait, 0) / 1000, self._on_timer, live, live.table.seq, context=Context()
            )

    def _paused_until(self, live: LiveTable) -> int:
        backoff, variant = live.backoff, live.table.header.variant
        return max(backoff.retry_at, self.stalls.allowed_at(variant, backoff.failures))

    def _on_timer(self, live: LiveTable, seq: int) -> None:
        del self._timers[live.id]
        if live.watchers.connected:
            self._tick(live, seq)
            return
        self._unattended.append((live, seq))
        if len(self._unattended) == 1:
            asyncio.get_running_loop().call_later(_ROOM, self._tick_unattended)

    def _tick_unattended(self) -> None:
        """One at a time, so that people go first."""
        self._tick(*self._unattended.popleft())
        if self._unattended:
            asyncio.get_running_loop().call_later(_ROOM, self._tick_unattended)

    def _tick(self, live: LiveTable, seq: int) -> None:
        def tick(table: Table) -> Tick | None:
            # Whoever made a later entry has timed the next turn.
            if table.seq != seq or self._stopped:
                return None
            if self._paused_until(live) > now():  # another table's rules have just hung
                self._wake_at(live, now())
                return None
            return Tick(self._uptime.in_service, bool(live.watchers))

        def done(outcome: Update | Exception) -> None:
            if isinstance(outcome, Exception):
                self._failed(live, outcome)

        if not self._stopped:
            self._rounds.submit(Job(live, tick, done=done))

    def _ask_bot(self, live: LiveTable, effect: AskBot) -> None:
        table, seat = live.table, effect.seat
        game, bot = table.game_in_play(), table.players[seat].bot

        async def play(live: LiveTable) -> None:
            move = await self.choose(live, table, seat, bot)
            await self._rounds.run(live, BotChoice(game, seat, bot, move.text))

        self.take_turn(live, play)

    def _failed(self, live: LiveTable, error: Exception) -> None:
        """The table is still due in the store, where any node can claim it."""
        if isinstance(error, UnavailableError) or live.deleted:
            return
        if isinstance(error, KozyrError):
            log.warning("turn not played", table=live.id, reason=error.reason.name)
        else:
            log.error("turn not played", table=live.id, exc_info=error)
        self._tasks.spawn(self._back_off(live, stalled=timed_out(error)))

    def _back_off(self, live: LiveTable, *, stalled: bool) -> Coroutine[Any, Any, None]:
        """The pause begins at once. What is returned stores it."""
        backoff = live.backoff
        backoff.failures += 1
        backoff.retry_at = now() + pause_after(backoff.failures)
        if stalled:
            self.stalls.note(live.table.header.variant)
        return self._store.postpone(live.id, live.table.seq, backoff.retry_at, backoff.failures)
