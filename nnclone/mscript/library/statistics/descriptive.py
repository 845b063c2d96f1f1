"""Descriptive statistics."""

from collections.abc import Callable, Sequence

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    match_keyword,
    parse_named_options,
    resolve_axis,
    split_at_text,
    split_flags,
    to_column,
    to_float_array,
    to_integer_list,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    cast,
    describe_value,
    drop_zero_imaginary,
    is_text,
    is_true,
    to_doubles,
    to_numeric,
    to_scalar,
)

from ..arrays.reductions import CLASS_FLAGS, NAN_FLAGS, bounds, max_, min_, parse_reduction, sum_

MAX_CHUNK_ELEMENTS = 2**20  # the size limit of a temporary array


def _compute_mean(x: AnyArray, axis: int, is_valid: Value = True) -> AnyArray:
    value_count = (
        x.shape[axis] if is_valid is True else is_valid.sum(axis, keepdims=True, dtype=x.real.dtype)
    )
    return x.sum(axis, keepdims=True, where=is_valid) / value_count


@builtin
def mean(x: Value, *options: Value) -> Value:
    array, axis, flags = parse_reduction("mean", x, options, CLASS_FLAGS)
    operand = to_doubles(array) if "double" in flags else to_float_array(array)
    result = drop_zero_imaginary(
        _compute_mean(operand, axis, ~np.isnan(operand) if "omitnan" in flags else True)
    )
    return cast(result, array.real.dtype) if "native" in flags else result


def _compute_quantiles(x: AnyArray, axis: int, probabilities: AnyArray) -> AnyArray:
    """Return the quantiles of `x` at `probabilities` along `axis`, ignoring NaN.

    The k-th of n sorted values has probability (k - 1/2) / n.
    """
    x = np.sort(to_float_array(x), axis)
    if not x.shape[axis]:
        x = np.insert(x, 0, np.nan, axis)
    value_count = np.maximum((~np.isnan(x)).sum(axis, keepdims=True), 1)
    probabilities = probabilities.reshape([-1 if k == axis else 1 for k in range(x.ndim)])
    indices = np.clip(probabilities * value_count - 0.5, 0, value_count - 1)
    low, high = (
        np.take_along_axis(x, end(indices).astype(np.intp), axis) for end in (np.floor, np.ceil)
    )
    return np.where(low == high, low, low * (1 - indices % 1) + high * (indices % 1)).astype(
        x.dtype
    )


@builtin
def median(x: Value, *options: Value) -> Value:
    array, axis, flags = parse_reduction("median", x, options)
    medians = _compute_quantiles(array, axis, np.array([0.5]))
    if "omitnan" not in flags:
        medians[np.isnan(array).any(axis, keepdims=True)] = np.nan
    return cast(medians, as_array(x).dtype)


@builtin
def quantile(x: Value, probabilities: Value, *dim: Value) -> Value:
    p = flatten_array(to_doubles(probabilities))
    if len(p) == 1 and p[0] > 1 and p[0] % 1 == 0:
        p = np.arange(1, p[0] + 1) / (p[0] + 1)
    if not np.all((p >= 0) & (p <= 1)):
        raise ValueError("Expected quantiles from 0 to 1, or percentiles from 0 to 100.")
    result = _compute_quantiles(*parse_reduction("quantile", x, dim)[:2], p)
    keeps_shape = is_vector(to_doubles(x)) and not dim and len(p) == np.size(probabilities)
    return result.reshape(np.shape(probabilities)) if keeps_shape else result


@builtin
def prctile(x: Value, percents: Value, *dim: Value) -> Value:
    return quantile(x, to_doubles(percents) / 100, *dim)


@builtin
def iqr(x: Value, *dim: Value) -> Value:
    return quantile(x, 0.75, *dim) - quantile(x, 0.25, *dim)


@builtin
def mode(x: Value, *dim: Value) -> Value:
    array, axis, _ = parse_reduction("mode", x, dim)

    def find_mode(values: AnyArray) -> list[float]:
        unique_values, counts = np.unique(values[values == values], return_counts=True)
        return [unique_values[counts.argmax()], int(counts.max())] if len(counts) else [np.nan, 0]

    value, frequency = np.split(np.apply_along_axis(find_mode, axis, to_doubles(array)), 2, axis)
    return cast(value, as_array(x).dtype), frequency


