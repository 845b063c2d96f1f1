"""Line plots as calls of `matplotlib.pyplot`, and the series of any chart."""

from itertools import takewhile
from typing import NamedTuple

from ....analysis import ir
from ....typesystem.types import LOGICAL, Type, is_vector_or_empty
from ..code import VECTORS, Code, Form, Unsupported, add_constant, format_call, format_list
from ..context import Context, Line
from ..conversion import convert, narrow_form, to_argument
from ..functions.calls import NO_CODE, Call, register
from ..indexing.keys import emit_extent
from ..indexing.ranges import emit_integer_limits, format_range_arguments
from ..names import mark_matlab
from ..operators import transpose
from ..planning.drawing_history import select_calls
from .artists import (
    create_artist,
    create_lines,
    format_cycle_color,
    get_axes_calls,
    get_count,
    get_free_name,
    is_seen_from_above,
    prepare_axes,
)
from .plot_styles import LineSpec, convert_line_spec, convert_line_style, split_properties
from .spatial_axes import AXES_3D

MAX_REPEATED_LENGTH = 32  # of a slice that is evaluated again for its length
_LINE_PLOTS = "plot semilogx semilogy loglog"
_CONSTRUCTORS = frozenset({"datetime", "duration", "categorical", "readtimetable", "timetable"})
_NON_NUMERIC_CLASSES = frozenset({"datetime", "duration", "categorical", "table", "cell", "string"})

type Data = list[tuple[ir.Expression, Code]]


class CoordinateGroup(NamedTuple):
    """The coordinates of one ``x, y, spec`` group, and its converted line spec."""

    data: Data
    spec: LineSpec | None = None


def format_flat(code: Code) -> str:
    code = narrow_form(code)
    if code.form in (Form.SCALAR, *VECTORS):
        return code.display or code.text
    return f'np.ravel({code}, order="F")'


def _find_same_length(cx: Context, node: ir.Expression) -> Code | None:
    """Return a variable in `node` that has as many elements as `node`, or None."""
    match node:
        case ir.Call(callee=ir.Builtin(name="cell2mat"), arguments=[ir.Variable() as cell]):
            if cx.prove(lambda x: x.content and x.content.is_scalar, cell):
                return cx.emit(cell)
    for x in ir.walk(node):
        if isinstance(x, ir.Variable) and (
            x is node
            or cx.prove(lambda a, b: a.element_count.is_equal_to(b.element_count), x, node)
        ):
            return cx.emit(x)
    return None


def _get_values_name(node: ir.Expression) -> str:
    """Return a name for the values of `node`, derived from its variable if it has exactly one."""
    while isinstance(node, ir.Subscript):
        node = node.base
    names = {x.name for x in ir.walk(node) if isinstance(x, ir.Variable)}
    return f"{names.pop()}_values" if len(names) == 1 else "values"


def _bind_values(call: Call, node: ir.Expression, y: Code) -> str:
    """Assign `y`, the code of the argument `node` of `call`, to a variable, and return its name."""
    name = _get_values_name(node)
    earlier = takewhile(lambda x: x is not node, call.node.arguments)
    count = sum(_get_values_name(x) == name for x in earlier if not isinstance(x, ir.Text))
    name = get_free_name(call, f"{name}{count + 1}" if count else name)
    call.cx.write(f"{name} = {y}")
    return name


def is_matrix(value_type: Type) -> bool:
    return value_type.matrix_shape is not None and min(x.low for x in value_type.matrix_shape) > 1


def to_flat(call: Call, node: ir.Expression, code: Code) -> Code | None:
    """Return `code` as a number or a 1-D array, or None if it may be a matrix."""
    code = narrow_form(code)
    if not (code.is_number or code.form is Form.ANY) or code.type.classes <= _NON_NUMERIC_CLASSES:
        raise Unsupported(f"{call.name} is given data that are not numbers.")
    if call.cx.prove(lambda x: x.classes == {"object"}, node):  # such as dates from a file
        if call.name not in _LINE_PLOTS.split():
            raise Unsupported(f"{call.name} is given data that are not numbers.")
        call.cx.program.has_date_axes = True
        if not call.cx.prove(is_vector_or_empty, node):
            return None
        return code.derive(format_call(mark_matlab("to_axis_values"), code), Form.ROW)
    has_constructor = not _CONSTRUCTORS.isdisjoint(call.cx.unit.module.mentioned_names)
    if has_constructor and not call.cx.prove(lambda x: x.is_numeric or x.classes == LOGICAL, node):
        raise Unsupported(f"{call.name} may be given dates or categories.")
    if code.form in (Form.SCALAR, *VECTORS):
        return code
    return convert(code, Form.ROW) if call.cx.prove(is_vector_or_empty, node) else None


