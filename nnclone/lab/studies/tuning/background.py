"""The lab report's sections on the problem, the starting script and the method."""

import io
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from nnclone.data.random.streams import use_local_stream
from nnclone.lab.documents.markup import escape_markup
from nnclone.lab.documents.translation import (
    join_items,
    join_sentences,
    translate,
    translate_figure,
)
from nnclone.network.functions.performance import crossentropy, mse
from nnclone.network.model.network import Network
from nnclone.network.model.parameters import create_default_parameters
from nnclone.plots.diagram import view
from nnclone.training.train import train

from .assignment import Assignment
from .context import ReportContext
from .figures import plot_learning_curve, plot_test_results, simulate_test_set
from .problems import (
    VALIDATION_SAMPLE_COUNT,
    CosineProblem,
    FunctionProblem,
    Problem,
    Scaling,
    TableProblem,
)
from .scripts import SHOW_INTERVAL, create_scripts
from .wording import format_ratio, format_value

MAX_LISTED_COLUMN_COUNT = 30


def add_problem_section(context: ReportContext) -> None:
    handout, assignment = context.handout, context.assignment
    net, problem = assignment.create_script_network(), assignment.problem
    handout.add_section(translate("The problem and the network"))
    if isinstance(problem, TableProblem):
        handout.add_prose(_describe_table(problem))
    else:
        handout.add_prose(translate("A network is to learn this function:"))
        handout.add_equation(
            rf"t = {problem.expression.format_tex()}, \qquad {_format_tex_number(problem.low)} "
            rf"\le x \le {_format_tex_number(problem.high)}"
        )
        handout.add_prose(_describe_sampling(problem, assignment.settings["samples"]))
    handout.add_prose(
        translate(
            "The network has the layer sizes {sizes}, and {count} weights and biases in all.",
            sizes=f"{net.inputs[1].size}-{net.layers[1].size}-{net.layers[2].size}",
            count=net.numWeightElements,
        )
    )
    net.name = translate("The script's network")
    handout.add_figure(
        translate_figure(view(net)), translate("IW holds the weights $w$, and LW the weights $v$.")
    )


def _format_tex_number(value: float) -> str:
    mantissa, _, exponent = f"{value:.5g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def _describe_sampling(problem: FunctionProblem, sample_count: int) -> str:
    data: Any = problem.create_data(sample_count)
    if isinstance(problem, CosineProblem):
        p, p2 = data.training[0], data.test[0]
        return translate(
            "It is trained on {count} evenly spaced samples, with the input $p = x$ from {first} "
            "to {last}. It is then tested at {test_count} points, of which {shared_count} are "
            "training samples too and {outside_count} outside their range.",
            count=len(p),
            first=f"{p[0]:.4f}",
            last=f"{p[-1]:.4f}",
            test_count=len(p2),
            shared_count=np.isclose(p[:, None], p2).sum(),
            outside_count=np.sum(p2 < p[0]),
        )
    sentences = [
        translate("It is trained on {count} samples at random positions.", count=sample_count)
        if problem.variant
        else translate("It is trained on {count} evenly spaced samples.", count=sample_count),
        translate(
            "Another {validation_count} samples are the validation set, which chooses the "
            "settings, and {test_count} are the test set, which only measures the result.",
            validation_count=VALIDATION_SAMPLE_COUNT,
            test_count=problem.test_sample_count,
        ),
    ]
    if problem.noise:
        sentences.append(
            translate(
                "The training and validation targets have Gaussian noise of standard deviation "
                "{noise}; the test targets have none.",
                noise=f"{problem.noise:g}",
            )
        )
    sentences.append(
        translate("The network's input $p$ is $x$.")
        if problem.input_scaling == Scaling()
        else translate("The network's input $p$ is $x$, scaled to about [-1, 1].")
    )
    if problem.target_scaling != Scaling():
        sentences.append(
            translate("The targets are scaled to about [-1, 1], and errors are in that unit.")
        )
    return join_sentences(*sentences)


def get_default_max_fail() -> int:
    return int(create_default_parameters("training", "traingd").max_fail)


