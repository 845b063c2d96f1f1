"""User-defined classes, their instances, and objects with destructors."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from ..errors import MatlabError
from .assignment import assign_path
from .display import format_value
from .process_state import capture_output
from .session import get_session
from .values import EMPTY, Handle, MatlabObject, Step, Value, to_text
from .warnings import warn


@dataclass
class Member:
    attributes: set[str]
    function: Handle | None  # a method's body, or what computes a property's default


@dataclass(eq=False)
class UserClass(MatlabObject):
    """A class. As a value, it gives access to static methods and constants: ``Name.member``."""

    name: str
    superclass: UserClass | None
    is_handle: bool
    # By kind (property, method, get, set, validator, constructor, class), then by name.
    members: dict[str, dict[str, Member]] = field(default_factory=dict)

    def find_member(self, kind: str, name: str) -> Member | None:
        return self.all_members.get((kind, name))

    @cached_property
    def all_members(self) -> dict[tuple[str, str], Member]:
        """The declared and inherited members; a subclass's properties are listed first."""
        declared = {
            (kind, name): x for kind, group in self.members.items() for name, x in group.items()
        }
        inherited = self.superclass.all_members if self.superclass else {}
        return declared | {key: x for key, x in inherited.items() if key not in declared}

    def list_members(self, kind: str, excluded_attribute: str = "") -> list[str]:
        members = self.all_members.items()
        return [
            name
            for (other, name), x in members
            if other == kind and excluded_attribute not in x.attributes
        ]

    @cached_property
    def defaults(self) -> dict[str, Value]:
        """The initial property values, which MATLAB evaluates once for the class."""
        values = dict(self.superclass.defaults) if self.superclass else {}
        self.__dict__["defaults"] = values  # a default may read an earlier constant
        for name, member in self.members.get("property", {}).items():
            if "Dependent" not in member.attributes:
                values[name] = member.function() if member.function else EMPTY
        return values

    @cached_property
    def readable_properties(self) -> frozenset[str]:
        """The stored properties that have no ``get`` method."""
        names = self.list_members("property", excluded_attribute="Dependent")
        return frozenset(name for name in names if not self.find_member("get", name))

    @cached_property
    def writable_properties(self) -> frozenset[str]:
        """The readable properties whose assignment runs no ``set`` method or validator."""
        return frozenset(
            name
            for name in self.list_members("property", excluded_attribute="Constant")
            if name in self.readable_properties
            and not (self.find_member("set", name) or self.find_member("validator", name))
        )

    @cached_property
    def methods(self) -> dict[str, Member]:
        """The implemented methods, without the destructor of a handle class."""
        return {
            name: member
            for (kind, name), member in self.all_members.items()
            if kind == "method" and member.function and not (name == "delete" and self.is_handle)
        }

    def is_subclass(self, name: str) -> bool:
        return name == self.name or (
            self.superclass.is_subclass(name)
            if self.superclass
            else self.is_handle and name == "handle"
        )

    def get_field(self, name: str) -> Value:
        member = self.find_member("property", name)
        if member is None or "Constant" not in member.attributes:
            raise MatlabError(f"The class {self.name} has no constant or static method {name!r}.")
        return self.defaults[name]

    def bind_method(self, name: str) -> Callable[..., Value] | None:
        member = self.find_member("method", name)
        return member.function if member else None

    def construct(self, arguments: Sequence[Value]) -> Instance:
        abstract = [
            name
            for (kind, name), x in self.all_members.items()
            if "Abstract" in x.attributes and (kind != "class" or name == self.name)
        ]
        if abstract:
            raise MatlabError(
                f"The class {self.name} is abstract ({', '.join(abstract)}), "
                "so it cannot be instantiated."
            )
        instance = Instance(self, dict(self.defaults))
        self.initialize(instance, arguments)
        if self.is_handle and self.find_member("method", "delete"):
            register_destructor(instance)
        return instance

    def initialize(self, instance: Instance, arguments: Sequence[Value]) -> None:
        """Run the constructor on `instance`, or pass `arguments` to the superclass.

        The superclass receives `arguments` if this class defines no constructor.
        """
        constructor = self.members.get("constructor", {}).get(self.name)
        if self.superclass and not (constructor and constructor.attributes):
            self.superclass.initialize(instance, [] if constructor else arguments)
        elif arguments and not constructor:
            raise MatlabError(
                f"The class {self.name} has no constructor, so it takes no arguments."
            )
        if constructor and constructor.function:
            get_session().state["new object"] = instance
            instance.properties = dict(constructor.function(*arguments).properties)


class Destructible(MatlabObject):
    """An object whose destructor runs once, when it is unreferenced or the session ends."""

    has_pending_destructor = False

    def run_destructor(self) -> None:
        raise NotImplementedError

    def destroy(self) -> None:
        if self.has_pending_destructor:
            self.has_pending_destructor = False
            try:
                self.run_destructor()
            except Exception as error:  # MATLAB turns a destructor's error into a warning
                warn(f"The destructor of a {self.class_name} failed: {error}")

    __del__ = destroy


def _destroy_all(instances: weakref.WeakValueDictionary[int, Destructible]) -> None:
    for instance in list(instances.values()):
        instance.destroy()


def has_pending_destructors() -> bool:
    return bool(get_session().state.get("destructibles"))


def register_destructor(instance: Destructible) -> None:
    session = get_session()
    if "destructibles" not in session.state:
        live = session.state["destructibles"] = weakref.WeakValueDictionary[int, Destructible]()
        session.cleanup.callback(_destroy_all, live)
    instance.has_pending_destructor = True
    session.state["destructibles"][id(instance)] = instance


