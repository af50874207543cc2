"""Gather decoded records of any format into columns of strings, which `cleaning` makes into posts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.posts.cells import look_up, to_string, to_strings
from facetwatch.posts.columns import Columns, find_columns, named_columns, no_text_column
from facetwatch.posts.decoding import SMALL_BYTES, decode_json, decode_strictly
from facetwatch.posts.limits import Limits, RecordError
from facetwatch.posts.networks import Parser, parser_for, x
from facetwatch.posts.networks.post import MALFORMED, Json

OWN_MARK = "facetwatch"  # The key that marks a record from `write_records`, whose text is already decoded.
_OWN = Columns(text="text", time="created_at", id="id", author="author", link="link")
_BARE = Columns(text="text")
_MAX_WRAPPERS = 3


@dataclass(frozen=True)
class Origin:
    """How to speak of a record, given its index. Called only for the records that need it."""

    where: Callable[[int], str]
    show: Callable[[int], bytes | str]
    make_id: Callable[[int], str]


class Draft:
    """The records of one batch. Records with the same keys share one search for their columns."""

    def __init__(self, settings: InputSettings, limits: Limits, origin: Origin) -> None:
        self.settings, self.limits, self.origin = settings, limits, origin
        self.faults: list[tuple[int, str]] = []
        self._indexes: list[int] = []
        self._records: list[Json] = []
        self._columns: list[Columns] = []
        self._named = named_columns(settings)
        self._paths = [name for name in (*self._named.values(), *settings.fields) if "." in name]
        self._plain: dict[tuple[str, ...], Columns] = {}  # Keys that need nothing but a look-up of their columns.
        self._layouts: dict[tuple[str, ...], Columns | Parser] = {}

    def add_json(self, values: Sequence[bytes | str | None]) -> None:
        # The hot path: a small, valid record with keys that have been seen before stays inside this loop.
        plain, indexes, records, columns = self._plain, self._indexes, self._records, self._columns
        for index, value in enumerate(values):
            if value is None:
                continue
            try:
                record = decode_strictly(value) if len(value) <= SMALL_BYTES else None
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                record = None
            if type(record) is dict and (known := plain.get(tuple(record))):
                indexes.append(index)
                records.append(record)
                columns.append(known)
                continue
            try:
                if (record := record or decode_json(value, self.limits)) is not None:
                    self._add(index, record)
            except RecordError as error:
                self.faults.append((index, str(error)))

    def add_rows(self, rows: Iterable[Json | RecordError], columns: Columns | None = None) -> None:
        """Add rows that are already decoded: a table's, with its columns, or ones that may be nested."""
        for index, row in enumerate(rows):
            if isinstance(row, RecordError):
                self.faults.append((index, str(row)))
            elif columns:
                self._keep(index, row, columns)
            else:
                self._add(index, row)

    @cached_property
    def frame(self) -> pl.DataFrame:
        """A row for each post, as written."""
        return pl.DataFrame(
            [
                pl.Series("record", self._indexes, pl.Int64),
                *map(self._column, ("id", "text", "title", "author", "link")),
                to_strings("time", self._times()),
                self._own_flags("repost"),
                self._own_flags("deleted"),
                self._own_flags(OWN_MARK).alias("decoded"),
            ]
        )

    def fields(self) -> list[Json] | None:
        """Each post's named fields, or None if there are none at all."""
        if not self.settings.fields and not (_OWN in self._in_use and any("fields" in r for r in self._records)):
            return None
        return [
            (own if isinstance(own := record.get("fields"), dict) else {})
            if columns is _OWN
            else {field: record.get(name) for field, name in columns.fields}
            for record, columns in zip(self._records, self._columns, strict=True)
        ]

    def _add(self, index: int, record: Any, wrappers: int = 0) -> None:
        if isinstance(record, list) and wrappers < _MAX_WRAPPERS:
            for item in record:
                self._add(index, item, wrappers + 1)
        elif isinstance(record, str):
            self._keep(index, {"text": record}, _BARE)
        elif not isinstance(record, dict):
            self.faults.append((index, 'not a post: expected a JSON object such as {"text": "..."}'))
        elif not isinstance(layout := self._layout(record), Columns):
            self._add_network(index, record, layout, wrappers)
        elif layout is not _OWN and (rows := _rows_of_columns(record, layout)):
            self._add(index, rows, wrappers)
        elif layout.text and not self._is_wrapper(record, layout, wrappers):
            self._keep(index, record, layout)
            if layout is _OWN or not self._paths:
                self._plain[tuple(record)] = layout
        elif not layout.text and record.get("deleted") is True and layout.id:
            self._keep(index, {OWN_MARK: True, "id": record[layout.id], "deleted": True}, _OWN)
        else:
            self._unwrap(index, record, wrappers)

    def _layout(self, record: Json) -> Columns | Parser:
        record.update({path: value for path in self._paths if (value := look_up(record, path)) is not None})
        keys = tuple(record)
        if keys not in self._layouts:
            columns = _OWN if OWN_MARK in record else find_columns(keys, self.settings)
            chosen = columns is _OWN or ("text" in self._named and columns.text not in (None, "text", "full_text"))
            self._layouts[keys] = columns if chosen else parser_for(record) or columns
        return self._layouts[keys]

    def _is_wrapper(self, record: Json, columns: Columns, wrappers: int) -> bool:
        """Whether a usual name for the text misleads, as in {"tweet": {...}} or {"message": "ok", "posts": [...]}."""
        if columns is _OWN:
            return False
        lists = [value for value in record.values() if isinstance(value, list)] if columns.found == 1 else []
        return any(self._holds_posts(value, wrappers + 1) for value in (record[columns.text or ""], *lists))

    def _add_network(self, index: int, record: Json, parse: Parser, wrappers: int) -> None:
        if parse is x.parse and x.is_envelope_of_others(record):
            return self._unwrap(index, {"data": record["data"]}, wrappers)
        try:
            for post in parse(record):
                own = post._asdict() | {OWN_MARK: True}
                if self.settings.fields and post.source:
                    own["fields"] = {field: look_up(post.source, field) for field in self.settings.fields}
                self._keep(index, own, _OWN)
        except MALFORMED as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else "a value has the wrong type"
            self.faults.append(
                (index, f"looks like a record from {parse.__module__.split('.')[-1].title()}, but {fault}")
            )
        return None

    def _unwrap(self, index: int, record: Json, wrappers: int) -> None:
        """Look inside {"reviews": [...]} or {"payload": {...}}, if just one of its values holds posts."""
        inside = [value for value in record.values() if self._holds_posts(value, wrappers + 1)]
        if len(inside) != 1:
            self.faults.append((index, no_text_column(record, self.settings)))
        elif isinstance(post := inside[0], dict) and isinstance(self._layout(post), Columns):
            text = find_columns(record, self.settings).text
            envelope = {key: value for key, value in record.items() if value is not post and key != text}
            self._add(index, envelope | post, wrappers + 1)
        else:
            self._add(index, post, wrappers + 1)

    def _holds_posts(self, value: Any, wrappers: int) -> bool:
        first = value[0] if isinstance(value, list) and value else value
        if not isinstance(first, dict) or wrappers > _MAX_WRAPPERS:
            return False
        layout = self._layout(first)
        if not isinstance(layout, Columns) or layout.text:
            return True
        return any(self._holds_posts(inner, wrappers + 1) for inner in first.values())

    def _keep(self, index: int, record: Json, columns: Columns) -> None:
        self._indexes.append(index)
        self._records.append(record)
        self._columns.append(columns)

    @cached_property
    def _in_use(self) -> set[Columns]:
        return set(self._columns)

    def _column(self, role: str) -> pl.Series:
        if not any(getattr(columns, role) for columns in self._in_use):
            return pl.Series(role, dtype=pl.String).clear(len(self._records))
        return to_strings(role, self._values(role))

    def _values(self, role: str) -> list[Any]:
        names = {columns: getattr(columns, role) for columns in self._in_use}
        if len(distinct := set(names.values())) == 1:
            name = distinct.pop()
            return [record.get(name) for record in self._records]
        return [record.get(names[columns]) for record, columns in zip(self._records, self._columns, strict=True)]

    def _times(self) -> list[Any]:
        if not any(columns.clock for columns in self._in_use):
            return self._values("time")
        return list(map(_join_clock, self._values("time"), self._values("clock")))

    def _own_flags(self, key: str) -> pl.Series:
        if _OWN not in self._in_use:
            return pl.Series(key, [False]).new_from_index(0, len(self._records))
        flags = np.array([record.get(key) is True for record in self._records])
        return pl.Series(key, flags if len(self._in_use) == 1 else flags & [c is _OWN for c in self._columns])


def _rows_of_columns(record: Json, columns: Columns) -> list[Json]:
    """The rows of {"text": {"0": "a", "1": "b"}, ...}, which is how pandas writes a table unless told otherwise."""
    texts = record.get(columns.text or "")
    if not (isinstance(texts, dict) and all(map(str.isdigit, texts))):
        return []
    if not all(isinstance(column, dict) and len(column) == len(texts) for column in record.values()):
        return []
    return [{name: column.get(row) for name, column in record.items()} for row in texts]


def _join_clock(day: Any, clock: Any) -> str | None:
    day, clock = (to_string(day) or "").removesuffix("T00:00:00"), to_string(clock) or ""
    return f"{day} {clock}" if day and ":" in clock and ":" not in day else day
