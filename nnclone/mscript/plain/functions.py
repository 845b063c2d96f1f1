"""Calls of the script library with plain values."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..semantics.registry import get_builtin, reads_nargout
from ..semantics.session import get_session, is_session_active
from ..semantics.values import Handle
from ..signatures.index import get_signatures
from ..signatures.traits import Effect
from .conversion import from_script_value, to_script_value
from .fast_paths import try_call

_UNAVAILABLE_EFFECTS = Effect.EXECUTES_CODE | Effect.WRITES_BASE_WORKSPACE | Effect.CLEARS_VARIABLES


def is_available(name: str) -> bool:
    """Return whether the builtin `name` works without a script's variables and figures."""
    signature = get_signatures().get(name)
    if signature is None or signature.traits.effects & _UNAVAILABLE_EFFECTS:
        return False
    return not signature.module.startswith("graphics.") and signature.module != "toolbox.plots"


def _search_program_directory() -> None:
    """Add the running program's directory to the search path for data files, as for a script."""
    file, session = getattr(sys.modules.get("__main__"), "__file__", None), get_session()
    if file and not session.directories and not is_session_active():
        session.directories.append(Path(file).resolve().parent)


def call_builtin(name: str, arguments: Any, nargout: int, **context: Any) -> Any:
    _search_program_directory()
    with np.errstate(all="ignore"):
        result = get_builtin(name).call(
            *map(to_script_value, arguments), nargout=nargout, **context
        )
    return (
        tuple(map(from_script_value, result))
        if type(result) is tuple
        else from_script_value(result)
    )


@cache
def create_function(name: str) -> Callable[..., Any]:
    """Return the builtin `name` as a function of plain values."""
    traits = get_signatures()[name].traits

    def call(*arguments: Any, nargout: int | None = None, **options: Any) -> Any:
        if nargout is None and not options and (result := try_call(name, arguments)) is not None:
            return result
        arguments += tuple(item for pair in options.items() for item in pair)
        context: dict[str, Any] = (
            {"workspace": {}} if traits.effects & Effect.USES_WORKSPACE else {}
        )
        if nargout is None:  # 0 also gives the result, if there is one
            nargout = traits.default_result_count if reads_nargout(name) else 0
        return call_builtin(name, arguments, nargout, **context)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = f"MATLAB's ``{name}``, on plain arrays. ``nargout=n`` asks for n results."
    vars(call)["builtin_name"] = name
    return call


def load(file: str, *options: str) -> Any:
    """Return the variables of a ``.mat`` file as a `Struct`, or the matrix in a text file."""
    return call_builtin("load", (file, *options), 1, workspace={})


def save(file: str, /, *options: str, **variables: Any) -> None:
    """Write variables as MATLAB's ``save`` does: ``save("result.mat", net=net, y=y)``."""
    workspace = {name: to_script_value(x) for name, x in variables.items()}
    call_builtin("save", (file, *options, *variables), 0, workspace=workspace)


def display(value: Any, name: str | None = None) -> None:
    """Print `value` under `name`, as a MATLAB statement without a semicolon does."""
    if value is not None:
        call_builtin("display", (value, name) if name else (value,), 0)


def display_handle(text: str, name: str) -> None:
    """Print the function handle `text`, such as ``@(x)x+1``, as the value of `name`."""
    call_builtin("display", (Handle(lambda: None, text), name), 0)


def parse_arguments(words: Sequence[str] | None = None) -> list[Any]:
    """Parse the command-line `words`: ``30`` and ``[1 2 3]`` as numbers, and others as text."""
    from ..execution.loader import parse_command_line_value

    words = sys.argv[1:] if words is None else words
    return [from_script_value(parse_command_line_value(word)) for word in words]


def to_count(value: Any) -> int:
    """Return `value` as an int, and raise unless it is a whole number of at least 1."""
    if np.size(value) != 1 or not (value >= 1 and value % 1 == 0):
        raise ValueError(f"Got {value!r:.40}; expected a whole number of at least 1.")
    return int(value)


def format_number(x: Any) -> str:
    """Return the number `x` formatted as in MATLAB's ``"text" + x``."""
    return call_builtin("string", [x], 1).item()
