"""The call forms and one-line descriptions in ``entries/*.txt``.

An unindented line lists call forms, separated by `` | ``, in which ``$`` stands for a function's
name. Each indented line below it is ``names: description``. Without a description, or without an
entry, help uses the function's docstring, as it does for most of the toolbox::

    Y = $(X) | Y = $(X, dim)
      flip: Reverse the order of the elements along a dimension.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

# The title of each package of the library, and of the keywords' entries.
TOPICS = {
    "toolbox": "Neural networks: creating, training, simulating and plotting",
    "language": "Variables, classes, operators, errors, dialogs and the command window",
    "arrays": "Building, reshaping, sorting and reducing arrays",
    "containers": "Cells, structs, maps, tables and categorical arrays",
    "math": "Elementary functions, linear algebra, interpolation, signals and solvers",
    "optimization": "Genetic algorithms, particle swarms, pattern search and annealing",
    "statistics": "Descriptive statistics, distributions, preprocessing and random numbers",
    "text": "Formatting, searching and converting text",
    "io": "Files, directories and spreadsheets",
    "graphics": "Plots, figures and axes",
    "images": "Reading, converting and filtering images",
    "control": "Transfer functions and state-space models",
    "time": "Clocks, dates and durations",
    "keywords": "Control flow and declarations",
}


class Entry(NamedTuple):
    forms: list[str]
    description: str
    topic: str  # the stem of the file


@cache
def get_entries() -> dict[str, Entry]:
    """Return the entry of each documented name."""
    entries: dict[str, Entry] = {}
    for file in sorted((files(__package__) / "entries").iterdir(), key=lambda file: file.name):
        topic, forms = file.name.removesuffix(".txt"), ""
        for line in file.read_text("utf-8").splitlines():
            if not line.startswith(" "):
                forms = line
                continue
            names, _, description = line.partition(": ")
            for name in names.split():
                entries[name] = Entry(forms.replace("$", name).split(" | "), description, topic)
    return entries
