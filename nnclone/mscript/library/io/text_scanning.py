"""Reading columns from text."""

import math
import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from nnclone.mscript.semantics.options import (
    match_keyword,
    parse_named_options,
    split_at_text,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    DTYPES,
    Value,
    as_array,
    cast,
    create_cell_array,
    create_char_matrix,
    create_string_array,
    is_cell,
    is_text,
    is_true,
    to_integer,
    to_scalar,
    to_text,
    to_texts,
)

from ..text.formatting import expand_escapes
from ..text.scanning import CONVERSION_PATTERN, NUMBER_PATTERN, build_character_class, parse_float
from ..text.strings import build_alternation
from .directories import require_file
from .streams import get_open_file
from .text_input import read_data_text

_DEFAULT_OPTIONS = {
    "Delimiter": "",
    "Whitespace": r" \b\t",
    "HeaderLines": 0.0,
    "EmptyValue": math.nan,
    "TreatAsEmpty": "",
    "CommentStyle": "",
    "MultipleDelimsAsOne": False,
    "CollectOutput": False,
    "ReturnOnError": True,
    "EndOfLine": r"\n",
    "TextType": "char",
    "BufSize": None,  # a buffer limit of old releases; nnclone has none
}
_COMMENT_STYLES = {"matlab": "%", "shell": "#", "c++": "//", "c": create_cell_array(["/*", "*/"])}


class Field(NamedTuple):
    pattern: re.Pattern[str]
    field_type: str  # a numeric class, "s", "q", "c", or "" for a skipped field


class Scanner:
    """A compiler from format fields to patterns that also consume whitespace and delimiters."""

    def __init__(self, options: dict[str, Any]) -> None:
        def get_characters(name: str) -> list[str]:
            value = options[name]
            return (
                [*map(expand_escapes, to_texts(value))]
                if is_cell(value)
                else [*expand_escapes(to_text(value))]
            )

        self.options = options
        delimiters = get_characters("Delimiter")
        line_end = r"\r\n|\n|\r" + "".join(f"|{re.escape(c)}" for c in get_characters("EndOfLine"))
        whitespace = [c for c in get_characters("Whitespace") if c not in delimiters]
        self.whitespace = f"{build_alternation(whitespace)}*+" if whitespace else ""
        self.terminator = (
            f"(?:{build_alternation(delimiters or whitespace or [chr(10)])}|{line_end})"
        )
        comment = [*map(re.escape, filter(None, to_texts(options["CommentStyle"])))]
        comment_pattern = (
            f"|{comment[0]}(?s:.*?)(?:{comment[1] if comment[1:] else f'(?={line_end})'}|\\Z)"
            if comment
            else ""
        )
        self.separator = (
            f"(?:{build_alternation(whitespace or [chr(10)])}|{line_end}{comment_pattern})*+"
        )
        self.prefix = self.whitespace if delimiters else self.separator
        quantifier = "*" if is_true(options["MultipleDelimsAsOne"]) else "?"
        self.suffix = f"(?:{self.whitespace}{self.terminator}){quantifier}" if delimiters else ""

    def compile_fields(self, template: str) -> list[Field]:
        fields = []
        tokens = list(
            re.finditer(rf"{CONVERSION_PATTERN.pattern}(8|16|32|64)?|(?:%%|[^%\s])+", template)
        )
        for token, next_token in zip(tokens, [*tokens[1:], None], strict=True):
            is_skipped, width, decimals, field_type, bits = token.groups()
            literal_pattern = re.escape(token[0].replace("%%", "%"))
            body, name = (
                self._create_conversion_pattern(field_type, width, decimals, bits)
                if field_type
                else (literal_pattern, "")
            )
            has_literal_delimiter = next_token and re.match(
                self.terminator, next_token[0]
            )  # as in '%f,%f'
            suffix = "" if has_literal_delimiter else self.suffix
            pattern = re.compile(f"{self.prefix}({body}){suffix}")
            fields.append(Field(pattern, "" if is_skipped else name))
        return fields

    def _create_conversion_pattern(
        self, field_type: str, width: str, decimals: str | None, bits: str | None
    ) -> tuple[str, str]:
        quantifier = f"{{0,{width}}}"
        text_pattern = f"(?:(?!{self.terminator}).){quantifier}"
        if field_type in "sq":
            return (r'"(?:""|[^"])*"|' if field_type == "q" else "") + text_pattern, field_type
        if field_type == "c":
            return f"(?s:.{{{width or 1}}})", "c"
        if field_type[0] == "[":
            return build_character_class(field_type) + quantifier, "s"
        number_pattern = rf"[-+.\d]{{1,{width}}}" if width else NUMBER_PATTERN
        if decimals:
            number_pattern = rf"[-+]?\d*\.?\d{{1,{decimals}}}"
        empty_markers = [*filter(None, to_texts(self.options["TreatAsEmpty"]))]
        empty_pattern = build_alternation(empty_markers) + "|" if empty_markers else ""
        body = f"{number_pattern}|{empty_pattern}(?={self.terminator}|\\Z)"
        if field_type in "diu":
            return body, f"{'uint' if field_type == 'u' else 'int'}{bits or 32}"
        return body, "single" if bits == "32" else "double"

    def scan_columns(
        self, text: str, template: str, repeat_count: float
    ) -> tuple[list[tuple[str, list[str]]], int]:
        """Scan `text` with `template`. Return each column's type and fields, and the end offset."""
        offset = 0
        for _ in range(min(to_integer(self.options["HeaderLines"], "HeaderLines"), len(text))):
            offset = text.find("\n", offset) + 1 or len(text)
        separator = re.compile(self.separator)

        def find_record_start() -> int:
            return match.end() if (match := separator.match(text, offset)) else offset

        if not template:
            line = text[find_record_start() :].partition("\n")[0].strip()
            template = "%f" * len(re.split(self.terminator, line) if self.suffix else line.split())
        fields = self.compile_fields(expand_escapes(template))
        columns: list[list[str]] = [[] for _ in fields]
        previous_offset = -1
        while (
            fields
            and len(columns[0]) != repeat_count
            and previous_offset < offset
            and find_record_start() < len(text)
        ):
            previous_offset = offset = find_record_start()
            for field, texts in zip(fields, columns, strict=True):
                if not (match := field.pattern.match(text, offset)):
                    if not is_true(self.options["ReturnOnError"]):
                        line_number = text.count("\n", 0, offset) + 1
                        raise ValueError(
                            f"Line {line_number} does not match the format at "
                            f"{text[offset : offset + 20]!r}."
                        )
                    previous_offset = len(text)
                    break
                texts.append(match[1])
                offset = match.end()
        return [
            (f.field_type, texts) for f, texts in zip(fields, columns, strict=True) if f.field_type
        ], offset

    def convert_column(self, field_type: str, texts: list[str]) -> Value:
        if field_type == "c":
            return create_char_matrix(texts)
        if field_type == "q":
            texts = [t[1:-1].replace('""', '"') if t[:1] == t[-1:] == '"' else t for t in texts]
        if field_type in "sq":
            is_string_type = (
                match_keyword("TextType", self.options["TextType"], ["char", "string"]) == "string"
            )
            return (create_string_array if is_string_type else create_cell_array)(texts, (-1, 1))
        empty_markers = {"", *to_texts(self.options["TreatAsEmpty"])}
        fill_value = to_scalar(self.options["EmptyValue"])
        values = np.array(
            [fill_value if text in empty_markers else parse_float(text) for text in texts]
        )
        return cast(to_column(values), DTYPES[field_type])


