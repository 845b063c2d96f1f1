"""The row-wise processing functions that a network applies to its inputs and targets."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array, format_shape, is_cell, to_float_array, to_matrix
from ..core.nargout import select_results
from ..core.struct import Struct
from ..core.validation import parse_parameters, require_scalar
from .row_names import align_rows, get_row_names
from .sequences import map_cell, to_sample_matrix

Settings = Mapping[str, Any]


class ProcessingFunction(NamedTuple):
    defaults: dict[str, float]
    fit: Callable[..., Struct]
    apply: Callable[[Array, Settings], Array]
    reverse: Callable[[Array, Settings], Array]
    index_fields: tuple[str, ...] = ()  # the settings that are 0-based row indices


def compute_row_limits(x: Array) -> tuple[Array, Array]:
    """Return the minimum and maximum of each row of `x`, ignoring NaN."""
    if not x.shape[1]:
        return np.full(len(x), np.nan), np.full(len(x), np.nan)
    return np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1)


def compute_row_moments(x: Array) -> tuple[Array, Array]:
    """Return the mean and sample standard deviation of each row of `x`, ignoring NaN."""
    is_valid = ~np.isnan(x)
    count = is_valid.sum(axis=1)
    low, high = compute_row_limits(x)
    with np.errstate(invalid="ignore"):
        # Rounding must not give a constant row a nonzero deviation, which scaling would amplify.
        mean = np.where(low == high, low, x.sum(axis=1, where=is_valid) / count)
        squares = ((x - mean[:, None]) ** 2).sum(axis=1, where=is_valid)
    return mean, np.sqrt(squares / np.maximum(count - 1, 1))


def compute_principal_components(x: Array, min_fraction: float) -> Array:
    """Return the components of centered `x` that explain more than `min_fraction` of its variance.

    The components are rows, in order of decreasing variance.
    """
    if not np.isfinite(x).all():
        raise ValueError("Principal components need finite data. Remove NaN and Inf first.")
    if not 0 <= min_fraction < 1:
        raise ValueError(f"The variance fraction is {min_fraction:g}; expected from 0 to below 1.")
    directions, singular_values, _ = np.linalg.svd(x, full_matrices=False)
    return directions.T[singular_values**2 > min_fraction * np.sum(singular_values**2)]


def _get_flat_setting(settings: Settings, name: str, dtype: type = float) -> Any:
    return np.asarray(settings[name], dtype).ravel()


def _compute_gain_and_offset(origin: Array, extent: Array, new_origin: Any, new_extent: Any) -> Any:
    """Return each row's gain and offset, or the identity where `extent` is zero or not finite."""
    is_scalable = (extent > 0) & (extent < np.inf)
    if is_scalable.all():
        return new_extent / extent, origin
    return new_extent / np.where(is_scalable, extent, new_extent), np.where(
        is_scalable, origin, new_origin
    )


def get_affine_coefficients(settings: Settings) -> tuple[Array, Array, Array]:
    """Return the terms of ``y = (x - xoffset)*gain + yoffset`` from the fitted `settings`.

    `settings` comes from `mapminmax` or `mapstd`.
    """
    is_minmax = settings["name"] == "mapminmax"
    yoffset = _get_flat_setting(settings, "ymin" if is_minmax else "ymean")
    if "gain" in settings:
        gain, xoffset = _get_flat_setting(settings, "gain"), _get_flat_setting(settings, "xoffset")
    elif is_minmax:  # settings saved by releases that stored no gain
        low, high = _get_flat_setting(settings, "xmin"), _get_flat_setting(settings, "xmax")
        gain, xoffset = _compute_gain_and_offset(
            low, high - low, yoffset, settings["ymax"] - yoffset
        )
    else:
        mean, std = _get_flat_setting(settings, "xmean"), _get_flat_setting(settings, "xstd")
        gain, xoffset = _compute_gain_and_offset(
            mean, std, yoffset, _get_flat_setting(settings, "ystd")
        )
    return xoffset, gain.ravel(), yoffset.repeat(len(xoffset))


def _apply_scaling(x: Array, settings: Settings) -> Array:
    xoffset, gain, yoffset = get_affine_coefficients(settings)
    y = x - xoffset[:, None]
    y *= gain[:, None]
    y += yoffset[:, None]
    return y


