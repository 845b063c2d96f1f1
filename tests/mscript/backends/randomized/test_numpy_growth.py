"""Tests that seeded programs which grow one array by assignment match their NumPy ports."""

import random
from pathlib import Path

import pytest
from port_checks import check_port

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.frontends.port import create_port
from nnclone.mscript.runner import run_text

INITIALIZATIONS = ["", "", "B = [];", "B = 0;", "B = zeros(2, 2);", "B = 0:0;"]
READS = ["s = size(B);", "s = B(end);", "s = sum(B(:));", "s = B(1);", "s = B(1, :);", "C = B;"]
LOOPS = ["1:3", "2:4", "1:n", "1:m", "3:-1:1"]


def generate_assignment(rng, rank, is_in_loop):
    subscripts = {"1": 1, "2": 1, "4": 1, "end+1": 1, "1:2": 2, "3:4": 2, ":": rng.randint(1, 3)}
    loop_subscripts = ["k", "k", "k", "k+1"] * is_in_loop
    chosen = rng.choices([*subscripts, *loop_subscripts], k=rank)
    rows, columns = [1, *(subscripts.get(x, 1) for x in chosen)][-2:]
    special_value = rng.choice(["rand > 0.5", "rand > 0.5", "'a'", "int8(3)", "single(2)", "2i"])
    value = rng.choice([f"rand({rows}, {columns})"] * 3 + ["7", special_value])
    return f"B({', '.join(chosen)}) = {value};"


def generate_statement(rng, rank):
    match rng.choice(["assign", "assign", "loop", "loop", "if", "read"]):
        case "loop":
            body = [generate_assignment(rng, rank, True), rng.choice(["", "", "", *READS])]
            return f"for k = {rng.choice(LOOPS)}, {' '.join(body)} end"
        case "if":
            return f"if rand > 0.5, {generate_assignment(rng, rank, False)} end"
        case "read":
            return rng.choice(READS)
    return generate_assignment(rng, rank, False)


def generate_valid_program(seed):
    rng = random.Random(seed)
    while True:
        rank = rng.randint(1, 2)
        statements = [generate_statement(rng, rank) for _ in range(rng.randint(1, 3))]
        header = ["rng(1); n = 3; m = floor(rand);", rng.choice(INITIALIZATIONS)]
        source = "\n".join([*header, *statements, "result = B;"])
        try:
            run_text(source)
        except ScriptError:
            continue
        return source


@pytest.mark.parametrize("seed", range(150))
def test_grown_array_matches_its_port(seed):
    source = generate_valid_program(seed)
    Path("script.m").write_text(source)
    if (port := create_port(Path("script.m"))).variables is None:
        assert "depends on which assignment creates it" in port.notices[0]
    else:
        check_port(source)


@pytest.mark.parametrize(
    "loop",
    [
        "e = 1; while e > 0.01, e = e / 2; k = k + 1; x(k) = e; end",
        "for v = rand(1, 30), if v > 0.1, k = k + 1; x(k) = v; end, end",
    ],
)
def test_counter_may_outgrow_the_allocation(loop):
    check_port(f"x = zeros(1, 3); k = 0; {loop}")
