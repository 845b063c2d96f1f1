"""Parses a whole ``.m`` file: a script, a function file or a class definition."""

from . import nodes
from .class_parser import ClassParser
from .lexer import Source


def parse(source: Source, variables: frozenset[str] = frozenset()) -> nodes.File:
    """Return the syntax tree of `source`.

    `variables` names the existing variables, for which ``x -1`` is an expression, not a command.
    """
    parser = ClassParser(source, variables)
    leading_comments = parser.skip_separators()
    file = parser.parse_class() if parser.next_token.kind == "classdef" else nodes.File()
    file.body += leading_comments + parser.parse_block()
    while token := parser.accept("function"):
        function = parser.parse_function(token)
        file.functions.append(function)
        if parser.functions_have_end:  # since R2024a, a script's statements may follow a function
            statements = parser.parse_block()
            has_code = not all(isinstance(x, nodes.Comment | nodes.Section) for x in statements)
            (file.body if has_code else function.body).extend(statements)
    _, text, offset = parser.next_token
    if parser.next_token.kind != "eof":
        raise source.create_error(f"This {text!r} is outside any block.", offset)
    if file.class_name and file.is_script:
        raise source.create_error("A class file cannot hold statements.", file.body[-1].offset)
    return file
