"""Tagged posts and rejections as JSON: the same in files and on Kafka."""

from collections.abc import Sequence

import msgspec
import polars as pl

from facetwatch.posts.batch import Rejection


def tagged_lines(tagged: pl.DataFrame) -> pl.Series:
    created_at = pl.col("created_at").dt.replace_time_zone(None).cast(pl.String)
    post = pl.struct(
        "id",
        "product",
        (created_at.str.replace(" ", "T", literal=True).str.strip_suffix(".000") + "Z"),
        "text",
        "feature_related",
        pl.col("score").round(3),
        "features",
        "complaint",
        "counted",
        "model",
        "author",
        "link",
    ).struct.json_encode()
    # The user's fields are JSON already.
    line = pl.concat_str(
        post.str.strip_suffix("}"), pl.lit(',"fields":'), pl.col("fields").fill_null("{}"), pl.lit("}")
    )
    return tagged.select(line).to_series()


def rejected_lines(rejected: Sequence[Rejection]) -> list[bytes]:
    return [msgspec.json.encode({"where": each.where, "why": each.reason, "record": each.record}) for each in rejected]
