"""The geometry of plotted objects, as points with a row for each of x, y and z."""

import numpy as np
from numpy.typing import NDArray

from nnclone.core.arrays import Array

from .node import SceneNode

MAX_GRID_CELLS = 120  # along each side of a surface; a finer grid is subsampled


def _stack_coordinates(x: Array, y: Array, z: Array | float = 0) -> Array:
    return np.array(np.broadcast_arrays(x, y, z))


def get_points(node: SceneNode) -> Array:
    x, y, z = node.XData, node.YData, node.ZData
    if node.kind == "animatedline":
        return np.hstack([np.empty((3, 0)), *node.point_blocks])[:, -int(node.MaximumNumPoints) :]
    if x.shape != y.shape:
        if not getattr(node, "has_implicit_x", False):
            return np.empty((3, 0))  # as in MATLAB, while XData and YData differ in length
        x = np.arange(1.0, len(y) + 1)
    return np.array([x, y, z if z.shape == y.shape else np.zeros(y.shape)])


def join_segments(*vertices: Array) -> Array:
    """Return one NaN-separated path, whose k-th segment connects column k of each of `vertices`."""
    return np.stack([*vertices, np.full_like(vertices[0], np.nan)], axis=2).reshape(3, -1)


def compute_stair_path(path: Array) -> Array:
    repeated_points = path.repeat(2, axis=1)
    return np.vstack([repeated_points[:1, 1:], repeated_points[1:, :-1]])


def compute_stem_path(node: SceneNode) -> Array:
    tips = get_points(node)
    bases = tips.copy()
    bases[2 if node.ZData.size else 1] = node.BaseValue
    return join_segments(bases, tips)


def compute_error_bar_path(node: SceneNode, axis: str) -> Array:
    negative_delta, positive_delta = (
        getattr(node, f"{axis}{side}Delta") for side in ("Negative", "Positive")
    )
    if not negative_delta.size and not positive_delta.size:
        return np.empty((3, 0))
    low, high = get_points(node), get_points(node)
    low["XY".index(axis)] -= np.resize(np.abs(negative_delta), low.shape[1])
    high["XY".index(axis)] += np.resize(np.abs(positive_delta), low.shape[1])
    return join_segments(low, high)


def compute_arrow_path(node: SceneNode) -> Array:
    tails = get_points(node)
    vectors = _stack_coordinates(node.UData, node.VData, node.WData if node.WData.size else 0)
    max_length = np.nanmax(np.linalg.norm(vectors, axis=0), initial=0)
    if node.AutoScale == "on" and max_length:
        spacing = np.linalg.norm(np.ptp(np.nan_to_num(tails), axis=1)) / np.sqrt(tails.shape[1])
        vectors = vectors * node.AutoScaleFactor * (spacing / max_length or 1)
    tips = tails + vectors
    if node.ShowArrowHead == "off":
        return join_segments(tails, tips)
    head_vectors = vectors * min(0.33, 1.5 * node.MaxHeadSize)
    head_offsets = 0.33 * head_vectors[[1, 0, 2]] * [[1], [-1], [0]]
    return np.hstack(
        [
            join_segments(tails, tips),
            join_segments(
                tips - head_vectors + head_offsets, tips, tips - head_vectors - head_offsets
            ),
        ]
    )


def _compute_stack_base(node: SceneNode) -> Array:
    base = np.zeros(len(node.YData))
    for lower_series in node.group[: node.group.index(node)]:
        y = np.nan_to_num(np.resize(lower_series.YData, len(base)))
        base += y if node.kind == "area" else np.where((y < 0) == (node.YData < 0), y, 0)
    return base


def _compute_bar_layout(bar: SceneNode) -> tuple[Array, Array, Array, float]:
    """Return the centers, bases, ends and width of the bars in the series `bar`."""
    x, y, _ = get_points(bar)
    differences = np.diff(np.unique(x[np.isfinite(x)]))
    spacing, series_count = differences.min() if differences.size else 1, len(bar.group)
    base = np.full(len(y), bar.BaseValue)
    if bar.BarLayout == "stacked" and bar is not bar.group[0]:
        base = np.resize(_compute_stack_base(bar), len(y))
        y = base + y
    elif bar.BarLayout == "grouped" and series_count > 1:
        spacing *= min(0.8, series_count / (series_count + 1.5)) / series_count
        x = x + spacing * (bar.group.index(bar) - (series_count - 1) / 2)
    return x, base, y, spacing * bar.BarWidth


def compute_bar_ends(bar: SceneNode) -> tuple[Array, Array]:
    x, _, y, _ = _compute_bar_layout(bar)
    return x, y


def compute_histogram_heights(node: SceneNode) -> Array:
    counts = np.histogram(node.Data, node.BinEdges)[0].astype(float)
    normalization = node.Normalization
    heights = counts.cumsum() if normalization in ("cumcount", "cdf") else counts
    if normalization in ("probability", "percentage", "pdf", "cdf"):
        heights = heights / max(node.Data.size, 1) * (100 if normalization == "percentage" else 1)
    return heights / np.diff(node.BinEdges) if normalization in ("pdf", "countdensity") else heights


def _create_rectangles(
    left: Array, right: Array, base: Array, top: Array, is_horizontal: bool
) -> Array:
    x, y = np.array([left, left, right, right]), np.array([base, top, top, base])
    return _stack_coordinates(y, x) if is_horizontal else _stack_coordinates(x, y)


