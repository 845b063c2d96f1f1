"""The training functions that apply learning functions.

Each selects only the order of presentation. The learning rate is each weight's and bias's
``learnParam.lr``, not ``trainParam.lr``.
"""

import math
from collections.abc import Callable

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.validation import Indices
from nnclone.data.random.streams import draw_uniform, rng
from nnclone.engine.online.rules import GRADIENT_RULES, UNSUPERVISED_RULES
from nnclone.engine.run_protocol import RunProtocol
from nnclone.engine.stopping import RUNNING
from nnclone.network.functions.performance import create_loss_spec
from nnclone.network.simulation.plan import get_plan

from ..algorithm import Algorithm
from ..registry import register_builtin
from ..run.base import Run
from ..setup import TrainingSetup
from .base import Learner, get_rule_names
from .dense import DenseLearner, LearningRule, get_learning_rules
from .selection import create_learner

PREFETCH_COLUMN_COUNT = 4000  # columns whose order is drawn at once
type Sampler = Callable[[Array], Indices]  # from uniform draws to sample indices, a row per epoch


def _shuffle_samples(draws: Array) -> Indices:
    return draws.argsort()


def _sample_with_replacement(draws: Array) -> Indices:
    return (draws * draws.shape[1]).astype(np.intp)


def _train_in_batches(
    run: Run, learner: Learner, batch_size: int | None, sampler: Sampler | None = None
) -> None:
    """Train with one update per `batch_size` columns, or per epoch if `batch_size` is None."""
    columns = run.setup.get_columns(0)
    size = min(batch_size or len(columns), len(columns))
    group_ends = np.minimum(np.arange(size, len(columns) + size, size), len(columns))
    _present_epochs(run, learner, columns, group_ends, sampler)


