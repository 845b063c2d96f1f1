"""Python expressions as text, with the representation of their values."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, Flag, auto
from typing import Any

from ...typesystem.types import (
    CELL,
    UNKNOWN,
    ShapeClass,
    Type,
    create_number_type,
    is_plain,
    is_text_type,
)

LAMBDA, OR, AND, NOT, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, SIGN, POWER, ATOM = range(12)


class Unsupported(Exception):
    """The construct has no NumPy form that is certain to give the same result."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.location = ""  # file and line, set by the enclosing statement


class Form(Enum):
    """The Python representation of a MATLAB value.

    Every form except `COLUMN` and `ARTISTS` is also valid as `ANY`.
    """

    SCALAR = auto()  # a number
    ROW = auto()  # a 1-D array
    COLUMN = auto()  # a 1-D array
    MATRIX = auto()  # an array of two or more dimensions
    TEXT = auto()  # a str
    LIST = auto()  # a row cell, with items in their `get_stored_form`
    CELL = auto()  # a 2-D array of objects, whose numeric items are 2-D
    STRUCTS = auto()  # a vector of structs, as a `StructArray` even if it has one element
    RECORD = auto()  # a training record, whose sample indices count from 0
    ARTISTS = auto()  # a matplotlib object, or a list of them
    ANY = auto()  # known at run time only; a 1-D array is a row


VECTORS = (Form.ROW, Form.COLUMN)
NUMERIC_FORMS = (Form.SCALAR, *VECTORS, Form.MATRIX)


class DType(Flag):
    """The possible Python types of a value's elements."""

    NONE = 0
    BOOL = auto()
    INT = auto()
    RATIO = auto()  # a float that is the quotient of two ints, so that truncating it is exact
    FLOAT = auto()  # or complex
    OTHER = auto()  # not a double or logical


NUMBER = DType.INT | DType.FLOAT


@dataclass(frozen=True)
class Code:
    text: str
    form: Form = Form.ANY
    dtype: DType = DType.OTHER
    precedence: int = ATOM
    type: Type = UNKNOWN
    aliases: frozenset[Any] = frozenset()  # the webs whose memory the value may share
    is_numpy: bool = False  # a NumPy value, for which dividing by zero does not raise
    may_be_null: bool = False  # an empty 1-D array stands for the 0x0 ``[]``
    is_stored: bool = False  # it is in the form in which a container stores it
    is_pure: bool = True  # it can be evaluated twice
    integer: int | None = None  # the value of an int literal
    string: str | None = None  # the value of a str literal
    display: str | None = None  # the same value as a list display, such as ``[6, 1]``
    matrix: Code | None = None  # the same value in the form `MATRIX`
    flattened: Code | None = None  # the same operation on the 1-D form of its 2-D operand
    operation: tuple[str, str, str] | None = None  # the operands and the outermost operator
    list_text: str | None = None  # a list of all values, where there may be several
    transposed_text: str | None = None  # a shorter form of its transpose
    sequence: str | None = None  # the same list in the form `CELL`, as a call of ``con2seq``
    quotient: Code | None = None  # the floor as an int, as ``a // b`` is for positive ints
    offset_terms: tuple[Code, int] | None = (
        None  # the same value as an int expression plus a constant
    )

    def __str__(self) -> str:
        return self.text

    def wrap(self, precedence: int = ATOM) -> str:
        """Return the text, in parentheses if it binds less tightly than `precedence`."""
        return self.text if self.precedence >= precedence else f"({self.text})"

    def derive(self, text: str, form: Form | None = None, **changes: Any) -> Code:
        """Return a `Code` for `text`, an expression with the same elements, such as a view."""
        kept = {"type": self.type, "aliases": self.aliases, "is_pure": self.is_pure}
        fields = kept | {"dtype": self.dtype, "is_numpy": True} | changes
        return Code(text, form or self.form, **fields)  # type: ignore[arg-type]

    @property
    def is_starred(self) -> bool:
        """Return whether the code is a comma-separated list, valid only as arguments or items."""
        return self.text.startswith("*")

    @property
    def is_number(self) -> bool:
        """Return whether the value is a double or logical array, which NumPy's operators accept."""
        return DType.OTHER not in self.dtype


def get_dtype(value_type: Type, number: DType = NUMBER) -> DType:
    """Return the dtypes of a value of `value_type`, whose doubles are held as `number`."""
    if not is_plain(value_type):
        return DType.OTHER
    is_logical = DType.BOOL if "logical" in value_type.classes else DType.NONE
    return is_logical | number if "double" in value_type.classes else is_logical


