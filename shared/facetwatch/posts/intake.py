"""Read several files into one spool, and say how it went."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.batch import Batch, Rejection
from facetwatch.posts.files import read_file
from facetwatch.posts.spool import Spool

# The stage, how many posts it has done, and how many it will do if that is known.
OnProgress = Callable[[str, int, int | None], None]

log = logging.getLogger(__name__)


@dataclass
class Intake:
    posts: int = 0
    deletes: int = 0
    rejected: int = 0
    first_rejection: Rejection | None = None

    def read(
        self, files: Iterable[Path], settings: InputSettings, spool: Spool, on_progress: OnProgress
    ) -> Iterator[list[Rejection]]:
        """Fill the spool, and yield what could not be read."""
        for batch in (batch for path in files for batch in read_file(path, settings)):
            spool.add(batch.posts)
            self.count(batch)
            on_progress("Reading", self.posts, None)
            if batch.rejected:
                yield batch.rejected

    def gather(self, batches: Iterable[Batch], most_posts: float = math.inf) -> pl.DataFrame:
        """The posts in memory, for a small job that writes no rejected.jsonl. It stops soon after `most_posts`."""
        frames = []
        for batch in batches:
            self.count(batch)
            frames.append(batch.posts.filter(deleted=False))
            if self.posts >= most_posts:
                break
        self.check()
        if first := self.first_rejection:
            log.warning(
                "%s records could not be read. The first, at %s: %s", f"{self.rejected:,}", first.where, first.reason
            )
        return pl.concat(frames)

    def count(self, batch: Batch) -> None:
        self.deletes += (deletes := int(batch.posts["deleted"].sum()))
        self.posts += len(batch.posts) - deletes
        self.rejected += len(batch.rejected)
        self.first_rejection = self.first_rejection or next(iter(batch.rejected), None)

    def check(self, *, deletes_suffice: bool = False) -> None:
        if self.first_rejection and self.rejected > self.posts + self.deletes:
            raise FacetwatchError(
                f"Most of the input was rejected: {self.rejected:,} records, against {self.posts:,} posts. "
                f"The first, at {self.first_rejection.where}: {self.first_rejection.reason}"
            )
        if not self.posts and not (deletes_suffice and self.deletes):
            raise FacetwatchError("The input holds no posts.")
