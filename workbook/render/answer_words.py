"""The words that a part may take, in each language. One with no phrase, such as an option's letter, is itself."""

from workbook.render.phrasebook import languages, phrasebook


def word_of(answer: str | bool) -> str:
    """Returns an answer as it stands among a part's `choices`."""
    return answer if isinstance(answer, str) else "yes" if answer else "no"


def in_language(word: str, language: str) -> str:
    return phrasebook(language).wordings.get(f"words.{word}", word)


def spellings(word: str) -> frozenset[str]:
    """Returns the word in every language, since a student may answer in any."""
    return frozenset([word, *(in_language(word, language) for language in languages())])
