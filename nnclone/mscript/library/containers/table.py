"""The table class: indexing, assignment, concatenation and display."""

from collections.abc import Callable, Sequence

import numpy as np

from nnclone.core.suggestions import format_suggestion
from nnclone.io.tables import deduplicate_names
from nnclone.mscript.semantics.assignment import assign_path
from nnclone.mscript.semantics.concatenation import concatenate
from nnclone.mscript.semantics.indexing import select
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    match_keyword,
    parse_named_options,
    to_column,
    to_one_based,
)
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    Handle,
    MatlabObject,
    Step,
    Value,
    as_array,
    create_cell_array,
    describe_value,
    get_class,
    get_elements,
    get_shape,
    is_cell,
    is_text,
    is_true,
    normalize_value,
    to_python,
    to_text,
    to_texts,
)

from ..arrays.sets import unique
from ..arrays.sorting import SORT_DIRECTIONS, argsort_rows
from ..statistics.preprocessing import ismissing
from .cells import require_cell
from .table_display import format_table

VARIABLE_METADATA = ("VariableDescriptions", "VariableUnits")


def select_rows(x: Value, rows: Value) -> Value:
    return (
        x.index_parentheses([rows, ":"], 1)
        if isinstance(x, MatlabObject)
        else select(x, [rows, ":"])
    )


def select_row_value(x: Value, row_number: float) -> Value:
    """Return the row `row_number` (one-based) of the variable `x`, unwrapping a 1x1 cell."""
    row = select_rows(x, row_number)
    return row.item() if is_cell(row) and row.size == 1 else row


def resolve_table_subscript(subscript: Value, names: Sequence[str], length: int) -> list[int]:
    """Return the zero-based indices that `subscript` (numbers, a mask or names) selects."""
    if type(subscript) is float and subscript.is_integer() and 1 <= subscript <= length:
        return [int(subscript) - 1]  # a loop over the rows then takes linear time
    if get_class(subscript) in ("char", "cell", "string") and not (
        is_text(subscript) and subscript == ":"
    ):
        indices = dict(zip(names, range(len(names)), strict=True))
        for name in set(to_texts(subscript)).difference(indices):
            raise LookupError(f"The table has no {name!r}. {format_suggestion(name, names)}")
        return [indices[name] for name in to_texts(subscript)]
    selection = select(to_column(np.arange(float(length))), [subscript])
    return flatten_array(as_array(selection)).astype(int).tolist()


