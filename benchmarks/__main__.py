"""The command ``python benchmarks [FAMILY ...] [--only TEXT]``.

It prints the tables of docs/speed.md.
"""

import argparse
import importlib
from pathlib import Path

from harness import print_report

modules = sorted(Path(__file__).parent.glob("*.py"))
families = [
    path.stem for path in modules if "\ndef generate_cases(" in path.read_text(encoding="utf-8")
]
parser = argparse.ArgumentParser(prog="python benchmarks", description=__doc__)
parser.add_argument("family", nargs="*", help=f"any of: {', '.join(families)}")
parser.add_argument("--only", default="", help="run the cases whose names contain this text")
arguments = parser.parse_args()
for family in arguments.family or families:
    print(f"\n## {family}\n")
    print_report(importlib.import_module(family).generate_cases(), arguments.only)
