import pytest

from workbook import build, grade, solve
from workbook.errors import InputError


def verdicts(tmp_path, keys, cells):
    spec, table = tmp_path / "spec.toml", tmp_path / "responses.csv"
    spec.write_text(f"exercise = [{{ {keys} }}]")
    build(spec, tmp_path / "out", formats=["md"], seed=1)
    labels = "1" if len(cells) == 1 else "1a,1b"
    table.write_text(f"variant,{labels}\n1,{','.join(cells)}\n")
    [student] = grade(tmp_path / "out", table).students
    return [(part.verdict, part.note) for part in student.parts]


@pytest.mark.parametrize(("typed", "note"), [("5", "cross terms"), ("2x + 1", "only the first term")])
def test_a_mistake_in_multiplying_out_is_named(tmp_path, typed, note):
    [(verdict, said)] = verdicts(tmp_path, 'kind = "first-principles", f = "3x^2 + 5x - 1"', [typed])
    assert verdict == "wrong"
    assert note in said


@pytest.mark.parametrize(
    ("mistake", "step", "wrong", "limit"),
    [
        ("cross-term-lost", 1, "(x + h)² ≠ x² + h²", "(3h + 5) = 5"),
        ("first-term-only", 2, "3(x² + 2x h + h²) ≠ 3x² + 2x h + h²", "(2x + h + 5) = 2x + 5"),
        ("first-term-only", 3, "5(x + h) ≠ 5x + h", "(6x + 3h + 1) = 6x + 1"),
    ],
)
def test_the_limit_follows_from_a_hidden_slip(mistake, step, wrong, limit):
    text = str(solve("find-the-slip", of="first-principles", f="3x^2 + 5x - 1", mistake=mistake, step=step))
    assert wrong in text
    assert limit in text


@pytest.mark.parametrize(("typed", "verdict"), [("h^2 + 2hx + x^2", "right"), ("(x + h)^2", "wrong")])
def test_the_mended_line_must_be_multiplied_out(tmp_path, typed, verdict):
    keys = 'kind = "find-the-slip", of = "first-principles", f = "x^2", mistake = "cross-term-lost"'
    assert [found for found, _ in verdicts(tmp_path, keys, ["1", typed])] == ["right", verdict]


def test_a_function_with_nothing_to_multiply_out_hides_no_slip():
    with pytest.raises(InputError, match="no known mistake"):
        solve("find-the-slip", of="first-principles", f="sin(x)")
