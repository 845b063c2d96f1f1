"""Blocks of statements: their dispatch, comments, and the echo of results."""

import re
from collections.abc import Iterable

from ....analysis import ir
from ....signatures.traits import Effect
from ....typesystem.types import UNKNOWN
from ...source_text import format_comment
from ..code import (
    Code,
    DType,
    Form,
    Unsupported,
    create_stored,
    format_call,
    format_string,
)
from ..containers import find_network, format_attribute, format_property_path
from ..context import CodeUnit, Line, Program
from ..conversion import to_stored
from ..functions.calls import prints_without_result
from ..functions.console import format_display
from ..literals import is_null_literal
from ..names import mark_matlab, mark_toolbox, to_identifier
from ..operators import (
    FUNCTION_NAMES,
    emit_condition,
)
from .branches import BranchEmitter

_GENERAL_CALLS = [mark_matlab(x) for x in (*FUNCTION_NAMES.values(), "subsref", "subsasgn")]
_MINOR_COMMANDS = ("pause", "drawnow", "grid", "hold")  # a comment describes what precedes them
_CLOCK_FUNCTIONS = ("tic", "cputime", "etime")
_PLOT_SETUP = re.compile(r"plt\.cla\(\)|(\w*_)?values\d* = ")  # a comment skips these lines


