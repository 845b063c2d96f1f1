"""Linear algebra."""

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_vector,
    match_keyword,
    require_matrix,
    resolve_axis,
    split_flags,
    to_column,
    to_float_array,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    describe_value,
    drop_zero_imaginary,
    format_size,
    is_text,
    to_doubles,
    to_scalar,
)
from nnclone.mscript.semantics.warnings import warn

EPS = np.finfo(float).eps


def _to_float_matrix(x: Value, function: str) -> AnyArray:
    return require_matrix(to_float_array(x, f"The argument of {function}"), function)


def _require_square(x: Value, function: str) -> AnyArray:
    a = _to_float_matrix(x, function)
    if len(a) != a.shape[1]:
        raise ValueError(f"{function} got a {describe_value(x)}; expected a square matrix.")
    return a


def _require_finite(a: AnyArray, function: str) -> AnyArray:
    if not np.isfinite(a).all():
        raise ValueError(f"The argument of {function} must not contain NaN or Inf.")
    return a


def _parse_norm_order(p: Value) -> Value:
    named_orders = {"fro": "fro", "inf": np.inf, "-inf": -np.inf}
    return (
        named_orders[match_keyword("norm", p, named_orders)]
        if is_text(p)
        else to_scalar(p, "The norm's order")
    )


@builtin
def norm(x: Value, p: Value = 2.0) -> Value:
    a, order = to_float_array(x), _parse_norm_order(p)
    if not a.size:
        return 0.0
    if is_vector(a) or order == "fro":
        return np.linalg.norm(a.ravel("K"), None if order in (2, "fro") else order)
    if order not in (1, 2, np.inf):
        raise ValueError(f"A matrix has the norms 1, 2, Inf and 'fro', not {order:g}.")
    return (
        np.linalg.norm(_to_float_matrix(a, "norm"), order)
        if np.isfinite(a).all()
        else np.abs(a).sum()
    )


@builtin
def vecnorm(x: Value, p: Value = 2.0, dim: Value = None) -> Value:
    a, axis = resolve_axis(to_float_array(x), dim)
    return np.linalg.norm(a, to_scalar(p), axis, keepdims=True)


def _align_operands(function: str, a: Value, b: Value, dim: Value) -> tuple[AnyArray, AnyArray]:
    a, b = to_float_array(a), to_float_array(b)
    if dim is None and is_vector(a) and is_vector(b) and a.size == b.size:
        return (a, b) if a.shape == b.shape else (a.reshape(1, -1), b.reshape(1, -1))
    if a.shape != b.shape:
        raise ValueError(
            f"{function} got sizes {format_size(a)} and {format_size(b)}; they must match."
        )
    return a, b


@builtin
def dot(a: Value, b: Value, dim: Value = None) -> Value:
    a, b = _align_operands("dot", a, b, dim)
    products, axis = resolve_axis(a.conj() * b, dim)
    return drop_zero_imaginary(products.sum(axis, keepdims=True))


@builtin
def cross(a: Value, b: Value, dim: Value = None) -> Value:
    a, b = _align_operands("cross", a, b, dim)
    if 3 not in a.shape:
        raise ValueError(f"cross got a {describe_value(a)}; expected vectors of length 3.")
    return np.cross(a, b, axis=a.shape.index(3) if dim is None else resolve_axis(a, dim)[1])


@builtin
def trace(x: Value) -> Value:
    return np.trace(_require_square(x, "trace"))


@builtin
def det(x: Value) -> Value:
    from scipy import linalg

    return linalg.det(_require_square(x, "det"), check_finite=False)


@builtin
def inv(x: Value) -> Value:
    a = _require_square(x, "inv")
    try:
        inverse = np.linalg.inv(a)
    except np.linalg.LinAlgError:
        warn("Matrix is singular to working precision.", "MATLAB:singularMatrix")
        return np.full(a.shape, np.inf)
    if (
        a.size
        and (reciprocal_condition := 1 / (np.linalg.norm(a, 1) * np.linalg.norm(inverse, 1))) < EPS
    ):
        warn(
            f"Matrix is close to singular or badly scaled. RCOND = {reciprocal_condition:e}.",
            "MATLAB:nearlySingularMatrix",
        )
    return inverse


