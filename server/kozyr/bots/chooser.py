"""Gets a server a move from any bot, whatever goes wrong."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import structlog

from kozyr.bots.roster import quick_move
from kozyr.game import Event, Game, Move

log = structlog.get_logger()


class Bots:
    """All the bots of one server."""

    def __init__(self, plugin_files: Sequence[Path], workers: int, think_ms: int = 200) -> None:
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
        try:
            return quick_move(name, game, seat, events, self._random)
        except Exception as error:
            # The exception's text may hold cards.
            variant = game.setup.variant.id
            log.warning("bot_failed", bot=name, variant=variant, error=type(error).__name__)
            return game.rules.fallback(game.state, seat)

    def close(self) -> None:
        """End the worker processes."""
