"""Errors and warnings."""

import re

from nnclone.mscript.errors import MatlabError
from nnclone.mscript.semantics.options import match_keyword, parse_named_options
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    Value,
    create_struct_array,
    get_class,
    get_elements,
    get_shape,
    is_text,
    is_true,
    normalize_value,
    to_text,
)
from nnclone.mscript.semantics.warnings import MException as Caught
from nnclone.mscript.semantics.warnings import get_message_state, warn


def _format_message(template: Value, arguments: tuple[Value, ...]) -> str:
    return to_text(get_builtin("sprintf")(template, *arguments))


def _parse_message(first: Value, *extra_arguments: Value) -> tuple[str, str]:
    """Parse `first` and `extra_arguments` of ``error`` or ``warning``.

    Return the message and its identifier.
    """
    if type(first) is dict:
        return to_text(first.get("message", "")), to_text(first.get("identifier", ""))
    if isinstance(first, Caught):
        return first.message, first.identifier
    if 0 in get_shape(first):
        return "", ""
    text = to_text(first, "The message")
    if extra_arguments and re.fullmatch(r"[A-Za-z][\w-]*(:[\w-]+)+", text):
        return _format_message(extra_arguments[0], extra_arguments[1:]), text
    return _format_message(text, extra_arguments) if extra_arguments else text, ""


@builtin
def error(first: Value, *extra_arguments: Value) -> None:
    message, identifier = _parse_message(first, *extra_arguments)
    if message or identifier:
        raise MatlabError(message, identifier)


@builtin
def assert_(condition: Value, *message: Value) -> None:
    if not is_true(condition):
        error(*message or ("MATLAB:assertion:failed", "Assertion failed."))


@builtin
def warning(*arguments: Value, nargout: int) -> Value:
    states = get_message_state().states
    first = arguments[0] if arguments else "query"
    if get_class(first) == "struct":
        states.update((item["identifier"], item["state"]) for item in get_elements(first))
        return None
    if to_text(first, "The message") not in ("on", "off", "query", "backtrace"):
        warn(*_parse_message(*arguments))
        return None
    identifier = to_text(arguments[1]) if len(arguments) > 1 else "all"
    identifier = get_message_state().last_warning[1] if identifier == "last" else identifier
    selected_states = (
        states if identifier == "all" else {identifier: states.get(identifier, states["all"])}
    )
    previous_states = [
        {"identifier": name, "state": state} for name, state in selected_states.items()
    ]
    if to_text(first) in ("on", "off"):
        if identifier == "all":
            states.clear()
        states[identifier] = to_text(first)
    return (
        normalize_value(create_struct_array(previous_states, (len(previous_states), 1)))
        if nargout
        else None
    )


@builtin
def MException(identifier: Value, template: Value, *arguments: Value) -> Value:
    return Caught(to_text(identifier, "The identifier"), _format_message(template, arguments))


throw = builtin(error)
rethrow = builtin(error)
throwAsCaller = builtin(error)


@builtin
def getReport(exception: Value, style: Value = "extended", *pairs: Value) -> Value:
    """Return the message of `exception` and, unless `style` is ``'basic'``, the call stack."""
    parse_named_options("getReport", pairs, {"hyperlinks": "default"})
    is_basic = match_keyword("getReport", style, ["extended", "basic"]) == "basic"
    has_stack = not is_basic and isinstance(exception, Caught)
    frames = get_elements(exception.get_field("stack")) if has_stack else []
    lines = [f"Error in {frame['name']} (line {frame['line']:g})" for frame in frames]
    return "\n\n".join([_parse_message(exception)[0], *lines])


@builtin
def lasterr(message: Value = None, identifier: Value = "") -> Value:
    previous_error = get_message_state().last_error
    if message is not None:
        get_message_state().last_error = to_text(message), to_text(identifier)
    return previous_error if message is None else None


@builtin
def lasterror() -> Value:
    return dict(zip(("message", "identifier"), get_message_state().last_error, strict=True))


@builtin
def lastwarn(message: Value = None, identifier: Value = "") -> Value:
    previous_warning = get_message_state().last_warning
    if message is not None:
        get_message_state().last_warning = to_text(message), to_text(identifier)
    return previous_warning if message is None else None


@builtin
def message(identifier: Value, *details: Value) -> Value:
    """Create a message from `identifier` and `details`; MATLAB's catalog is unavailable."""
    texts = [to_text(x if is_text(x) else get_builtin("num2str")(x)) for x in details]
    return Caught(to_text(identifier), " ".join([to_text(identifier), *texts]))