class Table(MatlabObject):
    """A table of named variables with equal row counts."""

    class_name = "table"

    def __init__(
        self,
        variables: dict[str, Value],
        row_names: Sequence[str] = (),
        metadata: dict[str, Value] | None = None,
    ) -> None:
        # Description and UserData, and for each of VARIABLE_METADATA a dict by variable name.
        self.metadata = metadata or {}
        self.variables = {name: normalize_value(value) for name, value in variables.items()}
        self.names, self.row_names = list(variables), list(row_names)
        heights = {get_shape(value)[0] for value in self.variables.values()}
        if len(heights | {len(row_names)} if row_names else heights) > 1:
            sizes = ", ".join(
                f"{name} is a {describe_value(x)}" for name, x in self.variables.items()
            )
            raise ValueError(f"A table's variables must have the same number of rows: {sizes}.")
        self.shape = (max(heights, default=0), len(variables))

    def get_field_names(self) -> list[str]:
        return [*self.names, "Properties"]

    def get_field(self, name: str) -> Value:
        if name == "Properties":
            return {
                "VariableNames": create_cell_array(self.names),
                "RowNames": create_cell_array(self.row_names).T,
                "Description": self.metadata.get("Description", ""),
                "UserData": self.metadata.get("UserData", EMPTY),
                **{key: self._get_variable_metadata(key) for key in VARIABLE_METADATA},
            }
        if name == "Variables":
            return self.index_braces([":", ":"])
        if name in self.variables:
            return self.variables[name]
        return self.variables[self.names[resolve_table_subscript(name, self.names, 0)[0]]]

    def _get_variable_metadata(self, key: str) -> Value:
        if texts := self.metadata.get(key):
            return create_cell_array(texts.get(name, "") for name in self.names)
        return create_cell_array([], (0, 0))

    def _replace_properties(self, properties: dict[str, Value]) -> Table:
        if unsupported_names := set(properties) - set(self.get_field("Properties")):
            raise ValueError(f"The table property {unsupported_names.pop()} is not supported.")
        values = list(self.variables.values())
        table = _create_named_table(values, properties["VariableNames"], properties["RowNames"])
        table.metadata = {key: properties[key] for key in ("Description", "UserData")}
        for key in VARIABLE_METADATA:
            if is_provided(properties[key]):
                # Assigning one element of an empty property leaves the other elements unset.
                items = get_elements(properties[key]) if is_cell(properties[key]) else None
                texts = to_texts(properties[key]) if items is None else items
                if len(texts) > len(values):
                    raise ValueError(f"{key} has {len(texts)} elements; expected {len(values)}.")
                table.metadata[key] = {
                    name: to_text(text, key)
                    for name, text in zip(table.names, texts, strict=False)
                    if is_provided(text)
                }
        return table

    def with_field(self, name: str, value: Value) -> Table:
        if name == "Properties":
            return self._replace_properties(value)
        if get_shape(value) == (0, 0) and name in self.names:
            return self.assign_path([("()", (":", name))], EMPTY)
        return Table(self.variables | {name: value}, self.row_names, self.metadata)

    def find_method(self, name: str) -> Callable[..., Value] | None:
        def rearrange_rows(x: Value, *options: Value, nargout: int) -> Value:
            row_indices = to_column(to_one_based(np.arange(self.shape[0])))
            return self.index_parentheses([get_builtin(name)(row_indices, *options), ":"])

        def apply_to_variables(x: Value, *options: Value, nargout: int) -> Value:
            results = (get_builtin(name)(v, *options) for v in self.variables.values())
            return Table(dict(zip(self.names, results, strict=True)))

        def find_unique_rows(x: Value, *options: Value, nargout: int) -> Value:
            ranks = (get_builtin("findgroups")(v) for v in self.variables.values())
            flags = [x for x in options if x != "rows"]
            _, *indices = unique(np.hstack(list(map(as_array, ranks))), "rows", *flags)
            return self.index_parentheses([indices[0], ":"]), *indices

        if name in ("mean", "median", "std", "var", "sum", "min", "max", "mode", "abs", "round"):
            return apply_to_variables
        return {
            "flipud": rearrange_rows,
            "circshift": rearrange_rows,
            "unique": find_unique_rows,
            "sortrows": lambda x, *options, nargout: self._sort_rows(*options),
        }.get(name)

    def _sort_rows(self, variables: Value = ":", direction: Value = "ascend") -> Value:
        """Return the table sorted by `variables`, and the original row indices."""
        is_numeric = get_class(variables) == "double"
        keys = self.index_parentheses([":", np.abs(variables) if is_numeric else variables])
        directions = [
            match_keyword("sortrows", text, SORT_DIRECTIONS) for text in to_texts(direction)
        ]
        is_descending = np.resize([name == "descend" for name in directions], len(keys.names))
        if is_numeric:
            is_descending |= flatten_array(as_array(variables)) < 0
        columns = [flatten_array(as_array(getattr(v, "codes", v))) for v in keys.variables.values()]
        indices = argsort_rows(list(zip(columns, is_descending, strict=True)), self.shape[0])
        order = to_column(to_one_based(indices))
        return self.index_parentheses([order, ":"]), order

    def _resolve_subscripts(self, subscripts: Sequence[Value]) -> tuple[list[int], list[str]]:
        if len(subscripts) != 2:
            raise IndexError("A table takes two subscripts: t(rows, variables).")
        selector = subscripts[1]
        if isinstance(selector, Handle):  # such as @isnumeric, or from vartype
            selector = np.array([[is_true(selector(x)) for x in self.variables.values()]], bool)
        columns = resolve_table_subscript(selector, self.names, len(self.names))
        return resolve_table_subscript(subscripts[0], self.row_names, self.shape[0]), [
            self.names[k] for k in columns
        ]

    def index_parentheses(self, arguments: Sequence[Value], nargout: int = 1) -> Table:
        rows, names = self._resolve_subscripts(arguments)
        values = (select_rows(self.variables[name], to_one_based(rows)[None]) for name in names)
        labels = [self.row_names[k] for k in rows] if self.row_names else []
        return Table(
            dict(zip(deduplicate_names(names), values, strict=True)), labels, self.metadata
        )

    def index_braces(self, arguments: Sequence[Value]) -> Value:
        variables = self.index_parentheses(arguments).variables
        names_by_class = {
            get_class(x) if is_cell(x) or isinstance(x, MatlabObject) else "": n
            for n, x in variables.items()
        }
        if len(names_by_class) > 1:
            description = " and ".join(
                f"{name} ({get_class(variables[name])})" for name in names_by_class.values()
            )
            raise TypeError(
                f"The table's variables {description} cannot form one array. Exclude one."
            )
        return concatenate(list(variables.values()), 1)

    def assign_path(self, path: Sequence[Step], value: Value) -> Value:
        subscript_type, key = path[0]
        is_property = subscript_type == "." and key == "Properties" and len(path) > 2
        if is_property and path[1][1] in ("VariableNames", *VARIABLE_METADATA):
            indices = to_one_based(
                resolve_table_subscript(path[2][1][0], self.names, len(self.names))
            )
            path = [
                *path[:2],
                (path[2][0], (normalize_value(indices),)),
                *path[3:],
            ]  # the subscript may be a variable name
        if subscript_type == ".":
            is_nested = key in self.get_field_names() and path[1:]
            return self.with_field(
                key, assign_path(self.get_field(key) if is_nested else EMPTY, path[1:], value)
            )
        if path[1:]:
            raise ValueError("Assign within a table's variable by its name: t.name(rows) = value.")
        if subscript_type == "()" and get_shape(value) == (0, 0):
            rows, names = self._resolve_subscripts(key)
            if is_text(key[0]) and key[0] == ":":
                remaining_variables = {n: x for n, x in self.variables.items() if n not in names}
                return Table(remaining_variables, self.row_names, self.metadata)
            return self.index_parentheses(
                [to_one_based(np.setdiff1d(range(self.shape[0]), rows))[None], ":"]
            )
        names = self._resolve_subscripts([":", key[1]])[1]
        if subscript_type == "{}":
            is_per_variable = get_shape(value)[1] == len(names) > 1
            variable_values = [
                select(value, [":", k + 1.0]) if is_per_variable else value
                for k in range(len(names))
            ]
        else:
            variable_values = list(
                (
                    value if isinstance(value, Table) else convert_cells_to_table(value)
                ).variables.values()
            )
        row_indices = (
            to_one_based(self._resolve_subscripts(key)[0])[None]
            if get_class(key[0]) != "double"
            else key[0]
        )
        assignments = zip(names, variable_values * len(names), strict=False)
        updated_variables = {
            name: assign_path(self.variables[name], [("()", (row_indices, ":"))], x)
            for name, x in assignments
        }
        return Table(self.variables | updated_variables, self.row_names, self.metadata)

    def concatenate_values(self, values: Sequence[Value], axis: int) -> Table:
        tables = [
            x if isinstance(x, Table) else convert_cells_to_table(x)
            for x in values
            if get_shape(x)[1]
        ]
        if axis:
            names = deduplicate_names([name for t in tables for name in t.names])
            variable_values = [x for t in tables for x in t.variables.values()]
            metadata = self.metadata | {
                key: {n: text for t in tables for n, text in t.metadata.get(key, {}).items()}
                for key in VARIABLE_METADATA
            }
            return Table(dict(zip(names, variable_values, strict=True)), self.row_names, metadata)
        first_table = next((x for x in values if isinstance(x, Table) and x.names), self)
        blocks = [
            [*convert_cells_to_table(x).variables.values()]
            if is_cell(x)
            else [*map(x.get_field, first_table.names)]
            for x in values
            if get_shape(x)[1]
        ]
        columns = [concatenate(variable_values, 0) for variable_values in zip(*blocks, strict=True)]
        row_names = [name for table in tables for name in table.row_names]
        return Table(
            dict(zip(first_table.names, columns, strict=True)), row_names, first_table.metadata
        )

    def map_variables(self, function: Callable[[Value], Value]) -> Table:
        variables = {name: function(x) for name, x in self.variables.items()}
        return Table(variables, self.row_names, self.metadata)

    def get_missing_mask(self) -> Value:
        return np.column_stack(
            [as_array(ismissing(x)).any(axis=1) for x in self.variables.values()]
        )

    def describe(self) -> str:
        return format_table(self.variables, self.row_names)

    def to_python(self) -> dict[str, Value]:
        return to_python(self.variables)

    def __eq__(self, other: object) -> bool:
        from nnclone.mscript.semantics.session import resolve_function

        return (
            isinstance(other, Table)
            and self.names == other.names
            and resolve_function("isequal")(self.variables, other.variables)
        )