def _compute_svd_and_rank(
    x: Value, function: str, tolerance: Value, full_matrices: bool = False
) -> tuple[Value, int]:
    a = _require_finite(_to_float_matrix(x, function), function)
    factors = np.linalg.svd(a, full_matrices=full_matrices)
    threshold = (
        max(a.shape) * np.spacing(factors.S.max(initial=0))
        if tolerance is None
        else to_scalar(tolerance)
    )
    return factors, int((threshold < factors.S).sum())


@builtin
def pinv(x: Value, tolerance: Value = None) -> Value:
    (u, s, vh), r = _compute_svd_and_rank(x, "pinv", tolerance)
    return (vh[:r].conj().T / s[:r]) @ u[:, :r].conj().T


@builtin
def rank(x: Value, tolerance: Value = None) -> Value:
    return _compute_svd_and_rank(x, "rank", tolerance)[1]


@builtin
def null(x: Value) -> Value:
    factors, r = _compute_svd_and_rank(x, "null", None, full_matrices=True)
    return factors.Vh[r:].conj().T


@builtin
def orth(x: Value) -> Value:
    factors, r = _compute_svd_and_rank(x, "orth", None)
    return factors.U[:, :r]


@builtin
def cond(x: Value, p: Value = 2.0) -> Value:
    return np.linalg.cond(
        _require_finite(_to_float_matrix(x, "cond"), "cond"), _parse_norm_order(p)
    )


@builtin
def rcond(x: Value) -> Value:
    a = _require_square(x, "rcond")
    if not np.isfinite(a).all():
        return np.nan if np.isnan(a).any() else 0.0
    return 1 / cond(a, 1.0)


