"""The parts of one running server, as calls need them."""

from kozyr.api import messages
from kozyr.api.config import Config
from kozyr.api.credentials import Credentials
from kozyr.api.rendering import render
from kozyr.api.throttle import Throttle
from kozyr.bots import Bots
from kozyr.errors import KozyrError, Reason
from kozyr.plugins import Catalogue
from kozyr.storage.interface import Store
from kozyr.tables.jobs import BackgroundJobs
from kozyr.tables.registry import TableRegistry
from kozyr.tables.streams import StreamQueue
from kozyr.tables.turns import TurnScheduler
from kozyr.v1.game_service_pb2 import ListVariantsResponse


class Node:
    def __init__(self, config: Config, store: Store, catalogue: Catalogue) -> None:
        self.config = config
        self.limits = limits = config.limits
        self.store = store
        self.catalogue = catalogue
        self.credentials = Credentials(store)
        self.registry = TableRegistry(
            store, catalogue, cached_tables=config.cached_tables, prerender=render
        )
        self._bots = Bots(config.plugin_files, config.bot_workers, config.think_ms)
        self.turns = TurnScheduler(self.registry, self._bots)
        self.jobs = BackgroundJobs(self.registry, self.turns, config.periods)
        self.streams: set[StreamQueue] = set()
        self.draining = False

        self.calls = Throttle(limits.calls_per_second, burst_seconds=2, what="calls")
        self.new_tables = Throttle(limits.tables_per_second, burst_seconds=30, what="new tables")
        self.wrong_invites = Throttle(
            limits.wrong_invites_per_minute / 60, burst_seconds=60, what="wrong invite codes"
        )
        offered = [messages.variant(variant) for variant in catalogue.offered().values()]
        self.variants = ListVariantsResponse(variants=offered).SerializeToString()

    async def start(self) -> None:
        await self.jobs.start()
        self.jobs.every(1, self.credentials.reread_keys)  # so that a revoked key's streams end

    async def drain(self) -> None:
        """Refuse new calls, tell streams to resume elsewhere, and finish the commits under way."""
        self.draining = True
        self.turns.stop()
        self._bots.close()  # a bot that is thinking plays a quick move instead
        await self.jobs.stop()
        await self.registry.finish()
        for stream in list(self.streams):
            stream.close(shutting_down())

    @property
    def healthy(self) -> bool:
        return self.jobs.healthy and not self.draining


def shutting_down() -> KozyrError:
    return KozyrError(Reason.SHUTTING_DOWN, "The server is stopping. Try again in a moment.")
