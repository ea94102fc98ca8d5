"""What a Play stream still owes its caller, so that the next stream can take over. No I/O."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass

from kozyr.v1 import game_service_pb2 as pb
from kozyr_client._access import Who
from kozyr_client._cursors import Cursor
from kozyr_client._defaults import SeenStates, add_defaults
from kozyr_client._errors import CallError
from kozyr_client._retries import Retries
from kozyr_client._watching import Watching

_BATCH = 50  # commands in a request, which keeps it far below the server's limit on size


@dataclass
class _Pending:
    """A command that has no answer yet, or a watch that has not ended."""

    caller_id: int
    command: pb.Command  # renumbered, since a caller's ids may repeat
    watching: Watching | None
    answered: bool = False
    retries: Retries | None = None


class PlayCursor(Cursor[pb.PlayResponse]):
    """The caller's commands come in by `add`, and go to the stream in use by `take`."""

    rpc = "Play"

    def __init__(
        self, new_retries: Callable[..., Retries], seen: SeenStates, who: Who | None, token: str
    ) -> None:
        """`token` is that of `who`, and stands for the commands that have none."""
        super().__init__(new_retries)
        self._seen, self.who, self._token = seen, who, token
        self._lock = threading.Lock()
        self._ids = itertools.count(1)
        self._pending: dict[int, _Pending] = {}
        self._watch_ids: dict[int, int] = {}  # by the caller's id
        self._due: list[tuple[float, int]] = []  # a heap of when to send which
        self._wake: Callable[[], None] = lambda: None
        self._input_ended = False
        self.input_error: Exception | None = None

    @property
    def at_end(self) -> bool:
        return self._input_ended and not self._pending

    def add(self, request: pb.PlayRequest) -> None:
        with self._lock:
            for given in request.commands:
                command = copy(given)
                command.id = next(self._ids)
                token, watching = command.token or self._token, None
                match command.WhichOneof("action"):
                    case "move":
                        add_defaults(command.move, token, self._seen)
                    case "watch":
                        self._watch_ids[given.id] = command.id
                        watching = Watching(command.watch, token, self._seen)
                    case "unwatch":
                        command.unwatch = self._watch_ids.pop(given.unwatch, 0)
                self._pending[command.id] = _Pending(given.id, command, watching)
                heapq.heappush(self._due, (0, command.id))
            self._wake()

    def end_input(self) -> None:
        with self._lock:
            self._input_ended = True
            self._wake()

    def abandon(self, input_error: Exception | None = None) -> None:
        with self._lock:
            self.input_error = self.input_error or input_error
            self._pending.clear()
        self.end_input()

    def reopen(self, wake: Callable[[], None]) -> None:
        """Make all that is pending due on a new stream, whose sender `wake` wakes."""
        with self._lock:
            self._wake()
            self._wake = wake
            self._due = [(0, id) for id in self._pending]

    def take(self, wake: Callable[[], None]) -> pb.PlayRequest | float | None:
        """A request to send, or the seconds to wait for one, or None if this sender should stop."""
        with self._lock:
            if self.at_end or wake != self._wake:
                return None
            now, request = time.monotonic(), pb.PlayRequest()
            while self._due and self._due[0][0] <= now and len(request.commands) < _BATCH:
                if pending := self._pending.get(heapq.heappop(self._due)[1]):
                    request.commands.append(pending.command)
            if request.commands:
                return request
            return self._due[0][0] - now if self._due else 3600

    def _read(self, message: pb.PlayResponse) -> Iterable[pb.PlayResponse]:
        response = pb.PlayResponse()
        with self._lock:
            for answer in message.answers:
                if pending := self._pending.get(answer.id):
                    self._read_answer(pending, answer, response)
            for update in message.updates:
                if pending := self._pending.get(update.id):
                    self._read_update(pending, update, response)
        return (response,) if response.answers or response.updates else ()

    def _read_answer(self, pending: _Pending, answer: pb.Answer, out: pb.PlayResponse) -> None:
        refused = answer.HasField("error")
        if refused and self._send_again(pending, answer.error):
            return
        answer.id = pending.caller_id
        if not pending.answered:
            out.answers.append(answer)
        elif refused:  # a watch that could not be resumed
            out.updates.add(id=pending.caller_id, ended=True, error=answer.error)
        pending.answered = True
        if refused or not pending.watching:
            self._forget(pending.command.id)
            self._forget(pending.command.unwatch)

    def _read_update(self, pending: _Pending, update: pb.Update, out: pb.PlayResponse) -> None:
        if not pending.answered:  # an update can overtake its watch's answer
            self._read_answer(pending, pb.Answer(), out)
        if pending.watching and not update.HasField("error"):
            pending.watching.advance(update)
            pending.command.token, pending.retries = pending.watching.token, None
        elif self._send_again(pending, update.error):
            return
        update.id = pending.caller_id
        out.updates.append(update)
        if update.ended:
            self._forget(pending.command.id)

    def _send_again(self, pending: _Pending, error: pb.Error) -> bool:
        pending.retries = pending.retries or self._new_retries()
        try:
            pause = pending.retries.pause_after(CallError.from_play(error))
        except CallError:
            return False
        heapq.heappush(self._due, (time.monotonic() + pause, pending.command.id))
        self._wake()
        return True

    def _forget(self, id: int) -> None:
        pending = self._pending.pop(id, None)
        if pending and self._watch_ids.get(pending.caller_id) == id:
            del self._watch_ids[pending.caller_id]
