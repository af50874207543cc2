"""When a model is due to be learned again."""

from dataclasses import dataclass

from facetwatch.counts.tally import Total
from facetwatch.counts.window import Window
from facetwatch.store.findings import Checkpoint

FIRST_POSTS = 50  # Until there are this many, the seeds and documents are the better guide.
SETTLED_POSTS = 3000  # About as many as a learning reads.


@dataclass(frozen=True)
class Schedule:
    every_minutes: float
    new_share: float  # Enough is new when there is this much of the last sample again,
    new_posts: int  # or this many posts.

    def due(self, checkpoint: Checkpoint, window: Window, clock: int) -> bool:
        posts = int(window.terms.count(Total.COUNTED, 0, clock + 1))
        if checkpoint.learned_at is None:
            return posts >= FIRST_POSTS
        if checkpoint.learned_from_posts < SETTLED_POSTS and posts >= 2 * max(checkpoint.counted_posts, FIRST_POSTS):
            return True  # A young model does not wait.
        since_learning = int(window.terms.count(Total.COUNTED, checkpoint.learned_at + 1, clock + 1))
        new = max(since_learning, posts - checkpoint.counted_posts)
        enough = max(1, min(self.new_posts, self.new_share * checkpoint.learned_from_posts))
        return clock - checkpoint.learned_at >= self.every_minutes and new >= enough
