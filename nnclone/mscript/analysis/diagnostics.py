"""Static warnings, which are reported before a script runs."""

from ..errors import ScriptError, get_display_path
from ..semantics.undefined_names import explain_undefined_name
from . import ir
from .project import find_source_file


def _explain_name(name: str, module: ir.Module) -> str:
    try:
        find_source_file(name)
    except ScriptError as error:
        location = f"{get_display_path(error.file)}, line {error.line}"
        return f"{name} cannot be called: {location}: {error.reason}"
    except (ValueError, OSError) as error:
        return f"{name} cannot be called: {error}"
    return explain_undefined_name(name, module.variable_names)


def list_warnings(modules: list[ir.Module]) -> list[str]:
    """Return a warning for each name in `modules` that is not a variable or a valid function."""
    warnings = []
    for module in modules:
        source = module.file.source
        for name, offset in module.undefined_names.items():
            location = f"{get_display_path(source.name)}, line {source.get_line_number(offset)}"
            warnings.append(f"{location}: {_explain_name(name, module)}")
    return warnings
