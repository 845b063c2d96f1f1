"""The names that literal Python code imports: literals, operators, loops and echo."""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core import releases
from ..io.terminal import escape_unencodable_output
from .boxed.argument_values import conformed as conformed
from .boxed.argument_values import named_arguments as named_arguments
from .boxed.argument_values import unnamed_arguments as unnamed_arguments
from .boxed.array import (
    Array,
    GeneralArray,
    Matrix,
    MethodCall,
    box_results,
    box_unless_scalar,
    box_value,
    create_elementwise,
    create_unset,
    is_set,
)
from .boxed.boxes import CommaSeparatedList, unbox_arguments, unbox_value
from .boxed.boxes import end as end
from .boxed.calls import function as function
from .boxed.calls import handle as handle
from .boxed.calls import procedure as procedure
from .boxed.calls import take as take
from .boxed.class_support import QUALIFIER, find_qualifier
from .boxed.class_support import construct as construct
from .boxed.class_support import construct_superclass as construct_superclass
from .boxed.class_support import define_class as define_class
from .boxed.class_support import get_new_object as get_new_object
from .boxed.class_support import get_superclass as get_superclass
from .boxed.class_support import qualifier as qualifier
from .boxed.echo import echo as echo
from .boxed.numpy_protocol import MatrixDivisionError
from .boxed.ranges import span as span
from .boxed.targets import AssignmentTarget
from .boxed.targets import assign_each as assign_each
from .boxed.workspace import Variables as Variables
from .boxed.workspace import Workspace, get_global_variables
from .errors import MatlabError, Return
from .semantics import operators, values
from .semantics.classes import find_overload
from .semantics.concatenation import concatenate, create_cell_literal
from .semantics.indexing import get_extents
from .semantics.session import get_session
from .semantics.undefined_names import create_undefined_error
from .semantics.values import (
    EMPTY,
    Value,
    get_elements,
    get_shape,
    is_cell,
    is_text,
    normalize_value,
    to_text,
)
from .semantics.warnings import MException, get_message_state


def array(x: Any = None) -> Array:
    """Return `x` as an `Array`; without `x`, an unassigned one that assignment creates."""
    if type(x) is Matrix:
        duplicate = Matrix()
        duplicate._value = x._value
        return duplicate
    if x is None:
        return create_unset("This variable is read before anything is assigned to it.")
    if type(x) is GeneralArray and not is_set(x):
        return create_unset(x._pending)
    return box_value(x._value if isinstance(x, Array) else unbox_value(x))


def copy(x: Any) -> Array:
    """Return an independent value, as MATLAB's ``y = x`` does. Data is copied on the first
    write."""
    return box_value(
        x._values[0] if type(x) is CommaSeparatedList and x._values else unbox_value(x)
    )


def to_python(x: Any) -> Any:
    """Convert `x` to a network, 2-D array, float or str for the toolbox's Python functions."""
    return values.to_python(unbox_value(x))


def output(name: str) -> Array:
    """Return the output argument `name` before its first assignment."""
    return create_unset(f"The output argument {name!r} was not assigned.")


def matrix(*rows: Sequence[Any]) -> Array:
    """Concatenate `rows` into a matrix: ``matrix([a, b], [c, d])`` is ``[a, b; c, d]``."""
    return box_value(
        concatenate([concatenate(unbox_arguments(row), 1) for row in rows], 0) if rows else EMPTY
    )


def cells(*rows: Sequence[Any]) -> Array:
    """Return a cell array of `rows`: ``cells([a, b], [c, d])`` is ``{a, b; c, d}``."""
    return box_value(create_cell_literal([unbox_arguments(row) for row in rows]))


def numbers(text: str) -> Array:
    """Return the matrix written in `text`, one row on each line."""
    rows = text.strip().split("\n")
    return box_value(normalize_value(np.array(text.split(), float).reshape(len(rows), -1)))


def quoted(text: str) -> Array:
    """Return the string ``"text"``, as opposed to the char row ``'text'``."""
    return box_value(values.create_string_array([text]))


def colon(*limits: Any) -> Array:
    """Return the range ``first:last`` or ``first:step:last`` for the two or three `limits`."""
    return box_value(operators.colon(*map(unbox_value, limits)))


