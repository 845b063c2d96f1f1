"""Calls of the toolbox, in the form that its Python manual gives."""

import inspect
from dataclasses import replace

import nnclone

from ....analysis import ir
from ....semantics.session import find_file
from ....signatures.index import get_signatures
from ....typesystem.bounds import ZERO
from ....typesystem.networks import UNCONFIGURED
from ....typesystem.types import CELL, DOUBLE, NETWORK, STRUCT, Type, is_text_type
from ..code import (
    NUMBER,
    VECTORS,
    Code,
    DType,
    Form,
    add_constant,
    format_call,
    format_list,
    format_string,
    get_dtype,
)
from ..context import PLACEHOLDER, Context, MultipleResults
from ..conversion import convert, narrow_form, restore_matrix, to_argument
from ..literals import is_null_literal
from ..names import mark_toolbox, split_names
from .calls import Call, EmittedCode, emit_library_call, register

_ELEMENTWISE = split_names(
    "tansig logsig purelin hardlim hardlims poslin satlin satlins radbas tribas elliotsig"
)
_DATA_OPERATORS = {"gadd": "+", "gsubtract": "-", "gmultiply": ".*", "gdivide": "./"}
_SCALING = split_names("mapminmax mapstd")
_PERFORMANCE = split_names(
    "mse msereg sse mae sae perform crossentropy sumsqr sumabs meansqr meanabs"
)
_DIVISION = split_names("dividerand divideblock divideint dividetrain")
# Their results are 2-D arrays, or cells where the type says so.
_RETURNS_MATRIX = split_names(
    "minmax ind2vec rands randnr randnc premnmx prestd tramnmx trastd postmnmx poststd dist normr "
    "normc compet softmax errsurf cell2mat sim adapt train dtansig dlogsig dpurelin learnp combvec"
)
# They read a 1-D array as a row, and return the same as for the 2-D row.
_ACCEPTS_ROWS = _PERFORMANCE | split_names(
    "minmax ind2vec con2seq train configure maxlinlr errsurf combvec"
)
# For 1-D data, their results of one row are 1-D, and their other results are 2-D.
_PRESERVES_ROWS = split_names("adapt premnmx prestd tramnmx trastd postmnmx poststd")
# The number of results that they return without `nargout`, where it is not 1.
_DEFAULT_COUNTS = dict.fromkeys(_DIVISION, 3) | {"preparets": 4, "regression": 3, "postreg": 3}
_DEFAULT_COUNTS |= dict.fromkeys(split_names("processpca removeconstantrows fixunknowns prepca"), 2)
_DEFAULT_COUNTS |= {"nnsize": 4, "roc": 3, "separatewb": 3}
# The arguments that are class labels, for which a row and a column give the same result.
_LABEL_POSITIONS = {"cvpartition": [0], "grp2idx": [0], "crossvalind": [1], "confusionmat": [0, 1]}
# The script library converts their indices or orientation, or handles their options.
_LIBRARY_ONLY = split_names(
    "getelements getsamples getsignals gettimesteps divideind dividevec tapdelay confusion getwb "
    "getx formwb bttderiv defaultderiv fpderiv num2deriv num5deriv staticderiv sp2narx"
)


def _is_constructor(name: str) -> bool:
    return name.startswith("new") or name.endswith(("net", "layer", "perceptron", "selforgmap"))


def format_toolbox_argument(cx: Context, node: ir.Expression, accepts_row: bool) -> str | None:
    """Return `node` as an argument for the toolbox's Python functions, if its class is known."""
    if is_null_literal(node):
        return "[]"
    if isinstance(node, ir.FunctionHandle):
        return format_string(node.callee.name)
    if isinstance(node, ir.CellLiteral) and len(node.rows) == 1:
        items = list(map(cx.emit, node.rows[0]))
        if all(x.form is Form.TEXT for x in items):
            return format_list(items)
    code = cx.emit(node)
    if code.is_number:
        is_flat = code.form is Form.SCALAR or (accepts_row and code.form is not Form.COLUMN)
        return to_argument(code if is_flat else convert(code, Form.MATRIX))
    if code.form in (Form.TEXT, Form.RECORD) or code.type.classes in (NETWORK, STRUCT):
        return code.text
    if code.type.classes != CELL:
        return None
    if code.type.content and is_text_type(code.type.content):
        return code.text if code.form is Form.LIST else None
    return convert(code, Form.CELL).text


