"""Printing, text and the commands that manage MATLAB's workspace."""

import keyword
import re
from dataclasses import replace

from ....analysis import ir
from ....typesystem.types import CHAR, STRING, Type
from ..code import (
    Code,
    DType,
    Form,
    Unsupported,
    create_integer,
    create_stored,
    create_string,
    format_call,
    format_list,
    format_string,
)
from ..containers import format_struct
from ..conversion import expand_list, restore_matrix, to_argument, to_general, to_int
from ..interpolation import Piece, join_pieces, join_texts, parse_format, to_piece
from ..names import mark_matlab
from ..planning.parameters import get_tested_variable
from ..planning.webs import get_literal_words
from .calls import NO_CODE, Call, register

MAX_EXACT_INTEGER = 1e15  # num2str prints every digit of a smaller one


def format_display(code: Code, name: str) -> str:
    """Return the call that displays `code` under `name`, like a statement without a semicolon."""
    return format_call(
        mark_matlab("display"), to_argument(restore_matrix(code)), format_string(name)
    )


@register("clc shg home echo more commandwindow nntwarn nntraintool")
def omit_command(call: Call) -> Code | None:
    if call.name == "echo" and "off" not in (get_literal_words(call.node) or ()):
        location = call.cx.unit.format_location(call.node.offset)
        call.cx.program.warnings.append(
            f"{location}: 'echo on' is omitted, so the port does not print its own lines."
        )
    return NO_CODE


@register("drawnow")
def emit_refresh(call: Call) -> Code:
    """Return the code of `call` if it can animate a figure; ``show`` draws the final state."""
    is_repeated = call.cx.loops or call.cx.unit.function
    is_needed = is_repeated and call.node in call.cx.program.plots_after_figure
    return Code(f"{mark_matlab('drawnow')}()") if is_needed else NO_CODE


@register("clear clearvars")
def omit_clear(call: Call) -> Code:
    """Return no code for `call`, which clears variables.

    The web analysis ensures that no later statement reads a cleared variable.
    """
    words = get_literal_words(call.node)
    if words is None or any(word.startswith("-") and word != "-all" for word in words):
        raise Unsupported(f"The variables that {call.name} removes are not spelled out.")
    return NO_CODE


@register("disp")
def emit_disp(call: Call) -> Code | None:
    if len(call.arguments) != 1 or call.result_count:
        return None
    (x,) = call.arguments
    if x.form is Form.TEXT and (x.text.startswith('f"') or not x.type.may_be_empty):
        return Code("print()" if x.string == "" else f"print({x})")
    return None


def _list_joined_items(node: ir.Expression, call: Call) -> list[ir.Expression]:
    """Return the texts that `node` joins with brackets, or with ``+`` for strings."""
    match node:
        case ir.Concatenation(rows=[[item]]):
            return _list_joined_items(item, call)
        case ir.Concatenation(rows=[items]) if call.cx.types[node].classes == CHAR:
            return items
        case ir.Binary(operator="+") if call.cx.types[node].classes == STRING:
            return [*_list_joined_items(node.left, call), *_list_joined_items(node.right, call)]
    return [node]


def _emit_template(call: Call, node: ir.Expression) -> list[Piece] | None:
    """Return the pieces of `node`, a format that concatenates literals and formatted numbers."""
    items = _list_joined_items(node, call)
    pieces: list[Piece] = []
    for item in items:
        code = call.cx.emit(item)
        if isinstance(item, ir.Text):
            if (parsed := parse_format(item.value, [])) is None:
                return None
            pieces += parsed
        elif (
            _is_formatted_number(item)
            and code.form is Form.TEXT
            and call.cx.emit(vars(item)["arguments"][0]).is_number
        ):
            pieces.append(to_piece(code))
        else:
            return None
    return [*pieces, ""] if pieces and not isinstance(pieces[-1], str) else pieces


def _parse_format_arguments(call: Call, start: int = 0) -> list[Piece] | None:
    """Return the pieces of the text that `call` formats, with its template at index `start`."""
    if not (arguments := call.arguments[start:]):
        return None
    if arguments[0].string is not None:
        return parse_format(arguments[0].string, arguments[1:])
    return None if arguments[1:] else _emit_template(call, call.node.arguments[start])


