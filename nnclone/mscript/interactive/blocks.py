"""Decides whether typed lines form a complete command."""

import re

from ..errors import ScriptError
from ..syntax.lexer import Lexer, Source

INDENT = "    "
_CLAUSE_KEYWORDS = ("end", "else", "elseif", "case", "otherwise", "catch")
_BLOCK_KEYWORD = re.compile(r"(?:^|[,;])\s*(if|for|parfor|while|switch|try|function|end)\b")


class BlockScanner:
    """A scanner that tracks the open blocks and brackets of input, reading each line once."""

    def __init__(self, text: str | None = None) -> None:
        self.block_depth = self.comment_depth = 0
        self.open_brackets = ""
        self.is_continued = self.is_invalid = False
        for line in [] if text is None else text.split("\n"):
            self.add_line(line)

    @property
    def is_complete(self) -> bool:
        """Return whether the input is complete.

        Invalid input counts as complete, so that executing it reports the error.
        """
        return self.block_depth <= 0 and not (
            self.comment_depth or self.open_brackets or self.is_continued
        )

    @property
    def indentation(self) -> str:
        return INDENT * (self.block_depth + bool(self.open_brackets or self.is_continued))

    def add_line(self, line: str) -> None:
        content = line.strip()
        if content == "%{" or self.comment_depth:
            self.comment_depth += (content == "%{") - (content == "%}")
            return
        if content.startswith("%"):
            return
        is_inside_statement = self.open_brackets or self.is_continued
        prefix = f"x={self.open_brackets}" if is_inside_statement else ""
        try:
            lexer = Lexer(Source(f"{prefix}{line}\n", ""), is_partial=True)
        except ScriptError:  # an open block stays open, so that none of its body runs alone
            self.open_brackets, self.is_continued, self.is_invalid = "", False, True
            keywords = _BLOCK_KEYWORD.findall(content)
            self.block_depth += len(keywords) - 2 * keywords.count("end")
            return
        tokens = lexer.tokens[:-2]
        self.block_depth += lexer.open_block_count + sum(x.kind == "function" for x in tokens)
        self.open_brackets = "".join(token.text for token in lexer.open_brackets)
        self.is_continued = not tokens or tokens[-1].text != "\n"


def get_line_indentation(preceding_text: str, line: str) -> str | None:
    """Return the indentation of `line` if it ends a clause, as ``else`` does; otherwise None."""
    scanner = BlockScanner(preceding_text)
    first_word = line.strip().partition(" ")[0].rstrip(";,")
    if first_word in _CLAUSE_KEYWORDS and not scanner.open_brackets:
        return scanner.indentation.removeprefix(INDENT)
    return None
