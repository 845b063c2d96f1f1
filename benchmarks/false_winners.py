"""Measure how often `compare` declares a winner among equally good configurations.

Each trial draws new data. Run it as a script: ``python benchmarks/false_winners.py``.
"""

import argparse

import numpy as np

import nnclone as nn

# The division function, the number of seeds and the number of folds.
DESIGNS = {
    "one split, 20 seeds": ("divideblock", 20, None),
    "20 random splits": ("dividerand", 20, None),
    "5 folds, 5 seeds": ("dividerand", 5, 5),
}


def create_identical_model(index):
    """Return a fit function in which `index` affects only the initial weights."""

    def train_network(p, t):
        nn.rand(1, 100 * index + 1)
        net = nn.newff(nn.minmax(p), [3, 1], ["tansig", "purelin"], "trainlm")
        net.trainParam.update(epochs=8, show=np.nan, showWindow=False)
        return nn.train(net, p, t)

    return train_network


def create_single_input_model(index):
    """Return a linear model that uses only input `index`.

    The inputs are symmetric, but a finite sample favors one input.
    """
    return lambda p, t: nn.newlind(p * (np.arange(len(p)) == index)[:, None], t)


def measure_winner_rate(models, design, trial_count):
    net, generator, winner_count = nn.fitnet(), np.random.default_rng(0), 0
    net.divideFcn, seed_count, fold_count = design
    for trial in range(trial_count):
        p = generator.normal(size=(2, 80))
        t = np.tanh(p).sum(axis=0) + 0.5 * generator.normal(size=80)
        seeds = range(trial * seed_count, (trial + 1) * seed_count)
        result = nn.compare(net, p, t, {"net": models}, seeds, folds=fold_count, workers=1)
        winner_count += result.verdict().winner is not None
    return winner_count / trial_count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    trial_count = parser.parse_args().trials
    for create_model in (create_identical_model, create_single_input_model):
        for name, design in DESIGNS.items():
            rate = measure_winner_rate([create_model(0), create_model(1)], design, trial_count)
            print(f"{create_model.__name__}, {name}: {rate:.1%}", flush=True)
