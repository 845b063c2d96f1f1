"""Plots of input vectors, their classes, and a perceptron's decision boundaries."""

from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core.arrays import Array, format_shape, to_float_array, to_matrix
from ..data.sequences import to_sample_matrix
from .support.figures import BLUE, COLORS
from .support.plot_spec import PlotSpec, Trace, draw_plot_spec, draw_traces, join_segments

MARKERS = "o+*xsD^v"
BOUNDARY_GID = "boundary"  # marks plotpc's lines, so that a later call can replace them


def _parse_vectors(value: Any, name: str, function_name: str, max_row_count: int = 3) -> Array:
    """Return `value` as 2 or 3 rows; a single row is padded with zeros."""
    p = to_sample_matrix(value, name)
    if not 1 <= len(p) <= max_row_count or not p.size:
        raise ValueError(
            f"{name} is {format_shape(p)}, but {function_name} draws vectors of 1 to "
            f"{max_row_count} rows. Samples are columns, so transpose {name}, or choose some of "
            "its rows."
        )
    return np.vstack([p, 0 * p]) if len(p) == 1 else p


def _parse_labels(value: Any, name: str, p: Array) -> Array:
    labels = to_sample_matrix(value, name)
    if labels.shape[1] != p.shape[1]:
        raise ValueError(
            f"{name} is {format_shape(labels)} for {p.shape[1]} vectors; expected a "
            "column for each."
        )
    return labels


def create_plotpv_spec(P: Any, T: Any, V: Any = None) -> PlotSpec:
    p = _parse_vectors(P, "P", "plotpv")
    t = _parse_labels(T, "T", p)
    if len(t) <= 3 and np.isin(t, (-1, 0, 1)).all() and not ((t == 0).any() and (t < 0).any()):
        classes = 2 ** np.arange(len(t))[::-1] @ (t > 0)  # the same marker in every plot
    else:
        classes = np.unique(t, axis=1, return_inverse=True)[1].ravel()
    traces = [
        Trace(p[:, classes == k], COLORS[k % len(COLORS)], marker=MARKERS[k % len(MARKERS)])
        for k in np.unique(classes)
    ]
    if V is None:
        finite_points = np.where(np.isfinite(p), p, np.nan)
        low, high = np.nanmin(finite_points, axis=1), np.nanmax(finite_points, axis=1)
        margin = 0.4 * (high - low) + 0.1
        limits = np.column_stack([low - margin, high + margin])
    else:
        limits = to_float_array(V, "V")
        if limits.size not in (4, 6):
            raise ValueError(f"V is {format_shape(limits)}; expected [xmin, xmax, ymin, ymax].")
        limits = limits.reshape(-1, 2)[: len(p)]
    return PlotSpec(traces, "Vectors to be Classified", ["P(1)", "P(2)", "P(3)"][: len(p)], limits)


def plotpv(
    P: Any, T: Any, V: Any = None, *, figure: Figure | None = None, ax: Axes | None = None
) -> Figure:
    """Plot input vectors, marked by target: ``o`` for 0 and ``+`` for 1.

    `plotpc` adds a perceptron's decision boundary.

    Parameters
    ----------
    P : array_like
        The inputs, R x Q with R up to 3.
    T : array_like
        The targets, S x Q.
    V : array_like, optional
        The axis limits, ``[xmin, xmax, ymin, ymax]``.
    figure : Figure, optional
        A figure to clear and reuse.
    ax : Axes, optional
        Existing axes to add the plot to, instead of `figure`.

    Returns
    -------
    Figure
    """
    return draw_plot_spec(create_plotpv_spec(P, T, V), "Vectors", ax or figure)


