"""Conjugate gradient methods: each direction d combines -g with the previous direction."""

from typing import Any

from nnclone.core.arrays import Array
from nnclone.engine.linalg.vectors import dot, norm
from nnclone.engine.run_protocol import RunProtocol
from nnclone.engine.stopping import STEP
from nnclone.jit.decorators import allocating_inline_kernel

from ..registry import register_builtin
from ..run.base import get_trainable_indices
from ..setup import TrainingSetup
from .line_search import prepare_search, search_line

FLETCHER_REEVES, POLAK_RIBIERE, POWELL_BEALE = range(3)


def _set_weight_count(setup: TrainingSetup) -> None:
    """Set the restart interval n in ``setup.arguments`` to the weight count.

    The count includes the inactive weights, which w omits.
    """
    indices = get_trainable_indices(setup)
    weight_count = len(setup.net.weights if indices is None else indices)
    setup.arguments["n"] = weight_count + setup.inactive_weight_count


def _prepare_line_search(setup: TrainingSetup) -> Any:
    _set_weight_count(setup)
    return prepare_search(setup)


register_with_line_search = register_builtin("dperf", "a", prepare=_prepare_line_search)


@allocating_inline_kernel
def _run_conjugate_gradients(run: RunProtocol, w: Array, search: Any, n: int, variant: int) -> None:
    perf, g = run.gradient(w)
    d, a, decrease, recorded_step = -g, 0.0, perf, 1.0  # MATLAB records a = 1 for epoch 0
    step_count = 0  # since the last restart
    has_third_term, restart_d, restart_y = False, d, d  # d and y at the last Powell-Beale restart
    while run.continues(w, perf, g, dot(g, d) / norm(d), recorded_step):
        unit = d / norm(d)
        a, new_perf, new_g = search_line(run, w, unit, perf, g, a, decrease, search)
        if not a and not step_count:
            run.stop(STEP)
        y, squared_norm, step_count = new_g - g, dot(new_g, new_g), step_count + 1
        if variant == FLETCHER_REEVES:
            d = squared_norm / dot(g, g) * d - new_g
        elif variant == POLAK_RIBIERE:
            d = dot(new_g, y) / dot(g, g) * d - new_g
        else:
            new_d = dot(new_g, y) / dot(d, y) * d - new_g
            if abs(dot(g, new_g)) >= 0.2 * squared_norm or step_count >= n:
                has_third_term, restart_d, restart_y, step_count = True, d, y, 1
            elif has_third_term:
                new_d = dot(new_g, restart_y) / dot(restart_d, restart_y) * restart_d + new_d
            d = new_d
        w, decrease, perf, g, recorded_step = a * unit + w, perf - new_perf, new_perf, new_g, a
        if not a or step_count >= n or not dot(g, d) < 0:
            d, step_count, has_third_term = -g, 0, False


@register_with_line_search
def traincgf(run: RunProtocol, w: Array, search: Any, n: int) -> None:
    """Train by Fletcher-Reeves conjugate gradients: d = -g + (g'g / g_old'g_old) d.

    A line search selects each step. d restarts at -g every n epochs, for n weights, and whenever it
    is not a descent direction.
    """
    _run_conjugate_gradients(run, w, search, n, FLETCHER_REEVES)


@register_with_line_search
def traincgp(run: RunProtocol, w: Array, search: Any, n: int) -> None:
    """Train by Polak-Ribiere conjugate gradients: d = -g + (g'(g - g_old) / g_old'g_old) d.

    The line search and restarts are those of `traincgf`.
    """
    _run_conjugate_gradients(run, w, search, n, POLAK_RIBIERE)


@register_with_line_search
def traincgb(run: RunProtocol, w: Array, search: Any, n: int) -> None:
    """Train by conjugate gradients with Powell-Beale restarts (Powell, 1977).

    d = -g + (g'y / d'y) d, with y = g - g_old. A restart occurs when |g'g_old| >= 0.2 g'g. The
    direction at the restart becomes a third term of the following directions.
    """
    _run_conjugate_gradients(run, w, search, n, POWELL_BEALE)


@register_builtin(prepare=_set_weight_count)
def trainscg(run: RunProtocol, w: Array, sigma: float, lambda_: float, n: int) -> None:
    """Train by scaled conjugate gradients (Møller, 1993).

    Instead of a line search, one more gradient measures the curvature along d, and lambda damps
    the step as mu does in `trainlm`. It is recommended for large networks and for classification.
    """
    perf, g = run.gradient(w)
    d, epoch = -g, 0
    accepted, curvature, applied_lambda = True, 0.0, 0.0  # applied: the lambda that curvature holds
    while run.continues(w, perf, g):
        squared_norm = dot(d, d)
        if accepted:
            h = sigma / norm(d)
            curvature = dot(d, run.gradient(h * d + w)[1] - g) / h
        curvature += (lambda_ - applied_lambda) * squared_norm
        if curvature <= 0:
            lambda_, curvature = (
                2 * (lambda_ - curvature / squared_norm),
                lambda_ * squared_norm - curvature,
            )
        descent = -dot(d, g)
        trial = descent / curvature * d + w
        new_perf, new_g = run.gradient(trial)
        gain_ratio = 2 * curvature * (perf - new_perf) / descent**2  # actual/predicted
        accepted, applied_lambda = gain_ratio >= 0, lambda_
        if accepted:
            beta = (dot(new_g, new_g) - dot(new_g, g)) / descent if epoch % n else 0.0
            w, perf, g, d, applied_lambda = trial, new_perf, new_g, beta * d - new_g, 0.0
        if gain_ratio >= 0.75:
            lambda_ /= 4
        elif gain_ratio < 0.25:
            lambda_ += curvature * (1 - gain_ratio) / squared_norm
        if not (accepted or lambda_ < 1e300 and gain_ratio < 0):  # the step is below rounding error
            run.stop(STEP)
        epoch += 1
