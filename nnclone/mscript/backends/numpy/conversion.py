"""Conversions between the forms and dtypes of a value."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...typesystem.types import STRING, STRUCT
from .code import (
    LAMBDA,
    NUMERIC_FORMS,
    SIGN,
    SUM,
    VECTORS,
    Code,
    DType,
    Form,
    Unsupported,
    get_narrowest_form,
    get_stored_form,
    map_under_offset,
)
from .names import mark_matlab


def _create_array(code: Code, display: str, form: Form) -> Code:
    return code.derive(f"np.array({display})", form, display=display, aliases=frozenset())


def _to_matrix(code: Code) -> Code:
    if code.matrix:
        return replace(code.matrix, type=code.type)
    if code.form is Form.SCALAR:
        return _create_array(code, f"[[{code}]]", Form.MATRIX)
    if code.form is Form.ROW and code.display:
        return _create_array(code, f"[{code.display}]", Form.MATRIX)
    if code.form in VECTORS:
        key = "None, :" if code.form is Form.ROW else ":, None"
        return code.derive(f"{code.wrap()}[{key}]", Form.MATRIX)
    return code.derive(f"np.atleast_2d({code})", Form.MATRIX)


def _to_vector(code: Code, form: Form) -> Code:
    if code.form in VECTORS:
        return replace(code, form=form, matrix=None)
    if code.form is Form.SCALAR:
        return _create_array(code, f"[{code}]", form)
    if code.form is Form.MATRIX and code.flattened:
        return replace(code.flattened, form=form, type=code.type, matrix=code)
    if code.form is Form.MATRIX:
        return code.derive(f"{code.wrap().removesuffix('.T')}.ravel()", form, matrix=code)
    return code.derive(f"np.ravel({code})", form)


def _to_scalar(code: Code) -> Code:
    if code.form is Form.MATRIX and code.type.is_scalar and code.wrap().endswith("]"):
        text = f"{code.wrap()}.item()"  # a second subscript would be hard to read
        return code.derive(text, Form.SCALAR, aliases=frozenset(), matrix=code, is_numpy=False)
    texts = {Form.MATRIX: f"{code.wrap()}[0, 0]", Form.ANY: f"np.ravel({code})[0]"}
    text = texts.get(code.form, f"{code.wrap()}[0]")
    matrix = code if code.form is Form.MATRIX else None
    return code.derive(text, Form.SCALAR, aliases=frozenset(), matrix=matrix)


def _convert_numbers(code: Code, form: Form) -> Code:
    if form is Form.MATRIX:
        return _to_matrix(code)
    return _to_scalar(code) if form is Form.SCALAR else _to_vector(code, form)


def convert(code: Code, form: Form) -> Code:
    """Return `code` converted to `form`. The caller must ensure that the value's size fits."""
    if code.form is form:
        return code
    if Form.ARTISTS in (code.form, form):
        raise Unsupported("A graphics handle is used as a value.")
    if form is Form.ANY:
        return to_general(code)
    if form in NUMERIC_FORMS and code.form in (*NUMERIC_FORMS, Form.ANY):
        return map_under_offset(code, lambda base: _convert_numbers(base, form))
    if form is Form.CELL:
        return code.derive(code.sequence or f"{mark_matlab('cell_array')}({code})", form)
    if form is Form.STRUCTS:  # a stored vector of several structs is one already
        is_converted = code.type.element_count.low > 1 and code.type.classes == STRUCT
        text = code.text if is_converted else f"{mark_matlab('StructArray')}({code})"
        return code.derive(text, form, dtype=DType.OTHER)
    if form is Form.LIST:
        return code.derive(f"{mark_matlab('simplify')}({code})", form)
    if form is Form.TEXT and code.form is Form.ANY:
        return code.derive(f"{code.wrap()}.item()" if _is_string(code) else code.text, form)
    raise Unsupported("A variable holds both text and numbers here.")


def _is_string(code: Code) -> bool:
    return code.type.classes == STRING


def to_general(code: Code) -> Code:
    """Return `code` in a form that shows its MATLAB size and class at run time."""
    if code.form is Form.ARTISTS:
        raise Unsupported("A graphics handle is used as a value.")
    if code.form is Form.TEXT and _is_string(code):
        return code.derive(f"{mark_matlab('string')}({code})", Form.ANY)
    if code.may_be_null:
        vector = convert(code, Form.MATRIX) if code.form is Form.COLUMN else code
        dtype = f", {code.wrap()}.dtype" if DType.BOOL in code.dtype else ""
        text = f"{vector} if len({code}) else np.empty((0, 0){dtype})"
        return code.derive(text, Form.ANY, precedence=LAMBDA)
    if code.form is Form.LIST and _may_look_like_array(code):
        return code.derive(f"{mark_matlab('Cell')}({code})", Form.ANY)
    return convert(code, Form.MATRIX) if code.form is Form.COLUMN else code


def _may_look_like_array(cell: Code) -> bool:
    content = cell.type.content
    if content is None or cell.type.may_be_empty or "cell" in content.classes:
        return True
    return content.may_be_scalar and bool(content.classes & {"double", "logical"})


def to_argument(code: Code) -> str:
    """Return `code` as an argument for a function that accepts any array-like value."""
    general = to_general(code)
    return general.display or general.text