def _parse_arguments(
    function: str, arguments: Sequence[Value], defaults: dict[str, Any]
) -> tuple[str, float, dict[str, Any]]:
    template = to_text(arguments[0], "The format") if arguments else ""
    counts, pairs = split_at_text(arguments[1:])
    return (
        template,
        to_scalar(counts[0]) if counts else -1,
        parse_named_options(function, pairs, defaults),
    )


@builtin
def textscan(source: Value, *arguments: Value) -> Value:
    template, repeat_count, options = _parse_arguments("textscan", arguments, _DEFAULT_OPTIONS)
    scanner = Scanner(options)
    scan = partial(scanner.scan_columns, template=template, repeat_count=repeat_count)
    if is_text(source):
        columns, offset = scan(to_text(source))
    else:
        # A quoted or fixed-width field may span lines, so a chunk could end inside it.
        reads_all = not 0 <= repeat_count < math.inf or bool(re.search(r"%\*?\d*[qc]", template))
        reads_all |= not is_true(options["ReturnOnError"])
        columns, offset = get_open_file(source).scan_text(scan, reads_all)
    if not is_true(options["CollectOutput"]):
        return create_cell_array(scanner.convert_column(*pair) for pair in columns), offset
    row_count = max(len(texts) for _, texts in columns)
    runs = [
        np.hstack(
            [
                as_array(
                    scanner.convert_column(field_type, texts + [""] * (row_count - len(texts)))
                )
                for _, texts in run
            ]
        )
        for field_type, run in groupby(columns, key=lambda pair: pair[0])
    ]
    return create_cell_array(runs), offset


def _read_separate_columns(
    function: str, text: str, arguments: Sequence[Value], nargout: int
) -> Value:
    """Scan `text` for textread or strread: one result per column, with empty numbers as 0."""
    defaults = _DEFAULT_OPTIONS | {"EmptyValue": 0.0, "ReturnOnError": False}
    del defaults["CollectOutput"]
    template, repeat_count, options = _parse_arguments(function, arguments, defaults)
    if style := to_text(options["CommentStyle"]):
        options["CommentStyle"] = _COMMENT_STYLES[match_keyword(function, style, _COMMENT_STYLES)]
    scanner = Scanner(options)
    columns, _ = scanner.scan_columns(
        text, template or ("%f" * nargout if nargout > 1 else ""), repeat_count
    )
    if not template and nargout <= 1:
        return np.hstack([scanner.convert_column(*pair) for pair in columns])
    if len(columns) != max(nargout, 1):
        raise ValueError(
            f"{function}'s format has {len(columns)} columns; expected as many output arguments."
        )
    return tuple(
        scanner.convert_column(field_type if field_type in "sqc" else "double", t)
        for field_type, t in columns
    )


@builtin
def textread(name: Value, *arguments: Value, nargout: int) -> Value:
    return _read_separate_columns(
        "textread", read_data_text(require_file(name)), arguments, nargout
    )


@builtin
def strread(text: Value, *arguments: Value, nargout: int) -> Value:
    return _read_separate_columns("strread", to_text(text), arguments, nargout)
