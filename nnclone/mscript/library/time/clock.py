"""Time and dates."""

import re
import time
from datetime import datetime, timedelta

import numpy as np

from nnclone.mscript.errors import MatlabError
from nnclone.mscript.semantics.options import flatten_array, match_keyword, to_column
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import get_session, resolve_function
from nnclone.mscript.semantics.values import (
    Value,
    create_char_matrix,
    get_class,
    is_text,
    to_doubles,
    to_integer,
    to_scalar,
    to_text,
    to_texts,
)

DAYS_BEFORE_YEAR_ONE = 366
_DATETIME_FORMAT, _DATE_FORMAT = "dd-mmm-yyyy HH:MM:SS", "dd-mmm-yyyy"
_NUMBERED_FORMATS = {
    0: _DATETIME_FORMAT, 1: _DATE_FORMAT, 2: "mm/dd/yy", 3: "mmm", 5: "mm", 6: "mm/dd", 7: "dd",
    8: "ddd", 10: "yyyy", 11: "yy", 12: "mmmyy", 13: "HH:MM:SS", 14: "HH:MM:SS PM", 15: "HH:MM",
    16: "HH:MM PM", 19: "dd/mm", 20: "dd/mm/yy", 21: "mmm.dd,yyyy HH:MM:SS", 22: "mmm.dd,yyyy",
    23: "mm/dd/yyyy", 24: "dd/mm/yyyy", 25: "yy/mm/dd", 26: "yyyy/mm/dd", 28: "mmmyyyy",
    29: "yyyy-mm-dd", 30: "yyyymmddTHHMMSS", 31: "yyyy-mm-dd HH:MM:SS",
}  # fmt: skip
_STRFTIME_CODES = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "dddd": "%A"}
_STRFTIME_CODES |= {
    "ddd": "%a",
    "dd": "%d",
    "HH": "%H",
    "MM": "%M",
    "SS": "%S",
    "FFF": "%f",
    "%": "%%",
}
_STRFTIME_CODES |= {"AM": "%p", "PM": "%p", "YYYY": "%Y", "DD": "%d", "hh": "%H", "ss": "%S"}


@builtin
def tic(*, nargout: int = 0) -> Value:
    start_time = time.perf_counter_ns()
    if nargout:
        return np.uint64(start_time)
    get_session().state["tic"] = start_time
    return None


@builtin
def toc(start_time: Value = None, *, nargout: int = 1) -> Value:
    if start_time is None and "tic" not in get_session().state:
        raise MatlabError("toc needs an earlier tic.", "MATLAB:toc:callTicFirstNoInputs")
    start = get_session().state["tic"] if start_time is None else to_scalar(start_time)
    seconds = (time.perf_counter_ns() - start) / 1e9
    if nargout:
        return seconds
    print(f"Elapsed time is {seconds:.6f} seconds.")
    return None


@builtin
def cputime() -> Value:
    return time.process_time()


def _to_date_vector(timestamp: datetime) -> list[float]:
    return [*timestamp.timetuple()[:5], timestamp.second + timestamp.microsecond / 1e6]


def to_serial_day(timestamp: datetime) -> float:
    return (timestamp - datetime.min) / timedelta(days=1) + DAYS_BEFORE_YEAR_ONE + 1


@builtin
def clock() -> Value:
    return np.array(_to_date_vector(datetime.now()))


@builtin
def now() -> Value:
    return to_serial_day(datetime.now())


@builtin
def date() -> Value:
    return datestr(now(), _DATE_FORMAT)


def compute_serial_seconds(vectors: Value) -> Value:
    """Return the serial seconds of the date `vectors` up to the minute, and their seconds fields.

    Serial seconds are counted from year 0.
    """
    year, month, day, hour, minute, second = np.pad(vectors, [(0, 0), (0, 6 - vectors.shape[1])]).T
    months = ((year - 1970) * 12 + np.maximum(month, 1) - 1).astype("datetime64[M]")
    days = (months - np.datetime64("0000-01-01")).astype(float) + day
    return to_column(((days * 24 + hour) * 60 + minute) * 60), to_column(second)


@builtin
def etime(end_time: Value, start_time: Value) -> Value:
    if any(to_doubles(x).shape[1] != 6 for x in (end_time, start_time)):
        raise ValueError("etime takes two date vectors of 6 numbers, as clock returns.")
    (a, a_seconds), (b, b_seconds) = (
        compute_serial_seconds(to_doubles(end_time)),
        compute_serial_seconds(to_doubles(start_time)),
    )
    return a - b + (a_seconds - b_seconds)


