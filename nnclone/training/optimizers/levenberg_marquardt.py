"""Levenberg-Marquardt training, with and without Bayesian regularization."""

import math

from nnclone.core.arrays import Array
from nnclone.core.releases import get_current_release
from nnclone.engine.linalg.vectors import dot
from nnclone.engine.run_protocol import RunProtocol
from nnclone.engine.stopping import MU
from nnclone.network.functions.performance import PERFORMANCE_FUNCTIONS
from nnclone.network.model.input_warnings import warn_once
from nnclone.network.model.parameters import create_default_parameters

from ..memory_limit import validate_matrix_memory
from ..registry import register_builtin
from ..run.base import count_weighted_errors, prefers_dual
from ..setup import TrainingSetup

MIN_MU = 1e-20  # mu is multiplied, so it must stay above 0
MAX_ATTEMPTS = 200  # in one epoch, for any mu_inc and mu_max


def _require_squared_loss(setup: TrainingSetup) -> None:
    net = setup.net
    if net.performFcn and PERFORMANCE_FUNCTIONS[net.performFcn].loss != "squared":
        warn_once(
            f"{net.trainFcn} needs squared errors, so mse replaces {net.performFcn}, as in MATLAB."
        )
        net.performFcn = "mse"
        setup.performFcn, setup.performParam = net.performFcn, net.performParam


def _validate_memory(setup: TrainingSetup) -> None:
    validate_matrix_memory(
        setup,
        count_weighted_errors(setup) if prefers_dual(setup) else len(setup.net.weights),
        matrix_count=3,
    )


def _prepare_lm(setup: TrainingSetup) -> None:
    if not setup.has_user_performance():
        _require_squared_loss(setup)
    _validate_memory(setup)
    setup.arguments["mu_unit"] = 1.0
    if get_current_release().lm_sums_errors:  # J'J + mu I, and |J'e| as the gradient
        scale = setup.problem.subsets["scale"].item(0)
        setup.arguments["mu_unit"], setup.gradient_unit = scale, 0.5 / scale if scale else 1.0


@register_builtin("mu", prepare=_prepare_lm, curvature=True)
def trainlm(
    run: RunProtocol,
    w: Array,
    mu: float,
    mu_dec: float,
    mu_inc: float,
    mu_max: float,
    mu_unit: float,
) -> None:
    """Train by Levenberg-Marquardt (Hagan and Menhaj, 1994): (J'J/N + mu I) dw = -J'e/N.

    J is the Jacobian of the N errors e. A small mu gives the Gauss-Newton step, and a large one a
    short gradient descent step. Each epoch increases mu until its step lowers the error.
    It is recommended for up to a few hundred weights; its time grows with their count squared.
    """
    perf, g = run.gradient(w)
    while run.continues(w, perf, g, mu):
        h = run.curvature(w)
        for _ in range(MAX_ATTEMPTS):
            trial = w + run.step(h, w, g, mu * mu_unit, 0.0)
            new_perf = run.performance(trial)
            if new_perf < perf:
                w, perf, g, mu = trial, new_perf, run.gradient(trial)[1], max(mu * mu_dec, MIN_MU)
                break
            mu *= mu_inc
            if mu > mu_max or mu == math.inf:
                run.stop(MU)
                break


def _prepare_br(setup: TrainingSetup) -> None:
    _require_squared_loss(setup)
    net = setup.net
    if net.performFcn == "msereg" or net.performParam.get("regularization"):
        warn_once("trainbr estimates the regularization, so that of performParam is ignored.")
        setup.performFcn = "mse" if net.performFcn == "msereg" else net.performFcn
        setup.performParam = create_default_parameters("performance", setup.performFcn)
    if get_current_release().br_reports_sse:
        setup.performFcn = "sse"
        setup.performParam = create_default_parameters("performance", "sse")
    if net.trainParam.max_fail in (0, math.inf):  # no early stopping, so no validation set
        setup.train_on_validation_set()
    _validate_memory(setup)


@register_builtin("mu", "gamk", "ssX", prepare=_prepare_br, curvature=True)
def trainbr(
    run: RunProtocol, w: Array, mu: float, mu_dec: float, mu_inc: float, mu_max: float
) -> None:
    """Train with Bayesian regularization (MacKay, 1992; Foresee and Hagan, 1997).

    It takes `trainlm`'s steps on F = beta e'e + alpha w'w. After each step, gamma estimates the
    effective number of parameters; alpha = gamma/(2 w'w) and beta = (N - gamma)/(2 e'e). It is
    recommended for small, noisy data sets: it needs no validation set, and normally stops at
    mu_max.
    """
    N, scale = run.errors()  # perf = scale e'e, so below beta stands for beta/scale
    perf, g = run.gradient(w)
    gamma, ssX = float(len(w)), dot(w, w)
    alpha = gamma / (2 * ssX) if ssX else 1.0
    beta = (N - gamma) / (2 * perf) if gamma < N else 1 / (N * scale)
    h = run.curvature(w)
    while run.continues(w, perf, g, mu, gamma, ssX):
        for _ in range(MAX_ATTEMPTS):
            trial = w + run.step(h, w, g, mu / beta, alpha / beta)
            new_perf, new_ssX = run.performance(trial), dot(trial, trial)
            if beta * new_perf + alpha * new_ssX < beta * perf + alpha * ssX:
                w, perf, ssX, mu = trial, new_perf, new_ssX, max(mu * mu_dec, MIN_MU)
                g, h = run.gradient(w)[1], run.curvature(w)
                estimate = run.determined(h, alpha / beta)
                if 0 < estimate < N:  # otherwise rounding error has invalidated it
                    gamma = estimate
                    alpha, beta = gamma / (2 * ssX), (N - gamma) / (2 * perf)
                break
            mu *= mu_inc
            if mu > mu_max or mu == math.inf:
                run.stop(MU)
                break
