"""The performance functions, which measure the error of outputs against targets."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from nnclone.core.arrays import Array, format_shape, is_cell, to_matrix
from nnclone.core.validation import parse_parameters
from nnclone.data.row_names import align_rows, get_row_names
from nnclone.data.sequences import to_sample_matrix
from nnclone.engine.losses import LOSSES

from ..model.function_tables import FunctionTable, create_undefined_error
from ..model.interface import NetworkLike
from ..model.named_rows import align_to_ports
from ..model.parameters import PERFORMANCE_FIELDS, create_default_parameters
from ..simulation.signals import is_empty
from .user_performance import NORMALIZATION_SPANS, PerformanceInputs, compute_normalization_factors


class PerformanceFunction(NamedTuple):
    description: str
    loss: str  # of the engine
    mean: bool = True  # False: the sum


BUILTIN_PERFORMANCE_FUNCTIONS = {
    "mse": PerformanceFunction("Mean squared error.", "squared"),
    "sse": PerformanceFunction("Sum of squared errors.", "squared", mean=False),
    "mae": PerformanceFunction("Mean absolute error.", "absolute"),
    "sae": PerformanceFunction("Sum of absolute errors.", "absolute", mean=False),
    "msereg": PerformanceFunction(
        "ratio * mse + (1 - ratio) * the mean squared weight.", "squared"
    ),
    "crossentropy": PerformanceFunction(
        "The mean of -t log(y) over all elements; with one output, of -t log(y) - (1-t) log(1-y).",
        "categorical",
    ),
    "binarycrossentropy": PerformanceFunction(
        "The mean of -t log(y) - (1-t) log(1-y): cross-entropy per output. An extension to MATLAB.",
        "binary",
    ),
}


def _reject_undefined(name: str) -> NoReturn:
    raise create_undefined_error("performance", name)


PERFORMANCE_FUNCTIONS = FunctionTable(
    "performance", BUILTIN_PERFORMANCE_FUNCTIONS, _reject_undefined
)


class LossSpec(NamedTuple):
    """The parameters of a performance function.

    perf = scale(count) * sum(error weights * loss) + decay * sum(w^2)
    """

    loss: str
    mean: bool
    regularization: float
    span: float | None  # errors count as if each target spanned this

    def compute_scale(self, error_count: int) -> float:
        if not error_count:
            return np.nan
        return (1 - self.regularization) / (error_count if self.mean else 1)

    def compute_decay(self, weight_count: int) -> float:
        return self.regularization / (max(weight_count, 1) if self.mean else 1)

    def is_plain_error_loss(self) -> bool:
        """Return whether the loss is a plain squared or absolute error, with no other term."""
        return self.loss in ("squared", "absolute") and not (self.regularization or self.span)

    def compute_row_weights(self, net: NetworkLike) -> Array | float:
        if self.span is None or self.loss not in ("squared", "absolute"):
            return 1.0
        factor = compute_normalization_factors(net, self.span)
        return factor**2 if self.loss == "squared" else factor


def create_loss_spec(function: str, settings: Mapping[str, Any], output_count: int) -> LossSpec:
    if not function:
        raise ValueError("The network has no performFcn. Set net.performFcn = 'mse'.")
    if function not in BUILTIN_PERFORMANCE_FUNCTIONS:
        raise ValueError(
            f"Learning rules need a built-in performFcn, not {function!r}. A batch function such "
            "as 'traingd' supports a user-defined one."
        )
    _, loss, mean = PERFORMANCE_FUNCTIONS[function]
    if function == "msereg":
        return LossSpec(loss, mean, 1 - settings["ratio"], None)
    span = NORMALIZATION_SPANS[settings["normalization"]]
    loss = "binary" if loss == "categorical" and output_count == 1 else loss
    return LossSpec(loss, mean, settings["regularization"], span)


def broadcast_error_weights(value: Any, shape: tuple[int, ...], sample_count: int) -> Array:
    """Broadcast the error weights `value` (by sample, time step, output or element) to `shape`."""
    if is_cell(value):
        cell = np.atleast_2d(value)
        step_count = shape[1] // max(sample_count, 1)
        rows = []
        for row in cell:
            items = [to_matrix(item, "EW") for item in row] * (step_count if len(row) == 1 else 1)
            rows.append(
                np.hstack([x.repeat(sample_count, axis=1) if x.shape[1] == 1 else x for x in items])
            )
        weights = np.vstack(rows)
    else:
        weights = to_matrix(value, "EW")
        if weights.shape[1] == sample_count < shape[1]:
            weights = np.tile(weights, shape[1] // sample_count)
    if any(
        size not in (1, full_size) for size, full_size in zip(weights.shape, shape, strict=True)
    ):
        raise ValueError(
            f"The error weights are {format_shape(weights)}; expected 1x{shape[1]} (by sample), "
            f"{shape[0]}x1 (by output) or {shape[0]}x{shape[1]}."
        )
    if not np.all((weights >= 0) & (weights < np.inf)):
        raise ValueError("The error weights must be finite, and 0 or more.")
    return np.broadcast_to(weights, shape)


def align_error_weights(weights: Any, output_names: Sequence[str]) -> Any:
    """Reorder the rows of `weights` to match `output_names` if it is a data frame."""
    return align_rows(weights, output_names, "EW") if get_row_names(weights) else weights


def _compute_performance(function: str, settings: Any, net: Any, t: Any, y: Any, ew: Any) -> float:
    if net is not None:
        t, y = align_to_ports(net, "outputs", t, "T"), align_to_ports(net, "outputs", y, "Y")
    y, ew = align_rows(y, get_row_names(t), "Y"), align_error_weights(ew, get_row_names(t))
    targets = to_sample_matrix(t, "T")
    outputs = np.zeros((1, 1)) if y is None else to_sample_matrix(y, "Y")
    if outputs.shape != targets.shape and outputs.size != 1:
        if np.ndim(t) != 1 and np.ndim(y) != 1 or outputs.shape[::-1] != targets.shape:
            raise ValueError(
                f"{function} got targets of {format_shape(targets)} and outputs of "
                f"{format_shape(outputs)}; expected the same size, samples as columns."
            )
        outputs = outputs.T
    error_weights: Any = 1.0
    if not is_empty(ew):
        sample_count = to_matrix(t.flat[0], "T").shape[1] if is_cell(t) else targets.shape[1]
        error_weights = broadcast_error_weights(ew, targets.shape, sample_count)
    with np.errstate(all="ignore"):
        if function and function not in BUILTIN_PERFORMANCE_FUNCTIONS:
            is_known = ~(np.isnan(targets) | np.isnan(outputs))
            t, y, ew = (np.where(is_known, x, 0.0) for x in (targets, outputs, error_weights))
            inputs = PerformanceInputs(net, settings, net.weights, t, y, ew, int(is_known.sum()))
            return PERFORMANCE_FUNCTIONS[function].evaluate(inputs)
        loss_spec = create_loss_spec(function, settings, len(targets))
        losses = LOSSES[loss_spec.loss].formula(outputs, targets) * error_weights
    if net is None and (loss_spec.regularization or loss_spec.span):
        raise TypeError(f"{function} needs the network here: {function}(net, t, y).")
    if loss_spec.span:
        losses = losses * loss_spec.compute_row_weights(net)
    valid_losses = losses[~np.isnan(losses)]
    perf = loss_spec.compute_scale(valid_losses.size) * valid_losses.sum()
    if loss_spec.regularization:
        perf += loss_spec.compute_decay(len(net.weights)) * (net.weights @ net.weights)
    return float(perf)


def perform(net: NetworkLike, t: Any, y: Any, ew: Any = None) -> float:
    """Evaluate ``net.performFcn``, including regularization. NaN targets are excluded.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    t, y : array_like, shape (S, Q), or cell
        The targets and the outputs.
    ew : array_like or cell, optional
        Error weights: 1 x Q by sample, S x 1 by output, or S x Q. The default is 1.

    Returns
    -------
    float
        The performance. Lower is better.
    """
    return _compute_performance(net.performFcn, net.performParam, net, t, y, ew)


def _create_performance_function(function: str) -> Callable[..., float]:
    def compute_performance(*args: Any, **kwargs: Any) -> float:
        net = next((x for x in args[:2] if hasattr(x, "performFcn")), None)
        data_args = [x for x in args if x is not net]
        array_count = next(
            (i for i, x in enumerate(data_args) if isinstance(x, str | Mapping)), len(data_args)
        )
        if not 1 <= array_count <= 3:
            raise TypeError(f"Expected {function}(e), {function}(t, y) or {function}(net, t, y).")
        settings = create_default_parameters("performance", function)
        if function == "msereg" and net is not None and net.performFcn == function:
            settings.ratio = net.performParam.ratio
        settings.update(parse_parameters(function, settings, data_args[array_count:], kwargs))
        t, y, ew = [*data_args[:array_count], None, None][:3]
        if y is None and PERFORMANCE_FUNCTIONS[function].loss in ("categorical", "binary"):
            raise TypeError(f"{function} needs targets and outputs: {function}(net, t, y).")
        return _compute_performance(function, settings, net, t, y, ew)

    compute_performance.__name__ = compute_performance.__qualname__ = function
    compute_performance.__doc__ = f"""{PERFORMANCE_FUNCTIONS[function].description}

    The call forms are ``{function}(e)``, ``{function}(t, y)`` and ``{function}(net, t, y, ew)``.
    NaN targets are excluded.

    Parameters
    ----------
    *args
        The network `net`, the errors `e` or the targets `t` and outputs `y` (S x Q), and the error
        weights `ew`, as in `perform`. Name-value pairs of the parameters may follow.
    **kwargs
        The fields of performParam: {", ".join(PERFORMANCE_FIELDS[function])}.

    Returns
    -------
    float
        The performance. Lower is better.
    """
    return compute_performance


mse = _create_performance_function("mse")
sse = _create_performance_function("sse")
mae = _create_performance_function("mae")
sae = _create_performance_function("sae")
msereg = _create_performance_function("msereg")
crossentropy = _create_performance_function("crossentropy")
binarycrossentropy = _create_performance_function("binarycrossentropy")
