"""Formatting of a comparison's verdict as English text."""

import math
from collections.abc import Callable, Sequence

from .inference import SIGNIFICANCE_LEVEL, get_min_pair_count
from .statistics import Summary
from .tables import create_formatter, get_measure_title
from .verdict import HIGH_ERROR_RATIO, MIN_RELATIVE_DIFFERENCE, Verdict

MAX_LISTED_COUNT = 8  # the maximum number of configurations that one sentence names
TIED_GROUP_LEGEND = "Bold: the first-ranked, and any not significantly worse."


def format_p_value(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def _create_table_formatter(verdict: Verdict, measure: str) -> Callable[[float], str]:
    """Return the formatter of the table's column for `measure`, so that the digits agree."""
    others = [pair.other for pair in (*verdict.pairs, verdict.baseline_test) if pair]
    return create_formatter([verdict.leader, *others], measure)


def describe_verdict(verdict: Verdict, format_name: Callable[[str], str] = str) -> str:
    """Describe the winner or the tied group of `verdict`, with the statistical evidence."""
    measure, leader = verdict.measure, verdict.leader
    if verdict.status == "no_result":
        return "No configuration has a result in enough of its runs, so none is best."
    if verdict.status == "untrained":
        return (
            f"None is best: most runs of {format_name(leader.label)}, which ranks first, did not "
            "train."
        )
    criterion = f"{leader.statistic} {_get_measure_name(measure, verdict)}"
    format_value = _create_table_formatter(verdict, measure)
    if verdict.status == "single":
        return f"The {criterion} is {format_value(leader.get_center(measure))}."
    first, second = (
        f"{format_name(row.label)} ({format_value(row.get_center(measure))})"
        for row in (leader, verdict.pairs[0].other)
    )
    if verdict.winner:
        sentences = [f"By {criterion}, the best is {first}, and then {second}."]
    else:
        tied_names = _join_labels(verdict.tied, format_name)
        sentences = [
            f"There is no clear winner. The tied group is {tied_names}.",
            f"By {criterion}, {first} ranks first and {second} second.",
        ]
    sentences += [_describe_tests(verdict), *_describe_deciding_rules(verdict, format_name)]
    if verdict.winner and verdict.is_negligible:
        sentences.append(
            f"The {leader.statistic}s differ by less than {MIN_RELATIVE_DIFFERENCE:.0%}."
        )
    return " ".join(sentences)


def _join_labels(rows: Sequence[Summary], format_name: Callable[[str], str]) -> str:
    names = [format_name(row.label) for row in rows[:MAX_LISTED_COUNT]]
    if unlisted_count := len(rows) - len(names):
        names.append(f"{unlisted_count} more")
    return ("; " if len(rows[0].settings) > 1 else ", ").join(names)


def _describe_deciding_rules(verdict: Verdict, format_name: Callable[[str], str]) -> list[str]:
    """Return a sentence for each rule, other than the first paired test, that decided `verdict`."""
    sentences = []
    if rows := [x.other for x in verdict.pairs if x.has_no_result and not x.is_significant]:
        sentences.append(
            f"Every run of {_join_labels(rows, format_name)} diverged or failed, which counts as "
            "worse without a test."
        )
    if verdict.is_tied_by_bonferroni:
        sentences.append(
            "Since that test is not significant, each pair must also pass Bonferroni's correction "
            "over all possible pairs."
        )
    if (rows := verdict.high_error_ties) and not verdict.has_too_few_runs:
        sentences.append(
            f"The error of {_join_labels(rows, format_name)} is over {HIGH_ERROR_RATIO} times "
            "the first's, but the runs are too few or too variable to confirm that."
        )
    return sentences


def _describe_tests(verdict: Verdict) -> str:
    pair = verdict.pairs[0]
    if verdict.has_too_few_runs:
        return (
            f"There are too few runs to test: a significant difference needs at least "
            f"{verdict.min_pair_count} of each configuration, not {pair.pair_count}. "
            "Use more seeds."
        )
    test_name = "corrected resampled t-test" if verdict.overlap_ratio else "Wilcoxon test"
    if len(verdict.pairs) > 1:
        test_name += " with Holm's correction"
    text = (
        f"Of {pair.pair_count} pairs the first wins {pair.wins} and loses {pair.losses} "
        f"({test_name}, {format_p_value(pair.adjusted_p_value)})."
    )
    if verdict.omnibus is None:
        return text
    return (
        f"{text} The Friedman test of all {len(verdict.pairs) + 1} gives "
        f"{format_p_value(verdict.omnibus.p_value)}."
    )


def _get_measure_name(measure: str, verdict: Verdict) -> str:
    title = get_measure_title(measure, verdict.leader)
    return title[0].lower() + title[1:]


def describe_test_result(verdict: Verdict) -> str:
    """Describe the test-set result of the leader of `verdict`.

    The text includes the confidence interval and a comparison with the baseline.
    """
    leader, measure, pair = verdict.leader, verdict.test_measure, verdict.baseline_test
    if verdict.status in ("no_result", "untrained") or not math.isfinite(
        leader.get_center(measure)
    ):
        return ""
    format_value = _create_table_formatter(verdict, measure)
    estimate, low, high, statistic = leader.get_interval(measure)
    text = f"The {statistic} {_get_measure_name(measure, verdict)} of {leader.label} is "
    text += format_value(estimate)
    if math.isfinite(high - low):
        high = min(high, 1.0) if measure == "test_accuracy" else high
        text += f" (95% confidence interval {format_value(max(low, 0.0))} to {format_value(high)})"
    sentences = [f"{text}."]
    if pair:
        relation = "not significantly different from"
        if pair.p_value < SIGNIFICANCE_LEVEL:
            relation = f"significantly {'better' if pair.advantage.estimate > 0 else 'worse'} than"
        label, value = pair.other.label, format_value(pair.other.get_interval(measure).estimate)
        sentences.append(
            f"That of {label} is {value}; there are too few runs to test the difference."
            if pair.pair_count < get_min_pair_count(1, leader.get_overlap_ratio(measure))
            else f"It is {relation} that of {label} ({value}, {format_p_value(pair.p_value)})."
        )
    if verdict.pairs and verdict.measure.startswith("test"):
        sentences.append("The test samples also made the choice, so this result is optimistic.")
    return " ".join(sentences)
