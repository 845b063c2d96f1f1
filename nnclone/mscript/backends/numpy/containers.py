"""Fields of structs, properties of networks, and parts of data frames."""

import keyword
from dataclasses import replace

from ...analysis import ir
from ...signatures.index import get_signatures
from ...signatures.rules.data import REAL_MATRIX
from ...typesystem.networks import RECORD_FIELDS
from ...typesystem.tables import is_table
from ...typesystem.types import CELL, DOUBLE, NETWORK, REAL_SCALAR, STRUCT
from .code import (
    NUMBER,
    SUM,
    Code,
    DType,
    Form,
    Unsupported,
    add_constant,
    create_stored,
    format_call,
    format_string,
    get_dtype,
)
from .context import Context
from .conversion import copy_repeated, to_argument, to_stored
from .indexing.keys import emit_keys
from .names import mark_matlab, split_names
from .planning.index_variables import INDEX_FIELDS
from .planning.webs import Web

WEIGHT_PROPERTIES = ("iw", "lw", "b")
_COMPONENT_PROPERTIES = ("layers", "inputs", "outputs", "biases", "inputweights", "layerweights")
_SCALAR_PROPERTIES = ("size", "epochs", "goal", "lr", "mc", "show", "passes", "max_fail")
_MIXED_CASE_PROPERTIES = split_names(
    "IW LW trainParam adaptParam divideParam performParam trainFcn divideFcn inputWeights "
    "layerWeights learnParam transferFcn initFcn learnFcn performFcn"
)
_SPELLINGS = {name.lower(): name for name in _MIXED_CASE_PROPERTIES}
# Stands for a network's weight vector, which is replaced and never changed in place.
_WEIGHTS = Web("weights")
OTHER_RESULT = Web("another result of the same call")


def format_attribute(owner: str, name: str) -> str:
    return f"{owner}[{format_string(name)}]" if keyword.iskeyword(name) else f"{owner}.{name}"


def format_struct(cx: Context, arguments: list[Code]) -> Code | None:
    """Return the code of ``struct(name, value, ...)``, if no value in `arguments` is a cell."""
    names = [x.string or "" for x in arguments[::2]]
    if not all(name.isidentifier() and not keyword.iskeyword(name) for name in names):
        return None
    if any(x.type.classes & {"cell", "object"} for x in arguments[1::2]):
        return None
    values = copy_repeated(to_stored(x, cx.has_exact_types) for x in arguments[1::2])
    text = format_call(mark_matlab("Struct"), **dict(zip(names, values, strict=True)))
    return Code(text, aliases=frozenset().union(*(x.aliases for x in values)))


def select_struct(cx: Context, node: ir.Subscript, array: Code) -> Code | None:
    """Return the code of `node`, if it selects one element of the struct array `array`."""
    if array.form is not Form.STRUCTS or node.has_braces or len(node.arguments) != 1:
        return None
    match emit_keys(cx, node, array):
        case [key] if key.kind == "scalar":
            return array.derive(f"{array.wrap()}[{key.text}]", Form.ANY, is_pure=key.is_pure)
    return None


def format_property_path(cx: Context, node: ir.Expression, root: str) -> str | None:
    """Return the property path of `node`, such as ``net.layers[1].size``.

    `root` is the code of the network.
    """
    if cx.types[node].classes == NETWORK:
        return root
    if isinstance(node, ir.Field) and isinstance(node.name, str):
        owner = format_property_path(cx, node.base, root)
        name = _SPELLINGS.get(node.name.lower(), node.name)
        return owner and f"{owner}.{name}{'_' * keyword.iskeyword(name)}"
    if not (isinstance(node, ir.Subscript) and node.has_braces and isinstance(node.base, ir.Field)):
        return None
    if str(node.base.name).lower() not in (*WEIGHT_PROPERTIES, *_COMPONENT_PROPERTIES):
        return None
    if any(isinstance(x, ir.End) for x in ir.walk(node.arguments)):
        return None
    labels = list(map(cx.emit, node.arguments))
    owner = format_property_path(cx, node.base, root)
    if owner is None or not all(x.form is Form.SCALAR for x in labels):
        return None
    if (
        len(labels) == 2
        and labels[1].integer == 1
        and str(node.base.name).lower() in ("b", "biases", "layers")
    ):
        labels.pop()
    return f"{owner}[{', '.join(map(str, labels))}]"


