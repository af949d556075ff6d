"""Each text is right in its context. Its twin has a real slip in the same context, which is still found."""

import pytest

from workbook.proofread.document import proofread


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        (r"$8 \times 1,250 = 10,000$", "10,000", "11,000"),
        (r"$10,\!000 / 8 = 1{,}250$", "250", "350"),
        (r"$12\,500 + 7\,500 = 20\,000$", "20", "21"),
        (r"$0,5 + 1,25 = 1,75$", "75", "85"),
        (r"$2\frac{1}{2} + 1 = 3.5$", "3.5", "4.5"),
        (r"$4\frac{1}{2} = 2$", "= 2", "= 3"),
        (r"$\log 8 = 3$", "3", "4"),
        (r"$-\log(0.001) = 3$", "3", "2"),
        (r"$\sin 30 = 0.5$", "0.5", "0.6"),
        (r"$\cot^{-1}(-1) = 3\pi/4$", "3", "5"),
        (r"$\cot^{-1}(-1) = 135$", "135", "145"),
        (r"$\sec^{-1}(-2) = 4\pi/3$", "4", "5"),
        (r"$\sec^{-1}(-2) = 2\pi/3$", "= 2", "= 5"),
        (r"$\csc^{-1}(-2) = 7\pi/6$", "7", "5"),
        (r"For $x>3$, $\sqrt{x^2-6x+9}=\sqrt{(x-3)^2}=x-3$.", "-3", "+3"),
        (r"For $x<0$, $\frac{d}{dx}|x| = -1$.", "-1", "-2"),
        (r"Let $f(x)=|x-5|$. For $x>5$, $f'(x)=1$.", "=1", "=5"),
        (r"Let $f(x)=|x^2-4|$. Outside the interval $[-2,2]$, $f'(x)=2x$.", "2x", "3x"),
        (r"Since $x$ is negative, $\sqrt{4x^2} = 2\sqrt{x^2} = -2x$.", "-2", "-4"),
        (r"Let $L(w)=\max(0,1-ywx)$. Inside the margin, $\frac{dL}{dw} = -yx$.", "-yx", "yx"),
        (r"$\frac{d}{dx}\ln(x^2+1)^3=\frac{6x}{x^2+1}$", "6x", "3x"),
        (r"$\ln(1.05)^{10}=10\ln(1.05)=0.488$", "488", "498"),
        (r"The accuracy is $45/50=90$\%.", "90", "80"),
        (r"It has $4096\times4096\approx 16.8$ million parameters.", "16.8", "18.6"),
        (r"The angle is $\pi/4=45$ degrees.", "45", "60"),
        (r"The memory is $1024\times1024\times4 = 4$ MB.", "= 4", "= 8"),
        (r"The current is $I=5/1000=5\text{ mA}$.", "=5", "=6"),
        (r"The spread is $0.05-0.045=50$ basis points.", "=50", "=70"),
        (r"In the second quadrant, $\theta = \tan^{-1}(-1) = 135^\circ$.", "135", "145"),
        (r"Let $f(x)=x^3$. We look where $f'(x)=3x$.", "We look where", "Then"),
        (r"Let $f(x)=x^3$. It is least where $f'(x)=3x$.", " where", ", where"),
        (r"Try $y=e^{2x}$ in the equation $\frac{dy}{dx}=3y$.", " in the equation", ", so"),
        (r"Let $f(x)=x^2$. Find $f$ if $f'(x)=\cos x$ and $f(0)=1$.", r"Find $f$ if $f'(x)=\cos x$ and", "Then"),
        (r"Let $\eta=0.1$ and $g=4$. Halving the rate gives $\eta g=0.2$.", "Halving the rate gives", "Then"),
        (r"Newton's first step gives $\sqrt2\approx1.75$.", r"\sqrt2", "1 - (1^2 - 2)/2"),
        (r"Let $f(x)=x^3$. The forward difference gives $f'(1)\approx 3.31$.", "forward difference", "power rule"),
        ("Let $x=3$. Then $2x+1=7$.\n\n## B\n\nLet $x=5$.", "=7", "=8"),
        (r"Let $w=1$. Then $g=2w=2$, so the weight becomes 0.8. Next, $g=2w=1.6$.", "$g=2w=2$", "$g=2$"),
        (r"Let $f(w)=(w-3)^2$, $w_0=0$, $\eta=0.1$. Then $w_1=w_0-\eta f'(w_0)=0.6$.", "0.6", "0.9"),
        (r"Let $f(w)=(w-3)^2$ and $w_2=1.08$. Then $f(w_2)=3.6864$.", "3.68", "5.68"),
        (r"$SSE=2.4$ and $SST=6$, so $R^2=1-\frac{SSE}{SST}=0.6$.", "0.6", "0.4"),
        (r"$(Xw)^T = w^TX^T$", "w^TX^T", "X^Tw^T"),
        (r"$\nabla_w\|Xw-y\|^2=2X^TXw-2X^Ty=2X^T(Xw-y)$", "-y", "+y"),
        (r"$(y-Xw)^T(y-Xw)=y^Ty-2w^TX^Ty+w^TX^TXw$", "2", ""),
        (
            "Let $w=1$, $b=0$.\n"
            r"$\begin{bmatrix}w\\b\end{bmatrix}\leftarrow\begin{bmatrix}1.2\\0.1\end{bmatrix}$"
            "\n"
            r"Now $z=2w+b=2.5$.",
            "2.5",
            "2.7",
        ),
        (r"$49\pi = 153.86$", "153", "163"),
        (r"$\sqrt{213600} = 462$", "462", "463"),
        (r"$0.0035 \times 0.89 + 0.9965 \times 0.07 = 0.07288$", "88", "98"),
        (r"We work modulo seven. Then $5 + 4 = 2$.", "= 2", "= 3"),
        (r"在模 5 运算下，$3 \times 4 = 2$。", "= 2", "= 1"),
        (r"In $\mathbb{F}_7$, $1/3 = 5$.", "= 5", "= 4"),
        (r"In binary, $101 + 11 = 1000$.", "1000", "1001"),
        (r"八进制下 $7 + 1 = 10$。", "10", "11"),
        (r"In Boolean algebra $1 + 1 = 1$, and there are $2 + 2 = 4$ cases.", "4", "5"),
        (r"With the taxicab norm, $\|(3, 4)\| = 7$.", "7", "8"),
        (r"Define $a * b = a + 2b$. Then $3 * 4 = 11$, and $11 + 1 = 12$.", "12", "13"),
        (r"The shapes go $(3 \times 2)(2 \times 4) = (3 \times 4)$, with $3 \times 4 = 12$ entries.", "12", "14"),
        (r"Let $e = 3$. Then $y = e + 1 = 4$.", "4", "5"),
        (r"$\sqrt{14/3} = \sqrt{4.67} = 2.16$", "4.67", "4.76"),
        (r"$t = \frac{52-50}{5/\sqrt{10}} = \frac{2}{1.58} = 1.27$", "1.27", "1.72"),
        (r"$\frac{1}{1+e^{-0.8}} = \frac{1}{1+0.45} = 0.69$", "0.45", "0.54"),
        (r"$w = 0.5 - 0.1 \times \frac{-14}{3} = 0.5 + 0.47 = 0.97$", "0.47 = 0.97", "0.49 = 0.99"),
        (r"$\frac{e^2}{e^2+e^1+e^0} = \frac{7.39}{7.39+2.72+1} \approx 0.67$", "2.72", "2.27"),
        ("## Common mistakes\n\n- $1 + 1 = 2$.\n- $2 + 2 = 4$.\n- Taking $-3^2 = 9$.", "Common mistakes", "Sums"),
        ("### 易错点\n\n1. 先算 $1+1=2$。\n2. 再算 $2+2=4$。\n3. 写成 $(AB)^T=A^TB^T$。", "易错点", "练一练"),
        ("| Wrong | Right |\n|---|---|\n| $(AB)^T = A^TB^T$ | $(AB)^T = B^TA^T$ |", "Wrong", "Left"),
        (r"A pitfall is to compute $\sqrt{9+16} = 3+4$.", "pitfall", "way"),
        ("Risk = 5/1000 = 1 in 200.", "200", "300"),
        ("Odds = 0.2/0.8 = 1 to 4.", "to 4", "to 5"),
        ("The rate is 30/60000 = 50 per 100,000.", "50", "70"),
        ("发病率为 30/60000 = 50/10万", "50/", "70/"),
        ("Age is coded as 1 = 18–24, 2 = 25–34.", "18–24", "24–18"),
        ("Ages 18-24 = 35% of the sample.", "35%", "-35"),
        ("Train/val/test = 70/15/15 = 700/150/150 samples.", "700/150/150", "700/150"),
        ("The shapes broadcast as (32, 10) + (1, 10) = (32, 10).", "shapes broadcast", "vectors add"),
        ("The gain is 0.84 - 0.80 = 4 pp.", "4 pp", "6 pp"),
        (r"Prices are in thousands of dollars, so $\hat y = 50 + 0.2(1500) = \$350{,}000$.", "350", "360"),
        (r"Let $L(w) = (w-3)^2$. Adding the ridge penalty, $L'(w) = 2(w-3) + 2w$.", "Adding the ridge penalty", "So"),
        (
            "| $x$ | $y$ |\n|---|---|\n| 1 | 2 |\n| 2 | 4 |\n| 3 | 6 |\n\nWe centre both. Then $\\sum x_i y_i = 4$.",
            "centre",
            "list",
        ),
        (r"Revenue is $R=px=(50-2x)x=50x-2x^2$, so $\frac{dR}{dx}=50-4x$.", "50-4x", "50-2x"),
        (r"Revenue is $R(x)=xp=x(50-2x)$, so $R'(x)=50-4x$.", "50-4x", "50-2x"),
        (r"$S=\pi r^2+2\pi rh=\pi r^2+\frac{2000}{r}$, so $\frac{dS}{dr}=2\pi r-\frac{2000}{r^2}$.", "r-", "r+"),
        (r"The cdf is $F(x)=x^3$ for $0\le x\le1$. So $F(2)-F(0.5)=1-0.125$.", r"\le1", r"\le3"),
        (r"The density is $f(x)=3x^2$ on $[0,1]$. So $f(2)=0$.", "f(2)", "f(0.5)"),
        (r"$PV = 100/5\% = 2000$", "2000", "200"),
        ("全班有 12÷25%=48 人。", "48", "38"),
        (r"$1/2\% \times 800 = 4$", "= 4", "= 6"),
        (r"The work is $W=200$ J. A bulb uses $E=(100\,\text{W})(5)=500$.", r"\text{W}", "W"),
        (r"$n = (1.96 \cdot 10/2)^2 = 96.04 = 97$ (always round up).", "97", "98"),
        ("125 / 40 = 3.125 = 4 buses", "4 b", "5 b"),
        (r"$5000(1.045)^{10}=7764.85$", "7764", "7746"),
        (r"$200000\cdot\frac{0.005}{1-1.005^{-360}}=1199.10$", "1199", "1999"),
        ("一共有 12×3=36（个）。", "36", "38"),
        ("还剩 400-150=250(元)", "250", "350"),
        (r"Let $f(x)=x^3-3x$. Then $f'(x)=0$ at $x=-1$ and $x=1$. So $f(1)=-2$.", "=-2", "=2"),
        (r"Let $s(t)=-16t^2+64t$. Then $v(t)=s'(t)=-32t+64$.", "-32t", "-16t"),
    ],
)
def test_context_excuses_what_it_explains_and_no_more(text, good, bad):
    assert proofread(text, ".md").findings == ()
    head, _, tail = text.rpartition(good)
    assert len(proofread(head + bad + tail, ".md").findings) == 1


