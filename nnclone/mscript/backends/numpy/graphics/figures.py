"""Figures, subplots and graphics handles, as calls of `matplotlib.pyplot`."""

import re

from ....analysis import ir
from ..code import Code, Form, Unsupported, create_number, format_call, format_string
from ..conversion import convert, to_int
from ..functions.calls import NO_CODE, Call, register
from ..names import mark_matlab, split_names
from ..planning.drawing_history import select_calls
from .artists import (
    SURFACE_PLOTS,
    create_artist,
    find_creators,
    get_figure_calls,
    get_previous_line,
    may_replace_axes,
)
from .labels import convert_label, format_legend_properties
from .plot_styles import (
    LINE_KEYWORDS,
    PATCH_KEYWORDS,
    TEXT_KEYWORDS,
    convert_properties,
    format_value,
    pop_option,
)
from .rulers import format_axes_properties, get_word

UNITS_PER_INCH = {"pixels": 100, "points": 72, "centimeters": 2.54, "inches": 1}
MIN_FIGURE_INCHES = 1  # a smaller size is in other units, which an earlier call has set
_IMAGE_FORMATS = {x: x for x in ("png", "jpg", "pdf", "svg", "eps", "tif")}
_IMAGE_FORMATS |= {"jpeg": "jpg", "epsc": "eps", "tiff": "tif"}
# These configure the window or the paper, and change nothing in the axes.
_WINDOW_PROPERTIES = split_names(
    "position outerposition units name numbertitle menubar toolbar color visible tag resize "
    "renderer doublebuffer backingstore graphicssmoothing windowstyle windowstate dockcontrols "
    "pointer inverthardcopy paperposition paperpositionmode paperunits papersize papertype "
    "paperorientation"
)
# The suffixes of the ``Default...`` properties of the root that change only the appearance.
_COSMETIC_DEFAULT = re.compile(r"default\w+(font\w+|linewidth|markersize|color|position|style|box)")
# By the function that returns a handle, the keyword arguments of `plt.setp` for it.
_SETTABLE = {
    name: accepted_properties | {"visible"}
    for names, accepted_properties in (
        (
            "plot plot3 semilogx semilogy loglog line stairs findobj fplot lsline gscatter",
            LINE_KEYWORDS | {"xdata", "ydata"},
        ),
        ("xline yline", LINE_KEYWORDS),
        (
            f"bar barh area fill patch rectangle histogram {SURFACE_PLOTS}",
            PATCH_KEYWORDS - {"label"},
        ),
        ("title xlabel ylabel zlabel sgtitle suptitle text", TEXT_KEYWORDS),
    )
    for name in names.split()
}


def _format_figure_size(call: Call) -> str | None:
    """Return the size in inches, if `call` has a literal ``Position`` in absolute units."""
    nodes = call.node.arguments[len(call.arguments) % 2 :]
    pairs = zip(nodes[::2], nodes[1::2], strict=True)
    options = {x.value.lower(): value for x, value in pairs if isinstance(x, ir.Text)}
    units = options.get("units")
    unit_name = "pixels" if units is None else getattr(units, "value", "")
    scale = UNITS_PER_INCH.get(str(unit_name).lower())
    match options.get("position"):
        case ir.Concatenation(rows=[[_, _, ir.Number(value=width), ir.Number(value=height)]]) if (
            scale and min(width, height) >= MIN_FIGURE_INCHES * scale
        ):
            return f"({width / scale:.4g}, {height / scale:.4g})"
    return None


def _is_unique_name(call: Call, name: Code) -> bool:
    """Return whether only `call` opens a figure called `name`, which ``plt.figure`` would reuse."""
    blocks = [unit.block.statements for unit in call.cx.program.units.values()]
    figures = [x for x in ir.walk(blocks) if ir.get_builtin_name(x) == "figure"]
    count = sum(isinstance(x, ir.Text) and x.value == name.string for x in ir.walk(figures))
    return bool(name.string) and count == 1 and not (call.cx.loops or call.cx.unit.call_sites)


def _format_window_title(figure: str, name: Code | None) -> list[str]:
    if name is None or name.form is not Form.TEXT:
        return []
    return [f"{figure}.canvas.manager.set_window_title({name})"]


@register("figure")
def emit_figure(call: Call) -> Code | None:
    arguments = call.arguments
    leading_arguments = arguments[: len(arguments) % 2]
    pairs = arguments[len(leading_arguments) :]
    if any((x.string or "").lower() not in _WINDOW_PROPERTIES for x in pairs[::2]):
        return None
    numbers = [
        x if x.form is Form.ARTISTS else to_int(convert(x, Form.SCALAR)) for x in leading_arguments
    ]
    if number := call.cx.program.figure_numbers.get(call.node):
        numbers = [create_number(number)]
    name = pop_option(pairs, "name")
    if name and not numbers and _is_unique_name(call, name):
        numbers, name = [name], None
    text = format_call("plt.figure", *numbers, figsize=_format_figure_size(call))
    return create_artist(call, text, *_format_window_title("plt.gcf()", name))


