"""Lazy iteration over the range of a ``for`` loop, without allocating an array."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..semantics import operators
from .array import box_value
from .boxes import unbox_value

RANGE_CHUNK_SIZE = 4096  # elements of a loop's range that are computed at a time


def span(*limits: Any) -> Iterable[Any]:
    """Return the ``for`` loop values for `limits`: ``first, last`` or ``first, step, last``."""
    unboxed = list(map(unbox_value, limits))
    first, step, last_value = unboxed if len(unboxed) == 3 else (unboxed[0], 1.0, unboxed[1])
    if type(first) is type(step) is type(last_value) is float and math.isfinite(first):
        count = operators.count_range_elements(first, step, last_value)
        if count == math.inf:
            return (first + index * step for index in itertools.count())
        if first.is_integer() and step.is_integer() and step:
            return map(float, range(int(first), int(first) + int(step) * int(count), int(step)))
        if count > RANGE_CHUNK_SIZE:
            return _iterate_range(first, step, last_value, int(count))
    return box_value(operators.colon(*unboxed))


def _iterate_range(first: float, step: float, last: float, count: int) -> Iterable[float]:
    for offset in range(0, count, RANGE_CHUNK_SIZE):
        indices = np.arange(offset, min(offset + RANGE_CHUNK_SIZE, count))
        yield from operators.compute_range(first, step, last, count, indices).tolist()
