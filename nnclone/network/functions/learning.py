"""The public learning functions for dot-product layers: ``dW = learnp(W, P, [], [], [], [],
E)``."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape, to_float_array, to_matrix
from nnclone.core.nargout import select_results
from nnclone.core.struct import Struct
from nnclone.engine.online.rules import apply_momentum, sum_differences

from ..model.parameters import LEARNING_FIELDS, create_default_parameters, format_fields
from ..simulation.signals import is_empty

ARGUMENTS = ("W", "P", "Z", "N", "A", "T", "E", "gW", "gA", "D", "LP", "LS")
PER_SAMPLE_ARGUMENTS = ("P", "Z", "N", "A", "T", "E", "gA")
PARAMETER_DOCS = {
    "W": "W : array_like, shape (S, R)\n    The weights.",
    "P": "P : array_like, shape (R, Q)\n    The inputs.",
    "N": "N : array_like, shape (S, Q)\n    The net inputs.",
    "A": "A : array_like, shape (S, Q)\n    The layer's outputs.",
    "E": "E : array_like, shape (S, Q)\n    The errors, T - A.",
    "gW": "gW : array_like, shape (S, R)\n    The negative gradient with respect to W.",
    "gA": "gA : array_like, shape (S, Q)\n    The negative gradient with respect to A.",
    "D": "D : array_like, shape (S, S)\n    The distances between the neurons.",
    "LS": "LS : struct, optional\n    The learning state from the last call; by default, none.",
}
DOCSTRING_TEMPLATE = """\
{summary}

Call it as ``dW = {call}``, or with keywords.
An argument that is not listed below may be [].

Parameters
----------
{parameters}
LP : struct or dict, optional
    The learning parameters, which may also be keywords. A missing field has its default.
nargout : int, optional
    The number of results, 1 by default.

Returns
-------
dW : ndarray, shape (S, R)
    The weight change.
