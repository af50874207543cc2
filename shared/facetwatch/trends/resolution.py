"""When an incident is over."""

import numpy as np

from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import DAY, HOUR, to_minute
from facetwatch.records import Incident
from facetwatch.text import term_key
from facetwatch.trends.shares import MOST_TRUSTED_MENTIONS, Baseline

LONGEST_MINUTES = 3 * DAY  # After this, the new level is the usual one.
TELLING_POSTS = 100  # In fewer posts than this, a term may be missing by luck.
SLOW_FEED_PATIENCE = 3
TELLING_HOURS = 20
WATCH_CALM_MINUTES = 6 * HOUR


def calm_at(incident: Incident, terms: Tally, start: int, end: int, calm_minutes: int) -> int | None:
    """The first minute after `start`, up to `end`, by which the leading term has been back to normal for long enough.

    It is judged against its share from before the incident. A slow or silent feed is given longer to show it, and so is
    an incident that was slow to show itself.
    """
    if incident.kind == "watch":
        calm_minutes = max(calm_minutes, WATCH_CALM_MINUTES // SLOW_FEED_PATIENCE)
    last = to_minute(incident.detected_at) + LONGEST_MINUTES
    until = np.arange(max(start, to_minute(incident.detected_at)) + 1, min(end, last) + 1)
    slow = terms.count(Total.COUNTED, until - calm_minutes, until) < TELLING_POSTS
    longer = max(SLOW_FEED_PATIENCE * calm_minutes, 2 * _usual_silence(terms, to_minute(incident.detected_at)))
    patience = np.where(slow | (incident.kind == "watch"), longer, calm_minutes)
    since = until - np.maximum(patience, to_minute(incident.detected_at) - to_minute(incident.started_at))
    mentions, posts = (terms.count(key, since, until) for key in (term_key(incident.terms[0])[0], Total.COUNTED))
    trusted = np.array(float(MOST_TRUSTED_MENTIONS))
    usual = Baseline(trusted, trusted / incident.usual_share)
    calm = (mentions <= 2 * posts * incident.usual_share) | (usual.surprise(mentions, posts) < 1)
    calm &= until >= to_minute(incident.detected_at) + calm_minutes
    return int(until[calm][0]) if calm.any() else max(last, start) if last <= end else None


def _usual_silence(terms: Tally, before: int) -> int:
    """The minutes, in whole hours, that this feed tends to go without a post: 23 hours if it has only dates."""
    minutes = terms.minutes_of(Total.COUNTED)
    hours = np.unique(minutes[minutes < before] // HOUR)[-TELLING_HOURS:]
    return HOUR * (int(np.median(np.diff(hours))) - 1) if len(hours) > 1 else 0
