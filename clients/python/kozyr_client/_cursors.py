"""Where a broken stream resumes. No I/O, so both clients share it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from grpc import StatusCode

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import TABLE_STATUS_ABORTED, TABLE_STATUS_FINISHED, Change, State
from kozyr_client._access import Access, Who
from kozyr_client._defaults import SeenStates
from kozyr_client._errors import CallError
from kozyr_client._retries import Retries
from kozyr_client._watching import Watching

Item = TypeVar("Item")


class Cursor(ABC, Generic[Item]):
    """How far a reader has got, across however many streams it takes."""

    rpc: str
    request: Any
    who: Who | None = None

    def __init__(self, new_retries: Callable[..., Retries]) -> None:
        self._new_retries = new_retries
        self._retries: Retries | None = None

    def advance(self, message: Any) -> Iterable[Item]:
        """Move past a message, and give what the reader has not had yet."""
        self._retries = None
        return self._read(message)

    @abstractmethod
    def _read(self, message: Any) -> Iterable[Item]: ...

    @property
    def at_end(self) -> bool:
        return False

    def stream_ended(self) -> None:
        """Raise unless the server had reason to end the stream here."""
        if not self.at_end:
            raise CallError("The stream ended early.", StatusCode.UNAVAILABLE)

    def pause_after(self, error: CallError) -> float:
        self._retries = self._retries or self._new_retries()
        return self._retries.pause_after(error)


class TableCursor(Cursor[pb.WatchTableResponse]):
    rpc = "WatchTable"

    def __init__(
        self,
        access: Access,
        after_seq: int | None,
        follow: bool,
        new_retries: Callable[..., Retries],
        seen: SeenStates,
    ) -> None:
        super().__init__(new_retries)
        self.who = access
        self.request = pb.WatchTableRequest(
            table_id=access.table_id, user_id=access.user_id, after_seq=after_seq, follow=follow
        )
        self._watching = Watching(self.request, access.token, seen)
        self._last = State()

    def _read(self, message: pb.WatchTableResponse) -> Iterable[pb.WatchTableResponse]:
        self._watching.advance(message)
        self.who = Access(self.request.table_id, self._watching.token, self.request.user_id)
        state = State()
        state.CopyFrom(message.state)
        if state.HasField("clock"):
            state.clock.ClearField("server_time")
        is_heartbeat = not message.events and state == self._last
        self._last = state
        return () if is_heartbeat else (message,)

    @property
    def at_end(self) -> bool:
        if self.request.follow:
            return False
        next_game_is_due = self._last.match.HasField("next_game_time")
        return self._game_ended and (bool(self._last.rematch_table_id) or not next_game_is_due)

    def stream_ended(self) -> None:
        if self._game_ended:
            self._last.match.ClearField("next_game_time")  # the server says that none is coming
        super().stream_ended()

    @property
    def _game_ended(self) -> bool:
        return self._last.status in (TABLE_STATUS_FINISHED, TABLE_STATUS_ABORTED)


class ChangeCursor(Cursor[Change]):
    rpc = "WatchChanges"

    def __init__(
        self, cursor: str, kinds: Sequence[str], new_retries: Callable[..., Retries]
    ) -> None:
        super().__init__(new_retries)
        self.request = pb.WatchChangesRequest(cursor=cursor, kinds=kinds)

    def _read(self, message: pb.WatchChangesResponse) -> Iterable[Change]:
        self.request.cursor = message.next_cursor
        return message.changes


def fell_silent() -> CallError:
    return CallError("The stream fell silent.", StatusCode.DEADLINE_EXCEEDED)
