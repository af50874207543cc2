"""The demo feed in real time: into Kafka, or straight into the store that its replay left."""

import logging
import threading
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import msgspec
import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.config.kafka import KafkaSettings
from facetwatch.demo import FIELDS, generate_posts, more_posts
from facetwatch.pipeline import FileAnalysis
from facetwatch.posts.records import read_records
from facetwatch_services.kafka import connect
from facetwatch_services.lifecycle import keep_running
from facetwatch_services.metrics import Health
from facetwatch_services.publishing import publish_posts

TICK_S = 2

log = logging.getLogger(__name__)


class DemoPublisher:
    def __init__(self, settings: KafkaSettings) -> None:
        self.health = Health("demo")
        self._settings = settings

    def run(self, stop: threading.Event) -> None:
        keep_running("demo", lambda: self._work(stop), stop, self.health)

    def _work(self, stop: threading.Event) -> None:
        topic, now = self._settings.topic("posts"), datetime.now(UTC)
        with connect(self._settings) as kafka, kafka.producer() as producer:
            kafka.ensure_topics()
            if not any(extent.end for extent in kafka.extents().values()):  # Else a restart would double the history.
                publish_posts(producer, topic, _read(generate_posts(now)))
                producer.flush()
            log.info("Publishing generated posts to %s.", topic)
            for posts in _as_time_passes(now, stop):
                publish_posts(producer, topic, posts)
                producer.flush()
                self.health.beat()


class LiveDemo:
    def __init__(self, analysis: FileAnalysis, since: datetime) -> None:
        self.health = Health("demo")
        self._replay = analysis.replay
        self._since = since

    def run(self, stop: threading.Event) -> None:
        for posts in _as_time_passes(self._since, stop):
            self._replay.carry_on(posts)
            self.health.beat()


def _as_time_passes(since: datetime, stop: threading.Event) -> Iterator[pl.DataFrame]:
    while not stop.wait(TICK_S):
        now = datetime.now(UTC)
        yield _read(more_posts(since, now))
        since = now


def _read(posts: Sequence[object]) -> pl.DataFrame:
    return read_records(list(map(msgspec.json.encode, posts)), InputSettings(fields=FIELDS), str).posts