def narrow_form(code: Code) -> Code:
    """Return `code` as a number or a 1-D array, if its type allows that."""
    form = get_narrowest_form(code.type)
    is_narrower = form is Form.SCALAR or code.form in (Form.MATRIX, Form.ANY)
    return convert(code, form) if form and is_narrower else code


def to_array(code: Code) -> Code:
    """Return the numeric `code` in a form that is known at translation time."""
    code = narrow_form(code)
    return convert(code, Form.MATRIX) if code.form is Form.ANY else code


def to_stored(code: Code, is_exact: bool = True) -> Code:
    """Return `code` in the form in which a container stores it.

    If `is_exact` is false, the code that reads the value may infer a more precise type.
    """
    form = get_stored_form(code.type)
    if code.is_stored and code.form is form is Form.ANY:
        return code
    if code.is_number and form is not Form.SCALAR:
        code = to_mutable(convert(code, Form.MATRIX) if code.form is Form.COLUMN else code)
    if form is Form.LIST and code.form is form:
        return to_general(code)
    if form is not Form.ANY:
        return convert(code, form)
    general = to_general(code)
    if is_exact or code.form in (Form.ANY, Form.SCALAR, Form.TEXT):
        return general
    return general.derive(f"{mark_matlab('simplify')}({general})", Form.ANY)


def copy_repeated(items: Iterable[Code]) -> list[Code]:
    """Return `items`, the contents of one container, with a copy of each that may be another.

    A later `copy.deepcopy` of the container would keep such items identical.
    """
    distinct: list[Code] = []
    for item in items:
        may_repeat = any(web.may_alias for web in item.aliases) and item.text.isidentifier()
        if item.aliases and (may_repeat or any(x.text == item.text for x in distinct)):
            is_array = item.is_number and item.form is not Form.ANY
            text = f"{item.wrap()}.copy()" if is_array else f"copy.deepcopy({item})"
            item = item.derive(text, aliases=frozenset())
        distinct.append(item)
    return distinct


def to_float(code: Code) -> Code:
    """Return a number or logical `code` with the dtype float."""
    if not code.dtype & (DType.INT | DType.BOOL) or not code.is_number:
        return code
    if code.integer is not None:
        return Code(f"{code}.0", Form.SCALAR, DType.FLOAT, code.precedence, code.type)
    if code.display:
        text = f"np.array({code.display}, dtype=float)"
    elif re.fullmatch(r"np\.arange\([^()]*\)", code.text):
        text = f"{code.text[:-1]}, dtype=float)"
    elif code.form is Form.ANY or not code.type.is_real and DType.FLOAT in code.dtype:
        return code.derive(f"1.0 * {code.wrap(SIGN)}", dtype=DType.FLOAT, precedence=SIGN - 1)
    elif code.form is Form.SCALAR:
        return code.derive(f"float({code})", dtype=DType.FLOAT, is_numpy=False)
    else:
        text = f"{code.wrap()}.astype(float)"
    return code.derive(text, dtype=DType.FLOAT, aliases=frozenset())


def to_int(code: Code) -> Code:
    """Return `code`, whose elements are whole numbers, converted to the dtype int."""
    if code.dtype == DType.INT:
        return code
    if code.quotient:
        return replace(code.quotient, type=code.type)
    if code.form is Form.SCALAR:
        return code.derive(f"int({code})", dtype=DType.INT, is_numpy=False)
    text = f"np.int64({code})" if code.form is Form.ANY else f"{code.wrap()}.astype(int)"
    return code.derive(text, dtype=DType.INT, aliases=frozenset())


def to_arithmetic(code: Code) -> Code:
    """Return `code` without the dtype bool, for which NumPy's ``+`` and ``-`` are logical."""
    if DType.BOOL not in code.dtype:
        return code
    return to_int(code) if code.dtype == DType.BOOL and code.form is Form.SCALAR else to_float(code)


def to_scalar(code: Code) -> Code:
    """Return `code` as a scalar, for an argument that MATLAB requires to be one number."""
    if code.form not in (*NUMERIC_FORMS, Form.ANY):
        raise Unsupported("Text or a cell is used as a number.")
    return convert(code, Form.SCALAR)


def expand_list(code: Code) -> Code:
    """Return `code` as an argument or item, unpacked if it may be a comma-separated list."""
    return Code(f"*{code.list_text}", precedence=SUM) if code.list_text else code


def to_mutable(code: Code) -> Code:
    """Return `code` without the dtype int, which would truncate values assigned to elements."""
    if DType.INT not in code.dtype or not code.is_number:
        return code
    if DType.BOOL not in code.dtype:
        return to_float(code)
    simplified = code.derive(
        f"{mark_matlab('simplify')}({to_general(code)})", Form.ANY, dtype=DType.BOOL | DType.FLOAT
    )
    return convert(simplified, code.form)


def restore_matrix(code: Code) -> Code:
    """Return the 2-D array that `code` unwraps, if its text is shorter, or else `code`.

    The caller must accept both forms.
    """
    is_shorter = code.matrix and len(code.matrix.text) < len(code.text) and not code.display
    return convert(code, Form.MATRIX) if is_shorter else code
