"""Reading and writing .wav files. Playback is not supported."""

import numpy as np

from nnclone.io.atomic_write import open_atomic
from nnclone.mscript.semantics.options import is_vector, match_keyword, to_column, to_integer_list
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    Value,
    as_array,
    cast,
    is_text,
    to_doubles,
    to_integer,
)
from nnclone.mscript.semantics.warnings import warn

from .directories import require_file, resolve_output_path


@builtin
def audioread(name: Value, *options: Value) -> Value:
    from scipy.io import wavfile

    path = require_file(name, ".wav")
    try:
        rate, raw_samples = wavfile.read(path)
    except Exception:  # SciPy raises many exception types for a corrupt file
        raise ValueError(f"{path} is corrupt or not an uncompressed .wav file.") from None
    samples = raw_samples.reshape(len(raw_samples), raw_samples[:1].size or 1)
    for first_sample, last_sample in (
        to_integer_list(x, "The range") for x in options if not is_text(x)
    ):
        samples = samples[first_sample - 1 : last_sample]
    data_types = [
        match_keyword("audioread", x, ["double", "native"]) for x in options if is_text(x)
    ]
    if samples.dtype.kind == "f" or data_types == ["native"]:
        return samples if data_types == ["native"] else samples.astype(float), rate
    return samples / 2.0 ** (8 * samples.itemsize - 1) - (samples.dtype.kind == "u"), rate


wavread = builtin(lambda name: audioread(name))


@builtin
def audiowrite(name: Value, samples: Value, rate: Value) -> None:
    from scipy.io import wavfile

    path, y = resolve_output_path(name), to_doubles(samples)
    if (dtype := as_array(samples).dtype).kind in "iu":
        y = y / 2.0 ** (8 * dtype.itemsize - 1) - (1 if dtype.kind == "u" else 0)
    y = y * 2**15
    if path.suffix.lower() != ".wav":
        raise ValueError(f"audiowrite writes .wav files only, not {path.name}.")
    with open_atomic(path) as file:
        wavfile.write(
            file, to_integer(rate, "The rate"), cast(to_column(y) if is_vector(y) else y, np.int16)
        )


@builtin
def sound(samples: Value, *settings: Value) -> None:
    warn("nnclone plays no sound. Save it with audiowrite.", "nnclone:sound")


soundsc = builtin(sound)
