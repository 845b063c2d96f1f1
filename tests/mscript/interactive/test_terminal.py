"""Tests of the console, ``run -i``, ``keyboard`` and the dialogs, through a pseudo-terminal."""

import os
import re
import sys
from pathlib import Path

import pytest
from helpers import ROOT

pexpect = pytest.importorskip("pexpect", reason="pexpect drives the pseudo-terminal")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has no pseudo-terminals")

EDITOR_STARTED, EDITOR_FINISHED = "\x1b[?2004h", "\x1b[?2004l"  # bracketed paste on and off
UP, CONTROL_C, CONTROL_D = "\x1b[A", "\x03", "\x04"


class Terminal:
    def __init__(self, *arguments):
        environment = os.environ | {"HOME": os.getcwd(), "TERM": "xterm", "PYTHONPATH": str(ROOT)}  # noqa: PTH109
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "nnclone", *arguments],
            env=environment,
            encoding="utf-8",
            timeout=90,
            dimensions=(40, 120),
        )
        self.process.delaybeforesend = None

    def read_until(self, text):
        self.process.expect_exact(text)
        return re.sub(r"\x1b\[[?\d;]*\w|\r", "", self.process.before).strip()

    def read_until_prompt(self):
        return self.read_until(EDITOR_STARTED)

    def submit(self, keys):
        self.process.send(keys + "\r")
        self.read_until(EDITOR_FINISHED)

    def execute(self, keys):
        """Type `keys` and Enter, and return the output before the next prompt."""
        self.submit(keys)
        return self.read_until_prompt()

    def wait_for_exit(self):
        self.process.expect(pexpect.EOF)
        return self.process.wait()


@pytest.fixture
def start_terminal():
    terminals = []

    def start(*arguments):
        terminals.append(Terminal(*arguments))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.process.close(force=True)


@pytest.fixture
def console(start_terminal):
    terminal = start_terminal("console")
    terminal.read_until_prompt()
    return terminal


def test_workspace_survives_errors_and_interrupts(console):
    assert console.execute("x = 6;") == ""
    assert console.execute("y = 7; x(3)").startswith("Error: Index")
    assert "^" in console.execute("x +* 2")
    console.submit("disp started; while true, end")
    console.read_until("started")
    console.process.send(CONTROL_C)
    assert "Interrupted." in console.read_until_prompt()
    console.process.send("x = 0" + CONTROL_C)
    console.read_until_prompt()
    assert console.execute("disp(x * y)") == "42"
    assert re.search(r"x +1x1 .*double", console.execute("whos"))
    console.process.send(CONTROL_D)
    assert console.wait_for_exit() == 0


def test_keystrokes_before_editor_starts_are_kept(start_terminal):
    terminal = start_terminal("console")
    terminal.read_until(">> ")
    terminal.process.send("disp(6 * 7)\r" + CONTROL_D)
    terminal.read_until("42")
    assert terminal.wait_for_exit() == 0


def test_interrupted_training_keeps_network(console):
    console.execute("net = newff([0 1], [2 1], {'tansig', 'purelin'}, 'traingd');")
    console.execute("net.trainParam.epochs = Inf; net.trainParam.min_grad = 0;")
    console.submit("net.trainParam.show = 1e5; net = train(net, rand(1, 99), rand(1, 99));")
    console.read_until("Epoch 100000/")
    console.process.send(CONTROL_C)
    assert "[net, tr] = interrupted" in console.read_until_prompt()
    assert console.execute("[net, tr] = interrupted; disp(tr.num_epochs >= 1e5)") == "1"


def test_blocks_are_indented_and_recalled_whole(console, start_terminal):
    assert console.execute("for k = 1:2\rif k > 1\rdisp(k)\rend\rend") == "2"
    assert console.execute("disp([1 2\r3 4] * ...\r[1; 1])").split() == ["3", "7"]
    console.submit("exit(3)")
    assert console.wait_for_exit() == 3
    assert "+    if k > 1\n+        disp(k)\n+    end\n+end" in Path(".nnclone_history").read_text()
    second_console = start_terminal("console")
    second_console.read_until_prompt()
    second_console.process.send("for")
    second_console.read_until("for")
    assert second_console.execute(UP) == "2"