def group_by_time_step(columns: Indices, sample_count: int, passes: int) -> tuple[Indices, Indices]:
    """Return `columns` in time order, repeated `passes` times, and the end index of each step."""
    columns = np.sort(columns)
    group_ends = np.append(np.flatnonzero(np.diff(columns // sample_count)) + 1, len(columns))
    return np.tile(columns, passes), (
        np.arange(passes)[:, None] * len(columns) + group_ends
    ).ravel()


def _present_epochs(
    run: Run,
    learner: Learner,
    columns: Indices,
    group_ends: Indices,
    sampler: Sampler | None = None,
) -> None:
    if not learner.has_samples:
        raise ValueError("Every training sample has NaN in its inputs or targets; none is left.")
    status, count = run.training_state.status, len(columns)
    status["min_grad"] = -1  # no gradient is measured
    run.setup.unmeasured_states = ["gradient"]
    if not learner.is_supervised:
        status["goal"] = -1
        run.setup.unmeasured_states.append("perf")
    learner.record_epoch(run)
    prefetch_count = int(
        max(min(PREFETCH_COLUMN_COUNT // count, run.setup.net.trainParam.epochs), 1)
    )
    orders = np.tile(np.asarray(columns, np.intp), (prefetch_count, 1))
    while status["stop"][0] == RUNNING:
        if sampler:
            rng_state = rng() if prefetch_count > 1 else None
            orders = columns[
                sampler(draw_uniform(prefetch_count * count).reshape(prefetch_count, count))
            ]
        completed_count = 0
        while completed_count < prefetch_count and status["stop"][0] == RUNNING:
            completed_count += learner.run_epochs(run, orders[completed_count:], group_ends)
        if sampler and completed_count < prefetch_count:
            # Consume only the draws of the completed epochs.
            rng(rng_state)
            draw_uniform(completed_count * count)


def _descend_gradient(run: RunProtocol, w: Array, lr: Array, mc: Array, dr: Array) -> None:
    perf, g = run.gradient(w)
    dw = -lr * g - dr * w
    while run.continues(w, perf, g):
        dw = mc * dw - (1 - mc) * (lr * g + dr * w)
        w = w + dw
        perf, g = run.gradient(w)


def _get_gradient_rate(setup: TrainingSetup, layer: int, rule: LearningRule) -> float:
    """Return the learning rate of `rule` in `layer` as gradient descent, or NaN if it has none."""
    net, plan = setup.net, get_plan(setup.net)
    if rule.function in GRADIENT_RULES:
        return rule.lr
    is_linear = (
        net.numLayers == layer == 1 and net.components["layers", 1, 1].transferFcn == "purelin"
    )
    if (
        rule.function != "learnwh"
        or not is_linear
        or not plan.graph
        or net.output.get_fitted_steps()
    ):
        return math.nan
    loss_spec = create_loss_spec(setup.performFcn, setup.performParam, net.output.size)
    if loss_spec.loss != "squared" or loss_spec.regularization or loss_spec.span:
        return math.nan
    return rule.lr / (2 * setup.problem.subsets[0].scale)  # g = -2 scale e p'


def _use_batch_passes(setup: TrainingSetup) -> Algorithm | None:
    """Return the compiled batch variant of `trainb` if every rule descends the gradient."""
    net, names = setup.net, get_rule_names(setup.net)
    if not (names and names <= {*GRADIENT_RULES, "learnwh"} and setup.dataset.t):
        return None
    settings, is_trainable = np.zeros((3, len(net.weights))), np.zeros(len(net.weights), bool)
    for key, rule in get_learning_rules(net).items():
        rate = _get_gradient_rate(setup, key[1], rule)
        if math.isnan(rate):
            return None
        settings[:, net.weight_slices[key].span] = [[rate], [rule.mc], [rule.dr]]
    for key, weight_slice in net.weight_slices.items():
        is_trainable[weight_slice.span] = net.components[key].learn
    setup.arguments.update(
        zip(("lr", "mc", "dr"), (x[is_trainable] for x in settings), strict=True)
    )
    return _TRAINB_BY_GRADIENT


@register_builtin(compiled=False, prepare=_use_batch_passes)
def trainb(run: Run, w: Array) -> None:
    """Train in batch mode: one update per epoch, by each weight's and bias's learnFcn.

    min_grad applies if all of them descend the gradient: 'learngd', 'learngdm', and 'learnwh' in a
    linear network.
    """
    _train_in_batches(run, create_learner(run.setup), batch_size=None)


_TRAINB_BY_GRADIENT = trainb.create_variant(_descend_gradient)


def _keep_last_epoch(setup: TrainingSetup) -> None:
    setup.tracks_best_epoch = False


@register_builtin(compiled=False, prepare=_keep_last_epoch)
def trainc(run: Run, w: Array) -> None:
    """Train cyclically: one update per sample, in order, by each weight's and bias's learnFcn.

    As in MATLAB, it returns the last epoch's weights and leaves ``tr.best_epoch`` at 0.
    """
    _train_in_batches(run, create_learner(run.setup), batch_size=1)


@register_builtin(compiled=False)
def trainr(run: Run, w: Array) -> None:
    """Train in random order: each epoch makes Q updates, on samples drawn with replacement."""
    _train_in_batches(
        run, create_learner(run.setup), batch_size=1, sampler=_sample_with_replacement
    )


def _reject_supervised_rules(setup: TrainingSetup) -> None:
    net, names = setup.net, get_rule_names(setup.net)
    if supervised := sorted(names.difference(UNSUPERVISED_RULES)):
        raise ValueError(
            f"{net.trainFcn} trains without targets, but {supervised[0]} needs them. "
            f"Use {net.trainFcn[:-1]!r}."
        )


@register_builtin(compiled=False, prepare=_reject_supervised_rules)
def trainru(run: Run, w: Array) -> None:
    """Train like `trainr`, without targets. This is the default for `competlayer`."""
    _train_in_batches(
        run, create_learner(run.setup), batch_size=1, sampler=_sample_with_replacement
    )


@register_builtin(compiled=False, prepare=_reject_supervised_rules)
def trainbu(run: Run, w: Array) -> None:
    """Train like `trainb`, without targets. This is the default for `selforgmap`."""
    _train_in_batches(run, create_learner(run.setup), batch_size=None)


@register_builtin(compiled=False)
def trains(run: Run, w: Array, passes: int) -> None:
    """Train sequentially: one update per time step, by each weight's and bias's learnFcn.

    A matrix is one time step, and gives one update per epoch. `con2seq` converts it to a sequence.
    """
    columns, group_ends = group_by_time_step(
        run.setup.get_columns(0), run.setup.dataset.x.sample_count, passes
    )
    _present_epochs(run, create_learner(run.setup), columns, group_ends)


@register_builtin(compiled=False)
def trainsgd(run: Run, w: Array, lr: float, mc: float, batch_size: int, decay: float) -> None:
    """Train by gradient descent on shuffled mini-batches. MATLAB has no such function.

    dw = mc dw - (1 - mc) lr (g + decay w), where g is the gradient of the performance on one
    batch. Biases do not decay. Like `traingdm`, it ignores the learning functions.
    """
    net = run.setup.net
    rules = {
        key: LearningRule("learngdm", lr, mc, 0.0 if key[0] == "b" else lr * decay)
        for key in net.weight_slices
        if net.components[key].learn
    }
    _train_in_batches(run, DenseLearner(run.setup, rules), batch_size, _shuffle_samples)
