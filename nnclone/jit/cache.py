"""The disk cache of compiled kernels, which replaces Numba's.

An entry's name is a hash of everything that determines its machine code. An entry is therefore
never stale, and there is no index for concurrent writers to corrupt.
"""

import gc
import hashlib
import importlib
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import scipy
from numba.core import config, event, serialize, types
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from ..core.interrupts import defer_interrupts, raise_deferred_interrupt
from . import tuple_reference  # noqa: F401  (registers its type)
from .cache_store import find_cache_directory, read_entry, write_entry
from .fingerprint import compute_fingerprint
from .pipeline import KernelPipeline, use_library_class
from .registry import LINKED_SYMBOLS, OPTIONS, PENDING_REGISTRATIONS, SYMBOLS, KernelSource

COMPILER_DIRECTORY = Path(__file__).parent
CODEGEN_SETTINGS = "OPT", "BOUNDSCHECK", "DEBUGINFO_DEFAULT", "LOOP_VECTORIZE", "SLP_VECTORIZE"
NAMED_TUPLE_TYPES = types.NamedTuple, types.NamedUniTuple


def _hash_compiler_sources() -> str:
    """Return the digest of this directory's modules, most of which a cache hit does not import.

    Subpackages are excluded: Numba's compilation does not depend on them.
    """
    digest = hashlib.sha256()
    for path in sorted(COMPILER_DIRECTORY.glob("*.py")):
        with suppress(FileNotFoundError):  # such as an editor's lock file, a dangling link
            digest.update(path.read_bytes())
    return digest.hexdigest()


COMPILER_DIGEST = _hash_compiler_sources()


def _iterate_tuple_classes(argument_types: Iterable[Any]) -> Iterator[type]:
    """Yield the named tuple classes in `argument_types`.

    The text of a signature omits the fields and methods of these classes.
    """
    for argument_type in argument_types:
        if isinstance(argument_type, NAMED_TUPLE_TYPES):
            yield argument_type.instance_class
        if isinstance(argument_type, (types.Tuple, types.UniTuple, *NAMED_TUPLE_TYPES)):
            yield from _iterate_tuple_classes(argument_type)


def _compute_key(kernel: KernelSource, signature: tuple[Any, ...], context: Any) -> str:
    return compute_fingerprint(
        kernel,
        str(signature),
        *_iterate_tuple_classes(signature),
        COMPILER_DIGEST,
        context.codegen().magic_tuple(),  # the target triple, CPU model and CPU features
        (sys.version_info[:], getattr(sys, "abiflags", "")),
        [library.__version__ for library in (numba, llvmlite, np, scipy)],
        [getattr(config, name) for name in CODEGEN_SETTINGS],
    )


@cache
def _announce_compilation() -> None:
    print("nnclone: compiling for this machine; later runs reuse the result.", file=sys.stderr)


def _apply_registrations() -> None:
    while PENDING_REGISTRATIONS:
        module, function, arguments = PENDING_REGISTRATIONS.pop()
        getattr(importlib.import_module(f".{module}", __package__), function)(*arguments)


class _KernelCache(NullCache):
    """The disk cache of one kernel. Numba holds its compiler lock while it loads or saves."""

    def __init__(self, kernel: KernelSource) -> None:
        self._kernel = kernel
        self._keys: dict[tuple[Any, ...], str] = {}

    def load_overload(self, signature: tuple[Any, ...], context: Any) -> Any:
        # Numba would first import its whole compiler, which takes longer than most trainings.
        rtsys.initialize(context)
        key = self._keys[signature] = _compute_key(self._kernel, signature, context)
        if (directory := find_cache_directory()) and (payload := read_entry(directory, key)):
            callees, reduced_result = pickle.loads(payload)
            for symbol, argument_types in callees:
                SYMBOLS[symbol].link(argument_types)
            with use_library_class(context.codegen(), JITCodeLibrary):
                return CompileResult._rebuild(context, *reduced_result)
        _announce_compilation()
        _apply_registrations()
        return None

    def save_overload(self, signature: tuple[Any, ...], result: Any) -> None:
        directory = find_cache_directory()
        if not directory or result.library.has_dynamic_globals:  # addresses valid in this process
            return
        if _hash_compiler_sources() != COMPILER_DIGEST:  # the key may not describe what compiled it
            return
        # An entry lists the kernels that it calls, so that they are loaded before it.
        symbols = [function.name for function in result.library._final_module.functions]
        callees = [LINKED_SYMBOLS[symbol] for symbol in symbols if symbol in LINKED_SYMBOLS]
        write_entry(directory, self._keys[signature], serialize.dumps((callees, result._reduce())))


class _InterruptListener(event.Listener):
    def on_start(self, _: event.Event) -> None:
        raise_deferred_interrupt()

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Disable the cycle collector, which would take a tenth of the compile time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _compile_interruptibly(compile_signature: Callable[[Any], Any], signature: Any) -> Any:
    """Compile or load a kernel, raising `KeyboardInterrupt` only between Numba's passes.

    Elsewhere, as in LLVM's callbacks, the exception would be discarded or become a RuntimeError.
    """
    with (
        defer_interrupts(),
        _pause_garbage_collection(),
        event.install_listener("numba:run_pass", _InterruptListener()),
    ):
        return compile_signature(signature)


def create_dispatcher(kernel: KernelSource) -> Any:
    # A kernel that creates no array needs no reference counting.
    options: dict[str, Any] = {**OPTIONS, "nogil": True, "_nrt": kernel.allocates}
    options["no_cpython_wrapper"] = not kernel.has_wrapper
    dispatcher = numba.njit(pipeline_class=KernelPipeline, **options)(kernel.python)
    dispatcher._cache = _KernelCache(kernel)
    dispatcher.compile = partial(_compile_interruptibly, dispatcher.compile)
    return dispatcher
