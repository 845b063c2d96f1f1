"""Converts Python exceptions to MATLAB errors at lines of the ``.m`` file."""

import re
from collections.abc import Iterable, Mapping
from traceback import walk_tb
from typing import TYPE_CHECKING

from ..backends.literal.translator import STATEMENT_CODE_NAME, Translation
from ..boxed.workspace import to_matlab_name
from ..errors import MatlabError, ScriptError
from ..semantics.undefined_names import explain_undefined_name
from ..signatures.index import get_signatures

if TYPE_CHECKING:
    from ..syntax.lexer import Source

MAX_CALLERS = 5


def to_matlab_error(error: BaseException | None, variables: Iterable[str] = ()) -> MatlabError:
    if isinstance(error, MatlabError):
        return error
    if isinstance(error, ScriptError):
        return MatlabError(error.reason)
    text = str(error.args[0] if isinstance(error, KeyError) and error.args else error)
    if isinstance(error, NameError) and (name := re.search(r"'(\w+)'", text)):
        return MatlabError(
            explain_undefined_name(to_matlab_name(name[1]), variables), "MATLAB:UndefinedFunction"
        )
    if isinstance(error, RecursionError):
        reason = "Calls are nested too deeply. Does a function call itself without end?"
        return MatlabError(reason, "MATLAB:recursionLimit")
    if isinstance(error, AttributeError) and (
        name := re.match(r"'(?:Matrix|Scalar)'.*'(\w+)'", text)
    ):
        return MatlabError(f"Numbers have no fields, so there is no '.{name[1].rstrip('_')}'.")
    if "'CommaSeparatedList'" in text:
        return MatlabError("One value is needed here, but c{...} or s.name gave several or none.")
    if isinstance(error, OSError) and error.strerror:
        return MatlabError(": ".join(map(str, filter(None, (error.filename, error.strerror)))))
    is_user_error = isinstance(error, ValueError | TypeError | LookupError | MemoryError | OSError)
    return MatlabError(text if is_user_error and text else f"{type(error).__name__}: {text}")


def find_source_locations(
    error: BaseException | None, translations: Mapping[str, Translation]
) -> list[tuple[Source, int]]:
    """Return the source and offset of each ``.m`` frame in the traceback of `error`, innermost
    last."""
    locations: list[tuple[Source, int]] = []
    for frame, line in walk_tb(error.__traceback__ if error else None):
        if translation := translations.get(frame.f_code.co_filename):
            if frame.f_code.co_name == STATEMENT_CODE_NAME:
                del locations[-1:]
            locations.append((translation.source, translation.get_offset(line)))
    return locations


def _format_shadowing_hint(line: str, variables: Iterable[str]) -> str:
    """Return a hint if `line` has a subscript on a variable that shadows a builtin, or else ''."""
    subscripted_names = set(re.findall(r"(?<![\w.])(\w+)\(", line))
    names = sorted(subscripted_names & set(variables) & get_signatures().keys())
    return (
        f" If you meant the function {names[0]}, rename the variable that hides it."
        if names
        else ""
    )


def attach_source_location(
    error: Exception, translations: Mapping[str, Translation], variables: Iterable[str]
) -> Exception:
    """Return `error` as a `ScriptError` at the innermost ``.m`` line that was executing."""
    locations = find_source_locations(error, translations)
    if isinstance(error, ScriptError | BrokenPipeError) or not locations:
        return error
    source, offset = locations.pop()
    matlab_error = to_matlab_error(error, variables)
    reason = str(matlab_error)
    if matlab_error.identifier == "MATLAB:badsubscript":
        reason += _format_shadowing_hint(source.get_rest_of_line(offset), variables)
    failure = source.create_error(reason, offset, caret=False)
    callers = dict.fromkeys(
        (caller.name, caller.get_line_number(offset)) for caller, offset in reversed(locations)
    )
    failure.callers = list(callers)[:MAX_CALLERS]
    return failure
