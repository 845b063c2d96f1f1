"""Python source formatting that all backends share: module names, comments and imports."""

import sys
from textwrap import wrap

from ..boxed.workspace import to_python_name

MAX_LINE_LENGTH = 100
_RESERVED_MODULES = {*sys.stdlib_module_names, "nnclone", "numpy", "scipy", "matplotlib", "numba"}


def get_module_name(stem: str) -> str:
    """Return a Python module name for the file `stem` that shadows no other module."""
    return to_python_name(stem) + ("_" if stem.rstrip("_") in _RESERVED_MODULES else "")


def format_comment(text: str) -> str:
    """Return `text` as a Python comment, with no character that would terminate the comment."""
    printable = "".join(c if c.isprintable() else " " for c in text.expandtabs(4))
    return f"#{'' if printable.startswith(' ') else ' '}{printable}".rstrip()


def format_import(module: str, items: list[str]) -> str:
    line = f"from {module} import {', '.join(items)}"
    if len(line) <= MAX_LINE_LENGTH:
        return line
    rows = wrap(" ".join(item.replace(" ", "\0") + "," for item in items), MAX_LINE_LENGTH - 4)
    body = "".join(f"    {row}\n" for row in rows).replace("\0", " ")
    return f"from {module} import (\n{body})"
