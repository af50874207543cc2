"""CSV and its kin. A stray quote costs the row that it is in, and not the rows after it."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import islice

from facetwatch.config.inputs import InputSettings
from facetwatch.posts.decoding import NOT_TEXT, UNDECODED
from facetwatch.posts.limits import DOCUMENTS, Limits
from facetwatch.posts.tables import HEADER_SEARCH_ROWS, Header, UnreadableRow, find_header

_DELIMITERS = ",\t;|"
_OPEN_QUOTE = 'a quote is left open or out of place; inside quoted text, write " as ""'

csv.field_size_limit(max(csv.field_size_limit(), DOCUMENTS.record_bytes))


def find_delimiter(start: str, settings: InputSettings, limits: Limits) -> tuple[str, Header] | None:
    """The delimiter that gives the best header, and that header."""
    options = []
    for delimiter in _DELIMITERS:
        rows = islice(split_rows(io.StringIO(start), delimiter, limits), HEADER_SEARCH_ROWS)
        cells = ((number, row) for number, row in rows if not isinstance(row, UnreadableRow))
        if header := find_header(cells, settings):
            options.append((delimiter, header))
    return max(
        options,
        key=lambda option: (option[1].merit, -option[1].number * bool(option[1].columns.found), len(option[1].names)),
        default=None,
    )


def split_rows(lines: Iterator[str], delimiter: str, limits: Limits) -> Iterator[tuple[int, list[str] | UnreadableRow]]:
    """Each row's cells, with the number of the line that it starts on."""
    feed = _Feed(lines, limits)
    number = 1
    while True:
        try:
            for cells in csv.reader(feed.lines(), delimiter=delimiter, strict=True, skipinitialspace=True):
                row = feed.finish_row()
                yield number, cells if _is_text(text := "".join(row)) else UnreadableRow(NOT_TEXT, text)
                number += len(row)
            return
        except csv.Error:
            too_large = feed.too_large
            row = feed.abandon_row()
            text = "".join(row)
            if too_large and len(row) == 1 and len(text) > limits.record_bytes:
                yield number, UnreadableRow(limits.too_large, text[:10_000])
            elif len(row) > 1:
                yield number, UnreadableRow(f"{_OPEN_QUOTE} (the row takes {len(row):,} lines with it)", text)
            else:
                yield number, _take_literally(text, delimiter)
            number += len(row)


def _is_text(text: str) -> bool:
    return text.isascii() or not UNDECODED.search(text)


def _take_literally(line: str, delimiter: str) -> list[str] | UnreadableRow:
    """Tab-separated files often have no quoting at all, and then a quote is part of the text."""
    if not _is_text(line):
        return UnreadableRow(NOT_TEXT, line)
    if delimiter == "\t":
        return line.removesuffix("\n").split("\t")
    if line.count('"') % 2 == 0:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return UnreadableRow(_OPEN_QUOTE, line)


class _Feed:
    """Lines for the csv module, which can be put back when they turn out not to be one row."""

    def __init__(self, lines: Iterator[str], limits: Limits) -> None:
        self._source, self._limit = lines, limits.record_bytes
        self._again: deque[str] = deque()
        self._row: list[str] = []
        self._row_chars = 0
        self._spare_lines = 0  # Each new line earns a few second readings, which keeps the time linear.

    @property
    def too_large(self) -> bool:
        return self._row_chars > self._limit

    def lines(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else self._next_new():
            self._row.append(line)
            self._row_chars += len(line)
            if self._row_chars > self._limit:
                raise csv.Error
            yield line

    def finish_row(self) -> list[str]:
        row, self._row, self._row_chars = self._row, [], 0
        return row

    def abandon_row(self) -> list[str]:
        """The lines that are lost: the first alone, if the others can be read again."""
        row = self.finish_row()
        if len(row) > self._spare_lines:
            return row
        self._spare_lines -= len(row) - 1
        self._again.extendleft(reversed(row[1:]))
        return row[:1]

    def _next_new(self) -> str:
        self._spare_lines += 4
        return next(self._source, "")
