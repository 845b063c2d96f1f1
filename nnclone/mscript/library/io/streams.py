"""Opening, reading and writing files."""

import io
import math
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    match_keyword,
    parse_named_options,
    split_at_text,
    split_flags,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import get_session
from nnclone.mscript.semantics.values import (
    DTYPES,
    AnyArray,
    Value,
    as_array,
    cast,
    get_class,
    is_string,
    is_text,
    normalize_value,
    to_doubles,
    to_integer,
    to_numeric,
    to_scalar,
    to_text,
    validate_shape,
)

from ..text.formatting import format_values
from .directories import find_update_path, require_file, resolve_output_path
from .text_input import read_data_text
from .text_output import detect_file_encoding, encode_text, normalize_encoding, read_bom_encoding

MIN_CHUNK_SIZE = 200
_BYTE_ORDERS = {"n": "=", "native": "=", "b": ">", "ieee-be": ">", "l": "<", "ieee-le": "<"}
_PATH_RESOLVERS: dict[str, Callable[[str], Path]] = {
    "r": require_file,
    "w": resolve_output_path,
    "a": find_update_path,
}
_PRECISIONS = {name: name for name in DTYPES} | {
    **dict.fromkeys(["uchar", "unsigned char", "char*1", "ubit8"], "uint8"),
    **dict.fromkeys(["schar", "signed char", "integer*1"], "int8"),
    **dict.fromkeys(["int", "long", "integer*4"], "int32"),
    **dict.fromkeys(["uint", "ulong"], "uint32"),
    **dict.fromkeys(["float", "float32", "real*4"], "single"),
    **dict.fromkeys(["float64", "real*8"], "double"),
    "short": "int16",
    "ushort": "uint16",
}


class OpenFile:
    def __init__(self, path: Path, mode: str, byte_order: str, encoding: str | None) -> None:
        self.path, self.byte_order = path, byte_order
        self.data: IO[bytes] = path.open(re.sub("[tb]", "", mode.lower()) + "b")
        self.encoding = read_bom_encoding(path) or (encoding and normalize_encoding(encoding))
        if mode[0] in "wW":
            self.encoding = self.encoding or "utf-8"

    def _get_encoding(self, content: bytes | str) -> str:
        """Return the encoding; if unspecified, detect it at the first non-ASCII `content`."""
        if not self.encoding and not content.isascii():
            self.encoding = normalize_encoding(detect_file_encoding(self.path))
        return self.encoding or "ascii"

    def _decode_bytes(self, data: bytes) -> str:
        return data.decode(self._get_encoding(data), "surrogateescape")

    def read_text(self, min_bytes: int = -1) -> str:
        """Read complete lines of at least `min_bytes` in total; by default, all that remain."""
        self._skip_bom()
        data = self.data.read(min_bytes)
        return self._decode_bytes(self._complete_line(data))

    def scan_text[T](self, scan: Callable[[str], tuple[T, int]], reads_all: bool) -> tuple[T, int]:
        """Apply `scan` to the file's text, and return its result and end offset.

        The file is left at that offset. Unless `reads_all`, the buffered text grows geometrically
        until `scan` leaves a remainder, so that a loop of short reads takes linear time.
        """
        text, chunk_size = "", -1 if reads_all else MIN_CHUNK_SIZE
        while True:
            chunk = self.read_text(chunk_size)
            text, chunk_size = text + chunk, 4 * chunk_size
            result, offset = scan(text)
            if reads_all or not chunk or text[offset:].strip():
                self.unread_text(text[offset:])
                return result, offset

    def read_line(self) -> str:
        self._skip_bom()
        return self._decode_bytes(self._complete_line(b""))

    def read_characters(self, character_count: float) -> str:
        text = self.read_text(
            -1 if character_count > self.path.stat().st_size else 4 * int(character_count)
        )
        length = int(min(character_count, len(text)))
        self.unread_text(text[length:])
        return text[:length]

    def _complete_line(self, data: bytes) -> bytes:
        """Extend `data` to a line end. In UTF-16 the byte 10 also occurs in other characters."""
        newline = "\n".encode(self.encoding or "ascii")
        while line := self.data.readline():
            data += line
            data += self.data.read(-len(data) % len(newline))
            if data.endswith(newline):
                break
        return data

    def unread_text(self, text: str) -> None:
        self.data.seek(-len(text.encode(self.encoding or "ascii", "surrogateescape")), io.SEEK_CUR)

    def _skip_bom(self) -> None:
        bom = "\ufeff".encode(self.encoding or "ascii", "ignore")
        if not self.data.tell() and self.data.read(len(bom)) != bom:
            self.data.seek(0)

    def write_text(self, text: str) -> int:
        return self.write_bytes(encode_text(text, self._get_encoding(text), self.path))

    def write_bytes(self, data: bytes) -> int:
        if not self.data.writable():
            raise ValueError(f"{self.path} is open for reading. Open it with 'w', 'a' or 'r+'.")
        byte_count = self.data.write(data)
        self.data.flush()  # scripts often read a file back without closing it
        return byte_count


