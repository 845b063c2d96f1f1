"""Which arguments of a call, and which of its other results, a result may share memory with."""

from collections.abc import Mapping, Sequence

from ..code import NUMERIC_FORMS
from ..containers import OTHER_RESULT
from .webs import Web


def _find_origins(output: Web, local_webs: set[Web]) -> set[Web] | None:
    """Return the `local_webs` whose array `output` may hold, or None if they are unknown."""
    origins, pending = set(), [output]
    while pending:
        web = pending.pop()
        if web.form not in (None, *NUMERIC_FORMS):  # a container has untracked parts
            return None
        if any(not (x.definitions or x.mutations or x.is_parameter) for x in web.sources):
            return None  # such as `OTHER_RESULT`
        origins.add(web)
        pending += (web.sources & local_webs) - origins
    return origins


def find_result_aliases(
    outputs: Sequence[Web], local_webs: set[Web], arguments: Mapping[Web, frozenset[object]]
) -> list[frozenset[object]] | None:
    """Return the aliases of each of `outputs`, or None if they are unknown.

    `arguments` maps each parameter among `local_webs` to the aliases of its argument.
    """
    origins = [x for web in outputs if (x := _find_origins(web, local_webs))]
    if len(origins) < len(outputs):
        return None
    aliases = [frozenset().union(*(arguments.get(web, ()) for web in x)) for x in origins]
    owners = [{*webs, *shared} for webs, shared in zip(origins, aliases, strict=True)]
    return [
        shared | {OTHER_RESULT} if sum(not own.isdisjoint(x) for x in owners) > 1 else shared
        for own, shared in zip(owners, aliases, strict=True)
    ]
