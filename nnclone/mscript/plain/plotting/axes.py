"""The current axes of a port: their hold state, clearing, projection and limits."""

from typing import Any

import numpy as np

_HOLD_ATTRIBUTE = "is_held"
SIDES_ATTRIBUTE = "y_sides"  # the left and the right axes of ``yyaxis``


def get_pyplot() -> Any:
    from matplotlib import pyplot

    return pyplot


def hold(is_on: bool | None = None) -> None:
    """Set the hold state to `is_on`, or toggle it if `is_on` is omitted.

    While hold is on, `newplot` keeps the contents of the current axes.
    """
    axes = get_pyplot().gca()
    setattr(
        axes, _HOLD_ATTRIBUTE, not getattr(axes, _HOLD_ATTRIBUTE, False) if is_on is None else is_on
    )


def reset_axes() -> None:
    """Replace the current axes and their colorbar by empty 2-D axes."""
    axes = get_pyplot().gca()
    for mappable in (*axes.images, *axes.collections):
        if mappable.colorbar:
            mappable.colorbar.remove()
    figure, cell = axes.figure, axes.get_subplotspec()
    axes.remove()
    figure.add_subplot(cell)


def clear_axes(axes: Any = None) -> None:
    """Remove the contents of `axes` or the current axes, but keep labels and limits, as ``cla``."""
    axes = axes or get_pyplot().gca()
    for artist in (*axes.lines, *axes.collections, *axes.images, *axes.patches, *axes.texts):
        artist.remove()


def create_subfigure() -> Any:
    """Replace the current subplot by a subfigure, in which a toolbox plot can draw its panels."""
    figure, axes = get_pyplot().gcf(), get_pyplot().gca()
    if axes.figure is not figure:
        return axes.figure
    cell = axes.get_subplotspec()
    axes.remove()
    figure.set_layout_engine("constrained")
    return figure.add_subfigure(cell)


def remove_covered_axes() -> None:
    """Remove the subplots that the current axes overlap, as MATLAB's ``subplot`` does."""
    current = get_pyplot().gca()
    figure = current.figure
    box = current.get_subplotspec().get_position(figure)
    for axes in figure.axes:
        cell = axes.get_subplotspec()
        if axes is not current and cell and cell.get_position(figure).fully_overlaps(box):
            axes.remove()


def _is_default_axis(axis: Any) -> bool:
    from matplotlib.ticker import AutoLocator, ScalarFormatter

    ticker_types = type(axis.get_major_locator()), type(axis.get_major_formatter())
    return ticker_types == (AutoLocator, ScalarFormatter) and not axis.get_inverted()


def _reset_contents(axes: Any) -> None:
    """Clear `axes` but reuse their ticks, whose creation takes most of the time of ``clear``."""
    clear_axes(axes)
    axes.containers.clear()
    axes.legend_ = None
    for label in (axes.title, axes.xaxis.label, axes.yaxis.label):
        label.set_text("")
    axes.grid(False)
    axes.set_box_aspect(None)
    axes.set_prop_cycle(None)
    axes.relim()
    axes.set_autoscale_on(True)


def newplot() -> None:
    """Clear the current axes unless `hold` is on, as MATLAB does before each plot."""
    axes = get_pyplot().gca()
    if getattr(axes, _HOLD_ATTRIBUTE, False):
        return
    if hasattr(axes, SIDES_ATTRIBUTE):
        clear_axes()
        axes.containers.clear()
        axes.relim()
    elif axes.name == "3d" or axes.images or axes.collections or axes.get_aspect() != "auto":
        reset_axes()
    elif axes.axison and all(map(_is_default_axis, (axes.xaxis, axes.yaxis))):
        _reset_contents(axes)
    else:
        axes.clear()


def yyaxis(side: str) -> None:
    """Make the y axis on the ``"left"`` or ``"right"`` `side` current, as in MATLAB.

    The title and the x axis move to that side's axes, so that pyplot's functions act on them.
    """
    previous = get_pyplot().gca()
    if not hasattr(previous, SIDES_ATTRIBUTE):
        sides = previous, previous.twinx()
        colors = get_pyplot().rcParams["axes.prop_cycle"].by_key()["color"]
        sides[1].set_prop_cycle(color=colors[1:] + colors[:1])
        for axes in sides:
            setattr(axes, SIDES_ATTRIBUTE, sides)
    axes = getattr(previous, SIDES_ATTRIBUTE)[("left", "right").index(side)]
    labels = {"title": previous.get_title(), "xlabel": previous.get_xlabel()}
    if axes is not previous:
        previous.set(title="", xlabel="")
        previous.xaxis.set_visible(False)
        axes.set(**labels)
        axes.xaxis.set_visible(True)
        axes.xaxis.grid(any(line.get_visible() for line in previous.get_xgridlines()))
        setattr(axes, _HOLD_ATTRIBUTE, getattr(previous, _HOLD_ATTRIBUTE, False))
    get_pyplot().sca(axes)


def gca3() -> Any:
    """Return the current axes, first converting 2-D axes and their lines to 3-D."""
    flat = get_pyplot().gca()
    if flat.name == "3d":
        return flat
    axes = flat.figure.add_subplot(flat.get_subplotspec(), projection="3d")
    axes.set(title=flat.get_title(), xlabel=flat.get_xlabel(), ylabel=flat.get_ylabel())
    setattr(axes, _HOLD_ATTRIBUTE, getattr(flat, _HOLD_ATTRIBUTE, False))
    for line in flat.lines:
        axes.plot(
            *line.get_data(),
            color=line.get_color(),
            linestyle=line.get_linestyle(),
            marker=line.get_marker(),
        )
    flat.remove()
    return axes


def set_limits(limits: Any, axis_names: str = "xyz", axes: Any = None) -> None:
    """Apply MATLAB's ``axis([xmin xmax ymin ymax ...])``, and keep the direction of each axis.

    An infinite limit keeps its automatic value.
    """
    axes = axes or get_pyplot().gca()
    for name, pair in zip(axis_names, np.reshape(limits, (-1, 2)), strict=False):
        if name != "z" or axes.name == "3d":
            getattr(axes, f"set_{name}bound")(*(x if np.isfinite(x) else None for x in pair))
            axes.autoscale(False, axis=name)
