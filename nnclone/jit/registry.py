"""The registries that the decorators fill for the compiler. They do not import Numba."""

import hashlib
from abc import ABC
from collections.abc import Callable
from typing import Any

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

SYMBOLS: dict[str, Any] = {}  # the kernels, by qualified name
LINKED_SYMBOLS: dict[str, tuple[str, tuple[Any, ...]]] = {}  # each one's name and signature
# By the id of a function or class: the deferred calls that define how it is compiled.
REGISTRATIONS: dict[int, list[tuple[Any, ...]]] = {}
PENDING_REGISTRATIONS: list[tuple[str, str, tuple[Any, ...]]] = []


class KernelSource:
    """The attributes of a kernel that determine its machine code."""

    python: Callable[..., Any]
    allocates: bool
    has_wrapper = True  # for calls from Python


class PassedByReference(ABC):  # noqa: B024
    """The virtual base class of the named tuples that `tuple_reference` passes as a pointer."""


def hash_signature(signature: Any) -> str:
    """Return a short, process-independent digest of the Numba type or types in `signature`."""
    return hashlib.sha256(str(signature).encode()).hexdigest()[:16]


def link_symbol(name: str, argument_types: tuple[Any, ...], address: int) -> None:
    """Register `address` as the compiled version of ``SYMBOLS[name]`` for `argument_types`."""
    from llvmlite.binding import add_symbol

    symbol = get_versioned_symbol(name, argument_types)
    LINKED_SYMBOLS[symbol] = name, argument_types
    add_symbol(symbol, address)


def get_versioned_symbol(name: str, argument_types: tuple[Any, ...]) -> str:
    return f"{name}.{hash_signature(argument_types)}"


def defer_registration(module: str, function: str, *arguments: Any) -> None:
    """Defer the Numba registration call ``jit.module.function(*arguments)``.

    It runs before the first compilation. A process that only loads cached kernels skips it.
    """
    PENDING_REGISTRATIONS.append((module, function, arguments))
    for argument in filter(callable, arguments):
        REGISTRATIONS.setdefault(id(argument), []).append((module, function, *arguments))