class StatementEmitter(BranchEmitter):
    def __init__(self, program: Program, unit: CodeUnit) -> None:
        super().__init__(program, unit)
        self._line_starts: dict[int, int] = {}  # for a source line, its last statement in `lines`

    def write_block(self, statements: Iterable[ir.Statement]) -> None:
        for statement in statements:
            if isinstance(statement, ir.Comment | ir.Section):
                self._write_comment(statement)
            elif self.unit.analysis.is_reachable(statement):
                self._write_located(statement)

    def write_body(self, statements: Iterable[ir.Statement]) -> None:
        start = len(self.lines)
        self.depth += 1
        self.write_block(statements)
        while len(self.lines) > start and not self.lines[-1].text:
            self.lines.pop()
        if all(not x.text or x.text.startswith("#") for x in self.lines[start:]):
            self.write("pass")
        self.depth -= 1

    def _write_comment(self, node: ir.Comment | ir.Section) -> None:
        if isinstance(node, ir.Section):
            text, title = format_comment(f"%% {node.title}"), None if self.depth else node.title
            self.lines.append(Line(text, self.depth, offset=node.offset, section=title))
        elif node.text is None:
            if self.lines and self.lines[-1].text and not self.lines[-1].text.endswith(":"):
                self.write("")
        elif text := _strip_border(node.text):
            index = self._line_starts.get(self._get_line_start(node), len(self.lines) - 1)
            is_attached = node.is_trailing and self._has_written and 0 <= index < len(self.lines)
            if is_attached and not self.lines[index].comment and self.lines[index].text:
                self.lines[index] = self.lines[index]._replace(comment=format_comment(text.strip()))
            else:
                self.lines.append(Line(format_comment(text), self.depth, offset=node.offset))
        self._has_written = False

    def _get_line_start(self, node: ir.Node) -> int:
        return self.unit.module.file.source.get_line_start(node.offset)

    def _write_located(self, statement: ir.Statement) -> None:
        outer, self.statement = self.statement, statement
        try:
            self.write_allocations(statement)
            start, self._has_written = len(self.lines), True
            previous = self.lines[-1:]
            self._write_statement(statement)
            if start and self.lines[start - 1 : start] != previous:  # it was merged into that line
                start -= 1
            self.write_conversions(statement)
        except Unsupported as error:
            error.location = error.location or self.unit.format_location(statement.offset)
            raise
        is_compound = isinstance(statement, ir.If | ir.For | ir.While | ir.Switch | ir.Try)
        if len(self.lines) > start and not is_compound:
            if any(name in line.text for line in self.lines[start:] for name in _GENERAL_CALLS):
                self.program.general_locations.append(self.unit.format_location(statement.offset))
            indices = range(start, len(self.lines))
            index = next(
                (k for k in indices if (x := self.lines[k].text) and not _PLOT_SETUP.match(x)),
                start,
            )
            line_start = self._get_line_start(statement)
            command = isinstance(statement, ir.Evaluate) and ir.get_builtin_name(statement.value)
            if line_start not in self._line_starts or command not in _MINOR_COMMANDS:
                self._line_starts[line_start] = index
        self._has_written = not is_compound and self._get_line_start(statement) in self._line_starts
        self.statement = outer

    def _write_statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Assign():
                self._write_assignment(node)
            case ir.AssignResults():
                self.assign_results(node)
            case ir.Delete():
                self.delete(node.target)
            case ir.Evaluate():
                self._write_evaluation(node)
            case ir.If():
                self._write_if(node)
            case ir.Switch():
                self._write_switch(node)
            case ir.For():
                self._write_for(node)
            case ir.While():
                is_endless = isinstance(node.test, ir.Number) and node.test.value
                self._write_loop(
                    node, f"while {'True' if is_endless else emit_condition(self, node.test)}:"
                )
            case ir.Try():
                self._write_try(node)
            case ir.Break() | ir.Continue():
                self.write("break" if isinstance(node, ir.Break) else "continue")
            case ir.Return():
                self.write_return()
            case ir.RunScript():
                raise Unsupported(f"The script {node.file.name} shares its caller's variables.")
            case ir.Declare():
                raise Unsupported(f"A {node.keyword} variable can change in any call.")
        if isinstance(node, ir.Assign) and node.echo and (text := _describe_handle(node)):
            name = format_string(ir.get_target_name(node.target))
            self.write(format_call(mark_matlab("display_handle"), format_string(text), name))
        elif isinstance(node, ir.Assign | ir.AssignResults | ir.Delete) and node.echo:
            for target in ir.get_targets(node):
                web = self.get_target_web(target)
                self.write(
                    format_display(
                        self.read_web(web, self.types.targets.get(target, UNKNOWN)), web.name
                    )
                )

    def _write_assignment(self, node: ir.Assign) -> None:
        target, value = node.target, node.value
        if not isinstance(target, ir.Variable):
            self.assign_part(target, self.emit_assigned(node))
            return
        web = self.get_target_web(target)
        if self.write_planned_assignment(node, web):
            return
        if is_null_literal(value) and isinstance(value, ir.Concatenation):
            if not (
                web.reads or web.mutations or node.echo or web in self.unit.analysis.final_webs
            ):
                return
            if web.form is Form.MATRIX and web.dtype == DType.BOOL:
                self.widen_web(web, Form.MATRIX, DType.FLOAT)  # ``[]`` is a double
            self.write(f"{web.identifier} = {self.format_empty(web)}")
        elif isinstance(value, ir.Lambda) and len(web.definitions) == 1:
            parameters, body = self.emit_lambda_parts(value)
            self.widen_web(web, Form.ANY, DType.OTHER)
            self.lines += [Line("", self.depth)] * (1 if self.depth else 2)
            self.write(f"def {web.identifier}({parameters}):")
            self.lines.append(Line(f"return {body}", self.depth + 1))
            self.lines += [Line("", self.depth)] * (1 if self.depth else 2)
        else:
            self.assign_variable(target, self.emit_assigned(node))

    def _write_evaluation(self, node: ir.Evaluate) -> None:
        value = node.value
        if node in self.program.loaded_variables:
            self._write_load(node)
            return
        if isinstance(value, ir.Call) and ir.get_effects(value) & Effect.LOADS_VARIABLES:
            raise Unsupported("The variables that load creates are not known before it runs.")
        has_result = self._has_result(value)
        is_used = has_result and (node.echo or node.sets_ans)
        is_user_call = isinstance(value, ir.Call) and isinstance(value.callee, ir.UserFunction)
        is_call = isinstance(value, ir.Call | ir.Subscript)
        network = None if is_used else find_network(self, value)
        if network and (path := format_property_path(self, value, self.emit(network).wrap())):
            self.write(f"_ = {path}")
            return
        if is_call and (not is_used or prints_without_result(value)):
            code = self.emit_results(value, [])
        else:
            code = self.emit(value)
        if node.sets_ans and prints_without_result(value):
            raise Unsupported("It is not known whether this call sets ans.")
        assert isinstance(code, Code)
        name = value.name if isinstance(value, ir.Variable) else "ans"
        if is_used and code.text and code.form is not Form.ARTISTS:
            if node.sets_ans:
                web = self.unit.analysis.get_defined(node, "ans")
                self.write(f"ans = {self.prepare_value(web, code)}")
                code = self.read_web(web, self.types[value])
            is_list = code.is_starred or (
                code.list_text and not self.program.exact_types.is_single_value(value)
            )
            if node.echo and is_list:
                self.write(f"for ans in {code.list_text or code.text.removeprefix('*')}:")
                self.lines.append(Line(format_display(Code("ans"), "ans"), self.depth + 1))
            elif node.echo:
                self.write(format_display(code, name))
        elif code.text and (
            is_user_call
            or self._try_depth  # it may be evaluated only for its error
            or self._is_timed(value)
            or not code.is_pure
            or not has_result
            or not self.types[value].is_numeric
            and isinstance(value, ir.Call)
        ):
            self.write(code.text)
        elif isinstance(value, ir.Variable | ir.Field | ir.Subscript) and not code.is_starred:
            self.write(f"_ = {code}")  # a comment may describe it

    def _has_result(self, value: ir.Expression) -> bool:
        """Return whether the expression statement `value` may have a result."""
        match value:
            case ir.Call(callee=ir.Builtin(name="rand" | "randn"), arguments=[ir.Text(), _]):
                return False  # it seeds the generator
            case ir.Call(callee=ir.UserFunction(has_outputs=True) as callee):
                function = callee.get_function()
                web = self.program.units[function].analysis.final[function.outputs[0]]
                return web.is_assigned
            case ir.Call(callee=callee):
                return bool(ir.get_default_result_count(callee))
        return True

    def _is_timed(self, value: ir.Expression) -> bool:
        """Return whether `value` may be computed only to measure its duration."""
        names = self.unit.module.mentioned_names
        return isinstance(value, ir.Call | ir.Binary) and not names.isdisjoint(_CLOCK_FUNCTIONS)

    def _write_load(self, node: ir.Evaluate) -> None:
        assert isinstance(node.value, ir.Call)
        variables = {
            name: value_type
            for name, value_type in self.program.loaded_variables[node].items()
            if not self.unit.analysis.get_defined(node, name).is_unused
        }
        arguments = [self.emit(x) for x in node.value.arguments]
        options = [x for x in arguments[1:] if (x.string or "").startswith("-")]
        source = format_call(mark_matlab("load"), *arguments[:1], *options, nargout=None)
        if len(variables) > 1:
            name = next(
                x
                for x in ("stored", "mat_file", "_stored")
                if x not in self.unit.module.variable_names
            )
            self.write(f"{name} = {source}")
            source = name
        for name, value_type in variables.items():
            # ``.T`` would read as a transpose.
            field = f'{source}["T"]' if name == "T" else format_attribute(source, name)
            text = source if node in self.program.text_loads else field
            web = self.unit.analysis.get_defined(node, name)
            value = self.prepare_value(web, create_stored(text, value_type, DType.FLOAT))
            self.write(f"{web.identifier} = {value}")

    def write_return(self) -> None:
        function, analysis = self.unit.function, self.unit.analysis
        if function is None:
            if self.program.has_figures:
                self.write(f"{mark_toolbox('show')}()")
            self.write("sys.exit()")
            return
        if len(function.outputs) == 1 and not analysis.final[function.outputs[0]].is_assigned:
            self.write("return")
            return
        values = [self.read_web(analysis.final[name], UNKNOWN) for name in function.outputs]
        if self.unit.is_escaping:
            texts = [
                f"None if {x} is None else {stored}"
                if analysis.final[name].may_be_unset and stored.text != x.text
                else stored.text
                for name, x in zip(function.outputs, values, strict=True)
                for stored in [to_stored(x, is_exact=False)]
            ]
        else:
            texts = [to_identifier(name) for name in function.outputs]
        self.write(f"return {', '.join(texts)}".rstrip())


def _describe_handle(node: ir.Assign) -> str | None:
    """Return the MATLAB text of the function handle that `node` assigns to a variable."""
    match node.target, node.value:
        case ir.Variable(), ir.Lambda(text=text):
            return text
        case ir.Variable(), ir.FunctionHandle(callee=callee):
            return f"@{callee.name}"
    return None


def _strip_border(comment: str) -> str:
    """Return `comment` without its border of percent signs, keeping a ``%`` used as a unit."""
    text = re.sub(r"^[%\s]*%", "", comment).rstrip()
    content = text.rstrip("% \t")
    is_unit = text[len(content) :] in ("%", " %") and content[-1:] not in "=-*#~_"
    return text if is_unit else content
