"""Facts about a variable that follow from the condition of the enclosing ``if``."""

from ....analysis import ir
from .webs import Web


def _excludes_zero(test: ir.Expression | None, name: str, outcome: bool) -> bool:
    """Return whether the scalar variable `name` is nonzero if `test` evaluates to `outcome`."""
    match test:
        case ir.Binary(left=ir.Variable() as variable, right=ir.Number(value=0)):
            operators = ("~=", ">", "<") if outcome else ("==", "<=", ">=")
            return variable.name == name and test.operator in operators
    return False


def is_guarded_nonzero(web: Web, statement: ir.Assign, block: ir.Block) -> bool:
    """Return whether the scalar `web` is nonzero at `statement`, in a branch within `block`."""
    writes = {*web.definitions, *(x for x, _ in web.mutations)}
    for conditional in (x for x in ir.walk(block) if isinstance(x, ir.If)):
        for index, branch in enumerate(conditional.branches):
            if statement in branch.body:
                preceding = branch.body[: branch.body.index(statement)]
                return writes.isdisjoint(ir.walk(preceding)) and any(
                    _excludes_zero(x.test, web.name, x is branch)
                    for x in conditional.branches[: index + 1]
                )
    return False
