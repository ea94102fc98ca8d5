"""Who follows one table on this node, and which of its players are connected to any node."""

from collections.abc import Collection

from kozyr.errors import KozyrError
from kozyr.node.streams import Update, Watch
from kozyr.node.uptime import now

_NOBODY: frozenset[int] = frozenset()


class Watchers:
    def __init__(self) -> None:
        self.watches: dict[Watch, None] = {}
        self.connected = self.connected_here = self._connected_elsewhere = _NOBODY  # player ids
        self._published_connected = _NOBODY
        self.published_at = 0
        self.last_connected: dict[int, int] = {}  # by player id, when a watch last began or ended

    def __bool__(self) -> bool:
        return bool(self.watches)

    @property
    def presence_changed(self) -> bool:
        """Since the last update."""
        return self.connected != self._published_connected

    def add(self, watch: Watch) -> None:
        self.watches[watch] = None
        watch.leave = self._remove
        self._note(watch)
        if len(self.watches) == 1:
            self._published_connected, self.published_at = self.connected, now()

    def publish(self, update: Update) -> None:
        self._published_connected, self.published_at = update.connected, update.now
        for watch in tuple(self.watches):
            watch.stream.put(watch, update)

    def end_all(self, error: KozyrError) -> None:
        for watch in tuple(self.watches):
            watch.stream.put(watch, error)
            watch.unsubscribe()

    def set_connected_elsewhere(self, player_ids: Collection[int]) -> None:
        self._connected_elsewhere = frozenset(player_ids)
        self._recount()

    def _remove(self, watch: Watch) -> None:
        del self.watches[watch]
        self._note(watch)

    def _note(self, watch: Watch) -> None:
        if watch.player_id:
            self.last_connected[watch.player_id] = now()
        self._recount()

    def _recount(self) -> None:
        self.connected_here = frozenset(w.player_id for w in self.watches if w.player_id)
        self.connected = self.connected_here | self._connected_elsewhere