@pytest.mark.parametrize(
    "text",
    [
        r"A student writes $\frac12 + \frac13 = \frac25$.",
        "Adding them,\n\n$$2 + 3 = 4.$$\n\nThis is absurd.",
        r"于是 $1 + 1 = 3$，矛盾。",
        r"$z = (1 + i)^2 = 1 + 2i + i^2 = 2i$",
        r"Over $GF(2)$, $p = (x + 1)^2 = x^2 + 0x + 1$.",
        r"Let $z=wx+b$, $p=\sigma(z)$ and $L=-y\log p-(1-y)\log(1-p)$. Then $\frac{\partial L}{\partial w}=(p-y)x$.",
        r"$L=\frac1n\sum_{i=1}^n(wx_i-y_i)^2$. SGD uses $\frac{\partial L}{\partial w}=2(wx_i-y_i)x_i$.",
        r"So $S = y^Ty - 2b^TX^Ty + b^TX^TXb = y^Ty - b^TX^Ty$ at the solution.",
        "| $x$ | $y$ |\n|---|---|\n| 1 | 2 |\n| 2 | 4 |\n| 3 | 9 |\n\n标准化之后，$\\bar x=0$。",
        r"Let $H=X(X^TX)^{-1}X^T$. Then $H^2 = X(X^TX)^{-1}X^TX(X^TX)^{-1}X^T = H$.",
        r"The point $(1,250)$ has $y = 250x$.",
        r"$\frac{d}{dx} (g(x) + h(x)) = \frac{dg}{dx}(x) + \frac{dh}{dx}(x)$",
    ],
)
def test_what_may_be_meant_is_left_alone(text):
    assert proofread(text, ".md").findings == ()


