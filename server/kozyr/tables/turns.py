"""Moves that nobody sends: a bot's, and the fallback when time runs out."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from contextvars import Context
from weakref import WeakKeyDictionary

import structlog

from kozyr.bots import Bots, best_bot, default_bot
from kozyr.errors import KozyrError, Reason
from kozyr.game import Event, Move, OutOfTurnError, read_move
from kozyr.storage.interface import UnavailableError
from kozyr.tables.actions import OWN_EVENTS, AnyMove, BotMove, Timeout
from kozyr.tables.faults import PluginGuard
from kozyr.tables.live_table import LiveTable, now
from kozyr.tables.log import Entry
from kozyr.tables.registry import TableRegistry
from kozyr.tables.table import Player, Table

log = structlog.get_logger()

OUTAGE = 5000
"""A longer gap between two heartbeats is downtime, which players are not charged for."""

_TIMER_HORIZON = (
    60_000  # later turns are left to `BackgroundJobs`, so that their tables can be dropped
)


class _Story:
    """A game so far, as bots need it. Kept only for tables where one has played."""

    def __init__(self) -> None:
        self.seq = 0
        self.moves: list[tuple[int, Move]] = []
        self.events: list[Event] = []

    def add(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            if entry.seq == self.seq + 1:
                self.seq = entry.seq
                self.events += [e for e in entry.events if not e.kind.startswith(OWN_EVENTS)]
                if isinstance(entry.action, AnyMove):
                    self.moves.append((entry.action.seat, read_move(entry.action.text)))


class TurnScheduler:
    """The node that commits an entry times the next turn. The log's key lets only one land."""

    def __init__(self, registry: TableRegistry, bots: Bots) -> None:
        self._registry = registry
        self._bots = bots
        self._stories: WeakKeyDictionary[LiveTable, _Story] = WeakKeyDictionary()
        self._attending: set[tuple[str, int]] = set()
        self._stopped = False
        registry.after_commit.append(lambda live, _: self.schedule(live))

    def schedule(self, live: LiveTable) -> None:
        if live.timer:
            live.timer.cancel()
            live.timer = None
        if live.table.ending:
            self._stories.pop(live, None)
        turn = live.table.next_turn(self._registry.uptime.since)
        if turn and (wait := turn[0] - now()) < _TIMER_HORIZON:
            # A context of its own, or its logs would name the call that came before.
            live.timer = asyncio.get_running_loop().call_later(
                max(wait, 0) / 1000, self._on_timer, live, live.table.seq, context=Context()
            )

    async def settle(self, live: LiveTable) -> None:
        """Play every turn that is due."""
        while await self._play_if_due(live):
            pass

    async def hint(self, live: LiveTable, table: Table, seat: int) -> Move:
        game = table.game_in_play()
        if not table.header.settings.hints:
            raise KozyrError(Reason.HINTS_OFF, "This table does not allow hints.")
        if seat not in game.waiting_for:
            raise OutOfTurnError("The table is not waiting for you, so there is nothing to advise.")
        return await self._choose(live, table, seat, best_bot(game.setup.variant))

    def stop(self) -> None:
        self._stopped = True

    def _on_timer(self, live: LiveTable, seq: int) -> None:
        live.timer = None
        # An overdue turn is claimed again, though a bot may be thinking about it.
        if not self._stopped and (live.id, seq) not in self._attending:
            self._attending.add((live.id, seq))
            self._registry.spawn(self._play_due_turn(live, seq))

    async def _play_due_turn(self, live: LiveTable, seq: int) -> None:
        # After a failure the table is still due in the store, where `BackgroundJobs` finds it.
        try:
            if live.table.seq == seq and not await self._play_if_due(live):
                self.schedule(live)
        except KozyrError as error:
            if not live.deleted:
                log.warning("turn not played", table=live.id, reason=error.reason.name)
        except UnavailableError:
            pass
        except Exception as error:
            log.error("turn not played", table=live.id, exc_info=error)
        finally:
            self._attending.remove((live.id, seq))

    async def _play_if_due(self, live: LiveTable) -> bool:
        table, uptime = live.table, self._registry.uptime
        turn = table.next_turn(uptime.since)
        if turn is None or turn[0] > now():
            return False
        player = turn[1]
        action: BotMove | Timeout
        if player.bot:
            move = await self._choose(live, table, player.seat, player.bot)
            action = BotMove(player.seat, move.text)
        elif now() - uptime.confirmed > OUTAGE:
            raise UnavailableError("no heartbeat, so the player may have had no way to move")
        else:
            action = _timeout(table, player)

        def decide(current: Table) -> BotMove | Timeout:
            if current.seq != table.seq:
                raise _OvertakenError
            return action

        with suppress(_OvertakenError):
            await self._registry.act(live, decide)
        return True

    async def _choose(self, live: LiveTable, table: Table, seat: int, bot: str) -> Move:
        story = self._stories.setdefault(live, _Story())
        story.add(await live.entries(story.seq, table.seq))
        if story.seq > table.seq:  # another choice read on while this one waited
            story = _Story()
            story.add(await live.entries(0, table.seq))
        game = table.game_in_play()
        with PluginGuard(table.header.variant):
            return await self._bots.choose(bot, game, seat, story.moves[:], story.events[:])


class _OvertakenError(Exception):
    """Another entry came first, and whoever made it has timed the next turn."""


def _timeout(table: Table, player: Player) -> Timeout:
    game, most = table.game_in_play(), table.header.settings.max_timeouts
    with PluginGuard(table.header.variant):
        move = game.rules.fallback(game.state, player.seat)
    stand_in = default_bot(game.setup.variant) if 0 < most <= player.timeouts + 1 else ""
    return Timeout(player.seat, move.text, stand_in)
