"""Tests that docs/parameters.md matches the declarations. Run this file to regenerate the page."""

from collections import defaultdict
from pathlib import Path

from nnclone.network.model.parameters import FIELDS_BY_FUNCTION_KIND
from nnclone.training.algorithm import BUILTIN_MODULES

PAGE = Path(__file__).resolve().parents[1] / "docs/parameters.md"
KINDS = {
    "training": "trainParam",
    "learning": "learnParam",
    "adaptation": "adaptParam",
    "performance": "performParam",
    "division": "divideParam",
}


def format_default(value):
    return f"{value:g}" if isinstance(value, float) else str(value)


def generate_table_rows(kind):
    functions = {
        name: fields
        for name, fields in FIELDS_BY_FUNCTION_KIND[kind].items()
        if fields and (kind != "training" or name in BUILTIN_MODULES)
    }
    functions_by_field = defaultdict(lambda: defaultdict(list))
    for function, fields in functions.items():
        for name, field in fields.items():
            functions_by_field[name, field.description, field.constraint.description][
                format_default(field.default)
            ].append(function)
    yield "| Field | Meaning | Range | Default |\n|---|---|---|---|"
    for (name, meaning, values), defaults in functions_by_field.items():
        cells = [
            f"`{default}`" + ("" if len(names) == len(functions) else f" ({', '.join(names)})")
            for default, names in defaults.items()
        ]
        yield f"| `{name}` | {meaning} | {values} | {'; '.join(cells)} |"


def render_page():
    sections = [
        f"## {name}\n\n" + "\n".join(generate_table_rows(kind)) for kind, name in KINDS.items()
    ]
    introduction = (
        "# Parameters\n\nThese are today's defaults; [training](training.md#releases) gives "
        "toolbox 4's.\n`python tests/test_reference.py` writes this page from the code."
    )
    return "\n\n".join([introduction, *sections]) + "\n"


def test_parameter_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == render_page()


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8")
