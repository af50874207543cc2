"""Drive the tagger and the analyst from a file's posts, in event time, skipping the stretches with none."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from facetwatch.arrays import Ints, hash_texts
from facetwatch.config import Settings
from facetwatch.engine.analyst import Analyst
from facetwatch.engine.schedule import Schedule
from facetwatch.engine.tagger import Reach, Tagger, Work
from facetwatch.keywords import Learner
from facetwatch.minutes import DAY, HOUR, MINUTE_MS, hour_start, now_ms
from facetwatch.posts.spool import Spool
from facetwatch.store import Store
from facetwatch.store.lease import Lease
from facetwatch.trends.clock import SKEW_MS

FIRST_MODEL_POSTS = 5000
LEARNING_MINUTES = 12 * HOUR
KEPT_POSTS = 200_000  # A replay is read as a whole, so it keeps at least this many, however long they span.
ZONE_AHEAD_MS = 14 * HOUR * MINUTE_MS  # A fresh export in local time, read as UTC, may end this far in the future.
STEP_MINUTES, FEWEST_STEP_POSTS, MOST_STEP_POSTS = 6 * HOUR, 1000, 50_000


class Replay:
    def __init__(self, posts: Spool, settings: Settings, store: Store, learner: Learner) -> None:
        self._now_ms = int(posts.times[posts.times <= now_ms() + ZONE_AHEAD_MS].max(initial=now_ms()))
        self._posts = posts
        self._times: Ints = posts.times[: np.searchsorted(posts.times, self._now_ms + SKEW_MS, "right")]
        kept = self._times[-KEPT_POSTS:]
        days = math.ceil((kept[-1] - kept[0]) / (DAY * MINUTE_MS)) + 1 if len(kept) else 0
        self._settings = settings.model_copy(update={"retention_days": max(settings.retention_days, days)})
        self._store = store
        self._tagger = Tagger(self._settings, store)
        self._tagger.resume([0])
        (lease := Lease(store.keys)).acquire()
        self._analyst = Analyst(self._settings, store, lease, learner)
        # Days pass in seconds here, so by default models are renewed far less often than a live service's.
        chosen = "every_minutes" in settings.learning.model_fields_set
        every_minutes = settings.learning.every_minutes if chosen else LEARNING_MINUTES
        self._schedule = Schedule(every_minutes, new_share=0.5, new_posts=settings.learning.sample_posts // 4)
        self._taken = 0
        self.uncounted = 0  # Copies and floods.

    @property
    def is_dated(self) -> bool:
        return bool(len(self._times))

    def run(self) -> Iterator[pl.DataFrame]:
        """Yield the tagged posts, a step at a time."""
        posts = self._posts.take(FIRST_MODEL_POSTS)
        self._learn_first_models(posts)
        while len(posts):
            yield self._take(posts)
            self._analyse(self._clock_ms(self._taken))
            posts = self._posts.take(self._next_step())
        # However short a time the file spans, its keywords should not be those of its first posts alone.
        clock, at_once = self._clock_ms(self._taken) // MINUTE_MS, replace(self._schedule, every_minutes=0)
        for product in self._settings.products:
            self._analyst.learn_if_due(product, self._store.window(product.name), at_once, clock, self._now_ms)

    def carry_on(self, posts: pl.DataFrame) -> None:
        """After the last step, take posts of the present as they come."""
        before_ms, self._now_ms = self._now_ms, now_ms()
        if len(posts):
            self._take(posts)
        if self._now_ms // MINUTE_MS > before_ms // MINUTE_MS:
            self._analyse(self._now_ms)
            self.finish()

    def finish(self, requested: Sequence[str] = ()) -> None:
        for product in self._settings.products:
            self._analyst.purge_deleted(product)
            self._analyst.build_facets(product, self._store.window(product.name), requested)

    def _take(self, posts: pl.DataFrame) -> pl.DataFrame:
        self._tagger.commit(work := self._tag(posts), self._now_ms)
        self._taken += len(posts)
        self.uncounted += work.uncounted
        return work.tagged

    def _tag(self, posts: pl.DataFrame) -> Work:
        # Undated posts come last, all at once. They go in the minute after the last date, which is never examined.
        dated = (pl.col("created_at").to_physical() <= self._now_ms + SKEW_MS).fill_null(False)
        wait_ms = pl.when(dated).then(0).otherwise(MINUTE_MS if self.is_dated else 0)
        arrivals = posts.with_columns(partition=0, arrived_ms=wait_ms.cast(pl.Int64) + self._now_ms)
        return self._tagger.tag(arrivals, {0: Reach(self._taken + len(posts))})

    def _learn_first_models(self, posts: pl.DataFrame) -> None:
        """The one look ahead: a dry run shows which of the first posts count."""
        counted = self._tag(posts).tagged.filter("counted")
        for product in self._settings.products:
            own = counted.filter(product=product.name)
            if len(own):
                texts = own["text"].gather(np.argsort(hash_texts(own["id"])))
                self._analyst.learn(product, texts, self._clock_ms(len(posts)) // MINUTE_MS, len(own), self._now_ms)

    def _analyse(self, clock_ms: int) -> None:
        clock = self._analyst.set_clock(clock_ms)
        assert clock is not None
        for product in self._settings.products:
            window = self._store.window(product.name)
            if self.is_dated:
                self._analyst.detect(product, window, clock)
            self._analyst.learn_if_due(product, window, self._schedule, clock, self._now_ms)
            self._analyst.compact(product, clock)

    def _clock_ms(self, taken: int) -> int:
        """The time of the next post. After the last, the end of its minute."""
        if taken < len(self._times):
            return int(self._times[taken])
        return (int(self._times[-1] if self.is_dated else self._now_ms) // MINUTE_MS + 1) * MINUTE_MS

    def _next_step(self) -> int:
        if self._taken >= len(self._times):
            return MOST_STEP_POSTS
        # A step that ends with an hour leaves no segment to be split when the hour closes.
        hour = hour_start(self._times[self._taken] // MINUTE_MS)
        ends = (hour + np.arange(HOUR, STEP_MINUTES + 1, HOUR)) * MINUTE_MS
        sizes = np.searchsorted(self._times, ends) - self._taken
        fitting = sizes[sizes <= MOST_STEP_POSTS]
        return max(int(fitting[-1]), FEWEST_STEP_POSTS) if len(fitting) else MOST_STEP_POSTS
