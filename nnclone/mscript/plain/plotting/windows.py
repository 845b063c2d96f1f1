"""The figure windows of a port: animation frames and network diagrams."""

import sys
import time
from typing import Any

from ..functions import create_function
from .axes import get_pyplot

_pending_diagrams: list[Any] = []
_next_frame_time = 0.0  # of `time.monotonic`


def _update_windows() -> None:
    """Draw pyplot's figures, if they have windows."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and pyplot.get_fignums() and pyplot.gcf().canvas.required_interactive_framework:
        pyplot.pause(0.001)


def drawnow() -> None:
    """Update the figure windows. Frames are skipped so that drawing takes at most half the time."""
    global _next_frame_time
    if (start_time := time.monotonic()) >= _next_frame_time:
        _update_windows()
        _next_frame_time = 2 * time.monotonic() - start_time


def pause(*arguments: Any, nargout: int | None = None) -> Any:
    """Update the figure windows, then call MATLAB's ``pause`` with `arguments` and `nargout`."""
    _update_windows()
    return create_function("pause")(*arguments, nargout=nargout)


def _open_diagrams() -> None:
    while _pending_diagrams:
        get_pyplot().figure(_pending_diagrams.pop(0))


def view_network(net: Any) -> None:
    """Draw the diagram of `net` in a figure that `show` opens after the numbered figures.

    A notebook displays the diagram at once.
    """
    from nnclone.plots.diagram import view
    from nnclone.plots.support.display import figure_providers
    from nnclone.plots.support.figures import PlotFigure

    diagram, pyplot = view(net, figure=PlotFigure()), get_pyplot()
    if "inline" in pyplot.get_backend():
        from IPython.display import display

        display(pyplot.figure(diagram))  # pyplot loads the backend, which formats figures
        pyplot.close(diagram)
        return
    _pending_diagrams.append(diagram)
    if _open_diagrams not in figure_providers:
        figure_providers.append(_open_diagrams)


def gensim(net: Any, *_simulink_options: Any) -> None:
    """Draw the diagram of `net` instead of a Simulink model, and print a warning that says so."""
    from ...library.toolbox.plots import NO_SIMULINK_MESSAGE
    from ...semantics.warnings import warn

    view_network(net)
    warn(NO_SIMULINK_MESSAGE)
