"""MATLAB's object properties: case-insensitive names and validated assignment."""

import copy
from annotationlib import get_annotations
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar, NoReturn, Self, cast

import numpy as np

from nnclone.core.suggestions import format_suggestion, resolve_function_name

from ..simulation.signals import is_empty
from .parameters import FIELDS_BY_FUNCTION_KIND, create_default_parameters

Validator = Callable[[Any, str], Any]


class UnknownPropertyError(AttributeError, LookupError):
    pass


class ImmutableList(list[Any]):
    """A list-valued property that raises TypeError on mutation, which would have no effect."""

    def _reject_mutation(self, *_: Any) -> NoReturn:
        raise TypeError("This list cannot be changed in place. Assign a whole new list.")

    __setitem__ = __delitem__ = append = extend = insert = pop = remove = clear = _reject_mutation  # type: ignore[assignment]

    def __iadd__(self, items: Any) -> Any:  # type: ignore[misc]
        return [*self, *items]

    def __reduce__(self) -> tuple[Any, ...]:
        return ImmutableList, (list(self),)


def make_read_only(array: np.ndarray) -> np.ndarray:
    array.setflags(write=False)
    return array


def create_choice_validator(table: Mapping[str, Any], kind: str) -> Validator:
    def validate_choice(value: Any, name: str) -> str:
        return resolve_function_name("" if is_empty(value) else value, table, kind)

    return validate_choice


def accept_any_value(value: Any, name: str) -> Any:
    return value


def validate_text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} is {value!r:.40}; expected text.")
    return value


def parse_function_names(value: Any, table: Mapping[str, Any], kind: str) -> list[str]:
    """Return the function names in `value`, the Python equivalent of MATLAB's ``{'a', 'b'}``."""
    if isinstance(value, set | frozenset):
        names = [
            split_name for name in value for split_name in _split_concatenated_names(name, table)
        ]
        order_hint = " in the order that you mean" if len(value) > 1 else ""
        raise TypeError(
            f"The {kind}s are in braces, which in Python make a set, with no order. "
            f"Write a list{order_hint}: {sorted(names) if order_hint else names}."
        )
    names = [value] if isinstance(value, str) or callable(value) else list(np.ravel(value))
    for name in names:
        if len(split_names := _split_concatenated_names(name, table)) > 1:
            raise ValueError(
                f"{str(name)!r} is several {kind}s concatenated. In Python, separate them with "
                f"commas: {split_names}. In MATLAB, use braces: {{{str(split_names)[1:-1]}}}."
            )
    return [resolve_function_name(str(x) if isinstance(x, str) else x, table, kind) for x in names]


def _split_concatenated_names(name: Any, table: Mapping[str, Any]) -> list[str]:
    """Split `name` into concatenated keys of `table`; return ``[name]`` if that fails."""
    if not isinstance(name, str) or name in table:
        return [str(getattr(name, "__name__", name))]
    for prefix in table:
        if prefix and name.startswith(prefix) and len(name) < 500:
            remaining_names = _split_concatenated_names(name[len(prefix) :], table)
            if remaining_names[0] in table:
                return [prefix, *remaining_names]
    return [str(name)]


@cache
def _get_property_names(owner_class: Any) -> dict[str, str]:
    """Return the public property names of `owner_class`, keyed by their lower-case form."""
    annotated_names = [name for base in owner_class.__mro__ for name in get_annotations(base)]
    computed_names = [
        name for name in dir(owner_class) if isinstance(getattr(owner_class, name), property)
    ]
    public_names = [
        name for name in annotated_names + computed_names if name not in owner_class._internal_names
    ]
    return {name.lower(): name for name in public_names if not name.startswith("_")}


class Properties:
    """A base class for objects with MATLAB-style properties.

    Subclasses declare each property as an annotated default, or as a ``property``.
    """

    _validators: ClassVar[dict[str, Validator]] = {}  # the plain properties that may be assigned
    # By prefix: {'train': 'training'} defines trainFcn and trainParam.
    _function_kinds: ClassVar[dict[str, str]] = {}
    _internal_names: ClassVar[frozenset[str]] = frozenset()  # not MATLAB's; see `_set_internal`
    userdata: Any = None

    def resolve_property_name(self, name: str) -> str:
        names = _get_property_names(cast(Any, type(self)))
        if name.lower() not in names:
            owner = type(self).__name__.lower()
            hint = format_suggestion(name, names.values())
            raise UnknownPropertyError(f"The {owner} has no property {name!r}. {hint}")
        return names[name.lower()]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return object.__getattribute__(self, self.resolve_property_name(name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            self.__dict__[name] = value
            return
        if name in self._internal_names:
            self._set_internal(name, value)
            return
        name = self.resolve_property_name(name)
        prefix = name.removesuffix("Fcn").removesuffix("Param")
        if prefix in self._function_kinds and prefix != name:
            self._set_function(prefix, name, value)
        elif name in self._validators or name == "userdata":
            self._set_property(name, self._validators.get(name, accept_any_value)(value, name))
        elif getattr(getattr(type(self), name, None), "fset", None):
            object.__setattr__(self, name, value)
        else:
            raise TypeError(f"{name} is derived from other properties, and cannot be assigned.")

    def _set_property(self, name: str, value: Any) -> None:
        self.__dict__[name] = value

    def _set_internal(self, name: str, value: Any) -> None:
        raise TypeError(f"{name} is derived from other properties, and cannot be assigned.")

    def _set_function(self, prefix: str, name: str, value: Any) -> None:
        """Set the property `name`, a function or its parameters, to `value`.

        As in MATLAB, setting the function resets its parameters.
        """
        kind = self._function_kinds[prefix]
        function, overrides = (
            (value, {}) if name.endswith("Fcn") else (getattr(self, f"{prefix}Fcn"), value)
        )
        function = create_choice_validator(FIELDS_BY_FUNCTION_KIND[kind], f"{kind} function")(
            function, name
        )
        if not isinstance(overrides, Mapping):
            raise TypeError(
                f"{name} is {overrides!r:.40}; expected a struct or dict of parameters."
            )
        parameters = create_default_parameters(kind, function)
        if overrides:
            parameters.update(overrides)
        self.__dict__.update({f"{prefix}Fcn": function, f"{prefix}Param": parameters})

    def _copy_state(self) -> Self:
        """Return a shallow copy in which only `userdata` is copied deeply."""
        duplicate = object.__new__(type(self))
        values = self.__dict__.copy()  # faster than an update of the duplicate's dict
        object.__setattr__(duplicate, "__dict__", values)
        if "userdata" in values:
            values["userdata"] = copy.deepcopy(self.userdata)
        return duplicate

    def is_assignable(self, name: str) -> bool:
        """Return whether the property `name` can be assigned, as opposed to being derived."""
        prefix = name.removesuffix("Fcn").removesuffix("Param")
        setter = getattr(getattr(type(self), name, None), "fset", None)
        return bool(
            name in self._validators
            or name == "userdata"
            or prefix in self._function_kinds
            or setter
        )

    def get_properties(self) -> dict[str, Any]:
        """Return the value of every property, by name."""
        return {
            name: getattr(self, name)
            for name in _get_property_names(cast(Any, type(self))).values()
        }
