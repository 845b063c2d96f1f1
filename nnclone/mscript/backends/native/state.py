"""The native backend's state for a session, and for each of its loops."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...analysis import ir
from ...semantics.session import get_session
from . import costs
from .hints import Definition
from .host import HostScope
from .properties import LoadedObjects

MODE_VARIABLE, MODES = "NNCLONE_COMPILE", ("auto", "always", "never")


@dataclass
class NativeState:
    """The native backend's state for one session."""

    mode: str
    forced_start: int = 0  # in the mode "always", the iterations that Python runs first
    overhead: float = 0  # of Python in loops so far, as `costs` estimates it
    has_compiled: bool = False
    monitors: list[Any] = field(default_factory=list)  # every `LoopMonitor`
    definitions: list[Definition] = field(default_factory=list)
    loaded_objects: LoadedObjects = field(default_factory=LoadedObjects)
    profiler: Any = None


def get_native_state() -> NativeState:
    state = get_session().state
    if "native" not in state:
        mode = os.environ.get(MODE_VARIABLE) or MODES[0]
        if mode not in MODES:
            raise ValueError(f"{MODE_VARIABLE} is {mode!r}; expected one of {', '.join(MODES)}.")
        state["native"] = NativeState(mode)
    return state["native"]


@dataclass(eq=False)
class LoopRecord:
    loop: ir.For | ir.While
    scope: HostScope
    state: NativeState
    is_nested: bool = False
    reason: str | None = None  # why the loop stays in Python permanently
    has_returned: bool = False
    iteration_overhead: float = 0  # in the last chunk, with that of the loops inside
    total_overhead: float = 0

    @cached_property
    def compile_cost(self) -> float:
        return costs.estimate_compilation(self.loop)
