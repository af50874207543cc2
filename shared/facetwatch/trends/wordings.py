"""One fault told in different words, as "green line" and "a stripe down the display", is one incident."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl
from msgspec.structs import replace

from facetwatch.counts.tally import Tally, Total
from facetwatch.keywords.encoder import Vectors, unit
from facetwatch.minutes import to_minute
from facetwatch.records import Incident
from facetwatch.text import term_key
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.relevance import JUDGED_POSTS, Relevance

# Alerts are routed by feature, so a known one gives up its own alert only to posts that are very like its own.
LEAST_LIKENESS, LEAST_FEATURE_LIKENESS = 0.5, 0.7


@dataclass(frozen=True)
class Matcher:
    features: Collection[str]
    sample: pl.DataFrame
    evidence: Evidence
    relevance: Relevance

    def retells(self, new: Incident, old: Incident) -> bool:
        """They name one feature, or they began together and their posts mean much the same."""
        if "watch" in (new.kind, old.kind):
            return False
        if new.feature == old.feature:
            return True
        if new.started_at - old.detected_at > old.detected_at - old.started_at:
            return False
        usual = self.sample.filter(pl.col("minute") < to_minute(old.started_at)).head(JUDGED_POSTS)
        if not len(usual):
            return False
        feed = self.relevance.gist([], usual)
        start, end = to_minute(min(old.started_at, new.started_at)), to_minute(new.detected_at)

        def meaning(term: str) -> Vectors:
            """Apart from what any post of this feed means."""
            posts = self.evidence.posts[self.evidence.holding([term_key(term)[0]], start, end)]
            return unit(self.relevance.gist([term], posts) - feed) if len(posts) else 0 * feed

        least = LEAST_FEATURE_LIKENESS if new.feature in self.features else LEAST_LIKENESS
        # An incident named for "sync" may track "broken", which is said of other features too.
        terms = [old.feature] if all(each.feature in self.features for each in (new, old)) else old.tracked
        told = meaning(new.terms[0])
        return any(told @ meaning(term) >= least for term in terms)


def with_wording(old: Incident, new: Incident, terms: Tally) -> Incident:
    posts_so_far = int(terms.count(Total.COUNTED, to_minute(old.started_at), to_minute(old.updated_at)))
    return replace(
        old,
        terms=list(dict.fromkeys([*old.terms, *new.terms])),
        wordings=old.wordings | {new.terms[0]: new.usual_share},
        expected=old.expected + new.usual_share * posts_so_far,
    )
