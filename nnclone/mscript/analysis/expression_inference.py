"""Abstract evaluation, which infers the types of expressions from the types of variables."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

from ..semantics.operators import count_range_elements
from ..signatures.rules.networks import infer_sim
from ..signatures.traits import CREATES_VARIABLES, Effect
from ..typesystem import operators, subscripts
from ..typesystem.bounds import (
    NON_NEGATIVE,
    ONE,
    UNBOUNDED,
    Bounds,
    Term,
    convert_to_size,
    create_constant,
)
from ..typesystem.concatenation import infer_cell_literal, infer_concatenation
from ..typesystem.networks import infer_detail, infer_weight
from ..typesystem.partitions import infer_mask, infer_partition_field, is_partition
from ..typesystem.subscripts import Index, Indices
from ..typesystem.tables import infer_table_content, is_table
from ..typesystem.types import (
    ARRAYS,
    CELL,
    DOUBLE,
    HANDLE,
    LOGICAL_ARRAY,
    NETWORK,
    SCALAR_SHAPE,
    STRING,
    STRUCT,
    UNKNOWN,
    Type,
    create_count_type,
    create_logical_type,
    create_number_type,
    create_text_type,
    get_truth_value,
    join_types,
    raise_lower_sizes,
)
from . import ir
from .callbacks import MAP_FUNCTIONS, get_callback, infer_callback_arguments, infer_map_result
from .scope import Scope, match_cleared_names
from .type_table import Environment, InferenceOptions, TypeTable

type Arguments = list[Type] | None  # None where a list such as ``c{:}`` hides their number
MAX_SOLVER_RESULT_COUNT = 3  # an objective, its gradient and its Hessian
POSSIBLY_UNSET = UNKNOWN._replace(may_be_unset=True)


class Unreachable(Exception):
    """The expression certainly raises an error, so the code after it does not run."""


class Closure(NamedTuple):
    function: ir.Lambda
    captures: Environment


class Program(Protocol):
    """The interface to whole-program inference that the evaluation of a function uses."""

    options: InferenceOptions

    def get_symbol(self, key: object) -> int: ...
    def get_symbol_count(self) -> int: ...
    def infer_call(
        self, callee: ir.Function | Closure, arguments: Arguments, result_count: int
    ) -> Sequence[Type]: ...
    def record_escape(self, callee: ir.Function | Closure) -> None: ...
    def record_unknown_call(self, node: ir.Node) -> None: ...
    def record_closure(self, closure: Closure) -> None: ...


def _get_first(results: Sequence[Type]) -> Type:
    return results[0] if results else UNKNOWN


def _infer_number_table(text: str) -> Type:
    values, row_count = list(map(float, text.split())), text.count("\n") + 1
    shape = create_constant(row_count), create_constant(len(values) // row_count)
    may_be_nan = any(value != value for value in values)
    bounds = UNBOUNDED if may_be_nan else Bounds(min(values), max(values))
    return Type(DOUBLE, shape, True, all(map(float.is_integer, values)), may_be_nan, bounds)


def _infer_range(*limits: Type) -> Type:
    """Return the type of a range, with the exact length if its three `limits` are constants."""
    result, values = operators.infer_range(*limits), [x.constant for x in limits]
    finite = [x for x in values if x is not None and math.isfinite(x)]
    if len(finite) < len(limits) or result.classes != DOUBLE:
        return result
    return result.with_shape((ONE, convert_to_size(create_constant(count_range_elements(*finite)))))


def _is_prefix_range(node: ir.Expression) -> bool:
    """Return whether `node` is ``1:n``."""
    return isinstance(node, ir.Range) and not node.step and ir.split_offset(node.first) == (None, 1)


def _is_square(node: ir.Binary, result: Type) -> bool:
    """Return whether `node` is ``x .* x``, or a scalar ``x * x`` or ``x' * x``."""
    operands = [node.left, node.right]
    if result.is_scalar:
        operands = [
            x.operand if isinstance(x, ir.Unary) and "'" in x.operator else x for x in operands
        ]
    names = {x.name if isinstance(x, ir.Variable) else x for x in operands}
    return len(names) == 1 and (
        node.operator == ".*" or (node.operator == "*" and result.is_scalar)
    )


