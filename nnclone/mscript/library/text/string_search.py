"""Comparing, finding and replacing text."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    match_keyword,
    parse_named_options,
    to_column,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    create_cell_array,
    describe_value,
    get_class,
    get_elements,
    is_cell,
    is_string,
    is_text,
    is_true,
    to_integer,
    to_numeric,
    to_text,
    to_texts,
)

from .strings import build_alternation, create_substring_array, map_texts, map_to_array


def _compare_texts(a: Value, b: Value, key: Callable[[str], object]) -> Value:
    """Compare the texts in `a` and `b` by `key`. A non-text value compares unequal."""

    def compute_keys(x: Value, other: Value) -> AnyArray:
        if is_cell(x) or is_string(x):
            items, shape = get_elements(x), x.shape
        elif get_class(x) == "char" and is_cell(other):
            items, shape = to_texts(x), (-1, 1)
        else:
            items, shape = [x], (1, 1)
        item_keys = (
            tuple(map(key, to_texts(item))) if get_class(item) in ("char", "string") else object()
            for item in items
        )
        return np.fromiter(item_keys, object).reshape(shape, order="F")

    left, right = compute_keys(a, b), compute_keys(b, a)
    if left.shape != right.shape and 1 not in (left.size, right.size):
        raise ValueError(
            f"A {describe_value(a)} and a {describe_value(b)} cannot be compared: sizes differ."
        )
    return left == right


@builtin
def strcmp(a: Value, b: Value) -> Value:
    return a == b if type(a) is type(b) is str else _compare_texts(a, b, str)


@builtin
def strcmpi(a: Value, b: Value) -> Value:
    return _compare_texts(a, b, str.lower)


@builtin
def strncmp(a: Value, b: Value, n: Value) -> Value:
    return _compare_texts(a, b, lambda text: text[: to_integer(n)])


@builtin
def strncmpi(a: Value, b: Value, n: Value) -> Value:
    return _compare_texts(a, b, lambda text: text[: to_integer(n)].lower())


def _create_search(
    function: str, pattern_template: str, reduce_matches: Callable[[list[str]], object]
) -> Callable:
    def search_texts(x: Value, search_text: Value, *options: Value) -> Value:
        ignores_case = is_true(
            parse_named_options(function, options, {"IgnoreCase": False})["IgnoreCase"]
        )
        pattern = re.compile(
            pattern_template.format(build_alternation(to_texts(search_text))),
            re.I if ignores_case else re.NOFLAG,
        )
        return map_to_array(
            x, lambda text: reduce_matches(pattern.findall(text)), type(reduce_matches([]))
        )

    return search_texts


contains = builtin(_create_search("contains", "{}", bool))
startsWith = builtin(_create_search("startsWith", "^{}", bool))
endsWith = builtin(_create_search("endsWith", r"{}\Z", bool))
matches = builtin(_create_search("matches", r"^{}\Z", bool))
count = builtin(_create_search("count", "{}", lambda occurrences: float(len(occurrences))))


def _find_offsets(text: str, search_text: str) -> list[int]:
    """Return the offset of each occurrence of `search_text`, including overlapping ones."""
    return [
        match.start() for match in re.finditer(f"(?={re.escape(search_text)})", text) if search_text
    ]


def _find_subsequence(values: AnyArray, pattern: AnyArray) -> list[int]:
    """Return the offset of each occurrence of the numbers `pattern` in `values`."""
    offsets = np.arange(len(values) - len(pattern) + 1 if len(pattern) else 0)
    for index, value in enumerate(pattern):
        offsets = offsets[values[offsets + index] == value]
    return offsets.tolist()


@builtin
def strfind(x: Value, search_text: Value) -> Value:
    if is_cell(x) or (is_string(x) and x.size != 1):
        return create_cell_array((strfind(text, search_text) for text in to_texts(x)), x.shape)
    if all(get_class(v) in ("char", "string") for v in (x, search_text)):
        starts = _find_offsets(to_text(x), to_text(search_text))
    else:
        starts = _find_subsequence(*(flatten_array(to_numeric(v)) for v in (x, search_text)))
    return to_one_based(starts) if starts else EMPTY


@builtin
def findstr(a: Value, b: Value) -> Value:
    return strfind(*sorted([to_text(a), to_text(b)], key=len, reverse=True))


@builtin
def strmatch(search_text: Value, texts: Value, mode: Value = None) -> Value:
    prefix = to_text(search_text)
    is_exact = mode is not None and match_keyword("strmatch", mode, ["exact"])
    is_match = [
        t.rstrip() == prefix.rstrip() if is_exact else t.startswith(prefix) for t in to_texts(texts)
    ]
    return to_column(to_one_based(np.flatnonzero(is_match)))


@builtin
def validatestring(text: Value, choices: Value, *context: Value) -> Value:
    return match_keyword(
        to_text(context[0]) if context else "The function", text, to_texts(choices)
    )


@builtin
def strrep(x: Value, old_text: Value, new_text: Value) -> Value:
    old_text, new_text = to_text(old_text, "The old text"), to_text(new_text, "The new text")

    def replace_matches(text: str) -> str:
        starts = _find_offsets(text, old_text)  # each of several overlapping matches is replaced
        unmatched_spans = zip(
            [0, *(k + len(old_text) for k in starts)], [*starts, len(text)], strict=True
        )
        return new_text.join(text[a:b] for a, b in unmatched_spans)

    return map_texts(x, replace_matches)


@builtin
def replace(x: Value, old_text: Value, new_text: Value) -> Value:
    old_texts, new_texts = to_texts(old_text), to_texts(new_text)
    if len(new_texts) not in (1, len(old_texts)):
        raise ValueError(f"replace got {len(new_texts)} new texts for {len(old_texts)} old ones.")
    replacements = dict(zip(old_texts, new_texts * len(old_texts), strict=False))
    return map_texts(
        x,
        lambda text: re.sub(
            build_alternation(old_texts), lambda match: replacements[match[0]], text
        ),
    )


@builtin
def erase(x: Value, old_text: Value) -> Value:
    return replace(x, old_text, "")


def _find_span(text: str, boundary: Value) -> Sequence[int] | None:
    """Return the span in `text` of `boundary`, a substring or a one-based index."""
    if is_text(boundary):
        offset = text.find(to_text(boundary))
        return None if offset < 0 else (offset, offset + len(to_text(boundary)))
    return to_integer(boundary, "The position") - 1, to_integer(boundary)


@builtin
def extractBefore(x: Value, boundary: Value) -> Value:
    return map_texts(
        x, lambda text: text[: span[0]] if (span := _find_span(text, boundary)) else ""
    )


@builtin
def extractAfter(x: Value, boundary: Value) -> Value:
    return map_texts(
        x, lambda text: text[span[1] :] if (span := _find_span(text, boundary)) else ""
    )


@builtin
def extractBetween(x: Value, start_boundary: Value, end_boundary: Value) -> Value:
    if is_text(start_boundary):
        pattern = f"{re.escape(to_text(start_boundary))}(.*?){re.escape(to_text(end_boundary))}"
        rows = [re.findall(pattern, text, re.S) for text in to_texts(x)]
    else:
        rows = [
            [text[to_integer(start_boundary) - 1 : to_integer(end_boundary)]]
            for text in to_texts(x)
        ]
    return create_substring_array(x, rows, "extractBetween")


def _create_insertion(side: int) -> Callable[[Value, Value, Value], Value]:
    def insert_text(x: Value, boundary: Value, new_text: Value) -> Value:
        if is_text(boundary):
            substrings = [to_text(new_text), to_text(boundary)]
            return replace(x, boundary, "".join(substrings[::-1] if side else substrings))
        offset = to_integer(boundary, "The position") - 1 + side
        return map_texts(x, lambda text: text[:offset] + to_text(new_text) + text[offset:])

    return insert_text


insertBefore = builtin(_create_insertion(0))
insertAfter = builtin(_create_insertion(1))
