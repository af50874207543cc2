"""The clock through real Kafka and Redis. The test takes the tagger's and the analyst's turns for them, in order.

partition 0:  ...... wifi at a steady rate ...................
partition 1:  ...... other talk ...... 600 ▲▲▲ 640 ...... 760
"""

import json
from collections import defaultdict
from contextlib import closing

import confluent_kafka
import pytest
from msgspec.json import decode

from facetwatch.config import Settings
from facetwatch.counts.tally import Total
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import load_encoder
from facetwatch.minutes import DAY, MINUTE_MS, to_minute
from facetwatch.records import Incident
from facetwatch.store import Store
from facetwatch.store.lease import Lease
from facetwatch_services.alertmanager import Alertmanager
from facetwatch_services.analyst.rounds import Rounds
from facetwatch_services.kafka import connect
from facetwatch_services.tagger.member import Member
from tests.feeds import PRODUCT, START, background, in_order, post, wave

WIFI = wave(0, 760, "the wifi is broken and terrible", per_minute=0.5)
BEFORE = background(0, 600)
AFTER = in_order(background(600, 760), wave(600, 640, "my screen is cracked and it is awful"))


class Deployment:
    def __init__(self, settings, kafka, store, producer, alertmanager):
        self.settings, self.kafka, self.store = settings, kafka, store
        self.member = Member(settings, store, kafka, producer, defaultdict(dict))
        (lease := Lease(store.keys)).acquire()
        learner = Learner(load_encoder(None), settings.learning)
        self.start_analyst = lambda: Rounds(settings, store, lease, learner, kafka, producer, alertmanager)
        self.rounds, self.consumer = self.start_analyst(), None
        self.stalled, self._held, self._sent = set(), [], defaultdict(int)

    def send(self, partition, posts):
        producer = confluent_kafka.Producer({"bootstrap.servers": self.settings.kafka.bootstrap_servers})
        for each in posts:
            producer.produce(self.settings.kafka.topic("posts"), json.dumps(each), partition=partition)
        assert producer.flush(60) == 0
        self._sent[partition] += len(posts)

    def poll(self, *limits):
        """Stands between the tagger and its consumer, to hold back the stalled partitions."""
        polled = self._held + self.consumer.poll(*limits)
        self._held = [each for each in polled if each.partition in self.stalled]
        ready = [each for each in polled if each.partition not in self.stalled]
        self._held += ready[1:]
        return ready[:1]

    def commit(self, offsets):
        self.consumer.commit(offsets)

    def settle(self):
        def behind():
            counted = {number: progress.offset for number, progress in self.store.partitions.progress().items()}
            return any(
                counted.get(number, 0) < sent for number, sent in self._sent.items() if number not in self.stalled
            )

        while behind():
            self.member.turn(self, self.settings)
        for _ in range(2):  # The clock trusts a reading once it has seen it twice.
            self.rounds.turn(self.settings)

    def minute(self):
        return self.store.clock_ms() // MINUTE_MS - START

    def raised(self):
        records = self.kafka.read_all(self.settings.kafka.topic("incidents")).values()
        incidents = [decode(record, type=Incident) for record in records]
        return [(each.feature, 600 < to_minute(each.detected_at) - START <= 610) for each in incidents]


@pytest.fixture
def deployment(kafka_settings, redis_settings):
    kafka_settings = kafka_settings.model_copy(update={"partitions": 2})
    settings = Settings(products=[PRODUCT], kafka=kafka_settings, redis=redis_settings, learning={"sample_posts": 100})
    with (
        connect(settings.kafka) as kafka,
        closing(Store.connect(settings.redis)) as store,
        closing(Alertmanager(settings)) as alertmanager,
        kafka.producer() as producer,
    ):
        kafka.ensure_topics()
        deployment = Deployment(settings, kafka, store, producer, alertmanager)
        with kafka.consumer(deployment.member.start_at, deployment.member.topic_id) as deployment.consumer:
            yield deployment


def test_a_lagging_partition_neither_raises_nor_hides_an_incident(deployment):
    deployment.send(0, WIFI[:300])
    deployment.send(1, BEFORE)
    deployment.settle()

    # Partition 0 alone is all about the wifi, which would look like a burst.
    deployment.stalled.add(1)
    deployment.send(1, AFTER)
    deployment.send(0, WIFI[300:])
    deployment.settle()
    assert deployment.minute() <= 602
    assert deployment.raised() == []

    deployment.stalled.clear()
    deployment.settle()
    assert deployment.raised() == [("screen", True)]

    deployment.rounds = deployment.start_analyst()
    deployment.settle()
    assert deployment.raised() == [("screen", True)]


def test_posts_from_the_future_neither_raise_nor_hide_an_incident(deployment):
    future = post(100 * 365 * DAY, "the battery is swelling up")
    deployment.send(0, [*BEFORE[:1000], future, *BEFORE[1000:], future | {"id": "last", "text": "hello"}])
    deployment.settle()
    assert deployment.minute() <= 602

    deployment.send(0, AFTER)
    deployment.settle()
    assert deployment.raised() == [("screen", True)]
    assert deployment.store.window(PRODUCT.name).terms.count(Total.POSTS) == len(BEFORE) + len(AFTER) + 2


def test_posts_past_retention_are_tagged_and_reported(deployment, caplog):
    deployment.send(0, BEFORE[-10:])
    deployment.settle()
    deployment.send(0, background(-30 * DAY, -30 * DAY + 10))
    deployment.rounds = deployment.start_analyst()
    deployment.settle()
    assert "40 posts were tagged but are too old" in caplog.text
    assert deployment.store.window(PRODUCT.name).terms.count(Total.POSTS) == 10
