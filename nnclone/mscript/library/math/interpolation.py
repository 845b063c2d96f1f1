"""Interpolation."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy import interpolate

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_vector,
    match_keyword,
    split_at_text,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    is_text,
    normalize_value,
    to_doubles,
    to_integer,
    to_scalar,
)


def _compute_keys_derivatives(x: AnyArray, y: AnyArray) -> AnyArray:
    """Return the derivatives of the rows of `y` at `x` in Keys' cubic convolution."""
    return np.gradient(y, x, axis=0, edge_order=2 if len(x) > 2 else 1)


def _create_cubic_convolution(x: AnyArray, y: AnyArray) -> Value:
    """Return interp1's 'cubic' interpolant of `y`. As in MATLAB, it is a spline for uneven `x`."""
    if not np.allclose(np.diff(x), x[1] - x[0], rtol=1e-9, atol=0):
        return interpolate.CubicSpline(x, y)
    return interpolate.CubicHermiteSpline(x, y, _compute_keys_derivatives(x, y))


_CUBIC_INTERPOLATORS: dict[str, Callable[..., Value]] = {
    "spline": interpolate.CubicSpline,
    "pchip": interpolate.PchipInterpolator,
    "cubic": _create_cubic_convolution,
    "makima": lambda x, y: interpolate.Akima1DInterpolator(x, y, method="makima", extrapolate=True),
}


def _sort_samples(x: Value, y: AnyArray) -> tuple[AnyArray, AnyArray]:
    """Return the points `x` in ascending order, and the corresponding rows of `y`."""
    points = flatten_array(to_doubles(x))
    if len(points) != len(y) or len(y) < 2:
        raise ValueError(
            f"There are {len(points)} points and {len(y)} values; expected 2 or more pairs."
        )
    order = points.argsort()
    if not np.all(np.diff(points[order]) > 0):
        raise ValueError("The sample points must be distinct and finite.")
    return points[order], y[order]


def _locate_intervals(points: AnyArray, queries: AnyArray) -> tuple[AnyArray, AnyArray]:
    """Return the index of each query's interval in `points`, and its fractional offset there."""
    k = np.clip(points.searchsorted(queries, "right") - 1, 0, len(points) - 2)
    return k, (queries - points[k]) / (points[k + 1] - points[k])


def _interpolate_piecewise(method: str, x: AnyArray, y: AnyArray, queries: AnyArray) -> AnyArray:
    if method in _CUBIC_INTERPOLATORS:
        is_valid = ~np.isnan(y).any(axis=1)
        return _CUBIC_INTERPOLATORS[method](x[is_valid], y[is_valid])(queries)
    k, fraction = _locate_intervals(x, queries)
    fraction = to_column(fraction)
    if method == "linear":
        linear_values = y[k] + fraction * (y[k + 1] - y[k])
        return np.where(fraction == 0, y[k], np.where(fraction == 1, y[k + 1], linear_values))
    takes_next = {"nearest": fraction >= 0.5, "previous": fraction >= 1, "next": fraction > 0}[
        method
    ]
    is_undefined = {"nearest": False, "previous": fraction < 0, "next": fraction > 1}[method]
    return np.where(is_undefined | np.isnan(fraction), np.nan, np.where(takes_next, y[k + 1], y[k]))


@builtin
def interp1(*arguments: Value) -> Value:
    data, options = split_at_text(arguments)
    if len(data) not in (2, 3):
        raise TypeError("interp1 takes x, y and the query points, then a method.")
    y, queries = to_doubles(data[-2]), to_doubles(data[-1])
    values = to_column(y) if is_vector(y) else y
    x, values = _sort_samples(data[0] if data[2:] else np.arange(len(values))[None] + 1.0, values)
    methods = ["linear", "nearest", "previous", "next", *_CUBIC_INTERPOLATORS]
    method = match_keyword("interp1", options[0], methods) if options else "linear"
    result = _interpolate_piecewise(method, x, values, flatten_array(queries))
    extrapolation = (
        options[1]
        if options[1:]
        else "extrap"
        if method in ("spline", "pchip", "makima")
        else np.nan
    )
    if not (is_text(extrapolation) and match_keyword("interp1", extrapolation, ["extrap"])):
        result[flatten_array((queries < x[0]) | (queries > x[-1]))] = to_scalar(extrapolation)
    return result.reshape(queries.shape, order="F") if is_vector(y) else result


def _create_cubic_builtin(method: str) -> Value:
    def interpolate_cubic(x: Value, y: Value, queries: Value = None) -> Value:
        values = to_column(to_doubles(y)) if is_vector(to_doubles(y)) else to_doubles(y).T
        boundary_conditions = {}
        if method == "spline" and len(values) == np.size(x) + 2:  # including the end derivatives
            values, boundary_conditions = (
                values[1:-1],
                {"bc_type": [(1, values[0]), (1, values[-1])]},
            )
        polynomial = _CUBIC_INTERPOLATORS[method](*_sort_samples(x, values), **boundary_conditions)
        pp = mkpp(
            polynomial.x[None],
            polynomial.c.transpose(1, 2, 0).reshape(-1, 4),
            float(values.shape[1]),
        )
        return pp if queries is None else ppval(pp, queries)

    return interpolate_cubic


spline = builtin(_create_cubic_builtin("spline"))
pchip = builtin(_create_cubic_builtin("pchip"))
makima = builtin(_create_cubic_builtin("makima"))


@builtin
def mkpp(breaks: Value, coefficients: Value, dim: Value = 1.0) -> Value:
    piece_count = np.size(breaks) - 1
    rows = to_doubles(coefficients).reshape(piece_count * to_integer(dim), -1, order="F")
    sizes = {"pieces": float(piece_count), "order": float(rows.shape[1]), "dim": dim}
    return {
        "form": "pp",
        "breaks": flatten_array(to_doubles(breaks))[None],
        "coefs": normalize_value(rows),
        **sizes,
    }


