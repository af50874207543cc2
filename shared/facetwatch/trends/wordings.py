"""One fault told in different words, as "green line" and "a stripe down the display", is one incident."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import to_minute
from facetwatch.records import Incident, Keyword
from facetwatch.text import term_key
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.relevance import Relevance

TOGETHER = timedelta(minutes=30)


def retells(
    new: Incident, old: Incident, keywords: Sequence[Keyword], evidence: Evidence, relevance: Relevance
) -> bool:
    """They name one feature, or they began together and their posts mean much the same."""
    if "watch" in (new.kind, old.kind):
        return False
    if {new.feature, old.feature} <= {keyword.term for keyword in keywords}:  # Alerts are routed by these.
        return new.feature == old.feature
    if new.started_at > old.detected_at + TOGETHER:
        return False
    span = to_minute(min(new.started_at, old.started_at)), to_minute(new.detected_at)
    posts = {term: evidence.posts[evidence.holding([term_key(term)[0]], *span)] for term in new.tracked + old.tracked}
    lead = new.terms[0]
    return any(len(posts[term]) and relevance.alike(lead, posts[lead], term, posts[term]) for term in old.tracked)


def with_wording(old: Incident, new: Incident, terms: Tally) -> Incident:
    posts_so_far = int(terms.count(Total.COUNTED, to_minute(old.started_at), to_minute(old.updated_at)))
    return replace(
        old,
        terms=list(dict.fromkeys([*old.terms, *new.terms])),
        wordings=old.wordings | {new.terms[0]: new.usual_share},
        expected=old.expected + new.usual_share * posts_so_far,
    )
