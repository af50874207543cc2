"""Event time. Retention and detection follow it, because people replay old files through Kafka."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from facetwatch.arrays import Ints
from facetwatch.minutes import MINUTE_MS

SKEW_MS = 5 * MINUTE_MS


@dataclass(frozen=True)
class Timing:
    times_ms: Ints  # When each post is counted.
    latest_ms: int | None  # The latest of them that may move the clock.
    lag_ms: int


def place_in_time(created_ms: pl.Series, arrived_ms: pl.Series, lag_ms: int) -> Timing:
    """Times for a partition's posts, in order. One with no believable date lags as the last dated one did.

    >>> timing = place_in_time(pl.Series([1000, None, 9**12]), pl.Series([5000, 5010, 5020]), lag_ms=0)
    >>> timing.times_ms.tolist(), timing.latest_ms
    ([1000, 1010, 1020], 1010)
    """
    unbelievable = ((created_ms > arrived_ms + SKEW_MS) | (created_ms < 0)).fill_null(False)
    lag = (arrived_ms - created_ms).set(unbelievable, None).forward_fill().fill_null(lag_ms)
    times = (arrived_ms - lag).to_numpy()
    moving = times[~unbelievable.to_numpy()]
    return Timing(times, int(np.max(moving)) if len(moving) else None, lag[-1] if len(lag) else lag_ms)


@dataclass(frozen=True)
class Reading:
    """One partition, as the analyst finds it."""

    latest_ms: int | None
    idle_ms: int
    backlog: bool


def read_clock(partitions: Collection[Reading]) -> int | None:
    """The least event time among partitions with a backlog. With none, the latest plus the time spent idle.

    >>> read_clock([Reading(900, 0, backlog=False), Reading(100, 0, backlog=True)])
    100
    >>> read_clock([Reading(900, 50, backlog=False), Reading(100, 70, backlog=False)])
    950
    """
    if behind := [partition.latest_ms for partition in partitions if partition.backlog]:
        return None if None in behind else min(filter(None, behind), default=0)
    dated = [(partition.latest_ms, partition.idle_ms) for partition in partitions if partition.latest_ms is not None]
    return max(latest for latest, _ in dated) + min(idle for _, idle in dated) if dated else None
