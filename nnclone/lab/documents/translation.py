"""Translation of a document's text and figure labels through gettext catalogues.

The catalogues are ``locale/LANGUAGE.po``. A test lists the messages that one lacks.
"""

import gettext
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LOCALE_DIRECTORY = Path(__file__).with_name("locale")
SOURCE_LANGUAGE = "en"

_language = ContextVar("language", default=SOURCE_LANGUAGE)


def list_languages() -> list[str]:
    return [SOURCE_LANGUAGE, *sorted(path.stem for path in LOCALE_DIRECTORY.glob("*.po"))]


def get_language() -> str:
    return _language.get()


@contextmanager
def use_language(language: str) -> Iterator[None]:
    """Translate into `language` within the block. A region, as in ``zh_CN``, is ignored."""
    code = re.split("[-_]", str(language).lower())[0]
    if code not in list_languages():
        raise ValueError(f"language is {language!r}; expected {' or '.join(list_languages())}.")
    with _language.set(code):
        yield


@cache
def _load_catalogue(language: str) -> gettext.NullTranslations:
    if language == SOURCE_LANGUAGE:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    mo_buffer = io.BytesIO()
    with (LOCALE_DIRECTORY / f"{language}.po").open("rb") as file:
        mofile.write_mo(mo_buffer, pofile.read_po(file))
    return gettext.GNUTranslations(io.BytesIO(mo_buffer.getvalue()))


def translate(message: str, /, **fields: object) -> str:
    """Translate `message`, and substitute `fields` for its ``{name}`` placeholders."""
    translation = _load_catalogue(get_language()).gettext(message)
    return translation.format(**fields) if fields else translation


def mark_translatable(message: str) -> str:
    """Mark `message` for extraction into the catalogues; it is translated where it is used."""
    return message


def join_items(items: Sequence[str]) -> str:
    """Join `items` as in ``a, b and c``."""
    if len(items) < 2:
        return "".join(items)
    return translate("{first} and {last}", first=translate(", ").join(items[:-1]), last=items[-1])


def join_sentences(*sentences: str) -> str:
    """Join the non-empty `sentences`. No space follows fullwidth punctuation."""
    return re.sub(r"(?<=[。？！])\s|(?<=：\*\*)\s", "", " ".join(filter(None, sentences)))


def translate_figure(figure: Figure) -> Figure:
    """Translate the labels of a figure from `nnclone.plots` in place, and return the figure.

    In the catalogue, ``{}`` stands for each number in a label.
    """
    from matplotlib.text import Text

    number_pattern = r"\b\d+(?:\.\d+)?(?:e[-+]?\d+)?\b"
    for label in figure.findobj(Text):
        message = re.sub(number_pattern, "{}", label.get_text())
        if message and (translation := translate(message)) != message:
            label.set_text(translation.format(*re.findall(number_pattern, label.get_text())))
    return figure
