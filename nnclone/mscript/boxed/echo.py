"""Display of variables for statements that have no terminating semicolon."""

import sys
from typing import Any

from .boxes import unbox_arguments
from .workspace import to_matlab_name


def echo(**variables: Any) -> None:
    """Print `variables` as a statement without a semicolon does."""
    from ..semantics.display import format_echo

    for name, x in variables.items():
        for value in [] if x is None else unbox_arguments([x]):
            sys.stdout.write(format_echo(to_matlab_name(name), value))
