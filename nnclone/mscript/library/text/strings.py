"""String construction and conversion."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    match_keyword,
    parse_named_options,
    parse_shape,
    resolve_axis,
    split_at_text,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    CHAR,
    STRING,
    AnyArray,
    MatlabObject,
    Value,
    as_array,
    cast,
    create_cell_array,
    create_char_matrix,
    create_string_array,
    get_class,
    get_elements,
    get_shape,
    is_cell,
    is_string,
    is_text,
    is_true,
    normalize_value,
    to_numeric,
    to_text,
    to_texts,
)

from .formatting import expand_escapes, format_values, num2str

WHITESPACE = " \t\n\v\f\r"


def create_texts_like(
    prototype: Value, texts: Sequence[str], shape: Sequence[int] | None = None
) -> Value:
    """Return `texts` as a string array if `prototype` is a string array, or else as a cell."""
    shape = get_shape(prototype) if shape is None else shape
    return (
        create_string_array(texts, shape)
        if is_string(prototype)
        else create_cell_array(texts, shape)
    )


def map_texts(x: Value, transform: Callable[[str], str]) -> Value:
    """Apply `transform` to each text in `x`, preserving its class (char, cell or string)."""
    if type(x) is str:
        return transform(x)
    texts = [transform(text) for text in to_texts(x, "The text")]
    return create_texts_like(x, texts) if is_cell(x) or is_string(x) else create_char_matrix(texts)


def map_to_array(x: Value, function: Callable[[str], Any], dtype: type = bool) -> AnyArray:
    """Return an array of `dtype` with the result of `function` for each text in `x`."""
    shape = x.shape if is_cell(x) or is_string(x) else (-1, 1)
    return np.array(list(map(function, to_texts(x, "The text"))), dtype).reshape(shape, order="F")


def _to_text_rows(x: Value) -> list[str]:
    if is_cell(x):
        return [row for item in get_elements(x) for row in _to_text_rows(item)]
    return to_texts(x if is_string(x) else normalize_value(char(x)))


@builtin
def char(first_argument: Value, *extra_arguments: Value) -> Value:
    if extra_arguments or is_cell(first_argument) or is_string(first_argument):
        return create_char_matrix(
            [row for x in (first_argument, *extra_arguments) for row in _to_text_rows(x)]
        )
    if isinstance(first_argument, MatlabObject):
        return (
            first_argument.text if hasattr(first_argument, "text") else char(string(first_argument))
        )
    return cast(as_array(first_argument), CHAR)


str2mat = builtin(char)


@builtin
def strvcat(*texts: Value) -> Value:
    return create_char_matrix([row for x in texts for row in _to_text_rows(x) if row])


@builtin
def cellstr(x: Value) -> Value:
    if get_class(x) == "char":
        return create_cell_array((row.rstrip(WHITESPACE) for row in to_texts(x)), (-1, 1))
    x = string(x) if isinstance(x, MatlabObject) else x
    return create_cell_array(to_texts(x, "The argument of cellstr"), x.shape)


@builtin
def iscellstr(x: Value) -> Value:
    return is_cell(x) and all(get_class(item) == "char" for item in x.flat)


@builtin
def string(x: Value) -> Value:
    if get_class(x) in ("char", "string"):
        return x if is_string(x) else create_string_array(to_texts(x), (-1, 1))
    if hasattr(x, "get_labels"):  # categories and dates
        return x.get_labels()
    if get_class(x) == "logical":
        return np.where(as_array(x), "true", "false").astype(STRING)
    if is_cell(x):
        return create_string_array([to_text(string(item)) for item in get_elements(x)], x.shape)
    return create_string_array([num2str(n) for n in get_elements(to_numeric(x))], get_shape(x))


@builtin
def strings(*size: Value) -> Value:
    return np.zeros(parse_shape(size), STRING)


@builtin
def convertStringsToChars(*values: Value) -> Value:
    return tuple(
        x if not is_string(x) else to_text(x) if x.size == 1 else cellstr(x) for x in values
    )


@builtin
def convertCharsToStrings(*values: Value) -> Value:
    return tuple(string(x) if get_class(x) == "char" or iscellstr(x) else x for x in values)


@builtin
def blanks(n: Value) -> Value:
    return np.full(parse_shape([1.0, n]), " ")


newline = builtin(lambda: "\n")


def _concatenate_texts(function: str, operands: Sequence[Value]) -> Value:
    try:
        columns = np.broadcast_arrays(*(as_array(string(x)) for x in operands))
    except ValueError:
        raise ValueError(f"{function} needs arguments of equal size, or scalar ones.") from None
    texts = ["".join(substrings) for substrings in zip(*map(flatten_array, columns), strict=True)]
    if containers := [x for x in operands if is_string(x)] or [x for x in operands if is_cell(x)]:
        return create_texts_like(containers[0], texts, columns[0].shape)
    return create_char_matrix(texts)


@builtin
def strcat(first_argument: Value, *extra_arguments: Value) -> Value:
    operands = [
        x if is_cell(x) or is_string(x) else normalize_value(char(x))
        for x in (first_argument, *extra_arguments)
    ]
    if not any(map(is_string, operands)):  # char arguments lose their trailing blanks
        operands = [x if is_cell(x) else cellstr(x) for x in operands]
        if not any(map(is_cell, (first_argument, *extra_arguments))):
            return char(_concatenate_texts("strcat", operands))
    return _concatenate_texts("strcat", operands)


@builtin
def append(first_argument: Value, *extra_arguments: Value) -> Value:
    return _concatenate_texts("append", (first_argument, *extra_arguments))


def _create_text_mapping(transform: Callable[[str], str]) -> Callable[[Value], Value]:
    return lambda x: map_texts(x, transform) if get_class(x) in ("char", "cell", "string") else x


upper = builtin(_create_text_mapping(str.upper))
lower = builtin(_create_text_mapping(str.lower))
deblank = builtin(_create_text_mapping(lambda text: text.rstrip(WHITESPACE + "\0")))
reverse = builtin(_create_text_mapping(lambda text: text[::-1]))


@builtin
def strtrim(x: Value) -> Value:
    if get_class(x) != "char" or is_text(x):
        return map_texts(x, lambda text: text.strip(WHITESPACE))
    nonblank_columns = np.flatnonzero(~isspace(x).all(axis=0))
    return x[:, nonblank_columns[0] : nonblank_columns[-1] + 1] if nonblank_columns.size else ""


def _parse_side_and_fill(
    function: str, options: Sequence[Value], side: str
) -> tuple[str, str | None]:
    fill_value = None
    for text in map(to_text, options):
        if len(text) == 1:
            fill_value = text
        else:
            side = match_keyword(function, text, ["left", "right", "both"])
    return side, fill_value


@builtin
def strip(x: Value, *options: Value) -> Value:
    side, fill_value = _parse_side_and_fill("strip", options, "both")
    strip_function = {"left": str.lstrip, "right": str.rstrip, "both": str.strip}[side]
    return map_texts(x, lambda text: strip_function(text, fill_value))


@builtin
def pad(x: Value, *options: Value) -> Value:
    sizes, text_arguments = split_at_text(options)
    side, fill_value = _parse_side_and_fill("pad", text_arguments, "right")
    width = parse_shape([1.0, sizes[0]])[1] if sizes else max(map(len, to_texts(x)))

    def pad_text(text: str) -> str:
        left_width = {"left": 2, "both": 1, "right": 0}[side] * (width - len(text)) // 2
        return ((fill_value or " ") * left_width + text).ljust(width, fill_value or " ")

    return map_texts(x, pad_text)


@builtin
def strjust(x: Value, side: Value = "right") -> Value:
    width = max(map(len, to_texts(x)))
    padding_sides = {"right": "left", "left": "right", "center": "both"}
    side = padding_sides[match_keyword("strjust", side, padding_sides)]
    return map_texts(x, lambda text: pad(text.strip(" \0"), float(width), side))


@builtin
def strlength(x: Value) -> Value:
    return map_to_array(x, len, float)


_CATEGORIES: dict[str, Callable[[str], bool]] = {
    "alpha": str.isalpha,
    "alphanum": str.isalnum,
    "digit": str.isdecimal,
    "lower": str.islower,
    "upper": str.isupper,
    "wspace": str.isspace,
    "print": str.isprintable,
    "xdigit": lambda c: c in "0123456789abcdefABCDEF",
    "punct": lambda c: c.isprintable() and not c.isalnum() and not c.isspace(),
}


@builtin
def isstrprop(x: Value, category: Value) -> Value:
    if is_cell(x):
        return create_cell_array((isstrprop(item, category) for item in get_elements(x)), x.shape)
    array = as_array(to_text(x) if is_string(x) else x)
    predicate = _CATEGORIES[match_keyword("isstrprop", category, _CATEGORIES)]
    return (
        np.vectorize(predicate, [bool])(array)
        if array.dtype == CHAR
        else np.zeros(array.shape, bool)
    )


isspace = builtin(lambda x: isstrprop(x, "wspace"))
isletter = builtin(lambda x: isstrprop(x, "alpha"))


def build_alternation(texts: Sequence[str]) -> str:
    """Return a regular expression that matches any of `texts`, preferring the longest."""
    return "(?:" + "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) + ")"


def split_at_matches(text: str, matches: Sequence[re.Match[str]]) -> list[str]:
    """Return the substrings of `text` before, between and after `matches`."""
    boundaries = [0, *(offset for match in matches for offset in match.span()), len(text)]
    return [text[a:b] for a, b in zip(boundaries[::2], boundaries[1::2], strict=True)]


@builtin
def strsplit(x: Value, *arguments: Value) -> Value:
    delimiters = to_texts(arguments[0]) if len(arguments) % 2 else list(WHITESPACE)
    defaults = {"CollapseDelimiters": True, "DelimiterType": "simple"}
    collapse_delimiters, delimiter_type = parse_named_options(
        "strsplit", arguments[len(arguments) % 2 :], defaults
    ).values()
    is_literal = (
        match_keyword("strsplit", delimiter_type, ["simple", "RegularExpression"]) == "simple"
    )
    pattern = (
        build_alternation([*map(expand_escapes, delimiters)])
        if is_literal
        else f"(?:{'|'.join(delimiters)})"
    )
    text = to_text(x, "The text to split")
    matches = list(re.finditer(f"{pattern}+" if is_true(collapse_delimiters) else pattern, text))
    substrings = split_at_matches(text, matches)
    return create_texts_like(x, substrings, (1, -1)), create_texts_like(
        x, [match[0] for match in matches], (1, len(matches))
    )


@builtin
def split(x: Value, delimiters: Value = None) -> Value:
    pattern = r"\s+" if delimiters is None else build_alternation(to_texts(delimiters))
    rows = [re.split(pattern, text.strip() if delimiters is None else text) for text in to_texts(x)]
    return create_substring_array(x, rows, "split")


def create_substring_array(prototype: Value, rows: Sequence[Sequence[str]], function: str) -> Value:
    """Return `rows` of substrings in the class of `prototype`; a single row becomes a column."""
    if len(set(map(len, rows))) > 1:
        raise ValueError(f"{function} must find the same number of substrings in every text.")
    parts = [part for substrings in zip(*rows, strict=True) for part in substrings]
    return create_texts_like(prototype, parts, (-1, 1) if len(rows) == 1 else (len(rows), -1))


splitlines = builtin(lambda x: split(x, create_cell_array(["\r\n", "\n", "\r"])))


@builtin
def strjoin(x: Value, delimiter: Value = " ") -> Value:
    texts = to_texts(x, "An item to join")
    delimiters = (
        to_texts(delimiter)
        if is_cell(delimiter)
        else [expand_escapes(to_text(delimiter))] * (len(texts) - 1)
    )
    if len(delimiters) != max(len(texts) - 1, 0):
        raise ValueError(f"strjoin got {len(delimiters)} delimiters for {len(texts)} texts.")
    text = "".join(a + b for a, b in zip(texts, [*delimiters, ""], strict=False))
    return string(text) if is_string(x) else text


@builtin
def join(x: Value, *options: Value) -> Value:
    delimiters, dims = [o for o in options if is_text(o)], [o for o in options if not is_text(o)]
    texts = string(x)
    texts, axis = resolve_axis(texts, *dims) if dims else (texts, int(texts.shape[1] > 1))
    rows = np.moveaxis(texts, axis, -1).reshape(-1, texts.shape[axis], order="F").tolist()
    shape = [1 if k == axis else n for k, n in enumerate(texts.shape)]
    return create_texts_like(
        x, [(to_text(delimiters[0]) if delimiters else " ").join(row) for row in rows], shape
    )


@builtin
def strtok(x: Value, delimiters: Value = WHITESPACE + "\0") -> Value:
    members = re.escape("".join(to_texts(delimiters)))
    pattern = re.compile(f"[{members}]*([^{members}]*)(.*)", re.S)
    return tuple(map_texts(x, partial(pattern.sub, part, count=1)) for part in (r"\1", r"\2"))


@builtin
def compose(template: Value, *values: Value) -> Value:
    """Format each row of `values`. A row with more values than fields gives several texts."""
    format_text = to_text(template, "The format")
    arrays = [as_array(string(x) if get_class(x) in ("char", "cell") else x) for x in values]
    field_count = max(len(re.findall("%[^%]", format_text.replace("%%", ""))), 1)
    row_count = max(map(len, arrays), default=1)
    rows = [
        [n for x in arrays for n in get_elements(x[k % len(x)][None])] for k in range(row_count)
    ]
    starts = range(0, max(len(rows[0]), 1), field_count)
    texts = [format_values(format_text, row[k : k + field_count]) for k in starts for row in rows]
    return create_texts_like(template, texts, (row_count, -1))
