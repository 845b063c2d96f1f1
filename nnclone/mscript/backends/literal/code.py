"""Python expressions as text, with their precedence."""

import math
from collections.abc import Iterable
from typing import NamedTuple

OR, AND, NOT, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, SIGN, ATOM = range(10)
LINE_WIDTH = 88


class Code(NamedTuple):
    text: str
    precedence: int = ATOM
    is_boxed: bool = False  # certainly an `Array`, not a Python number or string
    is_int_literal: bool = False

    def parenthesize(self, precedence: int) -> str:
        """Return the text, in parentheses if its precedence is lower than `precedence`."""
        return self.text if self.precedence >= precedence else f"({self.text})"

    def to_float_literal(self) -> Code:
        return Code(f"{self.text}.0", self.precedence) if self.is_int_literal else self


def format_call(function: str, arguments: Iterable[str], is_boxed: bool = False) -> Code:
    return Code(f"{function}({', '.join(arguments)})", ATOM, is_boxed)


def format_number(value: float) -> Code:
    is_negative = math.copysign(1, value) < 0
    is_int = value.is_integer() and abs(value) < 1e7 and not (is_negative and value == 0)
    text = str(int(value)) if is_int else repr(value).replace("inf", "1e999")
    return Code(text, SIGN if is_negative else ATOM, is_int_literal=is_int)


def format_items(items: list[str]) -> str:
    """Return `items` separated by commas, on several lines if they are long."""
    if sum(map(len, items)) + 2 * len(items) <= LINE_WIDTH - 16:
        return ", ".join(items)
    lines = [""]
    for item in items:
        if lines[-1] and (len(lines[-1]) + len(item) > LINE_WIDTH or item.startswith("[")):
            lines.append("")
        lines[-1] += f"{item}, "
    return "".join(f"\n    {line.rstrip()}" for line in lines) + "\n"
