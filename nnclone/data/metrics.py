"""Metrics that compare outputs with targets: regression, confusion matrices and ROC curves."""

from typing import Any

import numpy as np

from ..core.arrays import Array, format_shape
from ..core.nargout import select_results
from .row_names import align_rows, get_row_names
from .sequences import create_cell, to_sample_matrix

MAX_LABEL_COUNT = 1000


def to_matching_matrices(targets: Any, outputs: Any) -> tuple[Array, Array]:
    """Return `targets` and `outputs` as matrices of equal shape; time steps become samples."""
    outputs = align_rows(outputs, get_row_names(targets), "Y")
    t, y = to_sample_matrix(targets, "T"), to_sample_matrix(outputs, "Y")
    if t.shape != y.shape:
        hint = " Samples are columns, so transpose one." if t.shape == y.T.shape else ""
        raise ValueError(
            f"T is {format_shape(t)} and Y is {format_shape(y)}; they must match.{hint}"
        )
    return t, y


def regression(targets: Any, outputs: Any, pool: Any = None, *, nargout: int | None = None) -> Any:
    """Fit the least-squares line ``y = m*t + b`` to each row, ignoring NaN.

    Parameters
    ----------
    targets, outputs : array_like of shape (S, Q), or cell array
        Targets and network outputs; samples are columns.
    pool : {'one'}, optional
        Fit one line to all rows together.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    r, m, b : float or ndarray of shape (S, 1)
        Correlation coefficient, slope and intercept; floats for a single row.
    """
    t, y = to_matching_matrices(targets, outputs)
    if pool is not None:
        if not (isinstance(pool, str) and pool.lower() == "one"):
            raise ValueError(f"regression has no option {pool!r:.40}; its one option is 'one'.")
        t, y = t.reshape(1, -1), y.reshape(1, -1)
    is_valid = ~(np.isnan(t) | np.isnan(y))

    def compute_mean(x: Array) -> Array:
        return x.sum(axis=1, where=is_valid, keepdims=True) / is_valid.sum(axis=1, keepdims=True)

    with np.errstate(invalid="ignore", divide="ignore"):
        dt, dy = t - compute_mean(t), y - compute_mean(y)
        m = compute_mean(dt * dy) / compute_mean(dt * dt)
        r = np.clip(
            compute_mean(dt * dy) / np.sqrt(compute_mean(dt * dt) * compute_mean(dy * dy)), -1, 1
        )
        fit = [r, m, compute_mean(y) - m * compute_mean(t)]
    return select_results([x.item() for x in fit] if len(t) == 1 else fit, nargout)


def _reject_transposed_classes(t: Array) -> None:
    """Raise ValueError if `t` has a sample in each row, which argmax would silently misread."""
    if len(t) == 1:
        return
    is_label_column = t.shape[1] == 1 and ((t > 1 + 1e-9).any() or (t == 1).sum() > 1)
    is_one_hot_by_row = ((t == 1).sum(axis=1) == 1).all() and len(t) > t.shape[1]
    if is_label_column or is_one_hot_by_row:
        raise ValueError(
            f"T is {format_shape(t)} with a sample in each row. Samples are columns, so "
            "try T.T and "
            "Y.T (T' and Y' in MATLAB)."
        )


def assign_classes(t: Array, y: Array) -> tuple[Array, np.ndarray, np.ndarray]:
    """Return the class labels, and the class index of each column of `t` and of `y`.

    Neither array may contain NaN.
    """
    _reject_transposed_classes(t)
    if len(t) > 1:
        return np.arange(1.0, len(t) + 1), t.argmax(axis=0), y.argmax(axis=0)
    t, y = t[0].round(9), y[0]  # reversed scaling leaves rounding errors
    outputs_are_labels = np.isfinite(y).all() and (y == y.round()).all()
    targets_are_labels = np.isfinite(t).all() and (t == t.round()).all()
    has_other_label = targets_are_labels and outputs_are_labels and (y > 1).any()
    if ((t >= 0) & (t <= 1)).all() and not has_other_label:
        return np.arange(2.0), (t >= 0.5).astype(int), (y >= 0.5).astype(int)
    labels = np.union1d(t, y) if outputs_are_labels else np.unique(t)
    if not targets_are_labels or len(labels) > MAX_LABEL_COUNT:
        raise ValueError(
            f"T has {len(np.unique(t))} distinct values from {t.min():g} to {t.max():g}; expected "
            f"0 and 1, or up to {MAX_LABEL_COUNT} integer class labels. For continuous targets, "
            "use regression."
        )
    if len(labels) == 1 and not outputs_are_labels:  # else every output would count as correct
        labels = np.union1d(labels, np.floor(y + 0.5).clip(labels - 1, labels + 1))
    boundaries = (labels[:-1] + labels[1:]) / 2
    return labels, boundaries.searchsorted(t, "right"), boundaries.searchsorted(y, "right")


