"""Compare seven training functions on a cosine fit, from the same 30 sets of initial weights.

``python examples/comparison.py docs/figures/comparison.png`` draws the README's figure.
"""

import argparse

import numpy as np

from nnclone import compare, newff

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("figure", nargs="?", default="comparison.png", help="the file to write")
path = parser.parse_args().figure

p, p2 = 2 * np.pi * np.arange(1, 21) / 20, 2 * np.pi * np.arange(1, 31) / 30
t, t2 = 0.5 * (1 + np.cos(p)), 0.5 * (1 + np.cos(p2))

net = newff([0, 7], [6, 1], ["logsig", "purelin"], "traingd")
net.trainParam.epochs = 10000
net.trainParam.goal = 0.0001
net.trainParam.lr = 0.1

functions = ["traingd", "traingdx", "trainrp", "trainscg", "traincgb", "trainbfg", "trainlm"]
result = compare(net, p, t, vary={"trainFcn": functions}, seeds=30, test=(p2, t2))
print(result)
result.plot().savefig(path, dpi=140)
print(f"Wrote {path}")
