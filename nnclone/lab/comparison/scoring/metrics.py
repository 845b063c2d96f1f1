"""Test measures of regression and classification. An undefined measure is omitted."""

import math

import numpy as np

from nnclone.core.arrays import Array

REGRESSION_MEASURES = ("test_rmse", "test_mae", "test_r2")
CLASSIFICATION_MEASURES = ("test_accuracy", "test_f1", "test_auc")
MAXIMIZED_MEASURES = ("test_r2", *CLASSIFICATION_MEASURES)


def is_one_hot(t: Array) -> bool:
    """Return whether the complete columns of `t` are classes: one-hot, or one row of 0 and 1."""
    t = t[:, ~np.isnan(t).any(axis=0)]
    is_binary = t.size and ((t == 0) | (t == 1)).all()
    return bool(is_binary and (len(t) == 1 or (t.sum(axis=0) == 1).all()))


def assign_classes(y: Array) -> np.ndarray:
    return (y[0] >= 0.5).astype(int) if len(y) == 1 else y.argmax(axis=0)


def _compute_mean(values: Array) -> float:
    return float(values.sum()) / len(values)  # a fifth of the cost of np.mean, for a short vector


def compute_regression_scores(t: Array, y: Array) -> dict[str, float]:
    """Return the RMSE, MAE and mean per-output R² of `y` against `t`, excluding NaN."""
    errors = t - y
    is_known = ~np.isnan(errors)
    known_errors = errors[is_known]
    scores = {
        "test_rmse": math.sqrt(_compute_mean(known_errors**2)),
        "test_mae": _compute_mean(np.abs(known_errors)),
    }
    r_squared = []
    for target_row, error_row, mask in zip(t, errors, is_known, strict=True):
        targets = target_row[mask]
        if (targets != targets[:1]).any():
            deviations = targets - _compute_mean(targets)
            r_squared.append(1 - (error_row[mask] ** 2).sum() / (deviations**2).sum())
    if r_squared:
        scores["test_r2"] = float(sum(r_squared)) / len(r_squared)
    return scores


def _compute_auc(is_positive: np.ndarray, scores: Array) -> float:
    """Return the area under the ROC curve of `scores` for the labels `is_positive`.

    This is the fraction of correctly ordered positive-negative pairs, with ties counted as 0.5.
    """
    negatives, positives = np.sort(scores[~is_positive]), scores[is_positive]
    counts = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(counts.mean() / (2 * len(negatives)))


def compute_classification_scores(t: Array, y: Array) -> dict[str, float]:
    """Return the error rate, accuracy, macro F1 and macro one-versus-rest AUC of `y` for `t`."""
    is_known = ~np.isnan(t + y).any(axis=0)
    if not is_known.any():
        return {}
    y = y[:, is_known]
    expected, predicted = assign_classes(t[:, is_known]), assign_classes(y)
    is_correct, class_count = expected == predicted, max(len(y), 2)
    correct_counts, expected_counts, predicted_counts = (
        np.bincount(labels, minlength=class_count)
        for labels in (expected[is_correct], expected, predicted)
    )
    totals = expected_counts + predicted_counts
    scores = {
        "test_wrong": float(np.mean(~is_correct)),
        "test_accuracy": float(np.mean(is_correct)),
        "test_f1": float(np.mean(2 * correct_counts[totals > 0] / totals[totals > 0])),
    }
    if len(classes := np.flatnonzero(expected_counts)) > 1:
        class_scores = y if len(y) > 1 else np.vstack([-y, y])
        areas = [_compute_auc(expected == k, class_scores[k]) for k in classes]
        scores["test_auc"] = float(np.mean(areas))
    return scores
