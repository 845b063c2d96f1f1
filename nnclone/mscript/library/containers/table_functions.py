"""Table construction, conversion and summaries."""

from collections.abc import Mapping, Sequence

import numpy as np

from nnclone.io.tables import deduplicate_names
from nnclone.mscript.semantics.assignment import assign_path
from nnclone.mscript.semantics.concatenation import concatenate
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    match_keyword,
    parse_named_options,
    parse_shape,
    require_matrix,
    to_column,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    DTYPES,
    EMPTY,
    STRING,
    Handle,
    Value,
    as_array,
    cast,
    create_cell_array,
    create_padding,
    create_struct_array,
    describe_value,
    get_class,
    get_field_names,
    get_shape,
    is_text,
    to_integer,
    to_text,
    to_texts,
)

from ..statistics.grouping import compute_groups, split_by_group
from ..time.datetime_types import DATETIME, TimeArray
from .categorical import categorical, countcats
from .cells import stack_scalar_results
from .table import (
    Table,
    convert_cells_to_table,
    create_table,
    merge_cells,
    require_table,
    select_row_value,
    select_rows,
)

SUMMARY_METHODS = ("mean", "median", "std", "var", "sum", "min", "max", "mode", "range")


def _is_option_start(arguments: Sequence[Value]) -> bool:
    return (
        type(arguments[0]) is str
        or is_text(arguments[0])
        and to_text(arguments[0]).endswith("Names")
        and len(arguments) > 1
    )


def _preallocate_table(pairs: Sequence[Value]) -> Table:
    names = ["Size", "VariableTypes", "VariableNames", "RowNames"]
    size, variable_types, *labels = parse_named_options(
        "table", pairs, dict.fromkeys(names)
    ).values()
    zero_column = to_column(np.zeros(parse_shape([size])[0]))
    empty_columns = {
        "string": create_padding(zero_column.shape, STRING),
        "cell": create_padding(zero_column.shape, object),
    }
    empty_columns |= {"cellstr": empty_columns["string"].astype(object)}
    object_columns = {
        "categorical": categorical(zero_column + np.nan),
        "datetime": TimeArray(DATETIME, zero_column + np.nan),
    }
    default_columns = (
        {name: cast(zero_column, dtype) for name, dtype in DTYPES.items()}
        | empty_columns
        | object_columns
    )
    values = [
        default_columns[match_keyword("table", variable_type, default_columns)]
        for variable_type in to_texts(variable_types, "VariableTypes")
    ]
    return create_table("table", values, [names[2], labels[0], names[3], labels[1]])


@builtin
def table(*arguments: Value, workspace: Mapping[str, Value]) -> Value:
    """Create a table from `arguments`. A variable in `workspace` gives its name to its column."""
    if arguments and is_text(arguments[0]) and to_text(arguments[0]) == "Size":
        return _preallocate_table(arguments)
    variable_count = next(
        (k for k in range(len(arguments)) if _is_option_start(arguments[k:])), len(arguments)
    )
    result = create_table("table", arguments[:variable_count], arguments[variable_count:])
    if any(to_text(x).lower().startswith("variablen") for x in arguments[variable_count::2]):
        return result
    names = [
        next((name for name in workspace if workspace[name] is x), default_name)
        for x, default_name in zip(arguments, result.names, strict=False)
    ]
    return Table(dict(zip(deduplicate_names(names), arguments, strict=False)), result.row_names)


@builtin
def array2table(x: Value, *pairs: Value) -> Value:
    columns = require_matrix(as_array(x), "array2table").T
    return create_table("array2table", list(map(to_column, columns)), pairs)


cell2table = builtin(convert_cells_to_table)


@builtin
def struct2table(s: Value) -> Value:
    if type(s) is dict:
        return Table(s)
    return Table({name: merge_cells(s[name]) for name in get_field_names(s)})


@builtin
def table2array(x: Value) -> Value:
    return require_table(x, "table2array").index_braces([":", ":"])


@builtin
def table2cell(x: Value) -> Value:
    variables = require_table(x, "table2cell").variables.values()
    items = (select_row_value(values, k + 1.0) for values in variables for k in range(x.shape[0]))
    return create_cell_array(items, x.shape)


@builtin
def table2struct(x: Value) -> Value:
    return create_struct_array(
        [dict(zip(x.names, row, strict=True)) for row in table2cell(x)], (x.shape[0], 1), x.names
    )


istable = builtin(lambda x: isinstance(x, Table))
height = builtin(lambda x: get_shape(x)[0])
width = builtin(lambda x: get_shape(x)[1])
removevars = builtin(lambda x, names: assign_path(x, [("()", (":", names))], EMPTY))


def _output_rows(x: Value, rows: Value, nargout: int) -> Value:
    from nnclone.mscript.semantics.display import format_value

    selection = select_rows(x, rows[None])
    return selection if nargout else print(format_value(selection))


@builtin
def head(x: Value, row_count: Value = 8.0, *, nargout: int) -> Value:
    return _output_rows(
        x, to_one_based(np.arange(get_shape(x)[0]))[: to_integer(row_count)], nargout
    )


