"""Cell arrays, and applying a function to each element."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from nnclone.mscript.execution.vectorization import apply_vectorized
from nnclone.mscript.semantics.concatenation import concatenate
from nnclone.mscript.semantics.operators import align_dimensions
from nnclone.mscript.semantics.options import (
    is_vector,
    pad_dimensions,
    parse_named_options,
    parse_shape,
    to_integer_list,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    as_array,
    create_cell_array,
    create_padding,
    describe_value,
    format_size,
    get_class,
    get_elements,
    get_shape,
    is_cell,
    is_text,
    is_true,
    normalize_value,
    to_text,
)


def require_cell(x: Value, function: str) -> AnyArray:
    if not is_cell(x):
        raise TypeError(f"{function} got a {describe_value(x)}; expected a cell array.")
    return x


@builtin
def cell(*size: Value) -> Value:
    return create_padding(parse_shape(size) if size else (0, 0), object)


@builtin
def cell2mat(x: Value) -> Value:
    if not require_cell(x, "cell2mat").size:
        return EMPTY
    if {*map(type, x.flat)} == {float}:
        return x.astype(float)
    classes = {get_class(item) for item in x.flat if 0 not in get_shape(item)}
    if len(classes) > 1 or "cell" in classes:
        class_list = " and ".join(sorted(classes))
        raise TypeError(
            f"cell2mat needs contents of one class that are not cells, not {class_list}."
        )
    for axis in reversed(range(x.ndim)):
        rows = (concatenate(row.tolist(), axis) for row in x.reshape(-1, x.shape[-1]))
        x = np.fromiter(rows, object).reshape(x.shape[:-1])
    return x.item()


def _split_into_blocks(x: AnyArray, lengths: Sequence[Sequence[int]]) -> AnyArray:
    slices = [[slice(*bounds) for bounds in pairwise(np.cumsum([0, *n]))] for n in lengths]
    blocks = (x[index[::-1]] for index in product(*slices[::-1]))
    return create_cell_array(blocks, list(map(len, lengths)))


@builtin
def num2cell(x: Value, dims: Value = None) -> Value:
    if dims is None and not is_cell(x):
        return create_cell_array(get_elements(x), get_shape(x))
    array, unsplit_dimensions = (
        as_array(x),
        [] if dims is None else to_integer_list(dims, "A dimension"),
    )
    return _split_into_blocks(
        array, [[n] if k in unsplit_dimensions else [1] * n for k, n in enumerate(array.shape, 1)]
    )


@builtin
def mat2cell(x: Value, *sizes: Value) -> Value:
    array = pad_dimensions(as_array(x), len(sizes))
    lengths = [to_integer_list(n, "A size") for n in sizes] + [
        [n] for n in array.shape[len(sizes) :]
    ]
    if tuple(map(sum, lengths)) != array.shape:
        total_size = "x".join(str(sum(n)) for n in lengths)
        raise ValueError(
            f"The blocks add up to {total_size}, but the array is a {describe_value(x)}."
        )
    return _split_into_blocks(array, lengths)


def stack_scalar_results(function: str, results: Sequence[Value], shape: Sequence[int]) -> Value:
    """Concatenate 1x1 `results` of one class into an array of `shape`."""
    if {*map(type, results)} in ({float}, {bool}, set()):
        return np.array(results).reshape(shape, order="F")
    for k, result in enumerate(results, 1):
        if (
            get_shape(result) != (1, 1)
            or is_cell(result)
            or get_class(result) != get_class(results[0])
        ):
            raise ValueError(
                f"{function} needs 1x1 results of one class, but result {k} is a "
                f"{describe_value(result)}. Add 'UniformOutput', false to get a cell."
            )
    return as_array(concatenate(list(results), 1)).reshape(shape, order="F")


def map_cells(
    name: str, function: Value, arrays: Sequence[Value], pairs: Sequence[Value], nargout: int
) -> Value:
    """Apply `function` to corresponding elements of the equally sized cell `arrays`."""
    is_uniform, handler = parse_named_options(
        name, pairs, {"UniformOutput": True, "ErrorHandler": None}
    ).values()
    if len({x.shape for x in arrays}) != 1:
        sizes = " and ".join(format_size(x) for x in arrays) or "none"
        raise ValueError(f"{name} needs arrays of one size, but got {sizes}.")
    callback, results = resolve_function(function), []
    for index, items in enumerate(zip(*map(get_elements, arrays), strict=True), 1):
        try:
            result = callback(*items, nargout=nargout)
        except (ValueError, TypeError, LookupError) as error:
            if handler is None:
                raise
            error_info = {"identifier": getattr(error, "identifier", ""), "message": str(error)}
            result = resolve_function(handler)(
                error_info | {"index": float(index)}, *items, nargout=nargout
            )
        results.append(result if nargout > 1 else (result,))
    if results and results[0][0] is None:
        return None
    outputs = [[result[k] for result in results] for k in range(nargout or 1)]
    shape = arrays[0].shape
    return tuple(
        stack_scalar_results(name, x, shape) if is_true(is_uniform) else create_cell_array(x, shape)
        for x in outputs
    )


def _count_data_arguments(arguments: Sequence[Value]) -> int:
    """Count the `arguments` before the first option name. The first argument is always data."""
    for k, x in enumerate(arguments[1:-1], 1):
        text = to_text(x).lower() if is_text(x) else ""
        if len(text) > 1 and ("uniformoutput".startswith(text) or "errorhandler".startswith(text)):
            return k
    return len(arguments)


@builtin
def cellfun(function: Value, *arguments: Value, nargout: int = 1) -> Value:
    if is_text(function) and to_text(function) in ("size", "isclass") and len(arguments) == 2:
        cells, parameter = require_cell(arguments[0], "cellfun"), create_cell_array([arguments[1]])
        arguments = cells, np.broadcast_to(parameter, cells.shape)
    if is_text(function):
        function = {"isclass": "isa", "prodofsize": "numel"}.get(to_text(function), function)
    array_count = _count_data_arguments(arguments)
    arrays = [require_cell(x, "cellfun") for x in arguments[:array_count]]
    return map_cells("cellfun", function, arrays, arguments[array_count:], nargout)


@builtin
def arrayfun(function: Value, *arguments: Value, nargout: int = 1) -> Value:
    if nargout <= 1 and (result := apply_vectorized(function, arguments)) is not None:
        return result
    array_count = _count_data_arguments(arguments)
    return map_cells(
        "arrayfun",
        function,
        [*map(num2cell, arguments[:array_count])],
        arguments[array_count:],
        nargout,
    )


@builtin
def bsxfun(function: Value, a: Value, b: Value) -> Value:
    return resolve_function(function)(
        *map(normalize_value, np.broadcast_arrays(*align_dimensions(as_array(a), as_array(b))))
    )


@builtin
def celldisp(x: Value, name: Value = "ans") -> None:
    from nnclone.mscript.semantics.display import format_value

    for index in product(*map(range, require_cell(x, "celldisp").shape[::-1])):
        subscripts = [sum(index) + 1] if is_vector(x) else [k + 1 for k in index[::-1]]
        label, item = f"{to_text(name)}{{{','.join(map(str, subscripts))}}}", x[index[::-1]]
        if is_cell(item) and item.size:
            celldisp(item, label)
        else:
            print(f"\n{label} =\n")
            print(format_value(item))
