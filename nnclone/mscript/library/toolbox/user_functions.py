"""Transfer, performance and training functions defined in user .m files.

A function either implements toolbox 4's information codes, such as ``f('deriv')``, or has its
subfunctions in a package directory ``+name``, as in current MATLAB.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.transfer import UNBOUNDED
from nnclone.mscript.analysis.project import find_source_file
from nnclone.mscript.errors import MatlabError
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import get_session, resolve_function
from nnclone.mscript.semantics.values import (
    Handle,
    Value,
    is_cell,
    is_text,
    normalize_value,
    to_doubles,
    to_scalar,
    to_text,
)
from nnclone.network.functions.user_defined import parse_range
from nnclone.network.functions.user_performance import (
    ElementwisePerformance,
    PerformanceInputs,
    UserPerformance,
)
from nnclone.network.model.parameters import LOSS_FIELDS, Fields, create_user_field
from nnclone.network.model.user_transfer import UserTransfer, require_result_shape
from nnclone.network.model.weight_vector import get_classic_order
from nnclone.network.simulation.signals import is_empty

from .classic_training import ClassicTrainingFunction, to_layer_cell
from .conversion import from_python, to_argument


def find_definition(kind: str, name: str) -> Any:
    """Return the network function that the script's files define as `name`, or None."""
    definitions = get_session().state.setdefault("network functions", {})
    if (kind, name) not in definitions:
        function = None if kind == "training" else _find_function(f"{name}.apply")
        load = PACKAGE_LOADERS[kind] if function else FILE_LOADERS[kind]
        if not (function := function or _find_function(name)):
            return None
        definitions[kind, name] = load(name, function)
    return definitions[kind, name]


def _find_function(name: str) -> Handle | None:
    """Return the user's function `name`. A builtin or a script file is never a network function."""
    file = find_source_file(name)
    return None if file and file.is_script else get_session().find_user_function(name)


def _call_function(function: Handle, *arguments: Any) -> Value:
    """Call `function` with as many of `arguments` as it declares."""
    count = function.input_count if function.input_count >= 0 else len(arguments)
    # Scripts may modify an array in place, and the caller still uses these.
    values = (x.copy() if isinstance(x, np.ndarray) else x for x in arguments[:count])
    return function(*map(from_python, values))


def _query_code(function: Handle, code: str) -> Value:
    """Return the result of `function` for the information `code`, or None if unimplemented."""
    with suppress(MatlabError, ValueError, TypeError, LookupError, NameError):
        return function(code)
    return None


def _call_package_function(package: str, name: str, default: Any) -> Any:
    function = _find_function(f"{package}.{name}")
    return function() if function else default


def _find_derivative(function: Handle) -> Handle | None:
    name = _query_code(function, "deriv")
    # A function without information codes may compute on the text and return it.
    if not is_text(name) or to_text(name) == "deriv" or not to_text(name).isidentifier():
        return None
    return resolve_function(name)


def _create_fields(defaults: Value, name: str) -> Fields:
    items = defaults.items() if type(defaults) is dict else ()
    return {field: create_user_field(to_argument(value), name) for field, value in items}


def _read_parameter_info(package: str) -> Fields:
    info = to_argument(_call_package_function(package, "parameterInfo", np.empty((0, 0))))
    items = info.flat if isinstance(info, np.ndarray) else [info]
    return {x["fieldname"]: create_user_field(x["default"], package) for x in items}


def _load_transfer_file(name: str, function: Handle) -> UserTransfer:
    def query_range(code: str) -> tuple[float, float]:
        limits = _query_code(function, code)
        is_range = isinstance(limits, np.ndarray) and limits.size == 2
        return parse_range(limits, f"{name}('{code}')") if is_range else UNBOUNDED

    # From toolbox 5 on, a second argument holds the parameters.
    defaults = _query_code(function, "fpdefaults") if function.input_count != 1 else None
    parameters = [defaults] if type(defaults) is dict else []
    derivative = _find_derivative(function)
    return UserTransfer(
        name,
        lambda n: _call_function(function, n, *parameters),
        (lambda n, a: _call_function(derivative, n, a)) if derivative else None,
        query_range("output"),
        query_range("active"),
    )


