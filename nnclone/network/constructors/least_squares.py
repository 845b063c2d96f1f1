"""The least-squares fit of a linear layer, as MATLAB's ``/`` computes it."""

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.parallel.thread_pool import run_interruptibly

EPS = np.finfo(float).eps


def fit_linear_layer(a: Array, t: Array) -> Array:
    """Return the [W b] that minimizes the squared error of W a + b against `t`.

    This is the basic solution, by QR with column pivoting: linearly dependent inputs get weight 0.
    """
    from scipy.linalg.lapack import dgeqp3, dormqr, dtrtrs

    system = np.empty((len(a) + 1, a.shape[1]))
    system[:-1], system[-1] = a, 1
    qr, pivots, tau, *_ = run_interruptibly(
        4 * system.size * min(system.shape),
        lambda: dgeqp3(system.T, 66 * (len(system) + 1), overwrite_a=True),
    )
    diagonal = np.abs(qr.diagonal())
    rank = np.count_nonzero(diagonal > max(system.shape) * EPS * diagonal[0])
    # LAPACK's blocked algorithm, which a larger workspace selects, is slower for a few targets.
    rotated_targets = dormqr(
        "L", "T", qr[:, : len(tau)], tau, t.T, len(t) * (1 if len(t) < 8 else 64)
    )[0]
    solution = np.zeros((len(t), len(system)))
    solution.T[pivots[:rank] - 1] = dtrtrs(qr[:rank, :rank], rotated_targets[:rank])[0]
    return solution
