"""Selections from arrays, text and cells, with the shape that MATLAB gives them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ....analysis import ir
from ....typesystem.subscripts import get_extents
from ....typesystem.types import pad_shape
from ..code import (
    NUMBER,
    SUM,
    VECTORS,
    Code,
    DType,
    Form,
    add_constant,
    create_number,
    create_stored,
    format_call,
    split_constant,
)
from ..context import Context
from ..conversion import convert, narrow_form, to_argument, to_array
from ..names import mark_matlab
from .keys import SubscriptKey, emit_keys, get_rank, has_several_rows


class Selection(NamedTuple):
    """``base[key]``: its text, and the form of the elements that it selects."""

    text: str
    form: Form
    is_view: bool


def _select_from_vector(base: Code, keys: Sequence[SubscriptKey]) -> Selection | None:
    axis = int(base.form is not Form.COLUMN and len(keys) > 1)
    key, others = keys[axis], [*keys[:axis], *keys[axis + 1 :]]
    # Another scalar is 1: a read would fail, and an assignment would leave no vector.
    if any(x.text != ":" and not (x.kind == "scalar" and x.is_pure) for x in others):
        return None
    if len(keys) > 1:
        form = Form.SCALAR if key.kind == "scalar" else base.form
    elif key.form is Form.ANY:
        return None  # the result has the shape of a matrix subscript
    else:
        form = Form.COLUMN if key.is_colon else Form.SCALAR if key.kind == "scalar" else base.form
    return Selection(f"{base.wrap()}[{key.text}]", form, key.kind == "slice")


def _select_linearly(base: Code, key: SubscriptKey, is_target: bool) -> Selection | None:
    if key.kind == "pair":
        return Selection(f"{base.wrap()}[{key.text}]", key.form, False)
    orientation = narrow_form(base).form if base.is_number else None
    if orientation in (Form.SCALAR, *VECTORS) and key.form is not Form.ANY:
        text = f"{key.text}, 0" if orientation is Form.COLUMN else f"0, {key.text}"
        is_oriented = key.kind != "scalar" and not key.is_colon and orientation in VECTORS
        form = orientation if is_oriented else key.form
        return Selection(f"{base.wrap()}[{text}]", form, key.kind == "slice")
    shape = base.type.matrix_shape
    # The result has the orientation of `key`, unless `base` is a vector of the other orientation.
    keeps_orientation = shape is not None and shape[key.form is not Form.COLUMN].low > 1
    if key.kind == "scalar" and shape and shape[0].high <= 1:
        return Selection(f"{base.wrap()}[0, {key.text}]", Form.SCALAR, False)
    if is_target or key.kind == "scalar":
        return Selection(
            f"{base.wrap()}.T.flat[{key.text}]",
            Form.ROW if key.form is Form.ANY else key.form,
            True,
        )
    if key.form is Form.ANY or not (key.is_colon or keeps_orientation):
        return None
    flat = f'{base.wrap()}.ravel(order="F")'
    return Selection(flat if key.text == ":" else f"{flat}[{key.text}]", key.form, True)


def _select_block(base: Code, keys: Sequence[SubscriptKey], is_target: bool) -> Selection | None:
    arrays = [key for key in keys if key.kind == "array"]
    axes = [axis for axis, key in enumerate(keys) if key.kind != "scalar"]
    if len(arrays) > 1 or (arrays and len(keys) > 2 and len(axes) < len(keys)):
        if len(arrays) < len(keys):
            return None
        text = format_call("np.ix_", *(key.text for key in keys))
        return Selection(f"{base.wrap()}[{text}]", Form.MATRIX, False)
    texts = [key.text for key in keys]
    form = {(): Form.SCALAR, (0,): Form.COLUMN, (1,): Form.ROW}.get(tuple(axes), Form.MATRIX)
    if axes and axes[-1] > 1:
        if arrays or len(keys) > 3 or keys[-1].text != ":":  # the last size may be 1
            return None
        if is_target:  # a value needs no singleton dimensions
            if len(axes) > 2:
                return None
            form = Form.ROW if len(axes) == 1 else Form.MATRIX
        else:  # NumPy would drop a dimension that MATLAB keeps
            texts = [f"{x.text}, None" if x.kind == "scalar" else x.text for x in keys]
    return Selection(f"{base.wrap()}[{', '.join(texts)}]", form, not arrays)


def select(base: Code, keys: Sequence[SubscriptKey], is_target: bool = False) -> Selection | None:
    """Return the NumPy selection of `keys` from the array `base`, if it can have MATLAB's shape."""
    if base.form in VECTORS:
        return _select_from_vector(base, keys)
    if len(keys) == 1:
        return _select_linearly(base, keys[0], is_target)
    shape = base.type.shape
    if shape is None or len(shape) > len(keys):
        return None
    if len(keys) > 2 and pad_shape(shape, len(keys))[-1].low < 2:  # a trailing 1 is absent
        if len(keys) > 3 or keys[-1].kind != "scalar":
            return None
        base = base.derive(f"np.atleast_3d({base})")
    return _select_block(base, keys, is_target)


