"""A script's variables as builtins access them: MATLAB names and unboxed values."""

import keyword
from collections.abc import Iterator, MutableMapping
from typing import Any

from ..semantics.session import get_session
from ..semantics.undefined_names import create_undefined_error
from ..semantics.values import Value
from .array import Array, box_value, is_set
from .boxes import unbox_value

CONSTANTS = {name: float(name) for name in ("inf", "nan")} | {"pi": 3.141592653589793}
CONSTANTS["eps"] = 2.0**-52
_RESERVED_NAMES = {*keyword.kwlist, "globals", "locals", "vars", "Exception"}


def to_python_name(name: str) -> str:
    """Return `name` as a Python identifier; a reserved word such as ``lambda`` gains an
    underscore."""
    return f"{name}_" if name.rstrip("_") in _RESERVED_NAMES else name


def to_matlab_name(name: str) -> str:
    return name.removesuffix("_") if name.rstrip("_") in _RESERVED_NAMES else name


def is_matlab_variable(name: str, x: Any) -> bool:
    """Return whether the Python variable `name`, which refers to `x`, is a set MATLAB variable."""
    return isinstance(x, (Array, float, int)) and is_set(x) and x is not CONSTANTS.get(name)


def get_global_variables() -> dict[str, Array]:
    return get_session().state.setdefault("globals", {})


class Variables:
    """A namespace for the variables of a function that loads, clears or evaluates text."""

    def __init__(self, /, **variables: Any) -> None:
        vars(self).update(variables)

    def __getattr__(self, name: str) -> Any:
        raise create_undefined_error(to_matlab_name(name))


class Workspace(MutableMapping[str, Value]):
    """A mapping of the variables in `namespace`, which also holds imported functions."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    def _get_key(self, name: str) -> str:
        key = to_python_name(name)
        current_value = self.namespace.get(key, 0.0)
        # A variable may hide a function, but not a run-time helper such as `span`. A script that
        # mentions such a name imports the helper under an alias.
        is_available = isinstance(current_value, Array | float | int) or hasattr(
            current_value, "handle"
        )
        return key if is_available else f"{key} "

    def _holds_variable(self, key: str) -> bool:
        return is_matlab_variable(key, self.namespace.get(key)) and not key.startswith("_")

    def is_global(self, name: str) -> bool:
        return self.namespace.get(self._get_key(name), self) is get_global_variables().get(name)

    def __getitem__(self, name: str) -> Value:
        if not self._holds_variable(key := self._get_key(name)):
            raise KeyError(name)
        return unbox_value(self.namespace[key])

    def __setitem__(self, name: str, value: Value) -> None:
        if self.is_global(name):
            get_global_variables()[name][...] = value
        else:
            self.namespace[self._get_key(name)] = box_value(unbox_value(value))

    def __delitem__(self, name: str) -> None:
        if not self._holds_variable(key := self._get_key(name)):
            raise KeyError(name)
        del self.namespace[key]

    def __iter__(self) -> Iterator[str]:
        keys = filter(self._holds_variable, self.namespace)
        return iter(sorted(to_matlab_name(key.rstrip()) for key in keys))

    def __len__(self) -> int:
        return sum(map(self._holds_variable, self.namespace))

    def replace_with(self, other: Workspace) -> None:
        """Replace all variables with the variables of `other`. Global variables stay shared."""
        for name in set(self) - set(other):
            del self[name]
        for name in other:
            if other.is_global(name):
                self.namespace[self._get_key(name)] = get_global_variables()[name]
            else:
                self[name] = other[name]
