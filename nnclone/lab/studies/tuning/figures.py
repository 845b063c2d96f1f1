"""The lab report's flowchart, learning curve, fit plots and confusion matrix."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import LogFormatterSciNotation, MaxNLocator

from nnclone.core.arrays import Array
from nnclone.lab.documents.translation import mark_translatable, translate
from nnclone.network.model.network import Network
from nnclone.network.simulation.sim import sim
from nnclone.plots.support.figures import COLORS, GRAY, create_figure, escape_label

from .problems import CosineProblem, FunctionProblem, Problem, TableProblem
from .wording import get_measure_title

# The labels of `view` and of a comparison's charts, which `translate_figure` looks up.
LIBRARY_LABELS = (
    mark_translatable("Input"),
    mark_translatable("Output"),
    mark_translatable("Layer {}"),
    mark_translatable("{} row"),
    mark_translatable("{} rows"),
    mark_translatable("{} neuron"),
    mark_translatable("{} neurons"),
    mark_translatable("undo mapminmax"),
    mark_translatable("Epoch"),
    mark_translatable("goal"),
    mark_translatable("Learning curves: median and quartiles"),
    mark_translatable("Every run"),
    mark_translatable("Runs that reached the goal"),
    mark_translatable("missed the goal"),
    mark_translatable("diverged"),
    mark_translatable("{} diverged"),
    mark_translatable("failed"),
    mark_translatable("Training mse: median; darker is better"),
    mark_translatable("Validation mse: median; darker is better"),
    mark_translatable("Validation crossentropy: median; darker is better"),
    mark_translatable("Epochs to goal: median; darker is better"),
)
LINE_COLOR, FILL_COLOR = "#1c2128", "#e7f1fb"
ROW_SPACING = 1.7  # of the flowchart, in data coordinates

type Node = tuple[tuple[float, float], Any]  # the center and the patch of a flowchart node


def draw_flowchart(has_validation_stop: bool) -> Figure:
    """Draw the flowchart of the training loop."""
    stop_conditions = [
        (translate("$E \\leq$ goal?"), translate("Goal\nmet")),
        (translate("Last epoch?"), translate("Epoch\nlimit")),
    ]
    if has_validation_stop:
        stop_conditions.append((translate("Validation\nstalled?"), translate("Early\nstop")))
    top = 0.45 + ROW_SPACING * len(stop_conditions)
    figure = create_figure("Flowchart", (7.4, 0.72 * (top + 0.8)))
    ax = figure.add_subplot(xlim=(0, 10.4), ylim=(-0.1, top + 0.7))
    ax.set_axis_off()

    def draw_process(x: float, y: float, text: str, shape: str = "square,pad=0.55") -> Node:
        frame = {"boxstyle": shape, "fc": FILL_COLOR, "ec": COLORS[0]}
        label = ax.text(x, y, text, ha="center", va="center", size=10, bbox=frame)
        return (x, y), label.get_bbox_patch()

    def draw_decision(x: float, y: float, text: str) -> Node:
        ax.text(x, y, text, ha="center", va="center", size=10)
        ax.text(x + 1.15, y + 0.15, translate("yes"), size=9, color=GRAY)
        ax.text(x + 0.12, y - 0.92, translate("no"), size=9, color=GRAY)
        corners = [(x - 1.2, y), (x, y + 0.62), (x + 1.2, y), (x, y - 0.62)]
        return (x, y), ax.add_patch(Polygon(corners, fc="#fdf3d7", ec="#b98700"))

    terminal_style = "round,pad=0.55,rounding_size=1"
    path = [
        draw_process(1.2, top, translate("Draw the\ninitial weights"), terminal_style),
        draw_process(4.4, top, translate("Forward pass:\noutputs $y$, error $E$")),
    ]
    edges = []
    for index, (condition, outcome) in enumerate(stop_conditions):
        y = top - ROW_SPACING * index
        path.append(draw_decision(7.5, y, condition))
        edges.append((path[-1], draw_process(9.75, y, outcome, terminal_style)))
    path += [
        draw_process(7.5, 0.45, translate("Backward pass:\ndeltas $\\delta$, gradient $g$")),
        draw_process(4.4, 0.45, translate("Update the weights:\n$w \\leftarrow w + \\Delta w$")),
        path[1],
    ]
    ax.text(4.25, top / 2 + 0.15, translate("next epoch"), ha="right", size=9, color=GRAY)
    for (start, source), (end, target) in [*pairwise(path), *edges]:
        arrow = {"arrowstyle": "-|>", "color": LINE_COLOR, "patchA": source, "patchB": target}
        ax.annotate("", end, start, arrowprops=arrow, zorder=4)
    return figure


def draw_placeholder(text: str) -> Figure:
    """Draw a frame with `text`, in place of a figure."""
    figure = create_figure("Placeholder", (6.4, 1.5))
    ax = figure.add_subplot(xticks=[], yticks=[])
    ax.spines[:].set(color=GRAY, linestyle="--")
    ax.text(0.5, 0.5, text, ha="center", va="center", color=GRAY)
    return figure


def _format_axes(ax: Axes, title: str, **labels: str) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_title(title, loc="left", fontsize=11)
    ax.set(**labels)


def plot_learning_curve(tr: Any, error_name: str) -> Figure:
    """Plot the errors of the training record `tr` by epoch."""
    figure = create_figure("Learning curve", (6.4, 3.0))
    ax = figure.add_subplot(yscale="log")
    curves = {"train_error": tr.perf} | ({"val_error": tr.vperf} if len(tr.valInd) else {})
    for (measure, values), color in zip(curves.items(), COLORS, strict=False):
        ax.plot(values, color=color, label=get_measure_title(measure, error_name))
    if tr.goal > 0:
        ax.axhline(tr.goal, color=GRAY, ls=":", label=translate("goal"))
    ax.legend(frameon=False, fontsize=9)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_minor_formatter(LogFormatterSciNotation(minor_thresholds=(2, 0.5)))
    _format_axes(ax, "", xlabel=translate("Epoch"))
    return figure


def _format_input_axis(ax: Axes, problem: FunctionProblem, title: str) -> None:
    if isinstance(problem, CosineProblem):
        ax.set_xticks(np.arange(5) * np.pi / 2, ["0", "π/2", "π", "3π/2", "2π"])
    _format_axes(ax, title, xlabel=translate("Input $p$"))


def _draw_fit(ax: Axes, problem: FunctionProblem, net: Network, title: str) -> None:
    grid, targets = problem.sample_curve()
    p, t = problem.create_data(len(net.tr.trainInd)).training
    ax.plot(grid, targets, color=GRAY, lw=1, ls="--", label=translate("target"))
    size = 4 if len(p) < 50 else 2.5
    ax.plot(p, t, "o", color=COLORS[0], ms=size, label=translate("training samples"))
    ax.plot(grid, sim(net, grid), color=COLORS[1], lw=1.5, label=translate("network"))
    values = np.r_[targets, t]
    ax.set_ylim(values.min() - 0.2 * np.ptp(values), values.max() + 0.2 * np.ptp(values))
    _format_input_axis(ax, problem, title)


def _add_fit_legend(figure: Figure) -> None:
    figure.axes[0].set_ylabel(translate("Output"))
    legend_entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*legend_entries, loc="outside lower center", ncols=3, frameon=False, fontsize=9)


def plot_fits(problem: FunctionProblem, nets: Mapping[str, Network]) -> Figure:
    """Plot the fit of each network in `nets`, a mapping from panel titles to networks."""
    figure = create_figure("Fits", (8.8, 2.7))
    axes = figure.subplots(1, len(nets), sharey=True, squeeze=False)[0]
    for ax, (title, net) in zip(axes, nets.items(), strict=True):
        _draw_fit(ax, problem, net, title)
    _add_fit_legend(figure)
    return figure


def simulate_test_set(problem: Problem, net: Network) -> tuple[Array, Array, Array]:
    """Return the test inputs and targets of `problem`, and the outputs of the trained `net`."""
    data = problem.create_data(len(net.tr.trainInd))
    p, t = data.test or (x[:, net.tr.testInd] for x in data.training)
    return p, t, sim(net, p)


def count_confusions(problem: TableProblem, net: Network) -> Array:
    """Return the test-set confusion matrix of `net`, with a row for each true class."""
    _, t, y = simulate_test_set(problem, net)
    return t @ np.eye(len(t))[y.argmax(axis=0)]


def plot_test_results(problem: Problem, net: Network) -> Figure:
    """Plot the fit and test errors of `net`, or its confusion matrix if `problem` has classes."""
    if isinstance(problem, TableProblem) and problem.class_labels:
        return _plot_confusions(problem, net)
    figure = create_figure("Fit", (8.8, 3.3))
    fit_axes, error_axes = figure.subplots(1, 2)
    p, t, y = simulate_test_set(problem, net)
    error_label = translate("Target minus output")
    if isinstance(problem, FunctionProblem):
        _draw_fit(fit_axes, problem, net, translate("The fit"))
        _add_fit_legend(figure)
        error_axes.stem(p, t - y, basefmt=GRAY).markerline.set_markersize(4)
        error_axes.set_ylabel(error_label)
        _format_input_axis(error_axes, problem, translate("Test errors"))
        return figure
    fit_axes.axline((0, 0), slope=1, color=GRAY, lw=1, ls="--")
    fit_axes.plot(t.ravel(), y.ravel(), "o", color=COLORS[0], ms=3.5, alpha=0.7)
    _format_axes(
        fit_axes, translate("Test samples"), xlabel=translate("Target"), ylabel=translate("Output")
    )
    errors = (t - y).ravel()
    error_axes.hist(errors[np.abs(errors) < 1e150], bins=15, color=COLORS[0])
    error_axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    _format_axes(
        error_axes, translate("Test errors"), xlabel=error_label, ylabel=translate("Count")
    )
    return figure


def _plot_confusions(problem: TableProblem, net: Network) -> Figure:
    counts, labels = count_confusions(problem, net), list(map(escape_label, problem.class_labels))
    side_length = min(2.8 + 0.25 * len(labels), 8)
    figure = create_figure("Confusion", (side_length + 1.5, side_length))
    ax = figure.add_subplot()
    ax.imshow(counts, cmap="Blues", vmin=0)
    for (i, j), count in np.ndenumerate(counts) if len(labels) <= 20 else ():
        color = "white" if count > counts.max() / 2 else LINE_COLOR
        ax.text(j, i, f"{count:.0f}", ha="center", va="center", color=color)
    ax.set_xticks(range(len(labels)), labels, rotation=30, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel=translate("Predicted class"), ylabel=translate("True class"))
    return figure
