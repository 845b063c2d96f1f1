"""Formats help pages from the catalog, from docstrings and from the comments of ``.m`` files."""

import inspect
import re
import textwrap
from pathlib import Path

import nnclone

from ..analysis.project import find_source_path, read_source
from ..boxed.calls import get_user_functions
from ..semantics.registry import load_implementation
from ..semantics.undefined_names import explain_undefined_name
from ..signatures.index import get_signatures
from .catalog import TOPICS, get_entries

LINE_WIDTH = 80
TRAINING_PARAMETER_HELP = """\
trainParam  The settings of a network's training function: net.trainParam.epochs = 500.

Its fields depend on net.trainFcn, and assigning net.trainFcn resets them. The help of
each training function lists them, as below for the default."""
# Toolbox docstrings describe the Python API. These substitutions restate them for scripts.
_SCRIPT_WORDING = {
    r"(?s)\nExamples\n-+\n.*": "",
    r"(?m)^(nargout|figure) :.*\n(    .*\n)*": "",
    r"\nReturns\n-+\nFigure\n(    .*\n)*": "",
    r"(?m)^Call it as .*\n": "",
    r",\s+(with\s+``nargout=2``|if\s+`nargout`\s+is\s+2)": "",
    r",\s+which\s+may\s+also\s+be\s+keywords| by name(?=\.)": "",
    r" After Ctrl-C, `interrupted` returns the network\.": "",
    r"``(\w+(?:, \w+)+) = ": r"``[\1] = ",
    r"``help\((\w+)\)``": r"help \1",
    r"``cm\[i, j\]``": "cm(i, j)",
    r"\s+Index it with ``\[0, 0\]`` for the first\.": "",
    r"\s+It\s+also\s+unpacks\s+as\s+``net,\s+tr``\.|, which also unpacks as ``net, tr``": "",
    r"\*args, \*\*kwargs|\*\*kwargs": "options",
    r"(?m)^\*args\b": "further arguments",
    r"(?m)^\*(?=\w)|`": "",
    r"0-based": "1-based",
    r"\b(1-D )?(array_like|ndarray)\b": "matrix",
    r"\bStruct( or dict)?\b": "struct",
    r"\b(True|False)\b": lambda match: match[0].lower(),
}


def _is_python_api(name: str) -> bool:
    return get_signatures()[name].traits.is_toolbox and name in dir(nnclone)


def _get_docstring(name: str) -> str:
    """Return the docstring of the builtin `name`, worded for scripts."""
    if _is_python_api(name):
        text = f"{inspect.getdoc(getattr(nnclone, name))}\n"
        for pattern, replacement in _SCRIPT_WORDING.items():
            text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
        return text.strip()
    function = load_implementation(name)
    return (inspect.getdoc(function) or "").replace("`", "") if inspect.isfunction(function) else ""


def _list_result_names(docstring: str) -> list[str]:
    """Return the result names in the Returns section of `docstring`, with defaults if unnamed."""
    section = re.search(r"(?s)\nReturns\n-+\n(.*?)(?=\n\w+\n---|\Z)", docstring)
    lines = re.findall(r"(?m)^\S.*", section[1]) if section else []
    if any(" : " in line for line in lines):
        return [name for line in lines for name in line.partition(" : ")[0].split(", ")]
    return ["net" if line == "Network" else "y" for line in lines if line != "Figure"]


def get_call_forms(name: str) -> list[str]:
    """Return the call forms of `name` from the catalog, or else from its Python signature."""
    if entry := get_entries().get(name):
        return entry.forms
    function = getattr(nnclone, name) if _is_python_api(name) else load_implementation(name)
    parameters = [
        parameter
        for parameter in inspect.signature(function).parameters.values()
        if parameter.kind <= parameter.VAR_POSITIONAL
    ]
    names = ["..." if x.kind == x.VAR_POSITIONAL else x.name for x in parameters]
    required_count = sum(x.default is x.empty and x.kind != x.VAR_POSITIONAL for x in parameters)
    results = _list_result_names(_get_docstring(name))
    first_target = f"{results[0]} = " if results else ""
    all_targets = f"[{', '.join(results)}] = " if len(results) > 1 else first_target
    shortest_form = f"{first_target}{name}({', '.join(names[:required_count])})"
    return list(dict.fromkeys([shortest_form, f"{all_targets}{name}({', '.join(names)})"]))


