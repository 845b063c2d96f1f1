"""Tests of the verdict's statistics against SciPy and closed forms, and of its error rate."""

import functools
import math

import numpy as np
import pytest
from scipy import stats

import nnclone as nn
from nnclone.lab.comparison.conclusions import add_comparison_table
from nnclone.lab.comparison.configurations import create_configurations
from nnclone.lab.comparison.inference import (
    adjust_p_values,
    compute_interval,
    compute_paired_p_value,
    run_omnibus_test,
)
from nnclone.lab.comparison.result import Comparison
from nnclone.lab.comparison.runs import Run
from nnclone.lab.documents.document import Handout

X = np.linspace(-3, 3, 60)


@functools.cache
def get_configurations(count, folds):
    net = nn.fitnet()
    net.divideFcn = "dividerand" if folds else ""
    return create_configurations(net, X, X, {"hidden": range(1, count + 1)}, None, folds=folds)


def create_result(errors, folds=None):
    """Return a comparison with the validation errors `errors`, one row per configuration."""
    return Comparison(
        [
            Run(
                configuration.settings,
                k // (folds or 1),
                "finished",
                "",
                val_error=error,
                fold=k % folds if folds else None,
                target_counts=(80, 20, 25),
                configuration=configuration,
            )
            for configuration, row in zip(
                get_configurations(len(errors), folds), np.asarray(errors).tolist(), strict=True
            )
            for k, error in enumerate(row)
        ]
    )


def test_paired_tests_match_scipy():
    differences = np.random.default_rng(0).normal(0.4, 1, 20)
    expected = stats.wilcoxon(differences).pvalue
    assert compute_paired_p_value(differences, 0) == pytest.approx(expected)
    statistic = stats.ttest_1samp(differences, 0).statistic / math.sqrt(1 + 20 * 0.25)
    p_value = compute_paired_p_value(differences, 0.25)
    assert p_value == pytest.approx(2 * stats.t.sf(abs(statistic), 19))
    boundary = differences - compute_interval(differences, 0.25).low
    assert compute_paired_p_value(boundary, 0.25) == pytest.approx(0.05)
    interval = stats.quantile_test(differences).confidence_interval()
    assert compute_interval(differences, 0)[:3] == (np.median(differences), *interval)


def test_omnibus_test_equals_analysis_of_variance_on_ranks():
    losses = np.random.default_rng(1).integers(0, 5, (4, 12)) + np.arange(4)[:, None] // 2
    ranks = stats.rankdata(losses, axis=0)
    means = ranks.mean(axis=1, keepdims=True)
    expected = (12 * np.sum((means - 2.5) ** 2) / 3) / (np.sum((ranks - means) ** 2) / 33)
    assert run_omnibus_test(losses, 0).statistic == pytest.approx(expected)
    assert run_omnibus_test(losses, 0.25).statistic == pytest.approx(expected / 4)


def test_holm_correction_matches_worked_example():
    adjusted = adjust_p_values(np.array([0.01, 0.04, 0.03, 0.005]))
    assert adjusted == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_verdict_requires_majority_of_paired_wins():
    first = [1, 2, 3, 4, 4.1, 4.2, 7.5, 8.5, 9.5, 10.5]
    second = [0.9, 1.9, 2.9, 5, 5.5, 6, 7, 8, 9, 10]
    result = create_result([first, second])
    verdict = result.verdict()
    assert (verdict.winner, verdict.pairs[0].losses, len(verdict.tied)) == (None, 7, 2)
    assert result.describe().startswith("There is no clear winner. The tied group is hidden=1, h")


@pytest.mark.parametrize("folds", [None, 5])
@pytest.mark.parametrize("leader_count", [1, 2])
@pytest.mark.parametrize("row_count", [3, 16])
def test_verdict_separates_errors_of_different_magnitudes(folds, leader_count, row_count):
    errors = np.random.default_rng(2).lognormal(0, 1, (row_count, 20))
    errors[:leader_count] *= 1e-5
    errors[-1, 0] = math.inf if row_count == 3 else 1
    verdict = create_result(errors, folds).verdict()
    assert {row.settings["hidden"] for row in verdict.tied} == {1, leader_count}
    assert (verdict.winner is not None) == (leader_count == 1)


@pytest.mark.parametrize("row_count", [2, 4])
def test_verdict_has_low_false_positive_rate(row_count):
    generator = np.random.default_rng(3)
    verdicts = [
        create_result(generator.lognormal(size=(row_count, 20))).verdict() for _ in range(300)
    ]
    assert np.mean([len(verdict.tied) < row_count for verdict in verdicts]) <= 0.07


def create_single_input_design(row_index):
    def design_network(p, t):
        return nn.newlind(p * (np.arange(2) == row_index)[:, None], t)

    return design_network


