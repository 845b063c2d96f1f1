"""Expresses the size that an assignment requires in values that are known before its loops."""

from functools import cache
from itertools import permutations

from .....analysis import ir
from .....analysis.type_table import TypeTable
from .....typesystem.bounds import Bounds
from .....typesystem.types import DOUBLE
from ..control_flow import StatementIndex, has_only_pure_calls, is_same_expression
from ..webs import Web
from .plan import Extent

MAX_RANK = 3


def _get_width(statement: ir.Statement, axis: int, types: TypeTable) -> Bounds | None:
    """Return the size along `axis`, a colon, that the value of `statement` gives to a new array."""
    if not (isinstance(statement, ir.Assign) and isinstance(statement.target, ir.Subscript)):
        return None
    arguments, value = statement.target.arguments, types[statement.value]
    axes = [k for k, x in enumerate(arguments) if isinstance(x, ir.Colon | ir.Range)]
    if len(axes) == 1:
        count = value.element_count
        return count if count.low > 1 or count.constant else None
    shape = value.matrix_shape
    is_block = len(axes) == 2 and shape and all(size.low > 1 for size in shape)
    return shape[axes.index(axis)] if shape and is_block else None


class ExtentFinder:
    def __init__(self, index: StatementIndex, types: TypeTable, exact_types: TypeTable) -> None:
        self._index, self._types, self._exact_types = index, types, exact_types
        self.ancestors = index.ancestors
        self._list_invariants = cache(self._find_invariants)

    def _find_loop(self, statement: ir.Statement, node: ir.Expression | None) -> ir.For | None:
        """Return the loop around `statement` whose variable is `node`."""
        loops = (x for x in reversed(self.ancestors[statement]) if isinstance(x, ir.For))
        name = node.name if isinstance(node, ir.Variable) else None
        return next((x for x in loops if x.variable.name == name), None)

    def _is_factor(self, node: ir.Expression, site: ir.Statement, anchor: ir.Statement) -> bool:
        """Return whether `node` is a positive integer that is constant from `anchor` to `site`."""
        value = self._types[node]
        root = self._index.get_path(site)[len(self.ancestors[anchor])]
        is_constant = isinstance(node, ir.Number) or (
            isinstance(node, ir.Variable)
            and not value.may_be_unset
            and not self._index.is_changed(
                node.name, anchor.offset, self._index.get_end_offset(root)
            )
        )
        is_integer = value.classes == DOUBLE and value.is_real_scalar and value.is_integer
        return is_constant and is_integer and self._exact_types[node].bounds.low >= 1

    def _find_scaled_extent(
        self, site: ir.Statement, node: ir.Expression, anchor: ir.Statement
    ) -> Extent | None:
        """Return the extent of `node`: ``i * n``, or ``(i - 1) * n + j`` with ``j`` up to ``n``."""
        inner = None
        if isinstance(node, ir.Binary) and node.operator == "+":
            product, term = sorted(
                (node.left, node.right), key=lambda x: isinstance(x, ir.Variable)
            )
            node, inner = product, self._find_loop(site, term)
            if not (inner and isinstance(inner.values, ir.Range) and not inner.values.step):
                return None
        if not (isinstance(node, ir.Binary) and node.operator == "*"):
            return None
        for counter, factor in permutations((node.left, node.right)):
            base, offset = ir.split_offset(counter)
            loop = self._find_loop(site, base)
            if not (
                loop and offset == (-1 if inner else 0) and self._is_factor(factor, site, anchor)
            ):
                continue
            if inner is None or is_same_expression(Extent(0, inner).limit, factor):
                return Extent(0, loop, factor=factor, inner_loop=inner)
        return None

    def _find_extent(
        self, statement: ir.Statement, node: ir.Expression, anchor: ir.Statement
    ) -> Extent | None:
        """Return the largest value of the subscript `node` of `statement`."""
        if isinstance(node, ir.Range):
            value = self._exact_types[statement.value] if isinstance(statement, ir.Assign) else None
            # MATLAB rejects a value of several elements for an empty range.
            has_block = value is not None and value.element_count.low > 1
            is_filled = node.step is None and (
                has_block or not self._exact_types[node].may_be_empty
            )
            return self._find_extent(statement, node.last, anchor) if is_filled else None
        base, offset = ir.split_offset(node)
        if base is None:
            return Extent(offset)
        if loop := self._find_loop(statement, node := base):
            return Extent(offset, loop)
        if scaled := self._find_scaled_extent(statement, node, anchor):
            return scaled._replace(offset=offset)
        if not isinstance(node, ir.Variable) or self.ancestors[statement] != self.ancestors[anchor]:
            return None
        count = self._types[node]
        is_count = count.classes == DOUBLE and count.is_real_scalar and count.is_integer
        is_invariant = not self._index.is_changed(node.name, anchor.offset, statement.offset)
        return Extent(offset, source=(node, None)) if is_count and is_invariant else None

    def _find_invariants(self, root: ir.Node, anchor: ir.Statement) -> list[ir.Variable]:
        """Return a read in `root` of each numeric variable that has its value before `anchor`."""
        end = self._index.get_end_offset(anchor)
        reads = {
            x.name: x
            for x in ir.walk(root)
            if isinstance(x, ir.Variable) and not self._index.is_in_lambda(x)
            if not self._index.is_changed(x.name, anchor.offset, end)
            if self._types[x].is_numeric and not self._types[x].may_be_unset
        }
        return list(reads.values())

    def _find_width(self, site: ir.Statement, axis: int, anchor: ir.Statement) -> Extent | None:
        """Return the size along the colon `axis` that `site` assigns, as known before `anchor`."""
        width = _get_width(site, axis, self._types)
        if width is None:
            return None
        assert isinstance(site, ir.Assign)
        is_stated = isinstance(site.value, ir.Concatenation) or width.constant in (
            1,
            *(x.value for x in ir.walk(site.value) if isinstance(x, ir.Number)),
        )
        if width.constant and is_stated:
            return Extent(int(width.constant))
        is_inside = anchor in self._index.get_path(site)
        operands = self._list_invariants(site.value, anchor) if is_inside else []
        others = self._list_invariants(anchor, anchor) if is_inside and not width.constant else []
        # Equal constants may be a coincidence, so they select only an operand of `site`.
        for types, reads in ((self._types, [*operands, *others]), (self._exact_types, operands)):
            expected = _get_width(site, axis, types) or width
            for read in reads:
                value_type = types[read]
                if value_type.is_real_scalar and value_type.is_integer and not expected.constant:
                    if value_type.bounds.is_equal_to(expected):
                        return Extent(0, source=(read, None))
                elif self._types[read].matrix_shape:
                    for read_axis, size in enumerate(value_type.matrix_shape or ()):
                        if size.is_equal_to(expected):
                            return Extent(0, source=(read, read_axis))
        return Extent(int(width.constant), is_inferred=True) if width.constant else None

    def _has_same_width(self, site: ir.Statement, first: ir.Statement, axis: int) -> bool:
        tables = self._types, self._exact_types
        widths = ([_get_width(x, axis, table) for x in (site, first)] for table in tables)
        return any(a and b and a.is_equal_to(b) for a, b in widths)

    def _find_extents(
        self, web: Web, first: ir.Statement, anchor: ir.Statement
    ) -> dict[ir.Statement, list[Extent]] | None:
        """Return the sizes that each assignment to `web` requires; `first` is the earliest."""
        extents: dict[ir.Statement, list[Extent]] = {}
        colons: set[int] = set()  # the axes whose size `first` sets
        for site, target in sorted(web.mutations, key=lambda x: x[0].offset):
            if not (isinstance(target, ir.Subscript) and isinstance(target.base, ir.Variable)):
                return None
            rank = len(target.arguments)
            if site in extents or rank != len(extents.get(first, target.arguments)):
                return None
            if isinstance(site, ir.Delete) or not 0 < rank <= (
                2 if target.has_braces else MAX_RANK
            ):
                return None
            extents[site] = []
            for axis, argument in enumerate(target.arguments):
                extent: Extent | None
                if not isinstance(argument, ir.Colon) or rank == 1:
                    extent = self._find_extent(site, argument, anchor)
                elif axis in colons and (
                    first is anchor or self._has_same_width(site, first, axis)
                ):
                    extent = extents[first][axis]
                else:
                    extent = self._find_width(site, axis, anchor)
                    colons |= {axis} if site is first else set()
                if extent is None:
                    return None
                extents[site].append(extent)
        return extents

    def _runs_to_completion(self, extent: Extent, anchor: ir.Statement) -> bool:
        """Return whether the loop of `extent` reaches its limit, which `anchor` can evaluate."""
        loop, index = extent.loop, self._index
        if not (loop and isinstance(values := loop.values, ir.Range)):
            return False
        step = self._types[values.step].constant if values.step else 1
        first, last = self._types[values.first], self._types[values.last]
        if not (first.is_integer and first.is_real_scalar and last.is_real_scalar):
            return False
        is_literal = all(isinstance(x, ir.Number) for x in (values.first, values.step))
        if step != 1 and not (extent.is_descending and step or extent.is_strided and is_literal):
            return False
        if self._exact_types[values].may_be_empty and not (
            step == first.constant == 1 and last.bounds.low >= 0
        ):
            return False
        if index.has_jump(loop) or not has_only_pure_calls(extent.limit):
            return False
        if index.is_changed(loop.variable.name, loop.offset + 1, index.get_end_offset(loop)):
            return False
        # The limit of `anchor` itself is evaluated before its body can change a variable.
        end = index.get_end_offset(index.get_path(loop)[len(self.ancestors[anchor])])
        names = (x.name for x in ir.walk(extent.limit) if isinstance(x, ir.Variable))
        return loop is anchor or not any(index.is_changed(x, anchor.offset, end) for x in names)

    def _covers_by_count(self, larger: Extent, smaller: Extent) -> bool:
        """Return whether `larger` is a count, such as ``n + 1``, that is at least `smaller`."""
        if not larger.source or larger.source[1] is not None:
            return False
        count = larger.source[0]
        if not (smaller.loop or smaller.source):
            return smaller.offset <= self._types[count].bounds.low + larger.offset
        if smaller.factor or (smaller.source and smaller.source[1] is not None):
            return False
        base, offset = ir.split_offset(smaller.source[0] if smaller.source else smaller.limit)
        is_same = base is not None and is_same_expression(base, count)
        return is_same and smaller.offset + offset <= larger.offset

    def _covers(self, larger: Extent, smaller: Extent) -> bool:
        if larger.source or smaller.source:
            return larger == smaller or self._covers_by_count(larger, smaller)
        if larger.loop is None:
            return smaller.loop is None and smaller.offset <= larger.offset
        if smaller.loop is None:
            return smaller.offset <= self._get_lower_bound(larger, self._types)
        if larger.is_strided and smaller.loop is not larger.loop:
            return False
        pairs = (larger.limit, smaller.limit), (larger.factor, smaller.factor)
        return smaller.offset <= larger.offset and all(
            is_same_expression(a, b) if a and b else a is b for a, b in pairs
        )

    def _get_lower_bound(self, extent: Extent, types: TypeTable) -> float:
        if not extent.loop:
            return 0 if extent.source else extent.offset
        limit = extent.range.first if extent.is_strided else extent.limit
        return types[limit].bounds.low + extent.offset
