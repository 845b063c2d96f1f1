"""The ``%%matlab`` cell magic, and the notebook workspace that it shares with the kernel."""

from collections.abc import Iterable
from typing import Any

from IPython.core import magic_arguments
from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class

from ..errors import DebugQuit
from ..execution.interpreter import Interpreter, execute_input
from ..interactive.figures import delete_closed_figures, show_modified_figures
from ..interactive.readers import CommandReader
from ..interactive.repl import INPUT_NAME, format_error
from ..runner import convert_argument
from ..semantics.registry import get_builtin
from ..semantics.undefined_names import explain_undefined_name
from ..semantics.values import to_python


class CellError(ValueError):
    """The failure of a MATLAB cell, which IPython shows without a Python traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


class CellInterrupt(KeyboardInterrupt):
    """The interruption of a MATLAB cell."""

    _render_traceback_ = CellError._render_traceback_


def _split_names(arguments: Iterable[str]) -> list[str]:
    return [name for argument in arguments for name in argument.split(",") if name]


@magics_class
class MatlabMagics(Magics):
    """One MATLAB workspace, which lasts as long as the IPython session."""

    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self.user_variables, self.interpreter = shell.user_ns, Interpreter()
        if hasattr(shell, "kernel"):
            reader = CommandReader(is_interactive=True)
            self.interpreter.session.state |= {"is notebook": True, "command reader": reader}

    def execute_cell(self, code: str) -> None:
        """Execute `code`, and show the figures that it changes, also after an error."""
        with self.interpreter.activate():
            workspace = self.interpreter.workspace
            try:
                delete_closed_figures()
                execute_input(code, INPUT_NAME, workspace)
            except DebugQuit:
                pass
            except KeyboardInterrupt as interrupt:
                raise CellInterrupt(format_error(interrupt, workspace)) from None
            except SystemExit:
                raise CellError("exit has no effect in a notebook. Shut down the kernel.") from None
            except Exception as error:
                raise CellError(format_error(error, workspace, code)) from None
            finally:
                show_modified_figures()

    def _import_variables(self, names: list[str]) -> None:
        for name in names:
            if not get_builtin("isvarname")(name):
                raise UsageError(f"-i {name}: expected a valid MATLAB variable name.")
            if name not in self.user_variables:
                raise UsageError(f"-i {name}: there is no such Python variable.")
            try:
                self.interpreter.workspace[name] = convert_argument(self.user_variables[name])
            except (TypeError, ValueError) as error:
                raise UsageError(f"-i {name}: {error}") from None

    def _export_variables(self, names: list[str]) -> None:
        workspace = self.interpreter.workspace
        for name in names:
            if name not in workspace:
                raise UsageError(f"-o {name}: {explain_undefined_name(name, workspace)}")
            self.user_variables[name] = to_python(workspace[name])

    @magic_arguments.magic_arguments()
    @magic_arguments.argument(
        "-i", "--input", nargs="+", action="extend", help="Python variables to copy in"
    )
    @magic_arguments.argument(
        "-o", "--output", nargs="+", action="extend", help="MATLAB variables to copy out"
    )
    @cell_magic
    def matlab(self, line: str, cell: str) -> None:
        """Run `cell` as MATLAB code. Its variables remain for later ``matlab`` cells."""
        options = magic_arguments.parse_argstring(self.matlab, line)
        with self.interpreter.activate():
            self._import_variables(_split_names(options.input or ()))
            self.execute_cell(cell)
            self._export_variables(_split_names(options.output or ()))
