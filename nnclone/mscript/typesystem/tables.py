"""Type rules for tables whose columns are known, such as a table read from a data file."""

from collections.abc import Mapping

from .bounds import ANY_SIZE, ONE, Bounds, create_constant
from .types import DOUBLE, UNKNOWN, Type

_TABLE = frozenset({"object"})


def create_table_type(columns: Mapping[str, Type], row_count: Bounds) -> Type:
    fields = {name: x.with_shape((row_count, ONE)) for name, x in columns.items()}
    return Type(_TABLE, (row_count, create_constant(len(columns))), fields=fields)


def is_table(x: Type) -> bool:
    return x.classes == _TABLE and x.fields is not None


def infer_table_selection(table: Type, row_count: Bounds, columns: Type | None) -> Type:
    """Return the type of ``table(rows, columns)``; `columns` is None for a lone colon."""
    items = list((table.fields or {}).items())
    if columns is not None:
        low, high = columns.bounds[:2]
        is_single = columns.constant is not None
        if not (
            columns.classes == DOUBLE and columns.is_integer and 1 <= low <= high <= len(items)
        ):
            return UNKNOWN
        items = items[int(low) - 1 : int(high)]
        # A column may repeat, or the order change, so the columns must not differ in class.
        is_uniform = all(x.classes == DOUBLE for _, x in items)
        if not is_single and not (is_uniform and columns.element_count.constant == len(items)):
            return UNKNOWN
    return create_table_type(dict(items), row_count)


def infer_table_content(table: Type) -> Type:
    """Return the type of ``table{:, :}``."""
    columns = list((table.fields or {}).values())
    if not is_table(table) or not all(x.classes == DOUBLE and x.is_real for x in columns):
        return UNKNOWN
    return Type(DOUBLE, table.shape or (ANY_SIZE, ANY_SIZE), is_real=True)
