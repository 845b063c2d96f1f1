"""Regular expressions."""

import re
from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from nnclone.mscript.semantics.options import match_keyword, split_flags
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    Value,
    create_cell_array,
    create_struct_array,
    is_text,
    to_integer,
    to_text,
    to_texts,
)

from .formatting import expand_escapes
from .strings import create_texts_like, map_texts, split_at_matches

OUTPUT_NAMES = ("start", "end", "tokenExtents", "match", "tokens", "names", "split")
# Each default mode and its opposite; of the two, the later argument applies.
OPPOSITE_MODES = {"all": "once", "matchcase": "ignorecase", "dotall": "dotexceptnewline"}
OPPOSITE_MODES |= {"stringanchors": "lineanchors", "literalspacing": "freespacing"}
OPPOSITE_MODES |= {"noemptymatch": "emptymatch"}
MODES = (*OPPOSITE_MODES, *OPPOSITE_MODES.values())
_SYNTAX_TRANSLATIONS = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "(?<": "(?P<"}
_TOKEN_PATTERN = re.compile(r"\\k<(\w+)>|\\.|\(\?<(?![=!])|\(\?@|\(\?\?", re.S)


def _resolve_modes(keywords: Sequence[str]) -> set[str]:
    modes: set[str] = set()
    for keyword in keywords:
        modes = modes - {OPPOSITE_MODES.get(keyword)} | {keyword}
    return modes


def _compile_pattern(pattern: str, modes: set[str]) -> re.Pattern[str]:
    def translate_token(match: re.Match[str]) -> str:
        if match[0] in ("(?@", "(??"):
            raise ValueError("Commands within regular expressions are not supported.")
        if match[1]:
            return f"(?P={match[1]})"
        is_literal = match[0][1].isalpha() and match[0][1] not in "abfnrtvxdDsSwW"
        return match[0][1] if is_literal else _SYNTAX_TRANSLATIONS.get(match[0], match[0])

    flags = {"ignorecase": re.I, "lineanchors": re.M, "freespacing": re.X}
    combined_flags = sum(flags.get(mode, 0) for mode in modes)
    if "dotexceptnewline" not in modes:
        combined_flags |= re.S
    try:
        return re.compile(_TOKEN_PATTERN.sub(translate_token, pattern), combined_flags)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a valid regular expression: {error}.") from None


def _find_matches(text: str, pattern: re.Pattern[str], modes: set[str]) -> list[re.Match[str]]:
    matches = [match for match in pattern.finditer(text) if match[0] or "emptymatch" in modes]
    return matches[:1] if "once" in modes else matches


def _find_token_groups(pattern: re.Pattern[str]) -> list[int]:
    """Return the indices of the outermost groups of `pattern` (MATLAB's tokens), or [0]."""
    outermost_groups, group_index = [], 0
    open_groups: list[bool] = []
    for token in re.findall(
        r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|\((?:\?P?<?)?|\)", pattern.pattern, re.S
    ):
        if token == ")":
            open_groups.pop()
        elif token[0] == "(":
            is_capturing = token in ("(", "(?P<")
            group_index += is_capturing
            if is_capturing and not any(open_groups):
                outermost_groups.append(group_index)
            open_groups.append(is_capturing)
    return outermost_groups or [0]


def _build_output(output_name: str, x: Value, pattern: re.Pattern[str], modes: set[str]) -> Value:
    text, is_single_match = to_text(x, "The text to search"), "once" in modes
    matches = _find_matches(text, pattern, modes)
    groups = _find_token_groups(pattern)
    shape = (min(len(matches), 1), len(matches))
    if output_name in ("start", "end"):
        indices = [
            match.start() + 1 if output_name == "start" else match.end() for match in matches
        ]
        return np.array(indices, float).reshape(shape)
    if output_name == "match":
        texts = [match[0] for match in matches]
        return (
            map_texts(x, lambda _: "".join(texts))
            if is_single_match
            else create_texts_like(x, texts, shape)
        )
    if output_name == "split":
        return create_texts_like(x, split_at_matches(text, matches), (1, -1))
    if output_name == "names":
        return create_struct_array(
            [match.groupdict("") for match in matches], shape, pattern.groupindex
        )
    if output_name == "tokens":
        results = [
            create_texts_like(x, [match[k] or "" for k in groups], (1, -1)) for match in matches
        ]
    else:
        results = [np.add([match.span(k) for k in groups], [1.0, 0]) for match in matches]
    if is_single_match:
        return (
            results[0]
            if results
            else create_texts_like(x, [], (0, 0))
            if output_name == "tokens"
            else EMPTY
        )
    return create_cell_array(results, shape)


