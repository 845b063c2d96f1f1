"""Random numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nnclone.data.random import functions, streams
from nnclone.mscript.semantics.options import (
    flatten_array,
    match_keyword,
    orient_like,
    parse_named_options,
    parse_shape,
    parse_sizes_and_class,
    resolve_axis,
    split_at_text,
    split_flags,
    to_column,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import get_session
from nnclone.mscript.semantics.values import (
    AnyArray,
    Handle,
    MatlabObject,
    Value,
    as_array,
    cast,
    describe_value,
    is_text,
    is_true,
    normalize_value,
    to_doubles,
    to_integer,
    to_scalar,
    to_text,
    validate_shape,
)


class RandomStream(MatlabObject):
    """A RandStream. Its fields are the class's static methods, as in ``RandStream.create``."""

    class_name = "RandStream"
    method_names = ("rand", "randn", "randi", "randperm", "reset")

    def __init__(self, seed: Value) -> None:
        self.seed = self.state = seed  # a number, or the settings that rng returns

    def draw_values(self, function: Callable[..., Value], *arguments: Value) -> Value:
        if self is _get_global_stream():
            return function(*arguments)
        with streams.use_local_stream(self.state):
            values = function(*arguments)
            self.state = streams.rng()
        return values

    def get_field(self, name: str) -> Value:
        if name in ("setGlobalStream", "setDefaultStream"):
            return Handle(_set_global_stream, name)
        if name in ("getGlobalStream", "getDefaultStream"):
            return _get_global_stream()
        if name == "create":
            return Handle(lambda *arguments, nargout: RandStream(*arguments), name)
        return self.seed if name == "Seed" else super().get_field(name)


def _get_global_stream() -> RandomStream:
    return get_session().state.setdefault("random stream", RandomStream(0.0))


def _set_global_stream(stream: RandomStream, nargout: int) -> Value:
    previous_stream = _get_global_stream()
    previous_stream.state = streams.rng()
    streams.rng(stream.state)
    get_session().state["random stream"] = stream
    return previous_stream if nargout else None


@builtin
def RandStream(generator_name: Value = "mt19937ar", *pairs: Value) -> Value:
    match_keyword("RandStream", generator_name, ["mt19937ar", "twister"])
    with streams.use_local_stream(
        _parse_seed(parse_named_options("RandStream", pairs, {"Seed": 0.0})["Seed"])
    ):
        return RandomStream(float(streams.rng().Seed))  # a number, also for 'shuffle'


@builtin
def reset(stream: Value, seed: Value = None) -> None:
    if not isinstance(stream, RandomStream):
        raise TypeError(f"reset got a {describe_value(stream)}; expected a RandStream.")
    stream.draw_values(lambda: streams.rng(streams.rng().Seed if seed is None else seed))
    stream.seed = stream.seed if seed is None else seed


def _draw_array(function: Callable[..., Any], arguments: Sequence[Value]) -> Value:
    if not arguments:
        return function()
    if isinstance(arguments[0], RandomStream):
        return arguments[0].draw_values(_draw_array, function, arguments[1:])
    if is_text(arguments[0]) and to_text(arguments[0]) not in ("single", "double", "like"):
        seeds = (_parse_seed(x) for x in arguments[1:])
        state = function(to_text(arguments[0]), *seeds)
        return None if state is None else to_column(state)
    sizes, dtype = parse_sizes_and_class(function.__name__, arguments)
    return cast(function(*parse_shape(sizes)), dtype)


def _parse_seed(x: Value) -> Any:
    """Convert the seed `x` to a number if it is numeric text, as in ``rng 1``."""
    if not is_text(x):
        return x
    return float(to_text(x)) if to_text(x).isdecimal() else to_text(x)


@builtin
def rand(*arguments: Value) -> Value:
    return _draw_array(functions.rand, arguments)


@builtin
def randn(*arguments: Value) -> Value:
    return _draw_array(functions.randn, arguments)


