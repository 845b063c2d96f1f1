"""The complete registry of builtin rules: each imported module registers its own."""

from .functions import (  # noqa: F401
    arrays,
    comprehensions,
    console,
    elementwise,
    errors,
    linear_algebra,
    reductions,
    searching,
    sets,
    sizes,
    toolbox,
)
from .functions.calls import RULES
from .graphics import (  # noqa: F401
    charts,
    colormaps,
    derived_plots,
    figures,
    function_plots,
    labels,
    plots,
    rulers,
    surfaces,
    toolbox_plots,
)

__all__ = ["RULES"]