@builtin
def svd(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    a = _require_finite(_to_float_matrix(x, "svd"), "svd")
    if nargout < 2:
        return to_column(np.linalg.svd(a, compute_uv=False))
    is_economy = (
        match_keyword("svd", economy, ["econ"])
        if is_text(economy)
        else economy == 0 and len(a) > a.shape[1]
    )
    u, s, vh = np.linalg.svd(a, full_matrices=not is_economy)
    diagonal = np.zeros((u.shape[1], len(vh)), s.dtype)
    np.fill_diagonal(diagonal, s)
    return u, diagonal, vh.conj().T


@builtin
def eig(x: Value, *options: Value, nargout: int = 1) -> Value:
    from scipy import linalg

    (b,), flags = split_flags("eig", options, ["vector", "matrix"], 1)
    a = _require_finite(_require_square(x, "eig"), "eig")
    b = None if b is None else _require_square(b, "eig")
    if ishermitian(a) and (b is None or (ishermitian(b) and not chol(b, nargout=2)[1])):
        values, vectors = linalg.eigh(a, b, lower=False, driver="ev" if b is None else "gv")
    else:
        values, vectors = map(drop_zero_imaginary, linalg.eig(a, b))
        vectors = vectors if b is None else vectors / np.abs(vectors).max(axis=0)
    as_matrix = "matrix" in flags or (nargout > 1 and "vector" not in flags)
    values = np.diag(values) if as_matrix else to_column(values)
    return (vectors, values) if nargout > 1 else values


@builtin
def eigs(
    x: Value, eigenvalue_count: Value = 6.0, criterion: Value = "largestabs", *, nargout: int = 1
) -> Value:
    vectors, values = eig(x, "vector", nargout=2)
    keys = {
        "largestabs": -abs(values),
        "smallestabs": abs(values),
        "largestreal": -values.real,
        "smallestreal": values.real,
    }
    keys |= dict(zip(["lm", "sm", "la", "sa"], keys.values(), strict=True))
    indices = flatten_array(keys[match_keyword("eigs", criterion, keys)]).argsort(kind="stable")[
        : int(to_scalar(eigenvalue_count))
    ]
    return (vectors[:, indices], np.diag(values[indices, 0])) if nargout > 1 else values[indices]


@builtin
def chol(x: Value, side: Value = "upper", *, nargout: int = 1) -> Value:
    from scipy.linalg import get_lapack_funcs

    a, lower = (
        _require_square(x, "chol"),
        match_keyword("chol", side, ["upper", "lower"]) == "lower",
    )
    factor, failed_pivot = get_lapack_funcs("potrf", [a])(a, lower=lower)
    if failed_pivot and nargout < 2:
        raise ValueError("The argument of chol must be positive definite.")
    valid_size = failed_pivot - 1 if failed_pivot else len(a)
    return factor[:valid_size, :valid_size], failed_pivot


@builtin
def lu(x: Value, *, nargout: int = 1) -> Value:
    from scipy import linalg

    if nargout < 2:
        return linalg.lu_factor(_to_float_matrix(x, "lu"))[0]
    p, lower, upper = linalg.lu(_to_float_matrix(x, "lu"))
    return (lower, upper, p.T) if nargout > 2 else (p @ lower, upper)


@builtin
def qr(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    from scipy import linalg

    is_economy = match_keyword("qr", economy, ["econ"]) if is_text(economy) else economy == 0
    q, r, *order = linalg.qr(
        _to_float_matrix(x, "qr"), mode="economic" if is_economy else "full", pivoting=nargout > 2
    )
    if order:
        return (
            q,
            r,
            to_one_based(order[0]) if is_economy is True else np.eye(r.shape[1])[:, order[0]],
        )
    return (q, r) if nargout > 1 else r


def _wrap_matrix_function(name: str) -> Value:
    def apply_function(x: Value) -> Value:
        from scipy import linalg

        return drop_zero_imaginary(getattr(linalg, name)(_require_square(x, name)))

    return apply_function


expm = builtin(_wrap_matrix_function("expm"))
logm = builtin(_wrap_matrix_function("logm"))
sqrtm = builtin(_wrap_matrix_function("sqrtm"))


@builtin
def rref(x: Value) -> Value:
    a = _to_float_matrix(x, "rref").copy()
    pivots: list[float] = []
    tolerance = max(a.shape) * EPS * norm(a, np.inf)
    for j in range(a.shape[1]):
        i = len(pivots)
        if np.abs(a[i:, j]).max(initial=0) <= tolerance:
            a[i:, j] = 0
            continue
        pivot_row = i + int(np.abs(a[i:, j]).argmax())
        a[[i, pivot_row]] = a[[pivot_row, i]]
        row = a[i] / a[i, j]
        a -= np.outer(a[:, j], row)
        a[i] = row
        pivots.append(j + 1.0)
    return a, np.array(pivots)


@builtin
def linsolve(a: Value, b: Value) -> Value:
    from nnclone.mscript.semantics.operators import mldivide

    return mldivide(a, b)


@builtin
def lsqminnorm(a: Value, b: Value) -> Value:
    return pinv(a) @ to_doubles(b)


def _get_symmetry_sign(function_name: str, symmetry_type: Value) -> int:
    return -1 if match_keyword(function_name, symmetry_type, ["nonskew", "skew"]) == "skew" else 1


@builtin
def ishermitian(x: Value, symmetry_type: Value = "nonskew") -> Value:
    matrix = to_float_array(x)
    return np.array_equal(
        matrix, _get_symmetry_sign("ishermitian", symmetry_type) * matrix.conj().T
    )


@builtin
def issymmetric(x: Value, symmetry_type: Value = "nonskew") -> Value:
    matrix = to_float_array(x)
    return np.array_equal(matrix, _get_symmetry_sign("issymmetric", symmetry_type) * matrix.T)


istriu = builtin(lambda x: not np.tril(to_float_array(x), -1).any())
istril = builtin(lambda x: not np.triu(to_float_array(x), 1).any())
isdiag = builtin(lambda x: istriu(x) and istril(x))


@builtin
def lsqnonneg(a: Value, b: Value) -> Value:
    from scipy.optimize import nnls

    x, distance = nnls(to_doubles(a), flatten_array(to_doubles(b)))
    return to_column(x), distance**2
