"""MNIST digit classification: the update rules of bpback1 and bpback2, as settings of `trainc`.

Both networks have one hidden layer of sigmoids, and update after every sample, in file order.
"""

import os
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import Array, format_shape, to_matrix
from nnclone.core.suggestions import resolve_function_name
from nnclone.core.validation import require_integer
from nnclone.data.random.functions import randn
from nnclone.io.idx import find_mnist, read_idx
from nnclone.network.constructors.feedforward import build_network
from nnclone.network.functions.performance import perform
from nnclone.network.model.network import Network
from nnclone.network.model.parameters import FINITE_NONNEGATIVE, POSITIVE_INTEGER
from nnclone.training.online.dense import DenseLearner
from nnclone.training.setup import Dataset, TrainingSetup

CLASS_COUNT, MAX_TEST_COUNT = 10, 1000


class Recipe(NamedTuple):
    cost: str
    hidden: int
    eta: float
    mini_size: int  # only divides the step: the scripts make no mini-batches
    numda: float | None  # the scripts' spelling of lambda, the L2 decay


RECIPES = {
    "bpback1": Recipe("Quadratic cost", 30, 0.01, 10, None),
    "bpback2": Recipe("Cross-entropy", 30, 0.05, 10, 0.1),
}


class DigitsData(NamedTuple):
    """Pixels from 0 to 1 and one-hot targets, with one column per image."""

    p: Array
    t: Array
    test_p: Array
    test_t: Array


class DigitsRun(NamedTuple):
    """A trained network and its metrics by epoch. Costs are per image, without weight decay."""

    recipe: str
    net: Network
    correct: list[int]  # of the first `test_count` test images
    test_count: int
    cost: list[float]
    test_cost: list[float]

    def plot(self) -> Any:
        """Plot the training and test cost, and the test accuracy, by epoch."""
        from matplotlib.ticker import MaxNLocator

        from nnclone.plots.support.figures import BLUE, RED, create_figure

        figure, epochs = create_figure(self.recipe, (9, 3.8)), range(1, len(self.cost) + 1)
        cost_axes, accuracy_axes = figure.subplots(1, 2)
        cost_axes.plot(epochs, self.cost, "o-", color=BLUE, label="Training")
        cost_axes.plot(epochs, self.test_cost, "o-", color=RED, label="Test")
        cost_axes.set(ylabel=f"{RECIPES[self.recipe].cost} per image")
        cost_axes.legend()
        accuracy_axes.plot(epochs, 100 * np.array(self.correct) / self.test_count, "o-", color=RED)
        accuracy_axes.set(ylabel=f"Correct of {self.test_count:,} test images (%)")
        for ax in (cost_axes, accuracy_axes):
            ax.set(xlabel="Epoch")
            ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        figure.suptitle(self.recipe)
        return figure


def load_mnist(folder: str | os.PathLike[str]) -> DigitsData:
    """Load the MNIST data set from its four IDX files.

    Parameters
    ----------
    folder : path-like
        The directory that contains the files.

    Returns
    -------
    p, t, test_p, test_t : ndarray
        Pixels from 0 to 1 (784 x Q) and one-hot targets (10 x Q) of the training and test sets.
    """
    paths, arrays = find_mnist(folder), []
    for image_file, label_file in (paths[:2], paths[2:]):
        images, labels = read_idx(image_file), read_idx(label_file)
        if images.ndim != 3 or labels.shape != images.shape[:1] or not images.size:
            raise ValueError(
                f"{image_file} holds {images.shape} and {label_file} holds {labels.shape}; "
                "expected images x rows x columns, and a label for each image."
            )
        if not np.isin(labels, range(CLASS_COUNT)).all():
            raise ValueError(f"{label_file} has labels other than the digits 0 to 9.")
        arrays += [
            images.reshape(len(images), -1).T / 255,
            np.eye(CLASS_COUNT)[labels.astype(int)].T,
        ]
    return DigitsData(*arrays)


def _resolve_recipe(recipe: str, overrides: dict[str, Any]) -> Recipe:
    defaults = RECIPES[resolve_function_name(recipe, RECIPES, "recipe")]
    constraints = {
        "hidden": POSITIVE_INTEGER,
        "eta": FINITE_NONNEGATIVE,
        "mini_size": POSITIVE_INTEGER,
        "numda": FINITE_NONNEGATIVE,
    }
    provided_values = {name: value for name, value in overrides.items() if value is not None}
    names = [name for name in constraints if getattr(defaults, name) is not None]
    if unknown_names := provided_values.keys() - names:
        raise ValueError(
            f"{recipe} has no {', '.join(unknown_names)}; it takes {', '.join(names)}."
        )
    return defaults._replace(
        **{name: constraints[name].check(x, name) for name, x in provided_values.items()}
    )


