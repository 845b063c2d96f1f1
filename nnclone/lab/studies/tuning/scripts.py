"""The assignment's starting script and its run loop, in MATLAB and in Python."""

from textwrap import indent

from nnclone.engine import stopping
from nnclone.lab.comparison.runs import DIVERGENCE_RATIO
from nnclone.training.progress import LEARNING_RULE_TRAINERS
from nnclone.training.stop_reasons import STOP_MESSAGES

from .assignment import DESCENT_SETTINGS, Assignment, list_descent_settings
from .problems import (
    PI,
    VALIDATION_SAMPLE_COUNT,
    CosineProblem,
    FunctionProblem,
    Problem,
    Scaling,
    TableProblem,
)

SHOW_INTERVAL = 200
TOOLBOX_FUNCTIONS = (
    *("crossentropy", "fitnet", "init", "mapminmax", "mse", "newff", "patternnet"),
    *("rand", "randn", "rng", "sim", "train", "vec2ind"),
)
WEIGHT_BLOCKS = ("inputWeights{1, 1}", "layerWeights{2, 1}", "biases{1}", "biases{2}")

type Lines = list[tuple[str, str]]  # each statement in MATLAB and in Python


def format_number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def format_scaling(name: str, scaling: Scaling) -> str:
    """Return the expression that applies `scaling` to the variable `name`."""
    if scaling.offset:
        name = f"({name} {'-+'[scaling.offset < 0]} {format_number(abs(scaling.offset))})"
    return name if scaling.divisor == 1 else f"{name} / {format_number(scaling.divisor)}"


def create_scripts(assignment: Assignment) -> tuple[str, str]:
    """Return the starting script in MATLAB and in Python. Its first lines assign the settings."""
    problem = assignment.problem
    lines = [
        (f"{name} = '{x}';", f'{name} = "{x}"')
        if isinstance(x, str)
        else _create_common_line(f"{name} = {format_number(x)}")
        for name, x in assignment.settings.items()
    ]
    if isinstance(problem, TableProblem):
        lines += _create_table_lines(problem)
    else:
        lines += _create_function_lines(problem)
    lines += _create_parameter_lines(assignment)
    lines.append(("[net, tr] = train(net, p, t);", "net, tr = train(net, p, t)"))
    if isinstance(problem, TableProblem):
        lines.append(_create_common_line("y = sim(net, p)"))
    for name, (matlab, python) in _create_error_expressions(problem).items():
        if name != "train_error":
            lines.append((f"{name} = {matlab}", f'print("{name}", {python})'))
    matlab, python = _join_lines(lines)
    return matlab, f"import numpy as np\n{_format_import(python)}\n\n{python}"


def _create_run_lines(assignment: Assignment) -> Lines:
    """Return the statements that train from `seed`, and assign the run's `errors` and `costs`."""
    problem = assignment.problem
    errors = _create_error_expressions(problem)
    initial_function = assignment.settings["transferFcn"]
    body = [
        (
            f"net.layers{{1}}.transferFcn = '{initial_function}';",
            f'net.layers[1].transferFcn = "{initial_function}"',
        ),
        ("rng(seed);  net = init(net);", "rng(seed)\nnet = init(net)"),
        ("net.layers{1}.transferFcn = transferFcn;", "net.layers[1].transferFcn = transferFcn"),
        ("rng(seed);  [net, tr] = train(net, p, t);", "rng(seed)\nnet, tr = train(net, p, t)"),
    ]
    if "transferFcn" not in assignment.search_space:
        body = body[1::2]
    if isinstance(problem, TableProblem):
        body.append(_create_common_line("y = sim(net, p)"))
    worst_values = ["Inf"] * len(errors)
    if problem.error_name == "crossentropy":
        error_rate = "mean(vec2ind(y(:, tr.testInd)) ~= vec2ind(t(:, tr.testInd)))"
        errors["test_wrong"] = error_rate, "np." + _convert_indexing(error_rate).replace("~=", "!=")
        worst_values.append("1")
    matlab_errors, python_errors = zip(*errors.values(), strict=True)
    limit, divergence_message = f"{DIVERGENCE_RATIO:g} * tr.perf", STOP_MESSAGES[stopping.DIVERGED]
    return [
        *body,
        (
            "errors = [" + ", ...\n          ".join(matlab_errors) + "];",
            "errors = [" + ",\n          ".join(python_errors) + "]",
        ),
        *_create_block(
            (
                f"if ~(tr.perf(end) <= {limit}(1)) || strcmp(tr.stop, '{divergence_message}')",
                f'if not tr.perf[-1] <= {limit}[0] or tr.stop == "{divergence_message}":',
            ),
            [
                (
                    f"errors = [{', '.join(worst_values)}];",
                    f"errors = [{', '.join(worst_values).replace('Inf', 'np.inf')}]",
                )
            ],
        ),
        ("costs = [tr.epoch(end), tr.time(end)];", "costs = [tr.epoch[-1], tr.time[-1]]"),
    ]


