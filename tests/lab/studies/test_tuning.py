"""Tests that `lab_report` runs the experiments and generates its text from their results."""

import itertools
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from lxml import html
from matplotlib.figure import Figure
from matplotlib.text import Text

import nnclone as nn
from nnclone.cli.dispatch import main
from nnclone.lab.comparison.tables import format_error
from nnclone.lab.studies.tuning.assignment import create_assignment
from nnclone.lab.studies.tuning.discussion import _describe_rate_trend
from nnclone.lab.studies.tuning.experiments import Experiments
from nnclone.lab.studies.tuning.wording import STEP_TITLES, format_value
from nnclone.mscript.runner import run_text

DAMPED_SINE = {"function": "exp(-x).*sin(3*x)", "range": (0, 3)}
PROBLEMS = {
    "function": DAMPED_SINE | {"noise": 0.05, "variant": 7},
    "scaled": {"function": "t^2/(1 + t)", "range": (100, 300)},
    "regression": {"data": "table.xlsx", "target": "产量", "ignore": "kind"},
    "classes": {"data": "table.xlsx", "target": "kind", "ignore": "产量", "variant": 2},
}
SHORT_STUDY = {
    "network": {"epochs": 60},
    "steps": ["trainFcn", "hidden"],
    "values": {"trainFcn": ["trainrp"], "hidden": [1]},
}
requires_converters = pytest.mark.skipif(
    not (shutil.which("pandoc") and shutil.which("typst")), reason="needs pandoc and typst"
)


@pytest.fixture
def table_file():
    generator, workbook = np.random.default_rng(0), openpyxl.Workbook()
    workbook.active.append(["温度", "*a* $b$", "产量", "kind"])
    for a, b in generator.uniform(-1, 1, (90, 2)).tolist():
        kind = "<i>" if a * b > 0.1 else "乙" if a > 0 else "丙"
        workbook.active.append([20 + 5 * a, b, 500 + 300 * a * b + generator.normal(0, 9), kind])
    workbook.save("table.xlsx")


@pytest.fixture
def figure_labels(monkeypatch):
    """Record the labels of the report's figures instead of rendering them, which is slow."""
    labels = []

    def record_labels(figure, *arguments, **keywords):
        labels.extend(text.get_text() for text in figure.findobj(Text))

    monkeypatch.setattr(Figure, "savefig", record_labels)
    return labels


def create_report(*arguments, **options):
    return html.fromstring(nn.lab_report(*arguments, **options).read_text("utf-8")).body


def extract_text(element):
    return " ".join(element.text_content().split())


def extract_prose(page):
    return " ".join(page.xpath("//body//text()[not(ancestor::pre)]"))


def read_table(page, caption):
    """Return each row's medians by column title, keyed by the row's first cell."""
    (table,) = (x for x in page.iter("table") if caption in extract_text(x.find("caption")))
    header, *rows = (
        [(cell.text or cell.text_content()).strip() for cell in row] for row in table.iter("tr")
    )
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def list_numbered_elements(page):
    return [
        extract_text(x)
        for x in page.xpath("//h2 | //h3 | //figcaption | //caption | //p[strong]")
        if x.tag != "p" or x[0].text.startswith(("Question", "Task"))
    ]


def test_default_report_is_the_cosine_assignment():
    assert main(["lab", "report", "--seeds", "1", "-o", "lab.html"]) == 0
    page = html.parse("lab.html").getroot().body
    text = extract_text(page)
    assert all(link.startswith(("data:", "#")) for link in page.xpath("//@src | //@href"))
    assert set(STEP_TITLES.values()) < {x.text.split(maxsplit=1)[1] for x in page.iter("h2")}
    assert "Epoch 10000/10000, MSE 0.000777891/0.0001" in text
    row = read_table(page, "Training function: median")["trainlm"]
    assert (row["Epochs to goal"], row["Training mse"]) == ("7", format_error(8.294554e-5))
    assert "no clear winner" in text and "The clear winner" not in text  # one seed
    assert "too few runs to test" in text and "paired runs" not in text
    assert not re.search(r"\b(nan|inf|None)\b|[$`]|\*\*", extract_prose(page))


