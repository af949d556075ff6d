from io import BytesIO
from random import Random

import pytest

from workbook.decoding import read_stream, read_text
from workbook.errors import InputError

PAGE = "The gradient points uphill, so each step of the descent goes the other way.\n" * 40
SETTINGS = ['title = "{}"\n[[exercise]]\nkind = "norm"\n', "student,id\n{},1\nAnn Lee,2\n", PAGE + "{}"]


def decoded(data, most_bytes=1_000_000):
    return read_stream(BytesIO(data), most_bytes)


@pytest.mark.parametrize("setting", SETTINGS, ids=["spec", "roster", "page"])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gb18030", "王伟 李娜 张敏 李喆 测验 练习 导数 均方误差"),
        ("cp1252", "José Müller Zoë Größe Hämäläinen O’Brien 3×4 x² 5€"),
        ("utf-8", "王伟 é × θ₁≈∑ 😀"),
        ("utf-8-sig", "Ann 王伟"),
        ("utf-16", "Ann 王伟 Ødegård 😀"),
    ],
)
def test_one_word_is_enough_to_tell_the_encoding(setting, encoding, words):
    for word in words.split():
        assert decoded(setting.format(word).encode(encoding)) == setting.format(word)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_read_whatever_bytes_its_characters_have(encoding):
    random = Random(1)
    for _ in range(200):
        text = "".join(random.choices("a Ø中文乘仙以😀𝔽\n", k=random.randint(1, 20)))
        assert decoded(f"\ufeff{text}".encode(encoding)) == text


def test_a_stray_control_character_leaves_a_file_text():
    assert decoded(b"$\x08egin$ 1 + 1 = 2\x1a") == "$\x08egin$ 1 + 1 = 2\x1a"


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\0\0\0\x08\0", "1 + 1 = 3".encode("utf-16-le")])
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
