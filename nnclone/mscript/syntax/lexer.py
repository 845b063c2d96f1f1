"""Splits MATLAB source into tokens. Whitespace between matrix elements becomes a comma."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from nnclone.io.live.script import LiveScript

from ..errors import ScriptError
from .nodes import Comment, Node, Section

KEYWORDS = frozenset(
    """
    break case catch classdef continue else elseif end for function global if otherwise parfor
    persistent return spmd switch try while
    """.split()  # noqa: SIM905
)
LONG_MATRIX_LENGTH = 2000  # a numeric literal with this many characters is one token

# Code copied from web pages has typographic quotes, hyphens and spaces.
SINGLE_QUOTES, DOUBLE_QUOTES = "'‘’′", '"“”'
_DASHES = str.maketrans("−–‐", "---")
_WHITESPACE = r"[ \t\f\v\xa0\u2000-\u200b\u202f\u3000\ufeff\x1a]"
_WHITESPACE_RUN = re.compile(_WHITESPACE + "*")
_TOKEN = re.compile(
    r"""(?P<name>[A-Za-z]\w*)
      | (?P<number>0[xX][\da-fA-F]+|0[bB][01]+
          |(?:\d+(?:\.(?![*/\\^']|\.\.)\d*)?|\.\d+)(?:[eEdD][-+]?\d+)?(?:[ijIJ]\b)?)
      | (?P<symbol>\.[*/\\^']|[=~<>]=|&&|\|\||[-+*/\\^<>&|~=(){}\[\],;:.@−–‐])""",
    re.VERBOSE | re.ASCII,
)
_REST_OF_LINE = re.compile(r"[^\n]*")
_BLOCK_COMMENT_DELIMITER = re.compile(rf"^{_WHITESPACE}*%([{{}}]){_WHITESPACE}*$", re.MULTILINE)
_NOT_A_COMMAND = re.compile(
    rf"[=(,;%\n]|\.\.\.|\Z|(?!\.\.)[-+*/\\^<>&|~:.=]+(?:{_WHITESPACE}|\n|\Z)"
)
_ASSIGNMENT = re.compile(rf"{_WHITESPACE}*=(?!=)")
_PLAIN_NUMBERS = re.compile(r"\[((?:[-+0-9eE \t\n,;]++|\.\.\.[ \t]*+\n|\.|NaN|Inf)++)\]")
_STATEMENT_PREDECESSORS = ("\n", ";", ",", "else", "try", "otherwise")
_BLOCK_KEYWORDS = ("if", "for", "parfor", "while", "switch", "try", "spmd", "arguments")
_ARGUMENTS = re.compile(rf"{_WHITESPACE}*(\((In|Out)put\)|\(Repeating\))?{_WHITESPACE}*[%\n]")
_MEMBER_BLOCKS = ("properties", "methods", "events", "enumeration")
_MEMBER_ATTRIBUTES = re.compile(rf"{_WHITESPACE}*([%\n,;]|\({_WHITESPACE}*~?[A-Z])")
_CLOSING_TO_OPENING_BRACKET = {")": "(", "]": "[", "}": "{"}
_HINTS = {
    "!": "Shell escapes are not supported, and 'not' is written '~'.",
    "#": "Comments start with '%'.",
    **{
        wide: f"Type {plain!r} instead."
        for wide, plain in zip("，；：（）％", ",;:()%", strict=True)
    },
}


class Source:
    """The text of a file, with the conversion of offsets to line numbers."""

    def __init__(self, text: str, name: str, live_script: LiveScript | None = None) -> None:
        self.text, self.name, self.live_script = text, name, live_script

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def get_line_number(self, offset: int) -> int:
        """Return the number of the line at `offset`, as the user's editor shows it."""
        number = bisect_right(self._line_starts, offset)
        return self.live_script.line_numbers[number - 1] if self.live_script else number

    def get_line_start(self, offset: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, offset) - 1]

    def get_rest_of_line(self, offset: int) -> str:
        return _match_text(_REST_OF_LINE, self.text, offset)

    def create_error(self, reason: str, offset: int, caret: bool = True) -> ScriptError:
        start = self.get_line_start(offset)
        column = offset - start if caret else None
        return ScriptError(
            reason, self.name, self.get_line_number(offset), self.get_rest_of_line(start), column
        )


def _match_text(pattern: re.Pattern[str], text: str, offset: int) -> str:
    match = pattern.match(text, offset)
    return match[0] if match else ""


class Token(NamedTuple):
    kind: str  # name, number, numbers, char, string, word, eof, or the keyword or symbol itself
    text: str
    offset: int


class Lexer:
    """The `tokens` of a source file, and its `comments`, section titles and empty lines."""

    def __init__(
        self, source: Source, variables: frozenset[str] = frozenset(), is_partial: bool = False
    ) -> None:
        self.source, self.text = source, source.text
        self.tokens: list[Token] = []
        self.comments: list[Node] = []
        self.offset = 0
        self.open_brackets: list[Token] = []  # brackets; a parameter list is noted as '@'
        self.variables = set(variables)
        self.follows_value = False
        self.is_class_file = False
        self.keyword = ""  # the most recent keyword
        self.open_block_count = 0  # blocks, not counting functions
        while self.offset < len(self.text):
            self._scan_next()
        if self.open_brackets and not is_partial:
            raise source.create_error(
                f"This {self.open_brackets[-1].text!r} is never closed.",
                self.open_brackets[-1].offset,
            )
        end_offset = len(self.text.rstrip())
        self.tokens += [Token("\n", "\n", end_offset), Token("eof", "", end_offset)]

    def _add_token(self, kind: str, text: str, end: int, is_value: bool = False) -> None:
        self.tokens.append(Token(kind, text, self.offset))
        self.offset, self.follows_value = end, is_value

    def _skip_whitespace(self) -> bool:
        """Skip whitespace and line continuations, and return whether there were any."""
        start = self.offset
        while True:
            self.offset += len(_match_text(_WHITESPACE_RUN, self.text, self.offset))
            if not self.text.startswith(("...", "…"), self.offset):
                return self.offset > start
            rest_of_line = self.source.get_rest_of_line(self.offset)
            if comment_text := rest_of_line.lstrip(".…% \t"):
                self.comments.append(Comment(self.offset, f" {comment_text}", is_trailing=True))
            self.offset += len(rest_of_line) + 1
            while self.text.startswith(
                "%", self.offset + len(_match_text(_WHITESPACE_RUN, self.text, self.offset))
            ):
                self.offset = self.text.index("%", self.offset)
                self._scan_comment()
                self.offset += 1

    def _scan_next(self) -> None:
        is_line_start = self.offset == 0 or self.text[self.offset - 1] == "\n"
        follows_whitespace = self._skip_whitespace()
        char = self.text[self.offset : self.offset + 1]
        in_matrix = bool(self.open_brackets) and self.open_brackets[-1].kind in "[{"
        if char == "%":
            self._scan_comment()
        elif char == "\n":
            if self.open_brackets and not in_matrix:
                reason = "This '(' is not closed on its line. End a line with '...' to continue it."
                raise self.source.create_error(reason, self.open_brackets[-1].offset)
            if is_line_start and not self.open_brackets:
                self.comments.append(Comment(self.offset, None))
            self._add_token(";" if in_matrix else "\n", "\n", self.offset + 1)
        elif char:
            if (
                in_matrix
                and self.follows_value
                and (char == "[" or (follows_whitespace and self._starts_matrix_element(char)))
            ):
                self._add_token(",", " ", self.offset)
            self._scan_token(char)

    def _starts_matrix_element(self, char: str) -> bool:
        next_char = self.text[self.offset + 1 : self.offset + 2]
        if char.translate(_DASHES) in "+-":
            return not next_char.isspace()
        if char in "~.":
            return next_char != "=" if char == "~" else next_char.isdigit()
        return char.isalnum() or char in "([{@" + SINGLE_QUOTES + DOUBLE_QUOTES

    def _scan_comment(self) -> None:
        start, text = (
            self.source.get_line_start(self.offset),
            self.source.get_rest_of_line(self.offset),
        )
        is_first_on_line = (
            start + len(_match_text(_WHITESPACE_RUN, self.text, start)) == self.offset
        )
        if is_first_on_line and text.strip() == "%{":
            depth, end = 0, len(self.text)
            for delimiter in _BLOCK_COMMENT_DELIMITER.finditer(self.text, start):
                depth += 1 if delimiter[1] == "{" else -1
                if not depth:
                    end = delimiter.end()
                    break
            lines = self.text[self.offset : end].split("\n")
            comment_lines = [line for line in lines if not _BLOCK_COMMENT_DELIMITER.match(line)]
            self.comments += [Comment(self.offset, f" {line}") for line in comment_lines]
            self.offset = end
            return
        if is_first_on_line and not self.open_brackets and re.match(r"%%(\s|$)", text):
            self.comments.append(Section(self.offset, text[2:].strip()))
        else:
            self.comments.append(Comment(self.offset, text[1:], is_trailing=not is_first_on_line))
        self.offset += len(text)

    def _scan_token(self, char: str) -> None:
        if char in SINGLE_QUOTES and self.follows_value:
            self._add_token("'", "'", self.offset + 1, is_value=True)
        elif char in SINGLE_QUOTES + DOUBLE_QUOTES:
            text, end = self._scan_quoted_text(self.offset)
            self._add_token("char" if char in SINGLE_QUOTES else "string", text, end, is_value=True)
        elif not (match := _TOKEN.match(self.text, self.offset)):
            hint = _HINTS.get(char, "")
            raise self.source.create_error(
                f"Unexpected character {char!r}. {hint}".strip(), self.offset
            )
        elif match.lastgroup == "name":
            self._scan_name(match[0], match.end())
        elif match.lastgroup == "number":
            self._add_token("number", match[0], match.end(), is_value=True)
        elif char != "[" or not self._scan_long_matrix():
            self._scan_symbol(match[0].translate(_DASHES), match.end())

    def _scan_quoted_text(self, start: int) -> tuple[str, int]:
        """Return the contents and the end offset of the quoted text at offset `start`.

        Typographic quotes inside ASCII quotes are ordinary characters.
        """
        opening_quote = self.text[start]
        quotes = SINGLE_QUOTES if opening_quote in SINGLE_QUOTES else DOUBLE_QUOTES
        for closing_quotes in (opening_quote, quotes) if opening_quote == quotes[0] else (quotes,):
            pattern = re.compile(
                f"((?:[^{closing_quotes}\n]++|[{closing_quotes}]{{2}})*+)[{closing_quotes}]"
            )
            if match := pattern.match(self.text, start + 1):
                return re.sub(f"[{closing_quotes}]{{2}}", quotes[0], match[1]), match.end()
        raise self.source.create_error("This text has no closing quote on its line.", start)

    def _scan_name(self, name: str, end: int) -> None:
        previous_kind = self.tokens[-1].kind if self.tokens else "\n"
        may_declare_arguments = (
            name == "arguments" and previous_kind == "\n" and name not in self.variables
        )
        self.is_class_file |= name == "classdef"
        opens_members = (
            self.is_class_file
            and name in _MEMBER_BLOCKS
            and previous_kind in ("\n", ";", ",")
            and _MEMBER_ATTRIBUTES.match(self.text, end)
        )
        if (
            opens_members
            or (name in KEYWORDS and previous_kind != ".")
            or (may_declare_arguments and _ARGUMENTS.match(self.text, end))
        ):
            self._add_token(name, name, end, is_value=name == "end" and bool(self.open_brackets))
            if not self.open_brackets:
                self.keyword = name
                self.open_block_count += (name in _BLOCK_KEYWORDS) - (name == "end")
            return
        # In `if (x) hold on` no separator comes before the command.
        follows_test = self.follows_value and self.keyword in (
            "if",
            "elseif",
            "for",
            "while",
            "case",
        )
        self._add_token("name", name, end, is_value=True)
        if _ASSIGNMENT.match(self.text, end):
            self.variables.add(name)
        starts_statement = not self.open_brackets and (
            follows_test or previous_kind in _STATEMENT_PREDECESSORS
        )
        whitespace_length = len(_match_text(_WHITESPACE_RUN, self.text, end))
        may_be_command = name not in self.variables and self.keyword not in (
            "arguments",
            "properties",
        )
        if (
            starts_statement
            and whitespace_length
            and may_be_command
            and not _NOT_A_COMMAND.match(self.text, end + whitespace_length)
        ):
            self._scan_command_words()

    def _scan_command_words(self) -> None:
        """Scan the arguments of a command such as ``hold on`` or ``load data.mat``."""
        while self._skip_whitespace() and self.text[self.offset : self.offset + 1] not in ",;%\n":
            word, end, depth = "", self.offset, 0
            while (char := self.text[end : end + 1]) not in "\n%":
                if depth <= 0 and (char in ",;" or _match_text(_WHITESPACE_RUN, char, 0)):
                    break
                if char in SINGLE_QUOTES or (char in DOUBLE_QUOTES and not word):
                    fragment, end = self._scan_quoted_text(end)
                else:
                    fragment, end = char, end + 1
                    depth += (char in "([{") - (char in ")]}")
                word += fragment
            self._add_token("word", word, end, is_value=True)

    def _scan_long_matrix(self) -> bool:
        match = _PLAIN_NUMBERS.match(self.text, self.offset)
        if not match or len(match[0]) < LONG_MATRIX_LENGTH or re.search(r",\s*,", match[0]):
            return False
        lines = (
            re.sub(r"\.\.\.[ \t]*\n", " ", match[1])
            .replace(",", " ")
            .replace(";", "\n")
            .split("\n")
        )
        rows = [row for row in map(str.split, lines) if row]
        try:
            widths = {len(list(map(float, row))) for row in rows}
        except ValueError:
            return False  # the matrix contains an expression
        if len(widths) != 1:
            return False
        self._add_token("numbers", "\n".join(map(" ".join, rows)), match.end(), is_value=True)
        return True

    def _scan_symbol(self, symbol: str, end: int) -> None:
        is_value = symbol == ".'"
        if symbol in "([{":
            opens_parameters = symbol == "(" and bool(self.tokens) and self.tokens[-1].kind == "@"
            self.open_brackets.append(
                Token("@" if opens_parameters else symbol, symbol, self.offset)
            )
        elif symbol in _CLOSING_TO_OPENING_BRACKET:
            if (
                not self.open_brackets
                or self.open_brackets[-1].text != _CLOSING_TO_OPENING_BRACKET[symbol]
            ):
                hint = (
                    f" The last {self.open_brackets[-1].text!r} is still open."
                    if self.open_brackets
                    else ""
                )
                raise self.source.create_error(
                    f"This {symbol!r} has no matching opening bracket.{hint}", self.offset
                )
            is_value = self.open_brackets.pop().kind != "@"
        self._add_token(symbol, symbol, end, is_value)
