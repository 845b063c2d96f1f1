"""Parsing of user data into one matrix per signal, with the time steps concatenated."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import (
    DOUBLE,
    Array,
    format_shape,
    has_true,
    is_cell,
    is_finite,
    to_float_array,
    to_matrix,
)
from nnclone.core.validation import require_integer


class Signals(NamedTuple):
    """Parsed data with one array per signal.

    Column ``ts*sample_count + q`` of each array is sample q at time step ts.
    """

    arrays: list[Array]
    sample_count: int
    step_count: int
    form: str  # of the argument, and so of the results: 'vector', 'matrix' or 'cell'

    def format_result(self, arrays: Sequence[Array]) -> Any:
        """Return `arrays` in the form (vector, matrix or cell) of the original argument."""
        if self.form == "cell":
            return to_cell_sequence(arrays, self.sample_count, self.step_count, copy=False)
        y = stack_rows(arrays, self.sample_count)
        return y.ravel() if self.form == "vector" and 1 in y.shape else y


def stack_rows(arrays: Sequence[Array], column_count: int) -> Array:
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate(arrays) if arrays else np.empty((0, column_count))


def split_rows(x: Array, sizes: Sequence[int]) -> list[Array]:
    """Split `x` into arrays with `sizes` rows. This inverts `stack_rows`."""
    return [x] if len(sizes) == 1 else np.split(x, np.cumsum(sizes, dtype=int))[:-1]


def to_cell_sequence(
    arrays: Sequence[Array], sample_count: int, step_count: int, copy: bool = True
) -> Any:
    """Return the first `step_count` time steps of `arrays` as a cell."""
    cell = np.empty((len(arrays), step_count), object)
    for row, x in enumerate(arrays):
        pages = (
            x[:, : step_count * sample_count]
            .reshape(len(x), step_count, sample_count)
            .swapaxes(0, 1)
        )
        cell[row] = np.fromiter(pages.copy() if copy else pages, object, step_count)
    return cell


def is_empty(value: Any) -> bool:
    """Return whether `value` is None or MATLAB's ``[]`` or ``{}``."""
    if isinstance(value, np.ndarray):
        return not value.size
    return value is None or (isinstance(value, (list, tuple, dict, str)) and not value)


def default_if_empty(value: Any, default: Any) -> Any:
    return default if is_empty(value) else value


def parse_signals(
    data: Any, sizes: Sequence[int], name: str, sample_count: int | None = None
) -> Signals:
    """Parse `data` into signals with `sizes` rows. A size of 0 accepts any row count."""
    is_matrix = type(data) is np.ndarray and data.dtype is DOUBLE and data.ndim == 2
    if is_matrix and len(sizes) == 1 and sizes[0] in (0, len(data)):
        return Signals([data], data.shape[1], 1, "matrix")
    if is_cell(data):
        signals = _parse_cell(np.atleast_2d(data), sizes, name)
    else:
        x = to_float_array(data, name)
        form = "vector" if x.ndim < 2 else "matrix"
        is_single_sample = sample_count == 1 or (sample_count is None and x.size == sum(sizes))
        x = x.reshape(-1, 1) if x.ndim == 1 and is_single_sample else to_matrix(x, name)
        if len(sizes) != 1 and len(x) != sum(sizes):
            raise ValueError(
                f"{name} is {format_shape(x)}, but the network has {len(sizes)} signals there, of "
                f"{list(sizes)} rows. Pass a cell with a row for each."
            )
        signals = Signals(split_rows(x, sizes), x.shape[1], 1, form)
    for x, size in zip(signals.arrays, sizes, strict=True):
        if size and len(x) != size and (signals.step_count or signals.form != "cell"):
            raise ValueError(_format_row_mismatch(name, x[:, : signals.sample_count], size))
    return signals


def _format_row_mismatch(name: str, x: Array, size: int) -> str:
    port_kind = "output" if name.endswith("T") else "input"
    if x.shape[1] == size:
        hint = f"Samples are columns, so transpose it: {name}.T ({name}' in MATLAB)."
    elif port_kind == "output":
        hint = "The last layer needs a neuron for each row of the targets."
    else:
        hint = "Each column is one sample, with a row for each input."
    return (
        f"{name} is {format_shape(x)}, but the network has {size} "
        f"{port_kind}{'' if size == 1 else 's'}, so expected {size}xQ. {hint}"
    )


