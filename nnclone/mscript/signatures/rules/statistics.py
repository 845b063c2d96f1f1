"""Type rules of covariances, random samples, histograms and clustering."""

from ...typesystem.bounds import ANY_SIZE, ONE, create_constant, join_bounds
from ...typesystem.types import (
    DOUBLE,
    MATRIX_SHAPE,
    NULL,
    SCALAR_SHAPE,
    Shape,
    Type,
)
from ..traits import Rule
from .arrays import Types, get_requested_shape
from .factories import (
    ANY_COLUMN,
    POSITIVE_SIZE,
    REAL_ARRAY,
    get_count,
    get_matrix_shape,
    is_vector,
    map_matrices,
    orient_like,
)
from .reductions import get_reduced_shape

_PAIR_SHAPE = (create_constant(2),) * 2


def _get_covariance_shape(x: Type, y: Type | None = None) -> Shape:
    rows, columns = get_matrix_shape(x)
    if y and y.text is None and not y.may_be_scalar:
        return _PAIR_SHAPE
    if y and not (y.is_scalar and not x.may_be_scalar):
        return MATRIX_SHAPE
    if is_vector(x):
        return SCALAR_SHAPE
    return (join_bounds(ONE, columns) if rows.contains(1) else columns,) * 2


def infer_cov(arguments: Types, result_count: int) -> Types:
    results = map_matrices(_get_covariance_shape)(arguments, result_count)
    return [x._replace(is_symmetric=x.is_real) for x in results]


def _get_hist_shapes(x: Type, bins: Type | None = None) -> list[Shape]:
    are_rows = is_vector(x) and (not bins or bins.shape_class in ("scalar", "row"))
    return [(ONE, ANY_SIZE) if are_rows else MATRIX_SHAPE] * 2


def _get_corr_shape(x: Type, y: Type | None = None, *_: Type) -> Shape:
    return get_matrix_shape(x)[1], get_matrix_shape(y if y and y.text is None else x)[1]


def _get_mvnrnd_shape(mean: Type, covariance: Type, count: Type | None = None) -> Shape:
    dimension = mean.element_count if count else get_matrix_shape(covariance)[1]
    return (get_count(count), dimension) if count and is_vector(mean) else MATRIX_SHAPE


def draw_from(element: Type, parameter_count: int) -> Rule:
    """Return the rule of a function like ``normrnd``, whose sizes follow its parameters."""

    def infer_sample(arguments: Types, _: int) -> Types:
        parameters, sizes = arguments[:parameter_count], arguments[parameter_count:]
        if not all(x.is_real and x.classes == DOUBLE for x in arguments):
            return []
        if all(x.is_scalar for x in parameters):
            return [element.with_shape(get_requested_shape(sizes))]
        is_matrix = not sizes and all(x.matrix_shape for x in parameters)
        return [element.with_shape(MATRIX_SHAPE if is_matrix else None)]

    return infer_sample


def infer_randint(arguments: Types, _: int) -> Types:
    """Infer the result type of ``randint(m, n, range)`` and ``randsrc(m, n, alphabet)``."""
    if not all(x.classes == DOUBLE and x.is_real for x in arguments):
        return []
    are_sizes = all(x.is_scalar for x in arguments[:2])
    return [REAL_ARRAY.with_shape(get_requested_shape(arguments[:2]) if are_sizes else None)]


def _get_randsample_shape(population: Type, count: Type, *_: Type) -> Shape:
    length = get_count(count)
    if population.is_scalar and population.bounds.low > 1:
        return length, ONE
    return orient_like(population, length)


def _get_kmeans_shapes(x: Type, count: Type, *_: Type) -> list[Shape]:
    rows, columns = get_matrix_shape(x)
    if rows.contains(1):
        return [MATRIX_SHAPE] * 4
    clusters = get_count(count)
    return [(rows, ONE), (clusters, columns), (clusters, ONE), (rows, clusters)]


def _get_pca_shapes(x: Type, *_: Type) -> list[Shape]:
    rows, columns = get_matrix_shape(x)
    return [(columns, ANY_SIZE), (rows, ANY_SIZE), (ANY_SIZE, ONE)]


def _get_zscore_shapes(x: Type, flag: Type = NULL, *dimension: Type) -> list[Shape] | None:
    if not all(option.is_scalar for option in dimension):
        return None
    reduced = get_reduced_shape(x, dimension) or MATRIX_SHAPE
    return [get_matrix_shape(x), reduced, reduced]


def _get_quantile_shape(x: Type, levels: Type) -> Shape:
    is_level = levels.is_scalar and levels.bounds.high <= 1  # a larger integer is a count
    return SCALAR_SHAPE if is_vector(x) and is_level else MATRIX_SHAPE


infer_corrcoef = map_matrices(_get_covariance_shape)
infer_corr = map_matrices(_get_corr_shape)
infer_mvnrnd = map_matrices(_get_mvnrnd_shape)
infer_mvnpdf = map_matrices(lambda x, *_: (POSITIVE_SIZE, ONE))
infer_randsample = map_matrices(_get_randsample_shape)
infer_kmeans = map_matrices(_get_kmeans_shapes)
infer_pca = map_matrices(_get_pca_shapes)
infer_zscore = map_matrices(_get_zscore_shapes)
infer_quantile = map_matrices(_get_quantile_shape)
infer_prctile = map_matrices(
    lambda x, levels: SCALAR_SHAPE if is_vector(x) and levels.is_scalar else MATRIX_SHAPE
)
infer_pdist = map_matrices(lambda x, *_: (ONE, ANY_SIZE))
infer_pdist2 = map_matrices(
    lambda x, y, metric=None: (get_matrix_shape(x)[0], get_matrix_shape(y)[0])
)
infer_regress = map_matrices(lambda y, x, *_: [(x.shape[1], ONE), *[MATRIX_SHAPE] * 4])
infer_smooth = map_matrices(lambda y, *_: (y.element_count, ONE))
infer_histcounts = map_matrices(lambda x, *_: [(ONE, POSITIVE_SIZE)] * 2)
infer_hist = map_matrices(_get_hist_shapes)
infer_accumarray = map_matrices(
    lambda subscripts, values: ANY_COLUMN if subscripts.shape_class == "column" else None
)
infer_histc = map_matrices(lambda x, edges: [MATRIX_SHAPE, x.shape])
