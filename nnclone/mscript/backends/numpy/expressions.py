"""Emission of expressions: the dispatch on the IR node, user calls and anonymous functions."""

import re
from dataclasses import replace

from ...analysis import ir
from ...signatures.traits import Effect
from ...typesystem.types import HANDLE, NETWORK, STRING, UNKNOWN, Type, create_text_type, is_plain
from ..source_text import get_module_name
from . import containers, literals, operators
from .code import (
    AND,
    COMPARISON,
    LAMBDA,
    OR,
    VECTORS,
    Code,
    DType,
    Form,
    Unsupported,
    create_number,
    create_stored,
    create_string,
    format_call,
    get_dtype,
    split_constant,
)
from .containers import emit_frame_access
from .context import PLACEHOLDER, CodeUnit, Context, MultipleResults
from .conversion import convert, to_int, to_stored
from .functions import toolbox
from .functions.calls import Call, EmittedCode, emit_library_call
from .graphics.handles import emit_artist_selection
from .handles import count_results, get_target, reads_result_count
from .indexing import selection
from .indexing.indices import emit_index
from .indexing.keys import emit_extent
from .indexing.ranges import emit_range
from .matrix_operators import emit_binary
from .names import mark_import, mark_matlab, to_identifier, to_parameter
from .planning.aliasing import find_result_aliases
from .planning.webs import Web
from .rules import RULES

_UNSUPPORTED_EFFECTS = {
    Effect.EXECUTES_CODE | Effect.WRITES_BASE_WORKSPACE: "runs text as code",
    Effect.USES_WORKSPACE: "works on the caller's variables",
    Effect.READS_LAST_ERROR: "reads MATLAB's last error",
}
_FLOAT_LITERAL = re.compile(r"[-+ ]*(\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)")
_UNSUPPORTED_BUILTINS = ("int64", "inline", "func2str", "str2func", "mfilename", "cd")


CAPTURED_VALUE = Web("a variable that a function handle captured")