@builtin
def randi(limits: Value, *arguments: Value) -> Value:
    if isinstance(limits, RandomStream):
        return limits.draw_values(randi, *arguments)
    sizes, dtype = parse_sizes_and_class("randi", arguments)
    return cast(functions.randi(limits, *parse_shape(sizes)), dtype)


@builtin
def randperm(n: Value, *extra_arguments: Value) -> Value:
    if isinstance(n, RandomStream):
        return n.draw_values(randperm, *extra_arguments)
    validate_shape([to_integer(extra_arguments[0] if extra_arguments else n, "randperm's count")])
    return to_one_based(functions.randperm(n, *extra_arguments))


@builtin
def rng(seed: Value = None, generator: Value = None, *, nargout: int = 0) -> Value:
    name = None if generator is None else to_text(generator)
    return streams.rng(_parse_seed(seed), name, nargout=1 if nargout or seed is None else 0)


def _draw_with_parameters(
    draw: Callable[..., Any], parameter_count: int, arguments: Sequence[Value]
) -> list[Any]:
    """Return the samples from `draw` and the first `parameter_count` of `arguments`.

    The remaining arguments are the size, which defaults to that of the parameters.
    """
    if len(arguments) < parameter_count:
        raise TypeError(f"The distribution needs {parameter_count} parameter(s) before the size.")
    parameters = [to_doubles(x) for x in arguments[:parameter_count]]
    sizes = arguments[parameter_count:]
    return [draw(*(parse_shape(sizes) if sizes else np.broadcast(*parameters).shape)), *parameters]


@builtin
def normrnd(*arguments: Value) -> Value:
    z, mean, sigma = _draw_with_parameters(functions.randn, 2, arguments)
    return z * np.where(sigma < 0, np.nan, sigma) + mean


@builtin
def lognrnd(*arguments: Value) -> Value:
    return np.exp(normrnd(*arguments))


@builtin
def unifrnd(*arguments: Value) -> Value:
    u, low, high = _draw_with_parameters(functions.rand, 2, arguments)
    return np.where(low <= high, low + (high - low) * u, np.nan)


@builtin
def unidrnd(*arguments: Value) -> Value:
    u, n = _draw_with_parameters(functions.rand, 1, arguments)
    return np.ceil(n * u)


@builtin
def exprnd(*arguments: Value) -> Value:
    u, mean = _draw_with_parameters(functions.rand, 1, arguments)
    return -mean * np.log(u)


@builtin
def binornd(*arguments: Value) -> Value:
    from scipy.stats import binom

    return binom.ppf(*_draw_with_parameters(functions.rand, 2, arguments))


@builtin
def poissrnd(*arguments: Value) -> Value:
    from scipy.stats import poisson

    return poisson.ppf(*_draw_with_parameters(functions.rand, 1, arguments))


@builtin
def random_(name: Value, *arguments: Value) -> Value:
    samplers = {"normal": normrnd, "uniform": unifrnd, "exponential": exprnd, "lognormal": lognrnd}
    samplers |= {"binomial": binornd, "poisson": poissrnd, "unid": unidrnd}
    return samplers[match_keyword("random", name, samplers)](*arguments)


@builtin
def mvnrnd(mean: Value, covariance: Value, sample_count: Value = None) -> Value:
    mean, covariance = to_doubles(mean), to_doubles(covariance)
    if len(covariance) == 1:
        covariance = np.diag(flatten_array(covariance))
    mean = mean.reshape(-1, len(covariance)) if mean.shape[1] == 1 else mean
    row_count = (
        len(mean) if sample_count is None else to_integer(sample_count, "The number of samples")
    )
    return functions.randn(row_count, len(covariance)) @ np.linalg.cholesky(covariance).T + mean


def _draw_weighted_indices(weights: AnyArray, *size: int) -> AnyArray:
    edges = flatten_array(weights).cumsum()
    return np.searchsorted(edges / edges[-1], functions.rand(*size), side="right")


