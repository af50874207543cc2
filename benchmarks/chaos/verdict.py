"""What must hold after the faults."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import msgspec
import numpy as np

from benchmarks.chaos.system import Counters, System
from facetwatch.arrays import ROW_MASK, pack
from facetwatch.counts.tally import Tally, Total
from facetwatch.records import Incident

Check = tuple[bool, str]
_ERROR = re.compile("Traceback| ERROR | CRITICAL ")


class Tag(msgspec.Struct, frozen=True):
    """The part of a tagged record that does not depend on which model was in use."""

    id: str
    text: str
    counted: bool


@dataclass(frozen=True)
class Outcome:
    post_ids: list[str | None]  # Of the records that were sent.
    audits: list[Counters]
    tags: list[Tag]
    rejected: list[str]  # The records, one for each place that they came from.
    incidents: list[Incident]  # Every version, in the order of publishing.
    error_logs: list[str]

    @classmethod
    def of(cls, system: System) -> Self:
        topic, values = system.settings.kafka.topic, system.topics.values
        rejections = map(msgspec.json.decode, values(topic("rejected")))
        return cls(
            post_ids=[record.post_id for record in system.sent],
            audits=system.audits,
            tags=list(map(msgspec.json.Decoder(Tag).decode, values(topic("tagged")))),
            rejected=sorted({each["where"]: each["record"] for each in rejections}.values()),
            incidents=list(map(msgspec.json.Decoder(Incident).decode, values(topic("incidents")))),
            error_logs=[str(service.log) for service in system.started if _ERROR.search(service.log.read_text())],
        )


def judge(shaken: Outcome, calm: Outcome) -> Iterator[Check]:
    posts, unreadable = list(filter(None, shaken.post_ids)), shaken.post_ids.count(None)
    yield (
        {tag.id for tag in shaken.tags} == set(posts),
        f"All {len(posts):,} posts are on the tagged topic, with {len(shaken.tags) - len(posts):,} records repeated",
    )
    yield (
        set(shaken.tags) == set(calm.tags),
        f"The same {sum(not tag.counted for tag in calm.tags):,} are marked as copies as in the undisturbed run",
    )
    yield (
        len(shaken.rejected) == unreadable and shaken.rejected == calm.rejected,
        f"All {unreadable:,} unreadable records are on the rejected topic",
    )
    for ours, theirs in zip(shaken.audits, calm.audits, strict=True):
        rejected = shaken.post_ids[: ours.records].count(None)
        yield (
            (int(ours.terms.count(Total.POSTS)), ours.rejected) == (ours.records - rejected, rejected)
            and _equal(_without_model_totals(ours.terms), _without_model_totals(theirs.terms))
            and _equal(ours.pairs, theirs.pairs),
            f"After {ours.records:,} records, the totals, {len(theirs.terms.counts):,} term counters and "
            f"{len(theirs.pairs.counts):,} pair counters equal the undisturbed run's",
        )
    raised, usual = _latest(shaken.incidents), _latest(calm.incidents)
    twice = raised_twice(shaken.incidents)
    yield bool(raised) and not twice, f"None of the {len(raised)} incidents was raised twice {' '.join(twice)}".strip()
    # Whether a small burst is an incident of its own, or part of a large one, depends on the model of the moment.
    missed = [each for each in usual if not any(_same_event(each, other) for other in raised)]
    critical = [each for each in usual if each.severity == "critical"]
    yield (
        bool(critical) and not any(each in missed for each in critical),
        f"All {len(critical)} critical incidents of the undisturbed run are among them, "
        f"and {len(usual) - len(missed)} of its {len(usual)} in all",
    )
    yield not shaken.error_logs, f"No service logged an error {' '.join(shaken.error_logs)}".strip()


def raised_twice(versions: list[Incident]) -> list[str]:
    """The incidents that have a twin under another id, or that were open again after they had been resolved."""
    resolved: dict[str, list[bool]] = defaultdict(list)
    for version in versions:
        resolved[version.id].append(version.resolved_at is not None)
    reopened = [incident_id for incident_id, states in resolved.items() if states != sorted(states)]
    return reopened + [second.id for first, second in combinations(_latest(versions), 2) if _twins(first, second)]


def _latest(versions: list[Incident]) -> list[Incident]:
    return list({version.id: version for version in versions}.values())


def _overlap(first: Incident, second: Incident) -> bool:
    return max(first.detected_at, second.detected_at) <= min(first.updated_at, second.updated_at)


def _twins(first: Incident, second: Incident) -> bool:
    return _overlap(first, second) and first.terms[0] == second.terms[0]


def _same_event(first: Incident, second: Incident) -> bool:
    return _overlap(first, second) and not set(first.terms).isdisjoint(second.terms)


def _without_model_totals(terms: Tally) -> Tally:
    """Which model tags a post depends on when the analyst finished learning it."""
    by_model = pack(np.array([Total.FEATURE_RELATED, Total.COMPLAINTS], np.uint64), np.zeros(2, np.int64))
    keep = ~np.isin(terms.packed & ~ROW_MASK, by_model)
    return Tally(terms.packed[keep], terms.counts[keep])


def _equal(first: Tally, second: Tally) -> bool:
    return first.to_bytes() == second.to_bytes()
