"""Sound type inference for a whole program: a type may be unknown, but is never incorrect."""

from collections.abc import Iterator, Mapping, Sequence

from ..typesystem.bounds import ANY_SIZE, Bounds, create_constant
from ..typesystem.concatenation import infer_cell_literal
from ..typesystem.types import CELL, UNKNOWN, Type, create_count_type, create_number_type
from . import ir
from .expression_inference import (
    POSSIBLY_UNSET,
    Arguments,
    Closure,
    ExpressionInference,
    Unreachable,
)
from .private_lambdas import find_private_lambdas
from .scope import Scope
from .statement_inference import StatementInference
from .type_table import Environment, InferenceOptions, TypeTable

MAX_CALL_DEPTH = 12
MAX_VARIABLE_COUNT = 500  # in one scope; more stay unknown, as each branch copies all their types
MAX_CONTEXT_COUNT = 24  # argument types for which one function is inferred separately

WHOLE_PROGRAM = InferenceOptions()

type CallTarget = ir.Function | Closure


def _bind_arguments(parameters: list[str], arguments: Arguments) -> Environment:
    """Return the types of `parameters` and ``nargin`` on entry to a call with `arguments`."""
    has_varargin = parameters[-1:] == ["varargin"]
    names = parameters[:-1] if has_varargin else parameters
    if arguments is None:
        variables = dict.fromkeys(names, POSSIBLY_UNSET) | {"nargin": create_count_type(ANY_SIZE)}
        return variables | ({"varargin": Type(CELL)} if has_varargin else {})
    variables = {"nargin": create_number_type(len(arguments))}
    if has_varargin:
        rest = arguments[len(names) :]
        variables["varargin"] = infer_cell_literal([rest] if rest else [])
    return variables | dict(zip(names, arguments, strict=False))


def _collect_symbols(arguments: Arguments) -> set[int]:
    symbols: set[int] = set()

    def collect(bounds: Bounds) -> Bounds:
        symbols.update(
            term.symbol for term in (bounds.equals, bounds.at_least, bounds.at_most) if term
        )
        return bounds

    for argument in arguments or ():
        argument.map_bounds(collect)
    return symbols


def _iterate_measured_axes(block: ir.Block) -> Iterator[tuple[str, int]]:
    """Yield the variable and zero-based axis of each size query in `block`.

    A size query is ``size(x, k)`` or ``[m, n] = size(x)``.
    """
    for node in ir.walk(block.statements):
        match node:
            case ir.Call(arguments=[ir.Variable(name=name), ir.Number(value=axis)]):
                if ir.get_builtin_name(node) == "size":
                    yield name, int(axis) - 1
            case ir.AssignResults(value=ir.Call(arguments=[ir.Variable(name=name)]) as call):
                if ir.get_builtin_name(call) == "size":
                    yield from ((name, axis) for axis, x in enumerate(node.targets) if x)


def _generalize_measured_sizes(function: ir.Function, arguments: list[Type]) -> list[Type]:
    """Return `arguments` with each singleton vector dimension that `function` queries widened.

    A function that calls ``size`` on such a dimension is assumed to accept matrices.
    """
    measured, general = set(_iterate_measured_axes(function.block)), list(arguments)
    for index, (name, x) in enumerate(zip(function.parameters, arguments, strict=False)):
        if x.is_numeric and x.matrix_shape and not x.is_scalar:
            shape = tuple(
                ANY_SIZE._replace(low=1.0)
                if size.constant == 1 and (name, axis) in measured
                else size
                for axis, size in enumerate(x.matrix_shape)
            )
            general[index] = x if shape == x.shape else x.with_shape(shape)
    return general