LS : struct
    The next learning state, if `nargout` is 2."""


def define_learning_function(formula: Callable[..., Array]) -> Callable[..., Any]:
    """Wrap `formula` in MATLAB's signature for learning functions.

    The parameter names of `formula` select the arrays and settings that it receives.
    """
    name, parameter_names = formula.__name__, list(inspect.signature(formula).parameters)

    def compute_weight_change(*arguments: Any, nargout: int | None = None, **keywords: Any) -> Any:
        if arguments and isinstance(arguments[0], str):
            return _get_metadata(name, arguments[0], parameter_names)
        if len(arguments) > len(ARGUMENTS) or not keywords.keys() <= {*ARGUMENTS, *parameter_names}:
            raise TypeError(f"Expected {name}({', '.join(ARGUMENTS)}).")
        provided = dict(zip(ARGUMENTS, arguments, strict=False)) | keywords
        settings = create_default_parameters("learning", name)
        settings.update(_to_struct(provided.get("LP"), "LP"))
        settings.update({key: value for key, value in keywords.items() if key not in ARGUMENTS})
        arrays = _parse_arrays(
            name, {x: provided.get(x) for x in parameter_names if x in ARGUMENTS[:-2]}
        )
        state = _to_struct(provided.get("LS"), "LS")
        values = {**settings, **arrays, "LS": state}
        dW = formula(*(values[key] for key in parameter_names))
        return select_results([dW, state or np.empty((0, 0))], nargout, 1)

    compute_weight_change.__name__ = compute_weight_change.__qualname__ = name
    compute_weight_change.__module__ = formula.__module__
    compute_weight_change.__doc__ = _build_docstring(formula, parameter_names)
    return compute_weight_change


def _build_docstring(formula: Callable[..., Array], parameter_names: list[str]) -> str:
    name = formula.__name__
    parameters = "\n".join(PARAMETER_DOCS[x] for x in PARAMETER_DOCS if x in parameter_names)
    docstring = DOCSTRING_TEMPLATE.format(
        summary=inspect.getdoc(formula),
        call=f"{name}({', '.join(ARGUMENTS)})",
        parameters=parameters,
    )
    if fields := LEARNING_FIELDS[name]:
        docstring += f"\n\nNotes\n-----\nFields of learnParam, or LP:\n\n{format_fields(fields)}"
    return docstring


def _to_struct(provided: Any, name: str) -> Struct:
    if not is_empty(provided) and not isinstance(provided, Mapping):
        raise TypeError(f"{name} is {provided!r:.40}; expected a struct, a dict or [].")
    return Struct({} if is_empty(provided) else provided)


def _get_metadata(name: str, code: str, parameter_names: list[str]) -> Any:
    metadata = {
        "pnames": list(LEARNING_FIELDS[name]),
        "pdefaults": create_default_parameters("learning", name),
        "needg": "gW" in parameter_names or "gA" in parameter_names,
    }
    if code.lower() not in metadata:
        raise ValueError(f"{name} got the text {code!r}; expected numbers or one of {[*metadata]}.")
    return metadata[code.lower()]


def _parse_arrays(function_name: str, provided: dict[str, Any]) -> dict[str, Array]:
    """Return the `provided` arrays as matrices. A 1-D array is a row of samples, or one sample."""
    for name, value in provided.items():
        if is_empty(value):
            position = ARGUMENTS.index(name) + 1
            raise TypeError(f"{function_name} needs {name}, which is argument {position}.")
    arrays = {name: to_matrix(value, name) for name, value in provided.items()}
    samples = {name: x for name, x in arrays.items() if name in PER_SAMPLE_ARGUMENTS}
    if len({x.shape[1] for x in samples.values()}) > 1:
        for name in samples:
            if to_float_array(provided[name], name).ndim == 1:
                arrays[name] = samples[name] = arrays[name].T
    sizes = ", ".join(f"{name} is {format_shape(x)}" for name, x in arrays.items())
    if len({x.shape[1] for x in samples.values()}) > 1:
        raise ValueError(f"In {function_name}, {sizes}; expected a column for each sample.")
    shape = arrays["W"].shape if "W" in arrays else None
    expected_shapes = [arrays["gW"].shape] if "gW" in arrays else []
    input_count = len(arrays["P"]) if "P" in arrays else 1
    expected_shapes += [
        (len(arrays[name]), input_count) for name in ("N", "A", "gA") if name in arrays
    ]
    if shape and "D" in arrays and arrays["D"].shape != (shape[0], shape[0]):
        raise ValueError(
            f"In {function_name}, {sizes}; D needs a row and a column for each neuron."
        )
    if shape and any(shape != other for other in expected_shapes):
        raise ValueError(f"In {function_name}, {sizes}; W needs shape (neurons, inputs).")
    return arrays


@define_learning_function
def learngd(gW: Array, lr: float) -> Array:
    """Return the gradient descent step dW = lr gW. As in MATLAB, gW is the negative gradient."""
    return lr * gW


@define_learning_function
def learngdm(gW: Array, lr: float, mc: float, LS: Struct) -> Array:
    """Return the momentum step dW = mc dW + (1 - mc) lr gW. The first step is lr gW."""
    LS.dw = apply_momentum(mc, to_matrix(LS.dw, "LS.dw"), lr * gW) if "dw" in LS else lr * gW
    return LS.dw.copy()


@define_learning_function
def learngdd(W: Array, gW: Array, lr: float, dr: float) -> Array:
    """Return the step with weight decay dW = lr gW - dr W. MATLAB has no such function.

    For L2 decay on the weights alone, use it for the weights and `learngd` for the biases.
    """
    return lr * gW - dr * W


@define_learning_function
def learnp(P: Array, E: Array) -> Array:
    """Return the change of the perceptron rule (Rosenblatt, 1958): dW = e p'."""
    return E @ P.T


@define_learning_function
def learnpn(P: Array, E: Array) -> Array:
    """Return the normalized perceptron change dW = e p'/sqrt(1 + p'p), which is robust to
    outliers."""
    return E @ (P / np.sqrt(1 + (P * P).sum(axis=0))).T


@define_learning_function
def learnwh(P: Array, E: Array, lr: float) -> Array:
    """Return the least-mean-squares change (Widrow and Hoff, 1960): the sum of dW = lr e p'."""
    return lr * E @ P.T


@define_learning_function
def learnh(P: Array, A: Array, lr: float) -> Array:
    """Return the change of Hebb's rule: dW = lr a p'."""
    return lr * A @ P.T


@define_learning_function
def learnhd(W: Array, P: Array, A: Array, lr: float, dr: float) -> Array:
    """Return the change of Hebb's rule with decay: dW = lr a p' - dr W."""
    return lr * A @ P.T - dr * W


@define_learning_function
def learnis(W: Array, P: Array, A: Array, lr: float) -> Array:
    """Return the instar change dW = lr a (p' - W), which moves active rows toward the input."""
    return lr * sum_differences(A @ P.T, A.sum(axis=1, keepdims=True), W)


@define_learning_function
def learnos(W: Array, P: Array, A: Array, lr: float) -> Array:
    """Return the outstar change dW = lr (a - W) p', which moves active columns toward the
    output."""
    return lr * sum_differences(A @ P.T, P.sum(axis=1), W)
