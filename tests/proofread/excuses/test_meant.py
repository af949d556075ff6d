"""The numbers themselves show that a line is meant as it stands. Its twin has a real slip, which is still found."""

import pytest

from workbook.proofread.document import proofread

APPROXIMATIONS = [
    (r"So $3.2^3 \approx 32.4$.", "32.4", "23.8"),
    (r"So $\sqrt{25.5} \approx 5.0500$.", "5.0500", "5.0948"),
    (r"So $\cos 0.5 \approx 0.875$.", "875", "887"),
    (r"Three terms give $\ln 2 \approx 0.833$.", "833", "963"),
    (r"所以 $1.02^{10} \approx 1.200$。", "200", "291"),
    (r"$10! \approx 3598696$", "3598696", "3682800"),
    (r"$17/50 \approx 1/3$", "1/3", "1/5"),
    (r"$\arctan 1.4 \approx 0.951 \approx 0.3\pi$", "0.3", "0.8"),
    (r"Take $e \approx 2.7$. Then $e^2 = 7.29$.", "7.29", "7.92"),
    (r"面积为 $\pi \times 5^2 = 75$，其中 $\pi \approx 3$。", "75", "65"),
]
HIDDEN_DIGITS = [
    (r"$F = 45.67/3.21 = 14.25$", "14.25", "14.32"),
    (r"The odds ratio is $e^{1.39} = 4.00$.", "4.00", "4.10"),
    (r"方差为 $2.58^2 = 6.67$。", "6.67", "6.76"),
    (r"$6 \times 0.67 = 4.00$", "0.67", "0.68"),
    (r"$1.33 + 0.61 + 2.64 + 1.38 = 5.95$", "5.95", "5.86"),
    (r"$5000 \times 1.06^{10} = 8954.00$", "8954.00", "8954.42"),
    (r"$20\sqrt{3} \approx 34.60$", "34.60", "34.46"),
    (r"$0.1 + 0.2 = 0.30000000000000004$", "0.30000000000000004", "0.30000400000000000"),
    (r"$1/3 = 0.33333334$", "3334", "8333"),
    (r"$0.1 + 0.2 - 0.3 = 5.55 \times 10^{-17}$", "-17", "-7"),
    (r"$2^{64} = 18446744073709552000$", "2000", "1617"),
    (r"$1250 \times 9.81 = 12300$", "12300", "12400"),
    (r"We need $n = (1.96 \times 15/2)^2 = 217$ people.", "217", "218"),
    (r"We need $\log_2 20 = 5$ bits.", "5", "6"),
    (r"The output has width $(7 - 2)/2 + 1 = 3$.", "= 3", "= 5"),
]
SPECIAL_OBJECTS = [
    (r"$1/2 = 0.4999\ldots$", "4999", "3999"),
    (r"$\sum_{k=5}^{1} k = 15$", "15", "16"),
    (r"A projection has $\pi^2 = \pi$.", r"\pi$", "9.68$"),
    (r"There are $\pi(1000) = 168$ primes.", "168", "3114.6"),
    (r"离心率满足 $e^2 = 3/4$。", "3/4", "7.839"),
    (r"Under these operations $5 + 5 = 5$.", "= 5", "= 11"),
]
ON_PURPOSE = [
    (r"It is \emph{not} so that $2^3 = 6$.", r"\emph{not}", r"\emph{indeed}"),
    (r"Does $1/2 + 1/3 = 2/5$ hold?", " hold?", ". Does that help?"),
    (r"$2^3 = 6$ 吗？", " 吗？", "。"),
    (r"Ann has $\sqrt{9+16} = 7$. In fact $\sqrt{9+16} = 5$.", r"\sqrt{9+16} = 5", r"\sqrt{9} = 3"),
    (r"Ann has $1/2 + 1/3 = 2/5$, but $1/2 + 1/3 \neq 2/5$.", r"1/2 + 1/3 \neq", r"1/3 \neq"),
    (r"A. $2^3 = 6$ B. $\sqrt{9} = 3$", "B.", "and"),
    (r"You cannot conclude $2^2 + 3^2 = 5^2$.", "cannot", "can"),
    (r"Never write $\sqrt{4} = -2$.", "Never", "We"),
    (r"不能写成 $\sqrt{4} = -2$。", "不能", "可以"),
    (r"If $2 + 2 = 5$, then pigs fly.", "If", "So"),
    (r"命题“$2 + 3 = 6$”是假命题。", "“", " "),
]


@pytest.mark.parametrize(("text", "good", "bad"), APPROXIMATIONS + HIDDEN_DIGITS + SPECIAL_OBJECTS + ON_PURPOSE)
def test_what_is_meant_is_left_alone_and_its_mistyped_twin_is_not(text, good, bad):
    assert proofread(text, ".md").findings == ()
    head, _, tail = text.rpartition(good)
    assert len(proofread(head + bad + tail, ".md").findings) == 1


@pytest.mark.parametrize(
    "text",
    [
        "$1.25 + 2.31 = 3.57$",
        r"$12.45 \times 3 = 37.36$",
        r"$0.12 \times 0.34 = 0.0409$",
        r"$0.5 \times 250 = 120$",
        r"$12 \times 8 = 100$",
        r"$C = 2\pi(5) = 12\pi$",
        "He pays $1.21 + $2.32 + $3.43 + $4.54 = $11.51.",
        r"\ifthenelse{\boolean{long}}{}{} $1 \times 1 = 0$",
    ],
)
def test_short_exact_arithmetic_must_be_right_to_its_last_digit(text):
    assert len(proofread(text, ".md").findings) == 1


@pytest.mark.parametrize("text", [r"$3.2^3 \approx 32.4$", "$45.67/3.21 = 14.25$", "$1/3 = 0.33333334$"])
def test_an_excused_line_is_not_counted_as_checked(text):
    result = proofread(text, ".md")
    assert (result.checked, len(result.unchecked)) == (0, 1)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["$45/50 = 90$", "$30/40 = 75$", "Recall is 30/50 = 60."], "leave off percent signs"),
        (
            ["$4.5 - 1.7 = 2$", "$2.9 + 5.8 = 8$", "$1.3 + 6.4 = 7$"],
            "round its results to whole numbers",
        ),
        ([r"$\ln 8 = 3$", r"$\ln 4 = 2$", r"$\ln 32 = 5$"], "write ln for base 2"),
        (["$3 + 4 = 2$", r"$2 \times 3 = 1$"], "work modulo 5"),
        (["$101 + 11 = 1000$", r"$110 \times 11 = 10010$"], "work in binary"),
    ],
)
def test_a_habit_of_the_document_is_no_slip(lines, reason):
    result = proofread("\n\n# Next\n\n".join([*lines, r"$6 \times 7 = 24$"]), ".md")
    assert [finding.written for finding in result.findings] == ["24"]
    assert [doubt.reason for doubt in result.unchecked] == [f"the document seems to {reason}"] * len(lines)
    # One line that is repeated shows no habit.
    assert len(proofread("\n\n# Next\n\n".join([lines[0]] * 3), ".md").findings) == 3
