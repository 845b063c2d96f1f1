"""NumPy interoperability for the boxed values of a literal port."""

from typing import Any

import numpy as np

from ..errors import MatlabError

CONVERSION_HINT = "It follows MATLAB's rules; np.asarray(x) converts it to a NumPy array."
_REFLECTED_METHODS: dict[np.ufunc, str] = {
    np.add: "__radd__",
    np.subtract: "__rsub__",
    np.multiply: "__rmul__",
    np.divide: "__rtruediv__",
    np.bitwise_and: "__rand__",
    np.bitwise_or: "__ror__",
    np.equal: "__eq__",
    np.not_equal: "__ne__",
    np.less: "__gt__",
    np.less_equal: "__ge__",
    np.greater: "__lt__",
    np.greater_equal: "__le__",
}


class MatrixDivisionError(MatlabError):
    """The error for ``/`` between two arrays, whose semantics differ in MATLAB and NumPy."""

    def __init__(self) -> None:
        super().__init__(
            "a / b of two arrays is ambiguous here. Write rdivide(a, b) for each element, "
            "mrdivide(a, b) for MATLAB's least squares, or convert with np.asarray(x)."
        )


def apply_ufunc(self: Any, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    """Apply `ufunc` to `inputs` after converting them to NumPy arrays.

    An operation such as ``ndarray + boxed`` is delegated to the boxed value's operator instead.
    """
    is_operator = method == "__call__" and not options and ufunc in _REFLECTED_METHODS
    if is_operator and isinstance(inputs[0], np.ndarray | np.generic):
        return getattr(self, _REFLECTED_METHODS[ufunc])(inputs[0])
    return getattr(ufunc, method)(*map(np.asarray, inputs), **options)


def reject_operator(self: Any, *_: Any) -> Any:
    raise TypeError(f"This operator is not defined for a script's value. {CONVERSION_HINT}")


def add_attribute_hints(numeric_class: type) -> None:
    """Add a property to `numeric_class` for each missing attribute of `numpy.ndarray`.

    Each property raises an AttributeError with a conversion hint.
    """

    def create_hint(name: str) -> property:
        def reject(_: Any) -> Any:
            raise AttributeError(f"A script's value has no attribute {name!r}. {CONVERSION_HINT}")

        return property(reject)

    for name in dir(np.ndarray):
        if not name.startswith("_") and not hasattr(numeric_class, name):
            setattr(numeric_class, name, create_hint(name))
