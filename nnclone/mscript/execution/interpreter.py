"""The interpreter, which executes files and text in one script's persistent state."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..analysis.project import SourceFile
from ..boxed.workspace import Workspace
from ..errors import ScriptError
from ..semantics.process_state import script_settings
from ..semantics.session import Session, activate_session
from ..semantics.values import to_python
from . import loader
from .reloading import reload_modified_files
from .tracebacks import attach_source_location


def execute_input(text: str, name: str, workspace: Workspace) -> None:
    """Reload modified files, and execute `text` in `workspace` of the active session."""
    reload_modified_files()
    file = SourceFile.parse(text, name, frozenset(workspace))
    file.name = "<input>"  # an identifier would rename a lone function, as a file's name does
    loader.run_input(file, workspace)


class Interpreter:
    """A workspace that persists between executions, with its open files, globals and figures.

    Interpreters share no state, so each thread can run a separate interpreter.

    Parameters
    ----------
    script
        The main file, beside which helper and data files are found.
    encoding
        The encoding of source and data files; by default it is detected.

    Examples
    --------
    >>> with Interpreter() as interpreter:
    ...     interpreter.execute("x = 2;")
    ...     interpreter.execute("disp(num2str(x + 1))")
    3
    """

    def __init__(self, script: Path | None = None, encoding: str | None = None) -> None:
        directory = script.parent.absolute() if script else Path()  # a relative one follows ``cd``
        self.session = Session(script.resolve() if script else None, encoding, [directory], depth=1)
        self.session.base, self.session.find_user_function = (
            loader.create_namespace(),
            loader.find_user_function,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the open files, and transfer the figures to matplotlib."""
        with self.activate():
            self.session.cleanup.close()

    @contextmanager
    def activate(self) -> Iterator[Session]:
        """Make this interpreter active for the builtins in the current context."""
        with script_settings, activate_session(self.session), np.errstate(all="ignore"):
            yield self.session

    @property
    def workspace(self) -> Workspace:
        """Return the base workspace, which is valid only while the interpreter is active."""
        return Workspace(self.session.base)

    def get_variables(self) -> dict[str, Any]:
        """Return the base workspace's variables as Python values."""
        with self.activate():
            return {name: to_python(value) for name, value in self.workspace.items()}

    @contextmanager
    def locate_errors(self) -> Iterator[None]:
        """Raise a failure of the enclosed script code as a `ScriptError` at its ``.m`` line."""
        try:
            yield
        except Exception as error:
            failure = attach_source_location(error, loader.get_translations(), self.workspace)
            if isinstance(failure, ScriptError):
                failure.workspace = self.get_variables()
            raise failure from (None if failure is error else error)

    def execute(self, text: str, name: str = "input") -> None:
        """Execute the MATLAB code `text` in the base workspace, which persists after an error.

        Parameters
        ----------
        text
            The statements, optionally followed by function definitions.
        name
            The source name that error messages show for `text`.
        """
        with self.activate(), self.locate_errors():
            execute_input(text, name, self.workspace)
