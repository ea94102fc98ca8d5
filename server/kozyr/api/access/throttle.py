"""Rate limits: a token bucket for each caller, on this node."""

import math
import time
from collections.abc import Hashable

from kozyr.errors import KozyrError, Reason

_MAX_CALLERS = 100_000


class Throttle:
    """Each bucket is one number: the time at which it will be full again."""

    def __init__(
        self, per_second: float, *, burst_seconds: float, what: str, longest_wait: float = math.inf
    ) -> None:
        self._cost = 1 / per_second if per_second else 0
        self._burst = max(burst_seconds - self._cost, 0)
        self._most_owed = self._burst + longest_wait
        self._what = what
        self._full_at: dict[Hashable, float] = {}

    def take(self, caller: Hashable, share: float = 1) -> None:
        if self._cost:
            self.check(caller)
            self.charge(caller, share)

    def wait(self, caller: Hashable) -> float:
        """The seconds until the caller is within his limit again."""
        return max(self._full_at.get(caller, 0) - time.monotonic() - self._burst, 0)

    def check(self, caller: Hashable) -> None:
        wait = self._full_at.get(caller, 0) - time.monotonic() - self._burst
        if wait > 0:
            message = f"Too many {self._what}. Try again in {math.ceil(wait)} s."
            raise KozyrError(Reason.RATE_LIMITED, message, retry_after_ms=math.ceil(wait * 1000))

    def charge(self, caller: Hashable, share: float = 1) -> None:
        now = time.monotonic()
        if len(self._full_at) >= _MAX_CALLERS:
            owing = [(who, at) for who, at in self._full_at.items() if at > now]
            self._full_at = dict(owing[-_MAX_CALLERS // 2 :])
        owed = max(self._full_at.get(caller, 0) - now, 0) + self._cost * share
        self._full_at[caller] = now + (owed if owed < self._most_owed else self._most_owed)
