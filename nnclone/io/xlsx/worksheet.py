"""Writing a block of values to a worksheet."""

import math
import re
import zipfile
import zlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from lxml import etree

from ..atomic_write import open_atomic
from ..spreadsheets import parse_column_letters
from .formulas import detach_formulas, find_dependent_formula
from .package import Element, append_child
from .references import MAX_COLUMNS, MAX_ROWS, CellRange, format_column
from .workbook import Workbook

type CellValue = str | bool | int | float | datetime | None
type Rows = Sequence[Sequence[CellValue]]

MAX_TEXT_LENGTH = 32_767
_ALL_CELLS = CellRange(1, 1, MAX_ROWS, MAX_COLUMNS)
# Characters that XML cannot hold, and an underscore that would be read as starting an escape.
_ESCAPE_PATTERN = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _escape_text(text: str) -> str:
    return _ESCAPE_PATTERN.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _index_rows(data: Element) -> dict[int, Element]:
    """Return the row elements of `data` by row number, and add any missing ``r`` attribute."""
    rows, row_number = {}, 0
    for row in data.iterchildren("{*}row"):
        row_number = int(row.get("r", row_number + 1))
        row.set("r", str(row_number))
        rows[row_number] = row
    return rows


def _index_cells(row: Element) -> dict[int, Element]:
    cells, column_number = {}, 0
    for cell in row.iterchildren("{*}c"):
        column_number = (
            parse_column_letters(cell.get("r", "").rstrip("0123456789")) or column_number + 1
        )
        cell.set("r", format_column(column_number) + row.get("r"))
        cells[column_number] = cell
    return cells


def _sort_children(parent: Element, children: dict[int, Element]) -> None:
    numbers = sorted(children)
    if numbers != list(children) or parent.find("{*}extLst") is not None:
        parent[:] = [*(children[number] for number in numbers), *parent.findall("{*}extLst")]


def _clear_cell(cell: Element) -> None:
    """Remove the value, formula and value metadata of `cell`, but not its style."""
    del cell[:]
    for attribute in ("t", "cm", "vm"):
        cell.attrib.pop(attribute, None)


def _set_cell(workbook: Workbook, cell: Element, value: CellValue) -> None:
    if isinstance(value, datetime):
        if (serial_day := workbook.convert_date(value)) is None:
            value = value.isoformat(" ")
        else:
            cell.set("s", workbook.ensure_date_style(cell.get("s", "0"), value))
            value = serial_day
    if isinstance(value, float) and not math.isfinite(value):
        # A cell cannot hold either as a number.
        value = None if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    if isinstance(value, bool):
        cell.set("t", "b")
        append_child(cell, "v").text = str(int(value))
    elif isinstance(value, int | float):
        append_child(cell, "v").text = repr(value).removesuffix(".0")
    elif value:
        if len(value) > MAX_TEXT_LENGTH:
            raise ValueError(
                f"The text for cell {cell.get('r')} has {len(value):,} characters; "
                f"the limit is {MAX_TEXT_LENGTH:,}."
            )
        cell.set("t", "inlineStr")
        text = append_child(append_child(cell, "is"), "t")
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        text.text = _escape_text(value)


def _write_rows(workbook: Workbook, sheet: Element, values: Rows, target: CellRange) -> None:
    data = sheet.find("{*}sheetData")
    rows = _index_rows(data)
    column_styles = {
        column_number: column.get("style")
        for column in sheet.iterfind("{*}cols/{*}col[@style]")
        for column_number in range(
            int(column.get("min")), min(int(column.get("max")), target.right) + 1
        )
    }
    for row_number, row_values in enumerate(values, target.top):
        if row_number not in rows:
            rows[row_number] = append_child(data, "row", r=str(row_number))
        row = rows[row_number]
        row.attrib.pop("spans", None)
        cells = _index_cells(row)
        for column_number, value in enumerate(row_values, target.left):
            if column_number in cells:
                _clear_cell(cells[column_number])
            else:
                cells[column_number] = append_child(
                    row, "c", r=f"{format_column(column_number)}{row_number}"
                )
                if style := row.get("s") or column_styles.get(column_number):
                    cells[column_number].set("s", style)
            _set_cell(workbook, cells[column_number], value)
        _sort_children(row, cells)
    _sort_children(data, rows)
    if (dimension := sheet.find("{*}dimension")) is not None:
        dimension.set("ref", str(target.merge(CellRange.parse(dimension.get("ref")))))


