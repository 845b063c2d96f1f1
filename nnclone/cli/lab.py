"""``nnclone lab``: the coursework studies."""

import io
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..io.atomic_write import open_atomic
from ..plots.support.output_paths import select_output_path, write_signed_file
from .compare import READER_OPTIONS, add_reader_arguments, add_sweep_arguments, validate_output_path

REPORT_SEED_COUNT = 30
DIGITS_PRODUCER = "lab digits"
_NAME_LIST = {"nargs": "+", "action": "extend", "metavar": "NAME"}
_FLAG = {"action": "store_const", "const": True}
# The help text and the argparse settings of each option.
type Options = dict[str, tuple[str, dict[str, Any]]]

SHARED_OPTIONS: Options = {
    "data": (
        "report: a table with a sample in each row; digits: the directory of MNIST's four files "
        "(default: the current one)",
        {"metavar": "PATH"},
    ),
    "hidden": ("hidden neurons (default: 6, for a table 10, for digits 30)", {"type": int}),
    "epochs": ("the maximum epochs of a run (default for digits: 10)", {"type": int}),
}
REPORT_OPTIONS: Options = {
    "function": ("a MATLAB expression to fit, such as 'exp(-x).*sin(3*x)'", {"metavar": "TEXT"}),
    "range": (
        "the range of the function's variable, such as 0 2*pi",
        {"nargs": 2, "metavar": ("LOW", "HIGH")},
    ),
    "noise": ("the standard deviation of noise on the function's samples", {"type": float}),
    "target": ("the table's columns to predict", _NAME_LIST),
    "inputs": ("the columns to predict from (default: all the others)", _NAME_LIST),
    "ignore": ("columns to exclude", _NAME_LIST),
    "classes": ("the target's numbers are classes", _FLAG),
    "config": (
        "a TOML file of these options, the cover, network, steps and questions",
        {"metavar": "FILE"},
    ),
    "title": ("the report's title", {}),
    "student": ("write the tasks, empty tables and questions, without results", _FLAG),
    "variant": ("the seed of one student's data: 1 or more", {"type": int, "metavar": "N"}),
    "language": ("en (the default) or zh", {}),
}
DIGITS_OPTIONS: Options = {
    "recipe": ("bpback1: quadratic cost; bpback2: cross-entropy with L2 decay (the default)", {}),
    "eta": ("the learning rate (default: 0.01 for bpback1, 0.05 for bpback2)", {"type": float}),
    "mini_size": ("divides the step; there are no mini-batches (default: 10)", {"type": int}),
    "numda": ("bpback2's L2 decay (default: 0.1)", {"type": float}),
    "seed": ("the random seed of the initial weights (default: 0)", {"type": int}),
}
REPORT_OPTION_NAMES = ("seeds", "workers", "variables", *READER_OPTIONS, *REPORT_OPTIONS)
SCRIPT_FLAGS = {"hidden": ["--ny"], "mini_size": ["--mini_size"], "numda": ["--lambda"]}


def add_arguments(parser: ArgumentParser) -> None:
    # Values such as -pi and -x.^2 are not options.
    parser._negative_number_matcher = re.compile(r"-[^-oh]")
    parser.add_argument(
        "study",
        choices=STUDIES,
        help="report: tune a network on a function or a table, and write a report; "
        "digits: classify MNIST's handwritten digits",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="the report (report.html; also .docx, .pdf or .tex), or the plot (digits.png)",
    )
    report_group, digits_group = map(parser.add_argument_group, ("report", "digits"))
    for group, options in (
        (parser, SHARED_OPTIONS),
        (report_group, REPORT_OPTIONS),
        (digits_group, DIGITS_OPTIONS),
    ):
        for name, (text, settings) in options.items():
            flags = [f"--{name.replace('_', '-')}", *SCRIPT_FLAGS.get(name, ())]
            group.add_argument(*flags, help=text, **settings)
    add_sweep_arguments(report_group, REPORT_SEED_COUNT)
    add_reader_arguments(parser)
    parser.set_defaults(seeds=None, variables=None)  # None marks an option as not provided


def run_command(options: Namespace) -> None:
    STUDIES[options.study](options)


def _get_provided_options(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: x for name in names if (x := getattr(options, name)) is not None}


def _format_flags(names: Iterable[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in names)


def _run_report_study(options: Namespace) -> None:
    if provided_options := _get_provided_options(options, *DIGITS_OPTIONS):
        raise ValueError(
            f"lab report does not take {_format_flags(provided_options)}; lab digits does."
        )
    from ..lab.studies.tuning.report import lab_report

    path = lab_report(
        options.output,
        network=_get_provided_options(options, "hidden", "epochs"),
        **_get_provided_options(options, "data", *REPORT_OPTION_NAMES),
    )
    print(f"Wrote {path}")


def _run_digits_study(options: Namespace) -> None:
    if provided_options := _get_provided_options(options, *REPORT_OPTION_NAMES):
        raise ValueError(
            f"lab digits does not take {_format_flags(provided_options)}; lab report does."
        )
    provided_options = _get_provided_options(options, *SHARED_OPTIONS, *DIGITS_OPTIONS)
    if options.output:
        validate_output_path(options.output, (".png", ".svg", ".pdf"))
    from ..data.random.streams import use_local_stream
    from ..lab.studies.digits import lab_digits

    with use_local_stream(provided_options.pop("seed", 0)):
        run = lab_digits(provided_options.pop("data", "."), **provided_options)
    path = Path(options.output or select_output_path(Path("digits.png"), DIGITS_PRODUCER))
    image = io.BytesIO()
    run.plot().savefig(image, format=path.suffix[1:], dpi=120)
    if path.suffix.lower() == ".png":
        write_signed_file(path, image.getvalue(), DIGITS_PRODUCER)
    else:
        with open_atomic(path) as file:
            file.write(image.getvalue())
    print(f"Wrote {path}", file=sys.stderr)


STUDIES = {"report": _run_report_study, "digits": _run_digits_study}
