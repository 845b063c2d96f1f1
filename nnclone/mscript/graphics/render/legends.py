"""Rendering legends, colorbars and annotations."""

from typing import Any

import numpy as np
from matplotlib.patches import Ellipse, FancyArrowPatch, Rectangle

from ..model import derived_properties
from ..model.objects import GraphicsObject
from .axes import AxesRenderer, LegendHandles
from .line_styles import get_stroke_style
from .rulers import TICK_DIRECTIONS
from .tex import convert_label
from .text import VERTICAL_ALIGNMENTS, format_label, get_font_style, get_placement_style

INSIDE_LOCATIONS = {"north": "upper center", "south": "lower center", "east": "center right"}
INSIDE_LOCATIONS |= {"west": "center left", "northeast": "upper right", "northwest": "upper left"}
INSIDE_LOCATIONS |= {"southeast": "lower right", "southwest": "lower left"}
# By location: matplotlib's `loc`, and `bbox_to_anchor` in axes coordinates.
OUTSIDE_LOCATIONS = {
    "north": ("lower center", (0.5, 1.08)),
    "south": ("upper center", (0.5, -0.14)),
    "east": ("center left", (1.01, 0.5)),
    "west": ("center right", (-0.14, 0.5)),
    "northwest": ("upper right", (-0.14, 1)),
    "southeast": ("lower left", (1.01, 0)),
    "southwest": ("lower right", (-0.14, 0)),
}
ARROW_STYLES = {"lineshape": "-", "arrowshape": "-|>", "textarrowshape": "-|>"}
ARROW_STYLES |= {"doubleendarrowshape": "<|-|>"}
MAX_LEGEND_ENTRIES = 50


def _get_legend_placement(legend: GraphicsObject, ax: Any) -> dict[str, Any]:
    side = legend.Location.removesuffix("outside")
    if legend.Position is not None:
        return {
            "loc": "center",
            "bbox_to_anchor": tuple(derived_properties.get_normalized_position(legend)),
            "bbox_transform": ax.figure.transFigure,
        }
    if side == legend.Location:
        return {"loc": INSIDE_LOCATIONS.get(side, "best")}
    corner, point = OUTSIDE_LOCATIONS.get(side, ("upper left", (1.01, 1)))
    return {"loc": corner, "bbox_to_anchor": point}


def draw_legend(
    legend: GraphicsObject, legend_handles: LegendHandles, ax: Any, font_scale: float
) -> None:
    entries = [
        e
        for e in derived_properties.get_legend_entries(legend)
        if e in legend_handles and e.DisplayName
    ]
    entries = entries[:MAX_LEGEND_ENTRIES]
    if not entries or legend.Visible == "off":
        return
    font_properties = {
        name.removeprefix("font"): value
        for name, value in get_font_style(legend, font_scale).items()
    }
    artist = ax.legend(
        [legend_handles[entry]() for entry in entries],
        [convert_label(entry.DisplayName, legend.Interpreter)[0] for entry in entries],
        prop=font_properties,
        ncols=len(entries) if legend.Orientation == "horizontal" else int(legend.NumColumns) or 1,
        title=legend.Title and format_label(legend.Title, legend.Title.String)[0],
        frameon=legend.Box == "on",
        handlelength=legend.ItemTokenSize[0] / 15,
        fancybox=False,
        framealpha=None if legend.Color == "none" else 0.9,
        facecolor=legend.Color,
        edgecolor=legend.EdgeColor,
        labelcolor=[legend.TextColor],
        **_get_legend_placement(legend, ax),
    )
    artist.get_frame().set_linewidth(max(legend.LineWidth, 0.6))
    artist.set_in_layout(legend.Location.endswith("outside") and legend.Position is None)


