"""Probabilities, distributions and the functions of machine learning. Values are from printed tables, or by hand."""

import pytest

from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.parser import parse
from workbook.proofread.document import proofread

NORMAL = "For the standard normal distribution, "
GIVEN = r"Here $P(A \cap B) = 0.12$ and $P(B) = 0.4$. So "
SLIPS = [
    (GIVEN + r"$P(A \mid B) = P(A \cap B)/P(B) = @$.", "0.30", "0.48"),
    (GIVEN + r"$\Pr[A | B] = \frac{\mathbb{P}(BA)}{P\{B\}} = @$.", "0.30", "0.48"),
    (GIVEN + r"$P(A \cap B) + P(B^c) = @$.", "0.72", "0.52"),
    (r"$P(\text{rain} \mid \text{cloud}) = 0.6$, so $1 - P(\text{rain}|\text{cloud}) = @$.", "0.40", "0.30"),
    (r"$E[X] = 2$ and $E(X^2) = 7$, so $\text{Var}(X) = E[X^2] - (E[X])^2 = @$.", "3", "5"),
    (r"$TP = 30$ and $FP = 10$, so $\frac{TP}{TP+FP} = @$.", "0.75", "0.85"),
    (r"$SS_{res} = 2$ and $SS_{tot} = 8$, so $R^2 = 1 - SS_{res}/SS_{tot} = @$.", "0.75", "0.85"),
    (r"$\text{Precision} = 0.5$ and $\text{Recall} = 0.7$, so $\text{Precision} + \text{Recall} = @$.", "1.2", "1.3"),
    (r"$\text{Ent}(D) = 0.998$ and $H(D|A) = 0.617$, so $g = \text{Ent}(D) - H(D|A) = @$.", "0.381", "0.318"),
    (NORMAL + r"$\Phi(1.5) = @$.", "0.9332", "0.9032"),
    (NORMAL + r"$P(Z > 1.25) = @$.", "0.1056", "0.1506"),
    (NORMAL + r"$P(-1 < Z < 2) = @$.", "0.8186", "0.8816"),
    (NORMAL + r"$\Phi^{-1}(0.975) = @$.", "1.96", "1.69"),
    (r"The sigmoid gives $\sigma(0.5 + 0.7) = @$.", "0.7685", "0.6785"),
    (r"$\text{ReLU}(-2) + \mathrm{ReLU}(3) = @$", "3", "1"),
    (r"$\text{softmax}(1, 2, 3) = @$", "(0.090, 0.245, 0.665)", "(0.090, 0.425, 0.665)"),
    (r"$\text{logit}(0.8) = @$", "1.386", "1.836"),
    (r"$\operatorname{erf}(1) = @$", "0.8427", "0.8247"),
    (r"The entropy is $H(9/14, 5/14) = @$.", "0.940", "0.904"),
    (r"The number of ways is $C_5^2 C_4^1 = @$.", "40", "60"),
    (r"${}_5C_2 = @$", "10", "20"),
    (r"Let $X \sim \text{Bin}(10, 0.3)$. Then $P(X \le 2) = @$.", "0.3828", "0.3282"),
    (r"Let $X \sim \text{Poisson}(2)$. Then $P(X = 3) = @$.", "0.1804", "0.1408"),
    (r"Let $X \sim B(10, 0.3)$. Then $D(X) = @$.", "2.1", "2.7"),
    (r"The data are 3, 5, 6, 8 and 9, so $\bar x = @$.", "6.2", "6.4"),
    (NORMAL + r"$z_{0.025} = @$.", "1.96", "1.69"),
]
CONFIRMED = [
    r"$P(A|B) = \frac{P(B|A)P(A)}{P(B|A)P(A) + P(B|\bar A)P(\bar{A})}$",
    r"$P(A \cup B) = P(A) + P(B) - P(AB)$",
    r"$P(X \ge 3) = 1 - P(X < 3)$",
    r"$p(x, y) = p(y \mid x) p(x)$",
    r"$Var(aX + b) = a^2 Var(X)$",
    r"$\mathbb{E}[(X - \mathbb{E}[X])^2] = \mathbb{E}[X^2] - \mathbb{E}[X]^2$",
    r"$D(X + Y) = D(X) + D(Y) + 2\,\mathrm{Cov}(X, Y)$",
    r"$P(A) = 0.3$ and $P(A^c) = 0.7$",
    r"$\Phi(4/3) = 0.9082$",
    r"$\Phi(1.5) = 0.4332$",
    r"$X \sim U(1, 6)$, so $Var(X) = 35/12$",
    r"$\Gamma(1/2) = \sqrt{\pi}$",
    r"$1 - \sigma(t) = \sigma(-t)$",
    r"$A_5^2 = 20$",
    r"$\text{ReLU}([1, -2]) = [1, 0]$",
    r"$P(A) = 30\%$ and $P(B) = 50\%$, so $P(A)P(B) = 15\%$.",
    r"$X \sim N(10, 4)$, so $P(X < 14) = 0.8413$",
    r"The data are 2, 4, 4, 4, 5, 5, 7, 9, so $\sigma = 2$.",
    r"The data are 2, 4, 4, 4, 5, 5, 7, 9, so $s^2 = 4.571$.",
]
LEFT_ALONE = [
    r"$P(A \cap B) = P(A) P(B)$",
    r"$P(A|B) = P(B|A)$",
    r"$P(X < 3) = P(X \le 3)$",
    r"$P(HH) = P(H)$",
    r"$E[xy] = E[x] E[y]$",
    r"$Var(X + Y) = Var(X) + Var(Y)$",
    r"$\sum_{k=1}^3 P(X = k) = 3 P(X = k)$",
    r"$\frac{d}{d\theta} P(x | \theta) = 0$",
    GIVEN + r"$P(A) = 0.5$. Independence would need $P(A)P(B) = P(A \cap B)$.",
    "$P(A) = 0.3$.\nIn a second game $P(A) = 0.5$.\nIn the first, $2P(A) = 0.6$.",
    r"Of two normal random variables, $Z = X + Y$ has $P(Z > 1) = 0.2398$.",
    r"$X \sim B(2, 3)$ has $E(X) = 0.4$.",
    r"The data are 3, 5, 6, 8, ..., so $\bar x = 7.5$.",
    NORMAL + r"$\Phi(1) = 5/6$.",
    NORMAL + r"$P(X > 70) = P(Z > 1.7) = 0.0478$.",
    r"$\text{softmax}(1, 10) = (0, 1)$",
    r"The permutation has $\sigma(1) = 3$.",
    r"The flux is $\Phi(2) = 0.35$.",
    r"The constant has $C_1^2 = 4$.",
    NORMAL + r"$P(-2 < Z < 2) = 0.950$.",
    NORMAL + r"$\Phi(1.33) = 0.9088$.",
    r"Let $X \sim B(100, 0.5)$. By the normal approximation, $P(X \le 55) = 0.8413$.",
]


@pytest.mark.parametrize(("text", "right", "wrong"), SLIPS)
def test_a_slip_is_found_and_its_cure_is_confirmed(text, right, wrong):
    clean = proofread(text.replace("@", right), ".md")
    assert not clean.findings
    assert not [doubt for doubt in clean.unchecked if doubt.text.endswith(right)]
    (finding,) = proofread(text.replace("@", wrong), ".md").findings
    assert finding.written == wrong
    assert right.startswith(finding.expected)


@pytest.mark.parametrize("text", CONFIRMED)
def test_a_true_claim_is_confirmed(text):
    result = proofread(text, ".md")
    assert (result.checked, result.findings) == (1, ())


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_what_depends_on_the_scenario_is_neither_confirmed_nor_faulted(text):
    result = proofread(text, ".md")
    assert (result.checked, result.findings) == (0, ())


def test_the_shared_parser_reads_no_probability():
    with pytest.raises(ParseError):
        parse(r"P(A \mid B)")