def _reverse_scaling(y: Array, settings: Settings) -> Array:
    xoffset, gain, yoffset = get_affine_coefficients(settings)
    return (y - yoffset[:, None]) / gain[:, None] + xoffset[:, None]


def _fit_range(x: Array, ymin: float = -1.0, ymax: float = 1.0) -> Struct:
    if not -np.inf < ymin < ymax < np.inf:
        raise ValueError(f"mapminmax got ymin {ymin:g} and ymax {ymax:g}; expected ymin < ymax.")
    low, high = compute_row_limits(x)
    extent = high - low
    gain, xoffset = _compute_gain_and_offset(low, extent, ymin, ymax - ymin)
    return Struct(
        name="mapminmax",
        xrows=len(x),
        xmax=high[:, None],
        xmin=low[:, None],
        xrange=extent[:, None],
        yrows=len(x),
        ymax=ymax,
        ymin=ymin,
        yrange=ymax - ymin,
        gain=gain[:, None],
        xoffset=xoffset[:, None].copy(),
        no_change=gain.tolist().count(1) == xoffset.tolist().count(ymin) == len(x),
    )


def _fit_moments(x: Array, ymean: float = 0.0, ystd: float = 1.0) -> Struct:
    if not (0 < ystd < np.inf and np.isfinite(ymean)):
        raise ValueError(f"mapstd got ymean {ymean:g} and ystd {ystd:g}; ystd must be positive.")
    mean, std = compute_row_moments(x)
    gain, xoffset = _compute_gain_and_offset(mean, std, ymean, ystd)
    return Struct(
        name="mapstd",
        xrows=len(x),
        yrows=len(x),
        xmean=mean[:, None],
        xstd=std[:, None],
        ymean=ymean,
        ystd=ystd,
        gain=gain[:, None],
        xoffset=xoffset[:, None].copy(),
        no_change=bool(np.all(gain == 1) and np.all(xoffset == ymean)),
    )


def _fit_constants(x: Array, max_range: float = 0.0) -> Struct:
    if not max_range >= 0:
        raise ValueError(f"removeconstantrows got max_range {max_range:g}; expected 0 or more.")
    low, high = compute_row_limits(x)
    is_constant = high - low <= max_range
    keep, remove = (~is_constant).nonzero()[0], is_constant.nonzero()[0]
    value = ((low + high) / 2)[remove, None]
    return Struct(
        max_range=max_range,
        keep=keep,
        remove=remove,
        value=value,
        xrows=len(x),
        yrows=len(keep),
        constants=value.copy(),
        no_change=not len(remove),
        name="removeconstantrows",
    )


def _drop_constants(x: Array, settings: Settings) -> Array:
    return x[_get_flat_setting(settings, "keep", np.intp)]


def _restore_constants(y: Array, settings: Settings) -> Array:
    keep, remove = (
        _get_flat_setting(settings, "keep", np.intp),
        _get_flat_setting(settings, "remove", np.intp),
    )
    x = np.empty((len(keep) + len(remove), y.shape[1]))
    x[keep] = y
    if len(remove):
        x[remove] = _get_flat_setting(
            settings, "constants" if "constants" in settings else "value"
        )[:, None]
    return x


def _fit_unknowns(x: Array) -> Struct:
    has_unknown: Any = np.isnan(x).any(axis=1)
    return Struct(
        name="fixunknowns",
        xrows=len(x),
        yrows=len(x) + int(has_unknown.sum()),
        unknown=has_unknown.nonzero()[0],
        known=(~has_unknown).nonzero()[0],
        shift=has_unknown.cumsum() - has_unknown,
        xmeans=np.nan_to_num(compute_row_moments(x)[0])[:, None],
        no_change=not has_unknown.any(),
    )


def get_unknown_row_layout(settings: Settings) -> tuple[Array, np.ndarray]:
    """Return the fill value of each row, and the output row order, for `fixunknowns` `settings`.

    The order indexes the value rows stacked above the flag rows.
    """
    unknown, row_count = _get_flat_setting(settings, "unknown", np.intp), settings["xrows"]
    means = np.where(np.isin(range(row_count), unknown), np.ravel(settings["xmeans"]), np.nan)
    return means, np.insert(np.arange(row_count), unknown + 1, unknown + row_count)


