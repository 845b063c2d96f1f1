"""Distances, clustering and regression."""

import numpy as np

from nnclone.data.random import functions
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    match_keyword,
    parse_named_options,
    to_column,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    describe_value,
    get_shape,
    is_true,
    to_doubles,
    to_integer,
    to_scalar,
)

from ..math.linear_algebra import pinv
from .descriptive import MAX_CHUNK_ELEMENTS

_METRICS = {
    name: name for name in ["euclidean", "cityblock", "cosine", "correlation", "hamming", "jaccard"]
}
_METRICS |= {"squaredeuclidean": "sqeuclidean", "chebychev": "chebyshev"}


@builtin
def pdist2(x: Value, y: Value, metric: Value = "euclidean") -> Value:
    from scipy.spatial.distance import cdist

    if to_doubles(x).shape[1] != to_doubles(y).shape[1]:
        raise ValueError(
            f"The points are a {describe_value(x)} and a {describe_value(y)}; "
            "their columns must match."
        )
    return cdist(
        to_doubles(x), to_doubles(y), _METRICS[match_keyword("The distance", metric, _METRICS)]
    )


@builtin
def pdist(x: Value, metric: Value = "euclidean") -> Value:
    return pdist2(x, x, metric)[np.triu_indices(len(to_doubles(x)), 1)]


@builtin
def squareform(x: Value) -> Value:
    from scipy.spatial import distance

    return distance.squareform(
        flatten_array(to_doubles(x)) if 1 in get_shape(x) else to_doubles(x), checks=False
    )


@builtin
def knnsearch(x: Value, y: Value, *pairs: Value) -> Value:
    neighbor_count, metric = parse_named_options(
        "knnsearch", pairs, {"K": 1.0, "Distance": "euclidean"}
    ).values()
    points, queries = to_doubles(x), to_doubles(y)
    indices, distances = [], []
    for chunk in np.array_split(queries, len(queries) * len(points) // MAX_CHUNK_ELEMENTS + 1):
        all_distances = pdist2(chunk, points, metric)
        order = all_distances.argsort(axis=1, kind="stable")
        indices.append(order[:, : to_integer(neighbor_count, "K")].copy())
        distances.append(np.take_along_axis(all_distances, indices[-1], 1))
    return to_one_based(np.vstack(indices)), np.vstack(distances)


def _initialize_centers(x: AnyArray, cluster_count: int) -> AnyArray:
    """Draw `cluster_count` centers from the rows of `x` by k-means++ sampling."""
    indices, min_distances = [functions.randi(len(x)) - 1], np.full(len(x), np.inf)
    while len(indices) < cluster_count:
        distances = pdist2(x, x[indices[-1:]], "squaredeuclidean").ravel()
        min_distances = np.minimum(min_distances, distances)
        edges = min_distances.cumsum()
        indices.append(edges.searchsorted(functions.rand() * edges[-1]))
    return x[indices]


def _run_lloyd(x: AnyArray, centers: AnyArray, max_iterations: int) -> tuple[AnyArray, ...]:
    for _ in range(max_iterations):
        labels = pdist2(x, centers, "squaredeuclidean").argmin(axis=1)
        previous_centers = centers
        centers = np.array(
            [
                x[labels == k].mean(axis=0) if k in labels else c
                for k, c in enumerate(previous_centers)
            ]
        )
        if np.array_equal(previous_centers, centers):
            break
    distances = pdist2(x, centers, "squaredeuclidean")
    distance_sums = np.bincount(distances.argmin(axis=1), distances.min(axis=1), len(centers))
    return to_column(to_one_based(distances.argmin(axis=1))), centers, to_column(distance_sums)


@builtin
def kmeans(x: Value, cluster_count: Value, *pairs: Value) -> Value:
    defaults = {"Start": None, "Replicates": 1.0, "MaxIter": 100.0, "Distance": "sqeuclidean"}
    start, replicates, max_iterations, metric = parse_named_options(
        "kmeans", pairs, defaults
    ).values()
    match_keyword("kmeans", metric, ["sqeuclidean"])
    points = to_column(to_doubles(x)) if len(to_doubles(x)) == 1 else to_doubles(x)
    is_complete = ~np.isnan(points).any(axis=1)
    complete_points, replicate_count = points[is_complete], to_integer(replicates, "Replicates")
    if start is None or (type(start) is str and match_keyword("kmeans", start, ["plus"])):
        if not 1 <= to_integer(cluster_count) <= len(complete_points):
            raise ValueError(
                f"kmeans cannot make {to_integer(cluster_count)} clusters of "
                f"{len(complete_points)} rows."
            )
        starts = [
            _initialize_centers(complete_points, to_integer(cluster_count))
            for _ in range(replicate_count)
        ]
    else:
        starts = [to_doubles(start)]
        if replicate_count != 1 or (
            is_provided(cluster_count) and to_integer(cluster_count) != len(starts[0])
        ):
            raise ValueError(
                f"kmeans got a {describe_value(start)} as 'Start'; expected k rows, "
                "and 1 replicate."
            )
    fits = (_run_lloyd(complete_points, centers, to_integer(max_iterations)) for centers in starts)
    labels, centers, distance_sums = min(fits, key=lambda fit: fit[2].sum())
    all_labels = np.full((len(points), 1), np.nan)  # a row with NaN belongs to no cluster
    all_labels[is_complete] = labels
    return all_labels, centers, distance_sums, pdist2(points, centers, "squaredeuclidean")


@builtin
def pca(x: Value, *pairs: Value) -> Value:
    component_count, is_centered = parse_named_options(
        "pca", pairs, {"NumComponents": None, "Centered": True}
    ).values()
    data = to_doubles(x)
    mean, degrees_of_freedom = np.zeros(data.shape[1]), len(data)
    if is_true(is_centered):
        mean, degrees_of_freedom = data.mean(axis=0), len(data) - 1
    _, singular_values, directions = np.linalg.svd(data - mean, full_matrices=False)
    axes, variances = (
        directions[:degrees_of_freedom].T,
        singular_values[:degrees_of_freedom] ** 2 / degrees_of_freedom,
    )
    axes = axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(0, keepdims=True), 0))
    scores = (data - mean) @ axes
    is_significant = variances > variances[0] * np.finfo(float).eps
    t_squared = (scores[:, is_significant] ** 2 / variances[is_significant]).sum(
        axis=1, keepdims=True
    )
    components = slice(component_count and to_integer(component_count))
    return (
        axes[:, components],
        scores[:, components],
        to_column(variances),
        t_squared,
        to_column(100 * variances / variances.sum()),
        mean,
    )