@builtin
def regexp(x: Value, pattern: Value, *options: Value, nargout: int = 1) -> Value:
    if not is_text(x) or not is_text(pattern):
        container = pattern if is_text(x) else x
        texts, patterns = to_texts(x), to_texts(pattern)
        pairs = zip(cycle(texts), cycle(patterns), strict=False)
        results = [
            regexp(*pair, *options, nargout=nargout) for pair in islice(pairs, container.size)
        ]
        return tuple(
            create_cell_array((r[k] for r in results), container.shape) for k in range(nargout or 1)
        )
    keywords = [match_keyword("regexp", keyword, [*OUTPUT_NAMES, *MODES]) for keyword in options]
    output_names = list(dict.fromkeys(x for x in (*keywords, *OUTPUT_NAMES) if x in OUTPUT_NAMES))
    modes = _resolve_modes(keywords)
    compiled_pattern = _compile_pattern(to_text(pattern), modes)
    return tuple(
        _build_output(output_name, x, compiled_pattern, modes)
        for output_name in output_names[: nargout or 1]
    )


@builtin
def regexpi(x: Value, pattern: Value, *options: Value, nargout: int = 1) -> Value:
    return regexp(x, pattern, "ignorecase", *options, nargout=nargout)


def _expand_replacement(match: re.Match[str], template: str, groups: Sequence[int]) -> str:
    def expand_token(token: re.Match[str]) -> str:
        number, name, escaped_character = token.groups()
        if token[0] == "${":
            raise ValueError("Commands within a replacement, ${...}, are not supported.")
        if escaped_character:
            return expand_escapes(token[0])[-1]
        if name:
            return match[name] or ""
        return match[[0, *groups][int(number)]] or "" if int(number) <= len(groups) else token[0]

    return re.sub(r"\$(\d)|\$<(\w+)>|\\(.)|\$\{", expand_token, template)


@builtin
def regexprep(x: Value, pattern: Value, replacement: Value, *options: Value) -> Value:
    occurrence = split_flags("regexprep", options, MODES, 1)[0][0]
    modes = _resolve_modes([match_keyword("regexprep", x, MODES) for x in options if is_text(x)])
    patterns, templates = to_texts(pattern), to_texts(replacement)
    if len(templates) not in (1, len(patterns)):
        raise ValueError(f"regexprep got {len(templates)} replacements, {len(patterns)} patterns.")

    def replace_matches(text: str) -> str:
        for source, template in zip(patterns, templates * len(patterns), strict=False):
            compiled_pattern = _compile_pattern(source, modes)
            matches, groups = (
                _find_matches(text, compiled_pattern, modes),
                _find_token_groups(compiled_pattern),
            )
            chunks, offset = [], 0
            for match in (
                matches
                if occurrence is None
                else matches[to_integer(occurrence) - 1 : to_integer(occurrence)]
            ):
                chunks += [
                    text[offset : match.start()],
                    _expand_replacement(match, template, groups),
                ]
                offset = match.end()
            text = "".join(chunks) + text[offset:]
        return text

    return map_texts(x, replace_matches)


@builtin
def regexptranslate(operation: Value, x: Value) -> Value:
    wildcards = (
        {"*": ".*", "?": "."}
        if match_keyword("regexptranslate", operation, ["escape", "wildcard"]) == "wildcard"
        else {}
    )
    metacharacters = re.compile(r"[$.?\[\]^*+|(){}\\-]")
    return map_texts(
        x, lambda text: metacharacters.sub(lambda m: wildcards.get(m[0], "\\" + m[0]), text)
    )
