"""Plots of a training record: the error, and the training function's state, by epoch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..core.arrays import Array, describe_type, to_float_array
from ..core.struct import Struct
from ..core.validation import require_integer, require_scalar
from .support.figures import BLUE, GREEN, RED, create_figure, escape_label

CURVES = (("perf", "Train", BLUE), ("vperf", "Validation", GREEN), ("tperf", "Test", RED))
PERFORMANCE_NAMES = {
    "mse": "Mean Squared Error",
    "sse": "Sum Squared Error",
    "mae": "Mean Absolute Error",
    "sae": "Sum Absolute Error",
    "msereg": "Regularized Mean Squared Error",
    "crossentropy": "Cross-Entropy",
}
STATE_NAMES = {
    "gradient": "Gradient",
    "mu": "Mu",
    "val_fail": "Validation Checks",
    "lr": "Learning Rate",
    "gamk": "Num Parameters",
    "ssX": "Sum Squared Param",
    "a": "Step Size",
}


def get_training_record(argument: Any) -> Struct:
    """Return the training record of `argument`, which is a record or a trained network."""
    tr = argument if isinstance(argument, Mapping) else getattr(argument, "tr", None)
    if isinstance(tr, Mapping) and "perf" in tr:
        return Struct(tr)
    description = (
        "an untrained network" if hasattr(argument, "numLayers") else describe_type(argument)
    )
    raise TypeError(
        f"Expected a training record or a trained network, but got {description}. "
        "Get both from: [net, tr] = train(net, p, t)."
    )


def _get_series(tr: Struct, field: str) -> Array:
    return to_float_array(tr.get(field, []), f"tr.{field}").ravel()


def _get_epochs(tr: Struct) -> Array:
    return (
        _get_series(tr, "epoch")
        if "epoch" in tr
        else np.arange(float(len(_get_series(tr, "perf"))))
    )


def _get_goal(tr: Struct) -> float:
    return require_scalar(tr.get("goal", np.nan), "tr.goal")


def _draw_curve(ax: Axes, epochs: Array, values: Array, **style: Any) -> None:
    count = min(len(epochs), len(values))
    ax.plot(epochs[:count], values[:count], **{"marker": "o" if count == 1 else "", **style})


def _set_log_scale_if_positive(ax: Axes) -> None:
    values = np.concatenate([np.asarray(line.get_ydata(), dtype=float) for line in ax.lines])
    if (values[np.isfinite(values)] > 0).any() and not (values < 0).any():
        ax.set_yscale("log")


def _format_epoch_axis(ax: Axes, epochs: Array) -> None:
    last_epoch = epochs[-1] if len(epochs) else 0
    ax.set_xlim(0, max(last_epoch, 1))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.set_xlabel(f"{last_epoch:.0f} Epoch{'' if last_epoch == 1 else 's'}")


def _draw_error_curves(ax: Axes, tr: Struct, epochs: Array) -> list[str]:
    """Draw the error of each data subset in `tr`, and return the curves' labels."""
    curve_labels = []
    for field, label, color in CURVES:
        values = _get_series(tr, field)
        if field == "perf" or not np.isnan(values).all():
            _draw_curve(ax, epochs, values, color=color, linewidth=2, label=label)
            curve_labels.append(label)
    _format_epoch_axis(ax, epochs)
    return curve_labels


