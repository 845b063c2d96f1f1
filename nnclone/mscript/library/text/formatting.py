"""Number formatting."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnclone.mscript.semantics.options import flatten_array, require_matrix, split_flags
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    create_char_matrix,
    create_string_array,
    get_class,
    is_string,
    is_text,
    normalize_value,
    to_integer,
    to_numeric,
    to_text,
    to_texts,
)

MAX_WIDTH = 10**6
_ESCAPES = dict(zip("ntrabfv\\'\"", "\n\t\r\a\b\f\v\\'\"", strict=True))
_ESCAPE_PATTERN = re.compile(r"\\(?:x([0-9a-fA-F]{1,4})|([0-7]{1,3})|(.))", re.S)
_FIELD_PATTERN = re.compile(
    r"%(?:(\d+)\$)?([-+ 0#]*)(\d+|\*)?(?:\.(\*|\d*))?[lhbt]?([diuoxXfeEgGcs%])?"
)


def expand_escapes(text: str) -> str:
    r"""Replace escape sequences in `text`, such as ``\n`` and ``\t``, by their characters."""

    def expand_escape(match: re.Match[str]) -> str:
        hexadecimal, octal, letter = match.groups()
        if letter:
            return _ESCAPES.get(letter, match[0])
        return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))

    return _ESCAPE_PATTERN.sub(expand_escape, text)


class ConversionSpec(NamedTuple):
    prefix: str
    argument_index: str | None
    flags: str
    width: str | None
    precision: str | None
    conversion: str


@lru_cache(maxsize=256)
def _parse_format(template: str) -> tuple[list[ConversionSpec], str]:
    """Return the conversion specifications in `template`, and the text after the last."""
    fields: list[ConversionSpec] = []
    text, offset = "", 0
    for match in _FIELD_PATTERN.finditer(template):
        text += expand_escapes(template[offset : match.start()])
        offset = match.end()
        if match[5] is None:  # MATLAB truncates the output at an invalid conversion
            return fields, text
        if match[5] == "%":
            text += "%"
        else:
            fields.append(ConversionSpec(text, *match.groups()))
            text = ""
    return fields, text + expand_escapes(template[offset:])


class _CharArgument(str):
    """A char argument, which ``%s`` consumes whole and other conversions consume by character."""


def _flatten_arguments(arguments: Sequence[Value]) -> Iterator[Value]:
    for x in arguments:
        if type(x) is float:
            yield x
        elif is_string(x):
            yield from to_texts(x)
        elif hasattr(x, "get_labels"):
            yield from to_texts(x.get_labels())
        elif get_class(x) == "char":
            yield _CharArgument(to_text(normalize_value(flatten_array(as_array(x)))))
        else:
            yield from flatten_array(to_numeric(x, "A value to print")).real.tolist() or [""]


def _format_field(x: Value, flags: str, width: int, precision: int | None, conversion: str) -> str:
    if max(width, precision or 0) > MAX_WIDTH:
        raise ValueError(f"A field in the format is over the limit of {MAX_WIDTH:,} characters.")
    if isinstance(x, str):
        conversion, precision = "s", precision if conversion == "s" else None
    elif not math.isfinite(x):
        sign = "-" if x < 0 else "+" if "+" in flags else ""
        x, conversion, precision = sign + ("NaN" if x != x else "Inf"), "s", None
    elif conversion in "sc":
        x, conversion = (chr(int(x)), "s") if x == int(x) and 0 <= x < 0x110000 else (x, "e")
    elif conversion in "diuoxX":
        is_representable = x == int(x) and (-(2**63) if conversion in "di" else 0) <= x < 2**64
        x, conversion = (int(x), conversion) if is_representable else (x, "e")
    if conversion == "s" and "0" in flags and "-" not in flags and x not in ("NaN", "Inf", "-Inf"):
        return x[:precision].rjust(width, "0")
    return f"%{flags}{width or ''}{'' if precision is None else f'.{precision}'}{conversion}" % x


def format_values(template: str, arguments: Sequence[Value]) -> str:
    """Format `arguments` as ``sprintf`` does, repeating `template` until all are consumed."""
    fields, suffix = _parse_format(template)
    if not fields:
        return suffix
    if fields[0].argument_index:
        arguments = [arguments[int(field.argument_index or 1) - 1] for field in fields]
    pending_values = list(_flatten_arguments(arguments))[::-1]
    if pending_values in ([], [""]):
        pending_values = [""] * len(fields)
    chunks = []
    while pending_values:
        for prefix, _, flags, *sizes, conversion in fields:
            chunks.append(prefix)
            if len(pending_values) <= sizes.count("*"):
                return "".join(chunks)
            width, precision = (
                n if n is None else int(pending_values.pop() if n == "*" else n or 0) for n in sizes
            )
            x = pending_values.pop()
            if type(x) is _CharArgument and x and conversion != "s":
                pending_values += map(_CharArgument, x[:0:-1])
                x = ord(x[0])
            if (width or 0) < 0:
                flags += "-"
            chunks.append(_format_field(x, flags, abs(width or 0), precision, conversion))
        chunks.append(suffix)
    return "".join(chunks)


@builtin
def sprintf(template: Value, *values: Value) -> Value:
    text = format_values(to_text(template, "The format"), values)
    return create_string_array([text]) if is_string(template) else text


def _format_general(x: complex, digit_count: int) -> str:
    text = _format_field(x.real, "", 0, digit_count, "g")
    return (
        text + _format_field(x.imag, "+", 0, digit_count, "g") + "i"
        if isinstance(x, complex)
        else text
    )


def _compute_num2str_layout(x: AnyArray, digit_count: int | None) -> tuple[int, int]:
    """Return the column width and the significant digit count that num2str uses for `x`."""
    parts = np.append(x.real, x.imag).astype(float)
    finite_parts = parts[np.isfinite(parts)]
    max_magnitude = np.abs(finite_parts).max(initial=1)
    integer_digit_count = int(np.log10(max_magnitude)) + 1
    if (
        digit_count is None
        and np.all(finite_parts == np.trunc(finite_parts))
        and (integer_digit_count < 17 or x.dtype.kind != "f")
    ):
        return max(integer_digit_count, 3 if finite_parts.size < parts.size else 0) + 2, 20
    digit_count = min(integer_digit_count + 4, 16) if digit_count is None else digit_count
    return digit_count + 7, digit_count


@builtin
def num2str(x: Value, style: Value = None) -> Value:
    if type(x) is float and style is None and abs(x) < 1e15:
        return str(int(x)) if x.is_integer() else f"{x:.{min(len(str(int(abs(x)))) + 4, 16)}g}"
    if get_class(x) in ("char", "string"):
        return create_char_matrix(to_texts(x))
    array = to_numeric(x, "The argument of num2str")
    if not array.size:
        return ""
    array = array.reshape(len(array), -1, order="F")
    if is_text(style):
        rows = [format_values(to_text(style), [row[None]]) for row in array]
    else:
        width, digit_count = _compute_num2str_layout(
            array, None if style is None else to_integer(style, "The precision")
        )
        cells = [[_format_general(n, digit_count) for n in row] for row in array.tolist()]
        if array.dtype.kind == "c":
            width = max(len(text) for row in cells for text in row) + 3
        rows = ["".join(text.rjust(width) for text in row) for row in cells]
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    return create_char_matrix([row[indent:].rstrip() for row in rows])


@builtin
def int2str(x: Value) -> Value:
    from ..math.elementary import round_

    return num2str(normalize_value(round_(x)))


@builtin
def mat2str(x: Value, *options: Value) -> Value:
    (digit_count,), flags = split_flags("mat2str", options, ["class"], 1)
    array, class_name = require_matrix(as_array(x), "mat2str"), get_class(x)
    if class_name == "char":
        rows = [["'" + row.replace("'", "''") + "'"] for row in to_texts(x)]
    elif class_name == "string":
        rows = [['"' + text.replace('"', '""') + '"' for text in row] for row in array.tolist()]
    elif class_name == "logical":
        rows = np.where(array, "true", "false").tolist()
    else:
        precision = 15 if digit_count is None else to_integer(digit_count, "The precision")
        rows = [[_format_general(n, precision) for n in row] for row in to_numeric(x).tolist()]
    text = ";".join(map(" ".join, rows))
    if not array.size and class_name != "char":
        text = f"zeros({len(array)},{array.shape[1]})"
    elif len(rows) > 1 or len(rows[0]) > 1:
        text = f"[{text}]"
    return f"{class_name}({text})" if flags else text
