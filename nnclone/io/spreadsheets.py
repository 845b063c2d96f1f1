"""Reading the cells of Excel and OpenDocument workbooks."""

import io
import os
import re
import zipfile
import zlib
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from ..core.suggestions import format_suggestion

MAX_CELLS = 50_000_000
MAX_UNPACKED_BYTES = 2**30
SERIAL_DATE_EPOCH = datetime(1899, 12, 31)
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(path: str | os.PathLike[str]) -> bool:
    """Return whether `path` has a workbook's signature; text files are often named .xls too."""
    with Path(path).open("rb") as file:
        return file.read(4) in WORKBOOK_SIGNATURES


def parse_column_letters(letters: str) -> int:
    """Return the 1-based column number for `letters`: A is 1, Z is 26 and AA is 27."""
    return sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(letters.upper())))


def _count_spanned_cells(data: bytes) -> int:
    """Return the cell count of the largest sheet in the xlsx `data`, including empty cells."""
    max_cell_count = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            return MAX_CELLS + 1
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                xml = archive.read(name)
                addresses = re.findall(rb'c [^<>]*?r="([A-Z]{1,7})(\d{1,10})"[^<>/]*>', xml)
                letters, rows = map(set, zip(*addresses, strict=True)) if addresses else ((), ())
                width = max(
                    (parse_column_letters(column.decode()) for column in letters), default=0
                )
                max_cell_count = max(max_cell_count, width * max(map(int, rows), default=0))
    return max_cell_count


def read_sheets(
    path: str | os.PathLike[str], sheet: str | int | None = None
) -> dict[str, list[list[Any]]]:
    """Return the rows of each worksheet in `path` by sheet name, starting at cell A1.

    If `sheet` (a name or 1-based number) is provided, only that worksheet is read. A cell is a
    float or a string, '' if empty. A time is in days, and a date is ISO text.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    data = Path(path).read_bytes()
    try:
        if data.startswith(WORKBOOK_SIGNATURES[0]) and _count_spanned_cells(data) > MAX_CELLS:
            raise ValueError(
                f"{path} spans over {MAX_CELLS:,} cells, the limit. "
                "Delete stray cells far from the data, or save it as csv."
            )
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if sheet is not None:
            names = [_find_sheet_name(names, sheet, path)]
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return {
            sheet.name: _convert_cells(sheet.to_python(skip_empty_area=False)) for sheet in sheets
        }
    except BaseException as error:
        corruption_errors = (
            CalamineError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            RuntimeError,
            OSError,
        )
        # The reader is Rust: some corrupt files cause a panic, whose class cannot be imported.
        if isinstance(error, corruption_errors) or type(error).__name__ == "PanicException":
            raise ValueError(f"{path} is corrupt, locked or not a workbook ({error}).") from None
        raise


def _convert_cells(rows: list[list[Any]]) -> list[list[Any]]:
    time_columns = {k for row in rows for k, cell in enumerate(row) if type(cell) is time}

    def convert_cell(column_index: int, cell: Any) -> float | str:
        if isinstance(cell, time):
            cell = datetime.combine(SERIAL_DATE_EPOCH, cell) - SERIAL_DATE_EPOCH
        elif isinstance(cell, date) and column_index in time_columns and cell.year <= 1900:
            cell = datetime.fromisoformat(str(cell)) - SERIAL_DATE_EPOCH  # 24:00 is stored as day 1
        if isinstance(cell, timedelta):
            return cell / timedelta(days=1)
        return float(cell) if isinstance(cell, int | float) else str(cell)

    return [[convert_cell(k, cell) for k, cell in enumerate(row)] for row in rows]


def _find_sheet_name(names: list[str], sheet: str | int, path: object) -> str:
    for name in names:
        if isinstance(sheet, str) and name.strip().lower() == sheet.strip().lower():
            return name
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise LookupError(f"{path} has no sheet {sheet!r}. {format_suggestion(str(sheet), names)}")
