"""Functions that create and rearrange arrays."""

from dataclasses import replace

from ....analysis import ir
from ....typesystem.tables import is_table
from ....typesystem.types import DOUBLE
from ..code import (
    COMPARISON,
    VECTORS,
    Code,
    DType,
    Form,
    add_constant,
    create_integer,
    format_call,
    map_under_offset,
)
from ..containers import format_numbers
from ..context import PLACEHOLDER, MultipleResults
from ..conversion import (
    convert,
    narrow_form,
    restore_matrix,
    to_argument,
    to_arithmetic,
    to_array,
    to_int,
)
from ..indexing.keys import emit_extent, get_rank
from ..indexing.ranges import format_exact_linspace
from ..literals import EMPTY_MATRIX, is_null_literal
from ..names import mark_matlab, mark_toolbox
from ..operators import create_binary
from .calls import Call, EmittedCode, register

_FILL_VALUES = {"nan": "np.nan", "NaN": "np.nan", "inf": "np.inf", "Inf": "np.inf"}


def get_sizes(call: Call, start: int = 0) -> list[Code] | None:
    """Return the sizes requested by the arguments of `call` from index `start`, as ints."""
    nodes = call.node.arguments[start:]
    if nodes and call.cx.types[nodes[-1]].text == call.type.class_name == "double":
        nodes = nodes[:-1]
    match nodes:
        case [ir.Concatenation(rows=[items])]:
            nodes = items
        case [ir.Call(arguments=[measured]) as only] if ir.get_builtin_name(only) == "size":
            array = call.cx.emit(measured)
            if array.is_pure and (array.form in VECTORS or get_rank(array) == 2):
                return [emit_extent(array, axis, 2) for axis in range(2)]
    sizes = list(map(call.cx.emit, nodes))
    if not sizes or not all(x.form is Form.SCALAR and x.is_number for x in sizes):
        return None
    if len(sizes) == 1:
        if not sizes[0].is_pure:
            return None
        sizes *= 2
    while len(sizes) > 2 and sizes[-1].integer == 1:
        sizes.pop()
    if len(sizes) > 2 and sizes[-1].type.bounds.contains(1):
        return None
    are_valid = [
        not isinstance(n, ir.Binary | ir.Number | ir.Unary)
        or call.cx.prove(lambda x: x.bounds.low >= 0, n)
        for n in nodes
    ]
    clamp = (lambda x: x) if all(are_valid) else (lambda x: x.derive(f"max({x}, 0)"))
    return [x if x.integer is not None and x.integer >= 0 else clamp(to_int(x)) for x in sizes]


def format_shape(sizes: list[Code]) -> str:
    first = sizes[0].text.removesuffix("[0]")
    if len(sizes) == 2 and first.endswith(".shape") and sizes[1].text == f"{first}[1]":
        return first
    return f"({', '.join(map(str, sizes))})"


def create_filled(name: str, sizes: list[Code]) -> Code:
    """Return code for the array of `sizes` that the builtin `name`, such as ``zeros``, creates."""
    dtype = DType.BOOL if name in ("true", "false") else DType.FLOAT

    def create(shape: str, form: Form, matrix: Code | None = None) -> Code:
        function = {"true": "ones", "false": "zeros"}.get(name, name)
        text = format_call(f"np.{function}", shape, dtype="bool" if dtype is DType.BOOL else None)
        if name in _FILL_VALUES:
            text = format_call("np.full", shape, _FILL_VALUES[name])
        is_pure = all(x.is_pure for x in sizes)
        return Code(text, form, dtype, is_numpy=True, is_pure=is_pure, matrix=matrix)

    matrix = create(format_shape(sizes), Form.MATRIX)
    if len(sizes) == 2 and sizes[0].integer == 1:
        return create(sizes[1].text, Form.ROW, matrix)
    if len(sizes) == 2 and sizes[1].integer == 1:
        return create(sizes[0].text, Form.COLUMN, matrix)
    return matrix


def _is_one_element(call: Call, sizes: list[Code]) -> bool:
    """Return whether all `sizes` are 1 and can be omitted from the code of `call`.

    In a function, a variable size is kept, so that the variable does not become unused.
    """
    return all(
        x.integer == 1 or (x.type.constant == 1 and x.is_pure and not call.cx.unit.function)
        for x in sizes
    )


@register("zeros ones nan NaN inf Inf true false")
def emit_filled(call: Call) -> Code | None:
    sizes = get_sizes(call)
    if not call.arguments or (sizes and _is_one_element(call, sizes)):
        texts = {"zeros": "0.0", "ones": "1.0", "true": "True", "false": "False"} | _FILL_VALUES
        dtype = DType.BOOL if call.name in ("true", "false") else DType.FLOAT
        return call.create(texts[call.name], Form.SCALAR, dtype, is_numpy=False)
    return create_filled(call.name, sizes) if sizes else None


