"""The commands ``nnclone console`` and ``nnclone run -i``.

Imports are deferred, so that the prompt appears quickly.
"""

import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..interactive.readers import CommandReader, is_terminal_input
from ..interactive.terminal import create_prefetching_reader, create_reader

if TYPE_CHECKING:
    from ..execution.interpreter import Interpreter

PROMPT = ">> "
BANNER = "nnclone console. Type help for the functions, and exit to leave."


def _run_script(
    interpreter: Interpreter, reader: CommandReader, script: Path, arguments: tuple[Any, ...]
) -> bool:
    """Run `script` with `arguments`, and return whether it succeeded.

    If a function fails, open a prompt in its workspace.
    """
    from ..analysis.project import read_source_file
    from ..errors import DebugQuit, ScriptError
    from ..execution.sections import execute_file
    from ..interactive.repl import Repl, find_failed_function, format_error, print_message

    try:
        for _ in execute_file(interpreter, read_source_file(script), arguments, True):
            pass
        return True
    except (ScriptError, KeyboardInterrupt) as error:
        print_message(format_error(error, interpreter.workspace))
        failed_function = find_failed_function(error) if isinstance(error, ScriptError) else None
    if failed_function:
        name, workspace = failed_function
        print_message(f"These are the variables of {name}. dbquit returns to the base workspace.")
        with suppress(DebugQuit):
            Repl(reader, workspace).run_nested()
    return False


def run_console(
    encoding: str | None = None, script: Path | None = None, arguments: tuple[Any, ...] = ()
) -> None:
    """Execute commands from standard input, after `script` if there is one.

    Raises
    ------
    SystemExit
        With status 1 if `script` or a piped command failed, or with the status passed to ``exit``.
    """
    if is_terminal_input() and not script:
        print(BANNER)
    reader = create_reader() if script else create_prefetching_reader(PROMPT)
    if encoding and not reader.is_interactive and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=encoding)

    from nnclone.plots.support.display import get_open_figures

    from ..execution.interpreter import Interpreter
    from ..interactive.figures import save_figures
    from ..interactive.repl import Repl

    with Interpreter(script, encoding) as interpreter, interpreter.activate() as session:
        session.state["command reader"] = reader
        has_succeeded = not script or _run_script(interpreter, reader, script, arguments)
        repl, status = Repl(reader, interpreter.workspace), None
        try:
            repl.run(PROMPT)
        except SystemExit as exit_request:
            status = exit_request.code
        finally:
            if not reader.is_interactive and get_open_figures():
                save_figures()
    if status or not has_succeeded or (repl.error_count and not reader.is_interactive):
        raise SystemExit(status or 1)
