"""Structured logs on standard error. They never hold a hidden card, a token or a move's text."""

import logging
import os
import sys
import time
import traceback
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache, partial
from typing import Any

import msgspec
import structlog
from structlog.typing import EventDict

from kozyr.api.call import Call

current_call: ContextVar[Call | None] = ContextVar("current_call", default=None)


def configure_logs(level: str, *, testing: bool) -> None:
    """JSON lines, or plain ones for a person at a terminal."""
    for_people = structlog.dev.ConsoleRenderer(timestamp_key="time", repr_native_str=True)
    structlog.configure(
        processors=[partial(_complete, testing), for_people if sys.stderr.isatty() else _as_json],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=_StandardError,
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_Libraries()], force=True)


class _StandardError:
    """Drops a line that cannot be written: a full disk must not fail the call it describes."""

    def info(self, line: str | bytes) -> None:
        with suppress(OSError):
            os.write(2, (line if isinstance(line, bytes) else line.encode()) + b"\n")

    warning = error = info


def _complete(testing: bool, logger: object, level: str, line: EventDict) -> EventDict:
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
    return _encode(line)


class _Libraries(logging.Handler):
    """Their messages, without the arguments and later lines where they quote exceptions."""

    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().log(
            min(record.levelno, logging.ERROR),
            str(record.msg).partition("\n")[0],
            library=record.name,
            exc_info=record.exc_info and record.exc_info[1],
        )
