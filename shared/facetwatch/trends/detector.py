"""Turn bursts into incidents: one for each thing that happened, opened, updated and resolved.

All that must outlive a restart is in the incident records themselves.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np
import polars as pl
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from facetwatch.arrays import Ints
from facetwatch.config import Product
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.tally import Total
from facetwatch.counts.window import Window
from facetwatch.minutes import hour_start, to_minute, to_time
from facetwatch.records import Incident, Keyword, Severity
from facetwatch.text import term_key
from facetwatch.trends.bursts import WINDOWS_MINUTES, Burst, alarm_surprise, find_bursts, find_watched
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.explanation import examples, over_represented
from facetwatch.trends.resolution import calm_at
from facetwatch.trends.shares import baseline_before
from facetwatch.trends.topic import Companion, companions, feature_of

LEAST_TEXTS = 3
RISE_MINUTES = 120
CRITICAL_AUTHORS, CRITICAL_LIFT = 25, 5
_SEVERITIES: tuple[Severity, ...] = ("info", "warning", "critical")

# Whether a burst with these terms and these posts is about a feature or a fault, rather than a meme or the news.
Matters = Callable[[Sequence[Companion], pl.DataFrame], bool]


@dataclass
class Detector:
    """One pass over the minutes from `start` up to `end`. However they are cut into passes, the same incidents open."""

    product: Product
    settings: IncidentSettings
    window: Window
    keywords: Sequence[Keyword]
    matters: Matters
    start: int
    end: int
    _incidents: dict[str, Incident] = field(default_factory=dict, init=False)
    _over_at: dict[str, int | None] = field(default_factory=dict, init=False)

    def run(self, known: Sequence[Incident]) -> list[Incident]:
        """The incidents that were open at some time in these minutes, as they now stand."""
        for incident in known:
            if not incident.resolved_at or to_minute(incident.resolved_at) > self.start - max(WINDOWS_MINUTES):
                self._follow(incident)
        self._bursts = self._find_bursts()
        for _, bursts in groupby(self._bursts, key=lambda burst: burst.end):
            tried: set[int] = set()
            for burst in bursts:
                if burst.key not in tried and (incident := self._open(burst)):
                    self._follow(incident)
                tried.add(burst.key)
        return [self._update(incident) for incident in self._incidents.values() if not incident.resolved_at]

    def posts_of(self, incident: Incident) -> pl.DataFrame:
        """One post from each of its authors."""
        return self._evidence.posts[self._rows_of(incident, to_minute(incident.updated_at))]

    def _find_bursts(self) -> list[Burst]:
        terms, span = self.window.terms, (self.start, self.end)
        bursts = find_bursts(terms, *span, self._alarm, self.settings.min_authors)
        bursts += find_watched(terms, *span, list(self._watched))
        return sorted(bursts, key=lambda burst: (burst.end, not burst.watched, -burst.surprise, burst.key))

    def _follow(self, incident: Incident) -> None:
        self._incidents[incident.id] = incident
        self._over_at[incident.id] = (
            to_minute(incident.resolved_at)
            if incident.resolved_at
            else calm_at(incident, self.window.terms, self.start, self.end, self.settings.resolve_after_minutes)
        )

    def _open(self, burst: Burst) -> Incident | None:
        rows = self._confirmed(burst)
        if rows is None:
            return None
        start = self._onset(burst, rows)
        rows = rows[self._evidence.minutes[rows] >= start]
        terms = companions(self.window.terms, self._evidence, rows, start, self.product.names)
        if burst.watched:
            lead = feature = self._watched[burst.key]
        elif terms and terms[0].share >= 0.8 and self.matters(terms, self._evidence.posts[rows]):
            lead = self._widest(terms, start, burst.end)
            feature = feature_of(terms, self.keywords) or lead
        else:
            return None
        baseline = baseline_before(self.window.terms, term_key(lead)[0], start)
        return Incident(
            id=xxh3_64_hexdigest(f"{self.product.name}\n{lead}\n{burst.end}".encode())[:12],
            product=self.product.name,
            feature=feature,
            terms=list(dict.fromkeys([lead, *(term.name for term in terms)])),
            kind="watch" if burst.watched else "rise" if burst.end - start > RISE_MINUTES else "burst",
            severity="info",
            started_at=to_time(start),
            detected_at=to_time(burst.end),
            updated_at=to_time(start),
            resolved_at=None,
            observed=0,
            expected=0,
            usual_share=float(baseline.share) if baseline.posts else 1e-6,
            authors=0,
            complaint_share=0,
            facets=[],
            examples=[],
            over_represented=[],
        )

    def _confirmed(self, burst: Burst) -> Ints | None:
        """The burst's posts, if it still stands on distinct people whom no other incident accounts for."""
        start = burst.end - burst.minutes
        sampled = rows = self._evidence.holding([burst.key], start, burst.end)
        for incident in self._incidents.values():
            if burst.watched and incident.kind != "watch":
                continue  # A fire is news even among posts about a known fault.
            over_at = min(self._over_at[incident.id] or burst.end, burst.end)
            keys = [term_key(term)[0] for term in incident.terms]
            if over_at == burst.end and burst.key in keys:
                return None
            since = max(start, hour_start(to_minute(incident.started_at)))
            rows = np.setdiff1d(rows, self._evidence.holding(keys, since, over_at), assume_unique=True)
        if 2 * len(rows) <= len(sampled) and not burst.watched:
            return None
        rows = self._evidence.one_each(rows)
        if burst.watched:
            return rows if len(rows) >= self.settings.watch_authors else None
        if len(rows) < self.settings.min_authors:
            return None
        mentions = burst.mentions * len(rows) / len(sampled)
        surprise = baseline_before(self.window.terms, burst.key, start).surprise(mentions, burst.posts)
        texts = self._evidence.posts["fingerprint"].gather(rows).n_unique()
        return rows if surprise >= self._alarm and texts >= min(LEAST_TEXTS, self.settings.min_authors) else None

    def _onset(self, burst: Burst, rows: Ints) -> int:
        """The start that makes the burst most surprising, and still leaves enough authors."""
        if burst.watched:
            return int(self._evidence.minutes[rows[0]])
        starts = self._evidence.minutes[rows[: len(rows) - self.settings.min_authors + 1]]
        mentions, posts = (self.window.terms.count(key, starts, burst.end) for key in (burst.key, Total.COUNTED))
        baseline = baseline_before(self.window.terms, burst.key, burst.end - burst.minutes)
        return int(starts[baseline.surprise(mentions, posts).argmax()])

    def _widest(self, terms: Sequence[Companion], start: int, end: int) -> str:
        """Of the terms in nearly all the posts, the one with most mentions beyond its usual: "wifi", not "wifi down"."""
        names = [term.name for term in terms if term.share >= 0.8]
        keys = np.array([term_key(name)[0] for name in names], np.uint64)
        posts = self.window.terms.count(Total.COUNTED, start, end)
        expected = posts * baseline_before(self.window.terms, keys, start).share
        return names[int(np.argmax(self.window.terms.count(keys, start, end) - 3 * expected))]

    def _update(self, incident: Incident) -> Incident:
        over_at = self._over_at[incident.id]
        since, until = to_minute(incident.updated_at), over_at or self.end
        lead, terms = term_key(incident.terms[0])[0], self.window.terms
        incident = replace(
            incident,
            updated_at=to_time(until),
            resolved_at=to_time(over_at) if over_at else None,
            observed=incident.observed + int(terms.count(lead, since, until)),
            expected=incident.expected + incident.usual_share * int(terms.count(Total.COUNTED, since, until)),
        )
        rows = self._rows_of(incident, until)
        if not len(rows):  # Deleted at their source.
            return incident
        posts, start = self._evidence.posts[rows], to_minute(incident.started_at)
        names = [term.name for term in companions(terms, self._evidence, rows, start, self.product.names)]
        incident = replace(
            incident,
            terms=list(dict.fromkeys([incident.terms[0], *names])),
            authors=max(incident.authors, len(rows)),
            complaint_share=round(float(posts["complaint"].to_numpy().mean()), 3),
            examples=examples(posts),
            over_represented=over_represented(
                posts, self.window.sample.filter(pl.col("minute") < until).join(posts, on="rank", how="anti")
            ),
        )
        return replace(incident, severity=max(incident.severity, _severity(incident), key=_SEVERITIES.index))

    def _rows_of(self, incident: Incident, until: int) -> Ints:
        rows = self._evidence.holding([term_key(incident.terms[0])[0]], to_minute(incident.started_at), until)
        return self._evidence.one_each(rows)

    @cached_property
    def _evidence(self) -> Evidence:
        starts = [to_minute(incident.started_at) for incident in self._incidents.values() if not incident.resolved_at]
        starts += [burst.end - burst.minutes for burst in self._bursts]
        posts = self.window.sample.filter(pl.col("minute").is_between(min(starts), self.end, closed="left"))
        return Evidence(posts, self.product.watch)

    @cached_property
    def _alarm(self) -> float:
        return alarm_surprise(self.settings.chance_alarms_per_year)

    @cached_property
    def _watched(self) -> dict[int, str]:
        return {term_key(term)[0]: term for term in self.product.watch}


def _severity(incident: Incident) -> Severity:
    if incident.kind == "watch":
        return "critical" if incident.complaint_share else "warning"
    if incident.complaint_share < 0.5:
        return "info"
    wide = incident.authors >= CRITICAL_AUTHORS and incident.observed >= CRITICAL_LIFT * incident.expected
    return "critical" if wide else "warning"
