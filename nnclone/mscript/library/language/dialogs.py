"""Dialogs, implemented as terminal prompts."""

import os
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from ...errors import MatlabError
from ...interactive.readers import is_terminal_input
from ...semantics.options import parse_named_options
from ...semantics.registry import builtin
from ...semantics.session import get_session
from ...semantics.values import (
    EMPTY,
    Value,
    create_cell_array,
    get_shape,
    is_cell,
    is_text,
    to_doubles,
    to_text,
    to_texts,
)

MAX_LISTED_FILES = 50


def _prompt_user(function: str, prompt: str) -> str | None:
    """Return the user's answer to `prompt`, or None for Ctrl-D, which cancels the dialog."""
    hint = "Replace the call with its result, or run the script in a terminal."
    failure = MatlabError(f"{function} needs a terminal to ask in, but there is none. {hint}")
    if get_session().state.get("is notebook"):
        *context, prompt = prompt.split("\n")
        print(*context, sep="\n", end="\n" if context else "", flush=True)
        try:
            return input(prompt)
        except EOFError:
            return None
        except NotImplementedError:
            raise failure from None
    stream = next((x for x in (sys.stdout, sys.stderr) if x and x.isatty()), None)
    if stream is None or not is_terminal_input():
        raise failure
    sys.stdout.flush()
    print(prompt, end="", file=stream, flush=True)
    if line := sys.stdin.readline():
        return line.removesuffix("\n")
    print(file=stream)
    return None


def _format_lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _format_choices(names: list[str]) -> str:
    return "\n".join(f"{number:4}) {name}" for number, name in enumerate(names, 1))


def _find_choice(answer: str, names: list[str]) -> int | None:
    """Return the index in `names` for `answer`: a name, a one-based number or a unique prefix."""
    answer, names = answer.strip().casefold(), [name.casefold() for name in names]
    for labels in (names, [str(number + 1) for number in range(len(names))]):
        if answer in labels:
            return labels.index(answer)
    matches = [index for index, name in enumerate(names) if name.startswith(answer)]
    return matches[0] if len(matches) == 1 else None


@builtin
def inputdlg(
    prompts: Value,
    title: Value = "",
    size: Value = None,
    defaults: Value = None,
    style: Value = None,
) -> Value:
    questions = to_texts(prompts, "inputdlg's prompt")
    default_answers = [] if defaults is None else to_texts(defaults, "inputdlg's default")
    default_answers += [""] * len(questions)
    answers, heading = [], to_text(title) if is_text(title) else ""
    for question, default in zip(questions, default_answers, strict=False):
        prompt = question.rstrip(": ") + (f" [{default}]: " if default else ": ")
        if (answer := _prompt_user("inputdlg", _format_lines(heading, prompt))) is None:
            return create_cell_array([], (0, 0))
        answers.append(answer or default)
        heading = ""
    return create_cell_array(answers, (len(answers), 1))


@builtin
def questdlg(question: Value, title: Value = "", *arguments: Value) -> Value:
    if len(arguments) > 4:
        raise ValueError(f"questdlg got {len(arguments) - 1} buttons; expected at most 3.")
    *labels, last = arguments or ["Yes"]
    buttons = list(map(to_text, labels)) or ["Yes", "No", "Cancel"]
    default = to_text(last.get("Default", "") if isinstance(last, dict) else last)
    prompt = f"Choose [{default}]: " if default in buttons else "Choose: "
    heading = _format_lines(to_text(title), *to_texts(question), _format_choices(buttons))
    while (answer := _prompt_user("questdlg", _format_lines(heading, prompt))) is not None:
        index = _find_choice(answer.strip() or (default if default in buttons else ""), buttons)
        if index is not None:
            return buttons[index]
        heading = f"Expected a number from 1 to {len(buttons)}, or a name."
    return ""


@builtin
def listdlg(*pairs: Value) -> Value:
    defaults = dict.fromkeys(["ListString", "InitialValue", "ListSize", "OKString", "CancelString"])
    defaults |= {"PromptString": "", "Name": "", "SelectionMode": "multiple"}
    options = parse_named_options("listdlg", pairs, defaults)
    if options["ListString"] is None:
        raise ValueError("listdlg needs its choices: listdlg('ListString', {'a', 'b'}).")
    names = to_texts(options["ListString"], "ListString")
    is_single = to_text(options["SelectionMode"]).lower() == "single"
    initial = 1.0 if options["InitialValue"] is None else options["InitialValue"]
    default = ", ".join(f"{number:g}" for number in to_doubles(initial, "InitialValue").flat)
    prompt = f"Choose {'one' if is_single else 'one or more, with commas'} [{default}]: "
    heading = _format_lines(
        to_text(options["Name"]), *to_texts(options["PromptString"]), _format_choices(names)
    )
    while (answer := _prompt_user("listdlg", _format_lines(heading, prompt))) is not None:
        indices = [_find_choice(item, names) for item in (answer.strip() or default).split(",")]
        if None not in indices and (len(indices) == 1 or not is_single):
            return np.unique(np.array(indices, float))[None] + 1, 1.0
        heading = f"Expected numbers from 1 to {len(names)}, or names."
    return EMPTY, 0.0


