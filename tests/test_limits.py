import re
from pathlib import Path

import pytest

import workbook
from workbook import limits
from workbook.errors import InputError
from workbook.topics.descent import walk as walks


def test_the_manual_lists_every_limit_with_its_value():
    page = (Path(__file__).parent.parent / "docs" / "limits.md").read_text(encoding="utf-8")
    listed = {name: int(value.replace(",", "")) for value, name in re.findall(r"\| ([\d,]+) \| `([A-Z_]+)` \|", page)}
    assert listed == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_too_many_exercises_in_all_are_refused(tmp_path):
    (spec := tmp_path / "quiz.toml").write_text('exercise = [{ kind = "norm", count = 500 }]')
    with pytest.raises(InputError, match="10,000 papers of 500 exercises"):
        workbook.build(spec, tmp_path / "out", variants=10_000)
    assert not (tmp_path / "out").exists()


def test_a_long_chaotic_descent_is_refused_from_its_first_steps(monkeypatch):
    lengths, walk = [], walks.walk

    def counted(descent, batches, **options):
        lengths.append(len(batches := list(batches)))
        return walk(descent, batches, **options)

    monkeypatch.setattr(walks, "walk", counted)
    with pytest.raises(InputError, match="magnifies every rounding error"):
        workbook.solve("descent", f="x^4 - 3x^2", start=1.1, rate=0.3, steps=100_000)
    assert max(lengths) <= 1_000


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a." * 100_000 + "a = 1", "nested more than 64 deep"),
        ("seed = 1." + "1" * 100_000, "more than 400 digits"),
        (f"title = '{'a' * 2_001}'", "`title`: at most 2,000 characters"),
    ],
    ids=["key", "decimal", "title"],
)
def test_a_spec_is_refused_before_it_gets_costly(tmp_path, line, message):
    (spec := tmp_path / "quiz.toml").write_text(line + '\nexercise = [{ kind = "norm" }]')
    with pytest.raises(InputError, match=message):
        workbook.build(spec, tmp_path / "out")
