"""Which of a burst's posts belong to an incident that is already being followed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facetwatch.arrays import Ints
from facetwatch.minutes import hour_start, to_minute
from facetwatch.records import Incident
from facetwatch.text import term_key
from facetwatch.trends.bursts import Burst
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.explanation import PAGING_COMPLAINTS
from facetwatch.trends.relevance import Relevance

MAIN_SHARE, RELATED_SHARE = 2 / 3, 0.1
PRAISE_COMPLAINTS = 0.25


@dataclass(frozen=True)
class Followed:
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


def is_praise_beside(burst: Burst, followed: Followed, evidence: Evidence, relevance: Relevance) -> bool:
    """Whether the burst complains and the incident does not. A launch's praise must not hide the launch's fault."""
    if burst.key in followed.tracked or followed.incident.severity != "info" or not followed.lasts_to(burst.start):
        return False
    own = evidence.posts[evidence.holding(followed.tracked, to_minute(followed.incident.started_at), burst.end)]
    new = evidence.posts[evidence.holding([burst.key], burst.start, burst.end)]
    if not len(own) or not len(new) or own["complaint"].to_numpy().mean() > PRAISE_COMPLAINTS:
        return False
    is_praise = relevance.complaint_share(followed.incident.tracked, own) <= PRAISE_COMPLAINTS
    return is_praise and relevance.complaint_share([], new) >= PAGING_COMPLAINTS


def unaccounted(burst: Burst, followed: Sequence[Followed], evidence: Evidence, *, of_feature: bool) -> Ints:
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


def _main_keys(followed: Followed, evidence: Evidence, until: int) -> list[int]:
    """An incident's feature and wordings, and the terms that most of its posts hold."""
    start = to_minute(followed.incident.started_at)
    own = evidence.holding(followed.keys[:1], start, until)
    common = set(evidence.common_terms(own, MAIN_SHARE)[0].tolist()) & set(followed.keys)
    return [*followed.tracked, term_key(followed.incident.feature)[0], *common]
