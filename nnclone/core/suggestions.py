"""Name lookup, with error messages that suggest the closest valid spelling."""

from collections.abc import Iterable, Mapping

# The toolbox's names for other libraries' transfer functions.
SYNONYMS = {"relu": "poslin", "sigmoid": "logsig", "logistic": "logsig", "tanh": "tansig"}
SYNONYMS |= {"linear": "purelin", "identity": "purelin"}


def find_closest_match(name: str, valid_names: Iterable[str]) -> str | None:
    """Return the item of `valid_names` that `name` probably misspells, or None."""
    import difflib

    names_by_lowercase = {candidate.lower(): candidate for candidate in valid_names}
    if SYNONYMS.get(name.lower()) in names_by_lowercase:
        return SYNONYMS[name.lower()]
    matches = difflib.get_close_matches(name.lower(), names_by_lowercase, n=1, cutoff=0.7)
    return names_by_lowercase[matches[0]] if matches else None


def format_suggestion(name: str, valid_names: Iterable[str]) -> str:
    """Return the error message suffix that suggests a match for `name` and lists `valid_names`."""
    choices = [choice for choice in valid_names if choice]
    closest = find_closest_match(name, choices)
    listing = f"Choose from: {', '.join(choices)}." if choices else "No names are available."
    return f"Did you mean {closest!r}? {listing}" if closest else listing


def resolve_function_name(value: object, table: Mapping[str, object], kind: str) -> str:
    """Return the key of `table` for `value`, which is a case-insensitive name or a function."""
    name = getattr(value, "__name__", value)
    if not isinstance(name, str):
        raise TypeError(
            f"Expected the name of a {kind}, got {value!r}. {format_suggestion('', table)}"
        )
    if name in table:
        return name
    if name.strip().lower() in table:
        return name.strip().lower()
    raise ValueError(f"Unknown {kind} {name!r}. {format_suggestion(name, table)}")
