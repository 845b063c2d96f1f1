"""Python names for a module's variables, and the imports that its code needs.

Code mentions an imported name through a marker, so that only the names in the final text are
imported, and a name that a variable hides can still be qualified.
"""

import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Set

_START, _END = "\x01", "\x02"  # `repr` escapes both, so no literal contains them
_MARKER = re.compile(f"{_START}([^{_END}]*):([^{_END}]*){_END}")
_LIBRARIES = {
    "copy": "import copy",
    "itertools": "import itertools",
    "math": "import math",
    "sys": "import sys",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
}
_STANDARD_LIBRARIES = ("copy", "itertools", "math", "sys")
_QUALIFIERS = {"nnclone": "nnclone", "nnclone.matlab": "matlab"}
_BUILTINS = frozenset(name for name in dir(builtins) if not name.startswith("_"))
_RESERVED = {*keyword.kwlist, *_BUILTINS, *_LIBRARIES, *_QUALIFIERS.values()}
MAX_LINE_LENGTH = 88


def to_identifier(name: str) -> str:
    """Return the Python identifier for `name`, which shadows no keyword or builtin."""
    return name + "_" * (name.rstrip("_") in _RESERVED)


def to_parameter(position: int, name: str) -> str:
    """Return the Python name of the parameter `name`, which may be the placeholder ``~``."""
    return f"_{position}" if name == "~" else to_identifier(name)


def split_names(names: str) -> frozenset[str]:
    return frozenset(names.split())


def mark_import(module: str, name: str) -> str:
    return f"{_START}{module}:{name}{_END}"


def mark_matlab(name: str) -> str:
    return mark_import("nnclone.matlab", name + "_" * keyword.iskeyword(name))


def mark_toolbox(name: str) -> str:
    return mark_import("nnclone", name)


def _sort_members(names: Iterable[str]) -> list[str]:
    """Sort `names` as isort does: constants, classes, then functions, with numbers by value."""

    def get_key(name: str) -> tuple[object, ...]:
        rank = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
        return rank, _get_natural_key(name)

    return sorted(names, key=get_key)


def _get_natural_key(name: str) -> tuple[object, ...]:
    padded = re.sub(r"[1-9]\d*", lambda digits: digits[0].rjust(20, "0"), name.lower())
    return padded, name


def _format_from_import(module: str, names: Iterable[str]) -> str:
    members = _sort_members(names)
    line = f"from {module} import {', '.join(members)}"
    if len(line) <= MAX_LINE_LENGTH:
        return line
    return f"from {module} import (\n" + "".join(f"    {name},\n" for name in members) + ")"


class Imports:
    """Replaces the markers in one module's lines, and lists the imports that result."""

    def __init__(self, local_names: Set[str], texts: Iterable[str]) -> None:
        self._members: dict[str, set[str]] = defaultdict(set)
        self._qualified_modules: set[str] = set()
        self._replacements: dict[tuple[str, ...], str] = {}
        taken = {*local_names, *_BUILTINS}
        markers = {marker for text in texts for marker in _MARKER.findall(text)}
        for module, name in sorted(markers, key=lambda x: (x[0] in _QUALIFIERS, x)):
            replacement = name
            if name not in taken:
                self._members[module].add(name)
            elif module in _QUALIFIERS:
                self._qualified_modules.add(module)
                replacement = f"{_QUALIFIERS[module]}.{name}"
            else:
                replacement = f"{name}_function"
                self._members[module].add(f"{name} as {replacement}")
            taken.add(name)
            self._replacements[module, name] = replacement
        if "nnclone.matlab" in self._qualified_modules:
            self._members["nnclone"].add("matlab")

    def resolve(self, text: str) -> str:
        return _MARKER.sub(lambda marker: self._replacements[marker.groups()], text)

    def format_lines(self, used_names: Set[str]) -> list[str]:
        """Return the grouped import statements; `used_names` are the names that the code reads."""
        standard = [_LIBRARIES[name] for name in _STANDARD_LIBRARIES if name in used_names]
        packages = [_LIBRARIES[name] for name in ("plt", "np") if name in used_names]
        packages += ["import nnclone"] * ("nnclone" in self._qualified_modules)
        packages.sort()
        local: list[str] = []
        for module in sorted(self._members, key=_get_natural_key):
            group = packages if module in (*_QUALIFIERS, "matplotlib.colors") else local
            group.append(_format_from_import(module, self._members[module]))
        groups = [group for group in (standard, packages, local) if group]
        return "\n\n".join("\n".join(group) for group in groups).split("\n") if groups else []
