"""Invalidates a session's caches for ``.m`` files that were edited, added or removed."""

import inspect
from pathlib import Path
from typing import Any

from ..analysis.project import (
    SourceFile,
    find_valid_source_file,
    get_file_version,
    list_source_paths,
    read_source_file,
)
from ..boxed.calls import get_user_functions
from ..boxed.workspace import to_python_name
from ..semantics.session import get_session
from ..semantics.values import Handle, Value
from .loader import load_module


def _refresh_listings() -> set[str]:
    """Rescan the source directories, and return the names that may resolve to another file."""
    state = get_session().state
    previous_listings, changed_names = state.pop("listings", {}), set[str]()
    for directory, listing in previous_listings.items():
        changed_names |= listing.keys() ^ list_source_paths(directory).keys()
    search_path = {directory.absolute() for directory in (*get_session().directories, Path())}
    for directory in search_path ^ state.get("search path", search_path):
        changed_names.update(list_source_paths(directory))
    state["search path"] = search_path
    return changed_names


def _find_stale_paths(files: dict[Path, Any], changed_names: set[str]) -> set[Path]:
    """Return the modified `files` and their callers, whose translation depends on the callees."""
    versions = get_session().state.get("file versions", {})
    modified_paths = {path for path in files if get_file_version(path) != versions.get(path)}
    stale_paths: set[Path] = set()
    names = {name.lower() for name in changed_names} | {x.stem.lower() for x in modified_paths}
    while names:
        callers = {
            path
            for path, file in files.items()
            if path not in stale_paths
            and isinstance(file, SourceFile)
            and any(name.rpartition(".")[2].lower() in names for name in file.referenced_names)
        }
        stale_paths |= callers
        names = {path.stem.lower() for path in callers}
    return stale_paths | modified_paths


def _get_main_handle(module: Any, file: SourceFile) -> Handle:
    return getattr(module, to_python_name(file.name)).handle()


def _unload_file(path: Path, file: SourceFile) -> None:
    state = get_session().state
    state.get("resolved files", {}).pop(file, None)
    if (module := state.get("modules", {}).pop(file, None)) is None:
        return

    def call_current_version(*arguments: Value, nargout: int = 1) -> Value:
        current = read_source_file(path)
        return _get_main_handle(load_module(current), current)(*arguments, nargout=nargout)

    if not file.syntax.class_name:  # variables may still hold handles to the old function
        _get_main_handle(module, file).call = call_current_version


def reload_modified_files() -> None:
    """Invalidate each modified file, so that its next call reloads it.

    This resets the persistent variables of the file.
    """
    state = get_session().state
    files, changed_names = state.get("source files", {}), _refresh_listings()
    state.pop("scripts", None)
    for path in _find_stale_paths(files, changed_names):
        if isinstance(file := files.pop(path), SourceFile):
            _unload_file(path, file)
            changed_names |= {file.name, *(function.name for function in file.syntax.functions)}
    for name in changed_names:
        get_user_functions().pop(name, None)


def update_function_visibility() -> None:
    """Hide or restore each loaded function, according to whether its file is on the path."""
    session, functions = get_session(), get_user_functions()
    hidden = session.state.setdefault("hidden functions", {})
    for file, module in session.state.get("modules", {}).items():
        if file.module_stem != file.name:  # packages and private directories are never on it
            continue
        if find_valid_source_file(file.name) is file:
            functions.update(hidden.pop(file, {}))
            continue
        for name, function in list(functions.items()):
            if inspect.unwrap(function).__globals__ is vars(module):
                hidden.setdefault(file, {})[name] = functions.pop(name)