def test_tab_completes_and_keywords_are_colored(console):
    console.execute("results.accuracy = 0.25;")
    console.process.send("disp(results.acc\t")
    console.read_until("uracy")
    assert console.execute(")") == "0.2500"
    console.process.send("while")
    console.process.expect(r"\x1b\[[\d;]*94[\d;]*mwhile")


def test_figure_file_is_updated_after_each_command(console):
    assert console.execute("plot(1:3)") == "Saved figure 1 as console-figure1.png"
    first_image = Path("console-figure1.png").read_bytes()
    assert console.execute("x = 1;") == ""
    assert console.execute("title('Loss')") == "Saved figure 1 as console-figure1.png"
    assert Path("console-figure1.png").read_bytes() != first_image


def test_run_interactive_stops_in_failed_function(start_terminal):
    Path("main.m").write_text("a = 1;\nb = helper(20);\n")
    Path("helper.m").write_text("function y = helper(x)\nz = x + 1;\ny = z(2);\n")
    terminal = start_terminal("run", "-i", "main.m")
    assert "helper.m, line 3" in terminal.read_until_prompt()
    terminal.read_until("K>>")
    assert terminal.execute("disp(z)") == "21"
    terminal.execute("dbquit")
    Path("helper.m").write_text("function y = helper(x)\ny = x + 2;\n")
    assert terminal.execute("disp(a); main; disp(b)").split() == ["1", "22"]


def test_keyboard_changes_function_variables(start_terminal):
    Path("main.m").write_text("disp(f(1))\nfunction y = f(x)\nkeyboard\ny = x + added;\nend\n")
    terminal = start_terminal("run", "main.m")
    assert "Stopped in main.m, line 3" in terminal.read_until_prompt()
    terminal.execute("x = 40; added = 2;")
    terminal.submit("dbcont")
    terminal.read_until("42")
    assert terminal.wait_for_exit() == 0


def test_dialogs_ask_in_terminal(start_terminal):
    for name in ("a.csv", "b.CSV", "c.txt"):
        Path(name).touch()
    Path("main.m").write_text(
        "[file, path] = uigetfile({'*.csv', 'Tables (*.txt)'}, 'Data');\n"
        "answers = inputdlg({'Epochs:', 'Rate'}, 'Setup', 1, {'100', '0.1'});\n"
        "button = questdlg('Train?', 'Next', 'Train', 'Skip', 'Train');\n"
        "chosen = listdlg('ListString', {'lm', 'gd', 'rp'});\n"
        "target = uiputfile('*.mat');\n"
        "fprintf('<%s %d %s %s %s %s %s>', file, isfile([path file]), answers{:}, button, ...\n"
        "  mat2str(chosen), target);\n"
        "fprintf('<%d %d %d>', uigetfile, isempty(inputdlg('x')), uigetdir);\n"
    )
    terminal = start_terminal("run", "main.m")
    assert terminal.read_until("Number or path").split() == ["Data", "1)", "a.csv", "2)", "b.CSV"]
    for prompt, answer in [
        ("[cancel]: ", "missing.csv\r"),
        ("There is no file 'missing.csv'", "2\r"),
        ("Epochs [100]: ", "250\r"),
        ("Rate [0.1]: ", "\r"),
        ("Choose [Train]: ", "9\r"),
        ("Expected a number from 1 to 2", "sk\r"),
        ("with commas [1]: ", "3, lm\r"),
        ("File to write [cancel]: ", "net\r"),
        ("<b.CSV 1 250 0.1 Skip [1 3] net.mat>", "\r"),
        ("x: ", CONTROL_D),
        ("[cancel]: ", "\r"),
    ]:
        terminal.read_until(prompt)
        terminal.process.send(answer)
    terminal.read_until("<0 1 0>")
    assert terminal.wait_for_exit() == 0
