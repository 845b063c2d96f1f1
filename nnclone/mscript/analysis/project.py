"""Look-up, reading and cached parsing of a script's source files."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nnclone.io.encoding import read_text
from nnclone.io.live.plain_text import is_live_text, parse_live_text

from ..errors import ScriptError
from ..semantics.session import find_file, get_session
from ..semantics.undefined_names import is_sample_data
from ..signatures.index import get_signatures
from ..syntax import nodes
from ..syntax.lexer import Source
from ..syntax.parser import parse

MAX_FILE_BYTES = 32 * 2**20
_OTHER_SUFFIXES = (".mat", ".slx", ".mdl", ".p", ".py", ".ipynb")


@dataclass(eq=False)
class SourceFile:
    """One parsed file, or a piece of evaluated text."""

    name: str
    source: Source
    syntax: nodes.File

    @classmethod
    def parse(cls, text: str, path: str, variables: frozenset[str] = frozenset()) -> SourceFile:
        source = Source(text, path)
        return cls(Path(path).stem, source, parse(source, variables))

    @cached_property
    def module_stem(self) -> str:
        """A name that differs for equally named files in packages and private directories."""
        prefix, directory = "", Path(self.source.name).parent
        while directory.name.startswith("+") or directory.name == "private":
            prefix, directory = f"{directory.name.lstrip('+')}__{prefix}", directory.parent
        if prefix.startswith("private__") or "__private__" in prefix:
            prefix = re.sub(r"\W", "_", f"in_{directory.absolute().name}__{prefix}", flags=re.ASCII)
        return prefix + self.name

    @property
    def is_script(self) -> bool:
        return self.syntax.is_script

    @cached_property
    def referenced_names(self) -> frozenset[str]:
        """The names in the code and its text literals, which may reach ``feval`` or ``eval``."""
        names: set[str] = set()
        for node in nodes.walk([self.syntax.body, self.syntax.functions]):
            if isinstance(node, nodes.Name | nodes.FunctionHandle):
                names.add(node.name)
            elif isinstance(node, nodes.Field) and (dotted_name := get_dotted_name(node)):
                names.add(dotted_name)
            elif isinstance(node, nodes.Text):
                names.update(re.findall(r"\w+", node.value))
        return frozenset(names)


def get_dotted_name(node: nodes.Node) -> str | None:
    """Return the dotted name, such as ``a.b.c``, if `node` is a name with literal fields."""
    if isinstance(node, nodes.Field) and isinstance(node.name, str):
        prefix = get_dotted_name(node.base)
        return prefix and f"{prefix}.{node.name}"
    return node.name if isinstance(node, nodes.Name) else None


def get_loaded_files() -> list[SourceFile]:
    """Return the valid files that this session has parsed."""
    return [
        x for x in get_session().state.get("source files", {}).values() if isinstance(x, SourceFile)
    ]


def read_source(path: Path) -> Source:
    """Return the source text of the ``.m`` file or live script at `path`."""
    if path.suffix.lower() == ".mlx":
        from nnclone.io.live.archive import read_live_archive

        script = read_live_archive(path)
    elif path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over {MAX_FILE_BYTES >> 20} MB. Put its data in a data file.")
    elif is_live_text(text := read_text(path, get_session().encoding)):
        script = parse_live_text(text)
    else:
        return Source(text, str(path))
    return Source(script.text, str(path), script)


def get_file_version(path: Path) -> tuple[int, int] | None:
    """Return the modification time and size of `path`, or None if it is inaccessible."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def read_source_file(path: Path) -> SourceFile:
    """Return the parsed file at `path`. A syntax error is raised again at each call."""
    files = get_session().state.setdefault("source files", {})
    if (key := path.resolve()) not in files:
        if path.suffix.lower() in _OTHER_SUFFIXES:
            raise ValueError(f"{path} is not a MATLAB script (.m or .mlx).")
        get_session().state.setdefault("file versions", {})[key] = get_file_version(key)
        try:
            source = read_source(path)
            files[key] = SourceFile(path.stem, source, parse(source, frozenset()))
        except ScriptError as error:
            files[key] = error
    if isinstance(files[key], ScriptError):
        raise files[key]
    return files[key]


def list_source_paths(directory: Path) -> dict[str, Path]:
    listings = get_session().state.setdefault("listings", {})
    if (key := directory.absolute()) not in listings:
        # As in MATLAB, NAME.mlx shadows NAME.m.
        paths = [*sorted(directory.glob("*.[mM]")), *sorted(directory.glob("*.[mM][lL][xX]"))]
        packages = {path.name: path for path in directory.glob("+*/")}
        listings[key] = {path.stem: path for path in paths if path.is_file()} | packages
    return listings[key]


def find_source_path(name: str, caller: SourceFile | None = None) -> Path | None:
    """Return the path of the file or ``+name`` package directory that defines `name`.

    `name` may be ``package.name``. The search covers the private directory of `caller`, the search
    path and the working directory.
    """
    directories = [*get_session().directories, Path()]
    *packages, name = name.split(".")
    for package in packages:
        directories = [
            path for x in directories if (path := list_source_paths(x).get(f"+{package}"))
        ]
    if caller and not packages:
        parent = Path(caller.source.name).parent
        directories.insert(0, parent if parent.name == "private" else parent / "private")
    listings = list(map(list_source_paths, directories))
    paths = [listing[name] for listing in listings if name in listing]
    if name not in get_signatures():  # old releases on Windows ignored letter case
        paths += [x[stem] for x in listings for stem in x if stem.lower() == name.lower()]
    return paths[0] if paths else None


def find_source_file(name: str, caller: SourceFile | None = None) -> SourceFile | None:
    path = find_source_path(name, caller)
    return read_source_file(path) if path else None


def find_valid_source_file(name: str, caller: SourceFile | None = None) -> SourceFile | None:
    """Return the source file that defines `name` for `caller`, or None if missing or invalid.

    Unlike `find_source_file`, this ignores an invalid file, whose error only a call reports.
    """
    with suppress(ValueError, OSError, MemoryError):
        return find_source_file(name, caller)
    return None


def find_reachable_files(start: SourceFile) -> set[SourceFile]:
    """Return every file that `start` may call, directly or indirectly."""
    reached: set[SourceFile] = set()
    pending = [start]
    while pending:
        caller = pending.pop()
        callees = (find_valid_source_file(name, caller) for name in caller.referenced_names)
        files = set(filter(None, callees)) - reached
        reached |= files
        pending += files
    return reached


def list_stored_variables(file_name: str) -> set[str]:
    """Return the variables that loading `file_name` creates, if known before the script runs."""
    path = find_file(file_name, ".mat")
    expected_path = path or Path(file_name.replace("\\", "/"))
    if expected_path.suffix.lower() not in ("", ".mat"):
        return {expected_path.stem}
    if path:
        from scipy.io import whosmat

        with suppress(Exception):  # `load` itself reports what is wrong with the file
            return {name for name, _, _ in whosmat(path)}
    elif is_sample_data(expected_path.stem):
        from nnclone.data.samples.catalog import SAMPLE_SETS

        if sample_set := SAMPLE_SETS.get(expected_path.stem):
            return set(sample_set.variable_names)
    return set()
