"""Hinton diagrams: each weight is a square, green if positive, with its magnitude as area."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..core.arrays import Array, format_shape, to_float_array, to_matrix
from ..core.validation import create_network_error, require_scalar
from .support.figures import GREEN, RED, create_figure

SQUARE_VERTICES = 0.46 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def _draw_hinton(ax: Axes, w: Array, max_magnitude: float, first_column: int = 1) -> None:
    rows, columns = np.indices(w.shape).reshape(2, -1)
    values = np.nan_to_num(w.ravel())
    sides = np.sqrt(np.minimum(np.abs(values) / (max_magnitude or 1), 1))
    centers = np.column_stack([columns + first_column, rows + 1])
    squares = centers[:, None] + sides[:, None, None] * SQUARE_VERTICES
    for mask, color in ((values > 0, GREEN), (values < 0, RED)):
        ax.add_collection(PolyCollection(squares[mask], facecolor=color, linewidth=0))
    ax.set(xlim=(first_column - 0.5, first_column + w.shape[1] - 0.5), ylim=(len(w) + 0.5, 0.5))
    ax.set(aspect="equal", facecolor="#eef0f3")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))


def _get_max_magnitude(w: Array) -> float:
    return np.abs(w[np.isfinite(w)]).max(initial=0)


def hintonw(W: Any, maxw: Any = None, *, figure: Figure | None = None) -> Figure:
    """Plot a weight matrix as a Hinton diagram, with a row for each neuron.

    Parameters
    ----------
    W : array_like
        The weights, S x R.
    maxw : float, optional
        The magnitude that fills a square; by default the largest.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    return hintonwb(W, [], maxw, figure=figure)


def hintonwb(W: Any, B: Any, maxw: Any = None, *, figure: Figure | None = None) -> Figure:
    """Plot weights and biases as a Hinton diagram, with the biases in column 0.

    Parameters
    ----------
    W, B : array_like
        The weights (S x R) and biases (S x 1).
    maxw : float, optional
        The magnitude that fills a square; by default the largest.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    w, b = to_matrix(W, "W"), to_float_array(B, "B").reshape(-1, 1)
    if not w.size or len(b) not in (0, len(w)):
        raise ValueError(
            f"W is {format_shape(w)} and B has {len(b)} values; expected one bias per row."
        )
    values = np.hstack([b, w]) if b.size else w
    figure = create_figure("Weights", figure=figure)
    ax = figure.add_subplot(xlabel="Input", ylabel="Neuron")
    _draw_hinton(
        ax,
        values,
        _get_max_magnitude(values) if maxw is None else require_scalar(maxw, "maxw"),
        int(not b.size),
    )
    if b.size:
        ax.axvline(0.5, color="black", linewidth=0.8)
    return figure


def plotwb(net: Any, *, figure: Figure | None = None) -> Figure:
    """Plot all weights and biases on one scale, with a row of Hinton diagrams for each layer.

    Parameters
    ----------
    net : Network
        A configured network.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    if not hasattr(net, "layerConnect"):
        raise create_network_error("plotwb", net)
    layers, inputs = range(1, net.numLayers + 1), range(1, net.numInputs + 1)
    rows = [
        {f"b {i}": net.b[i]}
        | {f"IW {i},{j}": net.IW[i, j] for j in inputs}
        | {f"LW {i},{j}": net.LW[i, j] for j in layers}
        for i in layers
    ]
    rows = [{name: w for name, w in row.items() if np.size(w)} for row in rows]
    rows = [row for row in rows if row]
    if not rows:
        raise ValueError("The network has no weights yet. Configure or train it first.")
    max_magnitude = max(_get_max_magnitude(w) for row in rows for w in row.values())
    heights = [len(next(iter(row.values()))) + 2 for row in rows]
    figure = create_figure(
        "Weights and Biases", (7, min(1.4 * len(rows) + sum(heights) / 5, 9)), figure
    )
    grid = figure.add_gridspec(len(rows), height_ratios=heights)
    for k, row in enumerate(rows):
        cells = grid[k].subgridspec(1, len(row), width_ratios=[w.shape[1] for w in row.values()])
        for column, (name, w) in enumerate(row.items()):
            _draw_hinton(figure.add_subplot(cells[column], title=name), w, max_magnitude)
    figure.suptitle(
        f"Green is positive and red negative; a full square is {max_magnitude:.3g}", size=10
    )
    return figure
