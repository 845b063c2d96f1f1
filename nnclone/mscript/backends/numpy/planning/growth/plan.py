"""The description of how a port allocates the arrays that a script grows by assignment."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .....analysis import ir
from ...code import Form
from ..webs import Web


class Extent(NamedTuple):
    """An array size: `offset` plus the largest value of `loop`, or plus `source`, or alone."""

    offset: int
    loop: ir.For | None = None
    source: tuple[ir.Variable, int | None] | None = None  # a count, or an array's axis
    is_inferred: bool = False  # `offset` is a size that the script computes
    factor: ir.Expression | None = None  # of the largest value of `loop`
    inner_loop: ir.For | None = None  # that of ``j`` in ``(i - 1) * factor + j``

    @property
    def range(self) -> ir.Range:
        assert self.loop and isinstance(self.loop.values, ir.Range)
        return self.loop.values

    @property
    def is_descending(self) -> bool:
        return self.range.step is not None and ir.split_offset(self.range.step)[1] < 0

    @property
    def is_strided(self) -> bool:
        return self.range.step is not None and ir.split_offset(self.range.step)[1] > 1

    @property
    def limit(self) -> ir.Expression:
        return self.range.first if self.is_descending else self.range.last


class Preallocation(NamedTuple):
    anchor: ir.Statement  # the allocation goes before it
    extents: list[Extent]
    has_braces: bool
    sites: frozenset[ir.Statement]  # the assignments that fit; later ones may enlarge the array


class Accumulation(NamedTuple):
    """An array that is a Python list from its initialization until the loop `end` has run."""

    end: ir.Statement
    form: Form
    has_columns: bool  # each item is a column of a matrix
    items: dict[ir.Statement, ir.Expression]  # ``v``, for each ``x = [x, v]``
    is_read: bool  # while it is a list
    may_stay_null: bool


@dataclass
class GrowthPlan:
    """The allocations in one script or function."""

    ancestors: dict[ir.Statement, tuple[ir.Statement, ...]] = field(default_factory=dict)
    preallocations: dict[Web, Preallocation] = field(default_factory=dict)
    accumulations: dict[Web, Accumulation] = field(default_factory=dict)
    appends: set[ir.Target] = field(default_factory=set)  # each adds one element at the end
    # The shape of a ``[]`` that gains rows or columns.
    empty_shapes: dict[Web, tuple[int, int]] = field(default_factory=dict)
    # The arrays that the script allocates itself, and does not evidently outgrow.
    allocated: set[Web] = field(default_factory=set)
    # The webs to allocate before each statement, and the lists to convert after it.
    allocations: dict[ir.Statement, list[Web]] = field(default_factory=dict)
    conversions: dict[ir.Statement, list[Web]] = field(default_factory=dict)
