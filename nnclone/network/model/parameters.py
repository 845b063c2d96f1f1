"""The default, constraint and description of every parameter, by function."""

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.releases import get_current_release
from nnclone.core.struct import Struct
from nnclone.core.suggestions import resolve_function_name
from nnclone.core.validation import require_scalar, to_indices
from nnclone.data.division import DEFAULT_RATIOS, INDEX_PARAMETERS
from nnclone.data.processing import PROCESSES

from .function_tables import FunctionTable


class Constraint(NamedTuple):
    """The values that a parameter may take."""

    description: str
    check: Callable[[Any, str], Any]  # (value, name) -> the value to store


def create_number_constraint(
    description: str, predicate: Callable[[float], bool], is_integer: bool = False
) -> Constraint:
    def validate_number(value: Any, name: str) -> float:
        number = require_scalar(value, name)
        if not predicate(number) or (
            is_integer and math.isfinite(number) and not number.is_integer()
        ):
            raise ValueError(f"{name} is {number:.15g}; expected {description}.")
        return int(number) if is_integer and math.isfinite(number) else number

    return Constraint(description, validate_number)


def create_choice_constraint(*choices: str) -> Constraint:
    table = dict.fromkeys(choices)
    return Constraint(
        ", ".join(choices), lambda value, name: resolve_function_name(value, table, name)
    )


def _parse_flag(value: Any, name: str) -> bool:
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    return bool(require_scalar(value, name))


FLAG = Constraint("true or false", _parse_flag)
FINITE = create_number_constraint("a finite number", math.isfinite)
COUNT = create_number_constraint("an integer, 0 or more, or inf", lambda x: x >= 0, is_integer=True)
EPOCH_INTERVAL = create_number_constraint(
    "an integer, 0 or more, or nan", lambda x: not x < 0, is_integer=True
)
POSITIVE_INTEGER = create_number_constraint(
    "an integer, 1 or more", lambda x: 1 <= x < math.inf, is_integer=True
)
NONNEGATIVE = create_number_constraint("0 or more", lambda x: x >= 0)
FINITE_NONNEGATIVE = create_number_constraint(
    "a finite number, 0 or more", lambda x: 0 <= x < math.inf
)
POSITIVE = create_number_constraint("a finite number above 0", lambda x: 0 < x < math.inf)
POSITIVE_OR_INFINITE = create_number_constraint("above 0", lambda x: x > 0)
FRACTION = create_number_constraint("from 0 to 1", lambda x: 0 <= x <= 1)
DECREASE_FACTOR = create_number_constraint("above 0, up to 1", lambda x: 0 < x <= 1)
INCREASE_FACTOR = create_number_constraint(
    "a finite number, 1 or more", lambda x: 1 <= x < math.inf
)
STRICT_INCREASE_FACTOR = create_number_constraint(
    "a finite number above 1", lambda x: 1 < x < math.inf
)
SAMPLE_INDICES = Constraint(
    "sample indices", lambda value, name: _validate_sample_indices(value, name)
)
LINE_SEARCHES = ("srchbac", "srchbre", "srchcha", "srchgol", "srchhyb")


def _validate_sample_indices(value: Any, name: str) -> np.ndarray:
    indices = to_indices(value, name)
    indices.flags.writeable = False  # copies of a network share it
    return indices


class Field(NamedTuple):
    default: Any
    constraint: Constraint
    description: str


Fields = dict[str, Field]


def create_user_field(default: Any, function_name: str) -> Field:
    unconstrained = Constraint("anything", lambda value, name: value)
    is_number = type(default) is float and math.isfinite(default)
    return Field(default, FINITE if is_number else unconstrained, f"See {function_name}.")


def create_user_fields(function: Callable[..., Any], leading_names: str) -> Fields:
    """Return a field for each parameter of `function` after its two `leading_names`."""
    name, parameters = function.__name__, list(inspect.signature(function).parameters.values())
    if len(parameters) < 2 or any(x.default is x.empty for x in parameters[2:]):
        raise TypeError(
            f"Expected {name}({leading_names}, ...), with a default for each further argument."
        )
    return {x.name: create_user_field(x.default, name) for x in parameters[2:]}


def _override_defaults(fields: Fields, **defaults: Any) -> Fields:
    return fields | {name: fields[name]._replace(default=x) for name, x in defaults.items()}


