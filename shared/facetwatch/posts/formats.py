"""Tell a file's format from its content and its name, and cut it into drafts."""

import io
from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from xxhash import xxh32_hexdigest

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.columns import Columns, find_columns
from facetwatch.posts.decoding import NOT_TEXT, UNDECODED
from facetwatch.posts.delimited import find_delimiter, split_rows
from facetwatch.posts.draft import Draft, Origin
from facetwatch.posts.json_files import has_a_record_a_line, looks_like_json, split_values
from facetwatch.posts.limits import Limits
from facetwatch.posts.networks import parser_for
from facetwatch.posts.networks.post import Json
from facetwatch.posts.streams import DAMAGE, Stream, bounded_lines
from facetwatch.posts.tables import Header, UnreadableRow, name_rows, show_cells
from facetwatch.posts.workbooks import read_sheets

BATCH_RECORDS = 10_000
_BATCH_CHARS = 8 << 20
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_MARKS = {
    b"%PDF-": "PDF",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\xfd7zXZ": "xz",
    b"BZh91AY": "bzip2",
    b"7z\xbc\xaf": "7z",
}
_FORMATS = "Give CSV, TSV, Excel, JSON, JSON Lines, Parquet or plain text, gzipped or not."

Record = TypeVar("Record")
Row = Json | UnreadableRow


def read_drafts(stream: Stream, settings: InputSettings, limits: Limits) -> Iterator[Draft]:
    cutter = _Cutter(stream.name, settings, limits)
    if stream.head.startswith(b"PAR1"):
        return _parquet(stream.whole(), cutter)
    if stream.head.startswith(_WORKBOOK_MARKS):
        return _workbook(stream.whole(), cutter)
    if other := next((name for mark, name in _OTHER_MARKS.items() if stream.head.startswith(mark)), None):
        raise FacetwatchError(f"{stream.name} is a {other} file. {_FORMATS}")
    return _text(stream, cutter)


def _text(stream: Stream, cutter: "_Cutter") -> Iterator[Draft]:
    settings, limits = cutter.settings, cutter.limits
    start, text = stream.text(settings.encoding)
    lines = bounded_lines(text, limits.record_bytes)
    if looks_like_json(start) or stream.suffix in _JSON_SUFFIXES:
        if has_a_record_a_line(start):
            return cutter.json("line", enumerate(lines, 1))
        return cutter.json("item", split_values(text, limits.record_bytes))
    if sum(map(start.count, "\0\1\2\3\4\5\6")) > max(len(start) // 200, 1) and "\0" * 64 not in start.lstrip("\0")[64:]:
        raise FacetwatchError(f"{stream.name} is not text. {_FORMATS}")
    if found := find_delimiter(start, settings, limits):
        delimiter, header = found
        alone = header.columns.text and header.names == [header.columns.text] and header.number == 1
        if stream.suffix in _TABLE_SUFFIXES or header.columns.found > 1 or settings.text_column or alone:
            rows = split_rows(lines, delimiter if len(header.names) > 1 else "\0", limits)
            return cutter.table("line", header, rows)
    posts = ((number, _line_as_row(line, limits)) for number, line in enumerate(lines, 1) if not line.isspace())
    return cutter.rows("line", posts, Columns(text="text"))


def _line_as_row(line: str, limits: Limits) -> Row:
    if len(line) > limits.record_bytes:
        return UnreadableRow(limits.too_large, line[:10_000])
    return UnreadableRow(NOT_TEXT, line) if UNDECODED.search(line) else {"text": line.strip()}


def _workbook(content: Path | io.BytesIO, cutter: "_Cutter") -> Iterator[Draft]:
    for title, header, rows in read_sheets(content, cutter.name, cutter.settings):
        yield from cutter.table(f"{title} row", header, rows)


def _parquet(content: Path | io.BytesIO, cutter: "_Cutter") -> Iterator[Draft]:
    try:
        table = pl.scan_parquet(content.absolute() if isinstance(content, Path) else content, glob=False)
        schema = table.collect_schema()
        columns = None
        if not any(dtype.is_nested() for dtype in schema.dtypes()) and not parser_for(schema):
            columns = find_columns(schema, cutter.settings)
            Header(0, schema.names(), columns).check(cutter.name, cutter.settings)
            table = table.select(name for name in schema if name in columns.names)
        table = table.with_columns(pl.selectors.datetime().dt.to_string("iso:strict"))
        frames = table.collect_batches(chunk_size=BATCH_RECORDS)
        yield from cutter.rows("row", enumerate((row for frame in frames for row in frame.to_dicts()), 1), columns)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OverflowError, ValueError) as error:
        raise FacetwatchError(f"Cannot read {cutter.name} as Parquet: {str(error).splitlines()[0]}.") from error


class _Cutter:
    """Cuts one file's numbered records into drafts."""

    def __init__(self, name: str, settings: InputSettings, limits: Limits) -> None:
        self.name, self.settings, self.limits = name, settings, limits

    def json(self, unit: str, values: Iterable[tuple[int, str]]) -> Iterator[Draft]:
        for draft, records in self._cut(unit, values, size=len, show=str):
            draft.add_json(records)
            yield draft

    def table(self, unit: str, header: Header, rows: Iterable[tuple[int, Any]]) -> Iterator[Draft]:
        header.check(self.name, self.settings)
        return self.rows(unit, name_rows(rows, header), header.columns)

    def rows(self, unit: str, rows: Iterable[tuple[int, Row]], columns: Columns | None) -> Iterator[Draft]:
        for draft, records in self._cut(unit, rows, size=_row_chars, show=_show_row):
            draft.add_rows(records, columns)
            yield draft

    def _cut(
        self,
        unit: str,
        numbered: Iterable[tuple[int, Record]],
        size: Callable[[Record], int],
        show: Callable[[Record], str],
    ) -> Iterator[tuple[Draft, list[Record]]]:
        numbers: list[int] = []
        records: list[Record] = []
        chars = number = 0
        damage = None
        try:
            for number, record in numbered:
                numbers.append(number)
                records.append(record)
                chars += size(record)
                if chars > _BATCH_CHARS or len(records) == BATCH_RECORDS:
                    yield self._draft(unit, numbers, records, show), records
                    numbers, records, chars = [], [], 0
        except DAMAGE as error:
            damage = f"the file is damaged or cut short here, and the rest cannot be read: {error}"
        if records:
            yield self._draft(unit, numbers, records, show), records
        if damage:
            draft = self._draft(unit, [number + 1], [""], str)
            draft.faults.append((0, damage))
            yield draft, []

    def _draft(self, unit: str, numbers: list[int], records: list[Any], show: Callable[[Any], str]) -> Draft:
        def where(index: int) -> str:
            return f"{self.name} {unit} {numbers[index]}"

        def make_id(index: int) -> str:
            # The digest keeps apart files of one name, and gives the same post the same id when a file is read again.
            digest = xxh32_hexdigest(show(records[index]).encode(errors="replace"))
            return f"{self.name}:{numbers[index]}:{digest}"

        return Draft(self.settings, self.limits, Origin(where, lambda index: show(records[index]), make_id))


def _row_chars(row: Row) -> int:
    if isinstance(row, UnreadableRow):
        return len(row.shown)
    return sum(map(length_hint, row.values()))


def _show_row(row: Row) -> str:
    return row.shown if isinstance(row, UnreadableRow) else show_cells(row.values())
