"""The read-execute loop of the console, and of the ``K>>`` prompt inside running code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from traceback import walk_stack, walk_tb

from ..boxed.workspace import Variables, Workspace
from ..errors import DebugContinue, DebugQuit, MatlabError, ScriptError, get_display_path
from ..execution.interpreter import execute_input
from ..execution.loader import get_translations
from ..execution.tracebacks import attach_source_location, to_matlab_error
from ..semantics.session import get_session
from .figures import delete_closed_figures, show_modified_figures
from .readers import CommandReader
from .terminal import create_reader

INPUT_NAME = "<input>"


def format_error(error: BaseException, workspace: Workspace, command: str = "") -> str:
    """Return the message for `error`, without the location if that spans the whole `command`."""
    if isinstance(error, KeyboardInterrupt):
        hint = str(error).replace("nnclone.interrupted()", "[net, tr] = interrupted")
        return f"Interrupted. {hint}".strip()
    if isinstance(error, Exception):
        error = attach_source_location(error, get_translations(), workspace)
    if not isinstance(error, ScriptError):
        return f"Error: {to_matlab_error(error, workspace)}"
    error.callers = [(file, line) for file, line in error.callers if file != INPUT_NAME]
    if error.file != INPUT_NAME:
        return f"Error in {error}"
    if error.column is None and error.source.strip() == command.strip():
        return f"Error: {error.reason}"
    return "Error: " + str(error).partition(": ")[2]


def print_message(message: str) -> None:
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)


class Repl:
    """A loop that executes and counts the commands from `reader` in the active session."""

    def __init__(self, reader: CommandReader, workspace: Workspace) -> None:
        self.reader, self.workspace = reader, workspace
        self.command_count = self.error_count = 0

    @contextmanager
    def _report_errors(self, command: str = "") -> Iterator[None]:
        try:
            yield
        except DebugQuit:
            if get_session().state.get("breakpoint depth"):
                raise
        except BrokenPipeError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt) and not self.reader.is_interactive:
                raise
            self.error_count += 1
            print_message(format_error(error, self.workspace, command))

    def run(self, prompt: str) -> None:
        """Read and execute commands until the input ends."""
        while True:
            if self.reader.is_interactive:
                with self._report_errors():
                    show_modified_figures()
            try:
                command = self.reader.read_command(prompt, self.workspace)
            except EOFError:
                return
            except KeyboardInterrupt:
                if not self.reader.is_interactive or get_session().state.get("is notebook"):
                    raise
                continue
            self.command_count += 1
            if get_session().state.get("breakpoint depth") and command.strip(" ;") == "return":
                return
            with self._report_errors(command if self.reader.is_interactive else ""):
                delete_closed_figures()
                execute_input(command, INPUT_NAME, self.workspace)
            sys.stdout.flush()

    def run_nested(self) -> None:
        """Run at the ``K>>`` prompt, until ``dbcont`` or the end of the input."""
        state = get_session().state
        state["breakpoint depth"] = state.get("breakpoint depth", 0) + 1
        try:
            with suppress(DebugContinue):
                self.run("K>> ")
        finally:
            state["breakpoint depth"] -= 1


def run_breakpoint(workspace: Workspace) -> None:
    """Read and execute commands in `workspace`, as ``keyboard`` does."""
    state = get_session().state
    if "command reader" not in state:
        state["command reader"] = create_reader()
    repl = Repl(state["command reader"], workspace)
    for frame, line in walk_stack(None) if repl.reader.is_interactive else ():
        if translation := get_translations().get(frame.f_code.co_filename):
            source = translation.source
            line_number = source.get_line_number(translation.get_offset(line))
            print(
                f"Stopped in {get_display_path(source.name)}, line {line_number}. "
                "dbcont resumes, and dbquit aborts."
            )
            break
    repl.run_nested()
    if not repl.command_count and not repl.reader.is_interactive:
        raise MatlabError("keyboard asks for commands, but there is no input to read.")


def find_failed_function(error: ScriptError) -> tuple[str, Workspace] | None:
    """Return the name and variables of the innermost function that `error` terminated."""
    frames = [frame for frame, _ in walk_tb((error.__cause__ or error).__traceback__)]
    for frame in reversed(frames):
        name = frame.f_code.co_name
        if frame.f_code.co_filename in get_translations() and name.isidentifier():
            local_variables = dict(frame.f_locals)
            shared_scopes = (vars(x) for x in local_variables.values() if isinstance(x, Variables))
            return name, Workspace(next(shared_scopes, local_variables))
    return None