COMMON_FIELDS = {
    "showWindow": Field(True, FLAG, "Show the training view and a progress bar in a long run."),
    "showCommandLine": Field(False, FLAG, "Print a line every `show` epochs."),
    "show": Field(25, EPOCH_INTERVAL, "Epochs between printed lines; nan silences training."),
    "epochs": Field(1000, COUNT, "Stop after this many epochs."),
    "time": Field(math.inf, NONNEGATIVE, "Stop after this many seconds."),
    "goal": Field(0.0, NONNEGATIVE, "Stop when the performance is at most this."),
    "min_grad": Field(1e-5, NONNEGATIVE, "Stop when the gradient norm is at most this."),
    "max_fail": Field(6, COUNT, "Stop after this many epochs above the best validation error."),
}
LEARNING_RATE_FIELDS = {"lr": Field(0.01, FINITE_NONNEGATIVE, "Learning rate.")}
MOMENTUM_FIELDS = {
    "mc": Field(0.9, FRACTION, "Momentum: the fraction of the last step that is kept.")
}
_ADAPTIVE_RATE_FIELDS = {
    "lr_inc": Field(1.05, INCREASE_FACTOR, "Multiplies lr after a step that lowers the error."),
    "lr_dec": Field(0.7, DECREASE_FACTOR, "Multiplies lr after a step that is rejected."),
    "max_perf_inc": Field(
        1.04, INCREASE_FACTOR, "A step that multiplies the error by more is rejected."
    ),
}
_RPROP_FIELDS = {
    "delta0": Field(0.07, POSITIVE, "Each weight's first step size."),
    "delt_inc": Field(
        1.2, INCREASE_FACTOR, "Multiplies a step size while its gradient keeps its sign."
    ),
    "delt_dec": Field(
        0.5, DECREASE_FACTOR, "Multiplies a step size when its gradient changes sign."
    ),
    "deltamax": Field(50.0, POSITIVE_OR_INFINITE, "The largest step size."),
}
_DAMPING_FIELDS = {
    "mem_reduc": Field(
        1, POSITIVE_INTEGER, "Toolbox 4 only. No effect: the full Jacobian is never stored."
    ),
    "mu": Field(0.001, POSITIVE, "Initial damping. More gives shorter, steeper steps."),
    "mu_dec": Field(0.1, DECREASE_FACTOR, "Multiplies mu after a step that lowers the error."),
    "mu_inc": Field(10.0, STRICT_INCREASE_FACTOR, "Multiplies mu after a step that does not."),
    "mu_max": Field(1e10, POSITIVE_OR_INFINITE, "Stop when mu exceeds this."),
}
_SCG_FIELDS = {
    "sigma": Field(5e-5, POSITIVE, "The step that measures curvature along the direction."),
    "lambda": Field(5e-7, POSITIVE, "The initial damping of that curvature."),
}
LINE_SEARCH_FIELDS = {
    "searchFcn": Field("srchcha", create_choice_constraint(*LINE_SEARCHES), "The line search."),
    "scale_tol": Field(20.0, POSITIVE, "A search's tolerance is its best step / this."),
    "alpha": Field(
        0.001, FRACTION, "Sufficient decrease: the required fraction of the linear one."
    ),
    "beta": Field(0.1, FRACTION, "Curvature condition: the allowed fraction of the first slope."),
    "delta": Field(0.01, POSITIVE, "The shortest initial step of a search other than srchbac."),
    "gama": Field(0.1, FRACTION, "srchcha keeps this fraction of its interval from either end."),
    "low_lim": Field(0.1, DECREASE_FACTOR, "srchbac cuts a step to no less than this fraction."),
    "up_lim": Field(0.5, DECREASE_FACTOR, "srchbac cuts a step to no more than this fraction."),
    "max_step": Field(100.0, POSITIVE_OR_INFINITE, "The longest step of srchbac."),
    "min_step": Field(1e-6, POSITIVE, "The shortest step of srchbac."),
    "bmax": Field(26.0, POSITIVE_OR_INFINITE, "The longest step of the other searches."),
}
_CONJUGATE_GRADIENT_FIELDS = _override_defaults(COMMON_FIELDS | LINE_SEARCH_FIELDS, min_grad=1e-10)
INCREMENTAL_FIELDS = {name: field for name, field in COMMON_FIELDS.items() if name != "min_grad"}
_PASS_FIELDS = {"passes": Field(1, POSITIVE_INTEGER, "The number of passes over the sequence.")}
_MINI_BATCH_FIELDS = _override_defaults(LEARNING_RATE_FIELDS | MOMENTUM_FIELDS, mc=0.0) | {
    "batch_size": Field(10, POSITIVE_INTEGER, "Samples for each update."),
    "decay": Field(
        0.0, FINITE_NONNEGATIVE, "L2 decay: each update takes lr*decay of every weight, not bias."
    ),
}
_DECAY_FIELDS = {
    "dr": Field(0.01, FRACTION, "Decay: the fraction of each weight that an update removes.")
}
_UNSUPERVISED_FIELDS = {
    name: x for name, x in INCREMENTAL_FIELDS.items() if name not in ("goal", "max_fail")
}
_UNIT_RATE_FIELDS = {"lr": LEARNING_RATE_FIELDS["lr"]._replace(constraint=FRACTION)}
_SOM_FIELDS = {
    "order_lr": Field(0.9, FRACTION, "The learning rate at the start of the ordering phase."),
    "order_steps": Field(1000, POSITIVE_INTEGER, "Updates in the ordering phase."),
    "tune_lr": Field(0.02, FRACTION, "The learning rate at the start of the tuning phase."),
    "tune_nd": Field(1.0, FINITE_NONNEGATIVE, "The neighborhood radius in the tuning phase."),
}
_BATCH_SOM_FIELDS = {
    "init_neighborhood": Field(3.0, FINITE_NONNEGATIVE, "The initial neighborhood radius."),
    "steps": Field(100, COUNT, "Updates over which that radius falls to 1."),
}
_WINDOW_FIELDS = {
    "window": Field(0.25, FRACTION, "How near to a border a sample must lie to move it.")
}

