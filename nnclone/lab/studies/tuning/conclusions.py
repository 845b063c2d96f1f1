"""The lab report's summary, generated from the verdicts and medians of the steps."""

from nnclone.lab.comparison.settings import format_label, format_setting
from nnclone.lab.comparison.statistics import Summary
from nnclone.lab.documents.translation import join_items, join_sentences, translate

from .assignment import DESCENT_SETTINGS, list_descent_settings
from .background import compute_test_error, get_test_results_caption
from .context import ReportContext
from .experiments import Experiments, Step
from .figures import plot_test_results
from .steps import list_error_measures
from .wording import (
    format_median,
    format_name,
    format_value,
    get_measure_name,
    get_measure_title,
    get_step_title,
)


def add_conclusions_section(context: ReportContext) -> None:
    handout, assignment, experiments = context.handout, context.assignment, context.experiments
    handout.add_section(translate("What the runs show"))
    context.add_task(
        translate(
            "Summarize the steps in the table. Say which changes improved the result, and compare "
            "your final settings with the script's."
        )
    )
    measures = list_error_measures(assignment.problem)
    header = [
        *(
            translate("Step"),
            translate("Script"),
            translate("Ranks first"),
            translate("Trained by"),
        ),
        *(get_measure_title(measure, assignment.problem.error_name) for measure in measures),
    ]
    rows = []
    for name in assignment.search_space:
        cells = [get_step_title(name), format_setting(assignment.settings[name])]
        if experiments:
            cells += _summarize_step(experiments.steps[name], name, measures)
        rows.append(cells + [""] * (len(header) - len(cells)))
    handout.add_table(header, rows, translate("Each step's first-ranked value, with its medians."))
    if experiments:
        error = compute_test_error(assignment.problem, context.final_network)
        final_run = translate(
            "**The final network** has the seed {seed}, and a {measure} of {value}.",
            seed=experiments.final_summary.get_median_run("test_error").seed,
            measure=get_measure_name("test_error", experiments.final_summary),
            value=format_value(error),
        )
        handout.add_list([*_list_findings(experiments), final_run])
    context.add_answer_space(5)
    context.add_result_figure(
        lambda _: plot_test_results(assignment.problem, context.final_network),
        join_sentences(
            translate("The final network."),
            get_test_results_caption(assignment.problem),
        ),
    )


def _summarize_step(step: Step, name: str, measures: list[str]) -> list[str]:
    return [
        format_setting(step.leader.settings[name]),
        step.leader.configuration.net.trainFcn,
        *(format_median(step.leader, measure) for measure in measures),
    ]


def _describe_runs(row: Summary) -> str:
    sentences = [
        translate(
            "The median {measure} is {value}, after {epochs} epochs.",
            measure=get_measure_name("test_error", row),
            value=format_median(row, "test_error"),
            epochs=format_median(row, "epochs"),
        )
    ]
    if row.configuration.evaluation.error_name == "crossentropy":
        rate = format_median(row, "test_wrong")
        sentences.append(translate("{rate} of the test samples are misclassified.", rate=rate))
    if row.goal > 0:
        sentences.append(
            translate(
                "The goal is met in {count} of {total} runs.",
                count=row.count_outcome("reached"),
                total=len(row.runs),
            )
        )
    return join_sentences(*sentences)


def _list_findings(experiments: Experiments) -> list[str]:
    assignment, settings = experiments.assignment, experiments.best_settings
    unused_fields = {*DESCENT_SETTINGS} - {*list_descent_settings(settings["trainFcn"])}
    final_label = format_label({k: x for k, x in settings.items() if k not in unused_fields})
    findings = [
        join_sentences(
            translate("**The script's settings.**"),
            _describe_runs(experiments.steps["script"].leader),
        ),
        join_sentences(
            translate("**The final settings** are `{settings}`.", settings=final_label),
            _describe_runs(experiments.final_summary),
        ),
    ]
    unimproved_titles: list[str] = []
    untested_titles: list[str] = []
    boundary_titles: list[str] = []
    for name, values in assignment.search_space.items():
        step, title = experiments.steps[name], get_step_title(name)
        script_row = step.get_summary(assignment.settings[name])
        if script_row in step.verdict.tied:
            is_untested = step.verdict.has_too_few_runs and script_row is not step.leader
            (untested_titles if is_untested else unimproved_titles).append(title.lower())
            continue
        findings.append(
            translate(
                "{title}: {name} is significantly better than the script's {script}, with a median "
                "{measure} of {value} against {script_value}.",
                title=title,
                name=format_name(step.leader),
                script=format_name(script_row),
                measure=get_measure_name(step.measure, script_row),
                value=format_median(step.leader, step.measure),
                script_value=format_median(script_row, step.measure),
            )
        )
        if step.selected_row is not step.leader:
            findings[-1] = join_sentences(
                findings[-1], translate("It was not kept, because it makes the network linear.")
            )
        lowest_value = 1 if name == "hidden" else 0  # the minimum valid value
        is_boundary = step.leader.settings[name] in {values[0], values[-1]} - {lowest_value}
        if is_boundary and not name.endswith("Fcn"):
            boundary_titles.append(title.lower())
    if unimproved_titles:
        findings.append(
            translate(
                "No significant gain over the script's value was found for the {titles}.",
                titles=join_items(unimproved_titles),
            )
        )
    if untested_titles:
        findings.append(
            translate(
                "There were too few seeds to test the gain for the {titles}.",
                titles=join_items(untested_titles),
            )
        )
    if boundary_titles:
        findings.append(
            translate(
                "For the {titles}, the first-ranked value is at an end of the range that was "
                "tried, so a better one may lie beyond it.",
                titles=join_items(boundary_titles),
            )
        )
    return findings
