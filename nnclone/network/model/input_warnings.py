"""Messages on standard error about input that MATLAB accepts but that is probably a mistake."""

import sys
from contextvars import ContextVar
from typing import Any

_stream_by_message: dict[str, Any] = {}  # the stream to which each message was last printed
# Replaces standard error for nnclone's diagnostics, while `publish` captures a script's output.
diagnostic_stream = ContextVar[Any]("diagnostic_stream", default=None)


def get_diagnostic_stream() -> Any:
    return diagnostic_stream.get() or sys.stderr


def warn_once(message: str) -> None:
    """Print `message` on standard error, unless it has already been printed on that stream."""
    if _stream_by_message.get(message) is not (stream := get_diagnostic_stream()):
        _stream_by_message[message] = stream
        print(f"nnclone: {message}", file=stream)
