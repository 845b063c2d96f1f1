"""Factories of type rules for the many builtins that map arrays of doubles to doubles."""

from collections.abc import Callable
from functools import reduce

from ...typesystem.bounds import MAX_SIZE, ONE, Bounds, convert_to_size, join_bounds
from ...typesystem.operators import broadcast_shapes
from ...typesystem.types import DOUBLE, MATRIX_SHAPE, NULL, Shape, Type, is_plain
from ..traits import Rule
from .arrays import Types, is_scalar_option

POSITIVE_SIZE = Bounds(1.0, MAX_SIZE)
ANY_ROW, ANY_COLUMN = (ONE, POSITIVE_SIZE), (POSITIVE_SIZE, ONE)
REAL_ARRAY = Type(DOUBLE, is_real=True)

# It receives a call's argument types, and returns the shape of each result, or None if unknown.
type ShapeRule = Callable[..., Shape | list[Shape] | None]


def is_vector(x: Type) -> bool:
    return x.shape_class in ("scalar", "row", "column")


def get_matrix_shape(x: Type) -> tuple[Bounds, Bounds]:
    return x.matrix_shape or MATRIX_SHAPE


def get_count(argument: Type) -> Bounds:
    """Return the size that the scalar `argument` requests."""
    is_known = argument.is_real_scalar and argument.is_integer
    return convert_to_size(argument.bounds) if is_known else Bounds(0.0, MAX_SIZE)


def get_smaller_size(a: Bounds, b: Bounds) -> Bounds:
    if a.is_at_most(b) or b.is_at_most(a):
        return a if a.is_at_most(b) else b
    return Bounds(min(a.low, b.low), min(a.high, b.high))


def orient_like(vector: Type, length: Bounds) -> Shape:
    """Return the shape of a vector of `length` elements with the orientation of `vector`."""
    rows, columns = get_matrix_shape(vector)
    if rows.constant == 1 and not columns.contains(1):
        return ONE, length
    if columns.constant == 1 and not rows.contains(1):
        return length, ONE
    return (join_bounds(ONE, length),) * 2


def accepts_count(function: Callable[..., object], count: int) -> bool:
    """Return whether `function` accepts `count` positional arguments."""
    code = function.__code__
    is_variadic = bool(code.co_flags & 0x04)  # `inspect.CO_VARARGS`, which is slow to import
    required_count = code.co_argcount - len(function.__defaults__ or ())
    return count >= required_count and (is_variadic or count <= code.co_argcount)


def map_matrices(infer_shapes: ShapeRule, *, may_be_complex: bool = False) -> Rule:
    """Return the rule of a function whose arguments are 2-D arrays of doubles, or option names.

    The results are doubles, which are real for real arguments unless `may_be_complex`.
    `infer_shapes` may assume that no argument but ``[]`` is empty. It receives the keyword
    ``result_count`` if it declares it.
    """
    reads_count = "result_count" in (infer_shapes.__kwdefaults__ or {})

    def infer_results(arguments: Types, result_count: int) -> Types:
        arrays = [*arguments[:1], *(x for x in arguments[1:] if x.text is None)]
        if not accepts_count(infer_shapes, len(arguments)) or not all(
            x.classes == DOUBLE and x.matrix_shape for x in arrays
        ):
            return []
        keywords = {"result_count": result_count} if reads_count else {}
        shapes = infer_shapes(*arguments, **keywords) or []
        shapes = shapes if isinstance(shapes, list) else [shapes]
        if any(x.may_be_empty and (x != NULL or x is arguments[0]) for x in arrays):
            shapes = [MATRIX_SHAPE] * len(shapes)
        is_real = not may_be_complex and all(x.is_real for x in arrays)
        return [Type(DOUBLE, shape, is_real) for shape in shapes]

    return infer_results


def map_elements(*results: Type, max_count: int = 4) -> Rule:
    """Return the rule of an element-wise function of up to `max_count` real arrays.

    The types of its `results`, by default one real array, get the broadcast shape.
    """

    def infer_results(arguments: Types, _: int) -> Types:
        if not 0 < len(arguments) <= max_count or not all(
            is_plain(x) and x.is_real for x in arguments
        ):
            return []
        shape = reduce(broadcast_shapes, (x.shape for x in arguments))
        if len({len(x.shape or ()) for x in arguments if not x.is_scalar}) > 1:
            shape = None  # some functions do not expand between different ranks
        return [x.with_shape(shape) for x in results or [REAL_ARRAY]]

    return infer_results


def return_types(*results: Type) -> Rule:
    """Return the rule of a function whose `results` have the same types for all arguments."""
    return lambda *_: results


def return_for_doubles(*results: Type) -> Rule:
    """Return the rule of a function that has `results` if all its arguments are real doubles."""
    return lambda arguments, _: (
        results if all(x.classes == DOUBLE and x.is_real for x in arguments) else []
    )


infer_same_shape = map_matrices(
    lambda x, *options: x.shape if all(map(is_scalar_option, options)) else None
)
infer_any_matrix = map_matrices(lambda x, *_: MATRIX_SHAPE)
