"""Dependent properties: their automatic values, and the side effects of setting them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...semantics.registry import get_builtin
from . import geometry, limits
from .node import SceneNode
from .properties import DEFAULTS, SCREEN_POSITION

READ_ONLY = ("Number", "Values", "BinCounts", "XEndPoints", "YEndPoints", "Legend", "Colorbar")
PIXELS_PER_UNIT = {
    "inches": [96],
    "centimeters": [96 / 2.54],
    "points": [96 / 72],
    "characters": [6.0, 15],
}
MAX_BINS = 2**16
TICK_FORMATS = {"usd": "$%.2f", "degrees": "%g°", "percentage": "%g%%", "auto": "%g"}


def format_tick(template: str, tick: float) -> str:
    """Return the label of `tick`. `template` is a sprintf format or a key of `TICK_FORMATS`."""
    return str(get_builtin("sprintf")(TICK_FORMATS.get(template, template), float(tick)))


def get_legend_entries[Node: SceneNode](legend: Node) -> list[Node]:
    """Return the explicit entries of `legend`, and objects added later that have a DisplayName."""
    entries = [entry for entry in legend.entries if _is_entry_present(entry, legend)]
    if legend.AutoUpdate == "on":
        entries += [
            entry
            for entry in iter_legend_candidates(legend.parent)
            if entry.serial_number > legend.last_known_serial_number and entry.DisplayName
        ]
    return entries


def _is_entry_present(entry: SceneNode, legend: SceneNode) -> bool:
    return not entry.deleted or any(entry in side.children for side in legend.parent.get_sides())


def iter_legend_candidates[Node: SceneNode](axes: Node) -> Iterator[Node]:
    """Yield the objects that a legend of `axes` can list, in plotting order."""
    for side in axes.get_sides():
        for child in side.children:
            is_listed = child.HandleVisibility == child.icon_display_style == "on"
            if is_listed and "DisplayName" in vars(child):
                yield child


def get_pixels_per_unit(node: SceneNode, units: str) -> Any:
    """Return the size of `units` in pixels, for each of the four elements of a position."""
    if units == "normalized":
        figure = node.find_ancestor("figure")
        size = SCREEN_POSITION[2:] if node is figure else get_pixel_size(figure)
        return np.tile(size, 2)
    return np.resize(np.array(PIXELS_PER_UNIT.get(units, 1)), 4)


def get_pixel_size(figure: SceneNode) -> Any:
    return (figure.Position * get_pixels_per_unit(figure, figure.Units))[2:]


def get_normalized_position(node: SceneNode) -> Any:
    """Return the position of `node`, an axes or an annotation, as fractions of the figure size."""
    if node.Position is not None:
        scale = get_pixels_per_unit(node, node.Units) / get_pixels_per_unit(node, "normalized")
        return node.Position * scale
    row_count, column_count, row_span, column_span = node.cell
    step_x, step_y = 0.775 / (column_count - 0.24), 0.815 / (row_count - 0.28)
    corner = [0.13 + step_x * column_span.start, 0.11 + step_y * (row_count - row_span.stop)]
    return np.array([*corner, step_x * (len(column_span) - 0.24), step_y * (len(row_span) - 0.28)])


def _compute_axes_property(axes: SceneNode, name: str) -> Any:
    axis, suffix = name[0], name[1:]
    if name == "CLim":
        return limits.get_color_limits(axes)
    if name == "Colormap":
        return axes.parent.Colormap
    if name == "Position":
        scale = get_pixels_per_unit(axes, "normalized") / get_pixels_per_unit(axes, axes.Units)
        return tuple(get_normalized_position(axes) * scale)
    if name.endswith("Ratio"):
        spans = [np.ptp(limits.get_limits(axes, k)) for k in "XYZ"]
        return tuple(np.divide(spans, min(spans))) if axis == "D" else (1.0, 0.79, 0.79)
    if suffix == "Lim":
        return limits.get_limits(axes, axis)
    if suffix == "Tick":
        return limits.get_ticks(axes, axis)
    if suffix == "TickLabel":
        has_dates = getattr(axes, axis + "Dates") == "on"
        template = "" if has_dates else getattr(axes, axis + "TickLabelFormat")
        return [format_tick(template or "auto", tick) for tick in limits.get_ticks(axes, axis)]
    return {"FontSize": axes.FontSize, "Exponent": 0.0, "TickLabelRotation": 0.0}.get(suffix)


def _compute_histogram_property(histogram: SceneNode, name: str) -> Any:
    edges = histogram.BinEdges
    return {
        "Values": geometry.compute_histogram_heights(histogram),
        "BinCounts": np.histogram(histogram.Data, edges)[0].astype(float),
        "NumBins": len(edges) - 1.0,
        "BinWidth": edges[1] - edges[0],
        "BinLimits": (edges[0], edges[-1]),
    }[name]


def get_property(node: SceneNode, name: str) -> Any:
    """Return the property `name` of `node`, computing it if its mode is automatic."""
    stored_value = getattr(node, name)
    if stored_value is not None:
        return stored_value
    match node.kind, name:
        case "axes", _:
            return _compute_axes_property(node, name)
        case "histogram", _:
            return _compute_histogram_property(node, name)
        case "bar", _:
            return geometry.compute_bar_ends(node)[name == "YEndPoints"]
        case "contour", _:
            return limits.get_contour_levels(node)
        case "image", _:
            return (1.0, float(node.CData.shape[name == "XData"]))
        case "legend", "String":
            return [entry.DisplayName for entry in get_legend_entries(node)]
        case "legend", "Position":
            return (0.72, 0.8, 0.16, 0.1)
        case "colorbar", "Position":
            left, bottom, width, height = get_normalized_position(node.parent)
            return (left + width - 0.04, bottom, 0.04, height)
        case "textarrowshape", "HorizontalAlignment":
            return "right" if node.X[1] > node.X[0] else "left"
        case "textarrowshape", "VerticalAlignment":
            return "top" if node.Y[1] > node.Y[0] else "bottom"
        case "colorbar", "Limits":
            return limits.get_color_limits(node.parent)
        case "text", "FontSize":
            return 1.1 * getattr(node.parent, "FontSize", 12.0)
        case "text", "Position":
            return (0.5, 0.5, 0.0)
    return DEFAULTS[node.kind][name]


def _update_bin_edges(histogram: SceneNode, name: str, new_value: Any) -> None:
    low, high = new_value if name == "BinLimits" else histogram.BinEdges[[0, -1]]
    bin_count = new_value if name == "NumBins" else len(histogram.BinEdges) - 1
    if name == "BinWidth" and new_value > 0:
        low = new_value * np.floor(low / new_value)
        bin_count = np.ceil((high - low) / new_value)
        high = low + bin_count * new_value
    if not 1 <= bin_count <= MAX_BINS:
        raise ValueError(f"{name} gives {bin_count:g} bins; expected 1 to {MAX_BINS}.")
    histogram.BinEdges = np.linspace(low, high, int(bin_count) + 1)


def set_property(node: SceneNode, name: str, new_value: Any) -> None:
    """Set the property `name` of `node` to a validated `new_value`, and update its dependents."""
    match node.kind, name:
        case "histogram", "NumBins" | "BinWidth" | "BinLimits":
            _update_bin_edges(node, name, new_value)
            return
        case "legend", "String":
            for entry, label in zip(get_legend_entries(node), new_value, strict=False):
                entry.DisplayName = label
            return
        case kind, "Units" if kind not in ("text", "root"):
            scale = get_pixels_per_unit(node, node.Units) / get_pixels_per_unit(node, new_value)
            if "X" in vars(node):
                node.X, node.Y = (
                    tuple(np.multiply(node.X, scale[0])),
                    tuple(np.multiply(node.Y, scale[1])),
                )
            elif node.Position is not None:
                node.Position = tuple(node.Position * scale)
        case "figure", "Colormap":
            for axes in node.children:
                vars(axes).update({name: None} if axes.kind == "axes" else {})
        case "figure", "PaperPosition":
            node.PaperPositionMode = "manual"
        case "legend", "Location":
            node.Position = None
        case "axes", "TitleFontWeight" if node.Title:
            node.Title.FontWeight = new_value
        case "axes", _ if name in node.linked_axes:
            for linked_node in node.linked_axes[name]:
                setattr(linked_node, name, new_value)
                linked_node.mark_modified()
        case "axes", "ColorOrder":
            node.ColorOrderIndex = 1.0
    setattr(node, name, new_value)
