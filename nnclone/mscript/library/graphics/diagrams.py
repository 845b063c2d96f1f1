"""Plots of sparsity patterns, graphs and directions."""

import numpy as np

from nnclone.core.arrays import Array
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.model.conversion import to_real_array, to_real_vector, to_text_lines
from nnclone.mscript.graphics.plot_arguments import PlotCall, get_handle_result
from nnclone.mscript.semantics.options import to_one_based
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    get_elements,
    is_text,
    to_doubles,
    to_text,
)

from .charts import bar, gather_face_corners, scatter
from .figures import get_right_axes
from .lines import plot, polarplot, quiver

PARETO_FRACTION, MAX_PARETO_BARS = 0.95, 10


def _join_polylines(corners: Array) -> list[Array]:
    """Return the x and y of a NaN-separated path with one polyline for each column of `corners`."""
    padded_corners = np.pad(corners[:2], [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
    return [coordinate.reshape(-1, 1, order="F") for coordinate in padded_corners]


@builtin
def spy(matrix: Value, *style: Value) -> None:
    rows, columns = np.nonzero(to_doubles(matrix))
    height, width = to_doubles(matrix).shape
    spec = next((to_text(x) for x in style if is_text(x)), "")
    line = plot(
        np.r_[columns + 1.0, np.nan][None], np.r_[rows + 1.0, np.nan][None], spec, nargout=1
    )
    line.LineStyle, line.Marker = "none", line.Marker.replace("none", ".")
    line.parent.update([("XLabel", f"nz = {len(rows)}"), ("YDir", "reverse")])
    axis_limits = {"XLim": (0.0, width + 1.0), "YLim": (0.0, height + 1.0)}
    vars(line.parent).update(axis_limits, DataAspectRatio=(1.0, 1.0, 1.0))


@builtin
def gplot(adjacency: Value, coordinates: Value, *style: Value, nargout: int) -> Value:
    x, y = _join_polylines(
        gather_face_corners(
            to_one_based(np.argwhere(to_doubles(adjacency))), to_real_array(coordinates)
        )
    )
    return (x, y) if nargout else plot(x, y, *style, nargout=0)


@builtin
def triplot(triangles: Value, x: Value, y: Value, *style: Value, nargout: int) -> Value:
    loops = to_real_array(triangles)[:, [0, 1, 2, 0]]
    corners = gather_face_corners(loops, np.column_stack([to_real_vector(x), to_real_vector(y)]))
    return plot(*_join_polylines(corners), *style, nargout=nargout)


@builtin
def voronoi(x: Value, y: Value, *style: Value, nargout: int) -> Value:
    from scipy.spatial import QhullError, Voronoi

    sites = np.column_stack([to_real_vector(x), to_real_vector(y)])
    center, extent = sites.mean(axis=0), np.ptp(sites, axis=0).max() or 1
    # Four distant sites bound the outer cells, whose edges would be infinite.
    outer_sites = center + 100 * extent * np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])
    try:
        diagram = Voronoi(np.vstack([sites, outer_sites]))
    except QhullError:
        raise ValueError("voronoi cannot compute a diagram for these x and y.") from None
    is_between_sites = (diagram.ridge_points < len(sites)).all(axis=1)
    endpoints = diagram.vertices[np.array(diagram.ridge_vertices)[is_between_sites]].T
    if nargout > 1:
        return endpoints[0], endpoints[1]
    site_arguments = sites[:, :1], sites[:, 1:], "."
    lines = plot(*site_arguments, *_join_polylines(endpoints), *style or ["-"], nargout=1)
    axis_limits = center[:, None] + 0.75 * extent * np.array([-1, 1])
    get_figure_manager().get_current_axes().update(zip(("XLim", "YLim"), axis_limits, strict=True))
    return lines if nargout else None


def _parse_complex_vectors(
    function_name: str, arguments: tuple[Value, ...]
) -> tuple[AnyArray, list[Value]]:
    """Return the vectors in `arguments` as complex numbers, and the remaining style arguments.

    The vectors are either complex (z) or pairs of components (u, v).
    """
    components = [
        to_doubles(x).ravel(order="F")
        for x in PlotCall.parse(function_name, arguments).get_values(1, 2)
    ]
    return components[0] + 1j * (components[1] if components[1:] else 0), list(
        arguments[len(components) :]
    )


@builtin
def compass(*arguments: Value, nargout: int) -> Value:
    z, style = _parse_complex_vectors("compass", arguments)
    arrows = np.array([[0], [1], [0.8 + 0.08j], [1], [0.8 - 0.08j]]) * z
    return polarplot(np.angle(arrows), np.abs(arrows), *style or ["b"], nargout=nargout)


@builtin
def feather(*arguments: Value, nargout: int) -> Value:
    z, style = _parse_complex_vectors("feather", arguments)
    x = np.arange(1.0, len(z) + 1)[None]
    return quiver(x, 0 * x, z.real[None], z.imag[None], 0.0, *style, nargout=nargout)


@builtin
def polarscatter(*arguments: Value, nargout: int) -> Value:
    nodes = scatter(*arguments, nargout=1)
    get_elements(nodes)[0].parent.Polar = "on"
    return nodes if nargout else None


@builtin
def rose(angles: Value, bins: Value = 20.0, *, nargout: int) -> Value:
    bin_count = int(np.clip(to_real_vector(bins).item(), 1, 3600))
    heights, edges = np.histogram(to_real_vector(angles) % (2 * np.pi), bin_count, (0, 2 * np.pi))
    theta = np.array([0 * heights, edges[:-1], edges[1:], 0 * heights]).T.reshape(1, -1)
    radii = np.outer(heights, [0.0, 1, 1, 0]).reshape(1, -1)
    return (theta, radii) if nargout > 1 else polarplot(theta, radii, nargout=nargout)


polarhistogram = builtin(rose)


@builtin
def pareto(values: Value, names: Value = None, *, nargout: int) -> Value:
    y = to_real_vector(values)
    order = np.argsort(-y, kind="stable")
    cumulative = y[order].cumsum() / y.sum()
    order = order[: min(np.searchsorted(cumulative, PARETO_FRACTION) + 1, MAX_PARETO_BARS)]
    labels = to_text_lines(np.arange(1.0, len(y) + 1)[None] if names is None else names)
    bars = bar(y[order][None], nargout=1)
    left, right = get_right_axes(bars.parent).get_sides()
    left.XTickLabel, left.YLim = [labels[k] for k in order], (0.0, float(y.sum()))
    right.YLim, right.YTickLabelFormat = (0.0, 100.0), "percentage"
    line = right.add(
        "line", XData=bars.XData, YData=100 * cumulative[: len(order)], Color=right.YColor
    )
    return get_handle_result(nargout, [bars, line])
