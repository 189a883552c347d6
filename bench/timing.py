"""The one way that the Python benchmarks time a call."""

import statistics
import time
from collections.abc import Callable
from typing import TypeVar

Outcome = TypeVar("Outcome")


def timed(call: Callable[[], Outcome], repeats: int, warm_up: bool = True) -> tuple[float, Outcome]:
    """The median seconds of `repeats` calls, and what the last returned."""
    if warm_up:
        call()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        outcome = call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), outcome
