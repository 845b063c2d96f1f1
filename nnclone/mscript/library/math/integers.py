"""Exact integer arithmetic: values above 2^53, and saturating partial results."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from nnclone.mscript.semantics.values import AnyArray, cast

FLINTMAX = 2.0**53


def round_fraction(x: Fraction) -> int:
    return int(x + Fraction(1 if x > 0 else -1, 2))


def correct_large_results(
    result: AnyArray, a: AnyArray, b: AnyArray, exact_operation: Callable[[Fraction, Fraction], Any]
) -> AnyArray:
    """Recompute the elements of a 64-bit integer `result` that doubles cannot represent."""
    if result.dtype.kind not in "iu" or result.dtype.itemsize < 8:
        return result
    a, b = np.broadcast_arrays(a, b)
    magnitude = np.maximum(np.abs(a, dtype=float), np.abs(b, dtype=float))
    is_large = (magnitude >= FLINTMAX) & np.isfinite(magnitude)
    limits = np.iinfo(result.dtype)
    result[is_large] = [
        min(max(round_fraction(exact_operation(Fraction(x), Fraction(y))), limits.min), limits.max)
        for x, y in zip(a[is_large].tolist(), b[is_large].tolist(), strict=True)
    ]
    return result


def accumulate_saturating(ufunc: np.ufunc, x: AnyArray, axis: int) -> AnyArray:
    """Accumulate `ufunc` (add or multiply) over `axis` of `x`, saturating each partial result."""
    limits = np.iinfo(x.dtype)
    estimate = ufunc.accumulate(x.astype(float), axis)
    is_in_range = (estimate >= limits.min) & (estimate <= limits.max)
    is_monotonic = ufunc is np.add and (x >= 0).all()
    if (np.abs(estimate) < FLINTMAX / 2).all() and (is_monotonic or is_in_range.all()):
        return cast(estimate, x.dtype)
    combine, low, high = operator.add if ufunc is np.add else operator.mul, limits.min, limits.max
    saturating_ufunc: Any = np.frompyfunc(lambda a, b: min(max(combine(a, b), low), high), 2, 1)
    return saturating_ufunc.accumulate(x.astype(object), axis).astype(x.dtype)
