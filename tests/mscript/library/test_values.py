"""Tests of library functions that Octave lacks or implements differently.

The expected values follow MATLAB's manual or are computed manually; MATLAB did not produce them.
"""

import pytest
from octave_cases import CASES, assert_same, encode_value

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values

# Each line: statements whose last is an expression, then its value.
VALUE_CASES = "".join(path.read_text() for path in sorted(CASES.glob("*_by_hand.txt")))

ERROR_CASES = """
sum({1}) => Use braces
sum(1, 0) => The dimension is 0
sort([1 2], 'up') => does not support 'up'
max([1 2], 'all') => Write max(x, [], 'all')
std(magic(3), 2) => A dimension comes third
zeros(1e6) => too large
repmat(1, 1e9, 1e9) => too large
sprintf('%999999999d', 1) => over the limit
normalize(1:3, 'rnge') => Did you mean 'range'
interp1([1 1], [1 2], 1) => distinct
T = table([1; 2], {'a'; 'b'}); table2array(T) => cannot form one array
T = table([1; 2], 'VariableNames', {'age'}); T.aeg => Choose from: age
m = containers.Map; m('k') => not in the map
regexprep('a', '(a)', '${upper($1)}') => not supported
datetime('31/31/2020') => InputFormat
datetime(2020, 1, 1) * 2 => not defined for a datetime and a double
datetime('now', 'TimeZone', 'UTC') => does not support 'TimeZone'
confusionmat({'a'; 'b'}, [1; 2]) => expected labels of one class
confusionmat(categorical({'a'; 'b'}), [1; 2]) => expected labels of one class
integral(@(x) [x x], 0, 1) => Add 'ArrayValued'
convhull(1:3, 1:3) => collinear
jsondecode('{') => Invalid JSON
menu('Pick', 'a', 'b') => none to read
toc => needs an earlier tic
"""


def parse_cases(text):
    return [line.split(" => ") for line in text.strip().splitlines()]


def evaluate_last_expression(statements):
    depth, start = 0, 0
    for k, character in enumerate(statements):
        depth += (character in "([{") - (character in ")]}")
        start = k + 1 if character == ";" and not depth else start
    return encode_value(
        collect_script_values(f"{statements[:start]} result = {statements[start:]};")["result"]
    )


@pytest.mark.parametrize(("statements", "expected"), parse_cases(VALUE_CASES))
def test_builtin_returns_expected_value(statements, expected):
    assert_same(
        evaluate_last_expression(statements), evaluate_last_expression(expected), statements
    )


@pytest.mark.parametrize(("statements", "message"), parse_cases(ERROR_CASES))
def test_builtin_rejects_invalid_arguments(statements, message):
    with pytest.raises(ScriptError) as failure:
        collect_script_values(statements)
    assert message in failure.value.reason
