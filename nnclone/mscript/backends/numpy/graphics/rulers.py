"""Axis limits, ticks, grids and the 3-D view, as calls of `matplotlib.pyplot`."""

from ....analysis import ir
from ....graphics.plot_arguments import MAX_TICKED_BARS
from ....typesystem.types import NETWORK
from ..code import VECTORS, Code, Form, Unsupported, add_constant, create_number, format_call
from ..conversion import convert, to_argument
from ..functions.calls import NO_CODE, Call, register
from ..names import mark_matlab, split_names
from ..planning.drawing_history import select_calls
from ..planning.hold_state import REPLACING
from ..planning.webs import get_literal_words
from .artists import (
    TOP_VIEW,
    create_artist,
    get_axes_calls,
    get_count,
    get_previous_line,
    is_spatial,
    list_words,
    may_have_z_axis,
)
from .labels import convert_labels
from .plot_styles import format_value
from .spatial_axes import AXES_3D

CURRENT_AXES = "plt.gca()"
_AXIS_MODES = {
    "equal": 'plt.gca().set_aspect("equal")',  # ``plt.axis("equal")`` would change the limits
    "square": "plt.gca().set_box_aspect(1)",
    "normal": 'plt.gca().set(aspect="auto", box_aspect=None)',
    "image": 'plt.axis("image")',
    "tight": "plt.autoscale(tight=True)",
    "auto": "plt.autoscale()",
    "manual": "plt.axis(plt.axis())",
    "on": 'plt.axis("on")',
    "off": 'plt.axis("off")',
    "xy": "plt.gca().yaxis.set_inverted(False)",
    "ij": "plt.gca().yaxis.set_inverted(True)",
}
# These change no data, label or limit, so matplotlib's defaults replace them.
_COSMETIC_PROPERTIES = split_names(
    "tag clipping layer ticklength looseinset fontangle fontunits fontsmoothing gridcolor "
    "minorgridcolor minorgridalpha minorgridlinestyle ticklabelinterpreter titlefontweight "
    "titlefontsizemultiplier labelfontsizemultiplier boxstyle projection sortmethod drawmode "
    "xminortick yminortick zminortick xminorgrid yminorgrid zminorgrid"
)
_SPATIAL_MODES = {
    "square": f"{AXES_3D}.set_box_aspect((1, 1, 1))",
    "normal": f"{AXES_3D}.set_box_aspect(None)",
    "image": f'{AXES_3D}.set_aspect("equal")',
    "vis3d": "",
}


def get_word(call: Call) -> str | None:
    words = get_literal_words(call.node)
    return " ".join(words).lower() if words is not None else None


def _format_vector(code: Code) -> str:
    if not (code.is_number or code.form is Form.ANY):
        raise Unsupported(f"{code} is not a vector of numbers.")
    return "[]" if code.type.element_count.high == 0 else to_argument(convert(code, Form.ROW))


def _format_method(axes: str, name: str) -> str:
    """Return the function that sets the property `name`, such as ``xlim``, of `axes`."""
    if axes != CURRENT_AXES:
        return f"{axes}.set_{name}"
    return f"{AXES_3D}.set_{name}" if name[0] == "z" else f"plt.{name}"


def _may_be_reversed(call: Call, axis: str) -> bool:
    """Return whether `axis`, or any axis if `axis` is empty, may be reversed at `call`.

    Setting limits with ``plt.ylim`` would undo the reversal.
    """
    earlier = [*get_axes_calls(call).before, call.node]
    words = {word for node in select_calls(earlier, "axis set") for word in list_words(node)}
    is_downward = "ij" in words or bool(select_calls(earlier, "image imagesc imshow"))
    return "reverse" in words or (is_downward and axis != "x")