def _flag_unknowns(x: Array, settings: Settings) -> Array:
    rows = _get_flat_setting(settings, "unknown", np.intp)
    y = x.copy()
    if not len(rows):
        return y
    is_missing = np.isnan(x[rows])
    y[rows] = np.where(is_missing, _get_flat_setting(settings, "xmeans")[rows, None], x[rows])
    return np.insert(y, rows + 1, ~is_missing, axis=0)


def _restore_unknowns(y: Array, settings: Settings) -> Array:
    rows = _get_flat_setting(settings, "unknown", np.intp)
    flags = rows + 1 + np.arange(len(rows))
    x = np.delete(y, flags, axis=0)
    x[rows] = np.where(y[flags] < 0.5, np.nan, x[rows])
    return x


def _fit_components(x: Array, maxfrac: float = 0.0) -> Struct:
    transform = compute_principal_components(x, maxfrac)
    return Struct(
        name="processpca",
        xrows=len(x),
        maxfrac=maxfrac,
        yrows=len(transform),
        transform=transform,
        inverseTransform=transform.T.copy(),
        no_change=False,
    )


def _apply_projection(x: Array, settings: Settings) -> Array:
    return np.reshape(settings["transform"], (-1, len(x))) @ x


def _reverse_projection(y: Array, settings: Settings) -> Array:
    return np.reshape(settings["transform"], (len(y), -1)).T @ y


def _fit_classes(x: Array) -> Struct:
    return Struct(name="lvqoutputs", xrows=len(x), yrows=len(x), no_change=True)


def _copy_rows(x: Array, settings: Settings) -> Array:
    return x.copy()


PROCESSES = {
    "mapminmax": ProcessingFunction(
        {"ymin": -1.0, "ymax": 1.0}, _fit_range, _apply_scaling, _reverse_scaling
    ),
    "mapstd": ProcessingFunction(
        {"ymean": 0.0, "ystd": 1.0}, _fit_moments, _apply_scaling, _reverse_scaling
    ),
    "removeconstantrows": ProcessingFunction(
        {"max_range": 0.0}, _fit_constants, _drop_constants, _restore_constants, ("keep", "remove")
    ),
    "fixunknowns": ProcessingFunction(
        {}, _fit_unknowns, _flag_unknowns, _restore_unknowns, ("unknown", "known")
    ),
    "processpca": ProcessingFunction(
        {"maxfrac": 0.0}, _fit_components, _apply_projection, _reverse_projection
    ),
    # MATLAB lists this identity step on the output of an LVQ network.
    "lvqoutputs": ProcessingFunction({}, _fit_classes, _copy_rows, _copy_rows),
}


def _apply_settings(name: str, action: str, data: Any, settings: Settings) -> Any:
    """Apply or reverse fitted `settings` on `data`: a matrix, a 1-D array or a cell array."""
    if is_cell(data):
        return map_cell(lambda x: _apply_settings(name, action, x, settings), data)
    row_count = int(
        require_scalar(settings["xrows" if action == "apply" else "yrows"], "The row count")
    )
    if action == "apply" and "row_names" in settings:
        data = align_rows(data, np.ravel(settings["row_names"]).tolist(), "X")
    array = to_float_array(data, "X")
    x = array[:, None] if array.shape == (row_count,) and row_count > 1 else to_matrix(array, "X")
    # Scripts rely on MATLAB broadcasting a single row of settings or of data.
    broadcasts = 1 in (row_count, len(x)) and PROCESSES[name].apply is _apply_scaling
    if len(x) != row_count and not broadcasts:
        hint = " Samples are columns, so transpose it." if x.shape[1] == row_count else ""
        raise ValueError(
            f"X is {format_shape(x)}, but {name}'s settings have {row_count} rows.{hint}"
        )
    y = getattr(PROCESSES[name], action)(x, settings)
    return y.ravel() if array.ndim < 2 and 1 in y.shape else y


