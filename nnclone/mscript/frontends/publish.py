"""Publishing a script's comments, code, output and figures as one document."""

import contextlib
import io
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nnclone.io.live.script import IMAGE_SCHEME, LiveScript
from nnclone.network.model.input_warnings import diagnostic_stream, warn_once
from nnclone.plots.support.display import get_open_figures
from nnclone.plots.support.output_paths import get_producer_name, select_output_path

from ..analysis.project import read_source
from ..errors import ScriptError
from ..execution.interpreter import Interpreter
from ..execution.sections import Section, run_sections

if TYPE_CHECKING:
    from nnclone.lab.documents.document import Handout

MAX_OUTPUT_LINES = 2_000  # of one section's output; the middle of a longer one is omitted
_HEADING_PATTERN = re.compile(r"\s*(%%%?)(?:\s+(.*?))?\s*")


@dataclass
class _Cell:
    """A ``%%`` or ``%%%`` heading, the comment lines directly under it, and the code after them."""

    title: str = ""
    level: int = 1
    comments: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


def _split_cells(source: str) -> list[_Cell]:
    cells, accepts_comments, block_depth = [_Cell()], False, 0
    for line in source.splitlines():
        cell, marker = cells[-1], line.strip()
        if marker == "%{" or block_depth:
            block_depth += {"%{": 1, "%}": -1}.get(marker, 0)
            if not accepts_comments:
                cell.code.append(line)
            elif marker not in ("%{", "%}"):
                cell.comments.append(line)
        elif heading := _HEADING_PATTERN.fullmatch(line):
            title = re.sub(r"(?:^|\s|%)%+$", "", heading[2] or "").strip()
            cells.append(_Cell(title, len(heading[1]) - 1))
            accepts_comments = True
        elif accepts_comments and marker.startswith("%"):
            cell.comments.append(line.lstrip()[1:].rstrip() if marker.strip("%") else "")
        else:
            cell.code.append(line)
            accepts_comments = False
    return cells


def _load_file(name: str, script: Path) -> bytes | None:
    """Read the file `name`, which a comment in `script` references; return None if it is missing.

    The search includes the subdirectory ``html``, against which MATLAB resolves `name`.
    """
    for directory in (script.parent, script.parent / "html", Path()):
        path = Path(os.path.normpath(directory / name.replace("\\", "/")))
        if path.is_file():
            return path.read_bytes()
    warn_once(f"There is no file {name[:200]!r} beside {script.name}.")
    return None


def _truncate_output(output: str) -> str:
    lines = output.split("\n")
    if len(lines) > MAX_OUTPUT_LINES:
        half_line_count = MAX_OUTPUT_LINES // 2
        lines[half_line_count:-half_line_count] = [
            f"... {len(lines) - MAX_OUTPUT_LINES} lines omitted ..."
        ]
    return "\n".join(lines)


@contextlib.contextmanager
def _redirect_streams(output_buffer: io.StringIO) -> Iterator[None]:
    """Redirect stdout and stderr to `output_buffer`, and replace stdin with an empty stream.

    nnclone's diagnostics are for the author, so they stay on the original stderr.
    """
    original_stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            diagnostic_stream.set(sys.stderr),
            contextlib.redirect_stdout(output_buffer),
            contextlib.redirect_stderr(output_buffer),
        ):
            yield
    finally:
        sys.stdin = original_stdin


def _add_live_source(
    handout: Handout, script: LiveScript, start: int, end: int, show_code: bool
) -> None:
    from nnclone.lab.documents.markdown import add_markdown

    for block in script.split_blocks(start, end):
        if isinstance(block, str):
            if show_code:
                handout.add_code(block, "matlab")
        else:
            images = script.find_images(block.markdown).items()
            add_markdown(handout, block.markdown, {IMAGE_SCHEME + k: x for k, (_, x) in images}.get)


def _add_source(handout: Handout, section: Section, script: Path, show_code: bool) -> None:
    from nnclone.lab.documents.matlab_markup import add_comment_text

    if section.live_script:
        end = section.offset + len(section.source)
        _add_live_source(handout, section.live_script, section.offset, end, show_code)
        return
    for cell in _split_cells(section.source):
        code = "\n".join(cell.code)
        is_first = not handout.document.blocks and handout.document.title == script.stem
        if cell.title and is_first and not code.strip():
            handout.set_title(cell.title)  # a first section without code introduces the whole page
        elif cell.title:
            handout.add_section(cell.title, cell.level)
        add_comment_text(handout, cell.comments, lambda name: _load_file(name, script))
        if show_code:
            handout.add_code(code, "matlab")


def _read_whole_script(script: Path, encoding: str | None) -> Section:
    with Interpreter(script, encoding) as interpreter, interpreter.activate():
        source = read_source(script)
    return Section("", source.text, 1, 0, source.live_script)


def publish(
    script: Path,
    output: Path | None = None,
    *arguments: Any,
    encoding: str | None = None,
    show_code: bool = True,
    eval_code: bool = True,
) -> None:
    """Run `script` and write it to `output`, an ``.html``, ``.docx``, ``.pdf`` or ``.tex`` file.

    The default is ``NAME.html``, or ``NAME-2.html`` and so on if an unrelated or edited file has
    that name. If the script fails, the page ends with the error, which is then raised.
    `show_code` and `eval_code` are MATLAB's showCode and evalCode.
    """
    from nnclone.lab.documents.document import Handout
    from nnclone.lab.documents.formats import validate_document_path

    if output:
        validate_document_path(output)
        if output.exists() and output.samefile(script):
            raise ValueError(f"{output} is the script. Choose another name for the output.")
    producer = get_producer_name("publish", script, output.parent if output else Path())
    handout, existing_figures = Handout(script.stem, numbers_sections=False), get_open_figures()
    script_error = None
    if eval_code:
        section_iterator = run_sections(script, *arguments, encoding=encoding)
    else:
        section_iterator = iter([_read_whole_script(script, encoding)])
    while script_error is None:
        with _redirect_streams(output_buffer := io.StringIO()):
            try:
                section = next(section_iterator, None)
            except ScriptError as error:
                script_error, section = error, getattr(error, "section", None)
            figures = [figure for figure in get_open_figures() if figure not in existing_figures]
        if script_error and section is None:
            raise script_error  # nothing has run, so an older page is not replaced
        if section is not None:
            _add_source(handout, section, script, show_code)
        handout.add_output(_truncate_output(output_buffer.getvalue()))
        for figure in figures:
            handout.add_figure(figure)
        if section is None:
            break
    handout.add_output(str(script_error or ""), error=True)
    output = output or select_output_path(Path(f"{script.stem}.html"), producer)
    handout.save(output, producer)
    print(f"Wrote {output}" + (", up to the error." if script_error else ""))
    if script_error:
        raise script_error
