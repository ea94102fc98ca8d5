"""The processes that the strong bot thinks in."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from random import Random

from msgspec import Struct

from kozyr.bots.strong import Budget, strong_move
from kozyr.game import Deal, Game, Move, Seed
from kozyr.game.options import write_options
from kozyr.game.referee import Setup
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.plugins.watchdog import DEFAULT_SECONDS, RuleTimeout, TimeLimit, set_time_limit

_NICENESS = 10
_FRAMES_LOGGED = 20
_STARTING_SECONDS = 30
_GRACE_SECONDS = 5
_RETRY_SECONDS = 0.1


class WorkerError(Exception):
    """A worker failed to choose a move. Both fields are safe to log."""

    def __init__(self, kind: str, frames: Sequence[str] = ()) -> None:
        super().__init__(kind, frames)
        self.kind = kind
        self.frames = frames


def describe(error: BaseException) -> tuple[str, list[str]]:
    """An exception's type and frames. Its text is left out, since it may hold cards."""
    frames = traceback.extract_tb(error.__traceback__, limit=-_FRAMES_LOGGED)
    return type(error).__name__, [f"{at.filename}:{at.lineno} in {at.name}" for at in frames]


class _Request(Struct, frozen=True):
    variant: tuple[str, int]
    seats: int
    options: dict[str, object]
    seed: Seed  # for rebuilding what the seat has seen; the search never gets it
    rig: Sequence[Deal]
    moves: Sequence[tuple[int, Move]]
    seat: int


class Workers:
    """Each starts when it is first needed, and is replaced if it dies or hangs."""

    def __init__(self, plugin_files: Sequence[Path], count: int, budget: Budget) -> None:
        self._all = [_Worker(list(plugin_files), budget) for _ in range(count)]
        self._idle = self._all.copy()
        self._threads = ThreadPoolExecutor(max(count, 1), thread_name_prefix="kozyr-bot")

    async def ask(self, game: Game, seat: int, moves: Sequence[tuple[int, Move]]) -> Move | None:
        """The strong bot's move, or None if it has none or every worker is busy."""
        if self._all and not self._idle:
            # One may come free. Without a pause, tables of bots would also hog the event loop.
            await asyncio.sleep(_RETRY_SECONDS)
        if not self._idle:
            return None
        setup, rules = game.setup, game.rules
        variant, options = (setup.variant.id, setup.variant.version), write_options(rules.options)
        request = _Request(variant, rules.seats, options, setup.seed, setup.rig, [*moves], seat)
        worker = self._idle.pop()
        answer = self._threads.submit(worker.ask, request)
        # A worker is busy until it has answered, even if its caller stopped waiting.
        answer.add_done_callback(lambda _: self._idle.append(worker))
        return await asyncio.wrap_future(answer)

    def close(self) -> None:
        for worker in self._all:
            worker.close()
        self._threads.shutdown()
        self._idle.clear()


class _Worker:
    """The server's end of one process. `ask` blocks, so it runs on a thread."""

    def __init__(self, plugin_files: list[Path], budget: Budget) -> None:
        self._plugin_files = plugin_files
        self._budget = budget
        self._lock = threading.Lock()  # keeps `close` from missing a process that is starting
        self._closed = False
        self._running: tuple[BaseProcess, Connection] | None = None

    def ask(self, request: _Request) -> Move | None:
        timeout = self._budget.wall_seconds + _GRACE_SECONDS
        try:
            if self._running is None:
                timeout += _STARTING_SECONDS
            pipe = self._pipe()
            pipe.send(request)
            if not pipe.poll(timeout):
                raise TimeoutError
            answer: Move | WorkerError | None = pipe.recv()
        except (OSError, EOFError) as error:
            self._end()
            raise WorkerError(type(error).__name__) from None
        if isinstance(answer, WorkerError):
            raise answer
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._running:
                self._running[0].kill()
                self._running[0].join()

    def _pipe(self) -> Connection:
        with self._lock:
            if self._closed:
                raise BrokenPipeError
            if self._running is None:
                # A forked child would inherit the server's sockets.
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                arguments = (theirs, self._plugin_files, self._budget)
                process = context.Process(target=_work, args=arguments, daemon=True)
                with theirs:
                    process.start()
                self._running = process, ours
            return self._running[1]

    def _end(self) -> None:
        with self._lock:
            if self._running:
                (process, pipe), self._running = self._running, None
                process.kill()
                process.join()
                pipe.close()


def _work(pipe: Connection, plugin_files: list[Path], budget: Budget) -> None:
    follow_parent()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    catalogue = load_catalogue(plugin_files)
    set_time_limit(budget.wall_seconds + DEFAULT_SECONDS)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_answer(pipe.recv(), catalogue, budget))


def _answer(request: _Request, catalogue: Catalogue, budget: Budget) -> Move | WorkerError | None:
    try:
        with TimeLimit():
            variant = catalogue.listings[request.variant].variant
            rules = variant.set_up(request.seats, request.options)
            setup = Setup(variant, rules, request.seed, request.rig)
            return strong_move(setup, request.moves, request.seat, budget, Random())
    except (Exception, RuleTimeout) as error:
        return WorkerError(*describe(error))


def follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=follow, daemon=True).start()
