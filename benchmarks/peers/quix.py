"""Quix Streams, written for speed: one regular expression, each word stemmed once, and one Redis write a checkpoint.

Counting in a sink spares it the repartition topic and the state store that a group_by on terms would need.
"""

import gc
import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any

import orjson
from nltk.stem import PorterStemmer
from quixstreams import Application
from quixstreams.sinks import BaseSink
from redis import Redis

from benchmarks.peers.job import phrases_and_pairs, read_job

gc.set_threshold(200_000)  # As in Facetwatch's services.
job = read_job()
find_words = re.compile(r"https?://\S+|@\w+|(\w[\w']*)").findall
stem = lru_cache(maxsize=1 << 20)(PorterStemmer().stem)
features = {stem(spelling): name for spelling, name in job.features.items()}
skipped = job.stop_words | {""}


class RedisCounters(BaseSink):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._redis = Redis.from_url(job.redis)
        self._terms: defaultdict[str, list[str]] = defaultdict(list)

    def note(self, minute: str, stems: list[str], distinct: set[str]) -> None:
        terms = self._terms[minute]
        terms += distinct
        if job.pair_words:
            terms += phrases_and_pairs(stems, job.pair_words)

    def add(self, *_: Any, **__: Any) -> None:
        """`tag` has noted the post's terms already, so they need not travel with it."""

    def flush(self) -> None:
        with self._redis.pipeline() as step:
            for minute, terms in self._terms.items():
                step.rpush(f"{job.group}:{minute}", orjson.dumps(Counter(terms)))
            step.execute()
        self._terms.clear()


def tag(post: dict[str, Any]) -> None:
    stems = [stem(word) for word in find_words(post["text"].lower()) if word not in skipped]
    distinct = set(stems)
    post["features"] = found = list({features[each] for each in features.keys() & distinct})
    post["feature_related"] = bool(found)
    counters.note(post["created_at"][:16], stems, distinct)


counters = RedisCounters()
app = Application(
    job.kafka,
    consumer_group=job.group,
    auto_offset_reset="earliest",
    producer_extra_config={"linger.ms": 1000, "batch.size": 960 << 10},
    consumer_extra_config={"fetch.queue.backoff.ms": 20},
    loglevel="WARNING",
)
posts = app.dataframe(app.topic(job.posts_topic)).update(tag)
posts.to_topic(app.topic(job.tagged_topic)).sink(counters)
app.run()
