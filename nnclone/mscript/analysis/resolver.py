"""Lowering of a parsed file to the IR."""

from collections.abc import Set

from ..semantics.session import get_session
from ..signatures.index import has_effect
from ..signatures.traits import Effect
from ..syntax import nodes
from . import ir
from .definite_assignment import AssignmentState, DefiniteAssignment
from .expression_resolver import ExpressionResolver
from .project import SourceFile
from .scope import Scope, create_scope, find_mentioned_names, find_shared_names, split_call
from .symbols import SymbolTable

_IMPLICIT_PARAMETERS = {"nargin": Effect.READS_NARGIN, "nargout": Effect.READS_NARGOUT}


def is_list_syntax(node: ir.Expression | None) -> bool:
    """Return whether `node` has the syntax of a comma-separated list, such as ``c{:}``."""
    several = ir.Colon | ir.Range | ir.Concatenation | ir.NumberTable
    return (
        isinstance(node, ir.Subscript)
        and node.has_braces
        and any(isinstance(x, several) for x in node.arguments)
    )


class _StatementResolver(ExpressionResolver):
    def __init__(
        self,
        symbols: SymbolTable,
        body: list[nodes.Node],
        scope: Scope,
        initial_variables: Set[str],
    ) -> None:
        super().__init__(symbols, scope)
        self._analysis = DefiniteAssignment(body, scope, AssignmentState.create(initial_variables))
        self._loop_depth = 0
        self.block = ir.Block(self._resolve_block(body), scope, self._analysis.final_state)

    def _resolve_block(self, body: list[nodes.Node]) -> list[ir.Statement]:
        statements = []
        for node in body:
            self.state = self._analysis.states[node]
            statements.append(self._resolve_statement(node))
            statements[-1].assigned = self._analysis.states[node]
        return statements

    def _resolve_loop_body(self, body: list[nodes.Node]) -> list[ir.Statement]:
        self._loop_depth += 1
        statements = self._resolve_block(body)
        self._loop_depth -= 1
        return statements

    def _resolve_target(self, node: nodes.Node) -> ir.Target:
        name = split_call(nodes.get_root(node))[0]
        is_definite = name in self.state.definite
        self.state = self.state.assign([name])  # its own subscripts may mention it
        target = self.resolve(node)
        root = ir.get_root(target)
        assert isinstance(root, ir.Variable) and isinstance(
            target, ir.Variable | ir.Subscript | ir.Field
        )
        root.is_definite = is_definite
        return target

    def _resolve_loop_variable(self, node: nodes.Name) -> ir.Variable:
        return ir.Variable(node.offset, node.name, node.name in self.state.definite)

    def _resolve_assignment(self, node: nodes.Assign) -> ir.Statement:
        value = self.resolve(node.value)
        targets = [self._resolve_target(target) if target else None for target in node.targets]
        first = targets[0]
        has_list_target = node.is_bracketed and (
            any(map(is_list_syntax, targets)) or (len(targets) == 1 and isinstance(first, ir.Field))
        )
        if has_list_target or len(targets) > 1 or first is None:
            return ir.AssignResults(node.offset, targets, value, node.echo, has_list_target)
        if (
            isinstance(first, ir.Subscript)
            and not first.has_braces
            and isinstance(value, ir.Concatenation)
            and not value.rows
        ):
            return ir.Delete(node.offset, first, node.echo)
        return ir.Assign(node.offset, first, value, node.echo)

    def _resolve_evaluation(self, node: nodes.Evaluate) -> ir.Statement:
        name, arguments = split_call(node.value)
        if (
            name
            and not arguments
            and name not in self.state.possible
            and (file := self.symbols.find_script(name))
        ):
            inherited = self.symbols.dependencies.get(file, frozenset())
            self.symbols.dependencies[file] = inherited.union(self.state.possible)
            return ir.RunScript(node.offset, file)
        value = self.resolve(node.value)
        if (
            isinstance(value, ir.Call)
            and name not in self.state.possible
            and not ir.get_default_result_count(value.callee)
        ):
            return ir.Evaluate(node.offset, value, echo=False)
        sets_ans = "ans" in self.scope.mentioned and not isinstance(value, ir.Variable)
        return ir.Evaluate(node.offset, value, node.echo, sets_ans)

    def _resolve_branches(self, node: nodes.If | nodes.Switch) -> list[ir.Branch]:
        resolve_test = self.resolve_condition if isinstance(node, nodes.If) else self.resolve
        branches = []
        for branch in node.branches:
            self.state = self._analysis.states[node]
            test = resolve_test(branch.test) if branch.test else None
            branches.append(ir.Branch(branch.offset, test, self._resolve_block(branch.body)))
        return branches

    def _resolve_statement(self, node: nodes.Node) -> ir.Statement:
        match node:
            case nodes.Assign():
                return self._resolve_assignment(node)
            case nodes.Comment():
                return ir.Comment(node.offset, node.text, node.is_trailing)
            case nodes.Evaluate():
                return self._resolve_evaluation(node)
            case nodes.Section():
                return ir.Section(node.offset, node.title)
            case nodes.If():
                return ir.If(node.offset, self._resolve_branches(node))
            case nodes.Switch():
                return ir.Switch(
                    node.offset, self.resolve(node.subject), self._resolve_branches(node)
                )
            case nodes.For():
                variable, values = (
                    self._resolve_loop_variable(node.variable),
                    self.resolve(node.values),
                )
                return ir.For(node.offset, variable, values, self._resolve_loop_body(node.body))
            case nodes.While():
                self.state = self._analysis.states[node.test]
                return ir.While(
                    node.offset,
                    self.resolve_condition(node.test),
                    self._resolve_loop_body(node.body),
                )
            case nodes.Try():
                error_variable = (
                    self._resolve_loop_variable(node.variable) if node.variable else None
                )
                return ir.Try(
                    node.offset,
                    self._resolve_block(node.body),
                    error_variable,
                    self._resolve_block(node.handler),
                )
            case nodes.Jump(keyword="break" | "continue") if self._loop_depth:
                return (
                    ir.Break(node.offset) if node.keyword == "break" else ir.Continue(node.offset)
                )
            case nodes.Jump():  # outside a loop, old releases let ``break`` end the file
                return ir.Return(node.offset)
            case nodes.Declare(keyword="persistent") if not self.scope.is_function:
                raise self.symbols.file.source.create_error(
                    "'persistent' belongs in a function.", node.offset
                )
            case nodes.Declare():
                return ir.Declare(node.offset, node.keyword, node.names)
        raise TypeError(f"{type(node).__name__} is not a statement.")


