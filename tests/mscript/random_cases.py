"""Generate cases/random.m, which holds seeded random expressions and subscripts.

Record Octave's results for it afterwards with record_octave.py.
"""

import random
from pathlib import Path

SETUP = (
    "a = 3; z = 0; t = true; r = [2 -1 4]; c = [1; 0; -3]; A = [1 2 0; -4 5 6; 7 8 10];\n"
    "m = [true false true]; k = int16([3 -20 500]); h = 'abc';"
)
ATOMS = ["a", "z", "t", "r", "c", "A", "m", "k", "h", "2", "0.5", "0", "'x'", "r(2)", "A(end)"]
OPERATORS = ["+", "-", ".*", "./", "*", "<", ">=", "==", "~=", "&", "|", "+", "-", ".*"]
VECTORS = ["7", "1:4", "(1:4)'", "'hello'", "struct('f', {1, 2, 3})"]
ARRAYS = [*VECTORS, "reshape(1:12, 3, 4)", "reshape(1:12, 2, 3, 2)", "[]", "{1, 'a'; [], 4}"]
SUBSCRIPTS = [":", ":", "1", "2", "end", "1:2", "2:end", "[2 1]", "[1; 2]", "end:-1:1", "[]", "3"]
SUBSCRIPTS += ["[1 1]", "[true false]", "[false; true]", "true", "end + 1", "ceil(end / 2)"]


def generate_expression(generator, depth):
    if depth == 0:
        return generator.choice(ATOMS)
    left, right = (generate_expression(generator, generator.randrange(depth)) for _ in range(2))
    forms = [f"{left} {generator.choice(OPERATORS)} {right}"] * 6
    forms += [f"({left} {generator.choice(OPERATORS)} {right})"] * 3
    forms += [f"-({left})", f"(~({left}))", f"({left})'", f"({left}).^2", f"-a^2 * {left}"]
    forms += [f"[+({left}), +({right})]", f"{left} / 4", f"{left} / z"]
    return generator.choice(forms)


def generate_subscript_case(generator):
    array = generator.choice(ARRAYS)
    target = (
        f"x({', '.join(generator.choices(SUBSCRIPTS, k=generator.choice([1, 1, 2, 2, 2, 3])))})"
    )
    scalar_value = {"{": "{9}", "'": "'z'", "s": "struct('f', 9)"}.get(array[0], "-1")
    value = generator.choice(
        [
            scalar_value,
            scalar_value,
            f"[{scalar_value}, {scalar_value}]",
            f"[{scalar_value}; {scalar_value}]",
        ]
    )
    # Unlike MATLAB, Octave lets anything be assigned to no elements.
    value = scalar_value if "[]" in target or "2:end" in target else value
    # Octave and MATLAB agree on deleting from a vector, and on deleting slices of other arrays.
    slices = [":"] * (1 if array in VECTORS else 3 if "3, 2" in array else 2)
    slices[generator.randrange(len(slices))] = generator.choice(
        [s for s in SUBSCRIPTS if s not in (":", "[1 1]", "end + 1")]
    )
    deletion = f"x({', '.join(slices)}) = [];"
    action = generator.choice([f"y = {target};"] * 3 + [f"{target} = {value};"] * 2 + [deletion])
    return f"x = {array};", action


def wrap_in_try(number, setup, action, result):
    """Return a line that stores `result`, or 'error', so that one block can contain many cases."""
    return f"{setup} try, {action} v{number} = {result}; catch, v{number} = 'error'; end".strip()


def generate_cases():
    generator = random.Random(2024)
    for block in range(8):
        yield f"%% expressions {block}\n{SETUP}"
        for n in range(50):
            yield wrap_in_try(n, "", "", generate_expression(generator, 4))
    for block in range(10):
        yield f"%% subscripts {block}"
        for n in range(50):
            setup, action = generate_subscript_case(generator)
            yield wrap_in_try(n, setup, action, action[0])
        yield "clear x y"


if __name__ == "__main__":
    Path(__file__).with_name("cases").joinpath("random.m").write_text(
        "\n".join(generate_cases()) + "\n"
    )
