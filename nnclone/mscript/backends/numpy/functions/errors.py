"""``error`` and ``assert``, as Python statements."""

import re

from ....analysis import ir
from ..code import OR, Code
from ..interpolation import join_pieces, parse_format
from ..operators import emit_condition
from .calls import Call, register

_IDENTIFIER = re.compile(r"[A-Za-z][\w-]*(:[\w-]+)+")


def _is_statement(call: Call) -> bool:
    statement = call.cx.statement
    return isinstance(statement, ir.Evaluate) and statement.value is call.node


def _format_message(arguments: list[Code]) -> Code | None:
    """Return the non-empty message for `arguments`, without its identifier, or else None."""
    if len(arguments) == 1:
        (message,) = arguments
        has_literal_text = message.string or re.match(r'f"[^{"]', message.text)
        return message if has_literal_text else None
    if _IDENTIFIER.fullmatch(arguments[0].string or ""):
        arguments = arguments[1:]
    pieces = parse_format(arguments[0].string, arguments[1:]) if arguments[0].string else None
    return join_pieces(pieces) if pieces and any(x for x in pieces if isinstance(x, str)) else None


@register("error")
def emit_error(call: Call) -> Code | None:
    message = call.arguments and _is_statement(call) and _format_message(call.arguments)
    cause = f" from {call.cx.exception_name}" if call.cx.exception_name else ""
    return Code(f"raise ValueError({message}){cause}") if message else None


@register("assert")
def emit_assertion(call: Call) -> Code | None:
    if not (call.arguments and _is_statement(call)):
        return None
    text = f"assert {emit_condition(call.cx, call.node.arguments[0]).wrap(OR)}"
    if len(call.arguments) == 1:  # a handler may print MATLAB's default message
        units = call.cx.program.units.values()
        has_handler = any(isinstance(x, ir.Try) for u in units for x in ir.walk(u.block.statements))
        return Code(f'{text}, "Assertion failed."' if has_handler else text)
    message = _format_message(call.arguments[1:])
    return Code(f"{text}, {message}") if message and message.is_pure else None
