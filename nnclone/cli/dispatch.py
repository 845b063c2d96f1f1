"""The ``nnclone`` command. A command's module is imported only when that command is used."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Sequence

from ..io.terminal import escape_unencodable_output

# Each command has a module of its name, which defines add_arguments and run_command.
COMMANDS = {
    "run": "run a MATLAB script or function file",
    "port": "write a MATLAB file as Python or as a notebook",
    "publish": "run a script, and write it as HTML, Word, PDF or LaTeX",
    "console": "open a MATLAB command window",
    "help": "describe a MATLAB function",
    "kernel": "install the Jupyter kernel",
    "compare": "compare ways to train a network on a data file",
    "predict": "apply the model that compare saved to a data file",
    "lab": "run a coursework study",
}


def _create_main_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<9}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="nnclone",
        usage="nnclone COMMAND [-h] ...",
        description="MATLAB's shallow neural network toolbox, and its scripts, in Python.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.add_argument("--release", help=argparse.SUPPRESS)
    return parser


def _dispatch_command(arguments: list[str]) -> int:
    command_index = next(
        (k for k, argument in enumerate(arguments[:3]) if argument in COMMANDS), None
    )
    if command_index is None:
        main_parser = _create_main_parser()
        if not main_parser.parse_args(arguments[:1]).version:
            main_parser.print_help(sys.stderr)
            return 2
        from importlib.metadata import version

        print("nnclone", version("nnclone"))
        return 0
    name = arguments.pop(command_index)
    module = importlib.import_module(f".{name}", __package__)
    parser = argparse.ArgumentParser(prog=f"nnclone {name}", description=COMMANDS[name])
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # so that -1e-3 is not an option
    module.add_arguments(parser)
    parser.add_argument(
        "--release", choices=("modern", "classic"), help="the MATLAB to follow (default: modern)"
    )
    options = parser.parse_intermixed_args(arguments)
    from ..core.releases import release

    with release(options.release):
        module.run_command(options)
    sys.stdout.flush()
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status: 0 only on success."""
    escape_unencodable_output()
    try:
        return _dispatch_command(list(sys.argv[1:] if arguments is None else arguments))
    except BrokenPipeError:  # such as `nnclone run x.m | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, TypeError, LookupError, MemoryError, OSError, ImportError) as error:
        reason = error.args[0] if isinstance(error, KeyError) and error.args else error
        reason = re.sub(r"^\[Errno \d+\] ", "", str(reason))
        sys.stdout.flush()
        print(f"nnclone: {reason}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("nnclone: interrupted.", file=sys.stderr)
        return 130
