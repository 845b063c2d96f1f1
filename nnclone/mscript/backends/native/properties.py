"""Moves the properties of handle objects between Python and compiled code, on demand.

Compiled code loads a property at its first use, which deletes the attribute `Instance.properties`.
Python's next access to that attribute writes the loaded properties back. A statement that runs in
Python therefore converts only the objects that it uses.
"""

import ctypes
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from ...semantics.classes import Instance
from ...semantics.values import Value, guard_deallocation
from .hints import get_name_code


class LoadedObjects:
    """The handle objects of one session that have properties in compiled code."""

    def __init__(self) -> None:
        self.instances: WeakSet[Instance] = WeakSet()
        self.is_locked = False  # a compiled statement is incomplete, and may use the slots

    def write_back(self) -> None:
        for instance in list(self.instances):
            instance.properties  # noqa: B018
        self.instances.clear()


class PropertySlots:
    """The memory that every compiled reference to one handle object shares."""

    def __init__(self, instance: Instance, release: Callable[[int, int], int]) -> None:
        self.names = sorted(instance.user_class.readable_properties)
        words = [0] * len(self.names) + list(map(get_name_code, self.names))
        self.words = (ctypes.c_int64 * len(words))(*words)
        self._release = release
        self._properties: dict[str, Value] = {}  # None for each loaded one
        self._marshaller: Any = None
        self._loaded_objects: LoadedObjects | None = None

    def load(
        self, instance: Instance, index: int, marshaller: Any, loaded_objects: LoadedObjects
    ) -> None:
        """Move the property at `index` of `instance` into its slot."""
        if "properties" in vars(instance):
            self._properties = vars(instance).pop("properties")
            self._marshaller, self._loaded_objects = marshaller, loaded_objects
            loaded_objects.instances.add(instance)
        name = self.names[index]
        self.words[index] = marshaller.import_value(self._properties[name])
        self._properties[name] = None  # Python's reference would force a copy

    def write_back(self) -> dict[str, Value]:
        """Empty the slots, and return all properties as Python values."""
        if self._loaded_objects and self._loaded_objects.is_locked:
            raise RuntimeError("A compiled statement is using the properties of this object.")
        properties = self._properties
        for index, name in enumerate(self.names):
            if address := self.words[index]:
                properties[name] = guard_deallocation(self._marshaller.export_value(address))
        self._properties, self._marshaller = {}, None
        self._release_values()
        return properties

    def _release_values(self) -> None:
        for index in range(len(self.names)):
            if address := self.words[index]:
                self.words[index] = 0
                self._release(0, address)

    __del__ = _release_values
