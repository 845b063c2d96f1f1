"""Runs a ``.m`` file: translates it to Python, and executes that section by section."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from nnclone.io.live.script import LiveScript

from ..analysis.diagnostics import list_warnings
from ..analysis.project import SourceFile, read_source_file
from ..analysis.resolver import resolve_program
from ..backends.literal.translator import Translation
from ..boxed.echo import echo
from ..boxed.workspace import Workspace
from ..errors import ScriptError
from ..semantics.session import get_session
from ..semantics.values import Value
from .interpreter import Interpreter
from .loader import compile_statements, translate_module

File = str | os.PathLike[str]


class Section(NamedTuple):
    """The part of a script from one ``%%`` line to the next."""

    title: str
    source: str
    line: int
    offset: int = 0
    live_script: LiveScript | None = None


def resolve_script_path(file: File) -> Path:
    path = Path(file)
    for candidate in (path, Path(f"{path}.m"), Path(f"{path}.mlx")):
        if candidate.is_file():
            return candidate
    from nnclone.core.suggestions import find_closest_match

    scripts = [*path.parent.glob("*.m"), *path.parent.glob("*.mlx")]
    nearest_name = find_closest_match(path.name, (script.name for script in scripts))
    hint = f" Did you mean {nearest_name}?" if nearest_name else ""
    raise FileNotFoundError(f"There is no script {str(path)!r}.{hint}")


def _split_sections(translation: Translation) -> Iterator[tuple[Section, list[Any]]]:
    """Yield each section with its Python statements."""
    source, body = translation.source, translation.parse().body
    marks = [
        (line.section, start)
        for line, start in zip(translation.lines, translation.line_numbers, strict=False)
        if line.section
    ]
    bounds = [(source.get_line_start(mark.offset), mark.title, start) for mark, start in marks]
    if not bounds or source.text[: bounds[0][0]].strip():
        bounds.insert(0, (0, "", 0))
    statement_index = 0
    for (offset, title, _), (end, _, limit) in zip(
        bounds, [*bounds[1:], (len(source.text), "", sys.maxsize)], strict=True
    ):
        first, text = statement_index, source.text[offset:end]
        while statement_index < len(body) and body[statement_index].lineno < limit:
            statement_index += 1
        yield (
            Section(title, text, source.get_line_number(offset), offset, source.live_script),
            body[first:statement_index],
        )


def _call_main(
    translation: Translation, arguments: tuple[Any, ...], collects_outputs: bool
) -> None:
    base, definition = get_session().base, translation.module.functions[0]
    main = base[translation.main_name]
    names = [name for name in definition.outputs if name != "varargout"] if collects_outputs else []
    results = main(*arguments, nargout=len(names))
    if not collects_outputs:
        echo(ans=results)
    get_session().base = {}
    Workspace(get_session().base).update(
        zip(names, results if len(names) > 1 else [results], strict=False)
    )


def execute_file(
    interpreter: Interpreter, file: SourceFile, arguments: tuple[Any, ...], collects_outputs: bool
) -> Iterator[Section]:
    modules = resolve_program(file)
    main = translate_module(modules[0])
    if arguments and file.is_script:
        raise TypeError(
            f"{file.source.name} is a script, not a function, so it takes no arguments."
        )
    whole_file = Section("", file.source.text, 1, 0, file.source.live_script)
    parts = list(_split_sections(main)) if file.is_script else [(whole_file, main.parse().body)]
    if get_session().script:
        for warning in list_warnings(modules):
            print(f"Warning: {warning}", file=sys.stderr)
    for section, statements in parts:
        try:
            with interpreter.locate_errors():
                exec(compile_statements(main, statements), get_session().base)
                if not file.is_script:
                    _call_main(main, arguments, collects_outputs)
        except SystemExit as stop:
            if stop.code:
                raise
            yield section
            return
        except ScriptError as failure:
            failure.section = section
            raise
        yield section


def run_sections(file: File, *arguments: Any, encoding: str | None = None) -> Iterator[Section]:
    """Run the script `file` with `arguments`, yielding after each of its ``%%`` sections."""
    path = resolve_script_path(file)
    with Interpreter(path, encoding) as interpreter, interpreter.activate():
        yield from execute_file(
            interpreter, read_source_file(path), arguments, collects_outputs=False
        )


def collect_script_values(source: str) -> dict[str, Value]:
    """Run the MATLAB code `source`, and return its variables as `semantics.values` values."""
    with Interpreter() as interpreter, interpreter.activate():
        for _ in execute_file(
            interpreter, SourceFile.parse(source, "script.m"), (), collects_outputs=True
        ):
            pass
        return dict(Workspace(get_session().base))
