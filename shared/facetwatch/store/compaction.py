"""Keep a product's segments few and bounded. Any process may do it: of two at once, one changes nothing."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

from facetwatch.counts.segment import Segment
from facetwatch.counts.tally import Total
from facetwatch.minutes import DAY, HOUR, LAST_MINUTE, hour_start, to_time
from facetwatch.store.keyspace import ConflictError
from facetwatch.store.segments import Label, Segments, Tier

MOST_OPEN_SEGMENTS = 32
BACKLOG_SEGMENTS = 256
MERGED_AT_ONCE = 16

log = logging.getLogger(__name__)


def compact(segments: Segments, clock: int, retention_days: int) -> None:
    """Close the hours that ended over an hour ago, merge small segments, and drop what is past retention."""
    horizon, oldest = hour_start(clock) - HOUR, hour_start(clock) - retention_days * DAY

    def close(parts: list[Segment]) -> list[Segment]:
        if late := sum(int(part.terms.count(Total.POSTS, 0, oldest)) for part in parts):
            log.warning(
                "%s: %d posts were tagged but are too old to keep. They date from before %s; see retention_days.",
                *(segments.product, late, f"{to_time(oldest):%Y-%m-%d %H:%M} UTC"),
            )
        rest = Segment.sum([part.between(horizon, LAST_MINUTE) for part in parts]).bounded()
        return [Segment.sum([part.between(oldest, horizon) for part in parts]).close(), rest]

    with suppress(ConflictError):
        expiring = [label for label in segments.labels("closed") if label.first_minute < oldest]
        _rewrite(segments, expiring, lambda parts: [part.between(oldest, LAST_MINUTE) for part in parts])
        _rewrite(segments, [label for label in segments.labels("open") if label.first_minute < horizon], close)
        _merge_smallest(segments, "open", MOST_OPEN_SEGMENTS)
        # There is one for each hour, and one more for each round in which late posts came.
        _merge_smallest(segments, "closed", min(retention_days, 30) * DAY // HOUR + MOST_OPEN_SEGMENTS)


def merge_backlog(segments: Segments) -> None:
    """For taggers, while no analyst compacts. It needs no clock, since it closes and drops nothing."""
    if len(segments.labels("open")) > BACKLOG_SEGMENTS:
        with suppress(ConflictError):
            _merge_smallest(segments, "open", BACKLOG_SEGMENTS // 2)


def _merge_smallest(segments: Segments, tier: Tier, most: int) -> None:
    bound = Segment.close if tier == "closed" else Segment.bounded
    if (excess := len(labels := segments.labels(tier)) - most) > 0:
        smallest = sorted(labels, key=lambda label: label.entries)[: excess + MERGED_AT_ONCE]
        _rewrite(segments, smallest, lambda parts: [bound(Segment.sum(parts))])


def purge_deleted(segments: Segments) -> None:
    """Rewrite the segments whose samples hold a deleted post. Readers have hidden it since its tombstone came."""
    if len(deleted := segments.tombstones.ranks()):
        holding = [label for label, posts in segments.samples().items() if posts["rank"].is_in(deleted.implode()).any()]
        with suppress(ConflictError):
            _rewrite(segments, holding, lambda parts: parts)


def _rewrite(segments: Segments, labels: Sequence[Label], change: Callable[[list[Segment]], list[Segment]]) -> None:
    if not labels:
        return
    # Whoever takes a later turn, or empties Redis, voids this one.
    turn_key, turn = segments.key("compaction"), uuid4().bytes
    segments.keys.read(lambda redis: redis.set(turn_key, turn))
    parts = [replace(part, sample=segments.tombstones.remove_from(part.sample)) for part in segments.fetch(labels)]
    changed = change(parts)
    with segments.keys.atomically({turn_key: turn}) as step:
        segments.remove(step, labels)
        for segment in changed:
            segments.add(step, segment)
