"""Saving the variables and figures of a script that Ctrl-C interrupted."""

import itertools
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from traceback import walk_tb

from ..analysis.project import read_source_file
from ..boxed.workspace import Workspace
from ..execution.interpreter import Interpreter
from ..execution.loader import get_translations
from ..execution.profiling import print_profile
from ..execution.sections import execute_file
from ..semantics.values import Value


def run_with_recovery(
    script: Path, arguments: tuple[Value, ...], encoding: str | None, prints_profile: bool = False
) -> None:
    """Run `script`. After Ctrl-C, save its state in the initial working directory and re-raise."""
    directory, absolute_path = Path.cwd(), script.absolute()  # the script may change directory
    profile = print_profile() if prints_profile else nullcontext()
    with Interpreter(script, encoding) as interpreter, interpreter.activate(), profile:
        try:
            file = read_source_file(script)
            for _ in execute_file(interpreter, file, arguments, collects_outputs=False):
                pass
        except KeyboardInterrupt as interrupt:
            try:
                variables = _get_variables(interpreter, interrupt)
                _save_state(variables, interrupt, absolute_path, _select_directory(directory))
            except (OSError, ValueError, TypeError, MemoryError) as error:
                print(f"nnclone: saving the interrupted run failed: {error}", file=sys.stderr)
            raise


def _select_directory(preferred_directory: Path) -> Path:
    if not os.access(preferred_directory, os.W_OK):
        return Path(tempfile.mkdtemp(prefix="nnclone-"))
    return Path() if preferred_directory.samefile(".") else preferred_directory


def _get_variables(interpreter: Interpreter, interrupt: KeyboardInterrupt) -> dict[str, Value]:
    """Return the script's variables or, if it has none, those of the outermost function."""
    function_workspaces = (
        Workspace(dict(frame.f_locals))
        for frame, _ in walk_tb(interrupt.__traceback__)
        if frame.f_code.co_filename in get_translations()
    )
    workspaces = itertools.chain([interpreter.workspace], function_workspaces)
    return next(filter(None, map(dict, workspaces)), {})


def _find_unused_name(name: str, is_used: Callable[[str], bool], separator: str) -> str:
    numbered_names = (f"{name}{separator}{k}" for k in itertools.count(2))
    return next(itertools.filterfalse(is_used, itertools.chain([name], numbered_names)))


def _save_state(
    variables: dict[str, Value], interrupt: KeyboardInterrupt, script: Path, directory: Path
) -> None:
    from nnclone.plots.support.display import show_script_figures
    from nnclone.training.train import interrupted

    from ..library.toolbox.conversion import from_python
    from ..library.toolbox.files import save

    stem = _find_unused_name(
        f"{script.stem}-interrupted", lambda name: os.path.lexists(directory / f"{name}.mat"), "-"
    )
    detail = ""
    # Only an interrupted `train` gives the exception a message.
    if interrupt.args and (net := interrupted()).tr:
        net_name, record_name = (
            _find_unused_name(f"interrupted_{name}", variables.__contains__, "_")
            for name in ("net", "tr")
        )
        variables |= {net_name: from_python(net), record_name: from_python(net.tr)}
        detail = f"; {net_name} and {record_name} are the network so far and its record"
    if variables:
        save(f"{directory / stem}.mat", workspace=variables)  # type: ignore[arg-type]
        print(f"Saved the workspace as {directory / stem}.mat{detail}")
    show_script_figures(script, stem, directory)
