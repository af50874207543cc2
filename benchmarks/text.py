"""Posts for measuring, made from the real text in some files."""

import argparse
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.posts.files import read_file

START = datetime(2025, 3, 3, tzinfo=UTC)


def text_parser(benchmark: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{benchmark}", description="See docs/performance.md.")
    parser.add_argument("files", metavar="TEXT", nargs="+", type=Path, help="real posts, in any format that we read")
    return parser


def read_texts(files: Sequence[Path]) -> pl.Series:
    """Shuffled, so that any stretch stands for the whole."""
    batches = (batch for path in files for batch in read_file(path, InputSettings()))
    return pl.concat([batch.posts["text"] for batch in batches]).shuffle(seed=0)


def make_records(texts: pl.Series, first: int, count: int, per_second: float, growing: bool = False) -> list[bytes]:
    """JSON posts, numbered from `first`, each with an author of its own.

    A text that comes round again gains a word for its lap, or it would be a copy, which costs less to count. With
    `growing` it gains a word that no other post has.
    """
    number = pl.int_range(first, first + count)
    mark = number if growing else number // len(texts)
    post = pl.struct(
        id=(number + 10**17).cast(pl.String),
        text=pl.format("{} {}", _word(mark), pl.lit(texts).gather(number % len(texts))),
        created_at=(START + (number / per_second * 1000).cast(pl.Int64) * timedelta(milliseconds=1)).dt.to_string(
            "%Y-%m-%dT%H:%M:%S%.3fZ"
        ),
        author=_word(number),
    )
    return pl.select(post.struct.json_encode().cast(pl.Binary)).to_series().to_list()


def _word(number: pl.Expr) -> pl.Expr:
    """In two parts, since seven digits in a row would be examined as a phone number."""
    return pl.format("w{}x{}", number // 1000, number % 1000)
