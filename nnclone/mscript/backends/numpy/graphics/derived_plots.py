"""Plots that compute what they draw: arrows, box plots and fitted lines."""

from ..code import Code, Form, format_call
from ..conversion import to_argument
from ..functions.calls import Call, register
from ..names import mark_matlab
from .artists import create_artist, create_series
from .labels import convert_labels
from .plot_styles import (
    convert_properties,
    pop_option,
    split_line_spec,
)
from .plots import get_single_group, is_matrix


@register("quiver")
def emit_arrows(call: Call) -> Code | None:
    data, spec, pairs = get_single_group(call, 5)
    scale: object = data.pop()[1] if len(data) % 2 else None
    if (mode := pop_option(pairs, "autoscale")) and mode.string != "on":
        scale = 0 if mode.string == "off" else mode
    if len(data) not in (2, 4) or scale is mode is not None:
        return None
    pop_option(pairs, "linewidth")  # matplotlib's arrows are polygons
    keywords = {name: x for name, x in split_line_spec(spec).items() if name == "color"}
    keywords |= convert_properties(pairs, frozenset({"color", "label"}))
    arguments = [to_argument(x) for _, x in data]
    if scale is None and len(data) == 4 and all(call.cx.prove(is_matrix, x) for x, _ in data):
        return create_series(call, format_call("plt.quiver", *arguments, angles='"xy"', **keywords))
    text = format_call(mark_matlab("plot_arrows"), *arguments, scale=scale, **keywords)
    return create_series(call, text)


@register("boxplot")
def emit_box_plot(call: Call) -> Code | None:
    data_count = 2 - len(call.arguments) % 2
    data, pairs = call.arguments[:data_count], call.arguments[data_count:]
    if call.result_count or not data or data[0].form is Form.ARTISTS:
        return None
    labels = None
    if len(pairs) == 2 and pop_option(pairs, "labels"):
        labels = convert_labels(call, call.node.arguments[-1:])
    text = format_call(mark_matlab("plot_boxes"), *map(to_argument, data), labels=labels)
    return None if pairs else create_artist(call, text)


@register("gscatter")
def emit_grouped_scatter(call: Call) -> Code | None:
    if not 3 <= len(call.arguments) <= 5 or any(x.string is None for x in call.arguments[3:]):
        return None
    data = map(to_argument, call.arguments[:3])
    style = dict(zip(("colors", "markers"), call.arguments[3:], strict=False))
    return create_artist(call, format_call(mark_matlab("plot_groups"), *data, **style))


@register("lsline")
def emit_fitted_lines(call: Call) -> Code | None:
    return None if call.arguments else create_artist(call, f"{mark_matlab('add_fitted_lines')}()")
