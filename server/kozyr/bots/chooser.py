"""Chooses a move for a server's bot, and falls back on a simpler one if it fails."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import structlog

from kozyr.bots.guided import guided_bot
from kozyr.bots.memory import Observer
from kozyr.bots.roster import default_bot, is_guided, quick_move, searches
from kozyr.bots.strong import PLAYOUTS, THINK_MS, Budget
from kozyr.bots.workers import WorkerError, Workers, describe
from kozyr.game import Bot, Event, Game, Move
from kozyr.plugins.gateway import PluginCall

log = structlog.get_logger()

_SLOWDOWN = 5  # on a busy machine, how many times its CPU time a search may take by the clock
_SEATS_FOLLOWED = 256


class Bots:
    """All the bots of one server. With more `think_ms`, `strong` runs more playouts."""

    def __init__(
        self, plugin_files: Sequence[Path], workers: int, think_ms: int = THINK_MS
    ) -> None:
        seconds = think_ms / 1000
        budget = Budget(PLAYOUTS * think_ms // THINK_MS, seconds, _SLOWDOWN * seconds)
        self._workers = Workers(plugin_files, workers, budget)
        self._random = Random()
        self._observers: dict[tuple[int, int], Observer] = {}  # the last used is last

    async def choose(
        self,
        name: str,
        game: Game,
        seat: int,
        moves: Sequence[tuple[int, Move]],
        events: Sequence[Event],
        *,
        table_id: str = "",
    ) -> Move:
        """A legal move for a seat that has one. `moves` and `events` are the whole game so far.

        Raises `PluginFailedError` if the rules fail, or a bot hangs in this process.
        """
        variant = game.setup.variant
        with PluginCall(variant.id, table_id):
            if side_move := game.bot_side_move(seat):
                return side_move
            sight = game.sight(seat, events, self._random)
        if len(legal := sight.legal_moves) == 1:
            return legal[0]
        failure_log = log.bind(table=table_id, variant=variant.id)
        if searches(name, variant):
            try:
                if (move := await self._workers.ask(game, seat, moves)) in legal:
                    return legal[legal.index(move)]
            except WorkerError as error:
                failure_log.warning("bot_failed", bot=name, error=error.kind, frames=error.frames)
            name = default_bot(variant)
        with PluginCall(variant.id, table_id):
            try:
                guided = self._guided(game, seat, moves) if is_guided(name, variant) else None
                return quick_move(name, variant, sight, guided)
            except Exception as error:
                kind, frames = describe(error)
                failure_log.warning("bot_failed", bot=name, error=kind, frames=frames)
                return game.rules.fallback(game.state, seat)

    def _guided(self, game: Game, seat: int, moves: Sequence[tuple[int, Move]]) -> Bot:
        key = id(game.setup), seat  # the observer keeps the setup, so its id is not reused
        observer = self._observers.pop(key, None)
        if observer is None or not observer.has_followed(moves):
            observer = Observer(game.setup, seat)
        bot = guided_bot(observer, moves, self._random)
        self._observers[key] = observer
        if len(self._observers) > _SEATS_FOLLOWED:
            del self._observers[next(iter(self._observers))]
        return bot

    def close(self) -> None:
        """End the worker processes."""
        self._workers.close()