def _create_operator(
    fallback: Callable[..., Value], scalar_operator: Callable[..., Any]
) -> Callable[..., Any]:
    def operate(a: Any, b: Any) -> Any:
        if type(a) is not float:
            a = unbox_value(a)
        if type(b) is not float:
            b = b * 1.0 if type(b) is int else unbox_value(b)
        if type(a) is float is type(b):
            try:
                return scalar_operator(a, b)
            except ArithmeticError, ValueError:
                pass  # Python raises where MATLAB gives Inf, NaN or a complex number
        return box_unless_scalar(fallback(a, b))

    return operate


def _raise_scalar(base: float, exponent: float) -> float:
    """Return the scalar `base` raised to `exponent`.

    A square is computed as a product, as for arrays, because `math.pow` may round differently.
    """
    return base * base if exponent == 2 else math.pow(base, exponent)


def mrdivide(a: Any, b: Any) -> Any:
    """Return MATLAB's ``a / b``, where division by zero gives Inf or NaN."""
    try:
        return a / b
    except ZeroDivisionError:
        return operators.rdivide(float(a), float(b))
    except MatrixDivisionError:
        return box_unless_scalar(operators.mrdivide(unbox_value(a), unbox_value(b)))


times = create_elementwise(np.multiply, _create_operator(operators.times, operator.mul))
rdivide = create_elementwise(np.divide, _create_operator(operators.rdivide, operator.truediv))
ldivide = _create_operator(operators.ldivide, lambda a, b: b / a)
mldivide = _create_operator(operators.mldivide, lambda a, b: b / a)
_raise_elements = _create_operator(operators.power, _raise_scalar)
mpower = _create_operator(operators.mpower, _raise_scalar)
and_ = _create_operator(operators.and_, operators.and_)
or_ = _create_operator(operators.or_, operators.or_)


def power(base: Any, exponent: Any) -> Any:
    """Return the element-wise power ``base .^ exponent``."""
    if type(base) is Matrix and type(exponent) in (int, float) and exponent == 2:
        result = Matrix()
        result._value = np.square(base._value)
        return result
    return _raise_elements(base, exponent)


def not_(x: Any) -> Any:
    return not x if type(x) is bool else box_unless_scalar(operators.not_(unbox_value(x)))


def transpose(x: Any) -> Array:
    return box_value(operators.transpose(unbox_value(x)))


def ctranspose(x: Any) -> Array:
    return x.T if isinstance(x, Array) else box_value(operators.ctranspose(unbox_value(x)))


def truth(x: Any) -> bool:
    return x if type(x) is bool else values.is_true(unbox_value(x))


def either(a: Any, b: Callable[[], Any]) -> Any:
    """Evaluate ``a | b`` in a condition, where MATLAB skips `b` if `a` is a true scalar."""
    return True if get_shape(unbox_value(a)) == (1, 1) and a else or_(a, b())


def both(a: Any, b: Callable[[], Any]) -> Any:
    """Evaluate ``a & b`` in a condition, where MATLAB skips `b` if `a` is a false scalar."""
    return False if get_shape(unbox_value(a)) == (1, 1) and not a else and_(a, b())


def matches(subject: Any, case: Any) -> bool:
    """Return whether ``switch subject`` selects `case`."""
    value, label = unbox_value(subject), unbox_value(case)
    if not is_text(value) and math.prod(get_shape(value)) > 1 or is_cell(value):
        raise MatlabError(f"switch needs a scalar or text, not a {values.describe_value(value)}.")
    for option in get_elements(label) if is_cell(label) else [label]:
        if is_text(value) or is_text(option):
            if is_text(value) and is_text(option) and to_text(value) == to_text(option):
                return True
        elif values.is_true(operators.eq(value, option)):
            return True
    return False


def last(x: Any, position: int = 1, count: int = 1) -> float:
    """Return ``end`` of `x` for subscript number `position` (one-based) of `count` subscripts."""
    return float(
        get_extents(get_shape(unbox_value(x)) if is_set(x) else (0, 0), count)[position - 1]
    )


def into(x: Array) -> AssignmentTarget:
    """Return `x` as an assignment target that creates missing fields and elements."""
    return AssignmentTarget(x, [])


class field:
    """An accessor for dynamic field names: ``field(s)[name]`` is MATLAB's ``s.(name)``."""

    def __init__(self, owner: Array) -> None:
        self.owner = owner

    def _resolve_name(self, key: Any) -> str:
        name = unbox_value(key)
        if (
            type(name) is float
            and is_set(self.owner)
            and values.get_class(unbox_value(self.owner)) == "table"
        ):
            return (
                unbox_value(self.owner).index_parentheses([EMPTY, name]).names[0]
            )  # a variable, by its number
        return to_text(name, "A field name")

    def __getitem__(self, name: Any) -> Any:
        return self.owner._get_field(self._resolve_name(name))

    def __setitem__(self, name: Any, new: Any) -> None:
        self.owner._assign([(".", self._resolve_name(name))], unbox_value(new))


