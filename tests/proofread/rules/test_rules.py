"""Each case is right as it stands, and has exactly one finding once `good` is changed to `bad`."""

import pytest

from workbook.proofread.document import proofread

A = r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"
CASES = [
    # text, good, bad, rule, expected
    (r"$0.9333 - 0.1 \times (-4.9779) = 1.4311$", "1.4311", "1.3411", "wrong-result", "1.4311"),
    (r"$0.2 − 0.4 * (2×0.2) = 0.04$", "0.04", "0.4", "wrong-result", "0.04"),
    (r"\(\sqrt{14/3} \approx 2.16\)", "2.16", "2.61", "wrong-result", "2.16"),
    (r"\[ 12 = 3 \times 4 \]", "12", "13", "wrong-result", "12"),
    (r"$\frac12 + \frac13 = \frac56$", r"\frac56", r"\frac25", "wrong-result", "5/6"),
    (r"$2 + 3 \cdot 4 = 2 + 12 = 14$", "12", "13", "wrong-operand", "12"),
    (r"$(0.92 - 2) = -1.08$, so $0.92 - 0.1 (-1.08) = 1.028$", "(-1.08)", "(-3.24)", "wrong-operand", "-1.08"),
    (r"Take $a = 3$ and $b = 4$. Then $c = a^2 + b^2 = 25$.", "25", "26", "wrong-result", "25"),
    (r"取 $w = 0.5$，$\eta = 0.1$，则 $v = w - \eta = 0.5 - 0.1$", "= 0.5 -", "= 0.7 -", "wrong-operand", "0.5"),
    (r"取 $w = 0.5$，则 $2w + 1 = 2$。", "= 2", "= 3", "wrong-result", "2"),
    (r"$(1, 3) - 0.1 (2, 6) = (0.8,\ 2.4)$", "2.4", "2.6", "wrong-result", "2.4"),
    (rf"$A = {A}$ has $\det A = -2$.", "-2", "2", "wrong-result", "-2"),
    (rf"$A = {A}$ $$A^{{-1}} = [[-2, 1], [1.5, -0.5]]$$", "1.5", "2.5", "wrong-result", "1.5"),
    (rf"$A = {A}$ and $C = A A$, so $C = [[7, 10], [15, 22]]$", "22", "21", "wrong-result", "22"),
    (r"$x^T = (3, -4), \|x\|_1 = 7, \|x\|_2 = 5$", "= 7", "= -1", "wrong-result", "7"),
    (r"$(x^3)^\prime = 3x^2$", "3x^2", "3x^3", "wrong-derivative", "3*x^2"),
    (r"$\frac{d}{dt} \cos t = -\sin t$", "-", "", "wrong-derivative", "-sin(t)"),
    (r"$\lim_{h \to 0} \frac{(x + h)^2 - x^2}{h} = 2x$", "2x", "3x", "wrong-algebra", "2*x"),
    (r"$\lim_{x \to 0} \frac{\sin 2x}{x} = 2$", "= 2", "= 1", "wrong-result", "2"),
    (r"$(5)' = 0$", "0", "5", "wrong-derivative", "0"),
    (r"$(uv)' = u'v + uv'$", "+", "-", "wrong-derivative", "u'*v + u*v'"),
    (r"Let $f(x) = x e^x$. Then $f''(x) = (x + 2) e^x$.", "2", "1", "wrong-derivative", "(x + 2)*e^x"),
    (r"Let $f(x) = x^3$. Then $f'(2) = 12$.", "12", "8", "wrong-result", "12"),
    (r"$J(\theta) = \theta_1^2 + \theta_2$, $\nabla J(\theta) = (2\theta_1, 1)$", "(2", "(3", "wrong-derivative", None),
    (
        r"$J(w) = \frac{1}{2m} \sum_{i=1}^m (w x_i - y_i)^2$, so "
        r"$\frac{\partial J}{\partial w} = \frac1m \sum_{i=1}^m (w x_i - y_i) x_i$",
        r"\frac1m",
        r"\frac2m",
        "wrong-derivative",
        None,
    ),
    (
        r"$J(w) = (Xw - y)^T (Xw - y)$, so $\nabla J(w) = 2X^T (Xw - y)$",
        "2X",
        "4X",
        "wrong-derivative",
        "2*X^T*(X*w - y)",
    ),
    (r"$(AB)^T = B^T A^T$", "B^T A^T", "A^T B^T", "wrong-identity", "B^T*A^T"),
    (r"$(AB)^{-1} = B^{-1} A^{-1}$", "= B^{-1} A^{-1}", "= A^{-1} B^{-1}", "wrong-identity", None),
    (r"$y = (x + 1)^2 = x^2 + 2x + 1$", "2x", "3x", "wrong-algebra", "x^2 + 2*x + 1"),
]


