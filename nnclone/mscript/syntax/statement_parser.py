"""Parses statements and function definitions."""

from . import nodes
from .arguments_block import Declaration, expand_declarations
from .expression_parser import ExpressionParser
from .lexer import Token
from .nodes import Node

MAX_BLOCK_DEPTH = 18  # Python compiles no more than 20 nested loops

SEPARATORS = ("\n", ";", ",")
BLOCK_TERMINATORS = ("end", "else", "elseif", "case", "otherwise", "catch", "function", "eof")
UNSUPPORTED_KEYWORDS = {"classdef": "Classes after other code", "spmd": "spmd blocks"}
OCTAVE_END_KEYWORDS = {f"end{word}" for word in ("if", "for", "while", "function", "switch")}


class StatementParser(ExpressionParser):
    def parse_signature(self, offset: int) -> nodes.Function:
        """Parse ``[outputs] = name(parameters)`` into a function without a body."""
        outputs: list[str] = []
        if self.accept("["):
            outputs = self.parse_names("]")
            self.expect("=")
        elif self.next_token.kind == "name" and self.tokens[self.token_index + 1].kind == "=":
            outputs = [self.expect("name").text]
            self.expect("=")
        if "~" in outputs:
            raise self.source.create_error("A function's outputs need names.", offset)
        name = self.parse_dotted_name()  # such as get.weight, in a class
        parameters = self.parse_names(")") if self.accept("(") else []
        return nodes.Function(offset, name, parameters, outputs, [])

    def parse_function(self, opening_token: Token) -> nodes.Function:
        function = self.parse_signature(opening_token.offset)
        if "." in function.name and not self.is_class_file:
            raise self.source.create_error(
                "A function's name cannot contain '.'.", opening_token.offset
            )
        help_text, declarations = self.parse_arguments_blocks()
        function.body = self.parse_block()
        checks = expand_declarations(function, declarations, self.source) if declarations else []
        function.body[:0] = help_text + checks
        if self.functions_have_end:
            while token := self.accept("function"):
                with self.limit_nesting("blocks", MAX_BLOCK_DEPTH):
                    function.nested.append(self.parse_function(token))
                function.body += self.parse_block()
            self.expect_end(opening_token)
        return function

    def parse_arguments_blocks(self) -> tuple[list[Node], list[Declaration]]:
        """Return the comments after a function's signature, and the declared arguments."""
        comments, declarations = self.skip_separators(), []
        help_line_count = len(comments)
        while opening_token := self.accept("arguments"):
            if self.accept("(") and (kind := self.parse_names(")")[0]) != "Input":
                raise self.source.create_error(
                    f"'arguments ({kind})' is not supported.", opening_token.offset
                )
            comments += self.skip_separators()
            while self.next_token.kind not in BLOCK_TERMINATORS:
                declarations.append(self.parse_declaration())
                comments += self.skip_separators()
            self.expect_end(opening_token)
            comments += self.skip_separators()
        for comment in comments[help_line_count:]:
            if isinstance(comment, nodes.Comment):
                comment.is_trailing = False  # its line expands to several Python statements
        return comments, declarations

    def parse_declaration(self) -> Declaration:
        _, name, offset = self.accept("~") or self.expect("name", "an argument's name")
        field = self.expect("name", "a field").text if self.accept(".") else ""
        size: list[str] = []
        while self.accept("," if size else "("):
            if self.next_token.kind != ":" and not self.next_token.text.isdecimal():
                raise self.create_syntax_error("an integer or ':'")
            size.append(self.expect(self.next_token.kind).text)
        if size:
            self.expect(")")
        class_name = ""
        while token := self.accept("name", "."):
            class_name += token.text
        checks = self.parse_matrix(offset, "}").rows if self.accept("{") else []
        default = self.parse_expression() if self.accept("=") else None
        self.parse_terminator()
        return Declaration(
            offset, name, field, ",".join(size), class_name, sum(checks, []), default
        )

    def skip_separators(self) -> list[Node]:
        """Advance to the next statement, and return the comments before it."""
        while self.accept(*SEPARATORS):
            pass
        comments = []
        while self.comments and (
            self.comments[0].offset < self.next_token.offset or self.next_token.kind == "eof"
        ):
            comments.append(self.comments.popleft())
        return comments

    def parse_block(self) -> list[Node]:
        body: list[Node] = []
        with self.limit_nesting("blocks", MAX_BLOCK_DEPTH):
            while True:
                body += self.skip_separators()
                if self.next_token.kind in BLOCK_TERMINATORS:
                    return body
                body.append(self.parse_statement())

    def expect_end(self, opening_token: Token) -> None:
        if self.next_token.kind in ("eof", "function"):
            raise self.source.create_error(
                f"This {opening_token.text!r} has no 'end'.", opening_token.offset
            )
        self.expect("end")

    def parse_statement(self) -> Node:
        token = self.next_token
        if token.kind in UNSUPPORTED_KEYWORDS:
            raise self.source.create_error(
                f"{UNSUPPORTED_KEYWORDS[token.kind]} are not supported.", token.offset
            )
        if token.kind == "arguments":
            raise self.source.create_error(
                "'arguments' belongs at the start of a function.", token.offset
            )
        if self.accept("break", "continue", "return"):
            return nodes.Jump(token.offset, token.kind)
        if self.accept("global", "persistent"):
            names = []
            while name := self.accept("name"):
                names.append(name.text)
            return nodes.Declare(token.offset, token.kind, names)
        if not self.accept("if", "switch", "for", "parfor", "while", "try"):
            return self.parse_simple_statement()
        parsers = {"if": self.parse_if, "switch": self.parse_switch, "try": self.parse_try}
        parsers |= {"for": self.parse_for, "parfor": self.parse_for, "while": self.parse_while}
        statement = parsers[token.kind](token.offset)
        self.expect_end(token)
        return statement

    def parse_branches(self, branch_keyword: str, default_keyword: str) -> list[nodes.Branch]:
        branches = []
        while token := self.accept(branch_keyword):
            branches.append(nodes.Branch(token.offset, self.parse_expression(), self.parse_block()))
        if token := self.accept(default_keyword):
            branches.append(nodes.Branch(token.offset, None, self.parse_block()))
        return branches

    def parse_if(self, offset: int) -> Node:
        first_branch = nodes.Branch(offset, self.parse_expression(), self.parse_block())
        return nodes.If(offset, [first_branch, *self.parse_branches("elseif", "else")])

    def parse_switch(self, offset: int) -> Node:
        subject = self.parse_expression()
        while self.accept(*SEPARATORS):
            pass
        return nodes.Switch(offset, subject, self.parse_branches("case", "otherwise"))

    def parse_for(self, offset: int) -> Node:
        bracket = self.accept("(")
        name = self.expect("name", "the loop's variable")
        self.expect("=")
        values = self.parse_expression()
        if bracket:
            if self.accept(","):
                self.parse_expression()  # parfor's number of workers
            self.expect(")")
        return nodes.For(offset, nodes.Name(name.offset, name.text), values, self.parse_block())

    def parse_while(self, offset: int) -> Node:
        return nodes.While(offset, self.parse_expression(), self.parse_block())

    def parse_try(self, offset: int) -> Node:
        statement = nodes.Try(offset, self.parse_block(), None, [])
        if self.accept("catch"):
            kind, text, start = self.next_token
            if kind == "name" and self.tokens[self.token_index + 1].kind in SEPARATORS:
                statement.variable = nodes.Name(start, text)
                self.token_index += 1
            statement.handler = self.parse_block()
        return statement

    def parse_simple_statement(self) -> Node:
        kind, text, offset = self.next_token
        next_kind = self.tokens[self.token_index + 1].kind
        if kind == "name" and next_kind == "\n" and text in OCTAVE_END_KEYWORDS:
            raise self.source.create_error(f"{text!r} is not supported. Write 'end'.", offset)
        value = self.parse_expression()
        words: list[Node] = []
        while word := self.accept("word"):
            words.append(nodes.Text(word.offset, word.text))
        if words:
            return nodes.Evaluate(
                offset, nodes.Index(offset, value, words), self.parse_terminator()
            )
        if not self.accept("="):
            return nodes.Evaluate(offset, value, self.parse_terminator())
        if isinstance(value, nodes.Matrix) and len(value.rows) == 1 and not value.is_cell:
            targets = list(map(self.validate_target, value.rows[0]))
            return nodes.Assign(
                offset, targets, self.parse_expression(), self.parse_terminator(), is_bracketed=True
            )
        return nodes.Assign(
            offset, [self.validate_target(value)], self.parse_expression(), self.parse_terminator()
        )

    def validate_target(self, node: Node) -> Node | None:
        if not isinstance(root := nodes.get_root(node), nodes.Name):
            raise self.source.create_error(
                "This cannot be assigned to. To compare, write '=='.", node.offset
            )
        return None if root.name == "~" else node

    def parse_terminator(self) -> bool:
        if self.next_token.kind not in (*SEPARATORS, *BLOCK_TERMINATORS):
            raise self.create_syntax_error("an operator or the end of the statement")
        return self.next_token.kind != ";"
