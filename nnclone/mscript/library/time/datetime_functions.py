"""Datetimes and durations."""

from collections.abc import Callable

import numpy as np

from nnclone.mscript.semantics import date_formatting
from nnclone.mscript.semantics.options import (
    flatten_array,
    match_keyword,
    parse_named_options,
    parse_shape,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    describe_value,
    get_class,
    is_text,
    to_doubles,
    to_text,
)

from .clock import compute_serial_seconds, datenum, now
from .datetime_types import (
    CALENDAR_DURATION,
    DATETIME,
    DAY,
    DAYS_BEFORE_1970,
    DURATION,
    HOUR,
    MINUTE,
    SECOND,
    UNITS,
    TimeArray,
    parse_dates,
)

# For each serial format: milliseconds per unit, and its epoch in days since 1970.
SERIAL_FORMATS = {
    "datenum": (DAY, -DAYS_BEFORE_1970),
    "excel": (DAY, -25_569),
    "posixtime": (SECOND, 0),
}
DAY_OFFSETS = {"today": 0, "tomorrow": 1, "yesterday": -1}
UNIT_CODES = {"year": "Y", "month": "M", "day": "D", "hour": "h", "minute": "m", "second": "s"}


def _encode_serial_dates(x: Value, serial_format: str) -> AnyArray:
    unit, epoch = SERIAL_FORMATS[serial_format]
    return np.round(to_doubles(x) * unit + epoch * DAY)


def _encode_date_fields(numbers: list[Value]) -> AnyArray:
    if len(numbers) not in (3, 6) and (
        len(numbers) > 1 or np.shape(numbers[0])[1:] not in [(3,), (6,)]
    ):
        raise ValueError(
            "datetime takes year, month and day, and optionally hour, minute and second. "
            "For a count of days, add 'ConvertFrom', 'datenum' or 'excel'."
        )
    date_fields = np.broadcast_arrays(*map(to_doubles, numbers))
    vectors = (
        np.column_stack(list(map(flatten_array, date_fields))) if numbers[1:] else date_fields[0]
    )
    minutes, seconds = compute_serial_seconds(vectors)
    codes = (minutes - DAYS_BEFORE_1970 * 86400 + seconds) * SECOND
    return codes.reshape(date_fields[0].shape, order="F") if numbers[1:] else codes


@builtin
def datetime(first_argument: Value = "now", *extra_arguments: Value) -> Value:
    field_count = next(
        (k for k, x in enumerate(extra_arguments) if is_text(x)), len(extra_arguments)
    )
    defaults = {"InputFormat": None, "Format": "default", "ConvertFrom": None}
    input_format, display_format, source_format = parse_named_options(
        "datetime", extra_arguments[field_count:], defaults
    ).values()
    if isinstance(first_argument, TimeArray):
        codes = first_argument.codes
    elif is_text(first_argument) and to_text(first_argument) in ("now", *DAY_OFFSETS):
        keyword = to_text(first_argument)
        codes = _encode_serial_dates(
            now() if keyword == "now" else now() // 1 + DAY_OFFSETS[keyword], "datenum"
        )
    elif get_class(first_argument) in ("char", "cell", "string"):
        default_formats = [] if display_format == "default" else [to_text(display_format)]
        default_formats += date_formatting.DEFAULT_PATTERNS
        codes = parse_dates(
            first_argument, default_formats if input_format is None else [to_text(input_format)]
        ).codes
    elif source_format is None:
        codes = _encode_date_fields([first_argument, *extra_arguments[:field_count]])
    elif (
        source_format := match_keyword("datetime", source_format, [*SERIAL_FORMATS, "yyyymmdd"])
    ) in SERIAL_FORMATS:
        codes = _encode_serial_dates(first_argument, source_format)
    else:
        codes = _encode_date_fields(
            [
                to_doubles(first_argument) // 10**4,
                to_doubles(first_argument) // 100 % 100,
                first_argument % 100,
            ]
        )
    return TimeArray(DATETIME, codes).with_field("Format", display_format)


NaT = builtin(lambda *size: TimeArray(DATETIME, np.full(parse_shape(size), np.nan)))
isnat = builtin(lambda x: _to_datetime(x).get_missing_mask())
isdatetime = builtin(lambda x: get_class(x) == DATETIME)
isduration = builtin(lambda x: get_class(x) == DURATION)


@builtin
def duration(hours: Value, minutes: Value, seconds: Value) -> Value:
    return TimeArray(
        DURATION,
        to_doubles(hours) * HOUR + to_doubles(minutes) * MINUTE + to_doubles(seconds) * SECOND,
    )


def _create_unit_converter(pattern: str, scale: float = 1) -> Callable[[Value], Value]:
    """Create a builtin that converts between durations and counts of the unit `pattern`."""
    length = UNITS[pattern][0] * scale
    return lambda x: (
        x.codes / length
        if get_class(x) == DURATION
        else TimeArray(DURATION, to_doubles(x) * length, pattern)
    )


