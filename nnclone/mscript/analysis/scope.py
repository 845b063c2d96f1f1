"""The variables of a script or function, and the statements that create or clear them."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from ..signatures.index import has_effect
from ..signatures.traits import CREATES_VARIABLES, Effect
from ..syntax import nodes as tree
from .project import find_valid_source_file, list_stored_variables

MAX_SCRIPT_DEPTH = 2  # to which scripts that run other scripts are searched for assignments
_CLEAR_ALL_OPTIONS = frozenset({"all", "-all", "variables", "classes"})


@dataclass(frozen=True)
class Scope:
    variables: frozenset[str]
    shared: frozenset[str]  # global, persistent, or shared with a nested function
    inherited: frozenset[str]  # those that exist at its start: parameters, or another script's
    outputs: frozenset[str]
    mentioned: frozenset[str]
    is_function: bool
    is_open: bool  # running it can create variables that it does not spell out
    is_written_externally: bool  # a callee may change its variables, through ``assignin``


def split_call(node: tree.Node) -> tuple[str, list[tree.Node]]:
    """Return the function name and arguments of `node`, a ``name`` or ``name(...)``.

    For any other node, no name is returned.
    """
    if isinstance(node, tree.Index) and isinstance(node.base, tree.Name) and not node.has_braces:
        return node.base.name, node.arguments
    return node.name if isinstance(node, tree.Name) else "", []


def _split_command(statement: tree.Node) -> tuple[str, list[tree.Node]]:
    return split_call(statement.value) if isinstance(statement, tree.Evaluate) else ("", [])


def _get_literal_words(arguments: list[tree.Node]) -> list[str] | None:
    words = [x.value for x in arguments if isinstance(x, tree.Text)]
    return words if len(words) == len(arguments) else None


def match_cleared_names(words: list[str] | None, names: Iterable[str]) -> tuple[set[str], bool]:
    """Return the `names` that ``clear`` with `words` may remove, and whether that is definite."""
    candidates = set(names) - {"nargin", "nargout"}
    if words is not None and set(words) <= _CLEAR_ALL_OPTIONS:
        return candidates, True
    if words is None or any(
        word.startswith("-") or word in ("global", *_CLEAR_ALL_OPTIONS) for word in words
    ):
        return candidates, False
    return {name for name in candidates if any(fnmatchcase(name, word) for word in words)}, True


def find_cleared_names(statement: tree.Node, names: Set[str]) -> tuple[set[str], bool]:
    command, arguments = _split_command(statement)
    if command in names or not has_effect(command, Effect.CLEARS_VARIABLES):
        return set(), True
    return match_cleared_names(_get_literal_words(arguments), names)


def find_created_names(
    statement: tree.Node, variables: Set[str], depth: int = 0
) -> set[str] | None:
    """Return the variable names that `statement`, a ``load`` or script call, is known to create.

    Return None for other statements.
    """
    command, arguments = _split_command(statement)
    if not command or command in variables:
        return None
    if has_effect(command, Effect.LOADS_VARIABLES):
        words = [word for word in _get_literal_words(arguments) or [] if not word.startswith("-")]
        requested = set(filter(str.isidentifier, words[1:]))
        return requested or (list_stored_variables(words[0]) if words else set())
    if has_effect(command, Effect.DEFINES_FUNCTION):
        return {Path(x.value).stem for x in arguments[1:2] if isinstance(x, tree.Text)}
    if not arguments and (file := find_valid_source_file(command)) and file.is_script:
        return (
            find_assigned_names(file.syntax.body, depth + 1) if depth < MAX_SCRIPT_DEPTH else set()
        )
    return None


def get_target_names(node: tree.Node) -> list[str]:
    """Return the variables that `node` assigns or declares, excluding its nested statements."""
    match node:
        case tree.Assign(targets=targets):
            return [split_call(tree.get_root(target))[0] for target in targets if target]
        case tree.For(variable=variable) | tree.Try(variable=tree.Name() as variable):
            return [variable.name]
        case tree.Declare(names=names):
            return names
    return []


def walk_statements(body: Iterable[tree.Node]) -> list[tree.Node]:
    """Return the statements in `body` at every depth, without visiting expressions."""
    statements = []
    for node in body:
        statements.append(node)
        for attribute in ("body", "branches", "handler", "nested"):
            statements += walk_statements(vars(node).get(attribute, ()))
    return statements


def find_assigned_names(body: Iterable[tree.Node], depth: int = 0) -> set[str]:
    names: set[str] = set()
    for statement in walk_statements(body):
        names.update(get_target_names(statement))
        names.update(find_created_names(statement, names, depth) or ())
    return names


def find_mentioned_names(nodes: object) -> set[str]:
    return {node.name for node in tree.walk(nodes) if isinstance(node, tree.Name)}


def find_shared_names(function: tree.Function, outer_variables: Set[str]) -> set[str]:
    """Return the variables that `function` shares with its nested functions."""
    if not function.nested:
        return set()
    declared = {*function.parameters, *function.outputs, *outer_variables}
    variables = declared | find_assigned_names([function])
    used = (find_mentioned_names(f) - {*f.parameters, *f.outputs} for f in function.nested)
    return variables & (declared | find_mentioned_names(function.body)) & set().union(*used)


def create_scope(
    body: list[tree.Node],
    initial_variables: Set[str],
    *,
    is_function: bool = False,
    shared: Set[str] = frozenset(),
    outputs: Iterable[str] = (),
    is_inherited: bool = False,
    is_written_externally: bool = False,
) -> Scope:
    """Return the scope of `body`, which uses another script's workspace if `is_inherited`."""
    statements = walk_statements(body)
    variables = frozenset({*initial_variables, *find_assigned_names(body)})
    mentioned = find_mentioned_names(body)
    declared = {name for s in statements if isinstance(s, tree.Declare) for name in s.names}
    dynamic_effects = CREATES_VARIABLES & ~Effect.LOADS_VARIABLES | Effect.CHANGES_PATH
    is_open = (
        is_inherited
        or any(has_effect(name, dynamic_effects) for name in mentioned - variables)
        or any(find_created_names(s, variables, MAX_SCRIPT_DEPTH) is not None for s in statements)
    )
    if is_inherited:  # the other script may go on to read it
        mentioned.add("ans")
    return Scope(
        variables,
        frozenset({*shared, *declared}),
        frozenset(initial_variables),
        frozenset(outputs),
        frozenset(mentioned),
        is_function,
        is_open,
        is_written_externally,
    )
