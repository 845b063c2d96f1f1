"""Converts values between their Python and compiled representations.

An imported value is read-only and references its Python original, so exporting it needs no
conversion. Large double arrays are passed in both directions without a copy.
"""

import ctypes
import math
import mmap
from typing import Any

import numpy as np

from nnclone.jit.llvm.primitives import LANE_COUNT, WORD_SIZE

from ...boxed.calls import get_captures
from ...semantics import values
from ...semantics.classes import Instance
from ...semantics.values import AnyArray, Value
from . import costs
from .hints import NAMES, classify_value, get_name_code
from .machine import Machine, ValueHeader, view_words
from .properties import PropertySlots
from .support.layout import (
    CELL,
    DOUBLE,
    HANDLE,
    LOGICAL,
    MAX_DEPTH,
    OBJECT,
    OPAQUE,
    RECORD,
    STRUCT,
    TEXT,
)

MIN_SHARED_COUNT = 1024  # elements from which an array is shared rather than copied
_OVERRUN = LANE_COUNT * WORD_SIZE


def _get_shape(header: Any) -> tuple[int, ...]:
    return (header.rows, header.columns, header.pages)[: 2 if header.pages == 1 else 3]


class _Memory:
    """The NumPy array interface for the data of a compiled value."""

    def __init__(self, header: Any) -> None:
        shape = _get_shape(header)
        self.__array_interface__ = {
            "version": 3,
            "typestr": values.DOUBLE.str,
            "shape": shape,
            "strides": tuple(WORD_SIZE * math.prod(shape[:k]) for k in range(len(shape))),
            "data": (header.data, False),
        }


class _SharedMemory(_Memory):
    """An array interface that owns a reference, so compiled code copies the value on write."""

    def __init__(self, header: Any, machine: Machine) -> None:
        super().__init__(header)
        header.references += 1
        self.address, self._release = ctypes.addressof(header), machine.release

    def __del__(self) -> None:
        self._release(0, self.address)


def get_python_object(identity: int) -> Any:
    return ctypes.cast(identity, ctypes.py_object).value


def view_numbers(address: int) -> AnyArray:
    """Return a NumPy view of the contiguous value at `address`.

    The view is valid only during the current request.
    """
    return np.asarray(_Memory(ValueHeader.from_address(address)))


