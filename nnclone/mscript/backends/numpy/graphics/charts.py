"""Bars, histograms, stems, error bars, scatter plots and filled shapes."""

import re

from ....analysis import ir
from ....graphics.plot_arguments import MAX_TICKED_BARS
from ..code import Code, DType, Form, Unsupported, create_stored, format_call, format_list
from ..context import PLACEHOLDER, MultipleResults
from ..conversion import convert, narrow_form, to_argument
from ..functions.calls import Call, EmittedCode, register
from ..names import mark_matlab
from .artists import (
    bind_temporary,
    create_artist,
    create_series,
    format_cycle_color,
    get_count,
    get_free_name,
    get_next_color,
    is_repeated,
    is_spatial,
    list_values,
    list_words,
)
from .colormaps import format_colormap
from .labels import convert_labels
from .plot_styles import (
    LINE_KEYWORDS,
    PATCH_KEYWORDS,
    LineSpec,
    convert_line_spec,
    convert_line_style,
    convert_properties,
    format_value,
    pop_option,
    split_line_spec,
    split_properties,
)
from .plots import (
    Data,
    format_each_series,
    format_flat,
    format_series,
    format_vectors,
    get_single_group,
    list_vectors,
    to_flat,
)
from .spatial_axes import AXES_3D

_BAR_LAYOUTS = ("grouped", "group", "stacked", "stack")
_BINNING_OPTIONS = ("numbins", "binwidth", "binlimits", "binmethod")
_NORMALIZATIONS: dict[str | None, dict[str, str]] = {
    "count": {},
    "pdf": {"density": "True"},
    "cumcount": {"cumulative": "True"},
    "cdf": {"density": "True", "cumulative": "True"},
}


def _convert_fill_style(spec: LineSpec | None, pairs: list[Code]) -> dict[str, str]:
    keywords = convert_properties(pairs, PATCH_KEYWORDS)
    is_computed = spec and spec.string is None
    color = spec.text if spec and is_computed else split_line_spec(spec).get("color")
    color = keywords.pop("facecolor", color)
    return ({"color": color} if color else {}) | keywords


def _find_constant_step(call: Call, node: ir.Expression) -> float | None:
    """Return the spacing of `node`, if it is a range with a literal step or a variable with one."""
    if isinstance(node, ir.Variable) and len(values := list_values(call, node)) == 1:
        node = values[0] or node
    match node:
        case ir.Range(step=None):
            return 1
        case ir.Range(step=ir.Number(value=step)):
            return abs(step)
    return None


def _format_single_bars(
    call: Call, data: Data, width: Code | None, keywords: dict[str, str]
) -> list[str] | None:
    """Return the statements that draw `data` as one bar series, if the bar count is known."""
    if not all(call.cx.types[node].is_numeric for node, _ in data):
        return None
    count, x_node = get_count(call, data[-1][0]), data[0][0]
    if len(data) == 2 and count and not (isinstance(x_node, ir.Range) and data[0][1].is_pure):
        data = [(x_node, bind_temporary(call, data[0][1], "positions")), data[1]]
    if not count or not (vectors := format_vectors(call, data)):
        return None
    keywords = format_cycle_color(call) | keywords
    ticks = f"[{vectors[0]}]" if narrow_form(data[-1][1]).form is Form.SCALAR else vectors[0]
    step = 1 if len(data) == 1 or count == 1 else _find_constant_step(call, x_node)
    size = width and width.text
    if step != 1:  # MATLAB's width is relative to the spacing
        spacing = f"{step:g}" if step else f"np.diff(np.unique({vectors[0]})).min()"
        size = f"{width.wrap() if width else 0.8} * {spacing}"
    axis, size_name = ("x", "width") if call.name == "bar" else ("y", "height")
    bars = format_call(f"plt.{call.name}", *vectors, **{size_name: size}, **keywords)
    has_ticks = count <= MAX_TICKED_BARS and call.node not in call.cx.program.held_plots
    return [bars, *[f"plt.{axis}ticks({ticks})"] * has_ticks]


