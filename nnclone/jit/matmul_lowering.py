"""LLVM lowering of the products in `engine.linalg.matmul`.

A tile of the result stays in registers while it is accumulated, so each loaded value is used
several times. Python loops here unroll a tile; `_emit_unrolled_loops` and `for_range` emit loops.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import batched, product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .array_lowering import get_array_member, get_matrix_layout
from .lapack import MIN_GEMM_SIZE, NOT_TRANSPOSED, TRANSPOSED
from .lowering import define_intrinsic, emit_routine_call
from .simd import LANES
from .simd_lowering import CONTRACT_FLAGS, DOUBLES, emit_broadcast, emit_shuffle, prevent_unrolling
from .target import get_vector_registers

INT64, DOUBLE = ir.IntType(64), ir.DoubleType()

# For each tile height in rows of y, the tile lengths. The largest tiles fill the registers, and the
# others cover the remainders. A length counts vectors of LANES in a product, and rows of x in an
# outer product, whose heights must be powers of 2.
PRODUCT_TILES: dict[str, dict[int, tuple[int, ...]]] = {
    "AVX-512": {4: (3, 1), 2: (3, 1), 1: (3, 1)},
    "AVX2": {6: (1,), 4: (1,), 2: (3, 1), 1: (3, 1)},
    "NEON": {6: (1,), 4: (1,), 2: (3, 1), 1: (3, 1)},
    "SSE2": {2: (1,), 1: (2, 1)},
}
OUTER_PRODUCT_TILES: dict[str, dict[int, tuple[int, ...]]] = {
    "AVX-512": {4: (4, 2, 1), 2: (4, 2, 1), 1: (4, 2, 1)},
    "AVX2": {4: (3, 2, 1), 2: (3, 1), 1: (4, 1)},
    "NEON": {4: (4, 2, 1), 2: (4, 1), 1: (4, 1)},
    "SSE2": {4: (2, 1), 2: (2, 1), 1: (4, 1)},
}
MAX_ACCUMULATOR_REGISTERS = 12
SOURCE_BLOCK_ROW_COUNT = 48  # rows of x that stay in the cache while all rows of y use them


class _Operands:
    """The row ranges of y and x, and the matrix that has an element for each pair of their rows."""

    def __init__(self, context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        self.builder, self.width, self.gemm_address = builder, values[6], values[7]
        y, y_stride = get_matrix_layout(context, builder, signature.args[0], values[0])
        w = get_array_member(context, builder, signature.args[2], values[2], "data")
        x, x_stride = get_matrix_layout(context, builder, signature.args[4], values[4])
        (y_row, self.y_row_count), (offset, *strides), (x_row, self.x_row_count) = (
            cgutils.unpack_tuple(builder, values[k]) for k in (1, 3, 5)
        )
        self.y = builder.gep(y, [builder.mul(y_row, y_stride)]), y_stride, None
        self.x = builder.gep(x, [builder.mul(x_row, x_stride)]), x_stride, None
        row_stride = strides[0] if len(strides) == 2 else None
        self.matrix = builder.gep(w, [offset]), row_stride, strides[-1]

    def get_pointer(self, operand: Any, row: ir.Value, column: ir.Value, pointee: Any) -> ir.Value:
        """Return a pointer to ``operand[row, column]``. A stride of None means 1."""
        builder, (pointer, *strides) = self.builder, operand
        for index, stride in zip((row, column), strides, strict=True):
            pointer = builder.gep(pointer, [builder.mul(index, stride) if stride else index])
        return builder.bitcast(pointer, pointee.as_pointer())

    def load(self, operand: Any, row: ir.Value, column: ir.Value, value_type: Any) -> ir.Value:
        return self.builder.load(self.get_pointer(operand, row, column, value_type), align=8)

    def emit_blas_branch(self) -> Any:
        """Return a context manager that gives the branch for dgemm and the branch for tiles."""
        builder = self.builder
        condition = cgutils.is_not_null(builder, self.gemm_address)
        for row_count in (self.y_row_count, self.x_row_count):
            is_large = builder.icmp_signed(">=", row_count, INT64(MIN_GEMM_SIZE))
            condition = builder.and_(condition, is_large)
        return builder.if_else(condition, likely=False)

    def emit_source_blocks(self) -> Iterator[ir.Value]:
        """Emit a loop over blocks of the rows of x; yield the index of the block's first row.

        Inside the loop, x and the matrix are restricted to the current block.
        """
        builder, block_size = self.builder, INT64(SOURCE_BLOCK_ROW_COUNT)
        x, matrix, row_count = self.x, self.matrix, self.x_row_count
        stop = builder.or_(row_count, builder.zext(cgutils.is_null(builder, row_count), INT64))
        with cgutils.for_range_slice(builder, INT64(0), stop, block_size) as (first, _):
            remainder = builder.sub(row_count, first)
            is_last = builder.icmp_signed("<", remainder, block_size)
            self.x_row_count = builder.select(is_last, remainder, block_size)
            self.x = self.get_pointer(x, first, INT64(0), DOUBLE), *x[1:]
            self.matrix = self.get_pointer(matrix, INT64(0), first, DOUBLE), *matrix[1:]
            yield first

    def allocate_accumulators(self, count: int, vector_type: Any) -> list[ir.Value]:
        return [cgutils.alloca_once_value(self.builder, vector_type(None)) for _ in range(count)]

    def accumulate(self, sums: Any, left: Iterable[ir.Value], right: Sequence[ir.Value]) -> None:
        """Add the product of each pair of values from `left` and `right` to `sums`."""
        builder, accumulators = self.builder, iter(sums)
        for factor in left:
            for other_factor, accumulator in zip(right, accumulators, strict=False):
                term = builder.fmul(factor, other_factor, flags=CONTRACT_FLAGS)
                total = builder.fadd(builder.load(accumulator), term, flags=CONTRACT_FLAGS)
                builder.store(total, accumulator)
        prevent_unrolling(builder)


def _emit_unrolled_loops(
    builder: ir.IRBuilder, stop: ir.Value, lengths: Iterable[int], step: int = 1
) -> Iterator[list[ir.Value]]:
    """Emit ``range(0, stop, step)`` as a loop for each unroll factor in `lengths`."""
    start = INT64(0)
    for length in lengths:
        stride, limit = INT64(length * step), builder.sub(stop, INT64((length - 1) * step))
        with cgutils.for_range_slice(builder, start, limit, stride) as (start, _):
            yield [builder.add(start, INT64(k * step)) for k in range(length)]


def _emit_product(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    operands, overwrite = _Operands(context, builder, signature, values), values[8]
    with operands.emit_blas_branch() as (with_blas, with_tiles):
        with with_blas:
            w, row_stride, column_stride = operands.matrix
            is_column_major = builder.icmp_signed("==", row_stride, INT64(1))
            order = builder.select(is_column_major, INT64(TRANSPOSED), INT64(NOT_TRANSPOSED))
            stride = builder.select(is_column_major, column_stride, row_stride)
            sizes = operands.width, operands.y_row_count, operands.x_row_count
            beta = builder.select(overwrite, DOUBLE(0), DOUBLE(1))
            terms = DOUBLE(1), *operands.x[:2], w, stride, beta, *operands.y[:2]
            arguments = INT64(NOT_TRANSPOSED), order, *sizes, *terms
            emit_routine_call(builder, operands.gemm_address, arguments)
        with with_tiles:
            for first in operands.emit_source_blocks():
                is_first = cgutils.is_null(builder, first)
                _emit_product_tiles(builder, operands, builder.and_(overwrite, is_first))
    return context.get_dummy_value()


def _emit_product_tiles(builder: ir.IRBuilder, operands: _Operands, overwrite: ir.Value) -> None:
    tiles = PRODUCT_TILES[get_vector_registers().instruction_set]
    for rows in _emit_unrolled_loops(builder, operands.y_row_count, tiles):
        for columns in _emit_unrolled_loops(builder, operands.width, tiles[len(rows)], LANES):
            pointers = [
                operands.get_pointer(operands.y, *index, DOUBLES)
                for index in product(rows, columns)
            ]
            sums = operands.allocate_accumulators(len(pointers), DOUBLES)
            with builder.if_then(builder.not_(overwrite)):
                for accumulator, pointer in zip(sums, pointers, strict=True):
                    builder.store(builder.load(pointer, align=8), accumulator)
            with cgutils.for_range(builder, operands.x_row_count) as j:
                sources = [operands.load(operands.x, j.index, q, DOUBLES) for q in columns]
                weights = (operands.load(operands.matrix, i, j.index, DOUBLE) for i in rows)
                operands.accumulate(sums, (emit_broadcast(builder, w) for w in weights), sources)
            for accumulator, pointer in zip(sums, pointers, strict=True):
                builder.store(builder.load(accumulator), pointer, align=8)


def _emit_outer_product(
    context: Any, builder: ir.IRBuilder, signature: Any, values: Any
) -> ir.Value:
    operands = _Operands(context, builder, signature, values)
    with operands.emit_blas_branch() as (with_blas, with_tiles):
        with with_blas:
            g, _, stride = operands.matrix
            sizes = operands.y_row_count, operands.x_row_count, operands.width
            terms = DOUBLE(1), *operands.y[:2], *operands.x[:2], DOUBLE(1), g, stride
            arguments = INT64(TRANSPOSED), INT64(NOT_TRANSPOSED), *sizes, *terms
            emit_routine_call(builder, operands.gemm_address, arguments)
        with with_tiles:
            for _ in operands.emit_source_blocks():
                _emit_outer_product_tiles(builder, operands)
    return context.get_dummy_value()


def _emit_outer_product_tiles(builder: ir.IRBuilder, operands: _Operands) -> None:
    registers = get_vector_registers()
    tiles = OUTER_PRODUCT_TILES[registers.instruction_set]
    for rows in _emit_unrolled_loops(builder, operands.y_row_count, tiles):
        for sources in _emit_unrolled_loops(builder, operands.x_row_count, tiles[len(rows)]):
            # A small tile has several registers for each sum, which hides the latency of an add.
            sum_count = len(rows) * len(sources)
            is_small = sum_count * LANES <= MAX_ACCUMULATOR_REGISTERS * registers.width
            vector_type = ir.VectorType(DOUBLE, LANES if is_small else registers.width)
            sums = operands.allocate_accumulators(sum_count, vector_type)
            step = INT64(vector_type.count)
            with cgutils.for_range_slice(builder, INT64(0), operands.width, step) as (q, _):
                right = [operands.load(operands.x, j, q, vector_type) for j in sources]
                left = (operands.load(operands.y, i, q, vector_type) for i in rows)
                operands.accumulate(sums, left, right)
            for k, j in enumerate(sources):
                vectors = [builder.load(accumulator) for accumulator in sums[k :: len(sources)]]
                totals = _emit_horizontal_sums(builder, vectors, registers.width)
                column = operands.get_pointer(operands.matrix, rows[0], j, totals.type)
                builder.store(builder.fadd(builder.load(column, align=8), totals), column, align=8)


def _emit_horizontal_sums(builder: ir.IRBuilder, vectors: list[ir.Value], width: int) -> ir.Value:
    """Return a vector of the sums of `vectors`, for registers of `width` doubles."""

    def add_halves(vector: ir.Value, max_length: int) -> ir.Value:
        while (length := vector.type.count) > max_length:
            halves = range(length // 2), range(length // 2, length)
            vector = builder.fadd(*(emit_shuffle(builder, half, vector) for half in halves))
        return vector

    # Each round merges pairs of vectors, and then a vector holds `merged_count` sums in turn.
    vector_count, merged_count = len(vectors), 1
    vectors = [add_halves(vector, width) for vector in vectors]
    while merged_count < vector_count:
        length = vectors[0].type.count
        if merged_count == length:
            orders = [list(range(2 * length))]
        else:
            lower = [k + (length - merged_count) * (k // merged_count % 2) for k in range(length)]
            orders = [lower, [k + merged_count for k in lower]]
        vectors = [
            reduce(builder.fadd, [emit_shuffle(builder, order, *pair) for order in orders])
            for pair in batched(vectors, 2, strict=True)
        ]
        merged_count *= 2
    return add_halves(vectors[0], vector_count)


def define_products(matrix_product: Any, outer_product: Any) -> None:
    define_intrinsic(matrix_product, lambda *argument_types: types.none, _emit_product)
    define_intrinsic(outer_product, lambda *argument_types: types.none, _emit_outer_product)
