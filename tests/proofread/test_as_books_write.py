"""Ways of writing that published books have. Each true line is paired with a false one that must still be found."""

import pytest

from workbook import check

FILLER = "The next part of the chapter turns to another matter, and says nothing about these. " * 9
CASES = [
    (
        r"\begin{align*}\frac{2}{c^2}\cdot\frac{c^3}{8}&=\frac{2c}{8}=\frac{c}{4}\displaybreak[0]\end{align*}",
        "{4}",
        "{5}",
    ),
    (r"\begin{alignat*}{3}&\text{first}&&=0.2+0.1=0.3\\&\text{second}&&=0.6\end{alignat*}", "0.3", "0.4"),
    (r"\begin{alignat*}{3}&2\cdot3&&+\quad&&4\cdot5\\&=26\end{alignat*}", "26", "27"),
    ("\\begin{align*}&=5\\cdot2+3\\\\&\\quad{}-4\\cdot1=9\\end{align*}", "=9", "=8"),
    (r"$\int\underbrace{\ln t}_u\underbrace{t\,dt}_{dv}=\frac{t^2\ln t}{2}-\frac{t^2}{4}+C$", "{4}", "{3}"),
    (r"$\frac{(-1)^22!}{4}=0.5$", "0.5", "0.7"),
    (r"$\sqrt{\frac{1}{7}}=\frac{1}{2.65}$", "2.65", "2.85"),
    (r"$2^2=1+3$, and the middle is at n/2 + $1 = 10/2 + 1$.", "1+3", "1+4"),
    ("So the mean = 70 and SD = 12/4 = 3.", "= 3", "= 5"),
    (r"$(110)_2 = 1.10 \times 2^2 = 6$", "= 6", "= 7"),
    (r"$(2\times10^{-19}\text{ C})(3.1\text{ V})=3.9\text{ eV}$, and $2\text{ m}\times3.1=6.2\text{ m}$", "6.2", "6.4"),
    (r"The order is $2<3<1$, and $2^3<3^2$.", "3^2", "2^2"),
    (r"$(E+A)^T=E+A^T$ and $(AB)^T=B^TA^T$", "B^TA^T", "A^TB^T"),
    (r"As $A^2=O$, $(I+A)^{-1}=I-A$. Also $(AB)^{-1}=B^{-1}A^{-1}$.", "B^{-1}A^{-1}", "A^{-1}B^{-1}"),
    (f"Let $f(x)=x^2$. Then $f(3)=9$.\n\n{FILLER}\n\nA particle has $f(1)=10$.", "=9", "=6"),
    ("\\choice{$2^3=6$}\n\\choice[correct]{$2^3=8$}", "=8", "=9"),
    (r"$1+\frac13\pm\frac1{3600}=1.333\pm0.001$ and $5\pm2\times1.23=5\pm2.46$", "2.46", "2.64"),
    (r"We had $x=y/(y-y\ln y)$. Now take $y=e^{2x}+xe^x$, so $y'=2e^{2x}+(x+1)e^x$.", "=2e", "=3e"),
    (r"$\frac{\sin \pi/4}{2}=\sqrt{2}/4$", "}/4$", "}/8$"),
    (r"As $p(x)\approx\sqrt{x}$, we have $p(3)=1.73212$ and $2^2=4$.", "=4", "=5"),
    (r"\begin{align*}a&=f(4)&b&=f(5)\\&\approx(3.6,2.2)&&\approx(0.3,4.2)\\c&=2+3=5\end{align*}", "=5", "=6"),
    (r"Take $a=x^{-1}$, so $F(x)=x^{-1}-a$ and $F'(x)=-x^{-2}$.", "{-2}", "{-3}"),
    (r"$\frac{1}{3}\left< -9,6\right>=\left< -3,2\right>$", "-3,2", "-3,3"),
    (r"$\int_0^1\int_0^\pi r^2\sin t\ r\,dt\,dr=\int_0^1\int_0^\pi r^3\sin t\,dt\,dr=\frac12$", "frac12", "frac13"),
    (r"\begin{align*}\sin(\arcsin x)&=x&-1\leq x\leq1\\2+3&=5\end{align*}", "=5", "=6"),
    (r"Let $f(x)=x^2-2x$. Then $f(3)=3$, and at the least value $f'(x)=0=2x-2$.", "=3", "=4"),
    (r"$\operatorname{im}T^N=\operatorname{im}T^{N+1}=\operatorname{im}T^{N+2}$, and $2^3=8$", "=8", "=6"),
    ("Then f'(2) = 3(4) − 4 = 8.", "= 8", "= 9"),
    (r"An ellipse has $e<1$, and $e^2>7$.", ">7", ">8"),
    (r"So $d=12=0$, which cannot be. " + FILLER + r"Also $3\cdot4=12$.", "4=12", "4=13"),
    (r"It acts by $g(x)=gxg^{-1}$. Also $(a+b)^2=a^2+2ab+b^2$.", "2ab", "3ab"),
    (r"Let $g(x)=x+1$ if $x<4$; $g(4)=4$ and $g(2)=3$.", "=3", "=6"),
    (r"$\left.3x^2\right|_0^2=12$", "12", "14"),
    (r"$\lfloor n/1\rfloor=n$ for whole $n$, and $\lfloor 7/2\rfloor=3$", "=3", "=4"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), CASES)
def test_the_true_line_passes_and_its_twin_does_not(text, right, wrong):
    assert not check(text=text, suffix=".tex").findings
    assert len(check(text=text.replace(right, wrong), suffix=".tex").findings) == 1


def test_a_chain_that_comes_back_to_its_value_has_one_slip():
    assert len(check(text=r"$3(4+5)=3\cdot4+3\cdot6=12+18=27$").findings) == 1


def test_a_bound_that_is_nearly_right_is_rounded_outwards():
    (finding,) = check(text=r"$\frac{16}{3000}\le0.00533$").findings
    assert (finding.written, finding.expected) == ("0.00533", "0.00534")


def test_stages_joined_by_equals_are_a_slip():
    stages = r"$\begin{pmatrix}1&2\\2&4\end{pmatrix}SIGN\begin{pmatrix}1&2\\0&0\end{pmatrix}$"
    equals, arrow = stages.replace("SIGN", "="), stages.replace("SIGN", r"\to")
    assert [finding.line for finding in check(text=f"{arrow}\n\n{equals}").findings] == [3]


def test_a_finding_says_where_its_names_were_set():
    (finding,) = check(text="Let $f(x) = x^3$.\n\nThen $f'(x) = 3x^3$.").findings
    assert finding.message.endswith("(with f from line 1)")
