"""Classification plots: the confusion matrix and ROC curves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from ..core.arrays import Array, format_shape
from ..data.metrics import (
    assign_classes,
    confusion,
    roc,
    select_known_samples,
    to_matching_matrices,
)
from .support.arguments import parse_named_datasets
from .support.figures import COLORS, create_panels
from .support.outlines import Label, draw_text_labels

MAX_CLASS_COUNT = 100
MAX_ANNOTATED_CLASS_COUNT = 40  # with more classes, the cell labels would be illegible
CORRECT_COLOR, INCORRECT_COLOR, MARGIN_COLOR, CORNER_COLOR = map(
    to_rgb, ("#b9e6c3", "#f8cdc8", "#f0f0f0", "#d4d9e6")
)


def _parse_datasets(function_name: str, data: tuple[Any, ...]) -> list[tuple[Array, Array, str]]:
    datasets = [
        (*to_matching_matrices(t, y), name)
        for t, y, name in parse_named_datasets(function_name, data, "t", "y")
    ]
    for t, _, _ in datasets:
        if len(t) > MAX_CLASS_COUNT:
            raise ValueError(
                f"T is {format_shape(t)}, and {function_name} draws up to {MAX_CLASS_COUNT} "
                "classes, one per row. Samples are columns, so try T.T and Y.T."
            )
    return datasets


def _format_percent(count: float, total: float) -> str:
    return f"{100 * count / total:.1f}%" if total else "NaN%"


def _annotate_confusion_matrix(ax: Axes, counts: Array, font_size: float) -> None:
    S, correct_counts = len(counts), counts.diagonal()
    labels: list[Label] = []

    def annotate_cell(
        row: int, column: int, upper: str, lower: str, colors: tuple[str, str]
    ) -> None:
        text_style: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": font_size}
        upper_style = text_style | {"color": colors[0], "fontweight": "bold"}
        labels.append(Label((column + 1, row + 0.86), upper, upper_style))
        labels.append(Label((column + 1, row + 1.18), lower, text_style | {"color": colors[1]}))

    def annotate_rate(row: int, column: int, correct_count: float, total: float) -> None:
        percentages = (
            _format_percent(correct_count, total),
            _format_percent(total - correct_count, total),
        )
        annotate_cell(row, column, *percentages, ("#14722b", "#b3261e"))

    for (row, column), count in np.ndenumerate(counts):
        text_color = "black" if count else "#888888"
        annotate_cell(
            row, column, str(count), _format_percent(count, counts.sum()), (text_color, text_color)
        )
    for k in range(S):
        annotate_rate(k, S, correct_counts[k], counts[k].sum())
        annotate_rate(S, k, correct_counts[k], counts[:, k].sum())
    annotate_rate(S, S, correct_counts.sum(), counts.sum())
    draw_text_labels(ax, labels)


def _get_class_labels(t: Array, y: Array) -> Array:
    sample_mask = select_known_samples(t, y)
    labels = assign_classes(t[:, sample_mask], y[:, sample_mask])[0]
    if len(labels) > MAX_CLASS_COUNT:
        raise ValueError(
            f"T and Y have {len(labels)} class labels; the limit is {MAX_CLASS_COUNT}."
        )
    return labels


def _draw_confusion_matrix(ax: Axes, t: Array, y: Array, panel_size: float) -> None:
    counts = confusion(t, y)[1].T
    S = len(counts)
    colors = np.full((S + 1, S + 1, 3), MARGIN_COLOR)
    colors[:S, :S] = np.where(counts[..., None] > 0, INCORRECT_COLOR, (0.99, 0.94, 0.93))
    colors[range(S), range(S)] = CORRECT_COLOR
    colors[S, S] = CORNER_COLOR
    edges = np.arange(S + 2) + 0.5
    ax.pcolormesh(edges, edges, colors, edgecolors="white", linewidth=1)
    ax.set(aspect="equal", ylim=(S + 1.5, 0.5), xlabel="Target Class", ylabel="Output Class")
    font_size = min(11, 15 * panel_size / (S + 2))
    if S <= MAX_ANNOTATED_CLASS_COUNT:
        _annotate_confusion_matrix(ax, counts, font_size)
    names = [str(int(label)) for label in _get_class_labels(t, y)]
    ax.set_xticks(range(1, S + 1), names)
    ax.set_yticks(range(1, S + 1), names)
    ax.tick_params(length=0, labelsize=min(10, 2 * font_size))


def plotconfusion(*data: Any, figure: Figure | None = None) -> Figure:
    """Plot the confusion matrix: rows are output classes, and columns are target classes.

    Precision is at the right, recall at the bottom and accuracy in the corner.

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
    datasets = _parse_datasets("plotconfusion", data)
    class_count = max(len(_get_class_labels(t, y)) for t, y, _ in datasets)
    panel_size = float(np.clip(1.4 + 0.5 * class_count, 4.4, 14))
    figure, axes = create_panels("Confusion", len(datasets), panel_size, figure)
    for ax, (t, y, name) in zip(axes, datasets, strict=True):
        _draw_confusion_matrix(ax, t, y, panel_size)
        ax.set_title(f"{name} Confusion Matrix".lstrip())
    return figure


def plotroc(*data: Any, figure: Figure | None = None) -> Figure:
    """Plot each class's true positive rate against its false positive rate, over all thresholds.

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
    datasets = _parse_datasets("plotroc", data)
    figure, axes = create_panels("ROC", len(datasets), 4.8 if len(datasets) == 1 else 3.9, figure)
    for ax, (t, y, name) in zip(axes, datasets, strict=True):
        rates = roc(t, y)[:2]
        curves = [rates] if len(t) == 1 else zip(rates[0].flat, rates[1].flat, strict=True)
        for k, (tpr, fpr) in enumerate(curves):
            line_style = ("-", "--", "-.")[k // len(COLORS) % 3]
            ax.plot(
                fpr, tpr, line_style, color=COLORS[k % len(COLORS)], lw=2, label=f"Class {k + 1}"
            )
        ax.plot([0, 1], [0, 1], color="#bbbbbb", zorder=1)
        ax.set(xlabel="False Positive Rate", ylabel="True Positive Rate", aspect="equal")
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), title=f"{name} ROC".lstrip())
        if len(t) > 1:
            ax.legend(loc="lower right", fontsize="small", ncols=1 + len(t) // 12)
    return figure
