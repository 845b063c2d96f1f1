"""Tests that every public function documents each parameter in numpydoc format."""

import inspect
import re

import pytest

import nnclone

PUBLIC_FUNCTIONS = [name for name in nnclone.__all__ if callable(getattr(nnclone, name))]


def get_documented_parameters(function):
    """Return the names that the Parameters section of the docstring of `function` lists."""
    sections = re.split(r"^(\w[\w ]*)\n-{3,}$", inspect.getdoc(function) or "", flags=re.MULTILINE)
    text = dict(zip(sections[1::2], sections[2::2], strict=True)).get("Parameters", "")
    entries = [line.partition(":")[0] for line in text.splitlines() if not line.startswith(" ")]
    return set(re.findall(r"\w+", " ".join(entries)))


@pytest.mark.parametrize("name", PUBLIC_FUNCTIONS)
def test_public_function_documents_each_parameter(name):
    function = getattr(nnclone, name)
    documented_names = get_documented_parameters(function)
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            # These may be documented by the names in MATLAB's call form, as in mapminmax(x, ymin).
            assert documented_names - {"nargout"}, f"*{parameter.name} is undocumented"
        else:
            assert parameter.name in documented_names
