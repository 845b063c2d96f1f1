"""The lab report's observations on each step, which supplement the verdict."""

import math

import numpy as np

from nnclone.engine import stopping
from nnclone.lab.comparison.runs import Run
from nnclone.lab.comparison.statistics import Summary
from nnclone.lab.documents.translation import (
    join_items,
    join_sentences,
    mark_translatable,
    translate,
)
from nnclone.training.stop_reasons import STOP_MESSAGES

from .assignment import Assignment
from .background import get_default_max_fail
from .experiments import LINEAR_FUNCTION, Experiments, Step
from .problems import FunctionProblem
from .wording import (
    format_median,
    format_name,
    format_ratio,
    format_value,
    get_measure_name,
    join_names,
)


def describe_divergence(step: Step) -> str:
    sentences = []
    for outcome, message in (
        ("diverged", mark_translatable("Runs that diverged: {counts}.")),
        ("failed", mark_translatable("Runs that ended with an error: {counts}.")),
    ):
        if counts := [
            f"{format_name(row)} {count}/{len(row.runs)}"
            for row in step.result.summaries
            if (count := row.count_outcome(outcome))
        ]:
            sentences.append(translate(message, counts=join_items(counts)))
    return join_sentences(*sentences)


def describe_step(experiments: Experiments, name: str) -> str:
    step, assignment = experiments.steps[name], experiments.assignment
    rows = step.result.summaries
    if name == "trainFcn":
        if assignment.ranks_by_speed(name) and step.measure != "epochs_to_goal":
            return ""  # every median time to the goal is infinite
        return _describe_speed(step)
    if name in ("goal", "hidden", "samples"):
        return join_sentences(*map(_describe_generalization, (rows[0], rows[-1])))
    if name == "transferFcn":
        return _describe_linear_network(step, assignment)
    script_row = step.get_summary(assignment.settings[name])
    comparison = translate("The first-ranked value is the script's own.")
    if script_row is not step.leader:
        comparison = translate(
            "The median {measure} of {name} is {value}.",
            measure=get_measure_name(step.measure, script_row),
            name=translate("the script's {name}", name=format_name(script_row)),
            value=format_median(script_row, step.measure),
        )
    return join_sentences(comparison, _describe_early_stops(step))


def _describe_linear_network(step: Step, assignment: Assignment) -> str:
    if step.selected_row is not step.leader:
        return translate(
            "A network without a nonlinear hidden layer ranks first under these training settings. "
            "The study goes on with {name}, the first-ranked nonlinear function.",
            name=format_name(step.selected_row),
        )
    problem = assignment.problem
    if (
        isinstance(problem, FunctionProblem)
        and LINEAR_FUNCTION in assignment.search_space["transferFcn"]
    ):
        p, t = problem.create_data(assignment.settings["samples"]).training
        return translate(
            "Even with a safe learning rate, linear layers can only make a straight line, and the "
            "best one has a training mse of {error}.",
            error=format_value(np.mean((t - np.polyval(np.polyfit(p, t, 1), p)) ** 2)),
        )
    return ""


def _describe_early_stops(step: Step) -> str:
    """Describe the rows of `step` in which most runs stop early within ``2 * max_fail`` epochs."""
    max_fail = get_default_max_fail()

    def is_early_stop(run: Run) -> bool:
        return run.stop == STOP_MESSAGES[stopping.VALIDATION] and run.epochs <= 2 * max_fail

    rows = [x for x in step.result.summaries if 2 * sum(map(is_early_stop, x.runs)) > len(x.runs)]
    if not rows:
        return ""
    return translate(
        "With {names}, the validation stop ends most runs within {epoch_count} epochs. That "
        "usually means an overshoot: the error rises after the first steps, and has no new "
        "minimum within {count} epochs.",
        names=join_names(rows),
        epoch_count=2 * max_fail,
        count=max_fail,
    )


def _describe_speed(step: Step) -> str:
    rows = step.result.summaries
    if step.measure != "epochs_to_goal":
        rows = sorted(rows, key=lambda row: row.time.median)
        return translate(
            "The median run takes from {shortest} with {first} to {longest} with {last}.",
            shortest=format_median(rows[0], "time"),
            first=format_name(rows[0]),
            longest=format_median(rows[-1], "time"),
            last=format_name(rows[-1]),
        )
    fastest_row = step.result.best("time_to_goal")
    summary = translate(
        "The least median time to the goal is {time}, with {name}. Of the {count} functions, "
        "{reliable_count} met the goal from every seed.",
        time=format_median(fastest_row, "time_to_goal"),
        name=format_name(fastest_row),
        count=len(rows),
        reliable_count=sum(row.success_rate == 1 for row in rows),
    )
    if unreliable_rows := [row for row in rows if row.success_rate < 0.5]:
        missed_goal_text = translate(
            "In most runs {names} missed it.", names=join_names(unreliable_rows)
        )
        return join_sentences(summary, missed_goal_text)
    return summary


def _describe_generalization(row: Summary) -> str:
    if not math.isfinite(row.train_error.median):
        return ""
    return translate(
        "With {name}, the median training error is {train_error}, and the test error is {ratio} "
        "times that.",
        name=format_name(row),
        train_error=format_median(row, "train_error"),
        ratio=format_ratio(row.test_error.median, row.train_error.median),
    )


def describe_function_choice(experiments: Experiments) -> str:
    if not (rows := experiments.function_candidates):
        return ""
    measure = experiments.assignment.generalization_measure
    return translate(
        "The tuned `{names[1]}` has a median {measure} of {values[1]}, against {values[0]} for "
        "`{names[0]}`, so the study goes on with `{choice}`.",
        names=[row.configuration.net.trainFcn for row in rows],
        measure=get_measure_name(measure, rows[0]),
        values=[format_median(row, measure) for row in rows],
        choice=experiments.best_settings["trainFcn"],
    )
