"""The asyncio client."""

import asyncio
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Callable,
    Iterable,
    Iterator,
    Sequence,
)
from contextlib import aclosing, contextmanager, suppress
from typing import Any, Self

import grpc
from grpc import aio

from kozyr.v1.game_service_pb2 import PlayRequest, PlayResponse, WatchTableResponse
from kozyr.v1.table_pb2 import Change
from kozyr_client._access import Who, access_of
from kozyr_client._calls import Calls
from kozyr_client._core import Plan, Send, T
from kozyr_client._cursors import ChangeCursor, Cursor, TableCursor, fell_silent
from kozyr_client._errors import CallError, read_error
from kozyr_client._play import PlayCursor

Requests = Iterable[PlayRequest] | AsyncIterable[PlayRequest]


class AsyncClient(Calls):
    """Makes the same calls as `Client`, to be awaited. Tasks of one event loop may share one."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Hang up. Calls and streams in other tasks raise CallError."""
        self._connection.closed = True
        await self._hang_up()

    def watch_table(
        self, who: Who, after_seq: int | None = None, *, follow: bool = False
    ) -> AsyncGenerator[WatchTableResponse, None]:
        """The table now, then every change until the game ends, with no gap or repeat.

        With `follow` it goes on to each next table, and never ends. See `Access.after`.
        """
        return self._follow(
            TableCursor(access_of(who), after_seq, follow, self._retries, self._seen)
        )

    def watch_changes(
        self, cursor: str = "", *, kinds: Sequence[str] = ()
    ) -> AsyncGenerator[Change, None]:
        """The application's changes after `cursor`, each once, for as long as they are read."""
        return self._follow(ChangeCursor(cursor, kinds, self._retries))

    async def play(
        self, requests: Requests, who: Who | None = None
    ) -> AsyncGenerator[PlayResponse, None]:
        """The batched two-way stream. After a break its watches resume, and its moves act once."""
        cursor = PlayCursor(self._retries, self._seen, who, self._token(who))
        adding = asyncio.create_task(_add_all(requests, cursor))
        try:
            async with aclosing(self._follow(cursor)) as responses:
                async for response in responses:
                    yield response
        finally:
            adding.cancel()
            cursor.abandon()
        if cursor.input_error:
            raise cursor.input_error

    async def _follow(self, cursor: Cursor[T]) -> AsyncGenerator[T, None]:
        while not cursor.at_end:
            request = _sender(cursor) if isinstance(cursor, PlayCursor) else cursor.request
            turn = self._connection.turn
            try:
                with self._stub() as stub:
                    stream = getattr(stub, cursor.rpc)(request, metadata=self._metadata(cursor.who))
                try:
                    while not cursor.at_end and (message := await self._read(stream)) is not None:
                        for item in cursor.advance(message):
                            yield item
                finally:
                    stream.cancel()
                cursor.stream_ended()
            except CallError as error:
                self._check_open()
                await self._drop_if_dead(turn, error, self._silence)
                await asyncio.sleep(cursor.pause_after(error))

    async def _run(self, call: Callable[..., Plan[T]], /, *args: Any, **kwargs: Any) -> T:
        plan = call(*args, **kwargs)
        try:
            step = next(plan)
            while True:
                turn = self._connection.turn
                try:
                    answer = await self._take(step)
                except CallError as error:
                    await self._drop_if_dead(turn, error, self._timeout)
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
        self._heard()
        return answer

    async def _read(self, stream: Any) -> Any:
        """The stream's next message, or None at its end."""
        try:
            async with asyncio.timeout(self._silence):
                with _call_errors():
                    message = await stream.read()
        except TimeoutError:
            raise fell_silent() from None
        self._heard()
        return None if message is aio.EOF else message

    @contextmanager
    def _stub(self) -> Iterator[Any]:
        with _call_errors():
            yield self._connect(aio)

    async def _drop_if_dead(self, turn: int, error: CallError, waited: float) -> None:
        if self._seems_dead(error, waited):
            await self._hang_up(turn)

    async def _hang_up(self, turn: int | None = None) -> None:
        if channel := self._release_channel(turn):
            await channel.close(None)


async def _add_all(requests: Requests, cursor: PlayCursor) -> None:
    try:
        if isinstance(requests, AsyncIterable):
            async for request in requests:
                cursor.add(request)
        else:
            for request in requests:
                cursor.add(request)
                await asyncio.sleep(0)  # so that a long run of them holds nothing else up
    except Exception as error:
        cursor.abandon(error)
    cursor.end_input()


def _sender(cursor: PlayCursor) -> AsyncIterator[PlayRequest]:
    """The requests of one new Play stream."""
    woken = asyncio.Event()
    cursor.reopen(woken.set)

    async def requests() -> AsyncIterator[PlayRequest]:
        yield PlayRequest(small_heartbeats=True)
        while (step := cursor.take(woken.set)) is not None:
            if isinstance(step, PlayRequest):
                yield step
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), step)
                woken.clear()

    return requests()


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