def _describe_table(problem: TableProblem) -> str:
    inputs = [name for column in problem.schema.inputs for name in column.list_row_names()]
    if (unlisted_count := len(inputs) - MAX_LISTED_COLUMN_COUNT) > 1:
        inputs[MAX_LISTED_COLUMN_COUNT:] = [translate("{count} more", count=unlisted_count)]
    sentences = [
        translate(
            "From {count} samples in {file}, a network is to predict {targets}. Its inputs are "
            "{inputs}.",
            count=problem.p.shape[1],
            file=escape_markup(problem.source_name),
            targets=escape_markup(join_items([column.name for column in problem.schema.targets])),
            inputs=escape_markup(", ".join(inputs)),
        )
    ]
    if problem.class_labels:
        counts = zip(problem.class_labels, problem.t.sum(axis=1), strict=True)
        sentences.append(
            translate(
                "The classes, with their numbers of samples, are {classes}. Each has one output, "
                "whose target is 1 for its samples and 0 for the others.",
                classes=escape_markup(join_items([f"{label} ({n:.0f})" for label, n in counts])),
            )
        )
    else:
        sentences.append(
            translate("The targets are scaled to about [-1, 1], and errors are in that unit.")
        )
    return join_sentences(
        *sentences,
        translate(
            "Each run splits the samples at random: 70% to train, 15% to validate and 15% to test. "
            "Training stops early after {count} epochs without a new minimum of the validation "
            "error, and keeps the weights of that minimum.",
            count=get_default_max_fail(),
        ),
        translate(
            "The file `{name}` holds the samples as numbers: the inputs in the order above, and "
            "then the targets.",
            name=problem.csv_name,
        ),
    )


def run_script(assignment: Assignment, epoch_factor: int = 1) -> tuple[Network, list[str]]:
    """Train as the starting script of `assignment` does. Return the network and output lines."""
    problem, settings = assignment.problem, assignment.settings
    p, t = problem.create_data(settings.get("samples", 0)).training
    with use_local_stream(problem.initial_seed), redirect_stdout(io.StringIO()) as stdout:
        # The data division continues the random stream.
        net = assignment.create_network(settings | {"epochs": settings["epochs"] * epoch_factor})
        net.trainParam.showWindow = False
        net.trainParam.show = SHOW_INTERVAL if isinstance(problem, FunctionProblem) else np.nan
        net = train(net, p, t)
    return net, stdout.getvalue().strip().splitlines()


def compute_test_error(problem: Problem, net: Network) -> float:
    compute_error = crossentropy if problem.error_name == "crossentropy" else mse
    return float(compute_error(net, *simulate_test_set(problem, net)[1:]))


def get_test_results_caption(problem: Problem) -> str:
    if problem.error_name == "crossentropy":
        return translate("Confusion matrix of the test samples.")
    return translate("The fit, and the errors on the test samples.")


def add_script_section(context: ReportContext) -> None:
    handout, assignment, problem = context.handout, context.assignment, context.assignment.problem
    handout.add_section(translate("The starting script"))
    context.add_scripts(*create_scripts(assignment))
    context.add_task(
        translate(
            "Run the script. Plot its learning curve and its results on the test samples, and "
            "describe how well it learns."
        )
    )
    if context.experiments:
        net, lines = run_script(assignment)
        handout.add_output("\n".join([*lines[:3], "...", *lines[-3:]] if len(lines) > 7 else lines))
        handout.add_prose(_describe_script_run(problem, net))
    context.add_result_figure(
        lambda _: plot_learning_curve(net.tr, problem.error_name),
        translate("The script's learning curve."),
    )
    context.add_result_figure(
        lambda _: plot_test_results(problem, net),
        join_sentences(translate("The script's run."), get_test_results_caption(problem)),
    )
    context.add_answer_space(3)


def _describe_script_run(problem: Problem, net: Network) -> str:
    tr = net.tr
    sentences = [
        translate(
            "The training error is {first} at the start, {middle} after {middle_epoch} epochs, and "
            "{last} when training stops after {last_epoch}.",
            first=format_value(tr.perf[0]),
            middle=format_value(tr.perf[tr.num_epochs // 2]),
            middle_epoch=tr.num_epochs // 2,
            last=format_value(tr.perf[-1]),
            last_epoch=tr.num_epochs,
        )
    ]
    if tr.goal > 0:
        ratio = format_ratio(tr.perf[-1], tr.goal)
        sentences.append(translate("That is {ratio} times the goal.", ratio=ratio))
    if len(tr.get("gradient", ())):
        sentences.append(
            translate(
                "The gradient's length goes from {first} to {last}.",
                first=format_value(tr.gradient[0]),
                last=format_value(tr.gradient[-1]),
            )
        )
    error = format_value(compute_test_error(problem, net))
    return join_sentences(*sentences, translate("The test error is {error}.", error=error))
