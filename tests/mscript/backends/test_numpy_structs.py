"""Struct arrays and nested structs in a port."""

import pytest
from port_checks import check_port

LAYERS = "for k = 1:3, s(k).w = k * ones(2); s(k).e = k / 2; end\n"
DIRECT = {
    "filled in a loop": LAYERS + "y = s(2).w * s(end).w; n = numel(s);",
    "starts as []": "s = [];\n" + LAYERS + "s",
    "field of every element": LAYERS + "e = [s.e]; m = max(e);",
    "element of a field": LAYERS + "s(2).w(1, 2) = 7; y = s(2).w + s(1).w;",
    "whole elements": "s = []; for k = 1:3, s(k) = struct('a', k); end, y = s(2).a;",
    "gap": "s(3).a = 1; s(1).b = 2; y = s(2); z = s(3); s",
    "later field": LAYERS + "s(2).z = 5; y = s(1); z = s(3); s",
    "copied element": LAYERS + "t = s(1); t.w(1, 1) = 9; s(2) = t; t.e = 0; s(2).e = 4;",
    "copied array": LAYERS + "t = s; t(1).e = 9; s(2).e = 8;",
    "appended element": LAYERS + "s(end + 1) = s(1); s(end).e = 3; n = length(s);",
    "column": "s = repmat(struct('a', 1), 3, 1); s(4).a = 2; s(2).a = 5; s",
    "nested": "s.a.b = 1; s.a.c.d = 2; s.e.f = s.a.b; s",
    "one element at first": "s.a = 1; y = s.a; s(2).a = 5; z = s(1).a + s(2).a;",
}
GENERAL = {
    "nested in a loop": "s = []; for k = 1:2, s(1).p.a(k) = k; s(k).p.b = k; end, s(1).p",
    "nested in each element": "for k = 1:2, s(k).p.a = k; s(k).p.b = 2; end, y = s(2).p",
    "nested value reads the struct": "s.a = 1; s.b.c = s; s.b",
    "one element": "n = 1; for k = 1:n, s(k).a = k; end, s, y = s(1).a;",
    "deletion": LAYERS + "s(2) = []; y = s(2).e; s(1) = []; z = s(1).e; s",
    "empty": "s = struct('a', {}); n = numel(s); s(1).a = 2; s(2).a = 3; s",
    "selection": LAYERS + "t = s([3 1]); t(1).e = 0; u = s(2:3); y = u(2).e;",
    "matrix": "s(2, 2).a = 1; s(1).a = 5; s",
    "permuted fields": "s = struct('a', {1, 2}, 'b', 3); s(2) = struct('b', 4, 'a', 5); y = s(2)",
    "cells in []": "c = []; for k = 1:3, c(k) = {k}; end, c",
    "integers in []": "x = []; for k = 1:3, x(k) = uint8(k); end, x",
    "cell of it": LAYERS + "c = {s}; s(1).e = 7; t = c{1}; y = t(1).e;",
}


@pytest.mark.parametrize("source", DIRECT.values(), ids=DIRECT)
def test_struct_is_accessed_directly(source):
    text = check_port(source).texts[0].format_module()
    assert not any(name in text for name in ("subsref", "subsasgn", "_field")), text


@pytest.mark.parametrize("source", GENERAL.values(), ids=GENERAL)
def test_struct_has_the_values_of_the_script(source):
    check_port(source)


def test_function_changes_a_copy_of_a_struct_array():
    update = "function s = update(s)\nfor k = 1:numel(s), s(k).e = 2 * s(k).e; end"
    port = check_port(LAYERS + "t = update(s); u = update(s(1));", update=update)
    assert "s[k].e = 2 * s[k].e" in port.list_helpers()["update.py"]


def test_field_that_grows_in_a_loop_is_a_matrix_afterwards():
    source = "s.x = []; n = 3; for k = 1:n, s.x(k, :) = [k 1]; end, y = s.x(2, :); s.x(1, :) = y;"
    assert "y = s.x[1, :]" in check_port(source).texts[0].format_module()