princomp = builtin(pca)


@builtin
def regress(y: Value, x: Value, alpha: Value = 0.05) -> Value:
    from scipy import stats

    targets, design = to_doubles(y), to_doubles(x)
    if targets.shape != (len(design), 1):
        raise ValueError(
            f"regress got a {describe_value(y)} and a {describe_value(x)}; "
            "expected a y for each row of X."
        )
    is_complete = ~np.isnan(np.hstack([targets, design])).any(axis=1)
    pseudoinverse = pinv(design[is_complete])
    b = pseudoinverse @ targets[is_complete]
    r, (n, p) = targets - design @ b, design[is_complete].shape
    residual_squares, total_sum_of_squares = np.nansum(r**2), targets[is_complete].var() * n
    variance, t = residual_squares / (n - p), stats.t.ppf(1 - to_scalar(alpha) / 2, n - p)
    coefficient_margin = t * np.sqrt(variance * (pseudoinverse**2).sum(axis=1, keepdims=True))
    leverage_complement = 1 - ((design @ (pseudoinverse @ pseudoinverse.T)) * design).sum(
        axis=1, keepdims=True
    )
    residual_margin = t * np.sqrt(
        leverage_complement
        * np.maximum(residual_squares - r**2 / leverage_complement, 0)
        / (n - p - 1)
    )
    f = (total_sum_of_squares - residual_squares) / (p - 1) / variance
    statistics = np.array(
        [1 - residual_squares / total_sum_of_squares, f, stats.f.sf(f, p - 1, n - p), variance]
    )
    return b, b + coefficient_margin * [-1, 1], r, r + residual_margin * [-1, 1], statistics


@builtin
def perfcurve(labels: Value, scores: Value, positive_class: Value) -> Value:
    from ..arrays.sets import ismember

    is_positive, values = (
        flatten_array(ismember(labels, positive_class)[0]),
        flatten_array(to_doubles(scores)),
    )
    thresholds = np.unique(values)[::-1]
    x, y = (
        np.append(0, 1 - np.sort(values[mask]).searchsorted(thresholds) / mask.sum())
        for mask in (~is_positive, is_positive)
    )
    return (
        to_column(x),
        to_column(y),
        to_column(np.append(thresholds[0], thresholds)),
        np.trapezoid(y, x),
    )
