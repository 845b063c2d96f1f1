"""Lambda lifting: global, persistent and nested functions' variables become parameters.

A function that assigns such a variable also returns it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ....analysis import ir
from ....analysis.project import list_stored_variables
from ....analysis.scope import match_cleared_names
from ....signatures.traits import Effect
from ..code import Unsupported
from ..context import format_location
from ..planning.rewriting import replace_nodes
from ..planning.usage import find_parents
from ..planning.webs import get_literal_words


@dataclass(eq=False)
class _Scope:
    module: ir.Module
    block: ir.Block
    function: ir.Function | None
    # The shared variables that it or its callees use and assign, in order of declaration.
    used_names: dict[str, None] = field(default_factory=dict)
    assigned_names: set[str] = field(default_factory=set)

    def create_error(self, reason: str, offset: int) -> Unsupported:
        error = Unsupported(reason)
        error.location = format_location(self.module, offset)
        return error

    def iterate_assignments(self) -> Iterator[tuple[ir.Node, str]]:
        for node in ir.walk(self.block.statements):
            yield from ((node, ir.get_target_name(x)) for x in ir.get_targets(node))
            if isinstance(node, ir.Evaluate) and ir.get_builtin_name(node.value) == "load":
                file, *words = get_literal_words(node.value) or [""]
                names = file and (
                    set(filter(str.isidentifier, words)) or list_stored_variables(file)
                )
                yield from ((node, name) for name in names or self.used_names)


def _create_initialization(name: str, successor: ir.Statement) -> ir.Assign:
    offset = successor.offset - 1
    statement = ir.Assign(offset, ir.Variable(offset, name), ir.Concatenation(offset, []), False)
    statement.assigned = successor.assigned
    return statement


class _Lifter:
    """Lifts the variables that `owner` shares with the functions of `scopes`."""

    def __init__(self, owner: _Scope, scopes: list[_Scope]) -> None:
        self._owner, self._scopes = owner, scopes
        self._callees = {x.function: x for x in scopes if x is not owner}
        self._declared_names = {x: {*x.used_names} for x in scopes}

    def _iterate_references(self, scope: _Scope) -> Iterator[tuple[ir.Node, _Scope]]:
        """Yield each call or handle in `scope` of a function that uses shared variables."""
        for node in list(ir.walk(scope.block.statements)):
            callee = getattr(node, "callee", None)
            callee = callee.function if isinstance(callee, ir.VariableOrFunction) else callee
            if isinstance(callee, ir.UserFunction):
                function = callee.get_function()
                if function is self._owner.function:
                    raise scope.create_error("A recursive function shares variables.", node.offset)
                if (target := self._callees.get(function)) and target.used_names:
                    yield node, target

    def _propagate_names(self) -> None:
        for scope in self._scopes:
            scope.assigned_names = {x for _, x in scope.iterate_assignments()} & {*scope.used_names}
        for _ in self._scopes:
            for scope in self._scopes:
                for _, callee in self._iterate_references(scope):
                    scope.used_names |= callee.used_names
                    scope.assigned_names |= callee.assigned_names

    def _validate_scope(self, scope: _Scope) -> None:
        block, declared_names = scope.block, self._declared_names[scope]
        mentioned_names = block.scope.mentioned | (block.scope.variables - block.scope.shared)
        for name in scope.used_names.keys() - declared_names:
            if name in mentioned_names or scope is self._owner:
                reason = f"{name} is shared by the called functions, but not declared here."
                raise scope.create_error(reason, block.statements[0].offset)
        for node in ir.walk(block.statements) if scope is not self._owner else ():
            if _may_clear(node, self._owner):
                raise scope.create_error("A shared variable may be cleared.", node.offset)

    def _may_change_after(
        self, scope: _Scope, handle: ir.Node, callee: _Scope, parents: dict[ir.Node, ir.Node]
    ) -> bool:
        """Return whether a variable of `callee` may change after `handle` is created."""
        if (
            ir.get_builtin_name(parents[handle])
            and ir.get_effects(parents[handle]) & Effect.CALLS_FUNCTIONS
        ):
            return False
        if scope is not self._owner:
            return not self._owner.assigned_names.isdisjoint(callee.used_names)
        root = handle
        while root in parents:
            root = parents[root]
        changes = [x for x, name in scope.iterate_assignments() if name in callee.used_names]
        changes += [x for x, other in self._iterate_references(scope) if other.assigned_names]
        return any(x.offset >= root.offset for x in changes)

    def _receive_results(
        self, scope: _Scope, call: ir.Call, callee: _Scope, statement: ir.Node
    ) -> ir.Statement:
        """Return `statement`, whose value is `call`, with a target for each assigned variable."""
        assert callee.function is not None
        names = [x for x in callee.used_names if x in callee.assigned_names]
        targets: list[ir.Target | None] | None = None
        match statement:
            case ir.Evaluate(echo=False, sets_ans=False):
                targets = []
            case ir.Assign(echo=False) if statement.value is call:
                targets = [statement.target]
            case ir.AssignResults(echo=False, has_list_target=False) if statement.value is call:
                targets = [*statement.targets]
        if targets is None or any(getattr(x, "name", None) in names for x in ir.walk(targets)):
            reason = (
                f"{callee.function.name} assigns the shared variable {names[0]} in an expression."
            )
            raise scope.create_error(reason, call.offset)
        targets += [None] * (len(callee.function.outputs) - len(targets))
        variables = [ir.Variable(statement.offset, x) for x in names]
        result: ir.Statement = ir.AssignResults(
            statement.offset, [*targets, *variables], call, False
        )
        if not targets and len(variables) == 1:
            result = ir.Assign(statement.offset, variables[0], call, False)
        result.assigned = vars(statement)["assigned"]
        return result

    def _rewrite_references(self, scope: _Scope) -> None:
        parents = find_parents(scope.block.statements)
        replacements: dict[ir.Node, ir.Node] = {}
        for node, callee in self._iterate_references(scope):
            function, offset = callee.function, node.offset
            assert function is not None
            call, lambdas = (
                node,
                [x for x in _list_ancestors(node, parents) if isinstance(x, ir.Lambda)],
            )
            if isinstance(node, ir.FunctionHandle):
                names = [x if x != "~" else f"unused{k}" for k, x in enumerate(function.parameters)]
                call = ir.Call(offset, node.callee, [ir.Variable(offset, x) for x in names])
                replacements[node] = ir.Lambda(offset, names, {}, call, function.name)
                lambdas.insert(0, replacements[node])  # type: ignore[arg-type]
                parents[lambdas[0]] = parents[node]
            assert isinstance(call, ir.Call)
            if len(call.arguments) != len(function.parameters) or not _has_fixed_signature(
                function
            ):
                reason = f"{function.name} has both shared variables and optional arguments."
                raise scope.create_error(reason, offset)
            variables = {x: ir.Variable(offset, x) for x in callee.used_names}
            call.arguments += variables.values()
            for anonymous in lambdas:
                is_shadowed = not variables.keys().isdisjoint(anonymous.parameters)
                if (
                    is_shadowed
                    or callee.assigned_names
                    or self._may_change_after(scope, anonymous, callee, parents)
                ):
                    reason = f"A handle of {function.name} outlives a shared value."
                    raise scope.create_error(reason, offset)
                anonymous.captures |= {x: ir.Variable(offset, x) for x in variables}
            if callee.assigned_names:
                replacements[parents[node]] = self._receive_results(
                    scope, call, callee, parents[node]
                )
        replace_nodes(scope.block.statements, replacements)
        scope.block.statements[:] = [replacements.get(x, x) for x in scope.block.statements]  # type: ignore[misc]

    def lift(self) -> None:
        self._propagate_names()
        for scope in self._scopes:
            self._validate_scope(scope)
            self._rewrite_references(scope)
        for scope in self._scopes:
            names, old = scope.used_names, scope.block.scope
            new = replace(old, variables=old.variables | {*names}, shared=old.shared - {*names})
            if scope.function and scope is not self._owner:
                scope.function.parameters = [*scope.function.parameters, *names]
                outputs = [x for x in names if x in scope.assigned_names]
                scope.function.outputs = [*scope.function.outputs, *outputs]
                new = replace(
                    new, inherited=old.inherited | {*names}, outputs=old.outputs | {*outputs}
                )
            scope.block.scope = new


def _list_ancestors(node: ir.Node, parents: dict[ir.Node, ir.Node]) -> list[ir.Node]:
    return [parents[node], *_list_ancestors(parents[node], parents)] if node in parents else []


def _has_fixed_signature(function: ir.Function) -> bool:
    names = {*function.parameters, *function.outputs}
    return not function.implicit_parameters and names.isdisjoint({"varargin", "varargout"})


def _may_clear(call: ir.Node, scope: _Scope) -> bool:
    """Return whether `call` may clear a shared variable of `scope`."""
    if not (isinstance(call, ir.Call) and ir.get_effects(call) & Effect.CLEARS_VARIABLES):
        return False
    return bool(match_cleared_names(get_literal_words(call), scope.used_names)[0])


def _remove_declarations(scope: _Scope, is_owner: bool) -> None:
    """Record the ``global`` declarations of `scope`, and replace them by initializations."""
    statements: list[ir.Statement] = []
    for statement in scope.block.statements:
        if not (isinstance(statement, ir.Declare) and statement.keyword == "global"):
            if any(_may_clear(x, scope) for x in ir.walk(statement)):
                raise scope.create_error("A global variable may be cleared.", statement.offset)
            statements.append(statement)
            continue
        local_names = {*statement.assigned.possible, *scope.block.scope.outputs}
        for name in (x for x in statement.names if x not in scope.used_names):
            calls = (getattr(x, "callee", None) for x in ir.walk(statements))
            if name in local_names or is_owner and any(_may_declare(x, name) for x in calls):
                reason = f"{name} is used before it is declared global, or is also a result."
                raise scope.create_error(reason, statement.offset)
            scope.used_names[name] = None
            if is_owner:
                statements.append(_create_initialization(name, statement))
    scope.block.statements[:] = statements


def _may_declare(callee: ir.Callee | None, name: str, depth: int = 0) -> bool:
    """Return whether a call of `callee` may use the global variable `name`."""
    if not isinstance(callee, ir.UserFunction):
        return False
    block = callee.get_function().block
    calls = (getattr(x, "callee", None) for x in ir.walk(block.statements))
    return (
        depth > 2
        or name in block.scope.shared
        or any(_may_declare(x, name, depth + 1) for x in calls)
    )


def _calls_user_code(statement: ir.Statement) -> bool:
    callees = (getattr(x, "callee", None) for x in ir.walk(statement))
    return any(isinstance(getattr(x, "function", x), ir.UserFunction) for x in callees)


def _convert_persistent_variables(owner: _Scope, scopes: list[_Scope]) -> None:
    """Redeclare as global, in `owner` too, each persistent variable whose name is unique."""
    statements = owner.block.statements
    first_call = next(filter(_calls_user_code, statements), None)
    blocks = [x.block.statements for x in scopes if x is not owner]
    if not first_call or any(
        ir.get_effects(x) & Effect.CLEARS_VARIABLES and _may_clear_functions(x, scopes)
        for x in ir.walk([statements[statements.index(first_call) :], *blocks])
    ):
        return
    for scope in (x for x in scopes if x is not owner):
        others = [x.block.scope for x in scopes if x is not scope]
        taken_names = {name for x in others for name in x.variables | x.mentioned}
        for node in (x for x in scope.block.statements if isinstance(x, ir.Declare)):
            if node.keyword == "persistent" and not taken_names & {*node.names}:
                node.keyword = "global"
                declaration = ir.Declare(first_call.offset, "global", node.names)
                declaration.assigned = first_call.assigned
                statements.insert(statements.index(first_call), declaration)


def _may_clear_functions(call: ir.Node, scopes: list[_Scope]) -> bool:
    """Return whether `call` may reset persistent variables, as ``clear all`` does."""
    words = get_literal_words(call) if isinstance(call, ir.Call) else None
    variables = {name for x in scopes for name in x.block.scope.variables}
    return not words or not variables.issuperset(words)


def _lift_nested_functions(module: ir.Module, parent: ir.Function) -> None:
    owner = _Scope(module, parent.block, parent)
    scopes = [owner, *(_Scope(module, x.block, x) for x in parent.nested)]
    declares = any(isinstance(x, ir.Declare) for s in scopes for x in ir.walk(s.block.statements))
    if declares or any(x.nested for x in parent.nested) or not parent.block.statements:
        return
    names = sorted(parent.nested_variables)
    owner.used_names = dict.fromkeys(names)
    for scope, function in zip(scopes[1:], parent.nested, strict=True):
        mentioned_names = function.outer_variables & function.block.scope.mentioned
        scope.used_names = dict.fromkeys(x for x in names if x in mentioned_names)
    if any(_may_clear(x, owner) for x in ir.walk(parent.block.statements)):
        return
    _Lifter(owner, scopes).lift()
    statements = parent.block.statements
    index = next((k for k, x in enumerate(statements) if not isinstance(x, ir.Comment)), 0)
    local_names = (x for x in names if x not in parent.parameters)
    statements[index:index] = [_create_initialization(x, statements[index]) for x in local_names]
    for function in parent.nested:
        function.block.scope = replace(function.block.scope, shared=frozenset())
    position = module.functions.index(parent) + 1
    module.functions[position:position], parent.nested = parent.nested, []


def lift_shared_variables(modules: list[ir.Module]) -> None:
    """Rewrite `modules` in place, so that no function shares a variable with another."""
    for module in modules:
        for function in [x for x in module.functions if x.nested]:
            _lift_nested_functions(module, function)
    main = modules[0]
    scopes = [_Scope(main, main.script, None)] if main.file.is_script else []
    scopes += [_Scope(module, x.block, x) for module in modules for x in module.functions]
    _convert_persistent_variables(scopes[0], scopes)
    for scope in scopes:
        _remove_declarations(scope, is_owner=scope is scopes[0])
    if any(scope.used_names for scope in scopes):
        _Lifter(scopes[0], scopes).lift()
