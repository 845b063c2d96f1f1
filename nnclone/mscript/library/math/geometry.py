"""Convex hulls, triangulation and N-dimensional interpolation."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import interpolate, spatial

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_vector,
    match_keyword,
    split_at_text,
    to_column,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Handle,
    Value,
    normalize_value,
    to_doubles,
    to_scalar,
)

from .interpolation import interp1


def _stack_points(coordinates: Sequence[Value]) -> AnyArray:
    """Return one point per row. `coordinates` is such a matrix, or one array per axis."""
    arrays = np.broadcast_arrays(*map(to_doubles, coordinates))
    return arrays[0] if len(arrays) == 1 else np.column_stack(list(map(flatten_array, arrays)))


def _run_qhull(constructor: Callable[[AnyArray], Value], points: AnyArray) -> Value:
    try:
        return constructor(points)
    except spatial.QhullError:
        raise ValueError(
            "The points are collinear or too few; expected a hull with nonzero volume."
        ) from None


@builtin
def convhull(*coordinates: Value) -> Value:
    hull = _run_qhull(spatial.ConvexHull, _stack_points(coordinates))
    if hull.ndim > 2:
        return to_one_based(hull.simplices), hull.volume
    vertices = np.roll(hull.vertices, -hull.vertices.argmin())
    return to_column(to_one_based(np.r_[vertices, vertices[0]])), hull.volume


delaunay = builtin(
    lambda *xy: to_one_based(_run_qhull(spatial.Delaunay, _stack_points(xy)).simplices)
)


@builtin
def dsearchn(points: Value, queries: Value) -> Value:
    distances, nearest_indices = spatial.KDTree(to_doubles(points)).query(to_doubles(queries))
    return to_column(to_one_based(nearest_indices)), to_column(distances)


def _create_interpolant(name: str, evaluate_points: Callable[[AnyArray], AnyArray]) -> Handle:
    def call_interpolant(*queries: Value, nargout: int) -> Value:
        shape = np.broadcast(*map(to_doubles, queries)).shape if queries[1:] else (-1, 1)
        return normalize_value(evaluate_points(_stack_points(queries)).reshape(shape, order="F"))

    return Handle(call_interpolant, name)


def _create_grid_interpolant(
    name: str, data: Sequence[Value], method: Value, fill_value: float | None
) -> Handle:
    *grids, values = map(to_doubles, data)
    axes = [
        flatten_array(x) if is_vector(x) else np.moveaxis(x, k, 0).reshape(x.shape[k], -1)[:, 0]
        for k, x in enumerate(grids)
    ] or [to_one_based(np.arange(n)) for n in values.shape]
    method_name = match_keyword(name, method, ["linear", "nearest"])
    return _create_interpolant(
        name, interpolate.RegularGridInterpolator(axes, values, method_name, False, fill_value)
    )


@builtin
def griddedInterpolant(*arguments: Value) -> Value:
    data, (method, *extra_arguments) = (
        split_at_text(arguments)[0],
        split_at_text(arguments)[1] or ["linear"],
    )
    if extra_arguments:
        match_keyword("griddedInterpolant", extra_arguments[0], ["none"])
    if not is_vector(to_doubles(data[-1])):
        return _create_grid_interpolant(
            "griddedInterpolant", data, method, np.nan if extra_arguments else None
        )
    extrapolation = np.nan if extra_arguments else "extrap"
    return Handle(
        lambda x, nargout: normalize_value(interp1(*data, x, method, extrapolation)),
        "griddedInterpolant",
    )


@builtin
def interpn(*arguments: Value) -> Value:
    data, options = split_at_text(arguments)
    data_count = (
        len(data) - np.ndim(data[0]) if len(data) == np.ndim(data[0]) + 1 else len(data) // 2 + 1
    )
    fill_value = to_scalar(options[1]) if options[1:] else np.nan
    queries = list(map(to_doubles, data[data_count:]))
    if len({x.shape for x in queries}) > 1 and all(map(is_vector, queries)):
        queries = list(np.meshgrid(*map(flatten_array, queries), indexing="ij"))
    return _create_grid_interpolant(
        "interpn", data[:data_count], options[0] if options else "linear", fill_value
    )(*queries)


@builtin
def interp3(*arguments: Value) -> Value:
    """Call `interpn` with `arguments` reordered from ``meshgrid`` to ``ndgrid`` axes."""
    data, options = split_at_text(arguments)
    order = {4: (0, 2, 1, 3), 7: (1, 0, 2, 3, 5, 4, 6)}.get(len(data))
    if order is None:
        raise TypeError("interp3 takes (X, Y, Z, V, Xq, Yq, Zq) or (V, Xq, Yq, Zq).")
    return interpn(*(data[k] for k in order), *options)


def _extrapolate_values(points: AnyArray, values: AnyArray, queries: AnyArray) -> AnyArray:
    """Extrapolate to `queries` from the nearest of `points`, along its least-squares gradient."""
    tree, result = spatial.KDTree(points), np.empty(len(queries))
    nearest_indices = tree.query(queries)[1]
    for index in np.unique(nearest_indices):
        neighbors = tree.query(points[index], min(len(points), 3 ** points.shape[1]))[1]
        gradient = np.linalg.lstsq(
            points[neighbors] - points[index], values[neighbors] - values[index]
        )[0]
        is_nearest = nearest_indices == index
        result[is_nearest] = values[index] + (queries[is_nearest] - points[index]) @ gradient
    return result


@builtin
def TriScatteredInterp(*arguments: Value) -> Value:
    data, method = split_at_text(arguments)
    return scatteredInterpolant(*data, *(method or ["linear"]), "none")


@builtin
def scatteredInterpolant(*arguments: Value) -> Value:
    """Create an interpolant from `arguments`: coordinates, values, method and extrapolation.

    Linear extrapolation is exact for a plane; elsewhere it is not MATLAB's unpublished method.
    """
    (*coordinates, values), options = split_at_text(arguments)
    points, sample_values = _stack_points(coordinates), flatten_array(to_doubles(values))
    method_name = match_keyword(
        "scatteredInterpolant", options[0] if options else "linear", ["linear", "nearest"]
    )
    extrapolation = (
        match_keyword("scatteredInterpolant", options[1], ["none", "nearest", "linear"])
        if options[1:]
        else method_name
    )
    interpolate_nearest = interpolate.NearestNDInterpolator(points, sample_values)
    interpolate_linear = _run_qhull(
        lambda p: interpolate.LinearNDInterpolator(p, sample_values), points
    )

    def evaluate_points(queries: AnyArray) -> AnyArray:
        linear_values = interpolate_linear(queries)
        is_outside = np.isnan(linear_values) & ~np.isnan(queries).any(axis=1)
        result = linear_values if method_name == "linear" else interpolate_nearest(queries)
        if extrapolation == "linear":
            result[is_outside] = _extrapolate_values(points, sample_values, queries[is_outside])
        else:
            result[is_outside] = (
                interpolate_nearest(queries[is_outside]) if extrapolation == "nearest" else np.nan
            )
        return result

    return _create_interpolant("scatteredInterpolant", evaluate_points)
