"""Translation of IR statements to lines of Python."""

from typing import NamedTuple

from nnclone.mscript.boxed.workspace import to_python_name

from ...analysis import ir
from ...analysis.definite_assignment import AssignmentState
from ...analysis.resolver import is_list_syntax
from ...analysis.type_table import TypeTable
from ...signatures.index import has_effect
from ...signatures.traits import CREATES_VARIABLES, Effect
from ...typesystem.partitions import is_partition
from ...typesystem.types import NETWORK
from ..source_text import format_comment
from .code import Code
from .expressions import ExpressionEmitter, is_call_syntax, returns_boxed
from .names import ModuleNames
from .storage import Storage

INDENT = "    "
# Every network has these, so an assignment below them never has to create a field.
NETWORK_PROPERTIES = frozenset(
    {"trainparam", "divideparam", "adaptparam", "performparam", "layers", "inputs", "outputs"}
    | {"input", "output", "biases", "inputweights", "layerweights", "iw", "lw", "b"}
)


class Line(NamedTuple):
    text: str  # may span several lines
    offset: int  # of the MATLAB statement
    section: ir.Section | None = None


def get_steps(target: ir.Expression) -> list[ir.Subscript | ir.Field]:
    """Return the subscripts and fields of `target`, from its variable outward."""
    return [*get_steps(target.base), target] if isinstance(target, ir.Subscript | ir.Field) else []


def has_code(statements: list[ir.Statement]) -> bool:
    return not all(isinstance(x, ir.Comment | ir.Section) for x in statements)


