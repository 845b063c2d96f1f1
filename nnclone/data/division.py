"""Division of samples into training, validation and test sets. Indices are 0-based."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..core.arrays import format_shape, has_true, is_cell, to_matrix
from ..core.nargout import select_results
from ..core.struct import Struct
from ..core.validation import Indices, parse_parameters, require_integer, require_scalar, to_indices
from .random.streams import draw_uniform
from .sequences import getsamples, numsamples

Split = tuple[Indices, Indices, Indices]
DEFAULT_RATIOS = {"trainRatio": 0.7, "valRatio": 0.15, "testRatio": 0.15}
INDEX_PARAMETERS = ("trainInd", "valInd", "testInd")


def _normalize_ratios(*ratios: Any) -> list[float]:
    """Return `ratios` divided by their sum, so that percentages such as 70, 15, 15 are valid."""
    values = [
        require_scalar(ratio, name) for ratio, name in zip(ratios, DEFAULT_RATIOS, strict=True)
    ]
    total = sum(values)
    if min(values) < 0 or not 0 < total < math.inf:
        raise ValueError(
            f"trainRatio, valRatio and testRatio are {values}; "
            "expected numbers of 0 or more with a positive sum, such as 0.7, 0.15 and 0.15."
        )
    return [value / total for value in values]


def _compute_set_starts(Q: int, val_ratio: float, test_ratio: float) -> tuple[int, int]:
    """Return the start indices of the validation and test sets among `Q` ordered samples."""
    test_start = Q - int(test_ratio * Q + 0.5)  # MATLAB rounds halves up
    return max(test_start - int(val_ratio * Q + 0.5), 0), test_start


def _split_in_order(Q: int, val_ratio: float, test_ratio: float) -> Split:
    val_start, test_start = _compute_set_starts(Q, val_ratio, test_ratio)
    return np.arange(val_start), np.arange(val_start, test_start), np.arange(test_start, Q)


def _draw_split(Q: int, val_ratio: float, test_ratio: float) -> Split:
    """Return the sorted training, validation and test indices that ``randperm(Q)`` selects.

    `randperm` ranks `Q` uniform values. Comparing those values with the threshold of each set is
    several times faster than sorting the indices.
    """
    draws = draw_uniform(Q)
    sorted_draws = draws.copy()
    sorted_draws.sort()
    val_limit, test_limit = (
        sorted_draws[k] if k < Q else np.inf for k in _compute_set_starts(Q, val_ratio, test_ratio)
    )
    is_training, is_test = draws < val_limit, draws >= test_limit
    return is_training.nonzero()[0], (is_training == is_test).nonzero()[0], is_test.nonzero()[0]


def split_random(
    Q: int, trainRatio: Any = 0.7, valRatio: Any = 0.15, testRatio: Any = 0.15
) -> Split:
    _, val, test = _normalize_ratios(trainRatio, valRatio, testRatio)
    return _draw_split(Q, val, test)


def split_blocks(
    Q: int, trainRatio: Any = 0.7, valRatio: Any = 0.15, testRatio: Any = 0.15
) -> Split:
    _, val, test = _normalize_ratios(trainRatio, valRatio, testRatio)
    return _split_in_order(Q, val, test)


def split_interleaved(
    Q: int, trainRatio: Any = 0.7, valRatio: Any = 0.15, testRatio: Any = 0.15
) -> Split:
    sizes = [len(part) for part in split_blocks(Q, trainRatio, valRatio, testRatio)]
    # The k-th member of a set of size n is placed at the fraction (k + 1/2)/n of the samples.
    fractional_offsets = np.concatenate([(np.arange(n) + 0.5) / max(n, 1) for n in sizes])
    set_indices = np.repeat([0, 1, 2], sizes)[fractional_offsets.argsort(kind="stable")]
    return (
        np.flatnonzero(set_indices == 0),
        np.flatnonzero(set_indices == 1),
        np.flatnonzero(set_indices == 2),
    )


def _validate_indices(indices: Any, name: str, Q: int) -> Indices:
    values = to_indices(indices, name)
    if has_true(values >= Q):
        raise ValueError(
            f"{name} exceeds the index of the last of {Q} samples by {values.max() - Q + 1:g}. "
            "Indices count from 0 in Python and from 1 in a script."
        )
    return values


def split_by_indices(Q: int, trainInd: Any = (), valInd: Any = (), testInd: Any = ()) -> Split:
    return (
        _validate_indices(trainInd, "trainInd", Q),
        _validate_indices(valInd, "valInd", Q),
        _validate_indices(testInd, "testInd", Q),
    )


def split_training_only(Q: int) -> Split:
    return _split_in_order(Q, 0, 0)


SPLIT_FUNCTIONS: dict[str, Callable[..., Split]] = {
    "dividerand": split_random,
    "divideblock": split_blocks,
    "divideint": split_interleaved,
    "divideind": split_by_indices,
    "dividetrain": split_training_only,
}


def _divide_samples(
    name: str, data: Any, args: Sequence[Any], kwargs: Mapping[str, Any], nargout: int | None
) -> Any:
    defaults = {"divideind": dict.fromkeys(INDEX_PARAMETERS), "dividetrain": {}}.get(
        name, DEFAULT_RATIOS
    )
    parameters = parse_parameters(name, defaults, args, kwargs)  # type: ignore[arg-type]
    if isinstance(data, int) or not is_cell(data) and np.size(data) == 1:
        Q = require_integer(data, "The number of samples")
        return select_results(SPLIT_FUNCTIONS[name](Q, **parameters), nargout)
    split = SPLIT_FUNCTIONS[name](numsamples(data), **parameters)
    return select_results([*(getsamples(data, part) for part in split), *split], nargout)


def dividerand(Q: Any, *ratios: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Divide samples at random into sorted training, validation and test sets.

    Parameters
    ----------
    Q : int, array_like of shape (R, Q), or cell array
        Number of samples, or the data to divide.
    *ratios, **kwargs
        ``trainRatio=0.7, valRatio=0.15, testRatio=0.15``, by position or name. They are divided
        by their sum.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    trainInd, valInd, testInd : 1-D ndarray of int
        The 0-based sample indices of each set. If `Q` is data, its three subsets precede them.
    """
    return _divide_samples("dividerand", Q, ratios, kwargs, nargout)


