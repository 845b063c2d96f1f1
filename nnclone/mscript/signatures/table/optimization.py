"""The signatures of the builtins in `library.optimization`."""

from ..rules import (
    factories,
    numerics,
)
from ..traits import STATEFUL, Declarations, Effect, impure, pure

_SOLVER_EFFECTS = STATEFUL | Effect.CALLS_FUNCTIONS
DECLARATIONS: Declarations = {
    "optimization.annealing": {
        "annealingboltz annealingfast": impure(effects=Effect.RANDOM),
        "simulannealbnd": impure(numerics.infer_minimum, _SOLVER_EFFECTS),
        "temperatureboltz temperatureexp temperaturefast": pure(),
    },
    "optimization.genetic": {
        "ga": impure(numerics.return_optimum(factories.ANY_ROW), _SOLVER_EFFECTS),
    },
    "optimization.genetic_operators": {
        "crossoverarithmetic crossoverheuristic crossoverintermediate crossoverscattered "
        "crossoversinglepoint crossovertwopoint gacreationuniform mutationadaptfeasible "
        "mutationgaussian mutationuniform selectionremainder selectionroulette "
        "selectionstochunif selectiontournament selectionuniform": impure(effects=Effect.RANDOM),
        "fitscalingprop fitscalingrank fitscalingtop": pure(),
    },
    "optimization.options": {"gaoptimset psoptimset saoptimset": pure()},
    "optimization.pattern": {
        "patternsearch": impure(numerics.infer_minimum, _SOLVER_EFFECTS),
    },
    "optimization.plots": {
        "gaplotbestf gaplotbestindiv gaplotscorediversity gaplotscores gaplotstopping "
        "psplotbestf psplotbestx psplotfuncount psplotmeshsize pswplotbestf saplotbestf "
        "saplotbestx saplotf saplottemperature saplotx": impure(),
    },
    "optimization.swarm": {
        "particleswarm": impure(numerics.return_optimum(factories.ANY_ROW), _SOLVER_EFFECTS),
    },
}