milliseconds = builtin(_create_unit_converter("s", 1e-3))
seconds = builtin(_create_unit_converter("s"))
minutes = builtin(_create_unit_converter("m"))
hours = builtin(_create_unit_converter("h"))
days = builtin(_create_unit_converter("d"))
years = builtin(_create_unit_converter("y"))
caldays = builtin(_create_unit_converter("d"))  # without time zones, all days are 24 hours
calweeks = builtin(_create_unit_converter("d", 7))
calmonths = builtin(lambda x: TimeArray(CALENDAR_DURATION, to_doubles(x)))
calquarters = builtin(lambda x: calmonths(3 * to_doubles(x)))
calyears = builtin(lambda x: calmonths(12 * to_doubles(x)))


def _to_datetime(x: Value) -> TimeArray:
    """Convert `x` to a datetime. As in the Financial Toolbox, it may be a datenum or text."""
    if get_class(x) in (DURATION, CALENDAR_DURATION):
        raise TypeError(f"Expected a datetime, not a {describe_value(x)}.")
    if get_class(x) == DATETIME:
        return x
    return TimeArray(
        DATETIME, _encode_serial_dates(x if get_class(x) == "double" else datenum(x), "datenum")
    )


def _truncate_to_unit(x: Value, unit: str, offset: int = 0) -> AnyArray:
    """Return the codes of the dates `x` truncated to `unit`, plus `offset` units."""
    start = _to_datetime(x).to_datetime64().astype(f"datetime64[{unit}]") + offset
    return np.where(np.isnat(start), np.nan, start.astype("datetime64[ms]").astype(float))


def _count_months(x: Value) -> AnyArray:
    months = _to_datetime(x).to_datetime64().astype("datetime64[M]")
    return np.where(np.isnat(months), np.nan, months.astype(float) + 1970 * 12)


year = builtin(lambda x: _count_months(x) // 12)
quarter = builtin(lambda x: _count_months(x) % 12 // 3 + 1)
hour = builtin(lambda x: _to_datetime(x).codes % DAY // HOUR)
minute = builtin(lambda x: _to_datetime(x).codes % HOUR // MINUTE)
second = builtin(lambda x: _to_datetime(x).codes % MINUTE / SECOND)
ymd = builtin(lambda x: (year(x), month(x), day(x)))
timeofday = builtin(lambda x: TimeArray(DURATION, _to_datetime(x).codes % DAY))
posixtime = builtin(lambda x: _to_datetime(x).codes / SECOND)
exceltime = builtin(lambda x: _to_datetime(x).codes / DAY - SERIAL_FORMATS["excel"][1])


@builtin
def hms(x: Value) -> Value:
    if get_class(x) != DURATION:
        return hour(x), minute(x), second(x)
    return (
        np.trunc(x.codes / HOUR),
        np.trunc(np.fmod(x.codes, HOUR) / MINUTE),
        np.fmod(x.codes, MINUTE) / SECOND,
    )


eomday = builtin(
    lambda y, m: day(TimeArray(DATETIME, _encode_date_fields([y, to_doubles(m) + 1, 0.0])))
)


def _format_dates(x: Value, pattern: str) -> Value:
    return _to_datetime(x).with_field("Format", pattern).get_labels().astype(object)


@builtin
def month(x: Value, output_type: Value = "monthofyear") -> Value:
    patterns = {"monthofyear": "", "name": "MMMM", "shortname": "MMM"}
    pattern = patterns[match_keyword("month", output_type, patterns)]
    return _format_dates(x, pattern) if pattern else _count_months(x) % 12 + 1


@builtin
def day(x: Value, output_type: Value = "dayofmonth") -> Value:
    period_units = {"dayofmonth": "M", "dayofyear": "Y"}
    output_type = match_keyword(
        "day", output_type, [*period_units, "dayofweek", "name", "shortname"]
    )
    if output_type in period_units:
        return (
            _truncate_to_unit(x, "D") - _truncate_to_unit(x, period_units[output_type])
        ) / DAY + 1
    if output_type == "dayofweek":
        return (_truncate_to_unit(x, "D") / DAY + 4) % 7 + 1  # 1970 began on a Thursday
    return _format_dates(x, "eeee" if output_type == "name" else "eee")


@builtin
def week(x: Value) -> Value:
    return (day(x, "dayofyear") - day(x, "dayofweek") + 6) // 7 + 1


@builtin
def dateshift(x: Value, side: Value, unit: Value) -> Value:
    code = UNIT_CODES[match_keyword("dateshift", unit, UNIT_CODES)]
    to_end = match_keyword("dateshift", side, ["start", "end"]) == "end"
    codes = _truncate_to_unit(x, code, 1 if to_end else 0)
    if to_end and code in "YM":
        codes = codes - DAY
    return _to_datetime(x).with_codes(codes)


@builtin
def isbetween(x: Value, lower_bound: Value, upper_bound: Value) -> Value:
    codes, low, high = map(
        to_doubles, _to_datetime(x).encode_values([x, lower_bound, upper_bound])[1]
    )
    return (low <= codes) & (codes <= high)
