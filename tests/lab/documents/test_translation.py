"""Tests that each catalogue translates every message and keeps its placeholders and formulas."""

import re

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from nnclone.lab.documents.translation import LOCALE_DIRECTORY, translate, use_language


def list_fields(message):
    return sorted(re.findall(r"\$[^$]+\$|\{[\w\[\]]*\}", message))


@pytest.mark.parametrize("path", sorted(LOCALE_DIRECTORY.glob("*.po")), ids=lambda path: path.name)
def test_catalogue_matches_source(path):
    keywords = dict.fromkeys(["translate", "mark_translatable"])
    messages = {x[2] for x in extract_from_dir(LOCALE_DIRECTORY.parents[1], keywords=keywords)}
    with path.open("rb") as file:
        catalogue = {message.id: message.string for message in read_po(file) if message.id}
    assert catalogue.keys() == messages
    for message, translation in catalogue.items():
        assert translation and set(list_fields(translation)) == set(list_fields(message)), message


def test_language_applies_within_block():
    with use_language("zh_CN"):
        assert translate("Table {number}.", number=2) == "表 2"
    assert translate("Table {number}.", number=2) == "Table 2."