def _get_grid_cell(node: ir.Call) -> list[float | None]:
    """Return the literal row count, column count and index of the ``subplot`` call `node`."""
    values = [x.value if isinstance(x, ir.Number) else None for x in node.arguments]
    return [*map(float, f"{values[0]:.0f}")] if len(values) == 1 and values[0] else values


def _may_cover(node: ir.Call, other: ir.Call) -> bool:
    """Return whether the ``subplot`` calls `node` and `other` may overlap in different grids."""
    cells = _get_grid_cell(node), _get_grid_cell(other)
    if cells[0][:2] == cells[1][:2]:
        return False
    spans = []
    for cell in cells:
        match cell:
            case [float(row_count), float(column_count), float(index)]:
                row, column = divmod(index - 1, column_count)
                spans.append([(row, row_count), (column, column_count)])
            case _:
                return True
    return all(
        a * n < (b + 1) * m and b * m < (a + 1) * n for (a, m), (b, n) in zip(*spans, strict=True)
    )


def _format_cell_span(call: Call) -> str:
    """Return the first and the last of the grid cells that the ``subplot`` `call` spans."""
    match call.node.arguments[2]:
        case ir.Range(step=None) as cells:
            return f"({', '.join(str(to_int(call.cx.emit(x))) for x in cells.limits)})"
        case ir.Concatenation(rows=[row]) if all(isinstance(x, ir.Number) for x in row):
            indices = [int(x.value) for x in row if isinstance(x, ir.Number)]
            return f"({min(indices)}, {max(indices)})"
    code = to_int(call.arguments[2])
    return f"(min({code.display or code}), max({code.display or code}))"


@register("subplot")
def emit_subplot(call: Call) -> Code | None:
    if not all(x.form is Form.SCALAR for x in call.arguments[:2]) or len(call.arguments) > 3:
        return None
    texts = [to_int(x).text for x in call.arguments if x.form is Form.SCALAR]
    if len(texts) < len(call.arguments):
        texts.append(_format_cell_span(call))
    if call.node in call.cx.program.covering_subplots:
        call.cx.write("plt.clf()")
    call.cx.program.has_subplots = True
    earlier = select_calls(get_figure_calls(call).before, "subplot")
    is_covering = any(_may_cover(call.node, x) for x in earlier)
    removal = [f"{mark_matlab('remove_covered_axes')}()"] * is_covering
    return create_artist(call, format_call("plt.subplot", *texts), *removal)


@register("axes")
def emit_axes_selection(call: Call) -> Code | None:
    program = call.cx.program
    if not call.arguments and get_previous_line(call) == "plt.figure()":
        return create_artist(call, "plt.axes()")
    if len(call.arguments) != 1 or call.arguments[0].form is not Form.ARTISTS or call.result_count:
        return None
    is_switch = program.axes_selections.get(call.node)
    if is_switch is None:
        raise Unsupported("The current axes are not known after this call with an axes handle.")
    if not is_switch:
        return NO_CODE
    if may_replace_axes(call):
        raise Unsupported("An axes handle is used where matplotlib must replace the axes.")
    return Code(f"plt.sca({call.arguments[0]})")


@register("yyaxis")
def emit_side_selection(call: Call) -> Code | None:
    if (side := get_word(call)) not in ("left", "right"):
        return None
    call.cx.program.has_subplots = True  # the layout makes room for the right label
    return create_artist(call, format_call(mark_matlab("yyaxis"), f'"{side}"'))


@register("hold")
def emit_hold(call: Call) -> Code | None:
    word = get_word(call)
    if word is None:
        return None
    if call.cx.program.cleared_plots is not None:
        return NO_CODE
    return Code(format_call(mark_matlab("hold"), *([word != "off"] if word else [])))


@register("close clf cla")
def emit_clearing(call: Call) -> Code | None:
    word = get_word(call)
    is_empty = call.name != "close" and get_previous_line(call) == "plt.figure()"
    if is_empty or call.node not in call.cx.program.plots_after_figure:
        return NO_CODE
    if call.name == "cla" and word == "":  # `plt.cla` would also reset the labels and limits
        return Code(f"{mark_matlab('clear_axes')}()")
    if call.name != "close":
        return Code(f"plt.{call.name}()") if word is not None else None
    return Code(format_call("plt.close", *(['"all"'] if word else call.arguments)))


@register(
    "zoom pan rotate3d datacursormode plotedit axtoolbar movegui refresh opengl orient "
    "light camlight lightangle lighting material hidden camproj"
)
def emit_display_setting(call: Call) -> Code | None:
    """Return no code for a setting of the window or of lighting, which matplotlib chooses."""
    is_zoom_factor = call.name == "zoom" and get_word(call) is None
    has_effects = any(not x.is_pure and x.form is not Form.ARTISTS for x in call.arguments)
    return None if call.result_count or is_zoom_factor or has_effects else NO_CODE


@register("gca gcf")
def emit_current_object(call: Call) -> Code | None:
    return None if call.arguments else create_artist(call, f"plt.{call.name}()")


