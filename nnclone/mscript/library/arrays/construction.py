"""Matrix construction."""

import itertools
from collections.abc import Sequence

import numpy as np

from nnclone.mscript.semantics.operators import get_result_dtype
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_vector,
    parse_shape,
    parse_sizes_and_class,
    require_matrix,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    cast,
    create_padding,
    describe_value,
    drop_zero_imaginary,
    to_doubles,
    to_integer,
    to_numeric,
    to_scalar,
    validate_shape,
)


@builtin
def zeros(*arguments: Value) -> Value:
    sizes, dtype = parse_sizes_and_class("zeros", arguments)
    return np.zeros(parse_shape(sizes), dtype, order="F")


@builtin
def ones(*arguments: Value) -> Value:
    sizes, dtype = parse_sizes_and_class("ones", arguments)
    return np.ones(parse_shape(sizes), dtype, order="F")


@builtin
def eye(*arguments: Value) -> Value:
    sizes, dtype = parse_sizes_and_class("eye", arguments)
    shape = parse_shape(sizes)
    if len(shape) > 2:
        raise ValueError(f"eye got {len(shape)} sizes; expected at most 2.")
    return np.eye(shape[0], shape[1], dtype=dtype, order="F")


@builtin
def linspace(start: Value, stop: Value, point_count: Value = 100.0) -> Value:
    a, b = (to_doubles(x).item() if np.iscomplexobj(x) else to_scalar(x) for x in (start, stop))
    (n,) = validate_shape([max(int(to_scalar(point_count, "The number of points")), 0)])
    points = a + np.arange(n) * (b - a) / max(n - 1, 1)
    points[-1:] = b
    return points


@builtin
def logspace(start: Value, stop: Value, point_count: Value = 50.0) -> Value:
    return 10 ** linspace(
        start, float(np.log10(np.pi)) if to_scalar(stop) == np.pi else stop, point_count
    )


def _create_grids(vectors: Sequence[Value], grid_count: int, indexing: str) -> tuple[AnyArray, ...]:
    axes = [flatten_array(to_numeric(x)) for x in vectors] * (
        max(grid_count, 2) if len(vectors) == 1 else 1
    )
    validate_shape([len(axis) for axis in axes])
    return tuple(np.meshgrid(*axes, indexing="xy" if indexing == "xy" else "ij"))


@builtin
def meshgrid(x: Value, *extra_arguments: Value, nargout: int = 2) -> Value:
    return _create_grids([x, *extra_arguments], nargout, "xy")


@builtin
def ndgrid(x: Value, *extra_arguments: Value, nargout: int = 2) -> Value:
    return (
        _create_grids([x, *extra_arguments], nargout, "ij")
        if extra_arguments or nargout > 1
        else flatten_array(to_numeric(x))[:, None]
    )


@builtin
def diag(x: Value, offset: Value = 0.0) -> Value:
    x, k = require_matrix(as_array(x), "diag"), to_integer(offset, "The diagonal")
    if not is_vector(x):
        return x.diagonal(k)[:, None].copy() if x.size else np.empty((0, min(len(x.T), 1)))
    square = create_padding([x.size + abs(k)] * 2, x.dtype)
    square[np.arange(x.size) + max(-k, 0), np.arange(x.size) + max(k, 0)] = flatten_array(x)
    return square


@builtin
def triu(x: Value, offset: Value = 0.0) -> Value:
    return np.triu(require_matrix(as_array(x), "triu"), to_integer(offset, "The diagonal"))


@builtin
def tril(x: Value, offset: Value = 0.0) -> Value:
    return np.tril(require_matrix(as_array(x), "tril"), to_integer(offset, "The diagonal"))


@builtin
def blkdiag(*blocks: Value) -> Value:
    from scipy.linalg import block_diag

    return block_diag(*map(to_numeric, blocks))


@builtin
def kron(a: Value, b: Value) -> Value:
    a, b = (require_matrix(to_numeric(x), "kron") for x in (a, b))
    validate_shape([len(a) * len(b), a.shape[1] * b.shape[1]])
    return cast(drop_zero_imaginary(np.kron(to_doubles(a), to_doubles(b))), get_result_dtype(a, b))


