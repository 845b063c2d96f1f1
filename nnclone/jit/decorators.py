"""Decorators that mark functions for Numba, which is imported only when a kernel first runs.

A *kernel* is compiled once for each signature, at its first call, and cached on disk. An *inline
kernel* is a plain function that is compiled into each kernel that calls it.
"""

import os
from collections.abc import Callable
from functools import cached_property, partial, update_wrapper
from typing import Any

from ..core.interrupts import defer_interrupts
from .registry import SYMBOLS, KernelSource, PassedByReference, defer_registration, link_symbol

JIT_ENABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"


class Kernel(KernelSource):
    """A compiled function. ``kernel.python`` is the original Python function."""

    def __init__(self, function: Callable[..., Any], allocates: bool = False) -> None:
        update_wrapper(self, function)
        self.python = function
        self.symbol = f"{function.__module__}.{function.__name__}"
        self.allocates = allocates
        self._entry_point: Callable[..., Any] | None = None
        SYMBOLS[self.symbol] = self
        defer_registration("lowering", "define_kernel", self)

    @cached_property
    def compiled(self) -> Any:
        if not JIT_ENABLED:
            return self.python
        with defer_interrupts():  # a partly imported Numba cannot be imported again
            from .cache import create_dispatcher

        # `cached_property` takes no lock, and threads that race here must get the same dispatcher.
        return vars(self).setdefault("compiled", create_dispatcher(self))

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    def get_entry_point(self, *examples: Any) -> Callable[..., Any]:
        """Return the entry point, compiled for the types of the first call's `examples`.

        The entry point checks no types, so always pass it arguments of those types.
        """
        if not JIT_ENABLED:
            return self.python
        if self._entry_point is None:
            compiled = self.compiled  # first, because concurrent imports of Numba can fail
            self._entry_point = compiled.compile(tuple(map(compiled.typeof_pyval, examples)))
        return self._entry_point

    def call_unchecked(self, *arguments: Any) -> Any:
        """Call the entry point. `arguments` must have the same types as in the first call."""
        return (self._entry_point or self.get_entry_point(*arguments))(*arguments)

    def link(self, argument_types: tuple[Any, ...]) -> Any:
        """Load this kernel for a caller that passes `argument_types`; return its result type."""
        self.compiled.compile(argument_types)
        result = self.compiled.overloads[argument_types]
        address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
        link_symbol(self.symbol, argument_types, address)
        return result.signature.return_type


class InternalKernel(Kernel):
    """A kernel for other kernels to call. Python calls the original function instead.

    It has no wrapper that unboxes arguments, which can take longer to compile than a kernel does.
    """

    has_wrapper = False

    def __call__(self, *arguments: Any) -> Any:
        return self.python(*arguments)


kernel = Kernel
internal_kernel = InternalKernel
allocating_internal_kernel = partial(InternalKernel, allocates=True)
allocating_kernel = partial(Kernel, allocates=True)


def inline_kernel[F: Callable[..., Any]](function: F) -> F:
    defer_registration("lowering", "define_inline_kernel", function, False)
    return function


def allocating_inline_kernel[F: Callable[..., Any]](function: F) -> F:
    defer_registration("lowering", "define_inline_kernel", function, True)
    return function


def allocating_method[F: Callable[..., Any]](method: F) -> F:
    method.allocates = True  # type: ignore[attr-defined]
    return method


def passed_by_reference[T: type](owner: T) -> T:
    """Register the named tuple class `owner` to be passed to kernels as one pointer.

    Kernels must not return an instance of `owner`.
    """
    PassedByReference.register(owner)
    return owner


def with_compiled_methods[T: type](owner: T) -> T:
    """Register the public methods of the named tuple class `owner` for calls from kernels.

    Instances are passed by reference. A method that creates an array needs the decorator
    `allocating_method`.
    """
    passed_by_reference(owner)
    for name, member in vars(owner).items():
        if callable(member) and not name.startswith("_"):
            defer_registration(
                "lowering", "define_method", owner, name, hasattr(member, "allocates")
            )
    return owner


def get_thread_limit() -> int:
    """Return Numba's thread count, which follows CPU affinity, NUMBA_NUM_THREADS and joblib."""
    from numba import config

    return config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