def _clip_line(w: Array, b: float, limits: Array) -> Array:
    """Return the endpoints of the line ``w @ p + b = 0`` within `limits`, or no points."""
    if not w.any():
        return np.empty((2, 0))
    dependent_axis = np.argmax(np.abs(w) * np.ptp(limits, axis=1))
    free_axis = 1 - dependent_axis
    interval = np.sort(limits[free_axis])
    if w[free_axis]:
        low, high = np.sort(-(b + w[dependent_axis] * limits[dependent_axis]) / w[free_axis])
        interval = np.array([max(interval[0], low), min(interval[1], high)])
    endpoints = np.empty((2, 2))
    endpoints[free_axis], endpoints[dependent_axis] = (
        interval,
        -(b + w[free_axis] * interval) / w[dependent_axis],
    )
    middle = endpoints[dependent_axis].mean()
    is_inside = (
        interval[0] <= interval[1]
        and limits[dependent_axis].min() <= middle <= limits[dependent_axis].max()
    )
    return endpoints if is_inside else np.empty((2, 0))


def _create_plane_mesh(w: Array, b: float, limits: Array) -> Array:
    """Return a wireframe of the plane ``w @ p + b = 0`` within the box `limits`."""
    lines = []
    for axis in np.argsort(np.abs(w) * np.ptp(limits, axis=1))[:2]:
        for level in np.linspace(limits[axis, 0], limits[axis, 1], 11):
            endpoints = _clip_line(
                np.delete(w, axis), b + w[axis] * level, np.delete(limits, axis, 0)
            )
            lines += [np.insert(endpoints, axis, level, axis=0), np.full((3, 1), np.nan)]
    return np.hstack(lines)


def create_boundary_traces(W: Any, B: Any, limits: Array) -> list[Trace]:
    w, b = to_matrix(W, "W"), to_float_array(B, "B").ravel()
    if not w.size:  # an unconfigured network
        return []
    b = b if b.size else np.zeros(len(w))
    if not 1 <= w.shape[1] <= 3 or len(b) != len(w):
        raise ValueError(
            f"W is {format_shape(w)} and B has {len(b)} values; plotpc takes a row of 1 "
            "to 3 weights and one bias for each neuron."
        )
    if w.shape[1] == 3:
        box = np.vstack([limits, [-1, 1]])[:3]
        return [
            Trace(_create_plane_mesh(*row, box), BLUE, "-", width=0.6)
            for row in zip(w, b, strict=True)
        ]
    w = np.pad(w, ((0, 0), (0, 2 - w.shape[1])))
    return [Trace(_clip_line(*row, limits[:2]), BLUE, "-") for row in zip(w, b, strict=True)]


def plotpc(W: Any, B: Any, H: Figure | None = None, *, figure: Figure | None = None) -> Figure:
    """Add the lines or planes ``W @ p + B = 0`` to the last plot of `plotpv`.

    Parameters
    ----------
    W, B : array_like
        The weights (S x R with R up to 3) and biases (S x 1).
    H : Figure, optional
        The result of an earlier call, whose lines are replaced.
    figure : Figure, optional
        The figure of `plotpv`; the current figure by default.

    Returns
    -------
    Figure
    """
    figure = H or figure or pyplot.gcf()
    ax: Any = figure.gca()
    limits = np.array([getattr(ax, f"get_{k}lim")() for k in "xyz"[: 3 if ax.name == "3d" else 2]])
    traces = create_boundary_traces(W, B, limits)
    if traces and len(traces[0].points) != len(limits):
        raise ValueError(
            f"W is {format_shape(to_matrix(W, 'W'))}, but the plot has {len(limits)} axes. "
            "Call plotpv with the network's inputs first."
        )
    for line in [line for line in ax.lines if H and line.get_gid() == BOUNDARY_GID]:
        line.remove()
    ax.set_autoscale_on(False)
    draw_traces(ax, traces, BOUNDARY_GID)
    return figure


