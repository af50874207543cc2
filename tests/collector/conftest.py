import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from facetwatch.config.inputs import InputSettings
from facetwatch.config.settings import validate_settings
from facetwatch.errors import OutageError
from facetwatch.posts.records import read_records
from facetwatch_services import kafka
from facetwatch_services.collector import bluesky, mastodon, service, x
from tests.collector import feeds

STAND_INS = {"bluesky": feeds.Jetstream, "mastodon": feeds.Mastodon, "x": feeds.X}


def until(holds, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not holds():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


class Topic(kafka.Producer):
    """Stands in for the cluster and its producer, so that a test can say exactly which flush fails."""

    def __init__(self):
        self.acknowledged, self._sent, self.down, self.failures = [], [], False, 0

    def ensure_topics(self):
        pass

    def producer(self):
        return self

    def send(self, topic, keys, values):
        self._sent += values

    def flush(self):
        if self.down:
            self.failures += 1
            raise OutageError("Kafka is down")
        self.acknowledged, self._sent = self.acknowledged + self._sent, []

    def close(self):
        self._sent = []

    def ids(self, deleted=False):
        return read_records(self.acknowledged, InputSettings(), str).posts.filter(deleted=deleted)["id"].to_list()


class Rig:
    """A collector, real Redis and one local feed. Pauses are recorded and cut short."""

    def __init__(self, name, redis_settings):
        self.name, self.feed, self.pauses = name, STAND_INS[name](), []
        self.config = {
            "products": [{"name": "Pixel", "exclude": ["pixel art"]}, {"name": "Galaxy S8"}],
            "redis": redis_settings,
            "collect": self.feed.settings,
        }

    def set(self, **values):
        self.config["collect"][self.name] |= values

    @property
    def settings(self):
        return validate_settings(self.config, "the test")

    def run_until_it_fails(self):
        timer = threading.Timer(10, (stop := threading.Event()).set)
        timer.start()
        try:
            service.Collector(self.name, self.settings).run(stop)
        finally:
            timer.cancel()

    @contextmanager
    def running(self, connects=True):
        collector, stop, listeners = service.Collector(self.name, self.settings), threading.Event(), self.feed.listeners
        with ThreadPoolExecutor() as pool:
            run = pool.submit(collector.run, stop)
            try:
                until(
                    lambda: run.done() or not connects or (self.feed.listeners > listeners and collector.health.ready)
                )
                yield collector
            finally:
                stop.set()
                run.result()
                self.feed.drop()


@pytest.fixture
def rig(request, redis_settings, monkeypatch):
    rig = Rig(request.param, redis_settings)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(service, "BATCH_S", 0.02)
    for feed in (bluesky.Bluesky, mastodon.Mastodon, x.X):

        def short(cause, failures, real=feed.pause_s):
            rig.pauses.append((cause, real(cause, failures)))
            return 0.02

        monkeypatch.setattr(feed, "pause_s", staticmethod(short))
    yield rig
    rig.feed.close()


@pytest.fixture
def topic(monkeypatch):
    topic = Topic()
    monkeypatch.setattr(kafka, "connect", lambda _: topic)
    return topic
