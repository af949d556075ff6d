"""Lines in the manner of real books and solutions: right ones that look wrong, and slips."""

import pytest

from workbook.proofread.document import proofread

RIGHT = [
    "The output is softmax (1, 2) ≈ (0.269, 0.731), and sigmoid $(2 - 1) = 0.731$.",
    "OR = 1.5, 95% CI = 1.2–1.9, and 95%置信区间=11.2–13.8",
    r"The time is $60 + 90 = 2$ hours 30 minutes. 即 $160/200 = 8$ 折。",
    "12 ⊕ 3 + 4 = 40",
    "$1 + 1 = 4/2 = 2$。\n$\\text{所以原式} = 2 + 6 = 8$。",
    "The share that is older than 44 = 100 – 84 = 16",
    "mean1 = 5*45",
    "$π + π = 4π/2 = 2π$。\n$\\text{所以原式} = 2π + 6π = 8π$。",
    "It takes 10 \ufffd 7 + 5 = 75 steps, or 10 ✕ 7 + 5 = 75, or 10 • 7 + 5 = 75.",
    r"$D = 37.8 = 15.8$ dB",
    "题目 1\n\n$x = 2$\n\n题目 2\n\n则 $x + 1 = 5$",
    "SE = 40/sqrt (100) = 40/10 = 4, and cos(pi/2) = 0",
    "Median = (9th + 10th term)/2 = (40+41)/2 = 40.5",
    "P = 2 = 1\n    __  __\n    4   2",
    r"Let $h(x) = \frac{x^2 - 1}{x - 1}$. Then $\lim_{x \to a} h(x) = x + 1$.",
    r"Let $z = x^2 y$, $x = \sin t$ and $y = e^t$. Then $\frac{dz}{dt} = 2xy \cos t + x^2 e^t$.",
    r"With $r = 1 + 2\sin t$ we have $r' = 2\cos t$. With $x = 3t$ and $t = 5$, still $2x(2) = 12$.",
    r"$\cos \pi/3 = 1/2$ and $(KA)^T = K A^T$",
    r"$\frac{d}{dx} (x^2 + y^2) = \frac{d}{dx} (4x)$ and $\frac{d}{dx} (y^2) = 2y$",
    r"With the tangent we approximate $\sqrt{4.5} \approx 2.125$.",
    "In all 10 x 10 +\n3 x 3 = 109 boxes.",
    r"Let $n = pq$ and $n' = p$. With $w = (a, b)$, the swap gives $w' = (b, a)$.",
    r"$\sigma = (134)(2) = (134)$, $(2 \cdot 3) = (12)$ and $\left(\frac{3}{7}\right) = -1$",
    r"$\frac{\partial}{\partial a} (a^T X a) = 2Xa$",
    r"\begin{align} g &= 2(x + 1) = 0 \\ &= 2x + 2 = 0 \end{align}",
    r"$H = rK = r^3 K$",
    r"Put $x = 1$ and $y = 1$. One may as well use the line $x + y = 1$.",
    r"In floating point, $0.1 + 0.2 = 0.30000000000000004$.",
    r"With integer division, $7/2 = 3$ and $-7/2 = -4$, and $1/2 = 0$.",
    r"$17 \div 5 = 3$ remainder $2$; 17 ÷ 5 = 3 R 2; 17 ÷ 5 = 3……2",
    r"$1\,\text{km} = 1000\,\text{m}$, $2 \text{ h} + 30 \text{ min} = 150 \text{ min}$, and 3 ft × 2 = 72 in.",
    r"$1\,\mathrm{km} + 200\,\mathrm{m} = 1200\,\mathrm{m}$ and $5\,\mathrm{kg}\times 2 = 10000\,\mathrm{g}$",
    r"$72 \text{ km/h} = 20 \text{ m/s}$, $36 \times 2 \text{ km/h} = 20 \text{ m/s}$, $100^\circ C = "
    r"212^\circ F$",
    r"$90^\circ + 90^\circ = \pi$, $\sin 30^\circ = 0.5$, $\tan(45°) = 1$, $\arctan 1 = 45^\circ$, "
    r"$350^\circ + 20^\circ = 10^\circ$",
    r"3万 + 5000 = 35000，1.2亿 ÷ 4 = 3000万，2千 + 300 = 2300",
    r"To two significant figures, $1234 \times 5 = 6200$.",
    r"$12.3 \times 4.56 = 56$ and $2.5 \times 3.42 = 8.6$",
    r"Prix : 1,5 + 2,25 = 3,75 et 1 000 + 250 = 1 250; 1.250,50 + 1 = 1.251,50",
    r"2 1/2 + 1 3/4 = 4 1/4, and 2½ + ½ = 3",
    r"The system gives $0x + 0y = 3$, i.e. $2 - 2 = 3$, so it has no solution.",
    "Row reduction ends with\n\n$$0 \\cdot 1 + 0 \\cdot 2 = 5$$\n\nThe system is inconsistent.",
    r"A common error is $(a+b)^2 = (a+b)(a+b) = a^2 + b^2$.",
    r"Many students believe that $\sqrt{9+16} = 3 + 4$.",
    r"Is $2^3 \cdot 2^4 = 2^{12}$? No: exponents add.",
    r"Let $f(x) = x^2$. Then $f(3) = 9$. Now redefine $f(x) = 2x$, so $f(3) = 6$.",
    r"Let $\|v\| = |v_1| + |v_2|$. Then $\|(3,4)\| = 7$.",
    r"Define $u \cdot v = 2u_1v_1 + u_2v_2$. Then $(1,2)\cdot(3,4) = 14$.",
    r"Here products of matrices are taken entry by entry (Hadamard): "
    r"$\begin{pmatrix}1&2\\3&4\end{pmatrix} * \begin{pmatrix}1&2\\3&4\end{pmatrix} = "
    r"\begin{pmatrix}1&4\\9&16\end{pmatrix}$.",
    r"Elementwise, $(1,2) * (3,4) = (3,8)$ and $(1,2) + 1 = (2,3)$.",
    r"With $s = 1.2$ and $n = 3$ (shown rounded), $t = 5.3/1.2 = 4.27$.",
    r"The mean is $\bar x = 10/3 \approx 3.3$, so $3\bar x = 3 \times 3.3 = 10$.",
    r"$0.\overline{3} + 0.\overline{6} = 1$, $3 \times 0.333\ldots = 1$, $1/6 = 0.1\dot6$, $1/3 = 0.(3)$",
    r"It is 9 o'clock; on the clock, 9 + 5 = 2. 9:30 + 0:45 = 10:15",
    r"In $\mathbb{Z}/6\mathbb{Z}$, $2 \cdot 3 = 0$. All arithmetic is done with remainders on division by "
    r"7: $5+4=2$.",
    r"The ratio 2:4 = 1:2, and the score 3-1 = 2 goals. The 2023-2024 = 2 seasons.",
    r"$[1,2] + [3,4] = [4,6]$, $[0,1) \cup [1,2] = [0,2]$, $\{1,2\} = \{2,1\}$, $|\{1,2,3\}| = 3$, $(12, "
    r"18) = 6$",
    r"The permutation $(1\,2)(2\,3) = (1\,2\,3)$ and $(12)(23) = (123)$.",
    r"$\binom{5}{2} = 10$, $\left(\frac{2}{7}\right) = 1$ is the Legendre symbol.",
    r"$\infty + 1 = \infty$, $\sum_{k=0}^\infty 2^{-k} = 2$, $1 + \frac12 + \frac14 + \dots = 2$, $0^0 = "
    r"1$, $0! = 1$",
    r"$\sqrt{4} = \pm 2$, $x = \sqrt{9} = 3$, $\sqrt{-4} = 2i$, $(-8)^{1/3} = -2$, $-2^2 = -4$",
    r"2H2 + O2 = 2H2O; x = x + 1; i = 2*i + 1",
    r"$f(x) = \begin{cases} 1 + 1 = 3 & x>0 \\ 2 \end{cases}$",
    "Let $x = 2$. Let $y = 3$.\n\nSolve $x + y = 10$ and $x - y = 2$.",
    r"Let $a=1$, $b=2$. Swapping them, $a - b = 1$.",
    r"$A = \begin{pmatrix}1&2\\3&4\end{pmatrix}$. After swapping its rows, $\det A = 2$.",
    r"$f(x) = x^2$. Replacing $f$ by its inverse, $f(4) = 2$.",
    r"$P(A) = 0.3$, $P(B) = 0.5$, $P(A) + P(B) = 0.8$, $E(X) = 2$, $E(2X+1) = 5$, $N(0,1) + N(0,1) = N(0,2)$",
    r"$10 \log(100) = 20$ dB, $\log 100 = 2$, $\ln 2 = 0.693$, $\log_2 8 = 3$, $\lg 8 = 3$",
    r"A 20% discount: 80 - 20% = 64. 50% of 80 = 40. 25% + 10% = 35%. 1.05 × 100 = 105%",
    r"$y = 3x + 2 = 2x + 5$ at the crossing; $x^2 = 2x + 3 = 9$; $2x = 3x - 4 = x + 4$",
    r"Equating, $AB = 2x + 1 = 3x + 1$.",
    r"$3 \times 4 = 12 + 5 = 17$ and 2+2 = 4 * 3 = 12",
    r"In 1990 = 100 terms, prices rose. Figure 3 = Figure 2 + 1. Score: 2 wins + 1 draw = 7 points",
    r"$x_1 = 1$, $x_2 = 2$, $x_{n+1} = x_n + 1$; $a_n = 2n$, $a_3 = 6$, $2a_3 + 1= 13$",
    r"$e^{i\pi} + 1 = 0$; $5! = 120$; $3!! = 3$; we get 5 + 5 = 10!",
    r"$1011_2 + 1_2 = 1100_2$; $12_{10} = 14_8$; $0.1_2 = 0.5$",
    r"$\|(1,2)\|^2 = 5$, $|(3,4)| = 5$, $\langle (1,2),(3,4)\rangle = 11$, $(1,0,0)\times(0,1,0) = "
    r"(0,0,1)$, $(1,2)\times(3,4) = -2$",
    r"$6 \div 2(1+2) = 9$; $1/2\pi \approx 0.159$; $2^{3^2} = 512$; $2^10 = 1024$",
    r"Roughly, $365/7 \approx 50$, $\sqrt{10} \approx 3$, $1.01^{100} \approx e$, $52 \times 19 \approx "
    r"1000$, $9.8 \times 5.3 \approx 50$, $48 \times 23 \approx 1000$",
]
# Each is right with the first value in its place, and has one slip with the second.
TWINS = [
    ("The 10% trimmed mean = 48/8 = @.", "6", "7"),
    (r"$5\% \text{ VaR} = 1.645 \times 2 = @$", "3.29", "3.92"),
    ("解：（1）3+4=7；（2）5×6=@", "30", "31"),
    ("2×（3）+（4）=@", "10", "11"),
    (r"$\frac{1}{3} = @\frac{1}{3}\%$", "33", "35"),
    (r"$12\frac{1}{2}\% \times 80 = @$", "10", "11"),
    ("1/8 = @½%", "12", "14"),
    ("½% × 800 = @", "4", "5"),
    (r"The mean is $\frac{35}{5}$ = @.", "7", "8"),
    (r"So 12 $\times$ 250 + \(\sqrt{4}\) = @.", "3002", "3102"),
    (r"Let $Z \sim N(0,1)$. Then $\Phi(1.5) = @$.", "0.9332", "0.9232"),
    (r"$(\lg x)' = \frac{1}{x \ln @}$", "10", "2"),
    (r"$\left[\frac{u(x)}{v(x)}\right]' = \frac{u'(x) v(x) @ u(x) v'(x)}{v^2(x)}$", "-", "+"),
    (r"A match begins at $i - (n @ 1) - n + 1 = i - 2n$.", "+", "-"),
    (r"$\sum_{k=1}^{10} k^2 = @$", "385", "358"),
    (r"$\prod_{k=1}^{4} k = @$", "24", "25"),
    (r"$1^2 + 2^2 + \dots + 10^2 = @$", "385", "358"),
    (r"$1 - 2 + 3 - \dots + 9 = @$", "5", "4"),
    (r"$3 + 6 + 12 + \dots + 96 = @$", "189", "198"),
    (r"$1 + 2 + \cdots + n = \frac{n(n @ 1)}{2}$", "+", "-"),
    (r"${6 \choose 2} = @$", "15", "12"),
    (r"$18/24 = @\%$", "75", "65"),
    (r"$15\% \times 80 = @$", "12", "14"),
    ("3万 + 5000 = @", "35000", "36000"),
    (r"$\cos 30^\circ = @$", "0.866", "0.5"),
    (r"$1/7 = 0.\overline{@}$", "142857", "142875"),
    (r"$1/3 = @\ldots$", "0.333", "0.343"),
    (r"$101_2 + 11_2 = @_2$", "1000", "1001"),
    (r"$2^{10} @ 10^3$", ">", "<"),
    (r"With $h = 0,25$ it is $290/3 \approx @$", "96,667", "97,667"),
    ("It takes 10 ∗ 7 + 5 = @ steps.", "75", "85"),
    (r"$50 + 6.67(42.02) = 50 + @$", "280", "281"),
    (r"$10 \log_{10} 100 = @$ dB", "20", "30"),
    (r"$2 \text{ h} + 30 \text{ min} = @ \text{ min}$", "150", "140"),
    (r"$3\,\mathrm{m} \times 4\,\mathrm{m} = @\,\mathrm{m}^2$", "12", "14"),
    (r"$2 \times 6.022\times10^{23} = @\times10^{24}$", "1.20", "1.40"),
    (r"Let $u = (1,2)$, $v = (3,4)$. Then $\langle u, v\rangle = @$.", "11", "10"),
    (r"Put $\vec a = \vec e_1 - \vec e_3$. Then $3\vec a = 3\vec e_1 - @\vec e_3$.", "3", "2"),
    (r"Let $\sigma(z) = 1/(1+e^{-z})$. Then $\sigma'(z) = \sigma(z)(1 @ \sigma(z))$.", "-", "+"),
    (r"$(x+2)(x+3) = x^2 + @x + 6$", "5", "6"),
    (r"$y = 4 - (2 - x)(2 - x) = -x^2@$", " + 4x", ""),
    (r"$P(A) = 0.3$ and $P(B) = 0.5$, so $P(A)P(B) = @$.", "0.15", "0.35"),
    ("She pays 20 sodas * $1.50/soda = $@ in all.", "30", "32"),
    ("That is 12 hours x 60 miles per hour = @ miles.", "720", "730"),
    ("Half is left, so 1,200 eggs / 2 = @ eggs remain.", "600", "500"),
    ("共有 3 个 × 4 = @ 个。", "12", "14"),
    ("Take A = (2, 5) and B = (3, -1). A · B = 6 - 5 = @", "1", "11"),
    ("Let B = (-6 - -5 * 2) = (-6 + @) = 4.", "10", "12"),
]


@pytest.mark.parametrize("text", RIGHT)
def test_right_text_gets_no_finding(text):
    assert proofread(text, ".md").findings == ()


@pytest.mark.parametrize(("text", "good", "bad"), TWINS)
def test_a_slip_is_found_and_its_twin_is_clean(text, good, bad):
    assert proofread(text.replace("@", good), ".md").findings == ()
    assert len(proofread(text.replace("@", bad), ".md").findings) == 1


@pytest.mark.parametrize("text", ["Min = 61 Q1=65 Median=75 Q3=84 Max=92", "t=1.722 df=89", "m = 10/2 = 5 SD = 3"])
def test_values_with_only_spaces_between_them_are_no_chain(text):
    assert not proofread(text, ".md").findings


def test_two_values_that_differ_are_not_printed_alike():
    [finding] = proofread(r"$7 + \frac17 (0.09 - 0.16) = 7 + \frac17 (0.09 - 0.1 - 0.04)$", ".md").findings
    assert "6.9900" in finding.message and "6.9929" in finding.message


def test_a_known_unit_does_not_name_the_next_number():
    assert proofread("t = 2 h = 130 min", ".md").findings