@builtin
def ppval(pp: Value, queries: Value) -> Value:
    shape = [to_integer(pp[name]) for name in ("pieces", "dim", "order")]
    polynomial = interpolate.PPoly(
        to_doubles(pp["coefs"]).reshape(shape).transpose(2, 0, 1), flatten_array(pp["breaks"])
    )
    return (
        polynomial(to_doubles(queries))[..., 0]
        if shape[1] == 1
        else polynomial(flatten_array(to_doubles(queries))).T
    )


def _broadcast_coordinates(x: Value, y: Value) -> Sequence[AnyArray]:
    return np.broadcast_arrays(to_doubles(x), to_doubles(y))


@builtin
def interp2(*arguments: Value) -> Value:
    data, options = split_at_text(arguments)
    z = to_doubles(data[2] if len(data) == 5 else data[0])
    y, x = (np.arange(n) + 1.0 for n in z.shape)
    if len(data) == 5:
        x, y = to_doubles(data[0]), to_doubles(data[1])
        x, y = (
            flatten_array(x) if is_vector(x) else x[0],
            flatten_array(y) if is_vector(y) else y[:, 0],
        )
    if len(data) < 3:
        step = 0.5 ** to_integer(data[1] if data[1:] else 1.0)
        data = [np.arange(1, len(x) + step, step)[None], np.arange(1, len(y) + step, step)[:, None]]
    method = (
        match_keyword("interp2", options[0], ["linear", "nearest", "spline", "cubic"])
        if options
        else "linear"
    )
    query_x, query_y = _broadcast_coordinates(*data[-2:])
    y, z = _sort_samples(y[None], z)
    x, z = _sort_samples(x[None], z.T)
    result = _interpolate_grid(method, x, y, z, flatten_array(query_x), flatten_array(query_y))
    result = result.reshape(query_x.shape, order="F")
    if options[1:] or method != "spline":
        is_outside = (query_x < x[0]) | (query_x > x[-1]) | (query_y < y[0]) | (query_y > y[-1])
        result[is_outside] = to_scalar(options[1]) if options[1:] else np.nan
    return result


def _compute_taps(
    method: str, points: AnyArray, queries: AnyArray
) -> list[tuple[AnyArray, AnyArray]]:
    """Return the indices and weights of the samples at `points` that each of `queries` combines.

    For a cubic `method`, the indices from ``len(points)`` on refer to the samples' derivatives.
    """
    k, t = _locate_intervals(points, queries)
    if method == "nearest":
        return [(k + (t >= 0.5), np.where(np.isnan(t), np.nan, 1))]
    if method == "linear":
        return [(k, 1 - t), (k + 1, t)]
    n, h = len(points), points[k + 1] - points[k]
    return [  # the cubic Hermite basis
        (k, (1 + 2 * t) * (1 - t) ** 2),
        (k + 1, t**2 * (3 - 2 * t)),
        (k + n, h * t * (1 - t) ** 2),
        (k + n + 1, h * t**2 * (t - 1)),
    ]


def _append_derivatives(method: str, points: AnyArray, values: AnyArray) -> AnyArray:
    """Stack `values`, with a row for each of `points`, on their derivatives under `method`."""
    if method == "cubic":
        return np.vstack([values, _compute_keys_derivatives(points, values)])
    is_finite = np.isfinite(values).all(axis=0)
    derivatives = interpolate.CubicSpline(points, np.where(is_finite, values, 0))(points, 1)
    return np.vstack([values, np.where(is_finite, derivatives, np.nan)])


def _interpolate_grid(
    method: str, x: AnyArray, y: AnyArray, z: AnyArray, query_x: AnyArray, query_y: AnyArray
) -> AnyArray:
    """Interpolate `z`, with rows at `x` and columns at `y`, at (`query_x`, `query_y`)."""
    if method in ("cubic", "spline"):
        z = _append_derivatives(method, y, _append_derivatives(method, x, z).T).T
    result = np.zeros(len(query_x), z.dtype)
    for (i, x_weights), (j, y_weights) in product(
        _compute_taps(method, x, query_x), _compute_taps(method, y, query_y)
    ):
        weights = x_weights * y_weights
        result += weights * np.where(weights == 0, 0, z[i, j])  # 0 * NaN would be NaN
    return result


@builtin
def griddata(
    x: Value,
    y: Value,
    z: Value,
    query_x: Value,
    query_y: Value,
    method: Value = "linear",
    *,
    nargout: int,
) -> Value:
    points = np.column_stack(
        [
            flatten_array(a)
            for a in (
                _broadcast_coordinates(x, y) if np.size(z) > np.size(x) else map(to_doubles, (x, y))
            )
        ]
    )
    values, (query_x, query_y) = (
        flatten_array(to_doubles(z)),
        _broadcast_coordinates(query_x, query_y),
    )
    method_name = match_keyword("griddata", method, ["linear", "nearest", "cubic", "v4"])
    if method_name != "v4":
        heights = interpolate.griddata(points, values, (query_x, query_y), method_name)
    else:
        sites = points @ [1, 1j]
        weights = np.linalg.lstsq(_evaluate_green_function(sites, sites), values)[0]
        heights = _evaluate_green_function(query_x + 1j * query_y, sites) @ weights
    return (query_x, query_y, heights) if nargout > 1 else heights


def _evaluate_green_function(queries: AnyArray, sites: AnyArray) -> AnyArray:
    """Evaluate Sandwell's biharmonic basis between `queries` and `sites`, both as x + iy."""
    distance = np.abs(queries[..., None] - sites)
    return distance**2 * (np.log(distance + (distance == 0)) - 1)
