"""Benchmarks of saving a script's figure of many objects, against one matplotlib call for each."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import Case
from matplotlib.figure import Figure

from nnclone.mscript.runner import run_text

# For each kind of object: the script's statement, and the same call on a matplotlib axes.
CALLS = {
    "fill": (
        "fill(x + [0 .02 .02 0], y + [0 0 .02 .02], [x y .5]);",
        lambda ax, x, y: ax.fill(
            [x, x + 0.02, x + 0.02, x], [y, y, y + 0.02, y + 0.02], fc=(x, y, 0.5), ec="k", lw=0.7
        ),
    ),
    "plot": (
        "plot(x, y, 'o', 'Color', [x y .5]);",
        lambda ax, x, y: ax.plot(x, y, "o", color=(x, y, 0.5), mfc="none"),
    ),
    "text": ("text(x, y, sprintf('%.2f', x));", lambda ax, x, y: ax.text(x, y, f"{x:.2f}")),
}


def save_script_figure(statement, object_count, path):
    run_text(
        f"hold on; for k = 1:{object_count}, x = rand; y = rand; {statement} end\n"
        f"saveas(gcf, '{path}'); close"
    )
    return path.stat().st_size


def save_matplotlib_figure(add_object, object_count, path):
    figure = Figure()
    ax = figure.add_subplot()
    for x, y in np.random.default_rng(0).random((object_count, 2)).tolist():
        add_object(ax, x, y)
    figure.savefig(path, dpi=150)


def generate_cases():
    with tempfile.TemporaryDirectory() as directory:
        object_count, path = 5000, Path(directory, "figure.png")
        for name, (statement, add_object) in CALLS.items():
            yield Case(
                f"{object_count:,} calls of `{name}`, and `saveas`",
                partial(save_script_figure, statement, object_count, path),
                {},
                {"matplotlib": partial(save_matplotlib_figure, add_object, object_count, path)},
            )
