"""Function handles in .mat files: their text, and the variables that they captured."""

from functools import cache
from typing import Any

from nnclone.mscript.analysis.project import SourceFile
from nnclone.mscript.boxed.workspace import Workspace
from nnclone.mscript.errors import MatlabError, ScriptError
from nnclone.mscript.execution import loader
from nnclone.mscript.semantics.values import Handle, Value
from nnclone.mscript.signatures.index import has_effect
from nnclone.mscript.signatures.traits import Effect
from nnclone.mscript.syntax import nodes as tree


class LoadedHandle(Handle):
    """A handle whose text is evaluated at its first call, so that loading it executes nothing."""

    def __init__(self, text: str, variables: dict[str, Value]) -> None:
        self.expression = _parse_handle(text)
        self.variables = variables
        parameters = getattr(self.expression, "parameters", ["varargin"])
        input_count = -1 if parameters[-1:] == ["varargin"] else len(parameters)
        get_target = cache(self._create_target)

        def call_target(*arguments: Value, nargout: int = 1) -> Value:
            return get_target()(*arguments, nargout=nargout)

        super().__init__(call_target, text, input_count)

    def _create_target(self) -> Any:
        # ``x(1)`` calls a loaded x, so the file must not be able to cause any side effect.
        variable_names = {*self.variables, *getattr(self.expression, "parameters", ())}
        for node in tree.walk([self.expression]):
            is_function = isinstance(node, tree.FunctionHandle) or (
                isinstance(node, tree.Name) and node.name not in variable_names
            )
            if is_function and has_effect(name := vars(node)["name"], ~Effect.RANDOM):
                raise MatlabError(
                    f"The handle {self.text:.60} came from a file and calls {name}, which can have "
                    "side effects. If you trust the file, use str2func(func2str(f))."
                )
        workspace = Workspace({})
        workspace.update(self.variables)
        return loader.evaluate(f"@{self.text.removeprefix('@')}", workspace)[0]


def _parse_handle(text: str) -> tree.Node:
    try:
        syntax = SourceFile.parse(f"f = @{text.removeprefix('@')}", "handle").syntax
    except ScriptError as error:
        raise ValueError(f"{text!r:.60} is not a function handle: {error.reason}") from None
    match syntax.body:
        case [tree.Assign(value=tree.Lambda() | tree.FunctionHandle() as expression)] if (
            not syntax.functions
        ):
            return expression
    raise ValueError(f"{text!r:.60} is not a single function handle.")
