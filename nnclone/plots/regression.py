"""Regression plots: a network's outputs and errors against numeric targets."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nnclone.core.validation import create_network_error

from ..core.arrays import Array, format_shape
from ..core.nargout import select_results
from ..core.suggestions import resolve_function_name
from ..core.validation import require_integer
from ..data.metrics import regression, to_matching_matrices
from ..data.sequences import to_sample_matrix
from .support.arguments import parse_named_datasets, parse_row_index, pop_option
from .support.figures import ORANGE, RED, create_figure, create_panels, get_dataset_color
from .support.plot_spec import join_segments


def _draw_regression(ax: Axes, t: Array, y: Array, color: str) -> tuple[float, float, float]:
    """Plot the outputs `y` against the targets `t` on `ax`, and return ``r, m, b``."""
    r, m, b = regression(t, y, "one")
    values = np.append(t, y)
    values = values[np.isfinite(values)]
    limits = np.array([values.min(), values.max()] if values.size else [0, 1])
    marker_size = 5 if t.size < 2000 else 2
    ax.plot(
        t.ravel(), y.ravel(), "o", ms=marker_size, mfc="none", mec="black", mew=0.7, label="Data"
    )
    ax.plot(limits, m * limits + b, color=color, linewidth=2, label="Fit")
    ax.plot(limits, limits, "k:", linewidth=1, label="Y = T")
    ax.set_box_aspect(1)
    ax.legend(loc="upper left")
    return r, m, b


def _format_line_equation(m: float, b: float, variable: str, digits: int) -> str:
    return f"{m:.{digits}g}*{variable} {'-' if b < 0 else '+'} {abs(b):.{digits}g}"


def plotregression(*data: Any, figure: Figure | None = None) -> Figure:
    """Plot outputs against targets, with the least-squares line and the correlation R.

    Parameters
    ----------
    *data
        ``t, y``: targets and outputs, each S x Q. For one panel per data set, follow each pair
        with a name: ``t1, y1, 'Train', t2, y2, 'Test'``.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    datasets = [
        (*to_matching_matrices(t, y), name)
        for t, y, name in parse_named_datasets("plotregression", data, "t", "y")
    ]
    figure, axes = create_panels(
        "Regression", len(datasets), 4.8 if len(datasets) == 1 else 3.9, figure
    )
    for k, (ax, (t, y, name)) in enumerate(zip(axes, datasets, strict=True)):
        r, m, b = _draw_regression(ax, t, y, get_dataset_color(k))
        ax.set_title(f"{name}: R={r:.5g}".removeprefix(": "))
        ax.set(xlabel="Target", ylabel=f"Output ~= {_format_line_equation(m, b, 'Target', 2)}")
    return figure


def postreg(
    outputs: Any,
    targets: Any,
    option: str = "",
    *,
    figure: Figure | None = None,
    nargout: int | None = None,
) -> Any:
    """Fit and plot the line ``outputs = m*targets + b``, with one panel for each row.

    Parameters
    ----------
    outputs, targets : array_like
        Each S x Q. The order is the reverse of that of `regression`.
    option : str, optional
        'hide' omits the plot.
    figure : Figure, optional
        A figure to clear and reuse.
    nargout : int, optional
        The number of results; all by default.

    Returns
    -------
    m, b, r : float or ndarray
        The slope, intercept and correlation coefficient of each row.
    """
    is_hidden = resolve_function_name(option, dict.fromkeys(["", "hide"]), "option of postreg")
    t, y = to_matching_matrices(targets, outputs)
    if t.shape[1] == 1:  # a line needs several samples, so a column is one series
        t, y = t.T, y.T
    if len(t) > 36 and not is_hidden:
        raise ValueError(
            f"postreg draws one panel per row, and T is {format_shape(t)}. Samples are columns, so "
            "transpose both; or use regression, which draws nothing."
        )
    r, m, b = regression(t, y)
    result = select_results([m, b, r], nargout)
    if is_hidden:
        return result
    _, axes = create_panels("Regression", len(t), 4.8 if len(t) == 1 else 3.9, figure)
    for ax, t_row, y_row in zip(axes, t, y, strict=True):
        r, m, b = _draw_regression(ax, t_row, y_row, RED)
        ax.set_title(f"Best Linear Fit: A = {_format_line_equation(m, b, 'T', 3)}\nR = {r:.5g}")
        ax.set(xlabel="Targets T", ylabel="Outputs A")
    return result


