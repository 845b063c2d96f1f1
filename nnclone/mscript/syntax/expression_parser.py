"""Parses expressions, by recursive descent with MATLAB's precedence."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import ScriptError
from . import nodes
from .lexer import Lexer, Source, Token
from .nodes import Node

MAX_BRACKET_DEPTH = 32
MAX_CHAIN_LENGTH = 150  # operators or subscripts applied one after another
PRECEDENCE_LEVELS = ["||", "&&", "|", "&", "< <= > >= == ~=", ":", "+ -", "* / \\ .* ./ .\\"]
PRECEDENCE = {
    symbol: level for level, symbols in enumerate(PRECEDENCE_LEVELS) for symbol in symbols.split()
}


class ExpressionParser:
    def __init__(self, source: Source, variables: frozenset[str]) -> None:
        lexer = Lexer(source, variables)
        self.source, self.tokens, self.comments = source, lexer.tokens, deque(lexer.comments)
        self.token_index = 0
        self.functions_have_end = lexer.open_block_count < 0  # more ends than other blocks need
        self.is_class_file = lexer.is_class_file
        self.depths = {"brackets": 0, "blocks": 0}

    @property
    def next_token(self) -> Token:
        return self.tokens[self.token_index]

    def accept(self, *kinds: str) -> Token | None:
        token = self.tokens[self.token_index]
        if token.kind not in kinds:
            return None
        self.token_index += 1
        return token

    def expect(self, kind: str, expected: str = "") -> Token:
        if token := self.accept(kind):
            return token
        raise self.create_syntax_error(expected or repr(kind))

    def create_syntax_error(self, expected: str) -> ScriptError:
        kind, text, offset = self.next_token
        actual = "the end of the line" if text == "\n" or kind == "eof" else f"{text!r:.30}"
        hint = " To compare, write '=='." if kind == "=" else ""
        if self.source.text.startswith(">>", offset):
            hint = " Remove the pasted prompt '>>'."
        return self.source.create_error(f"Expected {expected}, but found {actual}.{hint}", offset)

    @contextmanager
    def limit_nesting(self, category: str, limit: int) -> Iterator[None]:
        self.depths[category] += 1
        if self.depths[category] > limit:
            raise self.source.create_error(
                f"More than {limit} {category} are nested here.", self.next_token.offset
            )
        yield
        self.depths[category] -= 1

    def limit_chain(self) -> Iterator[None]:
        yield from [None] * MAX_CHAIN_LENGTH
        reason = f"More than {MAX_CHAIN_LENGTH} operations are chained here. Split the expression."
        raise self.source.create_error(reason, self.next_token.offset)

    def parse_expression(self, min_precedence: int = 0) -> Node:
        left = self.parse_unary()
        for _ in self.limit_chain():
            level = PRECEDENCE.get(self.next_token.kind, -1)
            if level < min_precedence:
                break
            kind, _text, offset = self.expect(self.next_token.kind)
            right = self.parse_expression(level + 1)
            if kind != ":":
                left = nodes.Binary(offset, kind, left, right)
            elif self.accept(":"):
                left = nodes.Range(offset, [left, right, self.parse_expression(level + 1)])
            else:
                left = nodes.Range(offset, [left, right])
        return left

    def parse_unary(self, is_exponent: bool = False) -> Node:
        if token := self.accept("-", "+", "~"):
            with self.limit_nesting("brackets", MAX_BRACKET_DEPTH):
                return nodes.Unary(token.offset, token.kind, self.parse_unary(is_exponent))
        value = self.parse_primary()
        for _ in self.limit_chain():
            if not is_exponent and (token := self.accept("'", ".'")):
                value = nodes.Unary(token.offset, token.kind, value)
            elif not is_exponent and (token := self.accept("^", ".^")):
                value = nodes.Binary(
                    token.offset, token.kind, value, self.parse_unary(is_exponent=True)
                )
            elif isinstance(value, nodes.Name | nodes.Index | nodes.Field) and (
                token := self.accept("(", "{", ".")
            ):
                value = self.parse_postfix(value, token)
            else:
                break
        return value

    def parse_postfix(self, base: Node, token: Token) -> Node:
        if token.kind == ".":
            name = (
                self.parse_primary()
                if self.next_token.kind == "("
                else self.expect("name", "a field").text
            )
            return nodes.Field(token.offset, base, name)
        closing_bracket = ")" if token.kind == "(" else "}"
        arguments: list[Node] = []
        with self.limit_nesting("brackets", MAX_BRACKET_DEPTH):
            while not self.accept(closing_bracket):
                if arguments:
                    self.expect(",", f"',' or {closing_bracket!r}")
                arguments += self.parse_argument(closing_bracket)
        return nodes.Index(token.offset, base, arguments, has_braces=closing_bracket == "}")

    def parse_argument(self, closing_bracket: str) -> list[Node]:
        first, second = self.tokens[self.token_index : self.token_index + 2]
        if first.kind == ":" and second.kind in (",", closing_bracket):
            return [nodes.Colon(self.expect(":").offset)]
        if (
            first.kind == "name" and second.kind == "=" and closing_bracket == ")"
        ):  # plot(x, Color='r')
            self.token_index += 2
            return [nodes.Text(first.offset, first.text), self.parse_expression()]
        return [self.parse_expression()]

    def parse_primary(self) -> Node:
        token = self.accept("name", "number", "numbers", "char", "string", "(", "[", "{", "@")
        if token is None:
            if self.next_token.kind == "end" and self.depths["brackets"]:
                return nodes.End(self.expect("end").offset)
            raise self.create_syntax_error("a value")
        kind, text, offset = token
        if kind == "name" and self.is_class_file and self.accept("@"):  # method@Base
            superclass = nodes.Text(offset, self.parse_dotted_name())
            return nodes.Field(
                offset, nodes.IntrinsicCall(offset, "get_superclass", [superclass]), text
            )
        if kind == "name":
            return nodes.Name(offset, text)
        if kind == "number":
            return _parse_number(text, offset)
        if kind == "numbers":
            return nodes.NumberTable(offset, text)
        if kind in ("char", "string"):
            return nodes.Text(offset, text, is_string=kind == "string")
        with self.limit_nesting("brackets", MAX_BRACKET_DEPTH):
            if kind == "@":
                return self.parse_handle(offset)
            if kind != "(":
                return self.parse_matrix(offset, "]" if kind == "[" else "}")
            inner = self.parse_expression()
        self.expect(")")
        return inner

    def parse_matrix(self, offset: int, closing_bracket: str) -> nodes.Matrix:
        rows: list[list[Node]] = [[]]
        while not self.accept(closing_bracket):
            if self.accept(";"):
                rows.append([])
            elif not self.accept(","):
                # Only the left side of an assignment may hold a lone '~'.
                is_ignored_output = self.next_token.kind == "~" and self.tokens[
                    self.token_index + 1
                ].kind in (",", "]")
                rows[-1].append(
                    nodes.Name(self.expect("~").offset, "~")
                    if is_ignored_output
                    else self.parse_expression()
                )
                if self.next_token.kind not in (",", ";", closing_bracket):
                    raise self.create_syntax_error(f"',' or {closing_bracket!r}")
        return nodes.Matrix(offset, [row for row in rows if row], is_cell=closing_bracket == "}")

    def parse_handle(self, offset: int) -> Node:
        if not self.accept("("):
            return _create_handle(offset, self.parse_dotted_name())
        parameters = self.parse_names(")")
        start = self.token_index
        body = self.parse_expression()
        body_text = "".join(map(_format_token, self.tokens[start : self.token_index]))
        return nodes.Lambda(offset, parameters, body, f"@({','.join(parameters)}){body_text}")

    def parse_dotted_name(self) -> str:
        names = [self.expect("name", "a function's name").text]
        while self.accept("."):
            names.append(self.expect("name", "a name").text)
        return ".".join(names)

    def parse_names(self, closing_bracket: str) -> list[str]:
        names: list[str] = []
        while not self.accept(closing_bracket):
            if names:
                self.expect(",", f"',' or {closing_bracket!r}")
            token = self.accept("~") or self.expect("name", "a name")
            if token.text in names and token.text != "~":
                raise self.source.create_error(f"{token.text!r} is listed twice.", token.offset)
            names.append(token.text)
        return names


def _create_handle(offset: int, name: str) -> Node:
    """Return the node for the handle ``@name``.

    A dotted `name`, a method or package function, becomes a lambda that forwards its arguments.
    """
    root, *members = name.split(".")
    if not members:
        return nodes.FunctionHandle(offset, name)
    function: Node = nodes.Name(offset, root)
    for member in members:
        function = nodes.Field(offset, function, member)
    arguments = nodes.Index(offset, nodes.Name(offset, "varargin"), [nodes.Colon(offset)], True)
    return nodes.Lambda(offset, ["varargin"], nodes.Index(offset, function, [arguments]), name)


def _parse_number(text: str, offset: int) -> nodes.Number:
    if text[:2].lower() in ("0x", "0b"):
        return nodes.Number(offset, float(min(int(text, 0), 2**64)))
    digits = text.lower().rstrip("ij").replace("d", "e")
    return nodes.Number(offset, float(digits), is_imaginary=text[-1] in "ijIJ")


def _format_token(token: Token) -> str:
    if token.kind == "numbers":
        return "[" + token.text.replace("\n", ";") + "]"
    if quote := {"char": "'", "string": '"'}.get(token.kind):
        return quote + token.text.replace(quote, quote * 2) + quote
    return token.kind if token.kind in (",", ";") else token.text
