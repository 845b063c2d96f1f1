"""Finds the arrays that grow in loops to a size that is known before the loops start."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from .....analysis import ir
from .....typesystem.bounds import MAX_SIZE, Bounds
from .....typesystem.types import DOUBLE, LOGICAL, UNKNOWN, Type
from ...literals import is_null_literal
from ..control_flow import always_runs
from ..webs import Web
from .extents import MAX_RANK, ExtentFinder
from .plan import Extent, Preallocation


def _is_zero_literal(node: ir.Expression) -> bool:
    """Return whether `node` is ``0`` or ``0:0``, the first element of an array of zeros."""
    if isinstance(node, ir.Range):
        return node.step is None and _is_zero_literal(node.first) and _is_zero_literal(node.last)
    return isinstance(node, ir.Number) and node.value == 0


def _list_loops(extents: Iterable[Extent]) -> set[ir.For]:
    return {loop for x in extents for loop in (x.loop, x.inner_loop) if loop}


class PreallocationPlanner(ExtentFinder):
    def _is_element_read(self, read: ir.Variable, web: Web, full_axes: list[int]) -> bool:
        """Return whether `read` would return the same value if the array `web` were larger."""
        owner = self._index.get_subscript(read)
        targets = [getattr(x, "arguments", ()) for _, x in web.mutations]
        if owner is None or len(owner.arguments) != len(targets[0]):
            return False
        return all(
            axis in full_axes or all(isinstance(x[axis], ir.Colon) for x in targets)
            if isinstance(argument, ir.Colon)
            else self._types[argument].is_scalar or isinstance(argument, ir.Range)
            for axis, argument in enumerate(owner.arguments)
        ) and not any(isinstance(x, ir.End) for x in ir.walk(owner.arguments))

    def _is_zero_filled(self, web: Web) -> bool:
        """Return whether `web` is created as a cell or as a zero-padded array of one class."""
        classes = {self._types.targets.get(target, UNKNOWN).classes for _, target in web.mutations}
        has_braces = all(getattr(target, "has_braces", False) for _, target in web.mutations)
        return has_braces or classes in ({DOUBLE}, {LOGICAL})

    def plan(self, web: Web) -> Preallocation | None:
        """Return the preallocation plan for `web`, if preallocating cannot change any result."""
        if not web.mutations or web.is_parameter or len(web.definitions) + len(web.resets) != 1:
            return None
        initializer = web.definitions[0] if web.definitions else None
        starts_at_zero = isinstance(initializer, ir.Assign) and _is_zero_literal(initializer.value)
        if initializer and not (
            isinstance(initializer, ir.Assign)
            and (is_null_literal(initializer.value) or starts_at_zero)
            and not initializer.echo
        ):
            return None
        if not self._is_zero_filled(web):
            return None
        origin = initializer or web.resets[0]
        outer = self.ancestors[origin] if origin else ()
        sites = [statement for statement, _ in web.mutations]
        if any(
            getattr(x, "echo", False) or self.ancestors[x][: len(outer)] != outer for x in sites
        ):
            return None
        first = min(sites, key=lambda x: x.offset)
        anchor = self._index.get_path(first)[len(outer)]
        if (origin and origin.offset > anchor.offset) or any(
            x.offset < anchor.offset for x in web.reads
        ):
            return None
        if whole := self._plan_sites(web, first, anchor, starts_at_zero, is_complete=True):
            return whole
        early = [(x, y) for x, y in web.mutations if anchor in self.ancestors[x]]
        has_braces = any(getattr(x, "has_braces", False) for _, x in web.mutations)
        if has_braces or len(early) in (0, len(web.mutations)):
            return None
        part = replace(web, mutations=early)
        return self._plan_sites(part, first, anchor, starts_at_zero, is_complete=False)

    def _plan_sites(
        self,
        web: Web,
        first: ir.Statement,
        anchor: ir.Statement,
        starts_at_zero: bool,
        is_complete: bool,
    ) -> Preallocation | None:
        """Return the plan for the mutations of `web`; unless `is_complete`, others follow them."""
        extents = self._find_extents(web, first, anchor)
        if extents is None:
            return None
        loops, exact_types = _list_loops(chain(*extents.values())), self._exact_types
        may_be_empty = any(exact_types[x.values].may_be_empty for x in loops)
        if starts_at_zero and (
            any(getattr(target, "has_braces", False) for _, target in web.mutations)
            or any(isinstance(x, ir.Colon) for x in ir.walk([y for _, y in web.mutations]))
            or may_be_empty
        ):
            return None
        rank = len(extents[first])
        if not is_complete and (rank == MAX_RANK or (rank > 1 and may_be_empty)):
            return None
        if rank > 1 and any(exact_types[x.values].element_count.high == 0 for x in loops):
            return None  # the array stays 0x0
        if not all(self._runs_to_completion(Extent(0, x), anchor) for x in loops):
            return None
        for site, largest in extents.items():
            # A colon selects the whole axis, so that axis must not grow afterwards.
            has_fixed_widths = all(
                extents[statement][axis] == largest[axis]
                for statement, target in web.mutations
                for axis, argument in enumerate(getattr(target, "arguments", ()))
                if isinstance(argument, ir.Colon)
            )
            if has_fixed_widths and all(
                all(map(self._covers, largest, x, strict=False)) for x in extents.values()
            ):
                equal = {s for s, x in extents.items() if x == largest}
                is_flat = rank == MAX_RANK and self._get_lower_bound(largest[-1], exact_types) < 2
                if not is_flat and self._reaches_size(
                    web, site, largest, equal, anchor, is_complete
                ):
                    has_braces = getattr(web.mutations[0][1], "has_braces", False)
                    return Preallocation(anchor, largest, has_braces, frozenset(extents))
        return None

    def record_third_axis(self, web: Web) -> None:
        """Refine the types of `web`, which is preallocated with a third size of at least 2."""

        def refine(value_type: Type) -> Type:
            sizes = value_type.shape and value_type.shape[:2]
            return value_type._replace(shape=sizes and (*sizes, Bounds(2.0, MAX_SIZE)))

        for read in web.reads:
            self._types.expressions[read] = refine(self._types[read])
        for _, target in web.mutations:
            self._types.targets[target] = refine(self._types.targets.get(target, UNKNOWN))

    def _reaches_size(
        self,
        web: Web,
        site: ir.Statement,
        extents: list[Extent],
        equal: set[ir.Statement],
        anchor: ir.Statement,
        is_complete: bool,
    ) -> bool:
        """Return whether `web` has the size `extents` wherever it is read as a whole."""
        path = self._index.get_path(site)[len(self.ancestors[anchor]) :]
        loops = [x for x in path if x in _list_loops(extents)]
        if loops and not always_runs(loops[-1].body, equal, self._exact_types):  # type: ignore[attr-defined]
            return False
        enclosing = path[: path.index(loops[-1])] if loops else path[:-1]
        end = self._index.get_end_offset(loops[0] if loops else site)
        # An array that only these statements create cannot be read unless they ran.
        is_only_source = not web.definitions and len(equal) == len(web.mutations) and len(loops) < 2
        if self._index.has_exit(self.ancestors[anchor], anchor.offset, end):
            return False
        if not (is_only_source and is_complete) and not all(
            isinstance(x, ir.For)
            and not self._exact_types[x.values].may_be_empty
            and not self._index.has_jump(x, end)
            for x in enclosing
        ):
            return False
        # An axis has its size once the innermost loop has run, if that loop alone extends it.
        axes = [k for k, x in enumerate(extents) if loops and _list_loops([x]) == {loops[-1]}]
        filled = self._index.get_end_offset(loops[-1] if loops else site)
        return all(
            x.offset > end or self._is_element_read(x, web, axes if x.offset > filled else [])
            for x in web.reads
        )
