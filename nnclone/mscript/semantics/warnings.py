"""Warnings, which a script can disable, and the exceptions that ``catch`` receives."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import MatlabError
from .session import get_session
from .values import MatlabObject, Value, create_cell_array, create_struct_array


@dataclass
class MessageState:
    states: dict[str, str] = field(default_factory=lambda: {"all": "on"})
    last_warning: tuple[str, str] = ("", "")
    last_error: tuple[str, str] = ("", "")


def get_message_state() -> MessageState:
    return get_session().state.setdefault("messages", MessageState())


def warn(message: str, identifier: str = "") -> None:
    record = get_message_state()
    record.last_warning = message, identifier
    if record.states.get(identifier, record.states["all"]) == "on":
        print(f"Warning: {message}", file=sys.stderr)


class MException(MatlabObject):
    class_name = "MException"
    method_names = ("getReport", "rethrow", "throw")

    def __init__(
        self, identifier: str, message: str, locations: Sequence[tuple[str, int]] = ()
    ) -> None:
        self.identifier, self.message = identifier, message
        self.locations = locations  # files and lines, the innermost first

    def get_field_names(self) -> list[str]:
        return ["identifier", "message", "cause", "stack"]

    def get_field(self, name: str) -> Value:
        if name in ("identifier", "message"):
            return getattr(self, name)
        if name == "cause":
            return create_cell_array([], (0, 0))
        if name == "stack":
            frames = [{"file": f, "name": Path(f).stem, "line": line} for f, line in self.locations]
            return create_struct_array(frames, (len(frames), 1), ["file", "name", "line"])
        return super().get_field(name)

    def describe(self) -> str:
        fields = f"    identifier: '{self.identifier}'\n       message: '{self.message}'"
        return f"  MException with properties:\n\n{fields}"

    def to_error(self) -> MatlabError:
        return MatlabError(self.message, self.identifier)
