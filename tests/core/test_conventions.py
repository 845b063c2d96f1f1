import inspect
import pickle
import pydoc
from pathlib import Path

import numpy as np
import pytest

import nnclone
from nnclone import Struct, release
from nnclone.core.arrays import to_matrix
from nnclone.io.atomic_write import open_atomic
from nnclone.io.encoding import read_text


def test_nargout_selects_result_count():
    assert nnclone.minmax([1, 5], nargout=1).tolist() == [[1, 5]]
    assert nnclone.minmax([1, 5], nargout=0) is None
    assert len(nnclone.premnmx([1, 5], [2, 3], nargout=4)) == 4
    with pytest.raises(ValueError, match="nargout=2 .* 0 to 1"):
        nnclone.rand(3, nargout=2)
    assert nnclone.rand() == pytest.approx(0.8147, 1e-4)  # the rejected call drew no number


def test_public_functions_accept_nargout_and_pickle():
    for name in nnclone.__all__:
        function = getattr(nnclone, name)
        if inspect.isfunction(function):
            assert "nargout" in inspect.signature(function, follow_wrapped=False).parameters, name
            assert pickle.loads(pickle.dumps(function)) is function, name


def test_help_shows_wrapped_signature():
    page = pydoc.plain(pydoc.render_doc(nnclone.tramnmx))
    assert "tramnmx(p: Any, minp: Any, maxp: Any)" in page and "from `premnmx`" in page


def test_struct_ignores_case_and_suggests_field():
    s = Struct(trainFcn="trainlm", **{"lambda": 1})
    s.TRAINFCN = "traingd"
    assert dict(pickle.loads(pickle.dumps(s))) == {"trainFcn": "traingd", "lambda": 1}
    assert s.lambda_ == 1
    with pytest.raises(AttributeError, match="Did you mean 'trainFcn'"):
        _ = s.trainFn


def test_release_block_restores_previous_release():
    with release("Classic"):
        assert release().name == "classic"
    assert release().name == "modern"


@pytest.mark.parametrize(
    ("value", "message"),
    [({1, 2}, "a set"), ([[1], [1, 2]], "different lengths"), (["a"], "text"), ([1j], "complex")],
)
def test_to_matrix_rejects_invalid_values(value, message):
    with pytest.raises((TypeError, ValueError), match=message):
        to_matrix(value, "P")


def test_to_matrix_converts_integers_to_float_row():
    assert to_matrix(np.arange(3, dtype=np.uint8), "P").tolist() == [[0.0, 1.0, 2.0]]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_open_atomic_preserves_file_on_failure(failure):
    Path("x").write_text("old")
    with pytest.raises(failure), open_atomic("x") as file:
        file.write(b"new")
        raise failure
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("% 训练神经网络并预测输出\nx = 1\n", "gbk"),
        ("% Обучение нейронной сети на примерах\nx = 1\n", "cp1251"),
        ("% é\nx = 1\n", "utf-8-sig"),
        ("1,2,Bië Fônö-Reçgänö\n", "utf-8"),
        ("1,2,惊剪杆告\n", "utf-8"),
        ("1,\u22122,✅\n", "utf-8"),
        ("% 网络\nx = 1\n", "utf-16"),
    ],
)
def test_read_text_detects_encoding(text, encoding):
    Path("x.m").write_text(text, encoding, newline="\r\n")
    assert read_text("x.m") == text
