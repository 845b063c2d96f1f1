"""Builtins for paths, directories and platform information."""

import fnmatch
import glob
import math
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from nnclone.core.suggestions import find_closest_match
from nnclone.io.atomic_write import open_atomic
from nnclone.mscript.analysis.project import read_source
from nnclone.mscript.semantics.number_display import LINE_WIDTH
from nnclone.mscript.semantics.options import match_keyword
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import find_file, get_session, resolve_function
from nnclone.mscript.semantics.values import (
    Value,
    create_cell_array,
    create_char_matrix,
    create_struct_array,
    get_class,
    get_elements,
    is_cell,
    to_text,
    to_texts,
)
from nnclone.mscript.semantics.warnings import warn
from nnclone.mscript.signatures.index import get_signatures

from .text_input import read_data_text


def require_file(name: Value, *suffixes: str) -> Path:
    """Return the path of the file `name`, or raise an error that lists the directories searched."""
    text = to_text(name, "The file name")
    if (path := find_file(text, *suffixes)) and path.is_file():
        return path
    directories = dict.fromkeys(
        directory.resolve() for directory in (Path(), *get_session().directories)
    )
    file_names = [path.name for directory in directories for path in directory.glob("*")]
    closest_name = find_closest_match(re.split(r"[\\/]", text)[-1], file_names)
    hint = f" Did you mean {closest_name!r}?" if closest_name else ""
    search_path = " or ".join(map(str, directories))
    raise FileNotFoundError(f"There is no file {text!r} in {search_path}.{hint}")


def resolve_output_path(name: Value, suffix: str = "") -> Path:
    path = Path(to_text(name, "The file name").replace("\\", "/"))
    if not path.parent.is_dir():
        directory = find_file(str(path.parent))
        if directory is None:
            raise FileNotFoundError(f"Cannot write {str(path)!r}: its directory does not exist.")
        path = directory / path.name
    return path if path.suffix or not suffix else path.with_name(path.name + suffix)


def find_update_path(name: Value, *suffixes: str) -> Path:
    """Return the path for appending to `name`: an existing file, or else a new output path.

    `suffixes` are tried if `name` has none; a new file gets the first.
    """
    text = to_text(name, "The file name")
    is_deleted = any(
        Path(text.replace("\\", "/")).absolute().full_match(pattern)
        for pattern in get_session().state.get("deleted patterns", ())
    )
    if not is_deleted and (path := find_file(text, *suffixes)) and path.is_file():
        return path
    return resolve_output_path(name, *suffixes[:1])


def _find_matching_paths(pattern: str) -> list[Path]:
    """Return the paths that match `pattern`, which may contain ``*`` and ``**``."""
    directory, _, name = pattern.replace("\\", "/").rpartition("/")
    is_recursive = directory.endswith("**")
    for root in (
        [find_file(directory.removesuffix("**"))]
        if directory
        else [Path(), *get_session().directories]
    ):
        candidate_paths = (
            [] if root is None else root.rglob("*") if is_recursive else root.glob("*")
        )
        name_pattern = name.lower().replace("[", "[[]")
        if matches := sorted(
            p for p in candidate_paths if fnmatch.fnmatchcase(p.name.lower(), name_pattern)
        ):
            return matches
    return []


@builtin
def dir_(name: Value = ".", *, nargout: int) -> Value:
    from ..time.clock import to_serial_day

    path = find_file(to_text(name))
    if path and path.is_dir():
        entries = [(path, dots) for dots in (".", "..")]
        entries += [(path, item.name) for item in sorted(path.iterdir())]
    else:
        entries = [(item.parent, item.name) for item in _find_matching_paths(to_text(name))]
    if not nargout:
        print(_format_columns([entry for _, entry in entries]), end="")
        return None
    records = []
    for directory, entry in entries:
        status, is_directory = (directory / entry).lstat(), (directory / entry).is_dir()
        modified_time = datetime.fromtimestamp(status.st_mtime)
        attributes = [
            f"{modified_time:%d-%b-%Y %H:%M:%S}",
            0 if is_directory else status.st_size,
            is_directory,
        ]
        values = [entry, str(directory.resolve()), *attributes, to_serial_day(modified_time)]
        records.append(dict(zip(_DIR_FIELDS, values, strict=True)))
    return create_struct_array(records, (len(records), 1), _DIR_FIELDS)


