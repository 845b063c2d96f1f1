"""The Python names under which one module calls functions, and the imports that they need."""

from collections import defaultdict

from nnclone.mscript.boxed.workspace import CONSTANTS, to_python_name

from ...analysis import ir
from ...analysis.project import find_reachable_files
from ..source_text import format_import, get_module_name

RUNTIME_MODULE, FUNCTIONS_MODULE = "nnclone.mscript.runtime", "nnclone.mscript.functions"


class ModuleNames:
    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self._aliases: dict[tuple[str, str], str] = {}

    def _find_unused(self, name: str, reserved: frozenset[str]) -> str:
        # No MATLAB name starts with an underscore, so an alias that does cannot collide.
        while name.rstrip("_") in reserved or name in reserved or name in self._aliases.values():
            name = f"_{name}"
        return name

    def create_temporary(self, name: str) -> str:
        return self._find_unused(name, self.module.variable_names | self.module.mentioned_names)

    def import_runtime(self, name: str) -> str:
        if (RUNTIME_MODULE, name) not in self._aliases:
            self._aliases[RUNTIME_MODULE, name] = self.create_temporary(name)
        return self._aliases[RUNTIME_MODULE, name]

    def import_function(self, name: str, module: str = FUNCTIONS_MODULE) -> str:
        if (module, name) not in self._aliases:
            reserved = self.module.variable_names | {x.name for x in self.module.functions}
            self._aliases[module, name] = self._find_unused(name, reserved)
        return self._aliases[module, name]

    def import_hidden(self, name: str, module: str) -> str:
        """Import `name` from `module` under an alias that no variable, even if loaded, shadows."""
        return self._aliases.setdefault((module, name), f"_native_{name}")

    def get_definition_name(self, function: ir.Function) -> str:
        prefix = "_" if function.name in self.module.variable_names else ""
        return prefix + to_python_name(function.name)

    def format_callee(
        self, callee: ir.Builtin | ir.UserFunction | ir.LateBound | ir.Intrinsic
    ) -> str:
        """Return the Python expression for `callee`, importing it if necessary."""
        match callee:
            case ir.Builtin(name=name):
                callable_name = f"{name}_of" if name in CONSTANTS else name
                return self.import_function(
                    to_python_name({"inf": "Inf", "nan": "NaN"}.get(name, callable_name))
                )
            case ir.UserFunction(file=None):
                return self.get_definition_name(callee.get_function())
            case ir.UserFunction(file=file) if file:
                return self.import_function(
                    to_python_name(file.name), get_module_name(file.module_stem)
                )
            case ir.Intrinsic():
                return self.import_runtime(callee.name)
        return f"{self.import_runtime('resolve')}({callee.name!r})"

    def format_imports(self) -> tuple[list[str], list[str]]:
        """Return the import lines for the top of the file and the import lines for its end."""
        members = defaultdict(list)
        for (module, name), alias in sorted(self._aliases.items()):
            members[module].append(name if alias == name else f"{name} as {alias}")
        lines = {module: format_import(module, items) for module, items in members.items()}
        library = [
            lines.pop(module) for module in (FUNCTIONS_MODULE, RUNTIME_MODULE) if module in lines
        ]
        file = self.module.file
        # Files that call each other can import each other only once their functions exist.
        if not file.is_script and any(
            file in find_reachable_files(x) for x in self.module.dependencies
        ):
            return library, list(lines.values())
        return [*library, *([""] if library and lines else []), *lines.values()], []
