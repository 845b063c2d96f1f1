"""Utilities shared by the graphics rules: the current axes' state and the code of new artists."""

import math

from ....analysis import ir
from ....graphics.plot_arguments import parse_line_spec
from ..code import Code, Form, Unsupported
from ..functions.calls import Call
from ..names import mark_matlab
from ..planning.drawing_history import Neighbors, select_calls
from ..planning.hold_state import REPLACING, WHOLE_FIGURE
from ..planning.usage import find_parents
from ..planning.webs import Web
from .spatial_axes import AXES_3D

MAX_CLEARING_COUNT = 200  # in a longer loop, ``newplot`` replaces the slower ``plt.cla``
SURFACE_PLOTS = "mesh meshc surf surfc surfl"
SPATIAL_PLOTS = f"plot3 scatter3 ezmesh ezsurf fmesh fsurf {SURFACE_PLOTS}"
COLORED_PLOTS = f"image imagesc imshow pcolor contour contourf scatter scatter3 {SURFACE_PLOTS}"
_SPATIAL_TOOLBOX_PLOTS = "plotpv plotvec plotsom plotes"  # they may be 3-D
# ``plt.cla`` keeps the projection, aspect ratio, colorbar or other panels that these set.
_PERSISTENT_CALLS = "imshow pie colorbar heatmap confusionchart daspect pbaspect"
_PERSISTENT_CALLS += " " + " ".join(WHOLE_FIGURE)
_COLOR_CYCLES = (
    "plot semilogx semilogy loglog stairs errorbar",
    "bar barh area histogram",
    "scatter",
    "stem",
)
TOP_VIEW = (
    f"{AXES_3D}.view_init(elev=90, azim=-90)",
    f'{AXES_3D}.set(proj_type="ortho", zticks=[])',
)


def get_count(call: Call, node: ir.Expression) -> int | None:
    """Return the element count of `node` for the script's current constants, or None if unknown."""
    counts = (table[node].element_count.constant for table in call.cx.iterate_tables())
    return next((int(x) for x in counts if x is not None), None)


def get_axes_calls(call: Call) -> Neighbors:
    return call.cx.program.axes_calls.get_neighbors(call.node)


def get_figure_calls(call: Call) -> Neighbors:
    return call.cx.program.figure_calls.get_neighbors(call.node)


def list_values(call: Call, node: ir.Variable) -> list[ir.Expression | None]:
    """Return the expressions that are assigned to `node` or to its parts; None for any other."""
    analysis = call.cx.unit.analysis
    webs = [web for web in analysis.webs if node in web.reads]
    statements = [x for web in webs for x in (*web.definitions, *(s for s, _ in web.mutations))]
    values = [x.value if isinstance(x, ir.Assign) else None for x in statements]
    return [*values, None] if any(web.is_parameter for web in webs) else values


def find_creators(call: Call, node: ir.Expression) -> set[str | None]:
    """Return the names of the functions that may have returned the handle `node`."""
    if isinstance(node, ir.Subscript):
        return find_creators(call, node.base)
    if not isinstance(node, ir.Variable):
        return {ir.get_builtin_name(node)}
    values = list_values(call, node)
    values = [x for x in values if not isinstance(x, ir.Concatenation)]
    return {ir.get_builtin_name(x) if x else None for x in values}


def list_words(node: ir.Call) -> list[str]:
    return [x.value.lower() for x in node.arguments if isinstance(x, ir.Text)]


def may_have_z_axis(call: Call) -> bool:
    """Return whether any call in the axes of `call` may make them 3-D."""
    calls = get_axes_calls(call)
    is_known = calls.before or calls.after
    return not is_known or calls.includes(f"{SPATIAL_PLOTS} {_SPATIAL_TOOLBOX_PLOTS} view line")


def is_spatial(call: Call) -> bool:
    """Return whether the current axes are 3-D when `call` runs."""
    earlier = select_calls(get_axes_calls(call).before, f"{SPATIAL_PLOTS} zlabel zlim")
    return bool(earlier) and may_have_z_axis(call)


def get_previous_line(call: Call) -> str:
    """Return the last emitted line, if it is in the same block as `call`, or else ``""``."""
    lines = call.cx.lines
    return lines[-1].text if lines and lines[-1].depth == call.cx.depth else ""


