"""Chooses the vectors that stay 2-D, by emitting the program for each choice.

Both ranks give the same results. A vector is 1-D unless its conversions make the code longer.
"""

import re
from collections.abc import Callable, Iterable

from ..code import VECTORS, Unsupported
from ..context import CodeUnit, Line, Program
from .webs import Web

MAX_TRIAL_LINE_COUNT = 2000  # summed over the trials, so that a long script is not much slower
CONVERSION_COST = 6  # in characters, added to the length of the conversion
_EXPANSION = r"\[(?::, None|None, :)\]"
_CONVERSION = re.compile(rf"{_EXPANSION}|\.ravel\(\)|\.item\(\)|\)\[0\b")
_EXPANDED_NAME = re.compile(rf"(\w+){_EXPANSION}")

type EmittedProgram = dict[CodeUnit, list[Line]]


def _compute_cost(emitted: EmittedProgram) -> int:
    texts = (line.text for lines in emitted.values() for line in lines)
    return sum(len(text) + CONVERSION_COST * len(_CONVERSION.findall(text)) for text in texts)


def _list_candidates(emitted: EmittedProgram) -> list[frozenset[Web]]:
    """Return the vector webs of each variable that `emitted` expands to 2-D somewhere."""
    groups = [
        frozenset(
            web
            for web in unit.analysis.webs
            if web.form in VECTORS and not web.starts_empty and web.identifier == name
        )
        for unit, lines in emitted.items()
        for name in dict.fromkeys(x for line in lines for x in _EXPANDED_NAME.findall(line.text))
    ]
    return list(filter(None, groups))


def emit_with_best_ranks(program: Program, emit: Callable[[], EmittedProgram]) -> EmittedProgram:
    """Return the shortest result of `emit` that a greedy search finds for `program`."""
    webs = [web for unit in program.units.values() for web in unit.analysis.webs]
    initial_states = [(owner, dict(vars(owner))) for owner in (program, *webs)]

    def emit_with_matrices(matrices: Iterable[Web]) -> EmittedProgram:
        for owner, state in initial_states:
            vars(owner).update(state)
        for web in matrices:
            web.keeps_matrix = True
        return emit()

    best = emit()
    pending, chosen = _list_candidates(best), frozenset[Web]()
    if not pending:
        return best
    # Variables that are assigned to each other gain only together.
    pending = list(dict.fromkeys([*pending, chosen.union(*pending)]))
    for group in pending[: MAX_TRIAL_LINE_COUNT // sum(map(len, best.values()))]:
        try:
            trial = emit_with_matrices(chosen | group)
        except Unsupported:
            continue
        if _compute_cost(trial) < _compute_cost(best):
            best, chosen = trial, chosen | group
    return emit_with_matrices(chosen)  # the webs must describe the result
