"""Deferred handling of Ctrl-C, for code whose state an asynchronous exception would corrupt."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _DeferredHandler:
    """A SIGINT handler that records the signal for later delivery to `handler`."""

    def __init__(self, handler: Any) -> None:
        self.handler, self.is_pending = handler, False

    def __call__(self, *_: Any) -> None:
        self.is_pending = True

    def deliver_signal(self) -> None:
        if self.is_pending:
            self.is_pending = False
            self.handler(signal.SIGINT, None)


def _get_handler() -> Any:
    is_main_thread = threading.current_thread() is threading.main_thread()
    return signal.getsignal(signal.SIGINT) if is_main_thread else None


@contextmanager
def defer_interrupts() -> Iterator[None]:
    """Defer `KeyboardInterrupt` until `raise_deferred_interrupt` is called or the block ends."""
    handler = _get_handler()
    if not callable(handler) or isinstance(handler, _DeferredHandler):
        yield
        return
    signal.signal(signal.SIGINT, deferred := _DeferredHandler(handler))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        deferred.deliver_signal()


def raise_deferred_interrupt() -> None:
    """Raise `KeyboardInterrupt` if Ctrl-C was pressed inside `defer_interrupts`."""
    if isinstance(handler := _get_handler(), _DeferredHandler):
        handler.deliver_signal()
