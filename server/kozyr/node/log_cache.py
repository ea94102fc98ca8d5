"""Reading one table's log, with its last entries and its request ids kept in memory."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import structlog
from msgspec import MsgspecError

from kozyr.errors import KozyrError, Reason
from kozyr.game import Event, Move, read_move
from kozyr.storage.interface import DamagedError, Store
from kozyr.table.actions import OWN_EVENTS, AnyMove, Erase
from kozyr.table.log import Entry, RequestIndex, read_entries

log = structlog.get_logger()

_RECENT_ENTRIES = 4


def no_such_table() -> KozyrError:
    return KozyrError(Reason.TABLE_NOT_FOUND, "There is no such table.")


@contextmanager
def damage_reported(table_id: str) -> Iterator[None]:
    """Around reading what is stored. A row from 1.0.0 may have no checksum to give it away."""
    try:
        yield
    except (DamagedError, MsgspecError, UnicodeError, IndexError) as error:
        fault = error.fault if isinstance(error, DamagedError) else "it cannot be read"
        log.error("table damaged", table=table_id, fault=fault)
        raise KozyrError(Reason.TABLE_DAMAGED, f"The stored table is damaged: {fault}.") from None


class GameSoFar:
    """What a bot is told of the past."""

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


class LogCache:
    def __init__(self, store: Store, table_id: str, entries: Sequence[Entry]) -> None:
        self._store = store
        self._table_id = table_id
        self._recent: deque[Entry] = deque(maxlen=_RECENT_ENTRIES)
        self.requests = RequestIndex()
        self.erased: dict[int, str] = {}  # by player id, the user id that is to stand for his
        self._game: GameSoFar | None = None  # kept only where a bot has been asked
        self.extend(entries)

    def extend(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self.requests.add(entry)
            if isinstance(entry.action, Erase):
                self.erased |= dict.fromkeys(entry.action.player_ids, entry.action.replacement_id)
                self._recent.clear()  # the stored entries have been rewritten
            if entry.ending:
                self._game = None
            self._recent.append(entry)

    async def entries(self, after: int, through: int) -> Sequence[Entry]:
        if after >= through:
            return ()
        if self._recent[0].seq <= after + 1:
            return [entry for entry in self._recent if after < entry.seq <= through]
        return await self.read(after, through - after)

    async def game_through(self, seq: int) -> GameSoFar:
        past = self._game = self._game or GameSoFar()
        past.add(await self.entries(past.seq, seq))
        if past.seq > seq:  # another caller read further while this one waited
            past = GameSoFar()
            past.add(await self.entries(0, seq))
        return past

    async def read_on(self) -> Sequence[Entry]:
        """What is stored after our last entry. Raises `HistoryLostError` if that one is gone."""
        last = self._recent[-1] if self._recent else None
        return await self.read(last.seq, after_at=last.at) if last else await self.read(0)

    async def read(
        self, after: int, limit: int | None = None, *, after_at: int | None = None
    ) -> list[Entry]:
        with damage_reported(self._table_id):
            stored = await self._store.read(self._table_id, after, limit, after_at=after_at)
            if stored is None:
                raise no_such_table()
            return read_entries(stored)