def _emit_unescaped_fprintf(arguments: list[Code]) -> Code | None:
    """Return the library call for `arguments`, with Python's escapes in a literal format."""
    if not arguments or (template := arguments[0].string) is None:
        return None
    template = template.replace("\\n", "\n").replace("\\t", "\t")
    if "\\" in template:
        return None
    values = (to_argument(restore_matrix(expand_list(x))) for x in arguments[1:])
    return Code(format_call(mark_matlab("fprintf"), format_string(template), *values))


@register("fprintf")
def emit_fprintf(call: Call) -> Code | None:
    arguments = call.arguments
    pieces = _parse_format_arguments(call, int(bool(arguments) and arguments[0].integer == 1))
    if call.result_count:
        return None
    if pieces is None:
        return _emit_unescaped_fprintf(arguments)
    last = str(pieces.pop())
    text = join_pieces([*pieces, last.removesuffix("\n")])
    if last.endswith("\n"):
        return Code(format_call("print", *([] if text.string == "" else [text])))
    return Code(format_call("print", text, end='""'))


@register("sprintf")
def emit_sprintf(call: Call) -> Code | None:
    pieces = _parse_format_arguments(call)
    return join_pieces(pieces) if pieces and call.result_count <= 1 else None


@register("compose")
def emit_compose(call: Call) -> Code | None:
    """Return the code of ``compose(text)``, which only translates the escapes in a string."""
    is_string = len(call.arguments) == 1 and call.arguments[0].type.classes == STRING
    pieces = _parse_format_arguments(call) if is_string else None
    return to_general(replace(join_pieces(pieces), type=Type(STRING))) if pieces else None


@register("num2str int2str")
def emit_number_text(call: Call) -> Code | None:
    if not call.arguments or (x := call.arguments[0]).form is not Form.SCALAR:
        return None
    match call.arguments[1:]:
        case [] if x.dtype == DType.INT and x.type.bounds.low < MAX_EXACT_INTEGER:
            return Code(f"str({x})", Form.TEXT, is_pure=x.is_pure)
        case [] if (
            x.is_number
            and x.type.is_integer
            and max(-x.type.bounds.low, x.type.bounds.high) < MAX_EXACT_INTEGER
            and not x.type.may_be_nan
        ):
            return Code(f"str({to_int(x)})", Form.TEXT, is_pure=x.is_pure)
        case [Code(integer=int(digit_count))] if digit_count > 0 and call.name == "num2str":
            template = f"%.{digit_count}g"
        case [Code(string=str(template))] if re.fullmatch(r"%(\.\d+)?[dfeg]", template):
            pass
        case _:
            return None
    pieces = parse_format(template, [x]) if x.is_number else None
    return join_pieces(pieces) if pieces else None


def _is_formatted_number(node: ir.Expression) -> bool:
    is_conversion = ir.get_builtin_name(node) in ("num2str", "int2str")
    return is_conversion and not any(isinstance(x, ir.Text) for x in vars(node)["arguments"])


def _ends_with_number(node: ir.Expression) -> bool:
    if isinstance(node, ir.Concatenation) and len(node.rows) == 1:
        return _ends_with_number(node.rows[0][-1])
    return _is_formatted_number(node)


@register("strcat")
def emit_strcat(call: Call) -> Code | None:
    """Return a ``strcat`` call as a concatenation, if each argument is literal or ends in a number.

    MATLAB strips trailing whitespace from char arguments; a formatted number has none.
    """
    items = []
    for node, x in zip(call.node.arguments, call.arguments, strict=True):
        is_plain_text = x.string is not None or (_ends_with_number(node))
        if x.form is not Form.TEXT or x.type.classes != CHAR or not is_plain_text:
            return None
        items.append(x if x.string is None else create_string(x.string.rstrip(" \t\n\r\v\f")))
    return join_texts(items) if any(x.string != "" for x in items) else None


@register("struct")
def emit_struct(call: Call) -> Code | None:
    is_scalar = call.type.fields is not None and call.type.is_scalar
    return format_struct(call.cx, call.arguments) if is_scalar else None