def _emit_selection_length(cx: Context, node: ir.Expression) -> Code | None:
    """Return the element count of `node`, if it has a form such as ``A(k, :)`` or ``y(1:n)``."""
    if not isinstance(node, ir.Subscript) or node.has_braces:
        return None
    if not (isinstance(node.base, ir.Variable) and (base := cx.emit(node.base)).is_number):
        return None
    spans = [
        (position, x)
        for position, x in enumerate(node.arguments)
        if isinstance(x, ir.Colon | ir.Range) or not cx.prove(_is_scalar_index, x)
    ]
    match spans:
        case [(position, ir.Colon())] if base.form is Form.MATRIX:
            return emit_extent(base, position, len(node.arguments))
        case [(_, ir.Range(first=ir.Number(value=1), step=None) as indices)]:
            has_end = any(isinstance(x, ir.End) for x in ir.walk(indices))
            limits = None if has_end else emit_integer_limits(cx, indices)
            return limits[2] if limits and limits[2].is_pure else None
    return None


def _is_scalar_index(value_type: Type) -> bool:
    return value_type.is_scalar and value_type.is_numeric


def _format_positions(call: Call, node: ir.Expression, y: Code) -> str | None:
    """Return one-based x coordinates for `y`, or None if they would evaluate `y` again.

    `y` is the code of the argument `node` of `call`.
    """
    if y.form is Form.SCALAR:
        return "1"
    is_literal = y.display or not any(isinstance(x, ir.Variable) for x in ir.walk(node))
    if is_literal and (count := y.type.element_count.constant) is not None:
        return f"range(1, {int(count) + 1})"
    variable = _find_same_length(call.cx, node)
    if variable and variable.form is not Form.MATRIX and isinstance(node, ir.Variable):
        variable = y
    length = emit_extent(variable) if variable else _emit_selection_length(call.cx, node)
    return f"range(1, {add_constant(length, 1)})" if length else None


def _is_scalar(call: Call, node: ir.Expression, code: Code) -> bool:
    return code.form is Form.SCALAR or get_count(call, node) == 1


def list_vectors(call: Call, data: Data) -> list[Code] | None:
    """Return `data` as numbers or 1-D arrays, or None if it may hold several series.

    A scalar that is paired with a vector gives a series for each element.
    """
    flat = [code for item in data if (code := to_flat(call, *item))]
    if len(flat) < len(data):
        return None
    scalars = {_is_scalar(call, node, x) for (node, _), x in zip(data, flat, strict=True)}
    return flat if len(scalars) == 1 else None


def _format_abscissas(call: Call, node: ir.Expression, x: Code) -> str:
    """Return `x`, the code of `node`; an integer range is a `range`, as default positions are."""
    limits = emit_integer_limits(call.cx, node) if isinstance(node, ir.Range) else None
    if limits and x.form is not Form.SCALAR:
        return format_call("range", *format_range_arguments(*limits))
    return x.display or x.text


def format_vectors(call: Call, data: Data) -> list[str] | None:
    """Return the coordinates of a single series, or None if `data` may hold several."""
    if not (flat := list_vectors(call, data)):
        return None
    node, y = data[0][0], flat[0]
    if len(data) > 1:
        return [_format_abscissas(call, node, flat[0]), *(x.display or x.text for x in flat[1:])]
    if not (y.dtype.name == "INT" or call.cx.prove(lambda x: x.is_real, node)):
        return None
    if positions := _format_positions(call, node, y):
        return [positions, y.display or y.text]
    if isinstance(node, ir.Subscript) and "(" not in y.text and len(y.text) <= MAX_REPEATED_LENGTH:
        return [f"range(1, len({y}) + 1)", y.text]
    if sum(not x.is_pure for x in call.arguments) > 1:
        return None  # a variable would change the order of evaluation
    name = _bind_values(call, node, y)
    return [f"range(1, len({name}) + 1)", name]


