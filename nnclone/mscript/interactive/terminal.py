"""Selects the source of commands for standard input."""

import gc
import os
import sys
from contextlib import ExitStack

from .readers import CommandReader, is_terminal_input


def _supports_line_editor() -> bool:
    return is_terminal_input() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def create_reader() -> CommandReader:
    """Return a line editor on a capable terminal, or else a plain reader."""
    if _supports_line_editor():
        from .line_editor import LineEditor

        return LineEditor()
    return CommandReader(is_terminal_input())


def create_prefetching_reader(prompt: str) -> CommandReader:
    """Return a reader as `create_reader` does, with a line editor's first command already read.

    Importing prompt_toolkit takes most of the start-up time, so `prompt` is printed first. The
    terminal queues the keystrokes typed during the import, without echo, for the editor.
    """
    if not _supports_line_editor():
        return create_reader()
    with ExitStack() as stack:
        if sys.platform != "win32":
            import termios
            import tty

            previous_mode = tty.setcbreak(sys.stdin, termios.TCSANOW)
            stack.callback(termios.tcsetattr, sys.stdin, termios.TCSANOW, previous_mode)
        print(prompt, end="", flush=True)
        gc.disable()  # importing creates many objects and no garbage
        stack.callback(gc.enable)
        from .line_editor import LineEditor

        editor = LineEditor()
        editor.prefetch_command(prompt)
    return editor
