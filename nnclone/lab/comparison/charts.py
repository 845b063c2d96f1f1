"""A comparison's figures: learning curves with quartile bands, strip plots and heat maps."""

import math
import re
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from matplotlib import colormaps, ticker
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from nnclone.core.suggestions import resolve_function_name
from nnclone.plots.support.figures import COLORS, GRAY, create_figure, escape_label

from .scoring.metrics import MAXIMIZED_MEASURES
from .settings import format_label, format_setting
from .statistics import LOG_RATIO_MEASURES, MEASURES, Summary
from .tables import FORMATTERS, NO_VALUE, get_measure_title

PALETTE = (
    *COLORS,
    *("#111111", "#e377c2", "#00a087", "#8c564b", "#8f8f8f", "#b5bd00", "#3c3cc8", "#ff2e63"),
)
MAX_CURVE_COUNT = 8  # a grid with more configurations gets a heat map instead
MAX_ROW_COUNT = 60
OUTLIER_RATIO = 100  # between the lowest quartile and the smallest error drawn in its position
PANEL_WIDTHS = {"curves": 5.0, "heatmap": 6.0}


class RankedResults(Protocol):
    """The members of `result.Comparison` that the charts read."""

    summaries: list[Summary]
    varied_names: list[str]
    baseline: Summary | None

    def select_measure(self, name: str | None, /) -> str: ...
    def ranking(self, by: str | None, /) -> list[Summary]: ...
    def best(self, by: str | None, /) -> Summary: ...


def plot_comparison(
    result: RankedResults, kinds: Sequence[str], by: str | None, figure: Any
) -> Figure:
    ranking_measure, rows = result.select_measure(by), result.summaries
    valid_kinds = dict.fromkeys([*PANEL_WIDTHS, *MEASURES])
    kinds = [resolve_function_name(kind, valid_kinds, "kind of plot") for kind in kinds]
    kinds = [
        x if x in PANEL_WIDTHS else result.select_measure(x) for x in kinds
    ] or _select_default_kinds(result, by)
    if "heatmap" in kinds and len(result.varied_names) < 2:
        raise ValueError(f"A heat map needs two varied settings; these are {result.varied_names}.")
    if len(rows) > MAX_ROW_COUNT and set(kinds) != {"heatmap"}:
        rows = result.ranking(by)[:MAX_ROW_COUNT]
    measure_kinds = [kind for kind in kinds if kind not in PANEL_WIDTHS]
    line_count: float = len(rows) if measure_kinds else 0
    if "heatmap" in kinds:
        line_count = max(
            line_count,
            1.3 * len({format_label(_get_row_settings(row)) for row in result.summaries}),
        )
    widths = [PANEL_WIDTHS.get(kind, 3.2) for kind in kinds]
    margin = 0.075 * max(len(row.label) for row in rows) if measure_kinds else 0.6
    size = (max(sum(widths) + min(margin, 4), 5.6), min(max(3.5, 1.1 + 0.26 * line_count), 30))
    figure = create_figure("Comparison", size, figure)
    axes = figure.subplots(1, len(kinds), width_ratios=widths, squeeze=False)[0]
    for ax, kind in zip(axes, kinds, strict=True):
        ax.spines[["top", "right"]].set_visible(False)
        if kind == "curves":
            _draw_learning_curves(ax, rows, show_legend=not measure_kinds)
        elif kind == "heatmap":
            _draw_heat_map(ax, result, ranking_measure)
        else:
            _draw_strip_plot(ax, rows, kind, show_labels=kind == measure_kinds[0])
            if result.baseline and kind.startswith(("val", "test")):
                _draw_baseline(ax, result.baseline, kind)
    if len(rows) < len(result.summaries):
        figure.suptitle(f"The best {len(rows)} of {len(result.summaries)} configurations")
    return figure


