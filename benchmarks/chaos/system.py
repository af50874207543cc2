"""One deployment on the run's servers: its processes, the feed going into it, and what it has made of that."""

import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.chaos.feed import Record
from benchmarks.processes import Service, wait_until
from benchmarks.topics import Topics
from facetwatch.config.settings import validate_settings
from facetwatch.counts.tally import Tally
from facetwatch.demo import FIELDS, PRODUCT
from facetwatch.minutes import MINUTE_MS
from facetwatch.store import Store
from facetwatch_services.kafka import connect
from scripts.servers import KafkaServer, RedisServer

VICTIM = [sys.executable, "-m", "benchmarks.chaos.victim"]
LEAST_TRICKLE = 20


@dataclass(frozen=True)
class Counters:
    """What Redis held once this many records had been sent and counted."""

    records: int
    rejected: int
    terms: Tally
    pairs: Tally


class System:
    def __init__(
        self, name: str, folder: Path, kafka: KafkaServer, redis: RedisServer, client: str, records: Sequence[Record]
    ) -> None:
        self.kafka, self.redis, self.topics = kafka, redis, Topics(kafka.address)
        self._folder = folder / name
        self._config: dict[str, Any] = {
            "products": [PRODUCT.model_dump(mode="json")],
            "retention_days": 365,
            "input": {"fields": FIELDS},
            "learning": {"every_minutes": 7 * 24 * 60, "sample_posts": 5000},
            "kafka": {
                "bootstrap_servers": kafka.address,
                "client": client,
                "topic_prefix": name,
                "session_timeout_s": 2,
            },
            "redis": {"url": redis.url, "key_prefix": name},
        }
        self.settings = validate_settings(self._config, "the chaos run")
        self.posts_topic = self.settings.kafka.topic("posts")
        self.store = Store.connect(self.settings.redis)
        self.services: list[Service] = []  # Those that should be running.
        self.started: list[Service] = []
        self.sent: list[Record] = []
        self.audits: list[Counters] = []
        self.goal = 0  # While we wait for something, records trickle in toward this many.
        self._unsent = chain(records, cycle(records[-LEAST_TRICKLE:]))  # A fault needs traffic, even past the end.
        self._connect()

    def start(self, role: str) -> Service:
        service = Service(role, self._folder / f"{len(self.started):02}-{role}", self._config, VICTIM)
        self.started.append(service)
        service.start()
        self.services.append(service)
        return service

    def all(self, role: str) -> list[Service]:
        return [service for service in self.services if service.role == role]

    def send(self, count: int) -> None:
        self.sent += (records := list(islice(self._unsent, max(count, 0))))
        self.produce(records)

    def produce(self, records: Sequence[Record]) -> None:
        self._producer.send(self.posts_topic, [r.key for r in records], [r.value for r in records])
        self._producer.flush()

    def wait(self, what: str, done: Callable[[], object], traffic: bool = True) -> None:
        def check() -> object:
            if dead := [service for service in self.services if not service.running]:
                raise RuntimeError(f"The {dead[0].role} ended by itself:\n{dead[0].log.read_text()[-3000:]}")
            return done()

        def trickle() -> None:
            if traffic:
                self.send(max(LEAST_TRICKLE, (self.goal - len(self.sent)) // 10))

        wait_until(what, check, trickle)

    def wait_for_readiness(self, ready: bool, traffic: bool = True) -> None:
        for service in self.services:
            what = f"{service.folder.name} to report {'ready' if ready else 'not ready'}"
            self.wait(what, lambda service=service: service.is_ready() == ready, traffic)  # type: ignore[misc]

    def wait_for_report(self, words: str) -> None:
        self.wait(f"a tagger to log '{words}'", lambda: any(words in t.log.read_text() for t in self.all("tagger")))

    def wait_for_counts(self) -> None:
        """Until all that has been sent so far is counted."""
        ends, topic_id = self.topics.ends(self.posts_topic), self._kafka.topic_id()

        def counted() -> bool:
            offsets = {
                n: each.offset for n, each in self.store.partitions.progress().items() if each.topic_id == topic_id
            }
            return all(offsets.get(number, 0) >= end for number, end in ends.items())

        self.wait("the taggers to catch up", counted, traffic=False)

    def audit(self) -> None:
        """Note the counters, once the taggers and the analyst have dealt with all that was sent."""
        self.wait_for_counts()
        progress, findings = self.store.partitions.progress().values(), self.store.findings(PRODUCT.name)
        minute = max(each.latest_ms or 0 for each in progress) // MINUTE_MS
        self.wait(
            "the analyst to catch up",
            lambda: (findings.checkpoint().detected_until or 0) >= minute and not findings.unsent("topic"),
            traffic=False,
        )
        window, rejected = self.store.window(PRODUCT.name), sum(each.rejected for each in progress)
        self.audits.append(Counters(len(self.sent), rejected, window.terms.by_hour(), window.load_pairs()))

    def reconnect(self) -> None:
        """For after Kafka has restarted, or lost the topic."""
        self._disconnect()
        self._connect()

    def _connect(self) -> None:
        self._kafka = connect(self.settings.kafka.model_copy(update={"client": "confluent"}))
        self._kafka.ensure_topics()
        self._producer = self._kafka.producer()

    def _disconnect(self) -> None:
        self._producer.close()
        self._kafka.close()

    def close(self) -> None:
        for service in self.started:
            service.kill()
        with closing(self.store):
            self._disconnect()
