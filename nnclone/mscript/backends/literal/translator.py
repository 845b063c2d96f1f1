"""Translation of a resolved ``.m`` file to a Python module."""

import ast
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from nnclone.core.releases import get_current_release
from nnclone.mscript.boxed.workspace import to_python_name
from nnclone.mscript.syntax.lexer import Source

from ...analysis import ir
from ...analysis.inference import infer_module
from ...analysis.type_table import InferenceOptions
from .functions import emit_function
from .names import ModuleNames
from .statements import INDENT, Line, StatementEmitter

# Any caller may import a ported function, and a user may edit a ported constant.
INFERENCE_OPTIONS = InferenceOptions(is_whole_program=False, are_constants_editable=True)
STATEMENT_CODE_NAME = "<statement>"  # of code that runs one statement on behalf of its caller
HEADER = '''"""Ported from {name} by nnclone.

Arrays here follow MATLAB's rules: positions count from 1, x[2:end] includes both ends, c.at[i] is
c{{i}}, * is the matrix product, and nargout=n asks for n results.
"""
'''


@dataclass
class Translation:
    module: ir.Module
    main_name: str  # the Python name of a function file's main function
    lines: list[Line]
    prologue_length: int  # the number of lines before the script's statements

    @property
    def source(self) -> Source:
        return self.module.file.source

    @cached_property
    def line_numbers(self) -> list[int]:
        """The number of the Python line on which each of `lines` starts."""
        return list(accumulate((line.text.count("\n") + 1 for line in self.lines), initial=1))

    def get_offset(self, line_number: int) -> int:
        """Return the offset in the ``.m`` file of the source of the Python line `line_number`."""
        return self.lines[
            min(bisect_right(self.line_numbers, line_number), len(self.lines)) - 1
        ].offset

    def parse(self) -> ast.Module:
        try:
            syntax = ast.parse("\n".join(line.text for line in self.lines))
            compile(syntax, self.source.name, "exec")
        except (SyntaxError, RecursionError, MemoryError) as error:
            offset = self.get_offset(getattr(error, "lineno", None) or 1)
            raise self.source.create_error(
                "This is too deeply nested to translate.", offset
            ) from error
        return syntax

    def format_header(self) -> str:
        name = self.source.name.replace("\\", "/").rpartition("/")[2]
        return HEADER.format(name="".join(c if c.isalnum() or c in " .-" else "_" for c in name))


def translate(
    module: ir.Module,
    is_standalone: bool = False,
    emitter_class: Callable[..., StatementEmitter] = StatementEmitter,
) -> Translation:
    """Translate `module` to Python. If `is_standalone`, the result can run as a Python script."""
    file, names, types = module.file, ModuleNames(module), infer_module(module, INFERENCE_OPTIONS)
    functions = [emit_function(names, types, x, emitter_class) for x in module.functions]
    script = emitter_class(names, types, module.script, None)
    script.write_statements(module.script.statements)
    main_name = "" if file.is_script else names.get_definition_name(module.functions[0])
    opening: list[str] = []
    closing: list[str] = []
    if is_standalone:
        opening, closing = _emit_entry_point(names, main_name)
    elif main_name == f"_{to_python_name(file.name)}":
        closing = [f"{to_python_name(file.name)} = {main_name}"]
    early_imports, late_imports = map(_create_lines, names.format_imports())
    head = _join_parts([early_imports, _create_lines(opening)], gap=1)
    if file.is_script:
        prologue = _join_parts([head, *functions], gap=2) + _create_lines(
            [""] * (2 if functions else 1)
        )
        body = _join_parts([script.lines, _create_lines(closing)], gap=1)
        return Translation(module, main_name, prologue + body, len(prologue))
    parts = [
        _join_parts([head, script.lines], gap=1),
        *functions,
        late_imports,
        _create_lines(closing),
    ]
    lines = _join_parts(parts, gap=2)
    return Translation(module, main_name, lines, len(lines))


def _emit_entry_point(names: ModuleNames, main_name: str) -> tuple[list[str], list[str]]:
    """Return the header and footer lines of a standalone Python script."""
    release = get_current_release().name
    arguments = "globals()" if release == "modern" else f"globals(), release={release!r}"
    if main_name:
        call = f"{names.import_runtime('with_arguments')}({main_name}, {arguments})"
        return [], ['if __name__ == "__main__":', INDENT + call]
    return [f"{names.import_runtime('start')}({arguments}, strict=True)"], [
        f"{names.import_runtime('show')}()"
    ]


def _create_lines(texts: list[str]) -> list[Line]:
    return [Line(text, 0) for text in texts]


def _join_parts(parts: list[list[Line]], gap: int) -> list[Line]:
    """Concatenate the non-empty `parts`, with `gap` blank lines between them."""
    lines: list[Line] = []
    for part in parts:
        while part and not part[-1].text:
            part = part[:-1]
        if lines and part:
            lines += _create_lines([""] * gap)
        lines += part
    return lines
