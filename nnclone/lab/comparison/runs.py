"""One run of a comparison: a configuration trained from one seed on one fold, and its result."""

import math
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import perf_counter, thread_time
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.releases import release
from nnclone.core.struct import Struct
from nnclone.data.division import Split
from nnclone.data.random.streams import use_local_stream
from nnclone.engine import stopping
from nnclone.network.model.network import Network
from nnclone.training.driver import clock
from nnclone.training.stop_reasons import STOP_MESSAGES
from nnclone.training.train import train

from .configurations import Configuration, Settings
from .scoring.folds import Trial
from .scoring.metrics import CLASSIFICATION_MEASURES
from .settings import format_label

DIVERGENCE_RATIO = 1e3  # a run that ends with this many times its initial error has diverged
REFIT_ATTEMPT_COUNT = 5  # initializations of the final network
# The scores of a run that diverged or failed, where they are not infinity.
WORST_SCORES = {"test_wrong": 1.0, "test_r2": -math.inf} | dict.fromkeys(
    CLASSIFICATION_MEASURES, 0.0
)
# A learning curve is sampled at every early epoch, and then at 40 epochs per decade.
CURVE_SAMPLE_EPOCHS = np.unique(np.r_[0, np.round(10 ** np.arange(0, 12, 1 / 40))]).astype(np.int64)

_warmed_up_keys: set[tuple[Any, ...]] = set()


@dataclass(frozen=True)
class Run:
    """The result of one training run. Errors are in the network's performFcn, unregularized."""

    settings: Settings
    seed: int
    # 'reached' or 'missed' the goal, 'finished' without one, 'diverged', or 'failed' by exception
    outcome: str
    stop: str  # tr.stop, or the exception
    epochs: int = 0
    time: float = field(default=math.nan, compare=False)  # seconds, excluding compilation
    train_error: float = math.inf
    val_error: float | None = None  # None without validation samples
    test_error: float | None = None  # None without test samples
    test_wrong: float | None = None  # the misclassified fraction, if targets are classes
    test_rmse: float | None = None  # these three: if targets are not classes
    test_mae: float | None = None
    test_r2: float | None = None
    test_accuracy: float | None = None  # these three: if targets are classes
    test_f1: float | None = None
    test_auc: float | None = None
    fold: int | None = None  # counts from 0; None without cross-validation
    target_counts: tuple[int, ...] = (0, 0, 0)  # in the training, validation and test sets
    untrained_reason: str | None = None  # why the run ended with its initial weights, if it did
    curve: Array = field(default_factory=lambda: np.zeros(0), repr=False, compare=False)
    configuration: Configuration | None = field(default=None, repr=False, compare=False)

    @property
    def reached(self) -> bool:
        return self.outcome == "reached"

    def reproduce(self) -> Network:
        """Repeat this training run.

        Returns
        -------
        Network
            The trained network, with its training record as ``net.tr``.
        """
        if self.configuration is None:
            raise LookupError("Only a run of a comparison can be reproduced.")
        trial, evaluation = Trial(self.seed, self.fold), self.configuration.evaluation
        with release(self.configuration.release):
            return _create_model(self.configuration, trial.stream_seed, evaluation.get_split(trial))


def _create_model(configuration: Configuration, seed: int, split: Split | None) -> Any:
    if configuration.fit_function:
        return _call_fit_function(configuration, seed, split)[0]
    return _train_with_seed(configuration, configuration.create_initial_network(seed, split), seed)


def refit_configuration(configuration: Configuration) -> Network:
    """Train `configuration` without a test set from several seeds.

    Return the network with the lowest error.
    """
    evaluation = configuration.evaluation
    split = evaluation.splitter.split_without_test(0)

    def compute_error(net: Network) -> float:
        scores = evaluation.score_network(net)
        error = scores.get("val_error", scores["train_error"])
        return math.inf if math.isnan(error) or _has_diverged(net.tr) else error

    with release(configuration.release), warnings.catch_warnings(action="ignore"):
        if configuration.fit_function:  # it needs no validation set
            return _create_model(configuration, 0, (np.union1d(*split[:2]), split[2], split[2]))
        nets = (_create_model(configuration, seed, split) for seed in range(REFIT_ATTEMPT_COUNT))
        net = min(nets, key=compute_error)
    if _has_diverged(net.tr):
        raise ValueError(
            f"{format_label(configuration.settings)} diverged in all {REFIT_ATTEMPT_COUNT} runs on "
            "the full data. Use a smaller lr, or another training function."
        )
    return net


def _is_fitted_network(model: Any) -> bool:
    if not isinstance(model, Network):
        return False
    if not model.trainFcn or model.tr is not None or model.initial_weights is None:
        return True
    return not np.array_equal(model.weights, model.initial_weights)


def _call_fit_function(
    configuration: Configuration, seed: int, split: Split | None
) -> tuple[Any, list[Array], float]:
    """Call the fit function of `configuration` on the training samples of `split`.

    Return the model, the subset masks and the elapsed time in seconds.
    """
    assert configuration.fit_function
    with use_local_stream(seed):
        masks = configuration.evaluation.build_masks(split)
        p, t = configuration.evaluation.select_samples(masks[0])
        start_time = _select_clock(configuration)()
        model = configuration.fit_function(p, t)
        seconds = _select_clock(configuration)() - start_time
    if not configuration.is_baseline and not _is_fitted_network(model):
        raise TypeError(
            "A function in vary['net'] must return a designed or trained network, as newrb does. "
            "Pass an untrained network itself."
        )
    return model, masks, seconds


