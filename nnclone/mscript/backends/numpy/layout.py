"""Breaks long lines of Python at brackets and operators."""

import ast
import io
import re
import tokenize
from typing import NamedTuple

from .names import MAX_LINE_LENGTH

INDENT = "    "
MAX_PACKED_LENGTH = 36  # of the items that share lines
LINE_BREAK = " "  # an extra blank before an item starts a new line there
_STRING_BREAK = re.compile(r"(?:\\n)+| +")
_OPERATOR_LEVELS = (("or",), ("and",), ("+", "-"), ("*", "/", "@"))


class _Token(NamedTuple):
    text: str
    start: int
    depth: int  # of brackets; a bracket itself has the depth outside it


def _scan_tokens(text: str) -> list[_Token]:
    tokens, depth, string_depth = [], 0, 0
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        string_depth += (token.type == tokenize.FSTRING_START) - (
            token.type == tokenize.FSTRING_END
        )
        if not string_depth and token.type in (tokenize.OP, tokenize.NAME):
            depth -= token.string in (")", "]")
            tokens.append(_Token(token.string, token.start[1], depth))
            depth += token.string in ("(", "[")
    return tokens


def _split_items(text: str) -> list[str]:
    commas, is_in_parameters = [], False  # of a lambda
    for token in (x for x in _scan_tokens(text) if not x.depth):
        is_in_parameters = token.text == "lambda" or (is_in_parameters and token.text != ":")
        if token.text == "," and not is_in_parameters:
            commas.append(token.start)
    return [
        text[start + 1 : end].removeprefix(" ").rstrip()
        for start, end in zip([-1, *commas], [*commas, len(text)], strict=True)
    ]


def _fits_line(text: str, indent: str) -> bool:
    return len(indent) + len(text) <= MAX_LINE_LENGTH


def _fill_items(items: list[str], indent: str) -> list[str]:
    """Return `items` as lines with `indent`: one per matrix row, or else as few as possible."""
    has_breaks = any(item.startswith(LINE_BREAK) for item in items)
    if _fits_line(", ".join(items), indent) and not _is_matrix(items) and not has_breaks:
        return [indent + ", ".join(items)]
    if len(items) == 1:
        return _break_operators(items[0], indent)
    lines: list[str] = []
    # Arguments that are long expressions read best with a line for each.
    is_packed = not _is_matrix(items) and max(map(len, items)) <= MAX_PACKED_LENGTH
    is_open = False  # whether the last line can take another item
    for item in filter(None, items):
        is_open, item = is_open and not item.startswith(LINE_BREAK), item.strip()
        if is_open and _fits_line(f"{lines[-1]} {item},", "") and is_packed:
            lines[-1] += f" {item},"
        else:
            broken = _break_brackets(item, indent, ",")
            lines, is_open = lines + broken, len(broken) == 1
    return lines


def _is_matrix(items: list[str]) -> bool:
    return len(items) > 1 and all(x.startswith("[") and x.endswith("]") for x in items)


def _break_operators(text: str, indent: str) -> list[str]:
    tokens = [
        x
        for x in _scan_tokens(text)
        if not x.depth and text[x.start - 1 : x.start] == " " == text[x.start + len(x.text) :][:1]
    ]
    for operators in _OPERATOR_LEVELS:
        if starts := [x.start for x in tokens if x.text in operators]:
            lines: list[str] = []
            for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
                term = text[start:end].strip()
                if lines and _fits_line(f"{lines[-1]} {term}", "") and lines[-1].strip()[0] != ")":
                    lines[-1] += f" {term}"
                else:
                    lines += (
                        [indent + term]
                        if _fits_line(term, indent)
                        else _break_operators(term, indent)
                    )
            return lines
    return _break_brackets(text, indent)


def _is_string_literal(text: str) -> bool:
    if not (text.startswith(('"', 'f"')) and text.endswith('"')):
        return False
    try:
        return isinstance(ast.parse(text, mode="eval").body, ast.Constant | ast.JoinedStr)
    except SyntaxError:
        return False


