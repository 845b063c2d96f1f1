"""Type detection and number parsing for the cells of a file, shared by all table readers.

A cell is a string, or a number from a workbook. An empty cell is ''.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

type Cells = Sequence[Any] | NDArray[Any]
type CellType = Literal["number", "missing", "text"]

SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
MISSING_LABELS = {"", "na", "n/a", "nan", "null", "?"} | SPREADSHEET_ERRORS
# Among numbers a dash is a missing value; among labels it is a label, like "+".
MISSING_NUMBERS = MISSING_LABELS | {"-", "--", "\u2013", "\u2014", "."}
_GROUP_SEPARATOR = "[ '\u2019{}]"
_NUMBER_TEMPLATE = (
    r"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:{mark}\d*)?|{mark}\d+)(?:[ed][-+]?\d+)?"
)
_NUMBER_PATTERNS = {
    mark: re.compile(
        _NUMBER_TEMPLATE.format(group=_GROUP_SEPARATOR.format(other), mark=f"[{mark}]"), re.I | re.A
    )
    for mark, other in (".,", ",.")
}
_UNSIGNED_PATTERN = r"(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf|nan)"
# Both parts are required, because "2i" alone is more often a label.
_COMPLEX_PATTERN = re.compile(rf"([-+]?{_UNSIGNED_PATTERN})([-+]{_UNSIGNED_PATTERN})[ij]", re.A)


class AmbiguousNumberError(ValueError):
    """An error for the cell at `index`, whose value depends on the decimal mark."""

    def __init__(self, cell: str, index: int) -> None:
        super().__init__(f"{cell!r} could have a decimal mark or a thousands mark.")
        self.index = index


@lru_cache(maxsize=4096)
def parse_candidates(text: str) -> dict[str, Any]:
    """Return the value of `text` for each valid decimal mark, or {} if it is not a number."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    text = text.strip().lower()
    if re.fullmatch("[-+]?(inf|infinity|nan)", text):
        return dict.fromkeys(".,", float(text))
    if match := _COMPLEX_PATTERN.fullmatch(text):
        return dict.fromkeys(".,", complex(*map(float, match.groups())))
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    return {
        mark: float(re.sub(rf"[^-+\de{mark}]", "", text.replace("d", "e")).replace(",", "."))
        / scale
        for mark, pattern in _NUMBER_PATTERNS.items()
        if pattern.fullmatch(text)
    }


def classify_cell(cell: Any) -> CellType:
    """Return the type of `cell`. A literal NaN is a number, so a row or column of NaN is data."""
    if not isinstance(cell, str) or parse_candidates(cell):
        return "number"
    return "missing" if cell.strip().lower() in MISSING_NUMBERS else "text"


def find_text_mask(cells: Cells) -> NDArray[np.bool_]:
    """Return a mask of the `cells` that are neither numbers nor missing values."""
    if _parse_plain_numbers(cells) is not None:
        return np.zeros(len(cells), bool)
    texts = {cell for cell in set(cells) if classify_cell(cell) == "text"}
    return np.array([cell in texts for cell in cells], bool)


def is_numeric_column(cells: Cells) -> bool:
    """Return whether `cells` are numbers, possibly with missing values and a few typos."""
    if _parse_plain_numbers(cells) is not None:
        return True
    cell_counts = Counter(cells)
    type_counts: Counter[str] = Counter()
    for cell, cell_count in cell_counts.items():
        type_counts[classify_cell(cell)] += cell_count
    # Classes such as 2, 3, 4 and "5 or more" are labels.
    is_categorical = 2 * len(cell_counts) <= len(cells) <= 5 * type_counts["text"]
    return type_counts["text"] <= type_counts["number"] and not is_categorical


def detect_decimal_marks(columns: Iterable[Cells]) -> set[str]:
    """Return the decimal marks of the unambiguous numbers in the numeric `columns`."""
    column_texts = [(column, {c for c in set(column) if isinstance(c, str)}) for column in columns]
    if not any(
        any("," in text and parse_candidates(text) for text in texts) and is_numeric_column(column)
        for column, texts in column_texts
    ):
        return {"."}
    numbers = (
        text for column, texts in column_texts if is_numeric_column(column) for text in texts
    )
    return {
        mark
        for values_by_mark in map(parse_candidates, numbers)
        if len(values_by_mark) == 1
        for mark in values_by_mark
    }


def _parse_plain_numbers(cells: Cells) -> NDArray[np.float64] | None:
    """Return `cells` as floats if each is a float literal, else None. This is the fast path."""
    try:
        values = np.array(cells, dtype=float)
    except ValueError:
        return None
    # Python accepts 1_2 as a number, but in a file it is a label.
    return None if "_" in "".join([c for c in cells if type(c) is str]) else values


def parse_numbers(cells: Cells, decimal_marks: set[str]) -> NDArray[Any]:
    """Convert `cells` to real or complex numbers, with NaN for missing values and text."""
    if decimal_marks == {"."} and (numbers := _parse_plain_numbers(cells)) is not None:
        return numbers
    values = {}
    is_numeric = None
    for cell in dict.fromkeys(cells):
        values_by_mark = parse_candidates(cell) if isinstance(cell, str) else {".": cell}
        candidates = [
            values_by_mark[mark] for mark in values_by_mark.keys() & decimal_marks or values_by_mark
        ]
        if len(candidates) == 2 and abs(candidates[0] - candidates[1]) > 0:
            if is_numeric := is_numeric_column(cells) if is_numeric is None else is_numeric:
                raise AmbiguousNumberError(cell, list(cells).index(cell))
            candidates = []
        values[cell] = candidates[0] if candidates else math.nan
    dtype = complex if complex in map(type, values.values()) else float
    return np.array([values[cell] for cell in cells], dtype=dtype)


def format_cell(cell: Any) -> str:
    """Return `cell` as text; the number 3.0 becomes '3'."""
    return cell if isinstance(cell, str) else f"{cell:.15g}"
