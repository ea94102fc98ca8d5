"""The parts of one running server, as calls need them."""

from kozyr.api.catalogue import VariantList
from kozyr.api.config import Config
from kozyr.api.credentials import Credentials
from kozyr.api.rendering import render
from kozyr.api.throttle import Throttle
from kozyr.applications.finding import TableFinder
from kozyr.applications.pools import Pools
from kozyr.applications.ratings import Ratings
from kozyr.applications.service import Applications
from kozyr.bots import Bots
from kozyr.errors import KozyrError, Reason
from kozyr.plugins import Catalogue
from kozyr.plugins.watchdog import set_time_limit
from kozyr.storage.interface import Store
from kozyr.tables.bot_moves import BotMoves
from kozyr.tables.expiry import Expiry
from kozyr.tables.jobs import BackgroundJobs
from kozyr.tables.registry import TableRegistry
from kozyr.tables.streams import StreamQueue
from kozyr.tables.turns import TurnScheduler
from kozyr.tables.writer import TableWriter
from kozyr.tasks import TaskSet


class Node:
    def __init__(self, config: Config, store: Store, catalogue: Catalogue) -> None:
        set_time_limit(config.rule_timeout, dump_stacks=True)
        self.config = config
        self.limits = limits = config.limits
        self.store = store
        self.catalogue = catalogue
        self.variants = VariantList(catalogue, config.languages)
        self.credentials = Credentials(store)
        self.streams: set[StreamQueue] = set()
        self.draining = False

        self.tasks = tasks = TaskSet()
        self.registry = TableRegistry(store, catalogue, tasks, cached=config.cached_tables)
        self.writer = TableWriter(self.registry, tasks, prerender=render)
        self._bots = Bots(config.plugin_files, config.bot_workers, config.think_ms)
        self.bot_moves = BotMoves(self._bots)
        self.turns = TurnScheduler(self.writer, self.bot_moves, tasks)
        self.jobs = BackgroundJobs(self.writer, self.turns, tasks, config.periods.heartbeat)
        self.applications = Applications(store, catalogue, config.periods.keep_changes)
        self.ratings = Ratings(self.writer, tasks)
        self._pools = Pools(self.writer, self.ratings, tasks)
        self.finder = TableFinder(self.writer, self._pools)

        self.calls = Throttle(limits.calls_per_second, burst_seconds=2, what="calls")
        self.new_tables = Throttle(limits.tables_per_second, burst_seconds=30, what="new tables")
        self.wrong_invites = Throttle(
            limits.wrong_invites_per_minute / 60, burst_seconds=60, what="wrong invite codes"
        )
        self.messages = Throttle(limits.messages_per_minute / 60, burst_seconds=20, what="messages")

    async def start(self) -> None:
        periods = self.config.periods
        await self.jobs.start()
        self.jobs.every(1, self.credentials.reread_keys)  # so that a revoked key's streams end
        Expiry(self.writer, periods.keep_abandoned, periods.keep_finished).start(self.jobs)
        for part in self.applications, self.ratings, self._pools, self.finder:
            part.start(self.jobs)

    async def drain(self) -> None:
        """Refuse new calls, tell streams to resume elsewhere, and finish the commits under way."""
        self.draining = True
        self.turns.stop()
        self._bots.close()  # a bot that is thinking plays a quick move instead
        await self.jobs.stop()
        await self.tasks.finish()
        for stream in list(self.streams):
            stream.close(shutting_down())

    @property
    def healthy(self) -> bool:
        return self.jobs.healthy and not self.draining


def shutting_down() -> KozyrError:
    return KozyrError(Reason.SHUTTING_DOWN, "The server is stopping. Try again in a moment.")
