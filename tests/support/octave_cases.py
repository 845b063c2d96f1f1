"""The scripts in tests/mscript/cases, and Octave's recorded results.

Each block of a file starts with ``%% name``. Its final variables are compared, and also its
output if the name ends in ``(printed)``. A block that fails in Octave must fail in nnclone.
"""

import re
from pathlib import Path

import numpy as np

CASES = Path(__file__).parents[1] / "mscript" / "cases"


def read_blocks(family):
    parts = re.split(r"^%% +(.*?) *\n", (CASES / f"{family}.m").read_text("utf-8"), flags=re.M)
    sources = dict(zip(parts[1::2], parts[2::2], strict=True))
    assert len(sources) == len(parts[1::2]), f"{family}.m has two blocks with one name"
    return sources


def encode_value(x):
    """Return the script value `x` as stored: class, size, then elements in column-major order."""
    from nnclone.mscript.semantics import values

    class_name, shape = values.get_class(x), list(values.get_shape(x))
    if class_name == "cell":
        return [class_name, shape, [encode_value(item) for item in values.get_elements(x)]]
    if class_name == "struct":
        records = [
            [encode_value(item) for item in record.values()] for record in values.get_elements(x)
        ]
        return [class_name, shape, records, values.get_field_names(x)]
    if isinstance(x, values.MatlabObject):
        return ["object"]
    if class_name == "char":
        return [class_name, shape, "".join(values.get_elements(x))]
    elements = values.to_numeric(x).ravel(order="F")
    parts = (elements.real, elements.imag) if elements.dtype.kind == "c" else (elements,)
    return [class_name, shape, *(" ".join(map(repr, part.tolist())) for part in parts)]


def assert_same(actual, expected, name):
    assert actual[:2] == expected[:2], f"{name} is {actual}; Octave has {expected}"
    class_name = actual[0]
    if class_name == "cell":
        for k, pair in enumerate(zip(actual[2], expected[2], strict=True), 1):
            assert_same(*pair, f"{name}{{{k}}}")
    elif class_name == "struct":
        assert actual[3] == expected[3], (
            f"{name} has the fields {actual[3]}; Octave has {expected[3]}"
        )
        for k, records in enumerate(zip(actual[2], expected[2], strict=True), 1):
            for field, *pair in zip(actual[3], *records, strict=True):
                assert_same(*pair, f"{name}({k}).{field}")
    elif class_name in ("char", "object"):
        assert actual == expected, f"{name} is {actual}; Octave has {expected}"
    else:
        assert len(actual) == len(expected), (
            f"only one is complex: {name} is {actual}, not {expected}"
        )
        a, b = (np.array([part.split() for part in x[2:]], float) for x in (actual, expected))
        tolerance = {"double": 1e-10, "single": 1e-5}.get(class_name, 0)
        absolute_tolerance = tolerance / 100 * max(np.abs(b[np.isfinite(b)]).max(initial=0), 1e-2)
        np.testing.assert_allclose(a, b, tolerance, absolute_tolerance, err_msg=name)