class Instance(Destructible):
    """An object of a `UserClass`. Assignment mutates a handle object and copies a value object."""

    native_slots: Any = None  # where compiled code stores the properties of a handle

    def __init__(self, user_class: UserClass, properties: dict[str, Value]) -> None:
        self.user_class, self.properties = user_class, properties
        self.class_name = user_class.name
        self.is_deleted = False
        self.active_accessors: set[tuple[str, str]] = set()

    @cached_property
    def properties(self) -> dict[str, Value]:
        """The stored property values. Compiled code deletes this attribute while it is stale."""
        return self.native_slots.write_back()

    def _require_property(self, name: str) -> Member:
        if self.is_deleted:
            raise MatlabError(
                f"This {self.class_name} has been deleted.", "MATLAB:class:InvalidHandle"
            )
        if member := self.user_class.find_member("property", name):
            return member
        names = ", ".join(self.user_class.list_members("property")) or "none"
        raise MatlabError(
            f"The class {self.class_name} has no property or method {name!r}. "
            f"Its properties are: {names}.",
            "MATLAB:noSuchMethodOrField",
        )

    def _find_accessor(self, kind: str, name: str) -> Callable[..., Value] | None:
        """Return the accessor of `kind` ('get' or 'set') for the property `name`.

        Return None if the accessor is undefined or already running.
        """
        member = self.user_class.find_member(kind, name)
        if member is None or member.function is None or (kind, name) in self.active_accessors:
            return None
        function = member.function

        def call_accessor(*arguments: Value, nargout: int = 1) -> Value:
            self.active_accessors.add((kind, name))
            try:
                return function(self, *arguments, nargout=nargout)
            finally:
                self.active_accessors.discard((kind, name))

        return call_accessor

    def get_field_names(self) -> list[str]:
        return self.user_class.list_members("property", excluded_attribute="Hidden")

    def get_field(self, name: str) -> Value:
        self._require_property(name)
        getter = self._find_accessor("get", name)
        return getter() if getter else self.properties.get(name, EMPTY)

    def _copy_unless_handle(self) -> Instance:
        if self.user_class.is_handle:
            return self
        copy = Instance(self.user_class, dict(self.properties))
        copy.active_accessors = self.active_accessors
        return copy

    def with_field(self, name: str, value: Value) -> Instance:
        if "Constant" in self._require_property(name).attributes:
            raise MatlabError(f"The property {name!r} of {self.class_name} is constant.")
        if (validator := self.user_class.find_member("validator", name)) and validator.function:
            value = validator.function(value)
        if setter := self._find_accessor("set", name):
            return setter(value, nargout=int(not self.user_class.is_handle)) or self
        result = self._copy_unless_handle()
        result.properties[name] = value
        return result

    def try_assign(self, path: Sequence[Step], value: Value, is_owned: bool) -> Value:
        (kind, name), user_class = path[0], self.user_class
        if kind != "." or name not in user_class.writable_properties or self.is_deleted:
            return None
        if not (is_owned or user_class.is_handle):
            return None
        if len(path) == 1:
            self.properties[name] = value
        else:
            assign_path(self.properties, path, value, is_owned=True)
        return self

    def run_destructor(self) -> None:
        ancestor: UserClass | None = self.user_class
        while ancestor:
            if (member := ancestor.members.get("method", {}).get("delete")) and member.function:
                member.function(self, nargout=0)
            ancestor = ancestor.superclass

    def _delete(self) -> None:
        self.destroy()
        self.is_deleted, self.properties = True, dict.fromkeys(self.properties, EMPTY)

    def find_method(self, name: str) -> Callable[..., Value] | None:
        user_class = self.user_class
        if member := user_class.methods.get(name):
            return member.function
        if name not in ("isa", "isprop", "struct", "delete", "isvalid"):
            return None
        inherited: dict[str, Callable[..., Value]] = {
            "isa": lambda text: user_class.is_subclass(to_text(text)),
            "isprop": lambda text: bool(user_class.find_member("property", to_text(text))),
            "struct": lambda: {
                key: self.get_field(key) for key in user_class.list_members("property")
            },
        }
        if user_class.is_handle:
            inherited |= {"delete": self._delete, "isvalid": lambda: not self.is_deleted}
        function = inherited.get(name)
        return function and (lambda _, *arguments, nargout: function(*arguments))

    def bind_method(self, name: str) -> Callable[..., Value] | None:
        if member := self.user_class.methods.get(name):
            assert member.function
            call = member.function.call
            return call if "Static" in member.attributes else partial(call, self)
        method = None if self.user_class.find_member("property", name) else self.find_method(name)
        return method and partial(method, self)

    def describe(self) -> str:
        if method := self.user_class.bind_method("disp"):
            with capture_output() as output:
                method(self, nargout=0)
            return output.getvalue().removesuffix("\n")
        if self.is_deleted:
            return f"  handle to deleted {self.class_name}"
        visible = {name: self.get_field(name) for name in self.get_field_names()}
        if not visible:
            return f"  {self.class_name} with no properties."
        return f"  {self.class_name} with properties:\n\n{format_value(visible).rstrip()}"


def find_overload(name: str, arguments: Sequence[Value]) -> Callable[..., Value] | None:
    """Return the method `name` of the first instance in `arguments` that defines it."""
    methods = (x.find_method(name) for x in arguments if isinstance(x, Instance))
    return next(filter(None, methods), None)
