"""Titles, labels, legends and annotations."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.model import derived_properties
from nnclone.mscript.graphics.model.conversion import (
    match_choice,
    to_real_vector,
    to_text_lines,
)
from nnclone.mscript.graphics.model.objects import (
    GraphicsObject,
    create_handle_array,
    serial_numbers,
)
from nnclone.mscript.graphics.plot_arguments import (
    NUMERIC_LOCATIONS,
    get_handle_result,
    is_legend_property,
    parse_property_pairs,
    split_leading_handle,
)
from nnclone.mscript.semantics.options import split_at_text
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    OBJECTS,
    Value,
    as_array,
    get_elements,
    is_cell,
    is_text,
    to_text,
)

from .heatmaps import Chart

LABEL_OWNER_KINDS = ("axes", "legend", "colorbar", "tiledlayout")
LEGEND_COMMANDS = {"show": ("Visible", "on"), "hide": ("Visible", "off")}
LEGEND_COMMANDS |= {"boxon": ("Box", "on"), "boxoff": ("Box", "off")}
ANNOTATION_KINDS = {name: f"{name}shape" for name in ("line", "arrow", "textarrow", "textbox")}
ANNOTATION_KINDS |= {"doublearrow": "doubleendarrowshape"}
ANNOTATION_KINDS |= {"rectangle": "rectangleshape", "ellipse": "ellipseshape"}


def _create_label_function(name: str) -> Callable[..., Value]:
    def set_label(first: Value, *arguments: Value, nargout: int) -> Value:
        if arguments and isinstance(first, Chart):
            first = first.axes
        owner, remaining = (
            split_leading_handle([first, *arguments], *LABEL_OWNER_KINDS)
            if arguments
            else (None, [first])
        )
        owner = owner or get_figure_manager().get_current_axes()
        string, remaining = remaining[0], remaining[1:]
        if name == "Title" and len(remaining) % 2 and type(remaining[0]) is not dict:
            owner.with_field("Subtitle", remaining.pop(0))
        text = owner.get_field(name).update(
            [("String", string), *parse_property_pairs(remaining, name.lower())]
        )
        return get_handle_result(nargout, [text])

    return set_label


title = builtin(_create_label_function("Title"))
subtitle = builtin(_create_label_function("Subtitle"))
xlabel = builtin(_create_label_function("XLabel"))
ylabel = builtin(_create_label_function("YLabel"))
zlabel = builtin(_create_label_function("ZLabel"))


@builtin
def sgtitle(first: Value, *arguments: Value, nargout: int) -> Value:
    figure, remaining = split_leading_handle([first, *arguments], "figure")
    text = (figure or get_figure_manager().get_current_figure()).get_label("Title")
    text.update([("String", remaining[0]), *parse_property_pairs(remaining[1:], "sgtitle")])
    return get_handle_result(nargout, [text])


suptitle = builtin(sgtitle)


@builtin
def text_(*arguments: Value, nargout: int) -> Value:
    axes, remaining = split_leading_handle(arguments, "axes")
    axes = axes or get_figure_manager().get_current_axes()
    coordinate_count = 0
    while (
        coordinate_count < min(len(remaining), 3)
        and as_array(remaining[coordinate_count]).dtype.kind in "fiub"
    ):
        coordinate_count += 1
    if coordinate_count == 0:
        node = axes.add("text", Position=(0.0, 0.0, 0.0))
        return get_handle_result(nargout, [node.update(parse_property_pairs(remaining, "text"))])
    if coordinate_count < 2 or coordinate_count == len(remaining):
        raise TypeError("text takes x, y and then the text. Use num2str to write a number.")
    positions = [to_real_vector(x, "The text's position") for x in remaining[:coordinate_count]]
    string, pairs = (
        remaining[coordinate_count],
        parse_property_pairs(remaining[coordinate_count + 1 :], "text"),
    )
    labels = get_elements(string) if is_cell(string) else to_text_lines(string)
    lengths = {len(position) for position in positions}
    if len(lengths - {1}) > 1:
        raise ValueError(
            f"text got {' and '.join(map(str, lengths))} coordinates; they must match."
        )
    points = np.transpose(np.broadcast_arrays(*positions))
    if len(points) == 1 or len(labels) != len(points):
        labels = [string] * len(points)
    nodes = [
        axes.add("text", Position=(*point.tolist(), 0.0)[:3]).update([("String", label), *pairs])
        for point, label in zip(points, labels, strict=True)
    ]
    return get_handle_result(nargout, nodes)


@builtin
def gtext(string: Value, *arguments: Value, nargout: int) -> Value:
    """Add `string` at the left of the axes, below earlier text, since there is no mouse input."""
    previous_count = sum(
        getattr(c, "Units", "") == "normalized"
        for c in get_figure_manager().get_current_axes().children
    )
    position = 0.04, 0.94 - 0.07 * (previous_count % 13)
    return text_(*position, string, "Units", "normalized", *arguments, nargout=nargout)


def _parse_legend_arguments(remaining: list[Value]) -> tuple[list[str], list[tuple[str, Value]]]:
    labels: list[str] = []
    while remaining and not is_legend_property(remaining[0], remaining[1:]):
        argument = remaining.pop(0)
        if as_array(argument).dtype.kind != "f" or not as_array(argument).size:
            labels += to_text_lines(argument) if not is_text(argument) else [to_text(argument)]
        elif type(argument) is not float:
            remaining[:0] = ["Position", argument]
        elif argument in range(-1, 5):
            remaining[:0] = ["Location", NUMERIC_LOCATIONS[int(argument) + 1]]
        else:
            raise TypeError(f"legend takes text, not the number {argument:g}. Use num2str.")
    return labels, parse_property_pairs(remaining, "legend")


def _update_legend(
    axes: GraphicsObject, selected_objects: list[GraphicsObject] | None, labels: list[str]
) -> GraphicsObject:
    node = axes.Legend = axes.Legend or GraphicsObject("legend", axes)
    if labels or selected_objects is not None or "entries" not in vars(node):
        candidates = (
            derived_properties.iter_legend_candidates(axes)
            if selected_objects is None
            else selected_objects
        )
        node.entries = list(islice(candidates, len(labels) or None))
        node.last_known_serial_number = next(serial_numbers)
        if len(labels) > len(node.entries):
            get_builtin("warning")("Ignoring extra legend entries.", nargout=0)
        for k, entry in enumerate(node.entries):
            entry.DisplayName = labels[k] if labels else entry.DisplayName or f"data{k + 1}"
    return node


@builtin
def legend(*arguments: Value, nargout: int) -> Value:
    axes, remaining = split_leading_handle(arguments, "axes", "legend")
    selected_objects = None
    if remaining and (
        as_array(remaining[0]).dtype == OBJECTS or as_array(remaining[0]).dtype.kind == "f"
    ):
        selected_objects = get_figure_manager().resolve_handles(
            remaining.pop(0), "legend's first argument"
        )
        if not all("DisplayName" in vars(entry) for entry in selected_objects):
            raise TypeError(
                "legend takes handles of plotted objects, such as lines, bars or patches."
            )
        axes = axes or (selected_objects[0].parent if selected_objects else None)
    axes = (axes or get_figure_manager().get_current_axes()).find_ancestor("axes").get_sides()[0]
    command = to_text(remaining[0]).lower() if len(remaining) == 1 and is_text(remaining[0]) else ""
    if command == "off" or (command == "toggle" and axes.Legend):
        axes.Legend = None
        axes.mark_modified()
        return EMPTY if nargout else None
    if command in (*LEGEND_COMMANDS, "toggle"):
        remaining = list(LEGEND_COMMANDS.get(command, ()))
    labels, pairs = _parse_legend_arguments(remaining)
    node = _update_legend(axes, selected_objects, labels).update(pairs)
    axes.mark_modified()
    if nargout > 1:
        return node, EMPTY, create_handle_array(node.entries), node.get_field("String")
    return get_handle_result(nargout, [node])


@builtin
def annotation(first: Value, *arguments: Value, nargout: int) -> Value:
    figure, remaining = split_leading_handle([first, *arguments], "figure")
    kind = ANNOTATION_KINDS[
        match_choice(remaining[0], list(ANNOTATION_KINDS), "The annotation's type")
    ]
    positions, pairs = split_at_text(remaining[1:])
    node = (figure or get_figure_manager().get_current_figure()).add(kind)
    names = ["X", "Y"] if "X" in vars(node) else ["Position"]
    node.update([*zip(names, positions, strict=False), *parse_property_pairs(pairs, "annotation")])
    return get_handle_result(nargout, [node])
