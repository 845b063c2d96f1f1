"""Tests that ``nnclone publish`` writes code, output and figures in order on one page."""

import html
import re
from pathlib import Path

import pytest

from nnclone.cli.dispatch import main

LESSON = """%% Waves <script>
% A *bold* and _slanted_ look at |sin|, where a*b*c and x_1_y stay as they are.
%
% $$y = \\sin x$$
%
% * one
% * two

%% Draw
x = 0:0.1:6;
plot(x, sin(x)); disp('<b>first</b>')
%% Compute
total = 1 + 2
pause
%% Draw again
title('changed'); figure; bar(1:3); close
"""


def publish_source(source, *arguments):
    Path("lesson.m").write_text(source, "utf-8")
    status = main(["publish", "lesson.m", *arguments])
    return status, Path("lesson.html").read_text("utf-8") if Path("lesson.html").exists() else None


def test_publish_orders_blocks_by_section():
    status, page = publish_source(LESSON)
    blocks = re.findall(r'<(h1|h2|ul|figure|pre class="\w+"|div class="equation")', page)
    blocks.remove("ul")  # the contents
    code, output = 'pre class="code"', 'pre class="output"'
    assert status == 0 and blocks == [
        *("h1", 'div class="equation"', "ul"),
        *("h2", code, output, "figure"),
        *("h2", code, output),
        *("h2", code, "figure", "figure"),
    ]
    assert "<strong>bold</strong> and <em>slanted</em> look at <code>sin</code>" in page
    assert "a*b*c and x_1_y" in page and "total =" in page
    assert "<script" not in page and html.escape("<b>first</b>") in page
    assert {path.name for path in Path().iterdir()} == {"lesson.m", "lesson.html"}


def test_no_show_code_keeps_text_output_and_figures():
    _, page = publish_source(LESSON, "--no-show-code")
    assert 'class="code"' not in page
    assert all(x in page for x in ("<em>slanted</em>", "total =", "<figure"))


def test_no_eval_code_does_not_run_script():
    status, page = publish_source(LESSON + "fclose(fopen('ran', 'w'));", "--no-eval-code")
    assert status == 0 and not Path("ran").exists()
    assert page.count('<pre class="code"') == page.count("<h2") == 3
    assert '<pre class="output"' not in page and "<figure" not in page


def test_diagnostics_go_to_stderr_and_script_warnings_to_page(capsys):
    _, page = publish_source(
        "%% Train\n% $$\\badmacro{x}$$\nnet = fitnet(2); net.trainParam.rate = 1;\n"
        "net = train(net, 1:20, sin(1:20)); warning('Check the unit');\n"
    )
    diagnostics = capsys.readouterr().err
    for message in ("stopped at epoch", "does not use", "unsupported TeX"):
        assert message in diagnostics and message not in page
    assert "Warning: Check the unit" in page


def test_publish_stops_at_script_error():
    status, page = publish_source("%% One\nplot(1); disp(11)\nerror('broken')\n%% Two\ndisp(22)\n")
    assert status == 1 and "lesson.m, line 3: broken" in page
    assert "<figure" in page and ">11" in page.replace(" ", "") and ">Two" not in page


def test_syntax_error_preserves_existing_page():
    Path("lesson.html").write_text("older")
    assert publish_source("x = (1") == (1, "older")


def test_publish_passes_arguments_to_function():
    _, page = publish_source("function lesson(n)\nfprintf('twice is %d\\n', 2 * n)\n", "21")
    assert "twice is 42" in page


def test_publish_truncates_long_output():
    _, page = publish_source("fprintf('line %d\\n', 1:5000)")
    assert "line 5000" in page and "line 2500" not in page and "lines omitted" in page


@pytest.mark.parametrize("output", ["lesson.m", "absent/page.html"])
def test_publish_rejects_invalid_output_before_running(output):
    assert publish_source("fclose(fopen('ran', 'w'));", "-o", output) == (1, None)
    assert not Path("ran").exists() and "fclose" in Path("lesson.m").read_text()
