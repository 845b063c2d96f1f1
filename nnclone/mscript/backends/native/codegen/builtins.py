"""The builtins that compile to native code, other than the element-wise builtins.

Each function takes the `Lowering`, the result count and the arguments. For an unsupported call
form, it returns None before it writes any code, and the Python implementation is called instead.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from nnclone.jit.llvm.builder import Term

from ..hints import MANY, MATRIX, NUMBER, UNKNOWN, Hint, broadcast_hints, get_name_code
from ..support import construction, containers, indexing, memory, reductions, sampling
from ..support.layout import CELL, DOUBLE, LOGICAL, STRUCT, TEXT, Value
from .base import Lowering
from .elementwise import apply_rule
from .index_builtins import INDEX_LOWERINGS, Results
from .operands import Boxed, Operand, Scalar, Transposed

type Shape = tuple[list[Any], Hint]  # three sizes

CONSTANTS: dict[str, float] = {"pi": math.pi, "eps": 2.0**-52, "true": True, "false": False}
FILL_VALUES = {"zeros": 0.0, "ones": 1.0, "true": True, "false": False}
FILL_VALUES |= dict.fromkeys(("Inf", "inf"), math.inf) | dict.fromkeys(("NaN", "nan"), math.nan)


def _are_numeric(operands: Sequence[Operand]) -> bool:
    return all(x.hint.kind <= LOGICAL or not x.hint.is_known for x in operands)


def _is_blank(operand: Operand) -> bool:
    return isinstance(operand, Boxed) and operand.text == "" and operand.hint.is_blank


def _evaluate_shape(lowering: Lowering, sizes: Sequence[Operand]) -> Shape | None:
    if len(sizes) > 3 or not _are_numeric(sizes):
        return None
    if len(sizes) == 1 and not isinstance(sizes[0], Scalar):
        vector = lowering.box(sizes[0])
        terms: list[Any] = [
            lowering.call(construction.get_requested_size, vector.term, k) for k in range(3)
        ]
        return terms, vector.shape_hint or MATRIX
    scalars = [lowering.to_number(x) for x in sizes] * (2 if len(sizes) == 1 else 1)
    terms = [lowering.call(construction.to_size, x.term) if x.constant != 1 else 1 for x in scalars]
    hints = [1 if x.constant == 1 else MANY for x in scalars] + [1, 1]
    return [*terms, 1, 1, 1][:3], Hint(DOUBLE, hints[0], max(hints[1:]))


def _create_array(lowering: Lowering, kind: int, shape: Shape) -> Boxed:
    sizes, hint = shape
    hint = hint._replace(kind=kind) if hint.is_known else hint
    return lowering.create_temporary(hint, memory.create_value, kind, *sizes)


def _lower_fill(number: float, lowering: Lowering, _: int, *sizes: Operand) -> Results:
    if not sizes:
        return [Scalar(lowering.builder.wrap(number))]
    if not (shape := _evaluate_shape(lowering, sizes)):
        return None
    result = _create_array(lowering, LOGICAL if isinstance(number, bool) else DOUBLE, shape)
    lowering.builder.call(construction.fill_array, result.term, float(number))
    return [result]


def _create_identity(lowering: Lowering, _: int, *sizes: Operand) -> Results:
    if not (all(x.hint.is_number for x in sizes) and len(sizes) in (1, 2)):
        return None
    result = _create_array(lowering, DOUBLE, _evaluate_shape(lowering, sizes) or ([], MATRIX))
    lowering.builder.call(construction.fill_identity, result.term)
    return [result]


def _create_cell(lowering: Lowering, _: int, *sizes: Operand) -> Results:
    shape = _evaluate_shape(lowering, sizes) if sizes else None
    return shape and [_create_array(lowering, CELL, shape)]


def _draw(is_normal: bool, lowering: Lowering, _: int, *sizes: Operand) -> Results:
    if all(isinstance(x, Scalar) and x.constant == 1 for x in sizes):
        return [Scalar(lowering.call(sampling.draw_normal if is_normal else sampling.draw_uniform))]
    if not (shape := _evaluate_shape(lowering, sizes)):
        return None
    result = _create_array(lowering, DOUBLE, shape)
    lowering.call(sampling.fill_random, result.term, is_normal)
    return [result]


def _draw_integers(lowering: Lowering, _: int, limits: Operand, *sizes: Operand) -> Results:
    if not _are_numeric([limits]) or not (draws := _draw(False, lowering, 1, *sizes)):
        return None
    if isinstance(limits, Scalar):
        low, high = lowering.builder.wrap(1.0), lowering.to_number(limits).term
    else:
        value = lowering.box(limits).term
        count = value["linear_limit"]
        lowering.require((count - 1).is_index_below(2))
        low, high = (count == 1).select(1.0, value["data"][0]), value["data"][count - 1]
    are_integers = (low == low.apply("floor")) & (high == high.apply("floor"))
    lowering.require(are_integers & (low <= high) & (abs(low) + abs(high) < 2.0**52))
    return [
        lowering.apply_elementwise(lambda u: low + (u * (high - low + 1)).apply("floor"), draws)
    ]


def _draw_scaled(
    is_normal: bool, lowering: Lowering, _: int, first: Operand, second: Operand, *sizes: Operand
) -> Results:
    """Lower ``normrnd`` if `is_normal`, or else ``unifrnd``, for scalar `first` and `second`."""
    if not (first.hint.is_number and second.hint.is_number):
        return None
    if not (draws := _draw(is_normal, lowering, 1, *sizes)):
        return None
    a, b = lowering.to_number(first).term, lowering.to_number(second).term
    lowering.require(b >= 0 if is_normal else a <= b)
    return [lowering.apply_elementwise(lambda x: x * (b if is_normal else b - a) + a, draws)]


def _sort(lowering: Lowering, _: int, x: Operand, *options: Operand) -> Results:
    words = [getattr(option, "text", None) for option in options]
    may_be_vector = x.hint.is_vector or not x.hint.is_known
    if not (may_be_vector and _are_numeric([x]) and words in ([], ["ascend"], ["descend"])):
        return None
    value, is_descending = lowering.box(x), words == ["descend"]
    result = lowering.create_temporary(x.hint, reductions.sort_vector, value.term, is_descending)
    return [result, _get_second_result(lowering, result)]


def _get_second_result(lowering: Lowering, first: Boxed) -> Boxed:
    hint = first.hint._replace(kind=DOUBLE) if first.hint.is_known else UNKNOWN
    return Boxed(lowering.context["operands"][0], hint, is_temporary=True)


def _permute_randomly(lowering: Lowering, _: int, count: Operand, *sizes: Operand) -> Results:
    if len(sizes) > 1 or not all(x.hint.is_number for x in (count, *sizes)):
        return None
    if sizes:
        integers = [lowering.to_integer(x) for x in (count, *sizes)]
        hint = Hint(DOUBLE, 1, 1 if getattr(sizes[0], "constant", None) == 1 else MANY)
        return [lowering.create_temporary(hint, sampling.choose_indices, *integers)]
    draws = _draw(False, lowering, 1, lowering.create_number(1.0), count) or []
    results = _sort(lowering, 2, *draws) if draws else None
    return results and (results[1:] if not isinstance(draws[0], Scalar) else None)


def _parse_dimension(lowering: Lowering, x: Operand, options: Sequence[Operand]) -> Shape | None:
    """Return the dimension in `options` (0 for the default), and the hint of the reduced `x`."""
    if len(options) > 1 or not _are_numeric([x]) or not all(y.hint.is_number for y in options):
        return None
    hint = x.hint
    if not options:
        return [0], hint.reshape(1, 1 if hint.rows == 1 else hint.columns)
    dimension = lowering.to_integer(options[0])
    lowering.require(dimension > 0)
    match getattr(options[0], "constant", None):
        case 1:
            return [dimension], hint.reshape(1, hint.columns)
        case 2:
            return [dimension], hint.reshape(hint.rows, 1)
    return [dimension], hint


def _reduce(operation: int, lowering: Lowering, _: int, x: Operand, *options: Operand) -> Results:
    if [getattr(y, "text", None) for y in options] == ["all"] and _are_numeric([x]):
        arguments = lowering.box(x).term, lowering.context["colon"]
        x = lowering.create_temporary(Hint(DOUBLE, MANY, 1), indexing.select_linear, *arguments)
        options = (lowering.create_number(1.0),)
    if not (parsed := _parse_dimension(lowering, x, options)):
        return None
    (dimension,), hint = parsed
    if hint.is_known:
        hint = hint._replace(kind=LOGICAL if operation >= reductions.ANY else DOUBLE)
    value = lowering.box(x).term
    return [lowering.create_temporary(hint, reductions.reduce_array, operation, value, dimension)]


def _accumulate(lowering: Lowering, _: int, x: Operand, *options: Operand) -> Results:
    if not (parsed := _parse_dimension(lowering, x, options)):
        return None
    hint, value = broadcast_hints(DOUBLE, [x.hint]), lowering.box(x).term
    return [lowering.create_temporary(hint, reductions.accumulate_sum, value, *parsed[0])]


def _find_extreme(
    name: str, lowering: Lowering, result_count: int, x: Operand, *options: Operand
) -> Results:
    if len(options) == 1:
        operands = [x, *options]
        if result_count > 1 or not _are_numeric(operands):
            return None
        # The result is logical if both operands are, so one must be double.
        doubles = [y for y in operands if y.hint.kind == DOUBLE or not y.hint.is_known]
        if not doubles:
            return None
        if all(isinstance(y, Boxed | Transposed) for y in doubles):
            index = operands.index(doubles[0])
            operands[index] = double = lowering.box(doubles[0])
            lowering.require(double.term["kind"] == DOUBLE)
        return [apply_rule(lowering, name, operands)]
    if options and not _is_blank(options[0]):
        return None
    if not (parsed := _parse_dimension(lowering, x, options[1:])):
        return None
    (dimension,), hint = parsed
    operation = reductions.MAXIMUM if name == "max" else reductions.MINIMUM
    value = lowering.box(x).term
    result = lowering.create_temporary(hint, reductions.find_extremes, operation, value, dimension)
    return [result, _get_second_result(lowering, result)]


def _find(lowering: Lowering, _: int, x: Operand, *options: Operand) -> Results:
    words = [getattr(option, "text", None) for option in options[1:]]
    if not _are_numeric([x, *options[:1]]) or words not in ([], ["first"], ["last"]):
        return None
    limit = lowering.to_integer(options[0]) if options else 2**62
    hint = Hint(DOUBLE, 1, MANY) if x.hint.rows == 1 else Hint(DOUBLE, MANY, 1)
    if options and getattr(options[0], "constant", None) == 1:
        hint = NUMBER
    value, is_last = lowering.box(x).term, words == ["last"]
    return [lowering.create_temporary(hint, reductions.find_indices, value, limit, is_last)]


def _lower_size(lowering: Lowering, result_count: int, x: Operand, *options: Operand) -> Results:
    dimension = getattr(options[0], "constant", None) if options else None
    if options and (len(options) > 1 or dimension not in (1, 2, 3) or result_count > 1):
        return None
    if result_count == 1 and not options:
        value = lowering.box(x).term
        result = lowering.create_temporary(Hint(DOUBLE, 1, MANY), construction.create_size, value)
        result.shape_hint = (
            Hint(DOUBLE, x.hint.rows, x.hint.columns) if x.hint.is_known else UNKNOWN
        )
        return [result]
    value = lowering.require_array(x)
    sizes = [value["rows"], value["columns"], value["pages"]]
    if dimension:
        sizes = [sizes[int(dimension) - 1]]
    elif result_count == 2:
        sizes = [sizes[0], sizes[1] * sizes[2]]
    return list(map(lowering.create_count, sizes))


def _compute_length(value: Term) -> Term:
    rows, columns, pages = value["rows"], value["columns"], value["pages"]
    longest = (rows > columns).select(rows, columns)
    return (value["count"] == 0).select(0, (longest > pages).select(longest, pages))


def _lower_shape_query(
    function: Callable[[Term], Term], lowering: Lowering, _: int, x: Operand
) -> Results:
    result = function(lowering.require_array(x))
    return [Scalar(result) if result.type is bool else lowering.create_count(result)]


def _call_scalar(function: Any, lowering: Lowering, _: int, *operands: Operand) -> Results:
    if len(operands) != len(function.__annotations__) - 2 or not _are_numeric(operands):
        return None
    result = lowering.call(function, *(lowering.box(x).term for x in operands))
    return [lowering.create_count(result) if result.type is int else Scalar(result)]


def _compute_norm(lowering: Lowering, _: int, x: Operand, *options: Operand) -> Results:
    if x.hint.is_number and not options:
        number = lowering.to_number(x).term
        return [Scalar((number * number).apply("sqrt"))]
    words = [getattr(y, "constant", None) or getattr(y, "text", None) for y in options]
    if words == ["fro"] and _are_numeric([x]):
        total = lowering.call(reductions.sum_finite_squares, lowering.box(x).term)
        return [Scalar(total.apply("sqrt"))]
    if words not in ([], [2]) or not _are_numeric([x]):
        return None
    builder, value = lowering.builder, lowering.box(x)
    lowering.check_failure()
    is_vector = (value.term["linear_limit"] > 0) & (value.term["pages"] == 1)
    is_vector &= (value.term["rows"] == 1) | (value.term["columns"] == 1)
    result = builder.allocate(float)
    with builder.write_if(~is_vector):
        result[0] = lowering.unbox(lowering.call_python("norm", [value])[0]).term
    with builder.write_if(is_vector):
        result[0] = lowering.call(reductions.compute_norm, value.term)
    return [Scalar(result[0])]


def _compute_mse(lowering: Lowering, _: int, errors: Operand) -> Results:
    if not _are_numeric([errors]):
        return None
    value = lowering.box(errors).term
    lowering.require(value["linear_limit"] > 0)
    return [Scalar(lowering.call(reductions.sum_finite_squares, value) / value["count"])]


def _compute_dot(lowering: Lowering, _: int, a: Operand, b: Operand) -> Results:
    are_vectors = all(x.hint.is_vector or not x.hint.is_known for x in (a, b))
    return _call_scalar(reductions.sum_products, lowering, 1, a, b) if are_vectors else None


def _compare_text(lowering: Lowering, _: int, a: Operand, b: Operand) -> Results:
    if not a.hint.kind == b.hint.kind == TEXT:
        return None
    terms = lowering.box(a).term, lowering.box(b).term
    return [Scalar(lowering.call(construction.compare_text, *terms))]


def _reshape(lowering: Lowering, _: int, x: Operand, *sizes: Operand) -> Results:
    blanks = [k for k, size in enumerate(sizes) if _is_blank(size)]
    if blanks not in ([], [0], [1]) or not sizes or (len(sizes) == 1 and sizes[0].hint.is_single):
        return None
    known = [lowering.create_number(2.0) if k in blanks else y for k, y in enumerate(sizes)]
    if not (shape := _evaluate_shape(lowering, known)):
        return None
    terms = [-1 if k in blanks else term for k, term in enumerate(shape[0])]
    hint = x.hint.reshape(shape[1].rows, shape[1].columns)
    return [lowering.create_temporary(hint, construction.reshape, lowering.box(x).term, *terms)]


def _repeat(lowering: Lowering, _: int, x: Operand, *counts: Operand) -> Results:
    if len(counts) not in (1, 2) or not (shape := _evaluate_shape(lowering, counts)):
        return None
    terms, factors = shape
    hint = x.hint.reshape(max(x.hint.rows, factors.rows), max(x.hint.columns, factors.columns))
    value = lowering.box(x).term
    return [lowering.create_temporary(hint, construction.repeat_matrix, value, *terms)]


def _squeeze(lowering: Lowering, _: int, x: Operand) -> Results:
    hint = x.hint if x.hint.is_single else UNKNOWN
    return [lowering.create_temporary(hint, construction.squeeze, lowering.box(x).term)]


def _create_struct(lowering: Lowering, _: int, *pairs: Operand) -> Results:
    names = [getattr(x, "text", None) or "" for x in pairs[::2]]
    if not pairs or len(pairs) % 2 or any(x.hint.kind == CELL for x in pairs[1::2]):
        return None
    if not all(name.isascii() and name.isidentifier() and name[0] != "_" for name in names):
        return None
    fields = dict(zip(names, map(lowering.box, pairs[1::2]), strict=True))
    for value in fields.values():
        lowering.require(value.term["kind"] != CELL)
    slot = lowering.builder.allocate(Value)
    slot[0] = lowering.context["empty"]
    for name, value in fields.items():
        lowering.call(containers.begin_nested_store, value.term, 1)
        field = lowering.call(containers.locate_field, slot, get_name_code(name), True)
        lowering.call(memory.assign_value, field, value.term)
    hint = Hint(STRUCT, fields=tuple((name, fields[name].hint) for name in sorted(fields)))
    return [lowering.create_temporary(hint, memory.push_temporary, slot[0])]


def _get_constant(number: float, lowering: Lowering, _: int) -> Results:
    return [Scalar(lowering.builder.wrap(number))]


# Name -> the lowering, and the greatest result count that it covers.
LOWERINGS: dict[str, tuple[Callable[..., Results], int]] = {
    **{name: (partial(_get_constant, x), 1) for name, x in CONSTANTS.items()},
    **{name: (partial(_lower_fill, x), 1) for name, x in FILL_VALUES.items()},
    **INDEX_LOWERINGS,
    "mse": (_compute_mse, 1),
    "eye": (_create_identity, 1),
    "cell": (_create_cell, 1),
    "rand": (partial(_draw, False), 1),
    "randn": (partial(_draw, True), 1),
    "randi": (_draw_integers, 1),
    "unifrnd": (partial(_draw_scaled, False), 1),
    "normrnd": (partial(_draw_scaled, True), 1),
    "randperm": (_permute_randomly, 1),
    "sum": (partial(_reduce, reductions.SUM), 1),
    "mean": (partial(_reduce, reductions.MEAN), 1),
    "prod": (partial(_reduce, reductions.PRODUCT), 1),
    "any": (partial(_reduce, reductions.ANY), 1),
    "all": (partial(_reduce, reductions.ALL), 1),
    "cumsum": (_accumulate, 1),
    "max": (partial(_find_extreme, "max"), 2),
    "min": (partial(_find_extreme, "min"), 2),
    "find": (_find, 1),
    "sort": (_sort, 2),
    "size": (_lower_size, 3),
    "numel": (partial(_lower_shape_query, operator.itemgetter("count")), 1),
    "length": (partial(_lower_shape_query, _compute_length), 1),
    "isempty": (partial(_lower_shape_query, lambda value: value["count"] == 0), 1),
    "isscalar": (partial(_lower_shape_query, lambda value: value["count"] == 1), 1),
    "nnz": (partial(_call_scalar, reductions.count_true), 1),
    "sumsqr": (partial(_call_scalar, reductions.sum_finite_squares), 1),
    "isequal": (partial(_call_scalar, construction.are_equal), 1),
    "norm": (_compute_norm, 1),
    "dot": (_compute_dot, 1),
    "strcmp": (_compare_text, 1),
    "reshape": (_reshape, 1),
    "repmat": (_repeat, 1),
    "struct": (_create_struct, 1),
    "squeeze": (_squeeze, 1),
}
# These fail on some valid arguments, so code that has failed calls Python for them.
PARTIAL_LOWERINGS = {"sort", "randperm", "norm", "dot", "strcmp", "isequal", "sumsqr", "repmat"}
PARTIAL_LOWERINGS |= {"struct", "mse", *INDEX_LOWERINGS}
