"""Helpers that run a script and its NumPy port in this process, and compare their results."""

import sys
from pathlib import Path

import nnclone
from nnclone.mscript.frontends.port import create_port
from nnclone.mscript.frontends.snapshots import Job, take_snapshot
from nnclone.mscript.frontends.verification import find_differences


def create_numpy_port(source, **helpers):
    for name, text in {"script": source, **helpers}.items():
        Path(f"{name}.m").write_text(text, encoding="utf-8")
    port = create_port(Path("script.m"))
    assert port.variables is not None, port.notices
    return port


def get_body(port):
    """Return the lines of `port` after its imports and function definitions."""
    text = port.texts[0]
    return [line.text for line in text.lines[text.prologue_length :] if line.text]


def check_port(source, *arguments, **helpers):
    """Assert that the port of `source` reproduces its variables and output; return the port."""
    port = create_numpy_port(source, **helpers)
    files = {"ported.py": port.texts[0].format_module()} | port.list_helpers()
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
        sys.modules.pop(Path(name).stem, None)
    function_name = "" if port.texts[0].module.file.is_script else "script"
    snapshots = []
    for name in ("script.m", "ported.py"):
        nnclone.rng(0)
        job = Job(Path(name).resolve(), arguments, function_name, port.variables)
        snapshots.append(take_snapshot(job))
        assert not snapshots[-1].error, f"{snapshots[-1].error}\n{files['ported.py']}"
    assert not (differences := find_differences(*snapshots, port.variables)), (
        f"{next(iter(differences.values()))}\n{files['ported.py']}"
    )
    return port
