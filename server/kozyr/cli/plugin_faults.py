"""Tells an author where his plugin failed on a private server, from that server's log."""

import _thread
import inspect
import linecache
import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kozyr.cli.common import fail
from kozyr.cli.terminal.text import escaped
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.plugins.loading import is_built_in
from kozyr.plugins.parts import parts_of
from kozyr.testing.crashes import is_plugin_code
from kozyr_client import CallError, PrivateServer

_RULES_FAILED, _BOT_FAILED = "plugin failed", "bot_failed"
_FRAME = re.compile(r"(.*):([0-9]+) in (.*)")
_FRAMES_SHOWN = 6
_POLL_SECONDS = 0.2

if sys.platform == "win32":
    _SIGNAL = signal.SIGABRT  # only simulated
else:
    _SIGNAL = signal.SIGUSR1


class _Logged(Struct):
    event: str
    variant: str
    error: str
    frames: list[str]
    detail: str = ""  # only under --testing, since it may name cards


class _Frame(Struct, frozen=True):
    file: str
    line: int
    function: str


class _RulesFailed(BaseException):
    """Raised in the main thread. Not an `Exception`, which a client might retry."""


@contextmanager
def reporting_faults(server: PrivateServer, files: Sequence[Path]) -> Iterator[None]:
    """Afterwards, fails the command if the rules have failed, and warns if a bot has."""
    try:
        yield
    except (CallError, _RulesFailed):
        if not _first(server, _RULES_FAILED):
            raise
    if fault := _first(server, _RULES_FAILED):
        fail(_describe(fault, load_catalogue(files)))
    if fault := _first(server, _BOT_FAILED):
        told = _describe(fault, load_catalogue(files))
        print(f"kozyr: A simpler move was played for a bot. {told}", file=sys.stderr)


@contextmanager
def stopping_at_faults(server: PrivateServer) -> Iterator[None]:
    """For inside `reporting_faults`. No call fails when a bot's move raises: the table waits."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_POLL_SECONDS):
            with suppress(FileNotFoundError):  # the server has just stopped
                if _first(server, _RULES_FAILED):
                    _interrupt_main_thread()

    def stop(*_: object) -> None:
        if not done.is_set():
            done.set()
            raise _RulesFailed

    signal.signal(_SIGNAL, stop)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _interrupt_main_thread() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(_SIGNAL)
    elif main := threading.main_thread().ident:
        signal.pthread_kill(main, _SIGNAL)  # a real signal also ends a wait


def _first(server: PrivateServer, event: str) -> _Logged | None:
    for line in server.log().splitlines():
        if f'"event":"{event}"' in line:
            with suppress(msgspec.DecodeError):  # a line that is half written
                return msgspec.json.decode(line, type=_Logged)
    return None


def _describe(fault: _Logged, catalogue: Catalogue) -> str:
    found = filter(None, map(_FRAME.fullmatch, fault.frames))
    frames = [_Frame(at[1], int(at[2]), at[3]) for at in found if is_plugin_code(Path(at[1]))]
    error = f"{fault.error}: {fault.detail}" if fault.detail else fault.error
    lines = [f"{_culprit(frames, fault.variant, catalogue)} failed: {error}"]
    for frame in frames[-_FRAMES_SHOWN:]:
        lines.append(f"  {frame.file}:{frame.line} in {frame.function}")
        lines.append(f"    {linecache.getline(frame.file, frame.line).strip()}")
    if not frames:
        lines.append("  The engine refused what the rules returned. `kozyr check` says more.")
    return "\n".join(map(escaped, lines))


def _culprit(frames: Sequence[_Frame], variant: str, catalogue: Catalogue) -> str:
    """The plugin that was called last, and any other before one of Kozyr's own."""
    suspects = [
        (f"The variant {variant}", listing.origin, parts_of(listing.variant))
        for listing in catalogue.listings.values()
        if listing.variant.id == variant and not is_built_in(listing.origin)
    ]
    suspects += [
        (f"The house rule {listing.rule.id}", listing.origin, parts_of(listing.rule))
        for listing in catalogue.rule_listings.values()
    ]
    for built_in in (False, True):
        for frame in reversed(frames):
            for name, origin, parts in suspects:
                if is_built_in(origin) == built_in and any(_holds(part, frame) for part in parts):
                    return name
    return f"The variant {variant}" if frames else f"The variant {variant} or a house rule"


def _holds(part: Any, frame: _Frame) -> bool:
    try:
        if Path(inspect.getfile(part)).resolve() != Path(frame.file).resolve():
            return False
        lines, first = inspect.getsourcelines(part)
    except (OSError, TypeError):
        return False
    return first <= frame.line < first + len(lines)
