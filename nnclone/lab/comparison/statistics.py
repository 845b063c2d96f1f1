"""Medians and quartiles of a configuration's runs, and the sign test between configurations."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import Array

from .configurations import Configuration, Settings
from .inference import Interval, Statistic, compute_interval
from .runs import CURVE_SAMPLE_EPOCHS, WORST_SCORES, Run
from .scoring.metrics import CLASSIFICATION_MEASURES, MAXIMIZED_MEASURES, REGRESSION_MEASURES
from .settings import format_label

_INFINITY_SENTINEL = 1e300  # replaces infinity, which NumPy cannot interpolate
TIE_TOLERANCE = 1e-9  # a smaller relative difference between two runs is rounding error


class Quartiles(NamedTuple):
    """The median and the quartiles: half of the runs lie between `low` and `high`."""

    median: float
    low: float
    high: float


def compute_quartiles(values: Any) -> Array:
    """Return the median, lower and upper quartile of `values` along axis 0. Inf sorts last."""
    clipped_values = np.fmax(
        np.fmin(np.asarray(values, float), _INFINITY_SENTINEL), -_INFINITY_SENTINEL
    )
    quantiles = np.quantile(clipped_values, [0.5, 0.25, 0.75], axis=0)
    is_infinite = np.abs(quantiles) > _INFINITY_SENTINEL / 100
    return np.where(is_infinite, np.copysign(np.inf, quantiles), quantiles)


TRAINING_MEASURES = ("epochs_to_goal", "time_to_goal", "epochs", "time", "train_error")
HELD_OUT_MEASURES = (
    *("val_error", "test_error", "test_wrong"),
    *REGRESSION_MEASURES,
    *CLASSIFICATION_MEASURES,
)
MEASURES = (*TRAINING_MEASURES, *HELD_OUT_MEASURES)
# Errors span orders of magnitude, so a pair of runs is compared by the log of their ratio.
LOG_RATIO_MEASURES = ("train_error", "val_error", "test_error", "test_rmse", "test_mae")


def get_loss_sign(measure: str) -> int:
    """Return the factor that makes lower values of `measure` better."""
    return -1 if measure in MAXIMIZED_MEASURES else 1


def get_run_value(run: Run, measure: str) -> float | None:
    """Return the value of `measure` for `run`, or None if it is undefined, like R² of one sample.

    A run that has no result gets the worst value, and is never excluded.
    """
    worst_score = WORST_SCORES.get(measure, math.inf)
    if run.outcome == "failed" or (measure.endswith("_to_goal") and not run.reached):
        return worst_score
    value = getattr(run, measure.removesuffix("_to_goal"))
    return worst_score if value is None and run.outcome == "diverged" else value


def _create_quartiles_property(measure: str) -> Any:
    return property(lambda summary: summary.get_quartiles(measure))


@dataclass(frozen=True, eq=False)
class Summary:
    """All the runs of one configuration. `settings` holds only the settings that vary."""

    settings: Settings
    runs: Sequence[Run]
    configuration: Configuration
    _quartiles: dict[str, Quartiles] = field(default_factory=dict, init=False)  # by measure

    epochs_to_goal = _create_quartiles_property("epochs_to_goal")
    time_to_goal = _create_quartiles_property("time_to_goal")
    epochs = _create_quartiles_property("epochs")
    time = _create_quartiles_property("time")
    train_error = _create_quartiles_property("train_error")
    val_error = _create_quartiles_property("val_error")
    test_error = _create_quartiles_property("test_error")
    test_wrong = _create_quartiles_property("test_wrong")
    test_rmse = _create_quartiles_property("test_rmse")
    test_mae = _create_quartiles_property("test_mae")
    test_r2 = _create_quartiles_property("test_r2")
    test_accuracy = _create_quartiles_property("test_accuracy")
    test_f1 = _create_quartiles_property("test_f1")
    test_auc = _create_quartiles_property("test_auc")

    @property
    def label(self) -> str:
        return format_label(self.settings)

    @property
    def goal(self) -> float:
        return self.configuration.net.trainParam.get("goal", 0.0)

    @property
    def success_rate(self) -> float:
        return self.count_outcome("reached") / len(self.runs)

    def count_outcome(self, outcome: str) -> int:
        return sum(run.outcome == outcome for run in self.runs)

    def get_values(self, measure: str) -> list[float]:
        """Return the defined values of `measure`, or only the worst value if none is defined."""
        values = (get_run_value(run, measure) for run in self.runs)
        return [x for x in values if x is not None] or [get_loss_sign(measure) * math.inf]

    def get_quartiles(self, measure: str) -> Quartiles:
        if measure not in self._quartiles:
            quartiles = compute_quartiles(self.get_values(measure))
            self._quartiles[measure] = Quartiles(*quartiles.tolist())
        return self._quartiles[measure]

    @property
    def statistic(self) -> Statistic:
        """Return the ranking statistic: the mean if there are folds, otherwise the median."""
        return "median" if self.runs[0].fold is None else "mean"

    def get_deviation(self, measure: str) -> float:
        """Return the sample standard deviation of `measure`; NaN if it is undefined."""
        values = np.array(self.get_values(measure), float)
        with np.errstate(over="ignore"):
            is_defined = len(values) > 1 and np.isfinite(values).all()
            return float(values.std(ddof=1)) if is_defined else math.nan

    def get_center(self, measure: str) -> float:
        """Return the mean or the median of `measure`, as selected by `statistic`."""
        if self.statistic == "mean":
            return float(np.mean(self.get_values(measure)))
        return self.get_quartiles(measure).median

    def get_interval(self, measure: str) -> Interval:
        """Return the 95% confidence interval of `measure`."""
        losses = list(self.get_losses_by_block(measure).values())
        values = get_loss_sign(measure) * np.array(losses, float)
        return compute_interval(values, self.get_overlap_ratio(measure))

    def get_overlap_ratio(self, measure: str) -> float:
        """Return the `overlap_ratio` for `inference`, or 0 if `measure` uses no resampled data."""
        train_count, val_count, test_count = np.sum([run.target_counts for run in self.runs], 0)
        if not (train_count and self.configuration.evaluation.is_resampled):
            return 0.0
        if measure == "val_error":
            return float(val_count / train_count)
        if measure.startswith("test") or self.runs[0].fold is not None:
            return float(test_count / (train_count + val_count))
        return 0.0

    def get_losses_by_block(self, measure: str) -> dict[tuple[int | None, int | None], float]:
        """Return `measure` for each seed and fold, signed so that lower values are better.

        Folds in time order are the same for every seed, so their seeds are averaged.
        """
        evaluation = self.configuration.evaluation
        pools_seeds = evaluation.fold_count and evaluation.splitter.is_time_ordered
        blocks: dict[tuple[int | None, int | None], list[float]] = {}
        for run in self.runs:
            if (value := get_run_value(run, measure)) is not None:
                blocks.setdefault((None if pools_seeds else run.seed, run.fold), []).append(value)
        return {block: get_loss_sign(measure) * sum(x) / len(x) for block, x in blocks.items()}

    def compute_advantages(self, other: Summary, measure: str) -> Array:
        """Return each run's improvement in `measure` over the paired run of `other`.

        Paired runs have the same seed and fold. The improvement is a log ratio for
        `LOG_RATIO_MEASURES`, and otherwise a difference. Where both values are infinite, training
        error decides the sign of a minimal difference.
        """
        losses, other_losses = (row.get_losses_by_block(measure) for row in (self, other))
        errors, other_errors = (row.get_losses_by_block("train_error") for row in (self, other))

        def subtract(a: float, b: float) -> float:
            if math.isclose(a, b, rel_tol=TIE_TOLERANCE):
                return 0.0
            if measure not in LOG_RATIO_MEASURES:
                return a - b
            return math.log(a) - math.log(b) if min(a, b) > 0 else math.copysign(math.inf, a - b)

        return np.array(
            [
                np.sign(subtract(other_errors[block], errors[block])) * sys.float_info.min
                if loss == other_losses[block] == math.inf
                else subtract(other_losses[block], loss)
                for block, loss in losses.items()
                if block in other_losses
            ]
        )

    def get_sort_key(self, measure: str) -> tuple[float, float, float]:
        """Return the median or mean of `measure`, then training error and success rate for ties."""
        return (
            get_loss_sign(measure) * self.get_center(measure),
            self.train_error.median,
            -self.success_rate,
        )

    def get_median_run(self, measure: str) -> Run:
        """Return the run with the median value of `measure`."""
        values = [get_run_value(run, measure) for run in self.runs]
        order = np.argsort(np.array(values, float), kind="stable")
        return self.runs[order[(len(order) - values.count(None) - 1) // 2]]

    def against(self, other: Summary, measure: str) -> SignTestResult:
        """Compare this configuration with `other` on `measure`, pairing the runs by seed.

        Parameters
        ----------
        other : Summary
            The other configuration.
        measure : str
            A measure such as 'test_error'. Where both values are infinite, training error decides.

        Returns
        -------
        SignTestResult
            `wins`, `losses` and `p_value`.
        """
        advantages = self.compute_advantages(other, measure)
        return SignTestResult(int(np.sum(advantages > 0)), int(np.sum(advantages < 0)))

    @cached_property
    def curve(self) -> tuple[Array, Array]:
        """Return the epochs up to the median final epoch, and the error quartiles at each epoch.

        A run that has stopped keeps its last error, and a diverged run counts as infinite.
        """
        runs = [run for run in self.runs if len(run.curve)]
        if not runs:
            return np.empty(0), np.empty((3, 0))
        last_epoch = math.ceil(np.median([run.epochs for run in runs]))
        epochs = np.minimum(
            CURVE_SAMPLE_EPOCHS[: np.searchsorted(CURVE_SAMPLE_EPOCHS, last_epoch) + 1], last_epoch
        )
        errors = np.empty((len(runs), len(epochs)))
        for row, run in zip(errors, runs, strict=True):
            run_epochs = np.minimum(CURVE_SAMPLE_EPOCHS[: len(run.curve)], run.epochs)
            final_error = math.inf if run.outcome == "diverged" else None
            row[:] = np.interp(epochs, run_epochs, run.curve, right=final_error)
        return epochs, compute_quartiles(errors)

    def __repr__(self) -> str:
        return f"<{self.label}: {len(self.runs)} runs>"


def describe_untrained_runs(summaries: Sequence[Summary]) -> str:
    """Describe the runs in `summaries` that kept their initial weights, or return ''."""
    labels_by_reason: dict[str, list[str]] = {}
    for summary in summaries:
        for run in summary.runs:
            if run.untrained_reason:
                labels_by_reason.setdefault(run.untrained_reason, []).append(summary.label)
    if not labels_by_reason:
        return ""
    untrained_count = sum(map(len, labels_by_reason.values()))
    run_count = sum(len(summary.runs) for summary in summaries)
    sentences = [f"{untrained_count} of {run_count} runs ended with their initial weights."]
    for reason, labels in labels_by_reason.items():
        first_label, *other_labels = dict.fromkeys(labels)
        names = (
            f"{first_label} and {len(other_labels)} more"
            if len(other_labels) > 2
            else "; ".join([first_label, *other_labels])
        )
        sentences.append(f"Cause for {names} ({len(labels)} of them): {reason}.")
    return " ".join(sentences)


class SignTestResult(NamedTuple):
    """The result of a sign test: the win and loss counts of one configuration against another."""

    wins: int
    losses: int

    @property
    def p_value(self) -> float:
        """Return the p-value of the two-sided sign test."""
        from scipy.special import bdtr

        return min(1.0, 2 * float(bdtr(min(self), self.wins + self.losses, 0.5)))