@pytest.mark.parametrize("name", PROBLEMS)
def test_tables_and_conclusions_match_independent_runs(name, table_file, figure_labels, capsys):
    page = create_report(seeds=8, **PROBLEMS[name], **SHORT_STUDY)
    text, error_name = extract_text(page), "crossentropy" if name == "classes" else "mse"
    matlab, python = (x.text_content() for x in page.find_class("code")[:2])
    variables = {}
    exec(python, variables)
    test_error = float(capsys.readouterr().out.split()[-1])
    assert f"The test error is {format_error(test_error)}." in text
    assert run_text(matlab)["test_error"] == pytest.approx(test_error, rel=1e-9)

    def compute_errors(function, seed):
        """Train the script's network by `function`; return its validation and test errors."""
        p, t, net = variables["p"], variables["t"], variables["net"].copy()
        nn.rng(seed)
        net = nn.init(net)
        if function != net.trainFcn:
            net.trainFcn = function
        net.trainParam.update(epochs=60, show=np.nan)
        nn.rng(seed)
        net, tr = nn.train(net, p, t)
        subsets = [(p[..., k], t[..., k]) for k in (tr.valInd, tr.testInd)]
        if "pv" in variables:
            subsets = [(variables[f"p{x}"], variables[f"t{x}"]) for x in "v2"]
        return [nn.perform(net, t, net(p)) for p, t in subsets]

    rows = read_table(page, "Training function: median")
    medians = {x: np.median([compute_errors(x, seed) for seed in range(8)], 0) for x in rows}
    titles = f"Validation {error_name}", f"Test {error_name}"
    for function, row in rows.items():
        assert [row[title] for title in titles] == list(map(format_error, medians[function]))
    leader = min(medians, key=lambda function: medians[function][0])
    summary = read_table(page, "Each step's")["Training function"]
    assert (summary["Ranks first"], summary[titles[1]]) == (leader, rows[leader][titles[1]])
    has_clear_winner = f"The clear winner is {leader}." in text
    assert ("trainrp is significantly better" in text) == (has_clear_winner and leader == "trainrp")
    assert (
        f"Held fixed: {create_assignment(PROBLEMS[name]).settings['transferFcn']}, {leader}" in text
    )
    assert not re.search(r"(?i)missed|goal reached|goal is met|\bnan\b", extract_prose(page))
    assert "data" not in PROBLEMS[name] or ("*a* $b$" in text and not page.xpath("//i"))


def test_steps_use_previous_best_settings():
    experiments = Experiments(create_assignment({"seeds": 3, "network": {"epochs": 200}})).run()
    steps = experiments.steps
    best_values = {name: steps[name].leader.settings[name] for name in STEP_TITLES}
    assert steps["samples"].fixed_settings.items() <= best_values.items()
    assert {
        name: steps["mc"].fixed_settings[name] for name in ("lr", "goal")
    }.items() <= best_values.items()
    p2 = 2 * 3.1415926 * np.arange(1, 31) / 30
    medians = {
        row.settings["samples"]: np.median(
            [nn.mse(0.5 * (1 + np.cos(p2)) - run.reproduce()(p2)) for run in row.runs]
        )
        for row in steps["samples"].result.summaries
    }
    assert best_values["samples"] == min(medians, key=medians.get)


def test_student_version_has_same_numbering_and_no_results(figure_labels):
    values = {"trainFcn": ["trainbr"], "goal": [0.01], "lr": [0.3], "mc": [0.9], "hidden": [2]}
    options = DAMPED_SINE | {"network": {"epochs": 20}, "seeds": 2, "values": values}
    answers, student = create_report(**options), create_report(student=True, **options)
    assert list_numbered_elements(student) == list_numbered_elements(answers)
    assert len(student.find_class("code")) == 4 and not student.find_class("output")
    assert student.xpath("//th/text()") == answers.xpath("//th/text()")
    assert student.find_class("space") and not answers.find_class("space")
    assert not any(student.xpath("//td[position() > 2]/text()"))
    assert "Answer." in extract_text(answers) and "Answer." not in extract_text(student)
    assert {path.name for path in Path().iterdir()} == {"report.html", "report-student.html"}


@pytest.mark.parametrize("options", [{}, DAMPED_SINE, PROBLEMS["classes"]])
def test_variant_data_is_distinct_and_deterministic(options, table_file):
    first, repeated_first, second = (
        create_assignment(options | {"variant": n}).problem.create_data(20).training[0]
        for n in (1, 1, 2)
    )
    assert np.array_equal(first, repeated_first) and not np.array_equal(first, second)


