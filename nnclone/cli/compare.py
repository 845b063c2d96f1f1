"""``nnclone compare``: a comparison on a user's data file."""

import itertools
import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..io.tables import Table
    from ..lab.comparison.datasets import Dataset
    from ..lab.comparison.result import Comparison
    from ..lab.comparison.target_scaling import TargetScaling

REGRESSION_FUNCTIONS = ["traingdx", "trainrp", "trainscg", "trainlm"]
# trainlm is omitted, because it needs a squared-error performance function.
CLASSIFICATION_FUNCTIONS = ["traingdx", "trainrp", "trainscg", "traincgb"]
FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
PAGE_SUFFIXES = (".html", ".docx", ".pdf")
OUTPUT_SUFFIXES = (*PAGE_SUFFIXES, ".csv", ".md", ".tex", ".xlsx", ".mat", ".png", ".svg")
LIST_OPTION: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
READER_OPTIONS = ("sheet", "encoding", "delimiter", "decimal", "header")
NETWORK_TYPES = ("fitnet", "patternnet", "cascadeforwardnet")
DEFAULT_SEED_COUNT, DEFAULT_FOLD_SEED_COUNT = 20, 5
MAX_CLASS_HINT_COUNT = 5  # a numeric target with this few integer values may be classes
SETTING_OPTIONS = {
    "net": f"network types, of {','.join(NETWORK_TYPES)}",
    "trainFcn": f"training functions (default: {','.join(REGRESSION_FUNCTIONS)}; "
    f"for classes {','.join(CLASSIFICATION_FUNCTIONS)})",
    "transferFcn": "transfer functions of the hidden layers (default: tansig)",
    "hidden": "hidden sizes, such as 5,10,10-5 (default: 10)",
    "performFcn": "performance functions to train with, such as mse,mae",
    "regularization": "weight penalties from 0 to 1 (default: 0)",
    "epochs": "the maximum epochs of a run (default: 1000)",
    "goal": "the training error at which a run succeeds (default: none)",
}


def add_sweep_arguments(parser: Any, default_seed_count: int) -> None:
    parser.add_argument(
        "--seeds",
        type=int,
        default=default_seed_count,
        help=f"runs per setting (default: {default_seed_count})",
    )
    parser.add_argument("--workers", type=int, help="cores to use (default: all)")


def validate_output_path(path: str, suffixes: tuple[str, ...]) -> None:
    """Raise ValueError if `path` cannot be written. Call it before a long computation."""
    if Path(path).is_dir() or Path(path).suffix.lower() not in suffixes:
        raise ValueError(
            f"Cannot write {path}; expected a file that ends in {', '.join(suffixes)}."
        )
    if not Path(path).parent.is_dir():
        raise ValueError(f"Cannot write {path}: there is no directory {Path(path).parent}.")


def reject_overwrite(path: str, data_path: str) -> None:
    if Path(path).exists() and Path(path).samefile(data_path):
        raise ValueError(f"{path} is the data file. Choose another name for the output.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a csv, txt, xls, xlsx or mat file with a sample in each row")
    for flag, text in {
        "--target": "the columns to predict, by name or by number from 1",
        "--inputs": "the columns to predict from (default: all the others)",
        "--ignore": "columns to exclude",
    }.items():
        parser.add_argument(flag, metavar="NAME", help=text, **LIST_OPTION)
    parser.add_argument("--classes", action="store_true", help="the target's numbers are classes")
    for name, text in SETTING_OPTIONS.items():
        parser.add_argument(f"--{name}", metavar="LIST", help=text, **LIST_OPTION)
    parser.add_argument(
        "--vary",
        metavar="FIELD=LIST",
        help="any trainParam field, as in lr=0.01,0.1",
        **LIST_OPTION,
    )
    parser.add_argument(
        "--folds",
        type=int,
        metavar="K",
        help=f"K-fold cross-validation, repeated for each seed (then {DEFAULT_FOLD_SEED_COUNT} "
        "seeds by default)",
    )
    parser.add_argument(
        "--time-order", action="store_true", help="the rows are a series: test only on later rows"
    )
    add_sweep_arguments(parser, DEFAULT_SEED_COUNT)
    parser.set_defaults(seeds=None)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a page (.html, .docx, .pdf), the table (.tex, .md), every run (.csv), all results "
        "(.xlsx), the chosen model (.mat) or the figure (.png, .svg, .figure.pdf)",
        **LIST_OPTION,
    )
    add_reader_arguments(parser)


