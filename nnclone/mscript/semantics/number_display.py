"""Formatting of numbers in the styles of the ``format`` command."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from .session import get_session
from .values import AnyArray

LINE_WIDTH = 80
FLOATING_STYLES = {  # each style's format, and the width of its columns
    "shorte": (".4e", 13),
    "longe": (".15e", 26),
    "shortg": (".5g", 13),
    "longg": (".15g", 26),
    "bank": (".2f", 14),
    "rat": ("rat", 15),
}
STYLES = ("short", "long", *FLOATING_STYLES)


def _format_number(x: float, style: str) -> str:
    if not math.isfinite(x):
        return "NaN" if math.isnan(x) else "Inf" if x > 0 else "-Inf"
    if style == "rat":
        limits = (Fraction(x).limit_denominator(10**digits) for digits in range(1, 17))
        return str(next((f for f in limits if abs(f - x) <= 1e-6 * abs(x)), Fraction(0)))
    return "0" if x == 0 and style != ".2f" else format(x, style)


def format_table_number(x: Any, is_single: bool) -> str:
    """Format the table element `x` with significant digits and no common scale factor."""
    if isinstance(x, complex):
        real, imaginary = (format_table_number(v, is_single) for v in (x.real, abs(x.imag)))
        return f"{real}{'-' if x.imag < 0 else '+'}{imaginary}i"
    name = get_session().number_format
    if name.startswith("long"):
        return _format_number(x, ".7g" if is_single else ".15g")
    return _format_number(x, ".2f" if name == "bank" else ".5g")


def format_short_number(x: Any) -> str:
    """Format the scalar `x` as in the display of a struct field."""
    return format_number_rows(*[np.array([[x]])] * 2)[1][0][0].strip()


def _choose_style(x: AnyArray) -> tuple[str, int, int]:
    """Return the format, the column width and the exponent of the common factor for `x`."""
    finite = np.abs(np.concatenate([x.real.ravel(), x.imag.ravel()]), dtype=float)
    finite = finite[np.isfinite(finite)]
    largest, name = finite.max(initial=0), get_session().number_format
    is_integer = x.dtype.kind == "f" and largest < 1e9 and (finite == np.floor(finite)).all()
    if is_integer and name not in ("bank", "rat"):
        return ".0f", 6 if largest < 1000 else 12, 0
    if name in FLOATING_STYLES:
        return *FLOATING_STYLES[name], 0
    digits = 4 if name == "short" else 7 if x.dtype.char in "fF" else 15
    width, limit = (10, 1000) if name == "short" else (digits + 5, 100)
    if 0.001 < largest < limit or not largest:
        return f".{digits}f", width, 0
    if x.size == 1:
        return f".{digits}e", 13 if name == "short" else digits + 11, 0
    exponent = math.floor(math.log10(largest))
    return f".{digits}f", width, min(exponent + 1, -3) if largest < 1 else exponent


def format_number_rows(page: AnyArray, full_array: AnyArray) -> tuple[str, list[list[str]]]:
    """Return the common factor, if any, and the formatted elements of one `page` of
    `full_array`."""
    if page.dtype.kind in "biu":
        width = 3 + max(len(str(int(full_array.min()))), len(str(int(full_array.max()))))
        return "", [[f"{int(x):{width}}" for x in row] for row in page.tolist()]
    style, width, exponent = _choose_style(full_array)
    scaled = (page.astype(np.result_type(page, float)) / 10.0**exponent).tolist()

    def format_element(x: Any) -> str:
        if not isinstance(x, complex):
            return f" {_format_number(x, style)}".rjust(width)
        real, imaginary = (
            format(v + 0, style) if v == 0 and style != "rat" else _format_number(v, style)
            for v in (x.real, abs(x.imag))
        )
        return (
            f" {real}".rjust(width - 1)
            + f" {'-' if x.imag < 0 else '+'}"
            + f"{imaginary}i".rjust(width - 2)
        )

    return f"1.0e{exponent:+03}" if exponent else "", [
        list(map(format_element, row)) for row in scaled
    ]
