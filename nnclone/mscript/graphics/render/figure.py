"""Rendering a script's figure as a matplotlib figure."""

import math
from typing import Any

import numpy as np
from matplotlib import pyplot

from nnclone.plots.support.display import get_pyplot_figures
from nnclone.plots.support.figures import PlotFigure, create_figure

from ..history import list_axes
from ..model import derived_properties, limits
from ..model.node import FULL_FIGURE
from ..model.objects import GraphicsObject
from ..model.properties import FIGURE_POSITION
from . import legends, rulers
from .axes import AxesRenderer, LegendHandles
from .text import format_label

PIXELS_PER_INCH = 87.5  # matplotlib's font is wider than MATLAB's, so figures are a little larger
MAX_GRID_SIZE = 60
MAX_FIGURE_INCHES = 24
SPACING_SCALES = {"compact": 0.5, "tight": 0.2, "none": 0.0}  # of the default gap between tiles


def _get_grid_size(figure: GraphicsObject) -> tuple[int, int]:
    cells = [axes.cell for axes in list_axes(figure) if axes.Position is None] or [FULL_FIGURE]
    return max(cell.row_count for cell in cells), max(cell.column_count for cell in cells)


def _get_figure_inches(figure: GraphicsObject) -> tuple[float, float]:
    size = derived_properties.get_pixel_size(figure) / PIXELS_PER_INCH
    if figure.Position == FIGURE_POSITION:  # enlarge the default size to fit the subplots
        row_count, column_count = _get_grid_size(figure)
        min_width = min(2 + 3 * column_count, 14) if column_count > 1 else 0
        size = np.maximum(size, [min_width, min(2 + 1.7 * row_count, 11)])
    width, height = np.clip(size, 1, MAX_FIGURE_INCHES)
    return width, height


def _isolate_panel(region: Any, index: int) -> None:
    """Expand the axes at `index` to fill the subfigure `region`, and remove its other axes."""
    others = list(region.axes)
    panel = others.pop(index)
    panel.set_subplotspec(region.add_gridspec()[0])
    if panel.name == "3d":
        panel.set_box_aspect(None, zoom=0.8)  # the layout engine ignores the z label
    for ax in others:
        ax.remove()


class _Layout:
    """One gridspec whose size is the least common multiple of the figure's subplot grids."""

    def __init__(self, figure: GraphicsObject, canvas: Any) -> None:
        cells = [axes.cell for axes in list_axes(figure) if axes.Position is None]
        self.row_count = math.lcm(*(cell.row_count for cell in cells))
        self.column_count = math.lcm(*(cell.column_count for cell in cells))
        fits_grid = (
            len({cell[:2] for cell in cells}) == 1
            or max(self.row_count, self.column_count) <= MAX_GRID_SIZE
        )
        # Annotations use figure coordinates, so the axes must then have MATLAB's positions.
        self.uses_grid = fits_grid and not any(
            child.kind.endswith("shape") for child in figure.children
        )
        self.grid: Any = (
            canvas.add_gridspec(self.row_count, self.column_count) if self.uses_grid else None
        )
        self.canvas = canvas

    def get_subplot_spec(self, axes: GraphicsObject) -> Any:
        row_count, column_count, row_span, column_span = axes.cell
        dy, dx = self.row_count // row_count, self.column_count // column_count
        return self.grid[
            row_span.start * dy : row_span.stop * dy, column_span.start * dx : column_span.stop * dx
        ]

    def add_axes(self, axes: GraphicsObject) -> Any:
        style: dict[str, Any] = {"projection": "polar"} if axes.Polar == "on" else {}
        if limits.is_3d_view(axes):
            style = {"projection": "3d", "computed_zorder": False}
        if axes.Position is None and self.uses_grid:
            return self.canvas.add_subplot(self.get_subplot_spec(axes), **style)
        return self.canvas.add_axes(derived_properties.get_normalized_position(axes), **style)

    def draw_toolbox_plots(self, axes: GraphicsObject, is_only_axes: bool) -> Any:
        region = (
            self.canvas
            if is_only_axes or not self.uses_grid
            else self.canvas.add_subfigure(self.get_subplot_spec(axes))
        )
        for plot in axes.toolbox_plots:
            if plot.canvas is region:
                region.set_layout_engine("constrained")  # the default padding, as after `draw`
            else:
                plot.draw(figure=region)
            plot.canvas = None  # the script's own objects are added to it next
        if (panel_index := axes.toolbox_plots[0].panel_index) is not None:
            _isolate_panel(region, panel_index)
        return next((ax for ax in region.axes if ax.name != "3d"), region.axes[0])