def test_corrected_test_limits_false_winners():
    """Check that the corrected test rarely declares a winner between equally useful inputs.

    Every winner is a false positive; an uncorrected test declares many.
    """
    generator = np.random.default_rng(4)
    vary = {"net": [create_single_input_design(0), create_single_input_design(1)]}
    corrected, uncorrected = [], []
    for _ in range(40):
        p = generator.normal(size=(2, 50))
        t = p.sum(axis=0) + generator.normal(size=50)
        result = nn.compare(nn.fitnet(), p, t, vary, 6, folds=5, workers=1)
        corrected.append(result.verdict().winner is not None)
        uncorrected.append(
            stats.wilcoxon(*(x.get_values("val_error") for x in result.table())).pvalue < 0.05
        )
    assert sum(corrected) <= 3 and sum(uncorrected) >= 12


def test_verdict_declares_winner_only_for_different_networks():
    net = nn.fitnet(4)
    net.trainParam.epochs = 30
    result = nn.compare(
        net, X, np.sin(X), {"transferFcn": ["purelin", "tansig"]}, 2, folds=5, baseline=True
    )
    assert result.verdict().winner.label == "tansig"
    assert "significantly better than that of linear regression" in result.describe()
    identical = nn.compare(net, X, np.sin(X), {"net": [net, net, net]}, 8)
    assert len(identical.verdict().tied) == 3
    assert {run.outcome for run in result.runs} == {"finished"}


def test_configuration_that_always_diverges_is_not_tied():
    net = nn.fitnet(2, "traingd")
    net.divideFcn, net.trainParam.epochs = "", 20
    result = nn.compare(net, X, np.sin(X), {"lr": [0.1, 0.1001, 1e3]}, 1, folds=4)
    assert 1e3 not in [row.settings["lr"] for row in result.verdict().tied]
    assert result.describe().endswith("so this result is optimistic.")


def test_table_has_enough_digits_to_distinguish_rows():
    table = create_result([[3104.21], [3104.26], [2900]]).table()
    assert [row[-1] for row in table.cells] == ["3104.2", "3104.3", "2900.0"]


def test_omnibus_matches_scipy_with_tied_losses():
    losses = np.random.default_rng(0).integers(0, 3, (4, 15)).astype(float)
    chi_square = stats.friedmanchisquare(*losses).statistic
    expected = 14 * chi_square / (15 * 3 - chi_square)
    actual = run_omnibus_test(losses, 0)
    assert actual.statistic == pytest.approx(expected)
    assert actual.p_value == pytest.approx(stats.f.sf(expected, 3, 42))


@pytest.mark.parametrize("row_count", [2, 3, 42])
def test_min_pair_count_is_smallest_significant_seed_count(row_count):
    errors = np.random.default_rng(0).uniform(1, 2, (row_count, 12))
    errors *= 3.0 ** np.arange(row_count)[:, None]
    seed_count = create_result(errors).verdict().min_pair_count
    sufficient, insufficient = (create_result(errors[:, :n]) for n in (seed_count, seed_count - 1))
    assert sufficient.verdict().winner and "too few" not in sufficient.describe()
    assert len(insufficient.verdict().tied) == row_count
    assert f"at least {seed_count} of each" in insufficient.describe()


def test_single_seed_reports_no_p_value():
    text = nn.compare(nn.fitnet(), X, np.sin(X), {"hidden": [1, 2]}, 1, baseline=True).describe()
    assert text.count("too few runs to test") == 2 and "p =" not in text


def test_configuration_that_always_raises_is_not_tied():
    def design_network(p, t):
        raise NameError("undefined")

    result = nn.compare(nn.fitnet(), X, np.sin(X), {"net": [nn.fitnet(2), design_network]}, 2)
    assert result.verdict().winner
    assert "Every run of design_network diverged or failed" in result.describe()


def test_description_names_bonferroni_rule_and_high_error_ties():
    factors = np.array([20, 0.5, 20, 0.5, 20, 0.5, 20])
    errors = np.array([np.ones(7), np.linspace(1.1, 1.2, 7), factors, 1.1 * np.roll(factors, 1)])
    result = create_result(errors)
    assert result.verdict().pairs[0].is_significant and len(result.verdict().tied) == 4
    assert "Bonferroni" in result.describe()
    assert "hidden=3, hidden=4 is over 10 times the first's" in result.describe()


def test_strip_plot_marks_mean_of_folds_and_bounds_outlier():
    errors = [[1e-15, 1, 1, 2, 16], [1, 2, 3, 4, 5]]
    (ax,) = create_result(errors, folds=5).plot("val_error").axes
    circles = [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "o"]
    assert circles == pytest.approx([4, 3]) and ax.get_xlim()[0] > 1e-3


def test_page_table_highlights_tied_group():
    errors = np.random.default_rng(2).lognormal(0, 1, (3, 20)) * [[1], [1e5], [1]]
    page = Handout("Title")
    add_comparison_table(page, create_result(errors), "Caption.")
    assert page.document.blocks[0].highlighted_rows == {0, 2}


def test_summary_without_goal_omits_goal_measures():
    assert "to_goal" not in create_result([[1, 2], [3, 4]]).table().to_csv()
