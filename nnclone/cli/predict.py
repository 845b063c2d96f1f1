"""``nnclone predict``: a saved model's predictions for the rows of a data file."""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from .compare import add_reader_arguments, read_data_file, reject_overwrite, validate_output_path

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")
# A worksheet keeps 15 digits and no leading zeros, so longer numbers and codes remain text.
_PLAIN_NUMBER = r"-?(?!(?:\D*\d){{16}})(?:0|[1-9]\d*)|-?(?:0|[1-9]\d*)?[{}]\d+(?:[eE][-+]?\d\d?)?"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a .mat file from nnclone compare -o best.mat")
    parser.add_argument("file", help="a csv, txt, xls, xlsx or mat file with a sample in each row")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="a .csv or .xlsx file (default: CSV on stdout)"
    )
    add_reader_arguments(parser)


def run_command(options: Namespace) -> None:
    from ..io.cell_types import detect_decimal_marks
    from ..lab.comparison.exports.model import load_model
    from ..lab.prediction import are_default_names, predict_rows

    if Path(options.model).suffix.lower() in TABLE_SUFFIXES:
        raise ValueError(
            f"The model is {options.model}; expected a .mat file. "
            "The order is: nnclone predict MODEL FILE."
        )
    if options.output:
        validate_output_path(options.output, (".csv", ".xlsx"))
        reject_overwrite(options.output, options.file)
    model = load_model(options.model)
    has_names = not are_default_names([column.name for column in model.schema.inputs])
    if options.header is None and has_names and Path(options.file).suffix.lower() != ".mat":
        options.header = True  # detection fails for names that are numbers, or rows of only text
    table, notes = read_data_file(options, raw=True)
    decimal_marks = {options.decimal} if options.decimal else detect_decimal_marks(table.columns)
    predictions = predict_rows(model, table, decimal_marks)
    for note in (*notes, *predictions.notes):
        print(f"nnclone: {note}", file=sys.stderr)
    columns = [*(column.tolist() for column in table.columns), *predictions.columns]
    records = [[*table.names, *predictions.names], *map(list, zip(*columns, strict=True))]
    _write_records(records, options.output, "," if decimal_marks == {","} else ".")


def _write_records(records: list[list[Any]], path: str | None, decimal_mark: str) -> None:
    from ..lab.comparison.exports.records import export_csv, write_workbook

    number_pattern = re.compile(_PLAIN_NUMBER.format(decimal_mark), re.ASCII)

    def parse_number(cell: Any) -> Any:
        is_number = isinstance(cell, str) and number_pattern.fullmatch(cell)
        return float(cell.replace(",", ".")) if is_number else cell

    def format_number(cell: Any) -> Any:
        if not isinstance(cell, float):
            return cell
        return repr(cell).removesuffix(".0").replace(".", decimal_mark)

    is_workbook = Path(path or "").suffix.lower() == ".xlsx"
    convert_cell = parse_number if is_workbook else format_number
    records = [records[0], *(list(map(convert_cell, row)) for row in records[1:])]
    if path and is_workbook:
        write_workbook(path, {"Predictions": records})
    else:
        text = export_csv(records, path, ";" if decimal_mark == "," else ",")
        if not path:
            print(text.replace("\r\n", "\n"), end="")
            return
    print(f"Wrote {path}")
