"""Options of the global search solvers."""

import math
from collections.abc import Sequence

from ...semantics.options import is_provided, match_keyword
from ...semantics.registry import builtin
from ...semantics.values import EMPTY, Value, describe_value

_COMMON_DEFAULTS = {
    "Display": "final",
    "FunctionTolerance": 1e-6,
    "MaxTime": math.inf,
    "PlotInterval": 1.0,
}
_COMMON_DEFAULTS |= dict.fromkeys(["OutputFcn", "PlotFcn"], EMPTY)
_BATCH_DEFAULTS = {"UseVectorized": False, "UseParallel": False}  # evaluation is always serial
# An empty default depends on the problem's size or constraints.
DEFAULTS: dict[str, dict[str, Value]] = {
    "ga": _COMMON_DEFAULTS
    | _BATCH_DEFAULTS
    | {"ConstraintTolerance": 1e-3, "CrossoverFraction": 0.8, "FitnessLimit": -math.inf}
    | {"MaxStallGenerations": 50.0, "MaxStallTime": math.inf, "PopulationType": "doubleVector"}
    | {"CreationFcn": "gacreationuniform", "FitnessScalingFcn": "fitscalingrank"}
    | {"SelectionFcn": "selectionstochunif"}
    | dict.fromkeys(
        ["CrossoverFcn", "MutationFcn", "HybridFcn", "EliteCount", "MaxGenerations"], EMPTY
    )
    | dict.fromkeys(["PopulationSize", "InitialPopulationMatrix", "InitialPopulationRange"], EMPTY)
    # With the one population that is supported, nothing migrates.
    | {"MigrationDirection": "forward", "MigrationFraction": 0.2, "MigrationInterval": 20.0},
    "particleswarm": _COMMON_DEFAULTS
    | _BATCH_DEFAULTS
    | {"SelfAdjustmentWeight": 1.49, "SocialAdjustmentWeight": 1.49, "MinNeighborsFraction": 0.25}
    | {"InitialSwarmSpan": 2000.0, "MaxStallIterations": 20.0, "MaxStallTime": math.inf}
    | {"ObjectiveLimit": -math.inf, "DisplayInterval": 1.0}
    | dict.fromkeys(
        ["SwarmSize", "InertiaRange", "InitialSwarmMatrix", "MaxIterations", "HybridFcn"], EMPTY
    ),
    "patternsearch": _COMMON_DEFAULTS
    | _BATCH_DEFAULTS
    | {
        "InitialMeshSize": 1.0,
        "MaxMeshSize": math.inf,
        "MeshTolerance": 1e-6,
        "StepTolerance": 1e-6,
    }
    | {"MeshExpansionFactor": 2.0, "MeshContractionFactor": 0.5, "ConstraintTolerance": 1e-6}
    | {"PollMethod": "GPSPositiveBasis2N", "UseCompletePoll": False}
    | dict.fromkeys(["MaxIterations", "MaxFunctionEvaluations"], EMPTY),
    "simulannealbnd": _COMMON_DEFAULTS
    | {"InitialTemperature": 100.0, "ReannealInterval": 100.0, "ObjectiveLimit": -math.inf}
    | {"AnnealingFcn": "annealingfast", "TemperatureFcn": "temperatureexp"}
    | {"MaxIterations": math.inf, "DisplayInterval": 10.0}
    | dict.fromkeys(["MaxFunctionEvaluations", "MaxStallIterations", "HybridFcn"], EMPTY),
}
LEGACY_NAMES = {
    "Generations": "MaxGenerations", "StallGenLimit": "MaxStallGenerations",
    "StallIterLimit": "MaxStallIterations", "StallTimeLimit": "MaxStallTime",
    "TimeLimit": "MaxTime", "TolFun": "FunctionTolerance", "TolCon": "ConstraintTolerance",
    "TolMesh": "MeshTolerance", "TolX": "StepTolerance", "MaxIter": "MaxIterations",
    "MaxFunEvals": "MaxFunctionEvaluations", "PopInitRange": "InitialPopulationRange",
    "InitialPopulation": "InitialPopulationMatrix", "InitialSwarm": "InitialSwarmMatrix",
    "InitialPoints": "InitialSwarmMatrix", "PlotFcns": "PlotFcn", "OutputFcns": "OutputFcn",
    "Vectorized": "UseVectorized", "CompletePoll": "UseCompletePoll",
    "MeshExpansion": "MeshExpansionFactor", "MeshContraction": "MeshContractionFactor",
    "SelfAdjustment": "SelfAdjustmentWeight", "SocialAdjustment": "SocialAdjustmentWeight",
    "MinFractionNeighbors": "MinNeighborsFraction",
}  # fmt: skip


def create_options(solver: str, arguments: Sequence[Value]) -> dict[str, Value]:
    """Return `solver`'s defaults, updated by leading structs and then by name-value pairs."""
    defaults = DEFAULTS[solver]
    names = {name: name for name in defaults}
    names |= {
        legacy_name: current_name
        for legacy_name, current_name in LEGACY_NAMES.items()
        if current_name in defaults
    }
    pairs: list[tuple[Value, Value]] = []
    while arguments and (type(arguments[0]) is dict or not is_provided(arguments[0])):
        pairs += arguments[0].items() if type(arguments[0]) is dict else []
        arguments = arguments[1:]
    if len(arguments) % 2:
        last_description = describe_value(arguments[-1])
        raise ValueError(
            f"{solver}'s options end in a {last_description}; expected name-value pairs."
        )
    options = dict(defaults)
    for name, value in [*pairs, *zip(arguments[::2], arguments[1::2], strict=True)]:
        if is_provided(value):
            options[names[match_keyword(solver, name, names)]] = value
    return options


def _create_legacy_options(solver: str, arguments: Sequence[Value]) -> dict[str, Value]:
    is_default_request = len(arguments) == 1 and getattr(arguments[0], "text", None) == solver
    return create_options(solver, () if is_default_request else arguments)


gaoptimset = builtin(lambda *arguments: _create_legacy_options("ga", arguments))
psoptimset = builtin(lambda *arguments: _create_legacy_options("patternsearch", arguments))
saoptimset = builtin(lambda *arguments: _create_legacy_options("simulannealbnd", arguments))