def _get_open_files() -> dict[int, OpenFile]:
    return get_session().state.setdefault("files", {})


def get_open_file(identifier: Value) -> OpenFile:
    number = to_integer(identifier, "The file identifier")
    if number not in _get_open_files():
        reason = get_session().state.get("fopen failure") if number == -1 else None
        raise ValueError(f"Invalid file identifier {number}. {reason or 'Use fopen to get one.'}")
    return _get_open_files()[number]


@builtin
def fopen(name: Value, mode: Value = "r", byte_order: Value = "n", encoding: Value = None) -> Value:
    name, mode = to_text(name, "The file name"), to_text(mode, "The permission")
    if not re.fullmatch(r"[rwaWA][tb]?\+?[tb]?", mode):
        raise ValueError(f"fopen got the permission {mode!r}; expected r, w or a, with + or t.")
    codec = normalize_encoding(to_text(encoding)) if encoding else get_session().encoding
    try:
        path = _PATH_RESOLVERS[mode[0].lower()](name)
        file = OpenFile(
            path, mode, _BYTE_ORDERS[match_keyword("fopen", byte_order, _BYTE_ORDERS)], codec
        )
    except OSError as error:
        get_session().state["fopen failure"] = f"fopen failed: {error}"
        return -1, str(error)
    get_session().cleanup.callback(file.data.close)
    files = _get_open_files()
    number = next(n for n in range(3, len(files) + 4) if n not in files)
    files[number] = file
    return number, ""


@builtin
def fclose(identifier: Value) -> Value:
    closes_all = is_text(identifier) and match_keyword("fclose", identifier, ["all"])
    for number in list(_get_open_files()) if closes_all else [to_integer(identifier)]:
        get_open_file(float(number)).data.close()
        del _get_open_files()[number]
    return 0


@builtin
def fprintf(file_or_format: Value, *values: Value, nargout: int = 0) -> Value:
    target, template = 1.0, file_or_format
    if not is_text(file_or_format) and values:
        target, template, values = (
            to_scalar(file_or_format, "The file identifier"),
            values[0],
            values[1:],
        )
    if not is_text(template) and getattr(template, "dtype", None) == DTYPES["char"]:
        template = format_values("%s", [template])
    text = format_values(to_text(template, "The format"), values)
    if target in (1, 2):
        (sys.stdout if target == 1 else sys.stderr).write(text)
        byte_count = len(text)
    else:
        byte_count = get_open_file(target).write_text(text)
    return byte_count if nargout else None


def _get_storage_dtype(name: str, byte_order: Any) -> Any:
    class_name = _PRECISIONS[match_keyword("fread or fwrite", name.strip(), _PRECISIONS)]
    return DTYPES["uint8" if class_name in ("char", "logical") else class_name].newbyteorder(
        byte_order
    )


def _parse_binary_options(
    function: str, options: Sequence[Value], file: OpenFile
) -> tuple[int, str]:
    """Return the skip size in bytes and the byte order that `options` select for `file`."""
    (skip_size,), byte_orders = split_flags(function, options, _BYTE_ORDERS, 1)
    skip_size = 0 if skip_size is None else to_integer(skip_size, "The bytes to skip")
    if skip_size < 0:
        raise ValueError(f"{function} got {skip_size} bytes to skip; expected 0 or more.")
    return skip_size, _BYTE_ORDERS[byte_orders.pop()] if byte_orders else file.byte_order


def parse_read_count(size: Value) -> float:
    """Return the number of values that `size` requests: Inf, n, [m n] or [m Inf]."""
    sizes = flatten_array(to_doubles(size, "The size"))
    if not 1 <= len(sizes) <= 2 or not np.all(sizes >= 0) or math.inf in sizes[:-1]:
        raise ValueError("The size to read must be Inf, a count, [m n] or [m Inf].")
    return math.prod(sizes.tolist()) if sizes.all() else 0


