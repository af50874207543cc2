"""Read several files into one spool, and say how it went."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.batch import Rejection
from facetwatch.posts.files import read_file
from facetwatch.posts.spool import Spool

# The stage, how many posts it has done, and how many it will do if that is known.
OnProgress = Callable[[str, int, int | None], None]


@dataclass
class Intake:
    posts: int = 0
    rejected: int = 0
    first_rejection: Rejection | None = None

    def read(
        self, files: Iterable[Path], settings: InputSettings, spool: Spool, on_progress: OnProgress
    ) -> Iterator[list[Rejection]]:
        """Fill the spool, and yield what could not be read."""
        for batch in (batch for path in files for batch in read_file(path, settings)):
            spool.add(batch.posts)
            self.posts += len(batch.posts) - int(batch.posts["deleted"].sum())
            self.rejected += len(batch.rejected)
            on_progress("Reading", self.posts, None)
            if batch.rejected:
                self.first_rejection = self.first_rejection or batch.rejected[0]
                yield batch.rejected

    def check(self) -> None:
        if self.first_rejection and self.rejected > self.posts:
            raise FacetwatchError(
                f"Most of the input was rejected: {self.rejected:,} records, against {self.posts:,} posts. "
                f"The first, at {self.first_rejection.where}: {self.first_rejection.reason}"
            )
        if not self.posts:
            raise FacetwatchError("The input holds no posts.")