@builtin
def tail(x: Value, row_count: Value = 8.0, *, nargout: int) -> Value:
    return _output_rows(
        x, to_one_based(np.arange(get_shape(x)[0]))[::-1][: to_integer(row_count)][::-1], nargout
    )


@builtin
def varfun(function: Value, x: Value, *pairs: Value) -> Value:
    selector, output_format = parse_named_options(
        "varfun", pairs, {"InputVariables": ":", "OutputFormat": "table"}
    ).values()
    callback, variables = (
        resolve_function(function),
        require_table(x, "varfun").index_parentheses([":", selector]).variables,
    )
    prefix = "Fun" if callback.text.startswith("@") else callback.text
    results = {f"{prefix}_{name}": callback(values) for name, values in variables.items()}
    format_name = match_keyword("varfun", output_format, ["table", "uniform", "cell"])
    if format_name == "uniform":
        return stack_scalar_results("varfun", [*results.values()], (1, -1))
    return Table(results) if format_name == "table" else create_cell_array(results.values())


@builtin
def renamevars(x: Value, old_variables: Value, new_names: Value) -> Value:
    old_names = require_table(x, "renamevars").index_parentheses([":", old_variables]).names
    names = dict(zip(old_names, to_texts(new_names), strict=True))
    return assign_path(
        x,
        [(".", "Properties"), (".", "VariableNames")],
        create_cell_array(names.get(n, n) for n in x.names),
    )


@builtin
def addvars(x: Value, *arguments: Value, workspace: Mapping[str, Value]) -> Value:
    variable_count = next((k for k, a in enumerate(arguments) if type(a) is str), len(arguments))
    options = dict.fromkeys(["NewVariableNames", "Before", "After"])
    names, *locations = parse_named_options("addvars", arguments[variable_count:], options).values()
    added_table = table(
        *arguments[:variable_count],
        *(["VariableNames", names] if is_provided(names) else []),
        workspace=workspace,
    )
    combined_table = concatenate([require_table(x, "addvars"), added_table], 1)
    for side, location in zip(("Before", "After"), locations, strict=True):
        if location is not None:
            return movevars(
                combined_table,
                create_cell_array(combined_table.names[len(x.names) :]),
                side,
                location,
            )
    return combined_table


def _resolve_variable_names(x: Value, selector: Value, function: str) -> list[str]:
    return require_table(x, function).index_parentheses([EMPTY, selector]).names


@builtin
def movevars(x: Value, selector: Value, side: Value, location: Value) -> Value:
    moved_names, is_after = (
        _resolve_variable_names(x, selector, "movevars"),
        match_keyword("movevars", side, ["Before", "After"]) == "After",
    )
    insertion_index = x.names.index(_resolve_variable_names(x, location, "movevars")[0]) + is_after
    left, right = (
        [n for n in part if n not in moved_names]
        for part in (x.names[:insertion_index], x.names[insertion_index:])
    )
    return x.index_parentheses([":", create_cell_array(left + moved_names + right)])


@builtin
def convertvars(x: Value, selector: Value, data_type: Value) -> Value:
    converted_variables = {
        name: resolve_function(data_type)(x.variables[name])
        for name in _resolve_variable_names(x, selector, "convertvars")
    }
    return Table(x.variables | converted_variables, x.row_names, x.metadata)


vartype = builtin(
    lambda kind: Handle(lambda x, nargout: resolve_function("isa")(x, kind), "vartype")
)


@builtin
def groupsummary(
    x: Value, grouping_variables: Value, methods: Value = None, selector: Value = None
) -> Value:
    keys = _resolve_variable_names(x, grouping_variables, "groupsummary")
    ranks = np.column_stack([compute_groups(x.variables[name])[1] for name in keys])
    _, first_indices, groups, counts = np.unique(
        np.nan_to_num(ranks, nan=np.inf), True, True, True, 0
    )
    result = x.index_parentheses(
        [to_one_based(first_indices)[None], grouping_variables]
    ).variables | {"GroupCount": to_column(counts * 1.0)}
    group_rows = split_by_group(flatten_array(groups) + 1, len(counts))
    data_names = [name for name in x.names if name not in keys]
    for name in (
        data_names if selector is None else _resolve_variable_names(x, selector, "groupsummary")
    ):
        for method in to_texts(methods) if is_provided(methods) else ():
            statistic = resolve_function(match_keyword("groupsummary", method, SUMMARY_METHODS))
            group_values = (as_array(x.variables[name])[rows] for rows in group_rows)
            result[f"{method}_{name}"] = concatenate(
                [statistic(to_column(v[v == v])) for v in group_values], 0
            )
    return Table(result)


@builtin
def summary_(x: Value) -> None:
    if get_class(x) == "categorical":
        for name, category_count in zip(
            x.names, np.sum(countcats(x), axis=int(x.shape[0] > 1)), strict=True
        ):
            print(f"     {name:<12} {category_count:6.0f}")
        return
    print("Variables:")
    for name, values in require_table(x, "summary").variables.items():
        print(f"\n    {name}: {describe_value(values)}")
        if get_class(values) == "double":
            for label, statistic in (
                ("Min", np.nanmin),
                ("Median", np.nanmedian),
                ("Max", np.nanmax),
            ):
                print(f"        {label:<8}{statistic(values):10.5g}")
