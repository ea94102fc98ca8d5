"""The two-way stream: each command is a call of its own, and what comes back is batched."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from contextlib import closing
from functools import lru_cache, partial
from typing import Any, cast

from kozyr.api.access import waste
from kozyr.api.access.credentials import ANYONE, PLAYERS, VIEWERS, table_named_by
from kozyr.api.calls import faults, reporting
from kozyr.api.calls.call import Call
from kozyr.api.calls.fields import too_large
from kozyr.api.calls.moving import move_at
from kozyr.api.calls.watching import TableWatch
from kozyr.api.logs import current_call
from kozyr.api.render.pieces import field
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.node.live_table import LiveTable
from kozyr.node.rounds import Done, Job
from kozyr.node.streams import Update
from kozyr.table.commands import MovedError, TokenHolder
from kozyr.v1 import game_service_pb2 as pb

MAX_WATCHES = 20_000
_MAX_COMMANDS = 10_000  # in one request
_BYTES_FOR_A_COMMAND = 1024  # a request's bytes beyond these are charged as padding
_SLOW_COMMANDS_AT_A_TIME = 16  # all but plain moves; others are served between
_MAX_UNANSWERED = 1024  # past it, the stream is not read until its answers are
_BATCH_BYTES = 32_768  # small, so that a client can answer the first while it reads the rest


async def admit(call: Call) -> None:
    """An address that is wasting the node's time must not escape its pause by a new stream."""
    await call.admit(ANYONE)
    if not call.by_application:
        await waste.hold(call.service.waste, call.origin)


async def play(call: Call, requests: AsyncIterator[pb.PlayRequest]) -> AsyncGenerator[bytes]:
    """For a transport that awaits. A client that has finished sending still gets its answers."""
    woken, has_room = asyncio.Event(), asyncio.Event()

    async def read() -> None:
        try:
            async for request in requests:
                stream.receive(request, request.ByteSize())
                while not stream.has_room:
                    has_room.clear()
                    await has_room.wait()
        except Exception as error:
            stream.queue.close(reporting.refusal_for(call, error))

    with closing(PlayStream(call, woken.set)) as stream:
        reading = asyncio.create_task(read())
        reading.add_done_callback(lambda _: woken.set())
        try:
            while not (reading.done() and stream.is_idle):
                await woken.wait()
                woken.clear()
                while (response := stream.next_response()) is not None:
                    has_room.set()
                    yield response
                has_room.set()  # a pause may have ended
        finally:
            reading.cancel()


