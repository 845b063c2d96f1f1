"""The charts of a port that take several matplotlib calls."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from ...semantics.values import get_class
from ..conversion import to_script_value
from ..functions import call_builtin
from .coordinates import get_grid, get_image_extent, get_series, plot_columns
from .labels import format_label, list_labels


def hist(values: Any, bins: Any = 10) -> tuple[Any, Any]:
    """Return the counts and the bin centers of MATLAB's ``hist``; `bins` is a count or centers."""
    return call_builtin("hist", (values, bins), 2)


def plot_bars(
    *data: Any, width: float = 0.8, stacked: bool = False, horizontal: bool = False, **style: Any
) -> list[Any]:
    """Draw MATLAB's ``bar(y)`` or ``bar(x, y)``: a group for each row of a matrix y.

    `width` is relative to the spacing of the bars. `style` goes to `matplotlib.pyplot.bar`.
    """
    from matplotlib import pyplot

    from ...graphics.plot_arguments import MAX_TICKED_BARS
    from ...library.graphics.charts import encode_categories

    first, names = encode_categories(to_script_value(data[0]))
    x, y = get_series(first, *data[1:])
    if not y.size:
        return []
    axes, x = pyplot.gca(), x.reshape(len(x), -1)[:, 0]
    ticks, series_count = np.unique(x), 1 if stacked else y.shape[1]
    has_ticks = names or (len(x) <= MAX_TICKED_BARS and np.array_equal(ticks, ticks.round(2)))
    if has_ticks and not axes.has_data():
        axis = axes.yaxis if horizontal else axes.xaxis
        axis.set_ticks(range(1, len(names) + 1) if names else ticks, names or None)
    spacing = np.diff(ticks).min() if len(ticks) > 1 else 1
    if series_count > 1:
        spacing *= min(0.8, series_count / (series_count + 1.5)) / series_count
    draw, bars = axes.barh if horizontal else axes.bar, []
    for index, heights in enumerate(y.T):
        lower = y[:, : index if stacked else 0]
        base = np.where((lower < 0) == (heights[:, None] < 0), np.nan_to_num(lower), 0).sum(axis=1)
        offset = 0 if stacked else spacing * (index - (series_count - 1) / 2)
        bars.append(draw(x + offset, heights, width * spacing, base, **style))
    return bars


def plot_areas(*data: Any, **style: Any) -> list[Any]:
    """Draw MATLAB's ``area(y)`` or ``area(x, y)``, which stacks the columns of a matrix y."""
    from matplotlib import pyplot

    x, y = get_series(*data)
    return pyplot.stackplot(x.reshape(len(x), -1)[:, 0], y.T, **style)


def plot_stems(*data: Any, **style: Any) -> list[Any]:
    """Draw MATLAB's ``stem(y)`` or ``stem(x, y)``. `style` has the properties of a line."""
    from matplotlib import pyplot

    def draw(x: np.ndarray, y: np.ndarray) -> Any:
        color = style.get("color", f"C{len(pyplot.gca().containers)}")
        stems = pyplot.stem(x, y, label=style.get("label"))
        stems.markerline.set(**style | {"color": color, "linestyle": "none", "label": "_nolegend_"})
        stroke = {name: style[name] for name in ("linewidth", "linestyle") if name in style}
        stems.stemlines.set(color=color, **stroke)
        return stems

    return plot_columns(draw, get_series(*data))


def plot_arrows(*data: Any, scale: float = 1, **style: Any) -> Any:
    """Draw MATLAB's ``quiver(u, v)`` or ``quiver(x, y, u, v)``, and include the tips in the limits.

    `scale` multiplies MATLAB's automatic length; 0 draws the vectors unscaled.
    """
    from matplotlib import pyplot

    x, y, u, v = (np.ravel(k) for k in (*get_grid(*data[:-1]), data[-1]))
    tails, vectors = np.array([x, y], float), np.array([u, v], float)
    if scale and (max_length := np.nanmax(np.hypot(*vectors), initial=0)):
        spacing = np.linalg.norm(np.ptp(tails, axis=1)) / np.sqrt(len(x))
        vectors *= 0.9 * scale * (spacing / max_length or 1)
    pyplot.gca().update_datalim((tails + vectors).T)
    return pyplot.quiver(*tails, *vectors, angles="xy", scale_units="xy", scale=1, **style)


def _split_by_group(groups: Any, sample_count: int) -> dict[str, Any]:
    """Return a sample mask for each name in `groups`, in MATLAB's order."""
    from ...library.graphics.statistical_plots import split_groups

    return dict(zip(*split_groups(to_script_value(groups), sample_count), strict=True))