def _create_rounded_rectangle(node: SceneNode) -> Array:
    x, y, width, height = node.Position
    curvature = node.Curvature
    if not any(curvature):
        right, top = x + width, y + height
        return np.array([[right, x, x, right], [top, top, y, y], [0.0] * 4])[..., None]
    rx, ry = (
        np.multiply(curvature, (width, height) if curvature[1:] else [min(width, height)] * 2) / 2
    )
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, 24)) * np.pi / 2
    center_x = np.array([[x + width - rx], [x + rx], [x + rx], [x + width - rx]])
    center_y = np.array([[y + height - ry], [y + height - ry], [y + ry], [y + ry]])
    return _stack_coordinates(
        center_x + rx * np.cos(angles), center_y + ry * np.sin(angles)
    ).reshape(3, -1, 1)


def get_grid(node: SceneNode) -> Array:
    """Return the x, y and z matrices of `node`, a surface or a contour plot."""
    x, y, z = node.XData, node.YData, node.ZData
    row_count, column_count = z.shape
    if x.shape != z.shape:
        x = x.reshape(1, -1) if x.size == column_count else np.arange(1.0, column_count + 1)
    if y.shape != z.shape:
        y = y.reshape(-1, 1) if y.size == row_count else np.arange(1.0, row_count + 1)[:, None]
    return _stack_coordinates(x, y, z)


def _select_grid_indices(surface: SceneNode) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the row and column indices of `surface` to render, with its z and color extrema."""
    shape = surface.ZData.shape
    indices = [
        np.linspace(0, length - 1, min(length, MAX_GRID_CELLS + 1)).round().astype(int)
        for length in shape
    ]
    for data in (surface.ZData, surface.CData):
        if data.shape == shape and not np.isnan(data).all():
            extremes = np.unravel_index([np.nanargmin(data), np.nanargmax(data)], shape)
            indices = list(map(np.union1d, indices, extremes, strict=True))
    return indices[0], indices[1]


def get_cell_corners(surface: SceneNode, values: Array) -> Array:
    """Return `values` at the 4 corners of each cell of `surface`, indexing the last two axes."""
    row_indices, column_indices = _select_grid_indices(surface)
    sampled_values = values[..., row_indices[:, None], column_indices]
    corners = [
        sampled_values[..., :-1, :-1],
        sampled_values[..., :-1, 1:],
        sampled_values[..., 1:, 1:],
        sampled_values[..., 1:, :-1],
    ]
    return np.stack(corners, axis=-3).reshape(*sampled_values.shape[:-2], 4, -1)


def compute_faces(node: SceneNode) -> Array:
    """Return the polygons of the filled object `node`, as a 3 x corners x polygons array."""
    match node.kind:
        case "bar":
            x, base, top, width = _compute_bar_layout(node)
            return _create_rectangles(
                x - width / 2, x + width / 2, base, top, node.Horizontal == "on"
            )
        case "histogram":
            top, edges = compute_histogram_heights(node), node.BinEdges
            boxes = _create_rectangles(
                edges[:-1], edges[1:], 0 * top, top, node.Orientation == "horizontal"
            )
            if node.DisplayStyle == "bar":
                return boxes
            return np.hstack([boxes[:, 0, :1], boxes[:, 1:3].T.reshape(-1, 3).T, boxes[:, 3, -1:]])[
                ..., None
            ]
        case "area":
            x, y, _ = get_points(node)
            stack_base = np.resize(_compute_stack_base(node), len(y))
            base = stack_base + (node.BaseValue if node is node.group[0] else 0)
            outline = np.append(stack_base + np.nan_to_num(y), base[::-1])
            return _stack_coordinates(np.append(x, x[::-1]), outline)[..., None]
        case "rectangle":
            return _create_rounded_rectangle(node)
        case "surface":
            return get_cell_corners(node, get_grid(node))
    corners = get_points(node) if node.XData.size else np.empty((3, 0))
    if corners.ndim == 2 or corners.shape[1] == 1:
        return corners.reshape(3, -1, 1)
    return corners


def compute_image_edges(image: SceneNode) -> list[float]:
    """Return the left, right, first-row and last-row edges of `image`."""
    edges = []
    for centers, pixel_count in zip(
        (image.XData, image.YData), image.CData.shape[1::-1], strict=True
    ):
        positions = np.ravel(1 if centers is None or not np.size(centers) else centers)
        first, last = (
            positions[0],
            positions[-1] if positions.size > 1 else positions[0] + pixel_count - 1,
        )
        half_pixel = (
            (last - first) / (pixel_count - 1) / 2 if pixel_count > 1 and last != first else 0.5
        )
        edges += [first - half_pixel, last + half_pixel]
    return edges


def get_extent_points(node: SceneNode) -> Array:
    """Return the points of `node` that the automatic axis limits must contain."""
    match node.kind:
        case "line" | "animatedline" | "stair" | "scatter":
            return get_points(node)
        case "stem":
            return compute_stem_path(node)
        case "errorbar":
            return np.hstack(
                [
                    get_points(node),
                    compute_error_bar_path(node, "X"),
                    compute_error_bar_path(node, "Y"),
                ]
            )
        case "quiver":
            return compute_arrow_path(node)
        case "surface":
            return get_grid(node).reshape(3, -1)
        case "contour":
            return get_grid(node).reshape(3, -1) * [
                [1],
                [1],
                [1 if node.height is None else np.nan],
            ]
        case "image":
            return _stack_coordinates(*np.reshape(compute_image_edges(node), (2, 2)))
        case "constantline":
            return np.where([[k == node.InterceptAxis] for k in "xyz"], node.Value, np.nan)
        case "text" | "light":
            return np.empty((3, 0))
    return compute_faces(node).reshape(3, -1)
