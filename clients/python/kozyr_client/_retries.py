"""When to try again, and how to do it safely. No I/O, so both clients share it."""

import random
import time

from grpc import StatusCode

from kozyr_client._errors import BrokenStreamError, CallError, UnavailableError

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0

# CANCELLED is what a stopping server, a proxy or a replaced channel does to a call in flight.
_NO_ANSWER = (StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED, StatusCode.CANCELLED)


class Retries:
    """One run of failures, which may last `patience` seconds."""

    def __init__(self, address: str, patience: float, request_id: str = "") -> None:
        self._address = address
        self._give_up_at = time.monotonic() + patience
        self._request_id = request_id
        self._pause = _FIRST_PAUSE
        self.may_have_acted = False

    def pause_after(self, error: CallError) -> float:
        """The seconds to wait before the next try. Raises if there should be none."""
        pause = self._pause * random.uniform(0.5, 1)
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
        if error.reason == "RATE_LIMITED":
            pause += int(error.values.get("retry_after_ms", 0)) / 1000
        elif error.code in _NO_ANSWER or isinstance(error, BrokenStreamError):
            self.may_have_acted = True
        else:
            raise error
        if time.monotonic() + pause < self._give_up_at:
            return pause
        if not self.may_have_acted:
            raise error
        message = f"No answer from the server at {self._address}: {error.message}"
        unavailable = UnavailableError(message, error.code, error.reason, error.values)
        unavailable.request_id = self._request_id
        raise unavailable from error
