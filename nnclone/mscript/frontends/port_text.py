"""The text of a ported file: a Python module or a notebook, in either style."""

import ast
import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from ..analysis import ir
from ..backends.literal.translator import Translation
from ..backends.numpy.translator import PortedModule, PortedVariable
from ..backends.source_text import get_module_name

_GRAPHICS_CALL = re.compile(r"(plt|ax)\.|(show|view|hinton\w*|plot\w*|postreg|add_texts)\(")
_PYPLOT_LINE = re.compile(r"^[^#\n]*?\b(plt\.(?!rcParams|close).*)", re.MULTILINE)
_NEW_FIGURE = re.compile(r"plt\.(figure|cla|clf|gcf)\(")


class PortLine(NamedTuple):
    text: str
    offset: int  # in the ``.m`` file
    section_title: str | None  # on the line that starts a section


@dataclass
class PortText:
    module: ir.Module
    docstring: str
    lines: list[PortLine]
    prologue_length: int  # the number of lines before the script's statements

    @classmethod
    def from_literal(cls, translation: Translation) -> PortText:
        lines = [
            PortLine(x.text, x.offset, x.section.title if x.section else None)
            for x in translation.lines
        ]
        docstring = translation.format_header().strip().removeprefix('"""').removesuffix('"""')
        return cls(translation.module, docstring, lines, translation.prologue_length)

    @classmethod
    def from_numpy(cls, ported: PortedModule) -> PortText:
        lines = [PortLine(x.text, x.offset, x.section) for x in [*ported.prologue, *ported.body]]
        return cls(ported.module, ported.title, lines, len(ported.prologue))

    def format_module(self) -> str:
        return (
            "\n".join([f'"""{self.docstring}"""', "", *(x.text for x in self.lines)]).rstrip()
            + "\n"
        )

    def format_notebook(self) -> str:
        """Return a cell for the imports, then one for each ``%%`` section, under its title."""
        heading = self.docstring.strip().replace("*", "\\*").replace("_", "\\_")
        cells: list[tuple[str, list[str]]] = [("markdown", [heading])]
        script, prose = self.module.file.source.live_script, None
        is_under_title = False
        for position, line in enumerate(self.lines):
            starts_section = line.section_title is not None
            if prose and prose.start <= line.offset < prose.end:
                continue  # a comment that the Markdown cell already holds
            if is_under_title and not starts_section and line.text.startswith("#"):
                cells[-2][1].append(_convert_comment(line.text))
                continue
            is_under_title = starts_section and not script
            if script and starts_section and (prose := script.find_prose(line.offset)):
                cells.append(("markdown", [prose.markdown]))
            if line.section_title or is_under_title:
                title = line.section_title and f"## {_escape_markdown(line.section_title)}"
                cells.append(("markdown", [title or "", ""]))
            if starts_section or position in (0, self.prologue_length):
                cells.append(("code", []))
            if not starts_section:
                cells[-1][1].append(line.text)
        texts = [(kind, text) for kind, lines in cells if (text := "\n".join(lines).strip("\n"))]
        texts = _finish_code_cells(texts)
        notebook = {
            "cells": [
                {
                    "cell_type": kind,
                    "id": f"cell-{k}",
                    "metadata": {},
                    "source": text.splitlines(True),
                }
                | ({"execution_count": None, "outputs": []} if kind == "code" else {})
                | (script.create_attachments(text) if script and kind == "markdown" else {})
                for k, (kind, text) in enumerate(texts)
            ],
            "metadata": {
                "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
            },
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _escape_markdown(title: str) -> str:
    return "".join(f"&#{ord(c)};" if c in "<>&[]`*_$\\" else c for c in title)


def _convert_comment(comment: str) -> str:
    """Return `comment`, a line below a title, with MATLAB's publishing markup as Markdown."""
    text = comment.removeprefix("#").removeprefix(" ")
    if text.startswith(" "):
        return f"\n    {text}"  # preformatted
    if item := re.match(r"[*#] ", text):
        return ("- " if item[0] == "* " else "1. ") + _format_spans(text[2:])
    return text if re.fullmatch(r"\$\$[^<>]*", text) else _format_spans(text)


def _format_spans(text: str) -> str:
    from nnclone.lab.documents.matlab_markup import parse_inline_markup

    pieces = []
    for span in parse_inline_markup(text):
        if span.kind == "math":
            pieces.append(f"${span.text.replace('<', r'\lt ').replace('>', r'\gt ')}$")
        elif span.kind == "code" and "`" not in span.text:
            pieces.append(f"`{span.text}`")
        else:
            delimiter = "**" * ("strong" in span.styles) + "*" * ("em" in span.styles)
            piece = f"{delimiter}{_escape_markdown(span.text)}{delimiter}"
            pieces.append(f"[{piece}](<{span.url}>)" if span.url else piece)
    return "".join(pieces)


def _suppress_result(code: str) -> str:
    """Append a semicolon to a final graphics call in `code`, so its cell does not print artists."""
    match ast.parse(code).body:
        case [*_, ast.Expr(end_lineno=int(row), end_col_offset=int(column)) as last] if (
            _GRAPHICS_CALL.match(ast.unparse(last))
        ):
            lines = code.encode().split(b"\n")
            lines[row - 1] = lines[row - 1][:column] + b";" + lines[row - 1][column:]
            return b"\n".join(lines).decode()
    return code


def _finish_code_cells(cells: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return `cells`, where a section that adds to an earlier section's figure reopens it.

    A notebook closes its figures after each cell.
    """
    cells, previous = list(cells), None
    for index, (kind, text) in enumerate(cells):
        first = _PYPLOT_LINE.search(text) if kind == "code" else None
        if first and previous is not None and not _NEW_FIGURE.match(first[1]):
            cells[previous] = "code", f"{cells[previous][1]}\n_figure = plt.gcf()"
            cells[index] = "code", f"plt.figure(_figure)\n{text}\nplt.show()"
        previous = index if first else previous
    return [(kind, _suppress_result(text) if kind == "code" else text) for kind, text in cells]


class Port(NamedTuple):
    texts: list[PortText]  # of the main file, then of those that it calls
    variables: dict[str, PortedVariable] | None  # None for the literal style
    notices: list[str]

    def list_helpers(self) -> dict[str, str]:
        """Return the text of each helper module, by file name."""
        return {
            f"{get_module_name(x.module.file.module_stem)}.py": x.format_module()
            for x in self.texts[1:]
        }