@register("eye")
def emit_identity(call: Call) -> Code | None:
    sizes = get_sizes(call)
    if not sizes:
        return None
    is_square = sizes[0].text == sizes[1].text and sizes[0].is_pure
    return call.create(format_call("np.eye", *sizes[is_square:]), Form.MATRIX)


@register("cell")
def emit_cell(call: Call) -> Code | None:
    if all(x.integer == 0 for x in call.arguments) and len(call.arguments) < 3:
        return Code("[]", Form.LIST)
    sizes = get_sizes(call)
    if sizes and len(sizes) == 2 and sizes[0].integer == 1:
        return Code(f"[{EMPTY_MATRIX}] * {sizes[1].wrap()}", Form.LIST, precedence=COMPARISON)
    return None


@register("rand randn randi")
def emit_random(call: Call) -> Code | None:
    start = int(call.name == "randi")
    arguments, sizes = call.arguments, call.arguments[start:]
    if len(arguments) < start or not all(x.is_number or x.form is Form.TEXT for x in arguments):
        return None
    function, dtype = mark_toolbox(call.name), DType.INT if start else DType.FLOAT
    if any(x.form is Form.TEXT for x in arguments):
        return None if call.result_count or start else Code(format_call(function, *arguments))
    if _is_one_element(call, sizes):
        text = format_call(function, *map(to_argument, arguments[:start]))
        return call.create(text, Form.SCALAR, dtype, is_numpy=False)
    if len(sizes) > 1 and not all(x.form is Form.SCALAR for x in sizes):
        return None
    if len(sizes) == 1 and sizes[0].form is Form.ROW and ".shape" not in sizes[0].text:
        arguments = [*arguments[:start], *(get_sizes(call, start) or sizes)]
    matrix = call.create(format_call(function, *map(to_argument, arguments)), Form.MATRIX, dtype)
    match arguments[start:]:
        case [Code(integer=1), length] | [length, Code(integer=1)]:
            text = format_call(function, *map(to_argument, arguments[:start]), size=length)
            form = Form.ROW if arguments[start].integer == 1 else Form.COLUMN
            return replace(matrix, flattened=call.create(text, form, dtype))
    return matrix


@register("randperm")
def emit_permutation(call: Call) -> Code | None:
    if not all(x.form is Form.SCALAR for x in call.arguments):
        return None
    text = format_call(mark_toolbox("randperm"), *call.arguments)
    return add_constant(call.create(text, Form.ROW, DType.INT), 1)


@register("rng")
def emit_seed(call: Call) -> Code | None:
    if call.result_count or not all(x.form in (Form.SCALAR, Form.TEXT) for x in call.arguments):
        return None
    return Code(format_call(mark_toolbox("rng"), *call.arguments)) if call.arguments else None


@register("reshape")
def emit_reshape(call: Call) -> Code | None:
    nodes = call.node.arguments[1:]
    if len(nodes) == 1 and isinstance(nodes[0], ir.Concatenation) and len(nodes[0].rows) == 1:
        nodes = nodes[0].rows[0]
    if len(nodes) == 1 and call.arguments[0].is_number and call.type.matrix_shape:
        x, shape = to_array(call.arguments[0]), call.cx.emit(nodes[0])
        if x.form is not Form.SCALAR and shape.form is Form.ROW and shape.dtype == DType.INT:
            text = format_call(f"{x.wrap()}.reshape", shape.display or shape, order='"F"')
            return x.derive(text, Form.MATRIX, is_pure=call.is_pure)
    if len(nodes) != 2 or not call.arguments[0].is_number:
        return None
    x, sizes = restore_matrix(to_array(call.arguments[0])), []
    for node, size in zip(nodes, map(call.cx.emit, nodes), strict=True):
        if not is_null_literal(node) and size.form is not Form.SCALAR:
            return None
        sizes.append(create_integer(-1) if is_null_literal(node) else to_int(size))
    x = convert(x, Form.MATRIX) if x.form is Form.SCALAR else x
    matrix = x.derive(format_call(f"{x.wrap()}.reshape", *sizes, order='"F"'), Form.MATRIX)
    if 1 not in (sizes[0].integer, sizes[1].integer):
        return matrix
    flat = x.text if x.form in VECTORS else f'{x.wrap()}.ravel(order="F")'
    form = Form.ROW if sizes[0].integer == 1 else Form.COLUMN
    return x.derive(
        flat,
        form,
        matrix=matrix,
        precedence=x.precedence if x.form in VECTORS else matrix.precedence,
    )


@register("repmat")
def emit_tiling(call: Call) -> Code | None:
    sizes = get_sizes(call, 1)
    if not sizes or len(sizes) != 2 or not call.arguments[0].is_number:
        return None
    x = to_array(call.arguments[0])
    if x.form is Form.MATRIX and get_rank(x) != 2:
        return None
    if x.form is Form.ROW and sizes[0].integer == 1:
        return call.create(format_call("np.tile", to_argument(x), sizes[1]), Form.ROW, x.dtype)
    text = format_call("np.tile", to_argument(x), format_shape(sizes))
    return call.create(text, Form.MATRIX, x.dtype)