class Marshaller:
    def __init__(self, machine: Machine, context: int) -> None:
        self._machine, self._context = machine, context
        self.cost = 0.0  # of the conversions so far

    def _create(
        self,
        kind: int,
        shape: tuple[int, ...],
        owner: Value,
        source: int = 0,
        borrows: bool = False,
    ) -> int:
        rows, columns, pages = (*shape, 1)[:3]
        self.cost += costs.CONVERT_VALUE
        address = self._machine.import_block(
            self._context, kind, rows, columns, pages, owner and id(owner[0]), source, borrows
        )
        if not address:
            raise MemoryError(f"There is no memory for a copy of a {rows}x{columns} array.")
        return address

    def _import_numbers(self, value: Value, kind: int) -> int:
        if type(value) is float or type(value) is bool:
            number = ctypes.c_double(value)
            return self._create(kind, (1, 1), 0, ctypes.addressof(number))
        base = getattr(value, "base", None)
        if type(base) is _SharedMemory and value.shape == base.__array_interface__["shape"]:
            ValueHeader.from_address(base.address).references += 1
            return base.address
        array = np.asfortranarray(values.to_numeric(value))
        start = array.ctypes.data
        end = start + array.nbytes - 1
        # Vector loads overrun the last element, which must not reach another page.
        is_padded = end // mmap.PAGESIZE == (end + _OVERRUN) // mmap.PAGESIZE
        borrows = array is value and array.size >= MIN_SHARED_COUNT
        if not borrows:
            self.cost += costs.COPY_ELEMENT * array.size
        return self._create(kind, array.shape, (value,), start, borrows and is_padded)

    def _create_container(
        self, kind: int, shape: tuple[int, ...], owner: Value, words: list[int], item_count: int
    ) -> int:
        buffer = (ctypes.c_int64 * len(words))(*words)
        address = self._create(kind, shape, owner, ctypes.addressof(buffer))
        depths = (ValueHeader.from_address(x).depth for x in words[:item_count])
        ValueHeader.from_address(address).depth = max(depths, default=0) + 1
        return address

    def _import_record(
        self, kind: int, record: dict[str, Value], owner: Value, depth: int, seen: dict[int, int]
    ) -> int:
        words = [self._import(x, depth + 1, seen) for x in record.values()]
        words += map(get_name_code, record)
        return self._create_container(kind, (1, len(record)), owner, words, len(record))

    def _import_object(self, instance: Instance, depth: int, seen: dict[int, int]) -> int:
        if instance.user_class.is_handle:
            if instance.native_slots is None:
                instance.native_slots = PropertySlots(instance, self._machine.release)
            slots = instance.native_slots
            shape, source = (0, len(slots.names)), ctypes.addressof(slots.words)
            address = self._create(OBJECT, shape, (instance,), source, borrows=True)
        else:
            address = self._import_record(OBJECT, instance.properties, (instance,), depth, seen)
        ValueHeader.from_address(address).tag = id(instance.user_class)  # the session retains it
        return address

    def _import(self, value: Value, depth: int, seen: dict[int, int]) -> int:
        kind = classify_value(value)
        if kind <= TEXT:
            return self._import_numbers(value, kind)
        if id(value) in seen:  # the owner keeps the identity alive
            ValueHeader.from_address(seen[id(value)]).references += 1
            return seen[id(value)]
        if kind == OPAQUE or depth >= MAX_DEPTH // 2:
            return self._create(OPAQUE, (0, 0), (value,))
        if kind == HANDLE:
            address = self._import_record(HANDLE, get_captures(value), (value,), depth, seen)
            ValueHeader.from_address(address).tag = value.definition.tag
        elif kind == OBJECT:
            address = self._import_object(value, depth, seen)
        else:
            items = [
                self._import(x, depth + 1, seen)
                if kind == CELL
                else self._import_record(RECORD, x, 0, depth + 1, seen)
                for x in values.get_elements(value)
            ]
            shape = values.get_shape(value)
            address = self._create_container(kind, shape, (value,), items, len(items))
        seen[id(value)] = address
        return address

    def import_value(self, value: Value) -> int:
        """Convert `value` to a compiled value, and return its address as an owned reference."""
        return self._import(value, 0, {})

    def _export_numbers(self, header: Any) -> Value:
        kind, count = header.kind, header.count
        if count == 1 and kind != TEXT:
            number = ctypes.c_double.from_address(header.data).value
            return number if kind == DOUBLE else number != 0
        if header.stride != header.rows:
            self.cost += costs.COPY_ELEMENT * count
            self._machine.compact(ctypes.addressof(header))
        if kind == DOUBLE and count >= MIN_SHARED_COUNT:
            return np.asarray(_SharedMemory(header, self._machine))
        self.cost += costs.COPY_ELEMENT * count
        array = np.empty(_get_shape(header), order="F")
        ctypes.memmove(array.ctypes.data, header.data, WORD_SIZE * count)
        if kind == DOUBLE:
            return array
        return array != 0 if kind == LOGICAL else values.normalize_value(values.cast(array, "U1"))

    def _export(self, address: int, seen: dict[int, Value]) -> Value:
        header = ValueHeader.from_address(address)
        self.cost += costs.CONVERT_VALUE
        if header.owner:
            return get_python_object(header.owner)
        kind, count = header.kind, header.count
        if address == self._machine.empty:
            return values.EMPTY
        if kind <= TEXT:
            return self._export_numbers(header)
        if address not in seen:
            words = view_words(header.data)
            items = [self._export(x, seen) for x in words[:count]]
            shape = _get_shape(header)
            if kind in (RECORD, OBJECT):
                names = (NAMES[code] for code in words[count : 2 * count])
                record = dict(zip(names, map(values.guard_deallocation, items), strict=True))
                is_object = kind == OBJECT
                seen[address] = (
                    Instance(get_python_object(header.tag), record) if is_object else record
                )
            elif kind == STRUCT:
                is_scalar = math.prod(shape) == 1
                seen[address] = items[0] if is_scalar else values.create_struct_array(items, shape)
            else:
                seen[address] = values.create_cell_array(items, shape)
        return seen[address]

    def export_value(self, address: int) -> Value:
        return self._export(address, {})
