"""Descriptions of stop reasons: MATLAB's message, and the value and threshold that caused it."""

from collections.abc import Mapping
from typing import Any

from ..engine import stopping

STOP_MESSAGES = {
    stopping.RUNNING: "The training function finished.",
    stopping.GOAL: "Performance goal met.",
    stopping.EPOCHS: "Maximum epoch reached.",
    stopping.TIME: "Maximum time elapsed.",
    stopping.GRADIENT: "Minimum gradient reached.",
    stopping.MU: "Maximum MU reached.",
    stopping.STEP: "Minimum step size reached.",
    stopping.VALIDATION: "Validation stop.",
    stopping.DIVERGED: "Training diverged.",
    stopping.INTERRUPTED: "User stop.",
}
# The series of the record that each stop tests, and its threshold in trainParam.
CRITERIA = {
    stopping.GOAL: ("perf", "goal"),
    stopping.EPOCHS: ("epoch", "epochs"),
    stopping.TIME: ("time", "time"),
    stopping.GRADIENT: ("gradient", "min_grad"),
    stopping.MU: ("mu", "mu_max"),
    stopping.VALIDATION: ("val_fail", "max_fail"),
}


def describe_stop(stop: int, series: Mapping[str, Any], train_param: Mapping[str, Any]) -> str:
    """Return the value that ended the run and its threshold, then the last performance."""
    clauses = []
    for reason in dict.fromkeys([stop, stopping.GOAL]):
        state, threshold_name = CRITERIA.get(reason, ("", ""))
        threshold = train_param.get(threshold_name) if state in series else None
        if threshold is not None and (value := series[state].item(-1)) == value:
            clauses.append(f"{state} = {value:.7g} (trainParam.{threshold_name} = {threshold:.7g})")
    if stop == stopping.STEP:
        clauses.insert(0, "the line search found no step above 0 that lowers perf")
    elif stop == stopping.DIVERGED:
        clauses.insert(0, "the next epoch's performance, gradient or weights were not finite")
    return ", ".join(clauses)
