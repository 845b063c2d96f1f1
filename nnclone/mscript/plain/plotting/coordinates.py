"""Conversion of MATLAB's plot data to the coordinates that matplotlib takes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...semantics.values import MatlabObject


def _to_coordinates(values: Any) -> np.ndarray:
    """Return `values` as a 2-D array of numbers, or of ``datetime64`` for a MATLAB datetime."""
    from ...graphics.model.conversion import to_real_array

    if not isinstance(values, MatlabObject):
        return np.atleast_2d(values)
    if values.class_name == "datetime":
        return np.atleast_2d(vars(values)["codes"]).astype("datetime64[ms]")
    return np.atleast_2d(to_real_array(values))


def to_axis_values(values: Any) -> np.ndarray:
    """Return the vector `values`, such as a MATLAB datetime, as a 1-D array for matplotlib."""
    return _to_coordinates(values).ravel()


def get_series(*data: Any) -> tuple[np.ndarray, ...]:
    """Return the coordinates of MATLAB's ``plot(y)`` or ``plot(x, y)``, a line in each column."""
    from ...graphics.plot_arguments import split_series

    arrays = list(map(_to_coordinates, data))
    if len(arrays) == 1:
        y = arrays[0].T if len(arrays[0]) == 1 else arrays[0]
        return (y.real, y.imag) if np.iscomplexobj(y) else (np.arange(1, len(y) + 1), y)
    series = split_series("plot", *(x if x.dtype.kind == "M" else x.real * 1.0 for x in arrays))
    return (
        tuple(map(np.column_stack, zip(*series, strict=True)))
        if series
        else (np.empty(0),) * len(data)
    )


def plot_columns(
    draw: Callable[..., Any], series: Sequence[np.ndarray], *style: str, **properties: Any
) -> list[Any]:
    """Call `draw` for each column of `series`, the coordinates that `get_series` returns."""
    columns = zip(*np.broadcast_arrays(*(np.atleast_2d(x.T) for x in series)), strict=True)
    results = [draw(*points, *style, **properties) for points in columns]
    return [x for result in results for x in (result if type(result) is list else [result])]


def get_grid(*data: Any) -> tuple[np.ndarray, ...]:
    """Return the matrices X, Y and Z of MATLAB's ``surf(Z)`` or ``surf(x, y, Z)``."""
    z = np.atleast_2d(data[-1])
    x, y = data[:2] if len(data) > 1 else (np.arange(1, n + 1) for n in z.shape[::-1])
    return (x, y, z) if np.shape(x) == z.shape else (*np.meshgrid(np.ravel(x), np.ravel(y)), z)


def get_image_extent(
    pixels: Any, x: Any = 1, y: Any = 1, origin: str = "upper"
) -> tuple[float, float, float, float]:
    """Return the `extent` of `imshow` that centers the pixels on MATLAB's coordinates.

    `x` and `y` run from the center of the first pixel to that of the last. A number is the first
    center, with a spacing of 1.
    """
    edges = []
    for centers, count in zip(map(np.ravel, (x, y)), np.shape(pixels)[1::-1], strict=True):
        first = float(centers[0])
        last = float(centers[-1]) if len(centers) > 1 else first + count - 1
        margin = (last - first) / (2 * max(count - 1, 1)) or 0.5
        edges.append((first - margin, last + margin))
    (left, right), (top, bottom) = edges
    return (left, right, top, bottom) if origin == "lower" else (left, right, bottom, top)


def get_display_range(pixels: Any) -> tuple[float, float]:
    """Return the values of `pixels` that MATLAB's ``imshow`` displays as black and as white."""
    dtype = np.asarray(pixels).dtype
    if dtype.kind not in "iu" or dtype == np.int64:  # a port holds whole doubles as int64
        return 0, 1
    return np.iinfo(dtype).min, np.iinfo(dtype).max
