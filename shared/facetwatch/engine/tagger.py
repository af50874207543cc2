"""Tag a batch of posts, and count it exactly once."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec
import numpy as np
import polars as pl

from facetwatch.arrays import Ints
from facetwatch.config import Product, Settings
from facetwatch.counts.copies import AUTHOR, ID, MINUTE, TEXT, Traces, count_once, trace
from facetwatch.counts.counting import count_pairs, count_terms, terms_by_post
from facetwatch.counts.sample import SAMPLE_SCHEMA
from facetwatch.counts.segment import Segment
from facetwatch.counts.tally import Total
from facetwatch.documents import read_documents
from facetwatch.keywords import first_model
from facetwatch.minutes import LAST_MINUTE, MINUTE_MS
from facetwatch.posts.matching import about
from facetwatch.store import Store
from facetwatch.store.keyspace import ConflictError
from facetwatch.store.partitions import Partition, Progress
from facetwatch.text import Tokens, find_terms, mentions, tokenize
from facetwatch.trends.clock import place_in_time

_NO_PRODUCT = {
    "product": pl.lit(None, pl.String),
    "feature_related": pl.lit(False),
    "score": pl.lit(0.0),
    "features": pl.lit([], pl.List(pl.String)),
    "complaint": pl.lit(False),
    "counted": pl.lit(False),
    "model": pl.lit(None, pl.String),
}
_TAGGED_COLUMNS = ["row", "record", "id", "created_at", "text", "author", "link", "fields", *_NO_PRODUCT]


@dataclass(frozen=True)
class Reach:
    """What a batch took from one partition."""

    next_offset: int
    rejected: int = 0


@dataclass(frozen=True)
class Work:
    """A batch that is tagged but not yet counted."""

    tagged: pl.DataFrame  # A row for each post and product, or one with no product for a post about none.
    segments: dict[str, Segment]
    partitions: dict[int, tuple[Progress, Traces]]
    deleted: list[str]
    uncounted: int


class Tagger:
    def __init__(self, settings: Settings, store: Store, topic_id: str = "") -> None:
        self._store = store
        self._topic_id = topic_id
        self._partitions: dict[int, Partition] = {}
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self._models = {p.name: first_model(p, read_documents(p), settings.learning) for p in settings.products}
        self._products = settings.products

    def resume(self, numbers: list[int]) -> dict[int, Progress]:
        """Take over these partitions, and no others, where Redis says that they were left."""
        self._partitions = {number: self._store.partitions.load(number) for number in numbers}
        return {number: partition.progress for number, partition in self._partitions.items()}

    def check_partitions(self) -> None:
        """Raise ConflictError if Redis no longer holds what we last wrote."""
        stored = self._store.partitions.progress()
        if any(stored.get(number, Progress()) != held.progress for number, held in self._partitions.items()):
            raise ConflictError("A partition's progress changed in Redis; resuming from what it holds.")

    def tag(self, records: pl.DataFrame, reach: Mapping[int, Reach]) -> Work:
        """`records` is a batch of posts with `partition` and `arrived_ms` columns, each partition's in order."""
        posts = records.filter(~pl.col("deleted"))
        tokens = tokenize(posts["text"])
        posts, partitions = self._judge_copies(posts, tokens, reach)
        tagged, segments, unclaimed = [], {}, pl.repeat(True, len(posts), eager=True)
        for product in self._products:
            mine = about(posts["text"], product, shared_feed=len(self._products) > 1)
            unclaimed &= ~mine
            own = (posts, tokens) if mine.all() else (posts.filter(mine), tokenize(posts["text"].filter(mine)))
            rows, segments[product.name] = self._tag(product, *own)
            tagged.append(rows)
        if unclaimed.any():
            tagged.append(posts.filter(unclaimed).with_columns(**_NO_PRODUCT))
        together = pl.concat([rows[_TAGGED_COLUMNS] for rows in tagged])
        in_order = together.sort("row", maintain_order=True) if len(tagged) > 1 else together
        deleted, uncounted = records.filter("deleted")["id"].to_list(), int((~posts["counted"]).sum())
        return Work(in_order.drop("row"), segments, partitions, deleted, uncounted)

    def commit(self, work: Work, now_ms: int) -> None:
        """Count the batch and advance its partitions in one step. Raises ConflictError if any is not as we left it."""
        partitions = self._store.partitions
        expected = {partitions.progress_key(number): self._partitions[number].stored for number in work.partitions}
        advanced = {}
        with self._store.keys.atomically(expected) as step:
            for number, (progress, traces) in work.partitions.items():
                progress = msgspec.structs.replace(progress, committed_ms=now_ms)
                advanced[number] = partitions.advance(step, number, self._partitions[number], progress, traces)
            for product, segment in work.segments.items():
                self._store.segments(product).add(step, segment)
            self._store.tombstones.add(step, work.deleted)
        self._partitions |= advanced

    def _judge_copies(
        self, posts: pl.DataFrame, tokens: Tokens, reach: Mapping[int, Reach]
    ) -> tuple[pl.DataFrame, dict[int, tuple[Progress, Traces]]]:
        """Give each post its minute and say whether it counts, from what came before it in its partition."""
        traces, distinctive = trace(posts, tokens)
        counted, partitions = np.zeros(len(posts), bool), {}
        created_ms = posts["created_at"].to_physical().cast(pl.Float64).to_numpy()
        arrived_ms, partition = posts["arrived_ms"].to_numpy(), posts["partition"].to_numpy()
        for number, taken in reach.items():
            rows: Ints = np.flatnonzero(partition == number)
            before = self._partitions[number]
            timing = place_in_time(created_ms[rows], arrived_ms[rows], before.progress.lag_ms)
            traces[MINUTE, rows] = np.clip(timing.times_ms // MINUTE_MS, 0, LAST_MINUTE - 1)
            counted[rows] = count_once(before.traces, new := traces.take(rows, axis=1), distinctive[rows])
            latest = [ms for ms in (before.progress.latest_ms, timing.latest_ms) if ms is not None]
            progress = Progress(
                topic_id=self._topic_id,
                offset=taken.next_offset,
                posts=before.progress.posts + len(rows),
                rejected=before.progress.rejected + taken.rejected,
                latest_ms=max(latest, default=None),
                lag_ms=timing.lag_ms,
            )
            partitions[number] = progress, new
        judged = {"row": np.arange(len(posts)), "minute": traces[MINUTE].view(np.int64), "counted": counted}
        hashes = {"rank": traces[ID], "author_hash": traces[AUTHOR], "fingerprint": traces[TEXT]}
        return posts.hstack(pl.DataFrame(judged | hashes)), partitions

    def _tag(self, product: Product, posts: pl.DataFrame, tokens: Tokens) -> tuple[pl.DataFrame, Segment]:
        # If Redis loses the model, the last one serves until the analyst has put it back.
        model = self._models[product.name] = self._store.findings(product.name).model() or self._models[product.name]
        terms = find_terms(tokens)
        posts = posts.hstack(model.tag(terms)).with_columns(product=pl.lit(product.name), model=pl.lit(model.id))
        minute, counted = posts["minute"].to_numpy(), posts["counted"].to_numpy()
        totals = {
            Total.POSTS: np.ones(len(posts), bool),
            Total.COUNTED: counted,
            Total.FEATURE_RELATED: counted & posts["feature_related"].to_numpy(),
            Total.COMPLAINTS: counted & posts["complaint"].to_numpy(),
        }
        sample = posts.with_columns(author="author_hash", watched=mentions(tokens, product.watch), uniform=True)
        segment = Segment(
            count_terms(*terms_by_post(terms, product.watch), minute, totals),
            count_pairs(tokens, minute, counted),
            sample.filter("counted").select(SAMPLE_SCHEMA.names()),
        )
        return posts, segment.bounded()
