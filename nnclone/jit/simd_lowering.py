"""LLVM lowering of the SIMD vectors in `simd`.

A NumPy formula is compiled by calling it once on `TracedVector` values, which emit an instruction
for each operation. That is far faster than compiling its bytecode, and needs no second definition.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.lib.mixins import NDArrayOperatorsMixin

from . import simd
from .array_lowering import get_element_pointer, get_matrix_layout
from .lowering import define_intrinsic

INT64 = ir.IntType(64)
DOUBLES = ir.VectorType(ir.DoubleType(), simd.LANES)
CONTRACT_FLAGS = ("contract",)  # a*b + c may round once; NaN and infinity keep their meaning
COMPARISONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
}
ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv"}


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


lanes_type = LanesType()
register_model(LanesType)(
    lambda manager, value_type: models.PrimitiveModel(manager, value_type, DOUBLES)
)


def _to_vector(item: Any, value_type: ir.VectorType = DOUBLES) -> ir.Value:
    if isinstance(item, TracedVector):
        return item.value
    return value_type([float(item)] * value_type.count)


def emit_shuffle(builder: ir.IRBuilder, order: Sequence[int], *vectors: ir.Value) -> ir.Value:
    """Return the elements at the indices `order` of one vector, or of two concatenated vectors."""
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), list(order))
    return builder.shuffle_vector(vectors[0], vectors[-1], mask)


def emit_broadcast(
    builder: ir.IRBuilder, scalar: ir.Value, value_type: ir.VectorType = DOUBLES
) -> ir.Value:
    first = builder.insert_element(value_type(ir.Undefined), scalar, ir.IntType(32)(0))
    return emit_shuffle(builder, [0] * value_type.count, first)


def prevent_unrolling(builder: ir.IRBuilder) -> None:
    """Emit a marker that stops LLVM from unrolling the current loop. It has no instruction."""
    marker = builder.module.declare_intrinsic(
        "llvm.sideeffect", fnty=ir.FunctionType(ir.VoidType(), [])
    )
    builder.call(marker, [], attrs=["convergent"])


class TracedVector(NDArrayOperatorsMixin):
    """A symbolic SIMD vector: NumPy operations on it emit LLVM instructions."""

    def __init__(self, builder: ir.IRBuilder, value: ir.Value) -> None:
        self.builder, self.value, self.type = builder, value, value.type

    def __array_ufunc__(self, ufunc: Any, method: str, *items: Any, **options: Any) -> Any:
        name, builder = ufunc.__name__, self.builder
        vectors = (_to_vector(item, self.type) for item in items)
        if name in ARITHMETIC:
            return TracedVector(
                builder, getattr(builder, ARITHMETIC[name])(*vectors, flags=CONTRACT_FLAGS)
            )
        if name in COMPARISONS:
            return TracedVector(builder, builder.fcmp_ordered(COMPARISONS[name], *vectors))
        handlers: dict[str, Any] = {
            "negative": lambda x: TracedVector(builder, builder.fneg(x.value)),
            "maximum": lambda x, y: np.where(x < y, y, x),  # a NaN in x propagates
            "minimum": lambda x, y: np.where(x > y, y, x),
            "absolute": lambda x: x._call_intrinsic("fabs"),
            "log": lambda x: x._call_intrinsic("log"),
            "sqrt": lambda x: x._call_intrinsic("sqrt"),
            "exp": TracedVector._emit_exp,
        }
        return handlers[name](*items)

    def __array_function__(
        self, function: Any, argument_types: Any, items: Any, options: Any
    ) -> Any:
        if function is not np.where:
            return NotImplemented
        vector_type = ir.VectorType(ir.DoubleType(), self.type.count)
        vectors = (_to_vector(item, vector_type) for item in items)
        return TracedVector(self.builder, self.builder.select(*vectors))

    def _call_intrinsic(self, name: str) -> TracedVector:
        function = cgutils.get_or_insert_function(
            self.builder.module,
            ir.FunctionType(self.type, [self.type]),
            f"llvm.{name}.v{self.type.count}f64",
        )
        return TracedVector(self.builder, self.builder.call(function, [self.value]))

    def _emit_exp(self) -> Any:
        """Emit exp(x) = 2^k exp(r) with |r| <= ln(2)/2, accurate to about 1 ulp.

        LLVM's exp intrinsic would call the C library once for each lane.
        """
        builder, traced = self.builder, cast(Any, self)
        x = np.minimum(np.maximum(traced, -709.1), 709.78)  # these give 0 and infinity
        # Adding this offset leaves k + the exponent bias in the low bits.
        rounding_offset = 1.5 * 2**52 + 1023
        shifted = x * math.log2(math.e) + rounding_offset
        k = shifted - rounding_offset
        r = x - k * 0.6931471803691238 - k * 1.9082149292705877e-10  # ln 2, in two parts
        r2 = r * r
        # Pade's approximation of degree 6: (even + odd)/(even - odd).
        even = ((r2 * (1 / 665280) + 1 / 792) * r2 + 5 / 44) * r2 + 1
        odd = ((r2 * (1 / 15840) + 1 / 66) * r2 + 1 / 2) * r
        words = ir.VectorType(ir.IntType(64), self.type.count)
        exponent = builder.shl(builder.bitcast(shifted.value, words), words([52] * words.count))
        power = TracedVector(builder, builder.bitcast(exponent, self.type))
        return DeferredQuotient((even + odd) * power, even - odd)


class DeferredQuotient(TracedVector):
    """A deferred division, which merges the division in a sigmoid with the one in its exp."""

    def __init__(self, numerator: Any, denominator: Any) -> None:
        self.builder, self.numerator, self.denominator = numerator.builder, numerator, denominator
        self.type = numerator.type

    @property
    def value(self) -> ir.Value:  # type: ignore[override]
        return (self.numerator / self.denominator).value

    def __radd__(self, other: Any) -> Any:
        return DeferredQuotient(self.numerator + other * self.denominator, self.denominator)

    def __rtruediv__(self, other: Any) -> Any:
        return other * self.denominator / self.numerator


def _trace_arguments(
    context: Any, builder: ir.IRBuilder, argument_types: Any, values: Any
) -> list[TracedVector]:
    return [
        TracedVector(builder, value)
        if value_type == lanes_type
        else TracedVector(
            builder,
            emit_broadcast(builder, context.cast(builder, value, value_type, types.float64)),
        )
        for value_type, value in zip(argument_types, values, strict=True)
    ]


def define_formula(function: Callable[..., Any], formula: Any = None, *patterns: Any) -> None:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return _to_vector(
            (formula or function)(*_trace_arguments(context, builder, signature.args, values))
        )

    define_intrinsic(
        function,
        lambda *argument_types: lanes_type if lanes_type in argument_types else None,
        generate,
        patterns,
    )


def _emit_switch(
    builder: ir.IRBuilder, selector: ir.Value, choices: Sequence[Any]
) -> Iterator[Any]:
    """Emit a switch on `selector`; yield each of `choices` with `builder` in its case."""
    exit_block = builder.append_basic_block()
    switch = builder.switch(selector, exit_block)
    for number, choice in enumerate(choices):
        case = builder.append_basic_block()
        switch.add_case(selector.type(number), case)
        builder.position_at_end(case)
        yield choice
        builder.branch(exit_block)
    builder.position_at_end(exit_block)


def define_choice(function: Callable[..., Any], choices: Sequence[Callable[..., Any]]) -> None:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        arguments = _trace_arguments(context, builder, signature.args[1:], values[1:])
        result = cgutils.alloca_once(builder, DOUBLES)
        for choice in _emit_switch(builder, values[0], choices):
            builder.store(_to_vector(choice(*arguments)), result)
        return builder.load(result)

    define_intrinsic(function, lambda *argument_types: lanes_type, generate)


def define_row_choice(function: Callable[..., Any], choices: Sequence[Callable[..., Any]]) -> None:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        selector, first, stop, width, *arrays = values
        layouts = [
            get_matrix_layout(context, builder, array_type, array)
            for array_type, array in zip(signature.args[4:], arrays, strict=True)
        ]
        for formula in _emit_switch(builder, selector, choices):
            # One vector at a time would leave the processor waiting for the latency of exp.
            uses_exp = "exp" in formula.__code__.co_names
            emit_loops = _emit_vector_pair_loops if uses_exp else _emit_vector_loops
            for indices in emit_loops(builder, first, stop, width):
                prevent_unrolling(builder)
                pointers = [
                    [builder.gep(data, [builder.add(builder.mul(i, n), q)]) for i, q in indices]
                    for data, n in layouts
                ]
                _emit_formula(builder, formula, *pointers)
        return context.get_dummy_value()

    define_intrinsic(function, lambda *argument_types: types.none, generate)


def _emit_vector_loops(
    builder: ir.IRBuilder, first: ir.Value, stop: ir.Value, width: ir.Value
) -> Iterator[list[tuple[ir.Value, ir.Value]]]:
    """Emit loops over rows `first` to `stop` and over `width` columns, one vector at a time.

    Yield a list that holds the current (row, column) pair.
    """
    with (
        cgutils.for_range_slice(builder, first, stop, INT64(1)) as (row, _),
        cgutils.for_range_slice(builder, INT64(0), width, INT64(simd.LANES)) as (q, _),
    ):
        yield [(row, q)]


def _emit_vector_pair_loops(
    builder: ir.IRBuilder, first: ir.Value, stop: ir.Value, width: ir.Value
) -> Iterator[list[tuple[ir.Value, ir.Value]]]:
    """Emit the loops of `_emit_vector_loops`, with two vectors in each iteration.

    If the vector count is odd, the last vector is paired with itself.
    """
    lane_count, last_column = INT64(simd.LANES), builder.sub(width, INT64(simd.LANES))
    with cgutils.for_range_slice(builder, first, stop, INT64(2)) as (row, _):
        has_next_row = builder.icmp_signed("<", builder.add(row, INT64(1)), stop)
        other_row = builder.add(row, builder.zext(has_next_row, INT64))
        shift = builder.select(has_next_row, INT64(0), lane_count)
        step = builder.add(lane_count, shift)
        with cgutils.for_range_slice(builder, INT64(0), width, step) as (q, _):
            is_last = builder.icmp_signed("==", q, last_column)
            yield [(row, q), (other_row, builder.select(is_last, q, builder.add(q, shift)))]


def _emit_formula(
    builder: ir.IRBuilder, formula: Callable[..., Any], out: Any, *sources: Any
) -> None:
    """Emit code that applies `formula` to `sources` and stores the result in `out`.

    `out` and each of `sources` are lists of pointers to one or two vectors.
    """
    pointer_type, lanes = DOUBLES.as_pointer(), range(len(out) * simd.LANES)
    arguments = []
    for pointers in sources:
        vectors = [builder.load(builder.bitcast(x, pointer_type), align=8) for x in pointers]
        arguments.append(TracedVector(builder, emit_shuffle(builder, lanes, *vectors)))
    result = _to_vector(formula(*arguments), arguments[0].type)
    for pointer, order in zip(out, batched(lanes, simd.LANES, strict=True), strict=True):
        vector = emit_shuffle(builder, order, result)
        builder.store(vector, builder.bitcast(pointer, pointer_type), align=8)


def _get_element_pointer(
    context: Any, builder: ir.IRBuilder, value_type: Any, values: Any
) -> ir.Value:
    return get_element_pointer(
        context, builder, value_type, values[0], values[1:][: value_type.ndim]
    )


def _get_vector_pointer(
    context: Any, builder: ir.IRBuilder, value_type: Any, values: Any
) -> ir.Value:
    prevent_unrolling(builder)
    return builder.bitcast(
        _get_element_pointer(context, builder, value_type, values), DOUBLES.as_pointer()
    )


def _emit_load(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    return builder.load(_get_vector_pointer(context, builder, signature.args[0], values), align=8)


def _emit_store(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    [item] = _trace_arguments(context, builder, signature.args[-1:], values[-1:])
    builder.store(
        item.value, _get_vector_pointer(context, builder, signature.args[0], values), align=8
    )
    return context.get_dummy_value()


def _emit_broadcast_scalar(
    context: Any, builder: ir.IRBuilder, signature: Any, values: Any
) -> ir.Value:
    return _trace_arguments(context, builder, signature.args, values)[0].value


def _emit_broadcast_item(
    context: Any, builder: ir.IRBuilder, signature: Any, values: Any
) -> ir.Value:
    return emit_broadcast(
        builder, builder.load(_get_element_pointer(context, builder, signature.args[0], values))
    )


def _emit_reduce_sum(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    vector = values[0]
    while (count := vector.type.count) > 1:
        halves = range(count // 2), range(count // 2, count)
        vector = builder.fadd(*(emit_shuffle(builder, half, vector) for half in halves))
    return builder.extract_element(vector, ir.IntType(32)(0))


define_intrinsic(simd.load, lambda *argument_types: lanes_type, _emit_load)
define_intrinsic(simd.store, lambda *argument_types: types.none, _emit_store)
define_intrinsic(simd.broadcast, lambda *argument_types: lanes_type, _emit_broadcast_scalar)
define_intrinsic(simd.broadcast_item, lambda *argument_types: lanes_type, _emit_broadcast_item)
define_intrinsic(simd.reduce_sum, lambda *argument_types: types.float64, _emit_reduce_sum)
for _name in ("add", "sub", "mul", "truediv"):
    for _operator_name in (_name, f"i{_name}"):
        define_formula(
            getattr(operator, _operator_name),
            getattr(operator, _name),
            (LanesType, LanesType),
            (LanesType, types.Number),
            (types.Number, LanesType),
        )
