"""The text of the data files that a script reads."""

from pathlib import Path

from nnclone.io.encoding import read_text
from nnclone.mscript.semantics.session import get_session


def read_data_text(path: Path, encoding: str | None = None) -> str:
    """Read `path` with `encoding`, which defaults to ``--encoding`` and then to detection."""
    return read_text(path, encoding or get_session().encoding)


def blank_leading_lines(text: str, line_count: int) -> str:
    """Empty the first `line_count` lines of `text`, which preserves its line numbers."""
    *header_lines, body = text.split("\n", line_count)
    return "\n" * len(header_lines) + (body if len(header_lines) == line_count else "")
