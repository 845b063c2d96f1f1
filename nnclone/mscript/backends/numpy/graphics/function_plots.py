"""Curves and surfaces of functions, sampled on a uniform grid."""

import re

from ....analysis import ir
from ....typesystem.types import HANDLE
from ..code import Code, Form, format_call, format_string
from ..conversion import convert, to_scalar
from ..functions.calls import Call, register
from .artists import create_artist, create_lines, get_count, get_free_name
from .colormaps import format_colormap
from .plot_styles import convert_line_spec, convert_line_style, convert_markup, split_properties
from .spatial_axes import AXES_3D

CURVE_SAMPLE_COUNT, GRID_SAMPLE_COUNT = 500, 50


def _emit_function(call: Call) -> tuple[ir.Expression, Code] | None:
    """Return the function that `call` plots, which `rewrite_graphics` has wrapped in a call."""
    match call.node.arguments:
        case [ir.Subscript(base=node, arguments=samples), *_]:
            code = call.cx.emit(node)
            has_other_arity = isinstance(node, ir.Lambda) and len(node.parameters) != len(samples)
            return (node, code) if code.type.classes == HANDLE and not has_other_arity else None
    return None


def _pop_intervals(call: Call, options: list[Code]) -> list[str]:
    """Remove the leading range from `options`, and return the bounds of each of its intervals."""
    count = get_count(call, call.node.arguments[1]) if options and options[0].is_number else None
    if count not in (2, 4):
        return ["-2 * np.pi, 2 * np.pi" if call.name.startswith("ez") else "-5, 5"]
    bounds, starts = convert(options.pop(0), Form.ROW), range(0, count, 2)
    match call.node.arguments[1]:
        case ir.Concatenation(rows=[row]) if len(row) == count:
            texts = [to_scalar(call.cx.emit(x)).text for x in row]
        case _:
            texts = [f"{bounds.wrap()}[{index}]" for index in range(count)]
    return [", ".join(texts[start : start + 2]) for start in starts]


def _format_labels(call: Call, function: ir.Expression) -> list[str]:
    """Return the statements that show the formula and the variables, as ``ez`` functions do."""
    if not (call.name.startswith("ez") and isinstance(function, ir.Lambda)):
        return []
    formula = re.sub(r"^@\(.*?\)\s*|\.(?=[*/^])", "", function.text)
    labels = [convert_markup(formula)[0], *function.parameters]
    names = ("title", "xlabel", "ylabel")
    return [f"plt.{name}({format_string(x)})" for name, x in zip(names, labels, strict=False)]


@register("fplot ezplot")
def emit_function_curve(call: Call) -> Code | None:
    if not (function := _emit_function(call)):
        return None
    node, code = function
    (_, *options), pairs = split_properties(call.arguments)
    interval, *limits = _pop_intervals(call, options)
    specs = list(filter(None, map(convert_line_spec, options)))
    may_be_implicit = call.name == "ezplot" and isinstance(node, ir.Variable)
    if limits or may_be_implicit or len(specs) < len(options) or len(specs) > 1:
        return None
    name = get_free_name(call, "x_values")
    call.cx.write(f"{name} = np.linspace({interval}, {CURVE_SAMPLE_COUNT})")
    values = f"list(map({code}, {name}))"
    if parts := re.fullmatch(r"lambda (\w+): (.+)", code.text):
        values = f"[{parts[2]} for {parts[1]} in {name}]"
    if not call.prove(lambda x: x.is_scalar):
        values = f"np.squeeze({values})"
    if not call.prove(lambda x: x.is_real):  # complex values are not drawn
        y_name = get_free_name(call, "y_values")
        call.cx.write(f"{y_name} = {values}")
        values = f"np.where(np.isreal({y_name}), np.real({y_name}), np.nan)"
    text = format_call("plt.plot", name, values, *specs, **convert_line_style(specs, pairs))
    labels = _format_labels(call, node)
    return create_artist(call, text, *labels) if labels else create_lines(call, text, False)


@register("ezmesh ezsurf fmesh fsurf")
def emit_function_surface(call: Call) -> Code | None:
    if not (function := _emit_function(call)) or call.result_count:
        return None
    node, code = function
    options = call.arguments[1:]
    intervals = _pop_intervals(call, options)
    has_count = call.name.startswith("ez") and options and options[0].integer
    count = options.pop(0).integer if has_count else GRID_SAMPLE_COUNT
    if options or not call.prove(lambda x: x.is_scalar and x.is_real):
        return None
    x, y, z = (get_free_name(call, name) for name in ("x_grid", "y_grid", "heights"))
    axes = (f"np.linspace({intervals[index]}, {count})" for index in (0, -1))
    call.cx.write(f"{x}, {y} = {format_call('np.meshgrid', *axes)}")
    call.cx.write(f"{z} = np.vectorize({code}, otypes=[float])({x}, {y})")
    keywords = format_colormap(call, "viridis")
    if call.name.endswith("mesh"):
        keywords = {"facecolor": '"none"', "linewidth": "0.5"} | keywords
    text = format_call(f"{AXES_3D}.plot_surface", x, y, z, **keywords)
    return create_artist(call, text, *_format_labels(call, node))