def _draw_axes(axes: GraphicsObject, layout: _Layout, font_scale: float) -> None:
    if axes.toolbox_plots:
        ax = layout.draw_toolbox_plots(
            axes, is_only_axes=len(list_axes(axes.parent)) == 1 and axes.cell == FULL_FIGURE
        )
    else:
        ax = layout.add_axes(axes)
    legend_handles: LegendHandles = {}
    for side in axes.get_sides()[: 2 if ax.name == "rectilinear" else 1]:
        ax = ax.twinx() if side.left_axes else ax
        renderer = AxesRenderer(side, ax, font_scale)
        renderer.render_children()
        legend_handles |= renderer.legend_handles
        if side.toolbox_plots:
            rulers.apply_frame_overrides(side, ax)
        else:
            rulers.draw_frame(side, ax, font_scale)
        rulers.draw_labels(side, ax, font_scale)
        if side.Colorbar:
            legends.draw_colorbar(side.Colorbar, renderer)
    if axes.Legend:
        legends.draw_legend(axes.Legend, legend_handles, ax, font_scale)


def _draw_headings(node: GraphicsObject, canvas: Any) -> None:
    writers = {"Title": canvas.suptitle, "XLabel": canvas.supxlabel, "YLabel": canvas.supylabel}
    for name, text in node.iter_decorations():
        label, style = format_label(text, text.String)
        writers[name](label, **style)


def _set_tile_spacing(layout: GraphicsObject, canvas: Any) -> None:
    """Apply TileSpacing as the padding of each axes, and Padding as a margin around the grid."""
    gap, padding = (SPACING_SCALES.get(x, 1) for x in (layout.TileSpacing, layout.Padding))
    margin = 0.012 * max(padding - gap, 0)
    pad, space = 0.08 * min(gap, padding), 0.02 * gap
    rect = (margin, margin, 1 - 2 * margin, 1 - 2 * margin)
    canvas.get_layout_engine().set(w_pad=pad, h_pad=pad, wspace=space, hspace=space, rect=rect)


@np.errstate(all="ignore")
def _draw_figure(figure: GraphicsObject, canvas: Any) -> Any:
    canvas.set_layout_engine("constrained", w_pad=0.08, h_pad=0.07)
    layout = _Layout(figure, canvas)
    row_count, column_count = _get_grid_size(figure)
    width, height = _get_figure_inches(figure)
    font_scale = float(np.clip(min(width / column_count / 3.6, height / row_count / 1.9), 0.6, 1))
    for child in figure.children:
        if child.kind == "axes":
            if not child.left_axes:
                _draw_axes(child, layout, font_scale)
        elif child.kind == "tiledlayout":
            _draw_headings(child, canvas)
            _set_tile_spacing(child, canvas)
        elif child.Visible == "on":
            legends.draw_annotation(child, canvas)
    _draw_headings(figure, canvas)
    canvas.set_facecolor(figure.Color if type(figure.Color) is tuple else "white")
    if not any(ax.get_subplotspec() for ax in canvas.axes):
        canvas.set_layout_engine("none")
    return canvas


def _find_drawn_canvas(figure: GraphicsObject) -> PlotFigure | None:
    """Return the canvas of a toolbox plot that fills `figure`, or None if already rendered."""
    match list_axes(figure):
        case [axes] if axes.cell == FULL_FIGURE and axes.toolbox_plots:
            return axes.toolbox_plots[0].canvas
    return None


def render_offscreen(figure: GraphicsObject) -> PlotFigure:
    """Render `figure` on a matplotlib figure that is not registered with pyplot."""
    canvas = _find_drawn_canvas(figure) or PlotFigure(figsize=_get_figure_inches(figure))
    return _draw_figure(figure, canvas)


def render_window(figure: GraphicsObject, canvas: Any) -> Any:
    """Render `figure` on `canvas` if that is still open, or else on a new pyplot figure."""
    number = f"{figure.number:.0f}"
    title_parts = [f"Figure {number}" if figure.NumberTitle == "on" else "", figure.Name]
    title = ": ".join(filter(None, title_parts))
    if canvas in get_pyplot_figures():
        canvas.clear()
    elif canvas := _find_drawn_canvas(figure):
        pyplot.figure(canvas)
        if manager := canvas.canvas.manager:
            manager.set_window_title(title)
    else:
        canvas = create_figure(title, _get_figure_inches(figure))
    canvas.script_number = number
    return _draw_figure(figure, canvas)
