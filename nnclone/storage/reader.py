"""Reading the variables of a .mat file in MATLAB's form (see `conversion`). No code is executed."""

import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..io.mat import (
    CLASS_FIELD,
    SUBSYSTEM_KEY,
    UnsupportedVersionError,
    read_mat_variables,
    translate_read_errors,
)
from ..io.mat_validation import MAX_UNPACKED_BYTES, NO_FIELDS
from .conversion import map_elements, simplify_array
from .objects import CONVERTERS, tag_strings, untag_strings
from .subsystem import create_parameter_reader

MATIO_HINT = "Install the reader for it: pip install 'nnclone[matio]'."


@dataclass(frozen=True)
class UnreadableObject:
    """A placeholder for an object of an unsupported class."""

    class_name: str
    hint: str = ""  # how to make it readable, if that is possible


class SavedNetwork(dict[str, Any]):
    """The fields of a network object that MATLAB saved."""


def read_variables(path: str | os.PathLike[str], tag_objects: bool = False) -> dict[str, Any]:
    """Read every variable in the .mat file at `path`.

    MATLAB's tables, categories and dates become pandas and NumPy objects. If `tag_objects` is true
    they become tagged structs, which also preserve multi-column table variables.
    """
    try:
        raw_variables = _read_with_scipy(path)
    except UnsupportedVersionError as error:
        if not find_spec("matio"):
            raise ValueError(f"{error} Or: {MATIO_HINT}") from None
        raw_variables = _read_with_matio(path, None, tag_objects)
    else:
        names = [name for name, x in raw_variables.items() if _has_objects(x)]
        if names and find_spec("matio"):
            raw_variables |= _read_with_matio(path, names, tag_objects)
        elif names and SUBSYSTEM_KEY in raw_variables:
            # After a failure the parameters stay opaque, which rebuilding the network reports.
            with suppress(ValueError, LookupError, TypeError, AttributeError, StopIteration):
                read_parameters = create_parameter_reader(raw_variables[SUBSYSTEM_KEY])
                raw_variables |= {
                    name: _replace_parameters(raw_variables[name], read_parameters)
                    for name in names
                }
    with translate_read_errors(path):
        return {
            name: _convert_value(x)
            for name, x in raw_variables.items()
            if not name.startswith("__")
        }


def _read_with_matio(
    path: str | os.PathLike[str], names: list[str] | None, raw_data: bool
) -> dict[str, Any]:
    # It warns of pandas' options, and of unreadable objects that the caller may not need.
    with warnings.catch_warnings(action="ignore"):
        from matio import load_from_mat

        with translate_read_errors(path):
            return load_from_mat(os.fspath(path), variable_names=names, raw_data=raw_data)


def _read_with_scipy(path: str | os.PathLike[str]) -> dict[str, Any]:
    with warnings.catch_warnings(record=True, action="always") as caught_warnings:
        raw_variables = read_mat_variables(path, mat_dtype=True, chars_as_strings=False)
        # With mat_dtype, SciPy discards imaginary parts; without it, MATLAB's classes.
        if any(
            issubclass(warning.category, np.exceptions.ComplexWarning)
            for warning in caught_warnings
        ):
            raw_variables = {
                name: _merge_complex(raw_variables[name], x)
                for name, x in read_mat_variables(path).items()
            }
    return raw_variables


def _get_object_arrays(x: Any) -> list[np.ndarray]:
    """Return the object arrays that hold the contents of the cell or struct array `x`."""
    if not isinstance(x, np.ndarray) or type(x).__name__ == "MatlabFunction":
        return []
    return [x] if x.dtype == object else [x[name] for name in x.dtype.names or ()]


def _merge_complex(typed_value: Any, complex_value: Any) -> Any:
    for target, source in zip(
        _get_object_arrays(typed_value), _get_object_arrays(complex_value), strict=True
    ):
        for index in np.ndindex(target.shape):
            target[index] = _merge_complex(target[index], source[index])
    return complex_value if np.iscomplexobj(complex_value) else typed_value


def _is_opaque(x: Any) -> bool:
    return type(x).__name__ == "MatlabOpaque"


def _has_objects(x: Any) -> bool:
    if type(x).__name__ == "MatlabFunction":
        return _is_opaque(_get_handle_fields(x).get("workspace"))
    return _is_opaque(x) or any(
        _has_objects(item) for part in _get_object_arrays(x) for item in part.flat
    )


def _replace_parameters(x: Any, read_parameters: Callable[[Any], Any]) -> Any:
    if _is_opaque(x):
        return read_parameters(x) if x.item()[-2] == "nnetParam" else x
    for cells in _get_object_arrays(x):
        for index in np.ndindex(cells.shape):
            cells[index] = _replace_parameters(cells[index], read_parameters)
    return x


