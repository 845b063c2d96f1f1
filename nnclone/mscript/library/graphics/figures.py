"""Figures, subplots and windows."""

import math
import re

from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.history import list_axes
from nnclone.mscript.graphics.model import derived_properties
from nnclone.mscript.graphics.model.colors import COLOR_ORDER
from nnclone.mscript.graphics.model.conversion import (
    match_choice,
    to_on_off,
    to_real_vector,
    to_text_lines,
)
from nnclone.mscript.graphics.model.node import (
    FULL_FIGURE,
    GridCell,
    ToolboxPlot,
    has_error_surface,
)
from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.model.properties import DEFAULTS
from nnclone.mscript.graphics.plot_arguments import (
    get_handle_result,
    parse_axes_argument,
    parse_property_pairs,
    split_leading_handle,
    split_target_axes,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import Value, describe_value, is_text, to_integer, to_text

MAX_SUBPLOTS = 2_500
RESET_EXEMPT = {"Number", "Position", "Units", "PaperPosition", "PaperUnits"}  # by clf reset
HIDDEN_FIGURE = {"Visible": "off", "HandleVisibility": "off"}


@builtin
def figure_(*arguments: Value, nargout: int) -> Value:
    remaining = list(arguments)
    if remaining and not is_text(remaining[0]) and type(remaining[0]) is not dict:
        first = remaining.pop(0)
        figure = get_figure_manager().find_object(first)
        if figure is None:
            number = to_integer(first, "The figure number")
            if not 1 <= number < 2**31:
                raise ValueError(f"The figure number is {number}; expected 1 or more.")
            figure = get_figure_manager().find_figure(number) or get_figure_manager().create_figure(
                float(number)
            )
        if figure.kind != "figure":
            raise TypeError(f"figure takes a figure or its number, not a {describe_value(first)}.")
        figure = get_figure_manager().set_current(figure)
    else:
        figure = get_figure_manager().create_figure()
    return get_handle_result(nargout, [figure.update(parse_property_pairs(remaining, "figure"))])


@builtin
def gcf() -> Value:
    return get_figure_manager().get_current_figure()


@builtin
def gca(figure: Value = None) -> Value:
    return get_figure_manager().get_current_axes(
        figure and get_figure_manager().resolve_handles(figure)[0].find_ancestor("figure")
    )


@builtin
def groot() -> Value:
    return get_figure_manager().root


@builtin
def axes_(*arguments: Value, nargout: int) -> Value:
    node, remaining = split_leading_handle(arguments, "axes", "figure")
    if node is None or node.kind == "figure":
        node = get_figure_manager().create_axes(node or get_figure_manager().get_current_figure())
    return get_handle_result(
        nargout,
        [get_figure_manager().set_current(node.update(parse_property_pairs(remaining, "axes")))],
    )


@builtin
def close(*arguments: Value, nargout: int) -> Value:
    figures = get_figure_manager().figures
    targets = [] if arguments or not figures else [get_figure_manager().get_current_figure()]
    for argument in arguments:
        if not is_text(argument):
            targets += get_figure_manager().resolve_handles(argument, "The figure to close")
        elif (keyword := to_text(argument)).lower() == "all":
            targets += sorted(figures, key=GraphicsObject.as_double)
        elif keyword.isdecimal():
            targets += get_figure_manager().resolve_handles(float(keyword), "The figure to close")
        else:
            targets += [figure for figure in figures if figure.Name == keyword]
    for node in targets:
        if node.kind != "figure":
            raise TypeError(f"close takes figures, not a {node.kind}. Use delete.")
        node.delete()
    return 1.0 if nargout else None


@builtin
def clf(*arguments: Value, nargout: int) -> Value:
    handle_lists = [
        get_figure_manager().resolve_handles(x, "The figure") for x in arguments if not is_text(x)
    ]
    figures = (
        [node.find_ancestor("figure") for node in handle_lists[0]]
        if handle_lists
        else [get_figure_manager().get_current_figure()]
    )
    for figure in filter(None, figures):
        figure.clear(reset=False)
        if any(is_text(x) and match_choice(x, ["reset"], "clf's option") for x in arguments):
            defaults = vars(GraphicsObject("figure", get_figure_manager().root))
            vars(figure).update({k: defaults[k] for k in DEFAULTS["figure"].keys() - RESET_EXEMPT})
            figure.axes_defaults = {}
    return get_handle_result(nargout, figures)


@builtin
def cla(*arguments: Value) -> None:
    axes, remaining = split_target_axes(arguments)
    axes.clear(reset=bool(remaining and match_choice(remaining[0], ["reset"], "cla's option")))


@builtin
def newplot(*arguments: Value, nargout: int) -> Value:
    axes = parse_axes_argument("newplot", arguments)
    if axes.NextPlot != "add":
        axes.clear(reset=axes.NextPlot != "replacechildren")
    return get_handle_result(nargout, [axes])


@builtin
def hold(*arguments: Value) -> None:
    axes, remaining = split_target_axes(arguments)
    if remaining and is_text(remaining[0]) and to_text(remaining[0]).lower() == "all":
        remaining = ["on"]
    is_held = to_on_off(remaining[0], "hold") == "on" if remaining else not ishold(axes)
    axes.get_property_owner("NextPlot").NextPlot = "add" if is_held else "replace"


@builtin
def ishold(*arguments: Value) -> Value:
    return split_target_axes(arguments)[0].get_property_owner("NextPlot").NextPlot == "add"


def _create_grid_cell(row_count: int, column_count: int, indices: Value) -> GridCell:
    numbers = to_real_vector(indices, "The subplot index")
    if min(row_count, column_count) < 1 or row_count * column_count > MAX_SUBPLOTS:
        raise ValueError(
            f"A grid of {row_count}x{column_count} subplots; expected 1 to {MAX_SUBPLOTS}."
        )
    if not numbers.size or not ((numbers >= 1) & (numbers <= row_count * column_count)).all():
        description = " ".join(f"{number:g}" for number in numbers)
        raise IndexError(
            f"The subplot index is {description}; a {row_count}x{column_count} grid "
            f"has 1 to {row_count * column_count}."
        )
    row_indices, column_indices = divmod(numbers.round().astype(int) - 1, column_count)
    return GridCell(
        row_count,
        column_count,
        *(range(k.min(), k.max() + 1) for k in (row_indices, column_indices)),
    )


def _split_error_surface(axes: GraphicsObject) -> None:
    """Make the two panels of ``plotes`` in `axes` the subplots of a 1x2 grid, as in MATLAB.

    `axes` becomes the contour panel, which has the objects that the script has added.
    """
    plot, *markers = axes.toolbox_plots
    for index, panel in enumerate((get_figure_manager().create_axes(axes.parent), axes)):
        panel.cell = _create_grid_cell(1, 2, index + 1.0)
        panel.toolbox_plots = [ToolboxPlot(plot.name, plot.draw, panel_index=index), *markers]
    axes.mark_modified()


def _select_subplot(
    figure: GraphicsObject, cell: GridCell, replace: bool = False
) -> GraphicsObject:
    """Select and return the axes in `cell`. A new axes replaces any axes that it overlaps."""
    for axes in list_axes(figure):
        if axes.cell == FULL_FIGURE != cell and has_error_surface(axes):
            _split_error_surface(axes)
    for axes in list_axes(figure):
        if axes.cell == cell and not replace and not axes.left_axes:
            return get_figure_manager().set_current(axes)
    for axes in list_axes(figure):
        if axes.Position is None and axes.cell.overlaps(cell):
            axes.delete()
    return get_figure_manager().set_current(get_figure_manager().create_axes(figure, cell))


@builtin
def subplot(first: Value, *arguments: Value, nargout: int) -> Value:
    axes, remaining = split_leading_handle([first, *arguments], "axes")
    if axes is None and is_text(first) and to_text(first).lower().startswith("pos"):
        axes = get_figure_manager().create_axes(get_figure_manager().get_current_figure())
    elif axes is None:
        if len(remaining) < 3 or is_text(remaining[1]):
            digits = to_text(first) if is_text(first) else str(to_integer(first, "The subplot"))
            if not re.fullmatch(r"\d{3}", digits):
                raise ValueError(f"subplot takes rows, columns and a number, not {digits}.")
            remaining[:1] = map(float, digits)
        counts = (to_integer(float(n) if is_text(n) else n, "The grid size") for n in remaining[:2])
        cell = _create_grid_cell(
            next(counts),
            next(counts),
            float(remaining[2]) if is_text(remaining[2]) else remaining[2],
        )
        keyword = (
            to_text(remaining.pop(3)) if len(remaining) % 2 == 0 and is_text(remaining[3]) else ""
        )
        axes, remaining = (
            _select_subplot(get_figure_manager().get_current_figure(), cell, keyword == "replace"),
            remaining[3:],
        )
    return get_handle_result(
        nargout,
        [get_figure_manager().set_current(axes.update(parse_property_pairs(remaining, "subplot")))],
    )


@builtin
def tiledlayout(*arguments: Value, nargout: int) -> Value:
    figure, remaining = split_leading_handle(arguments, "figure")
    figure = figure or get_figure_manager().get_current_figure()
    figure.clear(reset=False)
    layout = figure.add("tiledlayout", arrangement="flow")
    if len(remaining) > 1 and not is_text(remaining[0]):
        layout.GridSize, layout.arrangement = (
            (float(to_integer(remaining.pop(0))), float(to_integer(remaining.pop(0)))),
            "",
        )
    elif len(remaining) % 2:
        layout.arrangement = match_choice(
            remaining.pop(0), ["flow", "vertical", "horizontal"], "The layout"
        )
    return get_handle_result(
        nargout, [layout.update(parse_property_pairs(remaining, "tiledlayout"))]
    )


def _reflow_tiles(layout: GraphicsObject, tiles: list[GraphicsObject]) -> None:
    tile_count = len(tiles) + 1
    column_count = {"vertical": 1, "horizontal": tile_count}.get(
        layout.arrangement, math.isqrt(tile_count + 1)
    )
    row_count = math.ceil(tile_count / column_count)
    layout.GridSize = float(row_count), float(column_count)
    for k, axes in enumerate(tiles, 1):
        axes.cell = _create_grid_cell(row_count, column_count, float(k))


@builtin
def nexttile(*arguments: Value, nargout: int) -> Value:
    layout, remaining = split_leading_handle(arguments, "tiledlayout")
    figure = layout.parent if layout else get_figure_manager().get_current_figure()
    layouts = [child for child in figure.children if child.kind == "tiledlayout"]
    layout = layout or (layouts[0] if layouts else tiledlayout(nargout=1))
    tiles = [axes for axes in list_axes(figure) if not axes.left_axes]
    arguments_by_length = {len(to_real_vector(x)): to_real_vector(x) for x in remaining}
    if layout.arrangement and 1 not in arguments_by_length:
        _reflow_tiles(layout, tiles)
    row_count, column_count = map(int, layout.GridSize)
    extra_rows, extra_columns = (
        arguments_by_length[2] - 1
        if 2 in arguments_by_length and not layout.arrangement
        else (0, 0)
    )
    for first in arguments_by_length.get(1, range(1, row_count * column_count + 1)):
        last = first + extra_rows * column_count + extra_columns
        if (
            first - 1
        ) % column_count + extra_columns < column_count and last <= row_count * column_count:
            cell = _create_grid_cell(
                row_count, column_count, to_real_vector(float(first)) + [[0, last - first]]
            )
            if 1 in arguments_by_length or not any(axes.cell.overlaps(cell) for axes in tiles):
                return get_handle_result(nargout, [_select_subplot(figure, cell)])
    raise IndexError(f"The {row_count}x{column_count} layout has no free cells for this tile.")


def get_right_axes(axes: GraphicsObject) -> GraphicsObject:
    """Return the right axes, which shares the x axis of `axes`, creating it on first use."""
    left, *others = axes.get_sides()
    if others:
        return others[0]
    right = left.parent.add("axes", cell=left.cell, left_axes=left, YAxisLocation="right")
    for side, color in ((left, COLOR_ORDER[0]), (right, COLOR_ORDER[1])):
        side.ColorOrder, side.YColor = color[None], tuple(color.tolist())
    return right


@builtin
def yyaxis(*arguments: Value) -> None:
    axes, remaining = split_target_axes(arguments)
    side = match_choice(remaining[0] if remaining else "", ["left", "right"], "yyaxis")
    right = get_right_axes(axes)
    get_figure_manager().set_current(right if side == "right" else right.get_sides()[0])


@builtin
def linkaxes(axes: Value, dimensions: Value = "xy") -> None:
    """Set the limits of `axes` to their union, and propagate later changes among them."""
    linked_nodes = get_figure_manager().resolve_handles(axes)
    keyword = match_choice(
        dimensions, ["x", "y", "z", "xy", "xz", "yz", "xyz", "off"], "linkaxes' option"
    )
    for node in linked_nodes:
        node.linked_axes = {}
    for name in [] if keyword == "off" else [f"{axis.upper()}Lim" for axis in keyword]:
        lower_limits, upper_limits = zip(
            *(
                derived_properties.get_property(node.get_property_owner(name), name)
                for node in linked_nodes
            ),
            strict=True,
        )
        group = [node.get_property_owner(name) for node in linked_nodes]
        for node in group:
            node.linked_axes = {**node.linked_axes, name: group}
        derived_properties.set_property(group[0], name, (min(lower_limits), max(upper_limits)))


@builtin
def drawnow(*options: Value) -> None:
    get_figure_manager().refresh()


shg = builtin(drawnow)
refresh = builtin(drawnow)


@builtin
def waitbar(*arguments: Value, nargout: int) -> Value:
    """Return the handle of a hidden figure, which a script can update and close."""
    bars = [figure for figure in get_figure_manager().figures if figure.Tag == "waitbar"]
    if not bars or (len(arguments) > 1 and is_text(arguments[1])):
        bars.append(get_figure_manager().root.add("figure", Tag="waitbar", **HIDDEN_FIGURE))
    return get_handle_result(nargout, bars[-1:])


@builtin
def msgbox(message: Value, title: Value = "", *style: Value, nargout: int) -> Value:
    """Print `title` and `message`. `style` is the window's icon and modality."""
    if is_text(title) and to_text(title) not in ("", "modal", "non-modal", "replace"):
        print(to_text(title))
    print(*to_text_lines(message), sep="\n")
    return get_handle_result(nargout, [get_figure_manager().root.add("figure", **HIDDEN_FIGURE)])


warndlg = builtin(msgbox)
errordlg = builtin(msgbox)
helpdlg = builtin(msgbox)


def _ignore_window_command(*arguments: Value) -> None:
    """Ignore `arguments`: matplotlib positions its windows, and has zoom and rotate controls."""


zoom = builtin(_ignore_window_command)
pan = builtin(_ignore_window_command)
rotate3d = builtin(_ignore_window_command)
datacursormode = builtin(_ignore_window_command)
movegui = builtin(_ignore_window_command)
orient = builtin(_ignore_window_command)
opengl = builtin(_ignore_window_command)
uiwait = builtin(_ignore_window_command)
uiresume = builtin(_ignore_window_command)
waitfor = builtin(_ignore_window_command)
plotedit = builtin(_ignore_window_command)
axtoolbar = builtin(_ignore_window_command)


def _set_camera(*arguments: Value) -> None:
    get_figure_manager().warn_unsupported("The camera's view angle")


camzoom = builtin(_set_camera)
camva = builtin(_set_camera)