def require_table(x: Value, function: str) -> Table:
    if not isinstance(x, Table):
        raise TypeError(f"{function} got a {describe_value(x)}; expected a table.")
    return x


def _create_named_table(values: Sequence[Value], names: Value, row_names: Value) -> Table:
    labels = [f"Var{k + 1}" for k in range(len(values))] if names is None else to_texts(names)
    if len(set(labels)) != len(values) or len(labels) != len(values):
        raise ValueError(
            f"A table of {len(values)} variables needs as many distinct names, not {labels}."
        )
    return Table(
        dict(zip(labels, values, strict=True)),
        to_texts(row_names) if is_provided(row_names) else [],
    )


def create_table(function: str, values: Sequence[Value], pairs: Sequence[Value]) -> Table:
    return _create_named_table(
        values,
        *parse_named_options(
            function, pairs, dict.fromkeys(["VariableNames", "RowNames"])
        ).values(),
    )


def merge_cells(cells: Value) -> Value:
    """Concatenate a column of `cells` if all are non-char rows of one class and size."""
    element_types = {(get_class(x), get_shape(x)) for x in cells.flat}
    is_uniform = (
        len(element_types) == 1
        and get_class(cells.flat[0]) != "char"
        and get_shape(cells.flat[0])[0] == 1
    )
    return concatenate(get_elements(cells), 0) if is_uniform else to_column(cells)


def convert_cells_to_table(x: Value, *pairs: Value) -> Table:
    return create_table(
        "cell2table", list(map(merge_cells, require_cell(x, "cell2table").T)), pairs
    )
