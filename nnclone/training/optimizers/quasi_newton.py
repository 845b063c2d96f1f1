"""Quasi-Newton methods, which estimate the curvature from each step s and gradient change y."""

from typing import Any

from nnclone.core.arrays import Array
from nnclone.engine.graph import allocate_aligned
from nnclone.engine.linalg.symmetric import set_identity, update_and_multiply
from nnclone.engine.linalg.vectors import dot
from nnclone.engine.run_protocol import RunProtocol
from nnclone.engine.stopping import STEP

from ..memory_limit import validate_matrix_memory
from ..registry import register_builtin
from ..setup import TrainingSetup
from .line_search import prepare_search, search_line


def _prepare_bfgs(setup: TrainingSetup) -> None:
    validate_matrix_memory(setup, len(setup.net.weights), matrix_count=1)
    prepare_search(setup)


@register_builtin("dperf", "a", prepare=_prepare_bfgs)
def trainbfg(run: RunProtocol, w: Array, search: Any) -> None:
    """Train by BFGS: d = -H g, where H estimates the inverse Hessian.

    H starts as I. After each line search H += s u' + u s', with u = ((1 + y'Hy/s'y) s/2 - Hy)/s'y.
    It needs few epochs, but H has a row and a column for every weight.
    """
    perf, g = run.gradient(w)
    H = allocate_aligned(len(w), len(w))
    d, a, decrease, step_count = -g, 0.0, perf, 0
    s = u = 0.0 * g  # the pending update of H
    while run.continues(w, perf, g, dot(g, d), a):
        if not step_count:
            set_identity(H)
        a, new_perf, new_g = search_line(run, w, d, perf, g, a, decrease, search)
        if not a and not step_count:
            run.stop(STEP)
        Hg = update_and_multiply(H, s, u, new_g)
        s, y, Hy = a * d, new_g - g, Hg + d
        sy = dot(s, y)
        u = ((1 + dot(y, Hy) / sy) / 2 * s - Hy) / sy
        w, decrease, perf, g, step_count = w + s, perf - new_perf, new_perf, new_g, step_count + 1
        d = -dot(u, g) * s - dot(s, g) * u - Hg
        if not (sy > 0 and dot(g, d) < 0):
            d, step_count = -g, 0
            s = u = 0.0 * g


@register_builtin("dperf", "a", prepare=prepare_search)
def trainoss(run: RunProtocol, w: Array, search: Any) -> None:
    """Train by the one-step secant method (Battiti, 1992): BFGS with H reset to I at each step.

    d = -g + A s + B y, with B = s'g/s'y and A = y'g/s'y - (1 + y'y/s'y) B. It stores no matrix.
    """
    perf, g = run.gradient(w)
    d, a, decrease, step_count = -g, 0.0, perf, 0
    while run.continues(w, perf, g, dot(g, d), a):
        a, new_perf, new_g = search_line(run, w, d, perf, g, a, decrease, search)
        if not a and not step_count:
            run.stop(STEP)
        s, y = a * d, new_g - g
        w, decrease, perf, g, step_count = w + s, perf - new_perf, new_perf, new_g, step_count + 1
        sy = dot(s, y)
        B = dot(s, g) / sy
        A = dot(y, g) / sy - (1 + dot(y, y) / sy) * B
        d = A * s + B * y - g
        if not (sy > 0 and dot(g, d) < 0):
            d, step_count = -g, 0