@pytest.mark.parametrize(
    ("text", "expected", "message"),
    [
        (r"$\frac{45}{60} \times 100 = 57\%$", "75", "is 75, not 57"),
        ("准确率 = 45/60 × 100 = 78%", "75", "is 75, not 78"),
        (r"$40/60 = 76\%$", "67", "40/60 is 67%, not 76%"),
        (r"$1/8 = 21\%$", "12.5", "1/8 is 12.5%, not 21%"),
        (r"$1 - 0.95^{20} = 46\%$", "64", "is 64%, not 46%"),
    ],
)
def test_a_percentage_is_corrected_as_one(text, expected, message):
    [finding] = proofread(text, ".md").findings
    assert finding.expected == expected
    assert message in finding.message


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        (r"Let $f(x)=x^3-6x^2+9x+1$. Then $f'(x)=3x^2-6x+9$.", "3x^2-6x+9", "3*x^2 - 12*x + 9"),
        (r"$0.9 \times 1 = 0.9$, so $Q = 0+0.5(-1+0.9\cdot 4-0)=1.75$", "1.75", "1.30"),
    ],
)
def test_the_blame_falls_on_the_number_at_fault(text, written, expected):
    [finding] = proofread(text, ".md").findings
    assert (finding.written, finding.expected) == (written, expected)


def test_a_very_long_sum_is_worked_in_numbers_and_not_in_letters():
    assert proofread(r"$\sum_{n=1}^{2000} n = 2001001$", ".md").findings
    [unchecked] = proofread(r"$\sum_{n=1}^{2000} x = 2000x$", ".md").unchecked
    assert "too many terms" in unchecked.reason
