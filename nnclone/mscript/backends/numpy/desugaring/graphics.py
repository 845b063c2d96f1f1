"""Rewrites of graphics statements into the forms that the graphics rules translate."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from itertools import takewhile

from ....analysis import ir
from ....signatures.index import get_signatures
from ..names import split_names
from ..planning.hold_state import (
    AXES_COMMANDS,
    AXES_CREATORS,
    HANDLE_CREATORS,
    REPLACING,
    HoldAnalysis,
    TargetSelection,
)

# These accept any axes as their first argument, without making it current.
_OWNED_LABELS = split_names("title xlabel ylabel")
_SETTINGS = split_names("axis grid box title xlabel ylabel xlim ylim")
_SURFACE_STYLES = split_names("facecolor edgecolor linestyle linewidth facealpha")
FUNCTION_PLOT_ARITIES = {"fplot": 1, "ezplot": 1, "ezmesh": 2, "ezsurf": 2, "fmesh": 2, "fsurf": 2}

type Body = list[ir.Statement]


def _create_call(source: ir.Node, name: str, *arguments: ir.Expression) -> ir.Call:
    return ir.Call(source.offset, ir.Builtin(name, get_signatures()[name]), list(arguments))


def _create_statement(source: ir.Statement, call: ir.Call) -> ir.Statement:
    """Return a statement that evaluates `call` at the location of `source`."""
    statement = ir.Evaluate(source.offset, call, echo=False)
    statement.assigned = source.assigned
    return statement


def _get_call(statement: ir.Node, *names: str) -> ir.Call | None:
    """Return the value of `statement` if it calls a builtin: one of `names`, if there are any."""
    if not isinstance(statement, ir.Evaluate | ir.Assign | ir.AssignResults):
        return None
    name = ir.get_builtin_name(call := statement.value)
    return call if isinstance(call, ir.Call) and name and (name in names or not names) else None


def _is_graphics(call: ir.Call) -> bool:
    callee = call.callee
    return isinstance(callee, ir.Builtin) and callee.signature.module.startswith("graphics.")


def _list_assigned_names(root: object) -> list[str]:
    return [ir.get_target_name(x) for node in ir.walk(root) for x in ir.get_targets(node)]


def _list_variable_names(root: object) -> list[str]:
    return [x.name for x in ir.walk(root) if isinstance(x, ir.Variable)]


def _has_effects(root: object) -> bool:
    calls = (x for x in ir.walk(root) if isinstance(x, ir.Call))
    return any(ir.get_effects(x) or not ir.get_builtin_name(x) for x in calls)


def _iterate_bodies(block: ir.Block) -> Iterator[Body]:
    yield block.statements
    for node in list(ir.walk(block.statements)):
        if isinstance(node, ir.Branch | ir.For | ir.While | ir.Try):
            yield node.body


def _iterate_following(body: Body, statement: ir.Statement) -> Iterator[ir.Statement]:
    return (x for x in body[body.index(statement) + 1 :] if not isinstance(x, ir.Comment))


def _replace(body: Body, statement: ir.Statement, *calls: ir.Call) -> None:
    index = body.index(statement)
    body[index : index + 1] = [_create_statement(statement, call) for call in calls]


class _BlockRewriter:
    """Rewrites the graphics statements of one script or function."""

    def __init__(self, block: ir.Block) -> None:
        self._block = block
        self._use_counts = Counter([*_list_variable_names(block.statements), *block.scope.outputs])
        self._creators: dict[ir.Node, str] = {}  # for each use of a handle, its latest creator
        self._find_creators()

    def _find_creators(self) -> None:
        latest: dict[str, str] = {}
        for node in ir.walk(self._block.statements):
            if isinstance(node, ir.Variable) and latest.get(node.name):
                self._creators[node] = latest[node.name]
            for target in ir.get_targets(node):
                if not isinstance(target, ir.Field):
                    call = _get_call(node)
                    name = call.callee.name if call and _is_graphics(call) else ""
                    latest[ir.get_target_name(target)] = name

    def _get_creator(self, node: ir.Expression) -> str | None:
        """Return the function that probably created the handle `node`; emission verifies it."""
        if isinstance(node, ir.Subscript) and not node.has_braces:
            node = node.base
        return self._creators.get(node) or ir.get_builtin_name(node)

    def rewrite(self) -> None:
        self._remove_waitbars()
        for rewrite in (
            self._rewrite_property_assignment,
            self._rewrite_allocation,
            self._rewrite_tiles,
            self._rewrite_axes_argument,
            self._rewrite_plotyy,
            self._rewrite_function_plot,
            self._merge_surface_style,
            self._merge_contour_labels,
        ):
            for body in _iterate_bodies(self._block):
                for statement in [x for x in body if _get_call(x) or isinstance(x, ir.Assign)]:
                    rewrite(body, statement)

    def _remove_waitbars(self) -> None:
        """Remove the statements that open, update and close progress bars, if nothing reads one."""
        statements: list[tuple[Body, ir.Statement]] = []
        for body in _iterate_bodies(self._block):
            for statement in body:
                call = _get_call(statement, "waitbar", "close", "delete", "set")
                if call and "waitbar" in map(self._get_creator, [call, *call.arguments[:1]]):
                    if _has_effects(call.arguments):
                        return
                    statements.append((body, statement))
        nodes = [statement for _, statement in statements]
        counts = Counter(_list_variable_names(nodes))
        if all(counts[name] == self._use_counts[name] for name in _list_assigned_names(nodes)):
            for body, statement in statements:
                body.remove(statement)

    def _rewrite_property_assignment(self, body: Body, statement: ir.Statement) -> None:
        """Replace ``h.Name = value`` by ``set(h, 'Name', value)``."""
        match statement:
            case ir.Assign(target=ir.Field(base=base, name=str(name)), value=value, echo=False):
                if self._get_creator(base):
                    label = ir.Text(statement.offset, name)
                    _replace(body, statement, _create_call(statement, "set", base, label, value))

    def _rewrite_allocation(self, _: Body, statement: ir.Statement) -> None:
        """Replace ``h = gobjects(1, n)`` or ``h = zeros(1, n)`` by ``h = []``, for handles."""
        call = _get_call(statement, "gobjects", "zeros")
        if not (call and isinstance(statement, ir.Assign)) or statement.echo:
            return
        names = _list_assigned_names(statement)
        others = [
            (node, target)
            for node in ir.walk(self._block.statements)
            for target in ir.get_targets(node)
            if node is not statement and ir.get_target_name(target) in names
        ]
        are_handles = all(
            isinstance(target, ir.Subscript) and _get_call(node, *HANDLE_CREATORS)
            for node, target in others
        )
        if others and are_handles and not _has_effects(call.arguments):
            statement.value = ir.Concatenation(call.offset, [])

    def _rewrite_tiles(self, body: Body, statement: ir.Statement) -> None:
        """Replace ``tiledlayout(m, n)`` and its ``nexttile`` calls by ``clf`` and ``subplot``."""
        layout = _get_call(statement, "tiledlayout")
        size = layout.arguments[:2] if layout else []
        if len(size) < 2 or not all(isinstance(x, ir.Number | ir.Variable) for x in size):
            return
        following = _iterate_following(body, statement)
        scope = list(takewhile(lambda x: not _get_call(x, "tiledlayout", "figure"), following))
        names = _list_assigned_names(statement)
        owned = [
            call
            for node in ir.walk(scope)
            if (call := _get_call(node, "nexttile", "title")) and call.arguments
            if isinstance(call.arguments[0], ir.Variable) and call.arguments[0].name in names
        ]
        is_resized = set(_list_assigned_names(scope)) & set(_list_variable_names(size))
        if is_resized or _list_variable_names(scope).count("".join(names)) > len(owned):
            return
        for call in owned:
            del call.arguments[0]
            if call.callee.name == "title":
                call.callee = _create_call(call, "sgtitle").callee
        for call, index in _number_tiles(scope).items():
            grid = (copy(x) for x in size)
            vars(call).update(vars(_create_call(call, "subplot", *grid, index)))
        _replace(body, statement, _create_call(statement, "clf"))

    def _rewrite_axes_argument(self, body: Body, statement: ir.Statement) -> None:
        """Replace ``plot(ax, ...)`` by ``axes(ax); plot(...)``."""
        call = _get_call(statement, *AXES_COMMANDS)
        if not (call and call.arguments):
            return
        axes = call.arguments[0]
        if ir.get_builtin_name(axes) == "gca":
            del call.arguments[0]
        elif self._get_creator(axes) in AXES_CREATORS and call.callee.name not in _OWNED_LABELS:
            callee = _create_call(call, "axes").callee
            selection = TargetSelection(call.offset, callee, [call.arguments.pop(0)])
            body.insert(body.index(statement), _create_statement(statement, selection))

    def _rewrite_plotyy(self, body: Body, statement: ir.Statement) -> None:
        """Replace ``plotyy(x1, y1, x2, y2)`` by a ``plot`` on each side of ``yyaxis``."""
        call = _get_call(statement, "plotyy")
        if call and isinstance(statement, ir.Evaluate) and len(call.arguments) == 4:
            left, right = (_create_call(call, "plot", *call.arguments[k : k + 2]) for k in (0, 2))
            to_right, to_left = (
                _create_call(call, "yyaxis", ir.Text(call.offset, x)) for x in ("right", "left")
            )
            _replace(body, statement, left, to_right, right, to_left)

    def _rewrite_function_plot(self, _: Body, statement: ir.Statement) -> None:
        """Replace `f` in ``fplot(f, ...)`` by ``f(randn)``, so that it is inferred for numbers.

        The rules for function plots emit only `f`.
        """
        if (call := _get_call(statement, *FUNCTION_PLOT_ARITIES)) and call.arguments:
            arity = FUNCTION_PLOT_ARITIES[call.callee.name]
            samples: list[ir.Expression] = [_create_call(call, "randn") for _ in range(arity)]
            call.arguments[0] = ir.Subscript(call.offset, call.arguments[0], samples)

    def _merge_surface_style(self, body: Body, statement: ir.Statement) -> None:
        """Move the options of ``h = mesh(...); set(h, ...)`` into the first call."""
        if not (surface := _get_call(statement, "mesh", "surf")):
            return
        following = next(_iterate_following(body, statement), statement)
        match statement, _get_call(following, "set"):
            case (
                ir.Assign(target=ir.Variable(name=name)),
                ir.Call(arguments=[ir.Variable() as handle, *pairs]),
            ) if handle.name == name and name not in _list_variable_names(pairs):
                if all(
                    isinstance(x, ir.Text) and x.value.lower() in _SURFACE_STYLES
                    for x in pairs[::2]
                ):
                    surface.arguments += pairs
                    body.remove(following)

    def _merge_contour_labels(self, body: Body, statement: ir.Statement) -> None:
        """Replace ``[C, h] = contour(...); clabel(C, h)`` by the option ``ShowText``."""
        if not (contour := _get_call(statement, "contour")):
            return
        following = next(_iterate_following(body, statement), statement)
        names = _list_assigned_names(statement)
        labeling = _get_call(following, "clabel")
        if not (names and labeling and _list_variable_names(labeling) == names):
            return
        has_levels = len(labeling.arguments) > len(names)
        if not has_levels and all(self._use_counts[name] == 2 for name in names):
            contour.arguments += [ir.Text(contour.offset, x) for x in ("ShowText", "on")]
            body.remove(following)
            _replace(body, statement, contour)


def _number_tiles(statements: Body) -> dict[ir.Call, ir.Expression]:
    """Return the tile index of each ``nexttile`` call in `statements`, as far as it is known."""
    indices: dict[ir.Call, ir.Expression] = {}
    count: float | None = 0  # of the tiles so far, if they are the first ones
    for statement in statements:
        calls = [call for x in ir.walk(statement) if (call := _get_call(x, "nexttile"))]
        match statement, calls:
            case _, []:
                pass
            case _, [ir.Call(arguments=[]) as call] if count is not None and _get_call(statement):
                count += 1.0
                indices[call] = ir.Number(call.offset, count)
            case (
                ir.For(variable=variable, values=ir.Range(first=ir.Number(value=1), step=None)),
                [ir.Call(arguments=[]) as call],
            ) if count == 0 and _runs_once_per_iteration(call, statement):
                count, indices[call] = None, copy(variable)
            case _:
                count = None
                indices |= {
                    x: x.arguments[0]
                    for x in calls
                    if len(x.arguments) == 1 and isinstance(x.arguments[0], ir.Number)
                }
    return indices


def _runs_once_per_iteration(call: ir.Call, loop: ir.For) -> bool:
    return (
        call in map(_get_call, loop.body)
        and loop.variable.name not in _list_assigned_names(loop.body)
        and not any(isinstance(x, ir.Continue) for x in ir.walk(loop.body))
    )


def _is_pure_setting(statement: ir.Statement) -> bool:
    call = _get_call(statement, *_SETTINGS) if isinstance(statement, ir.Evaluate) else None
    nodes = ir.walk(call.arguments) if call else ()
    return bool(call) and not any(isinstance(x, ir.Subscript | ir.Call) for x in nodes)


def _starts_with_plot(statements: Body, hold: HoldAnalysis) -> bool:
    """Return whether the first effect of `statements` is a plot, provided that each loop runs."""
    for statement in statements:
        if plot := _get_call(statement, *REPLACING):
            return hold.is_plot(plot)
        nodes = list(ir.walk(statement))
        if any(isinstance(x, ir.Break | ir.Continue | ir.Return) for x in nodes):
            return False
        if not _has_effects(statement):
            continue
        match statement:
            case ir.For(values=ir.Range() as values) if not _has_effects(values):
                return _starts_with_plot(statement.body, hold)
            case ir.If(branches=[*_, ir.Branch(test=None)] as branches):
                return all(
                    not _has_effects(x.test) and _starts_with_plot(x.body, hold) for x in branches
                )
        return False
    return False


def _remove_discarded_settings(body: Body, hold: HoldAnalysis) -> None:
    """Replace by a comment each setting of empty axes in `body` that the next plot resets."""
    for statement in filter(_is_pure_setting, list(body)):
        if statement not in body or not hold.has_fresh_axes(_get_call(statement)):
            continue
        following = list(_iterate_following(body, statement))
        settings = list(takewhile(_is_pure_setting, following))
        if not _starts_with_plot(following[len(settings) :], hold):
            continue
        for setting in (statement, *settings):
            assert isinstance(setting, ir.Evaluate)
            name = ir.get_builtin_name(setting.value)
            text = f" {name} is omitted: without hold on, the next plot resets it."
            comment = ir.Comment(setting.offset, text)
            comment.assigned = setting.assigned
            body[body.index(setting)] = comment


def rewrite_graphics(blocks: list[ir.Block]) -> None:
    """Rewrite the graphics statements in `blocks`, of which the first is the main program."""
    for block in blocks:
        _BlockRewriter(block).rewrite()
    bodies = [x for block in blocks for x in _iterate_bodies(block)]
    if any(_is_pure_setting(x) for body in bodies for x in body):
        hold = HoldAnalysis(blocks[0].statements)
        for body in bodies:
            _remove_discarded_settings(body, hold)
