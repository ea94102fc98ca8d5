"""Pauses before a table's rules are tried again, so that a faulty plugin cannot stall the node."""

from collections.abc import Hashable

from msgspec import Struct

from kozyr.node.uptime import now
from kozyr.plugins.gateway import PluginFailedError, timed_out
from kozyr.plugins.watchdog import time_limit

_FIRST_PAUSE = 4000
_LONGEST_PAUSE = 900_000
_MOST_MOVES = 4  # that may hang at one position before all moves share a pause

_Hangs = dict[Hashable, tuple[int, int]]  # by call: how often it has hung, and when it may be tried
_NEVER_HUNG = 0, 0


def pause_after(failures: int) -> int:
    return min(_FIRST_PAUSE << min(failures - 1, 16), _LONGEST_PAUSE)


class Backoff:
    """What has failed at a table's present position."""

    def __init__(self, variant: str, failures: int = 0) -> None:
        self._variant = variant
        self.failures = failures  # of the table's due turn, in a row; the store has the count too
        self.retry_at = 0  # when that turn may be tried again
        self._hangs: _Hangs = {}

    def attempt(self, what: Hashable) -> "_Attempt":
        """Around a call into the rules. It fails at once if it just hung. A tuple is a move."""
        if self._hangs:
            if isinstance(what, tuple) and len(self._hangs) >= _MOST_MOVES:
                what = "any move"
            if now() < self._hangs.get(what, _NEVER_HUNG)[1]:
                raise PluginFailedError(self._variant, timed_out=False)
        return _Attempt(self._hangs, what)

    def reset(self) -> None:
        self.failures = self.retry_at = 0
        self._hangs.clear()


class _Attempt(Struct):
    hangs: _Hangs
    what: Hashable

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error and timed_out(error):
            count = self.hangs.get(self.what, _NEVER_HUNG)[0] + 1
            self.hangs[self.what] = count, now() + pause_after(count)


class StallLimit:
    """Spaces out the turns that may hang, so that many such tables leave the node mostly free."""

    def __init__(self) -> None:
        self.retry_at = 0  # for any table that has failed before
        self._next_turn_at: dict[str, int] = {}  # by variant, for tables that have not

    def note(self, variant: str) -> None:
        """A turn of this variant has just run into the time limit."""
        stall = round(time_limit() * 1000)
        self._next_turn_at[variant] = now() + 2 * stall
        self.retry_at = now() + 10 * stall

    def allowed_at(self, variant: str, failures: int) -> int:
        return self.retry_at if failures else self._next_turn_at.get(variant, 0)
