"""Emission of an IR function as a Python ``def``."""

import re
from itertools import dropwhile, takewhile

from ....analysis import ir
from ....typesystem.types import CELL, UNKNOWN, Type, join_all_types
from ..code import Code, DType, Form, Unsupported, create_stored, format_string, split_constant
from ..context import CodeUnit, Line, Program
from ..conversion import to_mutable
from ..names import mark_matlab, to_identifier, to_parameter
from ..planning.parameters import ParameterPlan
from ..planning.webs import Web
from .blocks import StatementEmitter

_LITERAL = re.compile(r'"[^"]*"|True|False|-?\d[\d.]*(e[-+]?\d+)?')


def _format_parameters(function: ir.Function, required_count: int, defaults: dict[str, str]) -> str:
    texts = []
    for position, name in enumerate(function.parameters):
        text = to_parameter(position, name)
        if name == "varargin":
            text = f"*{text}"
        elif position >= required_count:
            text += f"={defaults.get(text)}"
        texts.append(text)
    if "nargout" in function.implicit_parameters:
        texts += ["*"] * ("varargin" not in function.parameters) + ["nargout=1"]
    return ", ".join(texts)


def _create_entry_value(name: str, seed: Type | None, inferred: Type) -> Code:
    """Return the code that converts the parameter `name` to type `seed`, for external callers."""
    if seed is None or not seed.is_numeric:
        return create_stored(name, seed or inferred)
    if not seed.is_scalar:
        text = f"np.array({name}, dtype=float, ndmin=2)"
        return Code(text, Form.MATRIX, DType.FLOAT, type=seed, is_numpy=True)
    if seed.is_integer:
        return Code(f"{mark_matlab('to_count')}({name})", Form.SCALAR, DType.INT, type=seed)
    return Code(f"float({name})", Form.SCALAR, DType.FLOAT, type=seed)


def _get_argument_type(emitter: StatementEmitter, function: ir.Function, name: str) -> Type:
    position = function.parameters.index(name)
    nodes = [x for call in emitter.unit.call_sites for x in call.arguments[position : position + 1]]
    return join_all_types(emitter.types[x] for x in nodes) if nodes else UNKNOWN


def _get_read_type(emitter: StatementEmitter, parameter: Web) -> Type:
    """Return the type of `parameter` on entry, as its first read shows it."""
    analysis = emitter.unit.analysis
    read = min(parameter.reads, key=lambda x: x.offset, default=None)
    return emitter.types[read] if read and analysis.list_definitions(read) == [None] else UNKNOWN


def _is_result_always_used(emitter: StatementEmitter) -> bool:
    """Return whether every call uses the first result, so that an unset result is an error."""
    units, calls = emitter.program.units.values(), emitter.unit.call_sites
    optional = {
        x.value if isinstance(x, ir.Evaluate | ir.AssignResults) else x.body
        for unit in units
        for x in ir.walk(unit.block.statements)
        if isinstance(x, ir.Evaluate | ir.AssignResults | ir.Lambda)
    }
    return bool(calls) and not emitter.unit.is_escaping and optional.isdisjoint(calls)


def _bind_parameters(
    emitter: StatementEmitter, function: ir.Function, seeds: dict[str, Type] | None
) -> dict[str, str]:
    """Bind the parameters of `function`, and return the conversion of each that needs one."""
    unit, conversions = emitter.unit, {}
    for name, web in unit.analysis.parameters.items():
        identifier = to_identifier(name)
        if name in function.implicit_parameters:
            emitter.widen_web(web, Form.SCALAR, DType.INT, is_numpy=False)
        elif name == "varargin":
            emitter.bind_web(web, Code(identifier, Form.LIST, type=Type(CELL)))
            conversions[identifier] = "list(varargin)"
        elif web.reads or web.mutations or web.is_output:
            value = emitter.read_web(web, _get_argument_type(emitter, function, name), identifier)
            if unit.is_escaping or not unit.call_sites:
                value = emitter.bind_web(
                    web,
                    _create_entry_value(
                        identifier, (seeds or {}).get(name), _get_read_type(emitter, web)
                    ),
                )
            value = split_constant(value)[0]
            if web.mutations and value.text == identifier:
                value = value if web.is_zero_based else to_mutable(value)
                value = emitter.copy_if_aliased(value, web)
            if value.text != identifier:
                conversions[identifier] = value.text
    return conversions


def _accepts_default(conversion: str | None, text: str) -> bool:
    """Return whether `text` is a literal that the entry `conversion` leaves unchanged."""
    if conversion is None:
        return bool(_LITERAL.fullmatch(text))
    is_float = conversion.startswith("float(") and _LITERAL.fullmatch(text) and text[-1].isdigit()
    return bool(is_float) or (
        conversion.startswith(mark_matlab("to_count")) and text.isdigit() and text != "0"
    )


def _extract_defaults(
    emitter: StatementEmitter, plan: ParameterPlan, conversions: dict[str, str]
) -> tuple[dict[str, str], set[ir.Statement]]:
    """Return the default value of each parameter, and the statements that these replace."""
    defaults: dict[str, str] = {}
    statements, start = set[ir.Statement](), len(emitter.lines)
    for statement, assignments in plan.defaults.items():
        emitter.write_block(assignments)
        pairs = [x.text.partition(" = ")[::2] for x in emitter.lines[start:]]
        del emitter.lines[start:]
        if len(pairs) == len(assignments) and all(
            _accepts_default(conversions.get(name), text) for name, text in pairs
        ):
            defaults.update(pairs)
            statements.add(statement)
    return defaults, statements


