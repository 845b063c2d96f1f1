"""A comparison's table as a booktabs float, in a file that compiles alone or through \\input."""

import itertools
import re
import unicodedata

from ..tables import Table
from ..verdict import Verdict
from ..verdict_text import TIED_GROUP_LEGEND

MAX_FLOAT_ROW_COUNT = {"mean": 32, "median": 20}  # a float cannot break across pages
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_ESCAPES = {
    **{character: rf"\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # arguments of a preceding \\
    **{chr(ord("α") + k): rf"$\{name}$" for k, name in enumerate(_GREEK_NAMES.split())},
    "ο": "o",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "–": r"\textendash{}",
    "±": r"$\pm$",
    "²": "$^2$",
    "∞": r"$\infty$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "Δ": r"$\Delta$",
    "Ω": r"$\Omega$",
}
_PDFLATEX_CHARACTERS = re.compile(
    r"[\0-\u0125\u0139-\u013e\u0141-\u0148\u014c-\u0165\u0168-\u017e]"
)
_ANY_ENGINE_FONTS = r"\ifdefined\Umathcode\else\usepackage[T1]{fontenc}\usepackage{lmodern}\fi"
_CHINESE_FONTS = r"\usepackage[scheme=plain]{ctex}"
# Latin Modern, the default font, has no Greek or Cyrillic. The last font that exists applies.
_OTHER_SCRIPT_FONTS = "\n".join(
    [r"\usepackage{fontspec}"]
    + [
        rf"\IfFontExistsTF{{{font}}}{{\setmainfont{{{font}}}}}{{}}"
        for font in ("DejaVu Serif", "Times New Roman", "CMU Serif")
    ]
)
# LaTeX's \@nodocument is \relax only after \begin{document}.
_TEMPLATE = r"""% !TeX program = ENGINE
% Compile this file with ENGINE, or \input it in a document that loads PACKAGES.
\def\nncloneend{}
\expandafter\ifx\csname @nodocument\endcsname\relax\else
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
FONTS
\pagestyle{empty}
\def\nncloneend{\end{document}}
\begin{document}
\fi

TABLES

\nncloneend
"""


def escape_latex(text: str) -> str:
    """Return LaTeX that typesets `text` literally, on one line."""
    words = unicodedata.normalize("NFC", text).split()
    printable = "".join(filter(str.isprintable, " ".join(words)))
    escaped = "".join(_ESCAPES.get(character, character) for character in printable)
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)  # -- and ,, are ligatures


def _format_number_cell(text: str) -> str:
    def format_number(match: re.Match[str]) -> str:
        sign, digits, exponent = match.groups()
        power = rf"$\times10^{{{exponent}}}$" if exponent else ""
        return f"{'$-$' if sign else ''}{digits}{power}"

    return re.sub(r"(-?)([\d.]+)(?:e(-?\d+))?", format_number, escape_latex(text))


def _format_rows(table: Table, verdict: Verdict) -> list[str]:
    lines, offset = [], len(table.header) - len(table.measures)
    tied_rows = set(verdict.tied)
    for row, cells in zip(table.rows, table.cells, strict=True):
        centers, _, quartiles = zip(*(x.partition(" [") for x in cells[offset:]), strict=True)
        texts = [*map(escape_latex, cells[:offset]), *map(_format_number_cell, centers)]
        if verdict.pairs and row in tied_rows and verdict.measure in table.measures:
            index = offset + table.measures.index(verdict.measure)
            texts[index] = rf"{{\bfseries\boldmath {texts[index]}}}"
        rule = ""
        if row.configuration.is_baseline:
            span, rule = len(table.setting_names), "\\midrule\n"
            texts[:span] = [rf"\multicolumn{{{span}}}{{l}}{{{texts[0]}}}"]
        line = rf"{rule}{' & '.join(texts)} \\"
        if any(quartiles):  # on a line of their own, or the table would be too wide to read
            ranges = [
                rf"{{\scriptsize {_format_number_cell(f'[{x}')}}}" if x else "" for x in quartiles
            ]
            line += "[-3pt]\n" + " & ".join([""] * offset + ranges) + r" \\[2pt]"
        lines.append(line)
    return lines


def _format_float(table: Table, rows: tuple[str, ...], caption: str, note: str) -> str:
    setting_count = len(table.setting_names)
    alignment = "l" * setting_count + "r" * (len(table.header) - setting_count)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\caption{{{escape_latex(caption)}}}",
            r"\medskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            rf"{' & '.join(map(escape_latex, table.header))} \\",
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}}",
            r"\par\medskip",
            rf"\parbox{{\linewidth}}{{\footnotesize\raggedright {escape_latex(note)}}}",
            r"\end{table}",
        ]
    )


def format_latex_table(table: Table, verdict: Verdict, caption: str, conclusion: str) -> str:
    """Return the LaTeX source for `table`.

    The values of the ranking measure are bold for the tied group of `verdict`.
    """
    legend = TIED_GROUP_LEGEND if verdict.pairs else ""
    batch_size = MAX_FLOAT_ROW_COUNT[verdict.leader.statistic]
    batches = list(itertools.batched(_format_rows(table, verdict), batch_size, strict=False))
    tables = "\n\\clearpage\n".join(
        _format_float(
            table,
            rows,
            f"{caption} (continued)" if index else caption,
            f"{table.note} {legend} {conclusion if index == len(batches) - 1 else ''}",
        )
        for index, rows in enumerate(batches)
    )
    other_characters = _PDFLATEX_CHARACTERS.sub("", tables)
    are_wide = {unicodedata.east_asian_width(x) in "WF" for x in other_characters}
    fonts = {"ctex": (True, _CHINESE_FONTS), "fontspec": (False, _OTHER_SCRIPT_FONTS)}
    preambles = {name: text for name, (is_wide, text) in fonts.items() if is_wide in are_wide}
    fields = {
        "ENGINE": "xelatex" if other_characters else "pdflatex",
        "PACKAGES": ", ".join(["booktabs", "graphicx", *preambles]),
        "FONTS": "\n".join(preambles.values()) or _ANY_ENGINE_FONTS,
        "TABLES": tables,
    }
    return re.sub("|".join(fields), lambda match: fields[match[0]], _TEMPLATE)