def format_connection(cx: Context, node: ir.Expression, root: str) -> str | None:
    """Return ``net.layerConnect[2, 1]``, for one connection of the network variable `root`."""
    match node:
        case ir.Subscript(
            base=ir.Field(base=ir.Variable() as network, name=str(name)), has_braces=False
        ) if cx.types[network].classes == NETWORK and name.lower().endswith("connect"):
            if not any(isinstance(x, ir.End) for x in ir.walk(node.arguments)):
                labels = list(map(cx.emit, node.arguments))
                if labels and all(x.form is Form.SCALAR and x.dtype == DType.INT for x in labels):
                    return f"{root}.{name}[{', '.join(map(str, labels))}]"
    return None


def find_network(cx: Context, node: ir.Expression) -> ir.Expression | None:
    """Return the network that `node` is a property of, at any depth."""
    while isinstance(node, ir.Field | ir.Subscript):
        if isinstance(node, ir.Subscript) and not node.has_braces:
            return None
        node = node.base
        if cx.types[node].classes == NETWORK:
            return node
    return None


def _is_only_displayed(cx: Context) -> bool:
    """Return whether the current statement displays a value that no other statement reads."""
    return not any(
        web.reads or web.mutations or web.is_output
        for web in cx.unit.analysis.webs
        if cx.statement in web.definitions
    )


def emit_property(cx: Context, node: ir.Field | ir.Subscript) -> Code | None:
    """Return the code of the network property `node`, if it is a plain value in Python too."""
    network = find_network(cx, node)
    owner = network and cx.emit(network)
    text = owner and format_property_path(cx, node, owner.wrap())
    if not (owner and text):
        return None
    if isinstance(node, ir.Subscript):
        if str(getattr(node.base, "name", "")).lower() not in WEIGHT_PROPERTIES:
            statement = cx.statement
            is_displayed = getattr(statement, "value", None) is node and getattr(
                statement, "echo", False
            )
            return (
                Code(text, aliases=owner.aliases)
                if is_displayed and _is_only_displayed(cx)
                else None
            )
        return Code(text, Form.MATRIX, DType.FLOAT, aliases=frozenset({_WEIGHTS}), is_numpy=True)
    name = str(node.name).lower()
    if name in INDEX_FIELDS:
        indices = Code(f"np.ravel({text})", Form.ROW, DType.INT, is_numpy=True)
        return add_constant(replace(indices, aliases=owner.aliases), 1)
    if name in (*WEIGHT_PROPERTIES, *_COMPONENT_PROPERTIES) or name.endswith("connect"):
        return None
    if name.endswith(("param", "fcns", "params", "settings")):
        return None
    if name in ("distances", "positions", "range"):
        return Code(
            text,
            Form.MATRIX,
            DType.FLOAT,
            type=REAL_MATRIX,
            aliases=frozenset({_WEIGHTS}),
            is_numpy=True,
        )
    if name in _SCALAR_PROPERTIES:
        return Code(text, Form.SCALAR, NUMBER, type=REAL_SCALAR)
    form = Form.SCALAR if cx.types[node].is_real_scalar else Form.ANY
    return Code(text, form, get_dtype(cx.types[node]), aliases=owner.aliases)


def _emit_record_field(base: Code, name: str) -> Code | None:
    text = f"{base.wrap()}.{name}"
    if name.lower() in INDEX_FIELDS:
        indices = Code(text, Form.ROW, DType.INT, aliases=base.aliases, is_numpy=True)
        return add_constant(indices, 1)
    field_type = RECORD_FIELDS.get(name)
    if field_type and field_type.classes == CELL:
        return None
    if field_type and not field_type.is_scalar:
        return Code(text, Form.ROW, NUMBER, type=field_type, aliases=base.aliases, is_numpy=True)
    return Code(text, Form.SCALAR, NUMBER, type=field_type) if field_type else None


def emit_record_mask(cx: Context, node: ir.Subscript) -> Code | None:
    """Return the code of `node`, a training record mask such as ``tr.trainMask{1}``.

    In Python, the mask of a target matrix is not wrapped in a cell.
    """
    match node:
        case ir.Subscript(
            base=ir.Field(base=record, name="trainMask" | "valMask" | "testMask" as name),
            arguments=[ir.Number(value=1)],
        ) if cx.types[record].is_training_record and cx.types[record].content:
            if (owner := cx.emit(record)).form is Form.RECORD:
                return Code(f"{owner.wrap()}.{name}", Form.ANY, DType.FLOAT, aliases=owner.aliases)
    return None


