"""Static analysis that finds options which the source accepts and never reads.

A finding has the form ``module:function(option)``.
"""

import ast
from collections import defaultdict
from functools import cached_property

DEFINITION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef)
FUNCTION_NODES = (*DEFINITION_NODES, ast.Lambda)
NAME_PARSERS = {"parse_named_options", "read_options", "split_flags", "parse"}
DECLARATION_INDEX = 2  # of the argument of a name parser that declares the options
VALUE_PARSERS = {"match_keyword", "match_choice", "pop_option"}
REST_PARSERS = {"split_target_axes", "split_at_text", "split_leading_handle", "split_flags"}


def get_callee_name(node):
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def is_parser_call(node):
    return get_callee_name(node) in NAME_PARSERS and len(node.args) > DECLARATION_INDEX


def is_string(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def find_loaded_names(node):
    names = (child for child in ast.walk(node) if isinstance(child, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def find_unread_parameters(function):
    arguments = function.args
    parameters = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    parameters += filter(None, [arguments.vararg, arguments.kwarg])
    body = function.body if isinstance(function.body, list) else [function.body]
    if isinstance(body[-1], ast.Raise) and len(body) <= 2:
        return []  # the function rejects every call
    loaded_names = set().union(*map(find_loaded_names, body))
    # `nargout` belongs to the calling convention; the caller discards surplus results.
    loaded_names |= {"self", "cls", "nargout"}
    return [p.arg for p in parameters if p.arg not in loaded_names]


class Module:
    def __init__(self, name, source):
        self.name, self.nodes = name, list(ast.walk(ast.parse(source)))
        self.importer_strings = set()
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def iterate_ancestors(self, node):
        while node is not None:
            yield node
            node = self.parents.get(node)

    def get_scope(self, node):
        return next(
            n for n in self.iterate_ancestors(node) if isinstance(n, (*FUNCTION_NODES, ast.Module))
        )

    def format_finding(self, node, option):
        """Format a finding for `option`, named by the function or assignment enclosing `node`."""
        ancestors = list(self.iterate_ancestors(node))
        names = [n.name for n in ancestors if isinstance(n, DEFINITION_NODES)]
        names += [ast.unparse(n.targets[0]) for n in ancestors if isinstance(n, ast.Assign)]
        return f"{self.name}:{names[0] if names else ''}({option})"

    def find_declarations(self, node, visited_names=()):
        """Return the string constants that declare option names in `node`, following variables."""
        match node:
            case ast.Constant(value=str()):
                return [node]
            case ast.Dict():
                children = [key or value for key, value in zip(node.keys, node.values, strict=True)]
            case ast.List() | ast.Tuple() | ast.Set():
                children = node.elts
            case ast.BinOp():
                children = [node.left, node.right]
            case ast.Starred():
                children = [node.value]
            case ast.Call() if get_callee_name(node) == "fromkeys":
                children = node.args[:1]
            case ast.Name() if node.id not in visited_names:
                visited_names = (*visited_names, node.id)
                children = [n.value for n in self.find_assignments(node)]
                children += self.find_call_arguments(node)
            case _:
                children = []
        return [
            declaration
            for child in children
            for declaration in self.find_declarations(child, visited_names)
        ]

    def find_assignments(self, variable):
        scopes = set(self.iterate_ancestors(variable))
        for node in self.nodes:
            if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if getattr(target, "id", None) == variable.id and self.get_scope(node) in scopes:
                    yield node

    def find_call_arguments(self, variable):
        """Return the arguments that the module's calls pass for the parameter `variable`."""
        function = self.get_scope(variable)
        parameters = (
            [p.arg for p in function.args.args] if isinstance(function, DEFINITION_NODES) else []
        )
        if variable.id not in parameters:
            return []
        index = parameters.index(variable.id)
        calls = (node for node in self.nodes if get_callee_name(node) == function.name)
        return [call.args[index] for call in calls if len(call.args) > index]

    def is_lookup_key(self, declaration):
        """Return whether `declaration` is a key of a dict that is indexed elsewhere."""
        table = self.parents[declaration]
        statement = self.parents[table]
        if not (isinstance(table, ast.Dict) and isinstance(statement, ast.Assign)):
            return False
        name = ast.unparse(statement.targets[0])
        lookups = (n for n in self.nodes if isinstance(n, ast.Subscript | ast.Attribute))
        return any(getattr(n.value, "id", None) == name for n in lookups)

    def uses_any_flag(self, call):
        """Return whether the function enclosing `call` reads all flags, as in ``if flags``."""
        scope = self.get_scope(call)
        callees = set(map(get_callee_name, ast.walk(scope)))
        helpers = [n for n in self.nodes if isinstance(n, DEFINITION_NODES) and n.name in callees]
        for node in (node for function in (scope, *helpers) for node in ast.walk(function)):
            operand = getattr(node, "test", None) or getattr(node, "iter", None)
            if operand and ast.unparse(operand) in ("flags", "call.flags"):
                return True
        return False

    @cached_property
    def declarations(self):
        return {
            declaration
            for call in filter(is_parser_call, self.nodes)
            for declaration in self.find_declarations(call.args[DECLARATION_INDEX])
        }

    @cached_property
    def function_strings(self):
        functions = (node for node in self.nodes if isinstance(node, FUNCTION_NODES))
        return {n.value for function in functions for n in ast.walk(function) if is_string(n)}

    def is_result_returned(self, call):
        """Return whether the options that `call` parses are returned, for importers to read."""
        targets = list(map(ast.unparse, getattr(self.parents[call], "targets", [])))
        returns = (n for n in ast.walk(self.get_scope(call)) if isinstance(n, ast.Return))
        return any(n.value is call or getattr(n.value, "id", None) in targets for n in returns)

    def find_result_use(self, call):
        """Return the node that consumes the result of `call`, following a variable loaded once."""
        parent = self.parents[call]
        if isinstance(parent, ast.Assign):
            name = ast.unparse(parent.targets[0])
            uses = [n for n in ast.walk(self.get_scope(call)) if getattr(n, "id", None) == name]
            return self.parents[uses[1]] if len(uses) == 2 else parent
        return parent

    def find_unread_options(self, call):
        """Return the names that the parser `call` declares and whose values are never read."""
        parser, parent = get_callee_name(call), self.parents[call]
        declarations = self.find_declarations(call.args[DECLARATION_INDEX])
        names = list(dict.fromkeys(node.value for node in declarations))
        if isinstance(parent, ast.Expr):
            return names
        if isinstance(parent, ast.Subscript) and is_string(parent.slice):
            return [name for name in names if name != parent.slice.value]
        if getattr(parent := self.find_result_use(call), "attr", None) == "values":
            statement = self.parents[self.parents[parent]]
            targets = getattr(getattr(statement, "targets", [None])[0], "elts", [])
            loaded_names = find_loaded_names(self.get_scope(call))
            variables = [ast.unparse(target).lstrip("*") for target in targets]
            labels = names if len(names) == len(variables) else variables
            return [n for n, v in zip(labels, variables, strict=True) if v not in loaded_names]
        if parser in ("split_flags", "parse") and self.uses_any_flag(call):
            return []
        referenced_strings = {
            n.value for n in self.nodes if is_string(n) and n not in self.declarations
        }
        if parser in (
            "parse_named_options",
            "read_options",
        ):  # a table of valid values reads nothing
            referenced_strings &= self.function_strings
        if parser == "read_options" or self.is_result_returned(call):
            referenced_strings |= self.importer_strings
        if parser == "split_flags":
            referenced_strings |= {node.value for node in declarations if self.is_lookup_key(node)}
        return [name for name in names if name not in referenced_strings]

    def find_parser_findings(self):
        for call in self.nodes:
            parser, parent = get_callee_name(call), self.parents.get(call)
            options = []
            if is_parser_call(call):
                options += self.find_unread_options(call)
            if parser in VALUE_PARSERS and isinstance(parent, ast.Expr):
                choices = self.find_declarations(call.args[1 if parser == "match_choice" else -1])
                if parser == "pop_option" or len(choices) != 1:  # a single choice is only validated
                    options += [node.value for node in choices] or [ast.unparse(call.args[0])]
            if parser in REST_PARSERS and isinstance(parent, ast.Assign):
                last_target = getattr(parent.targets[0], "elts", [None])[-1]
                if isinstance(last_target, ast.Name) and last_target.id == "_":
                    options.append("discarded arguments")
            yield from (self.format_finding(call, option) for option in options)

    def iterate_flags(self):
        """Yield each ``add_argument`` call with a literal name, and the attribute that it sets."""
        for call in self.nodes:
            if get_callee_name(call) == "add_argument" and call.args and is_string(call.args[-1]):
                names = [k.value.value for k in call.keywords if k.arg == "dest"]
                yield call, (names or [call.args[-1].value.lstrip("-").replace("-", "_")])[0]

    def find_namespace_reads(self):
        """Return the attributes that are read from parsed command lines."""
        namespaces = {
            node.arg
            for node in self.nodes
            if isinstance(node, ast.arg) and node.annotation
            if "Namespace" in ast.unparse(node.annotation)
        }
        for node in self.nodes:
            if isinstance(node, ast.Assign) and "_args" in (get_callee_name(node.value) or ""):
                namespaces.add(ast.unparse(node.targets[0]))
        attributes = set()
        for node in self.nodes:
            if isinstance(node, ast.Attribute):
                if (
                    getattr(node.value, "id", None) in namespaces
                    or get_callee_name(node.value) == "parse_args"
                ):
                    attributes.add(node.attr)
            elif isinstance(node, ast.DictComp) and any(
                f"getattr({name}," in ast.unparse(node) for name in namespaces
            ):
                attributes.update(n.value for n in self.find_declarations(node.generators[0].iter))
        return attributes


def find_parameter_findings(modules):
    """Yield unread parameters, except those that another class's method of that name reads."""
    read_by_method, unread_parameters = defaultdict(set), []
    for module in modules:
        for node in module.nodes:
            if isinstance(node, FUNCTION_NODES):
                is_method = isinstance(module.parents[node], ast.ClassDef)
                if is_method:
                    read_by_method[node.name] |= find_loaded_names(node)
                unread_parameters += [
                    (module, node, is_method, p) for p in find_unread_parameters(node)
                ]
    for module, node, is_method, parameter in unread_parameters:
        name = getattr(node, "name", "")
        if name.startswith("__") and name not in ("__init__", "__call__"):
            continue  # Python or NumPy fixes the signature
        if is_method and name != "__init__" and parameter in read_by_method[name]:
            continue
        if not name and get_callee_name(module.parents[node]) != "builtin":
            vararg = node.args.vararg
            if not vararg or parameter != vararg.arg:
                continue  # the caller of a callback fixes its positional parameters
        yield module.format_finding(node, parameter)


def find_unused_options(sources):
    """Return all findings in `sources`, a mapping of module names to source text."""
    modules = [Module(name, source) for name, source in sources.items()]
    findings = set(find_parameter_findings(modules))
    for importer in modules:
        imported_modules = {n.module for n in importer.nodes if isinstance(n, ast.ImportFrom)}
        for module in modules:
            if module.name.rpartition(".")[2] in imported_modules:
                module.importer_strings |= importer.function_strings
    attributes = set().union(*(module.find_namespace_reads() for module in modules))
    for module in modules:
        findings.update(module.find_parser_findings())
        for call, attribute in module.iterate_flags():
            if attribute not in attributes:
                findings.add(module.format_finding(call, call.args[-1].value))
    return findings
