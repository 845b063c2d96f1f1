"""Benchmark a script's swarm fitness function, which sets weights, simulates and sums errors."""

from collections.abc import Iterator

import numpy as np
from harness import Case

from nnclone.mscript.execution.interpreter import Interpreter

INPUT_COUNT, HIDDEN_COUNT, SAMPLE_COUNT, PARTICLE_COUNT = 4, 10, 100, 200
SETUP = f"""
r = {INPUT_COUNT}; h = {HIDDEN_COUNT}; P = rand(r, {SAMPLE_COUNT}); T = rand(1, {SAMPLE_COUNT});
net = newff(repmat([0 1], r, 1), [h 1], {{'tansig', 'purelin'}});
X = rand({PARTICLE_COUNT}, h * (r + 2) + 1) - 0.5;
evaluate_swarm = @() evaluate_particles(X, net, P, T, h, r);
function costs = evaluate_particles(X, net, P, T, h, r)
costs = zeros(1, size(X, 1));
for k = 1:size(X, 1)
    costs(k) = fitness(X(k, :), net, P, T, h, r);
end
end
function cost = fitness(x, net, P, T, h, r)
"""
# Each reads x in the order of getwb.
ASSIGNMENTS = {
    "four weight blocks": """
net.b{1} = reshape(x(1:h), h, 1);
net.IW{1, 1} = reshape(x(h + 1:h + h * r), h, r);
net.b{2} = x(h + h * r + 1);
net.LW{2, 1} = reshape(x(h + h * r + 2:end), 1, h);
""",
    "`setwb`": "net = setwb(net, x);",
}


def compute_cost(x: np.ndarray, P: np.ndarray, T: np.ndarray) -> float:
    h, end = HIDDEN_COUNT, HIDDEN_COUNT * (INPUT_COUNT + 1)
    hidden = np.tanh(x[h:end].reshape(INPUT_COUNT, h).T @ P + x[:h, None])
    return ((T - (x[end + 1 :] @ hidden + x[end])) ** 2).sum()


def create_fitness_case(interpreter: Interpreter, name: str) -> Case:
    interpreter.execute(f"{SETUP}{ASSIGNMENTS[name]}\ncost = sum((T - sim(net, P)).^2);\nend")
    with interpreter.activate():
        evaluate_swarm, X, P, T = map(interpreter.workspace.get, ["evaluate_swarm", *"XPT"])

    def run_script() -> np.ndarray:
        with interpreter.activate():
            return evaluate_swarm()

    return Case(
        f"In a script: {name}, then `sim` on {SAMPLE_COUNT} samples",
        run_script,
        {"NumPy": lambda: [compute_cost(x, P, T) for x in X]},
        unit_count=PARTICLE_COUNT,
        goal=0.5,
    )


def generate_cases() -> Iterator[Case]:
    for name in ASSIGNMENTS:
        with Interpreter() as interpreter:
            yield create_fitness_case(interpreter, name)