def _read_selection(base: Code, keys: Sequence[SubscriptKey]) -> Code | None:
    if base.form in VECTORS and [key.is_colon for key in keys] == [True]:
        return replace(base, form=Form.COLUMN, matrix=None)
    if (
        base.form is Form.MATRIX
        and get_rank(base) == 2
        and [key.text for key in keys] == [":", ":"]
    ):
        return base
    if {key.kind if key.text != ":" else ":" for key in keys} == {"scalar", ":"} and all(
        key.text != ":" or size.constant == 1
        for key, size in zip(keys, get_extents(base.type.shape, len(keys)), strict=True)
    ):  # one element of a vector
        keys = [SubscriptKey("0", "scalar", Form.SCALAR) if x.text == ":" else x for x in keys]
    selection = select(base, keys)
    if selection is None:
        return None
    if selection.text == f"{base.wrap()}[:]":
        return replace(base, form=selection.form, matrix=None, may_be_null=False)
    is_shared = selection.is_view and selection.form is not Form.SCALAR
    is_pure = base.is_pure and all(key.is_pure for key in keys)
    aliases = base.aliases if is_shared else frozenset()
    code = base.derive(selection.text, selection.form, aliases=aliases, is_pure=is_pure)
    if (
        selection.form is Form.COLUMN
        and len(keys) == 2
        and base.form is Form.MATRIX
        and keys[0].kind == "slice"
    ):
        text = f"{base.wrap()}[{keys[0].text}, [{keys[1].text}]]"
        return replace(code, matrix=code.derive(text, Form.MATRIX, aliases=frozenset()))
    return code


def format_matlab_subscripts(cx: Context, node: ir.Subscript, base: Code) -> list[str]:
    """Return the one-based subscripts of `node`, for `subsref` and `subsasgn`."""
    cx.subscripted[node] = base
    return [to_argument(cx.emit(x)) for x in node.arguments]


def _select_items(base: Code, key: SubscriptKey) -> Code | None:
    """Return the code that indexes or slices `base`, a str or list, with `key`."""
    if key.kind == "slice" and key.text != ":":
        return base.derive(f"{base.wrap()}[{key.text}]", is_numpy=False)
    if key.kind == "scalar":
        item = f"{base.wrap()}[{key.text}]"
        return base.derive(item if base.form is Form.TEXT else f"[{item}]", is_numpy=False)
    return None


def _select_by_own_mask(cx: Context, node: ir.Subscript, base: Code) -> Code | None:
    """Return the code of `node`, a selection such as ``A(A > B)`` from the matrix `base`.

    The operands are transposed to obtain MATLAB's column-major order.
    """
    match node.base, node.arguments:
        case ir.Variable(name=name), [ir.Binary(left=ir.Variable() as left) as test] if (
            left.name == name and base.form is Form.MATRIX and has_several_rows(base.type)
        ):
            mask, mask_shape = cx.emit(test), cx.types[test].matrix_shape
            if mask.form is Form.MATRIX and mask.dtype == DType.BOOL and mask_shape:
                is_ordered = node not in cx.program.unordered_selections
                text = f"{base.wrap()}.T[{mask.wrap()}.T]" if is_ordered else f"{base}[{mask}]"
                return base.derive(text, Form.COLUMN, aliases=frozenset(), is_pure=mask.is_pure)
    return None