def _format_limits(call: Call, axes: str, axis: str, node: ir.Expression) -> str:
    """Return the statement that sets the limits of `axis`, or of every axis if it is empty."""
    limits, later = call.cx.emit(node), get_axes_calls(call).after
    has_infinity = "np.inf" in limits.text
    if has_infinity and any(ir.get_builtin_name(x) in REPLACING for x in later):
        raise Unsupported("An infinite limit is set before the last plot in its axes.")
    if not _may_be_reversed(call, axis):
        if axis and has_infinity and isinstance(node, ir.Concatenation) and len(node.rows[0]) == 2:
            bounds = [call.cx.emit(x).text for x in node.rows[0]]
            texts = ["None" if x.removeprefix("-") == "np.inf" else x for x in bounds]
            return format_call(_format_method(axes, f"{axis}lim"), *texts)
        if axis and not has_infinity:
            return format_call(_format_method(axes, f"{axis}lim"), _format_vector(limits))
        count = get_count(call, node)
        if not has_infinity and count == 4 and not is_spatial(call):
            return f"plt.axis({_format_vector(limits)})"
        is_empty = not select_calls(get_axes_calls(call).before, " ".join(REPLACING))
        if not has_infinity and count == 6 and (is_empty or is_spatial(call)):
            return f"{AXES_3D}.axis({_format_vector(limits)})"
    return format_call(
        mark_matlab("set_limits"),
        _format_vector(limits),
        *[f'"{axis}"'] * bool(axis),
        axes=None if axes == CURRENT_AXES else axes,
    )


def _find_tick_count(call: Call, axis: str) -> int | None:
    """Return the number of ticks that `call` or an earlier call has set on `axis`."""
    for node in [call.node, *reversed(get_axes_calls(call).before)]:
        name, arguments = ir.get_builtin_name(node), node.arguments
        names = [x.value.lower() if isinstance(x, ir.Text) else "" for x in arguments]
        if name == "set" and f"{axis}tick" in names:
            return get_count(call, arguments[names.index(f"{axis}tick") + 1])
        if name == f"{axis}ticks":
            return get_count(call, arguments[0])
        if name == {"x": "bar", "y": "barh"}.get(axis) and node not in call.cx.program.held_plots:
            shape = call.cx.program.exact_types[arguments[0]].matrix_shape or ()
            is_vector = any(x.constant == 1 for x in shape)
            count = get_count(call, arguments[0]) if is_vector else shape and shape[0].constant
            return int(count) if count and count <= MAX_TICKED_BARS else None
    return None


def _format_tick_labels(call: Call, axes: str, axis: str, node: ir.Expression) -> str:
    labels, count = call.cx.emit(node), get_count(call, node)
    if count == 0:
        return f"{axes}.set_{axis}ticklabels([])"
    if labels.form is Form.TEXT and "|" in labels.text:
        raise Unsupported("Tick labels are separated by '|'.")
    texts = convert_labels(call, [node])
    is_list = labels.form in (Form.LIST, Form.CELL, Form.ROW, Form.COLUMN)
    if is_list and count is not None and count == _find_tick_count(call, axis):
        return f"{axes}.set_{axis}ticklabels({texts})"
    if labels.is_number and labels.form in VECTORS:
        texts = to_argument(labels)
    return format_call(mark_matlab("set_tick_labels"), f"{axes}.{axis}axis", texts)


def _format_axis_property(
    call: Call, axes: str, axis: str, name: str, node: ir.Expression
) -> str | None:
    value = call.cx.emit(node)
    word = (value.string or "").lower()
    if name == "lim" and word in ("auto", "tight"):
        return format_call(f"{axes}.autoscale", axis=f'"{axis}"', tight=word == "tight" or None)
    if name == "lim":
        return _format_limits(call, axes, axis, node)
    if name == "tick":
        return format_call(_format_method(axes, f"{axis}ticks"), _format_vector(value))
    if name == "ticklabel" and word not in ("auto", "manual"):
        return _format_tick_labels(call, axes, axis, node)
    if name == "ticklabelrotation":
        return format_call(f"{axes}.tick_params", axis=f'"{axis}"', labelrotation=value)
    if name == "scale" and word:
        return format_call(_format_method(axes, f"{axis}scale"), f'"{word}"')
    if name == "dir" and word:
        return f"{axes}.{axis}axis.set_inverted({word == 'reverse'})"
    if name == "color":
        return format_call(f"{axes}.tick_params", axis=f'"{axis}"', colors=format_value(value))
    if name == "grid" and word:
        return format_call(f"{axes}.grid", word == "on", axis=f'"{axis}"')
    return None


