from string import Formatter

import pytest

from workbook.render.phrasebook import languages, phrasebook


def placeholders(language):
    """Merges a phrase's `one` and `other` forms, since a language may have no plural."""
    found = {}
    for key, wording in phrasebook(language).wordings.items():
        names = found.setdefault(key.removesuffix(".one").removesuffix(".other"), set())
        names.update(name for _, name, _, _ in Formatter().parse(wording) if name)
    return found


@pytest.mark.parametrize("language", sorted({*languages(), "zh"} - {"en"}))
def test_a_translation_has_the_same_phrases_and_placeholders_as_english(language):
    assert placeholders(language) == placeholders("en")
