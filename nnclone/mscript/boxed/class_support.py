"""Run-time support for the code generated from a ``classdef``, and for qualified names."""

from collections.abc import Callable
from typing import Any

from ..errors import MatlabError
from ..semantics.classes import Member, UserClass
from ..semantics.session import find_file, get_session
from ..semantics.values import Handle, MatlabObject, Value, get_elements, to_text
from ..syntax.class_parser import DEFINITION_SUFFIX
from .array import Array, box_value
from .boxes import CommaSeparatedList, unbox_arguments, unbox_value
from .calls import get_user_functions

# Passed for ``Name`` in ``Name.member``. Variables and functions receive it as no argument.
QUALIFIER = CommaSeparatedList([])


def _load_class(define: Handle) -> UserClass:
    classes = get_session().state.setdefault("classes", {})
    if define not in classes:
        classes[define] = None  # until its superclasses are loaded
        try:
            classes[define] = define()
        finally:
            if classes[define] is None:
                del classes[define]
    elif classes[define] is None:
        raise MatlabError(
            f"The class {define.text.removesuffix(DEFINITION_SUFFIX)} inherits from itself."
        )
    return classes[define]


def find_class(name: str) -> UserClass | None:
    if not get_session().find_user_function(name):
        return None
    define = get_user_functions().get(name.rpartition(".")[2] + DEFINITION_SUFFIX)
    return _load_class(define.handle()) if define else None


def _require_class(name: str) -> UserClass:
    if user_class := find_class(name):
        return user_class
    raise MatlabError(f"The superclass {name!r} is not a class file on the path, or 'handle'.")


class _Package(MatlabObject):
    """A ``+name`` directory, whose functions are called like methods."""

    class_name = "package"

    def __init__(self, name: str) -> None:
        self.name = name

    def bind_method(self, name: str) -> Callable[..., Value] | None:
        return get_session().find_user_function(f"{self.name}.{name}")

    def get_field(self, name: str) -> Value:
        if package := find_qualifier(f"{self.name}.{name}"):
            return package
        raise MatlabError(f"The package {self.name} has no function {name!r}.")


def find_qualifier(name: str) -> MatlabObject | None:
    """Return the class or package `name`, for ``name.member``."""
    return find_class(name) or (
        _Package(name) if find_file("+" + name.replace(".", "/+")) else None
    )


def qualifier() -> CommaSeparatedList:
    """Return the sentinel argument that makes a late-bound name return its class or package."""
    return QUALIFIER


def define_class(name: str, superclass_name: str, members: Any) -> Array:
    """Return the class `name`, derived from `superclass_name`.

    Each row of `members` holds a kind, a name, attributes, and a function or ``[]``.
    """
    superclass = None if superclass_name in ("", "handle") else _require_class(superclass_name)
    user_class = UserClass(
        name, superclass, superclass.is_handle if superclass else bool(superclass_name)
    )
    for kind, member_name, attributes, function in unbox_value(members):
        member = Member(
            set(to_text(attributes).split()), function if isinstance(function, Handle) else None
        )
        user_class.members.setdefault(kind, {})[member_name] = member
    return box_value(user_class)


def construct(define: Any, arguments: Any) -> Array:
    """Return a new object of the class that the function `define` describes."""
    return box_value(
        _load_class(unbox_value(define)).construct(get_elements(unbox_value(arguments)))
    )


def get_new_object() -> Array:
    """Return the object that the running constructor initialises."""
    return box_value(get_session().state.pop("new object"))


def construct_superclass(instance: Any, superclass_name: str, *arguments: Any) -> Any:
    """Run ``obj@Base(arguments)`` on the object in the variable `instance`."""
    if superclass_name != "handle":
        _require_class(superclass_name).initialize(
            unbox_value(instance), unbox_arguments(arguments)
        )
    return instance


def get_superclass(name: str) -> Array:
    """Return the superclass `name`, for a call such as ``method@Base(obj)``."""
    return box_value(_require_class(name))
