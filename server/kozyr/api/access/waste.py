"""What an address costs the node for nothing: bad credentials, bad requests and padding.

Refusing takes time too, so an address that wastes more than its share is made to wait.
"""

import asyncio
import random
import time
from collections.abc import Callable

from kozyr.api.access.addresses import Origin
from kozyr.api.access.throttle import Throttle
from kozyr.errors import Reason

REFUSALS = frozenset(
    {
        Reason.MISSING_TOKEN,
        Reason.INVALID_TOKEN,
        Reason.TOKEN_REVOKED,
        Reason.NOT_ALLOWED,
        Reason.INVALID_REQUEST,
        Reason.TOO_LARGE,
        Reason.RATE_LIMITED,
        Reason.TOO_MANY_STREAMS,
    }
)
# The unit of waste is one refused call. These are in that unit.
COMMAND = 1 / 4
FRAME = 1 / 10
BYTE = 1 / 4096

_MOST_PER_SECOND = 200
_LONGEST_HOLD, _LONGEST_PAUSE = 1, 5  # seconds, for a call and for a stream
_STREAM_ALLOWANCE = 5  # units, of which a stream regains one each second


def new_throttle(calls_per_second: float) -> Throttle:
    rate = _MOST_PER_SECOND if calls_per_second else 0
    return Throttle(rate, burst_seconds=2, what="refused calls", longest_wait=10)


async def hold(throttle: Throttle, origin: Origin) -> None:
    if seconds := _wait(throttle, origin, _LONGEST_HOLD):
        await asyncio.sleep(seconds)


class Pacer:
    """Says when one stream is not to be read. `resume` is called when it may be again."""

    __slots__ = ("_origin", "_paused_until", "_regained_at", "_resume", "_throttle", "is_paused")

    def __init__(self, throttle: Throttle, origin: Origin, resume: Callable[[], None]) -> None:
        self._throttle = throttle
        self._origin = origin
        self._resume = resume
        self._regained_at = self._paused_until = 0.0
        self.is_paused = False

    def charge(self, units: float) -> float:
        """Gives the seconds to wait: none within its allowance, whatever its address wastes."""
        now = time.monotonic()
        used = max(self._regained_at - now, 0) + units
        self._regained_at = now + min(used, 2 * _STREAM_ALLOWANCE)
        self._throttle.charge(self._origin.address, units)
        if used <= _STREAM_ALLOWANCE:
            return 0
        self.pause(seconds := _wait(self._throttle, self._origin, _LONGEST_PAUSE))
        return seconds

    def pause(self, seconds: float = 0) -> None:
        """With no time, until the others have been served."""
        loop = asyncio.get_running_loop()
        self._paused_until = max(self._paused_until, loop.time() + seconds)
        if not self.is_paused:
            self.is_paused = True
            loop.call_later(seconds, self._end_pause)

    def _end_pause(self) -> None:
        self.is_paused = False
        if (left := self._paused_until - asyncio.get_running_loop().time()) > 0:
            self.pause(left)
        else:
            self._resume()


def _wait(throttle: Throttle, origin: Origin, longest: float) -> float:
    """Those who wait the longest are spread out, or they would all come back at once."""
    return min(throttle.wait(origin.address), longest * random.uniform(0.5, 1))
