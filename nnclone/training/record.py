"""The training record, ``tr``."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..core.struct import Struct
from ..engine.graph import TEST, TRAINING, VALIDATION
from ..engine.stopping import STATES
from ..network.simulation.signals import split_rows
from .driver import Driver
from .setup import TrainingSetup
from .stop_reasons import STOP_MESSAGES, describe_stop


@cache
def _get_series_rows(states: tuple[str, ...]) -> list[tuple[str, int]]:
    """Return the name and history row of each series, in the order of MATLAB's record."""
    rows = {name: row for row, name in enumerate((*STATES, *states))}
    leading_names = [name for name in ("perf", "vperf", "tperf", "mu") if name in rows]
    return [(name, rows[name]) for name in dict.fromkeys([*leading_names, *rows])]


def build_record(
    setup: TrainingSetup, driver: Driver, states: Sequence[str], stop: int, returned_epoch: int
) -> Struct:
    """Build the training record `tr`: MATLAB's fields in MATLAB's order, then `stop_detail`.

    Each series starts at epoch 0.
    """
    net, history = setup.net, driver.get_history()
    epoch_count = history.shape[1]
    series: dict[str, Any] = {"epoch": np.arange(epoch_count), "time": history[-1]}
    for name, row in _get_series_rows(tuple(states)):
        series[name] = history[row]
    if "min_grad" not in net.trainParam.get_declared_fields():
        del series["gradient"]
    for name in setup.unmeasured_states:
        if name in series:
            series[name] = np.full(epoch_count, np.nan)
    fields = {
        "trainFcn": net.trainFcn,
        "trainParam": net.trainParam.copy(),
        "performFcn": setup.performFcn,
        "performParam": setup.performParam.copy(),
        "derivFcn": net.derivFcn,
        "divideFcn": setup.divideFcn,
        "divideMode": net.divideMode,
        "divideParam": net.divideParam.copy(),
        "trainInd": setup.indices[TRAINING],
        "valInd": setup.indices[VALIDATION],
        "testInd": setup.indices[TEST],
        "stop": STOP_MESSAGES[stop],
        "num_epochs": epoch_count - 1,
        "trainMask": _format_mask(setup, TRAINING),
        "valMask": _format_mask(setup, VALIDATION),
        "testMask": _format_mask(setup, TEST),
        "best_epoch": returned_epoch if setup.tracks_best_epoch else 0,
        "goal": net.trainParam.get("goal", 0.0),
        "states": list(series),
        **series,
        "best_perf": series["perf"].item(returned_epoch),
        "best_vperf": series["vperf"].item(returned_epoch),
        "best_tperf": series["tperf"].item(returned_epoch),
        "stop_detail": describe_stop(stop, series, net.trainParam),
    }
    return Struct(fields)


def _format_mask(setup: TrainingSetup, subset: int) -> Any:
    t = setup.dataset.t
    if t is None:
        return np.empty((0, 0))
    mask = setup.build_mask(subset)
    return t.format_result(
        [mask] if len(t.arrays) == 1 else split_rows(mask, [len(x) for x in t.arrays])
    )
