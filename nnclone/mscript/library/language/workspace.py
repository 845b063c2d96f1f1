"""Variables, function handles and evaluation."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path
from traceback import walk_stack

import numpy as np

from nnclone.mscript.analysis.project import SourceFile, find_source_file, read_source_file
from nnclone.mscript.boxed.calls import get_user_functions
from nnclone.mscript.boxed.workspace import Variables, Workspace, get_global_variables
from nnclone.mscript.errors import MatlabError
from nnclone.mscript.execution import loader
from nnclone.mscript.execution.reloading import update_function_visibility
from nnclone.mscript.semantics.options import match_keyword
from nnclone.mscript.semantics.process_state import capture_output
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import find_file, get_session, resolve_function
from nnclone.mscript.semantics.values import (
    EMPTY,
    Handle,
    Value,
    create_cell_array,
    create_struct_array,
    describe_value,
    format_size,
    get_class,
    get_shape,
    is_text,
    normalize_value,
    to_scalar,
    to_text,
    to_texts,
)
from nnclone.mscript.signatures.index import get_signatures
from nnclone.mscript.syntax import nodes as tree
from nnclone.mscript.syntax.lexer import KEYWORDS


@builtin
def feval(function: Value, *arguments: Value, nargout: int) -> Value:
    return resolve_function(function)(*arguments, nargout=nargout)


@builtin
def func2str(function: Value) -> Value:
    if not isinstance(function, Handle):
        raise TypeError(f"func2str needs a function handle, not a {describe_value(function)}.")
    return function.text


@builtin
def str2func(expression: Value) -> Value:
    text = to_text(expression).strip()
    return loader.evaluate(text if text.startswith("@") else f"@{text}")[0]


@builtin
def inline(formula: Value, *names: Value) -> Value:
    text = to_text(formula)
    nodes = tree.walk(SourceFile.parse(f"[{text}]", "inline").syntax.body)
    free_variables = sorted(
        {x.name for x in nodes if isinstance(x, tree.Name)} - get_signatures().keys()
    )
    return loader.evaluate(
        f"@({','.join(list(map(to_text, names)) or free_variables or ['x'])}){text}"
    )[0]


@builtin
def vectorize(formula: Value) -> Value:
    if isinstance(formula, Handle):
        return str2func(vectorize(formula.text))
    return re.sub(r"\.?([*/^])", r".\1", to_text(formula, "The formula"))


@builtin
def fcnchk(function: Value, *names: Value) -> Value:
    return (
        resolve_function(function)
        if not is_text(function) or isvarname(function)
        else inline(function, *names)
    )


@builtin
def deal(*values: Value, nargout: int) -> Value:
    if len(values) not in (1, max(nargout, 1)):
        raise ValueError(f"deal got {len(values)} values for {nargout} outputs.")
    return values * max(nargout, 1) if len(values) == 1 else values


def _find_definition(function: Value) -> tree.Function | None:
    source_file = find_source_file(resolve_function(function).text)
    return source_file.syntax.functions[0] if source_file and not source_file.is_script else None


@builtin
def nargin(function: Value = None) -> Value:
    if function is None:
        raise MatlabError("nargin without an argument is valid only in a function.")
    return resolve_function(function).input_count


@builtin
def nargout(function: Value = None) -> Value:
    if function is None:
        raise MatlabError("nargout without an argument is valid only in a function.")
    if not (definition := _find_definition(function)):
        return -1
    return len(definition.outputs) * (-1 if "varargout" in definition.outputs else 1)


def _describe_count_error(low: Value, high: Value, count: Value, kind: str) -> str:
    if to_scalar(low) <= to_scalar(count) <= to_scalar(high):
        return ""
    return f"{'Not enough' if to_scalar(count) < to_scalar(low) else 'Too many'} {kind} arguments."


@builtin
def nargchk(low: Value, high: Value, count: Value, result_type: Value = "string") -> Value:
    error_message = _describe_count_error(low, high, count, "input")
    return (
        {"message": error_message}
        if error_message and to_text(result_type) == "struct"
        else error_message or EMPTY
    )


@builtin
def narginchk(low: Value, high: Value, *, workspace: Workspace) -> None:
    if error_message := _describe_count_error(low, high, workspace["nargin"], "input"):
        raise MatlabError(error_message)


@builtin
def nargoutchk(low: Value, high: Value, *, workspace: Workspace) -> None:
    if error_message := _describe_count_error(low, high, workspace["nargout"], "output"):
        raise MatlabError(error_message)


@builtin
def eval_(text: Value, fallback: Value = None, *, nargout: int, workspace: Workspace) -> Value:
    try:
        if nargout:
            return loader.evaluate(to_text(text, "eval's text"), workspace, nargout)
        return loader.run_statements(to_text(text, "eval's text"), workspace)
    except ValueError, TypeError, LookupError, NameError:
        if fallback is None:
            raise
        return eval_(fallback, nargout=nargout, workspace=workspace)


@builtin
def evalc(text: Value, *, nargout: int, workspace: Workspace) -> Value:
    with capture_output() as output:
        results = eval_(text, nargout=max(nargout - 1, 0), workspace=workspace)
    return output.getvalue(), *(results or ())


def _resolve_workspace(workspace_name: Value, is_read_only: bool = False) -> Workspace:
    if match_keyword("evalin", workspace_name, ["base", "caller"]) == "caller":
        translations = loader.get_translations()
        callers = [x for x, _ in walk_stack(None) if x.f_code.co_filename in translations][1:]
        if is_read_only and callers and callers[0].f_code.co_name != "<module>":
            variables = dict(callers[0].f_locals)
            holder = next((x for x in variables.values() if isinstance(x, Variables)), None)
            return Workspace(dict(vars(holder)) if holder else variables)
        if {x.f_code.co_name for x in callers} != {"<module>"}:
            raise ValueError(
                "The 'caller' workspace is accessible only if it is the main script's. "
                "A function's can be read: x = evalin('caller', 'x')."
            )
    return Workspace(get_session().base)


@builtin
def evalin(workspace_name: Value, text: Value, fallback: Value = None, *, nargout: int) -> Value:
    workspace = _resolve_workspace(workspace_name, is_read_only=nargout > 0)
    if nargout == 1 and type(text) is str and text in workspace:  # needs no translation
        return workspace[text]
    return eval_(text, fallback, nargout=nargout, workspace=workspace)


@builtin
def assignin(workspace_name: Value, name: Value, value: Value) -> None:
    if not isvarname(name):
        raise ValueError(f"{to_text(name)!r} is not a valid variable name.")
    _resolve_workspace(workspace_name)[to_text(name)] = value


@builtin
def run(script: Value, *, workspace: Workspace) -> None:
    name = to_text(script, "The script's name")
    if loader.run_ported(re.sub(r"\.m(lx)?$", "", name), workspace):
        return
    path = find_file(name, ".mlx", ".m")
    source_file = find_source_file(name) or (
        read_source_file(path) if path and path.is_file() else None
    )
    if source_file is None:
        raise FileNotFoundError(f"There is no script {name!r}.")
    if (
        directory := Path(source_file.source.name).parent.absolute()
    ) not in get_session().directories:
        get_session().directories.append(directory)
    if source_file.is_script:
        loader.run_script(source_file, workspace)
    else:
        resolve_function(source_file.name)(nargout=0)


@builtin
def isvarname(name: Value) -> Value:
    text = to_text(name) if is_text(name) else ""
    return bool(re.fullmatch(r"[A-Za-z]\w{0,62}", text, re.ASCII)) and text not in KEYWORDS


@builtin
def iskeyword(name: Value) -> Value:
    return is_text(name) and to_text(name) in KEYWORDS


@builtin
def exist(query: Value, kind: Value = "", *, workspace: Workspace) -> Value:
    name, kind = to_text(query, "The name"), to_text(kind)
    if kind not in ("", "var", "file", "dir", "builtin", "class"):
        raise ValueError(f"exist has no kind {kind!r}. Choose from: var, file, dir, builtin.")
    if kind in ("", "var") and name in workspace:
        return 1
    path = find_file(name, ".mlx", ".m") if name and kind in ("", "file", "dir") else None
    if path and (path.is_dir() or kind != "dir"):
        return 7 if path.is_dir() else 2
    if name in get_signatures() and kind in ("", "builtin", "file"):
        return 2 if kind == "file" or get_signatures()[name].traits.is_toolbox else 5
    return 2 if not kind and name in get_user_functions() else 0


def match_names(names: list[str], arguments: list[str]) -> list[str]:
    if "-regexp" in arguments:
        patterns = arguments[arguments.index("-regexp") + 1 :]
        return [name for name in names if any(re.search(p, name) for p in patterns)]
    return [name for name in names if any(fnmatchcase(name, word) for word in arguments)]


@builtin
def clear(*arguments: Value, workspace: Workspace) -> None:
    words = [word for x in arguments for word in to_texts(x)]
    first = words[0].lstrip("-") if words else ""
    if first in ("all", "functions", "classes"):
        get_session().state.pop("persistent", None)
    for owner, name in list(get_session().state.get("persistent", ())):
        if owner.__name__ in words:
            del get_session().state["persistent"][owner, name]
    if first in ("all", "classes", "global"):
        for name in match_names(list(get_global_variables()), words[1:] or ["*"]):
            if workspace.is_global(name):
                del workspace[name]
            del get_global_variables()[name]
    if first not in ("global", "functions"):
        clears_all = first in ("", "all", "classes", "variables")
        for name in match_names(list(workspace), ["*"] if clears_all else words):
            if name not in ("nargin", "nargout"):
                del workspace[name]


@builtin
def clearvars(*arguments: Value, workspace: Workspace) -> None:
    words = [word for x in arguments for word in to_texts(x)]
    except_index = words.index("-except") if "-except" in words else len(words)
    patterns = [word for word in words[:except_index] if word != "-global"] or ["*"]
    excluded_names = match_names(list(workspace), words[except_index + 1 :])
    for name in set(match_names(list(workspace), patterns)) - {
        *excluded_names,
        "nargin",
        "nargout",
    }:
        if "-global" not in words:
            del workspace[name]
        elif workspace.is_global(name):
            del workspace[name], get_global_variables()[name]


def _list_variables(patterns: tuple[Value, ...], workspace: Workspace) -> list[str]:
    words = list(map(to_text, patterns))
    if "-file" in words:
        raise ValueError("'-file' is not supported. Use fieldnames(load(file)).")
    return [
        n for n in match_names(list(workspace), words or ["*"]) if n not in ("nargin", "nargout")
    ]


@builtin
def who(*patterns: Value, nargout: int, workspace: Workspace) -> Value:
    names = _list_variables(patterns, workspace)
    if nargout:
        return create_cell_array(names, (len(names), min(len(names), 1)))
    if names:
        print(f"\nYour variables are:\n\n{'  '.join(names)}\n")
    return None


@builtin
def whos(*patterns: Value, nargout: int, workspace: Workspace) -> Value:
    values = {name: workspace[name] for name in _list_variables(patterns, workspace)}
    if not nargout:
        for name, size, kind in [("Name", "Size", "Class")] + [
            (name, format_size(x), get_class(x)) for name, x in values.items()
        ]:
            print(f"  {name:<16} {size:<14} {kind}")
        return None
    records = [
        {"name": name, "size": np.array(get_shape(x), float), "class": get_class(x)}
        for name, x in values.items()
    ]
    return normalize_value(
        create_struct_array(records, (len(records), 1), ["name", "size", "class"])
    )


@builtin
def mfilename(option: Value = "") -> Value:
    translations = loader.get_translations()
    code_names = (frame.f_code.co_filename for frame, _ in walk_stack(None))
    paths = (Path(translations[name].source.name) for name in code_names if name in translations)
    script = next((path.resolve() for path in paths if path.is_file()), get_session().script)
    if script is None:
        return ""
    return str(script.with_suffix("")) if to_text(option).startswith("fullpath") else script.stem


def _resolve_directories(arguments: tuple[Value, ...]) -> list[Path]:
    names = [n for x in arguments if is_text(x) for n in to_text(x).split(os.pathsep) if n]
    paths = (find_file(name) for name in names if name not in ("-begin", "-end", "-frozen"))
    return [path.absolute() for path in paths if path and path.is_dir()]


@builtin
def addpath(*directories: Value) -> None:
    get_session().directories += [
        path for path in _resolve_directories(directories) if path not in get_session().directories
    ]
    update_function_visibility()


@builtin
def rmpath(*directories: Value) -> None:
    get_session().directories[1:] = [
        p for p in get_session().directories[1:] if p not in _resolve_directories(directories)
    ]
    update_function_visibility()


@builtin
def path_(*lists: Value, nargout: int) -> Value:
    """Return or display the search path.

    The directories in `lists` replace all entries except the script's directory.
    """
    previous = dict.fromkeys(str(path.absolute()) for path in get_session().directories)
    if lists:
        del get_session().directories[1:]
        addpath(*lists)
    elif not nargout:
        print(*(f"\t{directory}" for directory in previous), sep="\n")
    return os.pathsep.join(previous) if nargout else None


@builtin
def restoredefaultpath() -> None:
    """Remove the directories that the script added to the search path."""
    del get_session().directories[1:]
    update_function_visibility()


@builtin
def genpath(directory: Value) -> Value:
    paths = []
    for root in _resolve_directories((directory,)):
        for path, subdirectories, _ in os.walk(root):
            subdirectories[:] = sorted(
                name for name in subdirectories if name[0] not in ".@+" and name != "private"
            )
            paths.append(path + os.pathsep)
    return "".join(paths)


@builtin
def matlab() -> Value:
    """Return the supported functions of the ``matlab`` namespace, as nested structs."""
    from ..io.import_options import make_valid_name
    from ..text.strings import map_texts

    name_converter = Handle(lambda text, nargout: map_texts(text, make_valid_name), "makeValidName")
    editor = {"getActiveFilename": str(get_session().script or "")}
    return {"lang": {"makeValidName": name_converter}, "desktop": {"editor": editor}}
