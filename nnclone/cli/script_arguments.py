"""The arguments of the commands that take a MATLAB file."""

import os
from argparse import ArgumentParser, Namespace
from typing import Any


def add_encoding_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", help="of scripts and data, such as gbk (default: detected)")


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a MATLAB script or function file (.m or .mlx)")
    add_encoding_argument(parser)


def add_script_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument(
        "--substitute-data",
        action="store_true",
        help="generate substitutes for MathWorks' own sample data, such as simplefit_dataset",
    )
    parser.add_argument(
        "arguments", nargs="*", help="for a function file: numbers, [1 2 3] or text"
    )


def parse_call_arguments(options: Namespace) -> list[Any]:
    """Apply the script settings in `options`, and return the arguments for a function file."""
    from ..mscript.execution.loader import parse_command_line_value

    if options.substitute_data:
        from ..data.samples.catalog import SUBSTITUTE_VARIABLE

        os.environ[SUBSTITUTE_VARIABLE] = "1"
    return list(map(parse_command_line_value, options.arguments))
