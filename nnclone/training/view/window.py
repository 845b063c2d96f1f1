"""The training window, which successive runs share. `window_process` draws it."""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from .frame import Frame

_PROGRAM = Path(__file__).with_name("window_process.py")


class WindowView:
    """The connection to the window's process. It stays open after a run, to show the result."""

    current: ClassVar[WindowView | None] = None

    def __init__(self) -> None:
        self.is_ready, self.is_stop_requested = True, False
        self._process: Any = subprocess.Popen(
            [sys.executable, "-I", "-S", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # so that Ctrl-C reaches only the training process
        )
        threading.Thread(target=self._read_messages, daemon=True).start()
        atexit.register(self.close)

    @classmethod
    def open(cls) -> WindowView | None:
        """Return the window, reopening it if it was closed, or None if Tk or the display failed."""
        status = cls.current._process.poll() if cls.current else 0
        if status == 0:
            cls.close_current()
            with suppress(OSError):
                cls.current = cls()
        if status or not cls.current:
            return None
        cls.current.is_stop_requested = False
        return cls.current

    @classmethod
    def close_current(cls) -> None:
        if cls.current:
            cls.current.close()
        cls.current = None

    def _read_messages(self) -> None:
        # Unbuffered: a daemon thread must hold no buffer's lock when the interpreter exits.
        with self._process.stdout.detach() as stream:
            for line in stream:
                if line.startswith(b"stop"):
                    self.is_stop_requested = True
                else:
                    self.is_ready = True

    def show_frame(self, frame: Frame) -> None:
        self.is_ready = False
        with suppress(OSError):  # the user closed the window
            self._process.stdin.write(json.dumps(frame).encode() + b"\n")
            self._process.stdin.flush()

    def close(self) -> None:
        atexit.unregister(self.close)
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