@pytest.mark.parametrize(("text", "good", "bad", "rule", "expected"), CASES)
def test_a_slip_is_found_and_its_right_twin_is_confirmed(text, good, bad, rule, expected):
    clean = proofread(text, ".md")
    assert clean.checked and not clean.findings
    head, _, tail = text.rpartition(good)
    [finding] = proofread(head + bad + tail, ".md").findings
    assert finding.rule == rule
    assert expected in (None, finding.expected)


@pytest.mark.parametrize(
    "text",
    [
        r"$-28/3 = -9.333$ and $2/3 = 0.666$ and $2/3 = 0.67$ and $2^{10} \approx 1000$",
        r"$(0.0667 \times 2 - 4) \times 2 = -7.7333$",
        r"$AB = BA$, and $X^T X \theta = X^T y$",
        r"$\theta = 1$, then $\theta = \theta - \alpha \times (2\theta)$ and $t = t + 1$",
        r"$J(w) = w^2$. At the minimum $\frac{dJ}{dw} = 0$, and somewhere $J'(w) = 6$.",
        r"$x = 5$. Now solve $2x + 1 = 9$.",
        r"$(x + 1)^2 = x^2 + 7$ and $x^2 - 5x + 6 = (x - 2)(x - 3) = 0$",
        r"$(C)' = 0$ and $\frac{d}{dx} (y^2) = 2y \frac{dy}{dx}$",
        "$a = 3$, $b = 4$\n\n# Another\n\nWith sides of five and two, $A = ab = 10$.",
        "$a = 3$, $b = 4$\n\nExample 2. With sides of five and two, $A = ab = 10$.",
        r"$a = 3$. When $a$ is seven, $A = a^2 = 49$.",
        r"Then $2 + 2 = 5$, a contradiction.",
        r"$3 \text{ ft} + 2 = 5$",
    ],
)
def test_a_true_line_is_never_called_false(text):
    assert proofread(text, ".md").findings == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("$1.2 + 0.2311 = 1.3411$", "swapped"),
        ("$2 - 5.5 = 3.5$", "sign looks lost"),
        ("$0.2 - 0.16 = 0.4$", "decimal point"),
        (r"$0 - 0.1 \times (-0.6667) = -0.6667$", "copied"),
        (r"$w = 0.2$. $w = 0.92$. $v = 2w + w = 2 \times 0.2 + 0.92$", "stale"),
    ],
)
def test_the_likely_cause_is_named(text, cause):
    [finding] = proofread(text.replace("$w = 0.92$", "\n$w = 0.92$"), ".md").findings
    assert cause in finding.cause


@pytest.mark.parametrize("later", ["8", "7"])
def test_one_slip_gives_one_finding_whichever_value_later_lines_use(later):
    text = f"$b = 1$, $a = 3 + 4 = 8$\n\n$c = a + b = {later} + 1 = {int(later) + 1}$"
    assert [(finding.line, finding.written) for finding in proofread(text, ".md").findings] == [(1, "8")]
