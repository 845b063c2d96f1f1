"""The functions and scripts that the names in one file can refer to."""

from collections.abc import Callable, Set
from functools import cache, cached_property

from ..signatures.index import get_signatures, has_effect
from ..signatures.traits import Effect
from ..syntax import nodes as tree
from . import ir
from .project import (
    SourceFile,
    find_reachable_files,
    find_source_path,
    find_valid_source_file,
    get_loaded_files,
)
from .scope import find_assigned_names

type FunctionLoader = Callable[[SourceFile, tree.Function], ir.Function]


class SymbolTable:
    """The function look-up table of one file, which also records the file's dependencies."""

    def __init__(
        self,
        file: SourceFile,
        inherited_variables: Set[str],
        loaded_functions: Set[str],
        load_function: FunctionLoader,
    ) -> None:
        self.file, self._loaded_functions, self._load_function = (
            file,
            loaded_functions,
            load_function,
        )
        functions = file.syntax.functions
        nodes = list(tree.walk([file.syntax.body, functions]))
        self._definitions = {node.name: node for node in nodes if isinstance(node, tree.Function)}
        if not file.is_script:  # the file's name overrides the one after ``function``
            self._definitions[file.name] = functions[0]
        variables = {*inherited_variables, *find_assigned_names([*file.syntax.body, *functions])}
        for node in nodes:
            if isinstance(node, tree.Function | tree.Lambda):
                variables.update(node.parameters, getattr(node, "outputs", ()))
        self.variable_names = frozenset(variables)
        self.mentioned_names = frozenset(
            node.name for node in nodes if isinstance(node, tree.Name | tree.FunctionHandle)
        ) | frozenset(self._definitions)
        self.dependencies: dict[SourceFile, frozenset[str]] = {}
        self.undefined_names: dict[str, int] = {}
        self._reachable_files = {file, *find_reachable_files(file)}
        self._method_names = {name for x in get_loaded_files() for name in x.syntax.method_names}
        self.find_function = cache(self._find_function)

    @cached_property
    def may_change_path(self) -> bool:
        return any(has_effect(name, Effect.CHANGES_PATH) for name in self.mentioned_names)

    @cached_property
    def may_write_base_workspace(self) -> bool:
        """Whether a function that this file reaches may call ``assignin`` or ``evalin``."""
        names = frozenset().union(*(file.referenced_names for file in self._reachable_files))
        return any(has_effect(name, Effect.WRITES_BASE_WORKSPACE) for name in names)

    def _create_user_function(
        self, name: str, file: SourceFile, definition: tree.Function
    ) -> ir.UserFunction:
        return ir.UserFunction(
            name,
            None if file is self.file else file,
            bool(definition.outputs),
            lambda: self._load_function(file, definition),
        )

    def _find_function(self, name: str) -> ir.Builtin | ir.UserFunction | ir.LateBound | None:
        if name in self._definitions:
            return self._create_user_function(name, self.file, self._definitions[name])
        file = find_valid_source_file(name, self.file)
        is_method = name in self._method_names
        if file and not file.is_script:
            self.dependencies.setdefault(file, frozenset())
            if is_method:  # the arguments decide between the function and the method
                return ir.LateBound(name)
            return self._create_user_function(name, file, file.syntax.functions[0])
        if name in self._loaded_functions or (not file and find_source_path(name, self.file)):
            return ir.LateBound(name)  # the call of an invalid file reports its error
        if signature := get_signatures().get(name):
            if is_method:  # an object's method may return anything
                signature = signature._replace(traits=signature.traits._replace(result=None))
            return ir.Builtin(name, signature)
        return ir.LateBound(name) if is_method or self._is_package(name) else None

    def _is_package(self, name: str) -> bool:
        return find_source_path(f"+{name}") is not None

    def is_class(self, name: str) -> bool:
        is_local = name == self.file.syntax.class_name
        file = self.file if is_local else find_valid_source_file(name, self.file)
        return bool(file and file.syntax.class_name)

    def require_function(
        self, name: str, offset: int
    ) -> ir.Builtin | ir.UserFunction | ir.LateBound:
        """Return the function `name`, deferring the look-up of one that is not found."""
        callee = self.find_function(name) or ir.LateBound(name)
        is_known = name in self._loaded_functions or name in self._method_names
        if isinstance(callee, ir.LateBound) and not is_known and not self._is_package(name):
            self.undefined_names.setdefault(name, offset)
        return callee

    def find_script(self, name: str) -> SourceFile | None:
        file = None if name in self._definitions else find_valid_source_file(name, self.file)
        is_shadowing_builtin = name in get_signatures() and file is self.file  # as figure.m would
        return file if file and file.is_script and not is_shadowing_builtin else None

    def record_text(self, text: str) -> None:
        """Record a function file that `text` names, since the text may reach ``feval``."""
        if text != self.file.name and all(map(str.isidentifier, text.split("."))):
            file = find_valid_source_file(text, self.file)
            if file and file.name == text.rpartition(".")[2] and not file.is_script:
                self.dependencies.setdefault(file, frozenset())
