"""Histogram counts and binning."""

import math

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    match_keyword,
    parse_named_options,
    split_at_text,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    to_doubles,
    to_integer,
    to_scalar,
    validate_shape,
)

from ..arrays.reductions import parse_reduction


def compute_hist_counts(y: Value, bins: Value = 10.0) -> tuple[AnyArray, AnyArray]:
    """Return ``hist``'s counts and bin centers: rows for a vector `y`, otherwise columns."""
    data, centers = to_doubles(y), flatten_array(to_doubles(bins))
    if len(centers) == 1:
        (bin_count,), finite_values = (
            validate_shape([to_integer(bins, "The number of bins")]),
            data[np.isfinite(data)],
        )
        low, high = (
            (finite_values.min(), finite_values.max()) if finite_values.size else (0, bin_count)
        )
        if low == high:
            low, high = low - bin_count // 2 - 0.5, high + math.ceil(bin_count / 2) - 0.5
        edges = low + (high - low) / bin_count * np.arange(bin_count + 1)
        centers, inner_edges = (edges[:-1] + edges[1:]) / 2, edges[1:-1]
    else:
        inner_edges = (centers[:-1] + centers[1:]) / 2
    columns = [flatten_array(data)] if is_vector(data) or not data.size else data.T
    counts = [
        np.bincount(inner_edges.searchsorted(x[x == x]), minlength=len(centers)) for x in columns
    ]
    if len(counts) == 1:
        return np.array(counts, float), centers[None]
    return np.array(counts, float).T, to_column(centers)


def _parse_edges(x: Value) -> AnyArray:
    edges = flatten_array(to_doubles(x, "The edges"))
    if not np.all(edges[1:] >= edges[:-1]):
        raise ValueError("The bin edges must be in ascending order.")
    return edges


@builtin
def histc(x: Value, edges: Value, *dim: Value) -> Value:
    (data, axis, _), edges = parse_reduction("histc", to_doubles(x), dim), _parse_edges(edges)
    bins = np.where(data <= edges.max(initial=-np.inf), edges.searchsorted(data, "right"), 0)
    counts = np.apply_along_axis(np.bincount, axis, bins, minlength=len(edges) + 1)
    return np.delete(counts, 0, axis).astype(float), bins.astype(float)


def _assign_bins(data: AnyArray, edges: AnyArray) -> AnyArray:
    """Return the one-based bin of each value in `data`, or 0. The last of `edges` is inclusive."""
    return np.where(data <= edges[-1], edges[:-1].searchsorted(data, "right"), 0)


def _round_edges(low: float, high: float, width: float, bin_count: int | None) -> AnyArray:
    """Return round bin edges from `low` to `high`: `bin_count` bins, or bins of about `width`.

    `width` applies if `bin_count` is None.
    """
    if low == high:
        left = (
            math.floor(2 * (low - (bin_count or 1) / 4)) / 2
            if bin_count
            else math.floor(2 * low - 0.5) / 2
        )
        return np.linspace(left, left + max(math.ceil(2 * (high - left)), 1), (bin_count or 1) + 1)
    unit = 10.0 ** math.floor(math.log10(width))
    if bin_count is None:
        width = unit * (1, 2, 3, 5, 10)[np.searchsorted([1.5, 2.5, 4, 7.5], width / unit, "right")]
        left = width * math.floor(low / width)
        return left + width * np.arange(max(math.ceil((high - left) / width), 1) + 1)
    width = unit * math.floor(width / unit)
    left = width * math.floor(low / width)
    min_width = (high - left) / bin_count
    unit = 10.0 ** math.floor(math.log10(min_width / max(bin_count - 1, 1)))
    return left + unit * math.ceil(min_width / unit) * np.arange(bin_count + 1)


def _select_edges(data: AnyArray, options: dict[str, Value]) -> AnyArray:
    limits = options["BinLimits"]
    data = data[np.isfinite(data)]
    low, high = (
        flatten_array(to_doubles(limits))
        if is_provided(limits)
        else (data.min(), data.max())
        if data.size
        else (0, 1)
    )
    if options["BinWidth"] is not None:
        width = to_scalar(options["BinWidth"])
        left = low if is_provided(limits) else width * math.floor(low / width)
        (bin_count,) = validate_shape([max(math.ceil((high - left) / width), 1)])
        return np.minimum(
            left + width * np.arange(bin_count + 1), high if is_provided(limits) else np.inf
        )
    if options["NumBins"] is not None:
        (bin_count,) = validate_shape([max(to_integer(options["NumBins"]), 1)])
        if is_provided(limits):
            return np.linspace(low, high, bin_count + 1)
        return _round_edges(low, high, (high - low) / bin_count, bin_count)
    method = match_keyword("BinMethod", options["BinMethod"], ["auto", "scott", "integers"])
    if method == "integers" or (method == "auto" and high - low <= 50 and not (data % 1).any()):
        validate_shape([high - low])
        return np.arange(round(low) - 0.5, round(high) + 1)
    width = 3.5 * data.std(ddof=min(data.size - 1, 1)) / data.size ** (1 / 3) or 1
    if is_provided(limits):
        return np.linspace(low, high, math.ceil((high - low) / width) + 1)
    return _round_edges(low, high, width, None)


@builtin
def histcounts(x: Value, *arguments: Value) -> Value:
    data, (bins, pairs) = to_doubles(x), split_at_text(arguments)
    defaults: dict[str, Value] = dict.fromkeys(["BinEdges", "NumBins", "BinWidth", "BinLimits"])
    defaults |= {"NumBins" if np.size(b) == 1 else "BinEdges": b for b in bins}
    options = parse_named_options(
        "histcounts", pairs, defaults | {"BinMethod": "auto", "Normalization": "count"}
    )
    edges = (
        _parse_edges(options["BinEdges"])
        if is_provided(options["BinEdges"])
        else _select_edges(data, options)
    )
    bin_indices = _assign_bins(data, edges)
    counts = np.bincount(flatten_array(bin_indices), minlength=len(edges))[1:].astype(float)
    normalized_counts = {
        "count": counts,
        "countdensity": counts / np.diff(edges),
        "cumcount": counts.cumsum(),
        "probability": counts / data.size,
        "percentage": 100 * counts / data.size,
        "pdf": counts / data.size / np.diff(edges),
        "cdf": counts.cumsum() / data.size,
    }
    return (
        normalized_counts[
            match_keyword("Normalization", options["Normalization"], normalized_counts)
        ],
        edges,
        bin_indices.astype(float),
    )


@builtin
def discretize(x: Value, edges: Value) -> Value:
    _, edges, bin_indices = histcounts(x, edges)
    return np.where(bin_indices, bin_indices, np.nan), edges
