"""An incident's figures: how far it is above the usual, who says so, and how severe that makes it."""

import polars as pl
from msgspec.structs import replace

from facetwatch.config import Product
from facetwatch.counts.tally import Total
from facetwatch.counts.window import Window
from facetwatch.minutes import to_minute, to_time
from facetwatch.records import Incident, Severity
from facetwatch.text import term_key
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.relevance import Relevance
from facetwatch.trends.topic import companions
from facetwatch.trends.witnesses import examples, over_represented

PAGING_COMPLAINTS = 0.5
CRITICAL_AUTHORS, CRITICAL_LIFT = 25, 5
_SEVERITIES: tuple[Severity, ...] = ("info", "warning", "critical")


def brought_up_to(
    minute: int, incident: Incident, window: Window, evidence: Evidence, product: Product, relevance: Relevance
) -> Incident:
    """The counts are added to, since the minutes in which it began will be merged into hours."""
    start, since, lead = to_minute(incident.started_at), to_minute(incident.updated_at), term_key(incident.terms[0])[0]
    observed, posts = window.terms.count([lead, Total.COUNTED], since, minute).tolist()
    incident = replace(
        incident,
        updated_at=to_time(minute),
        observed=incident.observed + observed,
        expected=round(incident.expected + incident.tracked_share * posts, 6),
    )
    sampled = evidence.holding((term_key(term)[0] for term in incident.tracked), start, minute)
    rows = evidence.one_each(sampled)
    if not len(rows):  # Deleted at their source.
        return incident
    own = evidence.posts[rows]
    others = window.sample.select("rank", "author", "fields", "minute").filter(pl.col("minute") < minute)
    names = [term.name for term in companions(window.terms, evidence, rows, start, product.names)]
    incident = replace(
        incident,
        terms=list(dict.fromkeys([*incident.tracked, *names])),
        observed=max(incident.observed, len(sampled)),  # The sample also has posts that came late, or in other words.
        authors=max(incident.authors, len(rows)),
        complaint_share=round(relevance.complaint_share(incident.tracked, own), 3),
        examples=examples(own),
        over_represented=over_represented(own, others.join(own, on=["rank", "author"], how="anti")),
    )
    return replace(incident, severity=max(incident.severity, _severity(incident), key=_SEVERITIES.index))


def _severity(incident: Incident) -> Severity:
    if incident.kind == "watch":
        return "critical" if incident.complaint_share else "warning"
    if incident.complaint_share < PAGING_COMPLAINTS:
        return "info"
    wide = incident.authors >= CRITICAL_AUTHORS and incident.observed >= CRITICAL_LIFT * incident.expected
    return "critical" if wide else "warning"
