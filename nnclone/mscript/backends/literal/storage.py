"""The Python storage of the variables of one scope."""

from functools import cached_property
from itertools import dropwhile

from ...analysis import ir
from ...signatures.traits import Effect


def _get_operands(node: ir.Node) -> list[ir.Expression]:
    match node:
        case ir.Binary():
            return [node.left, node.right]
        case ir.Concatenation() | ir.CellLiteral():
            return [item for row in node.rows for item in row]
        case ir.Subscript() | ir.Call():
            return node.arguments
    return []


class Storage:
    def __init__(self, block: ir.Block, has_parameters: bool = False) -> None:
        scope, self._nodes = block.scope, list(ir.walk(block.statements))
        self._scope = scope
        targets = [target for node in self._nodes for target in ir.get_targets(node)]
        # These change in place, so each needs an `Array` that no other variable holds.
        self.mutated = scope.shared | {
            ir.get_target_name(x) for x in targets if not isinstance(x, ir.Variable)
        }
        # These always hold an `Array`, never a Python number.
        self.boxed = scope.shared | {
            node.base.name
            for node in self._nodes
            if isinstance(node, ir.Subscript | ir.Field) and isinstance(node.base, ir.Variable)
        }
        statements = block.statements
        if not has_parameters:  # an opening ``clear`` has nothing to clear
            statements = list(
                dropwhile(
                    lambda x: isinstance(x, ir.Comment | ir.Section | ir.Evaluate), statements
                )
            )
        # Python cannot add to or delete from a function's locals, so these live in an object.
        self.needs_namespace = scope.is_function and (
            scope.is_open
            or "ans" in scope.mentioned
            or any(ir.get_effects(node) & Effect.CLEARS_VARIABLES for node in ir.walk(statements))
        )

    @cached_property
    def reads_before_calls(self) -> set[ir.Expression]:
        """The reads of shared variables that a later operand may change: ``total + walk(n)``."""
        reads: set[ir.Expression] = set()
        for node in self._nodes if self._scope.shared else ():
            operands = _get_operands(node)
            for count, operand in enumerate(operands, 1):
                if isinstance(operand, ir.Variable) and operand.name in self._scope.shared:
                    later = ir.walk(operands[count:])
                    if any(isinstance(x, ir.Call) and not ir.get_builtin_name(x) for x in later):
                        reads.add(operand)
        return reads

    @cached_property
    def unobserved_loop_variables(self) -> set[str]:
        """The loop variables whose value after the loop is never read."""
        loops = [node for node in self._nodes if isinstance(node, ir.For)]
        names = {loop.variable.name for loop in loops}
        if not self._scope.is_function or any(
            ir.get_effects(x) & Effect.USES_WORKSPACE for x in self._nodes
        ):
            return set()
        inside = {
            node
            for loop in loops
            for node in ir.walk([loop.variable, loop.body])
            if isinstance(node, ir.Variable) and node.name == loop.variable.name
        }
        outside = {x.name for x in self._nodes if isinstance(x, ir.Variable) and x not in inside}
        return names - outside - self._scope.outputs
