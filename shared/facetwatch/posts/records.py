"""Posts as the values of Kafka records."""

from collections.abc import Callable, Sequence

import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.posts.batch import Batch
from facetwatch.posts.cleaning import clean
from facetwatch.posts.draft import OWN_MARK, Draft, Origin
from facetwatch.posts.limits import POSTS


def read_records(values: Sequence[bytes | None], settings: InputSettings, where: Callable[[int], str]) -> Batch:
    """Read JSON records of any recognised format. Bad data is rejected, never raised; None is a tombstone.

    `where` names the record at an index, for a rejection or for the id of a post that has none.

    >>> batch = read_records([b'{"text": "R&amp;D"}', b"{"], InputSettings(), "offset {}".format)
    >>> batch.posts.select("id", "text").rows(), [rejection.where for rejection in batch.rejected]
    ([('offset 0', 'R&D')], ['offset 1'])
    """
    draft = Draft(settings, POSTS, Origin(where, show=lambda index: values[index] or b"", make_id=where))
    draft.add_json(values)
    return clean(draft, settings)


def write_records(posts: pl.DataFrame) -> list[bytes]:
    """A plain JSON record for each post, marked so that `read_records` gives it back as it is under any settings."""
    plain = pl.struct(
        pl.lit(True).alias(OWN_MARK),
        "id",
        "text",
        pl.col("created_at").dt.to_string("%Y-%m-%dT%H:%M:%S%.3fZ"),
        "author",
        "link",
        "repost",
        "deleted",
    ).struct.json_encode()
    ending = pl.concat_str(pl.lit(',"fields":'), "fields", pl.lit("}")).fill_null("}")
    return posts.select((plain.str.strip_suffix("}") + ending).cast(pl.Binary)).to_series().to_list()
