from decimal import Decimal

import pytest

from workbook.errors import InputError
from workbook.files.toml_text import read_assignments, read_toml


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("0.1", Decimal("0.1")),
        ("1/3", "1/3"),
        ("sin(x) ln(x)", "sin(x) ln(x)"),
        (r"\tan x", r"\tan x"),
        ("[[1,2],[2,3]]", [[1, 2], [2, 3]]),
        ("[[1/3, 2], [x, log(8, 2)]]", [["1/3", 2], ["x", "log(8, 2)"]]),
        ("[x+1]*[log(x, 2)]", "[x+1]*[log(x, 2)]"),
        ("true", True),
    ],
)
def test_a_value_is_toml_or_bare_text(typed, value):
    assert read_assignments([f"key={typed}"]) == {"key": value}


@pytest.mark.parametrize(("words", "message"), [(["f=sin", "2x"], "not key=value"), (["f=x", "f=y"], "twice")])
def test_malformed_assignments_are_refused(words, message):
    with pytest.raises(InputError, match=message):
        read_assignments(words)


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        (r'f = "\sin x"', "single quotes"),
        ("f = “x”", "straight quotes"),
        ("rate = 1/3", "in quotes"),
        ("f = x^2", "in quotes"),
        ("rate = 0,1", "with a point"),
        ("rate = .1", "digit on each side"),
        ("intercept = True", "small letters"),
        ("x = [1，2]", "ASCII"),
        ("seed = 2", "each key once"),
        ("x = [1, 2", "close each"),
    ],
)
def test_a_slip_in_toml_gets_its_line_and_cure(line, cure):
    with pytest.raises(InputError, match=f"line 2: .*{cure}"):
        read_toml(f"seed = 1\n{line}\n")


@pytest.mark.parametrize("value", ["9" * 5000, "1e" + "9" * 30, "[" * 5000], ids=["integer", "exponent", "nesting"])
def test_enormous_values_are_refused(value):
    with pytest.raises(InputError):
        read_toml(f"x = {value}")