def _split_string(literal: str, indent: str) -> list[str]:
    """Split `literal` into adjacent literals that fit, after a newline or else after a space."""
    prefix, _, content = literal[:-1].partition('"')
    width = max(MAX_LINE_LENGTH - len(indent) - len('f"",'), MAX_PACKED_LENGTH)
    is_multiline = "\\n" in content.removeprefix("\\n").removesuffix("\\n")
    parts = []
    while content:
        breaks = [
            x
            for x in _STRING_BREAK.finditer(content, 0, 4 * MAX_LINE_LENGTH)
            if _is_string_literal(f'{prefix}"{content[: x.end()]}"')  # not in a replacement field
        ]
        fitting = [x for x in breaks if x.end() <= width]
        newlines = [x for x in fitting if is_multiline and x.start() and x[0].endswith("n")]
        choices = newlines[:1] or (fitting[-1:] or breaks if len(content) > width else [])
        end = choices[0].end() if choices else len(content)
        parts.append(content[:end])
        content = content[end:]
    return [f'{indent}{prefix if re.search("[{}]", x) else ""}"{x}"' for x in parts]


def _break_brackets(text: str, indent: str, suffix: str = "") -> list[str]:
    if not _fits_line(text + suffix, indent) and _is_string_literal(text):
        if suffix:  # among other items, adjacent literals would look like a missing comma
            return [f"{indent}(", *_split_string(text, indent + INDENT), f"{indent}){suffix}"]
        return _split_string(text, indent)
    brackets = [x.start for x in _scan_tokens(text) if not x.depth and x.text in "()[]"]
    pairs = list(zip(brackets[::2], brackets[1::2], strict=True))
    start, end = max(pairs, key=lambda pair: pair[1] - pair[0], default=(0, 0))
    if _fits_line(text + suffix, indent) or end - start < 12:
        return [indent + text + suffix]
    items = _split_items(text[start + 1 : end])
    if (
        items[0].startswith("[")
        and items[0].endswith("]")
        and items[1:] in ([], ["dtype=float"])
        and not _is_matrix(items)
    ):
        inner = [x.start for x in _scan_tokens(items[0]) if not x.depth]
        if len(inner) == 2:  # ``np.array([`` stays on one line
            start, end = start + 1, start + len(items[0])
            items = _split_items(text[start + 1 : end])
    return [
        indent + text[: start + 1],
        *_fill_items(items, indent + INDENT),
        indent + text[end:] + suffix,
    ]


def break_line(text: str, depth: int) -> list[str]:
    """Split the statement `text` into lines at indentation `depth` that fit, where possible."""
    indent = INDENT * depth
    if _fits_line(text, indent):
        return [indent + text]
    tokens = [x for x in _scan_tokens(text) if not x.depth]
    keyword = (
        tokens[0].text if tokens and tokens[0].text in ("if", "elif", "while", "return") else ""
    )
    assignments = [x.start + len(x.text) for x in tokens if x.text in ("=", "+=", "-=", "*=")]
    targets = text[: assignments[0]].removesuffix(" =") if assignments and not keyword else ""
    if not _fits_line(f"{targets} = (", indent) and len(items := _split_items(targets)) > 1:
        first, *rest = break_line(f"_ ={text[assignments[0] :]}", depth)
        return [
            f"{indent}(",
            *_fill_items(items, indent + INDENT),
            first.replace("_", ")", 1),
            *rest,
        ]
    start = len(keyword) if keyword else assignments[0] if assignments else 0
    has_operator = any(
        x.start > start
        and x.text in sum(_OPERATOR_LEVELS, (",",))
        and text[x.start + len(x.text) :][:1] == " "
        for x in tokens
    )
    if not (start and (has_operator or _is_string_literal(text[start:].strip()))):
        lines = _break_brackets(text, indent)
        if (
            keyword
            or not start
            or len(lines) > 1
            or not _fits_line(text[start:].strip(), indent + INDENT)
        ):
            return lines
    colon = ":" * text.endswith(":")
    value = text[start:].strip().removesuffix(colon)
    return [
        f"{indent}{text[:start]} (",
        *_fill_items(_split_items(value), indent + INDENT),
        f"{indent}){colon}",
    ]
