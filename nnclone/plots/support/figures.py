"""Figure creation, and the colors that the plots share."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from .fonts import use_fallback_fonts

# MATLAB's order of line colors, from R2014b.
COLORS = ("#0072bd", "#d95319", "#edb120", "#7e2f8e", "#77ac30", "#4dbeee", "#a2142f")
BLUE, GREEN, RED, GRAY = "#1446d2", "#1a9632", "#dc2323", "#666666"
ORANGE = "#f09600"
DATASET_COLORS = (BLUE, GREEN, RED, GRAY)  # training, validation, test, all


class PlotFigure(Figure):
    """A figure that adds fallback fonts to its labels, and is displayed only once in a notebook."""

    @contextmanager
    def _prepare_rendering(self) -> Iterator[None]:
        # Without chunking, long paths overflow the renderer.
        chunked_paths = matplotlib.rc_context({"agg.path.chunksize": 10_000})
        with use_fallback_fonts(self), chunked_paths, warnings.catch_warnings():
            # Overlapping labels are visible in the figure, so the warning is redundant.
            warnings.filterwarnings("ignore", "constrained_layout not applied")
            yield

    def draw(self, renderer: Any) -> None:
        with self._prepare_rendering():
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """Save the figure, avoiding the extra draw pass that matplotlib uses for layout."""
        engine, screen_dpi = self.get_layout_engine(), self.dpi
        if engine is None or options.get("format") != "png" or "dpi" not in options:
            super().savefig(*arguments, **options)
            return
        try:
            self.dpi = screen_dpi if options["dpi"] in ("figure", None) else options["dpi"]
            with self._prepare_rendering():
                engine.execute(self)
            self.dpi = screen_dpi
            self.set_layout_engine(None)
            super().savefig(*arguments, **options)
        finally:
            self.dpi = screen_dpi
            self.set_layout_engine(engine)

    def _repr_mimebundle_(self, **_: Any) -> None:
        # A notebook shows a cell's value, and then every figure that is still open.
        if "inline" in matplotlib.get_backend():
            pyplot.close(self)


def create_figure(
    name: str, size: tuple[float, float] = (6.4, 4.4), figure: Figure | None = None
) -> Figure:
    """Create a figure of `size` inches, or clear and resize `figure` if it is provided.

    A subfigure keeps its size, so a plot can be one panel of a larger figure.
    """
    if isinstance(figure, SubFigure):
        figure.clear()
        return figure
    if figure is None:
        # Not rc_context: it would undo the settings that a notebook's backend makes as it loads.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"More than \d+ figures")
            figure = pyplot.figure(FigureClass=PlotFigure, figsize=size)
        if figure.canvas.manager:
            figure.canvas.manager.set_window_title(name)
    else:
        figure.clear()
        figure.set_size_inches(size)
    figure.set_layout_engine("constrained")
    return figure


def create_panels(
    name: str, count: int, panel_size: float, figure: Figure | None
) -> tuple[Figure, list[Axes]]:
    """Create a figure with `count` square axes, each `panel_size` inches wide, in a grid."""
    column_count = math.ceil(math.sqrt(count))
    row_count = math.ceil(count / column_count)
    figure = create_figure(name, (panel_size * column_count, panel_size * row_count), figure)
    return figure, [figure.add_subplot(row_count, column_count, k + 1) for k in range(count)]


def escape_label(text: str) -> str:
    """Escape `text` for a label, because matplotlib parses ``$...$`` as mathtext."""
    # A legend drops a label that starts with an underscore, so prepend a zero-width space.
    return ("\u200b" if text.startswith("_") else "") + text.replace("$", r"\$")


def get_dataset_color(index: int) -> str:
    """Return the color of the data set at `index`."""
    return (DATASET_COLORS + COLORS)[index % (len(DATASET_COLORS) + len(COLORS))]
