"""Read a file of posts in any supported format, in batches of bounded size."""

import logging
from collections.abc import Iterator
from pathlib import Path

import msgspec
import polars as pl

from facetwatch.config.inputs import DateOrder, InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.batch import Batch
from facetwatch.posts.cleaning import clean
from facetwatch.posts.columns import NO_COLUMN
from facetwatch.posts.draft import Draft
from facetwatch.posts.formats import read_drafts
from facetwatch.posts.limits import DOCUMENTS, POSTS
from facetwatch.posts.streams import open_stream
from facetwatch.posts.times import date_orders, why_unreadable

_LOOK_AHEAD_POSTS = 200_000
_TELLING_TEXTS = 20
_STOCK_SHARE = 0.05

log = logging.getLogger(__name__)


def read_file(path: Path, settings: InputSettings, *, expect_fields: bool = True) -> Iterator[Batch]:
    """The posts of a file, or of standard input for "-". A fault of the whole file raises FacetwatchError."""
    with open_stream(path) as stream:
        unseen = set(settings.fields if expect_fields else ())
        dated, stock_titles = False, []
        for number, (draft, order) in enumerate(_with_date_order(read_drafts(stream, settings, POSTS), settings)):
            if number == 0 and not settings.title_column:
                stock_titles = _stock_titles(draft.frame["title"], stream.name)
            batch = clean(draft, settings.model_copy(update={"date_order": order}), stock_titles=stock_titles)
            if number == 0:
                _warn_of_repeats(batch.posts.filter(deleted=False), stream.name)
            if unseen:
                unseen.difference_update(*map(msgspec.json.decode, batch.posts["fields"].drop_nulls().unique()))
            dated = dated or bool(batch.posts["created_at"].count())
            yield batch
        if not dated and settings.time_column and settings.time_column != NO_COLUMN:
            unseen.add(settings.time_column)
        for name in sorted(unseen):
            log.warning('No post in %s has a value for "%s". Is that the name of its column?', stream.name, name)


def read_long_texts(path: Path, settings: InputSettings) -> Iterator[Batch]:
    """As `read_file`, for texts as long as a book, whose times do not matter."""
    with open_stream(path) as stream:
        for draft in read_drafts(stream, settings, DOCUMENTS):
            yield clean(draft, settings, timed=False)


def _stock_titles(titles: pl.Series, file_name: str) -> list[str]:
    """A title that many posts share is a contact form's or a product's, and no author's words."""
    shared = titles.filter(titles.str.contains(r"\S")).value_counts()
    stock = shared.filter(pl.col("count") >= max(_TELLING_TEXTS, _STOCK_SHARE * len(titles)))["title"].to_list()
    if stock:
        log.warning(
            "Many posts in %s have the same title, so it is left out of their text. To keep it, give --title-column.",
            file_name,
        )
    return stock


def _warn_of_repeats(posts: pl.DataFrame, file_name: str) -> None:
    """A help desk's "author" may be the desk, and a review's "id" the product's. Few such posts would be counted."""
    if (texts := posts["text"].n_unique()) < _TELLING_TEXTS:
        return
    repeated = {
        "id": 2 * posts.select("id", "author").n_unique() <= texts,
        "author": 2 * posts["author"].drop_nulls().unique_counts().to_numpy().max(initial=0) > len(posts),
    }
    for role in (role for role, found in repeated.items() if found):
        log.warning(
            "Most posts at the start of %s share their %s with others, so they will be taken for copies or a flood "
            "and not counted. Name another column with --%s-column, or give it as %s.",
            *(file_name, role, role, NO_COLUMN),
        )


def _with_date_order(drafts: Iterator[Draft], settings: InputSettings) -> Iterator[tuple[Draft, DateOrder | None]]:
    """Hold back dates such as 01/02/2024 until one such as 13/02/2024 shows how this file writes them."""
    if settings.date_order or settings.time_format:
        yield from ((draft, settings.date_order) for draft in drafts)
        return
    proved: set[DateOrder] = set()
    held: list[Draft] = []
    doubt = ""
    for draft in drafts:
        orders, unsure = date_orders(draft.frame["time"])
        proved |= orders
        if unsure is not None and not doubt:
            index, time = draft.frame.select("record", "time").row(unsure)
            doubt = f"{draft.origin.where(index)}: {why_unreadable(time, settings)}."
        held.append(draft)
        if doubt and (len(proved) > 1 or (not proved and sum(len(d.frame) for d in held) > _LOOK_AHEAD_POSTS)):
            break
        if proved or not doubt:
            yield from ((ready, min(proved) if len(proved) == 1 else None) for ready in held)
            held.clear()
    if held:
        raise FacetwatchError(doubt + (" The file has dates in both orders." if proved else ""))
