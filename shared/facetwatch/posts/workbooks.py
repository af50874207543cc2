"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.limits import MAX_UNPACKED_MIB
from facetwatch.posts.tables import HEADER_SEARCH_ROWS, Header, find_header

MAX_CELLS = 100_000_000
_CELL = re.compile(rb' r="([A-Z]{1,7})([0-9]{1,10})"')
_FIX = "Save it again as .xlsx without a password, or as CSV. If it is a zip of other files, unzip it."

Rows = Iterator[tuple[int, list[Any]]]


def read_sheets(content: Path | io.BytesIO, name: str, settings: InputSettings) -> Iterator[tuple[str, Header, Rows]]:
    """The sheets that look most like tables of posts, so not a cover or a summary: name, header and numbered rows."""
    try:
        if zipfile.is_zipfile(content):
            _check_size(content, name)
        with content.open("rb") if isinstance(content, Path) else content as file:
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in titles]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError) as error:
        raise FacetwatchError(f"Cannot read {name} as a workbook: {error}. {_FIX}") from error
    tables = [(s, header) for s in sheets if (header := find_header(islice(_rows(s), HEADER_SEARCH_ROWS), settings))]
    tables = [(sheet, header) for sheet, header in tables if header.columns.text] or tables
    best = max((header.merit for _, header in tables), default=None)
    for sheet, header in tables:
        if header.merit == best:
            yield sheet.name, header, _rows(sheet)


def _rows(sheet: CalamineSheet) -> Rows:
    return enumerate(sheet.iter_rows() if sheet.start else (), 1)


def _check_size(content: Path | io.BytesIO, name: str) -> None:
    """The reader holds a sheet as a full grid, so one stray cell in a far corner would take all memory."""
    with zipfile.ZipFile(content) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MIB << 20:
            raise FacetwatchError(
                f"{name} unpacks to over {MAX_UNPACKED_MIB:,} MiB. Save it as CSV, which is streamed."
            )
        cells = 0
        for member in archive.namelist():
            if "worksheets/" in member and member.endswith(".xml"):
                with archive.open(member) as sheet:
                    cells += _grid_cells(sheet)
    if cells > MAX_CELLS:
        raise FacetwatchError(f"{name} spans over {MAX_CELLS:,} cells. Delete stray far cells, or save it as CSV.")


def _grid_cells(sheet: Any) -> int:
    width = height = 0
    tail = b""
    while block := sheet.read(1 << 20):
        if cells := _CELL.findall(tail + block):
            letters, rows = map(set, zip(*cells, strict=True))
            width = max(width, *(sum((c - 64) * 26**i for i, c in enumerate(reversed(name))) for name in letters))
            height = max(height, *map(int, rows))
        tail = block[-32:]
    return width * height
