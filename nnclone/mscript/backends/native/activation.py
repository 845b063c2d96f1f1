"""Executes a compiled loop: transfers its variables and handles its requests to Python."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ...analysis import ir
from ...semantics.classes import Instance, has_pending_destructors
from ...semantics.registry import get_builtin
from ...semantics.values import EMPTY, Value
from ...semantics.warnings import get_message_state
from ...signatures.traits import Effect
from . import costs
from .codegen.loops import STATE_SIZE, StatementSite
from .codegen.statements import get_values_name
from .codegen.variables import BOXED
from .compilation import CompiledLoop
from .hints import create_hint
from .host import Host
from .machine import ContextMemory, ValueHeader, create_words
from .marshalling import Marshaller, get_python_object, view_numbers
from .random_buffers import RandomBuffers
from .state import NativeState
from .support import layout
from .support.layout import ABANDONED, DOUBLE, EMPTY_BITS, UNSET_BITS
from .support.products import TRANSPOSE_LEFT, TRANSPOSE_RIGHT


class Interruption(NamedTuple):
    """A statement after which Python must finish the iteration."""

    statement: ir.Statement
    outcome: int
    error: Exception | None = None


class Activation:
    """One execution of a compiled loop.

    During the execution, Python's copy of a variable that compiled code assigns is invalid.
    """

    def __init__(
        self,
        code: CompiledLoop,
        host: Host,
        state: NativeState,
        should_stop: Callable[[StatementSite, float], bool],
    ) -> None:
        self._code, self._host, self._should_stop = code, host, should_stop
        self._state = state
        self._machine = machine = code.machine
        self._context = context = ContextMemory(machine)
        self._marshaller, self._random = (
            Marshaller(machine, context.address),
            RandomBuffers(context),
        )
        self._words = create_words(code.number_count)
        self._numbers = (ctypes.c_double * code.number_count).from_buffer(self._words)
        self._slots = (ctypes.c_int64 * code.slot_count)(*[machine.unset] * code.slot_count)
        self._in_python = set(code.variables)  # those whose Python value is valid
        self._pending_error: Exception | None = None
        self.interruption: Interruption | None = None
        self.entry_cost = costs.ACTIVATION
        self._line = ctypes.c_int64.from_address(code.line_address) if code.line_address else None
        fields = context.fields
        fields.numbers, fields.slots = map(ctypes.addressof, (self._words, self._slots))
        fields.constants = ctypes.addressof(code.constants)
        fields.current_line = code.line_address

    @property
    def conversion_cost(self) -> float:
        return costs.ACTIVATION + self._marshaller.cost + self._random.cost

    def _clear_profiled_line(self) -> None:
        if self._line is not None:
            self._line.value = 0

    def _replace_slot(self, index: int, address: int) -> None:
        previous, self._slots[index] = self._slots[index], address
        self._machine.release(self._context.address, previous)

    def _import_variable(self, name: str, may_be_unset: bool) -> bool:
        """Copy the variable `name` into compiled storage, and return whether it is compatible.

        An unset variable is compatible if `may_be_unset`. On a type mismatch, record its hint.
        """
        code, value = self._code, self._host.read(name)
        storage, index = code.variables[name]
        if value is None:
            if storage != BOXED:
                self._words[index] = UNSET_BITS
            return may_be_unset
        if storage == BOXED:
            self._replace_slot(index, self._marshaller.import_value(value))
        elif type(value) is (float if storage == DOUBLE else bool):
            self._numbers[index] = value
        elif name in code.loop_variables and create_hint(value).is_blank and value.ndim == 2:
            self._words[index] = EMPTY_BITS
        else:
            code.assumptions.variables.record(name, create_hint(value))
            code.assumptions.variables.boxed.add(name)
            code.is_stale = True
            return False
        self._acquire_variable(name)
        return True

    def _acquire_variable(self, name: str) -> None:
        if name in self._code.written:
            self._in_python.discard(name)
            storage, index = self._code.variables[name]
            if storage == BOXED and self._slots[index] != self._machine.unset:
                self._host.write(name, 0.0)  # Python's reference would force a copy

    def _import_variables(self, names: Iterable[str], required: Iterable[str]) -> bool:
        is_compatible = True
        for name in names:
            if not self._import_variable(name, may_be_unset=name not in required):
                is_compatible = False
            elif name in self._code.written:
                self._in_python.discard(name)
        return is_compatible

    def _export_variables(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._in_python:
                storage, index = self._code.variables[name]
                if storage == BOXED:
                    if self._slots[index] != self._machine.unset:
                        self._host.write(name, self._marshaller.export_value(self._slots[index]))
                elif self._words[index] == EMPTY_BITS:
                    self._host.write(name, EMPTY)
                elif self._words[index] != UNSET_BITS:
                    number = self._numbers[index]
                    self._host.write(name, number if storage == DOUBLE else number != 0)
                self._in_python.add(name)

    def _are_functions_visible(self) -> bool:
        hidden = {x for x in self._code.function_names if self._host.read(x) is not None}
        self._code.is_stale |= bool(hidden)
        return not hidden

    def get_loop_state(self, loop: ir.For | ir.While) -> tuple[Any, int]:
        """Return the limits or values of the interrupted `loop`, and its zero-based index."""
        start = self._code.loop_states[loop]
        index = self._words[start + STATE_SIZE - 1]
        if isinstance(loop, ir.While) or isinstance(loop.values, ir.Range):
            return self._numbers[start : start + STATE_SIZE - 1], index
        slot = self._slots[self._code.hidden_slots[get_values_name(loop)]]
        return self._marshaller.export_value(slot), index

    def get_index(self) -> int:
        return self._words[self._code.loop_states[self._code.loop] + STATE_SIZE - 1]

    def run(self, values: Any, index: int) -> int | None:
        """Run the loop from the iteration `index`, and return its outcome.

        Return None if the variables do not match the compiled code. `values` holds the range limits
        or the array of a ``for`` loop. Call `close` afterwards.
        """
        code = self._code
        loop, start = code.loop, code.loop_states[code.loop]
        self._words[start + STATE_SIZE - 1] = index
        if isinstance(loop, ir.For) and isinstance(loop.values, ir.Range):
            self._numbers[start : start + STATE_SIZE - 1] = values
        elif isinstance(loop, ir.For):
            slot_index = code.hidden_slots[get_values_name(loop)]
            self._replace_slot(slot_index, self._marshaller.import_value(values))
        if not (
            self._are_functions_visible()
            and self._import_variables(code.variables, code.required_names)
        ):
            code.is_stale = True
            return None
        self.entry_cost += 2 * self._marshaller.cost
        handler = self._serve_request
        self._context.fields.handler = id(handler)
        return code.function(self._context.address)

    def close(self) -> None:
        """Export the variables, and rewind the random stream to the last completed statement."""
        self._clear_profiled_line()
        try:
            self._random.rewind_stream()
        finally:
            self._context.fields.temporary_base = 0
            self._machine.recover(self._context.address)
            self._export_variables(self._code.variables)
            self._state.loaded_objects.write_back()
            for index in range(len(self._slots)):
                self._replace_slot(index, self._machine.unset)
            self._machine.empty_pool(self._context.address)

    def _serve_request(self) -> None:
        """Handle the pending request from compiled code.

        If this raises an exception, compiled code returns immediately and propagates it.
        """
        fields = self._context.fields
        request = fields.request
        if request == layout.EXECUTE_STATEMENT:
            fields.reply = self._execute_statement(self._code.sites[fields.argument])
            return
        fields.reply = 0
        if request == layout.CALL_BUILTIN:
            fields.reply = not self._call_builtin(fields.argument)
        elif request == layout.LOAD_PROPERTY:
            self._load_property(fields.argument)
        elif request == layout.MULTIPLY:
            a, b, result = map(view_numbers, self._context.operands[:3])
            a = a.T if fields.argument & TRANSPOSE_LEFT else a
            b = b.T if fields.argument & TRANSPOSE_RIGHT else b
            np.matmul(b.T, a.T, out=result.T)
        elif request != layout.POLL:
            self._random.refill(request)

    def _load_property(self, index: int) -> None:
        """Load the property at `index` of the handle object in the first operand into its slot.

        Do nothing if the object is deleted or destructors are pending, which Python must handle.
        """
        instance = get_python_object(ValueHeader.from_address(self._context.operands[0]).owner)
        self._marshaller.cost += costs.CALLBACK
        if not (instance.is_deleted or has_pending_destructors()):
            loaded_objects = self._state.loaded_objects
            instance.native_slots.load(instance, index, self._marshaller, loaded_objects)

    def _execute_statement(self, site: StatementSite) -> int:
        code, statement, overhead = self._code, site.statement, self._state.overhead
        access = code.get_access(statement)
        self._marshaller.cost += costs.CALLBACK + access.overhead  # compiled code saves none of it
        self._clear_profiled_line()
        self._export_variables(access.read)
        for name in access.written:
            storage, index = code.variables[name]
            if storage == BOXED:  # so that Python can change it in place
                self._replace_slot(index, self._machine.unset)
        error, self._pending_error = self._pending_error, None
        try:
            with self._random.release_stream():
                outcome = self._host.execute(statement, "raise" if error else "whole", error)
        except Exception as raised:
            self.interruption = Interruption(statement, ABANDONED, raised)
            return ABANDONED
        if self._state.loaded_objects.instances and has_pending_destructors():
            self._state.loaded_objects.write_back()
        is_compatible = self._import_variables(access.written, access.required)
        for name in access.read - access.written:
            self._acquire_variable(name)
        if access.may_create_variables:
            is_compatible &= self._are_functions_visible()
        overhead = self._state.overhead - overhead + access.overhead + costs.CALLBACK
        if is_compatible and not self._should_stop(site, overhead):
            return outcome
        self.interruption = Interruption(statement, outcome)
        return ABANDONED

    def _call_builtin(self, site_index: int) -> bool:
        """Call the builtin of the call site `site_index`, and return whether it succeeded.

        After a failure, Python executes the whole statement.
        """
        site, operands = self._code.builtin_sites[site_index], self._context.operands
        function, site.call_count = get_builtin(site.name).call, site.call_count + 1
        arguments = list(map(self._marshaller.export_value, operands[: site.argument_count]))
        if any(isinstance(x, Instance) for x in arguments):
            return False  # an overloading method may have any effect
        if site.effects & Effect.EXTERNAL:
            try:
                with self._random.release_stream(keeps_draws=True):
                    function(*arguments, nargout=0)
            except Exception as error:
                self._pending_error = error  # a second call could repeat its output
                return False
            return True
        if site.effects & Effect.RANDOM:
            self._random.reserve_position()
        self._state.loaded_objects.is_locked = True
        try:
            results = _call_silently(function, arguments, site.result_count)
        finally:
            self._state.loaded_objects.is_locked = False
        if results is None:
            return False
        for index, result in enumerate(results):
            address = self._marshaller.import_value(result)
            operands[index] = self._machine.push_temporary(self._context.address, address)
        return True


def _call_silently(
    function: Callable[..., Any], arguments: list[Value], result_count: int
) -> tuple[Value, ...] | None:
    """Call `function` with `arguments` while warnings are disabled, and return its results.

    Return None after an error or a warning, which Python reports when it repeats the call.
    """
    messages = get_message_state()
    states, last_warning = messages.states, messages.last_warning
    messages.states = {"all": "off"}
    try:
        results = function(*arguments, nargout=result_count)
        has_warned = messages.last_warning is not last_warning
    except Exception:
        return None
    finally:
        messages.states, messages.last_warning = states, last_warning
    return None if has_warned else results if result_count > 1 else (results,)
