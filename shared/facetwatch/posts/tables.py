"""Find a table's header under any title rows, and give its rows names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.cells import to_string
from facetwatch.posts.columns import NO_COLUMN, Columns, find_columns, named_columns, no_text_column
from facetwatch.posts.limits import RecordError
from facetwatch.posts.masking import mask_text
from facetwatch.posts.networks.post import Json

HEADER_SEARCH_ROWS = 50


class UnreadableRow(RecordError):  # noqa: N818
    def __init__(self, reason: str, shown: str) -> None:
        super().__init__(reason)
        self.shown = shown


@dataclass(frozen=True)
class Header:
    number: int  # Of its line or row, from 1.
    names: list[str]
    columns: Columns

    @property
    def merit(self) -> tuple[int, bool]:
        return self.columns.found + len(self.columns.fields), self.columns.text is not None

    def check(self, file_name: str, settings: InputSettings) -> None:
        """Stop if the text, or a column that the user has named, is not here."""
        if self.columns.text is None:
            raise FacetwatchError(mask_text(f"{file_name} has {no_text_column(self.names, settings)}."))
        for role, name in named_columns(settings).items():
            if getattr(self.columns, role) is None and name != NO_COLUMN:
                found = mask_text(", ".join(filter(None, self.names))[:500])
                raise FacetwatchError(f'{file_name} has no column "{name}" for --{role}-column (found: {found}).')


def find_header(rows: Iterable[tuple[int, Sequence[Any]]], settings: InputSettings) -> Header | None:
    """The row with the most usual column names: of equals, the widest and then the first."""
    headers = []
    for number, cells in rows:
        names = [(to_string(cell) or "").strip("\ufeff \t\n\xa0") for cell in cells]
        if any(names):
            names = _distinct(names)
            headers.append(Header(number, names, find_columns(names, settings)))
    best = max(headers, key=lambda header: header.merit, default=None)
    if best and best.columns.found < 2:
        # One usual name proves little in a row of data, where "comment" may be a value. A header is the first full row.
        width = max(sum(map(bool, header.names)) for header in headers[:10])
        first_full = next(header for header in headers if sum(map(bool, header.names)) == width)
        return best if best.columns.text and best.number <= first_full.number else first_full
    return best


def name_rows(
    rows: Iterable[tuple[int, Sequence[Any] | UnreadableRow]], header: Header
) -> Iterator[tuple[int, Json | UnreadableRow]]:
    """The rows under the header, without blank ones or the repeated headers of files that were joined."""
    names, width = header.names, len(header.names)
    text_name = header.columns.text or ""
    for number, cells in rows:
        if number <= header.number:
            continue
        if isinstance(cells, UnreadableRow):
            yield number, cells
        elif len(cells) > width and any(str(cell).strip() for cell in cells[width:]):
            reason = f"the row has {len(cells)} cells and the header {width}; put quotes around text with a separator"
            yield number, UnreadableRow(reason, show_cells(cells))
        else:
            row = dict(zip(names, cells, strict=False))
            text = row.get(text_name)
            if isinstance(text, str):
                text = row[text_name] = text.strip().strip("\0")
            if text == text_name and (width == 1 or sum(name == cell for name, cell in row.items()) > width // 2):
                continue
            if text or any(str(cell).strip() for cell in cells):
                yield number, row


def show_cells(cells: Iterable[Any]) -> str:
    return " | ".join(map(str, cells))


def _distinct(names: list[str]) -> list[str]:
    """Number the repeats of a name, so that the first column of that name is the one that is read."""
    seen: set[str] = set()
    distinct = []
    for place, name in enumerate(names, 1):
        distinct.append(f"{name} {place}" if name and name in seen else name)
        seen.add(name)
    return distinct
