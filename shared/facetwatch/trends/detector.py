"""Turn bursts into incidents: one for each thing that happened, opened, updated and resolved.

All that must outlive a restart is in the incident records themselves.
"""

from collections.abc import Sequence
from itertools import groupby

import polars as pl
from msgspec.structs import replace

from facetwatch.config import Product
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.tally import Tally, Total
from facetwatch.counts.window import Window
from facetwatch.minutes import to_minute, to_time
from facetwatch.records import Incident, Keyword
from facetwatch.text import term_key
from facetwatch.trends.bursts import WINDOWS_MINUTES, Burst, find_bursts, find_watched
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.explanation import brought_up_to
from facetwatch.trends.grouping import Followed, is_praise_beside, unaccounted
from facetwatch.trends.opening import Opener
from facetwatch.trends.relevance import Relevance
from facetwatch.trends.resolution import calm_at
from facetwatch.trends.topic import features_by_key
from facetwatch.trends.wordings import Matcher, with_wording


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

    def follow(incident: Incident) -> Followed:
        if incident.resolved_at:
            return Followed(incident, to_minute(incident.resolved_at))
        return Followed(incident, calm_at(incident, window.terms, start, end, settings.resolve_after_minutes))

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
    matcher = Matcher(features.values(), window.sample, evidence, relevance)
    for burst in bursts:
        rivals = [each for each in followed if not is_praise_beside(burst, each, evidence, relevance)]
        lasting = [each for each in rivals if each.lasts_to(burst.end)]
        named = [each for each in lasting if each.incident.feature == features.get(burst.key)]
        rows = unaccounted(burst, named or rivals, evidence, of_feature=burst.key in features)
        taken = {key for each in followed if each.lasts_to(burst.end) for key in each.keys} - {burst.key}
        if not len(rows) or not (incident := opener.open(burst, rows, taken)):
            continue
        still_open = (each for each in named or lasting if not each.incident.resolved_at)
        if same := next((each for each in still_open if matcher.retells(incident, each.incident)), None):
            merged = with_wording(same.incident, incident, window.terms)
            followed[followed.index(same)] = Followed(merged, same.over_at)
        else:
            followed.append(follow(incident))
    heard = heard_until(window.terms, start, end)
    return [
        replace(
            brought_up_to(each.over_at or heard, each.incident, window, evidence, product, relevance),
            resolved_at=to_time(each.over_at) if each.over_at else None,
        )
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
