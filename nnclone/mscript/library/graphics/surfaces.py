"""Surfaces, meshes and contours."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.model import geometry, limits
from nnclone.mscript.graphics.model.colors import WHITE
from nnclone.mscript.graphics.model.conversion import (
    match_choice,
    to_on_off,
    to_real_array,
    to_real_vector,
)
from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.model.properties import VIEW_2D
from nnclone.mscript.graphics.plot_arguments import (
    GRID_ON,
    TIGHT_LIMITS,
    PlotCall,
    create_data_properties,
    get_handle_result,
    parse_property_pairs,
    split_leading_handle,
    split_target_axes,
)
from nnclone.mscript.semantics.options import is_vector
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import Value, is_text, to_integer, to_scalar

from .charts import gather_face_corners
from .diagrams import triplot

WIREFRAME = {"FaceColor": WHITE, "EdgeColor": "flat"}
MAX_CONTOUR_LEVELS = 1_000
# The corners of the five visible faces of a 3-D bar, on the unit cube.
BAR_FACES = np.array(
    [
        [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]],
        *([[k, 0, 0], [k, 1, 0], [k, 1, 1], [k, 0, 1]] for k in (0, 1)),
        *([[0, k, 0], [1, k, 0], [1, k, 1], [0, k, 1]] for k in (0, 1)),
    ]
).T


def _parse_grid_data(function_name: str, data: list[Array]) -> dict[str, Array]:
    """Validate `data`, which is ``z`` or ``x, y, z``, and return it as XData, YData and ZData."""
    if len(data) == 2:
        raise TypeError(f"{function_name} takes z, or x, y and z.")
    *xy, z = data
    if z.ndim != 2 or min(z.shape) < 2:
        raise ValueError(
            f"Z is {format_shape(z)}, but {function_name} takes a matrix. Use reshape."
        )
    x, y = xy or [np.arange(1.0, n + 1)[None] for n in z.shape[::-1]]
    for coordinate, length in zip((x, y), z.shape[::-1], strict=True):
        if coordinate.shape != z.shape and not (
            is_vector(coordinate) and coordinate.size == length
        ):
            raise ValueError(
                f"X is {format_shape(x)}, Y is {format_shape(y)} and Z is {format_shape(z)}; "
                "Z must have a row for each y and a column for each x."
            )
    return create_data_properties([x, y, z])


def _parse_surface_data(call: PlotCall) -> dict[str, Array]:
    data = call.get_arrays(1, 4)
    colors = data.pop() if len(data) % 2 == 0 else data[-1]
    return _parse_grid_data(call.function_name, data) | {"CData": colors}


def _create_surface_function(
    function_name: str, has_contours: bool = False, **style: Any
) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        call = PlotCall.parse(function_name, arguments, ("light",))
        data = _parse_surface_data(call)
        axes = call.prepare_axes(True, **GRID_ON)
        nodes = [axes.add("surface", **data, **style).update(call.pairs)]
        if has_contours:
            del data["CData"]
            nodes.append(axes.add("contour", height=-np.inf, **data))
        return get_handle_result(nargout, nodes)

    return draw


surf = builtin(_create_surface_function("surf"))
surfl = builtin(_create_surface_function("surfl"))
surfc = builtin(_create_surface_function("surfc", True))
mesh = builtin(_create_surface_function("mesh", False, **WIREFRAME))
meshz = builtin(_create_surface_function("meshz", False, **WIREFRAME))
meshc = builtin(_create_surface_function("meshc", True, **WIREFRAME))
waterfall = builtin(_create_surface_function("waterfall", False, **WIREFRAME))


@builtin
def surface(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("surface", arguments)
    if not call.items:
        named_data = (call.pop_option(f"{axis}Data") for axis in "XYZC")
        call.items = [x for x in named_data if x is not None]
    data = _parse_surface_data(call)
    return call.finish(
        [(call.target or get_figure_manager().get_current_axes()).add("surface", **data)], nargout
    )


@builtin
def pcolor(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("pcolor", arguments)
    data = _parse_grid_data("pcolor", call.get_arrays(1, 3))
    data |= {"CData": data["ZData"], "ZData": np.zeros(data["ZData"].shape)}
    return call.finish(
        [call.prepare_axes(View=VIEW_2D, **TIGHT_LIMITS).add("surface", **data)], nargout
    )


def _create_trisurf_function(function_name: str, **style: Any) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        call = PlotCall.parse(function_name, arguments)
        triangles, *values = call.get_arrays(4, 5)
        corners = gather_face_corners(
            triangles, np.column_stack([x.ravel(order="F") for x in values])
        )
        properties = (
            create_data_properties(list(corners))
            | {"CData": corners[-1], "FaceColor": "flat"}
            | style
        )
        return call.finish([call.prepare_axes(True, **GRID_ON).add("patch", **properties)], nargout)

    return draw


trisurf = builtin(_create_trisurf_function("trisurf"))


@builtin
def trimesh(*arguments: Value, nargout: int) -> Value:
    is_planar = len(PlotCall.parse("trimesh", arguments).get_values(3, 5)) == 3
    draw = triplot if is_planar else _create_trisurf_function("trimesh", **WIREFRAME)
    return draw(*arguments, nargout=nargout)


def _compute_contour_matrix(node: GraphicsObject) -> Array:
    """Return the contour matrix of `node`: per line, a column ``level; count`` and its points."""
    from contourpy import contour_generator

    x, y, z = geometry.get_grid(node)
    generator, blocks = contour_generator(x, y, np.ma.masked_invalid(z)), [np.empty((2, 0))]
    for level in limits.get_contour_levels(node):
        for path in generator.lines(level):
            blocks += [np.array([[level], [len(path)]]), np.array(path).T]
    return np.hstack(blocks)


def _parse_contour_properties(call: PlotCall) -> dict[str, Any]:
    data = call.get_arrays(1, 4)
    levels = data.pop().ravel() if len(data) % 2 == 0 else None
    properties: dict[str, Any] = _parse_grid_data(call.function_name, data)
    if levels is not None and levels.size == 1:
        level_count = to_integer(levels, "The number of levels")
        if not 1 <= level_count <= MAX_CONTOUR_LEVELS:
            raise ValueError(
                f"The number of levels is {level_count}; expected 1 to {MAX_CONTOUR_LEVELS}."
            )
        levels = np.linspace(np.nanmin(data[-1]), np.nanmax(data[-1]), level_count + 2)[1:-1]
    names = {"Color": "LineColor", "LineStyle": "LineStyle"}
    return (
        properties
        | {names[k]: v for k, v in call.style.items() if k in names}
        | {"LevelList": levels}
    )


def _create_contour_function(
    function_name: str, height: float | None, **style: Any
) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int) -> Value:
        call = PlotCall.parse(function_name, arguments)
        properties = style | _parse_contour_properties(call)
        axes = (
            call.prepare_axes(True, **GRID_ON)
            if height is None
            else call.prepare_axes(**TIGHT_LIMITS)
        )
        node = axes.add("contour", height=height, **properties).update(call.pairs)
        return (_compute_contour_matrix(node), node) if nargout else None

    return draw


contour = builtin(_create_contour_function("contour", 0))
contourf = builtin(_create_contour_function("contourf", 0, Fill="on", LineColor=(0.0, 0.0, 0.0)))
contour3 = builtin(_create_contour_function("contour3", None))


@builtin
def contourc(*arguments: Value) -> Value:
    properties = _parse_contour_properties(PlotCall.parse("contourc", arguments))
    return _compute_contour_matrix(
        GraphicsObject("contour", get_figure_manager().root, **properties)
    )


@builtin
def clabel(matrix: Value, *arguments: Value) -> None:
    """Label the lines of the contour object in `arguments`. `matrix` is redundant and unused."""
    contour, remaining = split_leading_handle(arguments, "contour")
    levels = (
        to_real_vector(remaining.pop(0), "clabel's levels")
        if remaining and not is_text(remaining[0])
        else None
    )
    if len(remaining) % 2 and match_choice(remaining.pop(0), ["manual"], "clabel's option"):
        get_figure_manager().warn_unsupported("Manual label placement")
    call = PlotCall("clabel", None, [], set(), parse_property_pairs(remaining, "clabel"))
    if (spacing := call.pop_option("LabelSpacing")) is not None:
        get_figure_manager().check_supported("LabelSpacing", spacing)
    for node in [contour] if contour else get_figure_manager().get_current_axes().children:
        if node.kind == "contour":
            node.label_levels = levels
            node.label_text = GraphicsObject("text", node, FontSize=8.0).update(call.pairs)
            node.with_field("ShowText", "on")


@builtin
def bar3(*arguments: Value, nargout: int) -> Value:
    call = PlotCall.parse("bar3", arguments, ("detached", "stacked", "grouped", "stack", "group"))
    call.flags = {flag.removesuffix("ed") + "ed" for flag in call.flags}
    data = call.get_arrays(1, 3)
    width = to_scalar(data.pop()) if len(data) > 1 and data[-1].size == 1 else 0.8
    z = data[-1].reshape(-1, 1) if is_vector(data[-1]) else data[-1]
    y = to_real_vector(data[0]) if len(data) > 1 else np.arange(1.0, len(z) + 1)
    if len(y) != len(z):
        raise ValueError(f"bar3 got {len(y)} positions for {len(z)} rows of bars.")
    axes, nodes = call.prepare_axes(True, YDir="reverse", **GRID_ON), []
    bar_width = width / (z.shape[1] if "grouped" in call.flags else 1)
    for k, heights in enumerate(z.T):
        base = z[:, :k].sum(axis=1) if "stacked" in call.flags else 0
        x = 1 if call.flags & {"stacked", "grouped"} else k + 1
        y_start = y - width / 2 + (k * bar_width if "grouped" in call.flags else 0)
        start = np.array(np.broadcast_arrays(x - bar_width / 2, y_start, base))[:, None, None]
        size = np.array(np.broadcast_arrays(bar_width, bar_width, heights))[:, None, None]
        corners = (start + size * BAR_FACES[..., None]).reshape(3, 4, -1)
        color = {"CData": np.array([[k + 1.0]]), "FaceColor": call.style.get("Color", "flat")}
        nodes.append(axes.add("patch", **create_data_properties(list(corners)), **color))
    return call.finish(nodes, nargout)


@builtin
def shading(*arguments: Value) -> None:
    axes, remaining = split_target_axes(arguments)
    mode = match_choice(remaining[0] if remaining else "", ["flat", "faceted", "interp"], "shading")
    for node in axes.children:
        if node.kind in ("surface", "patch") and node.FaceColor in ("flat", "interp"):
            is_faceted = mode == "faceted"
            node.update(
                [
                    ("FaceColor", "flat" if is_faceted else mode),
                    ("EdgeColor", "k" if is_faceted else "none"),
                ]
            )


@builtin
def hidden(state: Value = "off") -> None:
    for node in get_figure_manager().get_current_axes().children:
        if node.kind in ("surface", "patch") and node.EdgeColor == "flat":
            node.with_field("FaceColor", "white" if to_on_off(state, "hidden") == "on" else "none")


@builtin
def alpha(*arguments: Value) -> None:
    *handles, value = arguments or [1.0]
    opacity = {"opaque": 1.0, "clear": 0.0}.get(value) if type(value) is str else value
    for root in (
        get_figure_manager().resolve_handles(handles[0])
        if handles
        else [get_figure_manager().get_current_axes()]
    ):
        for node in [root, *root.children]:
            for name in {"FaceAlpha", "MarkerFaceAlpha", "AlphaData"}.intersection(vars(node)):
                node.with_field(name, float(value) if opacity is None else opacity)


@builtin
def light(*arguments: Value, nargout: int) -> Value:
    get_figure_manager().warn_unsupported("Lighting")
    return get_handle_result(nargout, [GraphicsObject("light", get_figure_manager().root)])


camlight = builtin(light)
lightangle = builtin(light)
lighting = builtin(light)
material = builtin(light)


def _draw_or_return_surface(x: Array, y: Array, z: Array, nargout: int) -> Value:
    return (x, y, z) if nargout else surf(x, y, z, nargout=0)


def _sample_angles(face_count: Value) -> Array:
    return np.linspace(0, 2 * np.pi, to_integer(face_count, "The number of faces") + 1)


@builtin
def sphere(face_count: Value = 20.0, *, nargout: int) -> Value:
    azimuth, elevation = np.meshgrid(
        _sample_angles(face_count) - np.pi, _sample_angles(face_count) / 2 - np.pi / 2
    )
    return _draw_or_return_surface(
        np.cos(elevation) * np.cos(azimuth),
        np.cos(elevation) * np.sin(azimuth),
        np.sin(elevation),
        nargout,
    )


@builtin
def ellipsoid(*arguments: Value, nargout: int) -> Value:
    if len(arguments) not in (6, 7):
        raise TypeError(
            "ellipsoid takes a center x, y, z, three radii, and an optional face count."
        )
    center, radii = np.reshape(list(map(to_scalar, arguments[:6])), (2, 3, 1, 1))
    x, y, z = center + radii * sphere(*arguments[6:], nargout=3)
    return _draw_or_return_surface(x, y, z, nargout)


@builtin
def cylinder(radii: Value = 1.0, face_count: Value = 20.0, *, nargout: int) -> Value:
    r = np.resize(to_real_array(radii), (max(np.size(radii), 2), 1))
    z = np.linspace(0, 1, len(r))[:, None] + 0 * _sample_angles(face_count)
    return _draw_or_return_surface(
        r * np.cos(_sample_angles(face_count)), r * np.sin(_sample_angles(face_count)), z, nargout
    )
