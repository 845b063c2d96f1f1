"""The signatures of the builtins in `library.math`."""

from ...typesystem.bounds import ANY_SIZE, NON_NEGATIVE, ZERO_OR_ONE
from ...typesystem.types import (
    DOUBLE,
    LOGICAL,
    LOGICAL_ARRAY,
    REAL_SCALAR,
    SCALAR_SHAPE,
    Type,
    create_count_type,
)
from ..rules import (
    arrays,
    elementwise,
    factories,
    linear_algebra,
    numerics,
    text,
)
from ..traits import Declarations, Effect, impure, pure

_SOLVER_EFFECTS = Effect.EXTERNAL | Effect.CALLS_FUNCTIONS
DECLARATIONS: Declarations = {
    "math.bits": {
        "base2dec bin2dec hex2dec": pure(text.infer_parsed_digits),
        "bi2de de2bi": pure(factories.infer_any_matrix),
        "bitcmp bitset intmax intmin native2unicode swapbytes typecast unicode2native": pure(),
        "bitget": pure(factories.map_elements(Type(DOUBLE | LOGICAL, None, True, True))),
        "dec2base dec2bin dec2hex": pure(text.infer_digits),
        "flintmax realmax realmin": pure(factories.return_for_doubles(REAL_SCALAR)),
        "bitand bitor bitshift bitxor": pure(
            factories.map_elements(Type(DOUBLE | LOGICAL, None, True, True)), unboxed=True
        ),
    },
    "math.elementary": {
        "abs": pure(elementwise.infer_abs, unboxed=True),
        "acos asin": pure(elementwise.map_onto(domain=elementwise.SIGNED_UNIT), unboxed=True),
        "acosd asind atanh": pure(elementwise.map_onto(domain=elementwise.SIGNED_UNIT)),
        "acosh acoth acsc acscd asec asecd asech complex": pure(
            factories.map_elements(Type(DOUBLE))
        ),
        "acot acotd acsch atan2d cotd coth cscd csch nextpow2 nthroot pow2 reallog "
        "realsqrt roundn secd": pure(factories.map_elements()),
        "allfinite cart2sph clip idivide sph2cart": pure(),
        "cart2pol pol2cart": pure(
            factories.map_elements(factories.REAL_ARRAY, factories.REAL_ARRAY, max_count=2)
        ),
        "conj": pure(elementwise.infer_conj),
        "xor": pure(factories.map_elements(LOGICAL_ARRAY)),
        "angle imag real": pure(elementwise.infer_real_part),
        "asinh atand deg2rad expm1 rad2deg": pure(elementwise.map_onto()),
        "atan sinh": pure(elementwise.map_onto(), unboxed=True),
        "atan2 hypot": pure(elementwise.infer_real_pair, unboxed=True),
        "ceil": pure(elementwise.infer_ceil, unboxed=True),
        "cos sin": pure(
            elementwise.map_onto(elementwise.SIGNED_UNIT, is_periodic=True), unboxed=True
        ),
        "cosd cospi sinc sind sinpi": pure(
            elementwise.map_onto(elementwise.SIGNED_UNIT, is_periodic=True)
        ),
        "cosh exp": pure(elementwise.map_onto(NON_NEGATIVE), unboxed=True),
        "cot csc sec tand": pure(elementwise.map_onto(is_periodic=True)),
        "eps": pure(elementwise.infer_eps),
        "fix": pure(elementwise.infer_fix, unboxed=True),
        "floor": pure(elementwise.infer_floor, unboxed=True),
        "isfinite": pure(elementwise.infer_element_test),
        "isinf isnan": pure(elementwise.infer_element_test, unboxed=True),
        "log log10 log2": pure(elementwise.infer_log, unboxed=True),
        "log1p": pure(elementwise.map_onto(domain=NON_NEGATIVE)),
        "mod": pure(elementwise.infer_mod, unboxed=True),
        "rem": pure(elementwise.infer_rem, unboxed=True),
        "round": pure(elementwise.infer_round, unboxed=True),
        "sech": pure(elementwise.map_onto(ZERO_OR_ONE)),
        "sign": pure(elementwise.infer_sign, unboxed=True),
        "sqrt": pure(elementwise.infer_sqrt, unboxed=True),
        "tan": pure(elementwise.map_onto(is_periodic=True), unboxed=True),
        "tanh": pure(elementwise.map_onto(elementwise.SIGNED_UNIT), unboxed=True),
    },
    "math.geometry": {
        "convhull delaunay dsearchn griddedInterpolant interp3 interpn "
        "scatteredInterpolant TriScatteredInterp": pure(),
    },
    "math.interpolation": {
        "griddata interp2": pure(numerics.infer_surface),
        "interp1 makima pchip spline": pure(numerics.infer_interp1),
        "mkpp ppval": pure(),
    },
    "math.linear_algebra": {
        "chol": pure(linear_algebra.infer_chol),
        "cond rcond": pure(linear_algebra.infer_norm),
        "cross": pure(linear_algebra.infer_cross),
        "eig": pure(linear_algebra.infer_eig),
        "eigs isdiag ishermitian issymmetric istril istriu lsqnonneg": pure(),
        "expm rref": pure(factories.infer_same_shape),
        "linsolve lsqminnorm": pure(linear_algebra.infer_solution),
        "logm sqrtm": pure(linear_algebra.infer_matrix_root),
        "lu": pure(linear_algebra.infer_lu),
        "null": pure(linear_algebra.infer_null),
        "orth": pure(linear_algebra.infer_orth),
        "qr": pure(linear_algebra.infer_qr),
        "svd": pure(linear_algebra.infer_svd),
        "vecnorm": pure(factories.infer_any_matrix),
        "det trace": pure(linear_algebra.infer_determinant),
        "dot": pure(linear_algebra.infer_dot, unboxed=True),
        "inv pinv": pure(linear_algebra.infer_inverse),
        "norm": pure(linear_algebra.infer_norm, unboxed=True),
        "rank": pure(create_count_type(ANY_SIZE)),
    },
    "math.matrices": {
        "compan del2": pure(factories.infer_any_matrix),
        "condest hess lscov pagemtimes pagetranspose schur spdiags spones subspace svds": pure(),
        "hadamard invhilb wilkinson": pure(linear_algebra.infer_square_matrix),
        "normest": pure(linear_algebra.infer_norm),
    },
    "math.polynomials": {
        "deconv": pure(factories.infer_any_matrix),
        "inpolygon poly polyarea polyvalm": pure(),
        "polyder polyint": pure(numerics.infer_coefficients),
        "roots": pure(numerics.infer_roots),
        "polyval": pure(numerics.infer_polyval),
        "polyfit": pure(numerics.infer_polyfit),
    },
    "math.signal_processing": {
        "autocorr butter cheby1 convn db freqz fftn findpeaks fir1 ifftn xcorr2": pure(),
        "blackman hamming hann hanning": pure(numerics.infer_window),
        "conv": pure(numerics.infer_conv),
        "conv2": pure(numerics.infer_conv2),
        "dct dct2 idct idct2": pure(numerics.infer_dct),
        "downsample filter2 filtfilt lagmatrix xcorr": pure(factories.infer_any_matrix),
        "fft ifft": pure(numerics.infer_fft),
        "fft2 ifft2": pure(numerics.infer_fft2),
        "fftshift ifftshift": pure(arrays.infer_rearranged),
        "medfilt1 unwrap": pure(factories.infer_same_shape),
        "sawtooth square": pure(factories.map_elements()),
        "filter": pure(numerics.infer_filter),
    },
    "math.differential_equations": {
        "ode113 ode15s ode23 ode23s ode45": impure(numerics.infer_trajectory, _SOLVER_EFFECTS),
        "odeset": pure(),
    },
    "math.least_squares": {
        "fsolve lsqcurvefit lsqnonlin": impure(numerics.infer_root, _SOLVER_EFFECTS),
    },
    "math.minimization": {
        "fminbnd fzero": impure(numerics.return_optimum(SCALAR_SHAPE), _SOLVER_EFFECTS),
        "fmincon fminsearch fminunc": impure(numerics.infer_minimum, _SOLVER_EFFECTS),
        "linprog": pure(numerics.infer_linprog),
        "optimset": pure(),
        "optimoptions": impure(),
    },
    "math.quadrature": {
        "dblquad integral integral2 quad quad2d quadgk quadl": impure(
            numerics.infer_integral, _SOLVER_EFFECTS
        ),
    },
    "math.special_functions": {
        "besseli besselj besselk bessely": pure(factories.map_elements(Type(DOUBLE))),
        "beta betaln erf erfc erfcinv erfcx erfinv gamma gammaln heaviside": pure(
            factories.map_elements()
        ),
        "betainc ellipke expint gammainc psi": pure(),
        "nchoosek": pure(numerics.infer_nchoosek),
        "combnk factor primes": pure(factories.infer_any_matrix),
        "factorial gcd lcm": pure(factories.map_elements(Type(DOUBLE, None, True, True))),
        "isprime": pure(factories.map_elements(LOGICAL_ARRAY)),
    },
}
