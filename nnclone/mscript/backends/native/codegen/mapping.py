"""Lowers ``arrayfun`` over double arrays, for a function whose results are real scalars."""

from collections.abc import Callable, Sequence

from ..hints import MATRIX
from ..support import memory
from ..support.layout import DOUBLE
from .base import Lowering, to_float
from .operands import Boxed, Operand, Scalar, Unsupported


def map_elements(
    lowering: Lowering, function: Callable[[list[Operand]], Operand], operands: Sequence[Operand]
) -> Boxed:
    """Return the results of `function` for the corresponding elements of `operands`."""
    if not operands or any(x.hint.is_known and x.hint.kind != DOUBLE for x in operands):
        raise Unsupported("arrayfun with options, or of an array that is not double")
    arrays = [lowering.box(x).term for x in operands]
    first = arrays[0]
    for array in arrays:
        lowering.require(array["linear_limit"] > 0)  # a non-empty double without gaps
        lowering.require((array["rows"] == first["rows"]) & (array["pages"] == first["pages"]))
        lowering.require(array["count"] == first["count"])
    result = lowering.call(memory.create_like, DOUBLE, first)
    lowering.check_failure()
    with lowering.builder.write_loop(0, first["count"]) as (index, _, _):
        element = lowering.narrow(function([Scalar(x["data"][index]) for x in arrays]))
        if not isinstance(element, Scalar):
            if element.hint.is_known or not lowering.is_speculative:
                raise Unsupported("arrayfun with results that are not real scalars")
            element = lowering.unbox(element)
        lowering.check_failure()
        result["data"][index] = to_float(element.term)
    kind = element.hint.kind
    lowering.builder.call(
        memory.set_shape, result, kind, first["rows"], first["columns"], first["pages"]
    )
    shape = operands[0].hint if operands[0].hint.is_known else MATRIX
    return Boxed(result, shape._replace(kind=kind), is_temporary=True)