def _format_box(axes: str, is_on: bool) -> list[str]:
    """Return the statements that hide the box of `axes` unless `is_on`, matplotlib's default."""
    return [] if is_on else [f'{axes}.spines[["top", "right"]].set_visible(False)']


def _format_axes_property(call: Call, axes: str, name: str, node: ir.Expression) -> list[str]:
    value, owner = call.cx.emit(node), "plt" if axes == CURRENT_AXES else axes
    keywords = {"gridlinestyle": "grid_linestyle", "gridalpha": "grid_alpha"}
    keywords |= {"fontsize": "labelsize", "fontname": "labelfontfamily", "tickdir": "direction"}
    if name in keywords and value.string != "both":
        return [format_call(f"{owner}.tick_params", **{keywords[name]: value})]
    has_no_axis = name[0] == "z" and axes == CURRENT_AXES and not may_have_z_axis(call)
    if (name in _COSMETIC_PROPERTIES or has_no_axis) and value.is_pure:
        return []
    if name == "color":
        return [f"{axes}.set_facecolor({format_value(value)})"]
    if name == "visible" and value.string:
        return [f'{owner}.axis("{value.string.lower()}")']
    if name == "box" and value.string:
        return _format_box(axes, value.string.lower() == "on")
    if name == "linewidth":
        return [f"{axes}.spines[:].set_linewidth({value})"]
    if name == "fontweight":
        labels = f"{axes}.get_xticklabels() + {axes}.get_yticklabels()"
        return [format_call("plt.setp", labels, fontweight=value.text.lower())]
    if name.startswith(("x", "y", "z")):
        axes = AXES_3D if name[0] == "z" and axes == CURRENT_AXES else axes
        if statement := _format_axis_property(call, axes, name[0], name[1:], node):
            return [statement]
    raise Unsupported(f"The axes property {name!r} has no counterpart in matplotlib.")


def _merge_tick_labels(previous: str, statement: str) -> str | None:
    """Merge `previous`, a ``plt.xticks`` call, with `statement`, which labels the ticks."""
    for axis in "xy":
        prefix = f"{CURRENT_AXES}.set_{axis}ticklabels("
        is_pair = previous.startswith(f"plt.{axis}ticks(") and statement.startswith(prefix)
        if is_pair and "labels=" not in previous:
            return f"{previous[:-1]}, labels={statement.removeprefix(prefix)}"
    return None


def _merge_statements(call: Call, statements: list[str]) -> list[str]:
    lines, merged = call.cx.lines, list[str]()
    for statement in statements:
        if merged and (text := _merge_tick_labels(merged[-1], statement)):
            merged[-1] = text
        elif (
            not merged
            and lines
            and lines[-1].depth == call.cx.depth
            and (text := _merge_tick_labels(lines[-1].text, statement))
        ):
            lines[-1] = lines[-1]._replace(text=text)
        else:
            merged.append(statement)
    return merged


def format_axes_properties(call: Call, axes: str) -> list[str]:
    """Return the statements for ``set(axes, name, value, ...)``."""
    names = [(x.string or x.text).lower() for x in call.arguments[1::2]]
    pairs = list(zip(names, call.node.arguments[2::2], strict=True))
    # Labels follow their ticks, and limits come last since ticks widen matplotlib's limits.
    pairs.sort(key=lambda pair: (pair[0][1:] == "lim", pair[0][0], pair[0][1:] != "tick"))
    statements = [x for pair in pairs for x in _format_axes_property(call, axes, *pair)]
    return _merge_statements(call, statements)


def _is_drawn_only(call: Call) -> bool:
    """Return whether the result of `call` is a coordinate of a line that is added to its axes."""
    plot = getattr(call.cx.statement, "value", None)
    if not isinstance(plot, ir.Call) or call.node not in plot.arguments:
        return False
    return ir.get_builtin_name(plot) == "line" or plot in call.cx.program.held_plots


