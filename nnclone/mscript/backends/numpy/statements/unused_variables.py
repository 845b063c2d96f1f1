"""The linter directive for a module whose functions assign variables that they never read.

A port keeps such variables and their names, since they are part of the script.
"""

import ast


def _find_rules(function: ast.FunctionDef) -> set[str]:
    """Return ruff's rule for the last assignment to each unused variable of `function`."""
    nodes = list(ast.walk(function))
    used_names = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Load)}
    used_names |= {getattr(x.target, "id", "") for x in nodes if isinstance(x, ast.AugAssign)}
    rules: dict[str, str] = {}
    statements = (x for x in nodes if isinstance(x, ast.Assign | ast.For))
    for statement in sorted(statements, key=lambda x: x.lineno):
        if isinstance(statement, ast.For):
            rules.pop(getattr(statement.target, "id", ""), None)
        elif isinstance(target := statement.targets[0], ast.Name):
            rules[target.id] = "F841"
        elif isinstance(target, ast.Tuple):
            rule = "F841" if isinstance(statement.value, ast.Tuple | ast.List) else "RUF059"
            rules |= {x.id: rule for x in target.elts if isinstance(x, ast.Name)}
    return {rule for name, rule in rules.items() if name not in used_names and name[0] != "_"}


def format_directive(module: ast.Module) -> str:
    """Return the comment that permits the unused variables of `module`, or ``""``."""
    functions = (x for x in module.body if isinstance(x, ast.FunctionDef))
    rules = sorted({rule for function in functions for rule in _find_rules(function)})
    return f"# ruff: noqa: {', '.join(rules)} (the script has unused variables)" if rules else ""
