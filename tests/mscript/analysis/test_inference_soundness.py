"""Tests that inferred types hold at run time, in recorded cases and seeded random programs."""

from contextlib import suppress

import pytest
from octave_cases import CASES, read_blocks
from random_programs import generate_program

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.type_checking import TypeCheckReport, run_with_type_checks
from nnclone.mscript.typesystem import operators

SOURCES = {
    f"{path.stem}: {name}": source
    for path in sorted(CASES.glob("*.m"))
    for name, source in read_blocks(path.stem).items()
}


def check_types(source):
    report = TypeCheckReport()
    with suppress(ScriptError):  # some cases are meant to fail
        run_with_type_checks(source, report)
    return report


@pytest.mark.parametrize("name", SOURCES)
def test_recorded_case_has_inferred_types(name):
    assert check_types(SOURCES[name]).violations == []


@pytest.mark.parametrize("seed", range(40))
def test_random_program_has_inferred_types(seed):
    report = TypeCheckReport()
    run_with_type_checks(generate_program(seed), report)
    assert report.violations == [] and report.check_count > 100


def test_checker_detects_wrong_rule(monkeypatch):
    monkeypatch.setitem(operators.ELEMENT_RULES, "./", operators.ELEMENT_RULES[".*"])
    assert "fractional" in check_types("x = 3 ./ 2;").violations[0]