def _format_columns(names: list[str]) -> str:
    """Arrange `names` down columns of equal width, between blank lines."""
    if not names:
        return ""
    width = max(map(len, names)) + 2
    row_count = math.ceil(len(names) / max(LINE_WIDTH // width, 1))
    rows = ("".join(name.ljust(width) for name in names[k::row_count]) for k in range(row_count))
    return "\n" + "\n".join(rows) + "\n\n"


_DIR_FIELDS = ("name", "folder", "date", "bytes", "isdir", "datenum")


@builtin
def fullfile(*parts: Value) -> Value:
    for k, part in enumerate(parts):
        if is_cell(part):
            paths = (fullfile(*parts[:k], text, *parts[k + 1 :]) for text in to_texts(part))
            return create_cell_array(paths, part.shape)
    joined_path = "/".join(filter(None, (to_text(part, "A part of the path") for part in parts)))
    return re.sub("/+", "/", joined_path).replace("/", os.sep)


@builtin
def fileparts(path: Value) -> Value:
    text = to_text(path, "The path")
    separator_index = max(text.rfind("/"), text.rfind("\\"))
    name, dot, extension = text[separator_index + 1 :].rpartition(".")
    return (
        text[: max(separator_index, 0) or separator_index + 1],
        name if dot else extension,
        dot and dot + extension,
    )


@builtin
def pwd() -> Value:
    return str(Path.cwd())


@builtin
def cd(name: Value = None, *, nargout: int = 0) -> Value:
    previous_directory = pwd()
    if name is not None:
        directory = find_file(to_text(name))
        if directory is None or not directory.is_dir():
            raise FileNotFoundError(f"cd: there is no directory {to_text(name)!r}.")
        get_session().cleanup.callback(
            os.chdir, get_session().state.setdefault("initial directory", previous_directory)
        )
        os.chdir(directory)
    return previous_directory if nargout or name is None else None


@builtin
def isfile(name: Value) -> Value:
    return bool((path := find_file(to_text(name))) and path.is_file())


@builtin
def isfolder(name: Value) -> Value:
    return bool((path := find_file(to_text(name))) and path.is_dir())


isdir = builtin(isfolder)


def _run_with_status(action: Callable[[], object], nargout: int) -> Value:
    """Call `action`. If `nargout` > 0, return (success, message, identifier) for an OSError."""
    try:
        action()
    except OSError as error:
        if not nargout:
            raise
        return False, str(error), "MATLAB:OSError"
    return (True, "", "") if nargout else None


@builtin
def mkdir(parent: Value, *subdirectories: Value, nargout: int = 0) -> Value:
    directory = Path(fullfile(parent, *subdirectories).replace("\\", "/"))
    return _run_with_status(lambda: directory.mkdir(parents=True, exist_ok=True), nargout)


@builtin
def copyfile(source: Value, target: Value, *, nargout: int = 0) -> Value:
    return _run_with_status(
        lambda: _copy_file(require_file(source), resolve_output_path(target)), nargout
    )


def _copy_file(source: Path, target: Path) -> None:
    target = target / source.name if target.is_dir() else target
    with source.open("rb") as source_file, open_atomic(target) as target_file:
        shutil.copyfileobj(source_file, target_file)
    shutil.copymode(source, target)


@builtin
def movefile(source: Value, target: Value, *, nargout: int = 0) -> Value:
    return _run_with_status(
        lambda: shutil.move(require_file(source), resolve_output_path(target)), nargout
    )


@builtin
def delete(*targets: Value) -> None:
    """Delete `targets`: graphics objects, file names or ``*`` patterns."""
    for target in targets:
        if get_class(target) not in ("char", "string", "cell"):
            for item in get_elements(target):
                resolve_function("close")(item, nargout=0) if type(item) is float else item.delete()
            continue
        for name in to_texts(target):
            # Unlike the readers, match the exact spelling, and only in the working directory.
            path = Path(name.replace("\\", "/"))
            pattern = glob.escape(path.name).replace("[*]", "*")
            matches = [*path.parent.glob(pattern)]
            # A later append starts a new file, and does not extend one in the script's directory.
            directory = Path(glob.escape(str(path.parent.absolute())))
            get_session().state.setdefault("deleted patterns", set()).add(directory / pattern)
            if not (files := [file for file in matches if file.is_file()]):
                warn(f"File {name!r} not found.", "MATLAB:DELETE:FileNotFound")
            for file in files:
                file.unlink()


@builtin
def tempdir() -> Value:
    return tempfile.gettempdir() + os.sep


@builtin
def tempname() -> Value:
    return f"{tempdir()}tp{os.urandom(12).hex()}"


@builtin
def getenv(name: Value) -> Value:
    return os.environ.get(to_text(name), "")


filesep = builtin(lambda: os.sep)
pathsep = builtin(lambda: os.pathsep)
ispc = builtin(lambda: sys.platform == "win32")
ismac = builtin(lambda: sys.platform == "darwin")
isunix = builtin(lambda: sys.platform != "win32")


@builtin
def version(option: Value = None) -> Value:
    """Return the emulated MATLAB version, or its release if `option` is '-release'."""
    return (
        "2024b" if option and match_keyword("version", option, ["-release"]) else "24.2.0 (R2024b)"
    )


@builtin
def verLessThan(product: Value, number: Value) -> Value:
    match_keyword("verLessThan", product, ["matlab", "nnet"])
    return [*map(int, to_text(number).split("."))] > [24, 2, 0]


@builtin
def ls(name: Value = ".", *, nargout: int) -> Value:
    names = [entry["name"] for entry in get_elements(dir_(name, nargout=1))]
    return create_char_matrix(names) if nargout else print(_format_columns(names), end="")


@builtin
def type_(name: Value) -> None:
    path = require_file(name, ".mlx", ".m")
    print(read_source(path).text if path.suffix.lower() == ".mlx" else read_data_text(path))


@builtin
def which(name: Value) -> Value:
    if path := find_file(to_text(name), ".mlx", ".m"):
        return str(path.resolve())
    return f"built-in ({to_text(name)})" if to_text(name) in get_signatures() else ""


@builtin
def rmdir(name: Value, *, nargout: int = 0) -> Value:
    """Remove the directory `name`, which must be empty."""
    return _run_with_status(Path(to_text(name).replace("\\", "/")).rmdir, nargout)


# There is no memory to compact, no file cache to refresh and no debugger to configure.
pack = builtin(lambda *ignored: None)
rehash = builtin(pack)
dbstop = builtin(pack)
profile = builtin(pack)
mlock = builtin(pack)
munlock = builtin(pack)
isdeployed = builtin(lambda: False)
usejava = builtin(lambda feature: False)


@builtin
def computer() -> Value:
    return {"win32": "PCWIN64", "darwin": "MACI64"}.get(sys.platform, "GLNXA64")


@builtin
def ver(product: Value = None, *, nargout: int) -> Value:
    """List the emulated products, or only `product`."""
    products = {"matlab": "MATLAB", "nnet": "Deep Learning Toolbox"}
    names = [n for key, n in products.items() if product is None or to_text(product).lower() == key]
    records = [{"Name": name, "Version": "24.2", "Release": "(R2024b)"} for name in names]
    if not nargout:
        return print(*(f"nnclone, following {name} R2024b" for name in names), sep="\n")
    return create_struct_array(records, (1, len(names)), ["Name", "Version", "Release"])


@builtin
def license_(action: Value, feature: Value) -> Value:
    match_keyword("license", action, ["test", "checkout"])
    return float(to_text(feature).lower() in ("matlab", "neural_network_toolbox"))
