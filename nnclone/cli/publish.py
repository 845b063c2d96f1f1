"""``nnclone publish``: run a script, and write it as one document."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from .script_arguments import add_script_arguments, parse_call_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_script_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path, help="an .html, .docx, .pdf or .tex file (default: NAME.html)"
    )
    parser.add_argument(
        "--language", default="en", help="the language of the contents heading: en or zh"
    )
    for flag, text in {
        "--show-code": "whether the document shows the code (default: yes)",
        "--eval-code": "whether to run the script, for its output and figures (default: yes)",
    }.items():
        parser.add_argument(flag, action=BooleanOptionalAction, default=True, help=text)


def run_command(options: Namespace) -> None:
    import matplotlib

    from ..lab.documents.translation import use_language
    from ..mscript.execution.sections import resolve_script_path
    from ..mscript.frontends.publish import publish

    matplotlib.use("agg")  # figures go into the page, not into windows
    script = resolve_script_path(options.file)
    with use_language(options.language):
        publish(
            script,
            options.output,
            *parse_call_arguments(options),
            encoding=options.encoding,
            show_code=options.show_code,
            eval_code=options.eval_code,
        )
