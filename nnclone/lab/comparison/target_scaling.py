"""Rescaling a data file's targets, so that their unit does not decide a comparison.

The gradient of the mse grows with the square of the targets' range. With a tiny range it is below
`min_grad` at once; with a large one, the default `lr` diverges. Among several targets, a narrow
one adds too little to the mse to be learned.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.network.model.network import Network

from .configurations import Configuration
from .result import Comparison
from .runs import Run

MIN_RANGE = 0.5  # with a range over ten times this, traingd diverges at its default lr
# The power of the targets' unit that each score has.
UNIT_POWERS = {"train_error": 2, "val_error": 2, "test_error": 2, "test_rmse": 1, "test_mae": 1}


class TargetScaling(NamedTuple):
    common_factor: float  # for all targets; reported errors exclude it
    row_factors: Array  # a column of further factors for narrow targets; errors include them

    @property
    def factors(self) -> Array:
        return self.common_factor * self.row_factors


def select_target_scaling(targets: Array) -> TargetScaling:
    """Return the powers of ten by which to multiply the rows of `targets`.

    The widest row gets a range from 0.5 to 5, and each other row at least a tenth of that range.
    """
    ranges = np.ptp(targets, axis=1, keepdims=True)
    ranges[ranges == 0] = ranges.max() or 1
    for target_range in ranges.flat:
        if not 1e-150 < target_range < 1e150:
            raise ValueError(
                f"A target has a range of {target_range:g}, whose square a float cannot hold; "
                "expected 1e-150 to 1e150. Change its unit."
            )
    return TargetScaling(
        10.0 ** -math.floor(math.log10(ranges.max() / MIN_RANGE)),
        10.0 ** np.floor(np.log10(ranges.max() / ranges)),
    )


def _get_performance_power(configuration: Configuration | None) -> int:
    return 1 if configuration and configuration.net.performFcn in ("mae", "sae") else 2


def scale_thresholds(configurations: Iterable[Configuration], scale: float) -> None:
    """Adjust `goal` and `min_grad` in `configurations` for targets multiplied by `scale`."""
    for configuration in configurations:
        for name in configuration.settings.keys() & {"goal", "min_grad"}:
            if name in configuration.net.trainParam.get_declared_fields():
                configuration.net.trainParam[name] *= scale ** _get_performance_power(configuration)


def restore_error_units(result: Comparison, scale: float) -> Comparison:
    """Convert the errors in `result`, measured on targets times `scale`, to the original unit."""

    def convert_run(run: Run) -> Run:
        powers = UNIT_POWERS | {"curve": _get_performance_power(run.configuration)}
        fields = {
            name: value * scale**-power
            for name, power in powers.items()
            if (value := getattr(run, name)) is not None
        }
        return replace(run, **fields)

    return Comparison([convert_run(run) for run in (*result.runs, *result.baseline_runs)])


def restore_output_units(net: Network, factors: Array) -> None:
    """Make `net`, which was fitted to the targets times `factors`, output the original units."""
    if (factors != 1).any():
        net.output.range = net.output.range / factors
        net.tr = None  # its errors are in the scaled unit