def get_summary(name: str) -> str:
    """Return the catalog's description of `name`, without importing its implementation."""
    entry = get_entries().get(name)
    kind = "toolbox function" if get_signatures()[name].traits.is_toolbox else "function"
    return (entry and entry.description) or kind


def _get_description(name: str) -> str:
    if (entry := get_entries().get(name)) and entry.description:
        return entry.description
    module = get_signatures()[name].module.replace("_", " ").replace(".", ": ")
    return _get_docstring(name) or f"A MATLAB function ({module})."


def _format_function_page(name: str) -> str:
    summary, _, details = _get_description(name).partition("\n\n")
    forms = "\n".join(get_call_forms(name))
    heading = textwrap.fill(
        f"{name}  {summary}", LINE_WIDTH, subsequent_indent=" " * (len(name) + 2)
    )
    return f"{heading}\n\n{textwrap.indent(forms, '    ')}\n\n{details}".rstrip()


def _format_file_page(path: Path) -> str:
    """Return the first comment block of the file `path`, and its function declaration."""
    text = read_source(path).text
    header = re.match(
        r"\s*(?P<before>(?:%.*\s*)*)(?P<declaration>function\b(?:.*\.\.\..*\n)*.*)?\s*", text
    )
    assert header
    comments = re.match(r"([ \t]*%.*\n?)*", text[header.end() :])
    block = (comments and comments[0]) or re.split(r"\n\s*\n", header["before"])[0]
    prose = textwrap.dedent(re.sub(r"(?m)^[ \t]*%+[{}]?", "", block)).strip()
    declaration = (header["declaration"] or "").removeprefix("function").strip()
    return f"{prose or f'{path} has no help comments.'}\n\n    {declaration}".rstrip()


def _format_listing(names: list[str]) -> str:
    summaries = (_get_description(name).partition("\n")[0] for name in names)
    return "\n".join(f"  {name:<19} {text}" for name, text in zip(names, summaries, strict=True))


def _format_topic_page(topic: str) -> str:
    names = {name for name, x in get_signatures().items() if x.module.split(".")[0] == topic}
    if topic == "keywords":
        names = {name for name, entry in get_entries().items() if entry.topic == topic}
    return f"{TOPICS[topic]}\n\n{_format_listing(sorted(names, key=str.lower))}"


def _format_overview() -> str:
    topics = "\n".join(f"  {topic:<13} {title}" for topic, title in TOPICS.items())
    usage = "help NAME describes a function, and help TOPIC/ lists those of a topic."
    return f"{usage}\nIn the console, lookfor WORD searches the descriptions.\n\n{topics}"


def format_search_results(keyword: str) -> str:
    """Return a listing of the builtins whose name or first help line contains `keyword`."""
    names = [
        name
        for name in sorted(get_signatures(), key=str.lower)
        if keyword.lower() in f"{name} {_get_description(name)}".partition("\n")[0].lower()
    ]
    return _format_listing(names) or f"No description contains {keyword!r}."


def format_help(name: str) -> str:
    """Return the help page for `name`: a function, keyword, topic or ``.m`` file.

    Raises
    ------
    LookupError
        If `name` is unknown. The message suggests a similar name.
    """
    if not name:
        return _format_overview()
    stem = name.removesuffix(".m")
    path = Path(name) if name != stem and Path(name).is_file() else find_source_path(stem)
    if path and path.is_file():
        return _format_file_page(path)
    if stem in get_user_functions():
        return f"{stem} is a user-defined function without its own file."
    known_names = {x.lower(): x for x in (*get_entries(), *get_signatures())}
    if stem.lower().removeprefix("net.") == "trainparam":
        return TRAINING_PARAMETER_HELP + "\n\n" + _format_function_page("trainlm")
    root = stem.partition(".")[0]  # containers.Map is described under containers
    if match := root if root in get_signatures() else known_names.get(root.lower()):
        return _format_function_page(match)
    if (topic := name.removesuffix("/").lower()) in TOPICS:
        return _format_topic_page(topic)
    raise LookupError(explain_undefined_name(stem))
