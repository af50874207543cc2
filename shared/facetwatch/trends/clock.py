"""Event time. Retention and detection follow it, because people replay old files through Kafka."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Floats, Ints
from facetwatch.minutes import MINUTE_MS

SKEW_MS = 5 * MINUTE_MS


@dataclass(frozen=True)
class Timing:
    times_ms: Ints  # When each post is counted.
    latest_ms: int | None  # The latest of them that may move the clock.
    lag_ms: int


def place_in_time(created_ms: Floats, arrived_ms: Ints, lag_ms: int) -> Timing:
    """Times for a partition's posts, in order. One with no believable date lags as the last dated one did.

    >>> timing = place_in_time(np.array([1000, np.nan, 9e12]), np.array([5000, 5010, 5020]), lag_ms=0)
    >>> timing.times_ms.tolist(), timing.latest_ms
    ([1000, 1010, 1020], 1010)
    >>> place_in_time(np.array([5000 + SKEW_MS]), np.array([5000]), lag_ms=0).latest_ms
    5000
    """
    believable = (created_ms >= 0) & (created_ms <= arrived_ms + SKEW_MS)
    lags = np.append(lag_ms, (arrived_ms - created_ms)[believable].astype(np.int64))
    times = arrived_ms - lags[np.cumsum(believable)]
    # An author whose own clock is fast must not take ours ahead, or everyone else's posts would be late.
    moving = np.minimum(times, arrived_ms)[believable | np.isnan(created_ms)]
    return Timing(times, int(moving.max()) if len(moving) else None, int(lags[-1]))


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
