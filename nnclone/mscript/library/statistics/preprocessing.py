"""Scaling, smoothing and cleaning data."""

from statistics import NormalDist

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_vector,
    match_keyword,
    parse_axis,
    parse_named_options,
    resolve_axis,
    split_at_text,
    to_column,
    to_float_array,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    MatlabObject,
    Value,
    as_array,
    get_class,
    is_text,
    to_doubles,
    to_integer,
    to_scalar,
)

from ..arrays.reductions import max_, min_
from ..text.strings import map_to_array
from .descriptive import iqr, mad, movmean, movmedian, nanmean, nanmedian, nanstd, quantile, std


@builtin
def zscore(x: Value, weight: Value = 0.0, *dim: Value) -> Value:
    deviation, center = std(x, weight, *dim)
    return (to_float_array(x) - center) / np.where(deviation == 0, 1, deviation), center, deviation


@builtin
def rescale(x: Value, *arguments: Value) -> Value:
    array, (limits, pairs) = to_float_array(x), split_at_text(arguments)
    low, high = map(to_float_array, limits or (0.0, 1.0))
    defaults = {"InputMin": np.nanmin(array), "InputMax": np.nanmax(array)}
    input_min, input_max = map(
        to_float_array, parse_named_options("rescale", pairs, defaults).values()
    )
    return low + (array.clip(input_min, input_max) - input_min) / (
        input_max - input_min + (input_max == input_min)
    ) * (high - low)


def _compute_center(x: AnyArray, dim: float, method: Value) -> AnyArray:
    if not is_text(method):
        return to_float_array(method)
    return (
        nanmean if match_keyword("normalize", method, ["mean", "median"]) == "mean" else nanmedian
    )(x, dim)


def _compute_scale(x: AnyArray, dim: float, method: Value) -> AnyArray:
    scales = {
        "std": lambda: nanstd(x, 0.0, dim)[0],
        "mad": lambda: mad(x, True, dim),
        "iqr": lambda: iqr(x, dim),
        "first": lambda: x.take([0], parse_axis(dim)),
    }
    return (
        scales[match_keyword("normalize", method, scales)]()
        if is_text(method)
        else to_float_array(method)
    )


@builtin
def normalize(x: Value, *arguments: Value) -> Value:
    if get_class(x) == "table":
        return x.map_variables(lambda values: normalize(values, *arguments)[0])
    dims, options = split_at_text(arguments)
    array, axis = resolve_axis(to_float_array(x), *dims)
    dim, methods = axis + 1.0, ["zscore", "norm", "scale", "range", "center", "medianiqr"]
    method = match_keyword("normalize", options[0], methods) if options else "zscore"
    method_parameter = options[1] if len(options) > 1 else None
    center, scale = as_array(0.0), as_array(1.0)
    if len(options) > 2:
        pair = parse_named_options("normalize", options, {"center": 0.0, "scale": 1.0})
        center, scale = (
            _compute_center(array, dim, pair["center"]),
            _compute_scale(array, dim, pair["scale"]),
        )
    elif method == "range":
        low, high = (
            (0, 1) if method_parameter is None else flatten_array(to_doubles(method_parameter))
        )
        minimum, data_range = (
            min_(array, None, dim),
            max_(array, None, dim) - min_(array, None, dim),
        )
        scale = (data_range + (data_range == 0)) / (high - low)
        center = minimum - low * scale
    elif method == "norm":
        scale = np.linalg.norm(array, to_scalar(method_parameter or 2.0), axis, keepdims=True)
    elif method == "center":
        center = _compute_center(
            array, dim, "mean" if method_parameter is None else method_parameter
        )
    elif method == "scale":
        scale = _compute_scale(array, dim, "std" if method_parameter is None else method_parameter)
    else:
        is_robust = (
            match_keyword("normalize", method_parameter or "std", ["std", "robust"]) == "robust"
        )
        statistic_names = (
            ("median", "iqr")
            if method == "medianiqr"
            else ("median", "mad")
            if is_robust
            else ("mean", "std")
        )
        center, scale = (
            _compute_center(array, dim, statistic_names[0]),
            _compute_scale(array, dim, statistic_names[1]),
        )
    return (array - center) / scale, center, scale