def _has_flat_data(call: Call) -> bool:
    """Return whether `call` is passed 1-D rows of several samples, so that it returns 1-D rows."""
    if call.name not in _PRESERVES_ROWS:
        return False
    is_fit = call.name.startswith("pre")
    data = call.arguments[1:] if call.name == "adapt" else call.arguments[: 2 if is_fit else 1]
    is_complete = is_fit or len(call.arguments) == 3
    return is_complete and all(x.form is Form.ROW and not x.type.may_be_scalar for x in data)


def _create_result(call: Call, text: str, result_type: Type, form: Form | None) -> Code:
    dtype = get_dtype(
        result_type, DType.FLOAT if call.name in _RETURNS_MATRIX | _SCALING else NUMBER
    )
    if result_type.classes == CELL:
        form = Form.CELL
    elif DType.OTHER in dtype:
        form = Form.ANY
    elif form is None and result_type.shape_class == "row" and _has_flat_data(call):
        form = Form.ROW
    elif form is None:
        has_performance = call.name == "sim" and call.result_count > 4  # which is a number
        form = Form.MATRIX if call.name in _RETURNS_MATRIX and not has_performance else Form.ANY
    return call.create(text, form, dtype, type=result_type, is_numpy=form is not Form.ANY)


def _emit_call_with_results(
    call: Call, arguments: list[str | None], form: Form | None = None
) -> EmittedCode | None:
    """Return the code of `call` with `arguments`.

    `form` is the form of the first result, if that result is a numeric array.
    """
    if None in arguments:
        return None
    count, default = max(call.result_count, 1), _DEFAULT_COUNTS.get(call.name, 1)
    if call.name in _SCALING and call.arguments[0].string not in ("apply", "reverse"):
        default = 2
    elif call.name in ("premnmx", "prestd"):
        default = 3 * len(arguments)
    elif call.name in ("postmnmx", "poststd"):
        default = len(arguments) // 3
    elif call.name == "train" and count == 2:
        default = 2
    text = format_call(
        mark_toolbox(call.name), *arguments, nargout=None if count == default else count
    )
    if count == 1:
        return _create_result(call, text, call.type, form)
    items = [
        _create_result(call, PLACEHOLDER, x, None if index else form)
        for index, x in enumerate(call.result_types)
    ]
    if call.name == "train":
        items[1] = Code(PLACEHOLDER, Form.RECORD)
    return MultipleResults(text, items)


def _format_arguments(call: Call, accepts_rows: bool) -> list[str | None]:
    return [format_toolbox_argument(call.cx, x, accepts_rows) for x in call.node.arguments]


def _has_options(call: Call) -> bool:
    return any(x.form is Form.TEXT for x in call.arguments)


def _are_positional(call: Call) -> bool:
    """Return whether each text argument of the constructor `call` is a value, not a name."""
    parameters = inspect.signature(getattr(nnclone, call.name)).parameters.values()
    return len(call.arguments) <= len(parameters) and all(
        parameter.name.endswith("Fcn") and not (x.string or "").lower().endswith("fcn")
        for x, parameter in zip(call.arguments, parameters, strict=False)
        if x.form is Form.TEXT
    )


def _format_keyword_arguments(call: Call) -> list[str | None] | None:
    """Return the arguments of the constructor `call`, with final name-value pairs as keywords."""
    parameters = list(inspect.signature(getattr(nnclone, call.name)).parameters)
    words = [x.string or "" for x in call.arguments]
    start = next((k for k, word in enumerate(words) if word in parameters), len(words))
    names, texts = words[start::2], _format_arguments(call, accepts_rows=True)
    is_valid = len({*names} & {*parameters[start:]}) * 2 == len(words) - start
    if not (names and is_valid) or None in texts:
        return None
    return [*texts[:start], *map("{}={}".format, names, texts[start + 1 :: 2], strict=True)]


