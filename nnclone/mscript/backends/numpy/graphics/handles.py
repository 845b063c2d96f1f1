"""Graphics handles: a list of matplotlib artists, or one artist where no list is needed."""

from collections.abc import Sequence

from ....analysis import ir
from ..code import Code, DType, Form, Unsupported, add_constant, format_call, format_list
from ..context import Context
from ..conversion import to_int
from ..names import mark_matlab
from ..planning.webs import Web


class SingleArtist(Code):
    """The code of one matplotlib artist."""


def is_single_artist(code: Code) -> bool:
    return isinstance(code, SingleArtist) or any(web.is_single_artist for web in code.aliases)


def are_artists(items: Sequence[Code]) -> bool:
    """Return whether `items` are artists, except for variables that are so far only ``[]``."""
    others = [x for x in items if x.form is not Form.ARTISTS]
    return len(others) < len(items) and all(
        x.aliases and all(web.form is None for web in x.aliases) for x in others
    )


def join_artists(items: Sequence[Code]) -> Code:
    """Return the code of a list with all the artists in `items`."""
    texts = (x if is_single_artist(x) else f"*{x.wrap()}" for x in items)
    return Code(format_list(texts), Form.ARTISTS)


def _emit_index(cx: Context, node: ir.Subscript) -> Code:
    """Return the zero-based index of the handle that `node` selects."""
    has_end = any(isinstance(x, ir.End) for x in ir.walk(node.arguments))
    index = cx.emit(node.arguments[0]) if len(node.arguments) == 1 and not has_end else None
    if index is None or index.form is not Form.SCALAR:
        raise Unsupported("An array of graphics handles has a subscript other than one number.")
    return add_constant(to_int(index), -1)


def emit_artist_selection(cx: Context, node: ir.Subscript, base: Code) -> Code:
    if is_single_artist(base):
        return base
    return SingleArtist(f"{base.wrap()}[{_emit_index(cx, node)}]", Form.ARTISTS)


def store_artist(cx: Context, target: ir.Field | ir.Subscript, web: Web, value: Code) -> None:
    """Write the assignment of the handle `value` to `target`, an element of the variable `web`."""
    if not isinstance(target, ir.Subscript) or target.has_braces:
        raise Unsupported("A graphics handle is stored in a container, or changed by a field.")
    if not isinstance(target.base, ir.Variable) or value.form is not Form.ARTISTS:
        raise Unsupported("An array holds both graphics handles and other values.")
    if web.is_parameter or web.may_alias:
        raise Unsupported("A copy of an array of graphics handles is changed.")
    cx.widen_web(web, Form.ARTISTS, DType.OTHER)
    name = web.identifier
    cx.write(format_call(mark_matlab("store_artist"), name, _emit_index(cx, target), value))
