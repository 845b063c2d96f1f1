"""The interpreter state of one script: search path, display format, globals and open files."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import MatlabError
from ..signatures.index import get_signatures
from .registry import get_builtin
from .values import Handle, Value, describe_value, is_text, to_text


@dataclass(eq=False)
class Session:
    script: Path | None = None
    encoding: str | None = None
    directories: list[Path] = field(default_factory=list)  # searched after the working directory
    number_format: str = "short"
    compact: bool = False
    echoes_source: bool = False
    allows_echo: bool = True  # if false, ``echo on`` prints nothing
    rejects_matrix_division: bool = False  # generated code calls `mrdivide`, never ``/``
    is_ported: bool = False  # Python is running a ported file
    depth: int = 0  # the nesting depth of running scripts
    base: dict[str, Any] = field(default_factory=dict)  # the namespace of the main script
    state: dict[str, Any] = field(default_factory=dict)  # per-subsystem state, by name
    cleanup: ExitStack = field(default_factory=ExitStack)  # unwound when the run ends
    find_user_function: Callable[[str], Handle | None] = lambda name: None


class _ThreadLocalSession(threading.local):
    """The per-thread default session, used by ported files and direct library calls."""

    def __init__(self) -> None:
        self.session = Session()


_active_session: ContextVar[Session | None] = ContextVar("session", default=None)
_thread_local_session = _ThreadLocalSession()


def get_session() -> Session:
    return _active_session.get() or _thread_local_session.session


def is_session_active() -> bool:
    return _active_session.get() is not None


def activate_session(new: Session) -> AbstractContextManager[object]:
    return _active_session.set(new)


def find_file(name: str, *suffixes: str) -> Path | None:
    """Return the file or directory `name`, with either path separator and in any letter case.

    The working directory is searched first, then the script's. `suffixes` are tried if `name`
    has none; a directory is then returned only if no file matches.
    """
    path = Path(name.replace("\\", "/"))
    candidates = [path] if path.suffix or not path.name else [*_add_suffixes(path, suffixes), path]
    directory_match = None
    for directory in (Path(), *get_session().directories):
        for candidate in candidates:
            if match := _find_ignoring_case(directory / candidate):
                if not (suffixes and match.is_dir()):
                    return match
                directory_match = directory_match or match
    return directory_match


def _add_suffixes(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in suffixes]


def _find_ignoring_case(path: Path) -> Path | None:
    try:
        if path.exists():
            return path
        if parent := _find_ignoring_case(path.parent):
            folded_name = path.name.casefold()
            return min(
                (p for p in parent.iterdir() if p.name.casefold() == folded_name), default=None
            )
    except OSError, ValueError, RecursionError:
        pass  # not a name that this system can have
    return None


def resolve_function(reference: Value) -> Handle:
    """Return the handle for `reference`, a handle or name. User functions shadow builtins."""
    if isinstance(reference, Handle):
        return reference
    if not is_text(reference):
        raise TypeError(f"Expected a function handle or name, not a {describe_value(reference)}.")
    name = to_text(reference)
    if user_function := get_session().find_user_function(name):
        return user_function
    if name not in get_signatures():
        raise MatlabError(f"Undefined function {name!r}.", "MATLAB:UndefinedFunction")
    return get_builtin(name)
