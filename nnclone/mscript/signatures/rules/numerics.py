"""Type rules of polynomials, transforms, interpolation and solvers."""

from ...typesystem.bounds import ANY_SIZE, ONE, add_sizes, create_constant, shift_bounds
from ...typesystem.types import (
    DOUBLE,
    MATRIX_SHAPE,
    NULL,
    REAL_SCALAR,
    SCALAR_SHAPE,
    STRUCT,
    Shape,
    Type,
    is_plain,
    join_shapes,
)
from ..traits import Rule
from .arrays import Types
from .factories import (
    ANY_COLUMN,
    ANY_ROW,
    POSITIVE_SIZE,
    REAL_ARRAY,
    get_count,
    get_matrix_shape,
    is_vector,
    map_matrices,
    orient_like,
    return_types,
)


def infer_polyval(arguments: Types, _: int) -> Types:
    if len(arguments) != 2 or not all(map(is_plain, arguments)):
        return []
    return [Type(DOUBLE, arguments[1].shape, all(x.is_real for x in arguments))]


def infer_polyfit(arguments: Types, _: int) -> Types:
    if len(arguments) != 3 or not all(map(is_plain, arguments)):
        return []
    shape = (
        ONE,
        add_sizes(get_count(arguments[2]), ONE) if arguments[2].bounds.low >= 0 else ANY_SIZE,
    )
    return [Type(DOUBLE, shape, all(x.is_real for x in arguments)), Type(STRUCT, SCALAR_SHAPE)]


def infer_filter(arguments: Types, _: int) -> Types:
    if len(arguments) != 3 or not all(map(is_plain, arguments)):
        return []
    return [Type(DOUBLE, arguments[2].shape, all(x.is_real for x in arguments))]


def _get_conv_shape(a: Type, b: Type, part: Type | None = None) -> Shape:
    if part or a.shape_class != b.shape_class:
        return MATRIX_SHAPE
    length = shift_bounds(add_sizes(a.element_count, b.element_count), -1)
    return orient_like(a, length)


def _get_conv2_shape(a: Type, b: Type, part: Type | None = None) -> Shape:
    if part:
        return get_matrix_shape(a) if part.text == "same" else MATRIX_SHAPE
    sizes = map(add_sizes, get_matrix_shape(a), get_matrix_shape(b), strict=True)
    return tuple(shift_bounds(size, -1) for size in sizes)


def _get_transform_shape(x: Type, length: Type = NULL) -> Shape | None:
    if length.text is not None:
        return None
    if length == NULL:
        return x.shape
    rows, columns = get_matrix_shape(x)
    if not get_count(length).low:
        return MATRIX_SHAPE if not is_vector(x) else orient_like(x, ANY_SIZE)
    if not rows.contains(1):
        return get_count(length), columns
    return orient_like(x, get_count(length)) if is_vector(x) else MATRIX_SHAPE


def _get_interp1_shape(x: Type, y: Type, queries: Type, *_: Type) -> Shape | None:
    return queries.shape if is_vector(y) and queries.text is None else None


def _get_surface_shape(x: Type, y: Type, z: Type, u: Type, v: Type, *_: Type) -> Shape | None:
    """Return the result shape of ``interp2(x, y, z, u, v)``, whose queries may span a grid."""
    if v.text is not None or u.text is not None:
        return None
    is_grid = all(size.low > 1 for size in get_matrix_shape(u))
    return u.shape if is_grid or (u.is_scalar and v.is_scalar) else MATRIX_SHAPE


def _get_peaks_shapes(x: Type, y: Type | None = None) -> list[Shape]:
    if y:
        return [join_shapes(x.shape, y.shape) or MATRIX_SHAPE]
    return [(get_count(x),) * 2 if x.is_scalar else MATRIX_SHAPE] * 3


def infer_peaks(arguments: Types, result_count: int) -> Types:
    if not arguments:
        return [REAL_ARRAY.with_shape((create_constant(49),) * 2)] * 3
    return map_matrices(_get_peaks_shapes)(arguments, result_count)


def infer_integral(arguments: Types, _: int) -> Types:
    """Infer the result type of ``integral(f, a, b)``; an option could make it an array."""
    has_options = any("char" in x.classes or "string" in x.classes for x in arguments[3:])
    return [] if has_options else [Type(DOUBLE, SCALAR_SHAPE)]


def infer_minimum(arguments: Types, _: int) -> Types:
    """Infer the result types of ``fminsearch(f, x0)`` and other solvers that start at ``x0``."""
    starts = (x for x in arguments[1:2] if x.classes == DOUBLE and x.is_real)
    return [result for x in starts for result in (REAL_ARRAY.with_shape(x.shape), REAL_SCALAR)]


def infer_root(arguments: Types, result_count: int) -> Types:
    return infer_minimum(arguments, result_count)[:1]


def infer_trajectory(arguments: Types, result_count: int) -> Types:
    """Infer the result types of ``[t, y] = ode45(f, span, y0)``."""
    if result_count < 2 or len(arguments) < 3 or not is_plain(start := arguments[2]):
        return []
    states = Type(DOUBLE, (POSITIVE_SIZE, start.element_count), start.is_real)
    return [REAL_ARRAY.with_shape(ANY_COLUMN), states]


def infer_tfdata(arguments: Types, _: int) -> Types:
    is_vector_form = len(arguments) == 2 and arguments[1].text == "v"
    return [REAL_ARRAY.with_shape(ANY_ROW)] * 2 if is_vector_form else []


def return_optimum(shape: Shape) -> Rule:
    """Return the rule of a solver whose solution has `shape`."""
    return return_types(REAL_ARRAY.with_shape(shape), REAL_SCALAR)


infer_nchoosek = map_matrices(lambda n, k: SCALAR_SHAPE if n.is_scalar else MATRIX_SHAPE)
infer_roots = map_matrices(lambda p: (ANY_SIZE, ONE), may_be_complex=True)
infer_coefficients = map_matrices(lambda p, *_: ANY_ROW)
infer_conv = map_matrices(_get_conv_shape)
infer_conv2 = map_matrices(_get_conv2_shape)
infer_fft = map_matrices(_get_transform_shape, may_be_complex=True)
infer_fft2 = map_matrices(lambda x: x.shape, may_be_complex=True)
infer_dct = map_matrices(lambda x: x.shape)
infer_window = map_matrices(lambda length, *_: (get_count(length), ONE))
infer_interp1 = map_matrices(_get_interp1_shape)
infer_surface = map_matrices(_get_surface_shape)
infer_logspace = map_matrices(
    lambda a, b, count=None: (ONE, get_count(count) if count else create_constant(50))
)
infer_linprog = return_types(*[REAL_ARRAY.with_shape(MATRIX_SHAPE)] * 2, REAL_SCALAR)
