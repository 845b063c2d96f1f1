"""The toolbox's data layouts: a matrix of samples, or a cell array of signals x time steps."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from ..core.arrays import Array, Cell, format_shape, is_cell, to_float_array, to_matrix
from ..core.nargout import select_results
from ..core.validation import require_integer


def create_cell(items: Iterable[Any], shape: tuple[int, ...] = (1, -1)) -> Cell:
    """Return a cell array of `items` in row-major order, without merging them into one array."""
    return np.fromiter(items, dtype=object).reshape(shape)


def map_cell(function: Callable[[Array], Any], cell: Cell) -> Cell:
    """Return the cell array of the results of `function` for each matrix in `cell`."""
    cell = np.atleast_2d(cell)
    return create_cell(
        (function(to_matrix(item, "A cell's item")) for item in cell.flat), cell.shape
    )


def as_cell(data: Any) -> Cell:
    """Convert `data` to a 2-D cell array of matrices; a matrix is one signal at one time step."""
    return (
        map_cell(np.asarray, data) if is_cell(data) else create_cell([to_matrix(data, "The data")])
    )


def _match_layout(data: Any, cell: Cell) -> Any:
    return cell if is_cell(data) or cell.size != 1 else cell[0, 0]


def _concatenate_blocks(parts: Iterable[Array], axis: int) -> Array:
    blocks = [part for part in parts if part.size]
    if len({block.shape[1 - axis] for block in blocks}) > 1:
        sizes = ", ".join(dict.fromkeys(map(format_shape, blocks)))
        axis_name = "rows" if axis else "columns"
        raise ValueError(f"Matrices of sizes {sizes} cannot be joined: their {axis_name} differ.")
    return np.concatenate(blocks, axis) if blocks else np.empty((0, 0))


def cell2mat(cell: Any) -> Array:
    """Concatenate the matrices of a cell array.

    Parameters
    ----------
    cell : cell array or list
        The blocks. A list is one row of blocks.

    Returns
    -------
    2-D ndarray
        The block matrix.
    """
    if is_cell(cell) and cell.shape == (1, cell.size):
        with suppress(ValueError, TypeError):  # a regular sequence needs no check of each matrix
            joined = np.concatenate(cell[0].tolist(), axis=1)
            if (
                type(joined) is np.ndarray
                and joined.ndim == 2
                and joined.dtype == float
                and joined.size
            ):
                return joined
    rows = as_cell(create_cell(map(np.asarray, cell)) if isinstance(cell, list | tuple) else cell)
    return _concatenate_blocks((_concatenate_blocks(row, 1) for row in rows), 0)


def to_sample_matrix(data: Any, name: str) -> Array:
    """Convert `data` to a matrix; the time steps of a cell array become additional samples."""
    return cell2mat(data) if is_cell(data) else to_matrix(data, name)


def con2seq(data: Any, steps: Any = None) -> Cell:
    """Convert concurrent samples to a sequence.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array with M rows
        One matrix for each signal.
    steps : int, optional
        Number of time steps TS, which must divide Q. Default: Q.

    Returns
    -------
    cell array, shape (M, TS)
        An N x Q/TS matrix for each signal and time step; M is 1 for a matrix.
    """
    signals = [cell2mat(row[None]) for row in as_cell(data)]
    Q = signals[0].shape[1] if signals else 0
    steps = Q if steps is None else require_integer(steps, "The number of time steps", minimum=1)
    width = Q // max(steps, 1)
    if any(x.shape[1] != width * steps for x in signals):
        raise ValueError(
            f"Expected {Q} columns in every signal, divisible into {steps} time steps."
        )
    parts = (x[:, k * width : (k + 1) * width].copy() for x in signals for k in range(steps))
    return create_cell(parts, (len(signals), steps))


def seq2con(sequence: Any) -> Cell:
    """Convert a sequence to concurrent samples.

    Parameters
    ----------
    sequence : cell array, shape (M, TS)
        An N x Q matrix for each signal and time step.

    Returns
    -------
    cell array, shape (M, 1)
        An N x Q*TS matrix for each signal. Index it with ``[0, 0]`` for the first.
    """
    return create_cell((_concatenate_blocks(row, 1) for row in as_cell(sequence)), (-1, 1))


def tonndata(
    x: Any, columnSamples: Any = True, cellTime: Any = True, *, nargout: int | None = None
) -> Any:
    """Convert data to a cell array of time steps whose samples are columns.

    Parameters
    ----------
    x : array_like or cell array
        The data.
    columnSamples : bool, default True
        Whether the samples of `x` are columns; otherwise they are rows.
    cellTime : bool, default True
        Whether time steps are the columns of a cell array. Otherwise they are the samples of a
        matrix, or the last axis of a 3-D array.
    nargout : int, optional
        Number of results to return. Default: 1.

    Returns
    -------
    y : cell array, shape (M, TS)
        A matrix for each signal and time step.
    wasMatrix : bool
        Whether `x` was not a cell array, with ``nargout=2``.
    """
    if is_cell(x) or cellTime:
        steps = map_cell(np.copy if columnSamples else np.transpose, as_cell(x))
    else:
        array = to_float_array(x, "The data")
        if array.ndim < 3:
            array = to_matrix(array, "The data")
            steps = con2seq(array if columnSamples else array.T)
        else:
            pages = np.moveaxis(array, 2, 0)
            steps = create_cell(page.copy() if columnSamples else page.T.copy() for page in pages)
    return select_results([steps, not is_cell(x)], nargout, default=1)


def fromnndata(
    x: Any, toMatrix: Any = True, columnSample: Any = True, cellTime: Any = True
) -> Array | Cell:
    """Convert a cell array of time steps to another layout; the inverse of `tonndata`.

    Parameters
    ----------
    x : cell array, shape (M, TS)
        A matrix for each signal and time step.
    toMatrix : bool, default True
        Whether to return a single array without an enclosing cell array.
    columnSample : bool, default True
        Whether the samples of the result are columns; otherwise they are rows.
    cellTime : bool, default True
        Whether time steps stay the columns of a cell array; otherwise they are concatenated.

    Returns
    -------
    ndarray or cell array
        The data in the requested layout.
    """
    steps = as_cell(x)
    if cellTime:
        steps = map_cell(np.copy if columnSample else np.transpose, steps)
        return steps[0, 0] if toMatrix and steps.size == 1 else steps
    if numsamples(steps) == 1:
        joined = cell2mat(steps)
        joined = joined if columnSample else joined.T
    else:
        pages = [_concatenate_blocks(column, 0) for column in steps.T]
        joined = np.stack([page if columnSample else page.T for page in pages], axis=2)
    return joined if toMatrix else create_cell([joined])


def nnsize(data: Any, *, nargout: int | None = None) -> Any:
    """Return the dimensions of a data set.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    N : int, or ndarray of shape (M,)
        Number of elements in each signal.
    Q, TS, M : int
        Numbers of samples, time steps and signals.
    """
    cell: Any = as_cell(data)
    element_counts = np.array([len(x) for x in cell[:, :1].flat], dtype=int)
    Q = cell[0, 0].shape[1] if cell.size else 0
    return select_results(
        [element_counts if len(element_counts) != 1 else len(cell[0, 0]), Q, *cell.T.shape], nargout
    )


def numelements(data: Any) -> Any:
    """Count the elements (rows) of each signal.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.

    Returns
    -------
    int, or ndarray of shape (M,)
        N for each signal.
    """
    return nnsize(data)[0]


def numsamples(data: Any) -> int:
    """Count the samples of a data set.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.

    Returns
    -------
    int
        Q, the number of columns in each matrix.
    """
    return nnsize(data)[1]


def numtimesteps(data: Any) -> int:
    """Count the time steps of a data set.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.

    Returns
    -------
    int
        TS; 1 for a matrix.
    """
    return nnsize(data)[2]


def numsignals(data: Any) -> int:
    """Count the signals of a data set.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.

    Returns
    -------
    int
        M; 1 for a matrix.
    """
    return nnsize(data)[3]


def _take_indices(array: Any, indices: Any, axis: int) -> Any:
    flat_indices = np.ravel(indices, order="F")
    if flat_indices.dtype == bool:
        flat_indices = np.flatnonzero(flat_indices)
    if not np.all(
        (flat_indices >= 0) & (flat_indices < array.shape[axis]) & (flat_indices % 1 == 0)
    ):
        raise IndexError(f"An index is out of range for an axis of length {array.shape[axis]}.")
    return array.take(flat_indices.astype(np.intp), axis)


def getsamples(data: Any, positions: Any) -> Any:
    """Select samples by index.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.
    positions : array_like of int or bool
        The 0-based indices, or a mask.

    Returns
    -------
    ndarray or cell array
        The selection, in the layout of `data`.
    """
    return _match_layout(data, map_cell(lambda x: _take_indices(x, positions, 1), as_cell(data)))


def getelements(data: Any, positions: Any) -> Any:
    """Select elements (rows) by index.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.
    positions : array_like of int or bool
        The 0-based indices, or a mask.

    Returns
    -------
    ndarray or cell array
        The selection, in the layout of `data`.
    """
    return _match_layout(data, map_cell(lambda x: _take_indices(x, positions, 0), as_cell(data)))


def gettimesteps(data: Any, positions: Any) -> Any:
    """Select time steps by index.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.
    positions : array_like of int or bool
        The 0-based indices, or a mask.

    Returns
    -------
    ndarray or cell array
        The selection, in the layout of `data`.
    """
    return _match_layout(data, _take_indices(as_cell(data), positions, 1))


def getsignals(data: Any, positions: Any) -> Any:
    """Select signals by index.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.
    positions : array_like of int or bool
        The 0-based indices, or a mask.

    Returns
    -------
    ndarray or cell array
        The selection, in the layout of `data`.
    """
    return _match_layout(data, _take_indices(as_cell(data), positions, 0))


def _join_items(data: tuple[Any, ...], axis: int) -> Any:
    cells = [as_cell(x) for x in data]
    if len({cell.shape for cell in cells}) != 1:
        sizes = ", ".join(map(format_shape, cells))
        raise ValueError(f"The data must have the same signals and time steps, but has {sizes}.")
    items = zip(*(cell.flat for cell in cells), strict=True)
    return _match_layout(
        data[0], create_cell((_concatenate_blocks(parts, axis) for parts in items), cells[0].shape)
    )


def catsamples(*data: Any) -> Any:
    """Concatenate the samples of several data sets.

    Parameters
    ----------
    *data : array_like or cell array
        Data sets whose other dimensions are equal. A final ``'pad'`` extends shorter sequences
        with NaN.

    Returns
    -------
    ndarray or cell array
        The combined data set.
    """
    if len(data) > 1 and isinstance(data[-1], str):
        if data[-1].lower() != "pad":
            raise ValueError(f"catsamples has no option {data[-1]!r}; its one option is 'pad'.")
        max_step_count = max(map(numtimesteps, data[:-1]))
        data = tuple(extendts(x, max_step_count) for x in data[:-1])
    return _join_items(data, 1)


def catelements(*data: Any) -> Any:
    """Concatenate the elements (rows) of several data sets.

    Parameters
    ----------
    *data : array_like or cell array
        Data sets whose other dimensions are equal.

    Returns
    -------
    ndarray or cell array
        The combined data set.
    """
    return _join_items(data, 0)


def cattimesteps(*data: Any) -> Cell:
    """Concatenate the time steps of several data sets.

    Parameters
    ----------
    *data : array_like or cell array
        Data sets whose other dimensions are equal.

    Returns
    -------
    cell array
        The combined data set.
    """
    return _concatenate_blocks(map(as_cell, data), 1)  # type: ignore[arg-type, return-value]


def catsignals(*data: Any) -> Cell:
    """Concatenate the signals of several data sets.

    Parameters
    ----------
    *data : array_like or cell array
        Data sets whose other dimensions are equal.

    Returns
    -------
    cell array
        The combined data set.
    """
    return _concatenate_blocks(map(as_cell, data), 0)  # type: ignore[arg-type, return-value]


def extendts(data: Any, steps: Any, value: float = np.nan) -> Cell:
    """Truncate or pad a sequence to `steps` time steps.

    Parameters
    ----------
    data : array_like of shape (N, Q), or cell array of shape (M, TS)
        A matrix, or M signals over TS time steps.
    steps : int
        Number of time steps in the result.
    value : float, default NaN
        The padding value.

    Returns
    -------
    cell array, shape (M, steps)
        The resized sequence.
    """
    cell, steps = as_cell(data), require_integer(steps, "The number of time steps")
    padding = np.repeat(cell[:, :1], max(steps - cell.shape[1], 0), axis=1)
    return np.hstack([cell[:, :steps], map_cell(lambda x: np.full(x.shape, value), padding)])


def tapdelay(data: Any, signal: Any, step: Any, delays: Any) -> Array:
    """Return the contents of a tapped delay line.

    Parameters
    ----------
    data : cell array, shape (M, TS)
        An N x Q matrix for each signal and time step.
    signal, step : int
        The 0-based signal and current time step.
    delays : array_like of int, shape (D,)
        The delay of each tap.

    Returns
    -------
    ndarray, shape (D*N, Q)
        The signal at ``step - delays``, stacked vertically.
    """
    steps = require_integer(step, "The time step") - to_float_array(delays, "The delays")
    return _concatenate_blocks(
        _take_indices(_take_indices(as_cell(data), signal, 0), steps, 1).flat, 0
    )
