"""The lab report's section on backpropagation and the training functions."""

from nnclone.lab.documents.translation import mark_translatable, translate

from .context import ReportContext
from .figures import draw_flowchart
from .problems import TableProblem

RULE_DESCRIPTIONS = {
    ("traingd",): mark_translatable(
        "`traingd` steps down the gradient: $\\Delta w = -\\alpha g$, with the learning rate "
        "$\\alpha$ (`lr`)."
    ),
    ("traingdm",): mark_translatable(
        "`traingdm` keeps a fraction $m$ (`mc`) of the last step: "
        "$\\Delta w \\leftarrow m\\,\\Delta w - (1 - m)\\,\\alpha g$. Its first step is "
        "$\\Delta w = -\\alpha g$, without the factor $1 - m$."
    ),
    ("traingda", "traingdx"): mark_translatable(
        "`traingda` raises $\\alpha$ after a good step, and undoes a bad step and lowers "
        "$\\alpha$. `traingdx` adds momentum to that."
    ),
    ("trainc", "trainr"): mark_translatable(
        "`trainc` and `trainr` take `traingdm`'s step after every sample, in cyclic or in random "
        "order."
    ),
    ("trainrp",): mark_translatable(
        "`trainrp` uses only the sign of each derivative: "
        "$\\Delta w_i = -\\Delta_i\\,\\mathrm{sign}(g_i)$. Each $\\Delta_i$ grows while its sign "
        "holds, and shrinks when it flips."
    ),
    ("traincgf", "traincgp", "traincgb", "trainscg"): mark_translatable(
        "`traincgf`, `traincgp` and `traincgb` search along conjugate directions "
        "$d \\leftarrow -g + \\beta d$, and differ in $\\beta$ and in when they restart. "
        "`trainscg` estimates the step's length instead of searching."
    ),
    ("trainbfg", "trainoss"): mark_translatable(
        "`trainbfg` searches along $-H^{-1} g$, and learns the curvature $H$ from successive "
        "gradients. `trainoss` remembers only the last step."
    ),
    ("trainlm", "trainbr"): mark_translatable(
        "`trainlm` solves $(J^T J / Q + \\mu I)\\,\\Delta w = -J^T e / Q$, where $J$ holds the "
        "derivative of each error $e$ by each weight. It raises the damping $\\mu$ until the step "
        "lowers $E$. `trainbr` takes such steps on $E$ plus a penalty on large weights, and sets "
        "the penalty's strength from the data."
    ),
}
# The network's output, the error, the deltas and the gradient.
SCALAR_EQUATIONS = (
    r"y = \sum_j v_j\, a_j + c, \qquad a_j = f(n_j), \qquad n_j = w_j\, p + b_j",
    r"E = \frac{1}{Q} \sum_q e_q^2, \qquad e_q = t_q - y_q",
    r"\delta_q = -\frac{2}{Q}\, e_q, \qquad \delta_{jq} = f'(n_{jq})\, v_j\, \delta_q",
    r"\frac{\partial E}{\partial v_j} = \sum_q \delta_q\, a_{jq}, \quad "
    r"\frac{\partial E}{\partial c} = \sum_q \delta_q, \quad "
    r"\frac{\partial E}{\partial w_j} = \sum_q \delta_{jq}\, p_q, \quad "
    r"\frac{\partial E}{\partial b_j} = \sum_q \delta_{jq}",
)
_HIDDEN_LAYER = r"\qquad a_j = f(n_j), \qquad n_j = \sum_i w_{ji}\, p_i + b_j"
_HIDDEN_DELTA = r"\qquad \delta_{jq} = f'(n_{jq}) \sum_k v_{kj}\, \varepsilon_{kq}"
_VECTOR_GRADIENT = (
    r"\frac{\partial E}{\partial v_{kj}} = \sum_q \varepsilon_{kq}\, a_{jq}, \quad "
    r"\frac{\partial E}{\partial c_k} = \sum_q \varepsilon_{kq}, \quad "
    r"\frac{\partial E}{\partial w_{ji}} = \sum_q \delta_{jq}\, p_{iq}, \quad "
    r"\frac{\partial E}{\partial b_j} = \sum_q \delta_{jq}"
)
REGRESSION_EQUATIONS = (
    r"y_k = \sum_j v_{kj}\, a_j + c_k, " + _HIDDEN_LAYER,
    r"E = \frac{1}{SQ} \sum_q \sum_k e_{kq}^2, \qquad e_{kq} = t_{kq} - y_{kq}",
    r"\varepsilon_{kq} = -\frac{2}{SQ}\, e_{kq}, " + _HIDDEN_DELTA,
    _VECTOR_GRADIENT,
)
CLASSIFICATION_EQUATIONS = (
    r"y_k = \frac{e^{z_k}}{\sum_l e^{z_l}}, \qquad z_k = \sum_j v_{kj}\, a_j + c_k, "
    + _HIDDEN_LAYER,
    r"E = -\frac{1}{SQ} \sum_q \sum_k t_{kq} \ln y_{kq}",
    r"\varepsilon_{kq} = \frac{y_{kq} - t_{kq}}{SQ}, " + _HIDDEN_DELTA,
    _VECTOR_GRADIENT,
)


def add_theory_section(context: ReportContext) -> None:
    handout, assignment = context.handout, context.assignment
    equations: tuple[str, ...]
    if assignment.problem.error_name == "crossentropy":
        equations = CLASSIFICATION_EQUATIONS
        objective = translate("Training lowers the cross-entropy over $Q$ samples and $S$ classes:")
    elif "samples" in assignment.settings:
        equations = SCALAR_EQUATIONS
        objective = translate("Training lowers the mean squared error (mse) over $Q$ samples:")
    else:
        equations = REGRESSION_EQUATIONS
        objective = translate(
            "Training lowers the mean squared error (mse) over $Q$ samples and $S$ outputs:"
        )
    introductions = (
        translate("With the transfer function $f$ in its hidden layer, the network computes:"),
        objective,
        translate(
            "Backpropagation is the chain rule, applied from the output backwards. For each sample "
            "it finds a *delta* for every neuron: the derivative of $E$ by that neuron's net input."
        ),
        translate(
            "For `logsig`, $f' = a(1 - a)$; for `tansig`, $f' = 1 - a^2$; for `purelin`, $f' = 1$. "
            "A weight's derivative is its neuron's delta times its own input, summed over the "
            "samples:"
        ),
    )
    handout.add_section(translate("How it learns"))
    for introduction, equation in zip(introductions, equations, strict=True):
        handout.add_prose(introduction)
        handout.add_equation(equation)
    handout.add_prose(
        translate(
            "Together these derivatives are the gradient $g$. One pass through all the samples, "
            "usually with one update, is an *epoch*. Textbooks often update after each sample, on "
            "half its squared error; their learning rates are therefore not comparable with those "
            "here."
        )
    )
    handout.add_figure(
        draw_flowchart(isinstance(assignment.problem, TableProblem)),
        translate(
            "The training loop. It also ends if the gradient vanishes or no step lowers the error."
        ),
    )
    handout.add_prose(
        translate("The training functions differ only in how they make the step $\\Delta w$:")
    )
    functions = {"traingd", "traingdm", assignment.settings["trainFcn"]}
    if "trainFcn" in assignment.search_space:  # a question of that step is about these three
        functions.update(assignment.search_space["trainFcn"], ("trainlm", "trainrp", "trainscg"))
    handout.add_list(
        translate(text) for names, text in RULE_DESCRIPTIONS.items() if functions & {*names}
    )
