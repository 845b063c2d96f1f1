"""Rendering the frame of an axes: limits, scales, ticks, grid and labels."""

import itertools
from datetime import timedelta
from typing import Any

import numpy as np
from matplotlib import dates, ticker

from ...semantics.date_formatting import MILLISECOND, format_date
from ..model import limits
from ..model.derived_properties import format_tick
from ..model.objects import GraphicsObject
from ..model.properties import DEFAULTS
from .tex import convert_label
from .text import format_label, get_font_style

MILLISECONDS_PER_DAY = timedelta(days=1) / MILLISECOND
TICK_DIRECTIONS = {"both": "inout", "none": "in"}
MAX_TICK_LABEL_CHARACTERS = 60  # in total, unrotated, under a full-width axes


class _TrimmedFormatter(ticker.ScalarFormatter):
    """A tick formatter without trailing zeros, as in MATLAB: 1, 1.5, 2 and not 1.0, 1.5, 2.0."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        text = super().__call__(x, pos)
        return text.rstrip("0").rstrip(".") if "." in text else text


def draw_labels(axes: GraphicsObject, ax: Any, font_scale: float) -> None:
    for axis in "XYZ"[: 3 if ax.name == "3d" else 2]:
        text = getattr(axes, axis + "Label")
        if text and text.Visible == "on":
            label, style = format_label(text, text.String, font_scale)
            color = getattr(axes, axis + "Color")
            style = ({"color": color} if type(color) is tuple else {}) | style
            style |= {} if text.Rotation is None else {"rotation": text.Rotation}
            getattr(ax, f"set_{axis.lower()}label")(label, **style)
    headings = [text for text in (axes.Title, axes.Subtitle) if text and text.Visible == "on"]
    if headings:
        label, style = format_label(
            headings[0], [s for text in headings for s in text.String], font_scale
        )
        ax.set_title(label, wrap=axes.cell.column_count == 1, **style)


def _format_tick(template: str, tick: float) -> str:
    return convert_label(format_tick(template, tick), "none")[0]


def _configure_date_ticks(ruler: Any, interval_count: int, pattern: str) -> None:
    """Label `ruler` with dates in `pattern`. An `interval_count` of 0 keeps manual ticks."""

    if interval_count:
        ruler.set_major_locator(dates.AutoDateLocator(minticks=2, maxticks=interval_count + 1))
    concise_formatter = dates.ConciseDateFormatter(ruler.get_major_locator())
    ruler.set_major_formatter(
        (lambda day, _: format_date(day * MILLISECONDS_PER_DAY, pattern))
        if pattern
        else concise_formatter
    )


def _configure_ticks(axes: GraphicsObject, axis: str, ruler: Any) -> None:
    ticks, labels, template, exponent = (
        getattr(axes, axis + name) for name in ("Tick", "TickLabel", "TickLabelFormat", "Exponent")
    )
    is_linear = getattr(axes, axis + "Scale") == "linear"
    if is_linear:
        ruler.set_major_locator(
            ticker.MaxNLocator(limits.get_tick_interval_count(axes, axis), steps=[1, 2, 5, 10])
        )
    if is_linear or ticks is not None:
        formatter = _TrimmedFormatter(useOffset=False, useMathText=False)
        formatter.set_powerlimits((-4, 5) if exponent is None else (int(exponent),) * 2)
        formatter.set_scientific(exponent != 0)
        ruler.set_major_formatter(formatter if is_linear else "{x:g}")
    if ticks is not None:
        ruler.set_ticks(ticks)
    if getattr(axes, axis + "Dates") == "on":
        _configure_date_ticks(
            ruler, limits.get_tick_interval_count(axes, axis) if ticks is None else 0, template
        )
    elif template:
        ruler.set_major_formatter(lambda tick, _: _format_tick(template, tick))
    if labels == []:
        ruler.set_major_formatter(ticker.NullFormatter())
    elif labels is not None:
        _set_tick_labels(axes, ruler, limits.get_ticks(axes, axis), labels)


def _set_tick_labels(axes: GraphicsObject, ruler: Any, positions: Any, labels: list[str]) -> None:
    repeated_labels = itertools.islice(itertools.cycle(labels), len(positions))
    ruler.set_ticks(
        positions, [convert_label(label, axes.TickLabelInterpreter)[0] for label in repeated_labels]
    )


def _get_tick_rotation(axes: GraphicsObject, axis: str) -> float:
    manual_rotation, labels = getattr(axes, axis + "TickLabelRotation"), axes.XTickLabel or []
    max_characters = MAX_TICK_LABEL_CHARACTERS * len(axes.cell.column_span) / axes.cell.column_count
    is_crowded = axis == "X" and len(labels) * max(map(len, labels), default=0) > max_characters
    return (40 if is_crowded else 0) if manual_rotation is None else manual_rotation


def _draw_grid(axes: GraphicsObject, axis: str, ruler: Any) -> None:
    is_logarithmic = getattr(axes, axis + "Scale") == "log"
    has_major_grid, has_minor_grid = (
        getattr(axes, axis + name) == "on" for name in ("Grid", "MinorGrid")
    )
    if not is_logarithmic and (has_minor_grid or getattr(axes, axis + "MinorTick") == "on"):
        ruler.set_minor_locator(ticker.AutoMinorLocator())
    for which, prefix, is_enabled in (
        ("major", "", has_major_grid),
        ("minor", "Minor", has_minor_grid or has_major_grid and is_logarithmic),
    ):
        if is_enabled:
            color, alpha, line_style = (
                getattr(axes, f"{prefix}Grid{name}") for name in ("Color", "Alpha", "LineStyle")
            )
            ruler.grid(True, which, color=color, alpha=alpha, linestyle=line_style, linewidth=0.7)


def _draw_ruler(axes: GraphicsObject, axis: str, ax: Any, font_scale: float) -> None:
    name = axis.lower()
    ruler, color = getattr(ax, name + "axis"), getattr(axes, axis + "Color")
    if getattr(axes, axis + "Scale") == "log":
        # A log scale needs positive limits before it is set.
        getattr(ax, f"set_{name}lim")(limits.get_limits(axes, axis))
        getattr(ax, f"set_{name}scale")("log", nonpositive="mask")
    _configure_ticks(axes, axis, ruler)
    axis_limits = limits.get_limits(axes, axis)
    getattr(ax, f"set_{name}lim")(
        axis_limits[::-1] if getattr(axes, axis + "Dir") == "reverse" else axis_limits
    )
    font_style = get_font_style(axes, 0.9 * font_scale)
    style = {"labelsize": getattr(axes, axis + "FontSize") or font_style["fontsize"]}
    style |= {
        "labelfontfamily": font_style["fontfamily"],
        "labelrotation": _get_tick_rotation(axes, axis),
    }
    ruler.set_tick_params(which="both", colors=color if type(color) is tuple else "none", **style)
    ruler.get_offset_text().set_fontsize(style["labelsize"])
    for label in (
        ruler.get_ticklabels() if style["labelrotation"] or axes.FontWeight != "normal" else ()
    ):
        label.set_fontweight(font_style["fontweight"])
        if axis == "X" and 0 < style["labelrotation"] < 90:
            label.set(ha="right", rotation_mode="anchor")
    if ax.name != "3d":
        _draw_grid(axes, axis, ruler)


def _draw_2d_frame(axes: GraphicsObject, ax: Any) -> None:
    has_box, has_two_sides = axes.get_property_owner("Box").Box == "on", len(axes.get_sides()) > 1
    sides = {"X": ("bottom", "top"), "Y": ("left", "right")}
    for axis, (default_side, opposite_side) in sides.items():
        location, color = getattr(axes, axis + "AxisLocation"), getattr(axes, axis + "Color")
        label_side, other_side = (
            (opposite_side, default_side)
            if location == opposite_side
            else (default_side, opposite_side)
        )
        ruler = getattr(ax, axis.lower() + "axis")
        ruler.set_label_position(label_side)
        has_both_spines = has_box and location != "origin" and not (has_two_sides and axis == "Y")
        ruler.set_tick_params(
            which="both",
            direction=TICK_DIRECTIONS.get(axes.TickDir, axes.TickDir),
            **{
                label_side: True,
                other_side: has_both_spines,
                f"label{label_side}": True,
                f"label{other_side}": False,
            },
        )
        ruler.set_tick_params(length=0 if axes.TickDir == "none" else 350 * axes.TickLength[0])
        for side in (label_side, other_side):
            ax.spines[side].set(
                visible=side == label_side or has_both_spines, linewidth=max(axes.LineWidth, 0.7)
            )
            ax.spines[side].set_edgecolor(color if type(color) is tuple else "none")
        if location == "origin":
            ax.spines[label_side].set_position("zero")
    ax.set_axisbelow(axes.Layer == "bottom")
    if axes.DataAspectRatio and not has_two_sides and axes.XScale == axes.YScale:
        ax.set_aspect(axes.DataAspectRatio[0] / axes.DataAspectRatio[1])
    elif axes.PlotBoxAspectRatio:
        ax.set_box_aspect(axes.PlotBoxAspectRatio[1] / axes.PlotBoxAspectRatio[0])


def _draw_3d_frame(axes: GraphicsObject, ax: Any) -> None:
    azimuth, elevation = axes.View
    ax.view_init(elevation, azimuth - 90)
    ax.set_proj_type("ortho" if axes.Projection == "orthographic" else "persp")
    box = axes.PlotBoxAspectRatio or (4, 4, 3)
    if axes.DataAspectRatio:
        box = (
            np.ptp([limits.get_limits(axes, axis) for axis in "XYZ"], axis=1) / axes.DataAspectRatio
        )
    ax.set_box_aspect(box, zoom=0.93)
    ax.grid("on" in (axes.XGrid, axes.YGrid, axes.ZGrid))
    for ruler in (ax.xaxis, ax.yaxis, ax.zaxis):
        ruler.set_pane_color((1, 1, 1, 0))
        ruler._axinfo["grid"].update(color="#dddddd", linewidth=0.7)  # it has no public setter
        ruler.set_tick_params(pad=0)


def draw_frame(axes: GraphicsObject, ax: Any, font_scale: float) -> None:
    ax.set_facecolor(axes.Color if type(axes.Color) is tuple else "none")
    if ax.name == "polar":
        axis_limits = limits.get_limits(axes, "Y")
        ax.set_ylim(axis_limits if axes.YLim else (0, max(map(abs, axis_limits))))
        ax.set_thetagrids(range(0, 360, 30) if axes.XTick is None else axes.XTick)
        if axes.XTickLabel:
            _set_tick_labels(axes, ax.xaxis, ax.get_xticks(), axes.XTickLabel)
        if axes.YTick is not None:
            ax.set_yticks(axes.YTick)
        ax.tick_params(labelsize=9 * font_scale)
        ax.grid(color="#dddddd")
    else:
        for axis in "Y" if axes.left_axes else "XYZ"[: 3 if ax.name == "3d" else 2]:
            _draw_ruler(axes, axis, ax, font_scale)
        (_draw_3d_frame if ax.name == "3d" else _draw_2d_frame)(axes, ax)
    if axes.left_axes:
        ax.xaxis.set_visible(False)
        ax.spines[["top", "bottom"]].set_visible(False)
    if axes.Visible == "off":
        ax.set_axis_off()


def apply_frame_overrides(axes: GraphicsObject, ax: Any) -> None:
    """Apply the properties that a script has set on `axes` to the `ax` of a toolbox plot."""
    for axis in "XY":
        ruler = getattr(ax, axis.lower() + "axis")
        if (ticks := getattr(axes, axis + "Tick")) is not None:
            ruler.set_ticks(ticks)
            ruler.set_major_formatter("{x:g}")
        if (labels := getattr(axes, axis + "TickLabel")) is not None:
            _set_tick_labels(axes, ruler, ruler.get_ticklocs(), labels or [""])
        if axis_limits := getattr(axes, axis + "Lim"):
            lower_bound = 0 if ruler.get_scale() == "log" else -np.inf
            getattr(ax, f"set_{axis.lower()}lim")(
                [x if lower_bound < x < np.inf else None for x in axis_limits]
            )
        _draw_grid(axes, axis, ruler)
    if axes.FontSize != DEFAULTS["axes"]["FontSize"]:
        ax.tick_params(labelsize=axes.FontSize)