@pytest.mark.parametrize("name", ["cosine", "regression", "classes"])
def test_chinese_report_has_no_english_prose_or_labels(name, table_file, figure_labels):
    steps = ["transferFcn", "lr", "mc"]
    page = create_report(
        seeds=2, language="zh", network={"epochs": 30}, steps=steps, **PROBLEMS.get(name, {})
    )
    for element in page.xpath("//pre | //code | //math"):
        element.drop_tree()
    text = re.sub(r"\$.*?\$", "", " ".join([*page.itertext(), *figure_labels]))
    names = {"tansig", "logsig", "purelin", "softmax", "traingd", "traingdm", "mapminmax", "mse"}
    names |= {"nnclone", "epoch", "table", "xlsx", "kind", "transferFcn"}
    assert set(re.findall(r"\b[a-z][A-Za-z]{2,}", text, re.ASCII)) <= names
    assert set(re.findall(r"\b[A-Z][a-z]+", text, re.ASCII)) <= {
        "Python",
        "Friedman",
        "Holm",
        "Bonferroni",
        "Wilcoxon",
    }
    assert "语言模型" in text


@requires_converters
def test_toml_file_sets_word_report():
    Path("lab.toml").write_text(
        'title = "实验二"\nfunction = "sin(x)"\nrange = ["-pi", "pi"]\nsteps = ["LR"]\nseeds = 2\n'
        '[cover]\n"课程" = "智能控制"\n[network]\nhidden = 3\nepochs = 20\n[values]\nlr = [0.02]\n',
        "utf-8-sig",
    )
    options = ["--config", "lab.toml", "--hidden", "4", "--language", "zh", "-o", "lab.docx"]
    assert main(["lab", "report", *options]) == 0
    with zipfile.ZipFile("lab.docx") as archive:
        body = archive.read("word/document.xml").decode()
    text = re.sub("<.*?>", "", body)
    assert all(x in text for x in ("实验二", "智能控制", "目录", "1-4-1", "0.02", "参考答案"))
    assert body.count("<m:oMath>") > 20 and "$" not in text and "动量因子：" not in text


@requires_converters
def test_report_writes_student_pdf_from_spreadsheet(table_file):
    options = ["--data", "table.xlsx", "--target", "kind", "--student", "-o", "lab.pdf"]
    assert main(["lab", "report", *options]) == 0
    assert Path("lab.pdf").read_bytes().startswith(b"%PDF")
    (data_file,) = Path().glob("lab-data-*.csv")
    assert np.loadtxt(data_file, delimiter=",").shape == (90, 3 + 3)


def test_trainbr_on_table_is_ranked_by_validation_error(table_file, figure_labels):
    network = {"trainFcn": "trainbr", "epochs": 30}
    page = create_report(seeds=2, network=network, steps=["lr"], **PROBLEMS["regression"])
    assert "the study goes on with trainbr" in extract_text(page)


def compute_row(script, loop, language, **settings):
    """Assign `settings` at the top of `script`, append `loop`, and return the variables."""
    for name, value in settings.items():
        literal = repr(value) if name.endswith("Fcn") else value
        script, count = re.subn(rf"(?m)^{name} = [^;\n]*", f"{name} = {literal}", script)
        assert count == 1
    if language == "matlab":
        return run_text(f"{script}\n{loop}")
    exec(f"{script}\n{loop}", variables := {})
    return variables


def format_cells(variables, header):
    """Format the loop's output as the cells under `header`, except the times."""
    quartiles, cells = np.asarray(variables["quartiles"]), {}
    if "Goal reached" in header:
        count = f"{int(variables['reached_count'])}/{len(variables['results'])}"
        cells["Goal reached"] = count if variables["goal"] else "–"
    titles = [title for title in header[1:] if title != "Goal reached"]
    for title, column in zip(titles, quartiles.T, strict=True):
        measure = (
            "epochs" if "Epochs" in title else "test_wrong" if "misc" in title else "val_error"
        )
        median, low, high = (format_value(x, measure) for x in column)
        if "Time" not in title:
            cells[title] = median if low == high else f"{median} [{low}, {high}]"
    return cells