@builtin
def smooth(y: Value, span: Value = 5.0, method: Value = "moving") -> Value:
    """Return the moving average of `y`. The window stays centered, so it narrows at the ends."""
    span, method = (5.0, span) if is_text(span) else (span, method)
    match_keyword("smooth", method, ["moving"])
    values, width = flatten_array(to_doubles(y)), to_scalar(span, "The span")
    max_radius = (int(np.ceil(width * len(values)) if width < 1 else width) - 1) // 2
    indices = np.arange(len(values))
    radius = np.minimum(np.minimum(indices, indices[::-1]), max_radius)
    is_valid = ~np.isnan(values)
    cumulative_sums, cumulative_counts = (
        np.append(0, x.cumsum()) for x in (np.where(is_valid, values, 0), is_valid)
    )
    return to_column(
        (cumulative_sums[indices + radius + 1] - cumulative_sums[indices - radius])
        / (cumulative_counts[indices + radius + 1] - cumulative_counts[indices - radius])
    )


def _smooth_gaussian(x: Value, window: Value, *options: Value) -> Value:
    """Return the Gaussian moving mean of `x`; `window` spans five standard deviations."""
    from scipy.ndimage import correlate1d

    (array, axis), width = (
        resolve_axis(to_float_array(x), *options[:-1]),
        to_integer(window, "The window"),
    )
    weights = np.exp(-0.5 * ((np.arange(width) - width // 2) / (width / 5)) ** 2)
    is_valid = ~np.isnan(array)
    weighted_sum, total_weight = (
        correlate1d(v, weights, axis, mode="constant")
        for v in (np.where(is_valid, array, 0), is_valid * 1.0)
    )
    return weighted_sum / total_weight


@builtin
def smoothdata(x: Value, *arguments: Value) -> Value:
    dims, options = split_at_text(arguments)
    if len(options) != 2:
        raise ValueError("smoothdata needs a method and a window: smoothdata(x, 'movmean', 5).")
    methods = {"movmean": movmean, "movmedian": movmedian, "gaussian": _smooth_gaussian}
    return methods[match_keyword("smoothdata", options[0], methods)](
        x, options[1], *dims, "omitnan"
    )


@builtin
def detrend(x: Value, degree: Value = 1.0) -> Value:
    if is_text(degree):
        degree = float(match_keyword("detrend", degree, ["constant", "linear"]) == "linear")
    array = to_float_array(x)
    data = to_column(array) if is_vector(array) else array
    powers = np.vander(np.linspace(-1, 1, len(data)), to_integer(degree, "The degree") + 1)
    return (data - powers @ np.linalg.lstsq(powers, data)[0]).reshape(array.shape)


@builtin
def ismissing(x: Value, indicators: Value = None) -> Value:
    if indicators is not None:
        return (
            np.isin(to_float_array(x), to_float_array(indicators))
            | np.isnan(to_float_array(x)) & np.isnan(to_float_array(indicators)).any()
        )
    if isinstance(x, MatlabObject) and hasattr(x, "get_missing_mask"):
        return x.get_missing_mask()
    if get_class(x) in ("cell", "string"):
        return map_to_array(x, lambda text: not text)
    return as_array(x) == " " if get_class(x) == "char" else np.isnan(to_float_array(x))


anynan = builtin(lambda x: np.isnan(to_float_array(x)).any())
anymissing = builtin(lambda x: ismissing(x).any())


@builtin
def rmmissing(x: Value, dim: Value = None) -> Value:
    from nnclone.mscript.semantics.indexing import index_object, select

    is_missing = as_array(ismissing(x))
    axis = (
        int(len(is_missing) == 1 and not isinstance(x, MatlabObject))
        if dim is None
        else parse_axis(dim)
    )
    is_removed = is_missing.any(axis=1 - axis, keepdims=True)
    subscripts = [":", ~is_removed] if axis else [~is_removed, ":"]
    return index_object(x, subscripts) if isinstance(x, MatlabObject) else select(
        x, subscripts
    ), is_removed


@builtin
def fillmissing(x: Value, method: Value, *arguments: Value) -> Value:
    from ..math.interpolation import interp1

    if get_class(x) == "table":
        return x.map_variables(
            lambda v: fillmissing(v, method, *arguments)[0] if anymissing(v) else v
        )
    moving_methods = {"movmean": movmean, "movmedian": movmedian}
    interpolation_methods = ["previous", "next", "nearest", "linear", "spline", "pchip"]
    method_name = match_keyword(
        "fillmissing", method, ["constant", *moving_methods, *interpolation_methods]
    )
    array, axis = resolve_axis(
        to_float_array(x), *arguments[method_name not in interpolation_methods :]
    )
    is_missing = np.isnan(array)

    def interpolate_missing(values: AnyArray) -> AnyArray:
        indices, is_valid = np.arange(len(values), dtype=float), ~np.isnan(values)
        if is_valid.sum() < 2:  # too few to interpolate, but one value can be propagated
            fill_masks: Value = {
                "previous": is_valid.cumsum(),
                "next": is_valid[::-1].cumsum()[::-1],
                "nearest": is_valid.any(),
            }
            return np.where(fill_masks.get(method_name, False), np.nansum(values), np.nan)
        return flatten_array(
            interp1(
                indices[None, is_valid],
                values[None, is_valid],
                indices[None],
                method_name,
                "extrap",
            )
        )

    if method_name in interpolation_methods:
        fill_value = np.apply_along_axis(interpolate_missing, axis, array)
    elif method_name in moving_methods:
        fill_value = moving_methods[method_name](array, arguments[0], axis + 1.0, "omitnan")
    else:
        fill_value = to_float_array(arguments[0])
    return np.where(is_missing, fill_value, array), is_missing & ~np.isnan(fill_value)


@builtin
def isoutlier(x: Value, method: Value = "median") -> Value:
    array, method_name = (
        to_float_array(x),
        match_keyword("isoutlier", method, ["median", "mean", "quartiles"]),
    )
    if method_name == "quartiles":
        center, threshold = (quantile(x, 0.25) + quantile(x, 0.75)) / 2, 2 * iqr(x)
    elif method_name == "mean":
        center, threshold = nanmean(x), 3 * nanstd(x)[0]
    else:
        center, threshold = nanmedian(x), 3 * mad(x, True) / NormalDist().inv_cdf(0.75)
    return np.abs(array - center) > threshold, center - threshold, center + threshold, center


@builtin
def rmoutliers(x: Value, method: Value = "median") -> Value:
    array, outliers = to_float_array(x), isoutlier(x, method)[0]
    if len(array) == 1:
        return array[~outliers], outliers
    return array[~outliers.any(axis=1)], outliers.any(axis=1, keepdims=True)


@builtin
def filloutliers(x: Value, fill_value: Value, method: Value = "median") -> Value:
    array, (outliers, low, high, center) = to_float_array(x), isoutlier(x, method)
    interpolation_methods = ["previous", "next", "nearest", "linear", "spline", "pchip"]
    method_name = (
        match_keyword("filloutliers", fill_value, ["center", "clip", *interpolation_methods])
        if is_text(fill_value)
        else ""
    )
    if method_name in interpolation_methods:
        values = fillmissing(np.where(outliers, np.nan, array), method_name)[0]
    else:
        values = (
            np.clip(array, low, high)
            if method_name == "clip"
            else center
            if method_name
            else to_float_array(fill_value)
        )
    return np.where(outliers, values, array), outliers, low, high, center


@builtin
def standardizeMissing(x: Value, indicators: Value) -> Value:
    if get_class(x) == "table":
        return x.map_variables(
            lambda v: standardizeMissing(v, indicators) if get_class(v) == "double" else v
        )
    return np.where(ismissing(x, indicators), np.nan, to_float_array(x))


@builtin
def islocalmax(x: Value, dim: Value = None) -> Value:
    """Return a mask of the local maxima of `x`, ignoring NaN. A plateau is marked at its center."""
    from scipy.signal import find_peaks

    def mark_maxima(y: AnyArray) -> AnyArray:
        indices = np.flatnonzero(~np.isnan(y))
        return np.isin(range(len(y)), indices[find_peaks(y[indices])[0]])

    array, axis = resolve_axis(to_float_array(x), dim)
    return np.apply_along_axis(mark_maxima, axis, array)


islocalmin = builtin(lambda x, dim=None: islocalmax(-to_float_array(x), dim))