def get_narrowest_form(value_type: Type) -> Form | None:
    """Return the form that `value_type` alone allows for a scalar, a vector or text."""
    if is_text_type(value_type):
        return Form.TEXT
    forms = {
        ShapeClass.SCALAR: Form.SCALAR,
        ShapeClass.ROW: Form.ROW,
        ShapeClass.COLUMN: Form.COLUMN,
    }
    return forms.get(value_type.shape_class) if is_plain(value_type) else None


def get_stored_form(value_type: Type) -> Form:
    """Return the form of a field, a list item or a result of `nnclone.matlab`.

    These follow the value's size at run time: 1x1 is a number, a row is 1-D, and the rest 2-D.
    """
    narrowest = get_narrowest_form(value_type)
    if narrowest in (Form.SCALAR, Form.TEXT):
        return narrowest
    if value_type.classes == CELL and value_type.shape_class in ("scalar", "row"):
        return Form.LIST
    if not is_plain(value_type) or value_type.shape is None or value_type.may_be_scalar:
        return Form.ANY
    if narrowest is Form.ROW:
        return Form.ROW
    return Form.ANY if value_type.shape[0].contains(1) else Form.MATRIX


def create_stored(text: str, value_type: Type, number: DType = NUMBER, **fields: Any) -> Code:
    """Return the code of the expression `text`, in the stored form of `value_type`."""
    form = get_stored_form(value_type)
    is_numpy = form in (Form.ROW, Form.MATRIX)
    dtype = get_dtype(value_type, DType.FLOAT if is_numpy else number)  # no stored array is int
    return Code(text, form, dtype, type=value_type, is_numpy=is_numpy, is_stored=True, **fields)


def format_call(function: str, *arguments: object, **keywords: object) -> str:
    named = (f"{name}={value}" for name, value in keywords.items() if value is not None)
    return f"{function}({', '.join([*map(str, arguments), *named])})"


def format_list(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def format_string(text: str) -> str:
    """Return `text` as a str literal, in double quotes unless they need more escapes."""
    literal = repr(text)
    if literal[0] == '"' or '"' in text:
        return literal
    return f'"{literal[1:-1]}"'


def create_string(text: str) -> Code:
    return Code(format_string(text), Form.TEXT, string=text)


def create_integer(value: int) -> Code:
    precedence = SIGN if value < 0 else ATOM
    value_type = create_number_type(float(value))
    return Code(str(value), Form.SCALAR, DType.INT, precedence, value_type, integer=value)


def create_number(value: float) -> Code:
    is_negative = math.copysign(1, value) < 0
    if value.is_integer() and abs(value) < 1e9 and (value or not is_negative):
        return create_integer(int(value))
    text = repr(value).replace("e-0", "e-").replace("e+", "e")
    if value and value.is_integer() and len(short := f"{value:g}".replace("e+0", "e+")) < len(text):
        text = short.replace("e+", "e") if float(short) == value else text
    text = text.replace("inf", "np.inf").replace("nan", "np.nan")
    precedence = SIGN if is_negative else ATOM
    return Code(text, Form.SCALAR, DType.FLOAT, precedence, create_number_type(value))


def split_constant(code: Code) -> tuple[Code, int]:
    return code.offset_terms or (code, 0)


def add_constant(code: Code, constant: int) -> Code:
    """Return ``code + constant``; for ints, the constants are folded."""
    if code.integer is not None:
        return create_integer(code.integer + constant)
    base, offset = split_constant(code)
    offset += constant
    if not offset:
        return base
    return base.derive(
        f"{base.wrap(SUM)} {'+' if offset > 0 else '-'} {abs(offset)}",
        precedence=SUM,
        type=code.type,
        aliases=frozenset(),
        is_numpy=base.is_numpy,
        may_be_null=base.may_be_null,
        offset_terms=(base, offset) if base.dtype == DType.INT else None,
    )


def map_under_offset(code: Code, rearrange: Callable[[Code], Code]) -> Code:
    """Apply `rearrange` to `code` without its constant offset, then add the offset again.

    `rearrange` must only reorder elements.
    """
    if not code.offset_terms:
        return rearrange(code)
    base, offset = code.offset_terms
    return add_constant(rearrange(replace(base, type=code.type)), offset)