def _select_default_kinds(result: RankedResults, by: str | None) -> list[str]:
    if len(result.varied_names) > 1 and len(result.summaries) > MAX_CURVE_COUNT:
        return ["heatmap"]
    measure = result.select_measure(by)
    if "performFcn" in result.varied_names:  # the learning curves have different units
        return [measure]
    return ["curves", "time_to_goal" if by is None and measure == "epochs_to_goal" else measure]


def _select_colors(rows: Sequence[Summary]) -> list[Any]:
    """Return a color for each of `rows`, from a sequential map if one numeric setting varies."""
    values = [value for row in rows for value in row.settings.values()]
    if len(values) == len(rows) and all(isinstance(value, int | float) for value in values):
        return list(colormaps["viridis"](np.linspace(0, 0.85, len(rows))))
    return [PALETTE[k % len(PALETTE)] for k in range(len(rows))]


def _set_title(ax: Axes, text: str) -> None:
    ax.set_title(text, loc="left", fontsize=11)


def _draw_learning_curves(ax: Axes, rows: Sequence[Summary], show_legend: bool) -> None:
    medians = np.concatenate([row.curve[1][0] for row in rows])
    initial_errors = [row.curve[1][2, 0] for row in rows if len(row.curve[0])]
    goals = {row.goal for row in rows if row.goal > 0}
    upper_limit = max([*initial_errors, *goals], default=0) or 1.0
    upper_limit = 3 * max(
        [upper_limit, *medians[medians < 30 * upper_limit]]
    )  # include overshoot, but not divergence
    minimum = min([*medians[medians > 0], upper_limit / 10])
    minimum = min([minimum, *(goal for goal in goals if goal > minimum / 100)])
    lower_limit = max(minimum, upper_limit * 1e-18) / 3
    for row, color in zip(rows, _select_colors(rows), strict=True):
        zorder = 2 + 1 / (2 + len(row.curve[0]))  # shorter curves are drawn on top
        epochs, (median, low, high) = (
            row.curve[0],
            np.clip(row.curve[1], lower_limit / 10, upper_limit * 10),
        )
        alpha = 0.18 if len(rows) <= MAX_CURVE_COUNT else 0.09
        ax.fill_between(epochs, low, high, color=color, alpha=alpha, lw=0)
        style: Any = {"marker": "o", "markevery": [-1], "ms": 4} if len(epochs) else {}
        ax.plot(
            epochs,
            median,
            color=color,
            lw=1.6,
            zorder=zorder,
            label=escape_label(row.label),
            **style,
        )
    if len(goals) == 1 and min(goals) > lower_limit:
        (goal,) = goals
        ax.axhline(goal, color=GRAY, ls=":", lw=1)
        ax.annotate("goal", (0, goal), (3, -10), textcoords="offset points", color=GRAY, size=9)
    last_epoch = max([2, *(row.curve[0][-1] for row in rows if len(row.curve[0]))])
    if last_epoch > 50:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.xaxis.set_major_formatter("{x:.0f}")
    else:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    ax.set(
        yscale="log",
        ylim=(lower_limit, upper_limit),
        xlim=(0, last_epoch * (1.3 if last_epoch > 50 else 1.03)),
    )
    ax.set(xlabel="Epoch", ylabel=f"Training {rows[0].configuration.evaluation.error_name}")
    ax.yaxis.set_minor_formatter(ticker.NullFormatter())
    if (
        upper_limit > 1e3 * lower_limit
    ):  # dozens of minor ticks would be a third of the rendering time
        ax.yaxis.set_minor_locator(ticker.NullLocator())
    ax.grid(alpha=0.25, lw=0.6)
    _set_title(ax, "Learning curves: median and quartiles")
    if show_legend:
        ax.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))


def _get_lower_bound(rows: Sequence[Summary], measure: str) -> float:
    """Return the lower plot limit of `measure` for `rows`.

    Smaller values are drawn as arrows, so that outliers do not compress the scale.
    """
    lowest_quartile = min(row.get_quartiles(measure).low for row in rows)
    is_bounded = measure in LOG_RATIO_MEASURES and math.isfinite(lowest_quartile)
    return lowest_quartile / OUTLIER_RATIO if is_bounded else -math.inf