def _convert_value(x: Any) -> Any:
    type_name = type(x).__name__  # SciPy and mat-io each have classes of these names
    if type_name == "MatlabFunction":
        return _convert_handle(x)
    if type_name.startswith("MatlabOpaque"):
        return _convert_opaque(x)
    if type_name == "MatlabCanonicalEmpty":
        return np.empty((0, 0))
    if type_name in ("DataFrame", "Categorical"):
        return x
    if type_name == "MatlabContainerMap":
        return UnreadableObject("containers.Map")
    if hasattr(x, "toarray"):
        if x.shape[0] * x.shape[1] * 8 > MAX_UNPACKED_BYTES:
            return UnreadableObject(f"{x.shape[0]}x{x.shape[1]} sparse matrix")
        x = x.toarray()
    if not isinstance(x, np.ndarray):
        return UnreadableObject(getattr(x, "classname", type_name))
    if type_name == "MatlabObject":
        class_name = x.classname  # type: ignore[attr-defined]
        if x.size == 1 and _is_network_class(class_name):
            return _convert_network_object(class_name, _get_fields(x))
        return UnreadableObject(class_name)
    return _convert_array(np.asarray(x), type_name == "EmptyMatStruct")


def _convert_array(x: np.ndarray, has_no_fields: bool) -> Any:
    if x.dtype.kind == "U":
        return _convert_text(x)
    # SciPy gives a struct with no fields as an array of None.
    has_no_fields |= x.dtype == object and x.size > 0 and x.flat[0] is None
    if has_no_fields or x.dtype.names == (NO_FIELDS,):
        x = np.empty(x.shape, [])
    value = simplify_array(map_elements(x, _convert_value) if x.dtype.kind in "OV" else x)
    class_name = value.get(CLASS_FIELD) if type(value) is dict else None
    return untag_strings(value) if type(class_name) is str and class_name == "string" else value


def _convert_text(x: np.ndarray) -> Any:
    if x.ndim == 1 or x.itemsize > 4:  # mat-io gives a string for each row
        if x.size <= 1:
            return x.item() if x.size else ""
        x = np.moveaxis(np.ascontiguousarray(x)[..., None].view("U1"), -1, 1)
    if x.shape == (0, 0) or (x.size and x.shape == (1, x.size)):
        return x.astype("<U1").tobytes().decode("utf-32-le", "surrogatepass")
    return x.astype("U1")


def _get_fields(record: np.ndarray) -> dict[str, Any]:
    return {name: record[name].item() for name in record.dtype.names or ()}


def _get_handle_fields(x: Any) -> dict[str, Any]:
    return _get_fields(_get_fields(np.asarray(x))["function_handle"])


def _convert_handle(x: Any) -> Any:
    """Return a tagged struct with the text and captured variables of the function handle `x`."""
    fields, variables = _get_handle_fields(x), dict[str, Any]()
    handle_type = _convert_value(fields["type"])
    if handle_type not in ("simple", "anonymous", "scopedfunction"):
        return UnreadableObject("function_handle", f"Its type, {handle_type!r}, is not supported.")
    if handle_type == "anonymous":
        if not (properties := getattr(fields.get("workspace"), "properties", None)):
            return UnreadableObject("function_handle", "" if find_spec("matio") else MATIO_HINT)
        for scope in properties["any"].flat[1:]:
            variables |= _convert_value(scope)
    text = re.sub(r"^sf%\d+", "", _convert_value(fields["function"]))
    return {CLASS_FIELD: "function_handle", "text": text, "values": variables}


def _is_network_class(class_name: str) -> bool:
    """Return whether `class_name` is ``network`` or a component class such as ``nnetLayer``."""
    return class_name == "network" or re.fullmatch(r"nnet[A-Z]\w*", class_name) is not None


def _convert_network_object(class_name: str, properties: dict[str, Any]) -> Any:
    if "any" in properties:  # the struct that the class's saveobj method returned
        properties = _get_fields(properties["any"])
    if class_name == "nnetParam" and "values" in properties:
        return _convert_value(properties["values"])
    fields = {name: _convert_value(x) for name, x in properties.items() if name != "hint"}
    return SavedNetwork(fields) if class_name == "network" else fields


def _convert_opaque(x: Any) -> Any:
    if not hasattr(x, "classname"):  # from SciPy, so mat-io is not installed
        class_name = x.item()[-2]
        is_supported = class_name in ("string", *CONVERTERS) or _is_network_class(class_name)
        return UnreadableObject(class_name, MATIO_HINT if is_supported else "")
    properties = getattr(x, "properties", None)
    if isinstance(properties, dict):
        if _is_network_class(x.classname):
            return _convert_network_object(x.classname, properties)
        if x.classname == "string":
            from matio.utils.converters.matstring import mat_to_string

            return untag_strings(tag_strings(mat_to_string(properties, "<")))
        if convert := CONVERTERS.get(x.classname):
            with suppress(KeyError):  # an unknown layout must not fail the other variables
                return convert({name: _convert_value(item) for name, item in properties.items()})
    return UnreadableObject(x.classname)
