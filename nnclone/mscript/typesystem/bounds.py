"""Numeric and symbolic bounds on a size, or on every element of an array.

Symbolic bounds constrain ``count(v)``, the number of elements in ``1:v``, so that one symbol
relates ``n``, the row count of ``zeros(n, 1)`` and the index of ``for i = 1:n``.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

MAX_SIZE = 2.0**53  # adding 1 to it changes nothing, so a counter's bounds converge here
_LOW_THRESHOLDS = (2.0, 1.0, 0.0, -1.0, -MAX_SIZE, -math.inf)
_HIGH_THRESHOLDS = (0.0, 1.0, MAX_SIZE, math.inf)


class Term(NamedTuple):
    """``max(symbol + offset, 0)``, where the symbol is an unknown non-negative integer."""

    symbol: int
    offset: int = 0


class Bounds(NamedTuple):
    """The bounds of a value ``v``: ``low <= v <= high`` unless NaN, and terms for ``count(v)``."""

    low: float = -math.inf
    high: float = math.inf
    equals: Term | None = None
    at_least: Term | None = None
    at_most: Term | None = None

    @property
    def constant(self) -> float | None:
        return self.low if self.low == self.high else None

    def contains(self, value: float) -> bool:
        return self.low <= value <= self.high

    def is_equal_to(self, other: Bounds) -> bool:
        """Return whether this size is provably equal to the size `other`."""
        if self.low == self.high == other.low == other.high:
            return True
        return self.equals is not None and self.equals == other.equals

    def is_at_most(self, other: Bounds) -> bool:
        """Return whether this size or index provably does not exceed the size `other`."""
        return self.high <= other.low or any(
            upper and lower and upper.symbol == lower.symbol and upper.offset <= lower.offset
            for upper in (self.equals, self.at_most)
            for lower in (other.equals, other.at_least)
        )

    def drop_terms(self) -> Bounds:
        return Bounds(self.low, self.high)

    def forget_symbols(self, is_stale: Callable[[int], bool]) -> Bounds:
        if not (self.equals or self.at_least or self.at_most):
            return self
        terms = (None if term and is_stale(term.symbol) else term for term in self[2:])
        return Bounds(self.low, self.high, *terms)

    def substitute_symbol(self, symbol: int, value: Bounds) -> Bounds:
        """Return this size's bounds, given that `symbol` is the count of `value`."""
        if Term(symbol) not in (self.equals, self.at_least):
            return self
        low = max(self.low, float(math.floor(min(max(value.low, 0.0), MAX_SIZE))))
        lower = value.equals
        if self.equals == Term(symbol) or (lower and lower == self.at_most):
            return Bounds(low, self.high, lower, None, self.at_most)
        return Bounds(low, self.high, self.equals, lower, self.at_most)


UNBOUNDED = Bounds()
NON_NEGATIVE = Bounds(0.0, math.inf)
ANY_SIZE = Bounds(0.0, MAX_SIZE)
ZERO, ONE, ZERO_OR_ONE = Bounds(0.0, 0.0), Bounds(1.0, 1.0), Bounds(0.0, 1.0)


def create_constant(value: float) -> Bounds:
    return Bounds(float(value), float(value))


def _find_common_term(
    first: tuple[Term | None, ...], second: tuple[Term | None, ...]
) -> Term | None:
    return next((term for term in first if term and term in second), None)


def _find_common_upper(a: Bounds, b: Bounds) -> Term | None:
    if a.high <= 0 or b.high <= 0:  # a count of 0 is below every term
        other = b if a.high <= 0 else a
        return other.at_most or other.equals
    return _find_common_term((a.at_most, a.equals), (b.at_most, b.equals))


def join_bounds(a: Bounds, b: Bounds) -> Bounds:
    """Return bounds that hold for a value that satisfies either `a` or `b`."""
    if a == b:
        return a
    equals = a.equals if a.equals == b.equals else None
    at_least = _find_common_term((a.at_least, a.equals), (b.at_least, b.equals))
    at_most = _find_common_upper(a, b)
    return Bounds(
        min(a.low, b.low),
        max(a.high, b.high),
        equals,
        None if at_least == equals else at_least,
        None if at_most == equals else at_most,
    )


def widen_bounds(previous: Bounds, joined: Bounds) -> Bounds:
    """Widen each limit of `joined` that exceeds `previous` to a threshold, so loops converge."""
    low, high = joined.low, joined.high
    if low < previous.low:
        low = next(threshold for threshold in _LOW_THRESHOLDS if threshold <= low)
    if high > previous.high:
        high = next(threshold for threshold in _HIGH_THRESHOLDS if threshold >= high)
    return joined._replace(low=low, high=high)


def intersect_sizes(a: Bounds, b: Bounds) -> Bounds:
    """Return the intersection of the sizes `a` and `b`, which an operation requires to be equal."""
    low, high = max(a.low, b.low), min(a.high, b.high)
    if low > high:
        return a
    return Bounds(low, high, a.equals or b.equals, a.at_least or b.at_least, a.at_most or b.at_most)


def convert_to_size(value: Bounds) -> Bounds:
    """Return the bounds of the integer `value` as a size; a negative value gives 0."""
    if math.isnan(value.low) or math.isnan(value.high):
        return ANY_SIZE
    low, high = (min(max(limit, 0.0), MAX_SIZE) for limit in value[:2])
    return value._replace(low=float(math.floor(low)), high=float(math.ceil(high)))


def grow_size(size: Bounds, index: Bounds) -> Bounds:
    """Return ``max(size, index)``."""
    at_least = index.equals or size.at_least
    if index.is_at_most(size):
        return size._replace(low=max(size.low, index.low), at_least=at_least)
    low, high = max(size.low, index.low), max(size.high, index.high)
    return Bounds(low, high, None, at_least, _find_common_upper(size, index))


def shift_bounds(value: Bounds, offset: int) -> Bounds:
    """Return the bounds of `value`, an integer that is not NaN, plus the constant `offset`."""

    def shift_term(term: Term | None, is_upper: bool = False) -> Term | None:
        # ``count`` clips at 0, and a positive offset does not commute with that.
        is_unclipped = value.low >= 1 or (value.low >= 0 and term is not None and term.offset >= 0)
        if term is None or (
            offset > 0 and not is_unclipped and not (is_upper and term.offset >= 0)
        ):
            return None
        return Term(term.symbol, term.offset + offset)

    terms = shift_term(value.equals), shift_term(value.at_least), shift_term(value.at_most, True)
    return Bounds(value.low + offset, value.high + offset, *terms)


def add_sizes(a: Bounds, b: Bounds) -> Bounds:
    if b.constant is not None or a.constant is not None:
        size, constant = (a, b) if b.constant is not None else (b, a)
        return convert_to_size(shift_bounds(size, int(constant.low)))
    return convert_to_size(Bounds(a.low + b.low, a.high + b.high))


def multiply_sizes(a: Bounds, b: Bounds) -> Bounds:
    if a.constant == 1 or b.constant == 1:
        return b if a.constant == 1 else a
    return convert_to_size(Bounds(a.low * b.low, a.high * b.high))


def enclose_values(*values: float) -> Bounds:
    """Return the interval that contains `values`, which is unbounded if any value is NaN."""
    return UNBOUNDED if any(map(math.isnan, values)) else Bounds(min(values), max(values))
