"""Tests that figures are saved when there is no display, and that labels render literally."""

import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib import pyplot
from PIL import Image

import nnclone as nn
from nnclone.plots.support import fonts


def test_show_saves_and_closes_figures(capsys):
    nn.plotv([[1], [2]])
    nn.plotv([[2], [1]])
    assert nn.show("lab") == [Path("lab-figure1.png"), Path("lab-figure2.png")]
    assert capsys.readouterr().err.splitlines()[1] == "Saved figure 2 as lab-figure2.png"
    assert not pyplot.get_fignums() and nn.show() == []


def test_show_preserves_unrelated_file():
    Image.new("RGB", (3, 3)).save("mine-figure1.png")
    Path("mine.py").write_text("import nnclone as nn; nn.plotv([[1], [2]]); nn.show()")
    for _ in range(2):
        subprocess.run([sys.executable, "mine.py"], check=True, capture_output=True)
    assert {path.name for path in Path().glob("*.png")} == {
        "mine-figure1.png",
        "mine-figure1-2.png",
    }
    assert Image.open("mine-figure1.png").size == (3, 3)


def test_show_without_figures_does_not_import_matplotlib():
    code = "import sys, nnclone; nnclone.show(); sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    "name", ["$5 or $6", r"$\frac{$", "_hidden", r"a\$b$", "50% & #1", "Ошибка"]
)
def test_labels_are_escaped(name, recwarn):
    figure = nn.ploterrhist([1, 2], name)
    figure.draw_without_rendering()
    label = next(t for t in figure.axes[0].get_legend().get_texts() if "Zero" not in t.get_text())
    rendered_text, is_formula = label._preprocess_math(label.get_text())
    assert (rendered_text.lstrip("\u200b"), is_formula) == (name, False)
    assert not recwarn.list


def test_chinese_label_uses_fallback_font(recwarn):
    if fonts.find_font_family("训") is None:
        pytest.skip("no Chinese font is installed")
    figure = nn.plotregression([-1, 0, 1], [1, 0, -1], "训练−1")
    figure.draw_without_rendering()
    assert fonts.find_font_family("训") in figure.axes[0].title.get_fontfamily()
    assert not recwarn.list


def test_missing_font_warns_once(monkeypatch, recwarn):
    monkeypatch.setattr(fonts, "find_font_family", lambda character: None)
    monkeypatch.setattr(fonts._MissingFontWarning, "is_issued", False)
    for name in ("训练", "测试"):
        nn.plotregression([0, 1], [0, 1], name).draw_without_rendering()
    assert [("fonts-noto-cjk" in str(warning.message)) for warning in recwarn] == [True]
