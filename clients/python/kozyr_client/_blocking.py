"""The blocking client."""

import math
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Self

import grpc

from kozyr.v1.game_service_pb2 import PlayRequest, PlayResponse, WatchTableResponse
from kozyr.v1.table_pb2 import Change
from kozyr_client._access import Who, access_of
from kozyr_client._calls import Calls
from kozyr_client._core import Plan, Send, T
from kozyr_client._cursors import ChangeCursor, Cursor, TableCursor, fell_silent
from kozyr_client._errors import CallError, read_error
from kozyr_client._play import PlayCursor


class Client(Calls):
    """Makes calls that block. Threads may share one."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Hang up. Calls and streams in other threads raise CallError."""
        self._connection.closed = True
        self._hang_up()

    def watch_table(
        self, who: Who, after_seq: int | None = None, *, follow: bool = False
    ) -> Generator[WatchTableResponse, None, None]:
        """The table now, then every change until the game ends, with no gap or repeat.

        With `follow` it goes on to each next table, and never ends. See `Access.after`.
        """
        return self._follow(
            TableCursor(access_of(who), after_seq, follow, self._retries, self._seen)
        )

    def watch_changes(
        self, cursor: str = "", *, kinds: Sequence[str] = ()
    ) -> Generator[Change, None, None]:
        """The application's changes after `cursor`, each once, for as long as they are read."""
        return self._follow(ChangeCursor(cursor, kinds, self._retries))

    def play(
        self, requests: Iterable[PlayRequest], who: Who | None = None
    ) -> Generator[PlayResponse, None, None]:
        """The batched two-way stream. After a break its watches resume, and its moves act once."""
        cursor = PlayCursor(self._retries, self._seen, who, self._token(who))
        threading.Thread(target=_add_all, args=(requests, cursor), daemon=True).start()
        try:
            yield from self._follow(cursor)
        finally:
            cursor.abandon()
        if cursor.input_error:
            raise cursor.input_error

    def _follow(self, cursor: Cursor[T]) -> Generator[T, None, None]:
        while not cursor.at_end:
            request = _sender(cursor) if isinstance(cursor, PlayCursor) else cursor.request
            turn = self._connection.turn
            try:
                with self._stub() as stub:
                    stream = getattr(stub, cursor.rpc)(request, metadata=self._metadata(cursor.who))
                    with closing(_Watchdog(stream, self._silence).messages()) as messages:
                        for message in messages:
                            self._heard()
                            yield from cursor.advance(message)
                            if cursor.at_end:
                                return
                cursor.stream_ended()
            except CallError as error:
                self._check_open()
                self._drop_if_dead(turn, error, self._silence)
                time.sleep(cursor.pause_after(error))

    def _run(self, call: Callable[..., Plan[T]], /, *args: Any, **kwargs: Any) -> T:
        plan = call(*args, **kwargs)
        try:
            step = next(plan)
            while True:
                turn = self._connection.turn
                try:
                    answer = self._take(step)
                except CallError as error:
                    self._drop_if_dead(turn, error, self._timeout)
                    step = plan.throw(error)
                else:
                    step = plan.send(answer)
        except StopIteration as done:
            result: T = done.value
            return result

    def _take(self, step: Send | float) -> object:
        if not isinstance(step, Send):
            time.sleep(step)
            return None
        with self._stub() as stub:
            rpc = getattr(stub, step.rpc)
            answer = rpc(step.request, metadata=step.metadata, timeout=self._timeout)
        self._heard()
        return answer

    @contextmanager
    def _stub(self) -> Iterator[Any]:
        stub = self._connect(grpc)
        try:
            yield stub
        except grpc.RpcError as error:
            raise read_error(error) from None
        except ValueError:
            if stub is self._connection.stub:
                raise
            # This is how gRPC refuses a call on a channel that another thread has just closed.
            raise CallError("The connection was closed.", grpc.StatusCode.CANCELLED) from None

    def _drop_if_dead(self, turn: int, error: CallError, waited: float) -> None:
        if self._seems_dead(error, waited):
            self._hang_up(turn)

    def _hang_up(self, turn: int | None = None) -> None:
        if channel := self._release_channel(turn):
            channel.close()


def _add_all(requests: Iterable[PlayRequest], cursor: PlayCursor) -> None:
    try:
        for request in requests:
            if cursor.at_end:
                return
            cursor.add(request)
    except Exception as error:
        cursor.abandon(error)
    cursor.end_input()


def _sender(cursor: PlayCursor) -> Iterator[PlayRequest]:
    """The requests of one new Play stream."""
    woken = threading.Event()
    cursor.reopen(woken.set)

    def requests() -> Iterator[PlayRequest]:
        yield PlayRequest(small_heartbeats=True)
        while (step := cursor.take(woken.set)) is not None:
            if isinstance(step, PlayRequest):
                yield step
            else:
                woken.wait(step)
                woken.clear()

    return requests()


class _Watchdog:
    """Reads a stream, and cancels it when one read takes too long, which gRPC cannot do itself."""

    def __init__(self, stream: Any, silence: float) -> None:
        self._stream = stream
        self._silence = silence
        self._due = math.inf
        self._done = threading.Event()

    def messages(self) -> Generator[Any, None, None]:
        threading.Thread(target=self._guard, name="kozyr-watchdog", daemon=True).start()
        try:
            self._due = time.monotonic() + self._silence
            for message in self._stream:
                self._due = math.inf  # the time that the caller takes is not silence
                yield message
                self._due = time.monotonic() + self._silence
        except grpc.RpcError:
            if self._done.is_set():
                raise fell_silent() from None
            raise
        finally:
            self._done.set()
            self._stream.cancel()

    def _guard(self) -> None:
        while not self._done.wait(min(self._silence, self._due - time.monotonic())):
            if time.monotonic() >= self._due:
                self._done.set()
                self._stream.cancel()
