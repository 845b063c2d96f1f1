"""Titles, axis labels, text and legends, with MATLAB's TeX markup as mathtext."""

import re

from ....analysis import ir
from ....graphics.plot_arguments import NUMERIC_LOCATIONS, is_legend_property
from ....typesystem.types import is_text_type
from ..code import Code, Form, Unsupported, create_string, format_call, format_list
from ..conversion import convert, to_argument
from ..functions.calls import NO_CODE, Call, register
from ..interpolation import join_pieces, join_texts
from ..names import mark_matlab
from ..planning.drawing_history import select_calls
from .artists import (
    create_artist,
    create_series,
    find_creators,
    get_axes_calls,
    get_figure_calls,
    is_spatial,
    may_have_z_axis,
)
from .handles import is_single_artist
from .plot_styles import (
    LINE_KEYWORDS,
    MARKUP,
    TEXT_KEYWORDS,
    convert_line_spec,
    convert_markup,
    convert_properties,
    get_interpreter,
    pop_option,
    split_line_spec,
    split_properties,
)
from .spatial_axes import AXES_3D

_FIELD = re.compile(r"\{\{|\}\}|(\{[^{}]*\})")  # of an f-string; the group is a replacement field
_LEGEND_OPTIONS = ("location", "fontsize", "orientation", "interpreter", "box", "numcolumns")
# matplotlib lists these after all other artists, whatever the order of the calls.
_CONTAINER_PLOTS = "bar barh hist histogram stem errorbar"
_OTHER_PLOTS = "plot semilogx semilogy loglog stairs line scatter area fill patch xline yline"


def _list_stored_texts(call: Call, node: ir.Expression) -> list[str]:
    """Return the text literals of the program that a variable in `node` may hold."""
    variables = (x for x in ir.walk(node) if isinstance(x, ir.Variable))
    if all(call.cx.types[x].is_numeric for x in variables):
        return []
    sources = [
        source
        for unit in call.cx.program.units.values()
        for source in ir.walk(unit.block.statements)
        if isinstance(getattr(source, "callee", None), ir.UserFunction)
        or (isinstance(source, ir.Assign) and not call.cx.types[source.value].is_numeric)
    ]
    return [x.value for x in ir.walk(sources) if isinstance(x, ir.Text)]


def _may_read_markup(call: Call, node: ir.Expression) -> bool:
    """Return whether a variable in `node` may hold TeX.

    Escapes, file names and one-digit exponents, as in ``R^2``, are readable without conversion.
    """
    texts = _list_stored_texts(call, node)
    return any(MARKUP.search(re.sub(r"\\[nt]\b|\^\d|^.*\.\w{3,4}$", "", x)) for x in texts)


def _convert_template(code: Code, interpreter: str) -> str | None:
    """Return the f-string `code` with mathtext, or None if markup includes a replacement field."""
    if not (code.text.startswith('f"') and code.text.endswith('"')) or interpreter != "tex":
        return None
    pieces: list[str | tuple[Code, str]] = []
    literal, start, template = "", 2, code.text[:-1]
    for field in [*(x for x in _FIELD.finditer(template) if x[1]), None]:
        literal = template[start : field.start() if field else None]
        literal = literal.replace("{{", "{").replace("}}", "}")
        literal = literal.encode("latin-1", "backslashreplace").decode("unicode_escape")
        label, style = convert_markup(literal)
        if style or literal.count("{") != literal.count("}") or literal.endswith(("_", "^", "\\")):
            return None
        pieces += [label, *([(Code(field[1][1:-1]), "")] if field else [])]
        start = field.end() if field else start
    return join_pieces(pieces).text


def _join_lines(call: Call, node: ir.Expression) -> Code:
    if isinstance(node, ir.CellLiteral):
        lines = [call.cx.emit(x) for row in node.rows for x in row]
        if lines and all(x.form is Form.TEXT for x in lines):
            return join_texts([piece for x in lines for piece in (create_string("\n"), x)][1:])
    code = call.cx.emit(node)
    content = code.type.content
    if code.form is Form.LIST and content is not None and is_text_type(content):
        return Code(f'"\\n".join({code})', Form.TEXT, is_pure=code.is_pure)
    return code


