from fractions import Fraction
from pathlib import Path

import pytest

from workbook.building.spec.load import Source, load_spec, read_spec
from workbook.errors import InputError

DERIVATIVE = '[[exercise]]\nkind = "derivative"\n'
REGRESSION = '[[exercise]]\nkind = "regression-descent"\nx = [1, 2, 3]\n'


def read(text, **overrides):
    return read_spec(Source(Path("quiz.toml"), text, overrides))


def test_options_override_the_spec_and_an_exercise_overrides_its_settings():
    spec = read(f"variants = 3\nseed = 5\ndecimals = 2\n{DERIVATIVE}{DERIVATIVE}decimals = 6", variants=9)
    assert (spec.title, spec.options.variants, spec.options.seed) == ("quiz", 9, 5)
    assert [entry.settings.decimals for entry in spec.entries] == [2, 6]


def test_count_repeats_an_entry():
    spec = read(f"{DERIVATIVE}count = 3\npoints = 0.1\nprinted.value = 1")
    assert [entry.placing.points for entry in spec.entries] == [Fraction(1, 10)] * 3
    assert spec.entries[0].placing.printed == {"value": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there are no exercises"),
        ("[[exercises]]", "Did you mean `exercise`"),
        ('kind = "derivative"', r"Put a line \[\[exercise"),
        (f"variants = 0\n{DERIVATIVE}", "`variants`: a whole number from 1"),
        (f'lang = "tlh"\n{DERIVATIVE}', "`lang`: .*en"),
        (f'formats = ["pfd"]\n{DERIVATIVE}', "Did you mean `pdf`"),
        ('[[exercise]]\nf = "x"', "exercise 1: `kind` is needed"),
        (f'{DERIVATIVE}[[exercise]]\nkind = "derivitive"', "exercise 2: .*Did you mean `derivative`"),
        (f"{DERIVATIVE}pionts = 2", r"exercise 1 \(derivative\): .*Did you mean `points`"),
        (f"{DERIVATIVE}seed = 2", "`seed` is for the whole paper"),
        (f'{DERIVATIVE}f = "9^9^9"', "`f`: .*no value"),
        (rf'{DERIVATIVE}f = "\tan x"', "`f`: .*single quotes"),
        (f"{DERIVATIVE}count = 400\n" * 2, "more than 500 exercises"),
        (f"{REGRESSION}rate = nan", "`rate`: `nan`"),
        (f"{REGRESSION}y = [1, 2]", r"\(regression-descent\): .*`y`"),
        (f'{REGRESSION}method = "sgd"\norder = [4]', "`order`.* 4"),
    ],
)
def test_bad_input_is_named_with_its_place(text, message):
    with pytest.raises(InputError, match=rf"^quiz\.toml: .*{message}"):
        read(text)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("utf-8", "θ²"),
        ("utf-8-sig", "θ²"),
        ("utf-16", "θ²"),
        ("gb18030", "线性回归练习"),
        ("cp1252", "Dérivées à la main"),
    ],
)
def test_a_spec_reads_the_same_however_it_was_saved(tmp_path, encoding, title, newline):
    (tmp_path / "quiz.toml").write_text(f'title = "{title}"\n{DERIVATIVE}', encoding=encoding, newline=newline)
    assert load_spec(tmp_path / "quiz.toml", {}).title == title


@pytest.mark.parametrize(("name", "message"), [("", "a folder"), ("absent", "cannot be read"), ("zip", "not plain")])
def test_what_is_not_a_text_file_is_refused(tmp_path, name, message):
    (tmp_path / "zip").write_bytes(b"PK\x03\x04" + bytes(range(256)))
    with pytest.raises(InputError, match=message):
        load_spec(tmp_path / name, {})


def test_a_file_name_from_macos_gives_the_same_title():
    source = Source(Path("re\u0301vision.toml"), 'exercise = [{ kind = "norm" }]', {})
    assert read_spec(source).title == "r\u00e9vision"
