"""Builtins that compute indices or rearrange values, with the signature used in `builtins`."""

from collections.abc import Callable, Sequence
from functools import partial

from nnclone.jit.llvm.builder import Term

from ..hints import MATRIX, get_name_code
from ..support import construction, indexing, memory
from ..support.layout import DOUBLE, STRUCT
from .base import Lowering
from .operands import Boxed, Operand, Scalar

type Results = Sequence[Operand] | None


def _evaluate_sizes(lowering: Lowering, sizes: Operand) -> list[Term]:
    """Return the two positive integers in `sizes`."""
    value = lowering.box(sizes).term
    lowering.require(value["linear_limit"] == 2)
    integers = [lowering.to_integer(Scalar(value["data"][k])) for k in range(2)]
    for integer in integers:
        lowering.require((integer - 1).is_index_below(2**30))
    return integers


def _split_index(lowering: Lowering, count: int, sizes: Operand, index: Operand) -> Results:
    if count != 2 or not (index.hint.is_number or not index.hint.is_known):
        return None
    (rows, columns), offset = _evaluate_sizes(lowering, sizes), lowering.to_integer(index) - 1
    lowering.require(offset.is_index_below(rows * columns))
    return [lowering.create_count(offset % rows + 1), lowering.create_count(offset // rows + 1)]


def _join_indices(lowering: Lowering, _: int, sizes: Operand, i: Operand, j: Operand) -> Results:
    if not (i.hint.is_number and j.hint.is_number):
        return None
    rows, columns = _evaluate_sizes(lowering, sizes)
    row, column = lowering.to_integer(i) - 1, lowering.to_integer(j) - 1
    lowering.require(row.is_index_below(rows) & column.is_index_below(columns))
    return [lowering.create_count(column * rows + row + 1)]


def _lower_flip(axis: int, lowering: Lowering, _: int, x: Operand) -> Results:
    value = lowering.require_array(x)
    lowering.require(value["pages"] == 1)
    extent = value["columns" if axis else "rows"]
    subscripts = [Boxed(lowering.context["colon"], MATRIX)] * 2
    subscripts[axis] = lowering.create_temporary(MATRIX, construction.create_range, extent, -1, 1)
    lowering.set_operands(subscripts)
    return [lowering.create_temporary(x.hint, indexing.select_block, value, 2)]


def _create_diagonal(lowering: Lowering, _: int, x: Operand) -> Results:
    if not x.hint.is_vector or x.hint.kind != DOUBLE:
        return None
    hint = x.hint if x.hint.is_single else MATRIX
    return [lowering.create_temporary(hint, construction.create_diagonal, lowering.box(x).term)]


def _has_field(lowering: Lowering, _: int, struct: Operand, name: Operand) -> Results:
    if struct.hint.kind != STRUCT or not (text := getattr(name, "text", None)):
        return None
    builder, value = lowering.builder, lowering.box(struct).term
    lowering.require(value["kind"] == STRUCT)
    record = builder.call(memory.get_items, value)[0]
    field = builder.call(indexing.find_field, record, get_name_code(text))
    return [Scalar(builder.convert(field, bool))]


def _lower_deal(_: Lowering, count: int, *operands: Operand) -> Results:
    return operands if len(operands) == count else None


INDEX_LOWERINGS: dict[str, tuple[Callable[..., Results], int]] = {
    "ind2sub": (_split_index, 2),
    "sub2ind": (_join_indices, 1),
    "flipud": (partial(_lower_flip, 0), 1),
    "fliplr": (partial(_lower_flip, 1), 1),
    "diag": (_create_diagonal, 1),
    "isfield": (_has_field, 1),
    "deal": (_lower_deal, 16),
}
