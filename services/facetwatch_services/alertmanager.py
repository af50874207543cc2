"""Incidents as alerts. Alertmanager routes them, silences them and tells each receiver once."""

import logging
import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

import httpx

from facetwatch.config import Settings
from facetwatch.records import Example, Incident
from facetwatch.text.sentences import passage
from facetwatch_services.metrics import ALERTMANAGER_FAILURES

log = logging.getLogger(__name__)

TIMEOUT_S = 2
# Alertmanager resolves an alert that is not sent again in time. A stopped analyst must not read as an all-clear.
EXPIRY = timedelta(hours=6)
QUOTE_CHARS = 400
LINK_CHARS = 500

# Receivers' templates are the operator's, so text is made harmless here: each character that means something to a
# chat or mail client becomes one that only looks like it.
_LOOKALIKES = str.maketrans("<>@*_~`[]", "‹›＠∗＿∼ˋ［］")
_LINK = re.compile(r"\b(?:[a-z]{2,10}://|www\.)\S+", re.IGNORECASE)
_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")  # With the marks that reverse text.


class Alertmanager:
    def __init__(self, settings: Settings) -> None:
        self._page_url = settings.web.url
        self._hold_s = settings.alerts.hold_s
        self._firing_since: dict[str, float] = {}
        self._failing = False
        self._client = None
        if settings.alerts.alertmanager_url:
            url = httpx.URL(settings.alerts.alertmanager_url.get_secret_value())
            login = (url.username, url.password) if url.userinfo else None  # Kept out of the URL, which is logged.
            self._client = httpx.Client(base_url=url.copy_with(userinfo=b""), auth=login, timeout=TIMEOUT_S)

    def deliver(self, incidents: Sequence[Incident]) -> list[Incident]:
        """Send the open incidents and the closed ones still owed, and return the closed ones that are now done with.

        Call it every few seconds: Alertmanager forgets its alerts when it restarts. An alert that resolves before its
        route's group_wait is over reaches no one, so each fires for `alerts.hold_s` first, however short its incident.
        """
        paging = [incident for incident in incidents if self._client and incident.severity != "info"]
        done = [incident for incident in incidents if incident.resolved_at and incident not in paging]
        if not paging:
            return done
        now, now_s = datetime.now(UTC), time.monotonic()
        ending = {
            incident.id: incident
            for incident in paging
            if incident.resolved_at and now_s - self._firing_since.get(incident.id, now_s) > self._hold_s
        }
        if not self._post([self._alert(each, now, now if each.id in ending else now + EXPIRY) for each in paging]):
            self._firing_since.clear()  # It may have gone down before it told anyone.
            return done
        for incident in paging:
            self._firing_since.setdefault(incident.id, now_s)
        for incident_id in ending:
            del self._firing_since[incident_id]
        return [*done, *ending.values()]

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _post(self, alerts: list[dict[str, Any]]) -> bool:
        assert self._client
        try:
            self._client.post("api/v2/alerts", json=alerts).raise_for_status()
        except httpx.HTTPError as error:
            ALERTMANAGER_FAILURES.inc()
            if not self._failing:
                cause = str(error).partition("\n")[0]
                log.warning("Alerts are waiting: %s. Start Alertmanager, or check alerts.alertmanager_url.", cause)
            self._failing = True
        else:
            if self._failing:
                log.info("Alertmanager is taking alerts again.")
            self._failing = False
        return not self._failing

    def _alert(self, incident: Incident, now: datetime, ends_at: datetime) -> dict[str, Any]:
        link = f"{self._page_url}/#/{quote(incident.product, safe='')}/incidents/{quote(incident.id, safe='')}"
        return {
            # The labels are the alert's identity. Severity and kind can change, so they are not among them.
            "labels": {
                "alertname": "FacetwatchIncident",
                "product": incident.product,
                "feature": harmless(incident.feature),
                "incident": incident.id,
            },
            "annotations": {
                "summary": _summary(incident),
                "description": _description(incident),
                "severity": incident.severity,
                "kind": incident.kind,
                "link": link,
            },
            "generatorURL": link,
            "startsAt": min(incident.detected_at, now).isoformat(),
            "endsAt": ends_at.isoformat(),
        }


def harmless(text: str) -> str:
    """One line with no markup, mention or link.

    >>> harmless("<!channel> *win*\\n@here: https://example.com/prize")
    '‹!channel› ∗win∗ ＠here: (link)'
    """
    line = _INVISIBLE.sub(" ", _LINK.sub("(link)", text)).strip().translate(_LOOKALIKES)
    return line if len(line) <= QUOTE_CHARS else f"{line[:QUOTE_CHARS]}…"


def _summary(incident: Incident) -> str:
    usual = f"{incident.expected:,.0f}" if incident.expected >= 1 else "under 1"
    words = f"“{harmless(incident.feature)}”" + (" and related words" if incident.wordings else "")
    return f"{incident.product}: {words} in {incident.observed:,} posts, {usual} expected"


def _description(incident: Incident) -> str:
    span = f"since {_time(incident.started_at)}"
    if incident.resolved_at:
        span = f"from {_time(incident.started_at)} to {_time(incident.resolved_at)}"
    lines = [
        f"{incident.severity.capitalize()}: {incident.authors:,} authors {span}, "
        f"{incident.complaint_share:.0%} of posts complaining."
    ]
    if incident.facets:
        lines.append(harmless(f"They mention: {', '.join(facet.term for facet in incident.facets[:6])}."))
    lines += [
        harmless(f"{lift.share:.0%} have {lift.field} {lift.value}, against {lift.usual_share:.0%} as a rule.")
        for lift in incident.over_represented[:3]
    ]
    return "\n\n".join(["\n".join(lines), *(_quote(example, incident.tracked) for example in incident.examples[:3])])


def _quote(example: Example, terms: Sequence[str]) -> str:
    link = quote(example.link or "", safe=":/?&=#%+@")
    is_usable = link.startswith(("https://", "http://")) and len(link) <= LINK_CHARS
    return f"“{harmless(passage(example.text, terms))}”" + (f"\n{link}" if is_usable else "")


def _time(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