def create_run_loops(assignment: Assignment) -> tuple[str, str]:
    """Return the code that follows the starting script and prints one row of a step's table.

    The code stores a row for each seed in `results`, and the three quartiles in `quartiles`.
    """
    body, seed_count = _create_run_lines(assignment), assignment.seed_count
    start = [("results = [];  curves = {};", "results, curves = [], []")]
    end: Lines = []
    if assignment.settings["goal"] > 0 or "goal" in assignment.search_space:
        start.append(_create_common_line("reached_count = 0"))
        is_reached = ("if tr.perf(end) <= goal", "if tr.perf[-1] <= goal:")
        body += _create_block(
            is_reached, [("reached_count = reached_count + 1;", "reached_count += 1")]
        )
        if any(map(assignment.ranks_by_speed, assignment.search_space)):
            start.insert(0, ("to_goal = true;", "to_goal = True"))
            body[-1:] = [
                ("elseif to_goal", "elif to_goal:"),
                ("    costs = [Inf, Inf];", "    costs = [np.inf, np.inf]"),
                body[-1],
            ]
        end.append(("reached_count", "print(reached_count)"))
    body += [
        ("results(end + 1, :) = [costs, errors];", "results.append(costs + errors)"),
        ("curves{end + 1} = tr.perf;", "curves.append(tr.perf)"),
    ]
    # The mean of four rows interpolates as `numpy.quantile` does, without NaN beside infinity.
    rows = [
        [((seed_count - 1) * quartile_index + offset) // 4 for offset in range(4)]
        for quartile_index in (2, 1, 3)
    ]
    matlab_rows = ("mean(sorted([" + " ".join(str(k + 1) for k in x) + "], :))" for x in rows)
    matlab, python = _join_lines(
        [
            *start,
            (
                "net.trainParam.show = NaN;  net.trainParam.showWindow = false;",
                "net.trainParam.update(show=np.nan, showWindow=False)",
            ),
            *_create_block(
                (f"for seed = 0:{seed_count - 1}", f"for seed in range({seed_count}):"), body
            ),
            ("sorted = sort(results, 1);", f"rows = {rows}"),
            ("format short g", "quartiles = np.sort(results, axis=0)[rows].mean(axis=1)"),
            ("quartiles = [" + "\n             ".join(matlab_rows) + "]", "print(quartiles)"),
            *end,
        ]
    )
    return matlab, f"{_format_import(python)}\n\n{python}"


def _format_stop(count: int | str) -> str:
    """Return the exclusive end of a range from 1 to `count`, a number or a variable."""
    return f"{count} + 1" if isinstance(count, str) else str(count + 1)


def _create_common_line(statement: str) -> tuple[str, str]:
    return f"{statement};", statement


def _join_lines(lines: Lines) -> tuple[str, str]:
    matlab, python = ("\n".join(filter(None, column)) for column in zip(*lines, strict=True))
    return matlab, python


def _format_import(python: str) -> str:
    return "from nnclone import " + ", ".join(x for x in TOOLBOX_FUNCTIONS if f"{x}(" in python)


def _create_block(header: tuple[str, str], body: Lines) -> Lines:
    return [header, *((indent(a, "    "), indent(b, "    ")) for a, b in body), ("end", "")]


def _convert_indexing(matlab: str) -> str:
    return matlab.replace("(:, ", "[:, ").replace("Ind)", "Ind]")


def _create_error_expressions(problem: Problem) -> dict[str, tuple[str, str]]:
    """Return the MATLAB and the Python expression of each error, by the name of the measure."""
    if isinstance(problem, TableProblem):
        errors = {
            f"{name}_error": f"{problem.error_name}(net, t(:, tr.{name}Ind), y(:, tr.{name}Ind))"
            for name in ("train", "val", "test")
        }
    else:
        errors = {
            f"{name}_error": f"mse(t{suffix} - sim(net, p{suffix}))"
            for name, suffix in (("train", ""), ("val", "v"), ("test", "2"))
            if name != "val" or problem.has_validation_set
        }
    return {name: (matlab, _convert_indexing(matlab)) for name, matlab in errors.items()}


def _create_parameter_lines(assignment: Assignment) -> Lines:
    """Return the statements that set the parameters of `Assignment.create_network`."""
    functions = assignment.list_training_functions()

    def restrict_lines(lines: Lines, names: list[str]) -> Lines:
        """Return `lines` under the condition that trainFcn is one of `names`."""
        if len(names) in (0, len(functions)):
            return lines if names else []
        matlab, python = ", ".join(map(repr, names)), ", ".join(f'"{x}"' for x in names)
        header = f"if ismember(trainFcn, {{{matlab}}})", f"if trainFcn in [{python}]:"
        return _create_block(header, lines)

    lines = [_create_common_line(f"net.trainParam.{name} = {name}") for name in ("epochs", "goal")]
    if isinstance(assignment.problem, FunctionProblem):
        lines.append(_create_common_line(f"net.trainParam.show = {SHOW_INTERVAL}"))
    rule_functions = [x for x in functions if x in LEARNING_RULE_TRAINERS]
    for name in DESCENT_SETTINGS:
        lines += restrict_lines(
            [_create_common_line(f"net.trainParam.{name} = {name}")],
            [x for x in functions if name in list_descent_settings(x) and x not in rule_functions],
        )
    learning_lines = [
        (
            f"net.{block}.learnParam = struct('lr', lr, 'mc', mc);",
            f"net.{block.replace('{', '[').replace('}', ']')}.learnParam.update(lr=lr, mc=mc)",
        )
        for block in WEIGHT_BLOCKS
    ]
    return [
        *lines,
        *restrict_lines(learning_lines, rule_functions),
        *restrict_lines(
            [_create_common_line("net.trainParam.max_fail = epochs")],
            list(filter(assignment.needs_max_fail, functions)),
        ),
    ]


def _create_function_lines(problem: FunctionProblem) -> Lines:
    matlab, python = map(problem.expression.format_code, ("matlab", "python"))
    lines = [(f"f = @(x) {matlab};", f"f = lambda x: {python}")]
    if isinstance(problem, CosineProblem):
        for suffix, count in (("", "samples"), ("2", problem.test_sample_count)):
            lines += [
                (
                    f"p{suffix} = 2*{PI}*(1:{count})/{count};",
                    f"p{suffix} = 2 * {PI} * np.arange(1, {_format_stop(count)}) / {count}",
                ),
                _create_common_line(f"t{suffix} = f(p{suffix})"),
            ]
    else:
        lines += _create_sampling_lines(problem)
        lines.append(_create_common_line(f"rng({problem.variant})"))
    low, high = map(format_number, problem.input_range)
    return [
        *lines,
        (
            f"net = newff([{low} {high}], [hidden 1], {{transferFcn 'purelin'}}, trainFcn);",
            f'net = newff([{low}, {high}], [hidden, 1], [transferFcn, "purelin"], trainFcn)',
        ),
    ]


def _create_sampling_lines(problem: FunctionProblem) -> Lines:
    """Return the statements that generate the same samples as ``problem.create_data``."""
    low, high = format_number(problem.low), format_number(problem.high)
    lines = [(f"a = {low};  b = {high};", f"a, b = {low}, {high}")]
    if problem.noise or problem.variant:
        lines.append(_create_common_line(f"rng({problem.variant})"))
    for suffix, count in (
        ("v", VALIDATION_SAMPLE_COUNT),
        ("", "samples"),
        ("2", problem.test_sample_count),
    ):
        p, t = f"p{suffix}", f"t{suffix}"
        offset = "0.5" if suffix else f"rand(1, {count})"
        if suffix or problem.variant:
            matlab = f"a + (b - a)*((1:{count}) - {offset})/{count}"
            python = f"a + (b - a) * (np.arange(1, {_format_stop(count)}) - {offset}) / {count}"
        else:
            matlab, python = (f"{prefix}linspace(a, b, {count})" for prefix in ("", "np."))
        has_noise = problem.noise and suffix != "2"
        noise = f" + {format_number(problem.noise)} * randn(1, {count})" if has_noise else ""
        lines += [
            (f"{p} = {matlab};", f"{p} = {python}"),
            _create_common_line(f"{t} = f({p}){noise}"),
        ]
        lines += [
            _create_common_line(f"{name} = {format_scaling(name, scaling)}")
            for name, scaling in ((p, problem.input_scaling), (t, problem.target_scaling))
            if scaling != Scaling()
        ]
    return lines


def _create_table_lines(problem: TableProblem) -> Lines:
    name, input_count = problem.csv_name, len(problem.p)
    constructor = "patternnet" if problem.class_labels else "fitnet"
    return [
        (f"data = readmatrix('{name}');", f'data = np.loadtxt("{name}", delimiter=",")'),
        (f"p = data(:, 1:{input_count})';", f"p = data[:, :{input_count}].T"),
        (f"t = data(:, {input_count + 1}:end)';", f"t = data[:, {input_count}:].T"),
        *([] if problem.class_labels else [("t = mapminmax(t);", "t, _ = mapminmax(t)")]),
        _create_common_line(f"rng({problem.variant})"),
        _create_common_line(f"net = {constructor}(hidden, trainFcn)"),
        ("net.layers{1}.transferFcn = transferFcn;", "net.layers[1].transferFcn = transferFcn"),
    ]