def add_reader_arguments(parser: ArgumentParser) -> None:
    reader_group = parser.add_argument_group("reading the file (each is detected by default)")
    reader_group.add_argument("--sheet", help="a worksheet's name")
    reader_group.add_argument(
        "--variables", metavar="NAME", help="arrays of a mat file", **LIST_OPTION
    )
    reader_group.add_argument("--encoding", help="such as gbk or cp1251")
    reader_group.add_argument("--delimiter", help=r"such as ';', or '\t' for a tab")
    reader_group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','")
    reader_group.add_argument(
        "--header", action=BooleanOptionalAction, help="whether a row names the columns"
    )


def read_data_file(options: Namespace, raw: bool = False) -> tuple[Table, list[str]]:
    """Return the table in ``options.file``, and notes about the rows that were skipped."""
    from ..io.tables import read_table

    notes: list[str] = []
    reader_options = {name: getattr(options, name) for name in READER_OPTIONS}
    variables = options.variables or None
    table = read_table(
        options.file, variables=variables, on_skip=notes.append, raw=raw, **reader_options
    )
    return table, notes


def _parse_value(token: str) -> Any:
    if re.fullmatch(r"\d+([-x]\d+)+", token):
        return [int(size) for size in re.split("[-x]", token)]
    try:
        return int(token) if token.isdecimal() else float(token)
    except ValueError:
        return token


def _collect_varied_settings(options: Namespace) -> dict[str, list[Any]]:
    list_texts = {
        name: ",".join(tokens) for name in SETTING_OPTIONS if (tokens := getattr(options, name))
    }
    for item in options.vary:
        name, separator, values = item.partition("=")
        if not separator or name in list_texts:
            raise ValueError(f"--vary got {item!r}; expected each field once, as in lr=0.01,0.1.")
        list_texts[name] = values
    return {
        name: list(map(_parse_value, re.findall(r"[^,\s]+", text)))
        for name, text in list_texts.items()
    }


def _create_network(name: Any) -> Any:
    from ..core.suggestions import resolve_function_name
    from ..data.random.streams import use_local_stream
    from ..network.constructors import feedforward

    name = resolve_function_name(name, dict.fromkeys(NETWORK_TYPES), "network type")
    with use_local_stream(0):
        return getattr(feedforward, name)()


def _create_grid(options: Namespace, is_classification: bool) -> dict[str, Any]:
    vary: dict[str, Any] = _collect_varied_settings(options)
    if "trainfcn" not in map(str.lower, vary):
        functions = CLASSIFICATION_FUNCTIONS if is_classification else REGRESSION_FUNCTIONS
        vary = {"trainFcn": functions, **vary}
    if "net" in vary:
        if "patternnet" in str(vary["net"]).lower() and not is_classification:
            raise ValueError(
                "--net has patternnet, which needs classes. Add --classes, or omit it."
            )
        vary["net"] = {name: _create_network(name) for name in vary["net"]}
    return vary


def _describe_method(options: Namespace, data: Dataset, scaling: TargetScaling) -> list[str]:
    notes = []
    values = set(data.t.ravel().tolist())
    has_few_integers = len(values) <= MAX_CLASS_HINT_COUNT and all(map(float.is_integer, values))
    if has_few_integers and not data.is_classification:
        notes.append(
            f"The target has only {len(values)} values. If they are classes, add --classes."
        )
    if options.folds:
        order = "stratified" if data.is_classification else "shuffled"
        notes.append(
            f"Each seed runs {options.folds} {'time-ordered' if options.time_order else order} "
            "folds. Of the samples that are fitted in each, 18% are the validation set."
        )
    else:
        action = (
            "The rows are split in order"
            if options.time_order
            else "Each seed splits the samples again"
        )
        notes.append(f"{action}: 70% to train, 15% to validate, 15% to test.")
    if scaling.common_factor != 1:
        notes.append(
            f"The targets are multiplied by {scaling.common_factor:g} for training, because the "
            "default min_grad, mu and lr assume a range near 1. Errors are reported without this "
            "factor."
        )
    notes += [
        f"{column.name!r} has a much smaller range than another target. So that it is learned too, "
        f"it is multiplied by {factor:g}, in training and in the errors."
        for column, factor in zip(data.schema.targets, scaling.row_factors.flat, strict=False)
        if factor != 1
    ]
    return notes


