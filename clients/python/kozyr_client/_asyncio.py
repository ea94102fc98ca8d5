"""The asyncio client."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import grpc
from grpc import aio

from kozyr.v1.game_service_pb2 import PlayRequest, PlayResponse, WatchTableResponse
from kozyr.v1.game_service_pb2_grpc import GameServiceStub
from kozyr_client._access import Who, access_of
from kozyr_client._calls import Calls
from kozyr_client._core import Plan, Send, T
from kozyr_client._errors import CallError, read_error
from kozyr_client._retries import Cursor, ended_early, fell_silent


class AsyncClient(Calls):
    """Makes the same calls as `Client`, to be awaited. Tasks of one event loop may share one."""

    _line: tuple[aio.Channel, Any] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Hang up. Calls and streams in other tasks raise CallError."""
        self._closed = True
        await self._hang_up()

    async def watch_table(
        self, who: Who, after_seq: int | None = None
    ) -> AsyncGenerator[WatchTableResponse, None]:
        """The table now, then every change until the game ends, with no gap or repeat."""
        cursor = Cursor(access_of(who), after_seq, self.address, self._patience)
        while not cursor.at_end:
            try:
                with self._stub() as stub:
                    stream = stub.WatchTable(cursor.request, metadata=self._metadata(who))
                try:
                    while update := await self._read(stream, self._silence):
                        if cursor.advance(update):
                            yield update
                finally:
                    stream.cancel()
                if not cursor.at_end:
                    raise ended_early()
            except CallError as error:
                self._check_open()
                await self._drop_if_dead(error, self._silence)
                await asyncio.sleep(cursor.pause_after(error))

    async def play(
        self, requests: Iterable[PlayRequest] | AsyncIterable[PlayRequest], who: Who | None = None
    ) -> AsyncGenerator[PlayResponse, None]:
        """The batched two-way stream, as it is on the wire. It is not retried or resumed."""
        with self._stub() as stub:
            stream = stub.Play(requests, metadata=self._metadata(who))
        try:
            while (response := await self._read(stream, None)) is not None:
                yield response
        finally:
            stream.cancel()

    async def _run(self, call: Callable[..., Plan[T]], /, *args: Any, **kwargs: Any) -> T:
        plan = call(*args, **kwargs)
        try:
            step = next(plan)
            while True:
                try:
                    answer = await self._take(step)
                except CallError as error:
                    await self._drop_if_dead(error, self._timeout)
                    step = plan.throw(error)
                else:
                    step = plan.send(answer)
        except StopIteration as done:
            result: T = done.value
            return result

    async def _take(self, step: Send | float) -> object:
        if not isinstance(step, Send):
            await asyncio.sleep(step)
            return None
        with self._stub() as stub:
            rpc = getattr(stub, step.rpc)
            answer = await rpc(step.request, metadata=step.metadata, timeout=self._timeout)
        self._heard_at = time.monotonic()
        return answer

    async def _read(self, stream: Any, silence: float | None) -> Any:
        """The stream's next message, or None at its end."""
        try:
            async with asyncio.timeout(silence):
                with _call_errors():
                    message = await stream.read()
        except TimeoutError:
            raise fell_silent() from None
        self._heard_at = time.monotonic()
        return None if message is aio.EOF else message

    @contextmanager
    def _stub(self) -> Iterator[Any]:
        self._check_open()
        self._line = self._line or self._dial()
        with _call_errors():
            yield self._line[1]

    def _dial(self) -> tuple[aio.Channel, Any]:
        if self._credentials:
            channel = aio.secure_channel(self.address, self._credentials, self._channel_options())
        else:
            channel = aio.insecure_channel(self.address, self._channel_options())
        return channel, GameServiceStub(channel)  # type: ignore[no-untyped-call]

    async def _drop_if_dead(self, error: CallError, waited: float) -> None:
        if self._seems_dead(error, waited):
            await self._hang_up()

    async def _hang_up(self) -> None:
        line, self._line = self._line, None
        if line:
            await line[0].close(None)


@contextmanager
def _call_errors() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise read_error(error) from None
    except asyncio.CancelledError:
        # Closing a channel raises this in its calls, though nobody cancelled their tasks.
        task = asyncio.current_task()
        if task is None or task.cancelling():
            raise
        raise CallError("The connection was closed.", grpc.StatusCode.CANCELLED) from None
