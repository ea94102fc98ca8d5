"""The time, in milliseconds since 1970, and how long the service has been up."""

import time
from collections.abc import Callable

OUTAGE = 5000
"""A longer gap between two heartbeats is downtime, which players are not charged for."""

MOST_AHEAD = 26 * 3_600_000
"""Of the system's clock, the latest heartbeat that a node follows. It covers any wrong zone."""

_LASTING_STEP = 60  # seconds after which a system clock that stepped forward is believed
_MOST_SLEW = 0.05


class Clock:
    """The system's time without its steps, which would stop every timer or fire them all.

    It never goes back: it runs a little slow instead. A jump forward counts as an outage.
    """

    def __init__(
        self, system: Callable[[], float] = time.time, steady: Callable[[], float] = time.monotonic
    ) -> None:
        self._system, self._steady = system, steady
        self._set_at = self._last_close = steady()
        self._time, self._rate = system() * 1000, 1000.0

    def now(self) -> int:
        return int(self._time + (self._steady() - self._set_at) * self._rate)

    def steer(self, heartbeat: int) -> int:
        """Call it every second, with any node's last heartbeat. Gives its lead over the system."""
        steady, system = self._steady(), self._system() * 1000
        own = self._time + (steady - self._set_at) * self._rate
        if own + OUTAGE < heartbeat <= system + MOST_AHEAD:
            own = heartbeat  # or stored deadlines would be that far off
        if system - own <= OUTAGE:
            self._last_close = steady
        elif steady - self._last_close > _LASTING_STEP:
            own, self._last_close = system, steady
        slew = 0 if system - own > OUTAGE else (system - own) / 10_000
        self._set_at, self._time = steady, own
        self._rate = 1000 * (1 + max(-_MOST_SLEW, min(slew, _MOST_SLEW)))
        return round(own - system)


clock = Clock()
now = clock.now


class Uptime:
    """Since when some node has been serving without a break, and when that was last confirmed."""

    def __init__(self) -> None:
        self.since = self.confirmed = 0

    @property
    def in_service(self) -> bool:
        return now() - self.confirmed <= OUTAGE
