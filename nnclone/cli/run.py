"""``nnclone run``: execute a MATLAB script or function file."""

from argparse import ArgumentParser, Namespace

from .script_arguments import add_script_arguments, parse_call_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_script_arguments(parser)
    exclusive_group = parser.add_mutually_exclusive_group()
    exclusive_group.add_argument(
        "-i", "--interactive", action="store_true", help="open a console at the end or the error"
    )
    exclusive_group.add_argument(
        "--profile", action="store_true", help="print the time by line, and which loops compiled"
    )


def run_command(options: Namespace) -> None:
    from ..mscript.errors import ScriptError
    from ..mscript.execution.sections import resolve_script_path
    from ..mscript.frontends.recovery import run_with_recovery
    from ..plots.support.display import show_script_figures

    path = resolve_script_path(options.file)
    if options.interactive:
        from ..mscript.frontends.console import run_console

        run_console(options.encoding, path, tuple(parse_call_arguments(options)))
        return
    try:
        arguments = tuple(parse_call_arguments(options))
        run_with_recovery(path, arguments, options.encoding, options.profile)
    except ScriptError as error:
        from ..plots.support.display import get_open_figures, has_windows

        # Figure windows would block the error message until they were closed.
        if error.section and get_open_figures() and not has_windows():
            show_script_figures(path, path.stem)
        raise
    show_script_figures(path, path.stem)
