"""Export of records (a header and rows of values) as CSV, a workbook or a data frame.

Text is never interpreted as a formula.
"""

import csv
import io
import math
import os
import re
from collections.abc import Mapping
from typing import Any

from nnclone.core.text_width import get_display_width
from nnclone.io.atomic_write import open_atomic
from nnclone.io.cell_types import parse_candidates

from ..settings import format_setting

OutputPath = str | os.PathLike[str] | None
type Records = list[list[Any]]

MAX_COLUMN_WIDTH = 40
MAX_SHEET_ROW_COUNT = 2**20


def export_text(text: str, path: OutputPath, encoding: str) -> str:
    if path is not None:
        with open_atomic(path) as file:
            file.write(text.encode(encoding, "replace"))
    return text


def _format_sequence(value: Any) -> Any:
    """Format the layer sizes `value` as ``[10 5]``, because a spreadsheet reads 10-5 as a date."""
    return f"[{' '.join(map(format_setting, value))}]" if isinstance(value, tuple) else value


def _escape_csv_cell(value: Any) -> Any:
    """Prefix `value` with an apostrophe if it is text that a spreadsheet would evaluate."""
    if value is None or isinstance(value, int | float):
        return value
    text = str(_format_sequence(value))
    if text in ("+", "-") or (text == text.strip() and parse_candidates(text)):
        return text
    # Where the list separator is a semicolon, comma or tab, a cell also starts after one of those.
    return re.sub(r"(^|[,;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", text)


def export_csv(records: Records, path: OutputPath, delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_escape_csv_cell, row) for row in records)
    content = text.getvalue()
    return export_text(content, path, "utf-8" if content.isascii() else "utf-8-sig")  # for Excel


def create_frame(records: Records) -> Any:
    try:
        import pandas
    except ImportError:
        raise ImportError("to_frame needs pandas: pip install pandas") from None
    return pandas.DataFrame(records[1:], columns=records[0])


def write_workbook(path: str | os.PathLike[str], sheets: Mapping[str, Records]) -> None:
    """Write a worksheet for each item of `sheets`, with a bold, frozen header."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def create_cell(sheet: Any, value: Any, is_header: bool) -> Any:
        if isinstance(value, float) and not math.isfinite(value):  # a cell cannot hold these
            value = None if math.isnan(value) else "Inf" if value > 0 else "-Inf"
        if value is None or isinstance(value, int | float):
            return value
        if value == "":
            return None
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", str(_format_sequence(value))))
        cell.data_type = "s"  # not a formula or an error code
        if is_header:
            cell.font = Font(name="Calibri", size=11, bold=True)
        return cell

    if (row_count := max(map(len, sheets.values()))) > MAX_SHEET_ROW_COUNT:
        raise ValueError(
            f"{path} needs {row_count:,} rows; a worksheet holds {MAX_SHEET_ROW_COUNT:,}. Use .csv."
        )
    workbook = Workbook(write_only=True)
    for title, records in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        full_rows = [row for row in records[:100] if len(row) == len(records[0])]
        for number, column in enumerate(zip(*full_rows, strict=True), 1):
            width = max([10, *(get_display_width(x) for x in column if isinstance(x, str))]) + 2
            sheet.column_dimensions[get_column_letter(number)].width = min(width, MAX_COLUMN_WIDTH)
        for index, row in enumerate(records):
            sheet.append([create_cell(sheet, value, index == 0) for value in row])
    with open_atomic(path) as file:
        workbook.save(file)