def _parse_cell(cell: np.ndarray, sizes: Sequence[int], name: str) -> Signals:
    signal_count = len(sizes)
    if len(cell) == 1 < signal_count and cell.size:  # the signals may be stacked vertically
        signals = _parse_cell(cell, [0], name)
        if all(sizes) and len(signals.arrays[0]) == sum(sizes):
            return signals._replace(arrays=split_rows(signals.arrays[0], sizes))
    if len(cell) != signal_count:
        raise ValueError(
            f"{name} is a {format_shape(cell)} cell; expected {signal_count} row(s): a row for "
            "each signal, and a column for each time step."
        )
    if not cell.size:
        return Signals([np.empty((size, 0)) for size in sizes], 1, cell.shape[1], "cell")
    rows = [_stack_time_steps(row, name) for row in cell.tolist()]
    if len(sample_counts := {pages.shape[2] for pages in rows}) > 1:
        raise ValueError(
            f"{name} has signals of {sorted(sample_counts)} samples; they must all agree."
        )
    sample_count, step_count = sample_counts.pop(), cell.shape[1]
    arrays = [
        pages.swapaxes(0, 1).reshape(pages.shape[1], step_count * sample_count) for pages in rows
    ]
    return Signals(arrays, sample_count, step_count, "cell")


def _stack_time_steps(items: list[Any], name: str) -> Array:
    """Stack `items`, the matrices of one signal, into an array of time steps x rows x samples."""
    with suppress(ValueError):  # a long sequence is mostly regular, and then one call reads it
        if (pages := np.array(items)).ndim == 3 and pages.dtype.kind in "fiub":
            return pages.astype(float, copy=False)
    items = [to_matrix(item, name) for item in items]
    for item in items:
        if item.shape != items[0].shape:
            raise ValueError(
                f"{name} holds a {format_shape(item)} matrix where {format_shape(items[0])} was "
                "expected. Every time step needs the same rows and samples."
            )
    return np.array(items)


