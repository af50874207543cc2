"""Make a draft into a batch: read its times, decode and mask its text, and reject what cannot be a post."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from operator import itemgetter

import msgspec
import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.posts.batch import POST_SCHEMA, Batch, Rejection
from facetwatch.posts.cells import to_string
from facetwatch.posts.draft import Draft, Origin
from facetwatch.posts.limits import MAX_FIELDS, MAX_ID_CHARS, MAX_LINK_CHARS, MAX_VALUE_CHARS
from facetwatch.posts.markup import MARKUP, as_typed
from facetwatch.posts.masking import disguise_authors, disguise_ids, mask, mask_fields, mask_links, rewrite
from facetwatch.posts.networks.post import Json
from facetwatch.posts.times import parse_times, why_unreadable

_MISSING = ["", "-", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "nan", "NaN", "NaT", "\\N"]
# Many people post under each of these, so they must not look like one account's flood.
_NOBODY = (
    r"(?i)^[\s\[(<*_?-]*(?:|#?n/a|null|none|(?-i:NA|nan|NaN|NaT|\\N)|undefined"
    r"|not (?:provided|specified|available)|no name"
    r"|(?:anonymous|unknown|deleted|removed|redacted|guest)(?:[\s_](?:user|author|customer|account|reviewer))?"
    r"|(?:an? )?(?:google|facebook|instagram|linkedin|amazon|kindle|verified) (?:user|customer|member|buyer)"
    r"|anon|anonyme?|an[oó]nimo|anônimo|anoniem|匿名|amazon[ -]kunde|client d'amazon|cliente (?:de )?amazon"
    r"|ein google-nutzer|un utilisateur de google|un usuario de google|um usuário do google|un utente google"
    r")[\s\])>*_]*$"
)
# Ids that have been through floats. 12.0 can be put right, but 1.76785E+18 stands for many posts.
_FLOAT_ID = r"^[0-9]+(?:\.0|[.,][0-9]+[eE]\+?[0-9]+)$"
_FAULTS_A_RECORD = 500
_SHOWN_CHARS = 1_000
_MASK_MARGIN_CHARS = 400  # Mask before cutting, or a cut could leave most of an address readable.
_HIDING_ESCAPE = re.compile(r"\\u((?![dD][89a-fA-F])[0-9a-fA-F]{4})|\\[nrt]")


def _present(name: str) -> pl.Expr:
    value = pl.col(name).str.strip_chars()
    return pl.when(~value.is_in(_MISSING)).then(value).alias(name)


_AUTHOR, _LINK = pl.col("author").str.strip_chars(), pl.col("link").str.strip_chars()
_TIDY = {
    "id": _present("id"),
    "title": _present("title"),
    "time": _present("time"),
    "author": pl.when(~_AUTHOR.str.contains(_NOBODY)).then(_AUTHOR.str.head(MAX_VALUE_CHARS)),
    "link": pl.when(_LINK.str.contains(r"^(?i-u:https?)://\S+$"), _LINK.str.len_bytes() <= MAX_LINK_CHARS).then(_LINK),
}


def clean(draft: Draft, settings: InputSettings, *, timed: bool = True, stock_titles: Sequence[str] = ()) -> Batch:
    """The draft's posts and rejections. Unless `timed`, a time that cannot be read is left out without complaint."""
    posts = draft.frame
    if stock_titles:
        idle = pl.col("title").is_in(stock_titles) & pl.col("text").str.contains(r"\S").fill_null(False)
        posts = posts.with_columns(title=pl.when(~idle).then("title"))
    posts = posts.with_columns(**{name: tidy for name, tidy in _TIDY.items() if posts[name].null_count() < len(posts)})
    posts = posts.with_columns(
        text=_whole_text(posts, draft.limits.text_chars),
        created_at=parse_times(posts["time"], settings),
        fields=_encode(draft.fields()),
    )
    faults = list(draft.faults)
    if (faulty := posts.select(_fault(draft.limits.text_chars, timed=timed)).to_series()).null_count() < len(posts):
        for index, time, reason in posts.select("record", "time", faulty).drop_nulls(faulty.name).iter_rows():
            faults.append((index, reason or why_unreadable(time, settings)))
        posts = posts.filter(faulty.is_null())
    text = mask(posts["text"])
    posts = posts.with_columns(
        id=_ids(posts, draft.origin),
        text=pl.when("deleted").then(pl.lit("")).otherwise(text),
        created_at=pl.col("created_at").cast(POST_SCHEMA["created_at"]),
        author=disguise_authors(posts["author"]),
        link=mask_links(posts["link"]),
        repost=pl.col("repost") | (~pl.col("deleted") & pl.lit(text).str.contains(r"^RT @[A-Za-z0-9_]+:")),
    )
    return Batch(posts[POST_SCHEMA.names()], _rejections(list(_abridged(faults)), draft.origin))


