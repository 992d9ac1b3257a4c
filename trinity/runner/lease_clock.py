"""The clock by which a supervisor and its guard agree on a lease's end."""

import time

NEVER = float("inf")
RENEWAL_BYTES = 24
# This clock is the same in every process, cannot be set, and counts the time that a laptop sleeps.
_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


def read() -> float:
    return time.clock_gettime(_CLOCK)