class _ProgramInference:
    """Interprocedural inference. A function with unknown callers is inferred for any arguments."""

    def __init__(self, options: InferenceOptions) -> None:
        self.options, self.table = options, TypeTable()
        self._symbols: dict[object, int] = {}
        self._call_stack: list[ir.Function | ir.Lambda] = []
        self._contexts: dict[
            ir.Function | ir.Lambda, list[tuple[object, Sequence[Type] | None]]
        ] = {}
        self._escaped_callees: list[CallTarget] = []
        self._private_lambdas: dict[ir.Lambda, set[str]] = {}
        self._searched_blocks: set[ir.Block] = set()
        self._has_hidden_calls = False

    def get_symbol(self, key: object) -> int:
        return self._symbols.setdefault(key, len(self._symbols))

    def get_symbol_count(self) -> int:
        return len(self._symbols)

    def record_escape(self, callee: CallTarget) -> None:
        if callee not in self._escaped_callees:
            self._escaped_callees.append(callee)

    def record_closure(self, closure: Closure) -> None:
        if closure.function not in self._private_lambdas:
            self.record_escape(closure)

    def record_unknown_call(self, node: ir.Node) -> None:
        if isinstance(node, ir.Subscript) and isinstance(node.base, ir.Variable):
            for function, names in self._private_lambdas.items():
                if node.base.name in names:
                    self.record_escape(
                        Closure(function, dict.fromkeys(function.captures, POSSIBLY_UNSET))
                    )
        elif not isinstance(node, ir.Subscript) and self.options.may_call_by_name:
            arguments = node.arguments if isinstance(node, ir.Call) else []
            # Without a literal handle, the function may be named by text.
            self._has_hidden_calls |= not any(
                isinstance(x, ir.Lambda | ir.FunctionHandle) for x in arguments[:2]
            )

    def infer_block(self, block: ir.Block, variables: Environment) -> Environment | None:
        if len(block.scope.variables) > MAX_VARIABLE_COUNT:
            self._has_hidden_calls = True
            return dict.fromkeys(block.scope.variables, POSSIBLY_UNSET)
        if self.options.is_whole_program and block not in self._searched_blocks:
            self._searched_blocks.add(block)
            self._private_lambdas |= find_private_lambdas(block, self.options.follows_callbacks)
        activation = StatementInference(self, block.scope, variables)
        final = activation.execute(block.statements)
        self.table.merge(activation.table)
        return final

    def _infer_function(
        self, function: ir.Function, arguments: Arguments, result_count: int | None
    ) -> Sequence[Type] | None:
        variables = _bind_arguments(function.parameters, arguments)
        count = ANY_SIZE if result_count is None else create_constant(result_count)
        variables.setdefault("nargout", create_count_type(count))
        for name in {"nargin", "nargout"} - {*function.implicit_parameters, *function.parameters}:
            del variables[name]
        if "varargout" in function.outputs:  # the run-time may start it as an empty cell
            variables["varargout"] = infer_cell_literal([])._replace(may_be_unset=True)
        for nested in function.nested:
            self.record_escape(nested)
        final = self.infer_block(function.block, variables)
        if final is None:
            return None
        names = [name for name in function.outputs if name != "varargout"]
        return [
            UNKNOWN if name in function.block.scope.shared else final.get(name, UNKNOWN)
            for name in names
        ]

    def _infer_closure(
        self, closure: Closure, arguments: Arguments, result_count: int | None
    ) -> Sequence[Type] | None:
        variables = closure.captures | _bind_arguments(closure.function.parameters, arguments)
        for name in closure.function.captures.keys() - variables.keys():
            if isinstance(closure.function.captures[name], ir.Variable):
                variables[name] = POSSIBLY_UNSET
        activation = ExpressionInference(self, None, variables)
        body = closure.function.body
        try:
            results = activation.infer_results(body, 1 if result_count is None else result_count)
        except Unreachable:
            results = None
        if result_count is None and isinstance(body, ir.Call | ir.Subscript):
            activation.table.expressions[body] = UNKNOWN  # it depends on the caller's `nargout`
            if (
                isinstance(body, ir.Call)
                and isinstance(body.callee, ir.UserFunction)
                and self.options.is_whole_program
            ):
                self.record_escape(body.callee.get_function())
        self.table.merge(activation.table)
        return [] if body in activation.table.comma_separated_lists else results

    def infer_activation(
        self, callee: CallTarget, arguments: Arguments, result_count: int | None
    ) -> Sequence[Type] | None:
        """Return the result types of `callee` for `arguments`, or None if the call always fails."""
        self._call_stack.append(callee.function if isinstance(callee, Closure) else callee)
        if isinstance(callee, Closure):
            results = self._infer_closure(callee, arguments, result_count)
        else:
            results = self._infer_function(callee, arguments, result_count)
        self._call_stack.pop()
        # The callee's own symbols name other values in its next call.
        inherited = _collect_symbols(arguments)
        return results and [
            x.map_bounds(
                lambda bounds: bounds.forget_symbols(lambda symbol: symbol not in inherited)
            )._replace(may_be_unset=False)
            for x in results
        ]

    def infer_call(
        self, callee: CallTarget, arguments: Arguments, result_count: int
    ) -> Sequence[Type]:
        function = callee.function if isinstance(callee, Closure) else callee
        contexts, key = self._contexts.setdefault(function, []), (callee, arguments, result_count)
        cached = [results for context, results in contexts if context == key]
        if not cached:
            is_too_deep = function in self._call_stack or len(self._call_stack) >= MAX_CALL_DEPTH
            if (
                is_too_deep
                or len(contexts) >= MAX_CONTEXT_COUNT
                or not self.options.is_whole_program
            ):
                self.record_escape(callee)
                return []
            cached = [self.infer_activation(callee, arguments, result_count)]
            contexts.append((key, cached[0]))
            if (
                self.options.are_constants_editable
                and isinstance(callee, ir.Function)
                and arguments
            ):
                general = _generalize_measured_sizes(callee, arguments)
                if general != arguments:
                    self.infer_activation(callee, general, result_count)
        if cached[0] is None:
            raise Unreachable
        return cached[0]

    def finish(self) -> TypeTable:
        """Infer the escaped functions for any arguments, and return the complete table."""
        index = 0
        while True:
            if self._has_hidden_calls:
                for function in [x for x in self._contexts if isinstance(x, ir.Function)]:
                    self.record_escape(function)
                for anonymous in self._private_lambdas:
                    self.record_escape(Closure(anonymous, {}))
            if index == len(self._escaped_callees):
                return self.table
            self.infer_activation(self._escaped_callees[index], None, None)
            index += 1


