"""Stops a plugin's code that runs for too long on the main thread.

A thread checks ten times in each time limit whether the same block is still running, and then
signals the main thread to raise. It counts checks and not seconds, so a pause of the whole machine
costs a block one check.
"""

import _thread
import faulthandler
import os
import signal
import sys
import threading
import time
from types import FrameType, TracebackType

DEFAULT_SECONDS = 2.0

_CHECKS = 10
_DUMP_AFTER_SECONDS = 2.0  # past the limit

if sys.platform == "win32":
    _SIGNAL = signal.SIGABRT  # only simulated. SIGINT and SIGBREAK are the console's keys
else:
    _SIGNAL = signal.SIGURG  # unlike SIGALRM, test runners leave it alone


class RuleTimeout(BaseException):
    """Not an `Exception`, so that a loop which swallows those is still stopped."""


class _Watchdog:
    def __init__(self) -> None:
        self.seconds = DEFAULT_SECONDS
        self.dumps_stacks = False
        self.running: TimeLimit | None = None
        self.main_thread = threading.main_thread().ident
        self.started = False

    def start(self) -> None:
        self.started = True
        signal.signal(_SIGNAL, self._raise_timeout)
        threading.Thread(target=self._watch, name="kozyr-watchdog", daemon=True).start()

    def _watch(self) -> None:
        last, checks = None, 0
        while True:
            if self.dumps_stacks and checks < _CHECKS:
                # This timer needs no GIL, so it fires even if C code keeps this thread out.
                faulthandler.dump_traceback_later(self.seconds + _DUMP_AFTER_SECONDS, file=2)
            time.sleep(self.seconds / _CHECKS)
            block = self.running
            last, checks = block, checks + 1 if block and block is last else 0
            if block and checks >= _CHECKS:
                block.overdue = True
                self._interrupt()

    def _interrupt(self) -> None:
        if sys.platform == "win32":
            _thread.interrupt_main(_SIGNAL)
        elif self.main_thread:
            signal.pthread_kill(self.main_thread, _SIGNAL)  # a real signal also ends a sleep

    def _raise_timeout(self, _number: int, frame: FrameType | None) -> None:
        leaving = frame and isinstance(frame.f_locals.get("self"), TimeLimit)
        if self.running and self.running.overdue and not leaving:
            raise RuleTimeout(f"no answer in {self.seconds:g} s")


_watchdog = _Watchdog()

if sys.platform != "win32":  # a thread does not survive a fork
    os.register_at_fork(after_in_child=lambda: setattr(_watchdog, "started", False))


class TimeLimit:
    """`with TimeLimit():` raises `RuleTimeout` in a block that runs for too long.

    Never await inside it. Nested blocks share the outer one's time.
    """

    __slots__ = ("overdue",)

    def __enter__(self) -> None:
        self.overdue = False
        if _watchdog.running is None and _thread.get_ident() == _watchdog.main_thread:
            if not _watchdog.started:
                _watchdog.start()
            _watchdog.running = self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if _watchdog.running is self:
            _watchdog.running = None


def set_time_limit(seconds: float, *, dump_stacks: bool = False) -> None:
    """With `dump_stacks`, code that cannot be stopped has its stack written to standard error."""
    _watchdog.seconds, _watchdog.dumps_stacks = seconds, dump_stacks


def time_limit() -> float:
    return _watchdog.seconds
