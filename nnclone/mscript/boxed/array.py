"""`Array`: the boxed value of a variable in literal Python code, with MATLAB's operators.

`box_value` selects the subclass. Subclasses have equal semantics and different fast paths.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from sys import getrefcount
from typing import Any

import numpy as np
from numpy import ndarray

from ..errors import MatlabError
from ..semantics import operators
from ..semantics.assignment import DELETION_SENTINEL, UNSET, assign_path
from ..semantics.classes import Instance
from ..semantics.copy_on_write import UNIQUE_REFCOUNT, append_element, owns_memory
from ..semantics.indexing import (
    get_contents,
    get_field_values,
    index_object,
    materialize_subscript,
    select,
)
from ..semantics.registry import get_builtin, select_results
from ..semantics.session import get_session
from ..semantics.values import (
    DOUBLE,
    EMPTY,
    MAX_ELEMENTS,
    Handle,
    MatlabObject,
    Step,
    Value,
    get_shape,
    guard_deallocation,
    is_true,
    to_scalar,
)
from .boxes import (
    INDEX_CACHE,
    Box,
    CommaSeparatedList,
    End,
    end,
    is_colon,
    resolve_arguments,
    resolve_bound,
    resolve_subscripts,
    to_field_name,
    unbox_arguments,
    unbox_value,
)
from .numpy_protocol import MatrixDivisionError, add_attribute_hints, apply_ufunc, reject_operator

Method = Callable[[Any, Any], Any]
_to_operand = np.array  # a ufunc takes a 0-D array more quickly than a Python number
_GROWTH_MARKER = object()  # marks a vector whose last change was to gain an element
_set_value = vars(Box)["_value"].__set__
_get_value = vars(Box)["_value"].__get__
_set_pending = vars(Box)["_pending"].__set__


def _is_matrix(x: Value) -> bool:
    return type(x) is ndarray and x.dtype is DOUBLE and x.ndim == 2 and x.size > 1


def box_value(value: Value) -> Array:
    box: Array
    if type(value) is ndarray and value.dtype is DOUBLE and value.ndim == 2 and value.size > 1:
        box = Matrix()
        box._value = value
    elif type(value) is float:
        box = Scalar()
        box._value = value
    else:
        box = GeneralArray()
        _set_value(box, value)
    return box


def box_unless_scalar(value: Value) -> Any:
    """Box `value`, unless it is a real scalar, which stays a Python float or bool."""
    return value if type(value) is float or type(value) is bool else box_value(value)


def copy_arguments(arguments: Iterable[Any]) -> list[Any]:
    """Return a copy of the boxed `arguments` for a user function, with a new box for each."""
    copies: list[Any] = []
    for x in arguments:
        if type(x) is Matrix:
            box = Matrix()
            box._value = x._value
            copies.append(box)
        elif type(x) is float:
            copies.append(x)
        elif isinstance(x, Box):
            copies.append(box_unless_scalar(x._value))
        else:
            copies += map(box_unless_scalar, unbox_arguments((x,)))
    return copies


def box_results(results: Any) -> Any:
    """Box the `results` of a call, which are None, one value or a tuple."""
    if type(results) is tuple:
        return tuple(map(box_value, results))
    return None if results is None else box_value(results)


def create_unset(reason: str) -> Array:
    """Return an unassigned variable: reading it raises `reason`, and assignment creates it."""
    box = GeneralArray()
    _set_pending(box, reason)
    return box


def is_set(x: Any) -> bool:
    try:
        return type(x) is not GeneralArray or _get_value(x) is not None
    except AttributeError:
        return False


def assign_steps(new: Value, variable: Array, steps: Sequence[Step]) -> None:
    """Perform ``variable<steps> = new``, where `steps` has resolved subscripts."""
    try:
        is_unshared = getrefcount(_get_value(variable)) == UNIQUE_REFCOUNT
    except AttributeError:  # the variable is unset
        variable._replace_value(assign_path(UNSET, steps, new))
        return
    value = _get_value(variable)
    if (result := assign_path(value, steps, new, is_unshared)) is not value:
        variable._replace_value(result)


def _create_operator(operate: operators.Operator) -> Method:
    return lambda self, other: box_unless_scalar(operate(self._value, unbox_value(other)))


def _create_operator_pair(operate: operators.Operator) -> tuple[Method, Method]:
    return _create_operator(operate), lambda self, other: box_unless_scalar(
        operate(unbox_value(other), self._value)
    )


def _divide(a: Value, b: Value) -> Value:
    are_arrays = math.prod(get_shape(b)) > 1 and math.prod(get_shape(a)) > 1
    if are_arrays and get_session().rejects_matrix_division:
        raise MatrixDivisionError
    return operators.mrdivide(a, b)


class Array(Box):
    """A MATLAB value of any class.

    ``x[i, j]`` counts from 1, ``x[2:end]`` includes both ends, ``c.at[i]`` is ``c{i}``, and ``*``
    is the matrix product. ``numpy.asarray(x)`` gives the numbers.
    """

    __slots__ = ()
    _conversion_hint = " Convert a script's value with nnclone.mscript.runtime.to_python(x)."
    __array_ufunc__ = apply_ufunc
    __pow__ = __rpow__ = __matmul__ = __rmatmul__ = reject_operator

    __add__, __radd__ = _create_operator_pair(operators.plus)
    __sub__, __rsub__ = _create_operator_pair(operators.minus)
    __mul__, __rmul__ = _create_operator_pair(operators.mtimes)
    __truediv__, __rtruediv__ = _create_operator_pair(_divide)
    __and__, __rand__ = _create_operator_pair(operators.and_)
    __or__, __ror__ = _create_operator_pair(operators.or_)
    __eq__, __ne__ = _create_operator(operators.eq), _create_operator(operators.ne)
    __lt__, __le__ = _create_operator(operators.lt), _create_operator(operators.le)
    __gt__, __ge__ = _create_operator(operators.gt), _create_operator(operators.ge)

    def __neg__(self) -> Any:
        return box_unless_scalar(operators.uminus(self._value))

    def __pos__(self) -> Any:
        return box_unless_scalar(operators.uplus(self._value))

    def __bool__(self) -> bool:
        return is_true(self._value)

    def __float__(self) -> float:
        return to_scalar(self._value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self._value, dtype, ndmin=2)

    def __iter__(self) -> Iterator[Any]:
        """Iterate over the columns, as ``for`` does."""
        value, shape = self._value, get_shape(self._value)
        if type(self) is Matrix and len(value) == 1:
            return iter(value[0].tolist())
        count = math.prod(shape[1:]) if shape[0] else 0
        if isinstance(value, MatlabObject) and count > 1:
            return (self[:, k + 1.0] for k in range(count))
        return (box_unless_scalar(select(value, (":", k + 1.0))) for k in range(count))

    def __repr__(self) -> str:
        from ..semantics.display import format_value

        return format_value(self._value).rstrip("\n") if is_set(self) else "(not set)"

    def __reduce__(self) -> tuple[Any, ...]:
        return box_value, (self._value,)

    @property
    def T(self) -> Array:
        return box_value(operators.ctranspose(self._value))

    @property
    def at(self) -> BraceIndexer:
        return BraceIndexer(self)

    def __getitem__(self, key: Any) -> Any:
        value = self._value
        if not isinstance(value, MatlabObject):
            subscripts = resolve_subscripts(key, lambda: get_shape(value))
            return box_unless_scalar(select(value, subscripts))
        if isinstance(key, Box):
            arguments = [key._value]
        else:
            subscripts = resolve_subscripts(key, lambda: get_shape(value))
            arguments = list(map(materialize_subscript, subscripts))
        return box_value(select_results(index_object(value, arguments, 1), 1, value.class_name))

    def __call__(self, *arguments: Any, nargout: int = 1, workspace: Any = None) -> Any:
        """Call or subscript the value with `arguments`.

        `nargout` and `workspace` are accepted because ``load`` can shadow a function.
        """
        value, nargout = self._value, int(nargout)
        if not isinstance(value, MatlabObject):
            return box_results(
                select_results(select(value, unbox_arguments(arguments)), nargout, "An array")
            )
        name = value.text if isinstance(value, Handle) else value.class_name
        return box_results(
            select_results(index_object(value, unbox_arguments(arguments), nargout), nargout, name)
        )

    def __setitem__(self, key: Any, new: Any) -> None:
        if key is ...:
            self._replace_value(unbox_value(new))
        else:
            self._assign([("()", key)], unbox_value(new))

    def __delitem__(self, key: Any) -> None:
        self._assign([("()", key)], DELETION_SENTINEL)

    def _get_field(self, name: str) -> Any:
        value = self._value
        if type(value) is dict and name in value and type(self) is GeneralArray:
            return box_value(value[name])
        if isinstance(value, MatlabObject):
            if (
                type(value) is Instance
                and name in value.user_class.readable_properties
                and not value.is_deleted
            ):
                return box_value(value.properties[name])
            if name in value.method_names:
                return MethodCall(name, partial(get_builtin(name), value), value.shape)
            if method := value.bind_method(name):
                return MethodCall(name, method, value.shape)
        return self._box_part(get_field_values(value, name), (".", name))

    def _box_part(self, values: list[Value], step: Step) -> Any:
        if len(values) != 1:
            return CommaSeparatedList(values)
        is_property = type(self) is Property or isinstance(self._value, MatlabObject)
        return Property(values[0], self, step) if is_property else box_value(values[0])

    def _replace_value(self, value: Value) -> None:
        _set_value(self, value)
        _set_pending(self, None)
        kind = Matrix if _is_matrix(value) else Scalar if type(value) is float else GeneralArray
        if kind is not type(self):
            object.__setattr__(self, "__class__", kind)

    def _assign(self, path: list[Step], new: Value) -> None:
        steps = path if len(path) == 1 and path[0][0] == "." else self._resolve_path(path)
        assign_steps(new, self, steps)

    def _resolve_path(self, path: list[Step]) -> list[Step]:
        steps: list[Step] = []
        for kind, key in path:
            if kind != ".":
                key = resolve_subscripts(key, lambda: get_shape(self._follow_path(steps)))
            steps.append((kind, key))
        return steps

    def _follow_path(self, steps: Sequence[Step]) -> Value:
        """Return the value at `steps`, or ``[]`` if it does not exist yet."""
        try:
            value = self._value
            for kind, key in steps:
                if kind == "()":
                    value = select(value, key)
                else:
                    (value,) = (
                        get_field_values(value, key) if kind == "." else get_contents(value, key)
                    )
        except ValueError:
            return EMPTY
        return value


class GeneralArray(Array):
    """An `Array` that may have fields, which makes all of its attribute reads slower."""

    __slots__ = ()

    def __getattr__(self, attribute: str) -> Any:
        if attribute[0] == "_":
            if attribute == "_value":
                raise MatlabError(self._pending, "MATLAB:UndefinedFunction")
            raise AttributeError(attribute)
        return self._get_field(to_field_name(attribute))

    def __setattr__(self, attribute: str, new: Any) -> None:
        self._assign([(".", to_field_name(attribute))], unbox_value(new))


def create_elementwise(ufunc: np.ufunc, fallback: Method, pairs: bool = True) -> Method:
    """Return `fallback` with a fast path that applies `ufunc` to a `Matrix` and a scalar.

    If `pairs` is true, the fast path also handles two matrices of equal shape.
    """

    def operate(a: Any, b: Any) -> Any:
        if type(a) is Matrix:
            if type(b) is Matrix:
                if not pairs or a._value.shape != b._value.shape:
                    return fallback(a, b)
                value = ufunc(a._value, b._value)
            elif type(b) is float or type(b) is int:
                value = ufunc(a._value, _to_operand(b * 1.0))
            elif type(b) is Scalar:
                value = ufunc(a._value, _to_operand(b._value))
            else:
                return fallback(a, b)
        elif pairs and type(b) is Matrix and (type(a) is float or type(a) is int):
            value = ufunc(_to_operand(a * 1.0), b._value)
        else:
            return fallback(a, b)
        result = Matrix()
        result._value = value
        return result

    return operate


def _create_reflected(ufunc: np.ufunc, fallback: Method) -> Method:
    def operate(self: Matrix, other: Any) -> Any:
        if type(other) is not float and type(other) is not int:
            return fallback(self, other)
        result = Matrix()
        result._value = ufunc(_to_operand(other * 1.0), self._value)
        return result

    return operate


class Scalar(Array):
    """One real double, which avoids the slow attribute look-up of `GeneralArray`."""

    __slots__ = ()


class Matrix(Array):
    """A 2-D array of two or more real doubles."""

    __slots__ = ()

    __add__ = create_elementwise(np.add, Array.__add__)
    __sub__ = create_elementwise(np.subtract, Array.__sub__)
    __truediv__ = create_elementwise(np.divide, Array.__truediv__, pairs=False)
    __radd__ = _create_reflected(np.add, Array.__radd__)
    __rsub__ = _create_reflected(np.subtract, Array.__rsub__)

    def __mul__(self, other: Any) -> Any:
        if type(other) is not Matrix:
            number = type(other) is float or type(other) is int
            return self.__rmul__(other) if number else super().__mul__(other)
        a, b = self._value, other._value
        (rows, inner), (depth, columns) = a.shape, b.shape
        if inner == depth and rows == 1 == columns:
            return a.dot(b).item()
        if inner != depth or not 1 < rows * columns <= MAX_ELEMENTS:
            return super().__mul__(other)
        result = Matrix()
        result._value = a.dot(b)
        return result

    def __rmul__(self, other: Any) -> Any:
        if type(other) is not float and type(other) is not int:
            return super().__rmul__(other)
        result = Matrix()
        result._value = self._value * _to_operand(other * 1.0)
        return result

    def __neg__(self) -> Any:
        result = Matrix()
        result._value = -self._value
        return result

    @property
    def T(self) -> Array:
        result = Matrix()
        result._value = self._value.T
        return result

    def __getitem__(self, key: Any) -> Any:
        x = self._value
        try:
            if type(key) is tuple:
                row, column = key
                if type(row) is slice:
                    if is_colon(row) and len(x) > 1:
                        return box_value(x[:, INDEX_CACHE[column], None].copy())
                elif type(column) is not slice:
                    return x.item(INDEX_CACHE[row], INDEX_CACHE[column])
                elif is_colon(column) and x.shape[1] > 1:
                    result = Matrix()
                    result._value = x[None, INDEX_CACHE[row]].copy()
                    return result
            elif type(key) is slice:
                first, last, size = key.start, key.stop, x.size
                if first is None and is_colon(key):
                    return box_value(x.reshape((size, 1), order="F"))
                if type(first) is not float and type(first) is not int:
                    first = resolve_bound(first, size)
                if type(last) is not float and type(last) is not int:
                    last = size if last is end else resolve_bound(last, size)
                start, stop = INDEX_CACHE[first], INDEX_CACHE[last] + 1
                if key.step is None and start < stop <= size and 1 in x.shape:
                    if stop - start == 1:
                        return x.item(start)
                    result = Matrix()
                    result._value = (x[:, start:stop] if len(x) == 1 else x[start:stop]).copy()
                    return result
            elif type(key) is float or type(key) is int:
                return x.item(0, INDEX_CACHE[key]) if len(x) == 1 else x.item(INDEX_CACHE[key], 0)
            elif type(key) is End:
                return x.T.item(INDEX_CACHE[resolve_bound(key, x.size)])
        except LookupError, ValueError, TypeError:
            pass  # the general path finds the element, or raises the error
        return super().__getitem__(key)

    def _store_line(self, key: tuple[Any, ...], line: Value) -> bool:
        """Write `line` in place to the row or column at `key`. Return False if not possible."""
        if getrefcount(self._value) != UNIQUE_REFCOUNT or not owns_memory(self._value):
            return False
        try:
            row, column = key
            if type(column) is not slice and is_colon(row):
                target = self._value[:, INDEX_CACHE[column], None]
            elif type(row) is not slice and is_colon(column):
                target = self._value[None, INDEX_CACHE[row]]
            else:
                return False
        except LookupError, ValueError, TypeError:
            return False
        if fits := target.shape == line.shape:
            target[...] = line
        return fits

    def __setitem__(self, key: Any, new: Any) -> None:
        if type(new) is Scalar:
            new = new._value
        if (type(new) is float or type(new) is int) and getrefcount(self._value) == UNIQUE_REFCOUNT:
            x = self._value
            try:
                if x.base is None or owns_memory(x):
                    if type(key) is tuple:
                        row, column = key
                        x[INDEX_CACHE[row], INDEX_CACHE[column]] = new
                        return
                    k = INDEX_CACHE[x.size + key.offset if type(key) is End else key]
                    if k == x.size and 1 in x.shape:
                        self._value = append_element(
                            x, new, getattr(self, "_pending", None) is _GROWTH_MARKER
                        )
                        self._pending = _GROWTH_MARKER
                    else:
                        x[(0, k) if len(x) == 1 else (k, 0)] = new
                    return
            except LookupError, ValueError, TypeError:
                pass  # the general path grows the array, or raises the error
            del x  # or it would count as shared
        elif type(new) is Matrix and type(key) is tuple and self._store_line(key, new._value):
            return
        super().__setitem__(key, new)


class Property(GeneralArray):
    """A property of an object, which forwards ``net.trainParam.epochs = 100`` to its owner."""

    __slots__ = ()

    def __init__(self, value: Value, owner: Array, step: Step) -> None:
        _set_value(self, value)
        _set_pending(self, (owner, step))

    def _assign(self, path: list[Step], new: Value) -> None:
        owner, step = self._pending
        owner._assign([step, *path], new)


class MethodCall(GeneralArray):
    """A bound method, ``x.name``.

    Subscripts are passed as arguments; any other use calls the method without arguments.
    """

    __slots__ = ()

    def __init__(self, name: str, method: Callable[..., Value], shape: tuple[int, ...]) -> None:
        _set_pending(self, (name, method, shape))

    @property
    def _value(self) -> Value:  # type: ignore[override]
        self._replace_value(unbox_value(self()))
        return self._value

    def __call__(self, *arguments: Any, nargout: int = 1, workspace: Any = None) -> Any:
        name, method, _ = self._pending
        results = method(*unbox_arguments(arguments), nargout=int(nargout))
        return box_results(select_results(results, int(nargout), name))

    def __getitem__(self, key: Any) -> Any:
        name, method, shape = self._pending
        return box_results(
            select_results(method(*resolve_arguments(key, shape), nargout=1), 1, name)
        )

    def _assign(self, path: list[Step], new: Value) -> None:
        raise MatlabError(f"{self._pending[0]} is a method, so it cannot be assigned to.")


def _locate_cell_item(x: Value, key: Any) -> tuple[int, int] | None:
    """Return the NumPy index of ``x{key}``, if `x` is a cell vector that has that item."""
    is_vector = type(x) is ndarray and x.dtype.kind == "O" and x.ndim == 2 and 1 in x.shape
    is_number = type(key) is float or type(key) is int
    if not (is_vector and is_number and 1 <= key <= x.size) or key % 1:
        return None
    return (0, int(key) - 1) if len(x) == 1 else (int(key) - 1, 0)


class BraceIndexer:
    """The indexer that implements ``c.at[i]``, which is MATLAB's ``c{i}``."""

    def __init__(self, owner: Array) -> None:
        self.owner = owner

    def __getitem__(self, key: Any) -> Any:
        value = self.owner._value
        if type(self.owner) is GeneralArray and (index := _locate_cell_item(value, key)):
            return box_value(value[index])
        values = get_contents(value, resolve_subscripts(key, lambda: get_shape(value)))
        return self.owner._box_part(values, ("{}", key))

    def __setitem__(self, key: Any, new: Any) -> None:
        owner, new = self.owner, unbox_value(new)
        if (
            type(owner) is GeneralArray
            and is_set(owner)
            and getrefcount(owner._value) == UNIQUE_REFCOUNT
            and (index := _locate_cell_item(owner._value, key))
            and owns_memory(owner._value)
        ):
            owner._value[index] = guard_deallocation(new)
        else:
            owner._assign([("{}", key)], new)


add_attribute_hints(Matrix)
add_attribute_hints(Scalar)