def ploterrhist(*data: Any, bins: Any = 20, figure: Figure | None = None) -> Figure:
    """Plot a histogram of errors, stacked by data set.

    Parameters
    ----------
    *data
        Arrays of errors, each optionally followed by a name: ``e1, 'Train', e2, 'Test'``.
    bins : int, default 20
        The number of bins.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    data, bins = pop_option(data, "bins", bins)
    bins = require_integer(bins, "The number of bins", minimum=1)
    datasets = [
        (to_sample_matrix(e, "The errors"), name)
        for e, name in parse_named_datasets("ploterrhist", data, "e")
    ]
    errors = [e[np.isfinite(e)] for e, _ in datasets]
    edges = np.histogram_bin_edges(np.concatenate(errors), bins)
    centers, bar_bottoms = (edges[:-1] + edges[1:]) / 2, np.zeros(bins)
    figure = create_figure("Error Histogram", figure=figure)
    ax = figure.add_subplot()
    for k, (e, (_, name)) in enumerate(zip(errors, datasets, strict=True)):
        counts = np.histogram(e, edges)[0]
        ax.bar(
            centers,
            counts,
            0.85 * np.diff(edges),
            bar_bottoms,
            color=get_dataset_color(k),
            label=name,
        )
        bar_bottoms = bar_bottoms + counts
    ax.axvline(0, color=ORANGE, linewidth=2, label="Zero Error")
    ax.set_ylim(0, 1.08 * max(bar_bottoms.max(), 1))
    ax.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    ax.set(xlabel="Errors = Targets - Outputs", ylabel="Instances")
    ax.set_title(f"Error Histogram with {bins} Bins")
    ax.legend()
    return figure


def plotfit(net: Any, *data: Any, outputIndex: Any = 1, figure: Figure | None = None) -> Figure:
    """Plot the response of a one-input network with its targets, and the errors below.

    Parameters
    ----------
    net : Network
        A network with one input element.
    *data
        ``x, t``: inputs (1 x Q) and targets (S x Q). For several data sets, follow each pair with
        a name: ``x1, t1, 'Train', x2, t2, 'Test'``.
    outputIndex : int, default 1
        The output element, counting from 1.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    if not callable(net):
        raise create_network_error("plotfit", net)
    data, outputIndex = pop_option(data, "outputIndex", outputIndex)
    datasets = []
    for inputs, targets, name in parse_named_datasets("plotfit", data, "x", "t"):
        x = to_sample_matrix(inputs, "X")
        if len(x) != 1:
            raise ValueError(
                f"X is {format_shape(x)}, but plotfit draws one input, with samples as columns. "
                "For more inputs, use plotregression."
            )
        t, y = to_matching_matrices(targets, net(x))
        row = parse_row_index(outputIndex, "outputIndex", t)
        datasets.append((x[0], t[row], y[row], name))
    all_inputs = np.concatenate([x for x, *_ in datasets])
    grid = np.linspace(np.nanmin(all_inputs), np.nanmax(all_inputs), 500)

    figure = create_figure("Fit", (6.4, 5.4), figure)
    ax, error_axes = draw_errors(figure, datasets, (grid, net(grid[None])[row], "Fit"))
    ax.set_title(f"Function Fit for Output Element {row + 1}")
    error_axes.set_xlabel("Input")
    return figure


def _draw_error_bars(ax: Axes, x: Array, start: Array, end: Array, **style: Any) -> None:
    path = join_segments(np.array([x, start]), np.array([x, end]))
    ax.plot(*path, color=ORANGE, linewidth=1, solid_capstyle="butt", zorder=1.9, **style)


def draw_errors(
    figure: Figure, datasets: list[tuple[Array, Array, Array, str]], curve: tuple[Array, Array, str]
) -> tuple[Axes, Axes]:
    """Plot the targets and outputs of `datasets` with `curve`, and the errors in a lower panel.

    Each data set is ``x, t, y, name``, and `curve` is ``x, y, label``.
    """
    ax, error_axes = figure.subplots(2, sharex=True, height_ratios=[3, 1])
    for k, (x, t, y, name) in enumerate(datasets):
        style: dict[str, Any] = {"color": get_dataset_color(k), "ms": 6 if len(x) < 300 else 3}
        _draw_error_bars(ax, x, t, y, label=None if k else "Errors")
        ax.plot(x, t, ".", label=f"{name} Targets".lstrip(), **style)
        ax.plot(x, y + 0 * t, "+", label=f"{name} Outputs".lstrip(), **style)
        _draw_error_bars(error_axes, x, np.zeros(len(x)), t - y)
        error_axes.plot(x, t - y, ".", **style)
    ax.plot(*curve[:2], color="black", linewidth=1, label=curve[2])
    ax.set_ylabel("Output and Target")
    ax.legend(fontsize="small")
    error_axes.axhline(0, color="black", linewidth=0.8)
    error_axes.set_ylabel("Target - Output")
    return ax, error_axes
