import pytest

import workbook

LINE = 'kind = "regression-descent"\nx = [1, 2, 3]\ny = [2, 4, 6]\nrate = 0.1\n'
FULL, SAG = LINE + "steps = 3\n", LINE + 'method = "sag"\norder = [1, 2, 1]\n'
TWO = 'kind = "regression-descent"\nx = [1, 2]\ny = [3, 5]\nrate = 0.1\nintercept = true\nsteps = 1\n'
CUBE = 'kind = "derivative"\nf = "x^3"\nat = 2\n'


def replayed(exercise):
    [file] = workbook.check(text=f"[[exercise]]\n{exercise}", suffix=".toml").files
    return file


# Full descent here has the closed form w = 2 − 2(8/15)ⁿ.
@pytest.mark.parametrize(
    "exercise",
    [
        FULL + "printed.path = [0.9333, 1.4311, 1.6966]",
        FULL + 'printed = {path = ["14/15", [1.43], 1.7e0]}',
        SAG + "printed.gradients = [-0.6667, -3.2444, -3.1140]",
        SAG + "[exercise.printed]\ngradients = [-0.6667, -3.2444, -3.1141]",
        SAG + "printed.gradients = [-0.67, -3.24, -3.11]\nprinted.path = [0.07, 0.39, 0.70]",
        TWO + "printed.path = [0.4, 0.65]",
        CUBE + 'printed.derivative = "3 x x"\nprinted.value = 12',
        'kind = "derivative"\nf = "sin x"\nat = 1\nprinted.value = 0.540',
        'kind = "normal-equation"\nx = [1, 2, 3]\ny = [1, 2, 2]\nprinted.theta = [0.667, "1/2"]',
        'kind = "derivation"\nof = "normal-equation"\nprinted.result = "(X^T X)^-1 (X^T y)"',
    ],
)
def test_right_values_pass(exercise):
    file = replayed(exercise)
    assert (file.error, file.findings, file.unchecked) == (None, (), ())
    assert file.checked


@pytest.mark.parametrize(
    ("exercise", "slips"),
    [
        (FULL + "printed.path = [0.9333, 1.3411, 1.6866]", [("1.3411", "1.4311"), ("1.6866", "1.6966")]),
        # 2 − (8/15)(2 − 1.3411) is 1.6486.
        (FULL + "printed.path = [0.9333, 1.3411, 1.6486]", [("1.3411", "1.4311")]),
        (FULL + "printed.path = [0.9333, 1.4311, 1.7000]", [("1.7000", "1.6966")]),
        (LINE + "steps = 1\nprinted.path = 0.8333\nprinted.gradients = -8.3333", [("-8.3333", "-9.3333")]),
        (CUBE + 'printed.derivative = "2x^2"\nprinted.value = 8', [("2x^2", "3*x^2")]),
        (CUBE + "printed.value = 13", [("13", "12")]),
        (
            'kind = "gradient"\nf = "x y^2"\nat = [1, 3]\nprinted = {gradient = ["y^2", "x y"], value = [9, 3]}',
            [("x y", "2*x*y")],
        ),
        (CUBE + "printed.value = 13  # workbook: ignore", []),
    ],
)
def test_each_slip_gives_one_finding(exercise, slips):
    file = replayed(exercise)
    assert not file.error
    assert [(finding.written, finding.expected) for finding in file.findings] == slips


def test_a_finding_is_placed_on_its_value_and_not_on_a_twin():
    title = 'title = """a = [1.3411] "x"\n"""\n'
    [finding] = replayed(FULL + title + "printed.path = [ # 1.3411\n  0.9333,\n  1.3411, 1.6966,\n]").findings
    assert (finding.line, finding.column, finding.rule) == (11, 3, "wrong-replay")
    assert finding.cause == "two digits look swapped"


@pytest.mark.parametrize(
    ("exercise", "words", "expected"),
    [
        # With the mean loss, w = 2 − 2(1/15)ⁿ.
        (FULL + "printed.path = [1.8667, 1.9911, 1.9994]", 'loss = "mean"', "mean"),
        (SAG + "printed.path = [0.2, 0.92, 1.028]", 'method = "sgd"', "sgd"),
        (FULL + "printed.path = [0.0000, 0.9333, 1.4311]", "from the start", "0.9333"),
        (FULL + "printed.path = [0.0000, 0.9333, 1.4311, 1.6966]", "from the start", "0.9333"),
        (TWO + "printed.path = [[0.4, 0.59]]", "one after another", "0.65"),
        (TWO + "printed.path = [[0.65, 0.40]]", "written last", "0.40"),
        (SAG + "printed.path = [0.2000, 0.6600, 1.0870]", "visited so far", "0.0667"),
        ('kind = "descent"\nf = "x^2"\nstart = 1\nrate = 0.1\nsteps = 2\nprinted.path = [1.2, 1.44]', "added", "0.8"),
    ],
)
def test_another_convention_is_one_finding(exercise, words, expected):
    [finding] = replayed(exercise).findings
    assert (finding.rule, finding.expected) == ("other-convention", expected)
    assert words in finding.message


@pytest.mark.parametrize(
    ("exercise", "words"),
    [
        (FULL + "printed.paht = [1, 2, 3]", "Did you mean `path`?"),
        (FULL + "printed.path = [1, 2]", "needs a list of 3 entries, but has 2"),
        (FULL + "printed.path = [1, [2, 3], 4]", "entry 2 of `printed.path` needs a list of 1 entry"),
        (FULL + "printed.path = [1, nan, 4]", "not a number"),
        (FULL + "printed.path = [1, 0e-99999999, 4]", "digits"),
        (FULL + "printed.path = [1, 1979-05-27 07:32:00, 4]", "a number is needed"),
        (CUBE + 'printed.value = "9^9^9"', "printed.value"),
        ('kind = "derivative"\nprinted.derivative = "x"', "Give `f`"),
    ],
)
def test_a_bad_table_is_refused(exercise, words):
    error = replayed(exercise).error
    assert isinstance(error, workbook.InputError)
    assert "exercise 1" in str(error) and words in str(error)


def test_values_that_follow_from_one_known_mistake_give_one_finding():
    spec = '[[exercise]]\nkind = "prediction"\nweights = [2]\nbias = 5\nx = [1, 2, 4]\nprinted.predictions = [2, 4, 8]'
    [finding] = workbook.check(text=spec, suffix=".toml").findings
    assert (finding.expected, finding.cause) == ("7", "the intercept was not added")
