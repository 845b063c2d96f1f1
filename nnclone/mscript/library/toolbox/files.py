"""Saving and loading variables and networks."""

import re
from collections.abc import Callable, MutableMapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from nnclone.core.suggestions import format_suggestion
from nnclone.data.samples.catalog import SAMPLE_SETS
from nnclone.io.mat import CLASS_FIELD
from nnclone.mscript.semantics.options import match_keyword
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.session import find_file
from nnclone.mscript.semantics.undefined_names import explain_undefined_name, is_sample_data
from nnclone.mscript.semantics.values import (
    OBJECTS,
    Handle,
    MatlabObject,
    Value,
    get_class,
    normalize_value,
    to_texts,
)
from nnclone.mscript.semantics.warnings import warn
from nnclone.storage.export import genfunction
from nnclone.storage.reader import UnreadableObject, read_variables

from ....storage.conversion import map_recursive
from ....storage.files import deserialize_networks, write_variables, write_version_4
from ...errors import MatlabError
from ..io.directories import find_update_path, require_file, resolve_output_path
from ..io.text_matrices import read_matrix
from ..io.text_writing import format_ascii_matrices, save_text
from ..language.workspace import match_names
from .conversion import to_argument, unwrap_networks, wrap_network
from .sample_variables import create_sample_variables

Workspace = MutableMapping[str, Value]
FORMAT_FLAGS = ("-mat", "-v4", "-v6", "-v7", "-v7.3", "-nocompression")  # -v7.3 gives version 7
SAVE_FLAGS = (*FORMAT_FLAGS, "-ascii", "-double", "-tabs", "-append", "-struct", "-regexp")


class UnreadableValue(MatlabObject):
    """A placeholder for a saved object that cannot be loaded. Using it raises an error."""

    def __init__(self, class_name: str, hint: str = "") -> None:
        self.class_name, self.hint = class_name, hint

    def _raise_unsupported(self, *arguments: Value, nargout: int = 1) -> Value:
        reason = self.hint or "nnclone does not run it."
        raise MatlabError(f"This {self.class_name} came from a file, and cannot be used. {reason}")

    def index_parentheses(self, arguments: Sequence[Value], nargout: int) -> Value:
        return self._raise_unsupported()

    def index_braces(self, arguments: Sequence[Value]) -> Value:
        return self._raise_unsupported()

    def get_field(self, name: str) -> Value:
        return self._raise_unsupported()

    def find_method(self, name: str) -> Callable[..., Value] | None:
        """Raise an error for any method `name`, because even the object's size is unknown."""
        is_known = self.class_name == "function_handle" or name in ("class", "isa", "disp")
        return None if is_known else self._raise_unsupported

    def describe(self) -> str:
        return f"  unreadable {self.class_name}. {self.hint}".rstrip()


def _split_flags(
    function: str, arguments: Sequence[Value], flags: Sequence[str]
) -> tuple[list[str], set[str]]:
    texts = [text for x in arguments for text in to_texts(x, f"An argument of {function}")]
    selected_flags = {
        match_keyword(function, text, flags) for text in texts if text.startswith("-")
    }
    return [text for text in texts if not text.startswith("-")], selected_flags


def _select_names(available: Sequence[str], patterns: list[str], flags: set[str]) -> list[str]:
    if "-regexp" in flags:
        return match_names(list(available), ["-regexp", *patterns])
    matches = (name for pattern in patterns for name in match_names(list(available), [pattern]))
    return list(dict.fromkeys(matches) if patterns else available)


def _find_unmatched_patterns(
    available: Sequence[str], patterns: list[str], flags: set[str]
) -> list[str]:
    return [
        pattern
        for pattern in patterns
        if "-regexp" not in flags and not _select_names(available, [pattern], flags)
    ]


@builtin
def load(*arguments: Value, nargout: int, workspace: Workspace) -> Value:
    names, flags = _split_flags("load", arguments, ("-mat", "-ascii", "-regexp"))
    name, *patterns = names or ["matlab.mat"]
    stem = name.removesuffix(".mat")
    if is_sample_data(stem) and not find_file(name, ".mat"):
        if stem not in SAMPLE_SETS:
            raise LookupError(explain_undefined_name(stem))
        samples = create_sample_variables(stem)
        selected = {key: samples[key] for key in _select_names(list(samples), patterns, flags)}
        return selected if nargout else workspace.update(selected)
    path = require_file(name, ".mat")
    with path.open("rb") as file:
        is_binary = file.read(6) == b"MATLAB" or path.suffix.lower() == ".mat"
    if "-ascii" in flags or not (is_binary or "-mat" in flags):
        if nargout:
            return read_matrix(path)
        variables = {_derive_variable_name(name): normalize_value(read_matrix(path))}
    else:
        variables = _load_mat_variables(path, patterns, flags)
    if nargout:
        return variables
    workspace.update(variables)
    return None


