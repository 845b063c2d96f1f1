"""Delimiter detection and field splitting for delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from .cell_types import classify_cell, parse_candidates

COMMENT_PREFIXES = ("#", "%", "//")
WHITESPACE = " "  # as a delimiter, a space also stands for a tab
_NUMERIC_LINE = re.compile(r"[-+.,;|\s]*+\d[-+.,;|\s\deE]*")
_MATRIX_LITERAL = re.compile(r"\s*+(?:\w++\s*+=\s*+)?\[([^][]*+)\][;\s]*+")
_UNSPLIT_NUMBERS = re.compile(r"\d[\s,;|]+[-+.\d]|^[,;]|[,;]$")


class Dialect(NamedTuple):
    """The rules that split a line into fields.

    A flag that is None defaults to True for a whitespace delimiter, and otherwise to False.
    """

    delimiters: str = ""  # each character is a delimiter; '' is detected
    join_consecutive: bool | None = None
    ignore_leading: bool | None = None
    trim_fields: bool = True
    decimal_mark: str | None = None


def _split_whitespace(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [
        quoted_field or bare_field
        for quoted_field, bare_field in re.findall(r'"([^"]*)"|(\S+)', line)
    ]


def _sample_lines(text: str) -> list[str]:
    lines = [line.strip(" \n") for line in islice(filter(str.strip, io.StringIO(text)), 400)]
    return ([line for line in lines if not line.startswith(COMMENT_PREFIXES)] or lines)[:200]


def _score_delimiter(lines: list[str], delimiter: str) -> float | None:
    """Return a score for `delimiter`, or None if it splits fewer than half of `lines`.

    The score is the negated fraction of fields that still contain several numbers.
    """
    if delimiter == WHITESPACE:
        rows = [_split_whitespace(line) for line in lines]
        has_numbers = any(parse_candidates(field) for row in rows[-20:] for field in row[:50])
        if not has_numbers and len(set(map(len, rows))) > 1:
            return None  # one column of phrases
    else:
        rows = [next(csv.reader([line[:5000]], delimiter=delimiter)) for line in lines]
    split_rows = [row[:50] for row in rows if len(row) > 1]
    if 2 * len(split_rows) < len(rows) or not split_rows:
        return None
    fields = [field.strip() for row in split_rows[-20:] for field in row]
    unsplit_fields = [f for f in fields if not parse_candidates(f) and _UNSPLIT_NUMBERS.search(f)]
    return -round(len(unsplit_fields) / len(fields), 1)


def _has_uniform_rows(lines: list[str], delimiter: str) -> bool:
    return len({len(next(csv.reader([line[:5000]], delimiter=delimiter))) for line in lines}) == 1


def _refine_tab_dialect(lines: list[str], dialect: Dialect) -> Dialect:
    """Return `dialect` adjusted for `lines` that are indented or aligned with tabs or spaces."""
    indents = {len(line) - len(line.lstrip("\t")) for line in lines}
    if len(indents) == 1 and 0 not in indents and dialect.ignore_leading is None:
        dialect = dialect._replace(ignore_leading=True)
    rows = [_split_whitespace(line) for line in lines]
    data_rows = {
        line: row for line, row in zip(lines, rows, strict=True) if any(map(parse_candidates, row))
    }
    if len(set(map(len, data_rows.values()))) != 1:
        return dialect

    def has_multiple_numbers(field: str) -> bool:
        tokens = field.split()
        return len(tokens) > 1 and "text" not in map(classify_cell, tokens)

    fields = [
        field for line in data_rows for field in line.split("\t") if has_multiple_numbers(field)
    ]
    # "1 107" is one number only if another line, such as the header, has fewer fields.
    if len(fields) >= len(data_rows) and (
        len(set(map(len, rows))) == 1 or not all(map(parse_candidates, fields))
    ):
        return dialect._replace(delimiters=WHITESPACE)
    if len({line.count("\t") for line in data_rows}) > 1 and dialect.join_consecutive is None:
        return dialect._replace(join_consecutive=True, ignore_leading=True)
    return dialect


def detect_dialect(text: str, dialect: Dialect) -> Dialect:
    """Complete `dialect` with the delimiter that best splits the lines into numbers."""
    lines = _sample_lines(text)
    # Lines without words are certainly data, so they outweigh a preamble of any length.
    numeric_lines = [line for line in lines if _NUMERIC_LINE.fullmatch(line)]
    all_lines = lines
    if len(numeric_lines) > 1 and numeric_lines[-1] in lines[-3:]:
        lines = numeric_lines
    candidates = "\t;|,\uff0c "
    if dialect.decimal_mark == "," and not any('"' in line for line in lines):
        candidates = candidates.replace(",", "")
    scores = {d: score for d in candidates if (score := _score_delimiter(lines, d)) is not None}
    if len(scores) > 1 and any(re.search(r"[a-z] |\d:\d", line, re.I) for line in lines[-3:]):
        scores.pop(WHITESPACE, None)  # the spaces are inside text fields
    if "," in scores and _has_uniform_rows(lines, ","):  # ";" and "|" also occur inside text
        for delimiter in scores.keys() & {";", "|"}:
            if scores[delimiter] <= scores[","] and not _has_uniform_rows(lines, delimiter):
                del scores[delimiter]
    dialect = dialect._replace(delimiters=max(scores, key=scores.__getitem__, default="\t"))
    return (
        _refine_tab_dialect(all_lines, dialect)
        if dialect.delimiters in scores.keys() & {"\t"}
        else dialect
    )


def _strip_row_terminators(text: str, delimiters: str) -> str:
    """Remove from `text` a semicolon or comma that occurs only as a line terminator."""
    lines = [line.rstrip() for line in _sample_lines(text)]
    for mark in set(";,") - set(delimiters):
        terminated_count = sum(line.endswith(mark) for line in lines)
        if 2 * terminated_count >= len(lines) and not any(mark in line[:-1] for line in lines):
            text = re.sub(rf"{mark}[ \t]*$", "", text, flags=re.M)
    return text


def expand_matrix_literal(text: str, delimiter: str) -> str:
    """Expand `text`, if it is one literal such as ``x = [1 2; 3 4];``, to one line per row."""
    if "[" not in text or not (match := _MATRIX_LITERAL.fullmatch(re.sub("%.*", "", text))):
        return text
    body = re.sub(r"\.\.\..*\n", " ", match[1])
    rows = [row.replace(",", " ").split() for row in re.split("[;\n]", body)]
    if not all(parse_candidates(field) for row in rows for field in row):
        return text
    return "".join(delimiter.join(row) + "\n" for row in rows if row)


def _read_fields(text: str, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    delimiter, alternatives = dialect.delimiters[0], dialect.delimiters[1:]
    if set(dialect.delimiters) - {"\t"} == {WHITESPACE} and dialect.join_consecutive is not False:
        for line_number, line in enumerate(io.StringIO(text), 1):
            has_leading_field = dialect.ignore_leading is False and line[0] in " \t"
            yield line_number, ([""] if has_leading_field else []) + _split_whitespace(line)
        return
    if alternatives:
        pattern = f'("[^"]*")|[{re.escape(alternatives)}]'
        text = re.sub(pattern, lambda match: match[1] or delimiter, text)
    skips_spaces = dialect.trim_fields and delimiter != WHITESPACE
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=skips_spaces)
    line_number = 1
    try:
        for row in reader:
            if reader.line_num > line_number and any(field.count(delimiter) > 1 for field in row):
                raise csv.Error  # an open quote has consumed whole rows
            if dialect.trim_fields:
                row = [field.strip() for field in row]
            if dialect.ignore_leading:
                row = list(dropwhile(lambda field: not field, row))
            if dialect.join_consecutive:
                row = row[:1] + [field for field in row[1:] if field]
            yield line_number, row
            line_number = reader.line_num + 1
    except csv.Error:
        raise ValueError(f"line {line_number} has a quote that is not closed.") from None


def split_rows(text: str, dialect: Dialect) -> tuple[dict[int, list[str]], Dialect]:
    """Return the fields of `text` by 1-based line number, and `dialect` with its delimiter set."""
    if declaration := re.match(r'"?sep=(.)"?\n', text):  # Excel's delimiter declaration
        text = text[declaration.end() - 1 :]
        dialect = dialect._replace(delimiters=dialect.delimiters or declaration[1])
    text = expand_matrix_literal(text, dialect.delimiters[:1] or WHITESPACE)
    text = _strip_row_terminators(text.removesuffix("\x1a"), dialect.delimiters)  # DOS end of file
    if not dialect.delimiters:
        dialect = detect_dialect(text, dialect)
    return dict(_read_fields(text, dialect)), dialect
