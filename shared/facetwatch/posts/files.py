"""Read a file of posts in any supported format, in batches of bounded size."""

import logging
from collections.abc import Iterator
from pathlib import Path

import msgspec

from facetwatch.config.inputs import DateOrder, InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.batch import Batch
from facetwatch.posts.cleaning import clean
from facetwatch.posts.draft import Draft
from facetwatch.posts.formats import read_drafts
from facetwatch.posts.limits import DOCUMENTS, POSTS
from facetwatch.posts.streams import open_stream
from facetwatch.posts.times import date_orders, why_unreadable

_LOOK_AHEAD_POSTS = 200_000

log = logging.getLogger(__name__)


def read_file(path: Path, settings: InputSettings, *, expect_fields: bool = True) -> Iterator[Batch]:
    """The posts of a file, or of standard input for "-". A fault of the whole file raises FacetwatchError."""
    with open_stream(path) as stream:
        unseen = set(settings.fields if expect_fields else ())
        dated = False
        for draft, order in _with_date_order(read_drafts(stream, settings, POSTS), settings):
            batch = clean(draft, settings.model_copy(update={"date_order": order}))
            if unseen:
                unseen.difference_update(*map(msgspec.json.decode, batch.posts["fields"].drop_nulls().unique()))
            dated = dated or bool(batch.posts["created_at"].count())
            yield batch
        for name in sorted(unseen) + ([settings.time_column] if settings.time_column and not dated else []):
            log.warning('No post in %s has a value for "%s". Is that the name of its column?', stream.name, name)


def read_documents(path: Path, settings: InputSettings) -> Iterator[Batch]:
    """As `read_file`, for texts as long as a book, whose times do not matter."""
    with open_stream(path) as stream:
        for draft in read_drafts(stream, settings, DOCUMENTS):
            yield clean(draft, settings, timed=False)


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
