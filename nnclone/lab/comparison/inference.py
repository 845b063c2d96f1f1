"""Hypothesis tests and confidence intervals for paired runs.

`overlap_ratio` is the size of the held-out set over the size of the set that the model is fitted
on. It is 0 for independent runs. Otherwise the runs share samples, and the variance of their mean
is ``(1/n + overlap_ratio) s²`` (Nadeau and Bengio, 2003).
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from nnclone.core.arrays import Array

SIGNIFICANCE_LEVEL = 0.05

type Statistic = Literal["mean", "median"]


class Interval(NamedTuple):
    """A mean or median, with its 95% confidence interval. An undetermined bound is infinite."""

    estimate: float
    low: float
    high: float
    statistic: Statistic


class OmnibusTest(NamedTuple):
    """Friedman's test in the F form of Iman and Davenport."""

    statistic: float
    degrees_of_freedom: tuple[int, int]
    p_value: float


def _compute_standard_error(values: Array, overlap_ratio: float) -> float:
    return math.sqrt(1 / len(values) + overlap_ratio) * float(np.std(values, ddof=1))


def _compute_ranks(values: Array) -> Array:
    """Return the rank of each of `values`, from 1. Tied values get their mean rank."""
    sorted_values = np.sort(values)
    return (
        sorted_values.searchsorted(values, "left") + sorted_values.searchsorted(values, "right") + 1
    ) / 2


def compute_interval(values: Array, overlap_ratio: float) -> Interval:
    """Return the 95% confidence interval of `values`.

    This is the corrected t interval of the mean or, if `overlap_ratio` is 0, the interval of the
    median.
    """
    from scipy.special import bdtr, stdtrit  # scipy.stats takes half a second to import

    count = len(values)
    if overlap_ratio and count > 1 and np.isfinite(values).all():
        mean, quantile = float(values.mean()), -stdtrit(count - 1, SIGNIFICANCE_LEVEL / 2)
        margin = float(quantile) * _compute_standard_error(values, overlap_ratio)
        return Interval(mean, mean - margin, mean + margin, "mean")
    sorted_values = [-math.inf, *sorted(values.tolist()), math.inf]
    binomial_cdf = bdtr(np.arange(count + 1), count, 0.5)
    rank = 0 if overlap_ratio else int(binomial_cdf.searchsorted(SIGNIFICANCE_LEVEL / 2))
    median = (sorted_values[(count + 1) // 2] + sorted_values[count // 2 + 1]) / 2
    return Interval(median, sorted_values[rank], sorted_values[-1 - rank], "median")


def compute_paired_p_value(differences: Array, overlap_ratio: float) -> float:
    """Return the two-sided p-value of the paired `differences`.

    The test is the corrected t-test or, if `overlap_ratio` is 0, Wilcoxon's signed-rank test. If a
    difference is infinite, the t-test is applied to the signed ranks.
    """
    from scipy.special import stdtr

    if len(differences) < 2 or not differences.any():
        return 1.0
    signed_ranks = np.sign(differences) * _compute_ranks(np.abs(differences))
    if not overlap_ratio:
        from scipy.stats import wilcoxon

        return float(wilcoxon(signed_ranks[differences != 0]).pvalue)
    uses_ranks = not np.isfinite(differences).all() or not np.ptp(differences)
    values = signed_ranks if uses_ranks else differences / np.abs(differences).max()
    standard_error = _compute_standard_error(values, overlap_ratio)
    statistic = abs(values.mean()) / standard_error if standard_error else math.inf
    # Ranks cannot give stronger evidence than equal signs in every pair.
    min_p_value = 2.0 ** (1 - int(np.count_nonzero(differences))) if uses_ranks else 0.0
    return max(2 * float(stdtr(len(values) - 1, -statistic)), min_p_value)


def get_min_pair_count(test_count: int, overlap_ratio: float) -> int:
    """Return the minimum pair count for significance after correction for `test_count` tests."""
    if overlap_ratio:
        return 2
    # Wilcoxon's smallest p-value for n pairs is 2^(1 - n), and Holm multiplies it by `test_count`.
    return math.floor(math.log2(test_count / SIGNIFICANCE_LEVEL)) + 2


def run_omnibus_test(losses: Array, overlap_ratio: float) -> OmnibusTest:
    """Test whether three or more rows of `losses` differ. Each column is one seed and fold."""
    from scipy.special import fdtrc

    row_count, block_count = losses.shape
    degrees = (row_count - 1, (row_count - 1) * max(block_count - 1, 0))
    if block_count < 2 or (losses == losses[0]).all():
        return OmnibusTest(0.0, degrees, 1.0)
    ranks = np.array([_compute_ranks(block) for block in losses.T]) - (row_count + 1) / 2
    chi_square = float(degrees[0] * np.sum(ranks.sum(axis=0) ** 2) / np.sum(ranks**2))
    residual = (block_count * degrees[0] - chi_square) * (1 + block_count * overlap_ratio)
    if residual < 1e-9:  # every block has the same order; bound the probability of that
        return OmnibusTest(math.inf, degrees, float(row_count) ** (1 - block_count))
    statistic = (block_count - 1) * chi_square / residual
    return OmnibusTest(statistic, degrees, float(fdtrc(*degrees, statistic)))


def adjust_p_values(p_values: Array) -> Array:
    """Apply Holm's step-down correction to `p_values`."""
    order = np.argsort(p_values)
    adjusted_p_values = np.empty(len(order))
    adjusted_p_values[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted_p_values, 1.0)
