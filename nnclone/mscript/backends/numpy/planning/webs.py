"""Def-use webs: the assignments and reads of a variable that must share one representation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ....analysis import ir
from ....analysis.scope import match_cleared_names
from ....analysis.type_table import TypeTable
from ....signatures.traits import Effect
from ..code import DType, Form, Unsupported
from ..names import to_identifier

MAX_LOOP_DEPTH = 12  # each level doubles the time of the analysis


@dataclass(eq=False)
class Web:
    name: str
    definitions: list[ir.Statement] = field(default_factory=list)  # of the whole variable
    mutations: list[tuple[ir.Statement, ir.Target]] = field(default_factory=list)  # of a part
    reads: list[ir.Variable] = field(default_factory=list)
    # Where a variable that is created by assigning to a part starts out unset; None is the entry.
    resets: list[ir.Statement | None] = field(default_factory=list)
    is_parameter: bool = False
    is_output: bool = False
    may_be_unset: bool = False  # at one of its reads
    # The representation, which repeated emission widens until it is stable.
    form: Form | None = None
    dtype: DType = DType.NONE
    is_numpy: bool = True
    is_zero_based: bool = False  # Python holds MATLAB's value less 1
    is_count: bool = False  # a whole number, converted to int where it is assigned
    prefers_vector: bool = False
    keeps_matrix: bool = False  # it is 2-D even if it is a vector
    is_struct_array: bool = False  # a vector of structs, whose elements are accessed
    is_shape: bool = False  # a result of ``size`` that can stay a tuple
    is_subscripted: bool = False
    is_signal: bool = False  # the toolbox receives it as a cell of numbers
    is_compounded: bool = False  # a loop multiplies it, so an int would outgrow a double
    starts_empty: bool = False  # it is assigned ``[]``, or created by assigning to a part
    sources: frozenset[Web] = frozenset()  # the other webs whose memory it may be assigned
    is_shared: bool = False  # another variable may hold its memory
    is_single_artist: bool = False  # it holds a matplotlib artist, and not a list of them

    @property
    def may_alias(self) -> bool:
        return bool(self.sources)

    @property
    def identifier(self) -> str:
        return to_identifier(self.name)

    @property
    def is_assigned(self) -> bool:
        return bool(self.definitions or self.mutations or self.is_parameter)

    @property
    def is_unused(self) -> bool:
        return not (self.reads or self.mutations or self.is_output)


type Key = tuple[Any, str, bool]  # a statement or None, a name, and whether it is left unset
type State = dict[str, frozenset[Key]]


def _merge_states(states: Iterable[State | None]) -> State | None:
    reachable = [state for state in states if state is not None]
    if not reachable:
        return None
    return {name: frozenset().union(*(x[name] for x in reachable)) for name in reachable[0]}


class WebAnalysis:
    """Finds the webs of one script or function, from the definitions that reach each read."""

    def __init__(
        self,
        block: ir.Block,
        function: ir.Function | None,
        list_loaded_names: Callable[[ir.Statement], Iterable[str]],
        types: TypeTable,
    ) -> None:
        self._list_loaded_names, self._types = list_loaded_names, types
        self._parents: dict[Key, Key] = {}
        self._reads: dict[ir.Variable, frozenset[Key]] = {}
        self._definitions: dict[Key, None] = {}
        self._mutations: dict[tuple[ir.Statement, ir.Target], frozenset[Key]] = {}
        self._jumps: list[tuple[list[State], list[State]]] = []  # breaks and continues
        self._returns: list[State] = []
        self._states: dict[ir.Statement, State] = {}
        self._webs: dict[Key, Web] = {}
        parameters = [*function.parameters, *function.implicit_parameters] if function else []
        outputs = function.outputs if function else []
        nodes = list(ir.walk(block.statements))
        names = {x.name for x in nodes if isinstance(x, ir.Variable)} | {*parameters, *outputs}
        names.update(*(list_loaded_names(x) for x in nodes if isinstance(x, ir.Evaluate)))
        entry = {name: frozenset({(None, name, name not in parameters)}) for name in names}
        final = _merge_states([self._visit_block(block.statements, entry), *self._returns]) or entry
        for name in outputs:
            self._unite(final[name])
        self._unite_initialized_variables()
        self._collect_webs()
        self.parameters = {name: self._get_web((None, name, False)) for name in parameters}
        self.final = {name: web for name in sorted(names) if (web := self._find_web(final[name]))}
        # In a script, several webs of one name may reach the end.
        self.final_webs = {
            self._get_web(key) for keys in final.values() for key in keys if not key[2]
        }
        for web in self.parameters.values():
            web.is_parameter = True
        for name in outputs:
            web = self.final.setdefault(name, self._get_web((None, name, True)))
            web.is_output = True
            web.may_be_unset |= any(key[2] for key in final[name])

    @property
    def webs(self) -> list[Web]:
        return list(self._webs.values())

    def get_defined(self, statement: ir.Statement, name: str) -> Web:
        """Return the web that `statement` assigns to, in whole or in part."""
        return self._get_web((statement, name, False))

    def find_read(self, node: ir.Variable) -> Web | None:
        return self._find_web(self._reads.get(node, ()))

    def list_reaching(self, statement: ir.Statement, name: str) -> list[ir.Statement | None]:
        """Return the assignments to `name` whose value may be current before `statement`."""
        return [key[0] for key in self._states[statement].get(name, ()) if not key[2]]

    def list_definitions(self, node: ir.Variable) -> list[ir.Statement | None]:
        return [key[0] for key in self._reads.get(node, ()) if not key[2]]

    def may_be_unset(self, node: ir.Variable) -> bool:
        return any(key[2] for key in self._reads.get(node, ()))

    def is_reachable(self, statement: ir.Statement) -> bool:
        return statement in self._states

    def _find_root(self, key: Key) -> Key:
        while (parent := self._parents.setdefault(key, key)) != key:
            self._parents[key] = key = self._parents[parent]
        return key

    def _unite(self, keys: Iterable[Key]) -> None:
        roots = [self._find_root(key) for key in keys if not key[2]]
        for root in roots[1:]:
            self._parents[root] = roots[0]

    def _get_web(self, key: Key) -> Web:
        return self._webs.setdefault(self._find_root(key), Web(key[1]))

    def _find_web(self, keys: Iterable[Key]) -> Web | None:
        return next((self._get_web(key) for key in keys if not key[2]), None)

    def _unite_initialized_variables(self) -> None:
        """Merge each web that needs an inserted initialization with the variable's earlier webs.

        Otherwise the initialization could overwrite a value that another web still holds.
        """
        for (statement, target), keys in self._mutations.items():
            name = ir.get_target_name(target)
            for reset, _, is_unset in keys:
                if is_unset:
                    start = reset.offset if reset else -1
                    earlier = (
                        key
                        for key in self._definitions
                        if key[1] == name and start < key[0].offset < statement.offset
                    )
                    self._unite([(statement, name, False), *earlier])

    def _collect_webs(self) -> None:
        for key in self._definitions:
            self._get_web(key).definitions.append(key[0])
        for (statement, target), keys in self._mutations.items():
            web = self.get_defined(statement, ir.get_target_name(target))
            web.mutations.append((statement, target))
            web.resets += [key[0] for key in keys if key[2] and key[0] not in web.resets]
        for node, keys in self._reads.items():
            if read := self._find_web(keys):
                read.reads.append(node)
                read.may_be_unset |= any(key[2] for key in keys)

    def _visit_reads(self, root: Any, state: State, excluded_names: Iterable[ir.Node] = ()) -> None:
        nodes, skipped = list(ir.walk(root)), set(excluded_names)
        for function in (x for x in nodes if isinstance(x, ir.Lambda)):
            body = (x for x in ir.walk(function.body) if isinstance(x, ir.Variable))
            skipped.update(x for x in body if x.name in function.parameters)
        for node in nodes:
            if isinstance(node, ir.Variable) and node not in skipped:
                self._reads[node] = self._reads.get(node, frozenset()) | state[node.name]
                self._unite(self._reads[node])

    def _define(self, statement: ir.Statement, name: str, state: State) -> None:
        self._definitions[statement, name, False] = None
        state[name] = frozenset({(statement, name, False)})

    def _visit_target(self, statement: ir.Statement, target: ir.Target, state: State) -> None:
        name, root = ir.get_target_name(target), ir.get_root(target)
        if target is root:
            self._define(statement, name, state)
            return
        self._visit_reads(target, state, [root])
        previous = self._mutations.get((statement, target), frozenset()) | state[name]
        self._mutations[statement, target] = previous
        state[name] = frozenset({(statement, name, False)})
        self._unite(previous | state[name])

    def _visit_block(self, statements: list[ir.Statement], entry: State | None) -> State | None:
        state = None if entry is None else dict(entry)
        for statement in statements:
            if state is not None and not isinstance(statement, ir.Comment | ir.Section):
                self._states[statement] = dict(state)
                state = self._visit_statement(statement, state)
        return state

    def _visit_statement(self, node: ir.Statement, state: State) -> State | None:
        match node:
            case ir.Assign() | ir.AssignResults() | ir.Delete():
                self._visit_reads(getattr(node, "value", None), state)
                for target in ir.get_targets(node):
                    self._visit_target(node, target, state)
            case ir.Evaluate():
                self._visit_evaluation(node, state)
            case ir.If() | ir.Switch():
                self._visit_reads([getattr(node, "subject", None)], state)
                self._visit_reads([branch.test for branch in node.branches], state)
                exits = [self._visit_block(branch.body, state) for branch in node.branches]
                is_exhaustive = any(branch.test is None for branch in node.branches)
                return _merge_states(exits if is_exhaustive else [*exits, state])
            case ir.For() | ir.While():
                return self._visit_loop(node, state)
            case ir.Try():
                finished = self._visit_block(node.body, state)
                inner = [self._states.get(x) for x in ir.walk(node.body)]  # type: ignore[call-overload]
                failed = _merge_states([state, finished, *inner])
                return _merge_states([finished, self._visit_block(node.handler, failed)])
            case ir.Break() | ir.Continue():
                self._jumps[-1][isinstance(node, ir.Continue)].append(state)
                return None
            case ir.Return():
                self._returns.append(state)
                return None
        return state

    def _visit_evaluation(self, node: ir.Evaluate, state: State) -> None:
        self._visit_reads(node.value, state)
        for name in [*self._list_loaded_names(node), *(["ans"] if node.sets_ans else [])]:
            self._define(node, name, state)
        if ir.get_effects(node.value) & Effect.CLEARS_VARIABLES:
            for name in match_cleared_names(get_literal_words(node.value), state)[0]:
                state[name] = frozenset({(node, name, True)})

    def _visit_loop(self, node: ir.For | ir.While, entry: State) -> State | None:
        if len(self._jumps) >= MAX_LOOP_DEPTH:
            raise Unsupported(f"Loops are nested more than {MAX_LOOP_DEPTH} deep.")
        if isinstance(node, ir.For):
            self._visit_reads(node.values, entry)
            self._define(node, node.variable.name, entry)  # an empty range assigns it too
        self._jumps.append(([], []))
        head = entry
        for _ in range(2):
            start = dict(head)
            if isinstance(node, ir.For):
                self._define(node, node.variable.name, start)
            else:
                self._visit_reads(node.test, start)
            end = self._visit_block(node.body, start)
            head = _merge_states([head, end, *self._jumps[-1][1]]) or head
        breaks, continues = self._jumps.pop()
        always_runs = isinstance(node, ir.For) and not self._types[node.values].may_be_empty
        return _merge_states([end, *continues, *breaks] if always_runs else [head, *breaks])


def get_literal_words(call: ir.Expression) -> list[str] | None:
    """Return the arguments of `call`, such as ``clear a b``, if all are text literals."""
    arguments = call.arguments if isinstance(call, ir.Call) else []
    words = [x.value for x in arguments if isinstance(x, ir.Text)]
    return words if len(words) == len(arguments) else None
