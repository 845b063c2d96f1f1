"""Linear time-invariant models: transfer functions and state space."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import signal

from ...errors import MatlabError
from ...semantics.display import format_value
from ...semantics.options import flatten_array, match_keyword
from ...semantics.registry import builtin
from ...semantics.values import (
    AnyArray,
    MatlabObject,
    Value,
    create_cell_array,
    describe_value,
    get_elements,
    is_cell,
    is_text,
    normalize_value,
    to_doubles,
    to_integer,
    to_scalar,
)
from ..math.polynomials import trim_leading_zeros

type StateSpace = tuple[AnyArray, AnyArray, AnyArray, AnyArray]
_DISCRETIZATIONS = {"zoh": "zoh", "foh": "foh", "tustin": "bilinear", "impulse": "impulse"}


def _to_polynomial(x: Value) -> AnyArray:
    if is_cell(x) and x.size != 1:
        raise ValueError(
            f"The coefficients are a {describe_value(x)}; expected one input and output."
        )
    coefficients = flatten_array(
        to_doubles(get_elements(x)[0] if is_cell(x) else x, "A polynomial")
    )
    return trim_leading_zeros(coefficients)


def _format_polynomial(coefficients: AnyArray, variable: str) -> str:
    terms = []
    for power, value in zip(range(len(coefficients) - 1, -1, -1), coefficients, strict=True):
        factor = [] if abs(value) == 1 and power else [f"{abs(value):.4g}"]
        monomial = [] if not power else [variable if power == 1 else f"{variable}^{power}"]
        if value:
            terms.append(" ".join(["-" if value < 0 else "+", *factor, *monomial]))
    text = " ".join(terms).removeprefix("+ ")
    return "-" + text[2:] if text.startswith("-") else text or "0"


class LinearModel(MatlabObject):
    """A linear model. `sample_time` is 0 for continuous time, and -1 if it is unspecified."""

    sample_time: float

    def get_polynomials(self) -> tuple[AnyArray, AnyArray]:
        """Return the numerator and denominator, of equal length."""
        raise NotImplementedError

    def get_matrices(self) -> StateSpace:
        raise NotImplementedError

    def get_properties(self) -> dict[str, Value]:
        raise NotImplementedError

    def get_field_names(self) -> list[str]:
        return list(self.get_properties())

    def get_field(self, name: str) -> Value:
        properties = self.get_properties()
        return properties[match_keyword(self.class_name, name, properties)]

    def find_method(self, name: str) -> Callable[..., Value] | None:
        operator = _OPERATORS.get(name)
        return operator and (lambda *operands, nargout: operator(*operands))

    def describe_domain(self, model_type: str) -> str:
        if not self.sample_time:
            return f"Continuous-time {model_type}."
        period = "unspecified" if self.sample_time < 0 else f"{self.sample_time:g} seconds"
        return f"Sample time: {period}\nDiscrete-time {model_type}."


class TransferFunction(LinearModel):
    class_name = "tf"

    def __init__(self, numerator: Value, denominator: Value, sample_time: float) -> None:
        self.numerator, self.denominator = _to_polynomial(numerator), _to_polynomial(denominator)
        self.sample_time = sample_time
        if not self.denominator.any():
            raise ValueError("The denominator is 0; expected a non-zero polynomial.")

    def get_polynomials(self) -> tuple[AnyArray, AnyArray]:
        length = max(len(self.numerator), len(self.denominator))
        numerator, denominator = (
            np.pad(x, (length - len(x), 0)) for x in (self.numerator, self.denominator)
        )
        return numerator, denominator

    def get_matrices(self) -> StateSpace:
        if len(self.numerator) > len(self.denominator):
            raise ValueError(
                "The numerator's degree exceeds the denominator's; expected a proper model."
            )
        b, a = (x / self.denominator[0] for x in self.get_polynomials())
        order = len(a) - 1
        A = np.eye(order, k=-1)  # the controller canonical form
        A[:1] = -a[1:]
        return A, np.eye(order, 1), (b[1:] - b[0] * a[1:])[None], b[None, :1]

    def get_properties(self) -> dict[str, Value]:
        numerator, denominator = (create_cell_array([x]) for x in self.get_polynomials())
        return {"Numerator": numerator, "Denominator": denominator, "Ts": self.sample_time}

    def describe(self) -> str:
        variable = "z" if self.sample_time else "s"
        rows = [_format_polynomial(x, variable) for x in (self.numerator, self.denominator)]
        width = max(map(len, rows))
        lines = rows[:1] if rows[1] == "1" else [rows[0], "-" * width, rows[1]]
        fraction = "\n".join(f"  {line:^{width}}".rstrip() for line in lines)
        return f"{fraction}\n\n{self.describe_domain('transfer function')}"


class StateSpaceModel(LinearModel):
    class_name = "ss"

    def __init__(self, matrices: tuple[Value, ...], sample_time: float) -> None:
        A, B, C, D = map(to_doubles, matrices)
        D = np.zeros((len(C), B.shape[1])) if not D.any() else D
        order = len(A)
        if (A.shape, len(B), C.shape[1], D.shape) != (
            (order, order),
            order,
            order,
            (len(C), B.shape[1]),
        ):
            sizes = ", ".join(map(describe_value, matrices))
            raise ValueError(f"A, B, C and D are {sizes}; expected n x n, n x m, p x n and p x m.")
        self.matrices, self.sample_time = (A, B, C, D), sample_time

    def get_polynomials(self) -> tuple[AnyArray, AnyArray]:
        if self.matrices[3].size != 1:
            raise ValueError("The model has several inputs or outputs; expected one of each.")
        numerator, denominator = ss2tf(*self.matrices)
        return np.ravel(numerator), denominator

    def get_matrices(self) -> StateSpace:
        return self.matrices

    def get_properties(self) -> dict[str, Value]:
        return dict(zip("ABCD", map(normalize_value, self.matrices), strict=True)) | {
            "Ts": self.sample_time
        }

    def describe(self) -> str:
        blocks = [f"  {name} =\n{format_value(self.get_field(name))}" for name in "ABCD"]
        return "\n".join([*blocks, self.describe_domain("state-space model")])


def require_model(x: Value, function: str) -> LinearModel:
    if not isinstance(x, LinearModel):
        raise TypeError(f"{function} got a {describe_value(x)}; expected a tf or ss model.")
    return x


def _combine_models(
    a: Value, b: Value, formula: Callable[..., tuple[AnyArray, AnyArray]]
) -> TransferFunction:
    """Return the model that `formula` computes from the polynomials of `a` and `b`."""
    sample_times = {x.sample_time for x in (a, b) if isinstance(x, LinearModel)}
    if len(sample_times) > 1 and not (min(sample_times) < 0 < max(sample_times)):
        raise MatlabError(
            f"The sample times are {min(sample_times):g} and {max(sample_times):g}; "
            "expected equal ones."
        )
    polynomials = [
        x.get_polynomials() if isinstance(x, LinearModel) else ([to_scalar(x, "A gain")], [1.0])
        for x in (a, b)
    ]
    numerator, denominator = formula(*polynomials[0], *polynomials[1])
    return TransferFunction(
        normalize_value(numerator), normalize_value(denominator), max(sample_times, default=0.0)
    )


def _multiply_models(a: Value, b: Value) -> TransferFunction:
    return _combine_models(a, b, lambda n, d, m, e: (np.convolve(n, m), np.convolve(d, e)))


def _divide_models(a: Value, b: Value) -> TransferFunction:
    return _combine_models(a, b, lambda n, d, m, e: (np.convolve(n, e), np.convolve(d, m)))


def _add_models(a: Value, b: Value) -> TransferFunction:
    return _combine_models(
        a,
        b,
        lambda n, d, m, e: (np.polyadd(np.convolve(n, e), np.convolve(m, d)), np.convolve(d, e)),
    )


def _exponentiate_model(model: Value, exponent: Value) -> Value:
    power = to_integer(exponent, "The exponent")
    return reduce(
        _multiply_models if power > 0 else _divide_models,
        [model] * abs(power),
        TransferFunction(1.0, 1.0, model.sample_time),
    )


_OPERATORS: dict[str, Callable[..., Value]] = {
    "plus": _add_models,
    "minus": lambda a, b: _add_models(
        a, _multiply_models(b, -1.0) if isinstance(b, LinearModel) else -b
    ),
    "times": _multiply_models,
    "rdivide": _divide_models,
    "mpower": _exponentiate_model,
}


@builtin
def tf(numerator_or_model: Value, denominator: Value = None, sample_time: Value = 0.0) -> Value:
    if isinstance(numerator_or_model, LinearModel):
        return tf(
            *map(normalize_value, numerator_or_model.get_polynomials()),
            numerator_or_model.sample_time,
        )
    if is_text(numerator_or_model):
        is_discrete = match_keyword("tf", numerator_or_model, ["s", "z"]) == "z"
        period = (
            to_scalar(-1.0 if denominator is None else denominator, "Ts") if is_discrete else 0.0
        )
        return TransferFunction(np.array([[1.0, 0.0]]), 1.0, period)
    return TransferFunction(
        numerator_or_model,
        1.0 if denominator is None else denominator,
        to_scalar(sample_time, "Ts"),
    )


@builtin
def zpk(zeros: Value, poles: Value, gain: Value, sample_time: Value = 0.0) -> Value:
    numerator, denominator = (
        normalize_value(np.real_if_close(np.poly(to_doubles(x).ravel()))) for x in (zeros, poles)
    )
    return tf(to_scalar(gain, "The gain") * numerator, denominator, sample_time)


@builtin
def ss(matrix_or_model: Value, *extra_arguments: Value) -> Value:
    if not extra_arguments:
        return StateSpaceModel(
            require_model(matrix_or_model, "ss").get_matrices(), matrix_or_model.sample_time
        )
    if len(extra_arguments) not in (3, 4):
        raise TypeError(
            f"ss got {len(extra_arguments) + 1} arguments; expected A, B, C, D and optionally Ts."
        )
    return StateSpaceModel(
        (matrix_or_model, *extra_arguments[:3]),
        to_scalar(extra_arguments[3], "Ts") if extra_arguments[3:] else 0.0,
    )


@builtin
def tfdata(model: Value, form: Value = None) -> Value:
    polynomials = require_model(model, "tfdata").get_polynomials()
    is_vector = form is not None and match_keyword("tfdata", form, ["v"])
    return *(x if is_vector else create_cell_array([x]) for x in polynomials), model.sample_time


@builtin
def ssdata(model: Value) -> Value:
    return *require_model(model, "ssdata").get_matrices(), model.sample_time


@builtin
def tf2ss(numerator: Value, denominator: Value) -> Value:
    return TransferFunction(numerator, denominator, 0.0).get_matrices()


@builtin
def ss2tf(A: Value, B: Value, C: Value, D: Value, input_number: Value = 1.0) -> Value:
    matrices = StateSpaceModel((A, B, C, D), 0.0).matrices
    numerator, denominator = signal.ss2tf(*matrices, input=to_integer(input_number, "iu") - 1)
    # Rounding leaves tiny leading coefficients, which would add false zeros.
    numerator = np.atleast_2d(numerator)
    numerator[np.abs(numerator) < 1e-13 * np.abs(numerator).max()] = 0
    return numerator, np.atleast_1d(denominator).astype(float)


@builtin
def c2d(model: Value, sample_time: Value, method: Value = "zoh") -> Value:
    period = to_scalar(sample_time, "Ts")
    if require_model(model, "c2d").sample_time or not period > 0:
        raise ValueError(
            f"c2d got Ts = {period:g} for a model with Ts = {model.sample_time:g}; "
            "expected a continuous model and Ts > 0."
        )
    name = _DISCRETIZATIONS[match_keyword("c2d", method, _DISCRETIZATIONS)]
    discrete_model = StateSpaceModel(
        signal.cont2discrete(model.get_matrices(), period, name)[:4], period
    )
    return discrete_model if isinstance(model, StateSpaceModel) else tf(discrete_model)


@builtin
def c2dm(*arguments: Value) -> Value:
    """Discretize a model. `arguments` are (num, den, Ts, method) or (A, B, C, D, Ts, method)."""
    if len(arguments) > 4:
        return c2d(ss(*arguments[:4]), *arguments[4:]).get_matrices()
    return c2d(tf(*arguments[:2]), *arguments[2:]).get_polynomials()


@builtin
def series(first_model: Value, second_model: Value) -> Value:
    return _multiply_models(second_model, first_model)


@builtin
def feedback(forward_model: Value, feedback_model: Value, sign: Value = -1.0) -> Value:
    gain = to_scalar(sign, "The sign")
    return _combine_models(
        forward_model,
        feedback_model,
        lambda n, d, m, e: (
            np.convolve(n, e),
            np.polysub(np.convolve(d, e), gain * np.convolve(n, m)),
        ),
    )


@builtin
def pole(model: Value) -> Value:
    return np.linalg.eigvals(require_model(model, "pole").get_matrices()[0])[:, None]


@builtin
def dcgain(model: Value) -> Value:
    numerator, denominator = require_model(model, "dcgain").get_polynomials()
    point = 1.0 if model.sample_time else 0.0
    return np.polyval(numerator, point) / np.polyval(denominator, point)
