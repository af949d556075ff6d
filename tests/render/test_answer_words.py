from workbook.render.answer_words import in_language, spellings, word_of


def test_a_word_is_known_in_each_language():
    assert in_language(word_of(False), "zh") == "否"
    assert spellings("diverges") == {"diverges", "发散"}


def test_an_options_letter_is_itself():
    assert spellings("B") == {"B"}
