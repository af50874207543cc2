"""The collector: pick a feed's posts about the products, produce them, and only then move on."""

import logging
import threading
from datetime import datetime
from itertools import compress

import polars as pl
import redis

from facetwatch.config import Settings
from facetwatch.config.inputs import InputSettings
from facetwatch.posts.batch import POST_SCHEMA
from facetwatch.posts.matching import matches
from facetwatch.posts.records import read_records
from facetwatch.store import connection
from facetwatch_services import kafka
from facetwatch_services.collector import metrics
from facetwatch_services.collector.allowance import Allowance
from facetwatch_services.collector.bluesky import Bluesky
from facetwatch_services.collector.feed import Feed, FeedName, Message
from facetwatch_services.collector.ledger import Ledger, entry, id_in, key_for
from facetwatch_services.collector.mastodon import Mastodon
from facetwatch_services.collector.reader import Reader
from facetwatch_services.collector.x import X
from facetwatch_services.lifecycle import keep_running
from facetwatch_services.metrics import Health
from facetwatch_services.publishing import publish_posts

log = logging.getLogger(__name__)

BATCH_S = 0.5


class Collector:
    def __init__(self, name: FeedName, settings: Settings) -> None:
        settings.require_products()
        self.health = Health("collector")
        self._settings = settings
        self._redis = connection.connect(settings.redis)
        self._feed, key = _open_feed(name, settings, self._redis)
        self._ledger = Ledger(self._redis, key, settings.collect.remembered_posts)
        self._input = InputSettings(fields=settings.input.fields)  # Named columns are for the user's own records.
        self._reader: Reader | None = None
        self._in_hand: list[Message] = []  # Kept through an outage, since a feed may not send them again.

    def run(self, stop: threading.Event) -> None:
        try:
            keep_running("collector", lambda: self._work(stop), stop, self.health)
        finally:
            if self._reader:
                self._reader.close()
            self._redis.close()

    def _work(self, stop: threading.Event) -> None:
        with connection.redis_errors(), kafka.connect(self._settings.kafka) as cluster, cluster.producer() as producer:
            cluster.ensure_topics()
            reader = self._reader = self._reader or Reader(self._feed, self._ledger.cursor())
            while not stop.is_set():
                self._in_hand = self._in_hand or reader.take(BATCH_S)
                self._deliver(producer)
                (self.health.beat if reader.connected else self.health.waiting)()
            reader.close()
            while messages := reader.take(0):
                self._in_hand = messages
                self._deliver(producer)

    def _deliver(self, producer: kafka.Producer) -> None:
        if not (messages := self._in_hand):
            return
        # 1. Pick the posts about the products that were not taken before, and the deletes of posts that were.
        posts, taken = self._pick([message for message in messages if message.record is not None])
        prefixes = tuple({prefix for message in messages for prefix in message.gone})
        gone = self._ledger.starting_with(prefixes) | {name for name in taken if name.startswith(prefixes)}
        # 2. Wait until Kafka holds them.
        if taken or gone:
            publish_posts(producer, self._settings.kafka.topic("posts"), pl.concat([posts, _deletes(gone)]))
            producer.flush()
        # 3. Move the cursor. After a crash between 2 and 3 the posts come twice, and the tagger counts them once.
        self._ledger.save(next((m.cursor for m in reversed(messages) if m.cursor), None), taken, gone)
        self._in_hand = []
        metrics.RECORDS.labels(self._feed.name).inc(sum(message.record is not None for message in messages))
        metrics.POSTS.labels(self._feed.name).inc(len(taken))
        metrics.DELETES.labels(self._feed.name).inc(len(gone))

    def _pick(self, messages: list[Message]) -> tuple[pl.DataFrame, list[str]]:
        """The new posts about any product, and their entries for the ledger."""
        values = [m.record.encode() if isinstance(m.record, str) else m.record for m in messages]
        batch = read_records(values, self._input, lambda index: f"{self._feed.name} {messages[index].name}")
        metrics.UNREADABLE.labels(self._feed.name).inc(len(batch.rejected))
        if batch.rejected:
            log.warning(
                "Skipped %d records from %s: %s", len(batch.rejected), self._feed.name, batch.rejected[0].reason
            )
        if isinstance(newest := batch.posts["created_at"].max(), datetime):
            metrics.NEWEST_POST.labels(self._feed.name).set(newest.timestamp())
        wanted = pl.any_horizontal(matches(batch.posts["text"], product) for product in self._settings.products)
        posts = batch.posts.filter(wanted).unique("id", keep="last", maintain_order=True)
        entries = [entry(messages[index].name, post_id) for index, post_id in posts.select("record", "id").rows()]
        new = [not held for held in self._ledger.holds(entries)]
        return posts.filter(pl.Series(new, dtype=pl.Boolean)), list(compress(entries, new))


def _open_feed(name: FeedName, settings: Settings, client: redis.Redis) -> tuple[Feed, str]:
    """The feed, and the Redis key that its records start with."""
    key = key_for(settings.redis, name)
    match name:
        case "bluesky":
            return Bluesky(settings.collect), key
        case "mastodon":
            mastodon = Mastodon(settings.collect)
            return mastodon, key_for(settings.redis, mastodon.url)  # Each server has ids of its own.
        case "x":
            return X(settings, Allowance(client, f"{key}:spent", settings.collect.x.daily_posts)), key


def _deletes(entries: set[str]) -> pl.DataFrame:
    delete = {"record": 0, "text": "", "repost": False, "deleted": True}
    return pl.DataFrame([delete | {"id": id_in(entry)} for entry in sorted(entries)], schema=POST_SCHEMA)