def emit_field_row(cx: Context, node: ir.Concatenation) -> Code | None:
    """Return ``[s.name]`` as a comprehension, if the field is a number in every struct."""
    match node.rows:
        case [[ir.Field(base=ir.Variable() as array, name=str(name)) as field]]:
            is_filled = cx.types[array].classes == STRUCT and cx.types[array].element_count.low > 1
            is_number = cx.types[field].classes == DOUBLE and cx.types[field].is_real_scalar
            if is_filled and is_number and (structs := cx.emit(array)).form is Form.STRUCTS:
                text = f"np.array([{format_attribute('x', name)} for x in {structs}])"
                return Code(text, Form.ROW, NUMBER, is_numpy=True)
    return None


def emit_partition_mask(cx: Context, node: ir.Field | ir.Subscript) -> Code | None:
    """Return ``c.test`` or ``c.test(k)``, for a ``cvpartition``, as a call of the function."""
    method, folds = (node.base, node.arguments) if isinstance(node, ir.Subscript) else (node, [])
    if not (isinstance(method, ir.Field) and (partition := cx.types.find_partition(method))):
        return None
    callee = ir.Builtin(str(method.name), get_signatures()[str(method.name)])
    return cx.emit_equivalent(ir.Call(node.offset, callee, [partition, *folds]), node)


def emit_field(cx: Context, node: ir.Field) -> Code:
    if mask := emit_partition_mask(cx, node):
        return mask
    base, result_type = cx.emit(node.base), cx.types[node]
    name = format_string(node.name) if isinstance(node.name, str) else cx.emit(node.name).text
    if isinstance(node.name, str):
        if base.form is Form.RECORD and (field := _emit_record_field(base, node.name)):
            return field
        is_known = base.type.fields is not None or not node.name.lower().endswith(
            ("ind", "mask", "keep", "remove", "known", "indices")
        )
        if base.type.classes == STRUCT and base.type.is_scalar and is_known:
            code = create_stored(format_attribute(base.wrap(), node.name), result_type)
            aliases = frozenset() if code.form in (Form.SCALAR, Form.TEXT) else base.aliases
            return replace(code, aliases=aliases, is_pure=base.is_pure)
    if base.form is Form.ARTISTS:
        raise Unsupported("A property of a graphics handle is read.")
    arguments = to_argument(base), name
    if base.type.classes == STRUCT and not base.type.may_be_scalar:
        return Code(f"*{format_call(mark_matlab('list_field'), *arguments)}", precedence=SUM)
    values = (
        format_call(mark_matlab("list_field"), *arguments)
        if node in cx.types.comma_separated_lists and not base.type.is_scalar
        else None
    )
    return create_stored(
        format_call(mark_matlab("get_field"), *arguments), result_type, list_text=values
    )


def format_numbers(frame: Code, form: Form = Form.MATRIX) -> Code:
    """Return code that copies the values of `frame`, a data frame or series, in `form`.

    The copy is needed because pandas returns a read-only view.
    """
    return Code(
        f"{frame.wrap()}.to_numpy(copy=True)",
        form,
        DType.FLOAT,
        is_numpy=True,
        is_pure=frame.is_pure,
    )


def emit_frame_access(cx: Context, node: ir.Field | ir.Subscript) -> Code | None:
    """Return the pandas code for `node`, or None if pandas has no equivalent.

    `node` is ``T.name``, ``T(rows, columns)`` or ``T{rows, columns}``.
    """
    result_type = cx.types[node]
    if (
        is_table(cx.types[node.base])
        and result_type.classes == CELL
        and isinstance(node, ir.Field)
        and isinstance(node.name, str)
    ):
        frame = cx.emit(node.base)
        return Code(f"{frame.wrap()}[{format_string(node.name)}]", is_pure=frame.is_pure)
    if not is_table(cx.types[node.base]) or not (
        is_table(result_type) or result_type.classes == DOUBLE
    ):
        return None
    frame = cx.emit(node.base)
    if isinstance(node, ir.Field):
        is_named = isinstance(node.name, str)
        return (
            format_numbers(
                frame.derive(f"{frame.wrap()}[{format_string(str(node.name))}]"), Form.COLUMN
            )
            if is_named
            else None
        )
    keys = emit_keys(cx, node, replace(frame, form=Form.MATRIX))
    if keys is None or len(keys) != 2:
        return None
    texts = [f"[{x.text}]" if x.kind == "scalar" else x.text for x in keys]
    if node.has_braces and keys[1].kind == "scalar":
        column = frame.derive(f"{frame.wrap()}.iloc[{texts[0]}, {keys[1].text}]")
        return format_numbers(column, Form.COLUMN)
    selection = frame.derive(f"{frame.wrap()}.iloc[{', '.join(texts)}]")
    return format_numbers(selection) if node.has_braces else selection