def emit_toolbox_call(call: Call) -> EmittedCode | None:
    name, arguments = call.name, call.arguments
    if name in _LIBRARY_ONLY or (not arguments and not _is_constructor(name)):
        return None
    if name in ("train", "adapt") and _has_options(call):
        return None
    if _is_constructor(name) and not name.startswith("new"):
        if texts := _format_keyword_arguments(call):
            return _emit_call_with_results(call, texts)
        if not _are_positional(call):
            return None
    accepts_rows = name in _ACCEPTS_ROWS or name.startswith("learn") or _has_flat_data(call)
    texts = _format_arguments(call, accepts_rows or _is_constructor(name))
    if (
        name == "distdelaynet"
        and arguments
        and isinstance(cell := call.node.arguments[0], ir.CellLiteral)
    ):
        delays = [call.cx.emit(x) for row in cell.rows for x in row]
        if len(delays) > 1 and all(x.form is Form.ROW for x in delays):
            texts[0] = format_list(map(to_argument, delays))
    if name in ("train", "adapt") or name in _RETURNS_MATRIX - {
        "rands",
        "randnr",
        "randnc",
        "errsurf",
        "ind2vec",
    }:
        for index, x in enumerate(arguments):
            if x.form is Form.SCALAR and name == "learnp":
                continue
            if x.form is Form.SCALAR and name != "train" and (index == 0 or name == "adapt"):
                texts[index] = to_argument(convert(x, Form.MATRIX))
            elif x.form is Form.SCALAR:
                texts[index] = restore_matrix(x).text
    if name == "adapt" and len(arguments) > 2 and arguments[2].form is Form.ROW:
        texts[2] = to_argument(arguments[2])
    is_scalar = (name in _PERFORMANCE and call.type.is_scalar) or name == "maxlinlr"
    return _emit_call_with_results(call, texts, Form.SCALAR if is_scalar else None)


for _name, _signature in get_signatures().items():
    if _signature.module == "toolbox.bindings" and _name != "nntwarn":
        register(_name)(emit_toolbox_call)


@register("network")
def emit_network(call: Call) -> Code | None:
    arguments = _format_arguments(call, accepts_rows=False)
    return None if None in arguments else Code(format_call(mark_toolbox("Network"), *arguments))


@register(" ".join(x for x in dir(nnclone) if x.endswith("_dataset") and x in get_signatures()))
def emit_sample_set(call: Call) -> MultipleResults | None:
    """Return the code that loads a sample set, unless a user's ``.mat`` file replaces it."""
    is_static = all(x.classes == DOUBLE for x in call.result_types)
    if call.result_count != 2 or not is_static or find_file(f"{call.name}.mat"):
        return None
    items = [call.create(PLACEHOLDER, Form.MATRIX, type=x) for x in call.result_types]
    return MultipleResults(f"{mark_toolbox(call.name)}()", items)


@register("cell2mat")
def emit_cell_to_matrix(call: Call) -> EmittedCode | None:
    if len(call.arguments) != 1 or call.type.classes != {"double"} or not call.type.is_real:
        return None
    return _emit_call_with_results(call, _format_arguments(call, accepts_rows=False))


@register("num2cell")
def emit_number_cell(call: Call) -> EmittedCode | None:
    """Return `call`, a ``con2seq`` of a real row that is passed to the toolbox, as a list."""
    if len(call.arguments) != 1 or call.result_count > 1:
        return None
    row = narrow_form(call.arguments[0])
    if row.form is not Form.ROW or row.may_be_null or not row.type.is_real:
        return None
    cell = emit_library_call(call)
    assert isinstance(cell, Code)
    sequence = format_call(mark_toolbox("con2seq"), to_argument(restore_matrix(row)))
    return replace(cell, sequence=sequence) if row.type.classes == DOUBLE else cell


@register(" ".join(_LABEL_POSITIONS))
def emit_label_function(call: Call) -> EmittedCode:
    """Return the library call for `call`, whose label vectors need no orientation."""
    for position, code in enumerate(call.arguments):
        if position in _LABEL_POSITIONS[call.name] and code.form is Form.COLUMN:
            call.arguments[position] = replace(code, form=Form.ROW, matrix=None)
    return emit_library_call(call)


@register(" ".join(_ELEMENTWISE))
def emit_transfer(call: Call) -> EmittedCode | None:
    if len(call.arguments) == 1 and (x := call.arguments[0]).is_number:
        return call.create(format_call(mark_toolbox(call.name), x), x.form)
    return emit_toolbox_call(call)


