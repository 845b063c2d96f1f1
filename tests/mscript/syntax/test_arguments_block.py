"""Tests of `arguments` blocks (which Octave lacks), inputParser and the validators."""

from pathlib import Path

import numpy as np
import pytest

from nnclone import port
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text

DECLARED = """
function y = f(a, b, c)
% Help.
arguments
    a (1,:) double {mustBeFinite, mustBeLessThan(a, 100)}  % a row
    b double {mustBePositive} = 2 * a(end)
    c (1,2) = 7
end
y = [a b c nargin];
end
function y = g(a, how, options)
arguments
    a
    how char {mustBeMember(how, {'u', 'v'})} = 'u'
end
arguments
    options.Rate (1,1) {mustBeInRange(options.Rate, 0, 1, 'exclude-lower')} = 0.5
    options.Extra logical
end
y = [a, how == 'v', options.Rate, isfield(options, 'Extra'), nargin];
end
function y = h(varargin)
p = inputParser;
addRequired(p, 'a', @isnumeric);
p.addOptional('b', 2, @(v) validateattributes(v, {'numeric'}, {'scalar', '>', 0}));
addParameter(p, 'Rate', 0.5, @(v) v < 1);
p.KeepUnmatched = varargin{1} == 9;
parse(p, varargin{:});
r = p.Results;
y = [r.a r.b r.Rate numel(p.UsingDefaults) numel(fieldnames(p.Unmatched))];
end
"""


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("f([1; 2])", [1, 2, 4, 7, 7, 1]),
        ("f(int8(1), 0.5, [3; 4])", [1, 0.5, 3, 4, 3]),
        ("g(1)", [1, 0, 0.5, 0, 1]),
        ("g(1, 'rate', 1)", [1, 0, 1, 0, 1]),
        ('g(1, "v", Extra=1, Rate=0.25)', [1, 1, 0.25, 1, 2]),
        ("h(1)", [1, 2, 0.5, 2, 0]),
        ("h(1, 'ra', 0.25)", [1, 2, 0.25, 1, 0]),
        ("h(1, 3, struct('Rate', 0.25))", [1, 3, 0.25, 0, 0]),
        ("h(9, 'other', 1)", [9, 2, 0.5, 2, 1]),
    ],
)
def test_arguments_block_applies_defaults_conversions_and_names(call, expected):
    assert np.asarray(run_text(f"x = {call};{DECLARED}")["x"]).tolist() == [expected]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("f()", "Not enough input"),
        ("f(eye(2))", r"'a' is a 2x2 double; expected size \(1,:\)"),
        ("f(Inf)", "to be finite"),
        ("f(100)", "to be < 100"),
        ("f(1, -1)", "is -1; expected it to be positive"),
        ("g(1, 'w')", "one of the listed"),
        ("g(1, Rate=0)", "to be > 0"),
        ("g(1, 'u', Speed=0)", "'Speed'"),
        ("h('a')", "'a' is invalid"),
        ("h(1, [1 2])", "to be scalar"),
        ("h(1, 'Rate', 2)", "'Rate' is invalid"),
        ("h(1, 'other', 2)", "not a recognized parameter"),
        ("validateattributes(1, {'char'}, {}, 'f', 'N')", "N is 1; expected it to be char"),
        ("validateattributes([1 1], {'double'}, {'size', [1 NaN], 'increasing'})", "increasing"),
        ("1;\nfunction k(a)\narguments\nb\nend\nend", "must list a"),
        ("1;\nfunction k(a)\narguments (Repeating)\na\nend\nend", "not supported"),
        ("1;\narguments\na\nend", "start of a function"),
    ],
)
def test_invalid_arguments_are_rejected(source, reason):
    with pytest.raises(ScriptError, match=reason):
        run_text(source + DECLARED)


def test_block_comments_are_preserved():
    Path("a.m").write_text(DECLARED)
    port("a.m")
    assert "    # Help.\n    # a row\n" in Path("a.py").read_text()
