"""What `analyze` and `demo` print when they are done."""

import logging
from pathlib import Path
from textwrap import fill, shorten

from facetwatch.pipeline import FileAnalysis
from facetwatch.records import Incident
from facetwatch.text.sentences import passage
from facetwatch_services.cli.terminal import printable

SHOWN_KEYWORDS, SHOWN_INCIDENTS, WIDTH = 20, 10, 100

log = logging.getLogger(__name__)


def print_summary(analysis: FileAnalysis, out: Path) -> None:
    intake = analysis.intake
    lines = [f"Tagged {intake.posts:,} posts."]
    if uncounted := analysis.replay.uncounted:
        lines[0] += f" {uncounted:,} of them were not counted: copies, repeated ids or one author's flood."
    for product in analysis.settings.products:
        keywords, incidents = analysis.keywords(product.name), analysis.incidents(product.name)
        top = ", ".join(keyword.term for keyword in keywords[:SHOWN_KEYWORDS]) or "none"
        lines += [
            "",
            *fill(f"{product.name} has {len(keywords):,} keywords. Most mentioned: {top}.", WIDTH).split("\n"),
        ]
        hidden = f" (the last {SHOWN_INCIDENTS} are shown)" if len(incidents) > SHOWN_INCIDENTS else ""
        lines += ["", f"Incidents: {len(incidents) or 'none'}{hidden}."]
        lines += [line for incident in incidents[-SHOWN_INCIDENTS:] for line in _incident_lines(incident)]
    print(*map(printable, lines), "", f"The report is {out / 'report.html'}", sep="\n")
    if not analysis.replay.is_dated:
        log.warning("No post has a usable time, so incidents were not looked for. See --time-column.")
    if first := intake.first_rejection:
        log.warning(
            "%s records could not be read; see %s. The first, at %s: %s",
            *(f"{intake.rejected:,}", out / "rejected.jsonl", first.where, first.reason),
        )


def _incident_lines(incident: Incident) -> list[str]:
    state = f"resolved {incident.resolved_at:%Y-%m-%d %H:%M}" if incident.resolved_at else "still open"
    lifts = (
        f"{lift.field} {lift.value} in {lift.share:.0%} (usually {lift.usual_share:.0%})"
        for lift in incident.over_represented
    )
    quotes = [passage(example.text, incident.tracked) for example in incident.examples[:1]]
    details = [
        f"{incident.observed:,} posts against {incident.expected:,.1f} expected, {incident.authors:,} authors, "
        f"{incident.complaint_share:.0%} complaining",
        ", ".join(dict.fromkeys([*incident.terms, *(facet.term for facet in incident.facets)])),
        "; ".join(lifts),
        *(f"“{shorten(quote, WIDTH - 6, placeholder='…')}”" for quote in quotes),
    ]
    title = (
        f"  {incident.severity.upper()} {incident.feature}: raised {incident.detected_at:%Y-%m-%d %H:%M} UTC, {state}"
    )
    return ["", title, *(f"    {line}" for line in details if line)]
