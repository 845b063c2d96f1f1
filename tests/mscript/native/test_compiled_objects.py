"""Tests of compiled loops over objects against the same loops in Python."""

import pytest
from compiled_runs import compare_modes
from random_objects import generate_object_program, write_classes

ROUNDING = 1e-11
SETUP = "v = Cell; h = Node; alias = h; leaf = Leaf; list = {h, leaf, h}; u = [1; 2; 3]; x = 0;"


@pytest.fixture
def compare_script(tmp_path):
    write_classes(tmp_path)

    def compare(text, **options):
        (tmp_path / "main.m").write_text(text)
        return compare_modes(tmp_path / "main.m", ROUNDING, **options)

    return compare


@pytest.mark.parametrize(
    "statement",
    [
        "old = v; v.W(i, 2) = v.rate * i; v.f = v.forward(u)'; x = old.W(i, 2);",
        "v = v.store(i, i); v = relax(v, v); [x, y] = v.get_range(); z = v.scale;",
        "h.store(i, i); store(h, 4, 1); h.step; x = alias.count; h.f = [h.f, i];",
        "for j = 1:3, h.W(j, 1) = h.W(j, 1) + alias.W(1, 1); end, h.relax(alias);",
        "for j = 1:3, u = list{j}.forward(u); list{j}.rate = j; end",
        "x = x + Node.square(i) + h.square(i) + Cell.GAIN + h.GAIN;",
    ],
)
def test_properties_and_methods_are_compiled(compare_script, statement):
    run = compare_script(f"{SETUP}\nfor i = 1:3\n{statement}\nend")
    assert run.error is None and run.runners and not run.python_statements


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("h.store(2 - i, 1); x = alias.count;", 3),  # a complex root undoes the increment
        ("h.count = i; x = x + eval('alias.count');", 6),
        ("h.count = h.count + 1; h.limit = i; x = alias.count;", 33),
        ("x = h.count + h.step();", 5),
        ("h.count = i; x = x + isequal({h}, {alias}) + h.count;", 9),
        ("x = x + h.rate; if i == 2, delete(h); end", 1),
        ("x = x + sum(h.scale(1.5:3));", 6),
    ],
)
def test_python_statements_see_current_properties(compare_script, statement, expected):
    run = compare_script(f"{SETUP}\nfor i = 1:3\ntry\n{statement}\nend\nend")
    assert run.error is None and run.variables["x"] == expected


def test_destructor_sees_current_properties(compare_script):
    body = "h.count = i; task = onCleanup(@() disp(h.count)); h.count = -i; task = 0;"
    run = compare_script(f"{SETUP}\nfor i = 1:2\n{body}\nend")
    assert run.output.split() == ["-1", "-2"]


@pytest.mark.parametrize("seed", range(4))
def test_random_object_programs_agree(compare_script, seed):
    run = compare_script(generate_object_program(seed), forced_starts=[seed % 2])
    assert run.error is None and run.runners
