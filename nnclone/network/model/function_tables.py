"""Tables of network functions that users can extend, from Python or with a script's files.

A network stores only the names of its functions, so a saved network contains no code.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Each maps a kind and a name to a definition or None. `mscript` adds one that finds .m files.
DEFINITION_FINDERS: list[Callable[[str, str], Any]] = []
# The Python functions registered by `user_defined`, by kind and name.
PYTHON_FUNCTIONS: dict[tuple[str, str], Callable[..., Any]] = {}

_is_lookup_deferred = ContextVar("is_lookup_deferred", default=False)


@contextmanager
def defer_function_lookup() -> Iterator[None]:
    """Accept any function name within the block, without consulting `DEFINITION_FINDERS`.

    This is used while a network is loaded.
    """
    with _is_lookup_deferred.set(True):
        yield


def create_undefined_error(kind: str, name: str) -> ValueError:
    return ValueError(
        f"The network's {kind} function {name!r} is not defined. A saved network stores only the "
        f"name: register the function with @{kind}_function or, in a script, put {name}.m on the "
        "path."
    )


class FunctionTable(dict[str, Any]):
    """The registered entries by name. `in` and indexing also consult `DEFINITION_FINDERS`.

    Parameters
    ----------
    kind : {'transfer', 'performance', 'training'}
        The kind of function.
    entries : mapping
        The entries of the built-in functions.
    create_placeholder : callable
        Returns the entry for an undefined name, which a loaded network may have.
    attribute : str, optional
        The attribute of a found definition that is its entry. The default is the definition.
    """

    def __init__(
        self,
        kind: str,
        entries: Mapping[str, Any],
        create_placeholder: Callable[[str], Any],
        attribute: str = "",
    ) -> None:
        super().__init__(entries)
        self._kind, self._create_placeholder, self._attribute = kind, create_placeholder, attribute

    def __contains__(self, name: Any) -> bool:
        if super().__contains__(name):
            return True
        return self._is_user_name(name) and (
            _is_lookup_deferred.get() or self._find_definition(name) is not None
        )

    def __missing__(self, name: str) -> Any:
        if (definition := self._find_definition(name)) is None:
            return self._create_placeholder(name)
        return getattr(definition, self._attribute) if self._attribute else definition

    def _is_user_name(self, name: Any) -> bool:
        is_identifier = isinstance(name, str) and name.isidentifier()
        return is_identifier and not super().__contains__(name.lower())

    def _find_definition(self, name: str) -> Any:
        if _is_lookup_deferred.get() or not self._is_user_name(name):
            return None
        return next(filter(None, (find(self._kind, name) for find in DEFINITION_FINDERS)), None)
