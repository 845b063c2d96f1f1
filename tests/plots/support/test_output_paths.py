"""Tests that default output paths replace only unmodified output of the same command and script."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import nnclone as nn
from nnclone.cli.dispatch import main
from nnclone.lab.studies import digits
from nnclone.plots.support import display
from nnclone.plots.support.output_paths import select_output_path, write_signed_file


def encode_png():
    Image.new("RGB", (3, 2), "red").save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


def list_names(pattern):
    return {path.name for path in Path().glob(pattern)}


@pytest.mark.parametrize(("name", "content"), [("a.html", b"<p>1</p>"), ("a.png", encode_png())])
def test_signature_covers_producer_and_content(name, content):
    path = Path(name)
    write_signed_file(path, content, "first")
    assert select_output_path(path, "first") == path
    assert select_output_path(path, "second") == path.with_stem("a-2")
    signed = path.read_bytes()
    for edited in (signed + b" ", signed[:4] + b"?" + signed[5:], content, b""):
        path.write_bytes(edited)
        assert select_output_path(path, "first") == path.with_stem("a-2")


def test_signed_png_is_valid():
    write_signed_file(Path("a.png"), encode_png(), "show")
    with Image.open("a.png") as image:
        image.verify()
    with Image.open("a.png") as image:
        assert image.getpixel((2, 1)) == (255, 0, 0)


def test_directories_and_links_are_skipped():
    Path("a.html").mkdir()
    Path("a-2.html").symlink_to("missing.html")
    assert select_output_path(Path("a.html"), "publish") == Path("a-3.html")


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("publish s.m", "s.html"),
        ("run s.m", "s-figure1.png"),
        ("lab digits --epochs 1", "digits.png"),
    ],
)
def test_command_keeps_unrelated_file_and_replaces_its_output(arguments, name, monkeypatch, capsys):
    data = (np.eye(10),) * 4
    monkeypatch.setattr(digits, "load_mnist", lambda directory: data)
    Path("s.m").write_text("plot(1:3)")
    (path := Path(name)).write_text("user content")
    for _ in range(2):
        monkeypatch.setattr(display, "_written_paths", set())  # as in a new process
        assert main(arguments.split()) == 0
        assert f"{path.stem}-2{path.suffix}" in "".join(capsys.readouterr())
    assert path.read_text() == "user content"
    assert list_names(f"*{path.suffix}") == {name, f"{path.stem}-2{path.suffix}"}


@pytest.mark.parametrize(("command", "suffix"), [("publish", "html"), ("run", "png")])
def test_scripts_with_the_same_name_keep_separate_outputs(command, suffix, monkeypatch):
    for directory in ("first", "second", "first"):
        monkeypatch.setattr(display, "_written_paths", set())
        Path(directory).mkdir(exist_ok=True)
        Path(directory, "s.m").write_text("plot(1:3)")
        assert main([command, f"{directory}/s.m"]) == 0
    assert len(list_names(f"*.{suffix}")) == 2


def test_lab_report_keeps_a_published_page():
    Path("report.m").write_text("x = 1")
    assert main(["publish", "report.m"]) == 0
    published = Path("report.html").read_bytes()
    assert nn.lab_report(seeds=1, steps=["hidden"]) == Path("report-2.html")
    assert Path("report.html").read_bytes() == published
    assert select_output_path(Path("report.html"), "lab report") == Path("report-2.html")


def test_explicit_output_is_replaced():
    Path("s.m").write_text("x = 1")
    Path("s.html").write_text("user content")
    assert main(["publish", "s.m", "-o", "s.html"]) == 0
    assert "<html" in Path("s.html").read_text("utf-8")


def test_port_keeps_unrelated_file():
    Path("s.m").write_text("x = 1")
    Path("s.py").write_text("user content")
    main(["port", "s.m"])
    assert Path("s.py").read_text() == "user content"


def test_digits_rejects_seeds_equal_to_the_report_default(capsys):
    assert main(["lab", "digits", "--seeds", "30"]) == 1
    assert "--seeds" in capsys.readouterr().err