def infer_module(
    module: ir.Module,
    options: InferenceOptions = WHOLE_PROGRAM,
    seeds: Mapping[str, Type] | None = None,
) -> TypeTable:
    """Infer the types in `module` and, for a whole program, in the functions that it calls.

    Parameters
    ----------
    module
        The resolved file.
    options
        What inference may assume.
    seeds
        The types of a script's existing variables, or of the main function's leading
        parameters. Without them, these are unknown.
    """
    program = _ProgramInference(options)
    if module.file.is_script:
        inherited = dict.fromkeys(module.script.scope.inherited, POSSIBLY_UNSET)
        program.infer_block(module.script, inherited | dict(seeds or {}))
    elif seeds is None:
        program.record_escape(module.functions[0])
    else:
        main = module.functions[0]
        program.infer_activation(
            main, [seeds[name] for name in main.parameters if name in seeds], None
        )
    if not options.is_whole_program:
        for function in module.functions:
            program.record_escape(function)
    return program.finish()


def infer_statements(
    statements: list[ir.Statement],
    scope: Scope,
    seeds: Mapping[str, Type],
    options: InferenceOptions = WHOLE_PROGRAM,
) -> TypeTable:
    """Infer `statements`, such as a running loop, from `seeds`, the types of all variables."""
    program = _ProgramInference(options)
    program.infer_block(ir.Block(statements, scope, statements[-1].assigned), dict(seeds))
    return program.finish()