def _draw_strip_plot(ax: Axes, rows: Sequence[Summary], measure: str, show_labels: bool) -> None:
    """Draw a strip plot of `measure` for each of `rows` on `ax`.

    Each run is a dot, the interquartile range is a bar, and the median or mean is a circle.
    """
    values = np.array([value for row in rows for value in row.get_values(measure)], float)
    lower_bound = _get_lower_bound(rows, measure)
    finite_values = np.maximum(values[np.isfinite(values)], lower_bound)
    min_value, max_value = (
        (finite_values.min(), finite_values.max()) if len(finite_values) else (0, 1)
    )
    annotation_style: Any = {"transform": ax.get_yaxis_transform(), "va": "center", "size": 9}
    for k, (row, color) in enumerate(zip(rows, _select_colors(rows), strict=True)):
        x, center = np.array(row.get_values(measure), float), row.get_center(measure)
        median, low, high = row.get_quartiles(measure)
        y = k + (np.arange(len(x)) * 0.618 % 1 - 0.5) * 0.44
        is_shown, is_below = np.isfinite(x) & (x >= lower_bound), x < lower_bound
        ax.plot(x[is_shown], y[is_shown], ".", color=color, ms=5, alpha=0.5, mew=0)
        if is_below.any():
            ax.plot(
                np.full(is_below.sum(), lower_bound), y[is_below], "<", color=color, ms=4, mew=0
            )
        if math.isfinite(median):
            ax.plot(
                [max(low, min_value), min(high, max_value)],
                [k, k],
                color=color,
                lw=3,
                solid_capstyle="butt",
            )
            ax.plot(center, k, "o", color=color, mfc="white", ms=6, mew=1.6)
        elif not np.isfinite(x).any():
            ax.text(
                0.03,
                k,
                _describe_modal_outcome(row),
                color=GRAY,
                style="italic",
                **annotation_style,
            )
        if measure.endswith("goal"):
            ax.text(1.02, k, f"{row.count_outcome('reached')}/{len(x)}", **annotation_style)
        elif 0 < row.count_outcome("diverged") < len(x):
            ax.text(
                1.02, k, f"{row.count_outcome('diverged')} diverged", color=GRAY, **annotation_style
            )
    _format_measure_axis(ax, measure, finite_values)
    names = [escape_label(row.label) for row in rows]
    ax.set_yticks(range(len(rows)), names if show_labels else [""] * len(rows))
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0, pad=16 if show_labels else 0)
    if show_labels:  # the color legend, also for a configuration without finite values
        for k, color in enumerate(_select_colors(rows)):
            marker_style: Any = {"transform": ax.get_yaxis_transform(), "clip_on": False}
            ax.plot(-0.035, k, "s", color=color, ms=6, scalex=False, **marker_style)
    ax.grid(axis="x", alpha=0.25, lw=0.6)
    ax.set_xlabel(get_measure_title(measure, rows[0]))
    title = "Every run, and the mean" if rows[0].statistic == "mean" else "Every run"
    _set_title(ax, "Runs that reached the goal" if measure.endswith("goal") else title)


def _draw_baseline(ax: Axes, baseline: Summary, measure: str) -> None:
    if math.isfinite(center := baseline.get_center(measure)):
        ax.axvline(center, color=GRAY, ls="--", lw=1)
        if center >= ax.get_xlim()[1]:
            ax.set_xlim(right=1.05 * center)
        label_style: Any = {"transform": ax.get_xaxis_transform(), "color": GRAY, "size": 8}
        ax.text(center, 0.01, " baseline", va="bottom", **label_style)


def _describe_modal_outcome(row: Summary) -> str:
    outcome = max(("missed", "diverged", "failed"), key=row.count_outcome)
    return "missed the goal" if outcome == "missed" else outcome


def _exceeds_ratio(values: np.ndarray, ratio: float) -> bool:
    return bool(len(values) and values.min() > 0 and values.max() > ratio * values.min())


