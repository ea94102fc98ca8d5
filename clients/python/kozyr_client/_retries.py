"""When to try again, and where a stream resumes. No I/O, so both clients share it."""

import random
import time

from grpc import StatusCode

from kozyr.v1.game_service_pb2 import WatchTableRequest, WatchTableResponse
from kozyr.v1.table_pb2 import TABLE_STATUS_ABORTED, TABLE_STATUS_FINISHED, State
from kozyr_client._access import Access
from kozyr_client._errors import BrokenStreamError, CallError, UnavailableError

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0

# CANCELLED is what a stopping server, a proxy or a replaced channel does to a call in flight.
_NO_ANSWER = (StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED, StatusCode.CANCELLED)


class Retries:
    """One run of failures, which may last `patience` seconds."""

    def __init__(self, address: str, patience: float, request_id: str = "") -> None:
        self._address = address
        self._give_up_at = time.monotonic() + patience
        self._request_id = request_id
        self._pause = _FIRST_PAUSE
        self.may_have_acted = False

    def pause_after(self, error: CallError) -> float:
        """The seconds to wait before the next try. Raises if there should be none."""
        pause = self._pause * random.uniform(0.5, 1)
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
        if error.reason == "RATE_LIMITED":
            pause += int(error.values.get("retry_after_ms", 0)) / 1000
        elif error.code in _NO_ANSWER or isinstance(error, BrokenStreamError):
            self.may_have_acted = True
        else:
            raise error
        if time.monotonic() + pause < self._give_up_at:
            return pause
        if not self.may_have_acted:
            raise error
        message = f"No answer from the server at {self._address}: {error.message}"
        unavailable = UnavailableError(message, error.code, error.reason, error.values)
        unavailable.request_id = self._request_id
        raise unavailable from error


class Cursor:
    """How far a watcher has got, across however many streams it takes."""

    def __init__(self, access: Access, after_seq: int | None, address: str, patience: float):
        self.request = WatchTableRequest(
            table_id=access.table_id, user_id=access.user_id, after_seq=after_seq
        )
        self._address = address
        self._patience = patience
        self._retries: Retries | None = None
        self._last: State | None = None

    def advance(self, update: WatchTableResponse) -> bool:
        """Move past an update, and say whether it is news rather than a heartbeat."""
        if update.events:
            self.request.after_seq = update.events[-1].seq
        elif not self.request.HasField("after_seq"):
            self.request.after_seq = update.state.seq
        state = State()
        state.CopyFrom(update.state)
        if state.HasField("clock"):
            state.clock.ClearField("server_time")
        news = bool(update.events) or state != self._last
        self._last, self._retries = state, None
        return news

    @property
    def at_end(self) -> bool:
        return (
            self._last is not None
            and self._last.status in (TABLE_STATUS_FINISHED, TABLE_STATUS_ABORTED)
            and self.request.after_seq >= self._last.seq
        )

    def pause_after(self, error: CallError) -> float:
        self._retries = self._retries or Retries(self._address, self._patience)
        return self._retries.pause_after(error)


def ended_early() -> CallError:
    return CallError("The stream ended before the game did.", StatusCode.UNAVAILABLE)


def fell_silent() -> CallError:
    return CallError("The stream fell silent.", StatusCode.DEADLINE_EXCEEDED)
