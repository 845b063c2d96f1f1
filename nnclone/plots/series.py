"""Plots for time series: the response, and the correlations of the errors."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..core.arrays import Array, is_cell
from ..data.correlation import nncorr
from ..data.metrics import to_matching_matrices
from ..data.sequences import to_sample_matrix
from .regression import draw_errors
from .support.arguments import parse_named_datasets, parse_row_index, pop_option
from .support.figures import BLUE, RED, create_figure

MAX_LAG = 20


def _extract_sequence(data: Any, name: str, sample: Any = 1) -> Array:
    """Return sequence number `sample` of `data`, with a column for each time step."""
    if not is_cell(data) or not data.size:
        return to_sample_matrix(data, name)
    steps = [np.vstack(column) for column in np.atleast_2d(data).T]
    sample_index = parse_row_index(sample, "sampleIndex", steps[0].T)
    return np.column_stack([step[:, sample_index] for step in steps])


def plotresponse(
    *data: Any, outputIndex: Any = 1, sampleIndex: Any = 1, figure: Figure | None = None
) -> Figure:
    """Plot targets and outputs over time, with the errors below.

    Parameters
    ----------
    *data
        ``t, y``: target and output series. For several data sets, pass named targets that are NaN
        outside their set: ``t1, 'Train', t2, 'Test', y``.
    outputIndex : int, default 1
        The output element, counting from 1.
    sampleIndex : int, default 1
        The sequence, counting from 1.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    data, outputIndex = pop_option(data, "outputIndex", outputIndex)
    data, sampleIndex = pop_option(data, "sampleIndex", sampleIndex)
    if len(data) < 2:
        raise TypeError("plotresponse takes targets and then outputs: plotresponse(t, y).")
    outputs = _extract_sequence(data[-1], "Y", sampleIndex)
    row = parse_row_index(outputIndex, "outputIndex", outputs)
    y, time = outputs[row], np.arange(1.0, outputs.shape[1] + 1)
    datasets = [
        (
            time,
            to_matching_matrices(_extract_sequence(t, "T", sampleIndex), outputs)[0][row],
            y,
            name,
        )
        for t, name in parse_named_datasets("plotresponse", data[:-1], "t")
    ]
    figure = create_figure("Time-Series Response", (7.2, 5.4), figure)
    ax, error_axes = draw_errors(figure, datasets, (time, y, "Response"))
    ax.set_title(f"Response of Output Element {row + 1}")
    error_axes.set_xlabel("Time")
    return figure


def _plot_correlation(a: Array, e: Array, title: str, figure: Figure | None) -> Figure:
    """Plot the mean of ``a(t) e(t + lag)`` by lag, with the 95% confidence limits."""
    if len(a) != len(e) or len(e) < 2:
        raise ValueError(
            f"The series have {len(a)} and {len(e)} time steps; expected the same number, at "
            "least 2. Time runs along a row or a cell, and preparets aligns inputs and targets."
        )
    sample_count = max(np.isfinite(a * e).sum(), 1)
    a, e = (np.where(np.isfinite(x), x, 0) for x in (a, e))
    max_lag = min(MAX_LAG, len(e) - 1)
    lags, heights = np.arange(-max_lag, max_lag + 1), nncorr(e, a, max_lag) / sample_count
    limit = 1.96 * np.sqrt((a @ a) * (e @ e)) / sample_count**1.5
    figure = create_figure(title, figure=figure)
    ax = figure.add_subplot(title=title, xlabel="Lag", ylabel="Correlation")
    ax.bar(lags, heights, color=BLUE, label="Correlations")
    ax.axhline(0, color="black", linewidth=0.8)
    ax.axhline(limit, color=RED, linestyle=":", label="95% Confidence Limit")
    ax.axhline(-limit, color=RED, linestyle=":")
    ax.legend(fontsize="small")
    return figure


def ploterrcorr(*data: Any, outputIndex: Any = 1, figure: Figure | None = None) -> Figure:
    """Plot the autocorrelation of errors. For a good model it is significant only at lag 0.

    Parameters
    ----------
    *data
        ``e``: the error series, as a cell array or an S x TS matrix.
    outputIndex : int, default 1
        The output element, counting from 1.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    data, outputIndex = pop_option(data, "outputIndex", outputIndex)
    if len(data) != 1:
        raise TypeError("ploterrcorr takes one series of errors: ploterrcorr(e).")
    errors = _extract_sequence(data[0], "E")
    row = parse_row_index(outputIndex, "outputIndex", errors)
    return _plot_correlation(
        errors[row], errors[row], f"Autocorrelation of Error {row + 1}", figure
    )


def plotinerrcorr(
    *data: Any, inputIndex: Any = 1, outputIndex: Any = 1, figure: Figure | None = None
) -> Figure:
    """Plot the cross-correlation between a mean-centered input and the errors.

    A bar beyond the confidence limit at a positive lag suggests more input delays.

    Parameters
    ----------
    *data
        ``x, e``: the input and error series, with equal numbers of time steps.
    inputIndex, outputIndex : int, default 1
        The input and output elements, counting from 1.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    data, inputIndex = pop_option(data, "inputIndex", inputIndex)
    data, outputIndex = pop_option(data, "outputIndex", outputIndex)
    if len(data) != 2:
        raise TypeError("plotinerrcorr takes inputs and errors: plotinerrcorr(x, e).")
    x, errors = _extract_sequence(data[0], "X"), _extract_sequence(data[1], "E")
    i, j = (
        parse_row_index(inputIndex, "inputIndex", x),
        parse_row_index(outputIndex, "outputIndex", errors),
    )
    title = f"Correlation between Input {i + 1} and Error {j + 1}"
    return _plot_correlation(x[i] - np.nanmean(x[i]), errors[j], title, figure)