def plotperf(
    tr: Any, goal: Any = None, name: str = "", epoch: Any = None, *, figure: Figure | None = None
) -> Figure:
    """Plot the error by epoch on a log scale, with the goal in black, as toolbox 4 does.

    Parameters
    ----------
    tr : Struct or Network
        A training record, or a trained network.
    goal : float, optional
        The default is ``tr.goal``.
    name : str, optional
        The window title.
    epoch : int, optional
        The last epoch to plot; all epochs by default.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    tr = get_training_record(tr)
    goal = _get_goal(tr) if goal is None else require_scalar(goal, "The goal")
    epochs = _get_epochs(tr)
    if epoch is not None:
        epochs = epochs[: require_integer(epoch, "The epoch") + 1]
    figure = create_figure(name or f"Training with {tr.get('trainFcn', 'nnclone')}", figure=figure)
    ax = figure.add_subplot()
    curve_labels = _draw_error_curves(ax, tr, epochs)
    title, color_legend = (
        f"Performance is {_get_series(tr, 'perf')[len(epochs) - 1]:g}",
        ["Training-Blue"],
    )
    if np.isfinite(goal):
        title += f", Goal is {goal:g}"
    if 0 < goal < np.inf:
        ax.plot(ax.get_xlim(), [goal, goal], color="black", linewidth=2, label="Goal")
        color_legend.append("Goal-Black")
    color_legend += [
        entry for entry in ("Validation-Green", "Test-Red") if entry.split("-")[0] in curve_labels
    ]
    _set_log_scale_if_positive(ax)
    ax.set_title(title)
    ax.set_ylabel("  ".join(color_legend), fontsize="small" if len(color_legend) > 3 else None)
    return figure


def plotperform(tr: Any, *, figure: Figure | None = None) -> Figure:
    """Plot the training, validation and test error by epoch, and circle the best epoch.

    Parameters
    ----------
    tr : Struct or Network
        A training record, or a trained network.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    tr = get_training_record(tr)
    epochs = _get_epochs(tr)
    figure = create_figure("Performance", figure=figure)
    ax = figure.add_subplot()
    has_validation = "Validation" in _draw_error_curves(ax, tr, epochs)
    subset_name, color = ("Validation", GREEN) if has_validation else ("Training", BLUE)
    values = _get_series(tr, "vperf" if has_validation else "perf")
    min_index = np.argmin(np.nan_to_num(values, nan=np.inf))
    best_epoch = require_integer(tr.get("best_epoch", min_index), "tr.best_epoch")
    dotted_style: dict[str, Any] = {"linestyle": ":", "linewidth": 1.2}
    ax.plot(ax.get_xlim(), [values[best_epoch]] * 2, color=color, label="Best", **dotted_style)
    ax.plot(
        [best_epoch], [values[best_epoch]], "o", color=color, ms=14, fillstyle="none", clip_on=False
    )
    if 0 < _get_goal(tr) < np.inf:
        ax.plot(ax.get_xlim(), [_get_goal(tr)] * 2, color="black", label="Goal", **dotted_style)
    _set_log_scale_if_positive(ax)
    ax.axvline(best_epoch, color=color, **dotted_style)
    function_name = str(tr.get("performFcn", ""))
    long_name = PERFORMANCE_NAMES.get(function_name, "Performance")
    ax.set_ylabel(escape_label(f"{long_name} ({function_name})" if function_name else long_name))
    ax.set_title(
        f"Best {subset_name} Performance is {values[best_epoch]:.6g} at epoch {best_epoch}"
    )
    ax.legend(loc="upper right")
    return figure


def plottrainstate(tr: Any, *, figure: Figure | None = None) -> Figure:
    """Plot each recorded training state by epoch, such as the gradient and mu.

    Parameters
    ----------
    tr : Struct or Network
        A training record, or a trained network.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    tr = get_training_record(tr)
    epochs = _get_epochs(tr)
    excluded_fields = ("epoch", "time", "perf", "vperf", "tperf")
    names = [str(np.squeeze(name)) for name in np.ravel(tr.get("states", list(STATE_NAMES)))]
    states = [name for name in names if name not in excluded_fields and _get_series(tr, name).size]
    states.sort(key=lambda name: name != "gradient")
    states = states or ["perf"]
    figure = create_figure("Training State", (6.4, 0.8 + 1.5 * len(states)), figure)
    axes = figure.subplots(len(states), sharex=True, squeeze=False).ravel()
    for ax, state in zip(axes, states, strict=True):
        values = _get_series(tr, state)
        if state == "val_fail":
            marker = "D" if len(values) <= 200 else ""
            _draw_curve(ax, epochs, values, color=BLUE, marker=marker, ms=4, mfc=RED, lw=0.8)
            ax.set_ylim(-0.3, max(np.nan_to_num(values).max(), 1) + 0.3)
            ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        else:
            _draw_curve(ax, epochs, values, color=BLUE, linewidth=1.6)
            if state in ("gradient", "mu", "a", "ssX", "perf"):
                _set_log_scale_if_positive(ax)
        title = f"{STATE_NAMES.get(state, state)} = {values[-1]:.5g}, at epoch {epochs[-1]:.0f}"
        ax.set_title(escape_label(title), fontsize="medium")
        ax.set_ylabel(escape_label(state))
    _format_epoch_axis(axes[-1], epochs)
    return figure