@builtin
def var(x: Value, *options: Value) -> Value:
    weights, options = (
        (options[0], options[1:]) if options and not is_text(options[0]) else (0.0, options)
    )
    array, axis, flags = parse_reduction("var or std", x, options)
    if array.dtype.kind in "iu":
        raise TypeError(f"var and std got a {describe_value(x)}; convert it with double first.")
    is_valid = ~np.isnan(array) if "omitnan" in flags else np.ones(array.shape, bool)
    w = flatten_array(to_doubles(weights)) if is_provided(weights) else np.zeros(1)
    if not (len(w) == array.shape[axis] > 1 and w.min() >= 0) and w.tolist() not in ([0], [1]):
        raise ValueError(
            "The weight is 0, 1 or one for each value. A dimension comes third: std(x, 0, 2)."
        )
    sample_weights = is_valid * (
        w.reshape([-1 if k == axis else 1 for k in range(array.ndim)]) if len(w) > 1 else 1.0
    )
    total_weight = sample_weights.sum(axis, keepdims=True)
    center = (sample_weights * array).sum(axis, keepdims=True, where=is_valid) / total_weight
    sum_of_squares = (sample_weights * np.abs(array - center) ** 2).sum(
        axis, keepdims=True, where=is_valid
    )
    divisor = (
        np.where(total_weight > 1, total_weight - 1, total_weight)
        if w.tolist() == [0]
        else total_weight
    )
    result = sum_of_squares / divisor
    return result.astype(array.real.dtype), center.astype(array.dtype)


@builtin
def std(x: Value, *options: Value) -> Value:
    variance, center = var(x, *options)
    return np.sqrt(variance), center


def _create_nan_omitting(function: Callable[..., Value]) -> Callable[..., Value]:
    return lambda x, *options: function(x, *options, "omitnan")


nanmean = builtin(_create_nan_omitting(mean))
nanmedian = builtin(_create_nan_omitting(median))
nansum = builtin(_create_nan_omitting(sum_))
nanstd = builtin(_create_nan_omitting(std))
nanvar = builtin(_create_nan_omitting(var))
nanmax = builtin(max_)
nanmin = builtin(min_)
mean2 = builtin(lambda x: mean(x, "all"))
std2 = builtin(lambda x: std(to_doubles(x), 0.0, "all")[0])
geomean = builtin(lambda x, *options: np.exp(mean(np.log(to_float_array(x)), *options)))
harmmean = builtin(lambda x, *options: 1 / mean(1 / to_float_array(x), *options))
rms = builtin(lambda x, *options: np.sqrt(mean(np.abs(to_float_array(x)) ** 2, *options)))
rmse = builtin(
    lambda forecast, actual, *options: rms(
        to_float_array(forecast) - to_float_array(actual), *options
    )
)


@builtin
def mape(forecast: Value, actual: Value, *options: Value) -> Value:
    return 100 * mean(np.abs(1 - to_float_array(forecast) / to_float_array(actual)), *options)


@builtin
def range_(x: Value, *dim: Value) -> Value:
    minimum, maximum = bounds(to_numeric(x), *dim)
    return maximum - minimum


@builtin
def mad(x: Value, by_median: Value = False, *dim: Value) -> Value:
    center = nanmedian if is_true(by_median) else nanmean
    return center(np.abs(to_float_array(x) - center(x, *dim)), *dim)


@builtin
def moment(x: Value, order: Value, *dim: Value) -> Value:
    return nanmean((to_float_array(x) - nanmean(x, *dim)) ** to_scalar(order), *dim)


@builtin
def skewness(x: Value, is_biased: Value = True, *dim: Value) -> Value:
    s, n = (
        moment(x, 3.0, *dim) / moment(x, 2.0, *dim) ** 1.5,
        sum_(~np.isnan(to_float_array(x)), *dim),
    )
    return (
        s
        if not is_provided(is_biased) or is_true(is_biased)
        else s * np.sqrt(n * (n - 1)) / (n - 2)
    )


