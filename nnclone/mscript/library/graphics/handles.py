"""Graphics handles and their properties."""

from collections.abc import Iterator

import numpy as np

from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.model.objects import (
    GraphicsObject,
    create_handle_array,
    serial_numbers,
)
from nnclone.mscript.graphics.plot_arguments import parse_property_pairs
from nnclone.mscript.semantics.options import parse_shape
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    Value,
    create_cell_array,
    create_object_array,
    get_elements,
    get_shape,
    is_cell,
    is_text,
    to_integer,
    to_text,
    to_texts,
)

from ...errors import MatlabError


@builtin
def set_(handles: Value, *arguments: Value) -> None:
    nodes, remaining = get_figure_manager().resolve_handles(handles), list(arguments)
    if len(remaining) >= 2 and is_cell(remaining[0]):
        names, table, remaining = to_texts(remaining[0]), remaining[1], remaining[2:]
        if not is_cell(table) or table.shape not in ((1, len(names)), (len(nodes), len(names))):
            raise ValueError("With a cell of names, set takes a cell with a row for each handle.")
        for k, node in enumerate(nodes):
            node.update(zip(names, table[k % len(table)], strict=True))
    for name, value in parse_property_pairs(remaining, "set"):
        for node in nodes:
            node.with_field(name, value)


@builtin
def get(handles: Value, name: Value = None) -> Value:
    nodes = get_figure_manager().resolve_handles(handles)
    if name is None:
        return {field: nodes[0].get_field(field) for field in nodes[0].get_field_names()}
    names = to_texts(name, "The property name")
    values = [node.get_field(field) for field in names for node in nodes]
    if len(values) <= 1 and not is_cell(name):
        return values[0] if values else EMPTY
    return create_cell_array(values, (len(nodes), len(names)))


def _is_valid_handle(item: Value, kind: str = "") -> bool:
    node = get_figure_manager().find_object(item)
    return node is not None and not node.deleted and kind in ("", node.kind)


@builtin
def isgraphics(handles: Value, kind: Value = "") -> Value:
    is_valid = [_is_valid_handle(item, to_text(kind).lower()) for item in get_elements(handles)]
    return np.array(is_valid, bool).reshape(get_shape(handles), order="F")


ishandle = builtin(isgraphics)
ishghandle = builtin(isgraphics)
isvalid = builtin(isgraphics)


@builtin
def gobjects(*sizes: Value) -> Value:
    placeholder, shape = (
        GraphicsObject("light", get_figure_manager().root, deleted=True),
        parse_shape(sizes),
    )
    return create_object_array([placeholder] * int(np.prod(shape)), shape)


def _iter_descendants(
    node: GraphicsObject, depth: float, include_hidden: bool
) -> Iterator[GraphicsObject]:
    """Yield `node` and its descendants to `depth` levels, the most recently added first."""
    yield node
    for _, decoration in node.iter_decorations() if depth else ():
        if include_hidden or decoration.kind != "text":
            yield from _iter_descendants(decoration, depth - 1, include_hidden)
    for child in node.children[::-1] if depth else ():
        if include_hidden or child.is_listed():
            yield from _iter_descendants(child, depth - 1, include_hidden)


def _matches_property(node: GraphicsObject, name: str, expected: Value) -> bool:
    try:
        if name.lower() == "-property":
            return node.get_field(to_text(expected)) is not None
        actual = node.get_field(name)
        if not is_text(actual) and is_text(expected):  # such as a color name
            expected = GraphicsObject(node.kind, node).with_field(name, expected).get_field(name)
    except MatlabError, ValueError, TypeError:
        return False
    if is_text(actual) and is_text(expected):
        return to_text(actual).lower() == to_text(expected).lower()
    return get_builtin("isequal")(actual, expected)


def _find_objects(arguments: tuple[Value, ...], include_hidden: bool) -> Value:
    remaining = [x for x in arguments if not (type(x) is str and x == "-and")]
    roots = (
        get_figure_manager().resolve_handles(remaining.pop(0))
        if remaining and not is_text(remaining[0])
        else [get_figure_manager().root]
    )
    depth, is_negated = np.inf, False
    alternatives: list[list[tuple[str, Value, bool]]] = [[]]
    while remaining:
        keyword = to_text(remaining.pop(0), "The property name")
        if keyword == "-or":
            alternatives.append([])
        elif keyword == "-not":
            is_negated = True
        elif keyword == "flat":
            depth = 0
        elif not remaining or keyword in ("-regexp", "-function", "-xor"):
            raise ValueError(
                f"findobj takes names with values, -and, -or and -not; not {keyword!r}."
            )
        elif keyword == "-depth":
            depth = to_integer(remaining.pop(0))
        else:
            alternatives[-1].append((keyword, remaining.pop(0), is_negated))
            is_negated = False
    return create_handle_array(
        [
            node
            for root in roots
            for node in _iter_descendants(root, depth, include_hidden)
            if any(
                all(_matches_property(node, n, v) != negate for n, v, negate in conditions)
                for conditions in alternatives
            )
        ]
    )


