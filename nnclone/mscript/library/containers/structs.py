"""Structs."""

from collections.abc import Iterator, Sequence

import numpy as np

from nnclone.core.suggestions import format_suggestion
from nnclone.mscript.semantics.options import (
    pad_dimensions,
    parse_axis,
    to_column,
    to_integer_list,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    MatlabObject,
    Step,
    Value,
    as_array,
    create_cell_array,
    create_struct_array,
    describe_value,
    get_class,
    get_elements,
    get_field_names,
    get_shape,
    is_cell,
    is_string,
    is_text,
    normalize_value,
    to_text,
    to_texts,
)

from ..text.strings import map_to_array
from .cells import map_cells, require_cell


def _parse_field_name(x: Value) -> str:
    name = to_text(x, "A field's name")
    if not name.isidentifier():
        raise ValueError(
            f"{name!r} is not a valid field name: use letters, digits and underscores."
        )
    return name


@builtin
def struct(*pairs: Value) -> Value:
    if len(pairs) == 1 and isinstance(pairs[0], MatlabObject):
        return {name: pairs[0].get_field(name) for name in get_field_names(pairs[0])}
    if len(pairs) == 1:
        return pairs[0] if get_class(pairs[0]) == "struct" else create_struct_array([], (0, 0))
    if len(pairs) % 2:
        raise ValueError("struct takes pairs of a field's name and its value.")
    values = [x if is_cell(x) else create_cell_array([x]) for x in pairs[1::2]]
    shapes = {x.shape for x in values if x.size != 1}
    if len(shapes) > 1:
        raise ValueError(
            "struct's cell arguments differ in size. Write {c} to store a cell as one value."
        )
    fields = dict(zip(map(_parse_field_name, pairs[::2]), values, strict=True))
    array = np.empty(shapes.pop() if shapes else (1, 1), [(name, object) for name in fields])
    for name, value in fields.items():
        array[name] = value
    return array


@builtin
def fieldnames(s: Value) -> Value:
    return create_cell_array(get_field_names(s), (-1, 1))


fields = builtin(fieldnames)
properties = builtin(fieldnames)


@builtin
def isfield(s: Value, name: Value) -> Value:
    if type(s) is dict and type(name) is str:
        return name in s
    names = get_field_names(s) if get_class(s) == "struct" else []
    if is_cell(name):
        return np.vectorize(lambda x: is_text(x) and to_text(x) in names, [bool])(name)
    return map_to_array(name, names.__contains__) if is_text(name) or is_string(name) else False


@builtin
def isprop(x: Value, name: Value) -> Value:
    if not isinstance(x, MatlabObject):
        return False
    # The property names of graphics objects ignore letter case.
    if get_class(x).startswith(("matlab.graphics.", "matlab.ui.")):
        return to_text(name).lower() in map(str.lower, get_field_names(x))
    return to_text(name) in get_field_names(x)


def _select_fields(s: Value, names: Sequence[str]) -> Value:
    return (
        create_struct_array(get_elements(s), get_shape(s), names)
        if names
        else np.empty(get_shape(s), [])
    )


@builtin
def rmfield(s: Value, names: Value) -> Value:
    removed_names = to_texts(names)
    for name in set(removed_names) - set(get_field_names(s)):
        raise LookupError(
            f"There is no field {name!r}. {format_suggestion(name, get_field_names(s))}"
        )
    return _select_fields(s, [name for name in get_field_names(s) if name not in removed_names])


@builtin
def orderfields(s: Value, order: Value = None) -> Value:
    names = get_field_names(s)
    if order is None or get_class(order) in ("struct", "cell"):
        ordered_names = (
            sorted(names)
            if order is None
            else to_texts(order)
            if is_cell(order)
            else get_field_names(order)
        )
    else:
        ordered_names = [names[k - 1] for k in to_integer_list(order)]
    if sorted(ordered_names) != sorted(names):
        raise ValueError(f"The new order must list each field once: {', '.join(names)}.")
    return _select_fields(s, ordered_names), to_column(
        to_one_based([*map(names.index, ordered_names)])
    )


def _parse_path(steps: Sequence[Value]) -> Iterator[Step]:
    return (("()", tuple(get_elements(x))) if is_cell(x) else (".", to_text(x)) for x in steps)


@builtin
def getfield(s: Value, *steps: Value) -> Value:
    from nnclone.mscript.semantics.indexing import select

    for subscript_type, key in _parse_path(steps):
        if subscript_type == "()":
            s = normalize_value(select(s, key))
        elif isinstance(s, MatlabObject):
            s = s.get_field(key)
        elif key in get_field_names(s):
            s = get_elements(s)[0][key]
        else:
            raise LookupError(
                f"There is no field {key!r}. {format_suggestion(key, get_field_names(s))}"
            )
    return s


@builtin
def setfield(s: Value, first_step: Value, step_or_value: Value, *extra_arguments: Value) -> Value:
    from nnclone.mscript.semantics.assignment import assign_path

    *steps, value = first_step, step_or_value, *extra_arguments
    return assign_path(s, list(_parse_path(steps)), value)


@builtin
def struct2cell(s: Value) -> Value:
    names = get_field_names(s)
    values = (record[name] for record in get_elements(s) for name in names)
    return create_cell_array(values, (len(names), *get_shape(s)))


@builtin
def cell2struct(x: Value, names: Value, dim: Value = 1.0) -> Value:
    axis, labels = parse_axis(dim), [_parse_field_name(name.rstrip()) for name in to_texts(names)]
    values = np.moveaxis(pad_dimensions(require_cell(x, "cell2struct"), axis + 1), axis, 0)
    if len(values) != len(labels):
        raise ValueError(
            f"cell2struct got {len(labels)} names for a {describe_value(x)}, along {axis + 1}."
        )
    pairs = zip(labels, (pad_dimensions(value, 2) for value in values), strict=True)
    return struct(*(item for pair in pairs for item in pair))


@builtin
def structfun(function: Value, s: Value, *options: Value, nargout: int = 1) -> Value:
    results = map_cells(
        "structfun", function, [as_array(normalize_value(struct2cell(s)))], options, nargout
    )
    return results and tuple(cell2struct(x, fieldnames(s)) if is_cell(x) else x for x in results)
