"""Completion of variables, fields, functions and file names."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..analysis.project import list_source_paths
from ..boxed.calls import get_user_functions
from ..execution.reloading import reload_modified_files
from ..help.pages import get_summary
from ..semantics.indexing import get_contents
from ..semantics.session import get_session
from ..semantics.values import MatlabObject, Value, format_size, get_class
from ..signatures.index import get_signatures
from ..syntax.lexer import KEYWORDS

# The code before an unclosed quote. A quote directly after a value is a transpose.
_OPEN_QUOTE = re.compile(r"""(?:[^'"%]|(?<=[\w)\]}.'])'|'[^']*'|"[^"]*")*+['"](.*)""")
_FILE_COMMAND = re.compile(r"\s*(?:addpath|cd|delete|dir|load|ls|run|save|type)\s+([^\s=(]*)")
_MEMBER_ACCESS = re.compile(r"(?<![\w.])([A-Za-z]\w*)((?:\.\w+|\{[\d, ]+\})*)\.(\w*)$")


def describe_variable(value: Value) -> str:
    return f"{format_size(value)} {get_class(value)}"


def _list_paths(prefix: str) -> dict[str, str]:
    directory = prefix[: max(prefix.rfind("/"), prefix.rfind("\\")) + 1]
    with suppress(OSError, ValueError):
        return {
            directory + path.name + ("/" if path.is_dir() else ""): ""
            for path in Path(directory).iterdir()
            if prefix.startswith(".", len(directory)) or not path.name.startswith(".")
        }
    return {}


def _list_fields(value: Value, path: str) -> list[str]:
    """Return the fields of `value` after a `path` such as ``.layers{1}``. No function is called."""
    with suppress(ValueError, TypeError, LookupError, AttributeError):
        for field, subscripts in re.findall(r"\.(\w+)|\{(.*?)\}", path):
            if field:
                value = value.get_field(field) if isinstance(value, MatlabObject) else value[field]
            else:
                value, *_ = get_contents(value, list(map(float, subscripts.split(","))))
        if isinstance(value, MatlabObject):
            return value.get_field_names()
        return list(value if isinstance(value, dict) else value.dtype.names)
    return []


def _list_names(prefix: str, variables: Mapping[str, Value]) -> dict[str, str]:
    reload_modified_files()
    directories = (*get_session().directories, Path())
    files = (name for x in directories for name in list_source_paths(x))
    builtins = (name for name in get_signatures() if name.lower().startswith(prefix.lower()))
    return (
        dict.fromkeys(KEYWORDS, "keyword")
        | {name: get_summary(name) for name in builtins}
        | dict.fromkeys(get_user_functions(), "function")
        | {name.removeprefix("+"): "file" for name in files}
        | {name: describe_variable(value) for name, value in variables.items()}
    )


def find_completions(
    line: str, variables: Mapping[str, Value] | None
) -> tuple[str, dict[str, str]]:
    """Return the suffix of `line` to replace, and each completion with its description."""
    variables = variables or {}
    if match := _OPEN_QUOTE.fullmatch(line) or _FILE_COMMAND.fullmatch(line):
        prefix, candidates = match[1], _list_paths(match[1])
    elif match := _MEMBER_ACCESS.search(line):
        fields = _list_fields(variables.get(match[1]), match[2])
        prefix, candidates = match[3], dict.fromkeys(fields, "")
    elif match := re.search(r"\b[A-Za-z]\w*$", line):
        prefix, candidates = match[0], _list_names(match[0], variables)
    else:
        return "", {}
    names = [name for name in candidates if name.startswith(prefix)] or [
        name for name in candidates if name.lower().startswith(prefix.lower())
    ]
    names.sort(key=lambda name: (name not in variables, name.lower()))
    return prefix, {name: candidates[name] for name in names}