@builtin
def findobj(*arguments: Value) -> Value:
    return _find_objects(arguments, include_hidden=False)


@builtin
def findall(*arguments: Value) -> Value:
    return _find_objects(arguments, include_hidden=True)


@builtin
def allchild(handle: Value) -> Value:
    return create_handle_array(get_figure_manager().resolve_handles(handle)[0].children[::-1])


@builtin
def ancestor(handle: Value, kinds: Value) -> Value:
    node, names = get_figure_manager().resolve_handles(handle)[0], to_texts(kinds)
    while node is not None and node.kind not in map(str.lower, names):
        node = node.parent
    return node or EMPTY


@builtin
def uistack(handles: Value, direction: Value = "up", step_count: Value = 1.0) -> None:
    offsets = {
        "up": to_integer(step_count),
        "down": -to_integer(step_count),
        "top": 2**31,
        "bottom": -(2**31),
    }
    if to_text(direction) not in offsets:
        raise ValueError(f"uistack moves up, down, top or bottom, not {to_text(direction)!r}.")
    nodes, offset = set(get_figure_manager().resolve_handles(handles)), offsets[to_text(direction)]
    for parent in {node.parent for node in nodes}:
        # Each moved node passes `offset` of the others, so the moved nodes keep their order.
        ranks, fixed_count = {}, 0
        for child in parent.children:
            if child in nodes:
                ranks[child] = fixed_count + offset - 0.5
            else:
                ranks[child], fixed_count = fixed_count, fixed_count + 1
        parent.children = sorted(parent.children, key=ranks.__getitem__)
        parent.mark_modified()


def _copy_subtree(node: GraphicsObject, parent: GraphicsObject) -> GraphicsObject:
    node_copy = node.copy_snapshot(parent)
    node_copy.number, node_copy.children = (
        None,
        [_copy_subtree(child, node_copy) for child in node.children],
    )
    if node.kind == "axes" and node_copy.Legend:
        copies = dict(zip(node.children, node_copy.children, strict=True))
        node_copy.Legend.entries = [
            copies[entry] for entry in node.Legend.entries if entry in copies
        ]
        node_copy.Legend.last_known_serial_number = next(serial_numbers)
    return node_copy


@builtin
def copyobj(handles: Value, parent: Value) -> Value:
    target, nodes = (
        get_figure_manager().resolve_handles(parent)[0],
        get_figure_manager().resolve_handles(handles),
    )
    for node in nodes:
        if (
            node.parent is None
            or node.parent.kind != target.kind
            or node.kind in ("figure", "legend")
        ):
            raise ValueError(f"A {node.kind} cannot be copied into a {target.kind}.")
    return create_handle_array(
        [target.attach_child(_copy_subtree(node, target)) for node in nodes[::-1]][::-1]
    )


def _get_application_data(handle: Value) -> dict[str, Value]:
    return vars(get_figure_manager().resolve_handles(handle)[0]).setdefault("application_data", {})


@builtin
def setappdata(handle: Value, name: Value, value: Value) -> None:
    _get_application_data(handle)[to_text(name, "The name")] = value


getappdata = builtin(
    lambda handle, name: _get_application_data(handle).get(to_text(name, "The name"), EMPTY)
)
isappdata = builtin(lambda handle, name: to_text(name, "The name") in _get_application_data(handle))


@builtin
def fontsize(*arguments: Value) -> None:
    """Apply ``fontsize(14, 'points')`` to the current figure, or to a handle in `arguments`."""
    *handles, size, unit = [None, *arguments][-3:] if len(arguments) > 1 else (None, None, "")
    if not is_text(unit) or to_text(unit) != "points":
        raise ValueError("fontsize takes a size in points, as in fontsize(gcf, 14, 'points').")
    root = get_figure_manager().get_current_figure() if handles[0] is None else handles[0]
    set_(findall(root, "-property", "FontSize"), "FontSize", size)