def reshape_to_size(values: AnyArray, size: Value) -> AnyArray:
    """Reshape `values` as `size` requests, padding the last column with zeros."""
    sizes = flatten_array(to_doubles(size))
    if not len(values) or len(sizes) == 1 or len(values) < sizes[0]:
        return values.reshape(len(values), min(len(values), 1))
    row_count = int(sizes[0])
    if padding_count := -len(values) % row_count:
        values = np.append(values, np.zeros(padding_count, values.dtype))
    return values.reshape(row_count, -1, order="F")


@builtin
def fread(identifier: Value, *options: Value) -> Value:
    file = get_open_file(identifier)
    sizes, remaining_options = split_at_text(options)
    size = sizes[0] if sizes else math.inf
    source, _, target = to_text(remaining_options[0] if remaining_options else "uint8").partition(
        "=>"
    )
    skip_size, byte_order = _parse_binary_options("fread", remaining_options[1:], file)
    if source.startswith("*"):
        source = target = source[1:]
    if source.strip() == target.strip() == "char" and not skip_size:
        characters = flatten_array(as_array(file.read_characters(parse_read_count(size))))
        return reshape_to_size(characters, size), len(characters)
    storage_dtype = _get_storage_dtype(source, byte_order)
    stride = storage_dtype.itemsize + skip_size
    remaining_bytes = file.path.stat().st_size - file.data.tell()
    data = file.data.read(int(min(parse_read_count(size) * stride, max(remaining_bytes, 0))))
    (value_count,) = validate_shape([(len(data) + skip_size) // stride])
    values = np.ndarray(value_count, storage_dtype, data, strides=[stride])
    dtype = DTYPES[_PRECISIONS[match_keyword("fread", target.strip() or "double", _PRECISIONS)]]
    values = cast(values.astype(storage_dtype.newbyteorder("=")), dtype)
    return reshape_to_size(values, size), value_count


@builtin
def fwrite(identifier: Value, x: Value, precision: Value = "uint8", *options: Value) -> Value:
    file, precision = get_open_file(identifier), to_text(precision, "The precision")
    skip_size, byte_order = _parse_binary_options("fwrite", options, file)
    x = to_text(x) if is_string(x) else x
    if precision == "char" and get_class(x) == "char" and not skip_size:
        file.write_text(to_text(normalize_value(flatten_array(as_array(x)))))
        return as_array(x).size
    storage_dtype = _get_storage_dtype(precision, byte_order)
    values = cast(flatten_array(to_numeric(x)).real, storage_dtype.newbyteorder("=")).astype(
        storage_dtype
    )
    if not skip_size:
        file.write_bytes(values.tobytes())
        return values.size
    for index in range(values.size):
        file.data.seek(skip_size, io.SEEK_CUR)
        file.write_bytes(values[index : index + 1].tobytes())
    return values.size


@builtin
def fgets(identifier: Value) -> Value:
    return get_open_file(identifier).read_line() or -1


@builtin
def fgetl(identifier: Value) -> Value:
    line = get_open_file(identifier).read_line()
    return line.rstrip("\r\n") if line else -1


@builtin
def feof(identifier: Value) -> Value:
    file = get_open_file(identifier)
    return file.data.tell() >= file.path.stat().st_size


@builtin
def ftell(identifier: Value) -> Value:
    return get_open_file(identifier).data.tell()


@builtin
def fseek(identifier: Value, offset: Value, origin: Value = "bof") -> Value:
    file, origins = get_open_file(identifier), ["bof", "cof", "eof"]
    size = file.path.stat().st_size
    origin_index = (
        origins.index(match_keyword("fseek", origin, origins))
        if is_text(origin)
        else to_integer(origin) + 1
    )
    target_offset = (0, file.data.tell(), size)[origin_index] + to_integer(offset, "The offset")
    if not 0 <= target_offset <= size:
        return -1
    file.data.seek(target_offset)
    return 0


@builtin
def frewind(identifier: Value) -> None:
    get_open_file(identifier).data.seek(0)


@builtin
def fileread(name: Value, *pairs: Value) -> Value:
    encoding = parse_named_options("fileread", pairs, {"Encoding": ""})["Encoding"]
    return read_data_text(require_file(name), to_text(encoding, "Encoding"))


@builtin
def ferror(identifier: Value) -> Value:
    """Return an empty error status for `identifier`; a failed read or write raises immediately."""
    get_open_file(identifier)
    return "", 0