@register("sumsqr sumabs meansqr meanabs mse sse mae sae")
def emit_error_measure(call: Call) -> EmittedCode | None:
    if len(call.arguments) == 1 and call.result_count <= 1 and call.arguments[0].is_number:
        return call.create(format_call(mark_toolbox(call.name), call.arguments[0]), Form.SCALAR)
    return emit_toolbox_call(call)


@register(" ".join(_SCALING))
def emit_scaling(call: Call) -> EmittedCode | None:
    position = int(bool(call.arguments) and call.arguments[0].string in ("apply", "reverse"))
    if len(call.arguments) <= position or not (x := call.arguments[position]).is_number:
        return None
    is_flat = x.form is Form.ROW
    arguments = _format_arguments(call, accepts_rows=False)
    arguments[position] = to_argument(x if is_flat else convert(x, Form.MATRIX))
    return _emit_call_with_results(call, arguments, Form.ROW if is_flat else Form.MATRIX)


@register(" ".join(_DATA_OPERATORS))
def emit_data_operator(call: Call) -> EmittedCode | None:
    if call.type.classes != DOUBLE:
        return emit_toolbox_call(call)
    node = ir.Binary(call.node.offset, _DATA_OPERATORS[call.name], *call.node.arguments)
    return call.cx.emit_equivalent(node, call.node)


@register("vec2ind")
def emit_class_labels(call: Call) -> EmittedCode | None:
    if len(call.arguments) != 1 or not call.arguments[0].is_number or call.result_count > 1:
        return emit_toolbox_call(call)
    is_sample = call.arguments[0].form is Form.COLUMN
    scores = call.arguments[0] if is_sample else convert(call.arguments[0], Form.MATRIX)
    text = format_call(mark_toolbox("vec2ind"), scores)
    return call.create(text, Form.SCALAR if is_sample else Form.ROW, DType.INT)


@register(" ".join(_DIVISION))
def emit_division(call: Call) -> MultipleResults | None:
    if call.result_count not in (2, 3) or not all(x.form is Form.SCALAR for x in call.arguments):
        return None
    indices = add_constant(Code(PLACEHOLDER, Form.ROW, DType.INT, is_numpy=True), 1)
    return MultipleResults(format_call(mark_toolbox(call.name), *call.arguments), [indices] * 3)


def format_simulation(call: Call, nodes: list[ir.Expression]) -> tuple[list[str | None], Form]:
    """Return the simulation arguments that follow the network, and the form of the outputs."""
    arguments = [format_toolbox_argument(call.cx, x, accepts_row=False) for x in nodes]
    inputs, form = call.cx.emit(nodes[0]), Form.MATRIX
    if isinstance(nodes[0], ir.CellLiteral) and len(nodes) == 3 and is_null_literal(nodes[1]):
        counts = [call.cx.emit(x) for row in nodes[0].rows for x in row]
        if len(counts) == 2 and all(x.form is Form.SCALAR for x in counts):
            arguments[0] = format_list(counts)  # Q and TS, for a network without inputs
    elif inputs.form is Form.SCALAR:
        if len(nodes) == 1 and call.type.is_scalar:
            form = Form.ROW
        elif len(nodes) < 3:
            arguments[0] = to_argument(convert(inputs, Form.MATRIX))
    elif inputs.form in VECTORS and len(nodes) == 1 and call.result_count <= 1:
        result_form = narrow_form(Code("", Form.MATRIX, type=call.type)).form
        if inputs.form is Form.COLUMN and result_form in (Form.COLUMN, Form.SCALAR):
            arguments[0], form = inputs.display or inputs.text, Form.COLUMN
        elif inputs.form is Form.ROW and result_form is Form.ROW:
            arguments[0], form = inputs.display or inputs.text, Form.ROW
        elif inputs.form is Form.ROW and min(x.low for x in call.type.shape or [ZERO]) > 1:
            arguments[0] = inputs.display or inputs.text
    return arguments, form


@register("sim")
def emit_simulation(call: Call) -> EmittedCode | None:
    if len(call.arguments) < 2 or call.arguments[0].type.classes != NETWORK or _has_options(call):
        return None
    if UNCONFIGURED in (call.arguments[0].type.fields or ()):
        return None  # a script gets a warning and an empty result, where Python raises
    arguments, form = format_simulation(call, call.node.arguments[1:])
    return _emit_call_with_results(call, [call.arguments[0].text, *arguments], form)