def _update_table_headers(workbook: Workbook, name: str, cleared_range: CellRange) -> None:
    """Rename the table columns whose headers are in `cleared_range` on the sheet part `name`.

    Excel requires each header cell of a table to be text equal to its column's name.
    """
    package = workbook.package
    for table_name in package.find_targets(name, "table").values():
        table = package.read_part(table_name)
        extent = CellRange.parse(table.get("ref"))
        header = extent._replace(bottom=extent.top)
        if table.get("headerRowCount") == "0" or not header.overlaps(cleared_range):
            continue
        row = _index_rows(package.edit_part(name).find("{*}sheetData")).get(header.top)
        cells = {} if row is None else _index_cells(row)
        columns = package.edit_part(table_name).findall("{*}tableColumns/{*}tableColumn")
        for column_number, column in enumerate(columns, header.left):
            if (
                column_number not in cells
                or not cleared_range.left <= column_number <= cleared_range.right
            ):
                continue
            old_name = column.get("name")
            new_name = "".join(cells[column_number].itertext()) or old_name
            reference = f"[{old_name}]".encode()
            if new_name != old_name and any(reference in part for part in package.parts.values()):
                raise ValueError(
                    f"The write renames the table column {old_name!r} in {extent}, "
                    "which a formula refers to. Keep the name, or write to another range."
                )
            column.set("name", new_name)
            _clear_cell(cells[column_number])
            _set_cell(workbook, cells[column_number], new_name)
        if len({column.get("name").lower() for column in columns}) < len(columns):
            raise ValueError(f"The write gives the table in {extent} duplicate column names.")


def _find_last_row(sheet: Element) -> int:
    """Return the number of the last row of `sheet` with a value or formula, or 0."""
    rows = _index_rows(sheet.find("{*}sheetData"))
    return max((n for n, row in rows.items() if row.find("{*}c/*") is not None), default=0)


def _update_sheet(
    workbook: Workbook, title: str, values: Rows, origin: tuple[int, int], mode: str
) -> str | None:
    name = workbook.list_worksheets()[title]
    sheet = workbook.package.edit_part(name)
    formula_count = len(sheet.findall(".//{*}c/{*}f"))
    top, left = origin
    if mode == "append":
        top = _find_last_row(sheet) + 1
    column_count = max(map(len, values), default=0)
    target = CellRange(top, left, top + len(values) - 1, left + column_count - 1)
    if top < 1 or left < 1 or target.bottom > MAX_ROWS or target.right > MAX_COLUMNS:
        raise ValueError(
            f"{len(values)}x{column_count} values at row {top}, column {left} do not fit in a "
            f"sheet of {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."
        )
    cleared_range = target
    if mode == "overwritesheet":
        cleared_range = _ALL_CELLS
        for cell in sheet.findall("{*}sheetData/{*}row/{*}c"):
            _clear_cell(cell)
    elif not column_count:
        return None
    if column_count:
        detach_formulas(sheet, target)
        _write_rows(workbook, sheet, values, target)
    _update_table_headers(workbook, name, cleared_range)
    if len(sheet.findall(".//{*}c/{*}f")) < formula_count:
        # Excel rebuilds this index, but reports a stale entry in it as corruption.
        workbook.package.remove_parts(workbook.name, "calcChain")
    workbook.request_recalculation()
    return find_dependent_formula(workbook, title, cleared_range)


def write_cells(
    path: Path,
    values: Rows,
    sheet: str | int = 1,
    origin: tuple[int, int] = (1, 1),
    mode: str = "inplace",
    *,
    keep_default_sheet: bool = False,
) -> str | None:
    """Write `values` atomically, from the row and column `origin` (counted from 1).

    `mode` is inplace, append, overwritesheet or replacefile. With `keep_default_sheet`, a new
    workbook starts with Sheet1 whatever `sheet` is. Return the address of a formula whose cached
    value depends on the written cells, if there is one.
    """
    data = path.read_bytes() if path.is_file() and mode != "replacefile" else b""
    try:
        workbook = Workbook(data, path.suffix.lower())
        if keep_default_sheet and not data:
            workbook.ensure_worksheet(1)
        stale_formula = _update_sheet(
            workbook, workbook.ensure_worksheet(sheet), values, origin, mode
        )
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, etree.XMLSyntaxError) as error:
        raise ValueError(
            f"Cannot update {path}: it is corrupt or not in the xlsx format ({error}). "
            "The file is unchanged. Save it as .xlsx, or write to a new file."
        ) from None
    with open_atomic(path) as file:
        workbook.package.save(file)
    return stale_formula