def echo_source(line: str) -> None:
    """Print the script `line` that is about to run, if ``echo on`` is active."""
    if get_session().echoes_source and get_session().allows_echo:
        print(line)


def answer(namespace: dict[str, Any], x: Any) -> Any:
    """Store `x`, the value of a statement, as ``ans`` in `namespace`."""
    for value in [] if x is None else unbox_arguments([x]):
        namespace["ans"] = box_value(value)
    return x


def invoke(x: Any) -> Any:
    """Evaluate ``x.name`` as a statement, which calls a method for no result."""
    return x(nargout=0) if type(x) is MethodCall else x


def existing(namespace: dict[str, Any], name: str) -> Array:
    """Return the variable `name` in `namespace`, or an unassigned variable if it is missing.

    The result is the target of an indexed assignment.
    """
    workspace = Workspace(namespace)
    if workspace.is_global(name):
        return get_global_variables()[name]
    return box_value(workspace[name]) if name in workspace else array()


def lookup(namespace: dict[str, Any], name: str, otherwise: Any = None) -> Any:
    """Return the variable `name` in `namespace`, or else `otherwise` or the function `name`."""
    workspace = Workspace(namespace)
    return box_value(workspace[name]) if name in workspace else otherwise or resolve(name)


def resolve(name: str) -> Any:
    """Return a function that looks `name` up when it is called."""

    def call_unboxed(*arguments: Value, nargout: int = 1) -> Value:
        function = find_overload(name, arguments) or get_session().find_user_function(name)
        if function is None:
            raise create_undefined_error(name)
        return function(*arguments, nargout=nargout)

    def call(*arguments: Any, nargout: int = 1) -> Any:
        if arguments and arguments[0] is QUALIFIER and (owner := find_qualifier(name)):
            return box_value(owner)
        return box_results(call_unboxed(*unbox_arguments(arguments), nargout=int(nargout)))

    vars(call)["handle"] = lambda: values.Handle(call_unboxed, name)
    return call


def global_(name: str) -> Array:
    """Return the global variable `name`. Replace its value with ``x[...] = value``."""
    return get_global_variables().setdefault(name, box_value(EMPTY))


def persistent(owner: Any, name: str) -> Array:
    """Return the variable `name`, which keeps its value between calls of `owner`."""
    return (
        get_session().state.setdefault("persistent", {}).setdefault((owner, name), box_value(EMPTY))
    )


def caught() -> Array:
    """Return the exception being handled, as ``catch`` receives it."""
    from .execution.loader import get_translations
    from .execution.tracebacks import find_source_locations, to_matlab_error

    error = to_matlab_error(sys.exception())
    get_message_state().last_error = str(error), error.identifier
    locations = [
        (file.name, file.get_line_number(offset))
        for file, offset in find_source_locations(sys.exception(), get_translations())
    ]
    return box_value(MException(error.identifier, str(error), locations[::-1] or [("", 0)]))


def start(namespace: dict[str, Any], release: str | None = None, strict: bool = False) -> None:
    """Initialize a ported script: disable Inf and NaN warnings, and search its directory.

    If `strict` is true, ``/`` between two arrays raises an error, because its semantics differ in
    NumPy.
    """
    from .execution.loader import register_ported_script

    releases.release(release)
    np.seterr(all="ignore")
    escape_unencodable_output()
    register_ported_script(namespace)
    get_session().rejects_matrix_division = strict


def show() -> None:
    """End a ported script: close its files, and open or save its figures."""
    from ..plots.support.display import show as show_figures

    get_session().cleanup.close()
    show_figures()


def stop() -> None:
    """Exit the script, as MATLAB's ``return`` does."""
    if get_session().depth == 0:
        show()
    raise Return


def with_arguments(main: Any, namespace: dict[str, Any], release: str | None = None) -> None:
    """Run `main`, the function of a ported file, with the command-line arguments."""
    from .execution.loader import parse_command_line_value

    start(namespace, release)
    echo(ans=main(*map(parse_command_line_value, sys.argv[1:]), nargout=0))
    show()
