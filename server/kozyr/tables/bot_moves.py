"""Asking a bot for its move at a table, or for a hint."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from kozyr.bots import Bots, best_bot
from kozyr.errors import KozyrError, Reason
from kozyr.game import Event, Move, OutOfTurnError, read_move
from kozyr.tables.actions import OWN_EVENTS, AnyMove
from kozyr.tables.live_table import LiveTable
from kozyr.tables.log import Entry
from kozyr.tables.log_cache import LogCache
from kozyr.tables.table import Table


class _GameSoFar:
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


class BotMoves:
    """Keeps the moves and events of each game in which a bot has been asked."""

    def __init__(self, bots: Bots) -> None:
        self._bots = bots
        self._games: WeakKeyDictionary[LogCache, _GameSoFar] = WeakKeyDictionary()

    async def choose(self, live: LiveTable, table: Table, seat: int, bot: str) -> Move:
        game, past = table.game_in_play(), await self._so_far(live, table)
        moves, events = past.moves[:], past.events[:]
        return await self._bots.choose(bot, game, seat, moves, events, table_id=live.id)

    async def hint(self, live: LiveTable, table: Table, seat: int) -> Move:
        game = table.game_in_play()
        if not table.header.settings.hints:
            raise KozyrError(Reason.HINTS_OFF, "This table does not allow hints.")
        if seat not in game.waiting_for:
            raise OutOfTurnError("The table is not waiting for you, so there is nothing to advise.")
        with live.backoff.attempt("hint"):
            return await self.choose(live, table, seat, best_bot(game.setup.variant))

    def forget(self, live: LiveTable) -> None:
        self._games.pop(live.log, None)

    async def _so_far(self, live: LiveTable, table: Table) -> _GameSoFar:
        past = self._games.setdefault(live.log, _GameSoFar())
        past.add(await live.log.entries(past.seq, table.seq))
        if past.seq > table.seq:  # another caller read further while this one waited
            past = _GameSoFar()
            past.add(await live.log.entries(0, table.seq))
        return past
