"""The time, in milliseconds since 1970, and how long the service has been up."""

import time

OUTAGE = 5000
"""A longer gap between two heartbeats is downtime, which players are not charged for."""


def now() -> int:
    return time.time_ns() // 1_000_000


class Uptime:
    """Since when some node has been serving without a break, and when that was last confirmed."""

    def __init__(self) -> None:
        self.since = self.confirmed = 0

    @property
    def in_service(self) -> bool:
        return now() - self.confirmed <= OUTAGE