def _format_measure_axis(ax: Axes, measure: str, finite_values: np.ndarray) -> None:
    if not len(finite_values):
        ax.set_xticks([])
        return
    if measure in MAXIMIZED_MEASURES:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(4))
    elif measure != "test_wrong" and _exceeds_ratio(finite_values, 8):
        ax.set_xscale("log")
        steps = (1,) if _exceeds_ratio(finite_values, 100) else (1, 3)
        ax.xaxis.set_major_locator(ticker.LogLocator(subs=steps, numticks=5))
        ax.xaxis.set_minor_formatter(ticker.NullFormatter())
    else:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(4, integer=measure.startswith("epochs")))
        ax.set_xlim(0, 1.05 * finite_values.max() or 1)
    trailing_zeros = re.compile(r"(?:\.0+|(\.\d*?)0+)(?!\d)")
    ax.xaxis.set_major_formatter(lambda x, _: trailing_zeros.sub(r"\1", FORMATTERS[measure](x)))


def _get_row_settings(row: Summary) -> dict[str, Any]:
    return dict(list(row.settings.items())[:-1])


def _draw_heat_map(ax: Axes, result: RankedResults, measure: str) -> None:
    """Draw a heat map of the median or mean of `measure` in `result` on `ax`.

    The last varied setting selects the column, and the other settings select the row.
    """
    *row_names, column_name = result.varied_names
    cells = {
        (
            ", ".join(map(format_setting, _get_row_settings(row).values())),
            format_setting(row.settings[column_name]),
        ): row
        for row in result.summaries
    }
    ys, xs = (
        {name: k for k, name in enumerate(dict.fromkeys(a))} for a in zip(*cells, strict=True)
    )
    centers = np.full((len(ys), len(xs)), np.nan)
    for (y, x), row in cells.items():
        centers[ys[y], xs[x]] = row.get_center(measure)
    finite_values = centers[np.isfinite(centers)]
    is_maximized = measure in MAXIMIZED_MEASURES
    norm = LogNorm() if _exceeds_ratio(finite_values, 8) else Normalize()
    norm.autoscale(finite_values if len(finite_values) else [0, 1])
    colormap = colormaps["YlGnBu" if is_maximized else "YlGnBu_r"].with_extremes(bad="#ececec")
    ax.pcolormesh(np.ma.masked_invalid(centers), cmap=colormap, norm=norm, ec="white", lw=1.5)
    best_row = result.best(measure)
    for (y, x), row in cells.items() if len(xs) <= 12 and len(ys) <= MAX_ROW_COUNT else ():
        center = centers[ys[y], xs[x]]
        text = FORMATTERS[measure](center) if math.isfinite(center) else NO_VALUE
        if 2 * row.count_outcome("diverged") >= len(row.runs):
            text = "diverged"
        elif measure.endswith("goal") and row.success_rate < 1:
            text += f"\n{row.count_outcome('reached')}/{len(row.runs)}"
        is_dark = math.isfinite(center) and abs(norm(center) - is_maximized) < 0.45
        color = "white" if is_dark else "#222222"
        style: Any = {
            "size": 9 if len(xs) <= 8 else 7,
            "weight": "bold" if row is best_row else "normal",
        }
        ax.text(xs[x] + 0.5, ys[y] + 0.5, text, ha="center", va="center", color=color, **style)
    for axis, names in ((ax.xaxis, xs), (ax.yaxis, ys)):
        step = math.ceil(len(names) / (12 if names is xs else MAX_ROW_COUNT))
        axis.set_ticks(np.arange(len(names))[::step] + 0.5, list(map(escape_label, names))[::step])
    ax.set(
        xlabel=escape_label(column_name),
        ylabel=escape_label(", ".join(row_names)),
        ylim=(len(ys), 0),
    )
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    _set_title(
        ax, f"{get_measure_title(measure, best_row)}: {best_row.statistic}; darker is better"
    )
