"""Tests of the Jupyter kernel and the ``%%matlab`` magic, through jupyter_client."""

import base64
from contextlib import contextmanager

import pytest
from helpers import ROOT

from nnclone.cli import main

manager_module = pytest.importorskip("jupyter_client.manager", reason="needs the notebook extra")

TIMEOUT = 90


@contextmanager
def start_kernel(name, directory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(directory / "share" / "jupyter"))
        patch.setenv("IPYTHONDIR", str(directory / "ipython"))
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.delenv("MPLBACKEND")
        manager, client = manager_module.start_new_kernel(TIMEOUT, name, cwd=directory)
    try:
        yield manager, client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kernel")
    assert main(["kernel", "install", "--prefix", str(directory), "--release", "classic"]) == 0
    with start_kernel("nnclone", directory) as started:
        yield started


@pytest.fixture
def client(kernel):
    return kernel[1]


def execute(client, code, answers=None, on_output=lambda text: None):
    """Execute `code` through `client`; return the reply, the printed text and the PNG images."""
    texts, images = [], []

    def collect_output(message):
        content = message["content"]
        if message["msg_type"] == "stream":
            texts.append(content["text"])
            on_output(content["text"])
        elif "image/png" in content.get("data", ()):
            images.append(base64.b64decode(content["data"]["image/png"]))

    reply = client.execute_interactive(
        code,
        timeout=TIMEOUT,
        stop_on_error=False,
        allow_stdin=answers is not None,
        output_hook=collect_output,
        stdin_hook=lambda message: client.input(answers.pop(0)),
    )
    return reply["content"], "".join(texts).strip(), images


def test_kernel_reports_language_and_release(client):
    information = client.kernel_info(reply=True, timeout=TIMEOUT)["content"]
    assert information["language_info"]["name"] == "matlab"
    assert execute(client, "net = newff([0 1], [2 1]); disp(net.trainParam.epochs)")[1] == "100"


def test_error_keeps_workspace_and_has_no_python_traceback(client):
    reply, _, _ = execute(client, "%% A section\nx = 21;\ny = undefined_name;")
    assert reply["status"] == "error"
    assert reply["traceback"] == [
        "Error: Unrecognized function or variable 'undefined_name'.",
        "    y = undefined_name;",
    ]
    assert execute(client, "% time\ndisp(2 * x)")[1] == "42"


def test_figure_appears_under_each_cell_that_changes_it(client):
    [first_image] = execute(client, "plot(1:3)")[2]
    assert first_image.startswith(b"\x89PNG")
    assert execute(client, "x = 1;")[2] == []
    [second_image] = execute(client, "title('Loss')")[2]
    assert second_image != first_image
    assert len(execute(client, "figure; bar(1:2); figure; bar(1:3); error('late')")[2]) == 2


def test_kernel_supports_completion_and_inspection(client):
    execute(client, "s.accuracy = 0.5;")
    reply = client.complete("x = 1;\ns.acc + 1", 12, reply=True, timeout=TIMEOUT)["content"]
    assert (reply["matches"], reply["cursor_start"], reply["cursor_end"]) == (["accuracy"], 9, 12)
    for code, offset, expected in [
        ("linspace(0, sum(1), ", 20, "evenly spaced"),
        ("trainlm", 3, "Levenberg"),
        ("s", 1, "accuracy: 0.5000"),
    ]:
        reply = client.inspect(code, offset, reply=True, timeout=TIMEOUT)["content"]
        assert expected in reply["data"]["text/plain"]
    assert not client.inspect("nothing", 2, reply=True, timeout=TIMEOUT)["content"]["found"]
    client.is_complete("for k = 1:2")
    assert client.get_shell_msg(timeout=TIMEOUT)["content"]["status"] == "incomplete"


def test_interrupt_keeps_workspace(kernel):
    manager, client = kernel
    code = "x = 5; disp started; while true, x = 5; end"
    reply, _, _ = execute(client, code, on_output=lambda text: manager.interrupt_kernel())
    assert (reply["status"], reply["traceback"]) == ("error", ["Interrupted."])
    assert execute(client, "disp(x)")[1] == "5"


def test_prompts_use_input_requests(client):
    code = "a = input('a? '); b = inputdlg('b'); keyboard; fprintf('<%d%s>', a, b{1})"
    assert execute(client, code, ["1", "z", "a = 2;", "dbcont"])[1].endswith("<2z>")
    assert "needs a terminal" in execute(client, "questdlg('Continue?')")[0]["evalue"]


def test_magic_passes_arrays_and_networks(tmp_path):
    cells = [
        "%load_ext nnclone\nimport numpy as np, nnclone\np = np.linspace(0, 1, 9)\n"
        "net = nnclone.newff([0, 1], [2, 1]); options = {'scale': 2, 'rows': [1, 2]}",
        "%%matlab -i p,net -i options -o y net\n"
        "net.b{2} = options.scale + options.rows(1); y = sim(net, p); p(1) = 9; plot(y)",
        "assert type(y) is np.ndarray and p[0] == 0 and net.b[2] == 3\n"
        "np.testing.assert_allclose(y, [net(p)])",
        "%%matlab\ndisp(p(1))",
    ]
    with start_kernel("python3", tmp_path) as (_, client):
        results = [execute(client, cell) for cell in cells]
        assert [reply.get("evalue") for reply, _, _ in results] == [None] * len(cells)
        assert [len(images) for _, _, images in results] == [0, 1, 0, 0]
        assert results[-1][1] == "9"
        assert "no such Python variable" in execute(client, "%%matlab -i q\n1;")[0]["evalue"]
        assert "'q'" in execute(client, "%%matlab -o q\n1;")[0]["evalue"]
