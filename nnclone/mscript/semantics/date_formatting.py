"""Formatting and parsing of dates with patterns such as ``dd-MMM-yyyy HH:mm:ss``."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np

from .values import AnyArray

EPOCH, MILLISECOND = datetime(1970, 1, 1), timedelta(milliseconds=1)
DATE_PATTERN, DATE_TIME_PATTERN = "dd-MMM-yyyy", "dd-MMM-yyyy HH:mm:ss"
DEFAULT_PATTERNS = [
    day + time
    for day in ("yyyy-MM-dd", DATE_PATTERN, "yyyy/MM/dd", "MM/dd/yyyy", "dd/MM/yyyy", "dd.MM.yyyy")
    + ("dd-MM-yyyy", "MMM dd, yyyy", "dd MMM yyyy")
    for time in ("", " HH:mm:ss", " HH:mm", " HH:mm:ss.SSS", "'T'HH:mm:ss", " hh:mm:ss a")
]
_FORMAT_CODES = {
    "yyyy": "%Y",
    "uuuu": "%Y",
    "y": "%Y",
    "yy": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "a": "%p",
}
_FORMAT_CODES |= {"eeee": "%A", "eee": "%a", "DDD": "%j"}
_NUMERIC_FORMAT_CODES = {"M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S"}
_FORMAT_CODES |= _NUMERIC_FORMAT_CODES | {
    2 * letter: code for letter, code in _NUMERIC_FORMAT_CODES.items()
}
_FORMAT_CODES |= {"S" * count: "%f" for count in range(1, 7)}
_TOKEN_REGEX = re.compile(r"'[^']*'|([A-Za-z])\1*|%")


def _to_format_code(token: str) -> str:
    if token[0] in "'%":
        return token.strip("'").replace("%", "%%")
    if token not in _FORMAT_CODES:
        raise ValueError(
            f"{token!r} is not a field of a date. Write one like {DATE_TIME_PATTERN!r}."
        )
    return _FORMAT_CODES[token]


def format_date(milliseconds: float, pattern: str) -> str:
    if not math.isfinite(milliseconds):
        return "NaT"
    try:
        timestamp = EPOCH + milliseconds * MILLISECOND
    except OverflowError:
        raise ValueError("Only dates in the years 1 to 9999 can be shown.") from None

    def format_field(match: re.Match[str]) -> str:
        token, text = match[0], timestamp.strftime(_to_format_code(match[0]))
        return (
            str(int(text))
            if token in _NUMERIC_FORMAT_CODES
            else text[: len(token)]
            if token[0] == "S"
            else text
        )

    return _TOKEN_REGEX.sub(format_field, pattern)


def _parse_date(text: str, codes: str) -> datetime:
    if codes == "%Y-%m-%d %H:%M:%S" and len(text) == len("2000-01-01"):
        text += " 00:00:00"  # a workbook omits the time at midnight
    return datetime.strptime(text, codes)


def parse_dates(
    texts: Sequence[str], patterns: Sequence[str] = DEFAULT_PATTERNS
) -> tuple[AnyArray, str] | None:
    """Return milliseconds since 1970 and the first of `patterns` that matches all `texts`."""
    for pattern in patterns:
        codes = _TOKEN_REGEX.sub(lambda match: _to_format_code(match[0]), pattern)
        with suppress(ValueError):
            timestamps = (text.strip() and _parse_date(text.strip(), codes) for text in texts)
            return np.array(
                [(x - EPOCH) / MILLISECOND if x else np.nan for x in timestamps]
            ), pattern
    return None
