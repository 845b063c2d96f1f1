"""The layout and allocation of the `StateBuffer` of a network with layer delays."""

from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.recurrent.forward import TAP_ROW, StateBuffer

from ..model.interface import NetworkLike
from .plan import cache_by_plan, get_max_delays, get_plan

MAX_STATE_COUNT = 2**29  # elements of a state buffer
PREFAULT_CHUNK_SIZE = 2**21  # elements, so that Ctrl-C is handled promptly


class StateLayout(NamedTuple):
    rows: dict[tuple[str, int], slice]  # of ('IW', input) and ('LW', layer)
    row_count: int
    taps: np.ndarray
    max_delays: dict[str, int]  # the longest of each kind


@cache_by_plan
def _get_layout(net: NetworkLike) -> StateLayout:
    wiring, rows, first = get_plan(net).wiring, {}, 0
    for j, port in net.get_components("inputs").items():
        rows["IW", j], first = slice(first, first + port.processedSize), first + port.processedSize
    shift = first - wiring.graph.input_count - 1
    for i, layer in net.get_components("layers").items():
        first = wiring.first_rows[i] + shift
        rows["LW", i] = slice(first, first + layer.size)
    taps = [
        (row, tap.delay, row - shift if tap.kind == "LW" else 0)
        for tap in wiring.taps
        for row in range(rows[tap[:2]].start, rows[tap[:2]].stop)
    ]
    delays = get_max_delays(net)
    return StateLayout(rows, wiring.graph.row_count + shift, np.array(taps, TAP_ROW), delays)


def allocate_state_buffer(net: NetworkLike, sample_count: int, step_count: int) -> StateBuffer:
    """Return a zeroed buffer for `step_count` time steps of `sample_count` samples."""
    layout = _get_layout(net)
    origin = max(layout.max_delays.values()) * sample_count
    if (element_count := layout.row_count * (origin + step_count * sample_count)) > MAX_STATE_COUNT:
        raise MemoryError(
            f"{step_count:,} time steps of {sample_count:,} sample(s) need {element_count:,} "
            f"states; the limit is {MAX_STATE_COUNT:,}. Run them in parts, passing the final "
            "states Pf and Af to the next call."
        )
    values = np.zeros((layout.row_count, origin + step_count * sample_count))
    # Commit the pages in chunks: one time step writes every row, and would fault them all at once.
    for first in range(PREFAULT_CHUNK_SIZE, element_count, PREFAULT_CHUNK_SIZE):
        values.reshape(-1)[first : first + PREFAULT_CHUNK_SIZE] = 0
    return StateBuffer(values, layout.taps, sample_count, origin)


def get_signal_views(net: NetworkLike, states: StateBuffer) -> dict[tuple[str, int], Array]:
    """Return a view of `states` for each input and layer, starting at its delay states."""
    layout = _get_layout(net)
    return {
        key: states.values[rows, states.origin - layout.max_delays[key[0]] * states.sample_count :]
        for key, rows in layout.rows.items()
    }
