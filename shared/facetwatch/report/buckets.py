"""Cut a time range into the bars of a chart."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from facetwatch.arrays import Ints
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import DAY, HOUR, hour_start, to_time
from facetwatch.report.answers import Timeline

MOST_BUCKETS = 72
WEEK = 7 * DAY
RANGES = {"1h": HOUR, "6h": 6 * HOUR, "24h": DAY, "7d": WEEK, "30d": 30 * DAY, "1y": 365 * DAY}
_STEPS = (1, 2, 5, 10, 15, 30, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, WEEK)
LEAST_TREND_POSTS = 200


class Span(NamedTuple):
    """From one minute up to another."""

    start: int
    end: int

    @property
    def holds(self) -> pl.Expr:
        return pl.col("minute").is_between(self.start, self.end, closed="left")


@dataclass(frozen=True)
class Buckets:
    """
    >>> Buckets.of(Span(65, 300), Tally.sum([]), hourly_until=120).edges.tolist()
    [60, 120, 180, 240, 300]
    """

    edges: Ints
    step: int
    lookback: int  # A usual share is the share over this many minutes.
    trend_since: int

    @classmethod
    def of(cls, span: Span, totals: Tally, hourly_until: int) -> Self:
        """Buckets lie on round times. The outer two end with the span, unless counts there are only by the hour."""
        start, end = span
        least = HOUR if start < hourly_until else 1
        start = hour_start(start) if start < hourly_until else start
        end = hour_start(end + HOUR - 1) if end < hourly_until else end
        needed = max((end - start) / MOST_BUCKETS, least)
        step = next((step for step in _STEPS if step >= needed), int(np.ceil(needed / WEEK)) * WEEK)
        edges = np.array([start, *range(start - start % step + step, end, step), end])
        # A trend is about how the range ends: its last eighth, or as much more as it takes to have posts to judge by.
        starts = edges[: (len(edges) - 1) * 7 // 8 + 1]
        enough = starts[totals.count(Total.COUNTED, starts, end) >= LEAST_TREND_POSTS]
        return cls(edges, step, max(WEEK, 12 * step), int(enough.max(initial=start)))

    @property
    def end(self) -> int:
        return int(self.edges[-1])

    def series(self, totals: Tally, total: Total) -> list[int]:
        counts: list[int] = totals.count(total, self.edges[:-1], self.edges[1:]).tolist()
        return counts

    def timeline(self, totals: Tally) -> Timeline:
        return Timeline(
            edges=list(map(to_time, self.edges.tolist())),
            step_minutes=self.step,
            counted=self.series(totals, Total.COUNTED),
            trend_since=to_time(self.trend_since),
        )
