"""The static type of a run-time value, and the check that a value has a type."""

import math
from collections.abc import Iterator

import numpy as np

from ..semantics.operators import count_range_elements
from ..semantics.values import (
    Value,
    get_class,
    get_elements,
    get_field_names,
    get_shape,
    is_cell,
    is_text,
    to_numeric,
    to_text,
)
from ..typesystem.bounds import Bounds, Term, create_constant
from ..typesystem.types import (
    ALL_CLASSES,
    MAX_NESTING_DEPTH,
    NUMERIC,
    Type,
    create_class_type,
    create_text_type,
    join_all_types,
)

MAX_INSPECTED_ITEMS = 256  # of a cell or struct array


def _get_class_name(value: Value) -> str:
    return name if (name := get_class(value)) in ALL_CLASSES else "object"


def _get_records(value: Value) -> list[dict[str, Value]]:
    return [value] if type(value) is dict else get_elements(value)


def infer_value_type(value: Value, depth: int = 0) -> Type:
    """Return the most specific type of the run-time `value`, as a seed for inference."""
    class_name, shape = _get_class_name(value), tuple(map(create_constant, get_shape(value)))
    if type(value) is str:
        return create_text_type(value)
    result = Type(frozenset({class_name}), shape)
    if class_name in NUMERIC:
        array = to_numeric(value)
        if array.dtype.kind == "c" or not array.size:
            return create_class_type(result.classes, shape, array.dtype.kind != "c")
        numbers = array[array == array]
        bounds = Bounds(float(numbers.min()), float(numbers.max())) if numbers.size else Bounds()
        is_integer = bool((numbers == np.floor(numbers)).all())
        return Type(result.classes, shape, True, is_integer, numbers.size < array.size, bounds)
    if depth >= MAX_NESTING_DEPTH or not 0 < math.prod(get_shape(value)) <= MAX_INSPECTED_ITEMS:
        return result
    if class_name == "cell":
        return result._replace(
            content=join_all_types(infer_value_type(x, depth + 1) for x in get_elements(value))
        )
    if class_name == "struct":
        records = _get_records(value)
        fields = {
            name: join_all_types(infer_value_type(x[name], depth + 1) for x in records)
            for name in get_field_names(value)
        }
        return result._replace(fields=fields)
    return result


class TypeChecker:
    """A checker of simultaneously live values, which requires one value for each symbol."""

    def __init__(self) -> None:
        self._symbol_ranges: dict[int, tuple[float, float]] = {}

    def _constrain_symbol(self, term: Term | None, low: float, high: float) -> bool:
        """Return whether ``low <= term <= high`` is consistent with the recorded constraints."""
        if term is None:
            return True
        previous_low, previous_high = self._symbol_ranges.get(term.symbol, (0.0, math.inf))
        new_low = max(previous_low, low - term.offset) if low > 0 else previous_low
        self._symbol_ranges[term.symbol] = new_low, min(previous_high, high - term.offset)
        return new_low <= self._symbol_ranges[term.symbol][1]

    def _is_within(self, low: float, high: float, bounds: Bounds) -> bool:
        smallest, largest = (count_range_elements(1.0, 1.0, limit) for limit in (low, high))
        return (
            bounds.low <= low
            and high <= bounds.high
            and self._constrain_symbol(bounds.equals, largest, smallest)
            and self._constrain_symbol(bounds.at_least, 0, smallest)
            and self._constrain_symbol(bounds.at_most, largest, math.inf)
        )

    def _find_numeric_violations(self, value: Value, expected: Type) -> Iterator[str]:
        actual = infer_value_type(value if type(value) is not str else to_numeric(value))
        if not math.prod(get_shape(value)):
            return
        if expected.is_real and not actual.is_real:
            yield "it is complex"
        elif actual.is_real:
            if expected.is_integer and not actual.is_integer:
                yield "it has a fractional part"
            if expected.is_symmetric and not np.array_equal(value, np.transpose(value), True):
                yield "it is not symmetric"
            if actual.may_be_nan and not expected.may_be_nan:
                yield "it has NaN"
            if actual.bounds != Bounds() and not self._is_within(
                *actual.bounds[:2], expected.bounds
            ):
                yield f"its values span {actual.bounds[:2]}"
            for item, bounds in zip(
                get_elements(value if is_cell(value) else to_numeric(value))
                if expected.elements
                else (),
                expected.elements or (),
                strict=False,
            ):
                if item == item and not self._is_within(
                    float(np.ravel(item)[0]), float(np.ravel(item)[0]), bounds
                ):
                    yield f"it has the element {item}"

    def find_violations(self, value: Value, expected: Type) -> Iterator[str]:
        """Yield a description of each mismatch between `value` and the type `expected`."""
        class_name, shape = _get_class_name(value), get_shape(value)
        if class_name not in expected.classes:
            yield f"its class is {get_class(value)}"
        if expected.shape:
            sizes = (*shape, *[1] * (len(expected.shape) - len(shape)))
            if len(sizes) > len(expected.shape) or not all(
                map(self._is_within, sizes, sizes, expected.shape, strict=True)
            ):
                yield f"its size is {shape}"
        if expected.text is not None and not (is_text(value) and to_text(value) == expected.text):
            yield "its text differs"
        if class_name in NUMERIC:
            yield from self._find_numeric_violations(value, expected)
        elif class_name == "cell" and expected.content:
            for item in get_elements(value)[:MAX_INSPECTED_ITEMS]:
                yield from (f"in a cell, {x}" for x in self.find_violations(item, expected.content))
        elif class_name == "struct" and expected.fields is not None:
            for record in _get_records(value)[:MAX_INSPECTED_ITEMS]:
                for name in record.keys() - expected.fields.keys():
                    yield f"it has the field {name}"
                for name, field_type in expected.fields.items():
                    if name in record:
                        yield from (
                            f"in field {name}, {x}"
                            for x in self.find_violations(record[name], field_type)
                        )
                    elif not field_type.may_be_unset:
                        yield f"it lacks the field {name}"
