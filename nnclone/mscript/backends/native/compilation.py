"""Compiles one loop for the values that its variables hold."""

import ctypes
import weakref
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nnclone.jit.llvm.linker import compile_library

from ...analysis import ir
from ...analysis.scope import Scope
from ...signatures.traits import CREATES_VARIABLES, Effect
from . import costs
from .codegen.base import CompilationUnit
from .codegen.loops import ENTRY_SYMBOL, Assumptions, Loop, lower_loop
from .codegen.operands import Unsupported
from .codegen.statements import get_values_name
from .codegen.variables import find_assigned_names
from .hints import UNKNOWN, Hint, create_hint
from .host import GLOBAL_PREFIX, Host
from .machine import ContextMemory, get_machine
from .marshalling import Marshaller

_CHANGES_WORKSPACE = CREATES_VARIABLES | Effect.CLEARS_VARIABLES


class Access(NamedTuple):
    """The compiled variables that a statement may use when Python executes it."""

    read: frozenset[str]  # it includes `written`
    written: frozenset[str]
    required: frozenset[str]  # those that compiled code takes to be set afterwards
    may_create_variables: bool
    overhead: float  # as `costs` estimates it


def find_mentioned_names(root: ir.Node) -> set[str]:
    names = set()
    for node in ir.walk(root):
        if isinstance(node, ir.Variable):
            names.add(node.name)
        elif isinstance(node, ir.Call):
            names.add(node.callee.name)
        elif isinstance(node, ir.Declare):
            names.update(node.names)
        elif isinstance(node, ir.Evaluate) and node.sets_ans:
            names.add("ans")
    return names


def _collect_effects(root: ir.Node) -> Effect:
    effects = Effect.NONE
    for node in ir.walk(root):
        effects |= ir.get_effects(node)
    return effects


def observe_variables(loop: Loop, host: Host, assumptions: Assumptions, values: object) -> bool:
    """Record the current hints of the variables of `loop` in `assumptions`.

    Return whether any hint changed.
    """
    live = {x: value for x in find_mentioned_names(loop) if (value := host.read(x)) is not None}
    previous = dict(assumptions.variables.hints)
    assumptions.live_names |= live.keys()
    definite = live.keys() & loop.assigned.definite
    assumptions.set_at_entry = definite - assumptions.seen_unset
    assumptions.seen_unset |= set(loop.assigned.definite) - live.keys()
    if isinstance(loop, ir.For) and not isinstance(loop.values, ir.Range):
        live[get_values_name(loop)] = values
    for name, value in live.items():
        assumptions.variables.record(name, create_hint(value))
    return assumptions.variables.hints != previous


def _resolve_global(host: Host, scope: Scope, name: str) -> tuple[str, Hint]:
    """Return the name by which `host` reads the global variable `name`, and its hint."""
    if name in scope.shared and not host.is_global(name):
        raise Unsupported(f"{name} as both a global and another shared variable")
    key = name if host.is_global(name) else GLOBAL_PREFIX + name
    value = host.read(key)
    return key, UNKNOWN if value is None else create_hint(value)


def _release_constants(release: Callable[[int, int], int], addresses: list[int]) -> None:
    for address in addresses:
        release(0, address)


class CompiledLoop:
    def __init__(
        self,
        loop: Loop,
        scope: Scope,
        host: Host,
        assumptions: Assumptions,
        line_reporter: tuple[int, Callable[[ir.Statement], int]] | None,
    ) -> None:
        """Compile `loop`, or raise `Unsupported` if its header cannot be compiled.

        For a profiled loop, `line_reporter` holds the address at which the loop stores its current
        line, and a function that returns the line index of a statement.
        """
        self.loop, self.assumptions, self.is_stale = loop, assumptions, False
        self._is_written_externally = scope.is_written_externally
        mentioned = find_mentioned_names(loop)
        assumptions.shared_names = scope.shared.union(filter(host.is_shared, mentioned))
        self._may_change_workspace = scope.is_written_externally or bool(
            _collect_effects(loop) & _CHANGES_WORKSPACE
        )
        self.line_address, get_line_index = line_reporter or (0, None)
        unit = CompilationUnit(get_line_index, partial(_resolve_global, host, scope))
        lowering = lower_loop(unit, loop, assumptions, self._may_change_workspace)
        self._shared_names = assumptions.shared_names | unit.used_globals
        hidden = {get_values_name(x) for x in ir.walk(loop) if isinstance(x, ir.For)}
        self.hidden_slots = {x: k for x, k in lowering.indices.items() if x in hidden}
        self.variables = {
            x: (lowering.storage[x], k) for x, k in lowering.indices.items() if x not in hidden
        }
        self.written, self.required_names = lowering.written, lowering.required_names
        self.loop_variables, self.loop_states = lowering.loop_variables, lowering.loop_states
        self.number_count, self.slot_count = lowering.number_count, len(unit.slot_indices)
        self.function_names = lowering.function_names
        self.sites, self.builtin_sites = lowering.sites, unit.builtin_sites
        self._accesses: dict[ir.Statement, Access] = {}
        self.machine = machine = get_machine()
        text = unit.module.format()
        self._library = compile_library(text, [ENTRY_SYMBOL], machine.library)
        self.function = self._library.get_function(ENTRY_SYMBOL, 1)
        context = ContextMemory(machine)
        addresses = list(map(Marshaller(machine, context.address).import_value, unit.constants))
        self.constants = (ctypes.c_int64 * len(addresses))(*addresses)
        weakref.finalize(self, _release_constants, machine.release, addresses).atexit = False

    def get_access(self, statement: ir.Statement) -> Access:
        if statement not in self._accesses:
            self._accesses[statement] = self._analyze_access(statement)
        return self._accesses[statement]

    def _analyze_access(self, statement: ir.Statement) -> Access:
        all_names, effects = frozenset(self.variables), _collect_effects(statement)
        overhead = costs.estimate_overhead([statement])
        if effects & _CHANGES_WORKSPACE or self._is_written_externally:
            return Access(all_names, all_names, frozenset(), True, overhead)
        assigned = find_assigned_names(statement)
        # Any call or subscript may run a function that uses the shared variables.
        written = assigned | self._shared_names
        for node in ir.walk(statement):
            if isinstance(node, ir.Declare) or getattr(node, "sets_ans", False):
                written |= find_mentioned_names(node)
        read = all_names if effects & Effect.USES_WORKSPACE else find_mentioned_names(statement)
        is_simple = isinstance(statement, ir.Assign | ir.AssignResults)
        required = frozenset(assigned if is_simple and not self._may_change_workspace else ())
        return Access(all_names & {*read, *written}, all_names & written, required, False, overhead)