def _format_clearing(call: Call) -> str:
    earlier = get_figure_calls(call).before
    words = {word for node in select_calls(earlier, "axis") for word in list_words(node)}
    if select_calls(earlier, "yyaxis"):
        return f"{mark_matlab('newplot')}()"
    persistent_calls = select_calls([*earlier, call.node], SPATIAL_PLOTS)
    persistent_calls += select_calls(earlier, _PERSISTENT_CALLS)
    if call.name == "imshow":  # it sets the aspect ratio itself
        persistent_calls = [x for x in persistent_calls if ir.get_builtin_name(x) != "imshow"]
    if not (persistent_calls or words & {"equal", "square", "image"}):
        return "plt.cla()"
    return f"{mark_matlab('reset_axes')}()" if select_calls(earlier, "subplot") else "plt.clf()"


def may_replace_axes(call: Call) -> bool:
    """Return whether the port may replace an axes object, which invalidates its handle."""
    program = call.cx.program
    blocks = [unit.block.statements for unit in program.units.values()]
    calls = [x for x in ir.walk(blocks) if isinstance(x, ir.Call)]
    if select_calls(calls, SPATIAL_PLOTS) or program.cleared_plots is None:
        return True
    clearings = (_format_clearing(Call(call.cx, x, [])) for x in program.cleared_plots)
    return any(x != "plt.cla()" for x in clearings)


def _count_iterations(call: Call) -> float:
    """Return how often the loops around `call` run it, or infinity if that is not known."""
    counts = (isinstance(x, ir.For) and get_count(call, x.values) for x in call.cx.loops)
    return math.prod(count or math.inf for count in counts)


def _is_statement_call(call: Call) -> bool:
    """Return whether `call` is the only effect of its statement, as in ``h = [h plot(y)]``."""
    value = getattr(call.cx.statement, "value", None)
    items = (
        [x for row in value.rows for x in row] if isinstance(value, ir.Concatenation) else [value]
    )
    return [x for x in items if not isinstance(x, ir.Variable)] == [call.node]


def prepare_axes(call: Call) -> None:
    """Write the statement that clears the axes for `call`, if it replaces their contents."""
    cx, program = call.cx, call.cx.program
    if not _is_statement_call(call) or cx.lambda_parameters:
        raise Unsupported(f"{call.name} is called inside an expression.")
    if program.cleared_plots is None:
        if call.node not in program.held_plots:
            cx.write(f"{mark_matlab('newplot')}()")
    elif call.node in program.cleared_plots:
        clearing = _format_clearing(call)
        is_slow = clearing == "plt.cla()" and _count_iterations(call) > MAX_CLEARING_COUNT
        cx.write(f"{mark_matlab('newplot')}()" if is_slow else clearing)
    elif (
        call.name in SPATIAL_PLOTS.split()
        and call.node in program.sole_plots - program.plots_after_figure
    ):
        cx.write("plt.figure()")  # `bind_spatial_axes` adds the 3-D axes to it


def create_artist(call: Call, text: str, *following_statements: str) -> Code:
    """Return the code of the graphics call `text`, which `following_statements` complete."""
    call.cx.program.has_figures = True
    call.cx.program.label_characters.update(text, *following_statements)
    if call.name in REPLACING and (
        "figure=plt." not in text or call.cx.program.cleared_plots is None
    ):
        prepare_axes(call)
    if call.result_count > 1:
        raise Unsupported(f"{call.name} is asked for several results.")
    if call.name in SPATIAL_PLOTS.split() and is_seen_from_above(call):
        following_statements += TOP_VIEW
    if following_statements and call.result_count:
        web = _find_target_web(call)
        name = web.identifier if web else get_free_name(call, "artists")
        text, following_statements = f"{name} = {text}", (*following_statements, name)
    *statements, last = text, *following_statements
    for statement in statements:
        call.cx.write(statement)
    return Code(last, Form.ARTISTS, is_pure=False)


def _find_target_web(call: Call) -> Web | None:
    """Return the variable that the result of `call` is assigned to."""
    match call.cx.statement:
        case ir.Assign(target=ir.Variable(name=name), value=call.node) as statement:
            return call.cx.unit.analysis.get_defined(statement, name)
    return None