@register("bar barh")
def emit_bars(call: Call) -> Code:
    data, spec, pairs = get_single_group(call, 3, _BAR_LAYOUTS)
    width = pop_option(pairs, "barwidth")
    if len(data) == 3 or (
        len(data) == 2 and data[1][1].form is Form.SCALAR and data[0][1].form is not Form.SCALAR
    ):
        width = data.pop()[1]
    keywords = _convert_fill_style(spec, pairs)
    if statements := _format_single_bars(call, data, width, keywords):
        return create_series(call, *statements)
    text = format_call(
        mark_matlab("plot_bars"),
        *(to_argument(x) for _, x in data),
        width=width,
        stacked=bool({"stacked", "stack"} & set(list_words(call.node))) or None,
        horizontal=call.name == "barh" or None,
        **keywords,
    )
    return create_artist(call, text)


@register("area")
def emit_area(call: Call) -> Code:
    data, spec, pairs = get_single_group(call)
    keywords = _convert_fill_style(spec, pairs)
    if vectors := format_vectors(call, data):
        keywords = format_cycle_color(call) | keywords
        return create_series(call, format_call("plt.fill_between", *vectors, **keywords))
    if data[-1][1].form is Form.SCALAR:
        raise Unsupported("area is given a base value.")
    arguments = (to_argument(x) for _, x in data)
    return create_artist(call, format_call(mark_matlab("plot_areas"), *arguments, **keywords))


@register("stem")
def emit_stems(call: Call) -> Code:
    """Return the code of ``stem``, with matplotlib's filled markers and baseline."""
    data, spec, pairs = get_single_group(call, flags=("filled", "fill"))
    style = split_line_spec(spec) | convert_properties(pairs, LINE_KEYWORDS)
    is_cycling = is_repeated(call) and "color" not in style
    is_format = style.keys() <= {"color", "linestyle", "marker"} and all(
        re.fullmatch(r'"[^"]{1,2}"', x) for x in style.values()
    )
    if is_cycling or not is_format or not (vectors := format_vectors(call, data)):
        arguments = (to_argument(x) for _, x in data)
        return create_artist(call, format_call(mark_matlab("plot_stems"), *arguments, **style))
    color = style.get("color") or get_next_color(call)
    line_format = color[:-1] + style.get("linestyle", '""')[1:]
    keywords = {"linefmt": line_format, "markerfmt": style.get("marker", '"o"')}
    keywords = {name: x for name, x in keywords.items() if x not in ('"C0"', '"o"')}
    return create_series(call, format_call("plt.stem", *vectors, **keywords))


@register("errorbar")
def emit_error_bars(call: Call) -> Code | None:
    data, spec, pairs = get_single_group(call, 6, ("vertical", "horizontal", "both"))
    coordinate_count = 1 if len(data) == 2 else 2
    vectors = format_vectors(call, data[:coordinate_count])
    if not vectors or len(data) == 5:
        return None
    deltas = [format_flat(x) for _, x in data[coordinate_count:]]
    ranges = [x[0] if len(x) == 1 else format_list(x) for x in (deltas[:2], deltas[2:]) if x]
    errors = dict(zip(("yerr", "xerr"), ranges, strict=False))
    if {"horizontal", "both"} & set(words := list_words(call.node)):
        errors = {"xerr": ranges[0]} | (errors if "both" in words else {})
    cap_size = pop_option(pairs, "capsize")
    keywords = {"fmt": spec, "capsize": f"{cap_size.wrap()} / 2" if cap_size else 3}
    keywords |= format_cycle_color(call) | convert_line_style([spec], pairs)
    return create_series(call, format_call("plt.errorbar", *vectors, **errors, **keywords))


def _convert_point_colors(call: Call, node: ir.Expression, code: Code) -> dict[str, str]:
    """Return `code` as ``color`` if it is one color, or as ``c`` if it has an entry per point."""
    shape = call.cx.program.exact_types[node].matrix_shape
    is_triplet = shape and [x.constant for x in shape] == [1, 3]
    if is_triplet and (code.type.bounds.high <= 1 or get_count(call, call.node.arguments[0]) != 3):
        return {"color": format_value(code)}
    flat = to_flat(call, node, code)
    colors = {"c": (flat.display or flat.text) if flat else to_argument(code)}
    return colors | format_colormap(call)