def emit_selection(cx: Context, node: ir.Subscript, base: Code) -> Code:
    """Return the code of `node`, the selection ``base(subscripts)``."""
    if base.form is Form.SCALAR and all(getattr(x, "value", None) == 1 for x in node.arguments):
        return base
    result = None
    if base.is_number:
        cx.subscripted[node] = base
        if masked := _select_by_own_mask(cx, node, base):
            return masked
        array = convert(base, Form.MATRIX) if base.form is Form.SCALAR else base
        array = to_array(array) if array.form is Form.ANY else array
        array = convert(array, Form.MATRIX) if array.form is Form.SCALAR else array
        source, offset = split_constant(array)
        if keys := emit_keys(cx, node, array):
            result = _read_selection(replace(source, type=base.type), keys)
            result = result and add_constant(result, offset)
            if result and not source.aliases.isdisjoint(cx.unit.growth.accumulations):
                result = replace(result, is_numpy=result.form is not Form.SCALAR)
    elif (keys := emit_keys(cx, node, base)) and base.form is Form.CELL:
        is_row = len(keys) == 1 and base.type.shape_class == "row" and keys[0].text != ":"
        if (is_row or [x.text for x in keys[:-1]] == [":"]) and keys[-1].kind == "slice":
            result = base.derive(f"{base.wrap()}[:, {keys[-1].text}]")
    elif keys and len(keys) == 1 and (base.form is Form.LIST or base.type.classes == {"char"}):
        result = _select_items(base, keys[0]) if base.form in (Form.LIST, Form.TEXT) else None
    if result:
        return result
    arguments = format_matlab_subscripts(cx, node, base)
    text = format_call(mark_matlab("subsref"), to_argument(base), *arguments)
    return create_stored(text, cx.types[node], DType.FLOAT, is_pure=False)


def format_item(base: Code, keys: Sequence[SubscriptKey] | None) -> str | None:
    """Return the Python subscript of ``base{keys}``, for one item of a list or cell."""
    if not keys or any(key.kind != "scalar" for key in keys):
        return None
    if base.form is Form.LIST and [key.text for key in keys[:-1]] in ([], ["0"]):
        return f"{base.wrap()}[{keys[-1].text}]"
    if base.form is not Form.CELL or len(keys) > 2:
        return None
    if len(keys) == 2:
        return f"{base.wrap()}[{keys[0].text}, {keys[1].text}]"
    if base.type.shape_class in ("scalar", "row"):
        return f"{base.wrap()}[0, {keys[0].text}]"
    if base.type.shape_class == "column" or keys[0].text == "0":
        return f"{base.wrap()}[{keys[0].text}, 0]"
    return f"{base.wrap()}.T.flat[{keys[0].text}]"


def _holds_integer_literals(cell: Code) -> bool:
    """Return whether `cell` is a variable that is only ever assigned a list such as ``[1, 3]``."""
    if cell.form is not Form.LIST or len(cell.aliases) != 1 or not cell.text.isidentifier():
        return False
    (web,) = cell.aliases
    values = [getattr(x, "value", None) for x in web.definitions]
    return not (web.mutations or web.is_parameter) and all(
        isinstance(value, ir.CellLiteral)
        and all(
            isinstance(x, ir.Number)
            and not x.is_imaginary
            and create_number(x.value).integer is not None
            for row in value.rows
            for x in row
        )
        for value in values
    )


def emit_content(cx: Context, node: ir.Subscript, base: Code) -> Code:
    """Return ``base{subscripts}``; a comma-separated list is unpacked with a star."""
    result_type = cx.types[node]
    if item := format_item(base, emit_keys(cx, node, base)):
        number = DType.INT if _holds_integer_literals(base) else NUMBER
        code = create_stored(item, result_type, number, aliases=base.aliases, is_pure=base.is_pure)
        if base.form is Form.LIST:
            return code
        return replace(code, form=Form.MATRIX if code.is_number else Form.ANY, is_numpy=True)
    arguments = [to_argument(base), *format_matlab_subscripts(cx, node, base)]
    if any(isinstance(x, ir.Colon | ir.Range) for x in node.arguments):
        return Code(f"*{format_call(mark_matlab('list_contents'), *arguments)}", precedence=SUM)
    is_single = all(cx.emit(x).form is Form.SCALAR for x in node.arguments)
    values = None if is_single else format_call(mark_matlab("list_contents"), *arguments)
    return create_stored(
        format_call(mark_matlab("get_content"), *arguments), result_type, list_text=values
    )