def _load_transfer_package(name: str, apply: Handle) -> UserTransfer:
    parameters = {key: field.default for key, field in _read_parameter_info(name).items()}

    def bind_parameters(function: Handle | None) -> Any:
        return (lambda *arrays: _call_function(function, *arrays, parameters)) if function else None

    output, active = (
        parse_range(_call_package_function(name, part, UNBOUNDED), f"{name}.{part}")
        for part in ("outputRange", "activeInputRange")
    )
    derivative, backprop = (
        bind_parameters(_find_function(f"{name}.{part}")) for part in ("da_dn", "backprop")
    )
    return UserTransfer(name, bind_parameters(apply), derivative, output, active, backprop)


@dataclass
class ClassicPerformance(UserPerformance):
    """Toolbox 4's ``perf = f(E, X, PP)``, and its derivative ``d('e' or 'x', E, X, perf, PP)``."""

    name: str
    fields: Fields
    function: Handle
    derivative: Handle | None

    def _build_arguments(self, inputs: PerformanceInputs) -> tuple[Any, Array, Any]:
        if not np.isin(inputs.error_weights, (0, 1)).all():
            raise ValueError(f"{self.name} has toolbox 4's interface, which has no error weights.")
        errors = np.where(inputs.error_weights > 0, inputs.t - inputs.y, 0.0)
        x = inputs.w[get_classic_order(inputs.net)][:, None]
        return to_layer_cell(inputs.net, errors, 1), x, inputs.settings

    def evaluate(self, inputs: PerformanceInputs) -> float:
        perf = _call_function(self.function, *self._build_arguments(inputs))
        return to_scalar(perf, f"The result of {self.name}")

    def differentiate(self, inputs: PerformanceInputs) -> tuple[Array, Array]:
        if self.derivative is None:
            raise ValueError(
                f"Training needs the derivative of {self.name}. {self.name}('deriv') must return "
                "the name of a function d = f(code, E, X, perf, PP), with the code 'e' or 'x'."
            )
        errors, x, settings = self._build_arguments(inputs)
        arguments = errors, x, self.evaluate(inputs), settings
        d_e, d_x = (_call_function(self.derivative, code, *arguments) for code in "ex")
        if is_cell(d_e):
            d_e = np.vstack([to_doubles(item) for item in d_e.flat if not is_empty(item)])
        d_e = require_result_shape(d_e, inputs.y, f"{self.derivative.text}('e')")
        d_w = np.empty(len(x))
        d_w[get_classic_order(inputs.net)] = require_result_shape(
            np.reshape(d_x, (-1, 1)), x, f"{self.derivative.text}('x')"
        ).ravel()
        return np.where(inputs.error_weights > 0, -d_e, 0.0), d_w


def _load_performance_file(name: str, function: Handle) -> ClassicPerformance:
    fields = _create_fields(_query_code(function, "pdefaults"), name)
    return ClassicPerformance(name, fields, function, _find_derivative(function))


def _load_performance_package(name: str, apply: Handle) -> ElementwisePerformance:
    def bind_errors(function: Handle) -> Any:
        return lambda t, y, settings: _call_function(function, t, y, t - y, settings)

    backprop, perfwb = (_find_function(f"{name}.{part}") for part in ("backprop", "perfwb"))
    definition = ElementwisePerformance(
        name,
        _read_parameter_info(name) | LOSS_FIELDS,
        bind_errors(apply),
        bind_errors(backprop) if backprop else None,
        is_mean=bool(to_scalar(_call_package_function(name, "normalize", 1.0))),
    )
    if perfwb:
        definition.penalty = lambda w, x: to_scalar(_call_function(perfwb, w[:, None], x))
    return definition


def _load_training_file(name: str, function: Handle) -> ClassicTrainingFunction:
    if 0 <= function.input_count < 6:
        raise TypeError(
            f"{name} takes {function.input_count} argument(s); expected toolbox 4's training "
            f"function, [net, tr] = {name}(net, Pd, Tl, Ai, Q, TS, VV, TV)."
        )
    fields = _create_fields(_query_code(function, "pdefaults"), name)
    return ClassicTrainingFunction(name, fields, function)


FILE_LOADERS = {
    "transfer": _load_transfer_file,
    "performance": _load_performance_file,
    "training": _load_training_file,
}
PACKAGE_LOADERS = {"transfer": _load_transfer_package, "performance": _load_performance_package}


@builtin
def nnetParamInfo(
    fieldname: Value, title: Value, type_name: Value, default: Value, description: Value = ""
) -> Value:
    """Describe a parameter, for the ``parameterInfo`` function of a package."""
    keys = ("fieldname", "title", "type", "default", "description")
    values = map(normalize_value, (fieldname, title, type_name, default, description))
    return dict(zip(keys, values, strict=True))