class ExpressionEmitter(Context):
    def emit(self, node: ir.Expression) -> Code:
        if node not in self.emitted:
            self.emitted[node] = self._attach_type(self._emit_value(node), self.types[node])
        return self.emitted[node]

    def _attach_type(self, code: Code, value_type: Type) -> Code:
        if value_type == UNKNOWN or code.is_starred:
            return code
        code = replace(code, type=value_type)
        if code.form is Form.ANY and is_plain(value_type) and not code.is_number:
            code = replace(code, dtype=get_dtype(value_type))
        is_number = value_type.is_scalar and is_plain(value_type) and code.is_number
        return convert(code, Form.SCALAR) if is_number else code

    def _emit_value(self, node: ir.Expression) -> Code:
        if isinstance(node, ir.Field) and node in self.exception_uses:
            return Code(f"str({to_identifier(ir.get_target_name(node))})", Form.TEXT)
        if isinstance(node, ir.Field | ir.Subscript) and (access := emit_frame_access(self, node)):
            return access
        if test := self._emit_argument_test(node):
            return test
        match node:
            case ir.Number(is_imaginary=True):
                return Code(f"{node.value:.17g}j", Form.SCALAR, DType.FLOAT)
            case ir.Number():
                return self._emit_number(node)
            case ir.Text():
                string_type = Type(STRING) if node.is_string else create_text_type(node.value)
                return replace(create_string(node.value), type=string_type)
            case ir.Colon():
                return create_string(":")
            case ir.Variable():
                return self._emit_variable(node)
            case ir.End():
                if node.owner not in self.subscripted:
                    raise Unsupported("'end' is used in the arguments of a function.")
                base = self.subscripted[node.owner]
                if not base.is_pure:
                    raise Unsupported("'end' refers to the result of a call.")
                return emit_extent(base, node.position, len(node.owner.arguments))
            case ir.Range():
                return emit_range(self, node)
            case ir.Unary():
                return operators.emit_unary(self, node)
            case ir.Binary():
                return emit_binary(self, node)
            case ir.ShortCircuit():
                return operators.emit_short_circuit(self, node)
            case ir.Concatenation():
                return containers.emit_field_row(self, node) or literals.emit_concatenation(
                    self, node
                )
            case ir.NumberTable():
                return literals.emit_number_table(self, node)
            case ir.CellLiteral():
                return literals.emit_cell_literal(self, node)
            case ir.Field():
                return containers.emit_property(self, node) or containers.emit_field(self, node)
            case ir.Subscript(has_braces=True):
                return (
                    containers.emit_property(self, node)
                    or containers.emit_record_mask(self, node)
                    or selection.emit_content(self, node, self.emit(node.base))
                )
            case ir.Lambda():
                parameters, body = self.emit_lambda_parts(node)
                return Code(f"lambda {parameters}: {body}".replace("a :", "a:"), precedence=LAMBDA)
            case ir.FunctionHandle():
                return Code(self._format_function(node.callee))
        result = self.emit_results(node, [self.types[node]])
        assert isinstance(result, Code)
        if not result.text:
            raise Unsupported("A command that has no result is used as a value.")
        return result

    def _emit_number(self, node: ir.Number) -> Code:
        """Return the literal `node`; a float keeps its spelling in the source."""
        code = create_number(node.value)
        spelling = _FLOAT_LITERAL.match(self.unit.module.file.source.text, node.offset)
        if code.dtype != DType.FLOAT or not spelling or float(spelling[1]) != abs(node.value):
            return code
        digits = "0" * spelling[1].startswith(".") + spelling[1].lower()
        return replace(code, text="-" * code.text.startswith("-") + digits)

    def _emit_argument_test(self, node: ir.Expression) -> Code | None:
        """Return `node`, a test such as ``nargin < 2``, as ``b is None``."""
        plan = self.unit.parameter_plan
        if not plan or not (test := plan.tests.get(node)):
            return None
        terms = [
            f"{to_identifier(name)} {'is not' if is_omitted == test.is_negated else 'is'} None"
            for name, is_omitted in plan.list_conditions(test)
        ]
        word, precedence = (" or ", OR) if test.is_negated else (" and ", AND)
        code = Code(
            word.join(terms), Form.SCALAR, DType.BOOL, precedence if terms[1:] else COMPARISON
        )
        is_condition = isinstance(self.statement, ir.If)  # elsewhere ``exist`` must give a double
        return to_int(code) if isinstance(node, ir.Call) and not is_condition else code

    def _emit_variable(self, node: ir.Variable) -> Code:
        if node.name in self.lambda_parameters:
            return create_stored(to_identifier(node.name), self.types[node])
        web = self.unit.analysis.find_read(node)
        if web is None:
            raise Unsupported(f"{node.name} is not assigned before it is used.")
        code = self.read_web(web, self.types[node])
        is_counter = all(x in self.loops for x in self.unit.analysis.list_definitions(node))
        is_number = is_counter and code.form is Form.ANY and code.type.is_scalar and code.is_number
        return replace(code, form=Form.SCALAR, aliases=frozenset()) if is_number else code

    def emit_results(self, node: ir.Expression, result_types: list[Type]) -> EmittedCode:
        """Return the code of `node`, evaluated with one result for each of `result_types`."""
        if isinstance(node, ir.Call):
            return self._emit_call(node, result_types)
        if not isinstance(node, ir.Subscript) or node.has_braces:
            if len(result_types) > 1:
                raise Unsupported("Several variables are assigned from a list.")
            return self.emit(node)
        if mask := containers.emit_partition_mask(self, node):
            return mask
        base = self.emit(node.base)
        if base.form is Form.ARTISTS:
            return emit_artist_selection(self, node, base)
        if base.type.classes == NETWORK and node.arguments:
            return self._emit_network_call(node, base, result_types)
        if base.type.classes == HANDLE or len(result_types) > 1:
            return self._emit_handle_call(node, base, result_types)
        element = containers.select_struct(self, node, base)
        return element or selection.emit_selection(self, node, base)

    def _emit_network_call(self, node: ir.Subscript, net: Code, types: list[Type]) -> EmittedCode:
        callee = ir.Builtin("sim", toolbox.get_signatures()["sim"])
        call = ir.Call(node.offset, callee, [node.base, *node.arguments])
        result = self._emit_call(call, types)
        prefix = f"{toolbox.mark_toolbox('sim')}({net}, "
        if isinstance(result, Code) and result.text.startswith(prefix):
            return replace(result, text=f"{net.wrap()}({result.text.removeprefix(prefix)}")
        return result

    def _emit_handle_call(self, node: ir.Subscript, handle: Code, types: list[Type]) -> EmittedCode:
        arguments = [to_stored(self.emit(x), self.has_exact_types) for x in node.arguments]
        aliases = frozenset().union(*(x.aliases for x in arguments))
        text, target = format_call(handle.wrap(), *arguments), get_target(handle.type)
        if not isinstance(getattr(target, "body", None), ir.Binary):
            aliases |= {CAPTURED_VALUE}  # the result may be a view of a captured array
        tuple_handles = self.program.tuple_handles
        is_single = isinstance(target, ir.Lambda) and target not in tuple_handles
        count = 1 if is_single else count_results(target)
        if len(types) > count and (target or not tuple_handles):
            raise Unsupported("A function handle is asked for several results.")
        if count == 1 and (target or not tuple_handles):
            result_type = self.types[target.body] if isinstance(target, ir.Lambda) else UNKNOWN
            return create_stored(text, result_type, aliases=aliases, is_pure=False)
        nargout = len(types) if len(types) > 1 else None
        if not target:
            text = format_call(mark_matlab("feval"), handle, *arguments, nargout=nargout)
        elif reads_result_count(target):
            text = format_call(handle.wrap(), *arguments, nargout=nargout)
        if not nargout:
            return Code(f"{text}[0]" if target else text, aliases=aliases, is_pure=False)
        item = Code(PLACEHOLDER, aliases=aliases | {containers.OTHER_RESULT})
        return MultipleResults(text, [item] * max(count, nargout))

    def _emit_result_tuple(self, node: ir.Lambda) -> Code:
        """Return the body of `node` with all its results, each in a self-describing form."""
        call = node.body
        assert isinstance(call, ir.Call)
        if not isinstance(call.callee, ir.UserFunction):  # ``deal``
            return Code(f"({', '.join(to_stored(self.emit(x)).text for x in call.arguments)})")
        function = call.callee.get_function()
        callee = self.program.units[function]
        for web in (callee.analysis.final[name] for name in function.outputs):
            self.make_one_based(web)
            if web.form in VECTORS and (web.form is Form.COLUMN or web.starts_empty):
                self.widen_web(web, Form.MATRIX, web.dtype)
            elif web.form in (Form.LIST, Form.TEXT):
                self.widen_web(web, Form.ANY, web.dtype)
        results = self._emit_user_call(call, callee, [UNKNOWN] * len(function.outputs), "nargout")
        assert isinstance(results, MultipleResults)
        return Code(results.text)

    def emit_lambda_parts(self, node: ir.Lambda) -> tuple[str, Code]:
        """Return the parameter list and the body of the anonymous function `node`.

        Captured variables that may change are bound as default arguments.
        """
        if node.reads_nargin or "varargin" in node.parameters:
            raise Unsupported("An anonymous function takes a varying number of arguments.")
        parameters = [to_parameter(*x) for x in enumerate(node.parameters)]
        frozen = {}
        for variable in (x for x in ir.walk(node.body) if isinstance(x, ir.Variable)):
            web = self.unit.analysis.find_read(variable)
            if web and variable.name not in (*node.parameters, *self.lambda_parameters):
                name = web.identifier
                if any(x.offset > node.offset or self.loops for x, _ in web.mutations):
                    frozen[name] = f"{name}=copy.deepcopy({name})"
                elif self.loops or self._is_assigned_after(web.name, node.offset):
                    frozen[name] = f"{name}={name}"
                    self.mark_shared([web])
        outer, self.lambda_parameters = (
            self.lambda_parameters,
            [*self.lambda_parameters, *node.parameters, ""],
        )
        is_tuple = node in self.program.tuple_handles
        body = self._emit_result_tuple(node) if is_tuple else self._emit_lambda_body(node.body)
        if is_tuple and reads_result_count(node):
            frozen["nargout"] = "nargout=1"
        self.lambda_parameters = outer
        return ", ".join([*parameters, *(["*"] if frozen else []), *frozen.values()]), body

    def _emit_lambda_body(self, body: ir.Expression) -> Code:
        if isinstance(body, ir.Subscript) and self.types[body.base].classes == HANDLE:
            target = get_target(self.types[body.base])
            if count_results(target) > 1:
                raise Unsupported("An anonymous function forwards the results of another handle.")
        if (
            isinstance(body, ir.Call)
            and not ir.get_default_result_count(body.callee)
            and ir.get_builtin_name(body) in (None, "disp", "fprintf")
        ):
            code = self.emit_results(body, [])
            assert isinstance(code, Code)
            return code
        return to_stored(self.emit(body))

    def _is_assigned_after(self, name: str, offset: int) -> bool:
        webs = (x for x in self.unit.analysis.webs if x.name == name)
        return any(x.offset > offset for web in webs for x in web.definitions)

    def _format_function(self, callee: ir.Callee) -> str:
        if isinstance(callee, ir.Builtin):
            self._validate_builtin(callee)
            return mark_matlab(callee.name)
        if not isinstance(callee, ir.UserFunction):
            raise Unsupported(f"{callee.name} is neither a variable nor a function that was found.")
        name = to_identifier(callee.get_function().name)
        if callee.file and callee.file is not self.unit.module.file:
            return mark_import(get_module_name(callee.file.name), name)
        if callee.name in self.unit.module.variable_names:
            raise Unsupported(f"{callee.name} names both a function and a variable.")
        return name

    def _validate_builtin(self, callee: ir.Builtin) -> None:
        if callee.name in _UNSUPPORTED_BUILTINS or callee.signature.module.startswith("graphics."):
            raise Unsupported(f"This use of {callee.name} has no counterpart in plain Python.")
        for effects, reason in _UNSUPPORTED_EFFECTS.items():
            if callee.signature.traits.effects & effects and callee.name not in (
                "load",
                "exist",
                "input",
            ):
                raise Unsupported(f"{callee.name} {reason}.")
        if callee.signature.module == "toolbox.plots":
            raise Unsupported(f"This use of {callee.name} has no counterpart in plain Python.")

    def _emit_call(self, node: ir.Call, result_types: list[Type]) -> EmittedCode:
        callee = node.callee
        if isinstance(callee, ir.UserFunction):
            return self._emit_user_call(
                node, self.program.units[callee.get_function()], result_types
            )
        if not isinstance(callee, ir.Builtin):
            if isinstance(callee, ir.Intrinsic):
                raise Unsupported("An arguments block validates MATLAB's classes and sizes.")
            return Code(self._format_function(callee))
        if callee.name in self.unit.analysis.parameters and not node.arguments:  # nargin, nargout
            return self.read_web(self.unit.analysis.parameters[callee.name], self.types[node])
        if node in self.exception_uses:
            return Code("raise")
        call, rule = Call(self, node, result_types), RULES.get(callee.name)
        has_list = any(
            isinstance(x, ir.Subscript | ir.Field) and self.emit(x).is_starred
            for x in node.arguments
        )
        result = rule(call) if rule and not has_list else None
        if result is not None:
            return result
        self._validate_builtin(callee)
        if callee.signature.traits.effects & Effect.CALLS_FUNCTIONS:
            self._reject_call_by_name(call)
        return emit_library_call(call)

    def _reject_call_by_name(self, call: Call) -> None:
        """Raise `Unsupported` if `call` may refer to a user function by its name.

        Only the script interpreter can resolve such a name.
        """
        if any(x.type.classes == HANDLE for x in call.arguments[:2]):
            return
        units = self.program.units.values()
        texts = {
            x.value
            for unit in units
            for x in ir.walk(unit.block.statements)
            if isinstance(x, ir.Text)
        }
        if call.name == "feval" and (name := call.arguments[0].string):
            texts = {name}
        is_computed = call.name == "feval" and not call.arguments[0].string
        if is_computed or any(unit.function and unit.function.name in texts for unit in units):
            raise Unsupported(f"{call.name} may call a function that text names.")

    def _is_read_as_matrix(self, parameter: Web, callee: CodeUnit) -> bool:
        """Return whether `callee` is inferred for an argument that may be any matrix."""
        reads = (x for x in parameter.reads if callee.analysis.list_definitions(x) == [None])
        return any(self.types[x].shape_class == "matrix" and is_plain(self.types[x]) for x in reads)

    def _emit_user_call(
        self, node: ir.Call, callee: CodeUnit, result_types: list[Type], nargout: str = ""
    ) -> EmittedCode:
        """Return the call `node`; `nargout` is an expression for a run-time result count."""
        function = callee.function
        assert function is not None
        if len(result_types) > len(function.outputs):
            raise Unsupported(f"{function.name} is asked for more results than it has.")
        arguments, aliases = [], frozenset[object]()
        parameter_aliases: dict[Web, frozenset[object]] = {}
        names = [x for x in function.parameters if x != "varargin"]
        if len(node.arguments) > len(names) and len(names) == len(function.parameters):
            raise Unsupported(f"{function.name} is given more arguments than it takes.")
        for position, code in enumerate(map(self.emit, node.arguments)):
            if position < len(names) and callee.analysis.parameters[names[position]].is_zero_based:
                code = emit_index(self, node.arguments[position])
            aliases |= split_constant(code)[0].aliases
            if code.is_starred:
                raise Unsupported("A comma-separated list is passed to a function.")
            if position < len(names) and not callee.is_escaping:
                web = callee.analysis.parameters[names[position]]
                if code.form in (*VECTORS, Form.MATRIX) and self._is_read_as_matrix(web, callee):
                    self.widen_web(web, Form.MATRIX, code.dtype)
                arguments.append(self.bind_web(web, code))
                parameter_aliases[web] = split_constant(code)[0].aliases
            else:
                arguments.append(to_stored(code, is_exact=False))
        count = (nargout or len(result_types)) if "nargout" in function.implicit_parameters else 1
        text = format_call(
            self._format_function(node.callee), *arguments, nargout=None if count == 1 else count
        )
        outputs = [callee.analysis.final[name] for name in function.outputs]
        result_aliases = find_result_aliases(
            outputs[: len(result_types)], {*callee.analysis.webs}, parameter_aliases
        )

        def read_output(index: int, source: str) -> Code:
            web = outputs[index]
            if callee.is_escaping:
                return Code(source, aliases=aliases, is_pure=False)
            code = self.read_web(web, result_types[index], source)
            if result_aliases:
                return mark_impure(code, result_aliases[index])
            shared = aliases if web.may_alias or web.is_parameter else frozenset()
            if web.may_alias and len(result_types) > 1:  # with another result
                shared |= {containers.OTHER_RESULT}
            return mark_impure(code, shared)

        if not result_types:
            return Code(text)
        if len(result_types) == 1:
            return read_output(0, f"{text}[0]" if len(outputs) > 1 else text)
        items = [read_output(index, PLACEHOLDER) for index in range(len(result_types))]
        return MultipleResults(text, items + [Code(PLACEHOLDER)] * (len(outputs) - len(items)))


def mark_impure(code: Code, aliases: frozenset[object]) -> Code:
    shifted = code.offset_terms and (
        mark_impure(code.offset_terms[0], aliases),
        code.offset_terms[1],
    )
    is_immutable = code.form in (Form.SCALAR, Form.TEXT)
    return replace(
        code, is_pure=False, offset_terms=shifted, aliases=frozenset() if is_immutable else aliases
    )
