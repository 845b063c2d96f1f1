"""Conversion and validation of property values, between scripts and the scene graph."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.suggestions import find_closest_match, format_suggestion
from nnclone.mscript.errors import MatlabError
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    Value,
    as_array,
    create_cell_array,
    describe_value,
    get_class,
    get_elements,
    is_cell,
    is_string,
    is_text,
    is_true,
    normalize_value,
    to_doubles,
    to_scalar,
    to_text,
    to_texts,
)

from .colors import to_color, to_colormap
from .properties import ALIASES, CHOICES, DEFAULTS

MAX_TICKS = 10_000
MATRIX_KINDS = ("patch", "surface", "contour", "image")  # their data is not flattened
VECTOR_LENGTHS = {"View": (2,), "X": (2,), "Y": (2,), "Curvature": (1, 2), "TickLength": (2,)}
VECTOR_LENGTHS |= {"TightInset": (4,), "ItemTokenSize": (1, 2)}
VECTOR_LENGTHS |= {"DataAspectRatio": (3,), "PlotBoxAspectRatio": (3,), "GridSize": (2,)}
COSMETIC_SUFFIXES = (
    *("Color", "Alpha", "Style", "Width", "Size", "Marker", "Weight", "Angle"),
    *("Location", "Orientation", "Alignment", "Interpreter", "Box", "Grid"),
)
_ABBREVIATIONS = {"ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest"}
_ABBREVIATIONS |= {f"{short}o": f"{long}outside" for short, long in _ABBREVIATIONS.items()}
_ABBREVIATIONS |= {"eo": "eastoutside", "wo": "westoutside", "so": "southoutside"}


@cache
def resolve_property_name(kind: str, argument_name: str) -> str:
    """Return the property that `argument_name` names or abbreviates, in any letter case."""
    names = {name: name for name in (*DEFAULTS[kind], "Type", "Parent", "Children", "Annotation")}
    names |= ALIASES.get(kind, {})
    lowercase_name = argument_name.strip().lower()
    modes = {f"{name}Mode": f"{name}Mode" for name in DEFAULTS[kind]}
    rulers = {f"{axis}Axis": f"{axis}Axis" for axis in "XYZ" if kind == "axes"}
    for spelling, name in (modes | rulers | names).items():
        if spelling.lower() == lowercase_name:
            return name
    prefix_matches = sorted(
        name for name in names if lowercase_name and name.lower().startswith(lowercase_name)
    )
    if prefix_matches and all(name.startswith(prefix_matches[0]) for name in prefix_matches):
        return names[prefix_matches[0]]
    candidates = " or ".join(prefix_matches) or find_closest_match(argument_name, names)
    hint = f" Did you mean {candidates}?" if candidates else ""
    message = f"A graphics object of type {kind} has no property {argument_name!r}.{hint}"
    raise MatlabError(message, "MATLAB:hg:InvalidProperty")


def is_cosmetic(name: str) -> bool:
    """Return whether the property `name` affects only the appearance, and not the data."""
    return name.endswith(COSMETIC_SUFFIXES)


def match_choice(value: Value, choices: Sequence[str], name: str) -> str:
    """Return the element of `choices` that equals `value` or starts with it."""
    text = to_text(value, name).strip().lower()
    text = _ABBREVIATIONS.get(text, text) if name == "Location" else text
    matched_choice = (
        text if text in choices else next((c for c in choices if c.startswith(text)), "")
    )
    if not text or not matched_choice:
        raise ValueError(f"{name} cannot be {text!r}. {format_suggestion(text, choices)}")
    return matched_choice


def to_on_off(value: Value, name: str) -> str:
    if is_text(value):
        return match_choice(value, ("on", "off"), name)
    return "on" if is_true(value) else "off"


def to_real_array(value: Value, name: str = "The data") -> Array:
    """Return a copy of the real part of `value` as doubles."""
    if hasattr(value, "codes"):  # categories and dates
        return np.array(value.to_axis_values() if hasattr(value, "to_axis_values") else value.codes)
    return np.array(to_doubles(value, name).real)


def to_real_vector(value: Value, name: str = "The data") -> Array:
    return (
        np.array([value]) if type(value) is float else to_real_array(value, name).ravel(order="F")
    )


def to_text_lines(value: Value) -> list[str]:
    """Return the lines of the label `value`: text, a char matrix, numbers or a cell of these."""
    if is_cell(value):
        return [line for item in get_elements(value) for line in to_text_lines(item) or [""]]
    if is_string(value) or get_class(value) == "char":
        return to_texts(value) if is_text(value) else [row.rstrip() for row in to_texts(value)]
    if hasattr(value, "get_labels"):
        return to_texts(get_builtin("cellstr")(value))
    return [
        f"{x:.0f}" if x.is_integer() else f"{x:.5g}"
        for x in to_real_vector(value, "The text").tolist()
    ]


def get_category_names(value: Value) -> list[str]:
    """Return the unique names in `value`, in category order or order of occurrence."""
    if get_class(value) == "categorical":
        value = get_builtin("categories")(value)
    return list(dict.fromkeys(to_text_lines(value)))


def _to_limits(value: Value, name: str) -> tuple[float, ...]:
    limits = to_real_vector(value, name)
    if len(limits) != 2 or not limits[0] < limits[1]:
        description = np.array2string(limits) if len(limits) <= 4 else f"a {describe_value(value)}"
        raise ValueError(f"{name} is {description}; expected [low high], with low < high.")
    return tuple(limits.tolist())


def _to_finite_tuple(value: Value, name: str, lengths: Sequence[int]) -> tuple[float, ...]:
    numbers = to_real_vector(value, name)
    if len(numbers) not in lengths or not np.isfinite(numbers).all():
        expected = " or ".join(map(str, lengths))
        raise ValueError(
            f"{name} is a {describe_value(value)}; expected {expected} finite numbers."
        )
    if name.endswith("Ratio") and numbers.min() <= 0:
        raise ValueError(f"{name} must be positive.")
    return tuple(numbers.tolist())


def _to_number(value: Value, name: str) -> float:
    if name.endswith("Alpha") and type(value) is str:
        with suppress(ValueError):  # MATLAB accepts 'FaceAlpha', '0.5'
            value = float(value)
    number = to_scalar(value, name)
    if name.endswith("Alpha") and not 0 <= number <= 1:
        raise ValueError(f"{name} is {number:g}; expected a number from 0 to 1.")
    if name.endswith(("Size", "Width", "Index", "Columns")) and not 0 <= number < 1e9:
        raise ValueError(f"{name} is {number:g}; expected a positive number.")
    return number


def _to_color_data(kind: str, value: Value) -> Array:
    data, dtype = to_real_array(value, "CData"), as_array(value).dtype
    if dtype.kind in "iu" and data.shape[2:] == (3,):
        return data / np.iinfo(dtype).max
    if kind == "image" and data.shape[2:] not in ((), (3,)):
        raise ValueError(f"The image is a {describe_value(value)}; expected m x n or m x n x 3.")
    return data


def to_property_value(kind: str, name: str, value: Value) -> Any:
    """Validate `value`, and convert it to the internal representation of the property `name`."""
    default = DEFAULTS[kind][name]
    if name in ("Tag", "Name", "FontName", "DisplayName") or name.endswith("Format"):
        return "\n".join(to_text_lines(value))
    if name == "UserData" or (type(default) is str and not default):
        return value
    if name in CHOICES:
        return match_choice(value, CHOICES[name], name)
    if name.endswith("Color"):
        return to_color(value, name)
    if name in ("Colormap", "ColorOrder"):
        return to_colormap(value, name)
    if name in ("String", "Label") or name.endswith(("TickLabel", "TickLabels")):
        lines = to_text_lines(value)
        return lines[0].split("|") if "Tick" in name and type(value) is str else lines
    if name.endswith(("Lim", "Limits")):
        return _to_limits(value, name)
    if name == "CData":
        return _to_color_data(kind, value)
    if (
        kind == "image"
        and name in ("XData", "YData")
        and not np.isfinite(to_real_array(value)).all()
    ):
        raise ValueError(f"The {name} of an image must be finite.")
    if name.endswith("Data") and kind in MATRIX_KINDS:
        return to_real_array(value, name)
    if name.endswith(("Tick", "Ticks", "List")):
        ticks = to_real_vector(value, name)
        if len(ticks) > MAX_TICKS:
            raise ValueError(f"{name} has {len(ticks)} values; at most {MAX_TICKS} can be drawn.")
        return ticks[np.isfinite(ticks)]
    if name.endswith(("Data", "Delta", "Edges", "Indices")):
        return to_real_vector(value, name)
    if name == "Position":
        return _to_finite_tuple(value, name, (2, 3) if kind == "text" else (4,))
    if name in VECTOR_LENGTHS:
        return _to_finite_tuple(value, name, VECTOR_LENGTHS[name])
    if type(default) is str:
        return to_on_off(value, name)
    return _to_number(value, name)


def to_script_value(name: str, internal_value: Any) -> Value:
    """Convert the `internal_value` of the property `name` to the value that ``get`` returns."""
    if internal_value is None or (
        isinstance(internal_value, np.ndarray) and not internal_value.size
    ):
        return EMPTY
    if type(internal_value) is list:
        is_single_line = len(internal_value) <= 1 and "Tick" not in name
        return (
            "".join(internal_value)
            if is_single_line
            else create_cell_array(internal_value, (len(internal_value), 1))
        )
    return normalize_value(
        np.array(internal_value) if type(internal_value) is tuple else internal_value
    )