def plot_boxes(values: Any, groups: Any = None, labels: Sequence[str] | None = None) -> None:
    """Draw MATLAB's ``boxplot``, whose quartiles differ from those of `matplotlib.pyplot.boxplot`.

    There is a box for each column of `values`, or for each of the `groups` of a vector.
    """
    from matplotlib import pyplot

    columns = list(get_series(values)[1].T)
    if groups is not None and len(columns) == 1:
        masks = _split_by_group(groups, len(columns[0]))
        columns, labels = [columns[0][x] for x in masks.values()], labels or list(masks)
    elif groups is not None:
        labels = labels or list_labels(groups, "none")
    boxes = []
    for column in columns:
        finite = column[np.isfinite(column)].astype(float)
        q1, median, q3 = np.nanpercentile([*finite, np.nan], [25, 50, 75], method="hazen")
        is_inside = (finite >= q1 - 1.5 * (q3 - q1)) & (finite <= q3 + 1.5 * (q3 - q1))
        low, high = finite[is_inside].min(initial=q1), finite[is_inside].max(initial=q3)
        box = {"q1": q1, "med": median, "q3": q3, "whislo": low, "whishi": high}
        boxes.append(box | {"fliers": finite[~is_inside]})
    pyplot.gca().bxp(boxes)
    if labels:
        pyplot.xticks(range(1, len(boxes) + 1), labels)


def plot_groups(x: Any, y: Any, groups: Any, colors: str = "", markers: str = "") -> list[Any]:
    """Draw MATLAB's ``gscatter``: the points of each of the `groups`, and a legend.

    `colors` and `markers` have a format character for each group, and repeat if they are short.
    """
    from matplotlib import pyplot

    x, y, lines = np.ravel(x), np.ravel(y), []
    masks = _split_by_group(groups, len(x)).items()
    for (name, mask), color, marker in zip(masks, cycle(colors or [""]), cycle(markers or ".")):
        lines += pyplot.plot(x[mask], y[mask], color + marker, label=name)
    pyplot.legend()
    return lines


def add_fitted_lines() -> list[Any]:
    """Add the least-squares line of each marker plot in the current axes, as ``lsline`` does."""
    from matplotlib import pyplot
    from matplotlib.collections import PathCollection

    axes, lines = pyplot.gca(), []
    series = [x.get_xydata() for x in axes.lines if x.get_linestyle() == "None"]
    series += [x.get_offsets() for x in axes.collections if isinstance(x, PathCollection)]
    ends = axes.dataLim.intervalx.copy()
    for points in map(np.asarray, series):
        x, y = points[np.isfinite(points).all(axis=1)].T
        coefficients = np.polyfit(x, y, 1)
        lines += axes.plot(ends, np.polyval(coefficients, ends), color="gray")
    return lines


def _draw_table(table: Any, x_labels: Any, y_labels: Any, **texts: Any) -> Any:
    from matplotlib import pyplot

    from ...library.graphics.heatmaps import MAX_LABELED_CELLS, NORMALIZATION_AXES

    values = np.atleast_2d(table).astype(float)
    if (normalization := texts.pop("normalization", "absolute")) != "absolute":
        values = values / values.sum(NORMALIZATION_AXES[normalization], keepdims=True)
    image = pyplot.imshow(values, cmap="Blues", extent=get_image_extent(values), aspect="auto")
    is_dark = np.asarray(image.norm(values)) > 0.6
    for (row, column), value in np.ndenumerate(values if values.size <= MAX_LABELED_CELLS else []):
        color = "white" if is_dark[row, column] else "black"
        pyplot.text(column + 1, row + 1, f"{value:.4g}", ha="center", va="center", color=color)
    for set_ticks, labels, count in zip(
        (pyplot.xticks, pyplot.yticks), (x_labels, y_labels), values.shape[::-1], strict=True
    ):
        ticks, step = np.arange(1, count + 1), -(-count // 30)
        set_ticks(ticks[::step], list_labels(ticks if labels is None else labels)[::step])
    image.axes.set(**{name: format_label(text) for name, text in texts.items()})
    return image


def plot_heatmap(*data: Any, **texts: Any) -> Any:
    """Draw MATLAB's ``heatmap(table)`` or ``heatmap(x_labels, y_labels, table)``.

    `texts` may have a ``title``, an ``xlabel`` and a ``ylabel``.
    """
    x_labels, y_labels = data[:-1] or (None, None)
    image = _draw_table(data[-1], x_labels, y_labels, **texts)
    image.figure.colorbar(image)
    return image


def plot_confusion_chart(*data: Any, **texts: Any) -> Any:
    """Draw MATLAB's ``confusionchart(actual, predicted)`` or ``confusionchart(counts, names)``.

    `texts` are as for `plot_heatmap`, and ``normalization`` is MATLAB's option.
    """
    first = to_script_value(data[0])
    if get_class(first) != "double" or min(np.shape(first), default=1) == 1:
        data = call_builtin("confusionmat", data, 2)
    names = data[1] if data[1:] else None
    texts = {"xlabel": "Predicted Class", "ylabel": "True Class"} | texts
    return _draw_table(data[0], names, names, **texts)
