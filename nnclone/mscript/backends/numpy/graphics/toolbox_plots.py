"""The toolbox's plots and network diagrams, as calls of their Python functions."""

import re

from ....analysis import ir
from ..code import Code, Form, format_call
from ..context import PLACEHOLDER, MultipleResults
from ..conversion import restore_matrix, to_argument
from ..functions.calls import Call, EmittedCode, register
from ..functions.toolbox import format_toolbox_argument
from ..names import mark_matlab, mark_toolbox
from ..planning.hold_state import WHOLE_FIGURE
from .artists import create_artist, get_figure_calls, get_previous_line


def _format_plot_arguments(call: Call, nodes: list[ir.Expression]) -> list[str]:
    texts = []
    for node in nodes:
        code = call.cx.emit(node)
        text = (
            restore_matrix(code).text
            if code.form in (Form.ARTISTS, Form.SCALAR)
            else format_toolbox_argument(
                call.cx,
                node,
                call.name in ("plotpv", "plotpc", "plotes", "plotvec", "postreg", "plotregression"),
            )
        )
        texts.append(
            "None"
            if text == "[]"
            else text or format_call(mark_matlab("to_toolbox"), to_argument(code))
        )
    return texts


def _format_target(call: Call) -> dict[str, str]:
    """Return the ``figure`` or ``ax`` argument of the toolbox plot `call`, if it needs one.

    In a script these plots draw in the current figure; in Python they default to a new figure.
    """
    program = call.cx.program
    if call.node in program.panel_plots:
        return {"figure": f"{mark_matlab('create_subfigure')}()"}
    if call.node not in program.plots_after_figure or call.name in ("plotpc", "plotep"):
        return {}
    is_sole = call.node in program.sole_plots and not get_figure_calls(call).includes("subplot")
    if not (is_sole or call.name in WHOLE_FIGURE):
        return {"ax": "plt.gca()"}
    selection = get_previous_line(call)
    is_mergeable = re.fullmatch(r"plt\.figure\(\d*\)", selection) and not call.cx.lines[-1].comment
    if not is_mergeable or program.cleared_plots is None:
        return {"figure": "plt.gcf()"}
    call.cx.lines.pop()
    return {} if selection == "plt.figure()" else {"figure": selection}


@register(
    "plotpv plotvec plotv plotchar plotsom plotsompos plotpc plotep " + " ".join(WHOLE_FIGURE)
)
def emit_toolbox_plot(call: Call) -> EmittedCode | None:
    arguments = _format_plot_arguments(call, call.node.arguments)
    target = _format_target(call)
    if call.name != "postreg" or not call.result_count:
        return create_artist(call, format_call(mark_toolbox(call.name), *arguments, **target))
    call.cx.program.has_figures = True
    count = call.result_count
    text = format_call(
        mark_toolbox("postreg"), *arguments, **target, nargout=None if count == 3 else count
    )
    items = [call.create(PLACEHOLDER, Form.ANY, is_numpy=False) for _ in range(count)]
    return (
        MultipleResults(text, items) if count > 1 else call.create(text, Form.ANY, is_numpy=False)
    )


@register("gensim")
def emit_simulink_model(call: Call) -> Code | None:
    if call.result_count or not call.arguments:
        return None
    return create_artist(
        call, format_call(mark_matlab("gensim"), *map(to_argument, call.arguments))
    )