class StatementEmitter(ExpressionEmitter):
    """A code generator that writes the statements of one script or function to `lines`."""

    def __init__(
        self, names: ModuleNames, types: TypeTable, block: ir.Block, function: ir.Function | None
    ) -> None:
        has_parameters = function is not None and bool(
            function.parameters or function.outer_variables
        )
        super().__init__(names, types, block, Storage(block, has_parameters))
        self.function = function
        self.lines: list[Line] = []
        self.offset = function.offset if function else 0
        self.unset_outputs: dict[str, None] = {}  # those that some ``return`` may find unset
        self._depth = self._top_depth = 1 if function else 0
        self._top_statement: ir.Statement | None = None
        self._top_line_index = 0
        self._initialized_names: set[str] = set()  # within the top-level statement

    def write(self, text: str) -> None:
        indent = INDENT * self._depth
        self.lines.append(Line(indent + text.replace("\n", "\n" + indent), self.offset))

    def write_block(self, statements: list[ir.Statement], *opening_lines: str) -> None:
        self._depth += 1
        for text in opening_lines:
            self.write(text)
        self.write_statements(statements)
        if not opening_lines and not has_code(statements):
            self.write("pass")
        self._depth -= 1

    def write_statements(self, statements: list[ir.Statement]) -> None:
        for statement in statements:
            self.offset = statement.offset
            if self._depth == self._top_depth:
                self._top_statement, self._top_line_index = statement, len(self.lines)
                self._initialized_names = set()
            self.write_statement(statement)

    def write_statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Assign(target=ir.Variable(name=name)):
                value = self._emit_stored_value(name, node.value)
                self.write(f"{self._emit_target(node.target)} = {value}")
            case ir.Assign():
                self.write_part_assignment(node)
            case ir.Comment():
                self._write_comment(node)
            case ir.Evaluate():
                self._write_evaluation(node)
            case ir.AssignResults():
                self._write_results(node)
            case ir.Delete():
                self.write(f"del {self._emit_target(node.target)}")
            case ir.If() | ir.Switch():
                self._write_branches(node)
            case ir.For():
                self._write_for(node)
            case ir.While():
                self.write(f"while {self.emit_condition(node.test).text}:")
                self.write_block(node.body)
            case ir.Try():
                self._write_try(node)
            case ir.Break():
                self.write("break")
            case ir.Continue():
                self.write("continue")
            case ir.Return():
                self.write_return(node.assigned)
            case ir.Declare():
                self._write_declaration(node)
            case ir.RunScript():
                run = self.names.import_function("run")
                self.write(f"{run}({node.file.name!r}, workspace={self.namespace})")
            case ir.Section():
                self.write(format_comment(node.title if self._depth else f"%% {node.title}"))
                if not self._depth:
                    self.lines[-1] = self.lines[-1]._replace(section=node)
        if isinstance(node, ir.Assign | ir.AssignResults | ir.Delete) and node.echo:
            for target in ir.get_targets(node):
                name = ir.get_target_name(target)
                self.write(self._emit_echo(name, self.format_variable(name)))

    def write_part_assignment(self, node: ir.Assign) -> None:
        """Write `node`, an assignment to an element, a field or the content of a cell."""
        value = self.emit_argument(node.value)
        self.write(f"{self._emit_target(node.target)} = {value}")

    def _emit_echo(self, name: str, value: str) -> str:
        return self.call_runtime("echo", f"{to_python_name(name)}={value}").text

    def _write_comment(self, node: ir.Comment) -> None:
        previous = self.lines[-1] if self.lines else Line("", 0)
        if node.text is None:
            if previous.text:
                self.lines.append(Line("", node.offset))
        elif node.is_trailing and previous.text:
            self.lines[-1] = previous._replace(text=f"{previous.text}  {format_comment(node.text)}")
        else:
            self.write(format_comment(node.text))

    def _write_evaluation(self, node: ir.Evaluate) -> None:
        value = node.value
        is_selection = isinstance(value, ir.Subscript) and any(
            isinstance(x, ir.Colon | ir.End) for x in value.arguments
        )
        if is_call_syntax(value) and not is_selection:
            text = self.emit_results(value, 0).text
        elif self._may_be_method(value):
            text = self.call_runtime(
                "invoke", self.emit_value(value).text
            ).text  # it may be a method
        else:
            text = self.emit_value(value).text
        if node.sets_ans:
            text = self.call_runtime("answer", self.namespace, text).text
        name = value.name if isinstance(value, ir.Variable) else "ans"
        self.write(self._emit_echo(name, text) if node.echo else text)

    def _initialize_variable(self, name: str) -> None:
        """Initialize the variable `name` for an indexed assignment, before any enclosing loop."""
        statement = self._top_statement
        if name in self._initialized_names or statement is None:
            return
        changes = CREATES_VARIABLES | Effect.CLEARS_VARIABLES
        can_hoist = not any(ir.get_effects(x) & changes for x in ir.walk(statement))
        is_new = (
            can_hoist
            and name not in statement.assigned.possible
            and not (self.scope.is_open or self.scope.is_written_externally)
        )
        if is_new:
            value = self.call_runtime("cells" if name == "varargout" else "array")
        else:
            value = self.call_runtime("existing", self.namespace, repr(name))
        text = f"{self.format_variable(name)} = {value.text}"
        if can_hoist:
            self.lines.insert(
                self._top_line_index, Line(INDENT * self._top_depth + text, self.offset)
            )
            self._top_line_index += 1
            self._initialized_names.add(name)
        else:
            self.write(text)

    def _is_network_property(
        self, root: ir.Expression, steps: list[ir.Subscript | ir.Field]
    ) -> bool:
        first, root_type = steps[0], self.types[root]
        return (
            root_type.classes == NETWORK
            and isinstance(first, ir.Field)
            and str(first.name).lower() in NETWORK_PROPERTIES
            and all(isinstance(x, ir.Field) or x.has_braces for x in steps[:-1])
            and not any(
                isinstance(y, ir.Colon | ir.Range | ir.Concatenation | ir.NumberTable)
                for x in steps
                for y in getattr(x, "arguments", ())
            )
        )

    def emit_container(self, root: ir.Variable) -> str:
        """Return the code for the variable `root` in an indexed assignment, which may create it."""
        if not root.is_definite:
            self._initialize_variable(root.name)
        return self.format_variable(root.name)

    def _emit_target(self, node: ir.Target, is_deferred: bool = False) -> str:
        """Return the code for the assignment target `node`.

        If `is_deferred` is true, the code creates a target object that is assigned later.
        """
        root, steps = ir.get_root(node), get_steps(node)
        assert isinstance(root, ir.Variable)
        if not steps and not is_deferred:
            text = self.format_variable(root.name)
            return f"{text}[...]" if root.name in self.scope.shared and root.is_definite else text
        text = self.emit_container(root)
        if is_deferred or (len(steps) > 1 and not self._is_network_property(root, steps)):
            text = self.call_runtime("into", text).text
        for step in steps:
            text = self.emit_part(text, step)
        return text

    def _may_be_method(self, node: ir.Expression) -> bool:
        """Return whether `node` is a field that may be a method or a comma-separated list."""
        return isinstance(node, ir.Field) and (
            not self.types.is_single_value(node) or is_partition(self.types[node.base])
        )

    def _emit_stored_value(self, name: str, node: ir.Expression) -> str:
        """Return the value for ``name = node``, copied if either side changes in place later."""
        code, mutated = self.emit_operand(node), self.storage.mutated
        is_part = isinstance(node, ir.Field) or (isinstance(node, ir.Subscript) and node.has_braces)
        # Of ``c{:}``, or of ``s.name`` for a struct array, an assignment takes the first value.
        # Copying also calls ``x.method`` now, not when the variable is read.
        may_be_list = is_list_syntax(node) or self._may_be_method(node)
        is_alias = isinstance(node, ir.Variable) and (node.name in mutated or name in mutated)
        if may_be_list or is_alias or (is_part and name in mutated):
            return self.call_runtime("copy", code.text).text
        if name in self.storage.boxed and not code.is_boxed:
            return self.call_runtime("array", code.text).text
        return code.to_float_literal().text

    def _emit_result_tuple(self, node: ir.Expression, count: int | str) -> str:
        if is_call_syntax(node):
            return self.emit_results(node, count).text
        return self.call_runtime("take", str(count), self.emit_value(node).text).text

    def _write_results(self, node: ir.AssignResults) -> None:
        if node.has_list_target:
            results = self._emit_result_tuple(node.value, "nargout")
            targets = [
                self._emit_target(x, is_deferred=True)
                if x
                else self.call_runtime("into", self.call_runtime("array").text).text
                for x in node.targets
            ]
            self.write(
                self.call_runtime(
                    "assign_each", f"[{', '.join(targets)}]", f"lambda nargout: {results}"
                ).text
            )
            return
        results = self._emit_result_tuple(node.value, len(node.targets))
        self.write(
            f"{', '.join(self._emit_target(x) if x else '_' for x in node.targets)} = {results}"
        )
        callee = node.value.callee if isinstance(node.value, ir.Call) else None
        if callee and not isinstance(callee, ir.UserFunction) and not returns_boxed(callee):
            for target in node.targets:
                if (
                    isinstance(target, ir.Variable)
                    and target.name in self.storage.boxed - self.scope.shared
                ):
                    text = self.format_variable(target.name)
                    self.write(f"{text} = {self.call_runtime('array', text).text}")

    def _write_branches(self, node: ir.If | ir.Switch) -> None:
        subject = self.emit_value(node.subject).text if isinstance(node, ir.Switch) else ""
        if subject and not subject.isidentifier():
            self.write(f"_subject = {subject}")
            subject = "_subject"
        for index, branch in enumerate(node.branches):
            self.offset = branch.offset
            if branch.test is None:
                self.write("else:" if index else "if True:")
            else:
                test = (
                    self.call_runtime("matches", subject, self.emit_argument(branch.test))
                    if subject
                    else self.emit_condition(branch.test)
                )
                self.write(f"{'elif' if index else 'if'} {test.text}:")
            self.write_block(branch.body)

    def emit_loop_values(self, node: ir.For) -> Code:
        if isinstance(node.values, ir.Range):
            return self.call_runtime("span", *map(self.emit_argument, node.values.limits))
        return self.emit_boxed(node.values)

    def _write_for(self, node: ir.For) -> None:
        name, target = node.variable.name, self._emit_target(node.variable)
        values = self.emit_loop_values(node)
        is_in_range = any(
            isinstance(x, ir.Variable) and x.name == name for x in ir.walk(node.values)
        )
        if (
            self.types[node.values].may_be_empty
            and name not in self.storage.unobserved_loop_variables
            and not is_in_range
        ):
            self.write(f"{target} = {self.call_runtime('matrix').text}  # if the loop does not run")
        self.write(f"for {target} in {values.text}:")
        needs_box = name in self.storage.boxed and name not in self.scope.shared
        self.write_block(
            node.body,
            *([f"{target} = {self.call_runtime('array', target).text}"] if needs_box else []),
        )

    def _write_try(self, node: ir.Try) -> None:
        self.write("try:")
        self.write_block(node.body)
        self.write("except Exception:")
        opening_lines = []
        if node.variable:
            opening_lines = [
                f"{self._emit_target(node.variable)} = {self.call_runtime('caught').text}"
            ]
        elif any(
            has_effect(name, Effect.READS_LAST_ERROR) for name in self.names.module.mentioned_names
        ):
            opening_lines = [self.call_runtime("caught").text]
        self.write_block(node.handler, *opening_lines)

    def write_return(self, assigned: AssignmentState) -> None:
        if self.function is None:
            self.write(self.call_runtime("stop").text)
            return
        names = self.function.outputs
        self.unset_outputs |= dict.fromkeys(name for name in names if name not in assigned.definite)
        outputs = [self.format_variable(x) + (".at[:]" if x == "varargout" else "") for x in names]
        self.write(f"return {', '.join(outputs)}".rstrip())

    def _write_declaration(self, node: ir.Declare) -> None:
        for name in node.names:
            if self.function and node.keyword == "persistent":
                value = self.call_runtime(
                    "persistent", self.names.get_definition_name(self.function), repr(name)
                )
            else:
                value = self.call_runtime("global_", repr(name))
            self.write(f"{self.format_variable(name)} = {value.text}")
