"""Translation of a script and its helper functions to Python files or a notebook."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from nnclone.io.atomic_write import open_atomic

from ..analysis.diagnostics import list_warnings
from ..analysis.project import read_source_file
from ..analysis.resolver import resolve_program
from ..backends.literal.translator import translate
from ..backends.numpy.code import Unsupported
from ..backends.numpy.desugaring.source_expansion import resolve_expanded_program
from ..backends.numpy.translator import translate_program
from ..backends.source_text import get_module_name
from ..execution.interpreter import Interpreter
from ..execution.sections import File, resolve_script_path
from .port_text import Port, PortText
from .verification import PortMismatch, verify_port

STYLES = ("numpy", "literal")


def _create_numpy_port(path: Path, encoding: str | None, is_standalone: bool) -> Port:
    with Interpreter(path, encoding) as interpreter, interpreter.activate():
        ported = translate_program(resolve_expanded_program(path), is_standalone)
    return Port(list(map(PortText.from_numpy, ported)), ported[0].variables, ported[0].notices)


def _create_literal_port(path: Path, encoding: str | None, is_standalone: bool) -> Port:
    with Interpreter(path, encoding) as interpreter, interpreter.activate():
        main, *helpers = modules = resolve_program(read_source_file(path))
        translations = [
            translate(main, is_standalone=is_standalone or main.file.is_script),
            *map(translate, helpers),
        ]
        for translation in translations:
            translation.parse()
        notices = [f"Warning: {x}" for x in list_warnings(modules)]
    return Port(list(map(PortText.from_literal, translations)), None, notices)


def create_port(
    path: Path, style: str = "numpy", encoding: str | None = None, is_standalone: bool = True
) -> Port:
    """Return the port of `path`, in the literal style if no NumPy form is provably equivalent."""
    if style not in STYLES:
        raise ValueError(f"style is {style!r}; expected 'numpy' or 'literal'.")
    notices = []
    if style == "numpy":
        try:
            return _create_numpy_port(path, encoding, is_standalone)
        except Unsupported as error:
            notices.append(f"{error.location}: {error} The port is in the literal style.")
        except Exception as error:  # such as a call with missing arguments, or a syntax error
            reason = f"{path.name} could not be analyzed ({error!r:.80})."
            notices.append(f"{reason} The port is in the literal style.")
    literal = _create_literal_port(path, encoding, is_standalone)
    return literal._replace(notices=[*literal.notices, *notices])


def _write_files(files: dict[Path, str], target: Path, force: bool) -> None:
    # Two scripts may share a helper, whose ported file is then already there.
    pending = {
        path: text.encode()
        for path, text in files.items()
        if path == target or not path.is_file() or path.read_bytes() != text.encode()
    }
    if not force and (existing := [str(path) for path in pending if path.exists()]):
        raise FileExistsError(f"{', '.join(existing)} would be replaced. Allow that with --force.")
    target.parent.mkdir(parents=True, exist_ok=True)
    for path, contents in pending.items():
        with open_atomic(path) as stream:
            stream.write(contents)


def port(
    file: File,
    output: File | None = None,
    *,
    style: Literal["numpy", "literal"] = "numpy",
    verify: bool = False,
    arguments: Sequence[Any] = (),
    force: bool = False,
    encoding: str | None = None,
) -> list[Path]:
    """Translate a ``.m`` file to Python. The files that it calls become ``.py`` modules.

    Parameters
    ----------
    file : str or path
        The script or function file. Data files that it names are read for their sizes.
    output : str or path, optional
        A ``.py`` file, an ``.ipynb`` file or a directory. The default is a ``.py`` file beside
        `file`.
    style : {'numpy', 'literal'}, default 'numpy'
        Plain NumPy and matplotlib, or MATLAB's rules in Python's syntax. A file that has no
        certain NumPy form is written in the literal style, and a message gives the reason.
    verify : bool, default False
        Run the script and the port, each in a temporary copy of the script's directory, and
        compare their variables and printed output. A difference raises ValueError.
    arguments : sequence, optional
        The arguments with which `verify` calls a function file.
    force : bool, default False
        Replace existing files. Otherwise nothing is written if a file would be replaced.
    encoding : str, optional
        The encoding of the source files. It is detected by default.

    Returns
    -------
    list of Path
        The files written.
    """
    path = resolve_script_path(file)
    target = path.with_name(f"{get_module_name(path.stem)}.py") if output is None else Path(output)
    if target.is_dir():
        target /= f"{get_module_name(path.stem)}.py"
    if target.suffix not in (".py", ".ipynb"):
        raise ValueError(f"The output {str(target)!r} must end in .py or .ipynb.")
    if arguments and not verify:
        name = str(arguments[0])
        hint = (
            f"Did you mean -o {name}?"
            if name.endswith((".py", ".ipynb"))
            else "Add --verify, or omit them."
        )
        raise ValueError(f"Arguments are used only to verify a port. {hint}")
    is_notebook = target.suffix == ".ipynb"
    result = create_port(path, style, encoding, is_standalone=not is_notebook)
    helpers = {target.with_name(name): text for name, text in result.list_helpers().items()}
    if target in helpers:
        raise ValueError(f"{target} is the name that a helper file needs. Choose another.")
    main = result.texts[0]
    text = main.format_notebook() if is_notebook else main.format_module()
    for notice in result.notices:
        print(notice, file=sys.stderr)
    _write_files({target: text} | helpers, target, force)
    if verify:
        try:
            print(verify_port(path, result, arguments, encoding))
        except ValueError as error:
            hint = "To replace it, add --force."
            if isinstance(error, PortMismatch) and result.variables is not None:
                hint = "For a port that keeps MATLAB's rules, add --style literal --force."
            raise ValueError(f"{error}\nWrote {target} (not verified). {hint}") from None
    return [target, *helpers]
