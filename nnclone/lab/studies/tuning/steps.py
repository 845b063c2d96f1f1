"""The lab report's section for each step: introduction, task, figure and table."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure

from nnclone.lab.comparison.settings import format_label, format_setting
from nnclone.lab.comparison.statistics import Summary
from nnclone.lab.comparison.tables import NO_VALUE
from nnclone.lab.documents.translation import (
    join_items,
    join_sentences,
    mark_translatable,
    translate,
    translate_figure,
)

from .assignment import MOMENTUM_FUNCTION, Assignment
from .context import ReportContext
from .experiments import LINEAR_FUNCTION, Experiments, Step
from .figures import draw_placeholder, plot_fits
from .findings import describe_divergence, describe_function_choice, describe_step
from .problems import FunctionProblem, Problem
from .wording import (
    describe_verdict,
    format_median,
    format_name,
    format_value,
    get_measure_title,
    get_step_title,
)

STEP_INTRODUCTIONS = {
    "transferFcn": mark_translatable(
        "The hidden neurons' transfer function gives the shapes from which the output is built: "
        "S-curves from -1 to 1 (`tansig`) or from 0 to 1 (`logsig`), or straight lines (`purelin`)."
    ),
    "trainFcn": mark_translatable(
        "Gradient descent and `trainrp` use the gradient alone; the other functions also draw on "
        "the curvature of the error. Epochs differ in cost, so time matters as well."
    ),
    "goal": mark_translatable(
        "The goal changes no step. It only says where on the learning curve to stop, so each seed "
        "follows one curve, cut short at different points. A goal of 0 sets no such limit."
    ),
    "lr": mark_translatable(
        "Small steps are slow; large ones overshoot a valley's floor and climb its far side."
    ),
    "mc": mark_translatable(
        "Momentum averages recent gradients, which damps a zigzag across a valley. But the first "
        "step is not averaged, and momentum repeats it: in all, it moves the weights by "
        "$-\\alpha g / (1 - m)$. With $m$ near 1, that can overshoot."
    ),
    "hidden": mark_translatable(
        "Too few neurons cannot bend into the target's shape: they underfit. Too many can pass "
        "through every training sample and still stray between them: they overfit."
    ),
    "samples": mark_translatable(
        "More training samples leave smaller intervals in which the network can stray. The test "
        "samples stay the same."
    ),
}


def add_step_sections(context: ReportContext) -> None:
    search_space = context.assignment.search_space
    for name in search_space:
        _add_step_section(context, name)
        if isinstance(context.assignment.problem, FunctionProblem):
            if name == "transferFcn":
                _add_separate_initialization(context)
            elif name in ("hidden", "samples"):
                _add_extreme_fits(context, context.assignment.problem, name)
        if name == "mc" and context.assignment.has_grid:
            _add_grid_section(context)
        if [name] == context.assignment.descent_steps[-1:]:
            _add_function_choice(context)


def _add_step_section(context: ReportContext, name: str) -> None:
    title, values = get_step_title(name), context.assignment.search_space[name]
    context.handout.add_section(title)
    context.handout.add_prose(translate(STEP_INTRODUCTIONS[name]))
    context.add_task(
        translate(
            "Train with each value of `{name}`: {values}. Plot the learning curves, complete the "
            "table, and explain the result.",
            name=name,
            values=", ".join(map(format_setting, values)),
        ),
        _describe_selection_rule(context.assignment, name),
    )
    context.add_findings(
        lambda x: translate(
            "Held fixed: `{settings}`.", settings=format_label(x.steps[name].fixed_settings)
        )
    )
    context.add_result_figure(
        lambda x: _plot_step(x.steps[name], name),
        translate(
            "{title}: {count} runs of each setting.",
            title=title,
            count=context.assignment.seed_count,
        ),
    )
    _add_step_table(context, name, name, translate("{title}: median [quartiles].", title=title))
    context.add_findings(
        lambda x: join_sentences(
            describe_verdict(x.steps[name].verdict), describe_divergence(x.steps[name])
        )
    )
    context.add_findings(lambda x: describe_step(x, name))
    context.add_answer_space(3)


def _needs_fallback_function(assignment: Assignment) -> bool:
    return not all(map(assignment.can_tune_descent, assignment.list_training_functions()))


def _describe_selection_rule(assignment: Assignment, name: str) -> str:
    """Describe the selection rule of the step `name`, or return '' if it uses the default rule."""
    if name == "transferFcn" and LINEAR_FUNCTION in assignment.search_space[name]:
        return translate(
            "Do not keep `purelin`, even if it ranks first: it makes the whole network linear, so "
            "the later steps would show nothing about hidden neurons."
        )
    if [name] == assignment.descent_steps[:1] and _needs_fallback_function(assignment):
        functions = filter(assignment.can_tune_descent, assignment.list_training_functions())
        return translate(
            "Of the training functions here, only {names} can be tuned in {settings}. If you have "
            "kept another one, set `trainFcn` to `{fallback}` for now.",
            names=join_items([f"`{x}`" for x in functions]),
            settings=join_items([f"`{x}`" for x in assignment.descent_steps]),
            fallback=MOMENTUM_FUNCTION,
        )
    return ""


def _plot_step(step: Step, name: str) -> Figure:
    shows_time = name == "trainFcn" and step.measure == "epochs_to_goal"
    return translate_figure(
        step.result.plot("curves", "time_to_goal" if shows_time else step.measure)
    )


def list_error_measures(problem: Problem) -> list[str]:
    """Return the names of the validation and test measures of `problem`."""
    return [
        *(["val_error"] if problem.has_validation_set else []),
        "test_error",
        *(["test_wrong"] if problem.error_name == "crossentropy" else []),
    ]


def _format_quartiles(row: Summary, measure: str) -> str:
    median, low, high = (format_value(x, measure) for x in row.get_quartiles(measure))
    return median if low == high else f"{median}\n[{low}, {high}]"


def _add_step_table(context: ReportContext, step_name: str, name: str, caption: str) -> None:
    """Add the table of the step `step_name`, which varies the setting `name`."""
    problem, values = context.assignment.problem, context.assignment.search_space[name]
    step = context.experiments and context.experiments.steps[step_name]
    rows: Sequence[Summary] = step.result.summaries if step else []
    suffix = "_to_goal" if context.assignment.ranks_by_speed(name) else ""
    measures = [f"epochs{suffix}", f"time{suffix}", "train_error", *list_error_measures(problem)]
    columns = {name: list(map(format_setting, values))}
    if name == "goal" or context.assignment.settings["goal"] > 0:
        columns[translate("Goal reached")] = [
            f"{row.count_outcome('reached')}/{len(row.runs)}" if row.goal > 0 else NO_VALUE
            for row in rows
        ] or [""] * len(values)
    for measure in measures:
        cells = [_format_quartiles(row, measure) for row in rows] or [""] * len(values)
        columns[get_measure_title(measure, problem.error_name)] = cells
    tied_rows = step.verdict.tied if step and step.verdict.pairs else ()
    context.table_numbers[step_name] = context.handout.add_table(
        list(columns),
        zip(*columns.values(), strict=True),
        caption,
        [k for k, row in enumerate(rows) if row in tied_rows],
    )


def _add_separate_initialization(context: ReportContext) -> None:
    context.handout.add_prose(
        translate(
            "Those runs share initial weights that `newff` scaled for `{name}`, which may favour "
            "it. For the next table, replace the name `{name}` in the loop by the variable "
            "`transferFcn`, which scales them for each function. Then undo that: the study goes on "
            "from the first table.",
            name=context.assignment.settings["transferFcn"],
        )
    )
    caption = translate("Each transfer function from its own initial weights.")
    _add_step_table(context, "separate initialization", "transferFcn", caption)
    context.add_findings(lambda x: describe_verdict(x.steps["separate initialization"].verdict))


def _add_extreme_fits(context: ReportContext, problem: FunctionProblem, name: str) -> None:
    """Add a figure of the fits for the first, the last and one intermediate value of `name`."""
    overfit_index = -1 if name == "hidden" else 0

    def describe_penalty(experiments: Experiments) -> str:
        if not (step := experiments.steps.get(f"{name}, no penalty")):
            return ""
        rows = [x.result.summaries[overfit_index] for x in (step, experiments.steps[name])]
        return translate(
            "`trainbr` penalises weights that the samples do not call for, and may take very few "
            "samples for mere noise. `trainlm` has no such penalty. With {name} its training mse "
            "is {train[0]} and its test mse {test[0]}, against {train[1]} and {test[1]}.",
            name=format_name(rows[0]),
            train=[format_median(row, "train_error") for row in rows],
            test=[format_median(row, "test_error") for row in rows],
        )

    def plot_median_runs(experiments: Experiments) -> Figure:
        step = experiments.steps[name]
        rows = step.result.summaries
        middle_row = step.leader if step.leader in rows[1:-1] else rows[len(rows) // 2]
        plotted_rows = {row.label: row for row in (rows[0], middle_row, rows[-1])}
        if unregularized_step := experiments.steps.get(f"{name}, no penalty"):
            row = unregularized_step.result.summaries[overfit_index]
            plotted_rows[f"{row.label}, trainlm"] = row
        nets = {
            title: row.get_median_run("test_error").reproduce()
            for title, row in plotted_rows.items()
            if math.isfinite(row.test_error.median)
        }
        return plot_fits(problem, nets) if nets else draw_placeholder(translate("diverged"))

    context.add_findings(describe_penalty)
    context.add_result_figure(
        plot_median_runs, translate("The run with the median test error, for some of the settings.")
    )


def _add_grid_section(context: ReportContext) -> None:
    def describe_grid(experiments: Experiments) -> str:
        grid = experiments.steps["grid"]
        stepwise_row = grid.get_summary(
            *(experiments.steps[x].leader.settings[x] for x in ("lr", "mc"))
        )
        if not grid.verdict.pairs:
            return describe_verdict(grid.verdict)
        if stepwise_row is grid.leader:
            outcome = translate("Tuning one at a time found the first-ranked pair too.")
        else:
            message = (
                mark_translatable("Tuning one at a time gave {name} ({value}), in the tied group.")
                if stepwise_row in grid.verdict.tied
                else mark_translatable(
                    "Tuning one at a time gave {name} ({value}), which is significantly worse."
                )
            )
            value = format_median(stepwise_row, grid.measure)
            outcome = translate(message, name=format_name(stepwise_row), value=value)
        return join_sentences(describe_verdict(grid.verdict), outcome)

    context.handout.add_section(translate("Both at once"), level=2)
    context.handout.add_prose(
        translate("Changing one thing at a time can miss settings that only work together.")
    )
    context.add_task(
        translate(
            "Train with every pair of `lr` and `mc`, and draw a heat map. Then go back to the "
            "values that you had kept."
        )
    )
    context.add_result_figure(
        lambda x: translate_figure(x.steps["grid"].result.plot("heatmap")),
        translate("Every pair of `lr` and `mc`. The first-ranked is in bold."),
    )
    context.add_findings(describe_grid)


def _add_function_choice(context: ReportContext) -> None:
    assignment = context.assignment
    if _needs_fallback_function(assignment):
        measure = get_measure_title(
            assignment.generalization_measure, assignment.problem.error_name
        )
        context.handout.add_prose(
            translate(
                "If you changed to `{fallback}`, keep it only if its median {measure} is now lower "
                "than that of your earlier settings. Otherwise go back to those.",
                fallback=MOMENTUM_FUNCTION,
                measure=measure.lower(),
            )
        )
        context.add_findings(describe_function_choice)
