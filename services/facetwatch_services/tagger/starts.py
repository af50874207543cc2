"""Where a partition resumes, from what Redis has counted and what Kafka still holds."""

import logging
from dataclasses import dataclass

from facetwatch.store.partitions import Progress
from facetwatch_services.kafka import Extent
from facetwatch_services.metrics import OFFSETS_SKIPPED

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Start:
    offset: int
    counted: int | None  # The offset that Redis holds, or None if it stands for records that are gone.
    committed: int  # What lies below has been produced. If Redis has lost its count, it is only counted again.


def choose_start(name: str, progress: Progress, extent: Extent, topic_id: str) -> Start:
    committed = extent.committed if extent.committed is not None and extent.committed <= extent.end else 0
    if progress.topic_id not in ("", topic_id):
        log.warning("%s was deleted and created again. Reading it from the start; the counters stay.", name)
        return Start(extent.first, None, 0)
    if progress.offset > extent.end:
        log.warning("%s ends at %d, but %d was counted: Kafka lost records.", name, extent.end, progress.offset)
        return Start(extent.end, None, committed)
    reached = max(progress.offset, committed)
    if 0 < reached < extent.first:
        OFFSETS_SKIPPED.inc(extent.first - reached)
        log.warning(
            "Kafka dropped offsets %d to %d of %s before they were read. Raise its retention, or add taggers.",
            *(reached, extent.first - 1, name),
        )
    offset = max(progress.offset, extent.first)
    if progress.offset < min(committed, extent.first):
        log.warning(
            "Redis has lost the counts of offsets %d to %d of %s, which Kafka no longer holds.",
            *(progress.offset, min(committed, extent.first) - 1, name),
        )
    if offset < committed:
        log.warning("Redis has lost counts. Rebuilding them from offsets %d to %d of %s.", offset, committed - 1, name)
    return Start(offset, progress.offset, committed)
