"""What the API answers, and what a report holds. See docs/api.md."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from facetwatch.records import Keyword, KeywordChange

Trend = Literal["rising", "steady", "falling"]


class Notice(Struct, frozen=True):
    """A reason not to read "no incidents" as good news."""

    kind: Literal["no_input", "warming_up", "stale", "behind", "no_times", "too_few"]
    title: str
    text: str


class Status(Struct, frozen=True, kw_only=True):
    product: str
    products: list[str]
    live: bool
    timed: bool
    start: datetime | None
    end: datetime | None
    ranges: list[str]
    default_range: str
    features: list[str]
    explained: dict[str, list[str]]  # The terms that have a stored faceted model, and its best indicators.
    notices: list[Notice]


class Timeline(Struct, frozen=True, kw_only=True):
    edges: list[datetime]  # One more than there are buckets.
    step_minutes: int
    counted: list[int]
    trend_since: datetime


class Figures(Struct, frozen=True, kw_only=True):
    term: str
    posts: int
    complaint_share: float | None
    recent_posts: int  # This and the next two are since the timeline's `trend_since`.
    recent_expected: float | None
    trend: Trend | None
    series: list[int]
    complaint_series: list[int]
    expected_series: list[float | None]


class Overview(Struct, frozen=True, kw_only=True):
    timeline: Timeline
    estimated: bool
    feature_related: int
    complaint_series: list[int]
    features: list[Figures]


class Chart(Struct, frozen=True, kw_only=True):
    timeline: Timeline
    estimated: bool
    figures: Figures


class Mark(Struct, frozen=True, array_like=True):
    """Where a post names a feature, or the term that was asked for. Offsets are in code points."""

    start: int
    end: int
    term: str


class Post(Struct, frozen=True, kw_only=True):
    id: str
    text: str
    created_at: datetime | None
    link: str | None
    fields: dict[str, str | None]
    features: list[str]
    complaint: bool
    marks: list[Mark]


class Posts(Struct, frozen=True, kw_only=True):
    total: int  # Of the posts that are kept.
    posts: list[Post]


class Keywords(Struct, frozen=True, kw_only=True):
    model: str
    learned_at: datetime | None
    learned_from_posts: int
    keywords: list[Keyword]
    changes: list[KeywordChange]
