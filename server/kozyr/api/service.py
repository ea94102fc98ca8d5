"""The parts of one running server, as calls need them."""

from kozyr.api.access import waste
from kozyr.api.access.credentials import Credentials
from kozyr.api.access.throttle import Throttle
from kozyr.api.config import Config
from kozyr.api.render.states import render
from kozyr.api.render.variants import VariantList
from kozyr.bots import Bots
from kozyr.features import rematches
from kozyr.features.feed.changes import Feeds
from kozyr.features.finding.finder import TableFinder
from kozyr.features.finding.pools import Pools
from kozyr.features.finding.presence import Presence
from kozyr.features.ratings.updater import Ratings
from kozyr.features.upkeep.census import Census
from kozyr.features.upkeep.expiry import Expiry
from kozyr.features.upkeep.suspensions import SuspensionCheck
from kozyr.features.upkeep.upgrading import Upgrade
from kozyr.node.node import Node
from kozyr.node.periodic import Periodic
from kozyr.plugins import Catalogue
from kozyr.plugins.watchdog import set_time_limit
from kozyr.storage.interface import Store


class Service:
    def __init__(self, config: Config, store: Store, catalogue: Catalogue) -> None:
        set_time_limit(config.rule_timeout, dump_stacks=True)
        self.config = config
        self.limits = limits = config.limits
        self.variants = VariantList(catalogue, config.languages)
        self.credentials = Credentials(store)

        bots = Bots(config.plugin_files, config.bot_workers, config.think_ms)
        self.node = node = Node(store, catalogue, bots, render, config.cached_tables)
        self.periodic = Periodic(node, config.periods.heartbeat)
        self.feeds = Feeds(store, config.periods.keep_changes)
        self.upgrade = Upgrade(store, catalogue)
        self.census = Census(store, node.tasks)
        self.ratings = Ratings(node)
        self.presence = Presence(node)
        self.pools = Pools(node, self.ratings)
        self.finder = TableFinder(node, self.pools)
        rematches.open_next_games(node)

        self.calls = Throttle(limits.calls_per_second, burst_seconds=2, what="calls")
        self.waste = waste.new_throttle(limits.calls_per_second)
        self.new_tables = Throttle(limits.tables_per_second, burst_seconds=30, what="new tables")
        self.wrong_invites = Throttle(
            limits.wrong_invites_per_minute / 60, burst_seconds=60, what="wrong invite codes"
        )
        self.messages = Throttle(limits.messages_per_minute / 60, burst_seconds=20, what="messages")

        # A table's id or an application, and a method. Only `--testing` can add to it.
        self.answers_to_lose: list[tuple[str | None, str]] = []

    async def start(self) -> None:
        node, periodic, periods = self.node, self.periodic, self.config.periods
        await periodic.start()
        periodic.every(1, self.credentials.reread_keys)  # so that a revoked key's streams end
        periodic.every(0.25, self.upgrade.run)
        periodic.every(1, SuspensionCheck(node.store, node.catalogue, self.upgrade).run)
        periodic.every(1, self.feeds.trim)
        expiry = Expiry(node, periods.keep_abandoned, periods.keep_finished)
        for part in expiry, self.ratings, self.pools, self.presence:
            part.start(periodic)

    async def drain(self) -> None:
        self.node.draining = True
        await self.periodic.stop()
        await self.node.drain()

    @property
    def healthy(self) -> bool:
        return self.periodic.database_is_up and not self.node.draining