@register("scatter scatter3")
def emit_scatter(call: Call) -> Code:
    count, flags = 2 if call.name == "scatter" else 3, ("filled", "fill")
    items = [
        (node, code)
        for node, code in zip(call.node.arguments, call.arguments, strict=True)
        if (code.string or "").lower() not in flags
    ]
    leading_arguments, pairs = split_properties([code for _, code in items], count)
    style: dict[str, str] = {}
    for index, (node, code) in enumerate(items[count : len(leading_arguments)]):
        if code.form is Form.TEXT and code.string is None and index == 1:
            style["color"] = code.text
        elif code.form is Form.TEXT and (spec := convert_line_spec(code)):
            style |= split_line_spec(spec)
        elif code.form is Form.TEXT:
            raise Unsupported(f"The option {code} of {call.name} has no counterpart in matplotlib.")
        elif code.type.element_count.high:
            style |= _convert_point_colors(call, node, code) if index else {"s": format_flat(code)}
    if alpha := pop_option(pairs, "markerfacealpha"):
        style["alpha"] = alpha.text
    renamed = {"markerfacecolor": "facecolors", "markeredgecolor": "edgecolors"}
    properties = convert_properties(pairs, LINE_KEYWORDS - {"markersize", "linestyle"})
    style |= {renamed.get(name, name): x for name, x in properties.items()}
    style.pop("linestyle", None)
    is_pentagram = any(
        x and x.marker == "pentagram" for x in map(convert_line_spec, call.arguments)
    )
    has_face = is_pentagram or style.get("marker") not in ('"."', '"*"', '"+"', '"x"')
    is_hollow = has_face and len(items) == len(call.arguments)
    if not style.keys() & {"c", "color", "facecolors", "edgecolors"}:
        is_hollow &= not is_repeated(call)  # only faces take their color from matplotlib's cycle
        style |= format_cycle_color(call) if count == 2 else {}
    if is_hollow and not style.keys() & {"c", "facecolors"}:
        color = style.pop("color", None) or get_next_color(call)
        style = {"facecolors": '"none"', "edgecolors": color} | style
    elif not has_face and "edgecolors" in style:
        style["color"] = style.pop("edgecolors")
    function = "plt.scatter" if count == 2 and not is_spatial(call) else f"{AXES_3D}.scatter"
    data = items[:count]
    flat = [to_flat(call, *item) for item in data]
    if all(flat) and not list_vectors(call, data):
        points = format_call("np.broadcast_arrays", *(format_flat(x) for x in flat if x))
        return create_series(call, format_call(function, f"*{points}", **style))
    if any(flat) and not all(flat) and not style.keys() & {"c", "s"}:
        return create_artist(call, format_each_series(call, function, data, **style))
    text = format_call(function, *(format_flat(x) for _, x in data), **style)
    return create_series(call, text)


@register("hist")
def emit_centered_histogram(call: Call) -> EmittedCode | None:
    """Return the code of a ``hist`` call, with the counts computed by `nnclone.matlab`.

    Unlike NumPy's bins, MATLAB's are specified by their centers and include their right edges.
    """
    if len(call.arguments) not in (1, 2) or call.arguments[0].form is Form.ARTISTS:
        return None
    histogram_call = format_call(mark_matlab("hist"), *map(to_argument, call.arguments))
    if call.result_count > 1:
        return MultipleResults(
            histogram_call, [create_stored(PLACEHOLDER, x, DType.FLOAT) for x in call.result_types]
        )
    if call.result_count:
        return create_stored(f"{histogram_call}[0]", call.type, DType.FLOAT, is_pure=call.is_pure)
    counts, centers = get_free_name(call, "counts"), get_free_name(call, "centers")
    call.cx.write(f"{counts}, {centers} = {histogram_call}")
    function, width = mark_matlab("plot_bars"), "1"
    if to_flat(call, call.node.arguments[0], call.arguments[0]):
        function, width = "plt.bar", f"np.diff({centers}).min()"
    return create_artist(call, format_call(function, centers, counts, width=width, edgecolor='"k"'))


