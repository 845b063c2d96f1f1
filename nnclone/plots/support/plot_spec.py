"""Plot specifications: lines and markers as data, for the Python plots and for script axes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nnclone.core.arrays import Array

from .figures import create_figure


@dataclass
class Trace:
    """Points as the columns of a 2- or 3-row array, with their `line` style and `marker`."""

    points: Array
    color: str
    line: str = "none"
    marker: str = "none"
    size: float = 7
    width: float = 1.2


@dataclass
class PlotSpec:
    """The content of one axes. `limits` has a row ``low, high`` for each axis."""

    traces: list[Trace]
    title: str = ""
    labels: list[str] = field(default_factory=list)
    limits: Array | None = None
    has_equal_aspect: bool = False

    @property
    def is_3d(self) -> bool:
        return any(len(trace.points) == 3 for trace in self.traces)


def join_segments(starts: Array, ends: Array) -> Array:
    """Return a NaN-separated path from each column of `starts` to the same column of `ends`."""
    return np.stack([starts, ends, np.full_like(ends, np.nan)], axis=2).reshape(len(ends), -1)


def draw_traces(ax: Any, traces: list[Trace], gid: str | None = None) -> None:
    for trace in traces:
        face = "none" if trace.marker in "osD^v" else trace.color
        style = {"color": trace.color, "ls": trace.line, "lw": trace.width, "gid": gid}
        ax.plot(*trace.points, marker=trace.marker, ms=trace.size, mfc=face, **style)


def draw_plot_spec(spec: PlotSpec, name: str, target: Figure | Axes | None) -> Figure:
    """Draw `spec` in a new figure called `name`, or in `target`. Axes keep their lines."""
    ax: Any = target
    if not isinstance(target, Axes):
        figure = create_figure(name, (5.8, 4.6), target)
        ax = figure.add_subplot(projection="3d" if spec.is_3d else None)
    elif spec.is_3d and ax.name != "3d":
        planar_axes, ax = ax, ax.figure.add_subplot(ax.get_subplotspec(), projection="3d")
        planar_axes.remove()
    draw_traces(ax, spec.traces)
    ax.set_title(spec.title)
    ax.set(**dict(zip(("xlabel", "ylabel", "zlabel"), spec.labels, strict=False)))
    if spec.limits is not None:
        ax.set(**dict(zip(("xlim", "ylim", "zlim"), spec.limits, strict=False)))
    if spec.is_3d:
        ax.locator_params(nbins=4)
    if spec.has_equal_aspect:
        ax.set_aspect("equal")
    return ax.figure