FULL_STUDIES = {
    "cosine": {
        "network": {"epochs": 150, "goal": 0.01},
        "values": {"trainFcn": ["traingdx", "trainc", "trainlm"], "goal": [1e-4], "samples": [8]},
    },
    "function": PROBLEMS["function"] | {"values": {"trainFcn": ["trainr"], "samples": [8]}},
    "regression": PROBLEMS["regression"]
    | {"values": {"trainFcn": ["traingdm", "traingdx", "trainbr"], "goal": [0.1]}},
    "classes": PROBLEMS["classes"] | {"values": {"trainFcn": ["trainlm", "traingdm"]}},
}


@pytest.mark.filterwarnings("ignore:.* diverged at epoch")
@pytest.mark.parametrize("language", ["python", "matlab"])
@pytest.mark.parametrize("name", FULL_STUDIES)
def test_student_version_reproduces_answer_tables(name, language, table_file, figure_labels):
    options = {"seeds": 4, "network": {"epochs": 40}} | FULL_STUDIES[name]
    options["values"] = {
        "lr": [1e9 if name == "function" else 0.3],
        "mc": [0.3],
        "hidden": [2],
    } | options["values"]
    with nn.release("classic" if (name, language) == ("cosine", "matlab") else "modern"):
        answers = create_report(**options)
        student = create_report(student=True, **options)
        assert_handout_reproduces_answers(student, answers, language, figure_labels)


def assert_handout_reproduces_answers(student, answers, language, figure_labels):
    """Assert that the code and selection rules in the `student` handout reproduce `answers`."""
    script, loop = [x.text_content() for x in student.find_class("code")][language == "python" :: 2]
    tunable_functions = re.search("here, only (.*?) can be tuned|$", extract_text(student))[1]
    summary_rows = iter(read_table(answers, "Each step's").values())
    settings, step_values, earlier_state, error = {}, {}, None, None
    error_index = 3  # the column of the validation error, or without one of the test error
    *tables, _ = zip(student.iter("table"), answers.iter("table"), strict=True)
    assert tables
    for empty_table, answer_table in tables:
        header, *rows = ([extract_text(x) for x in row] for row in empty_table.iter("tr"))
        name, ranks_by_speed = header[0], "Epochs to goal" in header
        step_values[name] = [row[0] for row in rows]
        step_loop = loop if ranks_by_speed else re.sub(r"to_goal = \w+", "to_goal = 0", loop)
        if has_own_weights := "own initial weights" in extract_text(empty_table):
            step_loop = re.sub("['\"]logsig['\"]", "transferFcn", step_loop)
        if name == "lr" and settings["trainFcn"] not in re.findall(r"\w+", tunable_functions):
            earlier_state, settings = (settings, error), settings | {"trainFcn": "traingdm"}
        medians, cells = {}, {}
        for value, answer_row in zip(step_values[name], answer_table.find("tbody"), strict=True):
            variables = compute_row(script, step_loop, language, **settings | {name: value})
            expected = dict(zip(header, map(extract_text, answer_row), strict=True))
            cells[value] = format_cells(variables, header)
            assert cells[value].items() <= expected.items(), (name, value)
            medians[value] = np.asarray(variables["quartiles"])[0]
        if has_own_weights:
            continue
        rank_index = 0 if ranks_by_speed else error_index
        ranking = sorted(medians, key=lambda x: (medians[x][rank_index], medians[x][2]))
        summary = next(summary_rows)
        assert summary["Ranks first"] == ranking[0]
        for title in list(summary)[4:]:
            assert summary[title] == cells[ranking[0]][title].split()[0]
        settings[name] = next(value for value in ranking if value != "purelin")
        error = medians[settings[name]][error_index]
        if name == "mc":
            for lr, mc in itertools.product(step_values["lr"], step_values["mc"]):
                variables = compute_row(script, loop, language, **settings | {"lr": lr, "mc": mc})
                median = np.asarray(variables["quartiles"])[0, rank_index]
                label = format_value(median, "epochs" if ranks_by_speed else "val_error")
                assert label == "∞" or any(x.split("\n")[0] == label for x in figure_labels)
            if earlier_state and earlier_state[1] <= error:
                settings = earlier_state[0]


def test_first_ranked_purelin_is_not_kept(figure_labels):
    options = {"function": "x", "range": (-1, 1), "network": {"epochs": 50, "trainFcn": "trainlm"}}
    text = extract_text(create_report(seeds=2, steps=["transferFcn", "hidden"], **options))
    assert re.search(r"purelin \(\S+\) ranks first", text) and "Held fixed: purelin" not in text
    assert re.search(r"goes on with (\w+), the first-ranked nonlinear.*Held fixed: \1", text)