class _FileResolver:
    def __init__(
        self, file: SourceFile, inherited: frozenset[str] | None, loaded_functions: Set[str]
    ) -> None:
        self._symbols = symbols = SymbolTable(
            file, inherited or set(), loaded_functions, self._load_function
        )
        self._functions: dict[nodes.Function, ir.Function] = {}
        functions = [self._resolve_function(x, frozenset()) for x in file.syntax.functions]
        if not file.is_script and file.name.isidentifier() and file.name.isascii():
            functions[0].name = file.name
        scope = create_scope(
            file.syntax.body,
            inherited or set(),
            is_inherited=inherited is not None,
            is_written_externally=file.is_script and symbols.may_write_base_workspace,
        )
        self.module = ir.Module(
            file,
            _StatementResolver(symbols, file.syntax.body, scope, inherited or set()).block,
            functions,
            symbols.variable_names,
            symbols.mentioned_names,
            symbols.dependencies,
            symbols.undefined_names,
        )

    def _load_function(self, file: SourceFile, definition: nodes.Function) -> ir.Function:
        return (
            self._functions[definition]
            if file is self._symbols.file
            else resolve_file(file).functions[0]
        )

    def _resolve_function(
        self, node: nodes.Function, outer_variables: frozenset[str]
    ) -> ir.Function:
        mentioned = find_mentioned_names(node.body)
        implicit = [
            name
            for name, effect in _IMPLICIT_PARAMETERS.items()
            if name not in node.parameters and any(has_effect(x, effect) for x in mentioned)
        ]
        parameters = {*node.parameters, *implicit} - {"~"}
        outer_variables -= {*parameters, *node.outputs}
        shared = frozenset(find_shared_names(node, outer_variables)) | outer_variables
        scope = create_scope(
            node.body, parameters | shared, is_function=True, shared=shared, outputs=node.outputs
        )
        block = _StatementResolver(self._symbols, node.body, scope, parameters | shared).block
        nested = [self._resolve_function(x, shared) for x in node.nested]
        self._functions[node] = ir.Function(
            node.offset,
            node.name,
            node.parameters,
            node.outputs,
            implicit,
            shared,
            outer_variables,
            nested,
            block,
        )
        return self._functions[node]


def resolve_file(file: SourceFile) -> ir.Module:
    """Return the IR of `file`, a main script or function file, cached for the session."""
    modules = get_session().state.setdefault("resolved files", {})
    if file not in modules:
        modules[file] = _FileResolver(file, None, set()).module
    return modules[file]


def resolve_in_workspace(
    file: SourceFile, variables: frozenset[str], loaded_functions: Set[str] = frozenset()
) -> ir.Module:
    """Return the IR of `file`, a script or text that runs in a workspace with `variables`."""
    return _FileResolver(file, variables, loaded_functions).module


def resolve_program(main: SourceFile) -> list[ir.Module]:
    """Return the IR of `main`, then of every file that it depends on."""
    modules, seen = [resolve_file(main)], {main}
    for module in modules:
        for file, variables in module.dependencies.items():
            if file not in seen:
                seen.add(file)
                modules.append(
                    resolve_in_workspace(file, variables) if file.is_script else resolve_file(file)
                )
    return modules
