"""Argument parsing and axes preparation, shared by the plotting functions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape

from ..semantics.options import is_vector
from ..semantics.values import Value, create_cell_array, get_class, is_text, to_text
from .figure_manager import get_figure_manager
from .model.colors import NAMED_COLORS, parse_color_name
from .model.conversion import match_choice, resolve_property_name, to_property_value, to_real_array
from .model.objects import GraphicsObject, create_handle_array, objects_by_number
from .model.properties import CHOICES, VIEW_3D

MAX_TICKED_BARS = 15  # with at most this many bars, each has a tick
# The legend locations that older releases accept as the numbers -1 to 4.
NUMERIC_LOCATIONS = ("northeastoutside", "best", "northeast", "northwest", "southwest", "southeast")

PropertyPairs = list[tuple[str, Value]]


def _list_prefixes(words: Sequence[str]) -> list[str]:
    return [word[:n] for word in words for n in range(len(word), 0, -1)]


_COLOR_PREFIXES, _MARKER_PREFIXES = (
    _list_prefixes(list(NAMED_COLORS)),
    _list_prefixes(CHOICES["Marker"][:-1]),
)
_LINE_SPEC_TOKEN = re.compile(
    "|".join(
        map(
            re.escape,
            sorted(["--", "-.", "-", ":", *_COLOR_PREFIXES, *_MARKER_PREFIXES], key=len)[::-1],
        )
    )
)


@lru_cache(maxsize=256)
def parse_line_spec(text: str) -> dict[str, Any] | None:
    """Return the properties of the line spec `text`, such as ``'r--o'``, or None if invalid."""
    text = text.lower()
    tokens = _LINE_SPEC_TOKEN.findall(text)
    style: dict[str, Any] = {}
    for token in tokens:
        if token in _COLOR_PREFIXES:
            style["Color"] = parse_color_name(token)
        elif token in _MARKER_PREFIXES:
            style["Marker"] = match_choice(token, CHOICES["Marker"], "Marker")
        else:
            style["LineStyle"] = token
    if "".join(tokens) != text.replace(" ", "") or len(style) != len(tokens):
        return None
    return {"LineStyle": "none"} | style if "Marker" in style else style


def parse_property_pairs(arguments: Sequence[Value], function_name: str) -> PropertyPairs:
    """Return `arguments` as (name, value) pairs. A struct contributes one pair for each field."""
    pairs: PropertyPairs = []
    remaining = list(arguments)
    while remaining:
        name = remaining.pop(0)
        if type(name) is dict:
            pairs += name.items()
        elif is_text(name) and remaining:
            pairs.append((to_text(name), remaining.pop(0)))
        elif is_text(name):
            raise ValueError(
                f"{function_name} got {to_text(name)!r:.40}, which is neither a line style such as "
                "'r--o' nor a property name followed by a value."
            )
        else:
            raise TypeError(f"{function_name} expects the data first, then name-value pairs.")
    return pairs


def is_legend_property(argument: Value, following_arguments: list[Value]) -> bool:
    """Return whether `argument` is the first property name, and not a similar legend label."""
    if not is_text(argument) or not following_arguments or len(following_arguments) % 2 == 0:
        return False
    try:
        name = resolve_property_name("legend", to_text(argument))
        if name in ("Location", "Orientation"):
            return len(to_text(argument)) > 2
        to_property_value("legend", name, following_arguments[0])
    except ValueError, TypeError, KeyError:
        return False
    return name.lower() == to_text(argument).lower() and name not in ("Title", "Tag", "Units")


def split_leading_handle(
    arguments: Sequence[Value], *kinds: str
) -> tuple[GraphicsObject | None, list[Value]]:
    """Return the first of `arguments` if it is an object of one of `kinds`, and the remainder."""
    first = arguments[0] if arguments else None
    node = objects_by_number.get(first) if type(first) is float else first
    if isinstance(node, GraphicsObject) and node.kind in kinds:
        node.require_not_deleted()
        return node, list(arguments[1:])
    return None, list(arguments)


def split_target_axes(arguments: Sequence[Value]) -> tuple[GraphicsObject, list[Value]]:
    axes, remaining = split_leading_handle(arguments, "axes")
    return axes or get_figure_manager().get_current_axes(), remaining


def parse_axes_argument(function_name: str, arguments: Sequence[Value]) -> GraphicsObject:
    """Return the target axes of `function_name`. `arguments` may hold only an axes or a figure."""
    node, remaining = split_leading_handle(arguments, "axes", "figure")
    if remaining:
        raise TypeError(
            f"{function_name} takes only an axes, but got {len(remaining)} other argument(s)."
        )
    return node if node and node.kind == "axes" else get_figure_manager().get_current_axes(node)


@dataclass
class PlotCall:
    """A plotting call: ``f(axes, data..., line spec, flags, name, value, ...)``."""

    function_name: str
    target: GraphicsObject | None
    items: list[Value]  # the data, with each line spec replaced by its dict of properties
    flags: set[str]
    pairs: PropertyPairs

    @classmethod
    def parse(
        cls, function_name: str, arguments: Sequence[Value], flags: Sequence[str] = ()
    ) -> PlotCall:
        target, remaining = split_leading_handle(arguments, "axes")
        call = cls(function_name, target, [], set(), [])
        while remaining and type(remaining[0]) is not dict:
            if not is_text(remaining[0]):
                call.items.append(remaining[0])
            elif (keyword := to_text(remaining[0]).lower()) in flags:
                call.flags.add(keyword)
            elif (spec := parse_line_spec(keyword)) is not None and call.items:
                call.items.append(spec)
            else:
                break
            del remaining[0]
        if (
            len(remaining) % 2
            and is_text(remaining[-1])
            and to_text(remaining[-1]).lower() in flags
        ):
            call.flags.add(to_text(remaining.pop()).lower())
        call.pairs = parse_property_pairs(remaining, function_name)
        call.target = split_leading_handle([call.pop_option("Parent")], "axes")[0] or target
        return call

    @property
    def style(self) -> dict[str, Any]:
        return {k: v for item in self.items if type(item) is dict for k, v in item.items()}

    def get_values(self, min_count: int, max_count: int) -> list[Value]:
        values = [item for item in self.items if type(item) is not dict]
        if not min_count <= len(values) <= max_count:
            expected = min_count if min_count == max_count else f"{min_count} to {max_count}"
            raise TypeError(
                f"{self.function_name} takes {expected} data arrays, not {len(values)}."
            )
        return values

    def get_arrays(self, min_count: int, max_count: int) -> list[Array]:
        return [
            to_real_array(value, f"{self.function_name}'s data")
            for value in self.get_values(min_count, max_count)
        ]

    def pop_option(self, name: str, default: Value = None) -> Value:
        """Remove the non-property pair `name`, and return its value or else `default`."""
        matches = [value for key, value in self.pairs if key.lower() == name.lower()]
        self.pairs = [pair for pair in self.pairs if pair[0].lower() != name.lower()]
        return matches[-1] if matches else default

    def prepare_axes(self, is_3d: bool = False, /, **initial_properties: Any) -> GraphicsObject:
        """Return the target axes. Unless hold is on, clear it and set `initial_properties`."""
        axes = self.target or get_figure_manager().get_current_axes()
        mode = axes.get_property_owner("NextPlot").NextPlot
        if mode != "add":
            has_two_sides = len(axes.get_sides()) > 1
            axes.clear(reset=mode != "replacechildren" and not has_two_sides)
            vars(axes).update({"View": VIEW_3D} if is_3d else {"Box": "on"}, **initial_properties)
        self._configure_tick_labels(axes)
        return axes

    def _configure_tick_labels(self, axes: GraphicsObject) -> None:
        """Configure the tick labels of an axis whose numbers represent dates or categories."""
        data = [item for item in self.items[:2] if type(item) is not dict]
        for axis, x in zip(
            "Y" if len(data) == 1 and self.function_name != "histogram" else "XY",
            data,
            strict=False,
        ):
            if get_class(x) == "datetime":
                axes.update([(f"{axis}Dates", "on"), (f"{axis}LimitMethod", "tight")])
            elif get_class(x) == "categorical" and self.function_name != "histogram":
                ticks = np.arange(1.0, len(x.names) + 1)[None]
                axes.update(
                    [(f"{axis}Tick", ticks), (f"{axis}TickLabel", create_cell_array(x.names))]
                )
                axes.update([(f"{axis}LimitMethod", "padded")])

    def finish(self, objects: Sequence[GraphicsObject], nargout: int) -> Value:
        for node in objects:
            node.update(self.pairs)
        return get_handle_result(nargout, objects)


GRID_ON: dict[str, Any] = {"XGrid": "on", "YGrid": "on", "ZGrid": "on"}
TIGHT_LIMITS: dict[str, Any] = {"XLimitMethod": "tight", "YLimitMethod": "tight"}


def get_handle_result(nargout: int, objects: Sequence[GraphicsObject]) -> Value:
    return create_handle_array(objects) if nargout else None


def split_series(function_name: str, *data: Array) -> list[tuple[Array, ...]]:
    """Split the coordinate arrays in `data` into series, one for each column of a matrix.

    A vector is paired with each column of a matrix, or else with each row. A single array is y.
    """
    if any(array.ndim > 2 for array in data):
        raise ValueError(f"{function_name} takes vectors and matrices; use squeeze on a 3-D array.")
    if not all(array.size for array in data):
        dimensions = {dimension for array in data if not array.size for dimension in array.shape}
        # A 0xN matrix is compatible with a vector of length N, and has no series.
        if any(array.size > 1 and array.size not in dimensions for array in data):
            raise _create_length_error(function_name, data)
        return []
    if len(data) > 1 and all(is_vector(array) and array.size == data[0].size for array in data):
        return [tuple(array.ravel() for array in data)]
    if len(data) == 1:
        y = data[0].reshape(-1, 1) if is_vector(data[0]) else data[0]
        return [(np.arange(1.0, len(y) + 1), column) for column in y.T]
    lengths = {array.size for array in data if is_vector(array)}
    shapes = {array.shape for array in data if not is_vector(array)}
    if not shapes and len(lengths) == 2 and 1 in lengths:  # a scalar is broadcast
        return list(zip(*np.broadcast_arrays(*(a.reshape(-1, 1) for a in data)), strict=True))
    if len(lengths) > 1 or len(shapes) > 1 or (shapes and not lengths <= set(*shapes)):
        raise _create_length_error(function_name, data)
    is_row_wise = bool(lengths) and min(shapes)[0] not in lengths
    rows = [a.reshape(1, -1) if is_vector(a) else a if is_row_wise else a.T for a in data]
    return list(zip(*np.broadcast_arrays(*rows), strict=True))


def _create_length_error(function_name: str, data: Sequence[Array]) -> ValueError:
    sizes = " and ".join(map(format_shape, data))
    return ValueError(f"Vectors must be the same length, but {function_name} got {sizes}.")


def apply_color_order(
    axes: GraphicsObject, style: dict[str, Any], pairs: PropertyPairs
) -> dict[str, Any]:
    """Return `style` with the next color of `axes`, unless `style` or `pairs` sets a color."""
    if "Color" in style or any(name.lower() == "color" for name, _ in pairs):
        return style
    return style | {"Color": axes.take_next_color()}


def create_data_properties(series: Sequence[Array]) -> dict[str, Array]:
    return dict(zip(("XData", "YData", "ZData"), series, strict=False))
