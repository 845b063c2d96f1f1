"""Number parsing."""

import math
import re
from collections.abc import Iterator

import numpy as np

from nnclone.mscript.execution.loader import evaluate
from nnclone.mscript.semantics.options import flatten_array
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    CHAR,
    EMPTY,
    Value,
    cast,
    create_cell_array,
    drop_zero_imaginary,
    get_class,
    get_elements,
    is_cell,
    is_text,
    to_text,
    to_texts,
)

from ..io.streams import get_open_file, parse_read_count, reshape_to_size
from .formatting import expand_escapes
from .strings import map_to_array

UNSIGNED_PATTERN = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|(?i:inf(?:inity)?|nan))"
NUMBER_PATTERN = f"[-+]?{UNSIGNED_PATTERN}"
CONVERSION_PATTERN = re.compile(r"%(\*?)(\d*)(?:\.(\d+))?[lh]?([diuoxXfeEgGscqn]|\[\^?\]?[^\]]*\])")
_INTEGER_PATTERNS = {"d": r"\d+", "u": r"\d+", "o": "[0-7]+", "x": r"(?:0[xX])?[\da-fA-F]+"}
_INTEGER_PATTERNS["i"] = r"(?:0[xX][\da-fA-F]+|\d+)"
_WHITESPACE_PATTERN = re.compile(r"\s*")
_COMPLEX_PATTERN = re.compile(
    rf"({NUMBER_PATTERN}(?![\d.]*\*?[ij]))?(?:([-+]?)({UNSIGNED_PATTERN})?\*?[ij])?"
)


def parse_float(text: str) -> float:
    return float(text.replace("d", "e").replace("D", "e"))


def build_character_class(conversion: str) -> str:
    """Translate `conversion`, a ``%[...]`` field, to a regular expression character class."""
    prefix = "[^" if conversion.startswith("[^") else "["
    members = re.escape(conversion[len(prefix) : -1]).replace(r"\-", "-")
    return f"{prefix}{members}]"


def _parse_scan_format(template: str) -> Iterator[tuple[re.Pattern[str], str, int]]:
    """Yield the pattern, conversion ('' to discard) and width of each item in `template`."""
    for match in re.finditer(
        rf"{CONVERSION_PATTERN.pattern}|%%|\s+|.", expand_escapes(template), re.S
    ):
        is_skipped, width, _, conversion = match.groups()
        if conversion is None:
            yield (
                _WHITESPACE_PATTERN if match[0].isspace() else re.compile(re.escape(match[0][0])),
                "",
                0,
            )
            continue
        if conversion[0] == "[":
            pattern, conversion = build_character_class(conversion) + "+", "c"
        elif conversion == "c":
            pattern = f"(?s:.{{1,{width or 1}}})"
        else:
            yield _WHITESPACE_PATTERN, "", 0
            conversion = conversion.lower()
            digits = (
                f"[-+]?{_INTEGER_PATTERNS[conversion]}"
                if conversion in _INTEGER_PATTERNS
                else NUMBER_PATTERN
            )
            pattern = r"\S+" if conversion == "s" else digits
        yield re.compile(pattern), "" if is_skipped else conversion, int(width or 0)


def _parse_field(field: str, conversion: str) -> list[float]:
    if conversion in "sc":
        return [*map(ord, field)]
    if conversion == "i":
        conversion = (
            "x" if "x" in field.lower() else "o" if re.fullmatch("[-+]?0[0-7]+", field) else "d"
        )
    return [
        int(field, 16 if conversion == "x" else 8) if conversion in "xo" else parse_float(field)
    ]


def _scan_text(text: str, template: Value, size: Value) -> tuple[tuple[Value, int], int]:
    """Scan `text` with `template`. Return the values, the conversion count and the end offset."""
    steps, limit = list(_parse_scan_format(to_text(template, "The format"))), parse_read_count(size)
    values: list[float] = []
    offset, conversion_count, previous_offset = 0, 0, -1
    while previous_offset < offset < len(text) and len(values) < limit:
        previous_offset = offset
        for pattern, conversion, width in steps:
            match = pattern.match(text, offset, offset + width if width else len(text))
            if match is None or (conversion and len(values) >= limit):
                previous_offset = len(text)
                break
            offset = match.end()
            if conversion:
                values += _parse_field(match[0], conversion)
                conversion_count += 1
    conversions = {conversion for _, conversion, _ in steps if conversion}
    result = reshape_to_size(np.array(values, float), size)
    if conversions and conversions <= {"s", "c"}:
        result = cast(result.T if np.size(size) == 1 else result, CHAR)
    return (result, conversion_count), offset


@builtin
def sscanf(text: Value, template: Value, size: Value = math.inf) -> Value:
    text = to_text(text) if is_text(text) else "".join(flatten_array(text))
    (values, conversion_count), offset = _scan_text(text, template, size)
    has_failed = text[offset:].strip() and values.size < parse_read_count(size)
    return values, conversion_count, "Matching failure in format." if has_failed else "", offset + 1


@builtin
def fscanf(identifier: Value, template: Value, size: Value = math.inf) -> Value:
    reads_all = parse_read_count(size) == math.inf
    return get_open_file(identifier).scan_text(
        lambda text: _scan_text(text, template, size), reads_all
    )[0]


def _parse_complex(text: str) -> complex:
    match = _COMPLEX_PATTERN.fullmatch(re.sub(r"\s*([-+])\s*|,", r"\1", text.strip()))
    if not match or not match[0] or (match[1] and match[2] == ""):
        return math.nan
    real, sign, magnitude = match.groups()
    return complex(
        parse_float(real or "0"), 0 if sign is None else parse_float(sign + (magnitude or "1"))
    )


@builtin
def str2double(x: Value) -> Value:
    if is_cell(x):
        x = create_cell_array((item if is_text(item) else "" for item in get_elements(x)), x.shape)
    elif get_class(x) not in ("char", "string"):
        return np.full(np.shape(x), math.nan)
    return drop_zero_imaginary(map_to_array(x, _parse_complex, complex))


@builtin
def str2num(x: Value) -> Value:
    rows = to_texts(x, "The argument of str2num")
    if len(rows) == 1 and re.fullmatch(NUMBER_PATTERN, rows[0].strip()):
        return parse_float(rows[0]), True
    try:
        return evaluate(f"[{';'.join(rows)}]")[0], True
    except ValueError, TypeError, LookupError, NameError:
        return EMPTY, False
