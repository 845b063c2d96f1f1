"""The order of the graphics calls in each figure and axes, as `HoldAnalysis` visits them."""

from collections import defaultdict
from typing import Any, NamedTuple

from ....analysis import ir


class Neighbors(NamedTuple):
    """The calls that may precede and follow one call, in execution order."""

    before: list[ir.Call]
    after: list[ir.Call]

    def includes(self, names: str) -> bool:
        return bool(select_calls([*self.before, *self.after], names))


def select_calls(calls: list[ir.Call], names: str) -> list[ir.Call]:
    """Return the items of `calls` that call one of the space-separated builtin `names`."""
    return [call for call in calls if ir.get_builtin_name(call) in names.split()]


class CallSequences:
    """A sequence of calls for each key, which identifies a figure or an axes."""

    def __init__(self) -> None:
        self._current: dict[Any, list[ir.Call]] = defaultdict(list)
        self._occurrences: dict[ir.Call, list[tuple[list[ir.Call], int]]] = defaultdict(list)

    def append(self, key: Any, call: ir.Call) -> None:
        sequence = self._current[key]
        self._occurrences[call].append((sequence, len(sequence)))
        sequence.append(call)

    def restart(self, *prefix: Any) -> None:
        """Start a new sequence for each key that starts with `prefix`."""
        for key in [key for key in self._current if key[: len(prefix)] == prefix]:
            del self._current[key]

    def get_neighbors(self, call: ir.Call) -> Neighbors:
        occurrences = self._occurrences.get(call, [])
        return Neighbors(
            [x for sequence, index in occurrences for x in sequence[:index]],
            [x for sequence, index in occurrences for x in sequence[index + 1 :]],
        )
