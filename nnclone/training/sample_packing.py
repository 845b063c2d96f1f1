"""The matrix `Problem.samples`: inputs, targets and error weights, with each subset padded."""

import numpy as np

from ..core.arrays import Array
from ..core.validation import Indices
from ..engine.graph import Graph


def gather_columns(
    samples: Array, x: Array, t: Array, subsets: list[Indices], bounds: list[tuple[int, int]]
) -> None:
    """Copy each subset's columns of `x` and `t` to the rows of `samples`, within its `bounds`.

    Padding repeats a real sample, so that it cannot produce an infinity.
    """
    inputs, targets = samples[: len(x)], samples[len(x) : len(x) + len(t)]
    training, validation, test = subsets
    count = x.shape[1]
    is_undivided = len(training) == count and not len(validation) + len(test)
    if is_undivided and training.tobytes() == np.arange(count).tobytes():
        inputs[:, :count], targets[:, :count] = x, t
        samples[:, count:] = samples[:, count - 1 : count]
        return
    indices = np.empty(samples.shape[1], np.intp)
    for columns, (start, stop) in zip(subsets, bounds, strict=True):
        if len(columns):
            end = start + len(columns)
            indices[start:end], indices[end:stop] = columns, columns[-1]
    x.take(indices, 1, inputs, "clip")  # the default mode writes through a temporary array
    t.take(indices, 1, targets, "clip")


def exclude_missing_values(graph: Graph, buffer: Array, sample_count: int) -> int:
    """Set the weight of each error that NaN affects to 0, and return the number of such errors.

    `buffer` is the subset's columns of the samples, with padding after the first `sample_count`.
    """
    R, K = graph.input_count, len(graph.outputs)
    inputs, targets, weights = buffer[:R], buffer[R : R + K], buffer[R + K :]
    is_missing = np.isnan(inputs)
    is_incomplete = is_missing.any(axis=0)
    is_excluded = np.isnan(targets) | np.isnan(weights) | _propagate_missing(graph, is_missing)
    has_no_error = is_excluded[graph.outputs["row"] > 0, :sample_count].all()
    if has_no_error and is_incomplete.all():
        is_excluded[:] = True  # constant outputs alone would report a perfect fit
    targets[is_excluded] = weights[is_excluded] = 0
    np.copyto(inputs, np.nan_to_num(inputs[:, [is_incomplete.argmin()]]), where=is_missing)
    return int(is_excluded[:, :sample_count].sum())


def _propagate_missing(graph: Graph, is_missing: np.ndarray) -> np.ndarray:
    """Return the mask of the outputs that `sim` makes NaN, given the input mask `is_missing`."""
    is_nan = np.zeros((graph.row_count, is_missing.shape[1]), bool)
    is_nan[1 : graph.input_count + 1] = is_missing
    for layer in graph.layers:
        rows = is_nan[layer["first"] :][: layer["count"]]
        for link in graph.links[layer["link_start"] : layer["link_stop"]]:
            rows |= is_nan[link["first"] :][: link["count"]].any(axis=0)
    return is_nan[graph.outputs["row"]]  # a constant output reads row 0, which is never NaN
