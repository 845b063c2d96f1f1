"""The command window."""

import sys
import time

from nnclone.mscript.boxed.workspace import Workspace
from nnclone.mscript.errors import DebugContinue, DebugQuit, MatlabError
from nnclone.mscript.semantics.display import format_disp_output, format_echo, format_value
from nnclone.mscript.semantics.number_display import STYLES
from nnclone.mscript.semantics.options import match_keyword
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import get_session
from nnclone.mscript.semantics.values import (
    EMPTY,
    Value,
    is_text,
    to_integer,
    to_scalar,
    to_text,
    to_texts,
)

from ..io.directories import find_update_path
from ..io.text_output import append_text


@builtin
def disp(x: Value) -> None:
    sys.stdout.write(format_disp_output(x))


@builtin
def display(x: Value, name: Value = "") -> None:
    sys.stdout.write(format_echo(to_text(name), x) if to_text(name) else format_value(x))


@builtin
def format_(*words: Value) -> None:
    style = "".join(to_text(word).lower() for word in words)
    if style in ("compact", "loose"):
        get_session().compact = style == "compact"
    elif style in ("", "default"):
        get_session().number_format, get_session().compact = "short", False
    elif (style := style.replace("rational", "rat")) in STYLES:
        get_session().number_format = style
    else:
        raise ValueError(f"format has no style {style!r}. Choose from: {', '.join(STYLES)}.")


def _ignore_window_command(*arguments: Value) -> None:
    """Ignore `arguments`: the command affects only MATLAB's command window or debugger."""


@builtin
def clc(*arguments: Value) -> None:
    if reader := get_session().state.get("command reader"):
        reader.clear_screen()


home = builtin(_ignore_window_command)
more = builtin(_ignore_window_command)
beep = builtin(_ignore_window_command)
dbclear = builtin(_ignore_window_command)
commandwindow = builtin(_ignore_window_command)


@builtin
def echo(*words: Value) -> None:
    options = [to_text(word).lower() for word in words]
    if options not in ([], ["on"], ["off"], ["on", "all"], ["off", "all"]):
        raise ValueError(f"echo got {' '.join(options)!r}; expected on or off, for scripts only.")
    get_session().echoes_source = "on" in options if options else not get_session().echoes_source


class _DiaryWriter:
    """A wrapper of standard output that also appends to the diary file."""

    def __init__(self, name: str) -> None:
        self.path, self.stream = find_update_path(name).absolute(), sys.stdout

    def write(self, text: str) -> int:
        append_text(self.path, text, errors="backslashreplace")
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Value:
        return getattr(self.stream, name)


@builtin
def diary(option: Value = None) -> None:
    is_active = isinstance(sys.stdout, _DiaryWriter)
    word = to_text(option) if option is not None else "off" if is_active else "on"
    if isinstance(sys.stdout, _DiaryWriter):
        sys.stdout = sys.stdout.stream
    if word != "off":
        name = get_session().state.get("diary", "diary") if word == "on" else word
        get_session().state["diary"], sys.stdout = name, _DiaryWriter(name)
        get_session().cleanup.callback(diary, "off")


def _is_interactive() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


@builtin
def input_(prompt: Value, mode: Value = None, *, workspace: Workspace) -> Value:
    from nnclone.mscript.execution.loader import evaluate

    if mode is not None:
        match_keyword("input", mode, ["s"])
    try:
        line = input(to_text(prompt).replace("\\n", "\n"))
    except EOFError, OSError, NotImplementedError:  # the last from a notebook without stdin
        raise MatlabError("The script asks for input, but there is none to read.") from None
    if mode is not None:
        return line
    return evaluate(line, workspace)[0] if line.strip() else EMPTY


@builtin
def menu(title: Value, *choices: Value) -> Value:
    """List `choices` and read a choice number, as MATLAB does without a display."""
    names = [name for x in choices for name in to_texts(x, "A choice")]
    if not names:
        print(f"The menu {to_text(title)!r} has no items.")
        return 0.0
    listing = "".join(f"      {k}) {name}\n" for k, name in enumerate(names, 1))
    print(f"\n----- {to_text(title)} -----\n\n{listing}")
    while True:
        answer = input_("Select a menu number: ", "s", workspace=Workspace({})).strip()
        if answer in map(str, range(1, len(names) + 1)):
            return float(answer)


@builtin
def pause(seconds: Value = None, *, nargout: int) -> Value:
    """Wait for `seconds` or for Enter, but only if the terminal is interactive."""
    previous_state = get_session().state.get("pause", "on")
    if seconds is not None and is_text(seconds) and to_text(seconds) in ("on", "off", "query"):
        get_session().state["pause"] = (
            previous_state if to_text(seconds) == "query" else to_text(seconds)
        )
    elif previous_state == "on" and _is_interactive():
        figure_manager = get_session().state.get("graphics")
        duration = (
            float("inf")
            if seconds is None
            else float(to_text(seconds))
            if is_text(seconds)
            else to_scalar(seconds)
        )
        if duration == float("inf"):
            if figure_manager:
                figure_manager.refresh(0.05)
            print("Paused. Press Enter to continue.", end="", flush=True)
            sys.stdin.readline()
        elif not (figure_manager and figure_manager.refresh(max(duration, 0))):
            time.sleep(max(duration, 0))
    return previous_state if nargout else None


@builtin
def exit_(status: Value = 0.0) -> None:
    raise SystemExit(0 if is_text(status) else to_integer(status, "The exit status"))


quit_ = builtin(exit_)


def _reject_shell_command(*arguments: Value) -> None:
    raise MatlabError("nnclone does not run shell commands.")


system = builtin(_reject_shell_command)
dos = builtin(_reject_shell_command)
unix = builtin(_reject_shell_command)


@builtin
def help_(topic: Value = "", *, nargout: int = 0) -> Value:
    from nnclone.mscript.help.pages import format_help

    try:
        page = format_help(to_text(topic))
    except LookupError as error:
        page = str(error)
    if nargout:
        return f"{page}\n"
    print(page)
    return None


@builtin
def lookfor(keyword: Value) -> None:
    from nnclone.mscript.help.pages import format_search_results

    print(format_search_results(to_text(keyword)))


@builtin
def keyboard(*, workspace: Workspace) -> None:
    from nnclone.mscript.interactive.repl import run_breakpoint

    run_breakpoint(workspace)


def _leave_breakpoint(name: str, signal: type[BaseException]) -> None:
    if not get_session().state.get("breakpoint depth"):
        raise MatlabError(f"{name} is valid only at the K>> prompt, which keyboard opens.")
    raise signal


@builtin
def dbcont() -> None:
    _leave_breakpoint("dbcont", DebugContinue)


@builtin
def dbquit() -> None:
    _leave_breakpoint("dbquit", DebugQuit)


doc = builtin(help_)


@builtin
def waitforbuttonpress() -> Value:
    """Wait for Enter, and return 1 to report a key press."""
    pause(nargout=0)
    return 1
