"""In-place mutation and amortised growth of arrays that are not shared.

Reference counts show whether an array is shared, so it is copied only on a write. A growing
array is a view of a larger buffer, which makes repeated growth linear in time.
"""

import math
from sys import getrefcount

import numpy as np

from .values import MAX_ELEMENTS, AnyArray, create_padding, validate_shape

_FIRST_ELEMENT_SLICE = slice(1)
UNIQUE_REFCOUNT = 2  # the reference count of an object with one holder, while it is being asked for


def owns_memory(x: AnyArray) -> bool:
    """Return whether writing to `x` changes no other array."""
    if x.base is None:
        return x.flags.writeable
    is_sole_view = (
        type(x.base) is np.ndarray
        and getrefcount(x.base) == UNIQUE_REFCOUNT
        and x.base.base is None
    )
    return is_sole_view and x.flags.writeable and x.size <= x.base.size


def _extend_within_capacity(x: AnyArray, shape: tuple[int, ...]) -> AnyArray | None:
    if x.base is None or x.ndim != len(shape) or not owns_memory(x):
        return None
    buffer = x.base
    if buffer.strides != x.strides or buffer.dtype != x.dtype:
        return None
    extended = buffer[tuple(map(slice, shape))]
    starts_buffer = np.may_share_memory(x, buffer[(_FIRST_ELEMENT_SLICE,) * x.ndim])
    return extended if starts_buffer and extended.shape == shape else None


def grow_array(x: AnyArray, shape: tuple[int, ...]) -> AnyArray:
    """Return `x` padded to `shape`. The result may share memory with `x`, which is not modified."""
    if (extended := _extend_within_capacity(x, shape)) is not None:
        padding = create_padding((), x.dtype) if x.dtype.kind != "f" else 0
        for axis, old_size in enumerate(x.shape):
            if old_size < shape[axis]:
                extended[(slice(None),) * axis + (slice(old_size, None),)] = padding
        return extended
    old_shape = x.shape + (1,) * (len(shape) - x.ndim)
    capacity = [
        max(n, old_size * 3 // 2) if n > old_size else n
        for n, old_size in zip(shape, old_shape, strict=True)
    ]
    buffer = create_padding(
        capacity if math.prod(capacity) <= MAX_ELEMENTS else validate_shape(shape), x.dtype
    )
    if x.size:
        buffer[tuple(map(slice, old_shape))] = x.reshape(old_shape)
    return buffer[tuple(map(slice, shape))]


def append_element(vector: AnyArray, number: float, is_owned: bool) -> AnyArray:
    """Return `vector` with `number` appended.

    `is_owned` indicates that `vector` is an unshared result of this function.
    """
    n, buffer = vector.size + 1, vector.base
    if is_owned and buffer is not None and n <= buffer.shape[len(vector) == 1]:
        extended = buffer[:1, :n] if len(vector) == 1 else buffer[:n, :1]
    else:
        del buffer  # or it would count as shared
        extended = grow_array(vector, (1, n) if len(vector) == 1 else (n, 1))
    extended[-1, -1] = number
    return extended
