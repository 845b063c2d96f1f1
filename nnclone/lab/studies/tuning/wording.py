"""The report's translated names of steps and measures, and its statements of a verdict."""

import math
from collections.abc import Iterator, Sequence

from nnclone.lab.comparison.statistics import Summary
from nnclone.lab.comparison.tables import FORMATTERS
from nnclone.lab.comparison.verdict import HIGH_ERROR_RATIO, MIN_RELATIVE_DIFFERENCE, Verdict
from nnclone.lab.comparison.verdict_text import MAX_LISTED_COUNT, format_p_value
from nnclone.lab.documents.translation import (
    join_items,
    join_sentences,
    mark_translatable,
    translate,
)

STEP_TITLES = {
    "transferFcn": mark_translatable("Transfer function"),
    "trainFcn": mark_translatable("Training function"),
    "goal": mark_translatable("Goal"),
    "lr": mark_translatable("Learning rate"),
    "mc": mark_translatable("Momentum"),
    "hidden": mark_translatable("Hidden neurons"),
    "samples": mark_translatable("Training samples"),
}
# Keyed by the measure, or for an error by the measure and the performance function.
MEASURE_TITLES = {
    "epochs": mark_translatable("Epochs"),
    "time": mark_translatable("Time"),
    "epochs_to_goal": mark_translatable("Epochs to goal"),
    "time_to_goal": mark_translatable("Time to goal"),
    "test_wrong": mark_translatable("Test samples misclassified"),
    "train_error mse": mark_translatable("Training mse"),
    "val_error mse": mark_translatable("Validation mse"),
    "test_error mse": mark_translatable("Test mse"),
    "train_error crossentropy": mark_translatable("Training crossentropy"),
    "val_error crossentropy": mark_translatable("Validation crossentropy"),
    "test_error crossentropy": mark_translatable("Test crossentropy"),
}


def get_step_title(name: str) -> str:
    return translate(STEP_TITLES[name])


def get_measure_title(measure: str, error_name: str) -> str:
    return translate(MEASURE_TITLES.get(measure) or MEASURE_TITLES[f"{measure} {error_name}"])


def get_measure_name(measure: str, row: Summary) -> str:
    """Return the title of `measure` as it is written within a sentence."""
    return get_measure_title(measure, row.configuration.evaluation.error_name).lower()


def format_value(value: float, measure: str = "test_error") -> str:
    return FORMATTERS[measure](value) if math.isfinite(value) else "∞"


def format_median(row: Summary, measure: str) -> str:
    return format_value(row.get_quartiles(measure).median, measure)


def format_ratio(numerator: float, denominator: float) -> str:
    """Format `numerator` / `denominator` to two digits, or as a dash if it is undefined."""
    ratio = numerator / denominator if denominator else math.nan
    if not math.isfinite(ratio):
        return "–"
    rounded_ratio = float(f"{ratio:.2g}")
    return f"{rounded_ratio:,.0f}" if 10 <= rounded_ratio < 1e6 else f"{rounded_ratio:#.2g}"


def format_name(row: Summary) -> str:
    return f"`({row.label})`" if len(row.settings) > 1 else f"`{row.label}`"


def join_names(rows: Sequence[Summary]) -> str:
    names = list(map(format_name, rows[:MAX_LISTED_COUNT]))
    if len(rows) > len(names):
        names.append(translate("{count} more", count=len(rows) - len(names)))
    return join_items(names)


def _describe_evidence(verdict: Verdict) -> Iterator[str]:
    """Yield a sentence for the first paired test and each other rule that decided `verdict`."""
    pair = verdict.pairs[0]
    if verdict.has_too_few_runs:
        yield translate(
            "There are too few runs to test: a significant difference among these settings needs "
            "at least {count} seeds.",
            count=verdict.min_pair_count,
        )
    else:
        yield translate(
            "Of {count} paired runs the first wins {wins} and loses {losses} ({p_value}).",
            count=pair.pair_count,
            wins=pair.wins,
            losses=pair.losses,
            p_value=format_p_value(pair.adjusted_p_value),
        )
    if verdict.omnibus and verdict.is_tied_by_bonferroni:
        yield translate(
            "Friedman's test of all settings gives {p_value}, so Bonferroni's stricter correction "
            "decides.",
            p_value=format_p_value(verdict.omnibus.p_value),
        )
    if rows := [x.other for x in verdict.pairs if x.has_no_result and not x.is_significant]:
        yield translate(
            "Every run of {names} diverged or failed, which counts as worse without a test.",
            names=join_names(rows),
        )


def describe_verdict(verdict: Verdict) -> str:
    """Describe the winner or tied group of `verdict`, the evidence and the leader's test error."""
    leader, measure = verdict.leader, verdict.measure
    if not verdict.pairs:
        return translate("No setting is best: most runs diverged, failed or did not train.")
    pair = verdict.pairs[0]
    ranking = translate(
        "By median {measure}, {first} ({first_value}) ranks first and {second} ({second_value}) "
        "second.",
        measure=get_measure_name(measure, leader),
        first=format_name(leader),
        first_value=format_median(leader, measure),
        second=format_name(pair.other),
        second_value=format_median(pair.other, measure),
    )
    sentences = [ranking, *_describe_evidence(verdict)]
    if verdict.winner is None and verdict.has_too_few_runs:
        outcome = translate("**There is no clear winner.**")
    elif verdict.winner is None:
        outcome = translate(
            "**There is no clear winner**; the tied group is {names}.",
            names=join_names(verdict.tied),
        )
    else:
        outcome = translate("**The clear winner** is {name}.", name=format_name(leader))
    sentences.append(outcome)
    if (rows := verdict.high_error_ties) and not verdict.has_too_few_runs:
        sentences.append(
            translate(
                "The error of {names} is over {ratio} times the first's, but the runs are too few "
                "or too variable to confirm that.",
                names=join_names(rows),
                ratio=HIGH_ERROR_RATIO,
            )
        )
    if verdict.winner and verdict.is_negligible:
        sentences.append(
            translate("Its lead is less than {limit}.", limit=f"{MIN_RELATIVE_DIFFERENCE:.0%}")
        )
    if measure == "val_error":
        sentences.append(
            translate(
                "The median {measure} of {name} is {value}.",
                measure=get_measure_name("test_error", leader),
                name=format_name(leader),
                value=format_median(leader, "test_error"),
            )
        )
    return join_sentences(*sentences)
