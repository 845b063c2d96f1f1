"""f-strings, for concatenated text and for the formats of ``sprintf`` and ``fprintf``."""

import re
from collections.abc import Sequence

from .code import ATOM, OR, Code, DType, Form, create_string, format_string

_CONVERSION = re.compile(r"%([-+ 0#]*)(\d*)(?:\.(\d+))?(.?)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}

type Piece = str | tuple[Code, str]  # literal text, or a value with its format specification


def _format_piece(piece: Piece) -> str:
    if isinstance(piece, str):
        escaped = "".join('\\"' if c == '"' else format_string(c)[1:-1] for c in piece)
        return escaped.replace("{", "{{").replace("}", "}}")
    code, specification = piece
    if code.text.startswith('f"') and code.text.count('"') == 2 and not specification:
        return code.text[2:-1]
    is_str_call = re.fullmatch(r"str\([^()]*\)", code.text)
    text = f"{code.text[4:-1]}!s" if is_str_call else code.wrap(OR)
    return f"{{{text}{':' * bool(specification)}{specification}}}"


def join_pieces(pieces: Sequence[Piece]) -> Code:
    if all(isinstance(piece, str) for piece in pieces):
        return create_string("".join(map(str, pieces)))
    is_pure = all(isinstance(piece, str) or piece[0].is_pure for piece in pieces)
    return Code(f'f"{"".join(map(_format_piece, pieces))}"', Form.TEXT, is_pure=is_pure)


def to_piece(item: Code) -> Piece:
    """Return the text `item` as a piece of an f-string, which needs no call of ``str``."""
    if item.string is not None:
        return item.string
    is_conversion = item.text.startswith("str(") and item.precedence == ATOM
    return Code(item.text[4:-1], is_pure=item.is_pure) if is_conversion else item, ""


def join_texts(items: Sequence[Code]) -> Code:
    return join_pieces(list(map(to_piece, items)))


def _convert_specification(conversion: re.Match[str], value: Code) -> str | None:
    flags, width, precision, letter = conversion.groups()
    if "#" in flags or ("0" in flags and ("-" in flags or value.type.may_be_nan)):
        return None
    if letter == "s" and value.form is Form.TEXT and precision is None and "0" not in flags:
        return (("<" if "-" in flags else ">") + width) if width else ""
    if value.form is not Form.SCALAR or not value.type.is_real:
        return None
    sign = "+" if "+" in flags else " " * (" " in flags)
    alignment, padding = "<" * ("-" in flags) + sign, "0" * ("0" in flags) + width
    prefix = alignment + padding
    if letter in ("d", "i") and precision is None:
        if value.dtype == DType.INT:
            return prefix and f"{prefix}d"
        is_whole = value.type.is_integer and value.type.bounds.high - value.type.bounds.low < 2e18
        may_be_zero = value.type.bounds.contains(0)  # ``z`` prints -0 as 0
        return f"{alignment}{'z' * may_be_zero}{padding}.0f" if is_whole else None
    if letter in ("f", "e", "g", "E", "G") and not (precision == "0" and letter in "gG"):
        return prefix + (f".{precision}" if precision else "") + letter
    return None


def _unescape(text: str) -> str | None:
    if not set(re.findall(r"\\(.?)", text, re.DOTALL)) <= _ESCAPES.keys():
        return None
    return re.sub(r"\\(.)", lambda escape: _ESCAPES[escape[1]], text)


def parse_format(template: str, values: Sequence[Code]) -> list[Piece] | None:
    """Return the parts of ``sprintf(template, values...)``, if Python formats them identically."""
    text, remaining = _unescape(template), list(values)
    if text is None:
        return None
    pieces: list[Piece] = []
    start = 0
    for conversion in _CONVERSION.finditer(text):
        pieces.append(text[start : conversion.start()])
        start = conversion.end()
        if conversion[0] == "%%":
            pieces.append("%")
        elif remaining and (spec := _convert_specification(conversion, remaining[0])) is not None:
            value = remaining.pop(0)
            pieces.append(to_piece(value) if conversion[0] == "%s" else (value, spec))
        else:
            return None
    return None if remaining else [*pieces, text[start:]]