def convert_label(
    call: Call, node: ir.Expression, interpreter: str = "tex"
) -> tuple[str, dict[str, str]]:
    """Return the label `node` for matplotlib, and the font arguments that its markup sets."""
    code = create_string(node.value) if isinstance(node, ir.Text) else _join_lines(call, node)
    texts = [x.value for x in ir.walk(node) if isinstance(x, ir.Text)]
    call.cx.program.label_characters.update(*texts, *_list_stored_texts(call, node))
    if code.string is not None:
        label, style = convert_markup(code.string, interpreter)
        return create_string(label).text, {k: repr(x).replace("'", '"') for k, x in style.items()}
    if code.form is Form.TEXT and not _may_read_markup(call, node):
        if not any(MARKUP.search(re.sub(r"\\n(?!u|eq|abla)", "", x)) for x in texts):
            return code.text, {}
        if template := _convert_template(code, interpreter):
            return template, {}
    options = [f'"{interpreter}"'] * (interpreter != "tex")
    return format_call(mark_matlab("format_label"), to_argument(code), *options), {}


def convert_labels(call: Call, nodes: list[ir.Expression], interpreter: str = "tex") -> str:
    """Return a list of the labels in `nodes`, which are texts or a single array of texts."""
    if len(nodes) == 1 and isinstance(nodes[0], ir.CellLiteral | ir.Concatenation):
        items = [x for row in nodes[0].rows for x in row]
        are_strings = all(isinstance(x, ir.Text) and x.is_string for x in items)
        is_string_vector = are_strings and len(nodes[0].rows) in (1, len(items))
        if is_string_vector or isinstance(nodes[0], ir.CellLiteral):
            nodes = items
    codes = list(map(call.cx.emit, nodes))
    if len(codes) != 1 or codes[0].form in (Form.TEXT, Form.SCALAR):
        return format_list(convert_label(call, x, interpreter)[0] for x in nodes)
    call.cx.program.label_characters.update(*_list_stored_texts(call, nodes[0]))
    content = codes[0].type.content
    is_plain = codes[0].form is Form.LIST and content is not None and content.classes == {"char"}
    if is_plain and not _may_read_markup(call, nodes[0]):
        return codes[0].text
    options = [f'"{interpreter}"'] * (interpreter != "tex")
    return format_call(mark_matlab("list_labels"), to_argument(codes[0]), *options)


def _emit_owned_label(call: Call) -> Code | None:
    """Write ``title(owner, text, ...)``, where `owner` is an axes or a colorbar."""
    owner, _, *pairs = call.arguments
    creators = find_creators(call, call.node.arguments[0])
    if call.name not in ("title", "xlabel", "ylabel") or not creators <= {
        None,
        "axes",
        "colorbar",
        "gca",
        "subplot",
    }:
        return None
    label, style = convert_label(call, call.node.arguments[1], get_interpreter(pairs))
    function = f"{owner}{'.ax' * ('colorbar' in creators)}.set_{call.name}"
    return create_artist(
        call, format_call(function, label, **convert_properties(pairs, TEXT_KEYWORDS) | style)
    )


def _extend_title(call: Call, label: str) -> bool:
    """Append `label` as a line to a literal title just before `call`; return True on success."""
    lines = call.cx.lines
    title = re.fullmatch(r'plt\.title\("([^"]*)"\)', lines[-1].text) if lines else None
    if not title or lines[-1].depth != call.cx.depth:
        return False
    lines[-1] = lines[-1]._replace(text=f'plt.title("{title[1]}\\n" + {label})')
    return True