def select_known_samples(t: Array, y: Array) -> np.ndarray:
    """Return the indices of the samples that have no NaN in `t` or `y`."""
    return np.flatnonzero(~(np.isnan(t) | np.isnan(y)).any(axis=0))


def confusion(targets: Any, outputs: Any, *, nargout: int | None = None) -> Any:
    """Compute the misclassification rate and the confusion matrix.

    One row of 0 and 1 means two classes, split at 0.5. One row of other integers holds class
    labels, in ascending order in `cm`; each output counts as the nearest label. Samples with NaN
    are excluded.

    Parameters
    ----------
    targets, outputs : array_like of shape (S, Q), or cell array
        Targets and network outputs; samples are columns.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    c : float
        Fraction of samples that are misclassified.
    cm : ndarray, shape (C, C)
        For C classes, ``cm[i, j]`` counts the samples of target class i and output class j.
    ind : cell array, shape (C, C)
        The 0-based indices of those samples.
    per : ndarray, shape (C, 4)
        For each class, the fractions of false negatives among its negative outputs, false and
        true positives among its positive outputs, and true negatives among its negative outputs.
    """
    t, y = to_matching_matrices(targets, outputs)
    valid_indices = select_known_samples(t, y)
    labels, expected, predicted = assign_classes(t[:, valid_indices], y[:, valid_indices])
    S = len(labels)
    bin_indices = expected * S + predicted
    counts = np.bincount(bin_indices, minlength=S * S)
    cm = counts.reshape(S, S)
    ind = create_cell(
        np.split(valid_indices[bin_indices.argsort(kind="stable")], counts.cumsum()[:-1]), (S, S)
    )
    true_positives, positives = cm.diagonal(), cm.sum(axis=0)
    false_negatives, negatives = cm.sum(axis=1) - true_positives, len(valid_indices) - positives
    class_rates = np.column_stack(
        [false_negatives, positives - true_positives, true_positives, negatives - false_negatives]
    ) / np.maximum(np.column_stack([negatives, positives, positives, negatives]), 1)
    error_rate = float(np.mean(expected != predicted)) if len(valid_indices) else np.nan
    return select_results([error_rate, cm, ind, class_rates], nargout)


def _compute_roc_curve(t: Array, y: Array) -> tuple[Array, Array, Array]:
    is_valid = ~(np.isnan(t) | np.isnan(y))
    t, y = t[is_valid], y[is_valid]
    if (t > 1 + 1e-9).any():
        if len(labels := np.unique(t)) != 2:
            raise ValueError(
                f"T has {len(labels)} class label(s) in one row; roc expects two, or a row for "
                "each class with that class's scores in Y. ind2vec converts the labels."
            )
        t = 1.0 * (t == labels[1])
    thresholds = np.unique(np.append(y, [0, 1]))[::-1]

    def compute_positive_rates(scores: Array) -> Array:
        positive_counts = len(scores) - np.searchsorted(np.sort(scores), thresholds, side="right")
        return np.append(positive_counts / max(len(scores), 1), 1)

    return (
        compute_positive_rates(y[t >= 0.5]),
        compute_positive_rates(y[t < 0.5]),
        np.append(thresholds, thresholds[-1]),
    )


def roc(targets: Any, outputs: Any, *, nargout: int | None = None) -> Any:
    """Compute the receiver operating characteristic of each class.

    Parameters
    ----------
    targets, outputs : array_like of shape (S, Q), or cell array
        Targets and network outputs; samples are columns.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    tpr, fpr, thresholds : 1-D ndarray, or cell array of shape (1, S)
        True and false positive rates from (0, 0) to (1, 1), and their thresholds. Several rows
        give one array for each class.
    """
    t, y = to_matching_matrices(targets, outputs)
    _reject_transposed_classes(t)
    curves = [_compute_roc_curve(*rows) for rows in zip(t, y, strict=True)]
    if len(curves) == 1:
        return select_results(curves[0], nargout)
    return select_results([create_cell(curve[k] for curve in curves) for k in range(3)], nargout)