def count_state_samples(states: Any, step_count: int) -> int:
    """Return the sample count of `states`, a cell or a matrix of `step_count` time steps."""
    items = states.flat if is_cell(states) else [states]
    shapes = [to_float_array(item, "A delay state").shape for item in items if not is_empty(item)]
    column_count = max((shape[1] for shape in shapes if len(shape) > 1), default=1)
    return column_count if is_cell(states) else max(column_count // max(step_count, 1), 1)


def parse_run_length(P: Any, sample_count: int) -> Signals:
    """Parse `P` for a network without inputs: Q, {Q TS}, {TS} or a cell of TS empty columns."""
    if is_cell(P) and all(map(is_empty, P.flat)):
        return Signals([], sample_count, P.shape[-1] if any(P.shape) else 1, "cell")
    items = list(P.flat if isinstance(P, np.ndarray) else P if isinstance(P, list | tuple) else [P])
    if is_empty(P):
        return Signals([], sample_count, 1, "matrix")
    if len(items) > 2 or any(np.size(item) != 1 for item in items):
        raise ValueError(
            "The network has no inputs, so P only sets the run length: sim(net, [Q, TS], [], Ai) "
            "runs the Q columns of the states Ai for TS steps ({Q TS} in MATLAB)."
        )
    counts = [require_integer(np.ravel(item)[0], "Q or TS") for item in items]
    if len(counts) == 2:
        return Signals([], counts[0], counts[1], "cell")
    return (
        Signals([], sample_count, counts[0], "cell")
        if is_cell(P)
        else Signals([], counts[0], 1, "matrix")
    )


def parse_delay_states(
    value: Any, sizes: Sequence[int], step_count: int, sample_count: int, name: str
) -> list[Array]:
    """Parse the initial delay states `value` (Pi or Ai), oldest first. The default is zeros."""
    if is_empty(value) or not step_count:
        return [np.zeros((size, step_count * sample_count)) for size in sizes]
    if is_cell(value):  # a layer that no delay reads may be left empty
        cell = np.atleast_2d(value).copy()
        for i, size in enumerate(sizes[: len(cell)]):
            for ts in range(cell.shape[1]):
                if is_empty(cell[i, ts]):
                    cell[i, ts] = np.zeros((size, sample_count))
        value = cell
    try:
        signals = parse_signals(value, sizes, name, 1 if step_count * sample_count == 1 else None)
    except ValueError:
        description = (
            f"a {format_shape(value)} cell of {format_shape(value.flat[0])}"
            if is_cell(value)
            else ""
        )
        raise ValueError(
            f"{name} must be a {len(sizes)}x{step_count} cell of delay states, with {list(sizes)} "
            f"rows and {sample_count} column(s), but is "
            f"{description or format_shape(to_float_array(value, name))}. Use preparets to create "
            "the states."
        ) from None
    if signals.step_count * signals.sample_count != step_count * sample_count:
        raise ValueError(
            f"{name} has {signals.step_count} time step(s) of {signals.sample_count} sample(s); "
            f"expected {step_count} of {sample_count}. Use preparets to create the states."
        )
    return signals.arrays


def reject_infinite(x: Array, name: str) -> None:
    if has_true(is_infinite := np.isinf(x)):
        row, column = np.argwhere(is_infinite)[0]
        raise ValueError(
            f"{name} is infinite in row {row + 1}, column {column + 1} (counting from 1); expected "
            "finite numbers. Remove that sample, or mark the value as missing with NaN."
        )


def require_finite(x: Array, name: str, function: str) -> None:
    """Raise ValueError unless `x` is non-empty and finite, as `function` requires."""
    if not x.size:
        raise ValueError(
            f"{name} is {format_shape(x)}; {function} needs at least one number there."
        )
    if not is_finite(x):
        row, column = np.argwhere(~np.isfinite(x))[0]
        raise ValueError(
            f"{name} is {x[row, column]} in row {row + 1}, column {column + 1} (counting from 1); "
            f"{function} needs finite numbers. Remove that sample, or fill the value in."
        )


def parse_example_inputs(value: Any, function: str) -> Array:
    """Parse `value`, the first argument of the constructor `function`, as ranges or inputs."""
    x = parse_signals(value, [0], "P").arrays[0]
    reject_infinite(x, "P")
    if not x.size:
        raise ValueError(f"{function} got no inputs; expected ranges such as [[0, 1], [0, 1]].")
    return x


def parse_inputs_and_targets(
    p: Any, t: Any, input_sizes: Sequence[int], output_sizes: Sequence[int]
) -> Any:
    """Return `p` and `t` as `Signals`, after checking that their sample counts agree."""
    try:
        if not input_sizes:
            y = parse_signals(t, output_sizes, "T")
            return y._replace(arrays=[]), y
        x = parse_signals(p, input_sizes, "P")
        y = parse_signals(t, output_sizes, "T", x.sample_count)
    except ValueError as error:
        if "transpose" not in str(error) or not _has_samples_in_rows(p, t):
            raise
        raise ValueError(_format_sample_mismatch(p, t)) from None
    if (x.sample_count, x.step_count) != (y.sample_count, y.step_count):
        if "cell" in (x.form, y.form):
            raise ValueError(
                f"P has {x.step_count} time step(s) of {x.sample_count} sample(s), and T has "
                f"{y.step_count} of {y.sample_count}; they must agree. "
                "con2seq turns a matrix into a sequence."
            )
        raise ValueError(_format_sample_mismatch(p, t))
    if not x.sample_count * x.step_count:
        raise ValueError("P has no samples; expected at least one column.")
    return x, y


def _has_samples_in_rows(p: Any, t: Any) -> bool:
    return (
        not is_cell(p)
        and not is_cell(t)
        and np.ndim(p) == 2
        and len(p) == len(np.atleast_1d(t)) > 1
    )


def _format_sample_mismatch(p: Any, t: Any) -> str:
    x, y = to_matrix(p, "P"), to_matrix(t, "T")
    hint = "each needs a column for every sample."
    if len(x) == len(y) > 1:
        hint = "samples are columns, so try P.T and T.T (P' and T' in MATLAB)."
    elif len(x) == y.shape[1] > 1:
        hint = "samples are columns, so try P.T (P' in MATLAB)."
    elif len(y) == x.shape[1] > 1:
        hint = "samples are columns, so try T.T (T' in MATLAB)."
    return f"P is {format_shape(x)} and T is {format_shape(y)}; {hint}"
