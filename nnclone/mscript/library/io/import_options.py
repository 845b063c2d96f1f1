"""Import options of the table readers."""

import re
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

from nnclone.mscript.semantics.options import is_provided, match_keyword, parse_named_options
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import DTYPES, Value, create_cell_array, to_integer, to_texts

from ..containers.table import resolve_table_subscript
from ..time.datetime_types import DATETIME, DURATION

# Value parsing options, which apply to the whole file, or to one variable through setvaropts.
VALUE_OPTIONS: dict[str, Any] = {"DecimalSeparator": None, "ThousandsSeparator": None}
VALUE_OPTIONS |= {"TreatAsMissing": None, "TrimNonNumeric": False}
FILE_OPTIONS: dict[str, Any] = dict.fromkeys(
    ["Sheet", "Range", "Delimiter", "Encoding", "NumHeaderLines", "HeaderLines", "FileType"]
    + ["ConsecutiveDelimitersRule", "LeadingDelimitersRule", "EmptyLineRule"]
    + ["UseExcel"]  # selects a backend, not a result
)
_TABLE_OPTIONS: dict[str, Any] = {"PreserveVariableNames": False, "TreatAsEmpty": None}
_TABLE_OPTIONS |= {"ReadVariableNames": None, "ReadRowNames": False, "TextType": "char"}
_TABLE_OPTIONS |= {"VariableNamingRule": "modify", "DatetimeType": DATETIME}
_TABLE_OPTIONS |= {"ExtraColumnsRule": "addvars", "MissingRule": "fill", "ImportErrorRule": "fill"}
# An options object is a struct that can have these fields too.
_TABLE_OPTIONS |= dict.fromkeys(
    ["VariableNames", "VariableTypes", "SelectedVariableNames", "DetectedNames"]
    + ["DataLines", "DataRange", "VariableOptions"]
)
TABLE_OPTIONS = FILE_OPTIONS | VALUE_OPTIONS | _TABLE_OPTIONS
VARIABLE_OPTIONS: dict[str, Any] = {"InputFormat": None, "FillValue": None}
VARIABLE_OPTIONS |= {"EmptyFieldRule": "missing", "WhitespaceRule": "trim"}
VARIABLE_TYPES = [*DTYPES, "string", "categorical", DATETIME, DURATION, "auto"]
_OPTION_CHOICES = {
    "FileType": ["text", "delimitedtext", "spreadsheet"],
    "ConsecutiveDelimitersRule": ["split", "join"],
    "LeadingDelimitersRule": ["keep", "ignore"],
    "EmptyLineRule": ["skip", "read"],
    "DecimalSeparator": [".", ","],
    "VariableNamingRule": ["modify", "preserve"],
    "TextType": ["char", "string"],
    "DatetimeType": [DATETIME, "text"],
    "ExtraColumnsRule": ["addvars", "ignore"],
    "MissingRule": ["fill", "omitrow", "error"],
    "ImportErrorRule": ["fill", "omitrow", "error"],
    "EmptyFieldRule": ["missing", "auto"],
    "WhitespaceRule": ["trim", "trimleading", "trimtrailing", "preserve"],
    "OutputType": ["double", "single"],
}


def make_valid_name(label: str) -> str:
    """Convert `label` to an identifier as MATLAB does: ``sepal length`` becomes ``sepalLength``."""
    name = re.sub(r"\s+(\S)", lambda match: match[1].upper(), label.strip())
    name = re.sub(r"\W", "_", name, flags=re.A)
    return name if name[:1].isalpha() else "x" + name


def has_options_object(arguments: Sequence[Value]) -> bool:
    return bool(arguments) and type(arguments[0]) is dict


def parse_options(
    function: str, arguments: Sequence[Value], defaults: dict[str, Any]
) -> dict[str, Any]:
    """Merge `defaults`, an optional options object and name-value pairs, and validate keywords."""
    if has_options_object(arguments):
        arguments = [*(item for pair in arguments[0].items() for item in pair), *arguments[1:]]
    options = parse_named_options(function, arguments, defaults)
    for name, choices in _OPTION_CHOICES.items():
        if is_provided(options.get(name)):
            options[name] = match_keyword(f"{function}'s {name}", options[name], choices)
    return options


def parse_explicit_options(
    function: str, arguments: Sequence[Value], names: dict[str, Any]
) -> dict[str, Value]:
    options = parse_options(function, arguments, dict.fromkeys(names))
    return {name: value for name, value in options.items() if value is not None}


def get_texts(option: Value) -> list[str]:
    return to_texts(option) if is_provided(option) else []


def create_options(
    names: list[str], types: list[str], explicit_options: dict[str, Value]
) -> dict[str, Value]:
    options = {
        key: create_cell_array(names)
        for key in ("VariableNames", "DetectedNames", "SelectedVariableNames")
    }
    options |= {
        "VariableTypes": create_cell_array(types),
        "VariableOptions": create_cell_array([{}] * len(names)),
    }
    return options | explicit_options


def _create_text_options(function: str, arguments: Sequence[Value]) -> dict[str, Value]:
    explicit_options = parse_explicit_options(
        function, arguments, TABLE_OPTIONS | {"NumVariables": None}
    )
    default_count = float(len(get_texts(explicit_options.get("VariableNames"))) or 1)
    variable_count = to_integer(explicit_options.pop("NumVariables", default_count), "NumVariables")
    return create_options(
        [f"Var{k + 1}" for k in range(variable_count)], ["char"] * variable_count, explicit_options
    )


@builtin
def delimitedTextImportOptions(*pairs: Value) -> Value:
    defaults = {"DataLines": 1.0, "Delimiter": ","}
    defaults |= {"ConsecutiveDelimitersRule": "split", "LeadingDelimitersRule": "keep"}
    return defaults | _create_text_options("delimitedTextImportOptions", pairs)


@builtin
def spreadsheetImportOptions(*pairs: Value) -> Value:
    return {"DataRange": "A1"} | _create_text_options("spreadsheetImportOptions", pairs)


def _update_variables(
    options: Value, field: str, selection: Value, update_item: Callable[[Value], Value]
) -> Value:
    names, items = to_texts(options["VariableNames"]), options[field].astype(object)
    for index in resolve_table_subscript(selection, names, len(names)):
        items.flat[index] = update_item(items.flat[index])
    return options | {field: items}


@builtin
def setvartype(options: Value, selection_or_types: Value, variable_types: Value = None) -> Value:
    selection, type_names = (
        (":", selection_or_types)
        if variable_types is None
        else (selection_or_types, variable_types)
    )
    types = [match_keyword("setvartype", name, VARIABLE_TYPES) for name in to_texts(type_names)]
    names = to_texts(options["VariableNames"])
    if len(types) not in (
        1,
        variable_count := len(resolve_table_subscript(selection, names, len(names))),
    ):
        raise ValueError(f"setvartype got {len(types)} types for {variable_count} variables.")
    type_iterator = cycle(types)
    return _update_variables(options, "VariableTypes", selection, lambda _: next(type_iterator))


@builtin
def setvaropts(options: Value, *arguments: Value) -> Value:
    selection, *pairs = arguments if len(arguments) % 2 else (":", *arguments)
    settings = parse_explicit_options("setvaropts", pairs, VALUE_OPTIONS | VARIABLE_OPTIONS)
    return _update_variables(
        options, "VariableOptions", selection, lambda old_settings: old_settings | settings
    )
