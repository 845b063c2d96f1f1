"""Axis limits, ticks, grids and the camera view."""

from collections.abc import Callable

import numpy as np

from nnclone.core.arrays import Array
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.history import list_axes
from nnclone.mscript.graphics.model import derived_properties, limits
from nnclone.mscript.graphics.model.colors import COLOR_ORDER, to_color, to_colormap
from nnclone.mscript.graphics.model.conversion import match_choice, to_on_off, to_real_vector
from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.model.properties import VIEW_2D, VIEW_3D
from nnclone.mscript.graphics.plot_arguments import split_leading_handle, split_target_axes
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    Value,
    create_cell_array,
    describe_value,
    get_class,
    is_text,
    to_text,
    to_texts,
)

LIMIT_METHODS = ("tight", "padded", "tickaligned")
AXIS_MODES = [
    "auto",
    "manual",
    "tight",
    "padded",
    "tickaligned",
    "equal",
    "image",
    "square",
    "normal",
]
AXIS_MODES += ["fill", "vis3d", "ij", "xy", "on", "off"]


def _set_automatic_limits(axes: GraphicsObject, axis_names: str, method: str) -> None:
    for axis in axis_names:
        axes.update([(f"{axis}LimMode", "auto"), (f"{axis}LimitMethod", method)])


def _apply_axis_mode(axes: GraphicsObject, mode: str) -> None:
    if mode in ("auto", "image", *LIMIT_METHODS):
        _set_automatic_limits(
            axes, "XYZ", {"auto": "tickaligned", "image": "tight"}.get(mode, mode)
        )
    if mode in ("equal", "image"):
        axes.DataAspectRatio = (1.0, 1.0, 1.0)
    elif mode == "manual":
        axes.update((f"{axis}LimMode", "manual") for axis in "XYZ")
    elif mode == "square":
        axes.PlotBoxAspectRatio, axes.DataAspectRatio = (1.0, 1.0, 1.0), None
    elif mode in ("normal", "fill"):
        axes.PlotBoxAspectRatio = axes.DataAspectRatio = None
    elif mode in ("ij", "xy"):
        axes.YDir = "reverse" if mode == "ij" else "normal"
    elif mode in ("on", "off"):
        axes.Visible = mode
    axes.mark_modified()


@builtin
def axis_(*arguments: Value, nargout: int) -> Value:
    axes, remaining = split_target_axes(arguments)
    for argument in remaining:
        if not is_text(argument):
            bounds = to_real_vector(argument, "The limits")
            if len(bounds) not in (4, 6, 8):
                raise ValueError(
                    f"axis got a {describe_value(argument)}; expected [xmin xmax ymin ymax]."
                )
            axes.update(zip(["XLim", "YLim", "ZLim", "CLim"], bounds.reshape(-1, 2), strict=False))
            if len(bounds) > 4 and not axes.children and axes.NextPlot != "add":
                axes.View = VIEW_3D
        elif (keyword := to_text(argument).lower().replace(" ", "")).startswith("auto") and keyword[
            4:
        ]:
            _set_automatic_limits(
                axes,
                match_choice(keyword[4:], ["x", "y", "z", "xy", "xz", "yz"], "axis").upper(),
                LIMIT_METHODS[2],
            )
        else:
            _apply_axis_mode(axes, match_choice(keyword, AXIS_MODES, "axis"))
    if remaining and not nargout:
        return None
    return np.ravel(
        [limits.get_limits(axes, k) for k in ("XYZ" if limits.is_3d_view(axes) else "XY")]
    )


def _create_property_accessor(name: str) -> Callable[..., Value]:
    """Create a builtin such as ``xlim``, which gets or sets the property `name` or its mode."""

    def access_property(*arguments: Value, nargout: int) -> Value:
        axes, remaining = split_target_axes(arguments)
        keyword = (
            to_text(remaining[0]).lower() if len(remaining) == 1 and is_text(remaining[0]) else ""
        )
        if keyword == "mode":
            return axes.get_field(name + "Mode")
        if keyword in ("auto", "manual") and not name.endswith("Format"):
            axes.with_field(name + "Mode", keyword)
        elif keyword in LIMIT_METHODS and name.endswith("Lim"):
            _set_automatic_limits(axes, name[0], keyword)
        elif len(remaining) > 1:
            raise TypeError(
                f"{name} takes one array, such as [0 10], not {len(remaining)} arguments."
            )
        elif remaining:
            axes.with_field(name, remaining[0])
        return axes.get_field(name) if nargout or not remaining else None

    return access_property


xlim = builtin(_create_property_accessor("XLim"))
ylim = builtin(_create_property_accessor("YLim"))
zlim = builtin(_create_property_accessor("ZLim"))
rlim = builtin(_create_property_accessor("YLim"))
clim = builtin(_create_property_accessor("CLim"))
caxis = builtin(_create_property_accessor("CLim"))
xticks = builtin(_create_property_accessor("XTick"))
yticks = builtin(_create_property_accessor("YTick"))
zticks = builtin(_create_property_accessor("ZTick"))
thetaticks = builtin(_create_property_accessor("XTick"))
rticks = builtin(_create_property_accessor("YTick"))
thetaticklabels = builtin(_create_property_accessor("XTickLabel"))
xticklabels = builtin(_create_property_accessor("XTickLabel"))
yticklabels = builtin(_create_property_accessor("YTickLabel"))
zticklabels = builtin(_create_property_accessor("ZTickLabel"))
xtickangle = builtin(_create_property_accessor("XTickLabelRotation"))
ytickangle = builtin(_create_property_accessor("YTickLabelRotation"))
ztickangle = builtin(_create_property_accessor("ZTickLabelRotation"))
xtickformat = builtin(_create_property_accessor("XTickLabelFormat"))
ytickformat = builtin(_create_property_accessor("YTickLabelFormat"))
ztickformat = builtin(_create_property_accessor("ZTickLabelFormat"))
xscale = builtin(_create_property_accessor("XScale"))
yscale = builtin(_create_property_accessor("YScale"))
daspect = builtin(_create_property_accessor("DataAspectRatio"))
pbaspect = builtin(_create_property_accessor("PlotBoxAspectRatio"))