def test_answers_match_printed_numbers(table_file, figure_labels):
    options = {"network": {"epochs": 200}, "values": {"mc": [0, 0.9]}} | PROBLEMS["regression"]
    text = extract_text(create_report(seeds=4, steps=["lr", "mc"], **options))
    pattern = r"half of the range is (\S+)\. .* test mse is (\S+), so its RMSE is (\S+)\. "
    half_range, error, rmse = re.search(pattern, text).groups()
    assert format_error(float(error) ** 0.5 * float(half_range)) == rmse
    assert f"and a test mse of {error}." in text
    rates = list(map(float, re.findall(r"the first-ranked rate is (\S+)", text)))
    assert rates != sorted(rates) and rates != sorted(rates, reverse=True)
    assert "the best rate has no single trend" in text
    assert re.search(r"mc=0.9, the validation stop ends most runs", text)


@pytest.mark.parametrize(
    ("best_rates", "expected"),
    [
        ([0.1, 0.1, 0.01], "needs a smaller rate"),
        ([0.1, 0.3], "goes with a larger rate"),
        ([0.1, 0.1], "does not depend"),
        ([0.1], "Too few"),
    ],
)
def test_momentum_rule_follows_best_rates(best_rates, expected):
    assert expected in _describe_rate_trend(best_rates)


def test_teacher_questions_replace_builtin_questions(figure_labels):
    Path("lab.toml").write_text(
        "builtin_questions = false\nsteps = ['hidden']\nseeds = 1\nnetwork.epochs = 5\n"
        "[[questions]]\nquestion = 'Is $\\beta$ <b> worth $5 or $10?'\n"
        "answer = '''\n  * **Secret**\n  * two\n'''\n[[questions]]\nquestion = 'Why?'\n"
    )
    answers, student = (create_report(config="lab.toml", student=x) for x in (False, True))
    question = "Question 1. Is β <b> worth $5 or $10?"
    assert extract_text(answers).endswith(f"{question} Answer. Secret two Question 2. Why?")
    assert extract_text(student).endswith(f"{question} Question 2. Why?")


def test_report_passes_reader_options(figure_labels):
    Path("a.csv").write_text("".join(f"{k},125|{k * k},500\n" for k in range(1, 12)))
    options = "--data a.csv --target Var2 --student --decimal , --delimiter | --no-header"
    assert main(["lab", "report", *options.split()]) == 0
    (data_file,) = Path().glob("lab-data-*.csv")
    assert np.loadtxt(data_file, delimiter=",")[0].tolist() == [1.125, 1.5]


def test_report_is_written_when_every_run_diverges():
    options = {"network": {"lr": 50, "epochs": 300}, "values": {"lr": [90]}}
    text = extract_text(create_report(seeds=2, steps=["lr", "hidden"], **options))
    assert "No setting is best" in text and "significantly better than the" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o absent/x.html", "no directory"),
        ("-o report.m", ".docx"),
        ("--seeds 0", "seeds is 0"),
        ("--function sin(x)", "needs a range"),
        ("--function -1./x --range -pi pi", "at x = "),
        ("--function 2 --range 0 1", "a variable"),
        ("--range 3 0", "lower one first"),
        ("--data a.csv --noise 1", "but data is set"),
        ("--target y", "data is not set"),
        ("--language fr", "en or zh"),
        ("--variant 0", "1 or more"),
    ],
)
def test_report_rejects_invalid_options(options, message, capsys):
    assert main(["lab", "report", *options.split()]) == 1
    assert message in capsys.readouterr().err and not list(Path().iterdir())


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("titel = 'a'", "Did you mean 'title'"),
        ("title = a", "not valid TOML"),
        ("[network]\nsteps = ['lr']", "above the first"),
        ("steps = ['lr']\n[values]\nmc = [0.5]", "add that to steps"),
        ("[values]\nmc = [1.5]", "less than 1"),
        ("student = 'no'", "true or false"),
        ("[[questions]]\nanswer = 'a'", "Entry 1 of questions has no question"),
        ('questions = ["Why $\\frac{a}{b}$?"]', "single quotes"),
        ('questions = ["Why $a \\times b$?"]', "single quotes"),
    ],
)
def test_report_rejects_invalid_toml(source, message):
    Path("lab.toml").write_text(source)
    with pytest.raises((ValueError, TypeError), match=message):
        nn.lab_report(config="lab.toml")
