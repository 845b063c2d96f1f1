"""Compiles and executes translated files and text in the current session."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ..analysis import ir
from ..analysis.project import SourceFile, find_source_file, get_loaded_files
from ..analysis.resolver import resolve_file, resolve_in_workspace
from ..backends.literal.echo import EchoingEmitter
from ..backends.literal.statements import StatementEmitter
from ..backends.literal.translator import Translation, translate
from ..backends.native.instrumentation import MonitoringEmitter
from ..backends.native.state import get_native_state
from ..backends.source_text import get_module_name
from ..boxed.calls import get_user_functions
from ..boxed.workspace import Workspace, to_python_name
from ..errors import MatlabError, Return, ScriptError
from ..semantics.session import get_session
from ..semantics.values import Handle, Value
from ..signatures.index import get_signatures, has_effect
from ..signatures.traits import Effect

MAX_DEPTH = 100  # of scripts and evaluated text inside each other
MAX_CACHE_ENTRIES = 256


def get_translations() -> dict[str, Translation]:
    """Return the compiled translations, by the file name in their code objects."""
    return get_session().state.setdefault("translations", {})


def _register_translation(translation: Translation) -> str:
    """Register `translation` for tracebacks, and return its unique file name."""
    name = f"<{translation.source.name} {id(translation)}>"
    get_translations()[name] = translation
    return name


def translate_module(module: ir.Module, has_source_lines: bool = True) -> Translation:
    """Translate `module` for execution in the current session."""
    default: Any = StatementEmitter
    if any(has_effect(name, Effect.ECHOES_SOURCE) for name in module.mentioned_names):
        default = EchoingEmitter
    elif has_source_lines and get_native_state().mode != "never":
        default = partial(MonitoringEmitter, _register_translation)
    return translate(module, emitter_class=get_session().state.get("emitter class", default))


def compile_statements(
    translation: Translation, body: list[ast.stmt], has_source_lines: bool = True
) -> CodeType:
    name = _register_translation(translation) if has_source_lines else "<text>"
    # Python reads names that are declared global more quickly, even at the top of a module.
    loops = (node for node in body if isinstance(node, ast.For | ast.While))
    names = {x.id for loop in loops for x in ast.walk(loop) if isinstance(x, ast.Name)}
    declared: list[ast.stmt] = [ast.Global(sorted(names), lineno=1, col_offset=0)] if names else []
    return compile(ast.Module(declared + body, []), name, "exec")


def _import(name: str, *arguments: Any) -> Any:
    if name.startswith("nnclone.mscript."):
        return builtins.__import__(name, *arguments)
    # The resolver has already found the file, perhaps in a package or private directory.
    qualified = (x for x in get_loaded_files() if x.name != x.module_stem == name)
    file = (
        next(qualified, None) or find_source_file(name) or find_source_file(name.removesuffix("_"))
    )
    return load_module(file) if file else builtins.__import__(name, *arguments)


def create_namespace() -> dict[str, Any]:
    """Return globals in which ``from helper import helper`` loads ``helper.m``."""
    return {"__builtins__": vars(builtins) | {"__import__": _import}, "__name__": "script"}


def load_module(file: SourceFile) -> ModuleType:
    modules = get_session().state.setdefault("modules", {})
    if file not in modules:
        module = modules[file] = ModuleType(file.name)
        vars(module).update(create_namespace())
        translation = translate_module(resolve_file(file))
        exec(compile_statements(translation, translation.parse().body), vars(module))
    return modules[file]


def _find_ported_file(name: str) -> Path | None:
    """Return the path of the ported function `name`, or None if there is no such file.

    A ported script prefers this file to the ``.m`` file, because the user may have edited it.
    """
    directories = get_session().directories if get_session().is_ported else []
    paths = (directory / f"{get_module_name(name)}.py" for directory in directories)
    return next((path for path in paths if name.isidentifier() and path.is_file()), None)


def find_user_function(name: str) -> Handle | None:
    if name not in get_user_functions() and _find_ported_file(name):
        builtins.__import__(get_module_name(name))
    if name in get_user_functions():
        return get_user_functions()[name].handle()
    file = find_source_file(name)
    if file is None:
        return None
    if file.is_script:
        return Handle(lambda nargout: run_script(file, Workspace(get_session().base)), name, 0)
    return getattr(load_module(file), to_python_name(file.name)).handle()


def _run_in_workspace(code: CodeType, workspace: Workspace) -> None:
    """Execute `code` with the variables of `workspace`, in a namespace with separate imports."""
    if get_session().depth >= MAX_DEPTH:
        raise MatlabError(f"Scripts are nested more than {MAX_DEPTH} deep. Does one run itself?")
    inner = Workspace(create_namespace())
    inner.replace_with(workspace)
    session, base = get_session(), get_session().base
    if workspace.namespace is base:  # so that ``assignin`` and ``evalin`` use the running copy
        session.base = inner.namespace
    session.depth += 1
    try:
        with suppress(Return):
            exec(code, inner.namespace)
    finally:
        session.depth -= 1
        session.base = base
        workspace.replace_with(inner)
        inner.replace_with(Workspace({}))  # a function defined in `code` keeps the namespace alive


def _compile_in_workspace(
    file: SourceFile, workspace: Workspace, has_source_lines: bool, functions: Iterable[str] = ()
) -> CodeType:
    """Compile `file` for `workspace`. `functions` names loaded functions that have no file."""
    module = resolve_in_workspace(file, frozenset(workspace), frozenset(functions))
    translation = translate_module(module, has_source_lines)
    return compile_statements(translation, translation.parse().body, has_source_lines)


def _get_cached_code(
    key: object, workspace: Workspace, create_code: Callable[[], CodeType]
) -> CodeType:
    """Return the code for `key`, cached for each set of existing variable names."""
    cache = get_session().state.setdefault("scripts", {})
    if (key := (key, frozenset(workspace))) not in cache:
        if len(cache) >= MAX_CACHE_ENTRIES:
            cache.clear()
        cache[key] = create_code()
    return cache[key]


def run_script(file: SourceFile, workspace: Workspace) -> None:
    _run_in_workspace(
        _get_cached_code(
            file, workspace, lambda: _compile_in_workspace(file, workspace, has_source_lines=True)
        ),
        workspace,
    )


def run_input(file: SourceFile, workspace: Workspace) -> None:
    """Run the interactive input `file` in `workspace`, with the functions of earlier input."""
    typed_names = get_session().state.setdefault("typed functions", set())
    typed_names.update(function.name for function in file.syntax.functions)
    # The local function of a file that ran earlier must not shadow a builtin.
    functions = (x for x in get_user_functions() if x in typed_names or x not in get_signatures())
    code = _compile_in_workspace(file, workspace, has_source_lines=True, functions=functions)
    _run_in_workspace(code, workspace)


def run_ported(name: str, workspace: Workspace) -> bool:
    """Run the ported form of the script `name`, if there is one."""
    if path := _find_ported_file(name):
        _run_in_workspace(compile(path.read_bytes(), path, "exec"), workspace)
    return path is not None


def run_statements(text: str, workspace: Workspace) -> None:
    def create_code() -> CodeType:
        return _compile_in_workspace(
            SourceFile.parse(text, "eval", frozenset(workspace)),
            workspace,
            has_source_lines=False,
            functions=get_user_functions(),  # such as those of the file that evaluates `text`
        )

    try:
        code = _get_cached_code(text, workspace, create_code)
    except ScriptError as error:
        raise MatlabError(f"In the text {text!r:.60}: {error.reason}") from None
    _run_in_workspace(code, workspace)


def evaluate(text: str, workspace: Workspace | None = None, count: int = 1) -> tuple[Value, ...]:
    """Return the first `count` results of the expression `text`."""
    workspace = Workspace({}) if workspace is None else workspace
    names = [f"nnclone_result{k}" for k in range(count)]
    run_statements(f"[{', '.join(names)}] = {text.strip().rstrip(';')};", workspace)
    return tuple(map(workspace.pop, names))


def parse_command_line_value(word: str) -> Value:
    """Return the value of `word` if it is a literal such as ``[1 2 3]``, or else `word` itself."""
    from ..syntax import nodes as tree

    with suppress(ScriptError):
        nodes = list(tree.walk(SourceFile.parse(f"x = {word}", "argument").syntax.body))[2:]
        literal = tree.Number | tree.NumberTable | tree.Text | tree.Matrix | tree.Unary | tree.Range
        constants = ("true", "false", "pi", "inf", "Inf", "nan", "NaN")
        if all(isinstance(x, literal) or getattr(x, "name", "") in constants for x in nodes):
            return evaluate(word)[0]
    return word


def register_ported_script(namespace: dict[str, Any]) -> None:
    """Make the ported script whose globals are `namespace` the session's main script."""
    current = get_session()
    file = namespace.get("__file__") or getattr(sys.modules["__main__"], "__file__", None)
    current.script = Path(file).resolve() if file else None
    current.directories = [current.script.parent if current.script else Path.cwd()]
    current.base, current.is_ported, current.find_user_function = (
        namespace,
        True,
        find_user_function,
    )
