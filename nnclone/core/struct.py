"""MATLAB's struct, for parameters, settings and training records."""

import copy
import keyword
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, Self

import numpy as np

from .suggestions import format_suggestion


class Struct(MutableMapping[str, Any]):
    """An ordered mapping whose fields are accessed as ``s.name`` or ``s['name']``, ignoring case.

    A field named like a Python keyword takes a trailing underscore: ``trainParam.lambda_``.

    Parameters
    ----------
    fields : mapping, optional
        Initial field names and values.
    **extra_fields
        Additional fields.
    """

    def __init__(self, fields: Mapping[str, Any] | None = None, /, **extra_fields: Any) -> None:
        values = fields.__dict__ if type(fields) is Struct else fields or ()
        self.__dict__.update(values, **extra_fields)

    def _resolve_name(self, name: str) -> str:
        """Return the stored spelling of `name`, or `name` itself for a new field."""
        if name in self.__dict__:
            return name
        if name.endswith("_") and keyword.iskeyword(name[:-1]):
            name = name[:-1]
        lowercase_name = name.lower()
        return next((field for field in self.__dict__ if field.lower() == lowercase_name), name)

    def __getitem__(self, name: str) -> Any:
        fields = self.__dict__
        try:
            return fields[name if name in fields else self._resolve_name(name)]
        except KeyError:
            raise KeyError(f"There is no field {name!r}. {format_suggestion(name, self)}") from None

    def get(self, name: str, default: Any = None) -> Any:
        """Return the value of the field `name`, or `default` if there is no such field.

        Parameters
        ----------
        name : str
            The field name, in any letter case.
        default : optional
            The result for an undefined field.

        Returns
        -------
        object
            The value.
        """
        fields = self.__dict__
        return fields[name] if name in fields else fields.get(self._resolve_name(name), default)

    def __setitem__(self, name: str, value: Any) -> None:
        self.__dict__[self._resolve_name(name)] = value

    def __delitem__(self, name: str) -> None:
        del self.__dict__[self._resolve_name(name)]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._resolve_name(name) in self.__dict__

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dict__)

    def __len__(self) -> int:
        return len(self.__dict__)

    def copy(self) -> Self:
        """Copy the struct, including its arrays and nested structs.

        Returns
        -------
        Struct
            A deep copy.
        """
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        width = max(map(len, self), default=0)
        lines = [
            f"{name:>{width}}: {summarize_value(value)}" for name, value in self.__dict__.items()
        ]
        return "\n".join(lines) or "(no fields)"


def summarize_value(value: Any) -> str:
    """Format `value` on one line; an array of more than 6 elements appears as its shape."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name}: {summarize_value(value[name])}" for name in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(summarize_value, value)) + "]"
    if isinstance(value, np.ndarray):
        if value.size > 6 or value.dtype == object:
            return f"[{'x'.join(map(str, value.shape))} array]"
        return summarize_value(value.tolist())
    return f"{value:g}" if isinstance(value, float) else repr(value)
