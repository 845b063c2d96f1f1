"""Seeded programs with loops, growth, branches, containers and calls. Each line may fail."""

import io
import random
import re
from contextlib import redirect_stderr, suppress

from nnclone.mscript.runner import run_text

SETUP = """\
n = randi(4) - 1; m = randi(3); k = 2; flag = rand > 0.5;
a = zeros(n, 1); b = rand(1, m); c = []; d = randn(m, n + 1); s = struct('f', 1); w = cell(1, 2);
"""
FUNCTIONS = """\
function [y, count] = extend(x, limit)
y = x; count = 0;
if nargin < 2, limit = 2; end
while count < limit, count = count + 1; y(end + 1) = count; end
end
"""
ARRAYS, SCALARS = list("abcd"), ["n", "m", "k", "i", "j", "1", "2", "0", "0.5", "-1"]
OPERATORS = ["+", "-", ".*", "*", "./", "/", ">", "==", "&", ".^"]
UNARY = "sum max min mean abs sqrt exp floor round find sort diff cumsum diag any numel length size"
UNARY += " isempty log fliplr norm extend double logical sign std"


def generate_scalar(generator):
    x, y, array = *generator.choices(SCALARS, k=2), generator.choice(ARRAYS)
    forms = [x, x, x, f"{x} + 1", f"{x} - 1", f"{x} * {y}", f"numel({array})", f"mod({x}, 2)"]
    return generator.choice([*forms, f"size({array}, {generator.choice('12')})", f"max({x}, {y})"])


def generate_subscripts(generator):
    def generate_index():
        x, array = generate_scalar(generator), generator.choice(ARRAYS)
        return generator.choice(["i", "i", "j", x, ":", "end", "end + 1", f"1:{x}", f"{array} > 0"])

    return ", ".join(generate_index() for _ in range(generator.choice([1, 1, 2])))


def generate_expression(generator, depth=2):
    x, y, array = generate_scalar(generator), generate_scalar(generator), generator.choice(ARRAYS)
    if not depth:
        forms = [array] * 5 + [f"({x})", f"zeros({x}, {y})", f"ones(1, {x})", f"({x}:{y})", "[]"]
        forms += [f"({x}:-1:{y})", f"({x}:0.5:{y})", "s.f", "w{1}", f"randperm({x})", "flag"]
        return generator.choice([*forms, *[f"{array}({generate_subscripts(generator)})"] * 4])
    left, right = (generate_expression(generator, generator.randrange(depth)) for _ in range(2))
    forms = [f"({left} {generator.choice(OPERATORS)} {right})"] * 4
    forms += [f"{generator.choice(UNARY.split())}({left})"] * 4
    forms += [f"[{left}, {right}]", f"[{left}; {right}]", f"({left})'", f"repmat({left}, 1, {x})"]
    return generator.choice([*forms, f"sum({left}, 2)", f"reshape({left}, [], 1)", left, left])


def generate_statement(generator, depth):
    array, value = generator.choice(ARRAYS), generate_expression(generator)
    x, target = generate_scalar(generator), f"{array}({generate_subscripts(generator)})"
    if depth and generator.random() < 0.4:
        body = "\n".join(generate_statement(generator, depth - 1) for _ in range(2))
        index = generator.choice("ij")
        headers = [f"for {index} = 1:{generator.choice('nm2')}"] * 3 + [f"if {x} > 1", "if flag"]
        jump = generator.choice(["", "", "", "if rand > 0.7, break, end\n"])
        header = generator.choice([*headers, f"for {index} = m:-1:1"])
        return f"{header}\n{jump if header.startswith('for') else ''}{body}\nend"
    forms = [f"{array} = {value}"] * 3 + [f"{target} = {value}", *[f"{target} = {x}"] * 3]
    forms += [f"{target} = []", f"{array} = [{array}, {x}]", f"{array} = [{array}; {x}]"]
    forms += [f"s.f = {value}", f"s.g(i) = {x}", f"w{{j}} = {value}", f"k = min({x}, 5)"]
    forms += [f"[{array}, k] = extend({value}, m)", f"n = min(numel({array}), 3)", f"{array} = []"]
    return f"try, {generator.choice(forms)}; end"


def generate_program(seed):
    generator = random.Random(seed)
    sections = []
    for _ in range(12):  # types only get less precise, so each section starts afresh
        sections += [SETUP, "i = 1; j = m;", *(generate_statement(generator, 2) for _ in range(3))]
    return "\n".join([*sections, FUNCTIONS])


def generate_valid_program(seed, statement_count=6):
    """Return a program of `statement_count` random statements that run without error or ``try``."""
    generator = random.Random(seed)
    text = f"rng({seed});\n{SETUP}i = 1; j = m;\n"
    while statement_count:
        statement = re.sub(r"try, (.*); end", r"\1;", generate_statement(generator, 2))
        with suppress(ValueError), redirect_stderr(io.StringIO()):
            run_text(f"{text}{statement}\n{FUNCTIONS}")
            text, statement_count = f"{text}{statement}\n", statement_count - 1
    return text + FUNCTIONS