def run_command(options: Namespace) -> None:
    from ..lab.comparison.api import run_comparison
    from ..lab.comparison.configurations import create_configurations
    from ..lab.comparison.datasets import create_dataset
    from ..lab.comparison.target_scaling import (
        restore_error_units,
        scale_thresholds,
        select_target_scaling,
    )
    from ..lab.documents.formats import validate_document_path
    from ..training.train import interrupted

    for path in options.output:
        validate_output_path(path, OUTPUT_SUFFIXES)
        if _is_page_path(path):
            validate_document_path(path)
        reject_overwrite(path, options.file)
    table, skip_notes = read_data_file(options)
    if not options.target:
        raise ValueError(
            f"Specify with --target which column to predict: {', '.join(table.names)}."
        )
    data = create_dataset(table, options.target, options.inputs, options.ignore, options.classes)
    vary = _create_grid(options, data.is_classification)
    net = _create_network("patternnet" if data.is_classification else "fitnet")
    if options.time_order:
        net.divideFcn = "divideblock"
    scaling = select_target_scaling(data.t)
    scale = scaling.common_factor
    configurations = create_configurations(
        net, data.p, data.t * scaling.factors, vary, None, folds=options.folds, baseline=True
    )
    scale_thresholds(configurations, scale)
    notes = [*data.notes, *skip_notes, *_describe_method(options, data, scaling)]
    print(*notes, "", sep="\n", flush=True)
    if options.seeds is None:
        options.seeds = DEFAULT_FOLD_SEED_COUNT if options.folds else DEFAULT_SEED_COUNT
    try:
        result = restore_error_units(
            run_comparison(configurations, options.seeds, options.workers), scale
        )
    except KeyboardInterrupt as interrupt:
        if interrupt.args and interrupted().runs:
            result = restore_error_units(interrupted(), scale)
            _write_results(result, options, data, [*notes, "Interrupted: some runs are missing."])
        raise
    if all(run.outcome == "failed" for run in result.runs):
        raise ValueError(f"Every run failed. {result.runs[0].stop}")
    _write_results(result, options, data, notes)
    for path in filter(_is_model_path, options.output):
        _write_model(result, data, scaling, path)


def _write_results(result: Comparison, options: Namespace, data: Dataset, notes: list[str]) -> None:
    """Print `result`, and write the output files that `options` requests.

    The model file is excluded, because it needs further training.
    """
    from ..io.atomic_write import open_atomic

    print(result)
    source = Path(options.file).name
    for path in itertools.filterfalse(_is_model_path, options.output):
        suffix, hint = Path(path).suffix.lower(), ""
        if _is_page_path(path):
            _write_page(result, source, notes, path)
        elif suffix in FIGURE_SUFFIXES:
            with open_atomic(path) as file:
                result.plot().savefig(file, format=suffix[1:], dpi=144)
        elif suffix == ".tex":
            targets = ", ".join(column.name for column in data.schema.targets)
            caption = f"Predicting {targets} in {source} ({data.t.shape[1]} samples)."
            if "xelatex" in result.to_latex(path, caption).splitlines()[0]:
                hint = " (its characters need xelatex)"
        elif suffix == ".xlsx":
            result.to_excel(path, notes)
        else:
            (result.to_csv if suffix == ".csv" else result.to_markdown)(path)
        print(f"Wrote {path}{hint}")


def _is_model_path(path: str) -> bool:
    return Path(path).suffix.lower() == ".mat"


def _write_model(result: Comparison, data: Dataset, scaling: TargetScaling, path: str) -> None:
    from ..lab.comparison.exports.model import Model, save_model
    from ..lab.comparison.settings import format_label
    from ..lab.comparison.target_scaling import restore_output_units

    verdict = result.verdict()
    if verdict.status in ("no_result", "untrained"):
        raise ValueError(f"{path} was not written, because no configuration trained successfully.")
    net = result.refit()
    restore_output_units(net, scaling.factors)
    settings = format_label(verdict.leader.configuration.settings)
    save_model(path, Model(net, data.schema), settings)
    print(f"Wrote {path}: {settings}, trained again with no test set")


def _is_page_path(path: str) -> bool:
    return Path(path).suffix.lower() in PAGE_SUFFIXES and not path.lower().endswith(".figure.pdf")


def _write_page(result: Comparison, source: str, notes: list[str], path: str) -> None:
    from ..lab.comparison.conclusions import add_comparison_table, describe_ranking, format_bold
    from ..lab.comparison.verdict_text import describe_test_result
    from ..lab.documents.document import Handout
    from ..lab.documents.markup import escape_markup

    handout = Handout(f"Comparison on {source}", f"{len(result.runs)} training runs")
    handout.add_list(map(escape_markup, notes))
    handout.add_prose(describe_ranking(result, format_name=format_bold))
    handout.add_prose(escape_markup(describe_test_result(result.verdict())))
    handout.add_figure(result.plot(), "The configurations over all seeds.")
    add_comparison_table(handout, result, "The configurations.")
    handout.save(path)
