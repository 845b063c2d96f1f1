"""The table of learning functions, and the formulas of their updates.

The kernels call these formulas on scalars and SIMD vectors, and the public learning functions in
`network.functions` call them on NumPy arrays.
"""

from typing import Any

import numpy as np

from nnclone.jit.decorators import inline_kernel, kernel

# The signals of a layer: net input, output, sensitivity and error.
N, A, S, E = range(4)
PLAIN, NORMALIZED, INSTAR, OUTSTAR = range(4)
# The signal u and the form of each rule dW = lr u p'.
DENSE_RULES = {
    "learngd": (S, PLAIN),
    "learngdm": (S, PLAIN),
    "learngdd": (S, PLAIN),
    "learnp": (E, PLAIN),
    "learnwh": (E, PLAIN),
    "learnpn": (E, NORMALIZED),
    "learnh": (A, PLAIN),
    "learnhd": (A, PLAIN),
    "learnis": (A, INSTAR),
    "learnos": (A, OUTSTAR),
}
# The rules for a competitive layer's weights; its biases learn by learncon.
COMPETITIVE_RULES = ("", "learnk", "learnlv1", "learnlv2", "learnsom", "learnsomb")
FROZEN, KOHONEN, LVQ1, LVQ2, MAP, BATCH_MAP = range(len(COMPETITIVE_RULES))

GRADIENT_RULES = [name for name, (signal, _) in DENSE_RULES.items() if signal == S]
HEBBIAN_RULES = [name for name, (signal, _) in DENSE_RULES.items() if signal == A]
UNSUPERVISED_RULES = [*HEBBIAN_RULES, "learnk", "learncon", "learnsom", "learnsomb"]
NEIGHBOR_WEIGHT = 0.5  # the learning rate of a map's neighbors, relative to the winner's


@inline_kernel
def apply_momentum(mc: Any, previous_change: Any, step: Any) -> Any:
    """Return the weight change of `learngdm`, where `step` is the change without momentum."""
    return mc * previous_change + (1 - mc) * step


@inline_kernel
def sum_differences(weighted_sum: Any, total_weight: Any, w: Any) -> Any:
    """Return sum(a (p - `w`)), given `weighted_sum` = sum(a p) and `total_weight` = sum(a)."""
    return weighted_sum - total_weight * w


@inline_kernel
def invert_conscience(value: Any) -> Any:
    """Return e/`value`, which converts a neuron's win frequency to its bias, or the reverse."""
    return np.e / value


@inline_kernel
def get_min_distance_ratio(window: float) -> float:
    """Return the ratio of the two smallest distances above which `learnlv2` updates."""
    return (1 - window) / (1 + window)


@kernel
def get_map_schedule(
    step: int, max_distance: float, phases: tuple[float, ...]
) -> tuple[float, float]:
    """Return the learning rate and the neighborhood radius of `learnsom` at `step`."""
    order_lr, order_steps, tune_lr, tune_nd = phases
    if step >= order_steps:
        return tune_lr * order_steps / step, tune_nd
    remaining = 1 - step / order_steps
    return tune_lr + (order_lr - tune_lr) * remaining, 1 + (max_distance - 1) * remaining


@kernel
def get_batch_radius(step: int, init_neighborhood: float, steps: float) -> float:
    """Return the neighborhood radius of `learnsomb` at `step`."""
    if step >= steps:
        return 0.0
    return init_neighborhood - max(init_neighborhood - 1, 0.0) * step / steps