_BUILTIN_TRAINING_FIELDS: dict[str, Fields] = {
    "": {},
    "traingd": COMMON_FIELDS | LEARNING_RATE_FIELDS,
    "traingdm": COMMON_FIELDS | LEARNING_RATE_FIELDS | MOMENTUM_FIELDS,
    "traingda": COMMON_FIELDS | LEARNING_RATE_FIELDS | _ADAPTIVE_RATE_FIELDS,
    "traingdx": COMMON_FIELDS | LEARNING_RATE_FIELDS | _ADAPTIVE_RATE_FIELDS | MOMENTUM_FIELDS,
    "trainrp": COMMON_FIELDS | _RPROP_FIELDS,
    "traincgf": _CONJUGATE_GRADIENT_FIELDS,
    "traincgp": _CONJUGATE_GRADIENT_FIELDS,
    "traincgb": _CONJUGATE_GRADIENT_FIELDS,
    "trainscg": _override_defaults(COMMON_FIELDS | _SCG_FIELDS, min_grad=1e-6),
    "trainbfg": _override_defaults(_CONJUGATE_GRADIENT_FIELDS, min_grad=1e-6, searchFcn="srchbac"),
    "trainoss": _override_defaults(_CONJUGATE_GRADIENT_FIELDS, searchFcn="srchbac"),
    "trainlm": _override_defaults(COMMON_FIELDS | _DAMPING_FIELDS, min_grad=1e-7),
    "trainbr": _override_defaults(
        COMMON_FIELDS | _DAMPING_FIELDS, min_grad=1e-7, mu=0.005, max_fail=0
    ),
    "trainb": _override_defaults(COMMON_FIELDS, min_grad=1e-6),
    "trainc": INCREMENTAL_FIELDS,
    "trainr": INCREMENTAL_FIELDS,
    "trainru": _UNSUPERVISED_FIELDS,
    "trainbu": _UNSUPERVISED_FIELDS,
    "trains": INCREMENTAL_FIELDS | _PASS_FIELDS,
    "trainsgd": INCREMENTAL_FIELDS | _MINI_BATCH_FIELDS,
}
TRAINING_FIELDS = FunctionTable("training", _BUILTIN_TRAINING_FIELDS, lambda name: {}, "fields")

ADAPTATION_FIELDS: dict[str, Fields] = {
    "": {},
    "adaptwb": _PASS_FIELDS,
    "trains": _PASS_FIELDS,
}

LEARNING_FIELDS: dict[str, Fields] = {
    "": {},
    "learngd": LEARNING_RATE_FIELDS,
    "learngdm": LEARNING_RATE_FIELDS | MOMENTUM_FIELDS,
    "learngdd": _override_defaults(LEARNING_RATE_FIELDS | _DECAY_FIELDS, dr=0.0),
    **dict.fromkeys(["learnp", "learnpn"], {}),
    **dict.fromkeys(["learnwh", "learnh", "learnis", "learnos"], LEARNING_RATE_FIELDS),
    "learnhd": _override_defaults(LEARNING_RATE_FIELDS | _DECAY_FIELDS, lr=0.1),
    **dict.fromkeys(["learnk", "learnlv1"], _UNIT_RATE_FIELDS),
    "learnlv2": _UNIT_RATE_FIELDS | _WINDOW_FIELDS,
    "learncon": _override_defaults(_UNIT_RATE_FIELDS, lr=0.001),
    "learnsom": _SOM_FIELDS,
    "learnsomb": _BATCH_SOM_FIELDS,
}