@register("fliplr flipud flip")
def emit_flip(call: Call) -> Code | None:
    if len(call.arguments) != 1 or not call.arguments[0].is_number:
        return None
    x = to_array(call.arguments[0])
    if x.form is Form.MATRIX:
        return None if call.name == "flip" else x.derive(f"np.{call.name}({x})")
    if x.form is Form.SCALAR or call.name == ("flipud" if x.form is Form.ROW else "fliplr"):
        return x
    return map_under_offset(x, lambda base: base.derive(f"{base.wrap()}[::-1]"))


@register("diag")
def emit_diagonal(call: Call) -> Code | None:
    if len(call.arguments) != 1 or not call.arguments[0].is_number:
        return None
    x = narrow_form(call.arguments[0])
    if x.form in VECTORS:
        return call.create(f"np.diag({x.display or x})", Form.MATRIX, x.dtype)
    shape = x.type.matrix_shape
    is_matrix = x.form is Form.MATRIX and shape and min(size.low for size in shape) > 1
    return x.derive(f"np.diag({x})", Form.COLUMN) if is_matrix else None


@register("meshgrid ndgrid")
def emit_grid(call: Call) -> MultipleResults | None:
    vectors = [narrow_form(x) for x in call.arguments]
    vectors *= call.result_count if len(vectors) == 1 and vectors[0].is_pure else 1
    is_flat = len(vectors) == 2 or (
        len(vectors) == 3 and call.prove(lambda x: not x.may_be_scalar, -1)
    )
    if (
        call.result_count != len(vectors)
        or not is_flat
        or any(x.form not in VECTORS for x in vectors)
    ):
        return None
    text = format_call("np.meshgrid", *vectors, indexing='"ij"' if call.name == "ndgrid" else None)
    return MultipleResults(
        text, [Code(PLACEHOLDER, Form.MATRIX, x.dtype, is_numpy=True) for x in vectors]
    )


@register("horzcat vertcat")
def emit_concatenation_function(call: Call) -> Code | None:
    items = call.node.arguments
    rows = [items] if call.name == "horzcat" else [[x] for x in items]
    return call.cx.emit_equivalent(ir.Concatenation(call.node.offset, rows), call.node)


@register("sort")
def emit_sort(call: Call) -> EmittedCode | None:
    options = [x.string for x in call.arguments[1:]]
    if options not in ([], ["ascend"], ["descend"]):
        return None
    x = narrow_form(call.arguments[0])
    if x.form not in VECTORS or not x.type.is_real or (call.result_count > 1 and not x.is_pure):
        return None
    values = call.create(f"np.sort({x})", x.form, x.dtype)
    order = call.create(f'np.argsort({x}, kind="stable")', x.form, DType.INT)
    if options == ["descend"]:
        if call.result_count > 1 and (x.type.may_be_nan or DType.BOOL in x.dtype):
            return None
        values = values.derive(f"{values}[::-1]")
        order = order.derive(f'np.argsort(-{x.wrap()}, kind="stable")')
    return [values, add_constant(order, 1)] if call.result_count > 1 else values


@register("linspace")
def emit_linspace(call: Call) -> Code | None:
    """Return the code of a ``linspace`` call with scalar arguments.

    Use `nnclone.matlab` if NumPy's points may differ from MATLAB's in the last bit.
    """
    if len(call.arguments) < 2 or not all(x.form is Form.SCALAR for x in call.arguments):
        return None
    if spacing := format_exact_linspace("linspace", call.arguments, *call.arguments[:2]):
        return spacing
    text = format_call(mark_matlab("linspace"), *map(to_arithmetic, call.arguments))
    return call.create(text, Form.ANY if call.type.may_be_scalar else Form.ROW)


@register("strcmp isequal")
def emit_equality(call: Call) -> Code | None:
    if len(call.arguments) != 2:
        return None
    a, b = call.arguments
    if a.form is b.form is Form.TEXT or (
        call.name == "isequal" and a.form is b.form is Form.SCALAR
    ):
        return create_binary(a, "==", b, COMPARISON, Form.SCALAR, DType.BOOL)
    if call.name == "isequal" and a.form is b.form and a.form in (*VECTORS, Form.MATRIX):
        text = format_call("np.array_equal", a, b)
        return call.create(text, Form.SCALAR, DType.BOOL, is_numpy=False)
    return None


@register("rmmissing")
def emit_complete_rows(call: Call) -> Code | None:
    """Return `call` as pandas' ``dropna``, if all columns of the table are doubles.

    Text is excluded because MATLAB treats ``''`` as missing and pandas does not.
    """
    columns = call.type.fields if is_table(call.type) and call.result_count == 1 else None
    if not columns or any(x.classes != DOUBLE for x in columns.values()):
        return None
    return Code(f"{call.arguments[0].wrap()}.dropna(ignore_index=True)", is_pure=call.is_pure)


@register("table2array")
def emit_table_numbers(call: Call) -> Code | None:
    return format_numbers(call.arguments[0]) if call.type.classes == DOUBLE else None
