"""The types and declarations that native functions are written with; see `frontend`."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

LANE_COUNT = 4
WORD_SIZE = 8  # bytes in every field and element


class Record:
    """A pointer to a structure. A subclass declares its fields as annotations."""


class Pointer[T]:
    """The address of consecutive elements. Adding an integer n advances it by n elements."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, element: T) -> None: ...
        def __add__(self, count: int) -> Pointer[T]: ...


class Vector(float):
    """A vector of `LANE_COUNT` floats, with elementwise arithmetic."""

    if TYPE_CHECKING:

        def __add__(self, other: float) -> Vector: ...


class IntegerVector(int):
    """A vector of `LANE_COUNT` integers."""


class Mask:
    """A vector of `LANE_COUNT` booleans, which is the result of a vector comparison."""


def native[F: Callable[..., Any]](function: F) -> F:
    """Mark `function` for translation by `frontend`. Python never executes its body."""
    vars(function)["symbol"] = f"nnclone_{function.__name__}"
    return function


def external[F: Callable[..., Any]](function: F) -> F:
    """Declare the C function with the name of `function`, which the process has already loaded."""
    vars(function).update(symbol=function.__name__, is_external=True)
    return function


@cache
def get_field_types(record: type[Record]) -> dict[str, tuple[int, Any]]:
    """Return the index and type of each field of `record`."""
    return {name: (k, kind) for k, (name, kind) in enumerate(record.__annotations__.items())}


@cache
def create_structure(record: type[Record]) -> Any:
    """Return the ctypes class with the layout of `record`; pointers appear as integers."""
    fields = [
        (name, ctypes.c_double if kind is float else ctypes.c_int64)
        for name, kind in record.__annotations__.items()
    ]
    return type(record.__name__, (ctypes.Structure,), {"_fields_": fields})


# `FunctionBuilder` has a method of the same name for each of these.


def select[T](condition: Any, if_true: T, if_false: T) -> T:
    """Return `if_true` where `condition` holds and `if_false` elsewhere, without a branch."""
    raise NotImplementedError


def load_vector(address: Pointer[float]) -> Vector:
    raise NotImplementedError


def store_vector(address: Pointer[float], vector: float) -> None:
    raise NotImplementedError


def get_lane(vector: float, index: int) -> float:
    raise NotImplementedError


def apply_intrinsic(name: str, *operands: float) -> float:
    """Call ``llvm.<name>``, such as ``floor``, on `operands`, which are floats or vectors."""
    raise NotImplementedError
