"""Tests that formulas are converted to MathML, and that only typesetting commands are accepted."""

import pytest
from lxml import etree

from nnclone.lab.documents.formulas import convert_to_mathml, normalize_formula


def parse_mathml(tex):
    return etree.fromstring(convert_to_mathml(normalize_formula(tex)))


@pytest.mark.parametrize(
    "tex",
    [
        r"\begin{cases}1 & x>0\\0 & \text{否则}\end{cases}",
        r"\left[\begin{array}{cc}a&b\\c&d\end{array}\right]",
        r"\begin{align*}a&=b\\c&=d\end{align*}",
        r"\pmatrix{a&b\cr c&d}",
        r"a&=b\\c&=d",
    ],
)
def test_environment_becomes_table(tex):
    rows = parse_mathml(tex).findall(".//{*}mtr")
    assert [len(row) for row in rows] == [2, 2]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"{a \over b+1}", r"{\frac{a }{b+1}}"),
        (r"x_{\rm max} + \bf W", r"x_{\mathrm{max}} + \mathbf{W}"),
        (r"误差=\text{平方}", r"\text{误差}=\text{平方}"),
        (r"\text{if $x>0$ a_b}", r"\text{if }x>0\text{ a\_b}"),
        (r"50%", r"50\%"),
    ],
)
def test_plain_tex_is_normalized(tex, expected):
    assert normalize_formula(tex) == expected


@pytest.mark.parametrize(
    "tex",
    [
        *(r"\frac{", r"\left(a", "{" * 900 + "}" * 900, "x" * 5000, "a & b", "a $ b", ""),
        *(r"\input{x}", r"\text{\input{x}}", r"\def\a{b}", r"\href{x}{y}", "^^5cinput"),
        r"\end{document}",
    ],
)
def test_invalid_formula_is_rejected(tex):
    assert normalize_formula(tex) is None


def test_mathml_escapes_text():
    assert "".join(parse_mathml(r"\text{<b>误差</b>}<1").itertext()) == "<b>误差</b><1"
