"""The lab report's section on the method: the run loop, the ranking and the significance tests."""

from nnclone.lab.comparison.runs import DIVERGENCE_RATIO
from nnclone.lab.comparison.verdict import MIN_FAILURE_COUNT
from nnclone.lab.documents.translation import join_sentences, translate

from .assignment import Assignment
from .context import ReportContext
from .problems import TableProblem
from .scripts import create_run_loops


def add_method_section(context: ReportContext) -> None:
    handout, assignment = context.handout, context.assignment
    handout.add_section(translate("Method"))
    handout.add_prose(
        translate(
            "One run says little, because the initial weights are random. So every setting is "
            "trained from {count} seeds. Each step changes one variable at the top of the script, "
            "and keeps the first-ranked value for all later steps.",
            count=assignment.seed_count,
        )
    )
    handout.add_prose(_describe_run_loop(assignment))
    context.add_scripts(*create_run_loops(assignment))
    handout.add_list(
        [
            translate(
                "**Tables** give the median, with the quartiles in brackets: half of the runs lie "
                "between those. A run whose error grows {ratio} times has diverged, and has an "
                "infinite error (∞). No run is excluded. In the answers, the rows that win or tie "
                "for first place are in bold.",
                ratio=f"{DIVERGENCE_RATIO:g}",
            ),
            translate(
                "**Figures** show the median learning curve in a band between the quartiles, up to "
                "the epoch at which half of the runs have stopped. Beside it each run is a dot, "
                "the bar spans the quartiles, and the ring is the median."
            ),
            join_sentences(
                _describe_ranking(assignment),
                translate("Of two equal medians, the one with the lower training error is first."),
            ),
            translate(
                "**A clear winner** is significantly better than every other setting, at the 5% "
                "level: {test} compares it with each of them, seed by seed, with Holm's "
                "correction. If Friedman's test finds no difference among all the settings, a "
                "difference must also pass Bonferroni's correction for all possible pairs. A "
                "setting whose runs all diverge is worse without a test, from {count} runs "
                "upwards. A *tie* means that the tests cannot separate two settings, not that they "
                "are equally good.",
                test=translate("the corrected resampled t-test")
                if isinstance(assignment.problem, TableProblem)
                else translate("Wilcoxon's signed-rank test"),
                count=MIN_FAILURE_COUNT,
            ),
            translate(
                "**The final network** is the run of the final settings that has the median test "
                "error. Of two middle runs, it is the better one."
            ),
            translate(
                "**Times** depend on the computer. With nnclone, all other numbers repeat. In "
                "MATLAB, rounding errors can grow during a run and change its result."
            ),
        ]
    )


def _describe_run_loop(assignment: Assignment) -> str:
    sentences = [
        translate(
            "Append this loop to the script. It prints one row of a table: `quartiles` holds the "
            "medians, the lower quartiles and the upper quartiles, in the order of the table's "
            "columns. Each is a mean of sorted results, which interpolates between two runs. "
            "`curves` holds the learning curves."
        )
    ]
    if "transferFcn" in assignment.search_space:
        sentences.append(
            translate(
                "The initial weights are always drawn for `{name}`, so that for one seed all "
                "networks of the same size start from the same weights.",
                name=assignment.settings["transferFcn"],
            )
        )
    if any(map(assignment.ranks_by_speed, assignment.search_space)):
        sentences.append(
            translate(
                "Set `to_goal` to false for a table that has the epochs, not the epochs to the "
                "goal."
            )
        )
    return join_sentences(*sentences)


def _describe_ranking(assignment: Assignment) -> str:
    if assignment.problem.has_validation_set:
        return translate(
            "**The ranking** is by the median validation error. The test error is reported, but "
            "chooses nothing."
        )
    return translate(
        "**The ranking** is by the median epochs to the goal (∞ for a run that misses it) in the "
        "tables that have that column. The other tables are ranked by the median test error, "
        "because there the speed of training cannot compare the settings."
    )