def _select_clock(configuration: Configuration) -> Callable[[], float]:
    # Thread time excludes waits for a core or the GIL, but is too coarse on Windows.
    return thread_time if configuration.is_compiled and sys.platform != "win32" else perf_counter


def _train_with_seed(configuration: Configuration, net: Network, seed: int) -> Network:
    token = clock.set(_select_clock(configuration))
    try:
        with use_local_stream(seed):  # reseeded: the division must not depend on network size
            return train(
                net,
                configuration.evaluation.p,
                configuration.evaluation.t,
                *configuration.evaluation.get_states(net),
            )
    finally:
        clock.reset(token)


def warm_up_kernels(configuration: Configuration) -> None:
    """Compile or load the kernels of `configuration`, so that run times exclude compilation."""
    net = configuration.net
    key = (
        getattr(configuration.fit_function, "__name__", net.trainFcn),
        net.trainParam.get("searchFcn"),
        len(net.weights),
        configuration.evaluation.size,
    )
    if key not in _warmed_up_keys:
        with suppress(Exception):  # the run itself will report it
            net = net.copy()
            net.trainParam.update(epochs=min(net.trainParam.epochs, 1), goal=0)
            execute_run(replace(configuration, net=net), Trial(0))
        _warmed_up_keys.add(key)


def create_failed_run(configuration: Configuration, trial: Trial, error: BaseException) -> Run:
    stop = f"{type(error).__name__}: {error}"
    return Run(configuration.settings, trial.seed, "failed", stop, fold=trial.fold)


def execute_run(configuration: Configuration, trial: Trial) -> Run:
    execute = _execute_fit if configuration.fit_function else _execute_training
    try:
        fields = execute(
            configuration, trial.stream_seed, configuration.evaluation.get_split(trial)
        )
    except Exception as error:  # a failed run must not abort the others
        return create_failed_run(configuration, trial, error)
    return Run(
        configuration.settings, trial.seed, fold=trial.fold, configuration=configuration, **fields
    )


def _execute_fit(configuration: Configuration, seed: int, split: Split | None) -> dict[str, Any]:
    model, masks, seconds = _call_fit_function(configuration, seed, split)
    scores = configuration.evaluation.score_predictor(model, masks)
    return {"outcome": "finished", "stop": "Fitted directly.", "time": seconds, **scores}


def _has_diverged(tr: Struct) -> bool:
    has_grown = tr.perf[-1] > DIVERGENCE_RATIO * tr.perf[0] > 0
    return bool(has_grown or tr.stop == STOP_MESSAGES[stopping.DIVERGED])


def _execute_training(
    configuration: Configuration, seed: int, split: Split | None
) -> dict[str, Any]:
    """Train and score `configuration` from `seed`, and return the fields of its `Run`."""
    initial_net = configuration.create_initial_network(seed, split)
    net = _train_with_seed(configuration, initial_net, seed)
    scores, tr = configuration.evaluation.score_network(net), net.tr
    outcome = "missed" if net.trainParam.get("goal", 0) > 0 else "finished"
    if tr.stop == STOP_MESSAGES[stopping.GOAL]:
        outcome = "reached"
    if _has_diverged(tr):
        outcome = "diverged"
        scores |= {x: WORST_SCORES.get(x, math.inf) for x in scores if x != "target_counts"}
    elif np.array_equal(net.weights, initial_net.weights):
        scores["untrained_reason"] = _describe_untrained_run(tr, configuration.settings)
    sampled_epochs = CURVE_SAMPLE_EPOCHS[: CURVE_SAMPLE_EPOCHS.searchsorted(tr.num_epochs) + 1]
    return {
        "outcome": outcome,
        "stop": tr.stop,
        "epochs": tr.num_epochs,
        "time": float(tr.time[-1]),
        "curve": tr.perf[np.minimum(sampled_epochs, tr.num_epochs)],
        **scores,
    }


def _describe_untrained_run(tr: Struct, settings: Settings) -> str:
    """Describe why the run recorded in `tr` kept its initial weights.

    The text names the stop condition, its threshold and a fix.
    """
    thresholds = Struct({**tr.trainParam, **settings})  # the user's values, before target scaling
    if not tr.num_epochs:
        if tr.stop == STOP_MESSAGES[stopping.GRADIENT]:
            return (
                f"at epoch 0 the gradient was already at most min_grad = {thresholds.min_grad:g} "
                "(scale the targets up, or lower min_grad)"
            )
        if tr.stop == STOP_MESSAGES[stopping.GOAL]:
            return (
                f"at epoch 0 the error was already at most goal = {thresholds.goal:g} (lower goal)"
            )
        if tr.stop == STOP_MESSAGES[stopping.EPOCHS]:
            return "epochs = 0"
        if tr.stop == STOP_MESSAGES[stopping.TIME]:
            return f"time = {thresholds.time:g} s had elapsed at epoch 0"
    elif tr.stop == STOP_MESSAGES[stopping.MU] and tr.perf[-1] == tr.perf[0]:
        return (
            f"mu passed mu_max = {thresholds.mu_max:g} before the first step "
            "(scale the targets down, or raise mu_max)"
        )
    elif not tr.best_epoch and len(tr.valInd):
        return "training never lowered the validation error"
    return f"no step was taken before the stop ({tr.stop.rstrip('.')})"