def _list_comments(statement: ir.Statement, successors: list[ir.Statement]) -> list[ir.Statement]:
    """Return the comments in the removed `statement`, with its parameter's name as a prefix."""
    nodes = list(ir.walk(statement))
    names = ", ".join(ir.get_target_name(x) for node in nodes for x in ir.get_targets(node))
    nodes += [x for x in successors[:1] if isinstance(x, ir.Comment) and x.is_trailing]
    return [
        ir.Comment(x.offset, f"{f' {names}:' if names else ''} {x.text.strip('% ')}")
        for x in nodes
        if isinstance(x, ir.Comment) and x.text
    ]


def _list_body(statements: list[ir.Statement], removed: set[ir.Statement]) -> list[ir.Statement]:
    """Return `statements` without the `removed` ones, and without a final ``return``."""
    body: list[ir.Statement] = []
    for index, statement in enumerate(statements):
        if statement in removed:
            body += _list_comments(statement, statements[index + 1 :])
        elif not (getattr(statement, "is_trailing", False) and statements[index - 1] in removed):
            body.append(statement)
    while body and (isinstance(body[-1], ir.Return) or _is_blank(body[-1])):
        body.pop()
    return body


def _is_blank(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.Comment) and statement.text is None


def _write_prologue(
    emitter: StatementEmitter,
    function: ir.Function,
    conversions: dict[str, str],
    defaults: dict[str, str],
) -> None:
    unit, plan = emitter.unit, emitter.unit.parameter_plan
    assert plan is not None
    optional = [to_parameter(*x) for x in enumerate(plan.names)][plan.required_count :]
    if plan.needs_count:
        terms = [str(plan.required_count)] if plan.required_count else []
        terms += [f"sum(x is not None for x in [{', '.join(optional)}])"] * bool(optional)
        terms += ["len(varargin)"] * ("varargin" in function.parameters)
        emitter.write(f"nargin = {' + '.join(terms) or 0}")
    for name, text in conversions.items():
        may_be_none = name in optional and name not in defaults
        if may_be_none:
            emitter.write(f"if {name} is not None:")
        emitter.lines.append(Line(f"{name} = {text}", 1 + may_be_none))
    for name in function.outputs:
        web = unit.analysis.final[name]
        is_required = name == function.outputs[0] and _is_result_always_used(emitter)
        is_required |= len(function.outputs) == 1 and not web.is_assigned  # nothing is returned
        if web.may_be_unset and not (name in function.parameters or web.resets or is_required):
            emitter.write(f"{to_identifier(name)} = None")


def _format_docstring(comments: list[Line], function: ir.Function) -> list[Line]:
    """Return `comments` as a docstring, if their first line can be a summary."""
    text = "\n".join(line.text.removeprefix("#").strip() for line in comments).strip()
    first, *rest = text.split("\n")
    word = re.split(r"\W", first)[0]
    is_summary = word and "=" not in first and word not in [*function.parameters, *function.outputs]
    if not is_summary or "\\" in text or '"' in text:
        return comments
    if not rest:
        return [Line(f'""{format_string(text)}""', 1)]
    if rest[0] and (first.endswith(".") or not rest[0][0].islower() or "=" in rest[0]):
        rest.insert(0, "")
    return [Line(f'"""{first}', 1), *(Line(x, 1) for x in rest), Line('"""', 1)]


def emit_function(program: Program, unit: CodeUnit, seeds: dict[str, Type] | None) -> list[Line]:
    """Return the ``def`` of `unit`; `seeds` are a main function's assumed parameter types."""
    function, plan = unit.function, unit.parameter_plan
    assert function is not None and plan is not None
    if "varargout" in function.outputs:
        error = Unsupported(f"{function.name} has a varying number of results.")
        error.location = unit.format_location(function.offset)
        raise error
    emitter = StatementEmitter(program, unit)
    emitter.depth = 1
    statements = list(dropwhile(_is_blank, unit.block.statements))
    help_text = list(
        takewhile(lambda x: isinstance(x, ir.Comment) and x.text is not None, statements)
    )
    emitter.write_block(help_text)
    emitter.lines = _format_docstring(emitter.lines, function)
    conversions = _bind_parameters(emitter, function, seeds)
    defaults, replaced = _extract_defaults(emitter, plan, conversions)
    _write_prologue(emitter, function, conversions, defaults)
    emitter.depth = 0
    emitter.write_body(_list_body(statements[len(help_text) :], {*plan.guards, *replaced}))
    emitter.depth = 1
    if len(function.outputs) > 1 or any(
        unit.analysis.final[x].is_assigned for x in function.outputs
    ):
        emitter.lines = emitter.lines[: -1 if emitter.lines[-1] == Line("pass", 1) else None]
        emitter.write_return()
    parameters = _format_parameters(function, plan.required_count, defaults)
    return [Line(f"def {to_identifier(function.name)}({parameters}):"), *emitter.lines]
