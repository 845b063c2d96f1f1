"""The containers.Map class."""

from collections.abc import Sequence

import numpy as np

from nnclone.mscript.errors import MatlabError
from nnclone.mscript.semantics.options import is_provided, match_keyword, parse_named_options
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    MatlabObject,
    Step,
    Value,
    create_cell_array,
    describe_value,
    get_class,
    get_elements,
    get_shape,
    is_cell,
    is_text,
    is_true,
    to_python,
    to_scalar,
    to_text,
)

VALUE_TYPES = ["any", "char", "logical", "double", "single"]
VALUE_TYPES += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def _get_value_type(value: Value) -> str:
    """Return the narrowest ValueType for `value`: 'char', a numeric class, or 'any'."""
    name = get_class(value)
    return name if name == "char" or name in VALUE_TYPES and get_shape(value) == (1, 1) else "any"


class Map(MatlabObject):
    """A containers.Map. As in MATLAB, it has handle semantics."""

    class_name = "containers.Map"
    method_names = ("isKey", "keys", "values", "remove")

    def __init__(self, *arguments: Value) -> None:
        self.items: dict[str | float, Value] = {}
        has_options_only = not arguments or str(arguments[0]).lower() in ("keytype", "valuetype")
        defaults = {"KeyType": "char", "ValueType": "any", "UniformValues": True}
        options = parse_named_options(
            "containers.Map", arguments[0 if has_options_only else 2 :], defaults
        )
        self.key_type = to_text(options["KeyType"])
        self.value_type = match_keyword("containers.Map", options["ValueType"], VALUE_TYPES)
        self.is_uniform = is_true(options["UniformValues"])
        if not has_options_only:
            keys = [arguments[0]] if is_text(arguments[0]) else get_elements(arguments[0])
            values = (
                get_elements(arguments[1])
                if len(keys) != 1 or is_cell(arguments[0]) and is_cell(arguments[1])
                else arguments[1:2]
            )
            if len(keys) != len(values):
                raise ValueError(f"containers.Map got {len(keys)} keys and {len(values)} values.")
            self.key_type = "double" if keys and not is_text(keys[0]) else "char"
            self.items = dict(
                zip(map(self.convert_key, keys), map(self.convert_value, values), strict=True)
            )
        self.is_uniform &= not has_options_only

    def convert_value(self, value: Value) -> Value:
        """Convert `value` to the declared ValueType."""
        if self.value_type == "any":
            return value
        if self.value_type == "char" and is_text(value):
            return to_text(value)
        if self.value_type != "char" and _get_value_type(value) not in ("any", "char"):
            return get_builtin(self.value_type)(value)
        raise MatlabError(
            f"The value is a {describe_value(value)}, "
            f"but the map's ValueType is {self.value_type!r}. "
            "Create the map with 'ValueType', 'any'.",
            "MATLAB:Containers:TypeMismatch",
        )

    def get_value_type(self) -> str:
        types = set(map(_get_value_type, self.items.values())) if self.is_uniform else set()
        return types.pop() if len(types) == 1 else self.value_type

    @property
    def shape(self) -> tuple[int, ...]:  # type: ignore[override]
        return len(self.items), 1

    def convert_key(self, x: Value) -> str | float:
        return to_text(x, "The key") if self.key_type == "char" else to_scalar(x, "The key")

    def require_key(self, x: Value) -> str | float:
        if (key := self.convert_key(x)) not in self.items:
            raise MatlabError(f"The key {key!r} is not in the map.", "MATLAB:Containers:Map:NoKey")
        return key

    def index_parentheses(self, arguments: Sequence[Value], nargout: int) -> Value:
        """Return the value for the key in `arguments`.

        Unless there is exactly one argument, call the constructor instead.
        """
        return (
            self.items[self.require_key(arguments[0])] if len(arguments) == 1 else Map(*arguments)
        )

    def assign_path(self, path: Sequence[Step], value: Value) -> Value:
        if len(path) != 1 or path[0][0] != "()" or len(path[0][1]) != 1:
            raise MatlabError("A map supports only assignments of the form map(key) = value.")
        self.items[self.convert_key(path[0][1][0])] = self.convert_value(value)
        return self

    def get_field(self, name: str) -> Value:
        if name == "ValueType":
            return self.get_value_type()
        properties = {
            "Count": float(len(self.items)),
            "length": float(len(self.items)),
            "KeyType": self.key_type,
        }
        return properties[name] if name in properties else super().get_field(name)

    def describe(self) -> str:
        properties = {
            "Count": len(self.items),
            "KeyType": self.key_type,
            "ValueType": self.get_value_type(),
        }
        lines = (f"{name:>13}: {value}" for name, value in properties.items())
        return "\n".join(["  Map with properties:", "", *lines])

    def concatenate_values(self, values: Sequence[Value], axis: int) -> Map:
        """Merge the maps in `values` into a new map. For a repeated key, the last value applies."""
        if axis:
            raise MatlabError("Maps can be concatenated only vertically: [a; b].")
        result = Map("KeyType", self.key_type)
        result.is_uniform = self.is_uniform
        for x in filter(lambda x: isinstance(x, Map) or is_provided(x), values):
            result.items |= {result.convert_key(k): v for k, v in _require_map(x).items.items()}
        return result

    def to_python(self) -> Value:
        return to_python(self.items)


@builtin
def containers() -> Value:
    return {"Map": Map()}


def _require_map(x: Value) -> Map:
    if not isinstance(x, Map):
        raise TypeError(f"Expected a containers.Map, not a {describe_value(x)}.")
    return x


@builtin
def keys(x: Value) -> Value:
    return create_cell_array(sorted(_require_map(x).items))


@builtin
def values(x: Value, requested_keys: Value = None) -> Value:
    requested_keys = keys(x) if requested_keys is None else requested_keys
    return create_cell_array(
        (_require_map(x).index_parentheses([key], 1) for key in get_elements(requested_keys)),
        requested_keys.shape,
    )


@builtin
def isKey(x: Value, key: Value) -> Value:
    if is_cell(key):
        return np.array([isKey(x, item) for item in get_elements(key)], bool).reshape(
            key.shape, order="F"
        )
    return is_text(key) == (_require_map(x).key_type == "char") and x.convert_key(key) in x.items


@builtin
def remove(x: Value, key: Value) -> Value:
    for item in get_elements(key) if is_cell(key) else [key]:
        del _require_map(x).items[x.require_key(item)]
    return x