def _format_columns(call: Call, data: Data) -> list[str] | None:
    """Return the coordinates in `data` for a matrix y, if the orientation of y is known."""
    (x_node, x), (y_node, y) = data[0], data[-1]
    if y.form is not Form.MATRIX or not call.cx.prove(is_matrix, y_node):
        return None
    if len(data) == 1:
        if not (y.is_pure and call.cx.prove(lambda y: y.is_real, y_node)):
            return None
        is_name = y.text.removesuffix(".T").isidentifier()
        name = y.text if is_name else _bind_values(call, y_node, y)
        return [f"range(1, len({name}) + 1)", name]
    if x.form is Form.MATRIX and call.cx.prove(is_matrix, x_node):
        return [x.text, y.text]
    flat = to_flat(call, x_node, x)
    if flat is None or flat.form is Form.SCALAR:
        return None
    types = call.cx.program.exact_types
    count, shape = types[x_node].element_count, types[y_node].matrix_shape
    if shape is None:
        return None
    fits_rows, fits_columns = (max(x.low, count.low) <= min(x.high, count.high) for x in shape)
    if fits_rows and fits_columns and not count.is_equal_to(shape[0]):
        return None
    return [_format_abscissas(call, x_node, flat), y.text if fits_rows else transpose(y).text]


def _format_points(call: Call, data: Data) -> list[str] | None:
    """Return a scalar and a vector in `data` as single rows, so that each point is a series."""
    flat = [code for item in data if (code := to_flat(call, *item))]
    if len(flat) != 2 or all(x.form is not Form.SCALAR for x in flat):
        return None
    return [format_list([x.display or x]) for x in flat]


def format_series(call: Call, data: Data) -> list[str]:
    """Return x and y from `data`, one line per column; x defaults to 1, 2, ... as in MATLAB."""
    return (
        format_vectors(call, data)
        or _format_columns(call, data)
        or _format_points(call, data)
        or [f"*{format_call(mark_matlab('get_series'), *(to_argument(x) for _, x in data))}"]
    )


def split_groups(
    call: Call, width: int = 2, flags: tuple[str, ...] = ()
) -> tuple[list[CoordinateGroup], list[Code]]:
    """Split the arguments of `call` into groups of `width` coordinates and name-value pairs.

    Arguments listed in `flags` are skipped.
    """
    items = [
        (node, code)
        for node, code in zip(call.node.arguments, call.arguments, strict=True)
        if (code.string or "").lower() not in flags
    ]
    leading_arguments, pairs = split_properties([code for _, code in items])
    groups: list[CoordinateGroup] = []
    for node, code in items[: len(leading_arguments)]:
        if code.form is Form.ARTISTS:
            raise Unsupported(f"{call.name} is given the axes to draw in.")
        if code.form is Form.TEXT or code.type.classes == {"char"}:
            spec = convert_line_spec(convert(code, Form.TEXT))
            if spec is None or not groups or groups[-1].spec:
                raise Unsupported(
                    f"The option {code} of {call.name} has no counterpart in matplotlib."
                )
            groups[-1] = groups[-1]._replace(spec=spec)
        elif groups and len(groups[-1].data) < width and not groups[-1].spec:
            groups[-1].data.append((node, code))
        else:
            groups.append(CoordinateGroup([(node, code)]))
    return groups, pairs


def get_single_group(
    call: Call, width: int = 2, flags: tuple[str, ...] = ()
) -> tuple[Data, LineSpec | None, list[Code]]:
    groups, pairs = split_groups(call, width, flags)
    if len(groups) != 1:
        raise Unsupported(f"These arguments of {call.name} have no counterpart in matplotlib.")
    return *groups[0], pairs


def format_each_series(
    call: Call, function: str, data: Data, *arguments: object, **keywords: object
) -> str:
    """Return the call of `function`, which takes one series, for each series in `data`."""
    if vectors := format_vectors(call, data):
        return format_call(function, *vectors, *arguments, **keywords)
    coordinates = format_call(mark_matlab("get_series"), *(to_argument(x) for _, x in data))
    return format_call(mark_matlab("plot_columns"), function, coordinates, *arguments, **keywords)