def _parse_path(answer: str, directory: Path) -> Path:
    """Return the path that `answer` names. A terminal quotes the path of a dropped file."""
    return directory / os.path.expanduser(answer.strip().strip("'\""))  # noqa: PTH111


class _FileDialog:
    """The arguments of ``uigetfile`` and ``uiputfile``: a filter, a title and a default path."""

    def __init__(self, filters: Value = "", title: Value = "", default: Value = "") -> None:
        rows = to_texts(filters, "The file filter") or [""]
        if is_cell(filters) and get_shape(filters)[1] == 2:
            rows = rows[: len(rows) // 2]  # the second column holds descriptions
        self.title = to_text(title)
        path = Path((to_text(default) or rows[0]).replace("\\", "/"))
        self.directory = path if path.is_dir() else path.parent
        is_file_name = path.stem != path.name and "*" not in path.name and not path.is_dir()
        self.default_name = path.name if is_file_name else ""
        self.patterns = [list(map(self._parse_pattern, row.split(";"))) for row in rows]

    @staticmethod
    def _parse_pattern(text: str) -> str:
        name = text.strip().replace("\\", "/").rpartition("/")[2].lower()
        if "*" in name:
            return "*" if name == "*.*" else name
        return f"*.{name.rpartition('.')[2]}" if "." in name else "*"

    def find_filter_number(self, path: Path) -> int:
        """Return the 1-based number of the first filter that matches `path`, or 0."""
        for number, patterns in enumerate(self.patterns, 1):
            if any(fnmatchcase(path.name.lower(), pattern) for pattern in patterns):
                return number
        return 0

    def list_files(self) -> list[str]:
        paths = self.directory.glob("[!.]*")
        return sorted(x.name for x in paths if self.find_filter_number(x) and x.is_file())

    def format_prompt(self, request: str) -> str:
        return f"{request} [{self.default_name or 'cancel'}]: "

    def create_results(self, paths: list[Path]) -> Value:
        names = [path.name for path in paths]
        return (
            names[0] if len(names) == 1 else create_cell_array(names, (1, len(names))),
            os.path.join(paths[0].parent.resolve(), ""),  # noqa: PTH118
            float(self.find_filter_number(paths[0]) or 1),
        )


@builtin
def uigetfile(*arguments: Value) -> Value:
    keywords = [to_text(x).lower() if is_text(x) else "" for x in arguments]
    count = keywords.index("multiselect") if "multiselect" in keywords else len(arguments)
    options = parse_named_options("uigetfile", arguments[count:], {"MultiSelect": "off"})
    is_multiple = to_text(options["MultiSelect"]).lower() == "on"
    dialog = _FileDialog(*arguments[: min(count, 3)])
    names = dialog.list_files()
    numbered_names = {str(number): name for number, name in enumerate(names, 1)}
    heading = _format_lines(dialog.title, _format_choices(names[:MAX_LISTED_FILES]))
    if len(names) > MAX_LISTED_FILES:
        heading += f"\n      and {len(names) - MAX_LISTED_FILES} more"
    request = (
        "Numbers or paths of files, with commas" if is_multiple else "Number or path of a file"
    )
    while True:
        answer = _prompt_user("uigetfile", _format_lines(heading, dialog.format_prompt(request)))
        if answer is None or not (answer := answer.strip() or dialog.default_name):
            return 0.0, 0.0, 0.0
        items = answer.split(",") if is_multiple else [answer]
        paths = [_parse_path(numbered_names.get(x.strip(), x), dialog.directory) for x in items]
        if missing_paths := [path for path in paths if not path.is_file()]:
            heading = f"There is no file {str(missing_paths[0])!r}."
        elif len({path.parent.resolve() for path in paths}) > 1:
            heading = "The files must be in one directory."
        else:
            return dialog.create_results(paths)


@builtin
def uiputfile(filters: Value = "", title: Value = "", default: Value = "") -> Value:
    dialog = _FileDialog(filters, title, default)
    heading, suffix = dialog.title, Path(dialog.patterns[0][0]).suffix
    while True:
        answer = _prompt_user(
            "uiputfile", _format_lines(heading, dialog.format_prompt("File to write"))
        )
        if answer is None or not (answer := answer.strip() or dialog.default_name):
            return 0.0, 0.0, 0.0
        path, heading = _parse_path(answer, dialog.directory), ""
        if not path.suffix and not path.is_dir() and "*" not in suffix:
            path = path.with_name(path.name + suffix)
        if path.is_dir() or not path.parent.is_dir():
            heading = f"Expected a file in an existing directory, not {str(path)!r}."
        elif not path.exists() or questdlg(f"Replace {path}?", "", "Yes", "No", "No") == "Yes":
            return dialog.create_results([path])


@builtin
def uigetdir(start: Value = "", title: Value = "") -> Value:
    heading, directory = to_text(title), Path(to_text(start))
    prompt = f"Directory, relative to {directory.absolute()} [cancel]: "
    while answer := _prompt_user("uigetdir", _format_lines(heading, prompt)):
        if (path := _parse_path(answer, directory)).is_dir():
            return str(path.resolve())
        heading = f"There is no directory {str(path)!r}."
    return 0.0