LOSS_FIELDS = {
    "regularization": Field(0.0, FRACTION, "The fraction of the performance due to the weights."),
    "normalization": Field(
        "none",
        create_choice_constraint("none", "standard", "percent"),
        "Measure errors as if each target spanned 2 ('standard') or 1 ('percent').",
    ),
}
_BUILTIN_PERFORMANCE_FIELDS: dict[str, Fields] = {
    "": {},
    **dict.fromkeys(
        ["mse", "sse", "mae", "sae", "crossentropy", "binarycrossentropy"], LOSS_FIELDS
    ),
    "msereg": {"ratio": Field(0.9, FRACTION, "The fraction of the performance due to the errors.")},
}
PERFORMANCE_FIELDS = FunctionTable(
    "performance", _BUILTIN_PERFORMANCE_FIELDS, lambda name: {}, "fields"
)

_RATIO_FIELDS = {
    name: Field(ratio, FINITE_NONNEGATIVE, "This set's fraction of the samples.")
    for name, ratio in DEFAULT_RATIOS.items()
}
DIVISION_FIELDS: dict[str, Fields] = {
    "": {},
    **dict.fromkeys(["dividerand", "divideblock", "divideint"], _RATIO_FIELDS),
    "divideind": dict.fromkeys(
        INDEX_PARAMETERS,
        Field(_validate_sample_indices([], ""), SAMPLE_INDICES, "This set's samples."),
    ),
    "dividetrain": {},
}

PROCESSING_FIELDS: dict[str, Fields] = {
    function: {name: Field(x, FINITE, f"See {function}.") for name, x in process.defaults.items()}
    for function, process in PROCESSES.items()
}

FIELDS_BY_FUNCTION_KIND: dict[str, dict[str, Fields]] = {
    "training": TRAINING_FIELDS,
    "adaptation": ADAPTATION_FIELDS,
    "learning": LEARNING_FIELDS,
    "performance": PERFORMANCE_FIELDS,
    "division": DIVISION_FIELDS,
    "processing": PROCESSING_FIELDS,
}
# The manuals and the saved networks spell these differently.
_ALTERNATE_SPELLINGS = {"scal_tol": "scale_tol", "maxstep": "max_step", "minstep": "min_step"}


class Parameters(Struct):
    """The parameters of a function. Declared fields are validated; other fields are only stored."""

    __slots__ = ("_owner",)
    _owner: tuple[str, str]

    def __init__(self, kind: str, function: str, values: Mapping[str, Any]) -> None:
        _set_owner(self, (kind, function))
        self.__dict__.update(values)

    def get_declared_fields(self) -> Fields:
        kind, function = self._owner
        return FIELDS_BY_FUNCTION_KIND[kind][function]

    def get_unused_fields(self) -> list[str]:
        """Return the names of the fields that the function does not read."""
        declared_fields = self.get_declared_fields()
        if self.__dict__.keys() <= declared_fields.keys():
            return []
        return [name for name in self.__dict__ if name not in declared_fields]

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in self.__dict__:
            name = self._resolve_name(_ALTERNATE_SPELLINGS.get(name, name))
        field = self.get_declared_fields().get(name)
        self.__dict__[name] = field.constraint.check(value, name) if field else value

    def copy(self) -> Parameters:
        parameters_copy = object.__new__(Parameters)  # __init__ is slower
        _set_owner(parameters_copy, self._owner)
        _set_fields(parameters_copy, self.__dict__.copy())  # faster than update
        return parameters_copy

    def __reduce__(self) -> tuple[Any, ...]:
        return Parameters, (*self._owner, self.__dict__)


_set_owner = vars(Parameters)["_owner"].__set__
_set_fields = vars(Struct)["__dict__"].__set__


def has_builtin_parameters(trainFcn: str, performFcn: str) -> bool:
    """Return whether `trainFcn` and `performFcn` are built in, so their defaults are constant."""
    return trainFcn in _BUILTIN_TRAINING_FIELDS and performFcn in _BUILTIN_PERFORMANCE_FIELDS


def create_default_parameters(kind: str, function: str) -> Parameters:
    """Return the default parameters of `function` in the current release."""
    values = {
        name: field.default for name, field in FIELDS_BY_FUNCTION_KIND[kind][function].items()
    }
    if kind == "training" and "showWindow" in values:  # a .m file keeps its own defaults
        release = get_current_release()
        values |= {name: x for name, x in release.train_defaults.items() if name in values}
        if function in release.min_grad:
            values["min_grad"] = release.min_grad[function]
        for name in release.unsupported_fields:
            values.pop(name, None)
    return Parameters(kind, function, values)


def format_fields(fields: Fields) -> str:
    """Format `fields` as help text, with each default, description and constraint."""
    return "\n".join(
        f"{name} = {field.default!r}\n    {field.description} ({field.constraint.description})"
        for name, field in fields.items()
    )
