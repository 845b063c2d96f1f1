"""Type rules of the functions that convert, search and scan text."""

import re

from ...typesystem.bounds import ANY_SIZE, ONE, ZERO_OR_ONE
from ...typesystem.types import (
    CELL,
    CHAR,
    CHAR_ARRAY,
    DOUBLE,
    LOGICAL_SCALAR,
    MATRIX_SHAPE,
    REAL_SCALAR,
    SCALAR_SHAPE,
    STRUCT,
    TEXT,
    Type,
    create_count_type,
    is_text_type,
)
from ..traits import Rule
from .arrays import Types
from .factories import POSITIVE_SIZE, REAL_ARRAY

CHAR_MATRIX = CHAR_ARRAY.with_shape(MATRIX_SHAPE)
FIELD_NAMES = Type(CELL, (ANY_SIZE, ZERO_OR_ONE), content=TEXT)
DIRECTORY_LISTING = Type(
    STRUCT,
    (ANY_SIZE, ONE),
    fields=dict.fromkeys(("name", "folder", "date"), TEXT)
    | {"bytes": REAL_SCALAR, "isdir": LOGICAL_SCALAR, "datenum": REAL_SCALAR},
)


def map_texts(result: Type) -> Rule:
    """Return the rule of a function that has `result` if all its arguments are rows of text."""
    return lambda arguments, _: [result] if arguments and all(map(is_text_type, arguments)) else []


def infer_char(arguments: Types, _: int) -> Types:
    if len(arguments) == 1 and arguments[0].is_numeric:
        return [CHAR_ARRAY.with_shape(arguments[0].shape)]
    return [CHAR_MATRIX] if all(x.matrix_shape for x in arguments) else [CHAR_ARRAY]


def infer_digits(arguments: Types, _: int) -> Types:
    """Infer the result type of ``dec2bin``, which has a row of digits for each number."""
    is_single = arguments and arguments[0].is_scalar
    return [CHAR_ARRAY.with_shape((ONE, POSITIVE_SIZE)) if is_single else CHAR_MATRIX]


def infer_parsed_digits(arguments: Types, _: int) -> Types:
    """Infer the result type of ``bin2dec``, which has a number for each row of digits."""
    if not arguments or arguments[0].classes != CHAR:
        return []
    is_single = is_text_type(arguments[0]) and not arguments[0].may_be_empty
    return [Type(DOUBLE, SCALAR_SHAPE if is_single else MATRIX_SHAPE, True, True)]


def infer_scanned(arguments: Types, _: int) -> Types:
    """Infer the result types of ``sscanf`` and ``fscanf`` for a format that reads numbers."""
    template = arguments[1].text if len(arguments) > 1 else None
    if template is None or not re.search(r"%[\d.]*[defgiu]", template):
        return []
    is_column = len(arguments) < 3 or arguments[2].is_scalar
    shape = (ANY_SIZE, ZERO_OR_ONE) if is_column else MATRIX_SHAPE
    return [REAL_ARRAY.with_shape(shape), create_count_type(ANY_SIZE)]


infer_text = map_texts(TEXT)
infer_text_test = map_texts(LOGICAL_SCALAR)
infer_str2double = map_texts(Type(DOUBLE, SCALAR_SHAPE))
infer_strfind = map_texts(create_count_type(POSITIVE_SIZE, (ZERO_OR_ONE, ANY_SIZE)))
infer_strsplit = map_texts(Type(CELL, (ONE, POSITIVE_SIZE), content=TEXT))
