"""What `analyze` would make of some posts, in memory and with no files written."""

from dataclasses import dataclass

import polars as pl

from facetwatch.analysis import Analysis
from facetwatch.config import Settings
from facetwatch.engine.replay import Replay
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import load_encoder
from facetwatch.posts.intake import OnProgress
from facetwatch.posts.spool import Spool
from facetwatch.records import Keyword
from facetwatch.store import Store

MOST_SEEDS, SEED_PROBABILITY = 5, 0.9


@dataclass(frozen=True)
class Trial:
    tagged: pl.DataFrame  # A row for each post, in the order given.
    keywords: list[Keyword]

    @property
    def seeds(self) -> list[str]:
        """The commonest of the keywords that are nearly certain. A wrong seed is trusted, so few are offered."""
        found = [keyword for keyword in self.keywords if keyword.posts and keyword.origin not in ("seed", "pin")]
        return [keyword.term for keyword in found if keyword.probability >= SEED_PROBABILITY][:MOST_SEEDS]


def run_trial(posts: pl.DataFrame, settings: Settings, on_progress: OnProgress) -> Trial:
    """`settings` hold one product. The posts go in without their fields."""
    on_progress("Learning keywords", 0, None)
    store, steps = Store.in_memory(), []
    learner = Learner(load_encoder(settings.learning.encoder_folder), settings.learning)
    with Spool() as spool:
        spool.add(posts.with_columns(record=pl.int_range(pl.len()), fields=pl.lit(None, pl.String)))
        for tagged in Replay(spool, settings, store, learner).run():
            steps.append(tagged)
            on_progress("Tagging", sum(map(len, steps)), len(posts))
    return Trial(pl.concat(steps).sort("record"), Analysis(settings, store).keywords())
