"""Automatic limits and ticks: the data range, expanded to round numbers."""

import math

import numpy as np

from nnclone.core.arrays import Array

from . import geometry
from .node import DataExtent, SceneNode
from .properties import VIEW_2D

Limits = tuple[float, float]

STEP_TOLERANCE = 1e-9  # in steps, so that rounding error does not add a step
DEFAULT_ASPECT_RATIO = 1.27  # width / height of an axes that fills its figure
MAX_MAGNITUDE = 1e300  # larger values overflow in range computations


def is_3d_view(axes: SceneNode) -> bool:
    """Return whether `axes` has a three-dimensional view."""
    return axes.View != VIEW_2D and not any(child.kind == "image" for child in axes.children)


def get_tick_interval_count(axes: SceneNode, axis: str) -> int:
    """Return the maximum number of tick intervals that fit along `axis`."""
    row_count, column_count, row_span, column_span = axes.cell
    fraction = len(column_span) / column_count if axis == "X" else len(row_span) / row_count
    if is_3d_view(axes):
        return 6 if row_count * column_count == 1 else 4
    return max(round(10 * fraction**0.75), 4)


def select_tick_step(low: float, high: float, interval_count: int, round_outward: bool) -> float:
    """Return the smallest tick step of the series 1, 2, 5, 10... for the range `low` to `high`.

    The range must need at most `interval_count` steps, after rounding its ends if `round_outward`.
    """
    power = 10.0 ** math.floor(math.log10((high - low) / interval_count))
    for step in (power, 2 * power, 5 * power, 10 * power):
        required_count = math.ceil(high / step - STEP_TOLERANCE) - math.floor(
            low / step + STEP_TOLERANCE
        )
        if (
            required_count if round_outward else (high - low) / step - STEP_TOLERANCE
        ) <= interval_count:
            return step
    return 20 * power


def _list_multiples(low: float, high: float, step: float) -> Array:
    first, last = math.ceil(low / step - STEP_TOLERANCE), math.floor(high / step + STEP_TOLERANCE)
    factors: Array = float(first) + np.arange(last - first + 1, dtype=float)
    return factors * step if step >= 1 else factors / round(1 / step)


def _get_finite_range(values: list[Array]) -> Limits | None:
    data = np.concatenate([np.empty(0), *map(np.ravel, values)])
    data = data[np.abs(data) < MAX_MAGNITUDE]
    return (float(data.min()), float(data.max())) if data.size else None


def _get_extent(axes: SceneNode) -> DataExtent:
    """Return the cached extent of `axes`, extended by the children added since the last call."""
    if axes.extent is None or axes.extent.children is not axes.children:
        axes.extent = DataExtent(axes.children, np.empty((3, 0)))
    extent = axes.extent
    if new_children := axes.children[extent.child_count :]:
        visible_objects = [child for child in new_children if child.Visible == "on"]
        blocks = [extent.points, *map(geometry.get_extent_points, visible_objects)]
        extent.points, extent.child_count = np.concatenate(blocks, axis=1), len(axes.children)
        extent.max_serial_number = max(
            extent.max_serial_number, *(x.serial_number for x in new_children)
        )
        extent.has_only_lines &= all(child.kind == "line" for child in visible_objects)
        extent.bar_axes = "".join({*extent.bar_axes, *map(_get_bar_axis, new_children)})
    return extent


def _get_data_range(axes: SceneNode, axis: str) -> Limits | None:
    sides = axes.get_sides() if axis == "X" else [axes]
    data = np.hstack([_get_extent(side).points for side in sides])
    values = data["XYZ".index(axis)]
    if axis == "Y" and axes.XLim and _get_extent(axes).has_only_lines and not is_3d_view(axes):
        is_inside = (data[0] >= axes.XLim[0]) & (data[0] <= axes.XLim[1])
        if is_inside.sum() > 1:
            values = values[np.convolve(is_inside, [1, 1, 1])[1:-1] > 0]  # and adjacent points
    return _get_finite_range(
        [values[values > 0] if getattr(axes, axis + "Scale") == "log" else values]
    )


def _is_degenerate(low: float, high: float) -> bool:
    return high - low <= max(1e-13 * abs(high), 1e-290)


def _compute_automatic_limits(axes: SceneNode, axis: str) -> Limits:
    is_logarithmic = getattr(axes, axis + "Scale") == "log"
    data_range, method = _get_data_range(axes, axis), getattr(axes, axis + "LimitMethod")
    if data_range is None:
        return (1.0, 10.0) if is_logarithmic else (0.0, 1.0)
    low, high = map(math.log10, data_range) if is_logarithmic else data_range
    has_bars = axis in _get_extent(axes).bar_axes
    if _is_degenerate(low, high):
        margin = max(1, 1e-3 * abs(low))
        low, high = low - margin, high + margin
    elif method == "padded" or (has_bars and method == "tickaligned"):
        low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)
    if method == "tickaligned" and not has_bars:
        step = (
            1
            if is_logarithmic
            else select_tick_step(
                low, high, get_tick_interval_count(axes, axis), round_outward=True
            )
        )
        low, high = _list_multiples(
            low - step * (1 - 2 * STEP_TOLERANCE), high + step * (1 - 2 * STEP_TOLERANCE), step
        )[[0, -1]].tolist()
    return (10.0**low, 10.0**high) if is_logarithmic else (low, high)