@builtin
def colororder(*arguments: Value, nargout: int) -> Value:
    """Get or set the color order of an axes, or of all current and future axes of a figure."""
    target, remaining = split_leading_handle(arguments, "axes", "figure")
    target = target or get_figure_manager().get_current_figure()
    if remaining and target.kind == "figure":
        target.axes_defaults = {"ColorOrder": _parse_color_order(remaining[0])}
    for axes in (list_axes(target) if target.kind == "figure" else [target]) if remaining else ():
        _replace_color_order(axes, _parse_color_order(remaining[0]))
    if remaining and not nargout:
        return None
    if target.kind == "figure":
        return target.axes_defaults.get("ColorOrder", COLOR_ORDER).copy()
    return target.get_field("ColorOrder")


def _parse_color_order(colors: Value) -> Array:
    """Return the RGB rows of `colors`: a matrix, or a list of color names or hexadecimal codes."""
    if get_class(colors) in ("cell", "string") and not is_text(colors):
        return np.array([to_color(name, "The color") for name in to_texts(colors)])
    return to_colormap(colors, "ColorOrder")


def _replace_color_order(axes: GraphicsObject, order: Array) -> None:
    """Set the color order of `axes`, and recolor the children that use the previous order."""
    previous_colors = set(map(tuple, axes.ColorOrder.tolist()))
    axes.with_field("ColorOrder", order)
    for child in axes.children:
        for name in ("Color", "FaceColor", "CData"):
            color = vars(child).get(name, ())
            if np.size(color) == 3 and tuple(np.ravel(color)) in previous_colors:
                child.with_field(name, np.array([axes.take_next_color()]))
                break


@builtin
def datetick(*arguments: Value) -> None:
    """Label the current ticks as dates, without moving them."""
    axes, remaining = split_target_axes(arguments)
    options = [
        x for x in remaining if not (is_text(x) and to_text(x) in ("keepticks", "keeplimits"))
    ]
    has_axis_name = bool(options) and is_text(options[0]) and to_text(options[0]) in ("x", "y", "z")
    axis = to_text(options.pop(0)).upper() if has_axis_name else "X"
    if getattr(axes, axis + "Dates") == "on":
        return  # the axis already has date labels
    ticks = limits.get_ticks(axes, axis)
    day_range = np.ptp(limits.get_limits(axes, axis))
    date_format = (
        options[0]
        if options
        else "HH:MM"
        if day_range < 2
        else "mm/dd"
        if day_range < 400
        else "mmmyy"
    )
    labels = create_cell_array(get_builtin("datestr")(tick, date_format) for tick in ticks.tolist())
    axes.update([(f"{axis}Tick", ticks), (f"{axis}TickLabel", labels)])


def _get_toggled_state(axes: GraphicsObject, name: str, options: list[Value]) -> str:
    """Return the on/off state in `options`, or else the opposite of the property `name`."""
    if options:
        return to_on_off(options[0], name)
    return "off" if axes.get_field(name) == "on" else "on"


@builtin
def grid(*arguments: Value) -> None:
    axes, remaining = split_target_axes(arguments)
    is_minor = (
        bool(remaining) and is_text(remaining[0]) and to_text(remaining[0]).lower() == "minor"
    )
    name = "MinorGrid" if is_minor else "Grid"
    state = _get_toggled_state(axes, "X" + name, remaining[is_minor:])
    names = [name, "MinorGrid"] if state == "off" else [name]
    axes.get_sides()[0].update((axis + suffix, state) for axis in "XYZ" for suffix in names)


@builtin
def box(*arguments: Value) -> None:
    axes, remaining = split_target_axes(arguments)
    axes.with_field("Box", _get_toggled_state(axes, "Box", remaining))


@builtin
def view(*arguments: Value, nargout: int) -> Value:
    """Get or set the azimuth and elevation of an axes, or display the diagram of a network."""
    if arguments and hasattr(getattr(arguments[0], "to_python", bool)(), "layerConnect"):
        from ..toolbox.plots import view_network

        return view_network(arguments[0], nargout)
    axes, remaining = split_target_axes(arguments)
    viewpoint = np.concatenate([np.empty(0), *(to_real_vector(x, "The view") for x in remaining)])
    if len(viewpoint) == 1 and viewpoint[0] in (2, 3):
        viewpoint = np.array(VIEW_2D if viewpoint[0] == 2 else VIEW_3D)
    elif len(viewpoint) == 3:
        x, y, z = viewpoint
        viewpoint = np.degrees([np.arctan2(x, -y + 0.0), np.arctan2(z, np.hypot(x, y))])
    if remaining:
        axes.with_field("View", viewpoint)
    angles = derived_properties.get_property(axes, "View")
    return angles if nargout > 1 else np.array(angles) if nargout or not remaining else None


@builtin
def camproj(*arguments: Value) -> Value:
    axes, remaining = split_target_axes(arguments)
    axes.update(("Projection", kind) for kind in remaining)
    return None if remaining else axes.get_field("Projection")