@builtin
def toeplitz(first_column: Value, first_row: Value = None) -> Value:
    from scipy import linalg

    c = flatten_array(to_numeric(first_column))
    if first_row is None:
        return linalg.toeplitz(np.append(c[:1], c[1:].conj()), c)
    return linalg.toeplitz(c, flatten_array(to_numeric(first_row)))


@builtin
def hankel(first_column: Value, *last_row: Value) -> Value:
    from scipy import linalg

    return linalg.hankel(*(flatten_array(to_numeric(x)) for x in (first_column, *last_row)))


@builtin
def vander(x: Value) -> Value:
    return np.vander(flatten_array(to_doubles(x)))


@builtin
def hilb(n: Value) -> Value:
    return 1 / (np.indices(parse_shape([n])).sum(axis=0) + 1)


@builtin
def pascal(n: Value) -> Value:
    from scipy import linalg

    return linalg.pascal(parse_shape([n])[0], exact=False).round()


@builtin
def magic(order: Value) -> Value:
    n = parse_shape([order])[0]
    i, j = np.indices((n, n)) + 1
    if n % 2:
        return n * ((i + j - (n + 3) / 2) % n) + (i + 2 * j - 2) % n + 1
    if n % 4 == 0:
        sequence = (i - 1.0) * n + j
        return np.where(i % 4 // 2 == j % 4 // 2, n * n + 1 - sequence, sequence)
    # Strachey's method: four odd squares, with some columns exchanged between top and bottom.
    half_order, k = n // 2, n // 4
    square = (
        np.tile(magic(float(half_order)), (2, 2))
        + np.kron([[0, 2], [3, 1]], np.ones((half_order, half_order))) * half_order**2
    )
    is_swapped = (j <= k) | (j > n - k + 1)
    is_swapped[k::half_order, 0], is_swapped[k::half_order, k] = False, True
    return np.where(is_swapped, np.roll(square, half_order, axis=0), square)


@builtin
def perms(items: Value) -> Value:
    x = flatten_array(as_array(items))[::-1]
    if len(x) > 10:
        raise MemoryError(f"perms got {len(x)} items; the limit is 10.")
    return x[np.array(list(itertools.permutations(range(len(x)))), np.intp)]


@builtin
def full(x: Value) -> Value:
    return x


@builtin
def sparse(*arguments: Value) -> Value:
    """Create a dense matrix from `arguments`: a matrix, a size, or (i, j, values, m, n)."""
    if len(arguments) < 3:
        return arguments[0] if len(arguments) == 1 else zeros(*arguments)
    from ..statistics.grouping import accumarray

    i, j, values = np.broadcast_arrays(
        *(flatten_array(to_doubles(x))[:, None] for x in arguments[:3])
    )
    size = np.array([[to_scalar(n) for n in arguments[3:5]]])
    return accumarray(np.hstack([i, j]), values, size)


speye = builtin(eye)
spalloc = builtin(lambda row_count, column_count, capacity=None: zeros(row_count, column_count))


@builtin
def issparse(x: Value) -> Value:
    return False


@builtin
def peaks(x: Value = 49.0, y: Value = None, *, nargout: int) -> Value:
    if y is None:
        x, y = meshgrid(linspace(-3.0, 3.0, x) if type(x) is float else x)
    x, y = to_doubles(x), to_doubles(y)
    if x.shape != y.shape:
        raise ValueError(
            f"peaks got a {describe_value(x)} and a {describe_value(y)}; sizes must match."
        )
    z = (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )
    return (x, y, z) if nargout > 1 else z


@builtin
def humps(x: Value = None, *, nargout: int = 1) -> Value:
    x = linspace(0.0, 1.0, 21.0) if x is None else to_doubles(x)
    y = 1 / ((x - 0.3) ** 2 + 0.01) + 1 / ((x - 0.9) ** 2 + 0.04) - 6
    return (x, y) if nargout > 1 else y
