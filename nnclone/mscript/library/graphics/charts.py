"""Bars, histograms, pies, areas, patches and scatter plots."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.model.colors import is_unit_range
from nnclone.mscript.graphics.model.conversion import (
    get_category_names,
    to_real_array,
    to_real_vector,
    to_text_lines,
)
from nnclone.mscript.graphics.model.objects import GraphicsObject, create_handle_array
from nnclone.mscript.graphics.plot_arguments import (
    GRID_ON,
    MAX_TICKED_BARS,
    PlotCall,
    create_data_properties,
    parse_line_spec,
    parse_property_pairs,
    split_leading_handle,
    split_series,
)
from nnclone.mscript.semantics.options import is_vector
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import Value, as_array, get_class, is_text, to_text

BINNING_OPTIONS = ("NumBins", "BinEdges", "BinWidth", "BinLimits", "BinMethod")


def encode_categories(value: Value) -> tuple[Value, list[str]]:
    """Return the 1-based position of each category name in `value`, and the names in order."""
    if get_class(value) not in ("categorical", "string", "cell"):
        return value, []
    positions = {name: k + 1.0 for k, name in enumerate(get_category_names(value))}
    return np.array([[positions.get(name, np.nan) for name in to_text_lines(value)]]), list(
        positions
    )


def _add_series_group(
    call: PlotCall, axes: GraphicsObject, kind: str, series_list: Any, **style: Any
) -> list[GraphicsObject]:
    """Add a bar or area object for each of `series_list`, as one grouped or stacked set."""
    group: list[GraphicsObject] = []
    for series in series_list:
        color = call.style.get("Color") or axes.take_next_color()
        properties = {"FaceColor": color, **create_data_properties(series), **style}
        group.append(axes.add(kind, group=group, **properties))
        if kind == "bar":
            group[-1].CData = np.array([color] * len(series[0]))
    return group


def _create_bar_function(function_name: str, is_horizontal: bool) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        call = PlotCall.parse(
            function_name, arguments, ("grouped", "group", "stacked", "stack", "hist", "histc")
        )
        call.items[0], names = encode_categories(call.get_values(1, 3)[0])
        data = call.get_arrays(1, 3)
        has_width = len(data) == 3 or (len(data) == 2 and data[1].size == 1 < data[0].size)
        width = data.pop().item() if has_width else 1 if call.flags & {"hist", "histc"} else 0.8
        series_list = split_series(function_name, *data)
        if "histc" in call.flags:
            series_list = [(x + np.diff(x).min() / 2, y) for x, y in series_list]
        axes, category_axis = call.prepare_axes(), "Y" if is_horizontal else "X"
        layout = "stacked" if call.flags & {"stacked", "stack"} else "grouped"
        style = {
            "BarWidth": width,
            "BarLayout": layout,
            "Horizontal": "on" if is_horizontal else "off",
        }
        if (
            series_list
            and not axes.children
            and (names or len(series_list[0][0]) <= MAX_TICKED_BARS)
        ):
            positions = np.arange(1.0, len(names) + 1) if names else np.unique(series_list[0][0])
            if np.isfinite(positions).all() and np.array_equal(positions, positions.round(2)):
                vars(axes).update(
                    {f"{category_axis}Tick": positions, f"{category_axis}TickLabel": names or None}
                )
        return call.finish(_add_series_group(call, axes, "bar", series_list, **style), nargout)

    return draw


bar = builtin(_create_bar_function("bar", is_horizontal=False))
barh = builtin(_create_bar_function("barh", is_horizontal=True))


@builtin
def area(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("area", arguments)
    data = call.get_arrays(1, 3)
    base = data.pop().item() if len(data) > 1 and data[-1].size == 1 else 0.0
    series_list = split_series("area", *data)
    return call.finish(
        _add_series_group(call, call.prepare_axes(), "area", series_list, BaseValue=base), nargout
    )


@builtin
def hist(*arguments: Value, nargout: int) -> Value:
    from ..statistics.histograms import compute_hist_counts

    call = PlotCall.parse("hist", arguments)
    counts, centers = compute_hist_counts(*[*call.get_values(1, 2), 10.0][:2])
    if nargout:
        return counts, centers
    series_list = split_series(
        "hist", to_real_array(as_array(centers)), to_real_array(as_array(counts))
    )
    _add_series_group(call, call.prepare_axes(), "bar", series_list, BarWidth=1.0)
    return None


@builtin
def histogram(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("histogram", arguments)
    counts = call.pop_option("BinCounts")
    binning = [
        x for name in BINNING_OPTIONS if (v := call.pop_option(name)) is not None for x in (name, v)
    ]
    if counts is None:
        values, *bins = call.get_values(1, 2)
        values, names = encode_categories(values)
        data = to_real_vector(values, "histogram's data")
        bins = [np.arange(len(names) + 1.0)[None] + 0.5] if names else bins
        edges = to_real_vector(get_builtin("histcounts")(data[None], *bins, *binning, nargout=2)[1])
    else:
        edges, names = to_real_vector(binning[1]), []
        data = np.repeat(edges[:-1], to_real_vector(counts).astype(int))
    finite_data = data[np.isfinite(data)]
    edges = edges.clip(
        *np.where(
            np.isinf(edges[[0, -1]]),
            [finite_data.min(initial=edges[1]), finite_data.max(initial=edges[-2])],
            edges[[0, -1]],
        )
    )
    axes = call.prepare_axes(**{"XTick": edges[1:] - 0.5, "XTickLabel": names} if names else {})
    node = axes.add("histogram", Data=data, BinEdges=edges, FaceColor=axes.take_next_color())
    return call.finish([node], nargout)


def _add_slice_label(
    axes: GraphicsObject, angle: float, distance: float, label: str
) -> GraphicsObject:
    x, y = np.cos(angle), np.sin(angle)
    alignment = "center" if abs(x) < 0.3 else "left" if x > 0 else "right"
    position = (distance * x, distance * y, 0.0)
    return axes.add("text", Position=position, String=[label], HorizontalAlignment=alignment)


@builtin
def pie(first: Value, *arguments: Value, nargout: int) -> Value:
    target, (data, *remaining) = split_leading_handle([first, *arguments], "axes")
    values = to_real_vector(data, "pie's data")
    if not values.size or not (values >= 0).all() or not 0 < values.sum() < np.inf:
        raise ValueError("pie's data must be finite, nonnegative and not all zero.")
    fractions = values / values.sum() if values.sum() > 1 + 1e-8 else values
    offsets, labels = 0 * fractions, ["< 1%" if s < 0.01 else f"{100 * s:.0f}%" for s in fractions]
    for argument in remaining:
        if as_array(argument).dtype.kind in "fiub":
            offsets = 0.1 * (to_real_vector(argument) != 0)
        else:
            labels = (
                [argument % (100 * s) for s in fractions]
                if type(argument) is str
                else to_text_lines(argument)
            )
    if not len(fractions) == len(offsets) == len(labels):
        raise ValueError(
            f"pie takes one label, and one offset, for each of {len(fractions)} slices."
        )
    axes_properties = {
        "XLim": (-1.25, 1.25),
        "YLim": (-1.25, 1.25),
        "DataAspectRatio": (1.0, 1.0, 1.0),
    }
    axes = PlotCall("pie", target, [], set(), []).prepare_axes(Visible="off", **axes_properties)
    angles, nodes = np.pi / 2 + 2 * np.pi * np.append(0, fractions.cumsum()), []
    for k, (start, end) in enumerate(zip(angles, angles[1:], strict=False)):
        middle_angle = (start + end) / 2
        outline = np.append(0, np.exp(1j * np.linspace(start, end, 80))) + offsets[k] * np.exp(
            1j * middle_angle
        )
        color = {"CData": np.array([[k + 1.0]]), "FaceColor": "flat"}
        nodes.append(axes.add("patch", XData=outline.real, YData=outline.imag, **color))
        nodes.append(_add_slice_label(axes, middle_angle, 1.12 + offsets[k], labels[k]))
    return create_handle_array(nodes).T if nargout else None


pie3 = builtin(pie)


def _add_patch(axes: GraphicsObject, corners: list[Value], color: Value) -> GraphicsObject:
    data = [to_real_array(x, "A patch's corners") for x in corners]
    is_uniform = len({array.shape for array in data}) == 1 and data[0].ndim == 2
    if is_uniform and is_vector(data[0]):
        data = [array.reshape(-1, 1) for array in data]
    elif not is_uniform and data[0].size:
        data = list(np.transpose(split_series("patch", *data), (1, 2, 0)))
    node = axes.add("patch", **create_data_properties(data))
    if is_text(color):
        if named_color := (parse_line_spec(to_text(color)) or {}).get("Color"):
            node.FaceColor = named_color
            return node
        return node.with_field("FaceColor", color)
    if np.shape(color) == (1, 3) and is_unit_range(to_real_array(color)):
        return node.with_field("FaceColor", color)
    return node.update([("CData", color), ("FaceColor", "flat")])


def _create_fill_function(function_name: str, dimension_count: int) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        target, remaining = split_leading_handle(arguments, "axes")
        groups = []
        while len(remaining) > dimension_count and not is_text(remaining[0]):
            groups.append((remaining[:dimension_count], remaining[dimension_count]))
            del remaining[: dimension_count + 1]
        if not groups:
            raise TypeError(
                f"{function_name} takes {'x, y, z'[: 3 * dimension_count - 2]} and a color."
            )
        call = PlotCall(
            function_name, target, [], set(), parse_property_pairs(remaining, function_name)
        )
        axes = call.prepare_axes(dimension_count == 3)
        return call.finish([_add_patch(axes, *group) for group in groups], nargout)

    return draw


fill = builtin(_create_fill_function("fill", 2))
fill3 = builtin(_create_fill_function("fill3", 3))


def gather_face_corners(faces: Array, values: Array) -> Array:
    """Return the rows of `values` at the corners of `faces`: columns x corners x faces."""
    faces = np.where(np.isnan(faces), faces[:, :1], faces)
    if faces.min(initial=1) < 1 or faces.max(initial=0) > len(values):
        raise IndexError(f"Faces must hold vertex indices from 1 to {len(values)}.")
    return values[faces.astype(int) - 1].T


@builtin
def patch(*arguments: Value, nargout: int) -> Value:
    target, remaining = split_leading_handle(arguments, "axes")
    axes = target or get_figure_manager().get_current_axes()
    data_count = next(
        (k for k, x in enumerate(remaining) if is_text(x) or type(x) is dict), len(remaining)
    )
    if data_count and (len(remaining) - data_count) % 2:  # the color is a name
        data_count += 1
    call = PlotCall("patch", axes, [], set(), parse_property_pairs(remaining[data_count:], "patch"))
    if data_count:
        if data_count not in (3, 4):
            raise TypeError("patch takes x, y, optionally z, and a color.")
        return call.finish(
            [_add_patch(axes, remaining[: data_count - 1], remaining[data_count - 1])], nargout
        )
    node, faces, vertices = axes.add("patch"), call.pop_option("Faces"), call.pop_option("Vertices")
    if faces is not None and vertices is not None:
        vars(node).update(
            create_data_properties(
                list(gather_face_corners(to_real_array(faces), to_real_array(vertices)))
            )
        )
        color_data = to_real_array(call.pop_option("FaceVertexCData", np.empty((0, 0))))
        is_per_vertex = len(color_data) == len(to_real_array(vertices)) != len(to_real_array(faces))
        node.CData = (
            gather_face_corners(to_real_array(faces), color_data).mean(axis=1).T
            if is_per_vertex
            else color_data
        )
    return call.finish([node], nargout)


@builtin
def rectangle(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("rectangle", arguments)
    call.get_values(0, 0)
    return call.finish(
        [(call.target or get_figure_manager().get_current_axes()).add("rectangle")], nargout
    )


def _to_point_colors(color_data: Array, point_count: int) -> Array:
    if color_data.size == point_count and not (
        color_data.shape == (1, 3) and is_unit_range(color_data)
    ):
        return color_data.reshape(-1, 1, order="F")
    if color_data.shape not in ((1, 3), (point_count, 3)):
        raise ValueError(
            f"The colors are {format_shape(color_data)} for {point_count} points; expected one "
            "color, a value for each point, or a row [red green blue] for each."
        )
    return color_data


def _create_scatter_function(function_name: str, dimension_count: int) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        call = PlotCall.parse(function_name, arguments, ("filled", "fill"))
        data = call.get_arrays(dimension_count, dimension_count + 2)
        sizes, color_data = [*data[dimension_count:], np.empty(0), np.empty(0)][:2]
        series_list = split_series(function_name, *data[:dimension_count])
        if len(series_list) > 1 and data[0].size in (sizes.size, color_data.size):
            series_list = split_series(
                function_name, *(x.reshape(-1, 1, order="F") for x in data[:dimension_count])
            )
        style = {"Marker": call.style.get("Marker", "o")}
        style |= {"MarkerFaceColor": "flat", "MarkerEdgeColor": "none"} if call.flags else {}
        if series_list and sizes.size not in (0, 1, len(series_list[0][0])):
            raise ValueError(
                f"{function_name} got {sizes.size} sizes for {len(series_list[0][0])} points."
            )
        style |= {"SizeData": sizes.ravel(order="F")} if sizes.size else {}
        point_colors = (
            _to_point_colors(color_data, len(series_list[0][0]))
            if color_data.size and series_list
            else None
        )
        axes = call.prepare_axes(
            dimension_count == 3, **GRID_ON if dimension_count == 3 else {"Box": "off"}
        )
        nodes = [
            axes.add("scatter", **create_data_properties(series), **style) for series in series_list
        ]
        for node in nodes:
            node.CData = (
                np.array([call.style.get("Color") or axes.take_next_color()])
                if point_colors is None
                else point_colors
            )
        return call.finish(nodes, nargout)

    return draw


scatter = builtin(_create_scatter_function("scatter", 2))
scatter3 = builtin(_create_scatter_function("scatter3", 3))