@register(
    "xlim ylim zlim xticks yticks zticks xticklabels yticklabels zticklabels xtickangle "
    "ytickangle xscale yscale"
)
def emit_ruler(call: Call) -> Code | None:
    if not call.arguments and call.name in ("xlim", "ylim") and call.result_count:
        if _is_drawn_only(call):
            text = f"plt.{call.name}()"
            return call.create(f"np.array({text})", Form.ROW, display=text, is_pure=True)
        raise Unsupported(f"{call.name} reads limits, which matplotlib chooses differently.")
    if len(call.arguments) != 1 or call.result_count:
        return None
    name = call.name.replace("angle", "labelrotation").removesuffix("s")
    statements = _format_axes_property(call, CURRENT_AXES, name, call.node.arguments[0])
    statements = _merge_statements(call, statements)
    return create_artist(call, *statements) if statements else NO_CODE


@register("grid box")
def emit_grid(call: Call) -> Code | None:
    word = get_word(call)
    if call.name == "box":
        statements = _format_box(CURRENT_AXES, word == "on")
        if word not in ("on", "off"):
            return None
        is_needed = statements and not is_spatial(call)
        return create_artist(call, *statements) if is_needed else NO_CODE
    if word == "minor":
        return create_artist(call, "plt.minorticks_on()", 'plt.grid(which="minor", linestyle=":")')
    if word not in ("", "on", "off"):
        return None
    return create_artist(call, format_call("plt.grid", *([word == "on"] if word else [])))


def _has_fixed_limits(call: Call) -> bool:
    """Return whether the line before `call` sets all limits, so that no autoscaling is pending."""
    previous = get_previous_line(call)
    return previous.startswith(("plt.axis([", f"{AXES_3D}.axis([")) and "None" not in previous


@register("axis")
def emit_axis(call: Call) -> Code | None:
    if call.result_count or not call.arguments:
        return None
    modes = _AXIS_MODES | _SPATIAL_MODES if is_spatial(call) else _AXIS_MODES
    statements = []
    for node, code in zip(call.node.arguments, call.arguments, strict=True):
        if code.is_number or code.form is Form.ANY:
            statements.append(_format_limits(call, CURRENT_AXES, "", node))
        elif (word := (code.string or "").lower()) == "manual" and _has_fixed_limits(call):
            statements.append("plt.autoscale(False)")
        elif word in modes:
            statements += filter(None, [modes[word]])
        else:
            return None
    return create_artist(call, *statements) if statements else NO_CODE


@register("daspect pbaspect")
def emit_aspect_ratio(call: Call) -> Code | None:
    match call.node.arguments:
        case [ir.Concatenation(rows=[[_, _, _] as row])] if not call.result_count:
            lengths = [x.value for x in row if isinstance(x, ir.Number) and x.value > 0]
        case _:
            return None
    if len(lengths) < 3:
        return None
    (x, y, z), is_3d = lengths, is_spatial(call)
    if call.name == "pbaspect":
        ratio = f"({x:g}, {y:g}, {z:g})" if is_3d else f"{y / x:g}"
        return create_artist(call, f"{CURRENT_AXES}.set_box_aspect({ratio})")
    if x == y and (y == z or not is_3d):
        return create_artist(call, _AXIS_MODES["equal"])
    return None if is_3d else create_artist(call, f"{CURRENT_AXES}.set_aspect({x / y:g})")


def _emit_viewpoint(call: Call, azimuth: Code, elevation: Code) -> Code:
    is_from_above = (azimuth.integer, elevation.integer) == (0, 90)
    if is_from_above and not is_spatial(call):
        return NO_CODE
    try:
        azimuth = create_number(float(azimuth.text) - 90)
    except ValueError:
        azimuth = add_constant(azimuth, -90)
    text = format_call(f"{AXES_3D}.view_init", elev=elevation, azim=azimuth)
    return create_artist(call, text, *TOP_VIEW[1:] * (elevation.integer == 90))


@register("view")
def emit_view(call: Call) -> Code | None:
    arguments = call.arguments
    if len(arguments) == 1 and arguments[0].type.classes == NETWORK:
        return create_artist(call, format_call(mark_matlab("view_network"), arguments[0]))
    match call.node.arguments:
        case [ir.Concatenation(rows=[[_, _] as angles])] | ([_, _] as angles):
            return _emit_viewpoint(call, *map(call.cx.emit, angles))
        case [ir.Number(value=2 | 3 as dimension_count)]:
            defaults = (0.0, 90.0) if dimension_count == 2 else (-37.5, 30.0)
            return _emit_viewpoint(call, *map(create_number, defaults))
    return None
