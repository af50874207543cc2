"""The sample of counted posts. Those whose ids hash lowest are kept, so samples merge alike in any order."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from facetwatch.minutes import HOUR

SAMPLE_SCHEMA = pl.Schema(
    {
        "id": pl.String(),
        "text": pl.String(),
        "created_at": pl.Datetime("ms", "UTC"),
        "link": pl.String(),
        "fields": pl.String(),
        "features": pl.List(pl.String),  # As tagged at the time.
        "complaint": pl.Boolean(),
        "watched": pl.Boolean(),
        "minute": pl.Int64(),
        "rank": pl.UInt64(),  # The hash of the id.
        "author": pl.UInt64(),  # A hash: names are not stored.
        "fingerprint": pl.UInt64(),
        "uniform": pl.Boolean(),  # Among its hour's lowest ranks, rather than kept as an example of something.
    }
)


@dataclass(frozen=True)
class Quota:
    """How many posts to keep: of each hour, and in each period of all posts, of each feature and of the watch list."""

    hour: int
    period_minutes: int
    period: int
    feature: int
    watched: int


OPEN_QUOTA = Quota(hour=5000, period_minutes=1, period=200, feature=2, watched=20)
CLOSED_QUOTA = Quota(hour=2000, period_minutes=HOUR, period=0, feature=5, watched=100)


def concat(samples: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(schema=SAMPLE_SCHEMA), *samples], rechunk=True)


def choose(posts: pl.DataFrame, quota: Quota) -> pl.DataFrame:
    """The posts within the quota, lowest rank first."""
    if len(posts) <= quota.period:
        return posts.sort("rank", "minute")
    place, period = pl.int_range(pl.len()), pl.col("minute") // quota.period_minutes
    ranked = posts.sort("rank", "minute")
    examples = (
        ranked.select("features", row=place, period=period)
        .explode("features", empty_as_null=False)
        .filter(place.over("period", "features") < quota.feature)["row"]
    )
    return ranked.with_columns(pl.col("uniform") & (place.over(pl.col("minute") // HOUR) < quota.hour)).filter(
        pl.col("uniform")
        | (place.over(period) < quota.period)
        | (pl.col("watched") & (pl.col("watched").cum_sum().over(period) <= quota.watched))
        | place.is_in(examples.implode())
    )


def to_bytes(sample: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    sample.write_ipc_stream(buffer, compression="lz4", compat_level=pl.CompatLevel.oldest())
    return buffer.getvalue()


def from_bytes(data: bytes) -> pl.DataFrame:
    return pl.read_ipc_stream(data)
