"""The datetime and the duration: their arithmetic and display."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from nnclone.mscript.semantics import date_formatting
from nnclone.mscript.semantics.operators import align_dimensions
from nnclone.mscript.semantics.options import flatten_array
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    create_string_array,
    get_class,
    get_shape,
    normalize_value,
    to_doubles,
    to_text,
    to_texts,
)

from ..containers.coded_arrays import EncodedArray

SECOND, MINUTE, HOUR, DAY = 1e3, 6e4, 3.6e6, 8.64e7
UNITS = {"s": (SECOND, "sec"), "m": (MINUTE, "min"), "h": (HOUR, "hr"), "d": (DAY, "days")}
UNITS |= {"y": (365.2425 * DAY, "yrs")}
DAYS_BEFORE_1970 = 719_529
DATETIME, DURATION, CALENDAR_DURATION = "datetime", "duration", "calendarDuration"
# The result class by operator and operand classes. A number added to a time is in days.
RESULT_CLASSES = {
    ("minus", DATETIME, DATETIME): DURATION,
    ("plus", DURATION, DATETIME): DATETIME,
    ("plus", CALENDAR_DURATION, DATETIME): DATETIME,
}
RESULT_CLASSES |= {
    ("rdivide", DURATION, DURATION): "double",
    ("times", "double", DURATION): DURATION,
}
RESULT_CLASSES |= {
    ("times", "double", CALENDAR_DURATION): CALENDAR_DURATION,
    ("times", CALENDAR_DURATION, "double"): CALENDAR_DURATION,
}
RESULT_CLASSES |= {
    ("times", DURATION, "double"): DURATION,
    ("rdivide", DURATION, "double"): DURATION,
}
RESULT_CLASSES |= {("plus", "double", DATETIME): DATETIME, ("plus", "double", DURATION): DURATION}
RESULT_CLASSES |= {
    (name, left, right): left
    for name in ("plus", "minus")
    for left, rights in {
        DATETIME: (DURATION, CALENDAR_DURATION, "double"),
        DURATION: (DURATION, "double"),
    }.items()
    for right in rights
}


class TimeArray(EncodedArray):
    """A datetime, duration or calendarDuration array.

    Its codes are milliseconds (for a datetime, since 1970, with no time zone), or months for a
    calendarDuration.
    """

    def __init__(self, class_name: str, codes: Value, pattern: str = "") -> None:
        super().__init__(codes)
        self.class_name, self.pattern = class_name, pattern

    def with_codes(self, codes: Value) -> TimeArray:
        return TimeArray(self.class_name, codes, self.pattern)

    def encode_values(self, values: Sequence[Value]) -> tuple[TimeArray, list[Value]]:
        return self, [normalize_value(self._encode_value(x)) for x in values]

    def _encode_value(self, x: Value) -> AnyArray:
        if get_class(x) == self.class_name:
            return x.codes
        if self.class_name == DATETIME and get_class(x) in ("char", "cell", "string"):
            return parse_dates(x).codes
        if self.class_name == DURATION and get_class(x) == "double":
            return to_doubles(x) * DAY
        raise TypeError(f"A {get_class(x)} cannot be converted to a {self.class_name}.")

    def _get_format(self) -> str:
        if self.class_name != DATETIME:
            return self.pattern or "hh:mm:ss"
        return self.pattern or (
            date_formatting.DATE_TIME_PATTERN
            if (self.codes % DAY > 0).any()
            else date_formatting.DATE_PATTERN
        )

    def get_labels(self) -> AnyArray:
        formatter: Any = {DATETIME: date_formatting.format_date, DURATION: _format_duration}.get(
            self.class_name, _format_months
        )
        pattern = self._get_format()
        return create_string_array(
            [formatter(x, pattern) for x in flatten_array(self.codes).tolist()], self.shape
        )

    def to_axis_values(self) -> AnyArray:
        """Return axis coordinates: days since 1970, as in matplotlib, or a duration in its unit."""
        default_unit = DAY if self.class_name == DATETIME else SECOND
        if self.class_name == DURATION and self.pattern in UNITS:
            return self.codes / UNITS[self.pattern][0]
        return self.codes / default_unit

    def to_datetime64(self) -> AnyArray:
        return np.round(self.codes).astype("datetime64[ms]")

    def get_field(self, name: str) -> Value:
        if name in ("Year", "Month", "Day", "Hour", "Minute", "Second"):
            return get_builtin(name.lower())(self)
        return self._get_format() if name == "Format" else super().get_field(name)

    def with_field(self, name: str, value: Value) -> Any:
        if name != "Format":
            return super().with_field(name, value)
        pattern = to_text(value, "The format")
        if self.class_name == DURATION and pattern not in (*UNITS, "hh:mm:ss", "hh:mm", "mm:ss"):
            raise ValueError(
                f"A duration cannot have the format {pattern!r}. Use 'hh:mm:ss' or 'h'."
            )
        return TimeArray(self.class_name, self.codes, "" if pattern == "default" else pattern)

    def find_method(self, name: str) -> Callable[..., Value] | None:
        duration_functions = ("sum", "cumsum", "abs", "std") if self.class_name == DURATION else ()
        if name in ("mean", "median", *duration_functions):
            return partial(self.apply_to_codes, name, 1)
        if name in ("datenum", "datestr", "datevec", "weekday"):
            epoch = DAYS_BEFORE_1970 if self.class_name == DATETIME else 0
            days = normalize_value(self.codes / DAY + epoch)
            function = get_builtin("double" if name == "datenum" else name)
            return lambda _, *extra_arguments, nargout: function(
                days, *extra_arguments, nargout=nargout
            )
        methods: dict[str, Any] = dict.fromkeys(
            ["plus", "minus", "times", "rdivide"], _apply_operator
        )
        methods |= {
            "max": self._compute_extremum,
            "min": self._compute_extremum,
            "diff": self._compute_difference,
        }
        methods |= {"colon": self._create_range}
        if name in methods:
            return partial(methods[name], name)
        return (
            partial(self.apply_to_codes, name, 2)
            if name == "linspace"
            else super().find_method(name)
        )

    def _compute_extremum(self, name: str, *arguments: Value, nargout: int) -> Value:
        return self.apply_to_codes(name, 1 + (len(arguments) == 2), *arguments, nargout=nargout)

    def _compute_difference(self, name: str, *arguments: Value, nargout: int) -> Value:
        return TimeArray(DURATION, self.apply_to_codes(name, 1, *arguments, nargout=1).codes)

    def _create_range(
        self, name: str, first_value: Value, *extra_arguments: Value, nargout: int
    ) -> Value:
        step: Value = extra_arguments[0] if len(extra_arguments) > 1 else 1.0
        prototype = first_value if isinstance(first_value, TimeArray) else self
        start, end = prototype.encode_values([first_value, extra_arguments[-1]])[1]
        if get_class(step) != CALENDAR_DURATION:
            (length,) = TimeArray(DURATION, 0.0).encode_values([step])[1]
            return prototype.with_codes(get_builtin(name)(start, length, end))
        counts = get_builtin(name)(0.0, (end - start) / (28 * DAY * step.codes.item()))
        codes = _add_months(as_array(start), as_array(counts) * step.codes)
        return prototype.with_codes(codes[(end - codes) * step.codes >= 0][None])

    def to_python(self) -> AnyArray:
        unit = {DATETIME: "M8[ms]", DURATION: "m8[ms]"}.get(self.class_name, "m8[M]")
        return np.round(self.codes).astype(unit)


def parse_dates(x: Value, patterns: Sequence[str] = date_formatting.DEFAULT_PATTERNS) -> TimeArray:
    texts = to_texts(x, "The date")
    if not (parsed_dates := date_formatting.parse_dates(texts, patterns)):
        raise ValueError(
            f"Some text does not match the date format; the first text is {texts[0]!r:.40}. "
            "Specify the format, as in datetime(text, 'InputFormat', 'dd/MM/yyyy HH:mm')."
        )
    shape = (-1, 1) if get_class(x) == "char" else get_shape(x)
    return TimeArray(DATETIME, parsed_dates[0].reshape(shape, order="F"))


def _format_duration(milliseconds: float, pattern: str) -> str:
    unit, unit_label = UNITS.get(pattern, (0, ""))
    if unit or not math.isfinite(milliseconds):
        number = f"{milliseconds / (unit or 1):.5g}".replace("nan", "NaN").replace("inf", "Inf")
        return f"{number} {unit_label.removesuffix('s') if number == '1' else unit_label}".strip()
    minutes, seconds = divmod(int(abs(milliseconds) / SECOND), 60)
    fields = {"hh": minutes // 60, "mm": minutes % 60 if "h" in pattern else minutes, "ss": seconds}
    sign = "-" if milliseconds < 0 else ""
    return sign + ":".join(f"{fields[part]:02}" for part in pattern.split(":"))


def _format_months(month_count: float, pattern: str) -> str:
    return f"{month_count:g}mo"


def _add_months(codes: AnyArray, month_count: AnyArray) -> AnyArray:
    """Add `month_count` months to `codes`, clamping the day to the end of the target month."""
    month = TimeArray(DATETIME, codes).to_datetime64().astype("datetime64[M]")
    original_start, start, end = (
        (month + np.asarray(k).astype("timedelta64[M]")).astype("datetime64[ms]").astype(float)
        for k in (0, month_count, month_count + 1)
    )
    return np.minimum(start + codes - original_start, end - DAY + codes % DAY)


def _apply_operator(name: str, a: Value, b: Value, *, nargout: int) -> Value:
    classes = get_class(a), get_class(b)
    if not (result_class := RESULT_CLASSES.get((name, *classes))):
        raise TypeError(f"{name} is not defined for a {classes[0]} and a {classes[1]}.")
    scale = DAY if name in ("plus", "minus") else 1
    x, y = align_dimensions(
        *(v.codes if isinstance(v, TimeArray) else to_doubles(v) * scale for v in (a, b))
    )
    if result_class == DATETIME and CALENDAR_DURATION in classes:
        x, y = (x, y) if classes[0] == DATETIME else (y, x)
        codes = _add_months(x, y if name == "plus" else -y)
    else:
        codes = get_builtin(name)(normalize_value(x), normalize_value(y))
    pattern = next((v.pattern for v in (a, b) if get_class(v) == result_class != "double"), "")
    return codes if result_class == "double" else TimeArray(result_class, codes, pattern)
