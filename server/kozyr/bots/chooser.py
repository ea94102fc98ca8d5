"""Gets a server a move from any bot, whatever goes wrong."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import structlog

from kozyr.bots.roster import default_bot, quick_move, searches
from kozyr.bots.strong import PLAYOUTS, THINK_MS, Budget
from kozyr.bots.workers import WorkerError, Workers
from kozyr.game import Event, Game, Move

log = structlog.get_logger()

_SLOWDOWN = 5  # on a busy machine, how many times its CPU time a thought may take by the clock


class Bots:
    """All the bots of one server. With more `think_ms`, `strong` runs more playouts."""

    def __init__(
        self, plugin_files: Sequence[Path], workers: int, think_ms: int = THINK_MS
    ) -> None:
        seconds = think_ms / 1000
        budget = Budget(PLAYOUTS * think_ms // THINK_MS, seconds, _SLOWDOWN * seconds)
        self._workers = Workers(plugin_files, workers, budget)
        self._random = Random()

    async def choose(
        self,
        name: str,
        game: Game,
        seat: int,
        moves: Sequence[tuple[int, Move]],
        events: Sequence[Event],
    ) -> Move:
        """A legal move for a seat that has one. `moves` and `events` are the whole game so far."""
        legal, variant = game.legal_moves(seat), game.setup.variant
        if len(legal) == 1:
            return legal[0]
        if searches(name, variant):
            try:
                if move := await self._workers.ask(game, seat, moves):
                    return legal[legal.index(move)]
            except Exception as error:
                _report(name, game, error)
            name = default_bot(variant)
        try:
            return quick_move(name, game, seat, events, self._random)
        except Exception as error:
            _report(name, game, error)
            return game.rules.fallback(game.state, seat)

    def close(self) -> None:
        """End the worker processes."""
        self._workers.close()


def _report(name: str, game: Game, error: Exception) -> None:
    # Any other exception's text may hold cards.
    kind = str(error) if isinstance(error, WorkerError) else type(error).__name__
    log.warning("bot_failed", bot=name, variant=game.setup.variant.id, error=kind)
