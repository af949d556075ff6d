from string import Formatter

import pytest

from workbook.errors import VerificationError
from workbook.exercise.steps import listing, phrase
from workbook.render.phrasebook import languages, phrasebook


def placeholders(language):
    """Merges a phrase's `one` and `other` forms, since a language may have no plural."""
    found = {}
    for key, wording in phrasebook(language).wordings.items():
        names = found.setdefault(key.removesuffix(".one").removesuffix(".other"), set())
        names.update(name for _, name, _, _ in Formatter().parse(wording) if name and name != language)
    return found


@pytest.mark.parametrize("language", sorted({*languages(), "zh"} - {"en"}))
def test_a_translation_has_the_same_phrases_and_placeholders_as_english(language):
    assert placeholders(language) == placeholders("en")


def test_chinese_joins_equations_and_names_differently(make):
    def joints(items):
        return [run.text for run in phrasebook("zh").line(listing(items)).runs[1::2]]

    assert joints([make.chain("x", number) for number in "123"]) == ["，", "，"]
    assert joints(map(make.tree, "xyz")) == ["、", "和"]


def test_a_listing_ends_with_and():
    assert phrasebook("en").line(listing([1, 2, 3])).runs[0].text == "1, 2 and 3"


def test_a_missing_phrase_or_argument_stops_the_build():
    with pytest.raises(VerificationError, match=r"page\.nothing"):
        phrasebook("en").line(phrase("page.nothing"))
    with pytest.raises(VerificationError, match="code"):
        phrasebook("en").line(phrase("page.variant"))
