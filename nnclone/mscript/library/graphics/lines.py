"""Line plots, in two and three dimensions."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.model import geometry
from nnclone.mscript.graphics.model.conversion import to_real_array, to_real_vector, to_text_lines
from nnclone.mscript.graphics.model.objects import GraphicsObject, create_handle_array
from nnclone.mscript.graphics.plot_arguments import (
    PlotCall,
    apply_color_order,
    create_data_properties,
    get_handle_result,
    parse_line_spec,
    parse_property_pairs,
    split_series,
    split_target_axes,
)
from nnclone.mscript.semantics.options import is_vector
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import Value, as_array, is_cell, is_text, to_doubles, to_text
from nnclone.mscript.semantics.warnings import warn

from .figures import get_right_axes

StyledSeries = tuple[tuple[Array, ...], dict[str, Any]]


def _parse_series(call: PlotCall, dimension_count: int) -> Iterator[StyledSeries]:
    """Yield the coordinates and the style of each line in `call`: ``x1, y1, spec1, x2, ...``."""
    items = list(call.items)
    if not items:
        raise TypeError(f"{call.function_name} expects numeric data as its first argument.")
    while items:
        data = [items.pop(0)]
        while items and len(data) < dimension_count and type(items[0]) is not dict:
            data.append(items.pop(0))
        style = items.pop(0) if items and type(items[0]) is dict else {}
        if type(data[0]) is dict or (dimension_count == 3 and len(data) < 3):
            raise TypeError(
                f"{call.function_name} takes {'x, y, z'[: 3 * dimension_count - 2]} "
                "and one style for each line."
            )
        if dimension_count == 2 and len(data) == 2 and type(data[0]) is type(data[1]) is float:
            yield (np.array(data[:1]), np.array(data[1:])), style  # a point, as in animations
            continue
        if len(data) == 1 and as_array(data[0]).dtype.kind == "c":
            data = [data[0].real, data[0].imag]
        if any(np.iscomplexobj(x) for x in data):
            warn(f"Imaginary parts of {call.function_name}'s complex X, Y or Z data are ignored.")
        for series in split_series(
            call.function_name, *(to_real_array(x, f"{call.function_name}'s data") for x in data)
        ):
            yield series, style


def _add_lines(
    call: PlotCall, axes: GraphicsObject, kind: str, series_list: list[StyledSeries]
) -> list[GraphicsObject]:
    has_implicit_x = len(call.items) == 1 or type(call.items[1]) is dict  # XData is 1:numel(YData)
    return [
        axes.add(
            kind,
            has_implicit_x=has_implicit_x,
            **create_data_properties(series),
            **apply_color_order(axes, style, call.pairs),
        )
        for series, style in series_list
    ]


def _create_line_function(
    function_name: str, dimension_count: int = 2, kind: str = "line", **initial_properties: Any
) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        call = PlotCall.parse(function_name, arguments)
        series_list = list(_parse_series(call, dimension_count))
        return call.finish(
            _add_lines(
                call,
                call.prepare_axes(dimension_count == 3, **initial_properties),
                kind,
                series_list,
            ),
            nargout,
        )

    return draw


plot = builtin(_create_line_function("plot"))
plot3 = builtin(_create_line_function("plot3", 3))
semilogx = builtin(_create_line_function("semilogx", XScale="log"))
semilogy = builtin(_create_line_function("semilogy", YScale="log"))
loglog = builtin(_create_line_function("loglog", XScale="log", YScale="log"))


def _create_comet_function(function_name: str, dimension_count: int) -> Callable[..., None]:
    """Create the builtin `function_name`, which draws the final curve without animation."""

    def draw(*arguments: Value) -> None:
        call = PlotCall.parse(function_name, arguments)
        data = call.get_values(1, dimension_count + 1)[:dimension_count]
        _create_line_function(function_name, dimension_count)(
            *[call.target] if call.target else [], *data, nargout=0
        )

    return draw


comet = builtin(_create_comet_function("comet", 2))
comet3 = builtin(_create_comet_function("comet3", 3))


@builtin
def polarplot(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("polarplot", arguments)
    if len(call.get_values(1, len(call.items))) == 1:
        z = to_doubles(call.items[0])
        theta = np.linspace(0, 2 * np.pi, z.size if is_vector(z) else len(z))[:, None]
        call.items[:1] = [np.angle(z), np.abs(z)] if z.dtype.kind == "c" else [theta, z]
    series_list, axes = list(_parse_series(call, 2)), call.prepare_axes()
    axes.Polar = "on"
    return call.finish(_add_lines(call, axes, "line", series_list), nargout)


polar = builtin(polarplot)


@builtin
def stairs(*arguments: Value, nargout: int) -> Value:
    if nargout < 2:
        return _create_line_function("stairs", kind="stair")(*arguments, nargout=nargout)
    paths = [
        geometry.compute_stair_path(np.array(xy))
        for xy, _ in _parse_series(PlotCall.parse("stairs", arguments), 2)
    ]
    return tuple(np.transpose(paths, (1, 2, 0)))


def _add_stems(
    call: PlotCall, axes: GraphicsObject, series_list: list[tuple[Array, ...]], nargout: int
) -> Value:
    style = {name: value for name, value in call.style.items() if value != "none"}
    style |= {"MarkerFaceColor": "auto"} if call.flags else {}
    return call.finish(_add_lines(call, axes, "stem", [(xy, style) for xy in series_list]), nargout)


@builtin
def stem(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("stem", arguments, ("filled", "fill"))
    series_list = split_series("stem", *call.get_arrays(1, 2))
    return _add_stems(call, call.prepare_axes(), series_list, nargout)


@builtin
def stem3(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("stem3", arguments, ("filled", "fill"))
    *xy, z = call.get_arrays(1, 3)
    if not xy or xy[0].size != z.size:
        xy = list(np.meshgrid(*xy)) if xy else list(np.indices(z.shape)[::-1] + 1.0)
    series_list = split_series("stem3", *(data.reshape(-1, 1) for data in (*xy, z)))
    return _add_stems(call, call.prepare_axes(True, XGrid="on"), series_list, nargout)


@builtin
def errorbar(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("errorbar", arguments, ("vertical", "horizontal", "both"))
    data = call.get_arrays(2, 6)
    coordinate_count = 1 if len(data) == 2 else 2
    series_list, deltas = (
        split_series("errorbar", *data[:coordinate_count]),
        data[coordinate_count:],
    )
    if len(deltas) <= 2:
        delta_pair, empty_pair = [deltas[0], deltas[-1]], [np.empty((0, 0))] * 2
        deltas = (empty_pair if "horizontal" in call.flags else delta_pair) + (
            delta_pair if call.flags & {"horizontal", "both"} else empty_pair
        )
    names = [f"{axis}{side}Delta" for axis in "YX" for side in ("Negative", "Positive")]
    styles = [dict(call.style) for _ in series_list]
    for name, delta in zip(names, deltas, strict=False):
        if delta.size not in (0, 1, data[coordinate_count - 1].size):
            raise ValueError(
                f"errorbar got {delta.size} errors for {data[coordinate_count - 1].size} points."
            )
        for k, style in enumerate(styles):
            style[name] = delta[:, k] if len(series_list) > 1 and delta.size > 1 else delta.ravel()
    lines = _add_lines(
        call, call.prepare_axes(), "errorbar", list(zip(series_list, styles, strict=True))
    )
    return call.finish(lines, nargout)


@builtin
def line_(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("line", arguments)
    data = call.get_arrays(0, 3)
    series_list = split_series("line", *data) if data else [(np.array([0.0, 1.0]),) * 2]
    axes = call.target or get_figure_manager().get_current_axes()
    colors = axes.ColorOrder[np.arange(len(series_list)) % len(axes.ColorOrder)].tolist()
    lines = [
        axes.add("line", **create_data_properties(series), **{"Color": tuple(color)} | call.style)
        for series, color in zip(series_list, colors, strict=True)
    ]
    return call.finish(lines, nargout)


@builtin
def plotyy(*arguments: Value, nargout: int) -> Value:
    axes, remaining = split_target_axes(arguments)
    if not 4 <= len(remaining) <= 6:
        raise TypeError("plotyy takes x1, y1, x2, y2 and up to two plotting functions.")
    if axes.NextPlot != "add":
        for side in axes.get_sides()[1:]:
            side.delete()
        axes.get_sides()[0].clear(reset=True)
    sides, functions = get_right_axes(axes).get_sides(), (remaining[4:] or ["plot"]) * 2
    line_handles = []
    for k, side in enumerate(sides):
        get_figure_manager().set_current(side)
        line_handles.append(resolve_function(functions[k])(*remaining[2 * k : 2 * k + 2]))
    get_figure_manager().set_current(sides[0])
    return (create_handle_array(sides).T, *line_handles) if nargout else None


def _create_constant_line_function(axis: str) -> Callable[..., Value]:
    def draw(first: Value, *arguments: Value, nargout: int) -> Value:
        axes, (positions, *remaining) = split_target_axes([first, *arguments])
        spec = (
            parse_line_spec(to_text(remaining[0])) if remaining and is_text(remaining[0]) else None
        )
        style = {k: v for k, v in (spec or {}).items() if k != "Marker"}
        remaining = remaining[spec is not None :]
        label = remaining.pop(0) if len(remaining) % 2 else ""
        values, labels = to_real_vector(positions, "The line's position"), to_text_lines(label)
        has_label_per_line = is_cell(label) and len(labels) == len(values) > 1
        lines = [
            axes.add("constantline", InterceptAxis=axis, Value=value, **style)
            for value in values.tolist()
        ]
        for k, node in enumerate(lines):
            node.update(
                [
                    ("Label", labels[k] if has_label_per_line else label),
                    *parse_property_pairs(remaining, f"{axis}line"),
                ]
            )
        return get_handle_result(nargout, lines)

    return draw


xline = builtin(_create_constant_line_function("x"))
yline = builtin(_create_constant_line_function("y"))


def _create_quiver_function(function_name: str, dimension_count: int) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        call = PlotCall.parse(function_name, arguments, ("filled", "off"))
        data = call.get_arrays(2 * dimension_count - 2, 2 * dimension_count + 1)
        scale = data.pop().item() if len(data) % 2 else 0 if "off" in call.flags else 1
        if len(data) < 2 * dimension_count:
            data[:0] = np.indices(data[0].shape)[::-1] + 1.0
        elif data[0].size != data[-1].size:
            data[:2] = np.meshgrid(*data[:2])
        if len({array.size for array in data}) > 1:
            raise ValueError(f"{function_name} takes positions and components of one size.")
        flat_data = tuple(array.ravel(order="F") for array in data)
        style = {k: v for k, v in call.style.items() if v != "none"}
        style |= dict(zip(("UData", "VData", "WData"), flat_data[dimension_count:], strict=False))
        style |= {"MarkerFaceColor": "auto"} if "filled" in call.flags else {}
        style |= {"AutoScale": "on" if scale else "off", "AutoScaleFactor": 0.9 * scale}
        axes = call.prepare_axes(dimension_count == 3)
        return call.finish(
            _add_lines(call, axes, "quiver", [(flat_data[:dimension_count], style)]), nargout
        )

    return draw


quiver = builtin(_create_quiver_function("quiver", 2))
quiver3 = builtin(_create_quiver_function("quiver3", 3))


@builtin
def animatedline(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("animatedline", arguments)
    node = (call.target or get_figure_manager().get_current_axes()).add(
        "animatedline", point_blocks=[]
    )
    if call.items:
        addpoints(node, *call.get_values(2, 3))
    return call.finish([node], nargout)


def _resolve_animated_line(handle: Value) -> GraphicsObject:
    node = get_figure_manager().resolve_handles(handle)[0]
    if node.kind != "animatedline":
        raise TypeError(f"Expected the handle of an animatedline, not of a {node.kind}.")
    node.require_not_deleted()
    node.mark_modified()
    return node


@builtin
def addpoints(handle: Value, x: Value, y: Value, z: Value = 0.0) -> None:
    _resolve_animated_line(handle).point_blocks.append(
        np.array(np.broadcast_arrays(to_real_vector(x), to_real_vector(y), to_real_vector(z)))
    )


@builtin
def clearpoints(handle: Value) -> None:
    _resolve_animated_line(handle).point_blocks = []


@builtin
def getpoints(handle: Value) -> Value:
    return tuple(geometry.get_points(_resolve_animated_line(handle)))