def divideblock(Q: Any, *ratios: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Divide samples into three consecutive blocks, as a time series requires.

    Parameters
    ----------
    Q : int, array_like of shape (R, Q), or cell array
        Number of samples, or the data to divide.
    *ratios, **kwargs
        ``trainRatio=0.7, valRatio=0.15, testRatio=0.15``, by position or name. They are divided
        by their sum.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    trainInd, valInd, testInd : 1-D ndarray of int
        The 0-based sample indices of each set. If `Q` is data, its three subsets precede them.
    """
    return _divide_samples("divideblock", Q, ratios, kwargs, nargout)


def divideint(Q: Any, *ratios: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Divide samples into three evenly interleaved sets.

    Parameters
    ----------
    Q : int, array_like of shape (R, Q), or cell array
        Number of samples, or the data to divide.
    *ratios, **kwargs
        ``trainRatio=0.7, valRatio=0.15, testRatio=0.15``, by position or name. They are divided
        by their sum.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    trainInd, valInd, testInd : 1-D ndarray of int
        The 0-based sample indices of each set. If `Q` is data, its three subsets precede them.
    """
    return _divide_samples("divideint", Q, ratios, kwargs, nargout)


def divideind(Q: Any, *index_lists: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Divide samples into training, validation and test sets by explicit indices.

    Parameters
    ----------
    Q : int, array_like of shape (R, Q), or cell array
        Number of samples, or the data to divide.
    *index_lists, **kwargs
        ``trainInd, valInd, testInd``: 0-based indices, by position or name. Default: empty.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    trainInd, valInd, testInd : 1-D ndarray of int
        The 0-based sample indices of each set. If `Q` is data, its three subsets precede them.
    """
    return _divide_samples("divideind", Q, index_lists, kwargs, nargout)


def dividetrain(Q: Any, *ratios: Any, nargout: int | None = None) -> Any:
    """Assign every sample to the training set.

    Parameters
    ----------
    Q : int, array_like of shape (R, Q), or cell array
        Number of samples, or the data to divide.
    *ratios
        Ignored; accepted so that all division functions have the same call form.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    trainInd, valInd, testInd : 1-D ndarray of int
        The 0-based sample indices of each set. If `Q` is data, its three subsets precede them.
    """
    return _divide_samples("dividetrain", Q, (), {}, nargout)


def dividevec(
    p: Any, t: Any, valPercent: Any = 0, testPercent: Any = 0, *, nargout: int | None = None
) -> Any:
    """Divide inputs and targets at random into training, validation and test structs.

    Parameters
    ----------
    p, t : array_like of shapes (R, Q) and (S, Q), or cell arrays
        Inputs and targets.
    valPercent, testPercent : float, default 0
        Fractions of the samples, such as 0.2.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    trainV, valV, testV : Struct
        Each has `P`, `T` and the 0-based `indices`. The last two are `train`'s VV and TV.
    """
    p, t = (x if is_cell(x) else to_matrix(x, name) for x, name in ((p, "P"), (t, "T")))
    if numsamples(p) != numsamples(t):
        raise ValueError(f"P is {format_shape(p)} and T is {format_shape(t)}; samples are columns.")
    val, test = require_scalar(valPercent, "valPercent"), require_scalar(testPercent, "testPercent")
    if not (val >= 0 and test >= 0 and val + test <= 1):
        raise ValueError(
            f"valPercent is {val:g} and testPercent is {test:g}; expected fractions such as 0.2."
        )
    split = _draw_split(numsamples(p), val, test)
    sets = [Struct(P=getsamples(p, part), T=getsamples(t, part), indices=part) for part in split]
    return select_results(sets, nargout)