def _format_artist_properties(call: Call, creators: set[str | None], pairs: list[Code]) -> str:
    accepted_properties = [_SETTABLE.get(name or "", frozenset()) for name in creators] or [
        frozenset()
    ]
    common, keywords = frozenset.intersection(*accepted_properties), {}
    if "fontsize" in common and pop_option(list(pairs), "string"):
        index = [(x.string or "").lower() for x in pairs].index("string")
        keywords["text"] = convert_label(call, call.node.arguments[index + 2])[0]
        pop_option(pairs, "string")
    if "visible" in common and (state := pop_option(pairs, "visible")):
        keywords["visible"] = str(state.string == "on") if state.string else f'{state} == "on"'
    keywords |= convert_properties(pairs, common)
    if "facecolor" in keywords and creators & set(SURFACE_PLOTS.split()):
        keywords["array"] = "None"  # or the colormap overrides the color
    for name in ("xdata", "ydata"):
        if value := pop_option(pairs, name):
            keywords[name] = format_value(convert(value, Form.ROW))
    return format_call("plt.setp", call.arguments[0], **keywords)


@register("set")
def emit_set(call: Call) -> Code | None:
    target, *pairs = call.arguments
    if target.integer == 0 and pairs and all(x.is_pure for x in pairs):
        names = {(x.string or "").lower() for x in pairs[::2]}
        return NO_CODE if all(map(_COSMETIC_DEFAULT.fullmatch, names)) else None
    if target.form is not Form.ARTISTS or len(pairs) % 2:
        return None
    creators = find_creators(call, call.node.arguments[0])
    if creators <= {"gcf", "figure"} and creators:
        names = {(x.string or "").lower() for x in pairs[::2]}
        if not names <= _WINDOW_PROPERTIES:
            return None
        statements = _format_window_title(target.text, pop_option(pairs, "name"))
        if size := _format_figure_size(call):
            statements.append(f"{target}.set_size_inches{size}")
    elif creators <= {"gca", "subplot", "axes"} and creators:
        statements = format_axes_properties(call, target.text)
    elif creators == {"legend"}:
        statements = format_legend_properties(call, target.text, pairs)
    else:
        statements = [_format_artist_properties(call, creators, pairs)]
        if (
            "xdata=" in statements[0] or "ydata=" in statements[0]
        ):  # MATLAB's limits follow the data
            statements += ["plt.gca().relim()", "plt.gca().autoscale_view()"]
    return create_artist(call, *statements) if statements else NO_CODE


@register("findobj")
def emit_line_search(call: Call) -> Code | None:
    words = [(x.string or x.text).lower() for x in call.arguments]
    is_axes_search = words == ["plt.gca()", "type", "line"]
    is_subscripted = any(
        x.is_subscripted and x.form is Form.ARTISTS for x in call.cx.unit.analysis.webs
    )
    order = "[::-1]" * is_subscripted  # MATLAB lists the newest first
    return create_artist(call, f"plt.gca().get_lines(){order}") if is_axes_search else None


@register("delete")
def emit_removal(call: Call) -> Code | None:
    if len(call.arguments) != 1 or call.arguments[0].form is not Form.ARTISTS:
        return None
    return Code(format_call(mark_matlab("remove_artists"), call.arguments[0]))


def _format_image_name(file: Code, image_format: str | None) -> str | None:
    """Return the name `file`, with MATLAB's suffix for `image_format` added if it has no suffix."""
    if file.text.lower().endswith(tuple(f'.{x}"' for x in _IMAGE_FORMATS.values())):
        return file.text
    if file.string and "." not in file.string and image_format in _IMAGE_FORMATS:
        return format_string(f"{file.string}.{_IMAGE_FORMATS[image_format]}")
    return None


def _format_saving(call: Call, file: str | None, resolution: object) -> Code | None:
    owner = "plt"
    if (figure := call.arguments[0]).form is Form.ARTISTS and not figure.text.startswith("plt.gc"):
        creators = find_creators(call, call.node.arguments[0])
        if not creators <= {"gcf", "gca", "figure"}:
            raise Unsupported(f"{call.name} is given a handle that is not a figure.")
        owner = figure.text + ".figure" * ("gca" in creators)
    return Code(format_call(f"{owner}.savefig", file, dpi=resolution)) if file else None


@register("saveas exportgraphics")
def emit_export(call: Call) -> Code | None:
    if len(call.arguments) < 2 or call.arguments[0].form is not Form.ARTISTS:
        return None
    _, file, *options = call.arguments
    resolution = pop_option(options, "resolution")
    image_format = options.pop().string if len(options) == 1 else None
    return (
        None
        if options
        else _format_saving(call, _format_image_name(file, image_format), resolution)
    )


@register("print")
def emit_print(call: Call) -> Code | None:
    texts = [x for x in call.arguments if x.form is not Form.ARTISTS]
    options = {x.string[1]: x.string[2:] for x in texts if x.string and re.match(r"-\w", x.string)}
    files = [x for x in texts if not (x.string or "").startswith("-")]
    if len(files) != 1 or options.keys() - {"d", "r"} or not options.get("r", "1").isdecimal():
        return None
    resolution = int(options.get("r", "0")) or None
    return _format_saving(call, _format_image_name(files[0], options.get("d")), resolution)
