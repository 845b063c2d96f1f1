"""Tests of detected and explicit encodings of scripts and data files."""

from pathlib import Path

import pytest

from nnclone.io.encoding import read_text
from nnclone.mscript.runner import run, run_text


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("gbk", "神经网络的训练误差"),
        ("big5", "類神經網路的訓練誤差"),
        ("shift_jis", "ネットワークの学習誤差"),
        ("euc_kr", "신경망의 학습 오차"),
        ("cp1250", "Błąd uczenia sieci, wejście i wyjście"),
        ("cp1251", "Ошибка обучения сети"),
        ("cp1254", "Ağın eğitim hatası ve çıkışı"),
    ],
)
def test_detects_legacy_script_encoding(encoding, title):
    Path("script.m").write_text(f"label = '{title}';\n", encoding)
    assert run("script.m")["label"] == title


def test_detects_utf8_after_long_ascii_prefix():
    text = "1,2\n" * 100_000 + "3,сеть\n"
    Path("data.csv").write_text(text, "utf-8")
    assert read_text("data.csv") == text


@pytest.mark.parametrize(
    "statement",
    [
        "T = readtable('data.csv'); label = T.Var1{1};",
        "c = readcell('data.csv'); label = c{1};",
        "s = importdata('data.csv'); label = s.textdata{1};",
        "[~, c] = xlsread('data.csv'); label = c{1};",
        "label = strtok(fileread('data.csv'), ',');",
        "s = readlines('data.csv'); label = strtok(char(s(1)), ',');",
        "label = strtok(fgetl(fopen('data.csv')), ',');",
        "c = textscan(fopen('data.csv'), '%s%f', 'Delimiter', ','); label = c{1}{1};",
        "[c, ~] = textread('data.csv', '%s%f', 'delimiter', ','); label = c{1};",
    ],
)
def test_encoding_option_applies_to_data_files(statement):
    Path("data.csv").write_text("é,1\nà,2\n", "cp850")
    Path("script.m").write_text(statement)
    assert run("script.m", encoding="cp850")["label"] == "é"


def test_reader_encoding_overrides_encoding_option():
    Path("data.csv").write_text("é,1\n", "utf-8")
    Path("script.m").write_text("c = readcell('data.csv', 'Encoding', 'UTF-8'); label = c{1};")
    assert run("script.m", encoding="cp850")["label"] == "é"


def test_stream_position_excludes_byte_order_mark():
    Path("data.txt").write_text("é 1\nà 2\n", "utf-8-sig")
    script = "f = fopen('data.txt'); fscanf(f, '%s', 1); value = fscanf(f, '%d', 1);"
    assert run_text(script)["value"] == 1
