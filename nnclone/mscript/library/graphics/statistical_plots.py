"""Statistical plots: boxes, groups, pairs and fitted lines."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.model import geometry, limits
from nnclone.mscript.graphics.model.colors import BLACK, NAMED_COLORS, to_color
from nnclone.mscript.graphics.model.conversion import (
    match_choice,
    to_on_off,
    to_real_array,
    to_real_vector,
    to_text_lines,
)
from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.plot_arguments import (
    PlotCall,
    create_data_properties,
    get_handle_result,
    parse_axes_argument,
    parse_line_spec,
    split_leading_handle,
    split_target_axes,
)
from nnclone.mscript.semantics.options import is_provided, is_vector, parse_named_options
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import Value, as_array, is_text, to_scalar, to_text

from .charts import hist, histogram
from .figures import subplot
from .lines import plot, stairs

BOX_OPTIONS = {"Labels": None, "Whisker": 1.5, "Symbol": "r+", "Notch": "off", "Widths": None}
BOX_OPTIONS |= {"Orientation": "vertical", "Colors": "b", "Positions": None, "OutlierSize": 6.0}
MAX_PLOTMATRIX_VARIABLES = 12


def split_groups(labels: Value, sample_count: int) -> tuple[list[str], list[Any]]:
    """Return the group names and a sample mask for each. Numeric `labels` are sorted."""
    is_numeric = as_array(labels).dtype.kind in "fiub"
    sample_labels = to_real_vector(labels) if is_numeric else np.array(to_text_lines(labels))
    if len(sample_labels) != sample_count:
        raise ValueError(f"There are {len(sample_labels)} group labels for {sample_count} samples.")
    unique_labels = (
        np.unique(sample_labels[~np.isnan(sample_labels)])
        if is_numeric
        else list(dict.fromkeys(sample_labels))
    )
    return to_text_lines(np.array([unique_labels])) if is_numeric else list(unique_labels), [
        sample_labels == k for k in unique_labels
    ]


def _to_colors(value: Value) -> list[Any]:
    return [to_color(item) for item in (to_text(value) if is_text(value) else to_real_array(value))]


def _compute_box_lines(
    values: Array, position: float, half_width: float, options: dict[str, Any]
) -> dict[str, Any]:
    """Return the x and y coordinates of each line of the box plot of `values`, by Tag."""
    lower_quartile, median, upper_quartile = np.percentile(values, [25, 50, 75], method="hazen")
    whisker_length = to_scalar(options["Whisker"]) * (upper_quartile - lower_quartile)
    is_inside = (values >= lower_quartile - whisker_length) & (
        values <= upper_quartile + whisker_length
    )
    minimum, maximum = (
        values[is_inside].min(initial=lower_quartile),
        values[is_inside].max(initial=upper_quartile),
    )
    has_notch = to_on_off(options["Notch"], "Notch") == "on"
    notch, notch_scale = (
        (1.57 * (upper_quartile - lower_quartile) / np.sqrt(len(values)), 0.5)
        if has_notch
        else (0, 1)
    )
    outline = (
        half_width * np.array([1, 1, notch_scale, 1, 1]),
        [lower_quartile, median - notch, median, median + notch, upper_quartile],
    )
    return {
        "Upper Whisker": ([position, position], [upper_quartile, maximum]),
        "Lower Whisker": ([position, position], [minimum, lower_quartile]),
        "Upper Adjacent Value": (
            [position - half_width / 2, position + half_width / 2],
            [maximum, maximum],
        ),
        "Lower Adjacent Value": (
            [position - half_width / 2, position + half_width / 2],
            [minimum, minimum],
        ),
        "Box": (
            position + np.r_[-outline[0], outline[0], -half_width],
            [*outline[1], *outline[1][::-1], lower_quartile],
        ),
        "Median": (
            [position - notch_scale * half_width, position + notch_scale * half_width],
            [median, median],
        ),
        "Outliers": (np.full((~is_inside).sum(), position), values[~is_inside]),
    }


@builtin
def boxplot(first: Value, *arguments: Value, nargout: int) -> Value:
    target, (x, *remaining) = split_leading_handle([first, *arguments], "axes")
    data = to_real_array(x, "boxplot's data")
    groups = [data.ravel()] if is_vector(data) else list(data.T)
    names = [str(k + 1) for k in range(len(groups))]
    if len(remaining) % 2 and is_vector(data):
        names, masks = split_groups(remaining.pop(0), data.size)
        groups = [groups[0][mask] for mask in masks]
    options = parse_named_options(
        "boxplot", ["Labels"] * (len(remaining) % 2) + remaining, BOX_OPTIONS
    )
    names = names if options["Labels"] is None else to_text_lines(options["Labels"])
    positions = (
        to_real_vector(options["Positions"])
        if is_provided(options["Positions"])
        else np.arange(len(groups)) + 1.0
    )
    if not len(groups) == len(names) == len(positions):
        raise ValueError(
            f"boxplot takes one label and one position for each of {len(groups)} boxes."
        )
    widths = to_real_vector(
        options["Widths"] if is_provided(options["Widths"]) else min(0.15 * len(groups), 0.5)
    )
    is_horizontal = (
        match_choice(options["Orientation"], ["vertical", "horizontal"], "Orientation")
        != "vertical"
    )
    axes, colors = (
        PlotCall("boxplot", target, [], set(), []).prepare_axes(),
        _to_colors(options["Colors"]),
    )
    outliers = {"Color": NAMED_COLORS["red"], "MarkerSize": to_scalar(options["OutlierSize"])}
    outliers |= (parse_line_spec(to_text(options["Symbol"])) or {}) | {"LineStyle": "none"}
    styles: dict[str, Any] = {"Median": {"Color": NAMED_COLORS["red"]}, "Outliers": outliers}
    lines = []
    for k, (values, position) in enumerate(zip(groups, positions, strict=True)):
        styles["Box"], finite_values = (
            {"Color": colors[k % len(colors)]},
            values[np.isfinite(values)],
        )
        width = widths[k % len(widths)]
        for tag, xy in (
            _compute_box_lines(finite_values, position, width / 2, options).items()
            if finite_values.size
            else ()
        ):
            style = styles.get(
                tag, {"Color": BLACK, "LineStyle": "--" if "Whisker" in tag else "-"}
            )
            data = np.array(xy, float)[:: -1 if is_horizontal else 1]
            lines.append(axes.add("line", Tag=tag, **create_data_properties(list(data)), **style))
    category_axis, value_axis = "YX" if is_horizontal else "XY"
    axis_limits = np.array([positions.min() - 0.5, positions.max() + 0.5])
    axes.update(
        [
            (f"{category_axis}Tick", positions),
            (f"{category_axis}Lim", axis_limits),
            (f"{value_axis}LimitMethod", "padded"),
        ]
    )
    vars(axes).update({f"{category_axis}TickLabel": names, "TickLabelInterpreter": "none"})
    return get_handle_result(nargout, lines)


@builtin
def boxchart(first: Value, second: Value = None, *, nargout: int) -> Value:
    return boxplot(
        *([first] if second is None else [second, first]), "Symbol", "bo", nargout=nargout
    )


@builtin
def gscatter(*arguments: Value, nargout: int) -> Value:
    from .labels import legend

    target, remaining = split_leading_handle(arguments, "axes")
    if not 3 <= len(remaining) <= 9:
        raise TypeError("gscatter takes x, y and groups, then colors, markers, sizes and labels.")
    defaults = [None, ".", 15.0, "on", "", ""]
    options = [
        x if is_provided(x) else d
        for x, d in zip([*remaining[3:], *[None] * 6], defaults, strict=False)
    ]
    colors, markers, sizes, legend_state, *labels = options
    x, y = to_real_vector(remaining[0]), to_real_vector(remaining[1])
    if len(x) != len(y):
        raise ValueError(f"gscatter got {len(x)} values of x and {len(y)} of y.")
    names, masks = split_groups(remaining[2], len(x))
    axes, lines = PlotCall("gscatter", target, [], set(), []).prepare_axes(), []
    for k, (name, mask) in enumerate(zip(names, masks, strict=True)):
        marker, group_colors = (
            to_text(markers),
            [axes.take_next_color()] if colors is None else _to_colors(colors),
        )
        line = axes.add("line", XData=x[mask], YData=y[mask], LineStyle="none", DisplayName=name)
        line.Color, line.MarkerSize = (
            group_colors[k % len(group_colors)],
            np.resize(to_real_vector(sizes), k + 1)[k],
        )
        if sizes is defaults[2] and marker[k % len(marker)] != ".":
            line.MarkerSize = 6.0
        lines.append(line.with_field("Marker", marker[k % len(marker)]))
    axes.update(zip(("XLabel", "YLabel"), labels, strict=True))
    if to_on_off(legend_state, "The legend") == "on":
        legend(axes, "Location", "best", nargout=0)
    return get_handle_result(nargout, lines)


@builtin
def plotmatrix(x: Value, *arguments: Value, nargout: int) -> Value:
    x_data = to_real_array(x)
    y_data = to_real_array(arguments[0]) if arguments and not is_text(arguments[0]) else x_data
    spec = next(filter(is_text, arguments), ".")
    if max(x_data.shape[1], y_data.shape[1]) > MAX_PLOTMATRIX_VARIABLES:
        raise ValueError(f"plotmatrix takes up to {MAX_PLOTMATRIX_VARIABLES} variables (columns).")
    get_figure_manager().get_current_figure().clear(reset=False)
    lines = []
    for k, (i, j) in enumerate(np.ndindex(y_data.shape[1], x_data.shape[1]), 1):
        subplot(float(y_data.shape[1]), float(x_data.shape[1]), float(k), nargout=0)
        if i == j and y_data is x_data:
            histogram(x_data[:, [j]], nargout=0)
        else:
            lines.append(plot(x_data[:, [j]], y_data[:, [i]], spec, nargout=1))
    return get_handle_result(nargout, lines)


def _add_straight_line(
    axes: GraphicsObject, slope: float, intercept: float, **style: Any
) -> GraphicsObject:
    x = np.array(limits.get_limits(axes, "X"))
    return axes.add("line", XData=x, YData=slope * x + intercept, **style)


@builtin
def lsline(*arguments: Value, nargout: int) -> Value:
    axes = parse_axes_argument("lsline", arguments)
    marker_plots = [
        c for c in axes.children if c.kind == "scatter" or vars(c).get("LineStyle") == "none"
    ]
    lines = []
    for x, y, _ in map(geometry.get_points, marker_plots):
        is_finite = np.isfinite(x + y)
        lines.append(
            _add_straight_line(
                axes, *np.polyfit(x[is_finite], y[is_finite], 1), Color=(0.5, 0.5, 0.5)
            )
        )
    return get_handle_result(nargout, lines)


@builtin
def refline(*arguments: Value, nargout: int) -> Value:
    axes, remaining = split_target_axes(arguments)
    if not remaining:
        return lsline(axes, nargout=nargout)
    slope, intercept, *_ = *np.concatenate([to_real_vector(x) for x in remaining]), 0
    return get_handle_result(
        nargout, [_add_straight_line(axes, slope, intercept, Color=axes.take_next_color())]
    )


@builtin
def histfit(
    data: Value, bins: Value = None, distribution: Value = "normal", *, nargout: int
) -> Value:
    match_choice(distribution, ["normal"], "histfit's distribution")
    values = _sort_finite_values(data)
    bin_count = to_scalar(bins) if is_provided(bins) else float(np.ceil(np.sqrt(len(values))))
    hist(values[None], bin_count, nargout=0)
    axes, standard_deviation = get_figure_manager().get_current_axes(), values.std(ddof=1)
    z = np.linspace(-3, 3, 100)
    heights = (
        len(values)
        * np.ptp(values)
        / bin_count
        * np.exp(-z * z / 2)
        / standard_deviation
        / np.sqrt(2 * np.pi)
    )
    axes.add(
        "line",
        XData=values.mean() + standard_deviation * z,
        YData=heights,
        Color=NAMED_COLORS["red"],
        LineWidth=2.0,
    )
    return get_handle_result(nargout, axes.children[-2:])


def _compute_normal_scores(count: int) -> Array:
    from scipy.special import ndtri

    return ndtri((np.arange(count) + 0.5) / count)


def _draw_quantile_plot(x: Array, y: Array, labels: tuple[str, str, str]) -> GraphicsObject:
    """Plot markers at `x` and `y` and the line through their quartiles, and return the axes."""
    if len(x) < 2:
        raise ValueError(f"A plot of quantiles takes at least 2 values, not {len(x)}.")
    axes = plot(x[None], y[None], "b+", nargout=1).parent
    (x1, x3), (y1, y3) = (np.percentile(v, [25, 75], method="hazen") for v in (x, y))
    slope = (y3 - y1) / (x3 - x1)
    _add_straight_line(axes, slope, y1 - slope * x1, Color=NAMED_COLORS["red"], LineStyle="-.")
    return axes.update(zip(("Title", "XLabel", "YLabel"), labels, strict=True))


def _sort_finite_values(data: Value) -> Array:
    values = to_real_vector(data)
    return np.sort(values[np.isfinite(values)])


@builtin
def qqplot(data: Value, other: Value = None, *, nargout: int) -> Value:
    y = _sort_finite_values(data if other is None else other)
    x, labels = (
        _compute_normal_scores(len(y)),
        ("Standard Normal Quantiles", "Quantiles of Input Sample"),
    )
    if other is not None:
        probabilities = 100 * (np.arange(len(y)) + 0.5) / len(y)
        x, labels = (
            np.percentile(_sort_finite_values(data), probabilities, method="hazen"),
            ("X", "Y"),
        )
    return get_handle_result(nargout, _draw_quantile_plot(x, y, ("QQ Plot", *labels)).children[-2:])


@builtin
def normplot(data: Value, *, nargout: int) -> Value:
    from scipy.special import ndtri

    x, probabilities = (
        _sort_finite_values(data),
        np.array([0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99]),
    )
    labels = ("Normal Probability Plot", "Data", "Probability")
    axes = _draw_quantile_plot(x, _compute_normal_scores(len(x)), labels)
    return get_handle_result(
        nargout,
        axes.update([("YTick", ndtri(probabilities)), ("YTickLabel", probabilities)]).children[-2:],
    )


@builtin
def cdfplot(data: Value, *, nargout: int) -> Value:
    x = _sort_finite_values(data)
    line = stairs(np.r_[x[:1], x][None], np.linspace(0, 1, len(x) + 1)[None], nargout=1)
    line.parent.update([("Title", "Empirical CDF"), ("XLabel", "x"), ("YLabel", "F(x)")])
    return get_handle_result(nargout, [line])


@builtin
def stackedplot(first: Value, second: Value = None) -> None:
    """Plot each column of a matrix or table in a separate subplot.

    The data is `first`, or `second` if it is provided, in which case `first` holds the x values.
    """
    from .labels import ylabel

    data, x_arguments = (first, []) if second is None else (second, [first])
    variables = getattr(data, "variables", None) or {
        f"Column {k}": column[:, None] for k, column in enumerate(to_real_array(data).T, 1)
    }
    numeric_variables = {
        name: y for name, y in variables.items() if as_array(y).dtype.kind not in "OT"
    }
    for k, (name, y) in enumerate(numeric_variables.items(), 1):
        subplot(float(len(numeric_variables)), 1.0, float(k), nargout=0)
        plot(*x_arguments, y, nargout=0)
        ylabel(name, "Interpreter", "none", nargout=0)