def _format_line_plot(call: Call, groups: list[CoordinateGroup], pairs: list[Code]) -> str:
    keywords = convert_line_style([x.spec for x in groups], pairs)
    arguments = [
        text
        for data, spec in groups
        for text in [*format_series(call, data), *([spec.text] if spec else [])]
    ]
    (data, spec), *others = groups
    if not others and (not spec or spec.string) and all(to_flat(call, *item) for item in data):
        keywords |= format_cycle_color(call)
    # With ``hold`` on, MATLAB keeps the scales of the axes.
    has_scales = select_calls(get_axes_calls(call).before, call.name)
    name = "plot" if call.node in call.cx.program.held_plots and not has_scales else call.name
    return format_call(f"plt.{name}", *arguments, **keywords)


def _join_plots(call: Call, texts: list[str], groups: list[CoordinateGroup]) -> Code:
    """Return the code of `call`, whose `groups` are drawn by the matplotlib calls in `texts`."""
    if not call.result_count:
        return create_artist(call, *texts)
    is_single = len(groups) == 1 and list_vectors(call, groups[0].data) is not None
    return create_lines(call, " + ".join(texts), is_single)


@register(_LINE_PLOTS)
def emit_line_plot(call: Call) -> Code:
    groups, pairs = split_groups(call)
    # Keyword arguments apply to every group of a call.
    has_own_keywords = any(x.spec and x.spec.keywords for x in groups)
    batches = [[x] for x in groups] if has_own_keywords else [groups]
    return _join_plots(call, [_format_line_plot(call, x, pairs) for x in batches], groups)


def _format_spatial_plot(call: Call, group: CoordinateGroup, pairs: list[Code]) -> str:
    (data, spec), function = group, f"{AXES_3D}.plot"
    keywords = convert_line_style([spec], pairs)
    arguments = [spec] if spec else []
    flat = [to_flat(call, *item) for item in data]
    has_only_markers = spec and spec.string and spec.marker != "none" and not spec.has_line
    if has_only_markers and all(flat) and not list_vectors(call, data):
        points = format_call("np.broadcast_arrays", *(format_flat(x) for x in flat if x))
        return format_call(function, f"*{points}", *arguments, **keywords)
    return format_each_series(call, function, data, *arguments, **keywords)


def _write_column_loop(call: Call, group: CoordinateGroup, pairs: list[Code]) -> bool:
    """Write a loop with a 3-D line for each column, if `group` has only matrices; return True."""
    data, spec = group
    if not all(x.form is Form.MATRIX and call.cx.prove(is_matrix, node) for node, x in data):
        return False
    names = [get_free_name(call, f"{axis}_column") for axis in "xyz"]
    columns = format_call("zip", *(transpose(x) for _, x in data), strict=True)
    keywords = convert_line_style([spec], pairs)
    text = format_call(f"{AXES_3D}.plot", *names, *([spec] if spec else []), **keywords)
    call.cx.program.has_figures = True
    prepare_axes(call)
    call.cx.write(f"for {', '.join(names)} in {columns}:")
    call.cx.lines.append(Line(text, call.cx.depth + 1))
    return True


@register("plot3")
def emit_spatial_plot(call: Call) -> Code:
    groups, pairs = split_groups(call, 3)
    if any(len(x.data) != 3 for x in groups):
        raise Unsupported("plot3 needs x, y and z.")
    is_simple = len(groups) == 1 and all(x.is_pure for x in pairs) and not call.result_count
    if is_simple and not is_seen_from_above(call) and _write_column_loop(call, groups[0], pairs):
        return NO_CODE
    return _join_plots(call, [_format_spatial_plot(call, x, pairs) for x in groups], groups)


@register("line")
def emit_line(call: Call) -> Code:
    data, _, pairs = get_single_group(call, 3)
    keywords = convert_line_style([], pairs)
    if len(data) == 3:
        text = format_each_series(call, f"{AXES_3D}.plot", data, **keywords)
    else:
        if all(to_flat(call, *item) for item in data):
            keywords = {"color": '"C0"'} | keywords  # ``line`` does not advance the color order
        text = format_call("plt.plot", *format_series(call, data), **keywords)
    return _join_plots(call, [text], [CoordinateGroup(data)])


@register("stairs")
def emit_stairs(call: Call) -> Code:
    data, spec, pairs = get_single_group(call)
    arguments = [*format_series(call, data), *([spec] if spec else [])]
    keywords = convert_line_style([spec], pairs)
    if all(to_flat(call, *item) for item in data):
        keywords |= format_cycle_color(call)
    return create_artist(call, format_call("plt.step", *arguments, where='"post"', **keywords))
