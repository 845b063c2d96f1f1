"""The lattice of static types: class, shape, realness, integrality and bounds."""

import math
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from functools import reduce
from typing import Any, NamedTuple

from .bounds import (
    ANY_SIZE,
    MAX_SIZE,
    ONE,
    UNBOUNDED,
    ZERO,
    ZERO_OR_ONE,
    Bounds,
    convert_to_size,
    create_constant,
    join_bounds,
    multiply_sizes,
    widen_bounds,
)

type Shape = tuple[Bounds, ...]  # two or more sizes; trailing ones beyond two may be 1

DOUBLE, LOGICAL, CHAR = frozenset({"double"}), frozenset({"logical"}), frozenset({"char"})
CELL, STRUCT, STRING = frozenset({"cell"}), frozenset({"struct"}), frozenset({"string"})
HANDLE, NETWORK = frozenset({"function_handle"}), frozenset({"network"})
INTEGERS = frozenset(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
PROMOTED_TO_DOUBLE = DOUBLE | LOGICAL | CHAR
NUMERIC = PROMOTED_TO_DOUBLE | INTEGERS | {"single"}
ARRAYS = NUMERIC | CELL | STRUCT | STRING
ALL_CLASSES = ARRAYS | HANDLE | NETWORK | {"object"}  # "object" stands for every other class

SCALAR_SHAPE, MATRIX_SHAPE = (ONE, ONE), (ANY_SIZE, ANY_SIZE)
MAX_NESTING_DEPTH = 4  # of cell contents and struct fields
MAX_TRACKED_ELEMENTS = 8


class ShapeClass(StrEnum):
    """The most specific category of a shape. A row may be 1x1 or 1x0 at run time."""

    SCALAR = "scalar"
    ROW = "row"
    COLUMN = "column"
    MATRIX = "matrix"
    UNKNOWN = "unknown"


class Type(NamedTuple):
    """The statically known properties of a value. The default of each field means unknown."""

    classes: frozenset[str] = ALL_CLASSES
    shape: Shape | None = None
    is_real: bool = False  # this and the next three hold only for numeric classes
    is_integer: bool = False  # no element has a fractional part; Inf and NaN have none
    may_be_nan: bool = True
    bounds: Bounds = UNBOUNDED  # of every element; bounded only if real
    elements: tuple[Bounds, ...] | None = None  # of each element of a short row, as ``[6 1]``
    text: str | None = None  # the value of a constant char row or string
    content: Type | None = None  # of every element of a cell; of a partition's or record's masks
    fields: Mapping[str, Type] | None = None  # every field that a struct may have
    function: Any = None  # the IR node that a handle calls
    may_be_unset: bool = False  # a variable or field that may not exist
    is_training_record: bool = False  # a struct as ``train`` returns it
    is_symmetric: bool = False  # a real matrix that equals its transpose, so ``eig`` is real

    @property
    def class_name(self) -> str | None:
        return next(iter(self.classes)) if len(self.classes) == 1 else None

    @property
    def is_numeric(self) -> bool:
        """Whether arithmetic applies, which includes logical and char."""
        return self.classes <= NUMERIC

    @property
    def is_scalar(self) -> bool:
        return self.shape is not None and all(size.low == 1 == size.high for size in self.shape)

    @property
    def is_real_scalar(self) -> bool:
        return self.is_real and self.is_numeric and self.is_scalar

    @property
    def may_be_scalar(self) -> bool:
        return self.shape is None or all(size.contains(1) for size in self.shape)

    @property
    def may_be_empty(self) -> bool:
        return self.shape is None or any(size.low == 0 for size in self.shape)

    @property
    def is_finite(self) -> bool:
        return not self.may_be_nan and math.isfinite(self.bounds.high - self.bounds.low)

    @property
    def constant(self) -> float | None:
        """The value of a constant real scalar."""
        return self.bounds.constant if not self.may_be_nan and self.is_real_scalar else None

    @property
    def element_count(self) -> Bounds:
        return ANY_SIZE if self.shape is None else reduce(multiply_sizes, self.shape)

    @property
    def matrix_shape(self) -> tuple[Bounds, Bounds] | None:
        """The rows and columns of a value that certainly has two dimensions."""
        return (self.shape[0], self.shape[1]) if self.shape and len(self.shape) == 2 else None

    @property
    def shape_class(self) -> ShapeClass:
        if self.matrix_shape is None:
            return ShapeClass.UNKNOWN
        rows, columns = (size.constant for size in self.matrix_shape)
        if rows == 1:
            return ShapeClass.SCALAR if columns == 1 else ShapeClass.ROW
        return ShapeClass.COLUMN if columns == 1 else ShapeClass.MATRIX

    def with_shape(self, shape: Iterable[Bounds] | None) -> Type:
        """Return the type of an array of `shape` whose elements come from a value of this type."""
        sizes = None if shape is None else tuple(shape)
        while sizes and len(sizes) > 2 and sizes[-1].constant == 1:
            sizes = sizes[:-1]
        return self._replace(shape=sizes, elements=None, text=None, is_symmetric=False)

    def map_bounds(self, convert: Callable[[Bounds], Bounds]) -> Type:
        """Apply `convert` to every size and bound, at any depth."""
        return self._replace(
            shape=self.shape and tuple(map(convert, self.shape)),
            bounds=convert(self.bounds),
            elements=self.elements and tuple(map(convert, self.elements)),
            content=self.content and self.content.map_bounds(convert),
            fields=self.fields and {k: x.map_bounds(convert) for k, x in self.fields.items()},
        )


UNKNOWN = Type()
NULL = Type(DOUBLE, (ZERO, ZERO), True, True, False, ZERO)  # ``[]``
REAL_SCALAR = Type(DOUBLE, SCALAR_SHAPE, is_real=True)
LOGICAL_ARRAY = Type(LOGICAL, None, True, True, False, ZERO_OR_ONE)
LOGICAL_SCALAR = LOGICAL_ARRAY.with_shape(SCALAR_SHAPE)
CHAR_ARRAY = Type(CHAR, None, True, True, False, Bounds(0.0, float(0x10FFFF)))
TEXT = CHAR_ARRAY.with_shape((ZERO_OR_ONE, ANY_SIZE))


def create_number_type(value: float) -> Type:
    if math.isnan(value):
        return REAL_SCALAR._replace(is_integer=True)
    is_integer = math.isinf(value) or value == int(value)
    return Type(DOUBLE, SCALAR_SHAPE, True, is_integer, False, create_constant(value))


def create_count_type(count: Bounds, shape: Shape | None = SCALAR_SHAPE) -> Type:
    """Return the type of an array of `shape` with integer-valued doubles bounded by `count`."""
    return Type(DOUBLE, shape, True, True, False, count)


def create_logical_type(value: bool | None) -> Type:
    return LOGICAL_SCALAR._replace(bounds=ZERO_OR_ONE if value is None else create_constant(value))


def create_text_type(text: str) -> Type:
    shape = create_constant(bool(text)), create_constant(len(text))
    return CHAR_ARRAY._replace(shape=shape, text=text)


def create_class_type(classes: frozenset[str], shape: Shape | None, is_real: bool) -> Type:
    """Return the most general type that has `classes`, `shape` and realness `is_real`."""
    if classes in (LOGICAL, CHAR):
        return (LOGICAL_ARRAY if classes == LOGICAL else CHAR_ARRAY).with_shape(shape)
    if classes <= INTEGERS:
        is_unsigned = all(name.startswith("u") for name in classes)
        bounds = Bounds(0.0 if is_unsigned else -(2.0**63), 2.0**64)
        return Type(classes, shape, True, True, False, bounds)
    return Type(classes, shape, is_real and classes <= NUMERIC)


def pad_shape(shape: Shape, rank: int) -> Shape:
    return shape + (ONE,) * (rank - len(shape))


def join_shapes(a: Shape | None, b: Shape | None) -> Shape | None:
    if a is None or b is None:
        return None
    rank = max(len(a), len(b))
    return tuple(map(join_bounds, pad_shape(a, rank), pad_shape(b, rank), strict=True))


def _join_contents(a: Type, b: Type) -> Type | None:
    contents = [x.content for x in (a, b) if "cell" in x.classes and x.element_count.high > 0]
    return join_all_types(filter(None, contents)) if contents and all(contents) else None


def _join_fields(a: Type, b: Type) -> Mapping[str, Type] | None:
    owners = [x for x in (a, b) if x.classes & (STRUCT | NETWORK)]
    mappings = [x.fields for x in owners if x.fields is not None]
    if not mappings or len(mappings) < len(owners):
        return None
    return mappings[0] if len(mappings) == 1 else join_variables(*mappings)


def join_types(a: Type, b: Type) -> Type:
    """Return the most specific common supertype of `a` and `b`."""
    if a is b or a == b:
        return a
    elements = None
    if a.elements and b.elements and len(a.elements) == len(b.elements):
        elements = tuple(map(join_bounds, a.elements, b.elements, strict=True))
    return Type(
        a.classes | b.classes,
        join_shapes(a.shape, b.shape),
        a.is_real and b.is_real,
        a.is_integer and b.is_integer,
        a.may_be_nan or b.may_be_nan,
        join_bounds(a.bounds, b.bounds),
        elements,
        a.text if a.text == b.text else None,
        _join_contents(a, b),
        _join_fields(a, b),
        a.function if a.function == b.function else None,
        a.may_be_unset or b.may_be_unset,
        a.is_training_record and b.is_training_record,
        a.is_symmetric and b.is_symmetric,
    )


def join_all_types(types: Iterable[Type]) -> Type:
    return reduce(join_types, types)


def join_variables(a: Mapping[str, Type], b: Mapping[str, Type]) -> dict[str, Type]:
    """Join the variable or field types `a` and `b`; a name missing from either may be unset."""
    joined = {}
    for name, value_type in {**b, **a}.items():
        if name in a and name in b:
            joined[name] = join_types(value_type, b[name])
        else:
            joined[name] = value_type._replace(may_be_unset=True)
    return joined


def widen_type(previous: Type, joined: Type, depth: int = 0) -> Type:
    """Return a supertype of `joined`, such that repeated widening from `previous` converges."""
    if depth > MAX_NESTING_DEPTH:
        return UNKNOWN._replace(may_be_unset=joined.may_be_unset)
    if previous == joined:
        return joined
    shape, content, fields = joined.shape, joined.content, joined.fields
    if shape and previous.shape:
        sizes = map(widen_bounds, pad_shape(previous.shape, len(shape)), shape, strict=True)
        shape = tuple(map(convert_to_size, sizes)) if len(shape) <= MAX_TRACKED_ELEMENTS else None
    if content:
        content = widen_type(previous.content or content, content, depth + 1)
    if fields:
        earlier = previous.fields or {}
        fields = {k: widen_type(earlier.get(k, x), x, depth + 1) for k, x in fields.items()}
    return joined._replace(
        shape=shape,
        bounds=widen_bounds(previous.bounds, joined.bounds),
        elements=joined.elements if joined.elements == previous.elements else None,
        content=content,
        fields=fields,
    )


def limit_nesting(value_type: Type, depth: int = 1) -> Type:
    """Return `value_type` with its nesting truncated, for use as a container's element type."""
    content, fields = value_type.content, value_type.fields
    if content is None and fields is None:
        return value_type
    if depth >= MAX_NESTING_DEPTH:
        return value_type._replace(content=None, fields=None)
    return value_type._replace(
        content=content and limit_nesting(content, depth + 1),
        fields=fields and {name: limit_nesting(x, depth + 1) for name, x in fields.items()},
    )


def generalize_constant(value_type: Type) -> Type:
    """Return a supertype of `value_type` that holds after a user edits the constant.

    The edit is assumed to preserve the constant's sign and integrality.
    """
    value = value_type.constant
    if value is None or value_type.classes not in (DOUBLE, LOGICAL) or math.isinf(value):
        return value_type
    if value_type.classes == LOGICAL:
        return LOGICAL_SCALAR
    smallest = min(abs(value), 2.0 if value_type.is_integer else 1e-100)
    largest = max(abs(value), math.sqrt(MAX_SIZE) // 4)
    bounds = Bounds(smallest, largest) if value >= 0 else Bounds(-largest, -smallest)
    return value_type._replace(bounds=bounds)


def get_truth_value(value_type: Type) -> bool | None:
    """Return the truth value of a condition of `value_type`, or None if it is unknown."""
    if not value_type.is_real_scalar or value_type.may_be_nan:
        return None
    return False if value_type.constant == 0 else None if value_type.bounds.contains(0) else True


def raise_lower_sizes(value_type: Type, hint: Type | None) -> Type:
    """Return `value_type` with the lower bound of each size raised to that of `hint`, up to 2.

    `hint` is another type of the same value.
    """
    if hint is None or not (value_type.matrix_shape and hint.matrix_shape):
        return value_type
    shape = tuple(
        size._replace(low=max(size.low, min(known.low, 2.0, size.high)))
        for size, known in zip(value_type.matrix_shape, hint.matrix_shape, strict=True)
    )
    return value_type._replace(shape=shape)


def is_plain(x: Type) -> bool:
    return x.classes <= DOUBLE | LOGICAL


def is_vector_or_empty(x: Type) -> bool:
    return any(size.high <= 1 for size in x.matrix_shape or ())


def is_text_type(value_type: Type) -> bool:
    shape = value_type.matrix_shape
    return value_type.classes == CHAR and shape is not None and shape[0].high <= 1
