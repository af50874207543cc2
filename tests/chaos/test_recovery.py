"""Faults that need exact timing or that change Kafka's topics, on services that run inside the test."""

import json
import threading
from collections import defaultdict
from contextlib import closing, contextmanager
from functools import partial
from itertools import count

import confluent_kafka
import pytest
from kafka import KafkaAdminClient, TopicPartition
from prometheus_client import REGISTRY

from benchmarks.processes import wait_until
from benchmarks.topics import Topics
from facetwatch.config import Product, Settings
from facetwatch.config.redis import RedisSettings
from facetwatch.counts.tally import Total
from facetwatch.errors import OutageError
from facetwatch.store import Store
from facetwatch.store.findings import Checkpoint
from facetwatch.store.lease import Lease
from facetwatch_services.analyst.archive import Archive
from facetwatch_services.analyst.feed_clock import FeedClock
from facetwatch_services.kafka import connect
from facetwatch_services.tagger import TaggerService
from facetwatch_services.tagger.member import Member
from scripts.servers import RedisServer

PIPIT = Product(name="Pipit")
both_clients = pytest.mark.parametrize("client", ["kafka-python", "confluent"])


class Deployment:
    def __init__(self, settings, kafka, store, admin):
        self.settings, self.kafka, self.store, self.admin = settings, kafka, store, admin
        self.posts_topic = settings.kafka.topic("posts")
        self.topics = Topics(settings.kafka.bootstrap_servers)
        self._ids = count()

    def current(self):
        return self.settings

    def posts(self, number):
        return [b'{"id": "%d", "text": "battery %d"}' % (n, n) for _, n in zip(range(number), self._ids, strict=False)]

    def publish(self, number):
        with self.kafka.producer() as producer:
            producer.send(self.posts_topic, posts := self.posts(number), posts)
            producer.flush()

    def counted(self):
        return self.store.window(PIPIT.name).terms.count(Total.POSTS)

    def tagged(self):
        return sorted(int(json.loads(value)["id"]) for value in self.topics.values(self.settings.kafka.topic("tagged")))

    def wait_for_counts(self, posts):
        wait_until(f"{posts} posts to be counted", lambda: self.counted() >= posts and self.is_committed())
        assert self.counted() == posts

    def is_committed(self):
        return all((extent.committed or 0) == extent.end for extent in self.kafka.extents().values())

    @contextmanager
    def tagger(self):
        service, stop = TaggerService(self), threading.Event()
        (thread := threading.Thread(target=service.run, args=[stop])).start()
        try:
            yield service
        finally:
            stop.set()
            thread.join()


@pytest.fixture
def client():
    return "kafka-python"


@pytest.fixture
def deployment(kafka_settings, redis_settings, client):
    kafka_settings = kafka_settings.model_copy(update={"client": client, "partitions": 1, "session_timeout_s": 3})
    settings = Settings(products=[PIPIT], kafka=kafka_settings, redis=redis_settings)
    with (
        connect(settings.kafka) as kafka,
        closing(Store.connect(settings.redis)) as store,
        closing(KafkaAdminClient(bootstrap_servers=kafka_settings.bootstrap_servers)) as admin,
    ):
        kafka.ensure_topics()
        yield Deployment(settings, kafka, store, admin)


def empty(store):
    store.keys.redis.delete(*store.keys.redis.keys(store.keys.key("*")))


@both_clients
def test_dropped_offsets_are_reported_once_and_passed_over(deployment, caplog):
    skipped = partial(REGISTRY.get_sample_value, "facetwatch_offsets_skipped_total")
    before = skipped()
    deployment.publish(10)
    with deployment.tagger():
        deployment.wait_for_counts(10)
    deployment.publish(30)
    deployment.admin.delete_records({TopicPartition(deployment.posts_topic, 0): 40})
    with deployment.tagger():
        deployment.wait_for_counts(10)
    deployment.publish(5)
    with deployment.tagger():
        deployment.wait_for_counts(15)
    assert caplog.text.count("Kafka dropped offsets 10 to 39") == 1
    assert skipped() - before == 30
    assert deployment.tagged() == [*range(10), *range(40, 45)]


def test_a_rebuild_says_what_kafka_no_longer_holds_and_produces_nothing(deployment, caplog):
    deployment.publish(30)
    with deployment.tagger():
        deployment.wait_for_counts(30)
        deployment.admin.delete_records({TopicPartition(deployment.posts_topic, 0): 10})
        empty(deployment.store)
        deployment.wait_for_counts(20)
    assert "lost the counts of offsets 0 to 9" in caplog.text
    assert deployment.tagged() == list(range(30))