class ExpressionInference:
    """An evaluator that infers types in `environment` and records them in `table`."""

    def __init__(self, program: Program, scope: Scope | None, environment: Environment) -> None:
        self.program, self.scope, self.environment = program, scope, environment
        self.table = TypeTable()
        self._subscripted: dict[ir.Expression, Type] = {}  # what each ``end`` measures
        self._callbacks: set[ir.Expression] = set()  # handles that do not escape

    def invalidate_variables(self) -> None:
        """Discard the types of all variables, after code that may assign any variable."""
        names = {*self.environment, *(self.scope.variables if self.scope else ())}
        self.environment = dict.fromkeys(names, POSSIBLY_UNSET)

    def get_variable(self, name: str) -> Type | None:
        """Return the type of the variable `name`, or None if it is certainly unset."""
        scope = self.scope
        if scope and (scope.is_written_externally or name in scope.shared):
            return POSSIBLY_UNSET
        if scope and scope.is_open and name not in scope.variables:
            return self.environment.get(name, POSSIBLY_UNSET)
        return self.environment.get(name)

    def _attach_symbol(self, bounds: Bounds, key: object) -> Bounds:
        if bounds.equals or bounds.low == bounds.high:
            return bounds
        return bounds._replace(equals=Term(self.program.get_symbol(key)))

    def read_variable(self, node: ir.Expression, name: str) -> Type:
        """Return the type of the variable `name`, with a symbol for each unknown size.

        The symbols let later reads of the variable have provably equal sizes.
        """
        stored = self.get_variable(name)
        if stored is None:
            raise Unreachable
        if stored.is_real_scalar:
            named = stored._replace(bounds=self._attach_symbol(stored.bounds, node))
        elif stored.shape:
            sizes = (
                self._attach_symbol(size, (node, axis)) for axis, size in enumerate(stored.shape)
            )
            named = stored._replace(shape=tuple(sizes))
        else:
            named = stored
        if named != stored:
            self.environment[name] = named
        return named._replace(may_be_unset=False) if named.may_be_unset else named

    def infer(self, node: ir.Expression) -> Type:
        return _get_first(self.infer_results(node, 1))

    def infer_results(self, node: ir.Expression, result_count: int) -> Sequence[Type]:
        """Return the types of the leading results of `node`; later results are unknown."""
        if isinstance(node, ir.Call):
            results = self._infer_call(node, result_count)
        elif isinstance(node, ir.Subscript) and not node.has_braces:
            results = self._infer_parentheses(node, self.infer(node.base), result_count)
        else:
            results = [self._infer_value(node)]
        hints = self.program.options.size_hints
        if results and hints:
            results = [raise_lower_sizes(results[0], hints.expressions.get(node)), *results[1:]]
        self.table.expressions[node] = _get_first(results)
        return results

    def _infer_arguments(self, nodes: list[ir.Expression]) -> Arguments:
        types = list(map(self.infer, nodes))
        return types if self.table.comma_separated_lists.isdisjoint(nodes) else None

    def infer_indices(self, node: ir.Subscript | ir.Call, base: Type) -> Indices:
        self._subscripted[node] = base
        types = self._infer_arguments(node.arguments)
        if types is None:
            return None
        return [
            Index(None)
            if isinstance(x, ir.Colon)
            else Index(value_type, isinstance(x, ir.Range), _is_prefix_range(x))
            for x, value_type in zip(node.arguments, types, strict=True)
        ]

    def _infer_parentheses(
        self, node: ir.Subscript | ir.Call, base: Type, result_count: int
    ) -> Sequence[Type]:
        indices = self.infer_indices(node, base)
        if isinstance(node, ir.Subscript) and (partition := self.table.find_partition(node.base)):
            self.table.expressions[node.base] = UNKNOWN  # it is a method here, and not a mask
            folds = [self.table[x] for x in node.arguments]
            return [] if indices is None else [infer_mask(self.table[partition], folds)]
        if base.classes <= ARRAYS or is_table(base):
            return [subscripts.infer_selection(base, indices)]
        arguments = None if indices is None else [self.table[x] for x in node.arguments]
        if base.classes == NETWORK and arguments:
            return infer_sim([base, *arguments], result_count)
        if base.classes == HANDLE and isinstance(base.function, Closure):
            return self.program.infer_call(base.function, arguments, result_count)
        self.program.record_unknown_call(node)
        if base.classes == HANDLE and base.function:
            return self._apply_function(base.function, arguments, result_count)
        return []

    def _apply_function(
        self, callee: ir.Callee, arguments: Arguments, result_count: int
    ) -> Sequence[Type]:
        if isinstance(callee, ir.UserFunction) and self.program.options.is_whole_program:
            return self.program.infer_call(callee.get_function(), arguments, result_count)
        if not isinstance(callee, ir.Builtin):
            return []
        rule = callee.signature.traits.result
        if isinstance(rule, Type):
            return [rule]
        return rule(arguments, result_count) if rule and arguments is not None else []

    def _describe_call(
        self, node: ir.Call, arguments: Arguments, result_count: int
    ) -> Sequence[Type] | None:
        """Return the result types of `node` from the `describe_call` option, or None."""
        options, name = self.program.options, ir.get_builtin_name(node)
        if not (options.describe_call and name) or arguments is None:
            return None
        if options.size_hints:  # a sheet number, for one, is constant only there
            arguments = [options.size_hints[x] for x in node.arguments]
        return options.describe_call(name, arguments, result_count)

    def _infer_callback(
        self, node: ir.Call, callback: ir.Expression, arguments: Arguments, result_count: int
    ) -> Sequence[Type]:
        """Infer the calls of `callback` by the builtin `node`, and return the types of `node`."""
        target = self.table[callback].function
        callee = target.get_function() if isinstance(target, ir.UserFunction) else target
        if not isinstance(callee, ir.Function | Closure):
            self.program.record_unknown_call(ir.Subscript(node.offset, callback, []))
            return []
        if not (arguments and (passed := infer_callback_arguments(node, arguments))):
            self.program.record_escape(callee)
            return []
        is_map = node.callee.name in MAP_FUNCTIONS
        results: Sequence[Type] = []
        for count in [max(result_count, 1)] if is_map else range(1, MAX_SOLVER_RESULT_COUNT + 1):
            with suppress(Unreachable):
                results = self.program.infer_call(callee, passed, count)
        return infer_map_result(node, arguments[1], _get_first(results)) if is_map else []

    def _infer_call(self, node: ir.Call, result_count: int) -> Sequence[Type]:
        callee, as_variable = node.callee, None
        if isinstance(callee, ir.VariableOrFunction):
            if stored := self.get_variable(callee.name):
                base = self.read_variable(node, callee.name)
                if not stored.may_be_unset:
                    return self._infer_parentheses(node, base, result_count)
                as_variable = _get_first(self._infer_parentheses(node, base, result_count))
            callee = callee.function
        self._subscripted[node] = UNKNOWN
        callback = get_callback(node) if self.program.options.follows_callbacks else None
        if callback:
            self._callbacks.add(callback)
        arguments = self._infer_arguments(node.arguments)
        results = (
            (callback and self._infer_callback(node, callback, arguments, result_count))
            or self._describe_call(node, arguments, result_count)
            or self._apply_function(callee, arguments, result_count)
        )
        if (record_save := self.program.options.record_save) and callee.name == "save":
            record_save(node, self.environment)
        effects = ir.get_effects(node)
        if effects & (Effect.CALLS_FUNCTIONS | Effect.EXECUTES_CODE):
            self.program.record_unknown_call(node)
        if effects & Effect.LOADS_VARIABLES:
            if not result_count:  # otherwise it returns them
                self._load_variables(node, arguments)
        elif effects & CREATES_VARIABLES or (
            isinstance(callee, ir.LateBound) and not node.arguments
        ):
            self.invalidate_variables()  # a late-bound name may be a script on the path
        elif effects & Effect.CLEARS_VARIABLES:
            self.clear_variables(arguments)
        return results if as_variable is None else [join_types(as_variable, _get_first(results))]

    def _load_variables(self, node: ir.Call, arguments: Arguments) -> None:
        describe_load = self.program.options.describe_load
        if (
            describe_load
            and arguments is not None
            and (loaded := describe_load(node, arguments)) is not None
        ):
            self.environment.update(loaded)
            return
        names = [x.text or "" for x in (arguments or [])[1:]]
        if names and all(map(str.isidentifier, names)) and (arguments or [UNKNOWN])[0].text:
            self.environment.update(dict.fromkeys(names, POSSIBLY_UNSET))
        else:
            self.invalidate_variables()

    def clear_variables(self, arguments: Arguments) -> None:
        words = [x.text for x in arguments or [] if x.text is not None]
        is_literal = arguments is not None and len(words) == len(arguments)
        names, is_certain = match_cleared_names(words if is_literal else None, self.environment)
        for name in names:
            value_type = self.environment.pop(name)
            if not is_certain:
                self.environment[name] = value_type._replace(may_be_unset=True)

    def _infer_short_circuit(self, node: ir.ShortCircuit) -> Type:
        left, decisive = self.infer(node.left), node.operator[0] == "|"
        if get_truth_value(left) == decisive:
            return create_logical_type(decisive)
        try:
            right = self.infer(node.right)
        except Unreachable:
            return create_logical_type(decisive)
        if len(node.operator) == 2 or (left.is_scalar and right.is_scalar):
            return operators.infer_short_circuit(node.operator[0] * 2, left, right)
        result = operators.infer_binary(node.operator, left, right)
        return (
            join_types(result, LOGICAL_ARRAY.with_shape(SCALAR_SHAPE))
            if left.may_be_scalar
            else result
        )

    def _infer_rows(self, rows: list[list[ir.Expression]]) -> list[list[Type]] | None:
        types = [self._infer_arguments(row) for row in rows]
        return None if None in types else [row for row in types if row is not None]

    def _infer_lambda(self, node: ir.Lambda) -> Type:
        captures = {
            name: stored.map_bounds(Bounds.drop_terms)
            for name in node.captures
            if (stored := self.get_variable(name))
        }
        closure = Closure(node, captures)
        if node not in self._callbacks:
            self.program.record_closure(closure)
        return Type(HANDLE, SCALAR_SHAPE, function=closure)

    def _infer_network_detail(self, node: ir.Field) -> Type | None:
        """Return the type of `node` if it is a property such as ``net.trainParam.goal``."""
        owner = node.base
        if isinstance(owner, ir.Subscript) and owner.has_braces:
            is_single = all(Index(self.table[x]).is_scalar for x in owner.arguments)
            owner = owner.base if is_single else owner
        if not (isinstance(owner, ir.Field) and self.table[owner.base].classes == NETWORK):
            return None
        return infer_detail(owner.name, node.name)

    def _infer_part(self, node: ir.Subscript | ir.Field) -> Type:
        """Infer `node`, a ``c{...}`` or ``s.name`` that may be a comma-separated list."""
        base = self.infer(node.base)
        if isinstance(node, ir.Subscript):
            indices = self.infer_indices(node, base)
            is_single = bool(indices) and all(index.is_scalar for index in indices or ())
            result = subscripts.infer_content(base)
            if isinstance(node.base, ir.Field) and is_single:
                labels = [self.table[x].constant for x in node.arguments]
                result = infer_weight(self.table[node.base.base], node.base.name, labels) or result
        else:
            name = node.name if isinstance(node.name, str) else self.infer(node.name).text
            is_single = base.classes == NETWORK or (base.classes == STRUCT and base.is_scalar)
            result = subscripts.infer_field(base, name)
            if detail := self._infer_network_detail(node):
                result, is_single = detail, True
            elif is_partition(base) and isinstance(node.name, str):
                result, is_single = infer_partition_field(base, name), True
        if is_table(base):
            is_single = True
            if isinstance(node, ir.Subscript):
                result = infer_table_content(subscripts.infer_selection(base, indices))
        if not is_single or node.base in self.table.comma_separated_lists:
            self.table.comma_separated_lists.add(node)
        return result

    def _infer_value(self, node: ir.Expression) -> Type:
        match node:
            case ir.Variable():
                return self.read_variable(node, node.name)
            case ir.Number():
                return (
                    Type(DOUBLE, SCALAR_SHAPE)
                    if node.is_imaginary
                    else create_number_type(node.value)
                )
            case ir.Binary():
                left, right = self.infer(node.left), self.infer(node.right)
                result = operators.infer_binary(node.operator, left, right)
                is_square = result.is_real and result.bounds.low < 0 and _is_square(node, result)
                return result._replace(bounds=NON_NEGATIVE) if is_square else result
            case ir.Unary():
                return operators.infer_unary(node.operator, self.infer(node.operand))
            case ir.Text():
                return (
                    Type(STRING, SCALAR_SHAPE, text=node.value)
                    if node.is_string
                    else create_text_type(node.value)
                )
            case ir.Colon():
                return create_text_type(":")
            case ir.Range():
                first = self.infer(node.first)
                step = self.infer(node.step) if node.step else create_number_type(1)
                return _infer_range(first, step, self.infer(node.last))
            case ir.End():
                base = self._subscripted.get(node.owner, UNKNOWN)
                return create_count_type(
                    subscripts.get_extents(base.shape, len(node.owner.arguments))[node.position]
                )
            case ir.Subscript() | ir.Field():
                return self._infer_part(node)
            case ir.ShortCircuit():
                return self._infer_short_circuit(node)
            case ir.Concatenation():
                rows = self._infer_rows(node.rows)
                return (
                    UNKNOWN
                    if rows is None
                    else infer_concatenation([infer_concatenation(row, 1) for row in rows], 0)
                )
            case ir.CellLiteral():
                rows = self._infer_rows(node.rows)
                return Type(CELL) if rows is None else infer_cell_literal(rows)
            case ir.NumberTable():
                return _infer_number_table(node.text)
            case ir.Lambda():
                return self._infer_lambda(node)
            case ir.FunctionHandle():
                if (
                    isinstance(node.callee, ir.UserFunction)
                    and self.program.options.is_whole_program
                    and node not in self._callbacks
                ):
                    self.program.record_escape(node.callee.get_function())
                return Type(HANDLE, SCALAR_SHAPE, function=node.callee)
        raise TypeError(f"{type(node).__name__} is not an expression.")
