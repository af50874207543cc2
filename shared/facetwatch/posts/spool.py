"""Put any number of posts in time order, holding few of them in memory.

An external merge sort. Sorted runs go to a temporary file in pages. Pages come back in the order of their first
posts, and whatever sorts before the first post of the next page is ready.
"""

import io
import tempfile
from collections import deque
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import numpy.typing as npt
import polars as pl

from facetwatch.errors import FacetwatchError
from facetwatch.posts.batch import POST_SCHEMA

_UNDATED = np.iinfo(np.int64).max
_ORDER = ("time", "tie", "id")
_PAGES_IN_RUN = 32

# Posts of one moment are ordered by what they say, never by their place in the file. Originals come before reposts,
# and deletes come last.
_CONTENT = (pl.col("text").hash(1) ^ pl.col("author").hash(2)) // 4
_TIE = _CONTENT + (2 * pl.col("deleted").cast(pl.UInt64) + pl.col("repost").cast(pl.UInt64)) * pl.lit(2**62, pl.UInt64)


class _Page(NamedTuple):
    time: int
    tie: int
    offset: int
    size: int


class Spool:
    """Add every post first, then take them. Undated posts come last, in the order they were added."""

    def __init__(self, run_posts: int = 131_072) -> None:
        self._run_posts = run_posts
        self._count = 0
        self._times: list[npt.NDArray[np.int64]] = [np.empty(0, np.int64)]
        self._held: list[pl.DataFrame] = []  # Not yet in order: a run while adding, the merge's remainder after.
        self._pages: list[_Page] = []
        self._ready = pl.DataFrame(schema=POST_SCHEMA)

    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile(prefix="facetwatch-", buffering=0)  # Nameless, so a crash leaves nothing.
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        """How many posts were added, taken or not."""
        return self._count

    def add(self, posts: pl.DataFrame) -> None:
        time = pl.col("created_at").to_physical()
        arrival = pl.int_range(self._count, self._count + len(posts), dtype=pl.UInt64)
        tie = pl.when(time.is_null()).then(arrival).otherwise(_TIE)
        self._held.append(posts.with_columns(time=time.fill_null(_UNDATED), tie=tie))
        self._times.append(posts["created_at"].drop_nulls().to_physical().to_numpy())
        self._count += len(posts)
        if sum(map(len, self._held)) >= self._run_posts:
            self._spill()

    @cached_property
    def times(self) -> npt.NDArray[np.int64]:
        """The epoch milliseconds of the dated posts, in order."""
        times = np.concatenate(self._times)
        self._times.clear()
        times.sort()
        return times

    def take(self, count: int) -> pl.DataFrame:
        """The next posts: fewer than asked for only at the end."""
        while len(self._ready) < count and (self._held or self._unread):
            self._ready = pl.concat([self._ready, self._merge()]) if len(self._ready) else self._merge()
        taken, self._ready = self._ready.head(count), self._ready.slice(count)
        return taken

    @cached_property
    def _unread(self) -> deque[_Page]:
        if self._pages and self._held:
            self._spill()
        return deque(sorted(self._pages))

    def _sort_held(self) -> pl.DataFrame:
        held, self._held = self._held, []
        return pl.concat(held, rechunk=True).sort(_ORDER)

    def _spill(self) -> None:
        for page in self._sort_held().iter_slices(max(self._run_posts // _PAGES_IN_RUN, 1)):
            packed = page.write_ipc_stream(None).getbuffer()
            self._pages.append(_Page(page["time"][0], page["tie"][0], self._file.tell(), len(packed)))
            try:
                while packed:
                    packed = packed[self._file.write(packed) :]
            except OSError as error:
                raise FacetwatchError(
                    f"Cannot sort the posts in {tempfile.gettempdir()}: {error.strerror}. "
                    "Set TMPDIR to a folder with room for a copy of them."
                ) from error

    def _merge(self) -> pl.DataFrame:
        unread = self._unread
        for _ in range(min(max(_PAGES_IN_RUN, len(self._pages) // _PAGES_IN_RUN), len(unread))):
            page = unread.popleft()
            self._file.seek(page.offset)
            self._held.append(pl.read_ipc_stream(io.BytesIO(self._file.read(page.size))))
        posts = self._sort_held()
        if unread:
            time, tie = posts["time"], posts["tie"]
            ready = int(((time < unread[0].time) | ((time == unread[0].time) & (tie < unread[0].tie))).sum())
            posts, self._held = posts.head(ready), [posts.slice(ready)]
        return posts.drop("time", "tie")