@register("table")
def emit_table(call: Call) -> Code | None:
    """Return the code of a ``table`` call, with columns named after its arguments by default."""
    words = [(x.string or "").lower() for x in call.arguments]
    count = next(
        (k for k, word in enumerate(words) if word in ("variablenames", "rownames")), len(words)
    )
    nodes, arguments = call.node.arguments[:count], list(map(to_argument, call.arguments))
    keywords = {}
    if nodes and "variablenames" not in words:
        names = [
            x.name if isinstance(x, ir.Variable) else f"Var{k}" for k, x in enumerate(nodes, 1)
        ]
        keywords["VariableNames"] = format_list(map(format_string, names))
    options = [x.string or "" for x in call.arguments[count::2]]
    if all(map(str.isidentifier, options)) and 2 * len({*options}) == len(words) - count:
        keywords |= dict(zip(options, arguments[count + 1 :: 2], strict=True))
        del arguments[count:]
    text = format_call(mark_matlab("table"), *arguments, **keywords)
    return Code(text) if "size" not in words else None


@register("exist")
def emit_exist(call: Call) -> Code | None:
    """Return the result of ``exist`` for a variable that is definitely set or definitely unset."""
    if len(call.arguments) == 2 and call.arguments[1].string in ("file", "dir", "builtin"):
        return None
    name, cx = get_tested_variable(call.node), call.cx
    assert cx.statement is not None
    scope, assigned = cx.unit.block.scope, cx.statement.assigned
    is_repeated = isinstance(cx.statement, ir.While) or cx.lambda_parameters
    if name and not is_repeated and name not in scope.inherited | scope.outputs:
        loads = (x for x in cx.program.loaded_variables if x.offset < call.node.offset or cx.loops)
        may_be_loaded = scope.is_open and any(loads)
        if name in assigned.definite:
            return create_integer(1)
        if name not in assigned.possible and not (may_be_loaded and name.isidentifier()):
            is_function = any(x and x.name == name for x in cx.program.units)
            if len(call.arguments) == 2:
                return create_integer(0)
            if not is_function:
                return None
    raise Unsupported("exist tests for a variable that may be set or unset.")


@register("toc")
def emit_elapsed_time(call: Call) -> Code | None:
    """Write ``toc`` as a statement, which prints the elapsed time and has no result."""
    statement = call.cx.statement
    if call.result_count or not (
        isinstance(statement, ir.Evaluate) and statement.value is call.node
    ):
        return None
    call.cx.write(format_call(mark_matlab("toc"), *call.arguments, nargout=0))
    return NO_CODE


@register("load")
def emit_load(call: Call) -> Code:
    text = format_call(mark_matlab("load"), *map(to_argument, call.arguments))
    return create_stored(text, call.type, DType.FLOAT, is_pure=False)


@register("save")
def emit_save(call: Call) -> Code:
    """Return the code of a ``save`` call, with the saved variables as keyword arguments."""
    cx, statement = call.cx, call.cx.statement
    assert isinstance(statement, ir.Evaluate)
    variables = cx.program.saved_variables.get(statement)
    if variables is None:
        raise Unsupported("The variables that save writes are not spelled out.")
    options = [x for x in call.arguments[1:] if (x.string or "").startswith("-")]
    named = {name: to_general(cx.emit(x)) for name, x in variables.items()}
    if not any(map(keyword.iskeyword, named)):
        return Code(format_call(mark_matlab("save"), *call.arguments[:1], *options, **named))
    raise Unsupported("A saved variable is named like a Python keyword.")


@register("nargin nargout")
def emit_argument_count(call: Call) -> Code:
    raise Unsupported(f"{call.name} is used outside a function, or on another function.")


@register("input")
def emit_input(call: Call) -> Code | None:
    if len(call.arguments) == 2 and call.arguments[0].form is Form.TEXT:
        prompt = call.arguments[0]
        if prompt.string is not None and "\\" not in prompt.string:
            return Code(f"input({prompt})", Form.TEXT, is_pure=False)
    return None
