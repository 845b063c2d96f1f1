"""Translation of an IR function to a Python ``def``."""

from collections.abc import Callable
from itertools import takewhile

from nnclone.mscript.boxed.workspace import to_python_name

from ...analysis import ir
from ...analysis.type_table import TypeTable
from .expressions import format_parameters
from .names import ModuleNames
from .statements import INDENT, Line, StatementEmitter, has_code


def emit_function(
    names: ModuleNames,
    types: TypeTable,
    function: ir.Function,
    emitter_class: Callable[..., StatementEmitter],
) -> list[Line]:
    block = function.block
    emitter = emitter_class(names, types, block, function)
    if emitter.holder and function.nested_variables:
        reason = "A function that shares variables with a nested one cannot load, clear or eval."
        raise names.module.file.source.create_error(reason, function.offset)
    emitter.write_statements(_strip_blank_lines(block.statements))
    if function.outputs:
        emitter.write_return(block.assigned)
    elif not has_code(block.statements):
        emitter.write("pass")
    help_lines = list(takewhile(lambda line: line.text.lstrip().startswith("#"), emitter.lines))
    body, emitter.lines = emitter.lines[len(help_lines) :], help_lines
    emitter.offset = function.offset
    _write_prologue(emitter, function)
    for nested in function.nested:
        lines = emit_function(names, types, nested, emitter_class)
        emitter.lines += [*map(_indent_line, lines), Line("", function.offset)]
    decorator = f"@{names.import_runtime('function' if function.outputs else 'procedure')}"
    parameters = format_parameters(function.parameters, function.implicit_parameters)
    signature = f"def {names.get_definition_name(function)}({parameters}):"
    return [
        Line(decorator, function.offset),
        Line(signature, function.offset),
        *emitter.lines,
        *body,
    ]


def _indent_line(line: Line) -> Line:
    return line._replace(text=f"{INDENT}{line.text}".replace("\n", f"\n{INDENT}").rstrip())


def _write_prologue(emitter: StatementEmitter, function: ir.Function) -> None:
    """Write the statements that initialize the arguments and outputs of `function`."""
    runtime = emitter.import_runtime
    parameters = [x for x in [*function.parameters, *function.implicit_parameters] if x != "~"]
    for name in sorted(function.nested_variables - function.outer_variables - {*parameters}):
        emitter.write(f"{to_python_name(name)} = {runtime('array')}()")
    for name in parameters:
        if name == "varargin" == function.parameters[-1]:
            emitter.write(f"varargin = {runtime('cells')}(varargin)")
        elif name in emitter.storage.boxed:
            emitter.write(f"{to_python_name(name)} = {runtime('array')}({to_python_name(name)})")
    if emitter.holder:
        arguments = ", ".join(f"{name}={name}" for name in map(to_python_name, parameters))
        emitter.write(f"{emitter.holder} = {runtime('Variables')}({arguments})")
    for name in emitter.unset_outputs:
        if name not in parameters:
            value = (
                f"{runtime('cells')}()" if name == "varargout" else f"{runtime('output')}({name!r})"
            )
            emitter.write(f"{emitter.format_variable(name)} = {value}")


def _strip_blank_lines(statements: list[ir.Statement]) -> list[ir.Statement]:
    blank = takewhile(lambda x: isinstance(x, ir.Comment) and x.text is None, reversed(statements))
    return statements[: len(statements) - len(list(blank))]