@builtin
def kurtosis(x: Value, is_biased: Value = True, *dim: Value) -> Value:
    k, n = (
        moment(x, 4.0, *dim) / moment(x, 2.0, *dim) ** 2,
        sum_(~np.isnan(to_float_array(x)), *dim),
    )
    if not is_provided(is_biased) or is_true(is_biased):
        return k
    return (n - 1) / ((n - 2) * (n - 3)) * ((n + 1) * k - 3 * (n - 1)) + 3


def _stack_variables(function: str, arrays: Sequence[Value]) -> AnyArray:
    """Return one variable per column. Two `arrays` are flattened to one variable each."""
    first_array, *other_arrays = (to_doubles(x) for x in arrays)
    if not other_arrays:
        return to_column(first_array) if is_vector(first_array) else first_array
    if first_array.size != other_arrays[0].size:
        raise ValueError(
            f"{function} got a {describe_value(first_array)} and a "
            f"{describe_value(other_arrays[0])}; "
            "sizes must match."
        )
    return np.hstack([to_column(first_array), to_column(other_arrays[0])])


@builtin
def cov(x: Value, *options: Value) -> Value:
    (y, weight), flags = split_flags("cov", options, ["includenan", "omitrows"], 2)
    if weight is None and type(y) is float and y in (0, 1):
        y, weight = None, y
    data = _stack_variables("cov", [x] if y is None else [x, y])
    data = data[~np.isnan(data).any(axis=1)] if "omitrows" in flags else data
    centered_data = data - data.mean(axis=0)
    return drop_zero_imaginary(
        centered_data.conj().T @ centered_data / max(len(data) - (not weight), 1)
    )


def _compute_correlation(
    x: AnyArray, y: AnyArray, rows: Value, correlation_type: str = "Pearson"
) -> Value:
    """Return the coefficients between the columns of `x` and `y`, and their sample counts."""
    row_policy = match_keyword("Rows", rows, ["all", "complete", "pairwise"])
    has_multiple_pairs = x.shape[1] * y.shape[1] > 1
    if row_policy == "complete" or (row_policy == "pairwise" and not has_multiple_pairs):
        is_valid = ~np.isnan(np.hstack([x, y])).any(axis=1)
        x, y = x[is_valid], y[is_valid]
    if has_multiple_pairs and (correlation_type == "Kendall" or row_policy == "pairwise"):
        pairs = [
            [_compute_correlation(to_column(a), to_column(b), rows, correlation_type) for b in y.T]
            for a in x.T
        ]
        return np.moveaxis(np.array([[[r.item(), n] for r, n in row] for row in pairs]), 2, 0)
    if correlation_type == "Kendall":
        from scipy.stats import kendalltau

        return np.array([[kendalltau(x, y).statistic]]), len(x)
    if correlation_type == "Spearman":
        x, y = tiedrank(x), tiedrank(y)
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    r = x.conj().T @ y / np.sqrt(np.outer(*((np.abs(z) ** 2).sum(axis=0) for z in (x, y))))
    return r / np.maximum(np.abs(r), 1), len(x)


def _compute_p_values(r: AnyArray, sample_count: Value) -> AnyArray:
    from scipy.special import betainc

    return betainc((sample_count - 2) / 2, 0.5, 1 - np.abs(r) ** 2)


@builtin
def corrcoef(x: Value, *options: Value, nargout: int = 1) -> Value:
    y, pairs = split_at_text(options)
    data = _stack_variables("corrcoef", [x, *y])
    r, sample_count = _compute_correlation(
        data, data, parse_named_options("corrcoef", pairs, {"Rows": "all"})["Rows"]
    )
    np.fill_diagonal(r, np.sign(r.diagonal().real))
    return (
        (r, np.where(np.eye(len(r)), 1, _compute_p_values(r, sample_count))) if nargout > 1 else r
    )


