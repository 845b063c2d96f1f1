"""Assignment targets with nested fields and cells, or with several elements."""

from collections.abc import Callable, Sequence
from typing import Any

from ..errors import MatlabError
from ..semantics.assignment import expand_paths
from ..semantics.values import Step, Value
from .array import Array, BraceIndexer, GeneralArray, Matrix, assign_steps
from .boxes import unbox_arguments, unbox_value


def assign_part(new: Any, variable: Array, steps: Sequence[Step]) -> None:
    """Perform ``into(variable).a.at[1] = new`` in one call. The `steps` have unboxed subscripts."""
    assign_steps(new._value if type(new) is Matrix else unbox_value(new), variable, steps)


class AssignmentTarget(GeneralArray):
    """The left side of ``into(s).a[2].b = v``; missing fields and elements are created."""

    __slots__ = ("_root", "_path")

    def __init__(self, root: Array, path: list[Step]) -> None:
        object.__setattr__(self, "_root", root)
        object.__setattr__(self, "_path", path)

    def _append_step(self, *step: Any) -> AssignmentTarget:
        return AssignmentTarget(self._root, [*self._path, step])

    @property
    def at(self) -> BraceIndexer:
        return _TargetBraceIndexer(self)

    def __getitem__(self, key: Any) -> AssignmentTarget:
        return self._append_step("()", key)

    def __getattr__(self, attribute: str) -> Any:
        if attribute == "_value":
            return self._root._follow_path(self._root._resolve_path(self._path))
        return super().__getattr__(attribute)

    def _get_field(self, name: str) -> Any:
        return self._append_step(".", name)

    def _assign(self, path: list[Step], new: Value) -> None:
        self._root._assign(self._path + path, new)


class _TargetBraceIndexer(BraceIndexer):
    owner: AssignmentTarget

    def __getitem__(self, key: Any) -> Any:
        return self.owner._append_step("{}", key)


def assign_each(destinations: list[Any], call: Callable[..., Any]) -> None:
    """Assign the results of `call` to `destinations`, as in ``[c{1:3}] = f()``.

    `destinations` determine the number of results.
    """
    assignments = []
    for target in destinations:
        steps = target._root._resolve_path(target._path)
        is_list = steps and steps[-1][0] != "()"
        paths = expand_paths(target._root._follow_path(steps[:-1]), steps) if is_list else [steps]
        assignments += [(target._root, path) for path in paths]
    results = call(nargout=len(assignments))
    values = unbox_arguments(
        results if type(results) is tuple else [] if results is None else [results]
    )
    if len(values) < len(assignments):
        raise MatlabError(f"The left side has {len(assignments)} targets for {len(values)} values.")
    for (root, path), value in zip(assignments, values, strict=False):
        root._assign([(kind, key if kind == "." else tuple(key)) for kind, key in path], value)
    if (
        not assignments and values and len(destinations) == 1
    ):  # [varargout{1:nargout}] = f(), with nargout 0
        destinations[0]._root._assign([*destinations[0]._path[:-1], ("{}", 1)], values[0])
