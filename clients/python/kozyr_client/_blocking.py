"""The blocking client."""

import math
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import grpc

from kozyr.v1.game_service_pb2 import PlayRequest, PlayResponse, WatchTableResponse
from kozyr.v1.game_service_pb2_grpc import GameServiceStub
from kozyr_client._access import Who, access_of
from kozyr_client._calls import Calls
from kozyr_client._core import Plan, Send, T
from kozyr_client._errors import CallError, read_error
from kozyr_client._retries import Cursor, ended_early, fell_silent


class Client(Calls):
    """Makes calls that block. Threads may share one."""

    _line: tuple[grpc.Channel, Any] | None = None
    _dialling = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Hang up. Calls and streams in other threads raise CallError."""
        self._closed = True
        self._hang_up()

    def watch_table(
        self, who: Who, after_seq: int | None = None
    ) -> Generator[WatchTableResponse, None, None]:
        """The table now, then every change until the game ends, with no gap or repeat."""
        cursor = Cursor(access_of(who), after_seq, self.address, self._patience)
        while not cursor.at_end:
            try:
                with self._stub() as stub:
                    stream = stub.WatchTable(cursor.request, metadata=self._metadata(who))
                    for update in _Watchdog(stream, self._silence):
                        self._heard_at = time.monotonic()
                        if cursor.advance(update):
                            yield update
                if not cursor.at_end:
                    raise ended_early()
            except CallError as error:
                self._check_open()
                self._drop_if_dead(error, self._silence)
                time.sleep(cursor.pause_after(error))

    def play(
        self, requests: Iterable[PlayRequest], who: Who | None = None
    ) -> Generator[PlayResponse, None, None]:
        """The batched two-way stream, as it is on the wire. It is not retried or resumed."""
        with self._stub() as stub:
            stream = stub.Play(iter(requests), metadata=self._metadata(who))
            try:
                for response in stream:
                    self._heard_at = time.monotonic()
                    yield response
            finally:
                stream.cancel()

    def _run(self, call: Callable[..., Plan[T]], /, *args: Any, **kwargs: Any) -> T:
        plan = call(*args, **kwargs)
        try:
            step = next(plan)
            while True:
                try:
                    answer = self._take(step)
                except CallError as error:
                    self._drop_if_dead(error, self._timeout)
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
        self._heard_at = time.monotonic()
        return answer

    @contextmanager
    def _stub(self) -> Iterator[Any]:
        with self._dialling:
            self._check_open()
            line = self._line = self._line or self._dial()
        try:
            yield line[1]
        except grpc.RpcError as error:
            raise read_error(error) from None
        except ValueError:
            if line is self._line:
                raise
            # This is how gRPC refuses a call on a channel that another thread has just closed.
            raise CallError("The connection was closed.", grpc.StatusCode.CANCELLED) from None

    def _dial(self) -> tuple[grpc.Channel, Any]:
        if self._credentials:
            channel = grpc.secure_channel(self.address, self._credentials, self._channel_options())
        else:
            channel = grpc.insecure_channel(self.address, self._channel_options())
        return channel, GameServiceStub(channel)  # type: ignore[no-untyped-call]

    def _drop_if_dead(self, error: CallError, waited: float) -> None:
        if self._seems_dead(error, waited):
            self._hang_up()

    def _hang_up(self) -> None:
        with self._dialling:
            line, self._line = self._line, None
        if line:
            line[0].close()


class _Watchdog:
    """Reads a stream, and cancels it when one read takes too long, which gRPC cannot do itself."""

    def __init__(self, stream: Any, silence: float) -> None:
        self._stream = stream
        self._silence = silence
        self._due = math.inf
        self._done = threading.Event()

    def __iter__(self) -> Iterator[WatchTableResponse]:
        threading.Thread(target=self._guard, name="kozyr-watchdog", daemon=True).start()
        try:
            self._due = time.monotonic() + self._silence
            for update in self._stream:
                self._due = math.inf  # the time that the caller takes is not silence
                yield update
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