def recipe_network(recipe: str, p: Any, t: Any, **settings: Any) -> Network:
    """Create and initialize a network for which ``train(net, p, t)`` follows a digits script.

    Parameters
    ----------
    recipe : {'bpback1', 'bpback2'}
        Quadratic cost, or cross-entropy with L2 weight decay.
    p, t : array_like
        Images (R x Q) and one-hot targets (S x Q).
    **settings
        The scripts' parameters: `hidden` (default 30), `eta` (0.01 for bpback1, 0.05 for bpback2),
        `mini_size` (10) and, for bpback2, `numda` (0.1).

    Returns
    -------
    Network
    """
    _, hidden, eta, mini_size, numda = _resolve_recipe(recipe, settings)
    (input_count, sample_count), output_count = to_matrix(p, "P").shape, len(to_matrix(t, "T"))
    net = build_network(
        "newff", [[0, 1]] * input_count, ([hidden, output_count], ["logsig"] * 2, "trainc"), {}
    )
    net.trainParam.update(epochs=10, show=np.nan)
    for weight_key, bias_key in ((("IW", 1, 1), ("b", 1, 1)), (("LW", 2, 1), ("b", 2, 1))):
        W, b = (net.weight_slices[key].get_matrix(net.weights) for key in (weight_key, bias_key))
        W[:], b[:] = randn(*W.shape), randn(*b.shape)
        weight_component, bias_component = net.components[weight_key], net.components[bias_key]
        weight_component.learnFcn = bias_component.learnFcn = "learngd"
        if numda is None:  # the cost is half of sse
            net.performFcn = "sse"
            weight_component.learnParam.lr, bias_component.learnParam.lr = (
                eta / mini_size / 2,
                eta / 2,
            )
        else:  # the cost is the sum over the outputs, not their mean
            net.performFcn, weight_component.learnFcn = "binarycrossentropy", "learngdd"
            weight_component.learnParam.lr = bias_component.learnParam.lr = (
                output_count * eta / mini_size
            )
            weight_component.learnParam.dr = eta * numda / sample_count
            W /= np.sqrt(W.shape[1])
    net.initial_weights = net.weights.copy()
    return net


def _compute_cost(net: Network, perf: float, image_count: int) -> float:
    return float(perf / (2 * image_count) if net.performFcn == "sse" else perf * net.output.size)


def lab_digits(
    data: Any, recipe: str = "bpback2", epochs: int = 10, *, show: bool = True, **settings: Any
) -> DigitsRun:
    """Train a digit classifier, and count the correct results on 1,000 test images each epoch.

    Parameters
    ----------
    data : path-like or tuple
        The MNIST directory, or ``(p, t, test_p, test_t)`` with one column per image.
    recipe : {'bpback1', 'bpback2'}, default 'bpback2'
        The script to follow.
    epochs : int, default 10
        The number of passes through the training images.
    show : bool, default True
        Whether to print the count after each epoch.
    **settings
        As in `recipe_network`.

    Returns
    -------
    DigitsRun
        `net`, the lists `correct`, `cost` and `test_cost` by epoch, and a `plot` method.
    """
    recipe, epochs = (
        resolve_function_name(recipe, RECIPES, "recipe"),
        require_integer(epochs, "epochs", 1),
    )
    mini_size = _resolve_recipe(recipe, settings).mini_size
    data = load_mnist(data) if isinstance(data, str | os.PathLike) else data
    if len(data) != len(DigitsData._fields):
        raise TypeError(
            "lab_digits takes the MNIST directory, or the arrays (p, t, test_p, test_t)."
        )
    p, t, test_p, test_t = map(to_matrix, data, DigitsData._fields, strict=False)
    if test_p.shape != (len(p), test_t.shape[1]) or len(test_t) != len(t) or not test_t.size:
        raise ValueError(
            f"The test images are {format_shape(test_p)} and their targets {format_shape(test_t)}; "
            f"expected {len(p)}xQ and {len(t)}xQ, like the training set."
        )
    if mini_size > p.shape[1]:
        raise ValueError(f"mini_size is {mini_size}, but there are only {p.shape[1]} images.")
    net, test_p, test_t = (
        recipe_network(recipe, p, t, **settings),
        test_p[:, :MAX_TEST_COUNT],
        test_t[:, :MAX_TEST_COUNT],
    )
    # trainc's learner, reused between epochs so that the images are prepared only once.
    learner = DenseLearner(TrainingSetup(net, Dataset(net, p, t)))
    sample_indices = np.arange(
        p.shape[1] - p.shape[1] % mini_size
    )  # the scripts skip the remainder
    run = DigitsRun(recipe, net, [], test_t.shape[1], [], [])
    for epoch in range(1, epochs + 1):
        learner.present_in_chunks(sample_indices, sample_indices + 1)
        net.weights = learner.get_weights().copy()
        if not np.isfinite(net.weights).all():
            raise ValueError(f"{recipe} diverged in epoch {epoch}. Use a smaller eta.")
        y = net(test_p)
        run.correct.append(int((y.argmax(axis=0) == test_t.argmax(axis=0)).sum()))
        run.cost.append(_compute_cost(net, learner.compute_performance(0), p.shape[1]))
        run.test_cost.append(_compute_cost(net, perform(net, test_t, y), run.test_count))
        if show:
            print(f"epoch {epoch}:{run.correct[-1]}/{run.test_count}", flush=True)
    return run
