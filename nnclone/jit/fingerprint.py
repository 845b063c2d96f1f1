"""A hash of everything that is compiled into a kernel, whichever module defines it.

It follows the kernel's global names through functions, classes and constants, and hashes their
bytecode and values. Unlike a source file, those cannot change between import and compilation, and
they hold no path or modification time.
"""

import hashlib
import sys
from collections.abc import Iterator
from enum import Enum
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .registry import REGISTRATIONS, KernelSource

# Their functions are identified by name alone: the cache key holds their versions.
LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "numba", "llvmlite"}
SCALAR_TYPES = (str, int, float, complex, bytes, type(None), slice, range, np.generic, np.dtype)


def compute_fingerprint(*roots: Any) -> str:
    """Return a process-independent SHA-256 digest of `roots` and all values they reference."""
    tokens: list[str] = []
    visited: dict[int, tuple[int, Any]] = {}  # keeps each value alive, so that no id is reused
    stack = list(roots)
    while stack:
        value = stack.pop()
        if isinstance(value, SCALAR_TYPES):
            tokens.append(repr(value))
            continue
        if callable(value) or isinstance(value, (list, dict)):  # these can form reference cycles
            if id(value) in visited:
                tokens.append(f"@{visited[id(value)][0]}")
                continue
            visited[id(value)] = len(visited), value
        components = [*_get_components(value), *REGISTRATIONS.get(id(value), ())]
        tokens.append(f"{type(value).__name__}:{len(components)}")
        stack += components
    return hashlib.sha256("\n".join(tokens).encode()).hexdigest()


def _get_components(value: Any) -> list[Any]:
    """Return the values that determine the compiled code of `value`."""
    match value:
        case tuple() | list():
            return [getattr(value, "_fields", None), *value]
        case CodeType():
            tables = value.co_code, value.co_exceptiontable, repr(value.co_varnames)
            return [*tables, repr(value.co_names), value.co_argcount, *value.co_consts]
        case KernelSource():
            return [value.python, value.allocates, value.has_wrapper]
        case FunctionType() if not _is_library(value.__module__):
            closure = [cell.cell_contents for cell in value.__closure__ or ()]
            names = list(dict.fromkeys(_iterate_names(value.__code__)))
            return [
                _get_qualified_name(value),
                value.__code__,
                value.__defaults__,
                value.__kwdefaults__,
                *closure,
                *_resolve_names(names, value.__globals__),
            ]
        case type() if not _is_library(value.__module__):
            members = {name: x for name, x in vars(value).items() if not name.startswith("_")}
            defaults = getattr(value, "_field_defaults", None)
            return [_get_qualified_name(value), getattr(value, "_fields", None), defaults, members]
        case Enum():
            return [value.name, value.value]
        case dict():
            return list(value.items())
        case set() | frozenset():
            return sorted(value, key=repr)
        case np.ndarray():
            return [value.dtype, value.shape, value.tobytes()]
        case partial():
            return [value.func, value.args, value.keywords]
    return [_get_qualified_name(value)]


def _iterate_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in `code` and in its nested functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iterate_names(constant)


def _resolve_names(names: list[str], namespace: dict[str, Any]) -> Iterator[Any]:
    """Yield the values of `names` in `namespace` and in the source modules among those values."""
    namespaces = [namespace]
    for current in namespaces:
        for name in filter(current.__contains__, names):
            yield (value := current[name])
            is_source_module = isinstance(value, ModuleType) and not _is_library(value.__name__)
            if is_source_module and all(vars(value) is not seen for seen in namespaces):
                namespaces.append(vars(value))


def _is_library(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] in LIBRARIES


def _get_qualified_name(value: Any) -> str:
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', '')}"