def _whole_text(posts: pl.DataFrame, most_chars: int) -> pl.Expr | pl.Series:
    """What the author typed, under its title unless it begins with that."""

    def typed(written: pl.Series) -> pl.Series:
        marked_up = written.str.contains(MARKUP) & ~posts["decoded"] & (written.str.len_chars() <= most_chars)
        return rewrite(written, marked_up, as_typed)

    text = typed(posts["text"])
    if not posts["title"].count():
        return text
    body, title = pl.lit(text), pl.lit(typed(posts["title"]))
    adds = ~body.str.starts_with(title.str.strip_chars_end(".…")).fill_null(False)
    parts = pl.when(adds).then(title), pl.when(body.str.contains(r"\S")).then(body)
    return pl.concat_str(parts, separator="\n", ignore_nulls=True)


@cache
def _fault(text_chars: int, *, timed: bool) -> pl.Expr:
    """Why a row is no post, or null. The reason is empty for a bad time, which takes a closer look to explain."""
    text, deleted = pl.col("text"), pl.col("deleted")
    return (
        pl.when(deleted & pl.col("id").is_null())
        .then(pl.lit("a delete needs the id of its post"))
        .when(~deleted & ~text.str.contains(r"\S").fill_null(False))
        .then(pl.lit("the text is empty"))
        .when(text.str.len_chars() > text_chars)
        .then(pl.lit(f"the text is longer than {text_chars:,} characters"))
        .when(pl.col("id").str.len_chars() > MAX_ID_CHARS)
        .then(pl.lit(f"the id is longer than {MAX_ID_CHARS:,} characters; name the right column with --id-column"))
        .when(pl.lit(timed) & ~deleted & pl.col("time").is_not_null() & pl.col("created_at").is_null())
        .then(pl.lit(""))
        .alias("fault")
    )


def _ids(posts: pl.DataFrame, origin: Origin) -> pl.Series:
    ids = disguise_ids(posts["id"])
    if not ids.has_nulls() and not ids.str.contains(_FLOAT_ID).any():
        return ids
    ids = ids.str.replace(r"^([0-9]+)\.0$", "$1")
    rows = ids.str.contains(_FLOAT_ID).fill_null(True).arg_true()
    records = posts["record"].gather(rows)
    if records.n_unique() == len(records):
        return ids.scatter(rows, pl.Series(map(origin.make_id, records.to_list()), dtype=pl.String))
    names = {index: origin.make_id(index) for index in records.unique()}
    places = records.to_frame().select(pl.int_range(1, pl.len() + 1).over("record")).to_series()
    made = [names[index] + (f"#{place}" if place > 1 else "") for index, place in zip(records, places, strict=True)]
    return ids.scatter(rows, pl.Series(made))


def _encode(fields: list[Json] | None) -> pl.Series | pl.Expr:
    """Each post's fields as a JSON object of masked strings. Few are distinct, so each is cleaned once."""
    if fields is None:
        return pl.lit(None, pl.String)
    written = [
        tuple(
            [
                (name, value if type(value) is str else to_string(value))
                for name, value in islice(own.items(), MAX_FIELDS)
            ]
        )
        for own in fields
    ]
    distinct = set(written)
    pairs = list({pair for own in distinct for pair in own if pair[1]})
    starts = [(value or "").strip()[: MAX_VALUE_CHARS + _MASK_MARGIN_CHARS] for _, value in pairs]
    masked = zip(pairs, mask_fields([name for name, _ in pairs], starts), strict=True)
    cleaned = {pair: safe[:MAX_VALUE_CHARS] for pair, safe in masked if safe}
    kept = {own: {pair[0][:MAX_VALUE_CHARS]: cleaned[pair] for pair in own if pair in cleaned} for own in distinct}
    encoded = {own: msgspec.json.encode(safe).decode() for own, safe in kept.items() if safe}
    return pl.Series([encoded.get(own) for own in written], dtype=pl.String)


def _abridged(faults: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The faults in order. Each will quote its record, so a record with a million bad items must not give a million."""
    for index, own in groupby(sorted(faults), key=itemgetter(0)):
        every = list(own)
        yield from every[:_FAULTS_A_RECORD]
        if (more := len(every) - _FAULTS_A_RECORD) > 0:
            yield index, f"{more:,} more items of this record were rejected"


def _rejections(faults: list[tuple[int, str]], origin: Origin) -> list[Rejection]:
    if not faults:
        return []
    reasons = _mask_and_cut([reason for _, reason in faults])
    indexes = list({index for index, _ in faults})
    shown = dict(zip(indexes, _mask_and_cut([_legible(origin.show(i)) for i in indexes]), strict=True))
    return [Rejection(i, origin.where(i), reason, shown[i]) for (i, _), reason in zip(faults, reasons, strict=True)]


def _legible(record: bytes | str) -> str:
    """The start of a record, without the escapes, markup and NUL bytes that would hide a detail from the mask."""
    start = record[: 6 * (_SHOWN_CHARS + _MASK_MARGIN_CHARS)]
    text = (start.encode(errors="replace") if isinstance(start, str) else start).decode(errors="replace")
    text = _HIDING_ESCAPE.sub(lambda escape: chr(int(escape[1] or "20", 16)), text.replace("\0", ""))
    return as_typed(text).strip()


def _mask_and_cut(texts: list[str]) -> list[str]:
    starts = pl.Series([text[: _SHOWN_CHARS + _MASK_MARGIN_CHARS] for text in texts], dtype=pl.String)
    return mask(starts).str.head(_SHOWN_CHARS).to_list()
