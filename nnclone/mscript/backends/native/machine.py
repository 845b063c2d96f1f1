"""Loads the support library, and creates the contexts in which compiled loops run."""

import ctypes
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from nnclone.jit.llvm.linker import load_library
from nnclone.jit.llvm.primitives import LANE_COUNT, create_structure

from .support import (
    arithmetic,
    assignment,
    construction,
    containers,
    exponentials,
    indexing,
    layout,
    libc,
    memory,
    objects,
    products,
    profiling,
    reductions,
    sampling,
)

IMMORTAL = 2**60  # a reference count that never reaches zero
_MODULES = [
    *(layout, libc, memory, indexing, assignment, construction, arithmetic, exponentials),
    *(containers, objects, products, reductions, sampling, profiling),
]
_EXPORTS = [
    *(memory.import_block, memory.release, memory.compact, memory.empty_pool),
    *(memory.push_temporary, memory.recover, profiling.sample_lines),
]
_lock = threading.Lock()

ValueHeader = create_structure(layout.Value)


def create_words(count: int) -> Any:
    return (ctypes.c_int64 * count)()


def view_words(address: int) -> Any:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int64))


class Machine:
    """The support library, with the functions that Python calls."""

    def __init__(self) -> None:
        self.library = load_library(_MODULES, [vars(x)["symbol"] for x in _EXPORTS])
        self.import_block = self._bind(memory.import_block)
        self.release = self._bind(memory.release)
        self.compact = self._bind(memory.compact)
        self.empty_pool = self._bind(memory.empty_pool)
        self.push_temporary = self._bind(memory.push_temporary)
        self.recover = self._bind(memory.recover)
        self._padding = create_words(2 * LANE_COUNT)
        data = ctypes.addressof(self._padding)
        self._singletons = [
            ValueHeader(references=IMMORTAL, kind=kind, pages=1, data=data)
            for kind in (layout.DOUBLE, layout.UNSET, layout.COLON)
        ]
        self.empty, self.unset, self.colon = map(ctypes.addressof, self._singletons)

    def _bind(self, function: Any) -> Callable[..., int]:
        return self.library.get_function(function.symbol, len(function.__annotations__) - 1)


@cache
def _create_machine() -> Machine:
    return Machine()


def get_machine() -> Machine:
    with _lock:
        return _create_machine()


class ContextMemory:
    """A `layout.Context`, with the buffers that it points to."""

    def __init__(self, machine: Machine) -> None:
        self.operands = create_words(layout.MAX_OPERANDS)
        self.uniforms, self.normals = (create_structure(layout.RandomBuffer)() for _ in range(2))
        self._buffers = {
            "operands": self.operands,
            "uniforms": self.uniforms,
            "normals": self.normals,
            "temporaries": create_words(layout.MAX_TEMPORARIES),
            "undo_log": create_words(6 * layout.MAX_SAVED_VARIABLES),
            "free_lists": create_words(layout.POOLED_CLASS_COUNT),
        }
        self.fields = create_structure(layout.Context)(
            poll_budget=layout.POLL_INTERVAL,
            empty=machine.empty,
            unset=machine.unset,
            colon=machine.colon,
            **{name: ctypes.addressof(buffer) for name, buffer in self._buffers.items()},
        )
        self.address = ctypes.addressof(self.fields)
