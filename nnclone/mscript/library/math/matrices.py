"""Special matrices, decompositions and stacks of matrices."""

from typing import Any

import numpy as np
from scipy import linalg

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    match_keyword,
    pad_dimensions,
    to_column,
    to_float_array,
    to_integer_list,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    describe_value,
    is_text,
    to_doubles,
    to_integer,
    to_scalar,
    validate_shape,
)

from .linear_algebra import cond, norm, svd


def _parse_order(n: Value) -> int:
    return validate_shape([to_integer(n, "The order")] * 2)[0]


compan = builtin(lambda p: linalg.companion(flatten_array(to_float_array(p))))
hadamard = builtin(lambda n: linalg.hadamard(_parse_order(n), float))
invhilb = builtin(lambda n: linalg.invhilbert(_parse_order(n)))
spones = builtin(lambda x: (to_doubles(x) != 0).astype(float))
normest = builtin(lambda x, tolerance=0: norm(x))  # exact, so within any tolerance
condest = builtin(lambda x: cond(x, 1.0))
subspace = builtin(lambda a, b: linalg.subspace_angles(to_doubles(a), to_doubles(b)).max())
pagetranspose = builtin(lambda x: np.swapaxes(as_array(x), 0, 1))


@builtin
def wilkinson(n: Value) -> Value:
    size = _parse_order(n)
    return np.diag(np.abs(np.arange(size) - (size - 1) / 2)) + sum(
        np.eye(size, k=k) for k in (-1, 1)
    )


@builtin
def spdiags(columns: Value, diagonals: Value, row_count: Value, column_count: Value) -> Value:
    """Create a matrix with `columns` on `diagonals`. It uses dense storage."""
    result, values = (
        np.zeros(validate_shape([to_integer(row_count), to_integer(column_count)])),
        to_doubles(columns),
    )
    for k, offset in enumerate(to_integer_list(diagonals, "A diagonal")):
        i = np.arange(max(-offset, 0), min(len(result), result.shape[1] - offset))
        result[i, i + offset] += values[i + offset if len(result) >= result.shape[1] else i, k]
    return result


@builtin
def hess(x: Value, *, nargout: int) -> Value:
    return linalg.hessenberg(to_float_array(x), calc_q=True)[::-1][nargout < 2 :]


@builtin
def schur(x: Value, schur_form: Value = "real", *, nargout: int) -> Value:
    return linalg.schur(to_float_array(x), match_keyword("schur", schur_form, ["real", "complex"]))[
        ::-1
    ][nargout < 2 :]


@builtin
def svds(x: Value, value_count: Value = 6.0, *, nargout: int) -> Value:
    (u, s, v), k = svd(x, "econ", nargout=3), to_integer(value_count, "The count")
    return (u[:, :k], s[:k, :k], v[:, :k]) if nargout > 1 else to_column(s.diagonal()[:k])


@builtin
def lscov(a: Value, b: Value, weights: Value = None) -> Value:
    """Solve a * x = b by least squares; `weights` are per-row weights or a covariance matrix."""
    from nnclone.mscript.semantics.operators import mldivide

    system = to_doubles(a), to_doubles(b)
    if not is_provided(weights):
        return mldivide(*system)
    w = to_doubles(weights)
    if is_vector(w):
        return mldivide(*(np.sqrt(to_column(w)) * x for x in system))
    return mldivide(*(linalg.solve(np.linalg.cholesky(w), x) for x in system))


@builtin
def pagemtimes(*arguments: Value) -> Value:
    operands = arguments[::2] if len(arguments) == 4 else arguments
    transpose_options = arguments[1::2] if len(arguments) == 4 else ("none", "none")
    if len(operands) != 2 or any(map(is_text, operands)):
        raise TypeError("pagemtimes takes (X, Y), or (X, 'transpose', Y, 'none') and the like.")
    dimension_count, pages = max(np.ndim(x) for x in operands), list[AnyArray]()
    for x, transpose_option in zip(operands, transpose_options, strict=True):
        transposition = match_keyword(
            "pagemtimes", transpose_option, ["none", "transpose", "ctranspose"]
        )
        page = pad_dimensions(to_float_array(x), dimension_count)
        page = page.conj() if transposition == "ctranspose" else page
        pages.append(page if transposition == "none" else page.swapaxes(0, 1))
    if pages[0].shape[1] != len(pages[1]):
        raise ValueError(
            f"pagemtimes cannot multiply a {' by a '.join(map(describe_value, pages))}."
        )
    axes: Any = [(0, 1)] * 3
    return np.matmul(*pages, axes=axes)


@builtin
def del2(x: Value, step: Value = 1.0, y_step: Value = None) -> Value:
    """Return a quarter of the discrete Laplacian of `x`, extrapolated linearly at the edges."""
    u = to_doubles(x)
    laplacian = np.zeros_like(u)
    steps = to_scalar(step if y_step is None else y_step, "The step"), to_scalar(step, "The step")
    for axis in range(2):
        if u.shape[axis] > 2:
            differences, widths = np.diff(u, 2, axis), [(1 - axis,) * 2, (axis,) * 2]
            laplacian += (
                np.pad(differences, widths, "reflect", reflect_type="odd") / steps[axis] ** 2
            )
    return laplacian / 4