def _to_strftime_format(date_format: str) -> str:
    codes = re.sub("|".join(_STRFTIME_CODES), lambda match: _STRFTIME_CODES[match[0]], date_format)
    return codes.replace("%H", "%I") if "%p" in codes else codes


def _parse_date(text: str, date_format: Value) -> datetime:
    default_formats = [
        _DATETIME_FORMAT,
        _DATE_FORMAT,
        *(_NUMBERED_FORMATS[n] for n in (31, 29, 23, 26)),
        "yyyy/mm/dd HH:MM:SS",
    ]
    for candidate in default_formats if date_format is None else [to_text(date_format)]:
        try:
            return datetime.strptime(text.strip(), _to_strftime_format(candidate))
        except ValueError:
            continue
    raise ValueError(f"{text!r} does not match the date format. Pass one, such as 'yyyy-mm-dd'.")


@builtin
def datenum(first_argument: Value, *extra_arguments: Value) -> Value:
    if get_class(first_argument) in ("char", "cell", "string"):
        date_format = extra_arguments[0] if extra_arguments else None
        return to_column(
            np.array(
                [to_serial_day(_parse_date(text, date_format)) for text in to_texts(first_argument)]
            )
        )
    if extra_arguments:
        date_fields = np.broadcast_arrays(*map(to_doubles, (first_argument, *extra_arguments)))
        return datenum(np.column_stack(list(map(flatten_array, date_fields)))).reshape(
            date_fields[0].shape, order="F"
        )
    vectors = to_doubles(first_argument)
    return sum(compute_serial_seconds(vectors)) / 86400 if vectors.shape[1] in (3, 6) else vectors


def _to_datetimes(x: Value, *date_format: Value) -> list[datetime]:
    is_serial = get_class(x) == "double" and not (np.shape(x)[1:] == (6,) and np.all(x[:, 1] <= 12))
    days = (
        flatten_array(to_doubles(x if is_serial else datenum(x, *date_format)))
        - DAYS_BEFORE_YEAR_ONE
        - 1
    )
    # Python's dates start in year 1, so a time without a date uses that year.
    days = np.where(days < 0, days % 1, days)
    return [datetime.min + timedelta(milliseconds=round(day * 86400e3)) for day in days]


@builtin
def datevec(x: Value, *date_format: Value, nargout: int = 1) -> Value:
    vectors = np.array([_to_date_vector(timestamp) for timestamp in _to_datetimes(x, *date_format)])
    return tuple(map(to_column, vectors.T)) if nargout > 1 else vectors


def _format_timestamp(timestamp: datetime, codes: str) -> str:
    """Apply the strftime `codes`, with 3-digit milliseconds and a blank-padded 12-hour clock."""
    codes = codes.replace("%f", f"{timestamp.microsecond // 1000:03}")
    return timestamp.strftime(codes.replace("%I", f"{timestamp.hour % 12 or 12:2}"))


@builtin
def datestr(x: Value, date_format: Value = None) -> Value:
    timestamps = _to_datetimes(x)
    if date_format is None:
        date_format = (
            _DATETIME_FORMAT
            if any(any(_to_date_vector(timestamp)[3:]) for timestamp in timestamps)
            else _DATE_FORMAT
        )
    elif not is_text(date_format):
        if to_integer(date_format) not in _NUMBERED_FORMATS:
            raise ValueError(
                f"datestr has no format {to_integer(date_format)}. Pass text such as 'yyyy-mm-dd'."
            )
        date_format = _NUMBERED_FORMATS[to_integer(date_format)]
    codes = _to_strftime_format(to_text(date_format))
    return create_char_matrix([_format_timestamp(timestamp, codes) for timestamp in timestamps])


@builtin
def weekday(x: Value, name_form: Value = "short", *, nargout: int = 1) -> Value:
    days = datenum(x) if get_class(x) != "double" else to_doubles(x)
    numbers = (np.floor(days) - 2) % 7 + 1
    name_format = (
        "ddd" if match_keyword("weekday", name_form, ["short", "long"]) == "short" else "dddd"
    )
    return (numbers, datestr(to_column(days), name_format)) if nargout > 1 else numbers


today = builtin(lambda: now() // 1)


@builtin
def timeit(function: Value) -> Value:
    from timeit import repeat

    return np.median(repeat(lambda: resolve_function(function)(nargout=0), number=1, repeat=7))