class PlayStream:
    """One stream's commands and watches, with no I/O. It calls `wake` when it has more to send."""

    def __init__(self, call: Call, wake: Callable[[], None]) -> None:
        self._call = call
        self._wake = wake
        self.queue = call.node.open_stream(call.service.limits.stream_backlog, wake)
        self.pacer = waste.Pacer(call.service.waste, call.origin, wake)
        self._slow_commands = 0
        self._unread: deque[pb.Command] = deque()
        self._unanswered = 0  # commands that were read, and whose answers are not sent
        self._answers: list[bytes] = []
        # By table id, the commands that wait behind the one under way.
        self._waiting: dict[str, list[tuple[Call, pb.Command]]] = {}
        self._opening: dict[int, str] = {}  # the table of each unanswered watch, for its unwatch
        self._heartbeat: asyncio.TimerHandle | None = None  # set once small ones are asked for
        self._heartbeat_due = False

    @property
    def has_room(self) -> bool:
        return not (self._unread or self.pacer.is_paused) and self._unanswered < _MAX_UNANSWERED

    @property
    def is_idle(self) -> bool:
        return not (self._unread or self._unanswered or self.queue.watches or self.queue.error)

    def receive(self, request: pb.PlayRequest, size: int) -> None:
        """`size` is the request's, in bytes."""
        commands = request.commands
        if (padding := size - len(commands) * _BYTES_FOR_A_COMMAND) >= 0:
            self.pacer.charge((waste.FRAME + padding * waste.BYTE) * self._call.cost)
        elif len(commands) > _MAX_COMMANDS:
            self.pacer.charge(size * waste.BYTE)
            raise too_large("commands", _MAX_COMMANDS, "items in one request")
        if request.small_heartbeats and not self._heartbeat:
            self._schedule_heartbeat()
        self._unread += commands
        self._read_commands()

    def next_response(self) -> bytes | None:
        """None if there is nothing to send. Raises what ended the stream, once all is sent."""
        if self.queue.closed and isinstance(self.queue.error, faults.ConnectionCutError):
            raise self.queue.error
        pieces, self._answers = self._answers, []
        self._unanswered -= len(pieces)
        news, size = self.queue.news, 0
        while news and size < _BATCH_BYTES:
            watch, update = news.popleft()
            if not watch.spent and (shown := self._show(cast(TableWatch, watch), update)):
                pieces.append(field(pb.PlayResponse.UPDATES_FIELD_NUMBER, shown))
                size += len(shown)
        if self._unread:
            self._read_commands()
        if pieces or self._heartbeat_due:
            self._heartbeat_due = False
            return b"".join(pieces)
        if self.queue.error:
            raise self.queue.error
        return None

    def close(self) -> None:
        """Commands that have been read are still carried out."""
        self._unread.clear()
        self._call.node.close_stream(self.queue)
        if self._heartbeat:
            self._heartbeat.cancel()

    def _schedule_heartbeat(self) -> None:
        seconds = self._call.service.config.periods.heartbeat / 1000
        self._heartbeat = asyncio.get_running_loop().call_later(seconds, self._beat)

    def _beat(self) -> None:
        self._heartbeat_due = True
        self._wake()
        self._schedule_heartbeat()

    def _read_commands(self) -> None:
        """Each table's commands are taken in order, and no table waits for another."""
        while self._unread and self._unanswered < _MAX_UNANSWERED and not self.pacer.is_paused:
            self._unanswered += 1
            command = self._unread.popleft()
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
            if table_id in self._waiting:
                self._waiting[table_id].append((call, command))
                self._count_slow_command()
            else:
                self._waiting[table_id] = []
                self._start(table_id, call, command)

    def _count_slow_command(self) -> None:
        self._slow_commands += 1
        if self._slow_commands % _SLOW_COMMANDS_AT_A_TIME == 0:
            self.pacer.pause()

    def _start(self, table_id: str, call: Call, command: pb.Command) -> None:
        done = partial(self._finish, table_id, call, command, time.perf_counter())
        is_move_here = call.method == "Play.move" and command.move.table_id in ("", table_id)
        live = call.node.registry.in_memory(call.moved_to or table_id) if is_move_here else None
        if not live or live.may_replay_again or call.service.credentials.must_read(call.token):
            call.node.tasks.spawn(_report_to(done, call, self._carry_out(call, command)))
            self._count_slow_command()
            return
        # The usual move, which has nothing to read first and so needs no task.
        restore = current_call.set(call)
        try:
            call.admit_now(PLAYERS)
            call.node.rounds.submit(_job(call, command.move, live, done))
        except Exception as error:
            asyncio.get_running_loop().call_soon(done, error)  # not now, or refusals would nest
            self._count_slow_command()
        finally:
            current_call.reset(restore)

    async def _carry_out(self, call: Call, command: pb.Command) -> Update | None:
        if call.method == "Play.move":
            await call.admit(PLAYERS)
            live = await call.enter(command.move.table_id)
            return await call.act(live, move_at(call, live, command.move), command.move)
        if call.method == "Play.watch":
            await self._watch(call, command)
        elif call.method != "Play.unwatch":
            raise invalid("action", "A command must be a watch, a move or an unwatch.")
        elif watch := self.queue.watches.get(command.unwatch):
            watch.end()
        else:
            self.pacer.charge(waste.FRAME * self._call.cost)
        return None

    def _finish(
        self,
        table_id: str,
        call: Call,
        command: pb.Command,
        started: float,
        outcome: Update | Exception | None,
    ) -> None:
        if isinstance(outcome, MovedError):
            call.go_to(outcome.table_id, TokenHolder(outcome.player_id))
            self._start(table_id, call, command)
            return
        id, error = command.id, outcome if isinstance(outcome, Exception) else None
        wait = 0.0
        if call.service.answers_to_lose and not error:
            self._lose_if_asked(call, command)
        if refusal := reporting.report(call, error, time.perf_counter() - started):
            answer = pb.Answer(id=id, error=reporting.as_message(refusal, call))
            if refusal.reason in waste.REFUSALS:
                wait = self.pacer.charge(waste.COMMAND * call.cost)
        else:
            answer = pb.Answer(id=id, seq=outcome.table.seq if isinstance(outcome, Update) else 0)
        self._opening.pop(id, None)
        self._answers.append(
            field(pb.PlayResponse.ANSWERS_FIELD_NUMBER, answer.SerializeToString())
        )
        self._wake()
        if not (behind := self._waiting[table_id]) or (wait and self.queue.closed):
            del self._waiting[table_id]
        elif wait:
            asyncio.get_running_loop().call_later(wait, self._start, table_id, *behind.pop(0))
        else:
            self._start(table_id, *behind.pop(0))

    def _lose_if_asked(self, call: Call, command: pb.Command) -> None:
        try:
            faults.lose_if_asked(call, command.move)
        except faults.ConnectionCutError as cut:
            self.queue.close(cut)

    async def _watch(self, call: Call, command: pb.Command) -> None:
        queue = self.queue
        if command.id in queue.watches:
            raise invalid("id", f"This stream already has a watch with the id {command.id}.")
        if len(queue.watches) >= MAX_WATCHES:
            message = f"One stream can have at most {MAX_WATCHES} watches."
            raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=MAX_WATCHES)
        watch = TableWatch(call, command.watch, queue, command.id)
        try:
            await call.admit(VIEWERS)
            await watch.start(command.watch)
        except Exception:
            watch.end()
            raise

    def _show(self, watch: TableWatch, news: Update | KozyrError) -> bytes:
        try:
            if not isinstance(news, Update):
                raise news
            # A small heartbeat stands for a repeated state.
            if not (shown := watch.show(news, repeats=not self._heartbeat)):
                return b""
        except KozyrError as error:
            watch.end()
            refusal = reporting.as_message(error, watch.call)
            return pb.Update(id=watch.id, ended=True, error=refusal).SerializeToString()
        if is_last := watch.ends_with(news):
            watch.end()
        return shown + _label(watch.id, is_last)


def _job(call: Call, move: pb.MakeMoveRequest, live: LiveTable, done: Done) -> Job:
    call.name_table(move.table_id)
    call.check_table(live)
    return Job(live, move_at(call, live, move), call.receipt(move), done, call.charge_for)


async def _report_to(
    done: Callable[[Update | Exception | None], None],
    call: Call,
    work: Coroutine[Any, Any, Update | None],
) -> None:
    current_call.set(call)
    try:
        outcome: Update | Exception | None = await work
    except Exception as error:
        outcome = error
    done(outcome)


@lru_cache(maxsize=MAX_WATCHES)
def _label(id: int, ended: bool) -> bytes:
    return pb.Update(id=id, ended=ended).SerializeToString()
