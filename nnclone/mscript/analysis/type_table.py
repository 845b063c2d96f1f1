"""The results and options of type inference."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..typesystem.partitions import MASK_METHODS, is_partition
from ..typesystem.subscripts import Index, get_extents
from ..typesystem.types import UNKNOWN, Type, join_types, join_variables
from . import ir

type Environment = dict[str, Type]  # a variable that is absent is certainly unset


@dataclass(frozen=True)
class InferenceOptions:
    """The options that control the assumptions of type inference.

    Attributes
    ----------
    is_whole_program
        Calls are followed into user functions, whose bodies get the types of the calls seen.
        Otherwise every function is inferred for any arguments, and its results are unknown.
    are_constants_editable
        The types must survive a user's edit of ``n = 20`` in generated code, so a variable
        keeps only a constant's sign and integrality.
    may_call_by_name
        A builtin may call a user function that text names, with any arguments.
    follows_callbacks
        A function that is passed to a solver or to ``arrayfun`` gets the types of its arguments.
        The program must not vectorize a solver's objective.
    prunes_branches
        Skip a branch whose condition the types decide. Otherwise its code has types too.
    records_environments
        Fill `TypeTable.environments`.
    size_hints
        The types for the present constants. A size that is at least 1 or 2 there stays so.
    describe_call
        Gives result types that no rule knows, such as the shape of a data file, or None.
    describe_load
        Gives the variables that a ``load`` statement with these argument types creates, or None.
    record_save
        Receives each ``save`` call, with the variables at that point.
    """

    is_whole_program: bool = True
    are_constants_editable: bool = False
    records_environments: bool = False
    prunes_branches: bool = True
    may_call_by_name: bool = True
    follows_callbacks: bool = False
    size_hints: TypeTable | None = None
    describe_call: Callable[[str, Sequence[Type], int], Sequence[Type] | None] | None = None
    describe_load: Callable[[ir.Call, Sequence[Type]], Mapping[str, Type] | None] | None = None
    record_save: Callable[[ir.Call, Environment], None] | None = None


@dataclass
class TypeTable:
    """The types that hold at every execution of each node. Unreachable nodes have no entry."""

    expressions: dict[ir.Expression, Type] = field(default_factory=dict)
    # The variable's type after the assignment to each target, loop variables included.
    targets: dict[ir.Expression, Type] = field(default_factory=dict)
    # The value that ``[a(k), s.b] = f(x)`` assigns to each target that is not a whole variable.
    results: dict[ir.Expression, Type] = field(default_factory=dict)
    # Expressions that may be a comma-separated list; their type is that of each value.
    comma_separated_lists: set[ir.Expression] = field(default_factory=set)
    # The variables before each statement; for a loop, before each iteration.
    environments: dict[ir.Statement, Environment] = field(default_factory=dict)
    # For each subscript of a target, whether it is within bounds in every merged activation.
    bounded_subscripts: dict[ir.Expression, bool] = field(default_factory=dict)

    def __getitem__(self, node: ir.Expression) -> Type:
        return self.expressions.get(node, UNKNOWN)

    def get_result_type(self, target: ir.Target) -> Type:
        """Return the type of the value that `target` receives from a call with several results."""
        types = self.targets if isinstance(target, ir.Variable) else self.results
        return types.get(target, UNKNOWN)

    def find_partition(self, node: ir.Expression) -> ir.Expression | None:
        """Return ``c`` if `node` is ``c.training`` or ``c.test`` for a ``cvpartition`` object."""
        if isinstance(node, ir.Field) and node.name in MASK_METHODS:
            return node.base if is_partition(self[node.base]) else None
        return None

    def is_single_value(self, node: ir.Expression) -> bool:
        return node in self.expressions and node not in self.comma_separated_lists

    def is_within_bounds(self, target: ir.Subscript, position: int) -> bool:
        """Return whether subscript `position` of the assignment to `target` is within bounds."""
        base, argument = self[target.base], target.arguments[position]
        extent = get_extents(base.shape, len(target.arguments))[position]
        return self.bounded_subscripts.get(argument, False) or (
            not base.may_be_unset and Index(self[argument]).get_maximum().is_at_most(extent)
        )

    def merge(self, other: TypeTable) -> None:
        """Add `other`, which has the results of another activation of a function."""
        # Joining the types loses the symbolic sizes that differ between activations.
        for target in (x for x in other.targets if isinstance(x, ir.Subscript)):
            for position, argument in enumerate(target.arguments):
                was_bounded = self.bounded_subscripts.get(argument, True)
                is_bounded = was_bounded and other.is_within_bounds(target, position)
                self.bounded_subscripts[argument] = is_bounded
        for merged, added in (
            (self.expressions, other.expressions),
            (self.targets, other.targets),
            (self.results, other.results),
        ):
            for node, value_type in added.items():
                merged[node] = join_types(merged.get(node, value_type), value_type)
        for statement, variables in other.environments.items():
            self.environments[statement] = join_variables(
                self.environments.get(statement, variables), variables
            )
        self.comma_separated_lists |= other.comma_separated_lists
