"""Counts over time, beside what the term's usual share of posts would give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Floats, Ints, Keys
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import LAST_MINUTE, hour_start, to_minute
from facetwatch.records import Incident
from facetwatch.report.answers import Figures, Trend
from facetwatch.report.buckets import Buckets
from facetwatch.trends.shares import Baseline

LEAST_USUAL_POSTS = 100  # With fewer before it, a time has no expected level.
TREND_SURPRISE, TREND_LIFT = 2.5, 1.5


@dataclass(frozen=True)
class Counts:
    """Some terms or features by the minute. Each tally also has the total of its posts under `Total.COUNTED`."""

    names: list[str]
    keys: Keys
    posts: Tally  # The best count there is, which may be scaled up from a sample.
    witnessed: Tally  # The same unscaled, since only that says what could be chance.
    sampled: Tally
    sampled_complaints: Tally

    def usual(self, tally: Tally, before: Ints, lookback: int) -> Baseline:
        """`before` has a row for each name."""
        mentions = tally.count(self.keys[:, None], before - lookback, before)
        return Baseline(mentions.astype(float), tally.count(Total.COUNTED, before - lookback, before).astype(float))

    def between(self, tally: Tally, edges: Sequence[int] | Ints) -> Ints:
        """A row for each name, and a column for each bucket."""
        return tally.count(self.keys[:, None], edges[:-1], edges[1:])


def figures(counts: Counts, buckets: Buckets, incidents: Sequence[Incident]) -> list[Figures]:
    """For each name, in order."""
    # One column for each bucket, and a last one for the trend's stretch.
    edges, recent = buckets.edges, [buckets.trend_since, buckets.end]
    starts, ends = np.append(edges[:-1], recent[0]), np.append(edges[1:], recent[1])
    before = _usual_until(counts.names, starts, ends, incidents)
    usual = counts.usual(counts.posts, before, buckets.lookback)
    known = usual.posts >= LEAST_USUAL_POSTS
    expected = np.where(known, (usual.share * counts.posts.count(Total.COUNTED, starts, ends)).round(2), np.nan)

    posts, sampled = counts.between(counts.posts, edges), counts.between(counts.sampled, edges)
    complaints = posts * counts.between(counts.sampled_complaints, edges) / np.maximum(sampled, 1)
    judged = (posts * (sampled > 0)).sum(axis=1)
    shares = np.where(judged > 0, (complaints.sum(axis=1) / np.maximum(judged, 1)).round(3), np.nan)
    recent_posts = counts.between(counts.posts, recent)[:, 0]
    trends = _trends(counts, before[:, -1:], recent, buckets.lookback)
    return [
        Figures(
            term=name,
            posts=int(posts[row].sum()),
            complaint_share=_nulled(shares[row : row + 1])[0],
            recent_posts=int(recent_posts[row]),
            recent_expected=_nulled(expected[row, -1:])[0],
            trend=trends[row] if known[row, -1] else None,
            series=posts[row].tolist(),
            complaint_series=complaints[row].round().astype(int).tolist(),
            expected_series=_nulled(expected[row, :-1]),
        )
        for row, name in enumerate(counts.names)
    ]


def _usual_until(names: list[str], starts: Ints, ends: Ints, incidents: Sequence[Incident]) -> Ints:
    """Where each baseline ends. It stands still during an incident, or the incident would become the usual."""
    until = np.tile(starts, (len(names), 1))
    rows = {name: row for row, name in enumerate(names)}
    for incident in incidents:
        began = to_minute(incident.started_at)
        during = (ends > began) & (starts < (to_minute(incident.resolved_at) if incident.resolved_at else LAST_MINUTE))
        for name in rows.keys() & {incident.feature, *incident.terms}:
            until[rows[name], during] = np.minimum(until[rows[name], during], hour_start(began))
    return until


def _trends(counts: Counts, before: Ints, recent: list[int], lookback: int) -> list[Trend]:
    then = counts.usual(counts.witnessed, before, lookback)
    mentions = counts.between(counts.witnessed, recent).astype(float)
    now = Baseline(mentions, np.full_like(mentions, counts.witnessed.count(Total.COUNTED, *recent)))
    rising, falling = (
        (high.mentions >= TREND_LIFT * low.share * high.posts)
        & (low.surprise(high.mentions, high.posts) >= TREND_SURPRISE)
        for low, high in ((then, now), (now, then))
    )
    return ["rising" if up else "falling" if down else "steady" for up, down in zip(rising, falling, strict=True)]


def _nulled(values: Floats) -> list[float | None]:
    return [None if value != value else value for value in values.tolist()]
