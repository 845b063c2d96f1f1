"""Converting a file's column to a table variable, under its import options."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from nnclone.io.cell_types import find_text_mask, format_cell, is_numeric_column
from nnclone.mscript.semantics import date_formatting
from nnclone.mscript.semantics.options import flatten_array, is_provided, to_column
from nnclone.mscript.semantics.values import (
    DTYPES,
    AnyArray,
    Value,
    cast,
    create_string_array,
    get_class,
    is_true,
    to_doubles,
    to_scalar,
    to_text,
)
from nnclone.mscript.semantics.warnings import warn

from ..containers.categorical import categorical
from ..time.datetime_types import DATETIME, DAY, DURATION, SECOND, TimeArray, parse_dates
from .cell_grids import parse_column, warn_unparsed_text
from .import_options import get_texts

_DURATION_PATTERN = re.compile(r"(-?)(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_EMBEDDED_NUMBER = re.compile(r"[-+]?[.,]?\d(?:[\d.,]*\d)?(?:[eE][-+]?\d+)?")
_LOGICAL_VALUES = {"true": 1.0, "false": 0.0}
_TRIMMERS: dict[str, Callable[[str], str]] = {
    "trimleading": str.lstrip,
    "trimtrailing": str.rstrip,
    "preserve": str,
}


class TrimmedText(str):
    """The stripped text of a cell. It retains the `original` text for WhitespaceRule."""

    original: str

    def __new__(cls, original: str) -> Self:
        text = super().__new__(cls, original.strip())
        text.original = original
        return text


class SourceInfo(NamedTuple):
    path: Path
    is_workbook: bool
    decimal_marks: set[str]


class Variable(NamedTuple):
    values: Value
    is_omitted: AnyArray  # the rows that MissingRule or ImportErrorRule removes


def _clear_missing_values(cells: AnyArray, options: dict[str, Any]) -> AnyArray:
    markers: set[str] = set()
    for option in filter(is_provided, [options["TreatAsMissing"], options.get("TreatAsEmpty")]):
        is_number = get_class(option) == "double"
        markers.update(
            map(format_cell, flatten_array(to_doubles(option))) if is_number else get_texts(option)
        )
    if not markers:
        return cells
    return np.array(["" if format_cell(cell) in markers else cell for cell in cells], object)


def _normalize_numbers(cells: AnyArray, options: dict[str, Any]) -> AnyArray:
    """Apply the `options` ThousandsSeparator and TrimNonNumeric to `cells`."""
    separator = to_text(options["ThousandsSeparator"] or "", "ThousandsSeparator")
    trims_non_numeric = is_true(options["TrimNonNumeric"])
    if separator == options["DecimalSeparator"]:
        raise ValueError(f"ThousandsSeparator and DecimalSeparator are both {separator!r}.")
    if not separator and not trims_non_numeric:
        return cells

    def normalize_text(text: str) -> str:
        text = text.replace(separator, "")
        return match[0] if trims_non_numeric and (match := _EMBEDDED_NUMBER.search(text)) else text

    return np.array([normalize_text(c) if isinstance(c, str) else c for c in cells], object)


def _detect_type(cells: AnyArray, options: dict[str, Any], source: SourceInfo) -> str:
    # As in MATLAB, a worksheet column in which every cell is stored as text stays text.
    is_stored_as_text = source.is_workbook and all(isinstance(c, str) for c in cells) and any(cells)
    if not is_stored_as_text and is_numeric_column(_normalize_numbers(cells, options)):
        return "double"
    texts = [format_cell(cell) for cell in cells if cell != ""]
    if all(map(_DURATION_PATTERN.fullmatch, texts)):
        return DURATION
    if options["DatetimeType"] == DATETIME and date_formatting.parse_dates(texts):
        return DATETIME
    return str(options["TextType"])


def _parse_numbers(
    cells: AnyArray, options: dict[str, Any], source: SourceInfo
) -> tuple[AnyArray, AnyArray]:
    """Return the numeric values of `cells`, and a mask of the non-numeric cells."""
    cells = _normalize_numbers(cells, options)
    marks = source.decimal_marks
    if options["DecimalSeparator"]:
        marks = {options["DecimalSeparator"]}
    elif options["ThousandsSeparator"]:
        marks = {"," if to_text(options["ThousandsSeparator"]) == "." else "."}
    numbers = parse_column(cells, marks, source.path)
    is_invalid = np.isnan(numbers)
    is_invalid[is_invalid] = find_text_mask(cells[is_invalid])
    return numbers, is_invalid


def _parse_duration(cell: Any) -> float:
    if not isinstance(cell, str):
        return cell * DAY
    if not (match := _DURATION_PATTERN.fullmatch(cell)):
        return np.nan
    hours, minutes, seconds = map(float, match.groups()[1:])
    return (-SECOND if match[1] else SECOND) * (3600 * hours + 60 * minutes + seconds)


def _parse_dates(texts: list[str], options: dict[str, Any], source: SourceInfo) -> TimeArray:
    patterns = date_formatting.DEFAULT_PATTERNS
    if is_provided(options["InputFormat"]):
        # A worksheet's date cells arrive as ISO text, whatever their display format.
        patterns = [to_text(options["InputFormat"]), *(patterns if source.is_workbook else [])]
    if not (parsed_dates := date_formatting.parse_dates(texts, patterns)):
        return parse_dates(create_string_array(texts, (-1, 1)), patterns)  # raises the error
    milliseconds, pattern = parsed_dates
    day_first_pattern = pattern.replace("MM/dd/", "dd/MM/")
    if (
        day_first_pattern != pattern
        and not is_provided(options["InputFormat"])
        and date_formatting.parse_dates(texts, [day_first_pattern])
    ):
        warn(
            f"{source.path}: dates such as {max(texts)!r} fit both MM/dd and dd/MM. As in "
            "MATLAB, they were read as MM/dd. Set 'InputFormat' with setvaropts to choose."
        )
    return TimeArray(DATETIME, to_column(milliseconds), "" if source.is_workbook else pattern)


def _format_texts(cells: AnyArray, whitespace_rule: str) -> list[str]:
    if trim := _TRIMMERS.get(whitespace_rule):
        return [trim(getattr(cell, "original", format_cell(cell))) for cell in cells]
    return [str(format_cell(cell)) for cell in cells]


def convert_column(
    cells: AnyArray, type_name: str, options: dict[str, Any], source: SourceInfo
) -> Variable:
    """Convert `cells` to `type_name`, which is detected if it is 'auto'."""
    is_exempt = (cells == "") & (options["EmptyFieldRule"] == "auto")
    cells = _clear_missing_values(cells, options)
    if type_name == "auto":
        type_name = _detect_type(cells, options, source)
    if is_provided(options["InputFormat"]) and type_name != DATETIME:
        raise ValueError(f"InputFormat needs a datetime variable, not {type_name}. Use setvartype.")
    is_missing, is_invalid = (cells == "") & ~is_exempt, np.zeros(len(cells), bool)
    fill_value = options["FillValue"]
    values: Value
    if type_name in DTYPES and type_name != "char":
        if type_name == "logical":
            cells = np.array(
                [_LOGICAL_VALUES.get(format_cell(c).lower(), c) for c in cells], object
            )
        numbers, is_invalid = _parse_numbers(cells, options, source)
        if fill_value is not None:
            numbers[is_missing | is_invalid] = to_scalar(fill_value, "FillValue")
        elif options["ImportErrorRule"] == "fill" and not np.isnan(numbers).all():
            warn_unparsed_text(cells[is_invalid])
        values = cast(
            to_column(np.nan_to_num(numbers) if type_name == "logical" else numbers),
            DTYPES[type_name],
        )
    elif type_name in (DATETIME, DURATION):
        if type_name == DATETIME:
            values = _parse_dates(_format_texts(cells, "trim"), options, source)
        else:
            values = TimeArray(DURATION, to_column(np.array([*map(_parse_duration, cells)], float)))
            is_invalid = flatten_array(np.isnan(values.codes)) & (cells != "")
        if fill_value is not None:
            if get_class(fill_value) != type_name:
                raise TypeError(f"FillValue is a {get_class(fill_value)}; expected a {type_name}.")
            values = values.with_codes(
                np.where(to_column(is_missing | is_invalid), fill_value.codes, values.codes)
            )
    else:
        texts = _format_texts(cells, options["WhitespaceRule"])
        if fill_value is not None:
            texts = np.where(is_missing, to_text(fill_value, "FillValue"), texts).tolist()
        values = create_string_array(texts, (-1, 1))
        if type_name != "string":
            values = categorical(values) if type_name == "categorical" else values.astype(object)
    is_omitted = np.zeros(len(cells), bool)
    for rule, mask in ("MissingRule", is_missing), ("ImportErrorRule", is_invalid):
        if options[rule] == "omitrow":
            is_omitted |= mask
        elif options[rule] == "error" and mask.any():
            index = int(mask.argmax())
            raise ValueError(
                f"{source.path}: data row {index + 1} has {cells[index]!r}, and {rule} is 'error'."
            )
    return Variable(values, is_omitted)
