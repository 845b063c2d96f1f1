"""Process-wide settings that a running script needs, shared safely between threads."""

import io
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import Any

from .session import is_session_active
from .warnings import warn

MIN_RECURSION_LIMIT = 6000  # Python frames, enough for MATLAB's 500 nested calls

_capture_buffer: ContextVar[io.StringIO | None] = ContextVar("capture_buffer", default=None)


class _SharedContext:
    """A context manager that the first thread enters and the last thread exits."""

    def __init__(self, create_context: Callable[[], AbstractContextManager[Any]]) -> None:
        self._create_context = create_context
        self._lock, self._stack, self._user_count = threading.Lock(), ExitStack(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._user_count:
                self._stack.enter_context(self._create_context())
            self._user_count += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._user_count -= 1
            if not self._user_count:
                self._stack.close()


@contextmanager
def _apply_script_settings() -> Iterator[None]:
    previous_limit, show_warning = sys.getrecursionlimit(), warnings.showwarning

    def route_warning(message: Warning | str, *details: Any, **options: Any) -> None:
        if is_session_active():
            warn(str(message))  # so that ``warning off`` also silences the toolbox
        else:
            show_warning(message, *details, **options)

    sys.setrecursionlimit(max(previous_limit, MIN_RECURSION_LIMIT))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = route_warning
            yield
    finally:
        sys.setrecursionlimit(previous_limit)


class _OutputRouter:
    """A stream that writes to the context's capture buffer, or else to the original stream."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(_capture_buffer.get() or self._stream, name)


script_settings = _SharedContext(_apply_script_settings)
_output_routing = _SharedContext(lambda: redirect_stdout(_OutputRouter(sys.stdout)))


@contextmanager
def capture_output() -> Iterator[io.StringIO]:
    """Capture the output of the current thread, without affecting other threads."""
    buffer = io.StringIO()
    with _output_routing, _capture_buffer.set(buffer):
        yield buffer
