"""Lowers property accesses and method dispatch for the classes that a hint lists."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from nnclone.jit.llvm.builder import Term

from ....analysis import ir
from ....boxed.class_support import find_class
from ....errors import MatlabError, ScriptError
from ....semantics.classes import UserClass
from ..hints import Hint, classify_value, get_name_code, join_all_hints
from ..support import indexing, objects
from ..support.layout import OBJECT, TEXT, Value
from .base import Lowering
from .operands import Boxed, Operand, Unsupported


class Method(NamedTuple):
    function: ir.UserFunction
    is_static: bool


def find_method(user_class: UserClass, name: str) -> Method | None:
    member = user_class.methods.get(name)
    if not (member and member.function and member.function.definition):
        return None
    return Method(member.function.definition.callee, "Static" in member.attributes)


def find_methods(hint: Hint, name: str) -> dict[Method, list[UserClass]]:
    """Map each implementation of the method `name` to the classes of `hint` that use it."""
    methods: dict[Method, list[UserClass]] = {}
    for user_class in sorted(hint.classes, key=lambda x: x.name):
        if method := find_method(user_class, name):
            methods.setdefault(method, []).append(user_class)
    return methods


def _test_class(lowering: Lowering, value: Term, classes: Iterable[UserClass]) -> Term:
    is_member = lowering.builder.wrap(False)
    for user_class in classes:
        is_member |= value["tag"] == id(user_class)
    return (value["kind"] == OBJECT) & is_member


def require_property(
    lowering: Lowering, value: Term, hint: Hint, name: str, is_write: bool = False
) -> bool:
    """Write a guard that the object `value` has the property `name`, without an accessor.

    Return whether `value` is a handle object.
    """
    classes = [
        x
        for x in sorted(hint.classes, key=lambda x: x.name)
        if name in (x.writable_properties if is_write else x.readable_properties)
    ]
    if not classes:
        raise Unsupported(
            f"the property {name}, which is undefined or has an accessor or validator"
        )
    is_handle = classes[0].is_handle
    lowering.require(_test_class(lowering, value, (x for x in classes if x.is_handle == is_handle)))
    return is_handle


def read_property(lowering: Lowering, owner: Boxed, name: str) -> Boxed:
    code = get_name_code(name)
    if require_property(lowering, owner.term, owner.hint, name):
        lowering.has_property_read = True
        term = lowering.call(objects.locate_handle_property, owner.term, code)[0]
    else:
        term = lowering.call(indexing.get_record_field, owner.term, code)
    return Boxed(term, owner.hint.get_field(name))


def dispatch_method(
    lowering: Lowering,
    owner: Boxed,
    name: str,
    call: Callable[[Method, Boxed], Sequence[Operand]],
) -> Sequence[Operand]:
    """Return the results of `call` for the method `name` that the class of `owner` selects."""
    builder, methods = lowering.builder, find_methods(owner.hint, name)
    lowering.unit.call_count += 1
    lowering.check_failure()
    lowering.require(_test_class(lowering, owner.term, (y for x in methods.values() for y in x)))
    receivers = {
        method: Boxed(owner.term, owner.hint._replace(classes=frozenset(classes)))
        for method, classes in methods.items()
    }
    if len(receivers) == 1:
        return call(*receivers.popitem())
    addresses: list[Term] = []
    hints: list[list[Hint]] = []
    for method, receiver in receivers.items():
        with builder.write_if(_test_class(lowering, owner.term, methods[method])):
            results = list(map(lowering.box, call(method, receiver)))
            lowering.check_failure()
            addresses = addresses or [builder.allocate(Value) for _ in results]
            for address, result in zip(addresses, results, strict=True):
                address[0] = result.term
            hints.append([x.hint for x in results])
    return [
        Boxed(address[0], join_all_hints(x[index] for x in hints))
        for index, address in enumerate(addresses)
    ]


def find_qualifying_class(node: ir.Expression) -> UserClass | None:
    """Return the class that `node` names, as in ``Name.member``."""
    match node:
        case ir.Call(
            callee=ir.LateBound(name=name),
            arguments=[ir.Call(callee=ir.Intrinsic(name="qualifier"))],
        ):
            with suppress(MatlabError, ScriptError):
                return find_class(name)
    return None


def read_constant(lowering: Lowering, user_class: UserClass, name: str) -> Operand:
    """Return the constant property `name` of `user_class`.

    Python must already have evaluated the defaults of the class, because they may be random.
    """
    member, defaults = (
        user_class.find_member("property", name),
        vars(user_class).get("defaults", {}),
    )
    value = defaults.get(name) if member and "Constant" in member.attributes else None
    if value is None or classify_value(value) > TEXT:
        raise Unsupported(f"the class member {user_class.name}.{name}")
    return (
        lowering.create_number(value) if type(value) is float else lowering.create_constant(value)
    )
