"""The terminal's line editor, on prompt_toolkit.

The first prompt is shown before NumPy and the interpreter are imported. A background thread imports
them while the user types, and code that needs them waits for that thread.
"""

import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_focus
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import DynamicLexer, Lexer, PygmentsLexer
from prompt_toolkit.shortcuts import clear
from prompt_toolkit.styles import Style

from .readers import CommandReader

if TYPE_CHECKING:
    from ..boxed.workspace import Workspace

HISTORY_FILE = "~/.nnclone_history"
PRELOADED_MODULES = ("nnclone.mscript.execution.sections", "nnclone.mscript.runtime")
# The terminal's own palette is legible on both light and dark backgrounds.
COLORS = {
    "prompt": "bold",
    "pygments.keyword": "ansibrightblue bold",
    "pygments.comment": "ansigreen",
    "pygments.literal.string": "ansimagenta",
    "pygments.literal.number": "ansicyan",
}


def _open_history() -> History:
    with suppress(OSError, RuntimeError):  # the home directory is read-only or unknown
        path = Path(HISTORY_FILE).expanduser()
        path.touch(0o600)
        path.open("ab").close()
        return FileHistory(path)
    return InMemoryHistory()


def _import_modules() -> None:
    for name in PRELOADED_MODULES:
        importlib.import_module(name)


@cache
def _create_lexer() -> Lexer:
    from pygments.lexers.matlab import MatlabLexer

    return PygmentsLexer(MatlabLexer)


class LineEditor(CommandReader, Completer):
    """A command reader with history, completion, highlighting and multi-line editing."""

    def __init__(self) -> None:
        super().__init__(is_interactive=True)
        self._workspace: Workspace | None = None
        self._prefetched_command: str | BaseException | None = None
        self._preloader = threading.Thread(target=_import_modules)
        bindings = KeyBindings()
        bindings.add("enter", filter=has_focus("DEFAULT_BUFFER"))(self._handle_enter)
        self._session: PromptSession[str] = PromptSession(
            multiline=True,
            history=_open_history(),
            enable_history_search=True,
            completer=self,
            lexer=DynamicLexer(self._get_lexer),
            style=Style.from_dict(COLORS),
            include_default_pygments_style=False,
            key_bindings=bindings,
            enable_suspend=True,
        )
        # The editor needs no cursor position, and some terminals never report one.
        vars(self._session.output)["enable_cpr"] = False
        self._session.app.after_render += self._start_preloader

    def _start_preloader(self, _: object = None) -> None:
        if self._preloader.ident is None:
            self._preloader.start()

    def _wait_for_imports(self) -> None:
        self._start_preloader()
        self._preloader.join()

    def _get_lexer(self) -> Lexer | None:
        return _create_lexer() if self._session.default_buffer.text else None

    def _handle_enter(self, event: KeyPressEvent) -> None:
        """Accept a complete command, or else start an indented line."""
        self._wait_for_imports()
        from .blocks import BlockScanner, get_line_indentation

        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
            return
        preceding_text, _, line = buffer.document.text_before_cursor.rpartition("\n")
        if preceding_text and (indent := get_line_indentation(preceding_text, line)) is not None:
            buffer.delete_before_cursor(len(line))
            buffer.insert_text(indent + line.lstrip())
        document = buffer.document
        is_at_end = document.on_last_line or not document.text_after_cursor.strip()
        if is_at_end and BlockScanner(buffer.text).is_complete:
            buffer.validate_and_handle()
        else:
            buffer.insert_text("\n" + BlockScanner(document.text_before_cursor).indentation)

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        self._wait_for_imports()
        from .completion import find_completions

        prefix, candidates = find_completions(document.current_line_before_cursor, self._workspace)
        for text, description in candidates.items():
            yield Completion(text, -len(prefix), display_meta=description)

    def _show_prompt(self, prompt: str, inputhook: Any = None) -> str:
        # This wraps to a new line only if the last output did not end its line.
        sys.stdout.flush()
        output = self._session.output
        output.write_raw(" " * output.get_size().columns + "\r")
        self._session.prompt_continuation = " " * len(prompt)
        return self._session.prompt(prompt, inputhook=inputhook)

    def prefetch_command(self, prompt: str) -> None:
        """Redraw the current line with `prompt`, and read a command for `read_command`."""
        self._session.output.write_raw("\r")
        try:
            self._prefetched_command = self._show_prompt(prompt)
        except (EOFError, KeyboardInterrupt) as error:
            self._prefetched_command = error
        self._wait_for_imports()

    def read_command(self, prompt: str, workspace: Workspace) -> str:
        from .figures import process_window_events

        command, self._prefetched_command, self._workspace = (
            self._prefetched_command,
            None,
            workspace,
        )
        if isinstance(command, BaseException):
            raise command
        if command is None:
            return self._show_prompt(
                prompt, lambda hook: process_window_events(hook.input_is_ready)
            )
        return command

    def clear_screen(self) -> None:
        sys.stdout.flush()
        clear()