def _dispatch_call(
    name: str, args: Sequence[Any], kwargs: Mapping[str, Any], nargout: int | None
) -> Any:
    """Run the processing function `name` in the form that `args` select: fit, apply or reverse."""
    if args and isinstance(args[0], str):
        action = args[0].lower()
        if action not in ("apply", "reverse") or len(args) != 3 or kwargs:
            raise ValueError(f"Expected {name}('apply', X, PS) or {name}('reverse', Y, PS).")
        settings = args[2]
        if not isinstance(settings, Mapping) or settings.get("name", name) != name:
            raise TypeError(f"PS must be the settings from Y, PS = {name}(X).")
        return select_results([_apply_settings(name, action, args[1], settings)], nargout)
    if not args:
        raise TypeError(f"{name} needs data: Y, PS = {name}(X).")
    process, data = PROCESSES[name], args[0]
    parameters = parse_parameters(name, process.defaults, args[1:], kwargs)
    if is_cell(data) and np.atleast_2d(data).shape[0] > 1:
        raise ValueError(f"{name} fits one signal at a time, but the cell is {format_shape(data)}.")
    x = to_sample_matrix(data, "X")
    settings = process.fit(
        x, **{key: require_scalar(value, key) for key, value in parameters.items()}
    )
    if row_names := get_row_names(data):
        settings.row_names = list(row_names)
    return select_results([_apply_settings(name, "apply", data, settings), settings], nargout)


def mapminmax(*args: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Scale each row linearly to the range from `ymin` to `ymax`.

    ``y, ps = mapminmax(x)`` fits the settings, ``mapminmax('apply', x2, ps)`` applies them to new
    data, and ``mapminmax('reverse', y, ps)`` inverts them. New data is not clipped.
    ``mapminmax(x, ps)`` fits again, as in MATLAB.

    Parameters
    ----------
    x : array_like of shape (R, Q), or cell array
        The data; samples are columns.
    ymin, ymax : float, default -1 and 1
        The output range.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    y : ndarray or cell array
        The scaled data, R x Q. A constant row is unchanged.
    ps : Struct
        The settings. Only a fitting call returns them.
    """
    return _dispatch_call("mapminmax", args, kwargs, nargout)


def mapstd(*args: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Standardize each row to the mean `ymean` and the standard deviation `ystd`.

    ``y, ps = mapstd(x)`` fits the settings, ``mapstd('apply', x2, ps)`` applies them to new data,
    and ``mapstd('reverse', y, ps)`` inverts them.

    Parameters
    ----------
    x : array_like of shape (R, Q), or cell array
        The data; samples are columns.
    ymean, ystd : float, default 0 and 1
        The output mean and standard deviation.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    y : ndarray or cell array
        The scaled data, R x Q. A constant row is unchanged.
    ps : Struct
        The settings. Only a fitting call returns them.
    """
    return _dispatch_call("mapstd", args, kwargs, nargout)


def removeconstantrows(*args: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Remove the rows whose values are constant.

    ``y, ps = removeconstantrows(x)`` fits the settings, ``removeconstantrows('apply', x2, ps)``
    applies them to new data, and ``removeconstantrows('reverse', y, ps)`` inverts them.

    Parameters
    ----------
    x : array_like of shape (R, Q), or cell array
        The data; samples are columns.
    max_range : float, default 0
        The largest range of a row that counts as constant.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    y : ndarray or cell array
        The remaining rows.
    ps : Struct
        The settings. Only a fitting call returns them.
    """
    return _dispatch_call("removeconstantrows", args, kwargs, nargout)


def fixunknowns(*args: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Replace each NaN with its row's mean, and add rows that flag the known values.

    ``y, ps = fixunknowns(x)`` fits the settings, ``fixunknowns('apply', x2, ps)`` applies them to
    new data, and ``fixunknowns('reverse', y, ps)`` inverts them.

    Parameters
    ----------
    x : array_like of shape (R, Q), or cell array
        The data; samples are columns.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    y : ndarray or cell array
        The data, in which each row that had NaN is followed by a row of 1 (known) and 0
        (unknown).
    ps : Struct
        The settings. Only a fitting call returns them.
    """
    return _dispatch_call("fixunknowns", args, kwargs, nargout)


def processpca(*args: Any, nargout: int | None = None, **kwargs: Any) -> Any:
    """Project centered data onto its principal components.

    ``y, ps = processpca(x)`` fits the settings, ``processpca('apply', x2, ps)`` applies them to
    new data, and ``processpca('reverse', y, ps)`` inverts them.

    Parameters
    ----------
    x : array_like of shape (R, Q), or cell array
        The data; samples are columns.
    maxfrac : float, default 0
        Components with at most this fraction of the variance are removed.
    nargout : int, optional
        Number of results to return. Default: all.

    Returns
    -------
    y : ndarray or cell array
        One row for each component, in order of decreasing variance.
    ps : Struct
        The settings. Only a fitting call returns them.
    """
    return _dispatch_call("processpca", args, kwargs, nargout)
