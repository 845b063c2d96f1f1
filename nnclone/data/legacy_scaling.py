"""The scaling functions of toolbox 4, which take and return their statistics as columns."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array, format_shape, is_cell, to_float_array, to_matrix
from ..core.nargout import select_results
from ..core.validation import require_scalar
from .processing import compute_principal_components, compute_row_limits, compute_row_moments
from .sequences import create_cell, seq2con


def minmax(p: Any) -> Any:
    """Return the minimum and maximum of each row of `p`, in the form that `newff` takes.

    Parameters
    ----------
    p : array_like of shape (R, Q), or cell array
        The data; NaN is ignored.

    Returns
    -------
    ndarray of shape (R, 2), or cell array
        The minimum and maximum of each row; one matrix for each signal of a cell array.
    """
    if is_cell(p):
        return create_cell(map(minmax, seq2con(p).flat), (-1, 1))
    return np.column_stack(compute_row_limits(to_matrix(p, "P")))


def _transform_rows(
    transform: Callable[[Array, Array, Array], Array], data: Any, a: Any, b: Any
) -> Array:
    """Return ``transform(data, a, b)``, where `a` and `b` hold one value for each row of `data`."""
    array = to_float_array(data, "The data")
    a, b = (to_float_array(limit, "A limit").reshape(-1, 1) for limit in (a, b))
    x = array[:, None] if array.shape == (len(a),) and len(a) > 1 else to_matrix(array, "The data")
    if not len(x) == len(a) == len(b):
        hint = " Samples are columns, so transpose it." if x.shape[1] == len(a) else ""
        raise ValueError(
            f"The data is {format_shape(x)}, but the limits have {len(a)} and {len(b)} rows.{hint}"
        )
    y = transform(x, a, b)
    return y.ravel() if array.ndim < 2 else y


def _to_unit_range(x: Array, low: Array, high: Array) -> Array:
    is_constant = low == high
    return np.where(is_constant, x, 2 * (x - low) / (high - low + is_constant) - 1)


def _from_unit_range(y: Array, low: Array, high: Array) -> Array:
    return np.where(low == high, y, (y + 1) / 2 * (high - low) + low)


def _standardize_rows(x: Array, mean: Array, std: Array) -> Array:
    return np.where(std == 0, x, (x - mean) / (std + (std == 0)))


def _unstandardize_rows(y: Array, mean: Array, std: Array) -> Array:
    return np.where(std == 0, y, y * std + mean)


def _fit_scaling(name: str, p: Any, t: Any, nargout: int | None) -> Any:
    is_minmax = name == "premnmx"
    outputs: list[Array] = []
    for label, data in [("P", p)] if t is None else [("P", p), ("T", t)]:
        x = to_matrix(data, label)
        a, b = (
            values[:, None]
            for values in (compute_row_limits if is_minmax else compute_row_moments)(x)
        )
        if constant_count := np.count_nonzero(a == b if is_minmax else b == 0):
            message = (
                f"{name} leaves {constant_count} constant rows of {label} "
                f"({format_shape(x)}) unscaled."
            )
            warnings.warn(message, stacklevel=3)
        outputs += [
            _transform_rows(_to_unit_range if is_minmax else _standardize_rows, data, a, b),
            a,
            b,
        ]
    return select_results(outputs, nargout)


def _reverse_scaling(
    transform: Callable[..., Array], args: tuple[Any, ...], nargout: int | None
) -> Any:
    if len(args) not in (3, 6):
        raise TypeError(f"Expected data and its two limits, once or twice; got {len(args)} values.")
    return select_results(
        [_transform_rows(transform, *args[k : k + 3]) for k in range(0, len(args), 3)], nargout
    )


def premnmx(p: Any, t: Any = None, *, nargout: int | None = None) -> Any:
    """Scale each row of the inputs and targets to [-1, 1].

    Parameters
    ----------
    p : array_like, shape (R, Q)
        Inputs; samples are columns.
    t : array_like of shape (S, Q), optional
        Targets.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    pn : ndarray, shape (R, Q)
        The scaled inputs. A constant row is unchanged, with a warning.
    minp, maxp : ndarray, shape (R, 1)
        The minimum and maximum of each row.
    tn, mint, maxt : ndarray
        The same results for `t`, if it is provided.
    """
    return _fit_scaling("premnmx", p, t, nargout)


def tramnmx(p: Any, minp: Any, maxp: Any) -> Array:
    """Scale new data `p` with the limits `minp` and `maxp` from `premnmx`.

    Parameters
    ----------
    p : array_like, shape (R, Q)
        Inputs; samples are columns.
    minp, maxp : array_like, shape (R, 1)
        The minimum and maximum of each row, from `premnmx`.

    Returns
    -------
    ndarray, shape (R, Q)
        The scaled data.
    """
    return _transform_rows(_to_unit_range, p, minp, maxp)


def postmnmx(*args: Any, nargout: int | None = None) -> Any:
    """Invert the scaling of `premnmx`.

    Parameters
    ----------
    pn : array_like, shape (R, Q)
        Scaled data.
    minp, maxp : array_like, shape (R, 1)
        The minimum and maximum of each row, from `premnmx`.
    tn, mint, maxt : array_like, optional
        The same arguments for the targets.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    p : ndarray, shape (R, Q)
        The data in its original units.
    t : ndarray, shape (S, Q)
        The targets in their original units, if `tn` is provided.
    """
    return _reverse_scaling(_from_unit_range, args, nargout)


def prestd(p: Any, t: Any = None, *, nargout: int | None = None) -> Any:
    """Scale each row of the inputs and targets to mean 0 and standard deviation 1.

    Parameters
    ----------
    p : array_like, shape (R, Q)
        Inputs; samples are columns.
    t : array_like of shape (S, Q), optional
        Targets.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    pn : ndarray, shape (R, Q)
        The scaled inputs. A constant row is unchanged, with a warning.
    meanp, stdp : ndarray, shape (R, 1)
        The mean and standard deviation of each row.
    tn, meant, stdt : ndarray
        The same results for `t`, if it is provided.
    """
    return _fit_scaling("prestd", p, t, nargout)


def trastd(p: Any, meanp: Any, stdp: Any) -> Array:
    """Scale new data `p` with the statistics `meanp` and `stdp` from `prestd`.

    Parameters
    ----------
    p : array_like, shape (R, Q)
        Inputs; samples are columns.
    meanp, stdp : array_like, shape (R, 1)
        The mean and standard deviation of each row, from `prestd`.

    Returns
    -------
    ndarray, shape (R, Q)
        The scaled data.
    """
    return _transform_rows(_standardize_rows, p, meanp, stdp)


def poststd(*args: Any, nargout: int | None = None) -> Any:
    """Invert the scaling of `prestd`.

    Parameters
    ----------
    pn : array_like, shape (R, Q)
        Scaled data.
    meanp, stdp : array_like, shape (R, 1)
        The mean and standard deviation of each row, from `prestd`.
    tn, meant, stdt : array_like, optional
        The same arguments for the targets.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    p : ndarray, shape (R, Q)
        The data in its original units.
    t : ndarray, shape (S, Q)
        The targets in their original units, if `tn` is provided.
    """
    return _reverse_scaling(_unstandardize_rows, args, nargout)


def prepca(pn: Any, min_frac: Any = 0, *, nargout: int | None = None) -> Any:
    """Project centered data onto its principal components.

    Parameters
    ----------
    pn : array_like, shape (R, Q)
        Data with zero mean in each row, as from `prestd`.
    min_frac : float, default 0
        Only the K components with more than this fraction of the variance are kept.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    ptrans : ndarray, shape (K, Q)
        The projected data.
    transMat : ndarray, shape (K, R)
        The projection matrix.
    """
    x = to_matrix(pn, "P")
    transform = compute_principal_components(x, require_scalar(min_frac, "min_frac"))
    return select_results([transform @ x, transform], nargout)


def trapca(p: Any, transMat: Any) -> Array:
    """Project new data `p` with the matrix `transMat` from `prepca`.

    Parameters
    ----------
    p : array_like, shape (R, Q)
        Inputs; samples are columns.
    transMat : array_like, shape (K, R)
        The projection matrix.

    Returns
    -------
    ndarray, shape (K, Q)
        The projected data.
    """
    x, transform = to_float_array(p, "P"), to_matrix(transMat, "transMat")
    if x.shape[:1] != transform.shape[1:]:
        raise ValueError(f"P is {format_shape(x)}, but transMat needs {transform.shape[1]} rows.")
    return transform @ x
