"""Plots of a single neuron's error surface, and of its learning trajectory."""

from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure

from ..core.arrays import format_shape, to_float_array, to_matrix
from ..core.validation import require_scalar
from .support.figures import RED, create_figure

TRAJECTORY_GID = "path"  # marks plotep's lines


def plotes(
    WV: Any, BV: Any, ES: Any, V: Any = (-37.5, 30), *, figure: Figure | None = None
) -> Figure:
    """Plot a single neuron's error surface and its contours.

    Parameters
    ----------
    WV, BV : array_like
        The N weight values and M bias values.
    ES : array_like
        The errors, M x N, from ``errsurf(p, t, WV, BV, f)``.
    V : array_like, default (-37.5, 30)
        The azimuth and elevation of the view, in degrees.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    w, b, errors = (
        to_float_array(WV, "WV").ravel(),
        to_float_array(BV, "BV").ravel(),
        to_matrix(ES, "ES"),
    )
    if errors.shape != (len(b), len(w)) or min(errors.shape) < 2:
        raise ValueError(
            f"ES is {format_shape(errors)} for {len(w)} weights and {len(b)} biases; "
            "expected a row for each bias and a column for each weight, at least 2 of each."
        )
    angles = to_float_array(V, "V").ravel()
    if len(angles) != 2:
        raise ValueError(f"V has {len(angles)} values; expected [azimuth, elevation].")
    figure = create_figure("Error Surface", (10, 4.6), figure)
    surface_axes: Any = figure.add_subplot(1, 2, 1, projection="3d", computed_zorder=False)
    surface_axes.plot_surface(
        *np.meshgrid(w, b), errors, cmap="viridis", edgecolor="#00000030", lw=0.3
    )
    surface_axes.view_init(angles[1], angles[0] - 90)
    surface_axes.set_box_aspect(None, zoom=0.9)
    surface_axes.locator_params(nbins=4)
    surface_axes.set(title="Error Surface", zlabel="Sum Squared Error")
    contour_axes = figure.add_subplot(1, 2, 2, title="Error Contour")
    contour_axes.contourf(w, b, errors, 24, cmap="viridis")
    contour_axes.contour(w, b, errors, 12, colors="white", linewidths=0.5)
    for ax in (surface_axes, contour_axes):
        ax.set(xlabel="Weight W", ylabel="Bias B")
        ax.set_autoscale_on(False)
    return figure


def plotep(
    W: Any, B: Any, E: Any, H: Figure | None = None, *, figure: Figure | None = None
) -> Figure:
    """Mark the weight `W`, the bias `B` and their error `E` on the last plot of `plotes`.

    Parameters
    ----------
    W, B, E : float
        The weight, the bias and the error.
    H : Figure, optional
        The result of an earlier call; the marker moves, and a line records its trajectory.
    figure : Figure, optional
        The figure of `plotes`; the current figure by default.

    Returns
    -------
    Figure
    """
    point = [[require_scalar(value, name)] for value, name in ((W, "W"), (B, "B"), (E, "E"))]
    figure = H or figure or pyplot.gcf()
    if [ax.name for ax in figure.axes] != ["3d", "rectilinear"]:
        raise ValueError("plotep marks a point on an error surface. Call plotes first.")
    for ax, dimension_count in zip(figure.axes, (3, 2), strict=True):
        trajectories: list[Any] = [
            line for line in ax.lines if H and line.get_gid() == TRAJECTORY_GID
        ]
        if not trajectories:
            ax.plot(
                *point[:dimension_count],
                "o-",
                color=RED,
                mfc="white",
                markevery=[-1],
                gid=TRAJECTORY_GID,
                zorder=5,
            )
        elif dimension_count == 3:
            trajectories[-1].set_data_3d(*np.hstack([trajectories[-1].get_data_3d(), point]))
        else:
            trajectories[-1].set_data(*np.hstack([trajectories[-1].get_data(), point[:2]]))
    return figure
