"""Fits the process for serving many streams on one core."""

import gc
import os
import sys
from contextlib import suppress


def allow_many_connections() -> None:
    """The usual soft limit of 1,024 open files would be about 250 tables."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY:
            return
        # macOS calls the hard limit infinite, and refuses a soft one past a maximum of its own.
        wanted = 1 << 20 if hard == resource.RLIM_INFINITY else hard
        while wanted > soft:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return
            wanted = wanted * 3 // 4


def most_connections() -> int:
    """For one port or address. The rest of the open files are for others, and for the database."""
    unlimited = 1 << 20
    if sys.platform == "win32":
        return unlimited
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return unlimited if soft == resource.RLIM_INFINITY else min(soft * 3 // 4, unlimited)


def reduce_thread_switches() -> None:
    """Each gRPC operation wakes a thread, and Linux would switch to it and straight back.

    Under this policy, which later threads inherit, the thread waits and finds several to do.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid the call
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def tune_gc() -> None:
    """Moves make much garbage and few cycles, and each full pass walks every open stream."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
