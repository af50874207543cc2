"""Kafka, its topics, and the taggers that read them."""

import time
from collections.abc import Iterator
from typing import get_args

from facetwatch.config.kafka import KafkaSettings, Topic
from facetwatch_services.doctor.finding import Finding, fault, ok, warning
from facetwatch_services.kafka import Extent, Kafka

PATIENCE_S = 10  # For taggers with a backlog to finish a batch.


class _Inspector(Kafka):
    def missing_topics(self) -> list[str]:
        existing = self._ask(self._admin.list_topics)
        return [topic for topic in map(self.settings.topic, get_args(Topic)) if topic not in existing]

    def taggers(self) -> int:
        group = self.settings.group
        return len(self._ask(lambda: self._admin.describe_groups([group]))[group]["members"])


def check_kafka(settings: KafkaSettings) -> Iterator[Finding]:
    with _Inspector(settings) as kafka:
        login = "takes our login" if settings.uses_sasl else "answers"
        yield ok("Kafka", f"{settings.bootstrap_servers} {login}{', over TLS' if settings.uses_tls else ''}.")
        missing = kafka.missing_topics()
        if missing:
            yield warning("Topics", f"Not there yet: {', '.join(missing)}. `run` and `publish` create them.")
        else:
            yield ok("Topics", f"{settings.topic('posts')} and the other {len(get_args(Topic)) - 1} are there.")
        yield _taggers(kafka, {} if settings.topic("posts") in missing else kafka.extents())


def _taggers(kafka: _Inspector, extents: dict[int, Extent]) -> Finding:
    taggers = kafka.taggers()
    lag = sum(max(extent.end - max(extent.first, extent.committed or 0), 0) for extent in extents.values())
    waiting = f"records waiting: {lag:,}"
    if not taggers:
        stopped = lag and any(extent.committed is not None for extent in extents.values())
        return (fault if stopped else warning)("Taggers", f"None is at work; {waiting}. Start `facetwatch run`.")
    if lag and not _advances(kafka, extents):
        return fault("Taggers", f"{taggers} running, with no progress in {PATIENCE_S} s; {waiting}. Read their logs.")
    if taggers > len(extents):
        return warning("Taggers", f"{taggers} share {len(extents)} partitions; {waiting}. Stop the idle ones.")
    return ok("Taggers", f"{taggers} at work on {len(extents)} partitions; {waiting}.")


def _advances(kafka: Kafka, before: dict[int, Extent]) -> bool:
    deadline = time.monotonic() + PATIENCE_S
    while [e.committed for e in kafka.extents().values()] == [e.committed for e in before.values()]:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.5)
    return True
