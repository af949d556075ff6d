from io import BytesIO
from random import Random

import pytest

from workbook.errors import InputError
from workbook.files.decoding import read_stream, read_text

PAGE = "The gradient points uphill, so each step of the descent goes the other way.\n" * 40
SETTINGS = ['title = "{}"\n[[exercise]]\nkind = "norm"\n', "student,id\n{},1\nAnn Lee,2\n", PAGE + "{}"]
CHINESE = "沿着梯度的反方向走一步，损失就会变小。学习率取 0.1，所以 3 × 4 = 12。\n"


def decoded(data, most_bytes=1_000_000):
    return read_stream(BytesIO(data), most_bytes)


@pytest.mark.parametrize("setting", SETTINGS, ids=["spec", "roster", "page"])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "José Müller Zoë Größe Hämäläinen O’Brien 3×4 x² 5€"),
        ("utf-8", "王伟 é × θ₁≈∑ 😀"),
        ("utf-8-sig", "Ann 王伟"),
        ("utf-16", "Ann 王伟 Ødegård 😀"),
    ],
)
def test_one_word_is_enough_to_tell_the_encoding(setting, encoding, words):
    for word in words.split():
        assert decoded(setting.format(word).encode(encoding)) == setting.format(word)


@pytest.mark.parametrize("text", ['title = "第一周测验"\n[[exercise]]\nprompt = "求下列函数的导数。"\n', CHINESE * 3])
def test_a_chinese_spec_or_page_is_read_from_gb18030(text):
    assert decoded(text.encode("gb18030")) == text


def test_plain_text_is_not_taken_for_an_escaped_encoding():
    assert decoded(b"see~{ab~} and x+ABC-y") == "see~{ab~} and x+ABC-y"


def test_an_accent_far_into_a_file_counts():
    assert decoded((PAGE * 100 + "Zoë").encode()).endswith("Zoë")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_read_whatever_bytes_its_characters_have(encoding):
    random = Random(1)
    for _ in range(200):
        text = "".join(random.choices("a Ø中文乘仙以😀𝔽\n", k=random.randint(1, 20)))
        assert decoded(f"\ufeff{text}".encode(encoding)) == text


def test_a_stray_control_character_leaves_a_file_text():
    text = PAGE + "$\x08egin$ 1 + 1 = 2\x1a"
    assert decoded(text.encode()) == text


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\0\0\0\x08\0", bytes(range(256))])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match="not plain text"):
        decoded(data)


@pytest.mark.parametrize("limit", [10, 49_999, 50_000, 120_000])
def test_a_file_is_read_whole_up_to_its_limit(limit):
    assert len(decoded(b"a" * limit, limit)) == limit
    with pytest.raises(InputError, match="Split it"):
        decoded(b"a" * (limit + 1), limit)


def test_a_folder_is_named_as_one(tmp_path):
    with pytest.raises(InputError, match="this is a folder"):
        read_text(tmp_path, 10)


def test_a_turkish_roster_keeps_its_letters():
    text = "name\nAyşe Yılmaz\nÇağla Şahin\nİbrahim Doğan"
    assert decoded(text.encode("cp1254")) == text
