"""The cross-correlation of time series."""

from typing import Any

import numpy as np

from ..core.arrays import Array, format_shape, is_cell
from ..core.suggestions import resolve_function_name
from ..core.validation import require_integer
from .sequences import as_cell, cell2mat, create_cell, numsamples


def nncorr(a: Any, b: Any, maxlag: Any = None, flag: Any = "none") -> Any:
    """Compute the cross-correlation: the sum of ``a(t + lag) b(t)`` for each lag.

    Parameters
    ----------
    a, b : array_like of shapes (Na, TS) and (Nb, TS), or cell arrays
        Two series; columns are time steps.
    maxlag : int, optional
        The lags run from -maxlag to maxlag. Default: TS - 1.
    flag : {'none', 'biased', 'unbiased', 'coeff'}, default 'none'
        'biased' divides by TS, 'unbiased' by the number of terms in each sum, and 'coeff'
        normalizes an autocorrelation to 1 at lag 0.

    Returns
    -------
    ndarray of shape (2*maxlag + 1,), or cell array of shape (Na, Nb)
        The correlations; a cell array if `a` or `b` has several rows.
    """
    if any(is_cell(data) and numsamples(data) != 1 for data in (a, b)):
        raise ValueError("nncorr takes one sequence at a time. Choose it with getsamples.")
    x, y = cell2mat(as_cell(a)), cell2mat(as_cell(b))
    step_count = x.shape[1]
    if y.shape[1] != step_count or not step_count:
        raise ValueError(
            f"nncorr got {format_shape(x)} and {format_shape(y)}; expected equal lengths."
        )
    max_lag = step_count - 1 if maxlag is None else require_integer(maxlag, "maxlag")
    term_counts = np.maximum(step_count - abs(np.arange(-max_lag, max_lag + 1)), 1)
    divisors = {"none": 1, "biased": step_count, "unbiased": term_counts, "coeff": None}
    divisor = divisors[resolve_function_name(flag, divisors, "scaling")]

    def correlate_rows(u: Array, v: Array) -> Array:
        sums = np.correlate(np.pad(u, max_lag), v)
        return sums / (np.sqrt((u @ u) * (v @ v)) if divisor is None else divisor)

    if len(x) == len(y) == 1:
        return correlate_rows(x[0], y[0])
    return create_cell((correlate_rows(u, v)[None] for u in x for v in y), (len(x), len(y)))