@both_clients
@pytest.mark.parametrize("new_posts", [5, 50], ids=["shorter", "longer"])
def test_a_recreated_topic_is_reported_and_read_from_its_start(deployment, caplog, new_posts):
    deployment.publish(20)
    with deployment.tagger():
        deployment.wait_for_counts(20)
        deployment.admin.delete_topics([deployment.posts_topic])
        wait_until("the topic to go", lambda: deployment.posts_topic not in deployment.admin.list_topics())
        deployment.kafka.ensure_topics()
        deployment.publish(new_posts)
        deployment.wait_for_counts(20 + new_posts)
    assert "deleted and created again" in caplog.text
    assert set(deployment.tagged()) == set(range(20 + new_posts))


@both_clients
def test_transaction_markers_and_aborted_posts_leave_no_backlog(deployment):
    producer = confluent_kafka.Producer(
        {"bootstrap.servers": deployment.settings.kafka.bootstrap_servers, "transactional.id": deployment.posts_topic}
    )
    producer.init_transactions()
    for end in (producer.commit_transaction, producer.abort_transaction):
        producer.begin_transaction()
        for post in deployment.posts(5):
            producer.produce(deployment.posts_topic, post)
        producer.flush()
        end()
    wait_until("the markers", lambda: deployment.kafka.extents()[0].end == 12)
    with deployment.tagger():
        deployment.wait_for_counts(5)
    clock = FeedClock(deployment.store, deployment.kafka)
    clock.read_ms()
    assert clock.read_ms() > deployment.store.partitions.progress()[0].latest_ms  # It runs on with no backlog.


def test_posts_that_the_last_owner_counts_during_a_handover_are_not_counted_again(deployment, monkeypatch):
    extents = deployment.kafka.extents

    def extents_and_then_more_posts():
        monkeypatch.undo()
        stale = extents()
        deployment.publish(10)
        with deployment.tagger():
            deployment.wait_for_counts(10)
        return stale

    with deployment.kafka.producer() as producer:
        member = Member(deployment.settings, deployment.store, deployment.kafka, producer, defaultdict(dict))
        monkeypatch.setattr(deployment.kafka, "extents", extents_and_then_more_posts)
        assert member.start_at([0]) == {0: 10}


def test_kafka_hears_of_a_batch_whose_tagger_died_before_telling_it(deployment, monkeypatch):
    deployment.publish(10)
    monkeypatch.setattr(Member, "_commit", lambda *_: None)
    with deployment.tagger():
        wait_until("the batch to be counted", deployment.counted)
    monkeypatch.undo()
    assert not deployment.is_committed()
    with deployment.tagger():
        deployment.wait_for_counts(10)


@pytest.fixture
def own_redis(deployment, tmp_path):
    with RedisServer(tmp_path) as server, closing(Store.connect(settings := RedisSettings(url=server.url))) as store:
        deployment.settings, deployment.store = deployment.settings.model_copy(update={"redis": settings}), store
        yield store.keys.redis


def test_a_batch_too_big_for_a_nearly_full_redis_is_produced_once(deployment, own_redis, caplog):
    deployment.publish(10_000)
    own_redis.config_set("maxmemory", own_redis.info("memory")["used_memory"] + 200_000)
    caplog.set_level("INFO", "facetwatch_services")
    with deployment.tagger() as service:
        wait_until("three tries", lambda: caplog.text.count("partitions [0]") >= 3)
        assert not service.health.ready
        assert caplog.text.count("Redis is full") == 1
        own_redis.config_set("maxmemory", 0)
        deployment.wait_for_counts(10_000)
    assert deployment.tagged() == list(range(10_000))


def test_an_emptied_redis_never_blanks_the_archived_checkpoint(deployment):
    store, checkpoint = deployment.store, Checkpoint(detected_until=1000)
    findings = store.findings(PIPIT.name)
    with deployment.kafka.producer() as producer:
        (lease := Lease(store.keys)).acquire()
        with lease.fenced() as step:
            findings.save_checkpoint(step, checkpoint)
        (archive := Archive(store, lease, deployment.kafka, producer)).publish(PIPIT)
        empty(store)
        with pytest.raises(OutageError):
            archive.publish(PIPIT)
        (lease := Lease(store.keys)).acquire()
        Archive(store, lease, deployment.kafka, producer).restore((PIPIT,))
    assert findings.checkpoint() == checkpoint
