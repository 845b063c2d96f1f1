"""Filters, convolution and Fourier transforms."""

from collections.abc import Callable

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    match_keyword,
    orient_like,
    pad_dimensions,
    parse_axis,
    parse_named_options,
    resolve_axis,
    split_at_text,
    split_flags,
    to_column,
    to_float_array,
    to_integer_list,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    DOUBLE,
    AnyArray,
    Value,
    as_array,
    drop_zero_imaginary,
    to_doubles,
    to_integer,
    to_scalar,
    validate_shape,
)

CONVOLUTION_SHAPES = ("full", "same", "valid")
MAX_PRODUCT_EXTENT = 64  # of a matrix that `conv2` expands to Toeplitz form

WINDOW_SAMPLINGS = ("symmetric", "periodic")


def _crop_convolution(convolution: AnyArray, kernel_shape: tuple[int, ...], shape: str) -> AnyArray:
    margins = {
        "full": lambda n: (0, 0),
        "same": lambda n: (n // 2, (n - 1) // 2),
        "valid": lambda n: (n - 1, n - 1),
    }
    axis_margins = zip(map(margins[shape], kernel_shape), convolution.shape, strict=True)
    return drop_zero_imaginary(
        convolution[tuple(slice(a, max(length - b, 0)) for (a, b), length in axis_margins)]
    )


@builtin
def conv(a: Value, b: Value, shape: Value = "full") -> Value:
    a, b, shape = (
        to_float_array(a),
        to_float_array(b),
        match_keyword("conv", shape, CONVOLUTION_SHAPES),
    )
    if not (is_vector(a) and is_vector(b)):
        raise ValueError("conv takes two vectors; conv2 takes matrices.")
    result = _crop_convolution(np.convolve(flatten_array(a), flatten_array(b)), (b.size,), shape)
    return orient_like(result, a if shape != "full" or a.size > b.size else b)


def _convolve_matrices(a: AnyArray, b: AnyArray) -> AnyArray:
    """Return the full convolution of `a` and `b`.

    Small real matrices use a single matrix product, which is much faster.
    """
    if not (
        a.dtype is DOUBLE is b.dtype
        and a.ndim == 2 == b.ndim
        and max(*a.shape, *b.shape) <= MAX_PRODUCT_EXTENT
        and min(a.size, b.size) > 0
        and np.isfinite(a.sum() + b.sum())  # the zero padding would spread NaN
    ):
        from scipy.signal import convolve2d

        return convolve2d(a, b)
    a, b = (a, b) if a.size >= b.size else (b, a)
    (row_count, column_count), (kernel_row_count, kernel_column_count) = a.shape, b.shape
    width = column_count + kernel_column_count - 1
    # Rows of one element more than `width`, read again with that width, shift right by one each.
    shifted = np.zeros((row_count, kernel_column_count, width + 1))
    shifted[:, :, :column_count] = a[:, None]
    toeplitz = shifted.reshape(row_count, -1)[:, : kernel_column_count * width]
    # Row i of `a` convolved with row k of `b` adds to row i + k of the result.
    products = b @ toeplitz.reshape(row_count, kernel_column_count, width)
    result = np.zeros((row_count + kernel_row_count - 1, width))
    for k in range(kernel_row_count):
        result[k : k + row_count] += products[:, k]
    return result


@builtin
def conv2(*arguments: Value) -> Value:
    arrays, text_arguments = split_at_text(arguments)
    a, b, *extra_arrays = map(to_float_array, arrays)
    if extra_arrays:
        a, b = extra_arrays[0], np.outer(a, b)
    return _crop_convolution(
        _convolve_matrices(a, b),
        b.shape,
        match_keyword("conv2", text_arguments[0], CONVOLUTION_SHAPES) if text_arguments else "full",
    )


@builtin
def convn(a: Value, b: Value, shape: Value = "full") -> Value:
    from scipy.signal import convolve

    x, y = (pad_dimensions(to_float_array(v), max(np.ndim(a), np.ndim(b))) for v in (a, b))
    return _crop_convolution(
        convolve(x, y, method="direct"), y.shape, match_keyword("convn", shape, CONVOLUTION_SHAPES)
    )


@builtin
def xcorr2(a: Value, b: Value = None) -> Value:
    return conv2(a, to_float_array(a if b is None else b)[::-1, ::-1].conj())


@builtin
def filter2(kernel: Value, x: Value, shape: Value = "same") -> Value:
    return conv2(x, to_float_array(kernel)[::-1, ::-1], shape)


@builtin
def filter_(b: Value, a: Value, x: Value, state: Value = None, dim: Value = None) -> Value:
    from scipy.signal import lfilter

    (data, axis), b, a = (
        resolve_axis(to_float_array(x), dim),
        flatten_array(to_doubles(b)),
        flatten_array(to_doubles(a)),
    )
    data = np.moveaxis(data, axis, 0)
    initial_state = np.zeros((max(len(a), len(b)) - 1, *data.shape[1:]))
    if is_provided(state):
        initial_state = initial_state + (
            to_column(to_doubles(state))
            if np.size(state) == len(initial_state)
            else to_doubles(state)
        )
    y, final_state = lfilter(b, a, data, 0, initial_state) if data.size else (data, initial_state)
    return np.moveaxis(y, 0, axis), final_state


@builtin
def filtfilt(b: Value, a: Value, x: Value) -> Value:
    from scipy import signal

    (data, axis), b, a = (
        resolve_axis(to_doubles(x)),
        flatten_array(to_doubles(b)),
        flatten_array(to_doubles(a)),
    )
    return signal.filtfilt(b, a, data, axis, padlen=3 * (max(len(a), len(b)) - 1))


def _parse_band(function: str, edges: Value, filter_type: Value) -> tuple[Value, str]:
    band_types = {"low": "lowpass", "high": "highpass", "bandpass": "bandpass", "stop": "bandstop"}
    default_type = "low" if np.size(edges) == 1 else "bandpass"
    return to_doubles(edges).squeeze(), band_types[
        match_keyword(function, filter_type or default_type, band_types)
    ]


@builtin
def butter(order: Value, edges: Value, filter_type: Value = None) -> Value:
    from scipy import signal

    return signal.butter(to_integer(order, "The order"), *_parse_band("butter", edges, filter_type))


@builtin
def cheby1(order: Value, ripple: Value, edges: Value, filter_type: Value = None) -> Value:
    """Return the coefficients of a Chebyshev filter with `ripple` decibels in its passband."""
    from scipy import signal

    band = _parse_band("cheby1", edges, filter_type)
    return signal.cheby1(to_integer(order, "The order"), to_doubles(ripple).item(), *band)


@builtin
def fir1(order: Value, edges: Value, filter_type: Value = None) -> Value:
    from scipy.signal import firwin

    cutoff, band = _parse_band("fir1", edges, filter_type)
    n = to_integer(order, "The order")
    return firwin(n + 1 + (n % 2 and band in ("highpass", "bandstop")), cutoff, pass_zero=band)


@builtin
def medfilt1(x: Value, order: Value = 3.0) -> Value:
    (data, axis), n = resolve_axis(to_float_array(x)), to_integer(order, "The order")
    padded_data = np.pad(
        data, [(n // 2, (n - 1) // 2) if k == axis else (0, 0) for k in range(data.ndim)]
    )
    return np.median(np.lib.stride_tricks.sliding_window_view(padded_data, n, axis), axis=-1)


def _apply_fourier_transform(
    operation: Callable[..., AnyArray], x: AnyArray, sizes: list[int], axes: list[int]
) -> Value:
    validate_shape(sizes)
    y = operation(x, sizes, axes)
    # Conjugate-symmetric data has a real transform, so discard the imaginary rounding error.
    x = x if [x.shape[k] for k in axes] == sizes else y * np.nan
    mirrored_data = np.roll(np.flip(x, tuple(axes)), 1, axes).conj()
    return y.real if np.array_equal(x, mirrored_data) else drop_zero_imaginary(y)


def _compute_fft(x: AnyArray, sizes: list[int], axes: list[int]) -> AnyArray:
    from scipy.fft import fftn  # unlike NumPy's, it is exactly symmetric for real data

    return fftn(x, sizes, axes)


def _create_1d_transform(name: str, operation: Callable[..., AnyArray]) -> Callable[..., Value]:
    def apply_transform(x: Value, *options: Value) -> Value:
        (n, dim), flags = split_flags(name, options, ["symmetric"] if name == "ifft" else [], 2)
        data, axis = resolve_axis(to_float_array(x), dim)
        length = data.shape[axis] if n is None else to_integer(n, "The length")
        if flags:
            return np.fft.irfft(data, length, axis)
        return _apply_fourier_transform(operation, data, [length], [axis]) if length else data

    return apply_transform


def _create_2d_transform(operation: Callable[..., AnyArray]) -> Callable[..., Value]:
    return lambda x, *size: _apply_fourier_transform(
        operation,
        to_float_array(x),
        [*map(to_integer, size)] or [*to_float_array(x).shape[:2]],
        [0, 1],
    )


fft = builtin(_create_1d_transform("fft", _compute_fft))
ifft = builtin(_create_1d_transform("ifft", np.fft.ifftn))
fft2 = builtin(_create_2d_transform(_compute_fft))
ifft2 = builtin(_create_2d_transform(np.fft.ifftn))


def _create_nd_transform(operation: Callable[..., AnyArray]) -> Callable[[Value], Value]:
    return lambda x: _apply_fourier_transform(
        operation, to_float_array(x), [*to_float_array(x).shape], [*range(to_float_array(x).ndim)]
    )


fftn = builtin(_create_nd_transform(_compute_fft))
ifftn = builtin(_create_nd_transform(np.fft.ifftn))


def _create_shift(operation: Callable[..., AnyArray]) -> Callable[..., Value]:
    return lambda x, dim=None: operation(as_array(x), None if dim is None else parse_axis(dim))


fftshift = builtin(_create_shift(np.fft.fftshift))
ifftshift = builtin(_create_shift(np.fft.ifftshift))


def _create_window(function: Callable[[int], np.ndarray]) -> Callable[..., Value]:
    def create_window(n: Value, sampling: Value = "symmetric") -> Value:
        length = to_integer(n, "The length")
        is_periodic = match_keyword("The window", sampling, WINDOW_SAMPLINGS) == "periodic"
        return to_column(
            function(length + 1)[:-1] if is_periodic and length > 1 else function(length)
        )

    return create_window


def _create_cosine_transform(name: str, dimension_count: int) -> Callable[[Value], Value]:
    def apply_transform(x: Value) -> Value:
        import scipy.fft

        data, axis = resolve_axis(to_doubles(x))
        return getattr(scipy.fft, name)(
            data, axes=[axis] if dimension_count == 1 else [0, 1], norm="ortho"
        )

    return apply_transform


dct = builtin(_create_cosine_transform("dctn", 1))
idct = builtin(_create_cosine_transform("idctn", 1))
dct2 = builtin(_create_cosine_transform("dctn", 2))
idct2 = builtin(_create_cosine_transform("idctn", 2))
hamming = builtin(_create_window(np.hamming))
hann = builtin(_create_window(np.hanning))
blackman = builtin(_create_window(np.blackman))


@builtin
def hanning(n: Value, sampling: Value = "symmetric") -> Value:
    """Return a Hann window of length `n`, without zero endpoints unless `sampling` is periodic."""
    if match_keyword("hanning", sampling, WINDOW_SAMPLINGS) == "periodic":
        return hann(n, sampling)
    return to_column(np.hanning(to_integer(n) + 2)[1:-1])


@builtin
def freqz(
    b: Value, a: Value = 1.0, points: Value = 512.0, rate: Value = None, *, nargout: int
) -> Value:
    """Return the response of the filter `b` / `a` at `points`: frequencies, or their count."""
    from scipy import signal

    if not nargout:
        raise ValueError("freqz does not plot. Write [h, w] = freqz(b, a); plot(w, abs(h)).")
    is_count = np.size(points) == 1
    frequencies, response = signal.freqz(
        *(to_float_array(x).ravel() for x in (b, a)),
        to_integer(points, "The number of points") if is_count else to_doubles(points).ravel(),
        fs=2 * np.pi if rate is None else to_scalar(rate),
    )
    shape = (-1, 1) if is_count else np.shape(points)
    return response.reshape(shape), frequencies.reshape(shape)


@builtin
def db(x: Value, signal_type: Value = "voltage") -> Value:
    """Convert `x` to decibels. `signal_type` is 'voltage' or 'power'."""
    factor = 20 if match_keyword("db", signal_type, ("voltage", "power")) == "voltage" else 10
    return factor * np.log10(np.abs(to_float_array(x)))


@builtin
def unwrap(x: Value) -> Value:
    data, axis = resolve_axis(to_float_array(x))
    return np.unwrap(data, axis=axis)


@builtin
def square(t: Value, duty: Value = 50.0) -> Value:
    return np.where(to_doubles(t) % (2 * np.pi) < 2 * np.pi * to_scalar(duty) / 100, 1.0, -1.0)


@builtin
def sawtooth(t: Value, peak: Value = 1.0) -> Value:
    phase, peak_phase = to_doubles(t) / (2 * np.pi) % 1, to_scalar(peak)
    return 2 * np.where(phase < peak_phase, phase / peak_phase, (1 - phase) / (1 - peak_phase)) - 1


@builtin
def downsample(x: Value, step: Value, phase: Value = 0.0) -> Value:
    data, axis = resolve_axis(as_array(x))
    return data.take(range(to_integer(phase), data.shape[axis], to_integer(step)), axis)


@builtin
def xcorr(x: Value, *options: Value) -> Value:
    from scipy.signal import correlate

    scales = ["none", "biased", "unbiased", "coeff", "normalized"]
    (y, requested_lag), flags = split_flags("xcorr", options, scales, 2)
    if requested_lag is None and np.size(y) == 1:
        y, requested_lag = None, y
    if not is_vector(to_doubles(x)):
        raise ValueError("xcorr supports only vectors. Pass one column at a time.")
    a, b = flatten_array(to_doubles(x)), flatten_array(to_doubles(x if y is None else y))
    n = max(len(a), len(b))
    max_lag = n - 1 if requested_lag is None else to_integer(requested_lag, "The largest lag")
    lags = np.arange(-max_lag, max_lag + 1)
    method = (
        "auto" if np.isfinite(a).all() and np.isfinite(b).all() else "direct"
    )  # auto may use the FFT
    correlation = correlate(np.pad(a, (0, n - len(a))), np.pad(b, (0, n - len(b))), method=method)
    energy = np.linalg.norm(a) * np.linalg.norm(b)
    divisors = dict(zip(scales, [1, n, np.maximum(n - abs(lags), 1), energy, energy], strict=True))
    r = (
        np.pad(correlation, max_lag)[n - 1 + max_lag + lags]
        / divisors[flags.pop() if flags else "none"]
    )
    return orient_like(r, to_doubles(x)), lags.astype(float)


@builtin
def findpeaks(x: Value, *options: Value) -> Value:
    from scipy.signal import find_peaks

    defaults = dict.fromkeys(["MinPeakHeight", "MinPeakDistance", "MinPeakProminence"])
    (times, pairs), y = split_at_text(options), to_doubles(x)
    height, distance, prominence = parse_named_options("findpeaks", pairs, defaults).values()
    locations = flatten_array(to_doubles(times[0])) if times else to_one_based(np.arange(y.size))
    locations = (
        np.arange(y.size) / locations if locations.size == 1 else locations
    )  # a sampling rate
    if distance and np.ptp(np.diff(locations)) > 1e-6 * np.ptp(locations) / y.size:
        raise ValueError("findpeaks takes 'MinPeakDistance' for evenly spaced samples only.")
    distance = distance and round(distance / (locations[1] - locations[0]), 9)
    min_height = None if height is None else np.nextafter(height, np.inf)
    peaks = find_peaks(
        flatten_array(y),
        min_height,
        None,
        distance and distance // 1 + 1,
        prominence,
        plateau_size=1,
    )
    peak_indices = peaks[1]["left_edges"]
    return orient_like(flatten_array(y)[peak_indices], y), orient_like(locations[peak_indices], y)


@builtin
def autocorr(x: Value, *options: Value) -> Value:
    counts, pairs = split_at_text(options)
    default_lag = counts[0] if counts else float(min(20, np.size(x) - 1))
    max_lag = to_integer(
        parse_named_options("autocorr", pairs, {"NumLags": default_lag})["NumLags"]
    )
    r, lags = xcorr(to_doubles(x) - np.mean(x), float(max_lag), "coeff")
    return orient_like(flatten_array(r)[max_lag:], r), orient_like(lags[max_lag:], r)


@builtin
def lagmatrix(x: Value, lags: Value) -> Value:
    series = to_column(to_doubles(x)) if is_vector(to_doubles(x)) else to_doubles(x)
    rows, blocks = to_column(np.arange(len(series))), []
    for lag in to_integer_list(lags, "A lag"):
        is_in_range = (rows >= lag) & (rows - lag < len(series))
        blocks.append(np.where(is_in_range, np.roll(series, lag, 0), np.nan))
    return np.hstack(blocks)
