"""What happens with nobody calling: a bot's move, a timeout, or a game that starts by itself."""

import asyncio
from contextlib import suppress
from contextvars import Context

import structlog

from kozyr.bots import default_bot
from kozyr.errors import KozyrError
from kozyr.plugins.gateway import PluginCall, timed_out
from kozyr.storage.interface import UnavailableError
from kozyr.tables import clock, history, rematches
from kozyr.tables.actions import BotMove, Timeout
from kozyr.tables.backoff import StallLimit, pause_after
from kozyr.tables.bot_moves import BotMoves
from kozyr.tables.clock import now
from kozyr.tables.live_table import LiveTable
from kozyr.tables.table import Player, Table
from kozyr.tables.writer import TableWriter
from kozyr.tasks import TaskSet

log = structlog.get_logger()

OUTAGE = 5000
"""A longer gap between two heartbeats is downtime, which players are not charged for."""

_ROOM = 0.001  # seconds
_TIMER_HORIZON = 60_000  # later turns are claimed from the store, so their tables can leave memory


class TurnScheduler:
    """The node that commits an entry times the next turn. The log's key lets only one land."""

    def __init__(self, writer: TableWriter, bots: BotMoves, tasks: TaskSet) -> None:
        self._writer = writer
        self._uptime = writer.registry.uptime
        self._bots = bots
        self._tasks = tasks
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._playing: set[tuple[str, int]] = set()
        self._unattended = asyncio.Lock()
        self._stopped = False
        self.stalls = StallLimit()
        writer.after_commit.append(lambda live, _: self.schedule(live))

    def schedule(self, live: LiveTable) -> None:
        if timer := self._timers.pop(live.id, None):
            timer.cancel()
        if live.table.ending:
            self._bots.forget(live)
        if live.table.suspension or (due := self._due(live)) is None:
            return
        if (wait := due - now()) < _TIMER_HORIZON:
            # A context of its own, or its logs would name the call that came before.
            self._timers[live.id] = asyncio.get_running_loop().call_later(
                max(wait, 0) / 1000, self._on_timer, live, live.table.seq, context=Context()
            )

    async def take_over(self, live: LiveTable, failures: int) -> None:
        """Time a table that the store says is overdue, and that has failed so many times."""
        backoff = live.backoff
        if failures >= backoff.failures:  # any entry resets the stored count, even a message
            backoff.failures, backoff.retry_at = failures, 0
        if live.table.suspension == history.TOO_SLOW:
            await self._back_off(live, stalled=True)
            return
        due = clock.next_due(live.table, self._uptime.since)
        due = due and max(due, backoff.retry_at)
        if due is None or due > now():  # as when downtime has extended a deadline
            await self._writer.store.postpone(live.id, live.table.seq, due, backoff.failures)
        self.schedule(live)

    async def settle(self, live: LiveTable) -> None:
        """Play every turn that is due."""
        while await self._play_if_due(live):
            pass

    def stop(self) -> None:
        self._stopped = True

    def _due(self, live: LiveTable) -> int | None:
        due, backoff = clock.next_due(live.table, self._uptime.since), live.backoff
        if due is None:
            return None
        allowed_at = self.stalls.allowed_at(live.table.header.variant, backoff.failures)
        return max(due, backoff.retry_at, allowed_at)

    def _on_timer(self, live: LiveTable, seq: int) -> None:
        self._timers.pop(live.id, None)
        # An overdue turn is claimed again, though a bot may be thinking about it.
        if not self._stopped and (live.id, seq) not in self._playing:
            self._playing.add((live.id, seq))
            self._tasks.spawn(self._play_due_turn(live, seq))

    async def _play_due_turn(self, live: LiveTable, seq: int) -> None:
        # After a failure the table is still due in the store, where any node can claim it.
        try:
            if not live.watchers.connected:
                await self._give_way()
            ready = live.table.seq == seq and (self._due(live) or 0) <= now()
            if not (ready and not self._stopped and await self._play_if_due(live)):
                self.schedule(live)
        except UnavailableError:
            pass
        except Exception as error:
            if isinstance(error, KozyrError):
                if live.deleted:
                    return
                log.warning("turn not played", table=live.id, reason=error.reason.name)
            else:
                log.error("turn not played", table=live.id, exc_info=error)
            with suppress(UnavailableError):
                await self._back_off(live, stalled=timed_out(error))
        finally:
            self._playing.remove((live.id, seq))

    async def _give_way(self) -> None:
        """Turns that no player watches start one at a time, with room for calls between."""
        async with self._unattended:
            if not self._stopped:
                await asyncio.sleep(_ROOM)

    async def _back_off(self, live: LiveTable, *, stalled: bool) -> None:
        backoff = live.backoff
        backoff.failures += 1
        backoff.retry_at = now() + pause_after(backoff.failures)
        if stalled:
            self.stalls.note(live.table.header.variant)
        await self._writer.store.postpone(
            live.id, live.table.seq, backoff.retry_at, backoff.failures
        )

    async def _play_if_due(self, live: LiveTable) -> bool:
        table, since = live.table, self._uptime.since
        due = clock.next_due(table, since)
        if due is None or due > now() or table.suspension:
            return False
        if turn := clock.next_turn(table, since):
            await self._move_for(live, table, turn[1])
        elif table.ending:
            await rematches.rematch(self._writer, live)
        else:
            await rematches.start_if_due(self._writer, live)
        return True

    async def _move_for(self, live: LiveTable, table: Table, player: Player) -> None:
        action: BotMove | Timeout
        if table.bot_side_move and table.bot_side_move[0] == player.seat:
            action = BotMove(player.seat, table.bot_side_move[1].text)
        elif player.bot:
            move = await self._bots.choose(live, table, player.seat, player.bot)
            action = BotMove(player.seat, move.text)
        elif now() - self._uptime.confirmed > OUTAGE and table.frozen_time is None:
            raise UnavailableError("no heartbeat, so the player may have had no way to move")
        else:
            action = _timeout(table, player)

        def unless_overtaken(current: Table) -> BotMove | Timeout | None:
            # Whoever made a later entry has timed the next turn. A message changes none of this.
            same = current.game is table.game and current.deadline == table.deadline
            return action if same and current.players[player.seat].bot == player.bot else None

        await self._writer.act(live, unless_overtaken)


def _timeout(table: Table, player: Player) -> Timeout:
    game, header = table.game_in_play(), table.header
    with PluginCall(header.variant, header.id):
        move = game.rules.fallback(game.state, player.seat)
    absent = not header.settings.move_time  # only one who has not come is timed without a clock
    too_many = 0 < header.settings.max_timeouts <= player.timeouts + 1
    stand_in = default_bot(game.setup.variant) if absent or too_many else ""
    return Timeout(player.seat, move.text, stand_in)
