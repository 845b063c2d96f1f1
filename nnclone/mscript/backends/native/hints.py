"""Type hints: predictions of run-time values, for which compiled code is specialized.

The types of `typesystem` are proven, so they are imprecise where loops grow arrays or call handles.
Compiled code guards each hint, so an incorrect hint costs time but never changes a result.
"""

import itertools
import math
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from ...analysis import ir
from ...boxed.calls import get_captures
from ...semantics import values
from ...semantics.classes import Instance, UserClass, has_pending_destructors
from .support.layout import CELL, DOUBLE, HANDLE, LOGICAL, OBJECT, OPAQUE, STRUCT, TEXT, UNSET

MIXED = -1  # the kind of a value that has several
MANY = 2  # any size above 1
MAX_HINT_DEPTH = 6  # a network object, its layers, a layer, its activation object and a handle
MAX_INSPECTED_ITEMS = 16

_ARRAY_KINDS = {values.DOUBLE: DOUBLE, np.dtype(bool): LOGICAL, values.CHAR: TEXT}
_tags = itertools.count(1)
_name_lock = threading.Lock()
_name_codes: dict[str, int] = {}
NAMES: list[str] = []  # of fields and captures, by code


def get_name_code(name: str) -> int:
    if name not in _name_codes:
        with _name_lock:
            if name not in _name_codes:
                NAMES.append(name)
                _name_codes[name] = len(NAMES) - 1
    return _name_codes[name]


@dataclass(eq=False)
class Definition:
    """The target of a function handle: an anonymous, builtin or user-defined function."""

    callee: ir.Lambda | ir.Builtin | ir.UserFunction

    @cached_property
    def tag(self) -> int:
        return next(_tags)


class Hint(NamedTuple):
    """The predicted kind and shape of a value. The kind UNSET means unknown.

    Each size is 0, 1 or `MANY`, and pages count as columns. An object has the kind OPAQUE, since a
    method may overload any operation, and `classes` lists its possible classes.
    """

    kind: int
    rows: int = 1
    columns: int = 1
    content: Hint | None = None  # of a cell
    fields: tuple[tuple[str, Hint], ...] = ()  # of a struct or object, or a handle's captures
    definition: Definition | None = None
    classes: frozenset[UserClass] = frozenset()

    @property
    def is_known(self) -> bool:
        return self.kind != UNSET

    @property
    def is_single(self) -> bool:
        return self.rows == self.columns == 1

    @property
    def is_number(self) -> bool:
        return self.is_single and self.kind <= LOGICAL

    @property
    def is_vector(self) -> bool:
        return 1 in (self.rows, self.columns)

    @property
    def is_blank(self) -> bool:
        return self.kind == DOUBLE and self.rows == self.columns == 0

    def reshape(self, rows: int, columns: int) -> Hint:
        return self._replace(rows=rows, columns=columns) if self.is_known else self

    def get_field(self, name: str) -> Hint:
        return dict(self.fields).get(name, UNKNOWN)

    @property
    def has_handle_objects(self) -> bool:
        parts = [*(x for _, x in self.fields), *filter(None, [self.content])]
        return any(x.is_handle for x in self.classes) or any(x.has_handle_objects for x in parts)

    def limit_depth(self, depth: int = MAX_HINT_DEPTH) -> Hint:
        if not depth:
            return UNKNOWN
        if not (self.content or self.fields):
            return self
        return self._replace(
            content=self.content and self.content.limit_depth(depth - 1),
            fields=tuple((name, x.limit_depth(depth - 1)) for name, x in self.fields),
        )


UNKNOWN = Hint(UNSET, MANY, MANY)
NUMBER, BOOLEAN, BLANK = Hint(DOUBLE), Hint(LOGICAL), Hint(DOUBLE, 0, 0)
MATRIX = Hint(DOUBLE, MANY, MANY)


def join_hints(a: Hint, b: Hint) -> Hint:
    """Return a hint that covers both of the hints `a` and `b`."""
    if a == b or not b.is_known or (b.is_blank and a.is_known):
        return a
    if not a.is_known or a.is_blank:
        return b
    rows, columns = max(a.rows, b.rows), max(a.columns, b.columns)
    if a.kind != b.kind or a.definition is not b.definition:
        return Hint(MIXED, rows, columns)
    names = sorted({name for name, _ in a.fields + b.fields})
    fields = tuple((x, join_hints(a.get_field(x), b.get_field(x))) for x in names)
    content = join_hints(a.content, b.content) if a.content and b.content else None
    content = content or a.content or b.content
    return Hint(a.kind, rows, columns, content, fields, a.definition, a.classes | b.classes)


def join_all_hints(hints: Iterable[Hint]) -> Hint:
    return reduce(join_hints, hints, UNKNOWN)


def broadcast_hints(kind: int, hints: list[Hint]) -> Hint:
    if not all(x.is_known for x in hints):
        return UNKNOWN if kind == DOUBLE else Hint(kind, MANY, MANY)
    return Hint(kind, max(x.rows or MANY for x in hints), max(x.columns or MANY for x in hints))


def classify_value(value: values.Value) -> int:
    """Return the kind of `value` in compiled code."""
    if type(value) is not np.ndarray:
        if isinstance(value, values.Handle) and value.definition:
            return HANDLE
        if type(value) is Instance:
            # A destructor could run in the middle of a statement, and an accessor must see that
            # it is active in each copy of its object.
            is_handle = value.user_class.is_handle
            is_opaque = has_pending_destructors() if is_handle else value.active_accessors
            return OPAQUE if is_opaque else OBJECT
        return {float: DOUBLE, bool: LOGICAL, str: TEXT, dict: STRUCT}.get(type(value), OPAQUE)
    if value.ndim > 3:
        return OPAQUE
    if value.dtype.kind == "V":
        return STRUCT if value.size and value.dtype != values.OBJECTS else OPAQUE
    return CELL if value.dtype.kind == "O" else _ARRAY_KINDS.get(value.dtype, OPAQUE)


def create_hint(value: values.Value, depth: int = MAX_HINT_DEPTH) -> Hint:
    """Return the hint of the run-time `value`, inspecting containers to `depth` levels."""
    if not depth:
        return UNKNOWN
    kind, shape = classify_value(value), values.get_shape(value)
    hint = Hint(kind, min(shape[0], MANY), min(math.prod(shape[1:]), MANY))
    if kind < CELL:
        return hint
    if type(value) is np.ndarray:  # a sample that spans the array
        sample = value.flat[:: max(value.size // MAX_INSPECTED_ITEMS, 1)].reshape(1, -1)
        items = values.get_elements(sample)
        inner_depth = depth - 1 if kind == CELL else depth
        joined = join_all_hints(create_hint(x, inner_depth) for x in items)
        return hint._replace(content=joined) if kind == CELL else joined.reshape(*hint[1:3])
    if kind == OBJECT:
        hint, record = Hint(OPAQUE, classes=frozenset([value.user_class])), value.properties
    else:
        record = get_captures(value) if kind == HANDLE else value
    fields = tuple((name, create_hint(record[name], depth - 1)) for name in sorted(record))
    return hint._replace(fields=fields, definition=value.definition if kind == HANDLE else None)
