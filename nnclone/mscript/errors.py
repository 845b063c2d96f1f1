"""The exceptions that scripts raise."""

import os
from typing import Any


class MatlabError(ValueError):
    """An error with one of MATLAB's identifiers, which ``catch`` can read."""

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.identifier = identifier


def get_display_path(file: str) -> str:
    """Return `file` as a relative path if it is under the working directory."""
    return file.removeprefix(os.getcwd() + os.sep)  # noqa: PTH109


class ScriptError(ValueError):
    """An error at a `line` of a ``.m`` file. Its message shows the line, and marks any `column`."""

    EXCERPT_WIDTH = 100

    def __init__(
        self, reason: str, file: str, line: int, source: str, column: int | None = None
    ) -> None:
        super().__init__(reason, file, line, source, column)
        self.reason, self.file, self.line = reason, file, line
        self.source, self.column = source, column
        self.callers: list[tuple[str, int]] = []
        self.section: Any = None  # the section that was running
        self.workspace: dict[str, Any] = {}  # the variables when a run failed

    def __str__(self) -> str:
        from unicodedata import east_asian_width

        start = max((self.column or 0) - self.EXCERPT_WIDTH + 20, 0)
        excerpt = "".join(
            c if c.isprintable() else " " for c in self.source[start:][: self.EXCERPT_WIDTH]
        )
        lines = [
            f"{get_display_path(self.file)}, line {self.line}: {self.reason}",
            f"    {excerpt.strip()}",
        ]
        if self.column is not None:
            prefix = excerpt[: self.column - start].lstrip()
            width = sum(1 + (east_asian_width(c) in "WF") for c in prefix)
            lines.append(f"    {' ' * width}^")
        lines += [
            f"  called from {get_display_path(file)}, line {line}" for file, line in self.callers
        ]
        return "\n".join(lines)


class DebugContinue(BaseException):
    """The exception that ``dbcont`` raises to resume the code that called ``keyboard``."""


class DebugQuit(KeyboardInterrupt):
    """The exception that ``dbquit`` raises to abort the code that called ``keyboard``."""


class Return(SystemExit):
    """The exception that implements ``return`` in a script."""