def draw_colorbar(colorbar: GraphicsObject, renderer: AxesRenderer) -> None:
    if colorbar.Visible == "off":
        return
    sides = {"north": "top", "south": "bottom", "west": "left"}
    side = sides.get(colorbar.Location.removesuffix("outside"), "right")
    figure = renderer.ax.figure
    inset = (
        None
        if colorbar.Position is None
        else figure.add_axes(derived_properties.get_normalized_position(colorbar))
    )
    artist = figure.colorbar(renderer.colors.scale, cax=inset, ax=renderer.ax, location=side)
    long_axis = "x" if side in ("top", "bottom") else "y"
    if colorbar.Ticks is not None:
        artist.set_ticks(colorbar.Ticks)
    if colorbar.TickLabels is not None:
        ticks = artist.get_ticks()
        labels = (colorbar.TickLabels or [""]) * len(ticks)
        artist.set_ticks(
            ticks,
            labels=[
                convert_label(label, colorbar.TickLabelInterpreter)[0]
                for label in labels[: len(ticks)]
            ],
        )
    color_limits = colorbar.Limits or renderer.colors.scale.get_clim()
    artist.ax.set(
        **{
            f"{long_axis}lim": color_limits[::-1]
            if colorbar.Direction == "reverse"
            else color_limits
        }
    )
    color = colorbar.Color if type(colorbar.Color) is tuple else "none"
    artist.outline.set(
        visible=colorbar.Box == "on", edgecolor=color, linewidth=max(colorbar.LineWidth, 0.7)
    )
    artist.ax.tick_params(
        colors=color,
        direction=TICK_DIRECTIONS.get(colorbar.TickDirection, colorbar.TickDirection),
        length=0 if colorbar.TickDirection == "none" else 3.5,
    )
    for tick_label in getattr(artist.ax, f"get_{long_axis}ticklabels")():
        tick_label.set(**get_font_style(colorbar, renderer.font_scale))
    for text, set_text in (
        (colorbar.Label, artist.set_label),
        (colorbar.Title, artist.ax.set_title),
    ):
        if text:
            label, style = format_label(text, text.String, renderer.font_scale)
            set_text(label, **style)


def _draw_textbox(node: GraphicsObject, figure: Any) -> None:
    x, y, width, height = derived_properties.get_normalized_position(node)
    style = get_placement_style(node)
    if frame := style.get("bbox"):
        frame["facecolor"] = (frame["facecolor"], node.FaceAlpha)
        if node.FitBoxToText == "off":
            del style["bbox"], frame["pad"]
            figure.add_artist(
                Rectangle((x, y), width, height, transform=figure.transFigure, **frame)
            )
    x += width * {"left": 0, "center": 0.5, "right": 1}[node.HorizontalAlignment]
    y += height * {"top": 1, "cap": 1, "middle": 0.5}.get(node.VerticalAlignment, 0)
    label, text_style = format_label(node, node.String)
    figure.text(x, y, label, **text_style | style)


def draw_annotation(node: GraphicsObject, figure: Any) -> None:
    if node.kind == "textboxshape":
        _draw_textbox(node, figure)
        return
    style = get_stroke_style(node) | {"transform": figure.transFigure, "edgecolor": node.Color}
    if node.kind in ARROW_STYLES:
        scale = derived_properties.get_pixels_per_unit(
            node, node.Units
        ) / derived_properties.get_pixels_per_unit(node, "normalized")
        tail, head = map(tuple, np.transpose([node.X, node.Y]) * scale[:2])
        style["arrowstyle"] = ARROW_STYLES[node.kind]
        if node.kind != "lineshape":
            style["arrowstyle"] += f",head_length={0.56 * node.HeadLength}"
            style["arrowstyle"] += f",head_width={0.28 * node.HeadWidth}"
        figure.add_artist(FancyArrowPatch(tail, head, facecolor=node.Color, **style))
    else:
        x, y, width, height = derived_properties.get_normalized_position(node)
        is_ellipse = node.kind == "ellipseshape"
        position = (x + width / 2, y + height / 2) if is_ellipse else (x, y)
        style |= {"facecolor": (node.FaceColor, node.FaceAlpha)}
        figure.add_artist((Ellipse if is_ellipse else Rectangle)(position, width, height, **style))
    if node.kind == "textarrowshape":
        label, style = format_label(node, node.String)
        style |= {"color": node.TextColor, "rotation": node.Rotation}
        horizontal, vertical = (
            derived_properties.get_property(node, f"{k}Alignment")
            for k in ("Horizontal", "Vertical")
        )
        figure.text(
            *tail, label, ha=horizontal, va=VERTICAL_ALIGNMENTS.get(vertical, vertical), **style
        )
