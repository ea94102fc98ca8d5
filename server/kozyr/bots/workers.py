"""The processes that the strong bot thinks in."""

import asyncio
import multiprocessing
import os
import pickle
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

from kozyr.bots.memory import Observer
from kozyr.bots.strong import Budget, strong_move
from kozyr.game import Deal, Game, Move, Seed
from kozyr.game.options import write_options, write_rule_options
from kozyr.game.positions import read_position
from kozyr.game.referee import Setup
from kozyr.game.variant import ByRule
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.plugins.watchdog import DEFAULT_SECONDS, RuleTimeout, TimeLimit, set_time_limit

_NICENESS = 10
_FRAMES_LOGGED = 20
_SEATS_FOLLOWED = 64  # by each worker, so that a long game is not replayed for every move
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


class _Seat(Struct, frozen=True, kw_only=True):
    """One seat of one game, as plain data. A plugin's own classes cannot be sent."""

    variant: tuple[str, int, dict[str, int]]  # its id and version, and each house rule's
    seats: int
    options: dict[str, object]
    house_rules: ByRule
    carry: list[ByRule]
    position: dict[str, object] | None
    seed: Seed  # for rebuilding what the seat has seen; the search never gets it
    rig: Sequence[Deal]
    seat: int

    @classmethod
    def of(cls, setup: Setup, seat: int) -> "_Seat":
        variant, rules = setup.variant, setup.rules
        carry = rules.house_setup.carry
        return cls(
            variant=(variant.id, variant.version, {r.id: r.version for r in variant.house_rules}),
            seats=rules.seats,
            options=write_options(rules.options),
            house_rules=write_rule_options(rules),
            carry=[{id: write_options(carry[id][s]) for id in carry} for s in range(rules.seats)],
            position=None if setup.position is None else write_options(setup.position),
            seed=setup.seed,
            rig=setup.rig,
            seat=seat,
        )

    def observer(self, catalogue: Catalogue) -> Observer:
        with TimeLimit():
            if (variant := catalogue.find(*self.variant)) is None:
                raise LookupError(catalogue.lacks(*self.variant))
            rules = variant.set_up(self.seats, self.options, self.house_rules, self.carry)
            position = None if self.position is None else read_position(variant, self.position)
            return Observer(Setup(variant, rules, self.seed, self.rig, position), self.seat)


_Request = tuple[_Seat, list[tuple[int, Move]]]  # with the game's moves so far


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
        request = _Seat.of(game.setup, seat), [*moves]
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
    observers: dict[bytes, Observer] = {}
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_answer(pipe.recv(), catalogue, budget, observers))


def _answer(
    request: _Request, catalogue: Catalogue, budget: Budget, observers: dict[bytes, Observer]
) -> Move | WorkerError | None:
    """`observers` are those of earlier requests, the least recently used first."""
    seat, moves = request
    key = pickle.dumps(seat)
    try:
        observer = observers.pop(key, None)
        if observer is None or not observer.has_followed(moves):
            observer = seat.observer(catalogue)
        move = strong_move(observer, moves, budget, Random())
    except (Exception, RuleTimeout) as error:
        return WorkerError(*describe(error))
    observers[key] = observer
    if len(observers) > _SEATS_FOLLOWED:
        del observers[next(iter(observers))]
    return move


def follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=follow, daemon=True).start()
