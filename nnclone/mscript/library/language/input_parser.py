"""The inputParser class."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from nnclone.core.suggestions import format_suggestion
from nnclone.mscript.errors import MatlabError
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    Handle,
    MatlabObject,
    Value,
    create_cell_array,
    describe_value,
    is_text,
    is_true,
    to_text,
)

SETTINGS = {
    "FunctionName": "",
    "CaseSensitive": False,
    "KeepUnmatched": False,
    "PartialMatching": True,
    "StructExpand": True,
}


class InputSpec(NamedTuple):
    kind: str  # required, optional or parameter
    default: Value
    validator: Handle | None


def _run_validator(validator: Handle, x: Value) -> bool:
    """Return whether `validator` accepts `x`. A validator without a result raises to reject it."""
    return (result := validator(x, nargout=0)) is None or is_true(result)


class InputParser(MatlabObject):
    """An inputParser. As in MATLAB, it has handle semantics."""

    class_name = "inputParser"

    def __init__(self) -> None:
        self.inputs: dict[str, InputSpec] = {}
        self.properties: dict[str, Value] = {**SETTINGS, "Results": {}, "Unmatched": {}}
        self.properties |= {
            "Parameters": create_cell_array([]),
            "UsingDefaults": create_cell_array([]),
        }

    def get_field_names(self) -> list[str]:
        return list(self.properties)

    def get_field(self, name: str) -> Value:
        if method := METHODS.get(name):
            return Handle(lambda *arguments, nargout: method(self, *arguments), name)
        return self.properties[name] if name in self.properties else super().get_field(name)

    def with_field(self, name: str, value: Value) -> MatlabObject:
        if name not in SETTINGS:
            return super().with_field(name, value)
        self.properties[name] = to_text(value) if name == "FunctionName" else is_true(value)
        return self

    def add_input(self, name: Value, entry: InputSpec) -> None:
        if entry.validator is not None and not isinstance(entry.validator, Handle):
            raise TypeError(
                f"The check is a {describe_value(entry.validator)}; expected a function handle."
            )
        self.inputs[to_text(name, "The input's name")] = entry
        self.properties["Parameters"] = create_cell_array(sorted(self.inputs))

    def _get_input_names(self, *kinds: str) -> list[str]:
        return [name for name, entry in self.inputs.items() if entry.kind in kinds]

    def _match_name(self, text: str) -> str | None:
        normalize_case = str if self.properties["CaseSensitive"] else str.lower
        matches = [
            name
            for name in self._get_input_names("optional", "parameter")
            if normalize_case(name) == normalize_case(text)
        ]
        if not matches and self.properties["PartialMatching"]:
            matches = [
                name
                for name in self._get_input_names("parameter")
                if normalize_case(name).startswith(normalize_case(text))
            ]
        if len(matches) > 1:
            raise MatlabError(f"{text!r} could be any of {', '.join(matches)}.")
        return matches[0] if matches else None

    def _is_expandable(self, x: Value) -> bool:
        return type(x) is dict and self.properties["StructExpand"]

    def _is_pair_start(self, x: Value, entry: InputSpec) -> bool:
        """Return whether `x` starts the name-value pairs instead of being the input `entry`.

        Text is an optional input only if it passes the validator and is not a parameter name.
        """
        if not is_text(x):
            return self._is_expandable(x)
        if entry.validator is None or self._match_name(to_text(x)) in self._get_input_names(
            "parameter"
        ):
            return True
        with suppress(ValueError, TypeError):
            if _run_validator(entry.validator, x):
                return False
        return bool(self._get_input_names("parameter") or self.properties["KeepUnmatched"])

    def _parse_pairs(self, pending: list[Value]) -> dict[str, Value]:
        pairs: dict[str, Value] = {}
        while pending:
            if self._is_expandable(first := pending.pop(0)):
                pairs |= first
            elif is_text(first) and pending:
                pairs[to_text(first)] = pending.pop(0)
            else:
                raise MatlabError(
                    f"Expected a name and its value, but found a {describe_value(first)}."
                )
        return pairs

    def parse(self, *arguments: Value) -> None:
        pending, provided, unmatched = list(arguments), {}, {}
        for name in self._get_input_names("required"):
            if not pending:
                raise MatlabError(f"Not enough input arguments: {name!r} is required.")
            provided[name] = pending.pop(0)
        for name in self._get_input_names("optional"):
            if not pending or self._is_pair_start(pending[0], self.inputs[name]):
                break
            provided[name] = pending.pop(0)
        for text, value in self._parse_pairs(pending).items():
            if matched_name := self._match_name(text):
                provided[matched_name] = value
            elif self.properties["KeepUnmatched"]:
                unmatched[text] = value
            else:
                hint = format_suggestion(text, self._get_input_names("optional", "parameter"))
                raise MatlabError(f"{text!r} is not a recognized parameter. {hint}")
        for name, value in provided.items():
            if (validator := self.inputs[name].validator) and not _run_validator(validator, value):
                raise MatlabError(
                    f"The value of {name!r} is invalid. It must satisfy {validator.text}."
                )
        names = sorted(self.inputs)
        self.properties["Results"] = {n: provided.get(n, self.inputs[n].default) for n in names}
        self.properties["UsingDefaults"] = create_cell_array(n for n in names if n not in provided)
        self.properties["Unmatched"] = unmatched


def _require_parser(x: Value) -> InputParser:
    if not isinstance(x, InputParser):
        raise TypeError(f"Expected an inputParser, not a {describe_value(x)}.")
    return x


def _add_input(
    kind: str, parser: Value, name: Value, default: Value, validator: Value = None
) -> None:
    _require_parser(parser).add_input(name, InputSpec(kind, default, validator))


@builtin
def inputParser() -> Value:
    return InputParser()


@builtin
def addRequired(parser: Value, name: Value, validator: Value = None) -> None:
    _add_input("required", parser, name, None, validator)


addOptional = builtin(partial(_add_input, "optional"))
addParameter = builtin(partial(_add_input, "parameter"))
addParamValue = builtin(addParameter)


@builtin
def parse(parser: Value, *arguments: Value) -> None:
    _require_parser(parser).parse(*arguments)


METHODS: dict[str, Callable[..., None]] = {
    "addRequired": addRequired,
    "addOptional": addOptional,
    "addParameter": addParameter,
    "addParamValue": addParameter,
    "parse": parse,
}
