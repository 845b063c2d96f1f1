"""A cache of constructed networks, for searches and comparisons that repeat a constructor call."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any

import numpy as np

from nnclone.core.releases import get_current_release
from nnclone.engine.transfer import TRANSFER

from .input_warnings import get_diagnostic_stream
from .network import Network
from .parameters import has_builtin_parameters

MAX_TEMPLATE_COUNT = 500
MAX_ELEMENT_COUNT = 10_000  # of a template's weights, and of each array in its key
SCALAR_TYPES = frozenset([str, int, float, bool, range, type(None)])

_templates: dict[Hashable, Network] = {}
get_template = _templates.get  # the caller must not modify the result


def create_template(net: Network) -> Network:
    """Return a copy of `net` without its training record and userdata, which may be large."""
    template = net.copy()
    template.tr = None
    vars(template).pop("userdata", None)
    return template


def store_template(key: Hashable, net: Network) -> None:
    """Store a copy of `net`, unless it is large or has a function that the user can redefine."""
    layers = net.get_components("layers").values()
    is_builtin = has_builtin_parameters(net.trainFcn, net.performFcn) and all(
        layer.transferFcn in TRANSFER for layer in layers
    )
    if is_builtin and len(net.weights) <= MAX_ELEMENT_COUNT:
        if len(_templates) >= MAX_TEMPLATE_COUNT:
            _templates.clear()
        _templates[key] = create_template(net)


def _create_key(value: Any) -> Hashable:
    """Return a hashable copy of `value`. Raise TypeError unless it is small, plain data."""
    kind = type(value)
    if kind is tuple or kind is list:
        return tuple([x if type(x) in SCALAR_TYPES else _create_key(x) for x in value])
    if kind is np.ndarray and value.dtype.kind in "fiub" and value.size <= MAX_ELEMENT_COUNT:
        return value.dtype, value.shape, value.tobytes()
    if kind is dict:
        return dict, _create_key(list(value.items())) if value else ()
    raise TypeError(kind)


def cache_template[**P](build: Callable[P, Network]) -> Callable[P, Network]:
    """Memoize `build`, so that a call with equal arguments returns a copy of the cached network.

    `build` must depend only on its arguments and the release, and must draw no random numbers.
    """

    @wraps(build)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> Network:
        try:
            # `warn_once` prints again on another stream, so the stream is part of the key.
            context = build, get_current_release().name, get_diagnostic_stream()
            key = context, _create_key((args, kwargs) if kwargs else args)
        except TypeError, RecursionError:
            key = None
        if (template := get_template(key)) is not None:
            return template.copy()
        net = build(*args, **kwargs)
        if key:
            store_template(key, net)
        return net

    return wrapper
