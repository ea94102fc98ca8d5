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
from kozyr.tables.feeds import Feed
from kozyr.tables.hall import Hall
from kozyr.tables.turns import Turns
from kozyr.tables.upkeep import Upkeep
from kozyr.v1.game_service_pb2 import ListVariantsResponse


class Node:
    def __init__(self, config: Config, store: Store, catalogue: Catalogue) -> None:
        self.config = config
        self.limits = limits = config.limits
        self.store = store
        self.catalogue = catalogue
        self.credentials = Credentials(store)
        self.hall = Hall(store, catalogue, cached_tables=config.cached_tables, rehearse=render)
        self._bots = Bots(config.plugin_files, config.bot_workers, config.think_ms)
        self.turns = Turns(self.hall, self._bots)
        self.upkeep = Upkeep(self.hall, self.turns, config.periods)
        self.feeds: set[Feed] = set()
        self.draining = False

        self.calls = Throttle(limits.calls_per_second, burst_seconds=2, what="calls")
        self.new_tables = Throttle(limits.tables_per_second, burst_seconds=30, what="new tables")
        self.wrong_invites = Throttle(
            limits.wrong_invites_per_minute / 60, burst_seconds=60, what="wrong invite codes"
        )
        offered = [messages.variant(variant) for variant in catalogue.offered().values()]
        self.variants = ListVariantsResponse(variants=offered).SerializeToString()

    async def start(self) -> None:
        await self.upkeep.start()
        self.upkeep.every(1, self.credentials.reread_keys)  # so that a revoked key's streams end

    async def drain(self) -> None:
        """Refuse new calls, tell streams to resume elsewhere, and finish the commits under way."""
        self.draining = True
        self.turns.stop()
        self._bots.close()  # a bot that is thinking plays a quick move instead
        await self.upkeep.stop()
        await self.hall.finish()
        for feed in list(self.feeds):
            feed.close(shutting_down())

    @property
    def healthy(self) -> bool:
        return self.upkeep.healthy and not self.draining


def shutting_down() -> KozyrError:
    return KozyrError(Reason.SHUTTING_DOWN, "The server is stopping. Try again in a moment.")
