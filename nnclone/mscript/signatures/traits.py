"""The traits of a builtin, such as its result type and effects."""

from collections.abc import Callable, Sequence
from enum import Flag, auto
from typing import NamedTuple

from ..typesystem.types import Type

# A rule returns the types of the leading results that it knows; the others are unknown.
type Rule = Callable[[Sequence[Type], int], Sequence[Type]]


class Effect(Flag):
    NONE = 0
    EXTERNAL = auto()  # uses the console, files, figures, the clock or other session state
    RANDOM = auto()  # draws from the random stream
    CALLS_FUNCTIONS = auto()  # calls a handle, or a function named by text
    USES_WORKSPACE = auto()  # receives the caller's variables, as the keyword `workspace`
    CLEARS_VARIABLES = auto()
    LOADS_VARIABLES = auto()  # creates the variables that a file holds
    DEFINES_FUNCTION = auto()  # binds the stem of its second argument to a new function
    EXECUTES_CODE = auto()  # may create, change or clear any variable of the caller
    WRITES_BASE_WORKSPACE = auto()  # may do so to the main script, from any function
    CHANGES_PATH = auto()
    READS_ARGUMENT_NAME = auto()  # a lone variable argument is followed by its name
    ECHOES_SOURCE = auto()  # makes a script print its lines as they run
    READS_NARGIN = auto()
    READS_NARGOUT = auto()
    READS_LAST_ERROR = auto()


STATEFUL = Effect.EXTERNAL | Effect.RANDOM
CREATES_VARIABLES = (
    Effect.LOADS_VARIABLES
    | Effect.DEFINES_FUNCTION
    | Effect.EXECUTES_CODE
    | Effect.WRITES_BASE_WORKSPACE
)


class Traits(NamedTuple):
    """The declared properties of a builtin.

    `result` is a type rule, the first result's type for any arguments, or None if unknown.
    """

    result: Type | Rule | None = None
    effects: Effect = Effect.EXTERNAL
    default_result_count: int = 1  # `nargout` where ported code omits it
    returns_unboxed: bool = False  # ported code gets a real scalar as a float, not an `Array`
    is_toolbox: bool = False


# Library module -> builtin names, separated by spaces -> their traits.
type Declarations = dict[str, dict[str, Traits]]


def pure(result: Type | Rule | None = None, *, unboxed: bool = False) -> Traits:
    """Return the traits of a function whose results depend only on its arguments.

    The function may warn or raise.
    """
    return Traits(result, Effect.NONE, returns_unboxed=unboxed)


def impure(result: Type | Rule | None = None, effects: Effect = Effect.EXTERNAL) -> Traits:
    return Traits(result, effects)


def procedure(effects: Effect = Effect.NONE, *, is_toolbox: bool = False) -> Traits:
    """Return the traits of a function with `effects` that is normally called as a statement."""
    return Traits(None, effects | Effect.EXTERNAL, default_result_count=0, is_toolbox=is_toolbox)


def toolbox(result: Type | Rule | None = None, effects: Effect = Effect.NONE) -> Traits:
    return Traits(result, effects, is_toolbox=True)