def create_plotvec_spec(X: Any, C: Any = None, M: str = "+") -> PlotSpec:
    x = _parse_vectors(to_sample_matrix(X, "X")[:3], "X", "plotvec")
    c = np.arange(x.shape[1]) if C is None else _parse_labels(C, "C", x)[0]
    marker = str(M).strip("rgbcmykw")  # the classes determine the colors
    if marker not in list(MARKERS + ".d<>ph"):
        raise ValueError(f"M is {M!r:.20}; expected a marker, such as '+' or 'o'.")
    color_indices = (np.nan_to_num(c).astype(int) - 1) % len(COLORS)
    return PlotSpec(
        [
            Trace(x[:, color_indices == k], COLORS[k], marker=marker)
            for k in np.unique(color_indices)
        ]
    )


def plotvec(
    X: Any, C: Any = None, M: str = "+", *, figure: Figure | None = None, ax: Axes | None = None
) -> Figure:
    """Plot vectors as markers, colored by class.

    Parameters
    ----------
    X : array_like
        The vectors, R x Q; the first three rows are used.
    C : array_like, optional
        The class numbers, 1 x Q. By default each vector has its own.
    M : str, default '+'
        The marker.
    figure : Figure, optional
        A figure to clear and reuse.
    ax : Axes, optional
        Existing axes to add the plot to, instead of `figure`.

    Returns
    -------
    Figure
    """
    return draw_plot_spec(create_plotvec_spec(X, C, M), "Vectors", ax or figure)


def create_plotv_spec(M: Any, T: str = "-") -> PlotSpec:
    m = _parse_vectors(to_sample_matrix(M, "M")[:2], "M", "plotv")
    line = next((style for style in ("--", "-.", "-", ":") if style in T), "none")
    marker = T.replace(line, "") or "none"
    if marker != "none" and marker not in list(MARKERS + ".d<>ph"):
        raise ValueError(f"T is {T!r:.20}; expected a line type, such as '-', ':' or '-o'.")
    color_indices = np.arange(m.shape[1]) % len(COLORS)
    rays = [m[:, color_indices == k] for k in np.unique(color_indices)]
    return PlotSpec(
        [Trace(join_segments(0 * r, r), COLORS[k], line, marker) for k, r in enumerate(rays)]
    )


def plotv(M: Any, T: str = "-", *, figure: Figure | None = None, ax: Axes | None = None) -> Figure:
    """Plot vectors as lines from the origin.

    Parameters
    ----------
    M : array_like
        The vectors, R x Q; the first two rows are used.
    T : str, default '-'
        The line style and optional marker.
    figure : Figure, optional
        A figure to clear and reuse.
    ax : Axes, optional
        Existing axes to add the plot to, instead of `figure`.

    Returns
    -------
    Figure
    """
    return draw_plot_spec(create_plotv_spec(M, T), "Vectors", ax or figure)


def create_plotchar_spec(C: Any) -> PlotSpec:
    intensities = to_float_array(C, "C").ravel()
    if len(intensities) != 35:
        raise ValueError(f"C has {len(intensities)} values; plotchar draws 35, as 7 rows of 5.")
    centers = np.array([np.arange(35) % 5 + 0.5, 6.5 - np.arange(35) // 5])
    corners = np.array([[-1, 1, 1, -1, -1, 1, -1, 1, np.nan], [-1, -1, 1, 1, -1, 1, 1, -1, np.nan]])
    squares = centers[..., None] + 0.45 * intensities.clip(0, 1)[:, None] * corners[:, None]
    box = np.array([[-0.5, 5.5], [-0.5, 7.5]])
    return PlotSpec([Trace(squares.reshape(2, -1), BLUE, "-")], limits=box, has_equal_aspect=True)


def plotchar(C: Any, *, figure: Figure | None = None, ax: Axes | None = None) -> Figure:
    """Plot a character of 7 x 5 pixels, with a larger square for a larger value.

    Parameters
    ----------
    C : array_like
        35 values from 0 to 1, row by row.
    figure : Figure, optional
        A figure to clear and reuse.
    ax : Axes, optional
        Existing axes to add the plot to, instead of `figure`.

    Returns
    -------
    Figure
    """
    return draw_plot_spec(create_plotchar_spec(C), "Letter", ax or figure)