@register("title xlabel ylabel zlabel sgtitle suptitle subtitle")
def emit_label(call: Call) -> Code | None:
    if not call.arguments or call.arguments[0].form is Form.ARTISTS:
        return _emit_owned_label(call) if len(call.arguments) > 1 else None
    is_unused = not call.result_count and all(x.is_pure for x in call.arguments)
    if call.name == "zlabel" and is_unused and not may_have_z_axis(call):
        return NO_CODE
    functions = {"zlabel": f"{AXES_3D}.set_zlabel", "sgtitle": "plt.suptitle"}
    pairs = call.arguments[1:]
    label, style = convert_label(call, call.node.arguments[0], get_interpreter(pairs))
    function = functions.get(call.name, f"plt.{call.name}")
    if call.name == "subtitle":  # matplotlib has one title of any number of lines
        if not (pairs or style or call.result_count) and _extend_title(call, label):
            return NO_CODE
        function, label = "plt.title", f'plt.gca().get_title() + "\\n" + {label}'
    pop_option(pairs, "position")  # matplotlib lays labels out itself
    keywords = convert_properties(pairs, TEXT_KEYWORDS) | style
    return create_artist(call, format_call(function, label, **keywords))


@register("text")
def emit_text(call: Call) -> Code | None:
    arguments = call.arguments
    count = 3 if len(arguments) > 3 and len(arguments) % 2 == 0 else 2
    if len(arguments) <= count or not all(
        x.is_number or x.form is Form.ANY for x in arguments[:count]
    ):
        return None
    pairs, node = arguments[count + 1 :], call.node.arguments[count]
    interpreter, keywords = get_interpreter(pairs), {"va": '"center"'}
    if units := pop_option(pairs, "units"):
        if (units.string or "").lower() != "normalized" or count == 3:
            return None
        keywords["transform"] = "plt.gca().transAxes"
    keywords |= convert_properties(pairs, TEXT_KEYWORDS)
    function = "plt.text" if count == 2 else f"{AXES_3D}.text"
    depth: list[str] = []
    if count == 2 and is_spatial(call):
        function, depth = (f"{AXES_3D}.text2D", []) if units else (f"{AXES_3D}.text", ["0"])
    if all(
        call.prove(lambda x: x.is_scalar, k) or arguments[k].form is Form.SCALAR
        for k in range(count)
    ):
        label, style = convert_label(call, node, interpreter)
        position = [convert(x, Form.SCALAR) for x in arguments[:count]]
        text = format_call(function, *position, *depth, label, **keywords | style)
        return create_artist(call, text)
    coordinates = format_list([*map(to_argument, arguments[:count]), *depth])
    labels = convert_labels(call, [node], interpreter)
    text = format_call(mark_matlab("add_texts"), function, coordinates, labels, **keywords)
    return create_artist(call, text)


def _convert_location(value: Code) -> dict[str, str]:
    from ....graphics.render.legends import INSIDE_LOCATIONS, OUTSIDE_LOCATIONS

    word = (value.string or "best").lower()
    side = word.removesuffix("outside")
    side = {"ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest"}.get(
        side, side
    )
    if not word.endswith("outside"):
        return {"loc": f'"{INSIDE_LOCATIONS.get(side, "best")}"'}
    corner, point = OUTSIDE_LOCATIONS.get(side, ("upper left", (1.01, 1)))
    return {"loc": f'"{corner}"', "bbox_to_anchor": str(point)}


def format_legend_properties(call: Call, legend: str, pairs: list[Code]) -> list[str]:
    """Return the statements for ``set(legend, name, value, ...)``."""
    statements = []
    if location := pop_option(pairs, "location"):
        placement = _convert_location(location)
        statements.append(f"{legend}.set_loc({placement['loc']})")
        if point := placement.get("bbox_to_anchor"):
            statements.append(f"{legend}.set_bbox_to_anchor({point})")
            call.cx.program.has_subplots = True
    if (box := pop_option(pairs, "box")) and box.string:
        statements.append(f"{legend}.set_frame_on({box.string.lower() == 'on'})")
    if keywords := convert_properties(pairs, TEXT_KEYWORDS - {"color"}):
        statements.append(format_call("plt.setp", f"{legend}.get_texts()", **keywords))
    return statements


def _pop_legend_options(call: Call, nodes: list[ir.Expression]) -> dict[str, Code]:
    options = {}
    while len(nodes) > 1 and (name := (call.cx.emit(nodes[-2]).string or "").lower()) in (
        _LEGEND_OPTIONS
    ):
        options[name] = call.cx.emit(nodes.pop())
        nodes.pop()
    if len(nodes) > 1 and (corner := call.cx.emit(nodes[-1]).integer) in range(-1, 5):
        assert corner is not None
        options["location"] = create_string(NUMERIC_LOCATIONS[corner + 1])  # of old releases
        nodes.pop()
    return options