def _get_bar_axis(child: SceneNode) -> str:
    """Return the category axis of `child`, or '' if it is not a bar chart or histogram."""
    if child.kind == "histogram":
        return "XY"[child.Orientation == "horizontal"]
    return "XY"[child.Horizontal == "on"] if child.kind == "bar" else ""


def get_limits(axes: SceneNode, axis: str) -> Limits:
    """Return the limits of `axis` (X, Y or Z). An infinite manual limit follows the data."""
    axes = axes.get_property_owner(axis + "Lim")
    manual_value = getattr(axes, axis + "Lim")
    if manual_value is None:
        return (
            _compute_equal_aspect_limits(axes, axis)
            if _uses_equal_aspect(axes) and axis != "Z"
            else _compute_automatic_limits(axes, axis)
        )
    lower_bound = 0 if getattr(axes, axis + "Scale") == "log" else -MAX_MAGNITUDE
    if manual_value[0] > lower_bound and manual_value[1] < MAX_MAGNITUDE:
        return manual_value
    return _replace_infinite_limits(
        manual_value,
        _get_data_range(axes, axis) or _compute_automatic_limits(axes, axis),
        lower_bound,
    )


def _replace_infinite_limits(
    manual_value: Limits, data_range: Limits, lower_bound: float
) -> Limits:
    low = manual_value[0] if manual_value[0] > lower_bound else data_range[0]
    high = manual_value[1] if lower_bound < manual_value[1] < MAX_MAGNITUDE else data_range[1]
    return (low, high) if low < high else (low, low + max(1, abs(low)))


def _uses_equal_aspect(axes: SceneNode) -> bool:
    is_automatic = axes.XLim is None and axes.YLim is None and axes.XLimitMethod == "tickaligned"
    is_linear = axes.XScale == axes.YScale == "linear"
    return is_automatic and is_linear and axes.DataAspectRatio is not None and not is_3d_view(axes)


def _compute_equal_aspect_limits(axes: SceneNode, axis: str) -> Limits:
    """Return the limits of `axis` for ``axis equal``.

    One axis of `axes` fits the data, and the other fills the plot box.
    """
    row_count, column_count, row_span, column_span = axes.cell
    aspect_ratio = (
        DEFAULT_ASPECT_RATIO * len(column_span) * row_count / (len(row_span) * column_count)
    )
    box = np.array([1 if axes.PlotBoxAspectRatio else aspect_ratio, 1]) * axes.DataAspectRatio[:2]
    ranges = np.array([_get_data_range(axes, k) or (0, 1) for k in "XY"])
    k = "XY".index(axis)
    half_range = box[k] * ((np.ptp(ranges, axis=1) / box).max() or 2) / 2
    return ranges[k].mean() - half_range, ranges[k].mean() + half_range


def get_ticks(axes: SceneNode, axis: str) -> Array:
    manual_value = getattr(axes.get_property_owner(axis + "Tick"), axis + "Tick")
    if manual_value is not None:
        return manual_value
    low, high = get_limits(axes, axis)
    if getattr(axes, axis + "Scale") == "log":
        return 10.0 ** _list_multiples(math.log10(low), math.log10(high), 1)
    return _list_multiples(
        low,
        high,
        select_tick_step(low, high, get_tick_interval_count(axes, axis), round_outward=False),
    )


def get_contour_levels(contour: SceneNode) -> Array:
    if contour.LevelList is not None:
        return np.unique(contour.LevelList)
    low, high = _get_finite_range([contour.ZData]) or (0, 0)
    if _is_degenerate(low, high):
        return np.empty(0)
    return _list_multiples(low, high, select_tick_step(low, high, 10, round_outward=False))


def uses_colormap(node: SceneNode) -> bool:
    """Return whether the CData of `node` holds colormap values rather than RGB colors."""
    data = node.CData
    if node.kind in ("scatter", "bar"):
        return data.size == len(node.YData) and data.shape[1:] == (1,)
    return data.size > 0 and data.shape[2:] != (3,)


def get_color_limits(axes: SceneNode) -> Limits:
    if axes.CLim is not None and np.isfinite(axes.CLim).all():
        return axes.CLim
    values = [get_contour_levels(child) for child in axes.children if child.kind == "contour"]
    values += [c.CData for c in axes.children if "CData" in vars(c) and uses_colormap(c)]
    low, high = _get_finite_range(values) or (0, 1)
    low, high = (low - 1, high + 1) if _is_degenerate(low, high) else (low, high)
    return _replace_infinite_limits(axes.CLim or (low, high), (low, high), -MAX_MAGNITUDE)