def _derive_variable_name(file: str) -> str:
    name = re.sub(r"\W", "_", Path(file.replace("\\", "/")).stem, flags=re.ASCII)
    return name if name[:1].isalpha() else f"X{name}"


def _load_mat_variables(path: Path, patterns: list[str], flags: set[str]) -> dict[str, Value]:
    saved_variables, variables = read_variables(path, tag_objects=True), {}
    for name in _find_unmatched_patterns(list(saved_variables), patterns, flags):
        warn(f"Variable {name!r} not found.", "MATLAB:load:variableNotFound")
    for name in _select_names(list(saved_variables), patterns, flags):
        try:
            variables[name] = map_recursive(
                deserialize_networks(saved_variables[name]), _restore_script_value
            )
        except ValueError as error:
            warn(f"{name!r} was not loaded from {path.name}: {error}")
            # The placeholder prevents the use of an earlier value of this variable.
            variables[name] = UnreadableValue("variable", f"Loading it failed: {error}")
    return variables


def _restore_script_value(x: Any) -> Value:
    if isinstance(x, UnreadableObject):
        return UnreadableValue(x.class_name, x.hint)
    if type(x) is dict and CLASS_FIELD in x:
        if "values" not in x:
            return UnreadableValue(x[CLASS_FIELD], "Its contents were not saved.")
        from ..io.mat_objects import restore_object

        return restore_object(x)
    return normalize_value(wrap_network(x))


def _convert_for_saving(x: Value, unsaved_classes: list[str]) -> Any:
    """Return `x` with its objects converted to tagged structs.

    If only an object's class name can be saved, append that name to `unsaved_classes`.
    """

    def convert(item: Any) -> Any:
        if getattr(item, "dtype", None) == OBJECTS:
            return {CLASS_FIELD: "object array", "values": item["@"]}
        if not isinstance(item, MatlabObject):
            return item
        from ..io.mat_objects import tag_object

        tagged = tag_object(item, partial(_convert_for_saving, unsaved_classes=unsaved_classes))
        if tagged is not item:
            return tagged
        unsaved_classes.append(item.class_name)
        return {CLASS_FIELD: item.class_name}

    return map_recursive(unwrap_networks(x), convert)


@builtin
def save(*arguments: Value, workspace: Workspace) -> None:
    names, flags = _split_flags("save", arguments, SAVE_FLAGS)
    name, *patterns = names or ["matlab.mat"]
    source = workspace
    if "-struct" in flags:
        source = workspace.get(patterns.pop(0)) if patterns else None  # type: ignore[assignment]
        if type(source) is not dict:
            raise TypeError("save -struct needs the name of a variable that is a 1x1 struct.")
    for missing in _find_unmatched_patterns(list(source), patterns, flags):
        raise LookupError(f"There is no variable {missing!r}. {format_suggestion(missing, source)}")
    variables = {key: source[key] for key in _select_names(sorted(source), patterns, flags)}
    if "-ascii" in flags:
        text = format_ascii_matrices(list(variables.values()), "-double" in flags, "-tabs" in flags)
        save_text(name, text, "-append" in flags)
        return
    for flag in sorted(flags & {"-double", "-tabs"}):
        raise ValueError(f"The option {flag} of save requires -ascii.")
    path = (
        find_update_path(name, ".mat") if "-append" in flags else resolve_output_path(name, ".mat")
    )
    contents = _convert_variables(variables, patterns)
    is_appending = "-append" in flags and path.exists()
    if "-v4" in flags and not is_appending:
        write_version_4(path, contents)
    else:
        compress = not flags & {"-v6", "-nocompression"}
        write_variables(path, contents, is_appending, compress)


def _convert_variables(variables: dict[str, Value], requested: Sequence[str]) -> dict[str, Any]:
    contents = {}
    for name, value in variables.items():
        unsaved_classes: list[str] = []
        contents[name] = _convert_for_saving(value, unsaved_classes)
        if not unsaved_classes:
            continue
        reason = f"a .mat file from nnclone cannot hold a {unsaved_classes[0]}."
        if get_class(value) not in unsaved_classes:
            warn(f"{name!r} was saved with a placeholder in it: {reason}")
        elif name in requested:
            raise TypeError(f"Cannot save {name}: {reason}")
        else:
            warn(f"{name!r} was not saved: {reason}")
            del contents[name]
    return contents


@builtin
def genFunction(
    net: Value, name: Value = "neural_function", *options: Value, workspace: Workspace
) -> None:
    path = genfunction.genFunction(
        to_argument(net), resolve_output_path(name), *map(to_argument, options)
    )
    # The script was translated before the file existed, so calls go to a handle that runs sim.
    if path.suffix == ".m":
        workspace[path.stem] = Handle(partial(get_builtin("sim").call, net), path.stem)
