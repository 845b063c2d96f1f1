"""Colormaps, color limits and colorbars."""

from ....analysis import ir
from ....signatures.traits import Effect
from ....typesystem.types import Type
from ..code import Code, Form, Unsupported, format_call
from ..conversion import convert, to_argument
from ..functions.calls import NO_CODE, Call, register
from ..names import mark_import, mark_matlab
from ..planning.drawing_history import select_calls
from .artists import (
    COLORED_PLOTS,
    create_artist,
    get_axes_calls,
    get_figure_calls,
)
from .plots import format_flat
from .rulers import get_word

_SHARED_COLORMAPS = "jet hsv hot cool spring summer autumn winter gray bone copper pink turbo"
_COLORMAPS = {name: name for name in _SHARED_COLORMAPS.split()}
_COLORMAPS |= {"parula": "viridis", "default": "viridis"}


def _get_colormap_name(node: ir.Expression) -> str | None:
    """Return matplotlib's name for the colormap that `node` evaluates to."""
    if isinstance(node, ir.Text):
        return _COLORMAPS.get(node.value.lower())
    if not isinstance(node, ir.Call):
        return None
    name = ir.get_builtin_name(node)
    if name in ("colormap", "flipud") and len(node.arguments) == 1:
        inner = _get_colormap_name(node.arguments[0])
        return inner and inner + "_r" * (name == "flipud")
    has_many_colors = all(isinstance(x, ir.Number) and x.value >= 64 for x in node.arguments)
    return _COLORMAPS.get(name or "") if has_many_colors else None


def _find_constant_colormap(call: Call) -> str | None:
    """Return the colormap of the figure of `call`, if all its ``colormap`` calls agree."""
    calls = select_calls(
        [*(neighbors := get_figure_calls(call)).before, *neighbors.after], "colormap"
    )
    names = set(map(_get_colormap_name, [*calls, *[call.node] * (call.name == "colormap")]))
    return names.pop() if len(names) == 1 else None


def _is_unchanged(call: Call, value: ir.Expression, plot: ir.Call) -> bool:
    """Return whether `value`, an argument in the unit of `call`, is the same when `plot` runs."""
    names = {x.name for x in ir.walk(value) if isinstance(x, ir.Variable)}
    root = call.cx.unit.block.statements
    for body in [root, *(x.body for x in ir.walk(root) if hasattr(x, "body"))]:
        indices = [
            index
            for index, x in enumerate(body if isinstance(body, list) else [])
            if isinstance(x, ir.Evaluate | ir.Assign)
            if x.value is plot or value in getattr(x.value, "arguments", ())
        ]
        if len(indices) == 2:
            nodes = ir.walk(body[indices[0] : indices[1] + 1])
            return not any(
                ir.get_effects(x) & Effect.LOADS_VARIABLES
                or names.intersection(map(ir.get_target_name, ir.get_targets(x)))
                for x in nodes
            )
    return False


def find_color_table(call: Call) -> Code | None:
    """Return the RGB rows that all plots in the figure of `call` can receive as their ``cmap``."""
    neighbors = get_figure_calls(call)
    calls = [*neighbors.before, call.node, *neighbors.after]
    match list(set(select_calls(calls, "colormap"))):
        case [ir.Call(arguments=[ir.Variable() | ir.Concatenation() as table])]:
            plots = set(select_calls(calls, COLORED_PLOTS))
        case _:
            return None
    if not plots or select_calls(list(plots), "imshow"):
        return None
    if not all(_is_unchanged(call, table, plot) for plot in plots):
        return None
    code = call.cx.emit(table)
    return convert(code, Form.MATRIX) if code.is_number and code.is_pure else None


def format_colormap(call: Call, default: str | None = None) -> dict[str, str]:
    """Return the ``cmap`` argument for the plot `call`."""
    if table := find_color_table(call):
        function = mark_import("matplotlib.colors", "ListedColormap")
        return {"cmap": format_call(function, table.display or table)}
    name = _find_constant_colormap(call)
    if call.name == "imshow" and not select_calls(get_figure_calls(call).after, "colormap"):
        name = None  # it replaces the colormap
    name = name or default
    return {"cmap": f'"{name}"'} if name else {}


def get_first_color_index(pixel_type: Type) -> int:
    return 1 if "double" in pixel_type.classes else 0


@register("colormap")
def emit_colormap(call: Call) -> Code | None:
    if len(call.node.arguments) != 1 or call.result_count:
        return None
    if _find_constant_colormap(call) or find_color_table(call):
        return NO_CODE  # the plots have it as their `cmap`
    later = select_calls(get_figure_calls(call).after, f"{COLORED_PLOTS} colormap")
    if later and ir.get_builtin_name(later[-1]) != "colormap":
        raise Unsupported("A computed colormap is set before the plot that uses it.")
    name = _get_colormap_name(call.node)
    colors = f'"{name}"' if name else to_argument(call.arguments[0])
    statements = [format_call(mark_matlab("set_colors"), colors)]
    for image in set(select_calls(get_figure_calls(call).before, "image")):
        if name or image not in get_axes_calls(call).before or not call.arguments[0].is_pure:
            raise Unsupported("image indexes a colormap whose length is not known.")
        first = get_first_color_index(call.cx.types[image.arguments[-1]])
        statements[1:] = [f"plt.clim({first}, len({colors}){' + 1' if first else ''})"]
    return create_artist(call, *statements)


@register(f"{_SHARED_COLORMAPS} parula lines")
def emit_color_table(call: Call) -> Code | None:
    if len(call.arguments) > 1:
        return None
    text = format_call(
        mark_matlab("get_colors"), f'"{call.name}"', *map(to_argument, call.arguments)
    )
    return call.create(text, Form.MATRIX)


def _require_mappable(call: Call) -> None:
    charts = select_calls(get_axes_calls(call).before, COLORED_PLOTS)
    if not any(ir.get_builtin_name(x) != "scatter" or len(x.arguments) > 3 for x in charts):
        raise Unsupported(f"{call.name} does not follow a plot that uses the colormap.")


@register("colorbar")
def emit_colorbar(call: Call) -> Code | None:
    locations = {"": None, "eastoutside": None, "vert": None, "horiz": '"bottom"'}
    locations |= {"southoutside": '"bottom"', "northoutside": '"top"', "westoutside": '"left"'}
    word = get_word(call)
    if word is None or (word := word.removeprefix("location ")) not in locations:
        return None
    _require_mappable(call)
    return create_artist(call, format_call("plt.colorbar", location=locations[word]))


@register("caxis clim")
def emit_color_limits(call: Call) -> Code | None:
    if len(call.arguments) != 1 or not call.arguments[0].is_number or call.result_count:
        return None
    _require_mappable(call)
    return create_artist(call, f"plt.clim({format_flat(call.arguments[0])})")
