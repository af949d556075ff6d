import pytest

from workbook import check


def outcome(text):
    (file,) = check(text=text).files
    return file.checked, [(found.rule, found.written, found.expected) for found in file.findings]


@pytest.mark.parametrize(
    ("text", "decided"),
    [
        (r"$$2x + 3 = 11 \implies 2x = 8 \implies x = 4$$", 2),
        (r"$x^2 - 5x + 6 = 0$, so $(x - 2)(x - 3) = 0$ and $x = 2$ or $x = 3$.", 3),
        (r"From $pV = nRT$ we have $T = \frac{pV}{nR}$.", 1),
        (r"$2x + 2y y' = 0$ gives $y' = -x/y$.", 1),
        (r"$x + y = 5$ and $x - y = 1$ give $x = 3$, $y = 2$.", 2),
        (r"$e^{2t} = 5$ gives $t = 0.805$.", 1),
        (r"$t^2 = 49$, so $t = \pm 7$.", 1),
        (r"$x^2 + y^2 = 4$, so $y = \pm\sqrt{4 - x^2}$.", 1),
        (r"$x = \frac{4 \pm \sqrt{16 - 4}}{2} = 2 \pm \sqrt{3}$", 1),
        (r"$72 \pm 1.96 \times 2.1 = 72 \pm 4.12 = (67.88, 76.12)$", 2),
        (r"$\sin(a \pm b) = \sin a \cos b \pm \cos a \sin b$", 1),
        (r"$\cos(a \pm b) = \cos a \cos b \mp \sin a \sin b$", 1),
    ],
)
def test_a_step_that_follows_is_confirmed(text, decided):
    assert outcome(text) == (decided, [])


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("Solving $5k^2 = 80$ for the positive root gives $k = 8$.", ("wrong-solution", "8", "4")),
        (r"$$2x + 3 = 11 \implies 2x = 14 \implies x = 7$$", ("wrong-solution", "14", "8")),
        ("$3t - 4 = 8$, so $t = 3$.", ("wrong-solution", "3", "4")),
        ("由 $4a + 2 = 10$，解得 $a = 3$。", ("wrong-solution", "3", "2")),
        ("\\[ 4y - 1 = y + 8 \\]\n\\[ 3y = 9 \\]\n\\[ y = 6 \\]", ("wrong-solution", "6", "3")),
        (r"$72 \pm 1.96 \times 2.1 = 72 \pm 4.21$", ("wrong-result", "4.21", "4.12")),
    ],
)
def test_a_step_that_does_not_follow_is_one_slip(text, slip):
    assert outcome(text)[1] == [slip]


@pytest.mark.parametrize(
    "text",
    [
        "\\[ 2x + 1 = 7 \\]\n\\[ 3x = 12 \\]",
        "$x^2 = 9$, so when $x = 4$ there is no balance.",
        r"$\sin x = 0.5$, so $x = 30$.",
        "Modulo 7, $3x = 1$ gives $x = 5$.",
        "$0.83 n = 51$, so $n = 62$.",
        "$7n = 150$, so $n = 22$ buses are needed.",
        r"$(5 \pm 1) + (3 \pm 1) = 8 \pm 1.4$",
        r"$x^3 = 12x \implies 3x^2 = 12$",
    ],
)
def test_what_may_be_meant_is_no_slip(text):
    assert outcome(text)[1] == []


def test_a_value_that_is_only_given_is_not_counted_as_checked():
    assert outcome("$2x + 1 = 9$ has one root. Try $x = 1$.") == (0, [])