def _accepts_single_artist(parent: ir.Node | None) -> bool:
    if isinstance(parent, ir.Concatenation):
        return sum(map(len, parent.rows)) > 1
    return parent is not None and ir.get_builtin_name(parent) in ("set", "delete", "legend")


def _bind_single_artist(call: Call, is_single: bool) -> Web | None:
    """Return the variable that receives the result of `call`, if it can hold a bare artist.

    `is_single` is whether `call` creates exactly one artist.
    """
    if not (web := _find_target_web(call)):
        return None
    parents = find_parents(call.cx.unit.block.statements)
    is_single &= all(_accepts_single_artist(parents.get(x)) for x in web.reads)
    is_single &= len(web.definitions) == 1 and not (
        web.is_output or web.is_parameter or web.mutations
    )
    call.cx.program.has_changed |= web.is_single_artist != is_single
    web.is_single_artist = is_single
    return web if is_single else None


def create_series(call: Call, text: str, *following_statements: str) -> Code:
    """Return the code of `text`, a chart that returns one artist rather than a list."""
    is_listed = call.result_count and not _bind_single_artist(call, True)
    return create_artist(call, f"[{text}]" if is_listed else text, *following_statements)


def create_lines(call: Call, text: str, is_single: bool) -> Code:
    """Return the code of `text`, which returns a list of lines; of one line if `is_single`."""
    code = create_artist(call, text)
    if not (web := _bind_single_artist(call, is_single and code.text == text)):
        return code
    call.cx.write(f"({web.identifier},) = {code}")
    return Code(web.identifier, Form.ARTISTS)


def get_free_name(call: Call, name: str) -> str:
    module = call.cx.unit.module
    return f"_{name}" if name in module.variable_names or name in module.mentioned_names else name


def bind_temporary(call: Call, code: Code, name: str) -> Code:
    """Return `code`, or a new variable for it if it is long or cannot be evaluated twice."""
    if code.is_pure and len(code.display or code.text) <= 24:
        return code
    call.cx.write(f"{get_free_name(call, name)} = {code}")
    return code.derive(get_free_name(call, name), is_pure=True)


def _takes_next_color(node: ir.Call) -> bool:
    words = list_words(node)
    has_color = any("Color" in (parse_line_spec(word) or ()) for word in words)
    has_point_colors = (
        ir.get_builtin_name(node) == "scatter" and len(node.arguments) - len(words) > 3
    )
    return not (has_color or has_point_colors or {"color", "facecolor"} & set(words))


def _list_cycling_calls(call: Call) -> list[ir.Call]:
    """Return the calls before `call` in the same axes that advanced MATLAB's color order."""
    earlier = select_calls(get_axes_calls(call).before, " ".join(_COLOR_CYCLES))
    return list(filter(_takes_next_color, dict.fromkeys(earlier)))


def is_repeated(call: Call) -> bool:
    """Return whether `call` may run repeatedly in the same axes, adding to its earlier output."""
    return call.node in get_axes_calls(call).before


def get_next_color(call: Call) -> str:
    """Return the color-cycle entry for `call`, whose artists have no cycle in matplotlib."""
    return f'"C{sum(x is not call.node for x in _list_cycling_calls(call))}"'


def format_cycle_color(call: Call) -> dict[str, str]:
    """Return a ``color`` argument for `call` if matplotlib's separate cycles repeat a color."""
    cycle = next(x.split() for x in _COLOR_CYCLES if call.name in x.split())
    has_other_cycle = any(ir.get_builtin_name(x) not in cycle for x in _list_cycling_calls(call))
    if has_other_cycle and _takes_next_color(call.node) and not is_repeated(call):
        return {"color": get_next_color(call)}
    return {}


def is_seen_from_above(call: Call) -> bool:
    """Return whether `call` is the first 3-D plot in axes whose 2-D view ``hold`` keeps."""
    calls = get_axes_calls(call)
    limits = [x.arguments[0] for x in select_calls(calls.before, "axis") if x.arguments]
    return (
        call.node in call.cx.program.held_plots
        and all(x is call.node for x in select_calls(calls.before, SPATIAL_PLOTS))
        and not select_calls(calls.before, _SPATIAL_TOOLBOX_PLOTS)
        and not calls.includes("view")
        and all(get_count(call, x) != 6 or isinstance(x, ir.Text) for x in limits)
    )
