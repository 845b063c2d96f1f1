"""The structs and struct arrays of a port."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nnclone.core import struct


class Struct(struct.Struct):
    """A script's struct. Unlike in `nnclone.Struct`, assigning to ``s.W`` keeps a field ``w``."""

    def __setitem__(self, name: str, value: Any) -> None:
        vars(self)[name] = value


class StructArray(list[Struct]):
    """A list of structs that have the same fields: a row, or a column if `is_column`.

    As in MATLAB, ``s[k].w = v`` extends the list if needed, and sets ``w`` to an empty array in
    the other structs. `items` is an iterable of structs, or one struct.
    """

    def __init__(self, items: Any = (), is_column: bool = False) -> None:
        self.is_column: bool = getattr(items, "is_column", is_column)
        names: Iterable[str] = items.list_fields() if isinstance(items, StructArray) else ()
        if isinstance(items, np.ndarray):  # `from_script_value` leaves only an empty one
            names, items = items.dtype.names or (), ()
        super().__init__([Struct(items)] if isinstance(items, struct.Struct) else items)
        self._names = dict.fromkeys(names)
        # Only the struct that was last accessed can have a field that `_names` lacks.
        self._last: Iterable[str] = next(iter(self), ())

    def list_fields(self) -> list[str]:
        """Return the field names, in the order of their creation."""
        self._names.update(dict.fromkeys(self._last))
        return list(self._names)

    def _extend_to(self, index: int) -> None:
        self.is_column &= len(self) > 1
        self.extend(Struct() for _ in range(index + 1 - len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return StructArray([self[k] for k in range(len(self))[index]], self.is_column)
        self._extend_to(index)
        names, item = self.list_fields(), super().__getitem__(index)
        if list(item) != names:
            fields = vars(item)
            fields.update({name: fields.pop(name, np.empty((0, 0))) for name in names})
        self._last = item
        return item

    def __setitem__(self, index: Any, item: Any) -> None:
        self.list_fields()
        self._extend_to(index)
        super().__setitem__(index, item)
        self._last = item