@register("legend")
def emit_legend(call: Call) -> Code | None:
    nodes = list(call.node.arguments)
    options = _pop_legend_options(call, nodes)
    handles = []
    if nodes and (first := call.cx.emit(nodes[0])).form is Form.ARTISTS:
        handles, nodes = [first.text], nodes[1:]
        if is_single_artist(first):
            handles = [f"[{first}]"]
        elif first.text == "plt.gca()":
            handles = []
    codes = list(map(call.cx.emit, nodes))
    words = [(x.string or "").lower() for x in codes]
    earlier = get_axes_calls(call).before
    if words in (["off"], ["hide"]):
        return create_artist(call, "plt.gca().legend_ = None")
    if words in (["boxoff"], ["boxon"]) and select_calls(earlier, "legend"):
        return create_artist(call, f"plt.gca().get_legend().set_frame_on({words == ['boxon']})")
    if len(codes) > 1 and any(x.form is not Form.TEXT and x.is_number for x in codes):
        return None
    if words in (["boxoff"], ["boxon"], ["toggle"]) or any(
        is_legend_property(name.string, [value.string])
        for name, value in zip(codes, codes[1:], strict=False)
        if name.string and value.string
    ):
        return None
    interpreter = (options["interpreter"].string or "tex") if "interpreter" in options else "tex"
    labels = [] if words in ([], ["show"]) else [convert_labels(call, nodes, interpreter.lower())]
    containers = {ir.get_builtin_name(x) for x in select_calls(earlier, _CONTAINER_PLOTS)}
    is_mixed = "histogram" in containers or (containers and select_calls(earlier, _OTHER_PLOTS))
    has_two_sides = get_figure_calls(call).includes("yyaxis")
    if not handles and (has_two_sides or (labels and is_mixed)):
        handles = [f"{mark_matlab('list_series')}()"]
    if labels and not handles and get_axes_calls(call).after and not earlier:
        raise Unsupported("legend is called before the plots that it describes.")
    keywords = _convert_location(options["location"]) if "location" in options else {}
    call.cx.program.has_subplots |= "bbox_to_anchor" in keywords  # the layout makes room for it
    keywords |= {"fontsize": options["fontsize"].text} if "fontsize" in options else {}
    keywords |= {"ncols": options["numcolumns"].text} if "numcolumns" in options else {}
    if "orientation" in options and (options["orientation"].string or "").lower().startswith("h"):
        keywords["ncols"] = str(max(len(nodes), 10 * (len(nodes) < 2)))
    if "box" in options and (options["box"].string or "").lower() == "off":
        keywords["frameon"] = "False"
    arguments = [*handles, *labels] if labels else [f"handles={x}" for x in handles]
    return create_artist(call, format_call("plt.legend", *arguments, **keywords))


@register("xline yline")
def emit_reference_line(call: Call) -> Code | None:
    leading_arguments, pairs = split_properties(call.arguments)
    spec = convert_line_spec(leading_arguments[1]) if leading_arguments[1:] else None
    if leading_arguments[0].form is not Form.SCALAR or (leading_arguments[1:] and not spec):
        return None
    keywords = {"color": '"k"'} | split_line_spec(spec) | convert_properties(pairs, LINE_KEYWORDS)
    is_vertical = call.name == "xline"
    line = format_call(
        "plt.axvline" if is_vertical else "plt.axhline", leading_arguments[0], **keywords
    )
    if not leading_arguments[2:]:
        return create_series(call, line)
    if not leading_arguments[0].is_pure:
        return None
    label = format_call(
        "plt.text",
        *((leading_arguments[0], 0.99) if is_vertical else (0.99, leading_arguments[0])),
        convert_label(call, call.node.arguments[2])[0],
        transform=f"plt.gca().get_{call.name[0]}axis_transform()",
        **{"va": '"top"', "rotation": 90} if is_vertical else {"ha": '"right"', "va": '"bottom"'},
    )
    return create_series(call, line, label)