def _read_weights(weights: Value, item_count: int) -> AnyArray:
    values = flatten_array(to_doubles(weights))
    if len(values) != item_count or not (np.all(values >= 0) and 0 < values.sum() < np.inf):
        raise ValueError(
            f"The weights are a {describe_value(weights)}; expected {item_count} finite values, "
            "none negative and not all 0."
        )
    return values


@builtin
def randsample(population: Value, k: Value, replace: Value = False, weights: Value = None) -> Value:
    items, sample_count = as_array(population), to_integer(k, "The sample's size")
    items = to_column(to_one_based(np.arange(to_integer(population)))) if items.size == 1 else items
    if weights is not None and not is_true(replace):
        raise ValueError("randsample takes weights only when it samples with replacement.")
    if weights is not None:
        indices = _draw_weighted_indices(_read_weights(weights, items.size), sample_count, 1)
    elif is_true(replace):
        indices = functions.randi(items.size, sample_count, 1) - 1
    else:
        indices = functions.randperm(items.size, sample_count)
    return orient_like(flatten_array(items)[indices], items)


@builtin
def datasample(data: Value, k: Value, *arguments: Value) -> Value:
    dims, pairs = split_at_text(arguments)
    options = parse_named_options("datasample", pairs, {"Replace": True, "Weights": None})
    array, axis = resolve_axis(as_array(data), *dims)
    indices = flatten_array(randsample(float(array.shape[axis]), k, *options.values()))
    return array.take(indices.astype(np.intp) - 1, axis), indices


@builtin
def randsrc(row_count: Value = 1.0, column_count: Value = None, alphabet: Value = None) -> Value:
    table = np.array([[-1.0, 1.0]]) if alphabet is None else to_doubles(alphabet)
    weights = table[1] if len(table) == 2 else np.ones(table.shape[1])
    return table[
        0,
        _draw_weighted_indices(
            weights, *parse_shape([row_count, row_count if column_count is None else column_count])
        ),
    ]


@builtin
def randint(row_count: Value = 1.0, column_count: Value = None, limits: Value = 2.0) -> Value:
    bounds = flatten_array(to_doubles(limits))
    bounds = np.sort(bounds if len(bounds) > 1 else [0, bounds[0] - np.sign(bounds[0])])
    return randi(
        normalize_value(bounds), row_count, row_count if column_count is None else column_count
    )


@builtin
def awgn(signal: Value, decibels: Value, *options: Value) -> Value:
    x = to_doubles(signal)
    if len(options) == 2:
        stream = (
            options[1]
            if isinstance(options[1], RandomStream)
            else RandomStream(to_scalar(options[1], "The seed"))
        )
        return stream.draw_values(awgn, signal, decibels, options[0])
    (power,), flags = split_flags("awgn", options, ["measured"], 1)
    if len(options) > 2:
        raise TypeError(f"awgn got {len(options) + 2} arguments; expected at most 4.")
    level = np.mean(np.abs(x) ** 2) if flags else 10 ** ((power or 0) / 10)
    sigma = np.sqrt(level / 10 ** (to_doubles(decibels) / 10))
    if x.dtype.kind == "c":
        return x + sigma / np.sqrt(2) * (functions.randn(*x.shape) + 1j * functions.randn(*x.shape))
    return x + sigma * functions.randn(*x.shape)


@builtin
def wgn(row_count: Value, column_count: Value, decibels: Value) -> Value:
    return randn(row_count, column_count) * 10 ** (to_doubles(decibels) / 20)


@builtin
def lhsdesign(sample_count: Value, variable_count: Value) -> Value:
    """Draw a Latin hypercube: each column has one value in each of `sample_count` intervals."""
    return (
        rand(sample_count, variable_count).argsort(axis=0) + rand(sample_count, variable_count)
    ) / to_integer(sample_count)
