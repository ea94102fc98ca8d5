"""Structured logs on standard error. They never hold a hidden card, a token or a move's text."""

import atexit
import json
import logging
import os
import queue
import re
import select
import stat
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache, partial
from typing import Any, Protocol

import msgspec
import structlog
from structlog.typing import EventDict

from kozyr.api import metrics


class LoggedCall(Protocol):
    table_id: str | None

    @property
    def id(self) -> str: ...


_log = structlog.get_logger()

current_call: ContextVar[LoggedCall | None] = ContextVar("current_call", default=None)

_MOST_WAITING_LINES = 1024
_SECONDS_BETWEEN_WRITES = 0.005
_MOST_ALIKE = 10  # lines in a second

_Kind = tuple[str, str, tuple[tuple[str, str], ...]]  # a level, an event and some of its fields
_repeats = Counter[_Kind]()


def log_repeated(event: str, kind: dict[str, str], level: str = "info", **details: object) -> None:
    """For a line that a caller can cause at will. Past a few of one kind, they are only counted."""
    key = level, event, tuple(kind.items())
    _repeats[key] += 1
    if _repeats[key] <= _MOST_ALIKE:
        getattr(_log, level)(event, **kind, **details)


async def log_repeat_counts() -> None:
    """Call it every second. A kind has lines again after a second in which none was counted."""
    counted = {key: count - _MOST_ALIKE for key, count in _repeats.items() if count > _MOST_ALIKE}
    _repeats.clear()
    for key, count in counted.items():
        level, event, kind = key
        getattr(_log, level)("repeated", line=event, **dict(kind), count=count)
        _repeats[key] = _MOST_ALIKE


def configure_logs(level: str, *, testing: bool) -> None:
    """JSON lines, or plain ones for a person at a terminal."""
    for_people = structlog.dev.ConsoleRenderer(timestamp_key="time", repr_native_str=True)
    output = _StandardError()
    structlog.configure(
        processors=[
            partial(_add_context, testing),
            for_people if sys.stderr.isatty() else _as_json,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: output,
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryLogs()], force=True)


class _StandardError:
    """Drops and counts what cannot be written, so that logging never fails or delays a call.

    A pipe, socket or terminal blocks while nobody reads it, so a thread writes to those.
    """

    def __init__(self) -> None:
        self._write: Callable[[bytes], None] = _write_now
        if not stat.S_ISREG(os.fstat(2).st_mode):
            self._write = self._queue
            self._waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()
            self._writer = threading.Thread(target=self._write_queued, name="logs", daemon=True)
            self._writer.start()
            atexit.register(self._finish)

    def info(self, line: str | bytes) -> None:
        self._write((line if isinstance(line, bytes) else _as_utf8(line)) + b"\n")

    debug = warning = error = info

    def _queue(self, line: bytes) -> None:
        if self._waiting.qsize() < _MOST_WAITING_LINES:
            self._waiting.put(line)
        else:
            metrics.dropped_log_lines.inc()

    def _write_queued(self) -> None:
        while True:
            lines = [self._waiting.get()]
            lines += [self._waiting.get() for _ in range(self._waiting.qsize())]
            _write_now(b"".join(lines))
            if b"" in lines:
                return
            time.sleep(_SECONDS_BETWEEN_WRITES)  # or each line would cost a switch of threads

    def _finish(self) -> None:
        self._waiting.put(b"")
        self._writer.join(1)


def _as_utf8(line: str) -> bytes:
    """In an ASCII locale, the bytes of a UTF-8 path reach Python as surrogates."""

    def restored(escaped: re.Match[str]) -> str:
        return escaped[0].encode(errors="surrogateescape").decode(errors="replace")

    return re.sub("[\udc80-\udcff]+", restored, line).encode(errors="replace")


def _write_now(lines: bytes) -> None:
    while lines:
        try:
            lines = lines[os.write(2, lines) :]
        except BlockingIOError:  # a parent, such as Node, may hand over a non-blocking pipe
            select.select([], [2], [])
        except OSError:
            metrics.dropped_log_lines.inc(lines.count(b"\n"))
            return


def _add_context(testing: bool, logger: object, level: str, line: EventDict) -> EventDict:
    seconds, milliseconds = divmod(time.time_ns() // 10**6, 1000)
    line["time"], line["level"] = f"{_date_and_time(seconds)}.{milliseconds:03}Z", level
    if "call_id" not in line and (call := current_call.get()):
        line["call_id"] = call.id
        line.setdefault("table", call.table_id)
    if isinstance(error := line.pop("exc_info", None), BaseException):
        line["error"] = type(error).__name__
        frames = traceback.extract_tb(error.__traceback__)
        line["frames"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        if testing:  # an exception's text may hold cards
            line["detail"] = str(error)
    return line


@lru_cache(maxsize=1)
def _date_and_time(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


_encode = msgspec.json.Encoder(enc_hook=str).encode


def _as_json(logger: object, level: str, line: EventDict) -> Any:
    try:
        return _encode(line)
    except UnicodeEncodeError:  # a path that is not in the locale's encoding holds surrogates
        return json.dumps(line, default=str, ensure_ascii=False)


class _LibraryLogs(logging.Handler):
    """Logs libraries' messages, without the arguments and later lines that quote exceptions."""

    def emit(self, record: logging.LogRecord) -> None:
        log_repeated(
            str(record.msg).partition("\n")[0],
            {"library": record.name},
            "error" if record.levelno >= logging.ERROR else "warning",
            exc_info=record.exc_info and record.exc_info[1],
        )
