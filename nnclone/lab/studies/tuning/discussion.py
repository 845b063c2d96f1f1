"""The lab report's questions, and their worked answers."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nnclone.lab.comparison.settings import format_setting
from nnclone.lab.documents.markdown import add_labeled_markdown
from nnclone.lab.documents.markup import escape_markup
from nnclone.lab.documents.translation import join_sentences, translate
from nnclone.network.simulation.sim import sim

from .background import compute_test_error, run_script
from .context import ReportContext
from .figures import count_confusions, simulate_test_set
from .problems import FunctionProblem, TableProblem
from .wording import format_median, format_name, format_value

EPOCH_FACTOR = 10
ANSWER_LINE_COUNT = 6

type BuiltinQuestion = tuple[str, Callable[[ReportContext], str]]  # its text, and its answer


def add_discussion_section(context: ReportContext) -> None:
    handout, assignment = context.handout, context.assignment
    builtin_questions = list(_list_questions(context)) if assignment.has_builtin_questions else []
    if builtin_questions or assignment.questions:
        handout.add_section(translate("Discussion"))
    answer_label = translate("**Answer.**")
    for number, (question, compute_answer) in enumerate(builtin_questions, 1):
        handout.add_prose(join_sentences(_format_question_label(number), question))
        if context.experiments:
            handout.add_prose(join_sentences(answer_label, compute_answer(context)))
        context.add_answer_space(ANSWER_LINE_COUNT)
    for number, (question, answer) in enumerate(assignment.questions, len(builtin_questions) + 1):
        add_labeled_markdown(handout, _format_question_label(number), question)
        if context.experiments and answer:
            add_labeled_markdown(handout, answer_label, answer)
        context.add_answer_space(ANSWER_LINE_COUNT)


def _format_question_label(number: int) -> str:
    return translate("**Question {number}.**", number=number)


def _list_questions(context: ReportContext) -> Iterator[BuiltinQuestion]:
    problem, search_space = context.assignment.problem, context.assignment.search_space
    yield (
        translate(
            "Explain the shape of the script's learning curve from the update rule. Would ten "
            "times the epochs be a good remedy?"
        ),
        _answer_epochs,
    )
    if "transferFcn" in search_space:
        yield (
            translate(
                "Show that $\\mathrm{tansig}(n) = 2\\,\\mathrm{logsig}(2n) - 1$. The two networks "
                "can then make exactly the same outputs. Why do they still train differently?"
            ),
            lambda _: translate(
                "$2/(1 + e^{-2n}) - 1 = (1 - e^{-2n})/(1 + e^{-2n}) = \\tanh n$. The weights "
                "absorb the factors and the offset, but the gradient changes: at $n = 0$ the "
                "derivative of `tansig` is 1 and that of `logsig` is 1/4, and the outputs of "
                "`logsig` are not centred on 0. One learning rate thus gives different steps."
            ),
        )
    if "trainFcn" in search_space:
        yield (
            translate(
                "How do the time and the memory for one epoch grow with the number of weights $W$, "
                "for gradient descent and for `trainlm`? Which function would you try for 100,000 "
                "weights?"
            ),
            lambda _: translate(
                "Gradient descent needs time in proportion to $QW$, and memory in proportion to "
                "$W$. `trainlm` forms and solves a system of $W$ equations, which takes time "
                "$QW^2 + W^3$ and memory $W^2$: 80 GB for 100,000 weights. `trainscg` and "
                "`trainrp` grow as gradient descent does, so try those."
            ),
        )
    if context.assignment.has_grid:
        yield (
            translate(
                "From the heat map, state a rule for choosing `lr` and `mc` together. How would "
                "you tell from one learning curve that `lr` is too large, or too small?"
            ),
            _answer_grid,
        )
    if isinstance(problem, FunctionProblem):
        yield (
            translate(
                "How low should the training error be, if the targets have noise of standard "
                "deviation {noise}? What does that imply for the goal and the hidden size?",
                noise=f"{_get_noise(problem):g}",
            ),
            _answer_noise,
        )
        yield (
            translate(
                "Where along $p$ is the final network's test error largest? What does the network "
                "give at $p = {input}$, outside the range of the samples, and why?",
                input=f"{_get_outside_input(problem):g}",
            ),
            _answer_extrapolation,
        )
    elif problem.class_labels:
        yield (
            translate(
                "Which classes does the final network confuse most? How does it compare with "
                "always predicting the largest class?"
            ),
            _answer_confusion,
        )
    else:
        yield (
            translate(
                "Convert the final network's test error to a root mean squared error (RMSE) in the "
                "target's own unit. How does it compare with always predicting the mean?"
            ),
            _answer_units,
        )
    yield (
        translate(
            "Why is an error that chose the settings too optimistic? Which samples should choose, "
            "and which should measure the result?"
        ),
        _answer_selection_bias,
    )
    yield (
        translate(
            "Choose two settings with similar results. What might you have concluded from one run "
            "of each?"
        ),
        _answer_single_run,
    )


def _answer_epochs(context: ReportContext) -> str:
    assignment = context.assignment
    nets = [run_script(assignment, factor)[0] for factor in (1, EPOCH_FACTOR)]
    explanation = translate(
        "A step of gradient descent is proportional to the gradient, so the error falls quickly "
        "where the surface is steep, and slowly along a flat valley."
    )
    is_gradient_descent = assignment.settings["trainFcn"].startswith("traingd")
    errors = [compute_test_error(assignment.problem, net) for net in nets]
    final_summary = context.get_experiments().final_summary
    result = translate(
        "With ten times the limit, training stops after {epochs[1]} epochs instead of {epochs[0]}, "
        "and the test error is {errors[1]} instead of {errors[0]}. For comparison, the final "
        "settings have a median of {final_error} after {final_epochs} epochs.",
        epochs=[net.tr.num_epochs for net in nets],
        errors=list(map(format_value, errors)),
        final_error=format_median(final_summary, "test_error"),
        final_epochs=format_median(final_summary, "epochs"),
    )
    if nets[0].tr.num_epochs == nets[1].tr.num_epochs:
        conclusion = translate("The limit does not end this run, so raising it changes nothing.")
    elif not errors[1] < errors[0]:
        conclusion = translate("So more epochs do not help this run.")
    elif errors[1] > final_summary.test_error.median:
        conclusion = translate("So more epochs help, but less than the final settings do.")
    else:
        conclusion = translate(
            "So in this run more epochs are a remedy, if there is time for them."
        )
    return join_sentences(explanation if is_gradient_descent else "", result, conclusion)


def _answer_grid(context: ReportContext) -> str:
    grid, momentum_values = (
        context.get_experiments().steps["grid"],
        context.assignment.search_space["mc"],
    )
    sentences, best_rates = [], []
    for mc in momentum_values:
        rows = [row for row in grid.result.ranking(grid.measure) if row.settings["mc"] == mc]
        if math.isfinite(rows[0].get_center(grid.measure)):
            best_rates.append(rows[0].settings["lr"])
            sentences.append(
                translate(
                    "With `mc={mc}` the first-ranked rate is {lr} ({value}).",
                    mc=format_setting(mc),
                    lr=format_setting(best_rates[-1]),
                    value=format_median(rows[0], grid.measure),
                )
            )
        if rates := sorted(row.settings["lr"] for row in rows if row.count_outcome("diverged")):
            sentences.append(
                translate(
                    "With `mc={mc}` the lowest rate at which a run diverges is {lr}.",
                    mc=format_setting(mc),
                    lr=format_setting(rates[0]),
                )
            )
    return join_sentences(
        *sentences,
        _describe_rate_trend(best_rates),
        translate(
            "With too large a rate the curve oscillates or rises; with too small a rate it is "
            "smooth, and still falling at the end."
        ),
    )


def _describe_rate_trend(best_rates: list[float]) -> str:
    """Describe the trend of `best_rates`, the best learning rates in order of increasing `mc`."""
    if len(best_rates) < 2:
        return translate("Too few pairs have a result to give a rule.")
    if len(set(best_rates)) == 1:
        return translate("So here the best rate does not depend on `mc`: tune each by itself.")
    if best_rates == sorted(best_rates):
        return translate(
            "So here a larger `mc` goes with a larger rate: momentum damps the oscillation that "
            "limits the rate."
        )
    if best_rates == sorted(best_rates, reverse=True):
        return translate(
            "So here a larger `mc` needs a smaller rate: momentum repeats the first step, and "
            "prolongs any overshoot."
        )
    return translate(
        "So here the best rate has no single trend: momentum damps a zigzag, but it also prolongs "
        "an overshoot. Choose `mc` first, and then tune the rate for it."
    )


def _get_noise(problem: FunctionProblem) -> float:
    """Return the noise level of `problem` in target units, or an example level if it has none."""
    return problem.noise or 0.05 * problem.target_scaling.divisor


def _answer_noise(context: ReportContext) -> str:
    problem: Any = context.assignment.problem
    variance = (_get_noise(problem) / problem.target_scaling.divisor) ** 2
    answer = translate(
        "The true function itself has an expected mse of {variance}, the variance of the noise. A "
        "training error far below that means that the network has learnt the noise. So the goal "
        "should be near the variance, and the hidden layer no larger than is needed to reach it.",
        variance=format_value(variance),
    )
    if not problem.noise:
        return answer
    error = format_median(context.get_experiments().final_summary, "train_error")
    return join_sentences(
        answer, translate("The final settings' median training error is {error}.", error=error)
    )


def _get_outside_input(problem: FunctionProblem) -> float:
    low, high = problem.input_range
    return float(f"{high + (high - low) / 2:.6g}")


def _answer_extrapolation(context: ReportContext) -> str:
    problem: Any = context.assignment.problem
    p, t, y = simulate_test_set(problem, context.final_network)
    worst_index, outside_input = np.abs(t - y).argmax(), _get_outside_input(problem)
    x = outside_input * problem.input_scaling.divisor + problem.input_scaling.offset
    target = float(problem.target_scaling.apply(problem.expression.evaluate(np.array(x))))
    return translate(
        "The largest test error is {error}, at $p = {position}$. At $p = {input}$ the network "
        "gives {output}, and the function {target}. No sample constrains the network there, so it "
        "cannot be trusted to extrapolate.",
        error=format_value(abs(t - y)[worst_index]),
        position=f"{p[worst_index]:.3g}",
        input=f"{outside_input:g}",
        output=format_value(np.ravel(sim(context.final_network, [outside_input]))[0]),
        target=format_value(target) if math.isfinite(target) else translate("is undefined"),
    )


def _answer_confusion(context: ReportContext) -> str:
    problem: Any = context.assignment.problem
    counts = count_confusions(problem, context.final_network)
    errors = counts - np.diag(np.diag(counts))
    true_index, predicted_index = np.unravel_index(errors.argmax(), errors.shape)
    largest_class = problem.t.sum(axis=1).argmax()
    comparison = translate(
        "The network misclassifies {count} of {total} test samples; always predicting {label} "
        "would misclassify {baseline_count}.",
        count=int(errors.sum()),
        total=int(counts.sum()),
        label=escape_markup(problem.class_labels[largest_class]),
        baseline_count=int(counts.sum() - counts[largest_class].sum()),
    )
    if not errors.any():
        return comparison
    most_common = translate(
        "The most common error is to take {true} for {predicted} (count: {count}).",
        true=escape_markup(problem.class_labels[true_index]),
        predicted=escape_markup(problem.class_labels[predicted_index]),
        count=int(errors.max()),
    )
    return join_sentences(comparison, most_common)


def _answer_units(context: ReportContext) -> str:
    problem = context.assignment.problem
    assert isinstance(problem, TableProblem)
    _, t, y = simulate_test_set(problem, context.final_network)
    means = problem.create_data().training[1][:, context.final_network.tr.trainInd].mean(axis=1)
    sentences = [
        translate(
            "The targets were scaled to [-1, 1], so multiply the root of the mse by half of the "
            "target's range."
        )
    ]
    for index, column in enumerate(problem.schema.targets):
        # Rounded as printed, so that a reader's calculation gives the same digits.
        error, baseline_error, half_range = (
            float(format_value(x).replace("∞", "inf"))
            for x in (
                np.mean((t[index] - y[index]) ** 2),
                np.mean((t[index] - means[index]) ** 2),
                problem.target_half_ranges[index],
            )
        )
        sentences.append(
            translate(
                "For {target}, half of the range is {half_range}. The final network's test mse is "
                "{error}, so its RMSE is {rmse}. The mean of the training samples has a test mse "
                "of {baseline_error}, and an RMSE of {baseline_rmse}.",
                target=escape_markup(column.name),
                half_range=format_value(half_range),
                error=format_value(error),
                rmse=format_value(math.sqrt(error) * half_range),
                baseline_error=format_value(baseline_error),
                baseline_rmse=format_value(math.sqrt(baseline_error) * half_range),
            )
        )
    return join_sentences(*sentences)


def _answer_selection_bias(context: ReportContext) -> str:
    answer = translate(
        "The least of several errors is partly least by chance, so it underestimates the error on "
        "new samples. A validation set should choose, and a separate test set should measure."
    )
    if not context.assignment.problem.has_validation_set:
        return join_sentences(
            answer,
            translate(
                "Here the test points chose some of the settings, and some of them are training "
                "samples too, so the final test error is optimistic."
            ),
        )
    if isinstance(context.assignment.problem, TableProblem):
        return join_sentences(
            answer,
            translate(
                "Here each run splits the same table again, so one run's test samples validate "
                "other runs. A test set that is held out from all runs would be stricter."
            ),
        )
    return answer


def _answer_single_run(context: ReportContext) -> str:
    steps = context.get_experiments().steps
    candidates = [
        (name, pair) for name in context.table_numbers for pair in steps[name].verdict.pairs[:1]
    ]
    if not candidates:
        return translate("No setting is best: most runs diverged, failed or did not train.")
    name, pair = max(candidates, key=lambda candidate: candidate[1].losses)
    return translate(
        "In Table {table}, {first} ranks above {second}. One run of each would have shown the "
        "opposite for {count} of the {total} seeds.",
        table=context.table_numbers[name],
        first=format_name(steps[name].leader),
        second=format_name(pair.other),
        count=pair.losses,
        total=pair.pair_count,
    )
