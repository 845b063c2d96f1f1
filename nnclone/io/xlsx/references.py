"""Cell references in A1 notation. Rows and columns count from 1."""

import re
from functools import cache
from typing import NamedTuple, Self

from ..spreadsheets import parse_column_letters

MAX_ROWS, MAX_COLUMNS = 2**20, 2**14


@cache
def format_column(number: int) -> str:
    quotient, remainder = divmod(number - 1, 26)
    return (format_column(quotient) if quotient else "") + chr(ord("A") + remainder)


class CellRange(NamedTuple):
    """A rectangle of cells, with inclusive 1-based bounds."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, reference: str) -> Self:
        """Parse `reference`, such as ``B2``, ``$B$2:D10``, ``A:C`` or ``1:3``."""
        rows = [int(digits) for digits in re.findall(r"\d+", reference)] or [1, MAX_ROWS]
        columns = list(map(parse_column_letters, re.findall("[A-Z]+", reference))) or [
            1,
            MAX_COLUMNS,
        ]
        return cls(min(rows), min(columns), max(rows), max(columns))

    def __str__(self) -> str:
        return f"{format_column(self.left)}{self.top}:{format_column(self.right)}{self.bottom}"

    def overlaps(self, other: CellRange) -> bool:
        return (
            self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
        )

    def merge(self, other: CellRange) -> CellRange:
        """Return the smallest range that contains this range and `other`."""
        top, left = min(self.top, other.top), min(self.left, other.left)
        return CellRange(top, left, max(self.bottom, other.bottom), max(self.right, other.right))