@builtin
def corr(x: Value, *options: Value, nargout: int = 1) -> Value:
    y, pairs = split_at_text(options)
    rows, correlation_type = parse_named_options(
        "corr", pairs, {"Rows": "all", "Type": "Pearson"}
    ).values()
    correlation_type = match_keyword("corr", correlation_type, ["Pearson", "Spearman", "Kendall"])
    a, b = to_doubles(x), to_doubles(y[0] if y else x)
    if len(a) != len(b):
        raise ValueError(
            f"corr got a {describe_value(a)} and a {describe_value(b)}; their rows must match."
        )
    r, sample_count = _compute_correlation(a, b, rows, correlation_type)
    if nargout > 1 and correlation_type != "Pearson":
        raise ValueError(
            f"corr gives p-values for Pearson's coefficient only, not {correlation_type}'s."
        )
    return (r, _compute_p_values(r, sample_count)) if nargout > 1 else r


corr2 = builtin(lambda a, b: corrcoef(a, b)[0, 1])


@builtin
def tiedrank(x: Value) -> Value:
    from scipy.stats import rankdata

    array, axis = resolve_axis(to_doubles(x))
    return rankdata(array, axis=axis, nan_policy="omit")


def _create_moving_statistic(
    name: str, statistic: Callable[..., Value], skips_nan: bool = False
) -> Callable[..., Value]:
    """Create a builtin that applies `statistic` to a sliding window, truncated at the ends."""

    def apply_moving(x: Value, window: Value, *options: Value) -> Value:
        (dim,), flags = split_flags(name, options, NAN_FLAGS, 1)
        array, axis = resolve_axis(to_float_array(x), dim)
        sizes = to_integer_list(window, "The window")
        backward_count, forward_count = (
            sizes if len(sizes) == 2 else (sizes[0] // 2, (sizes[0] - 1) // 2)
        )
        if min(backward_count, forward_count) < 0:
            raise ValueError(f"{name} needs a window of 1 or more points.")
        widths = [
            (min(backward_count, n), min(forward_count, n)) if k == axis else (0, 0)
            for k, n in enumerate(array.shape)
        ]

        def create_windows(values: AnyArray, fill_value: float) -> AnyArray:
            padded_values = np.pad(values, widths, constant_values=fill_value)
            return np.lib.stride_tricks.sliding_window_view(
                padded_values, sum(widths[axis]) + 1, axis
            )

        if not array.size:
            return array
        windows = create_windows(array, np.nan)
        chunks = np.array_split(
            windows, min(windows.size // MAX_CHUNK_ELEMENTS + 1, array.shape[axis]), axis
        )
        result = np.concatenate([statistic(c, array.ndim + 1.0)[..., 0] for c in chunks], axis)
        if any("include" in flag for flag in flags) or not (flags or skips_nan):
            result = np.where(create_windows(np.isnan(array), False).any(axis=-1), np.nan, result)
        return result

    return apply_moving


def _create_moving_dispersion(name: str, statistic: Callable[..., Value]) -> Callable[..., Value]:
    """Create a moving `statistic` whose normalization argument (N-1 or N) precedes the
    dimension."""

    def apply_moving(x: Value, window: Value, *options: Value) -> Value:
        numbers, flags = split_at_text(options)
        normalization = numbers[0] if numbers and is_provided(numbers[0]) else 0.0
        moving_statistic = _create_moving_statistic(
            name, lambda windows, dim: statistic(windows, normalization, dim)[0]
        )
        return moving_statistic(x, window, *numbers[1:], *flags)

    return apply_moving


movmean = builtin(_create_moving_statistic("movmean", nanmean))
movsum = builtin(_create_moving_statistic("movsum", nansum))
movmedian = builtin(_create_moving_statistic("movmedian", nanmedian))
movmax = builtin(
    _create_moving_statistic("movmax", lambda x, dim: max_(x, None, dim), skips_nan=True)
)
movmin = builtin(
    _create_moving_statistic("movmin", lambda x, dim: min_(x, None, dim), skips_nan=True)
)
movstd = builtin(_create_moving_dispersion("movstd", nanstd))
movvar = builtin(_create_moving_dispersion("movvar", nanvar))


@builtin
def trimmean(x: Value, percent: Value) -> Value:
    array, axis = resolve_axis(to_float_array(x))
    n = array.shape[axis]
    trim_count = int(np.ceil(n * to_scalar(percent) / 200 - 0.5))
    return (
        np.sort(array, axis).take(range(trim_count, n - trim_count), axis).mean(axis, keepdims=True)
    )
