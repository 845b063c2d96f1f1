"""Bits, number bases and the limits of classes."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.mscript.semantics.operators import align_dimensions, get_result_dtype
from nnclone.mscript.semantics.options import (
    flatten_array,
    match_keyword,
    orient_like,
    split_flags,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    DTYPES,
    INTEGERS,
    AnyArray,
    Value,
    as_array,
    create_char_matrix,
    to_doubles,
    to_integer,
    to_numeric,
    to_text,
)

from ..text.strings import map_to_array


def _to_bit_integers(x: AnyArray) -> AnyArray:
    if x.dtype.kind == "f" and not np.all((x >= 0) & (x % 1 == 0) & (x < 2.0**64)):
        raise ValueError("Bit operations need non-negative integers.")
    return x.astype(np.uint64) if x.dtype.kind == "f" else x


def _create_bitwise(ufunc: np.ufunc) -> Callable[[Value, Value], Value]:
    def apply_bitwise(a: Value, b: Value) -> Value:
        if as_array(a).dtype == as_array(b).dtype == bool:
            return ufunc(*align_dimensions(as_array(a), as_array(b)))
        a, b = align_dimensions(to_numeric(a), to_numeric(b))
        return ufunc(
            _to_bit_integers(a).astype(np.uint64), _to_bit_integers(b).astype(np.uint64)
        ).astype(get_result_dtype(a, b))

    return apply_bitwise


bitand = builtin(_create_bitwise(np.bitwise_and))
bitor = builtin(_create_bitwise(np.bitwise_or))
bitxor = builtin(_create_bitwise(np.bitwise_xor))


@builtin
def bitshift(x: Value, bit_count: Value) -> Value:
    x, shift = align_dimensions(to_numeric(x), to_doubles(bit_count))
    bits = _to_bit_integers(x)
    steps = np.minimum(np.abs(shift), 64).astype(bits.dtype)
    return np.where(shift < 0, bits >> steps, bits << steps).astype(x.dtype)


@builtin
def bitget(x: Value, bit_index: Value) -> Value:
    return bitand(bitshift(x, 1 - to_doubles(bit_index)), 1.0)


@builtin
def bitset(x: Value, bit_index: Value, bit_value: Value = True) -> Value:
    mask = 2 ** (to_doubles(bit_index) - 1)
    return bitxor(bitor(x, mask), mask * (to_doubles(bit_value) == 0))


@builtin
def bitcmp(x: Value, class_name: Value = None) -> Value:
    array = to_numeric(x)
    bits = (
        _to_bit_integers(array)
        if class_name is None
        else array.astype(match_keyword("bitcmp", class_name, INTEGERS))
    )
    return (~bits).astype(array.dtype)


@builtin
def dec2base(x: Value, base: Value, min_digit_count: Value = 0.0) -> Value:
    numbers = flatten_array(to_numeric(x))
    if not np.all((numbers >= 0) & np.isfinite(numbers)):
        raise ValueError("Base conversion needs finite, non-negative numbers.")
    texts = [np.base_repr(int(n), to_integer(base, "The base")) for n in numbers]
    width = max([to_integer(min_digit_count, "The number of digits"), *map(len, texts)])
    return create_char_matrix([text.zfill(width) for text in texts])


_BASE_PREFIXES = {2: "^0[bB]", 16: "^0[xX]"}


@builtin
def base2dec(x: Value, base: Value) -> Value:
    def parse_number(text: str) -> int:
        try:
            value = 0
            # Parse digit by digit, because int() also accepts a sign and underscores.
            for digit in re.sub(
                _BASE_PREFIXES.get(to_integer(base), "^"), "", text.replace(" ", "")
            ):
                value = value * to_integer(base) + int(digit, to_integer(base))
            return value
        except ValueError:
            raise ValueError(f"{text!r} is not a number in base {to_integer(base)}.") from None

    return to_column(map_to_array(x, parse_number, float))


dec2bin = builtin(lambda x, digits=0.0: dec2base(x, 2.0, digits))
dec2hex = builtin(lambda x, digits=0.0: dec2base(x, 16.0, digits))
bin2dec = builtin(lambda x: base2dec(x, 2.0))
hex2dec = builtin(lambda x: base2dec(x, 16.0))


@builtin
def de2bi(x: Value, *options: Value) -> Value:
    (digit_count, base), flags = split_flags("de2bi", options, ["left-msb", "right-msb"], 2)
    numbers, radix = to_column(_to_bit_integers(to_doubles(x))), to_integer(base or 2.0)
    required_count = len(np.base_repr(numbers.max(), radix))
    if to_integer(digit_count or float(required_count)) < required_count:
        raise ValueError(
            f"de2bi needs {required_count} digits for {numbers.max()}, not {digit_count:g}."
        )
    digits = numbers // float(radix) ** np.arange(digit_count or required_count) % radix
    return digits[:, ::-1] if "left-msb" in flags else digits


@builtin
def bi2de(x: Value, *options: Value) -> Value:
    (base,), flags = split_flags("bi2de", options, ["left-msb", "right-msb"], 1)
    digits = to_doubles(x)[:, ::-1] if "left-msb" in flags else to_doubles(x)
    return digits @ to_column((base or 2.0) ** np.arange(digits.shape[1]))


@builtin
def typecast(x: Value, class_name: Value) -> Value:
    array = to_numeric(x)
    return orient_like(
        flatten_array(array).copy().view(DTYPES[match_keyword("typecast", class_name, DTYPES)]),
        array,
    )


@builtin
def swapbytes(x: Value) -> Value:
    return to_numeric(x).byteswap()


@builtin
def unicode2native(text: Value, encoding: Value = "utf-8") -> Value:
    return np.frombuffer(to_text(text).encode(to_text(encoding), "replace"), np.uint8)


@builtin
def native2unicode(codes: Value, encoding: Value = "utf-8") -> Value:
    return (
        flatten_array(to_numeric(codes))
        .astype(np.uint8)
        .tobytes()
        .decode(to_text(encoding), "replace")
    )


def _create_limit(
    name: str, classes: list[str], get_value: Callable[[Any], Any]
) -> Callable[..., Value]:
    def get_limit(class_name: Value = classes[0]) -> Value:
        dtype = DTYPES[match_keyword(name, class_name, classes)]
        return np.array(get_value(dtype), dtype)

    return get_limit


_INTEGER_CLASSES, _FLOAT_CLASSES = (
    sorted(INTEGERS, key=lambda name: name != "int32"),
    ["double", "single"],
)
intmax = builtin(_create_limit("intmax", _INTEGER_CLASSES, lambda dtype: np.iinfo(dtype).max))
intmin = builtin(_create_limit("intmin", _INTEGER_CLASSES, lambda dtype: np.iinfo(dtype).min))
realmax = builtin(_create_limit("realmax", _FLOAT_CLASSES, lambda dtype: np.finfo(dtype).max))
realmin = builtin(_create_limit("realmin", _FLOAT_CLASSES, lambda dtype: np.finfo(dtype).tiny))
flintmax = builtin(_create_limit("flintmax", _FLOAT_CLASSES, lambda dtype: 2 / np.finfo(dtype).eps))
