"""Tracks MATLAB's ``hold`` state, to find the plots that replace the contents of their axes.

matplotlib always adds to the current axes, so those plots are preceded by ``plt.cla()``.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from ....analysis import ir
from ..names import split_names
from .drawing_history import CallSequences
from .webs import get_literal_words

# These replace the axes' contents unless ``hold`` is on.
REPLACING = split_names(
    "plot plot3 semilogx semilogy loglog stem stairs bar barh scatter scatter3 hist histogram "
    "errorbar fill area image imagesc imshow mesh meshc surf surfc surfl contour contourf quiver "
    "pie plotpv plotvec plotv plotchar plotsom plotsompos pcolor heatmap confusionchart fplot "
    "ezplot ezmesh ezsurf fmesh fsurf boxplot gscatter"
)
_ADDING = split_names(
    "title xlabel ylabel zlabel text line xline yline legend axis xlim ylim grid plotpc patch "
    "rectangle xticks yticks xticklabels yticklabels lsline daspect pbaspect"
)
# These act on the current axes, unless their first argument is another axes.
AXES_COMMANDS = (
    REPLACING
    | _ADDING
    | split_names(
        "hold cla box view colorbar caxis clim zlim xtickangle ytickangle xscale yscale yyaxis"
    )
)
AXES_CREATORS = ("subplot", "nexttile", "gca", "axes")
HANDLE_CREATORS = (REPLACING | _ADDING | {*AXES_CREATORS, "figure"}) - split_names(
    "hist axis xlim ylim xticks yticks xticklabels yticklabels contour contourf daspect pbaspect"
)
WHOLE_FIGURE = split_names(
    "plotperf plotperform plottrainstate plotregression ploterrhist plotroc plotes plotsomtop "
    "plotsomnc plotsomnd plotsomhits plotsomplanes plotwb hintonw hintonwb plotresponse "
    "ploterrcorr plotinerrcorr plotconfusion plotfit postreg"
)
MAX_CALL_DEPTH = 6
LOOP_PASS_COUNT = 3

type Statuses = frozenset[tuple[bool, bool]]  # each possible (is held, has contents)
_UNKNOWN_CELL = (None,)  # stands for the subplots that a variable selected
_UNKNOWN_FIGURE = ("",)  # stands for the figures that only some runs open
_FRESH: Statuses = frozenset({(False, False)})
_RIGHT_SIDE = ("right side",)  # ends the cell key of the axes that ``yyaxis right`` selects

type AxesKey = tuple[Any, Any]  # a figure and a cell


class TargetSelection(ir.Call):
    """A call of ``axes`` that selects the axes argument of the next call, at the same offset.

    In MATLAB, that call leaves the current axes unchanged.
    """


@dataclass(frozen=True)
class _State:
    figure: Any = (1.0,)
    cell: Any = ()  # the arguments of ``subplot``
    statuses: dict[AxesKey, Statuses] = field(default_factory=dict)
    has_figure: bool = False
    numbers: frozenset[Any] = frozenset()  # the keys of the figures that ``figure`` has opened
    handles: dict[Any, AxesKey] = field(default_factory=dict)  # by the key of their variable
    # MATLAB's current axes, while a `TargetSelection` has selected others in pyplot.
    displaced: tuple[AxesKey, ir.Call] | None = None

    @property
    def current(self) -> Statuses:
        return self.statuses.get((self.figure, self.cell), _FRESH)

    def with_current(self, statuses: Any) -> _State:
        updated_statuses = self.statuses | {(self.figure, self.cell): frozenset(statuses)}
        return replace(self, statuses=updated_statuses, has_figure=True)

    def drop_statuses(self, is_dropped: Any) -> _State:
        kept_statuses = {key: x for key, x in self.statuses.items() if not is_dropped(*key)}
        return replace(self, statuses=kept_statuses)


def _join(a: _State, b: _State) -> _State:
    keys = a.statuses.keys() | b.statuses.keys()
    statuses = {k: a.statuses.get(k, _FRESH) | b.statuses.get(k, _FRESH) for k in keys}
    statuses[b.figure, b.cell] = a.current | b.current
    numbers = a.numbers if a.numbers == b.numbers else a.numbers | b.numbers | {_UNKNOWN_FIGURE}
    return replace(
        b,
        statuses=statuses,
        has_figure=a.has_figure or b.has_figure,
        numbers=numbers,
        handles={name: key for name, key in b.handles.items() if a.handles.get(name, key) == key},
        displaced=a.displaced or b.displaced,
    )


def _describe(arguments: list[ir.Expression]) -> tuple[Any, ...]:
    key = tuple(
        getattr(x, "value", getattr(x, "name", getattr(x, "operator", "")))
        for x in ir.walk(arguments)
    )
    is_packed = len(key) == 1 and isinstance(key[0], float) and key[0] > 110  # subplot(211)
    return tuple(map(float, str(int(key[0])))) if is_packed else key


class HoldAnalysis:
    """An abstract interpreter for the plotting commands of a program."""

    def __init__(self, statements: list[ir.Statement]) -> None:
        self._statuses_by_call: dict[ir.Call, Statuses] = {}
        self._statuses_by_addition: dict[ir.Call | None, Statuses] = {}
        self.after_figure: set[ir.Call] = set()  # a figure may exist before them
        self.covering: set[ir.Call] = set()  # subplots that replace other axes
        self.panel_plots: set[ir.Call] = set()  # of `WHOLE_FIGURE`, in a subplot
        self.figure_calls, self.axes_calls = CallSequences(), CallSequences()
        self._statement_calls: set[ir.Expression] = set()
        self.figure_numbers: dict[ir.Call, float | None] = {}  # where pyplot would differ
        # Whether each ``axes(h)`` may change the current axes; None if pyplot cannot follow it.
        self.axes_selections: dict[ir.Call, bool | None] = {}
        self._target_offset = -1  # of the latest `TargetSelection`
        self._depth = 0
        self._visit_block(statements, _State())

    def is_plot(self, call: ir.Call) -> bool:
        return call in self._statuses_by_call

    def has_fresh_axes(self, call: ir.Call | None) -> bool:
        """Return whether the axes are always empty, with ``hold`` off, when `call` adds to them."""
        return self._statuses_by_addition.get(call) == _FRESH

    def find_sole_plots(self) -> set[ir.Call]:
        """Return the plots that never add to existing contents with ``hold`` on."""
        return {
            call
            for call, statuses in self._statuses_by_call.items()
            if (True, True) not in statuses
        }

    def find_held_plots(self) -> set[ir.Call]:
        """Return the plots that always run with ``hold`` on."""
        return {
            call for call, seen in self._statuses_by_call.items() if all(held for held, _ in seen)
        }

    def find_clearing_plots(self) -> set[ir.Call] | None:
        """Return the plots that must clear their axes, or None if known only at run time."""
        clearing = {
            call for call, statuses in self._statuses_by_call.items() if (False, True) in statuses
        }
        return (
            None
            if any((True, True) in self._statuses_by_call[call] for call in clearing)
            else clearing
        )

    def _visit_block(self, statements: list[ir.Statement], state: _State) -> _State:
        for statement in statements:
            state = self._visit_statement(statement, state)
        return state

    def _visit_statement(self, node: ir.Statement, state: _State) -> _State:
        if isinstance(node, ir.If | ir.Switch):
            exits = [self._visit_block(branch.body, state) for branch in node.branches]
            result = state if not exits or node.branches[-1].test else exits.pop()
            for other in exits:
                result = _join(result, other)
            return result
        if isinstance(node, ir.For | ir.While):
            for _ in range(LOOP_PASS_COUNT if self._has_calls(node) else 0):
                end = self._visit_block(node.body, self._invalidate_axes_keys(node, state))
                state = _join(state, end)
            return end if isinstance(node, ir.For) and self._has_calls(node) else state
        if isinstance(node, ir.Try):
            return self._visit_block([*node.body, *node.handler], state)
        if isinstance(node, ir.Evaluate):
            self._statement_calls.add(node.value)
        for call in reversed([x for x in ir.walk(node) if isinstance(x, ir.Call)]):
            state = self._visit_call(call, state)
        return self._record_handle(node, self._invalidate_axes_keys(node, state))

    def _record_handle(self, node: ir.Statement, state: _State) -> _State:
        if isinstance(node, ir.Assign) and ir.get_builtin_name(node.value) in (
            *AXES_CREATORS,
            "figure",
            "gcf",
        ):
            handle = {_describe([node.target]): (state.figure, state.cell)}
            return replace(state, handles=state.handles | handle)
        return state

    def _uses_current_axes(self, call: ir.Call, name: str | None, state: _State) -> bool:
        first = [x for x in call.arguments[:1] if not isinstance(x, ir.Text)]
        has_target = call.offset == self._target_offset or _describe(first) in state.handles
        return name in AXES_COMMANDS | WHOLE_FIGURE | {"gca", "zlabel"} and not has_target

    def _select_handle(self, call: ir.Call, state: _State) -> _State:
        """Return the state after `call`, which is ``axes(handle)``."""
        current, key = (state.figure, state.cell), state.handles.get(_describe(call.arguments))
        is_switch = self.axes_selections.get(call, False)
        is_known = key is not None and is_switch is not None
        self.axes_selections[call] = (is_switch or key != current) if is_known else None
        if key is None:
            return state
        displaced = None
        if isinstance(call, TargetSelection):
            self._target_offset = call.offset
            original = state.displaced[0] if state.displaced else current
            displaced = None if key == original else (original, call)
        return replace(state, figure=key[0], cell=key[1], displaced=displaced)

    def _select_side(self, call: ir.Call, state: _State) -> _State:
        """Return the state after ``yyaxis``, whose two sides share the ``hold`` state."""
        cell = state.cell[:-1] if state.cell[-1:] == _RIGHT_SIDE else state.cell
        is_right = "".join(get_literal_words(call) or ()).lower() == "right"
        selected = replace(state, cell=cell + _RIGHT_SIDE if is_right else cell)
        return selected.with_current(
            (is_held, has_contents)
            for is_held, _ in state.current
            for _, has_contents in selected.current
        )

    def _has_calls(self, node: ir.Statement) -> bool:
        return any(
            isinstance(x.callee, ir.UserFunction) or not ir.get_default_result_count(x.callee)
            for x in ir.walk(node)
            if isinstance(x, ir.Call)
        )

    def _invalidate_axes_keys(self, node: ir.Statement, state: _State) -> _State:
        """Return `state` without the axes whose keys use a variable that `node` assigns.

        After an assignment to ``k``, ``figure(k)`` and ``subplot(2, 2, k)`` select other axes.
        """
        names = {ir.get_target_name(target) for target in ir.get_targets(node)}
        variables = {x.name for x in ir.get_targets(node) if isinstance(x, ir.Variable)}
        if variables and state.handles:
            handles = {
                name: key
                for name, key in state.handles.items()
                if variables.isdisjoint((*name, *key[0], *key[1]))
            }
            state = replace(state, handles=handles)
        if not any(
            names.intersection(key[0], names) or names.intersection(key[1])
            for key in state.statuses
        ):
            return state
        current = state.current
        if names.intersection((*state.figure, *state.cell)):
            state = replace(state, cell=(node,))
        state = state.drop_statuses(lambda figure, cell: names.intersection((*figure, *cell)))
        visited_statuses = state.statuses | {(state.figure, _UNKNOWN_CELL): current}
        return replace(state, statuses=visited_statuses).with_current(current)

    def _visit_call(self, call: ir.Call, state: _State) -> _State:
        name = ir.get_builtin_name(call)
        if isinstance(call.callee, ir.UserFunction) and self._depth < MAX_CALL_DEPTH:
            self._depth += MAX_CALL_DEPTH // 3
            statements = call.callee.get_function().block.statements
            end = self._visit_block(statements, replace(state, handles={}))
            state = replace(end, handles=state.handles)
            self._depth -= MAX_CALL_DEPTH // 3
            return state
        if state.has_figure:
            self.after_figure.add(call)
        if name == "hist" and call not in self._statement_calls:
            return state  # it only counts
        self._record_call(call, name, state)
        if state.displaced and self._uses_current_axes(call, name, state):
            self.axes_selections[state.displaced[1]] = None
        if name in REPLACING or name in _ADDING:
            seen: Any = self._statuses_by_call if name in REPLACING else self._statuses_by_addition
            seen[call] = seen.get(call, frozenset()) | state.current
            return state.with_current((is_held, True) for is_held, _ in state.current)
        if name in WHOLE_FIGURE:
            if state.cell and any(
                ir.get_builtin_name(x) == "subplot"
                for x in self.figure_calls.get_neighbors(call).before
            ):
                self.panel_plots.add(call)
            if name == "plotes" and not state.cell:  # it has two subplots
                state = replace(state, cell=(1.0, 2.0, 1.0)).with_current({(False, True)})
                state = state.drop_statuses(lambda *key: key == (state.figure, ()))
                state = replace(state, cell=(1.0, 2.0, 2.0))
            return state.with_current({(False, True)})
        if name == "hold":
            word = "".join((get_literal_words(call) or [""])[-1:]).lower()
            return state.with_current(
                (word != "off" if word else not is_held, has_contents)
                for is_held, has_contents in state.current
            )
        if name == "cla":
            return state.with_current((is_held, False) for is_held, _ in state.current)
        return self._select_axes(call, name, state)

    def _record_call(self, call: ir.Call, name: str | None, state: _State) -> None:
        if name in REPLACING and not any(is_held for is_held, _ in state.current):
            self.axes_calls.restart(state.figure, state.cell)
        if name in ("clf", "close"):
            prefix = () if name == "close" and get_literal_words(call) else (state.figure,)
            self.axes_calls.restart(*prefix)
            if name == "close":
                self.figure_calls.restart(*prefix)
        elif isinstance(call.callee, ir.Builtin) and (
            name in REPLACING | WHOLE_FIGURE or call.callee.signature.module.startswith("graphics.")
        ):
            self.figure_calls.append((state.figure,), call)
            self.axes_calls.append((state.figure, state.cell), call)

    def _find_new_figure(self, call: ir.Call, keys: frozenset[Any]) -> tuple[Any, ...]:
        """Return the key of the figure that `call` opens: the lowest free number, if known."""
        is_repeated = call in self.figure_numbers
        self.figure_numbers[call] = None
        if is_repeated or not all(len(key) == 1 and isinstance(key[0], float) for key in keys):
            return (call,)
        number = next(float(k) for k in range(1, len(keys) + 2) if (k,) not in keys)
        if any(key[0] > number for key in keys):  # pyplot would take the highest number plus 1
            self.figure_numbers[call] = number
        return (number,)

    def _select_axes(self, call: ir.Call, name: str | None, state: _State) -> _State:
        if name == "yyaxis":
            return self._select_side(call, state)
        if name == "axes" and call.arguments:
            return self._select_handle(call, state)
        if state.displaced and name in ("subplot", "figure", "gcf", "clf", "close"):
            (figure, _), selection = state.displaced
            is_new = name == "figure" and not call.arguments
            if not is_new and (figure != state.figure or name in ("figure", "close")):
                self.axes_selections[selection] = None
            state = state if name == "gcf" else replace(state, displaced=None)
        if name == "subplot":
            cell = _describe(call.arguments)
            if any(
                f == state.figure and not c
                for f, c in state.statuses
                if (True, True) in state.statuses[f, c] or (False, True) in state.statuses[f, c]
            ):
                self.covering.add(call)
            state = state.drop_statuses(lambda figure, other: figure == state.figure and not other)
            state = replace(state, cell=cell, has_figure=True)
            earlier = state.statuses.get((state.figure, _UNKNOWN_CELL), _FRESH)
            is_new = (state.figure, cell) not in state.statuses
            is_constant = all(isinstance(x, float) for x in cell)
            return state.with_current(earlier) if is_new and is_constant else state
        if name == "figure":
            is_numbered = call.arguments and not isinstance(call.arguments[0], ir.Text)
            numbers = state.numbers | ({state.figure} if state.has_figure else set())
            figure = (
                _describe(call.arguments[:1])
                if is_numbered
                else self._find_new_figure(call, numbers)
            )
            figure = state.handles.get(figure, (figure,))[0]
            state = replace(state, numbers=numbers | {figure})
            if not is_numbered:
                self.figure_calls.restart(figure)
                self.axes_calls.restart(figure)
            state = state if is_numbered else state.drop_statuses(lambda other, _: other == figure)
            cells = [cell for other, cell in state.statuses if other == figure]
            return replace(state, figure=figure, cell=cells[-1] if cells else (), has_figure=True)
        if name == "close" and get_literal_words(call):
            return _State()
        if name == "close":
            state = replace(state, numbers=state.numbers | {_UNKNOWN_FIGURE})
        if name in ("clf", "close"):
            return replace(state.drop_statuses(lambda figure, _: figure == state.figure), cell=())
        return state