@register("histogram")
def emit_histogram(call: Call) -> Code | None:
    data, _, pairs = get_single_group(call)
    to_flat(call, *data[0])  # rejects categories
    values = format_flat(bind_temporary(call, data[0][1], "values"))
    edges = pop_option(pairs, "binedges")
    if data[1:] and (get_count(call, data[1][0]) or 0) > 1:
        edges = data.pop()[1]
    binning = [to_argument(x) for _, x in data[1:]]
    for name in _BINNING_OPTIONS:
        if value := pop_option(pairs, name):
            binning += [f'"{name}"', to_argument(value)]
    keywords = {"edgecolor": '"k"', "alpha": "0.6"}
    if normalization := pop_option(pairs, "normalization"):
        weights = {"weights": f"np.full(len({values}), 1 / len({values}))"}
        options = (_NORMALIZATIONS | {"probability": weights}).get(normalization.string)
        if options is None:
            return None
        keywords |= options
    # MATLAB rounds the edges that it chooses.
    bins = f"{format_call(mark_matlab('histcounts'), values, *binning, nargout=2)}[1]"
    keywords |= format_cycle_color(call) | _convert_fill_style(None, pairs)
    text = format_call("plt.hist", values, bins=format_flat(edges) if edges else bins, **keywords)
    return create_series(call, text + "[2]" * bool(call.result_count))


@register("fill patch")
def emit_polygon(call: Call) -> Code | None:
    leading_arguments, pairs = split_properties(call.arguments, 3)
    if len(leading_arguments) != 3:
        return None
    color = leading_arguments[2]
    if color.form is not Form.TEXT and get_count(call, call.node.arguments[2]) != 3:
        raise Unsupported(f"{call.name} takes its colors from the colormap.")
    keywords = {"facecolor": format_value(color), "edgecolor": '"k"'}
    series = format_series(
        call, list(zip(call.node.arguments[:2], leading_arguments, strict=False))
    )
    keywords |= convert_properties(pairs, PATCH_KEYWORDS)
    return create_artist(call, format_call("plt.fill", *series, **keywords))


@register("rectangle")
def emit_rectangle(call: Call) -> Code | None:
    pairs = list(call.arguments)
    if not (position := pop_option(pairs, "position")):
        return None
    box = bind_temporary(call, convert(position, Form.ROW), "box").wrap()
    keywords = {"facecolor": '"none"', "edgecolor": '"k"'} | convert_properties(
        pairs, PATCH_KEYWORDS
    )
    rectangle = format_call("plt.Rectangle", f"{box}[:2]", f"*{box}[2:]", **keywords)
    return create_series(call, f"plt.gca().add_patch({rectangle})", "plt.gca().autoscale_view()")


@register("pie")
def emit_pie(call: Call) -> Code | None:
    if call.result_count or not call.arguments or not call.arguments[0].is_number:
        return None
    values = format_flat(bind_temporary(call, call.arguments[0], "values"))
    keywords = {"autopct": '"%.0f%%"', "pctdistance": "1.15"}
    for node, code in list(zip(call.node.arguments, call.arguments, strict=True))[1:]:
        if code.is_number:
            keywords["explode"] = f"0.1 * np.not_equal({format_flat(code)}, 0)"
        elif code.form is Form.TEXT:
            return None
        else:
            del keywords["autopct"], keywords["pctdistance"]
            keywords["labels"] = convert_labels(call, [node])
    # A sum below 1 leaves a gap in MATLAB.
    keywords |= {"startangle": "90", "normalize": f"np.sum({values}) >= 1 - 1e-6"}
    if call.arguments[0].type.bounds.low >= 1 or call.arguments[0].type.is_integer:
        del keywords["normalize"]
    return create_artist(call, format_call("plt.pie", values, **keywords))


@register("confusionchart heatmap")
def emit_table_chart(call: Call) -> Code | None:
    count = next((k for k, x in enumerate(call.arguments) if x.form is Form.TEXT), None)
    data, pairs = call.arguments[:count], call.arguments[count:] if count else []
    if not data or data[0].form is Form.ARTISTS or data[0].type.classes == {"table"}:
        return None
    keywords = {x: pop_option(pairs, x) for x in ("title", "xlabel", "ylabel", "normalization")}
    if pairs:
        raise Unsupported(f"The option {pairs[0]} of {call.name} has no counterpart in matplotlib.")
    function = "plot_heatmap" if call.name == "heatmap" else "plot_confusion_chart"
    text = format_call(mark_matlab(function), *map(to_argument, data), **keywords)
    return create_artist(call, text)
