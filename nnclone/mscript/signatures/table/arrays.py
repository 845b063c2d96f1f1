"""The signatures of the builtins in `library.arrays`."""

from ...typesystem.bounds import ANY_SIZE, ZERO_OR_ONE
from ...typesystem.types import (
    MATRIX_SHAPE,
    create_count_type,
    create_number_type,
)
from ..rules import (
    arrays,
    data,
    factories,
    linear_algebra,
    numerics,
    rearranging,
    reductions,
)
from ..traits import Declarations, pure

DECLARATIONS: Declarations = {
    "arrays.construction": {
        "blkdiag": pure(linear_algebra.infer_blkdiag),
        "hankel toeplitz vander": pure(linear_algebra.infer_toeplitz),
        "hilb pascal magic": pure(linear_algebra.infer_square_matrix),
        "humps": pure(factories.map_elements()),
        "issparse spalloc sparse speye": pure(),
        "logspace": pure(numerics.infer_logspace),
        "peaks": pure(numerics.infer_peaks),
        "perms": pure(factories.infer_any_matrix),
        "diag": pure(arrays.infer_diag),
        "eye": pure(arrays.fill_with(create_count_type(ZERO_OR_ONE))),
        "linspace": pure(arrays.infer_linspace),
        "ones": pure(arrays.fill_with(create_number_type(1))),
        "zeros": pure(arrays.fill_with(create_number_type(0))),
        "meshgrid": pure(data.infer_grid(is_transposed=True)),
        "ndgrid": pure(data.infer_grid(is_transposed=False)),
        "full": pure(data.infer_same_array),
        "kron": pure(linear_algebra.infer_kron),
        "tril triu": pure(linear_algebra.infer_triangle),
    },
    "arrays.reductions": {
        "all any": pure(reductions.infer_any, unboxed=True),
        "bounds": pure(),
        "cummax cummin": pure(factories.infer_same_shape),
        "cumtrapz": pure(factories.map_matrices(lambda x, y=None: MATRIX_SHAPE)),
        "gradient": pure(factories.infer_any_matrix),
        "trapz": pure(reductions.infer_trapz),
        "cumprod cumsum": pure(reductions.infer_cumulative),
        "diff": pure(reductions.infer_diff),
        "max": pure(reductions.choose_extremum(max), unboxed=True),
        "min": pure(reductions.choose_extremum(min), unboxed=True),
        "nnz": pure(create_count_type(ANY_SIZE)),
        "prod": pure(reductions.infer_prod),
        "sum": pure(reductions.infer_sum, unboxed=True),
    },
    "arrays.reshaping": {
        "vec2mat": pure(factories.infer_any_matrix),
        "flip fliplr flipud flipdim": pure(arrays.infer_rearranged),
        "ind2sub": pure(rearranging.infer_ind2sub),
        "ipermute padarray shiftdim": pure(),
        "permute": pure(rearranging.infer_permute),
        "repelem": pure(rearranging.infer_selected),
        "squeeze": pure(rearranging.infer_squeeze),
        "repmat": pure(arrays.infer_repmat),
        "reshape": pure(arrays.infer_reshape),
        "sub2ind": pure(data.infer_sub2ind),
        "rot90": pure(rearranging.infer_rot90),
        "circshift": pure(arrays.infer_circshift),
    },
    "arrays.sets": {
        "setxor intersect setdiff union": pure(rearranging.infer_set_operation),
        "unique": pure(data.infer_unique),
        "ismember": pure(data.infer_ismember),
    },
    "arrays.sorting": {
        "find": pure(arrays.infer_find),
        "issorted": pure(),
        "maxk mink": pure(rearranging.infer_selected),
        "nonzeros": pure(rearranging.infer_nonzeros),
        "sort": pure(arrays.infer_sort),
        "sortrows": pure(rearranging.infer_sortrows),
    },
}
