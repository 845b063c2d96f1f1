"""The significance tests that decide a comparison. `verdict_text` formats the result."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .inference import (
    SIGNIFICANCE_LEVEL,
    Interval,
    OmnibusTest,
    adjust_p_values,
    compute_interval,
    compute_paired_p_value,
    get_min_pair_count,
    run_omnibus_test,
)
from .statistics import LOG_RATIO_MEASURES, Summary

MIN_RELATIVE_DIFFERENCE = 0.05  # a smaller difference is negligible, even if significant
# If this many runs or more all diverge or fail, their configuration is worse without a test. Under
# equal configurations, that happens beside a leader with a finite median under 5% of the time.
# A configuration whose runs all raise an exception is worse whatever their number.
MIN_FAILURE_COUNT = 4
HIGH_ERROR_RATIO = 10

type Status = Literal["winner", "tie", "single", "no_result", "untrained"]


@dataclass(frozen=True)
class PairedTest:
    """A paired test of the leader against `other`, over runs with equal seed and fold."""

    other: Summary
    wins: int
    losses: int
    pair_count: int
    # Positive if the leader is better: a log ratio of errors, or a difference of other measures.
    advantage: Interval  # not adjusted for multiple tests
    p_value: float
    adjusted_p_value: float

    @property
    def is_significant(self) -> bool:
        """Return whether the leader is better, on average and in most pairs, at the 5% level."""
        is_better = self.wins > self.losses and self.advantage.estimate >= 0
        return is_better and self.adjusted_p_value < SIGNIFICANCE_LEVEL

    @property
    def has_no_result(self) -> bool:
        """Return whether every run of `other` diverged or failed, so it loses without a test."""
        outcomes = {run.outcome for run in self.other.runs}
        has_enough_runs = len(self.other.runs) >= MIN_FAILURE_COUNT
        return outcomes == {"failed"} or (outcomes <= {"diverged", "failed"} and has_enough_runs)


@dataclass(frozen=True)
class Verdict:
    """The outcome of the significance tests on `measure`.

    `status` is 'winner' if `leader` is significantly better than every other configuration, 'tie'
    if it is not, 'single' if there is no other, 'no_result' if its `measure` is infinite, and
    'untrained' if most of its runs kept their initial weights.
    """

    measure: str
    status: Status
    leader: Summary  # first in the ranking
    tied: tuple[Summary, ...]  # `leader`, and those that are not significantly worse
    pairs: tuple[PairedTest, ...] = ()  # in the order of the ranking
    omnibus: OmnibusTest | None = None  # None for fewer than three configurations
    overlap_ratio: float = 0.0  # 0: Wilcoxon's test; otherwise the corrected t-test
    baseline_test: PairedTest | None = None  # `leader` against the baseline, on `test_measure`

    @property
    def test_measure(self) -> str:
        """Return the measure that reports the leader's result on the test samples."""
        is_classification = self.leader.configuration.evaluation.is_classification
        return "test_accuracy" if is_classification else "test_rmse"

    @property
    def winner(self) -> Summary | None:
        return self.leader if self.status == "winner" else None

    @property
    def min_pair_count(self) -> int:
        """Return the fewest paired runs with which the tests can find a significant difference."""
        return get_min_pair_count(max(len(self.pairs), 1), self.overlap_ratio)

    @property
    def has_too_few_runs(self) -> bool:
        return bool(self.pairs) and self.pairs[0].pair_count < self.min_pair_count

    @property
    def is_tied_by_bonferroni(self) -> bool:
        """Return whether a tie remains only because the omnibus test found no difference."""
        tied_rows = set(self.tied)
        return any(pair.is_significant and pair.other in tied_rows for pair in self.pairs)

    @property
    def high_error_ties(self) -> list[Summary]:
        """Return the tied configurations with over `HIGH_ERROR_RATIO` times the leader's error."""
        if self.measure not in LOG_RATIO_MEASURES:
            return []
        threshold = HIGH_ERROR_RATIO * self.leader.get_center(self.measure)
        return [row for row in self.tied if row.get_center(self.measure) > threshold]

    @property
    def is_negligible(self) -> bool:
        """Return whether the top two configurations differ by under `MIN_RELATIVE_DIFFERENCE`."""
        if not self.pairs:
            return False
        first, second = (row.get_center(self.measure) for row in (self.leader, self.pairs[0].other))
        return abs(second - first) < MIN_RELATIVE_DIFFERENCE * abs(first)


def run_paired_tests(
    leader: Summary, others: Sequence[Summary], measure: str
) -> tuple[PairedTest, ...]:
    """Test `leader` against each of `others`, with Holm's correction over these tests."""
    overlap_ratio = leader.get_overlap_ratio(measure)
    advantages = [leader.compute_advantages(other, measure) for other in others]
    p_values = np.array([compute_paired_p_value(x, overlap_ratio) for x in advantages])
    return tuple(
        PairedTest(
            other,
            int(np.sum(x > 0)),
            int(np.sum(x < 0)),
            len(x),
            compute_interval(x, overlap_ratio),
            float(p_value),
            float(adjusted_p_value),
        )
        for other, x, p_value, adjusted_p_value in zip(
            others, advantages, p_values, adjust_p_values(p_values), strict=True
        )
    )


def decide_verdict(
    ranking: Sequence[Summary], measure: str, baseline: Summary | None = None
) -> Verdict:
    """Test the first configuration of `ranking` against the others, and against `baseline`."""
    verdict = _test_ranking(ranking, measure)
    if baseline is None or not baseline.get_losses_by_block(verdict.test_measure):
        return verdict
    (baseline_test,) = run_paired_tests(verdict.leader, [baseline], verdict.test_measure)
    return replace(verdict, baseline_test=baseline_test)


def _is_worse(pair: PairedTest, p_value_threshold: float) -> bool:
    return pair.has_no_result or (pair.is_significant and pair.p_value < p_value_threshold)


def _test_ranking(ranking: Sequence[Summary], measure: str) -> Verdict:
    leader, *others = ranking
    if not math.isfinite(leader.get_center(measure)):
        return Verdict(measure, "no_result", leader, tuple(ranking))
    if 2 * sum(run.untrained_reason is not None for run in leader.runs) > len(leader.runs):
        return Verdict(measure, "untrained", leader, tuple(ranking))
    if not others:
        return Verdict(measure, "single", leader, (leader,))
    overlap_ratio, omnibus = leader.get_overlap_ratio(measure), None
    if len(others) > 1:
        rows = [row.get_losses_by_block(measure) for row in ranking]
        blocks = [block for block in rows[0] if all(block in row for row in rows)]
        losses = np.array([[row[block] for block in blocks] for row in rows])
        omnibus = run_omnibus_test(losses, overlap_ratio)
    pairs = run_paired_tests(leader, others, measure)
    # The data selected the leader. Unless the omnibus test rejects, correct for all possible pairs.
    threshold = SIGNIFICANCE_LEVEL
    if omnibus and omnibus.p_value >= SIGNIFICANCE_LEVEL:
        threshold /= math.comb(len(ranking), 2)
    tied = (leader, *(pair.other for pair in pairs if not _is_worse(pair, threshold)))
    status: Status = "tie" if len(tied) > 1 else "winner"
    return Verdict(measure, status, leader, tied, pairs, omnibus, overlap_ratio)
