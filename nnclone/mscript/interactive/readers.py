"""Sources of commands: a pipe, a plain terminal or a notebook's input box."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..boxed.workspace import Workspace


class CommandReader:
    """A command reader that uses `input`, without line editing."""

    def __init__(self, is_interactive: bool) -> None:
        self.is_interactive = is_interactive

    def read_command(self, prompt: str, workspace: Workspace) -> str:
        """Return the lines of one complete command. Raise EOFError at the end of the input."""
        from .blocks import BlockScanner

        scanner, lines = BlockScanner(), list[str]()
        while not (lines and scanner.is_complete):
            try:
                line = input(prompt if self.is_interactive else "")
            except EOFError, OSError, NotImplementedError:  # the last from a notebook without stdin
                if not lines:
                    raise EOFError from None
                break
            lines.append(line.removeprefix("\ufeff").removesuffix("\r"))
            scanner.add_line(lines[-1])
            prompt = " " * len(prompt)
        return "\n".join(lines)

    def clear_screen(self) -> None:
        """Clear the terminal, if this reader controls one."""


def is_terminal_input() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
