"""Whether a burst becomes an incident, when it began, and what it is called."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from xxhash import xxh3_64_hexdigest

from facetwatch.arrays import Ints
from facetwatch.config import Product
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import to_time
from facetwatch.records import Incident, Keyword
from facetwatch.text import term_key
from facetwatch.trends.bursts import LEAST_LIFT, Burst
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.relevance import Relevance
from facetwatch.trends.shares import baseline_before, watch_baseline
from facetwatch.trends.topic import companions, feature_of

LEAST_TEXTS = 3
RISE_MINUTES = 120
LEADING_SHARE = 0.8  # A term must be in this share of the posts to stand for them.


@dataclass(frozen=True)
class Opener:
    product: Product
    settings: IncidentSettings
    terms: Tally
    evidence: Evidence
    keywords: Sequence[Keyword]
    relevance: Relevance

    def open(self, burst: Burst, rows: Ints, taken: Collection[int]) -> Incident | None:
        """`rows` are the burst's posts that no other incident accounts for. `taken` are the terms of the open ones."""
        rows = self.evidence.one_each(rows)
        return self._open_watched(burst, rows) if burst.watched else self._open_burst(burst, rows, taken)

    def _open_watched(self, burst: Burst, rows: Ints) -> Incident | None:
        if len(rows) < self.settings.watch_authors:
            return None
        term = next(term for term in self.product.watch if term_key(term)[0] == burst.key)
        return self._incident(burst, int(self.evidence.minutes[rows[0]]), term, [term])

    def _open_burst(self, burst: Burst, rows: Ints, taken: Collection[int]) -> Incident | None:
        if not self._stands_on_people(burst, rows):
            return None
        start = self._onset(burst, rows)
        rows = rows[self.evidence.minutes[rows] >= start]
        terms = companions(self.terms, self.evidence, rows, start, self.product.names)
        leading = [term.name for term in terms if term.share >= LEADING_SHARE and term_key(term.name)[0] not in taken]
        if not leading or not self.relevance.matters(terms, self.evidence.posts[rows]):
            return None
        lead = self._widest(leading, start, burst.end)
        terms.sort(key=lambda term: term.name != lead)
        feature = feature_of(terms, self.keywords) or self.relevance.most_telling([lead, *leading])
        return self._incident(burst, start, feature, [term.name for term in terms])

    def _stands_on_people(self, burst: Burst, rows: Ints) -> bool:
        """Whether it would still be a burst with one post from each author, and is more than one text."""
        texts = self.evidence.posts["fingerprint"].gather(rows).n_unique()
        if len(rows) < self.settings.min_authors or texts < min(LEAST_TEXTS, self.settings.min_authors):
            return False
        mentions = burst.mentions * len(rows) / len(self.evidence.holding([burst.key], burst.start, burst.end))
        surprise = baseline_before(self.terms, burst.key, burst.start).surprise(mentions, burst.posts)
        return bool(surprise >= burst.least_surprise)

    def _onset(self, burst: Burst, rows: Ints) -> int:
        """The start that makes the burst most surprising, and still leaves enough authors."""
        starts = self.evidence.minutes[rows[: len(rows) - self.settings.min_authors + 1]]
        mentions, posts = (self.terms.count(key, starts, burst.end) for key in (burst.key, Total.COUNTED))
        return int(starts[baseline_before(self.terms, burst.key, burst.start).surprise(mentions, posts).argmax()])

    def _widest(self, names: Sequence[str], start: int, end: int) -> str:
        """The term with most mentions beyond its usual: "wifi", not "wifi down"."""
        keys = np.array([term_key(name)[0] for name in names], np.uint64)
        expected = self.terms.count(Total.COUNTED, start, end) * baseline_before(self.terms, keys, start).share
        return names[int(np.argmax(self.terms.count(keys, start, end) - LEAST_LIFT * expected))]

    def _incident(self, burst: Burst, start: int, feature: str, terms: list[str]) -> Incident:
        key = term_key(terms[0])[0]
        if burst.watched:
            baseline = watch_baseline(self.terms, key, start, burst.posts)
        else:
            baseline = baseline_before(self.terms, key, start)
        return Incident(
            id=xxh3_64_hexdigest(f"{self.product.name}\n{terms[0]}\n{burst.end}".encode())[:12],
            product=self.product.name,
            feature=feature,
            terms=list(dict.fromkeys(terms)),
            kind="watch" if burst.watched else "rise" if burst.end - start > RISE_MINUTES else "burst",
            severity="info",
            started_at=to_time(start),
            detected_at=to_time(burst.end),
            updated_at=to_time(start),
            resolved_at=None,
            observed=0,
            expected=0,
            usual_share=float(baseline.share),
            authors=0,
            complaint_share=0,
            facets=[],
            examples=[],
            over_represented=[],
        )
