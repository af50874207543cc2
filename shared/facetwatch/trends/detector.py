"""Turn bursts into incidents: one for each thing that happened, opened, updated and resolved.

All that must outlive a restart is in the incident records themselves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
import polars as pl

from facetwatch.arrays import Ints
from facetwatch.config import Product
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.tally import Tally, Total
from facetwatch.counts.window import Window
from facetwatch.minutes import hour_start, to_minute
from facetwatch.records import Incident, Keyword
from facetwatch.text import term_key
from facetwatch.trends.bursts import WINDOWS_MINUTES, Burst, find_bursts, find_watched
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.explanation import brought_up_to
from facetwatch.trends.opening import Opener
from facetwatch.trends.relevance import Relevance
from facetwatch.trends.resolution import calm_at
from facetwatch.trends.topic import features_by_key
from facetwatch.trends.wordings import retells, with_wording

MAIN_SHARE, RELATED_SHARE = 2 / 3, 0.1


@dataclass(frozen=True)
class _Followed:
    incident: Incident
    over_at: int | None  # None if it lasts beyond this pass.

    @cached_property
    def keys(self) -> list[int]:
        return [term_key(term)[0] for term in self.incident.terms]

    @cached_property
    def tracked(self) -> list[int]:
        return [term_key(term)[0] for term in self.incident.tracked]

    def lasts_to(self, minute: int) -> bool:
        return self.over_at is None or self.over_at >= minute


def detect(
    product: Product,
    settings: IncidentSettings,
    window: Window,
    keywords: Sequence[Keyword],
    relevance: Relevance,
    known: Sequence[Incident],
    start: int,
    end: int,
) -> list[Incident]:
    """Examine the minutes from `start` up to `end`. Returns the incidents that were open in them, as they now stand."""

    def follow(incident: Incident) -> _Followed:
        if incident.resolved_at:
            return _Followed(incident, to_minute(incident.resolved_at))
        return _Followed(incident, calm_at(incident, window.terms, start, end, settings.resolve_after_minutes))

    # A resolved incident's posts stay in the longer windows for a while, and must not raise it again.
    followed = [each for each in map(follow, known) if (each.over_at or end) > start - max(WINDOWS_MINUTES)]
    # The last pass's last minute may have grown. In a feed with only dates, it takes all of the day's posts.
    bursts = _find_all_bursts(product, settings, window, start - 1, end)
    starts = [to_minute(each.incident.started_at) for each in followed if not each.incident.resolved_at]
    starts += [burst.start for burst in bursts]
    if not starts:
        return []
    evidence = Evidence(window.sample.filter(pl.col("minute").is_between(min(starts), end, "left")), product.watch)
    opener = Opener(product, settings, window.terms, evidence, keywords, relevance)
    features = features_by_key(keywords)
    for burst in bursts:
        lasting = [each for each in followed if each.lasts_to(burst.end)]
        named = [each for each in lasting if each.incident.feature == features.get(burst.key)]
        rows = _unaccounted(burst, named or followed, evidence, of_feature=burst.key in features)
        taken = {key for each in lasting for key in each.keys} - {burst.key}
        if not len(rows) or not (incident := opener.open(burst, rows, taken)):
            continue
        for place, each in enumerate(followed):
            if (
                not each.incident.resolved_at
                and each.lasts_to(burst.end)
                and retells(incident, each.incident, keywords, evidence, relevance)
            ):
                followed[place] = _Followed(with_wording(each.incident, incident, window.terms), each.over_at)
                break
        else:
            followed.append(follow(incident))
    heard = heard_until(window.terms, start, end)
    return [
        brought_up_to(each.over_at or heard, each.incident, window, evidence, product, resolved=bool(each.over_at))
        for each in followed
        if not each.incident.resolved_at
    ]


def heard_until(terms: Tally, start: int, end: int) -> int:
    """Where the next pass starts: after the last post. A feed that comes in batches has yet to fill what follows it."""
    minutes = terms.minutes_of(Total.POSTS)
    return int((minutes[minutes < end] + 1).max(initial=start))


def _find_all_bursts(product: Product, settings: IncidentSettings, window: Window, start: int, end: int) -> list[Burst]:
    """In time order. Of one minute's, the most surprising comes first, and each term comes once."""
    bursts = find_watched(window.terms, start, end, [term_key(term)[0] for term in product.watch])
    bursts += find_bursts(window.terms, start, end, settings)
    bursts.sort(key=lambda burst: (burst.end, burst.key, not burst.watched, -burst.surprise))
    best = [next(rivals) for _, rivals in groupby(bursts, key=lambda burst: (burst.end, burst.key))]
    return sorted(best, key=lambda burst: (burst.end, not burst.watched, -burst.surprise))


def _unaccounted(burst: Burst, followed: Sequence[_Followed], evidence: Evidence, *, of_feature: bool) -> Ints:
    """The burst's posts that belong to no other incident: none, if most of them do."""
    rows = sampled = evidence.holding([burst.key], burst.start, burst.end)
    for each in followed:
        if burst.watched and each.incident.kind != "watch":
            continue  # A fire is news even among posts about a known fault.
        since = max(burst.start, hour_start(to_minute(each.incident.started_at)))
        until = min(each.over_at or burst.end, burst.end)
        if until == burst.end and burst.key in (each.tracked if of_feature else each.keys):
            return rows[:0]
        main, lesser = _main_keys(each, evidence, until), each.keys
        if until == burst.end and of_feature and not each.incident.resolved_at:
            # An incident of "broken" may name both "sync" and "export", and hold only a few posts of each.
            main, lesser = [key for key in main if key != burst.key], []
        own = evidence.holding(main, since, until)
        # Two faults may share a lesser term, such as "update". It joins only bursts that are related to begin with.
        if np.isin(sampled, own).sum() >= RELATED_SHARE * len(sampled):
            own = np.union1d(own, evidence.holding(lesser, since, until))
        rows = np.setdiff1d(rows, own, assume_unique=True)
    return rows if burst.watched or 2 * len(rows) > len(sampled) else rows[:0]


def _main_keys(followed: _Followed, evidence: Evidence, until: int) -> list[int]:
    """An incident's feature and wordings, and the terms that most of its posts hold."""
    start = to_minute(followed.incident.started_at)
    own = evidence.holding(followed.keys[:1], start, until)
    common = set(evidence.common_terms(own, MAIN_SHARE)[0].tolist()) & set(followed.keys)
    return [*followed.tracked, term_key(followed.incident.feature)[0], *common]
