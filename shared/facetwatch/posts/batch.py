"""The batch of posts that every reader yields, whatever the format and wherever it came from."""

from dataclasses import dataclass

import polars as pl

POST_SCHEMA = pl.Schema(
    {
        "record": pl.Int64(),  # The index of the record it came from. One record may hold a page of posts.
        "id": pl.String(),  # Never null: a post without one is named for where it was read.
        "text": pl.String(),  # Whole, entities decoded, contact details masked. Empty for a delete.
        "created_at": pl.Datetime("ms", "UTC"),
        "author": pl.String(),
        "link": pl.String(),  # http(s) only.
        "fields": pl.String(),  # The user's named fields, as a JSON object of strings.
        "repost": pl.Boolean(),
        "deleted": pl.Boolean(),  # Not a post: the source says that the post with this id is gone.
    }
)


@dataclass(frozen=True)
class Rejection:
    """A record that could not be read."""

    index: int
    where: str
    reason: str
    record: str  # Masked, and cut short if long.


@dataclass(frozen=True)
class Batch:
    posts: pl.DataFrame
    rejected: list[Rejection]
