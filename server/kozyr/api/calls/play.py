"""The two-way stream: each command is a call of its own, and what comes back is batched."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from functools import lru_cache

from kozyr.api import outcomes
from kozyr.api.call import Call
from kozyr.api.calls.moving import move_in
from kozyr.api.calls.watching import new_watch, open_stream, subscribe
from kozyr.api.credentials import PLAYERS, VIEWERS, table_named_by
from kozyr.api.fields import invalid
from kozyr.api.pieces import field
from kozyr.errors import KozyrError, Reason
from kozyr.tables.streams import News, StreamQueue, Update, Watch
from kozyr.v1 import game_service_pb2 as pb

MAX_WATCHES = 20_000
_MAX_UNANSWERED = 1024  # past it, the stream is not read until its answers are
_BATCH_BYTES = 32_768  # small, so that a client can answer the first while it reads the rest


async def play(call: Call, requests: AsyncIterator[pb.PlayRequest]) -> AsyncGenerator[bytes]:
    with open_stream(call.node) as stream:
        play = _Stream(call, stream)
        reading = asyncio.create_task(play.read(requests))
        try:
            while play.has_more:
                for batch in _batches(play.pieces(await stream.take())):
                    yield batch
        finally:
            reading.cancel()
            play.stop_heartbeats()


class _Stream:
    def __init__(self, call: Call, stream: StreamQueue) -> None:
        self._call = call
        self._stream = stream
        self._answers: list[bytes] = []
        self._queues: dict[str, deque[tuple[Call, str | None, pb.Command]]] = {}
        self._opening: dict[int, str] = {}  # the table of each unanswered watch, for its unwatch
        self._viewers: dict[int, tuple[Call, str]] = {}  # each watch's call and user id
        self._unanswered = 0
        self._answered = asyncio.Event()
        self._reading = True
        self._heartbeat: asyncio.TimerHandle | None = None  # set once small ones are asked for
        self._heartbeat_due = False

    @property
    def has_more(self) -> bool:
        """A client that has finished sending still gets its answers, and follows its watches."""
        return bool(
            self._reading or self._unanswered or self._stream.watches or self._stream.closed
        )

    async def read(self, requests: AsyncIterator[pb.PlayRequest]) -> None:
        try:
            async for request in requests:
                if request.small_heartbeats and not self._heartbeat:
                    self._schedule_heartbeat()
                for command in request.commands:
                    while self._unanswered >= _MAX_UNANSWERED:
                        self._answered.clear()
                        await self._answered.wait()
                    self._unanswered += 1
                    self._queue(command)
        except Exception as error:
            self._stream.close(outcomes.refusal_for(self._call, error))
        self._reading = False
        self._stream.wake()

    def pieces(self, queued: list[News]) -> Iterator[bytes]:
        answers, self._answers = self._answers, []
        yield from answers
        self._unanswered -= len(answers)
        self._answered.set()
        for watch, news in queued:
            if not watch.spent and (update := self._update(watch, news)):
                yield field(pb.PlayResponse.UPDATES_FIELD_NUMBER, update)
        if self._heartbeat_due:
            self._heartbeat_due = False
            yield b""  # an empty response, unless there is more to send with it

    def stop_heartbeats(self) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()

    def _schedule_heartbeat(self) -> None:
        seconds = self._call.node.config.periods.heartbeat / 1000
        self._heartbeat = asyncio.get_running_loop().call_later(seconds, self._beat)

    def _beat(self) -> None:
        self._heartbeat_due = True
        self._stream.wake()
        self._schedule_heartbeat()

    def _queue(self, command: pb.Command) -> None:
        """Each table's commands are taken in order, and no table waits for another."""
        kind = command.WhichOneof("action")
        call = self._call.inner(f"Play.{kind}", command.token)
        if kind == "unwatch":
            table_id = self._opening.get(command.unwatch, "")
        else:
            request = command.move if kind == "move" else command.watch
            call.language = request.language or call.language
            table_id = table_named_by(call.token) or request.table_id
            if kind == "watch":
                self._opening[command.id] = table_id
        if table_id not in self._queues:
            self._queues[table_id] = deque()
            call.node.tasks.spawn(self._answer_in_order(table_id))
        self._queues[table_id].append((call, kind, command))

    async def _answer_in_order(self, table_id: str) -> None:
        queue = self._queues[table_id]
        while queue:
            await self._answer(*queue.popleft())
        del self._queues[table_id]

    async def _answer(self, call: Call, kind: str | None, command: pb.Command) -> None:
        answer = pb.Answer(id=command.id)
        try:
            with outcomes.Reported(call):
                if kind == "move":
                    answer.seq = await _move(call, command.move)
                elif kind == "watch":
                    await self._watch(call, command)
                elif kind == "unwatch":
                    if watch := self._stream.watches.get(command.unwatch):
                        self._end(watch)
                else:
                    raise invalid("action", "A command must be a watch, a move or an unwatch.")
        except KozyrError as error:
            answer.error.CopyFrom(outcomes.as_message(error, call))
        self._opening.pop(command.id, None)
        self._answers.append(
            field(pb.PlayResponse.ANSWERS_FIELD_NUMBER, answer.SerializeToString())
        )
        self._stream.wake()

    async def _watch(self, call: Call, command: pb.Command) -> None:
        stream = self._stream
        if command.id in stream.watches:
            raise invalid("id", f"This stream already has a watch with the id {command.id}.")
        if len(stream.watches) >= MAX_WATCHES:
            message = f"One stream can have at most {MAX_WATCHES} watches."
            raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=MAX_WATCHES)
        watch = new_watch(call, command.watch, stream, command.id)
        self._viewers[watch.id] = call, command.watch.user_id
        try:
            await call.admit(VIEWERS)
            await subscribe(call, command.watch, watch)
        except Exception:
            self._end(watch)
            raise

    def _update(self, watch: Watch, news: Update | KozyrError) -> bytes:
        """Empty for a repeated state that a small heartbeat stands for."""
        call, user_id = self._viewers[watch.id]
        try:
            if not isinstance(news, Update):
                raise news
            if news.is_heartbeat and self._heartbeat:
                call.viewer(news.table, user_id)  # a revoked key must still end the watch
                return b""
            shown = watch.show(news)
        except KozyrError as error:
            self._end(watch)
            last = pb.Update(id=watch.id, ended=True, error=outcomes.as_message(error, call))
            return last.SerializeToString()
        if is_last := news.is_last:
            self._end(watch)
        return shown + _label(watch.id, ended=is_last)

    def _end(self, watch: Watch) -> None:
        if not watch.spent:
            watch.end()
            del self._viewers[watch.id]


async def _move(call: Call, request: pb.MakeMoveRequest) -> int:
    await call.admit(PLAYERS)
    live = await call.enter(request.table_id)
    update = await call.act(live, move_in(call, live, request), request, shielded=False)
    return update.table.seq


@lru_cache(maxsize=MAX_WATCHES)
def _label(id: int, ended: bool) -> bytes:
    return pb.Update(id=id, ended=ended).SerializeToString()


def _batches(pieces: Iterator[bytes]) -> Iterator[bytes]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece)
        if size >= _BATCH_BYTES:
            yield b"".join(batch)
            batch, size = [], 0
    if batch:
        yield b"".join(batch)
