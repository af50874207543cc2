"""Keep a product's segments few and bounded. Any process may do it: of two at once, one changes nothing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

from facetwatch.counts.segment import Segment
from facetwatch.minutes import DAY, HOUR, LAST_MINUTE, hour_start
from facetwatch.store.keyspace import ConflictError
from facetwatch.store.segments import Label, Segments

MOST_OPEN_SEGMENTS = 32


def compact(segments: Segments, clock: int, retention_days: int) -> None:
    """Close the hours that ended over an hour ago, merge small segments, and drop what is past retention."""
    horizon, oldest = hour_start(clock) - HOUR, hour_start(clock) - retention_days * DAY

    def close(parts: list[Segment]) -> list[Segment]:
        rest = Segment.sum([part.between(horizon, LAST_MINUTE) for part in parts]).bounded()
        return [Segment.sum([part.between(oldest, horizon) for part in parts]).close(), rest]

    def open_labels() -> list[Label]:
        return [label for label in segments.labels() if label.tier == "open"]

    with suppress(ConflictError):
        expiring = [label for label in segments.labels() if label.tier == "closed" and label.first_minute < oldest]
        _rewrite(segments, expiring, lambda parts: [part.between(oldest, LAST_MINUTE) for part in parts])
        _rewrite(segments, [label for label in open_labels() if label.first_minute < horizon], close)
        while len(labels := open_labels()) > MOST_OPEN_SEGMENTS:
            smallest = sorted(labels, key=lambda label: label.entries)[: max(MOST_OPEN_SEGMENTS, len(labels)) // 2]
            _rewrite(segments, smallest, lambda parts: [Segment.sum(parts).bounded()])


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
