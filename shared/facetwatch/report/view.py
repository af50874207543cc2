"""Every question that the page asks about one product."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache, partial

import msgspec
import numpy as np
import polars as pl

from facetwatch.analysis import Analysis
from facetwatch.arrays import Bools, pack
from facetwatch.config import Product
from facetwatch.counts.tally import Tally, Total
from facetwatch.engine.faceting import facet_model
from facetwatch.errors import FacetwatchError
from facetwatch.facets import FacetIndex
from facetwatch.minutes import DAY, HOUR, LAST_MINUTE, MINUTE_MS, hour_start, now_ms, to_minute, to_time
from facetwatch.records import FacetModel, Incident
from facetwatch.report.answers import Chart, Keywords, Overview, Posts, Status
from facetwatch.report.buckets import RANGES, WEEK, Buckets, Span
from facetwatch.report.figures import Counts, figures
from facetwatch.report.marks import marked_posts
from facetwatch.report.notices import finished_notices, live_notices
from facetwatch.report.sample import TaggedSample
from facetwatch.text import term_key

FACET_POSTS, FACET_BACKGROUND_POSTS = 2000, 4000
ENOUGH_POSTS = 200  # A live page opens on the shortest range of a day or more that has this many.


class NotFoundError(FacetwatchError):
    """No product, feature or incident has that name."""


class View:
    """Counts and posts are as they were when it was made. Incidents, facets and notices are read at each call."""

    def __init__(self, analysis: Analysis, product: Product, *, live: bool) -> None:
        self.product, self._live, self._store = product, live, analysis.store
        self._products = [each.name for each in analysis.settings.products]
        self.findings = analysis.store.findings(product.name)
        self._window = window = analysis.store.window(product.name)
        self.sample = sample = TaggedSample(window, analysis.model(product.name))
        self.features = [keyword.term for keyword in self.sample.model.keywords]
        # A sample that holds every post knows the minute of each, where the counters of a closed hour do not.
        complete = self.sample.complete
        self._totals = self.sample.totals if complete else self._window.terms
        self._hourly_until = 0 if complete else self._window.closed_until
        # These must not refer to the view: in a cycle, each old view's posts would wait for the garbage collector.
        self._term_counts = lru_cache(1)(sample.term_counts)
        self._closer_sample = lru_cache(2)(lambda span: TaggedSample(window, sample.model, *span))
        self._built_facets = lru_cache(32)(partial(_build_facets, sample, product))

    def status(self) -> Status:
        whole, counted = self.span(), int(self._totals.count(Total.COUNTED))
        timed = self._live or self.sample.posts["created_at"].is_not_null().any()
        ranges = [name for name, minutes in RANGES.items() if timed and minutes < whole.end - whole.start]
        peak = ["peak"] if timed and whole.end - whole.start > 2 * WEEK else []
        busy = (
            name
            for name in ranges
            if RANGES[name] >= RANGES["24h"] and self._totals.count(Total.COUNTED, *self.span(name)) >= ENOUGH_POSTS
        )
        return Status(
            product=self.product.name,
            products=self._products,
            live=self._live,
            timed=timed,
            start=to_time(whole.start) if counted and timed else None,
            end=to_time(whole.end) if counted and timed else None,
            ranges=[*ranges, *peak, "all"],
            default_range=next(busy, "all") if self._live else "all",
            features=self.features,
            explained={model.term: [each.term for each in model.indicators[:3]] for model in self.findings.facets()},
            notices=live_notices(self._store, self.product.name, counted, now_ms())
            if self._live
            else finished_notices(self.product.name, counted, timed),
        )

    def span(self, name: str = "all", start: datetime | None = None, end: datetime | None = None) -> Span:
        """A named range, which ends at the feed's present. Either end can be given instead."""
        clock = (self._store.clock_ms() or 0) // MINUTE_MS if self._live else 0
        first, last = self._posts_span or (now := clock or now_ms() // MINUTE_MS, now + 1)
        last = max(last, clock) if end is None else to_minute(end)
        if start is not None:
            first = to_minute(start)
        elif name == "peak":
            days = np.arange(first - first % DAY, max(last, first + 1), DAY)
            first = int(days[self._totals.count(Total.COUNTED, days, days + WEEK).argmax()])
            last = min(last, first + WEEK)
        elif name != "all":
            first = max(last - RANGES[name], 0)
        if start and end and start >= end:
            raise FacetwatchError("The time range is empty: its start must come before its end.")
        first = min(max(first if start else min(first, last - 1), 0), LAST_MINUTE - 2 * HOUR)
        return Span(first, min(max(last, first + 1), LAST_MINUTE - HOUR))

    def overview(self, span: Span) -> Overview:
        buckets = self._buckets(span)
        features = figures(self.sample.feature_counts, buckets, self.findings.incidents())
        return Overview(
            timeline=buckets.timeline(self._totals),
            estimated=not self.sample.complete,
            feature_related=sum(buckets.series(self._totals, Total.FEATURE_RELATED)),
            complaint_series=buckets.series(self._totals, Total.COMPLAINTS),
            features=sorted((each for each in features if each.posts), key=lambda each: -each.posts),
        )

    def feature_chart(self, feature: str, span: Span) -> Chart:
        counts, row = self.sample.feature_counts, self._number_of(feature)
        return self._chart(replace(counts, names=[feature], keys=counts.keys[row : row + 1]), span)

    def term_chart(self, term: str, span: Span) -> Chart:
        counts, key = self._term_counts(_checked(term)), term_key(term)[0]
        if self.sample.complete or not len(self._window.terms.minutes_of(key)):
            return self._chart(counts, span)
        exact = _rekeyed(self._window.terms, key, int(counts.keys[0]))
        return self._chart(replace(counts, posts=exact, witnessed=exact), span, exact=True)

    def incident_chart(self, incident: Incident) -> Chart:
        """Its posts, with some time before and after, against the level that the detector expected."""
        own, whole = incident_span(incident), self.span()
        length = min(own.end, whole.end) - own.start
        start = max(hour_start(own.start - max(4 * HOUR, 2 * length)), min(whole.start, own.start))
        end = min(hour_start(own.end + max(3 * HOUR, length // 2)), max(whole.end, own.start + 1))
        if incident.wordings:  # A post may hold several, so the counters cannot be added up.
            chart = self._chart(self._term_counts(*incident.tracked), Span(start, end))
        else:
            chart = self.term_chart(incident.terms[0], Span(start, end))
        expected: list[float | None] = [round(incident.tracked_share * posts, 2) for posts in chart.timeline.counted]
        return msgspec.structs.replace(chart, figures=msgspec.structs.replace(chart.figures, expected_series=expected))

    def incident(self, incident_id: str) -> Incident:
        if found := [each for each in self.findings.incidents() if each.id == incident_id]:
            return found[0]
        raise NotFoundError(f"{self.product.name} has no such incident. Only the latest are kept.")

    def posts(
        self,
        span: Span,
        *,
        feature: str | None = None,
        terms: Sequence[str] = (),
        also: str | None = None,
        complaints: bool = False,
        offset: int = 0,
        limit: int = 50,
    ) -> Posts:
        """Newest first. With no feature or term, those that name any feature."""
        whole = self.span()
        narrow = self.sample.thinned and 4 * (min(span.end, whole.end) - span.start) < whole.end - whole.start
        sample = self._closer_sample(span) if narrow else self.sample
        about = self._about(sample, feature, terms) & (sample.holding(_checked(also)) if also else True)
        rows = sample.posts.filter(about, span.holds, pl.col("complaint") >= complaints)
        posts = marked_posts(rows.slice(offset, limit), sample.model.keywords, list(filter(None, [*terms, also])))
        return Posts(total=len(rows), posts=posts)

    def facets(self, span: Span, *, feature: str | None = None, term: str | None = None) -> FacetModel:
        """The stored model when the range is everything, or else one built from the range's posts."""
        name = self.features[self._number_of(feature)] if feature else _checked(term or "")
        if span == self.span() and (stored := [model for model in self.findings.facets() if model.term == name]):
            return stored[0]
        return self._built_facets(span, name, bool(feature))

    def keywords(self) -> Keywords:
        checkpoint, model = self.findings.checkpoint(), self.sample.model
        return Keywords(
            model=model.id,
            learned_at=None if checkpoint.learned_at is None else to_time(checkpoint.learned_at),
            learned_from_posts=checkpoint.learned_from_posts,
            keywords=model.keywords,
            changes=self.findings.changes(),
        )

    @cached_property
    def _posts_span(self) -> tuple[int, int] | None:
        minutes = self._totals.minutes_of(Total.COUNTED)
        if not len(minutes):
            return None
        return int(minutes[0]), int(max(minutes[-1], self.sample.posts["minute"].to_numpy().max(initial=0))) + 1

    def _buckets(self, span: Span) -> Buckets:
        return Buckets.of(span, self._totals, self._hourly_until)

    def _chart(self, counts: Counts, span: Span, exact: bool = False) -> Chart:
        buckets = self._buckets(span)
        (own,) = figures(counts, buckets, self.findings.incidents())
        return Chart(
            timeline=buckets.timeline(self._totals), estimated=not (exact or self.sample.complete), figures=own
        )

    def _about(self, sample: TaggedSample, feature: str | None, terms: Sequence[str]) -> Bools:
        if feature is not None:
            return sample.tagged_with(self.features[self._number_of(feature)])
        if terms:
            return sample.holding(*map(_checked, terms))
        return sample.posts["features"].list.len().to_numpy() > 0

    def _number_of(self, feature: str) -> int:
        if feature not in self.features:
            raise NotFoundError(f"{feature!r} is not among the features of {self.product.name}. Ask for it as a term.")
        return self.features.index(feature)


def incident_span(incident: Incident) -> Span:
    return Span(
        to_minute(incident.started_at), to_minute(incident.resolved_at) if incident.resolved_at else LAST_MINUTE
    )


def _build_facets(sample: TaggedSample, product: Product, span: Span, name: str, is_feature: bool) -> FacetModel:
    """Posts that use a feature's name in another sense are left out."""
    holding = sample.holding(name)
    about = sample.tagged_with(name) if is_feature else holding
    own, others = (sample.posts.filter(rows, span.holds) for rows in (about, ~(about | holding)))
    posts = pl.concat([own.bottom_k(FACET_POSTS, by="rank"), others.bottom_k(FACET_BACKGROUND_POSTS, by="rank")])
    return facet_model(FacetIndex(posts.sort("rank"), ignore=product.names), name, product, sample.model.keywords)


def _checked(term: str) -> str:
    if not term_key(term)[1]:
        raise FacetwatchError("Search for a word or a phrase. Punctuation, emoji, links and @names are not searched.")
    return term


def _rekeyed(terms: Tally, key: int, new_key: int) -> Tally:
    """The counted total and one term, under another key."""
    parts = []
    for old, new in ((Total.COUNTED, Total.COUNTED), (key, new_key)):
        minutes = terms.minutes_of(old)
        counts = terms.count(old, minutes, minutes + 1).astype(np.uint32)
        parts.append(Tally(pack(np.array(new, np.uint64), minutes), counts))
    return Tally.sum(parts)
