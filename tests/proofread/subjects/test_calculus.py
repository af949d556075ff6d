import pytest

from workbook import check


def outcome(text):
    (file,) = check(text=text).files
    return file.checked, [(found.rule, found.expected) for found in file.findings]


@pytest.mark.parametrize(
    ("text", "decided"),
    [
        (r"$\int_0^3 x^2\,dx = \left.\frac{x^3}{3}\right|_0^3 = 9$", 2),
        (r"$\int_1^2 (2x - 1)\,dx = x^2 - x \Big|_1^2 = 2$", 2),
        (r"$\int_1^e \frac{dx}{x} = \ln|x|\Big|_1^e = 1$", 2),
        (r"$\int_0^\infty x e^{-x}\,dx = [-xe^{-x} - e^{-x}]_0^\infty = 1$", 2),
        (r"$\int_1^\infty \frac{1}{x^2}\,dx = \lim_{b\to\infty} \int_1^b \frac{1}{x^2}\,dx = 1$", 2),
        (r"$\int_{-\infty}^{\infty} e^{-x^2}\,dx = \sqrt{\pi} \approx 1.772$", 2),
        (r"$\int_0^\pi x\,d(\cos x) = -\pi$", 1),
        (r"Let $f(x) = x^2$. Then $\int_0^1 f(2x)\,dx = \frac43$.", 1),
        (r"$\int_{-1}^2 |x|\,dx = 2.5$", 1),
        (r"$\int_0^1 dx \int_0^x xy\,dy = \frac18$", 1),
        (r"$\int_0^1\int_0^{1-x}\int_0^{1-x-y} dz\,dy\,dx = \frac16$", 1),
        (r"$\int_0^a \sqrt{a^2 - x^2}\,dx = \frac{\pi a^2}{4}$", 1),
        (r"$\int_0^\pi x \sin nx\,dx = \frac{(-1)^{n+1}\pi}{n}$", 1),
        (r"$\frac{d}{dx}\int_0^{x^2} \cos t\,dt = 2x\cos(x^2)$", 1),
        (r"$\int_a^b f(x)\,dx = -\int_b^a f(x)\,dx$", 1),
        (r"$\int xe^x\,dx = \int x\,d(e^x) = xe^x - \int e^x\,dx = (x - 1)e^x + C$", 3),
        (r"$\int \frac{dx}{x - 5} = \ln(x - 5)$", 1),
        (r"With $u = x^2$, $\int 2x\cos(x^2)\,dx = \int \cos u\,du = \sin u + C = \sin(x^2) + C$.", 3),
        (r"$\sum_{n=1}^\infty \frac{1}{n^2} = \frac{\pi^2}{6}$", 1),
        (r"$\sum_{n=0}^\infty \left(\frac34\right)^n = 4$", 1),
        (r"$\sum_{n=1}^\infty \frac{(-1)^{n+1}}{n} = \ln 2$", 1),
        (r"$e^x = \sum_{n=0}^\infty \frac{x^n}{n!} = 1 + x + \frac{x^2}{2} + \cdots$", 2),
        (r"$\sum^n_{i=1} i = \frac{n(n+1)}{2}$", 1),
        (r"$\lim_{x\to 0^+} \ln x = -\infty$", 1),
        (r"$\lim_{x\to 0-} \frac{|x|}{x} = -1$", 1),
        (r"$\lim_{x\to\infty} x^2 e^{-x} = 0$", 1),
        (r"$\lim_{x\to 0} x\sin\frac1x = 0$", 1),
        (r"$\lim_{x\to 2} x^3 - x^2 + 1 = 5$", 1),
        (r"$\lim_{\Delta x\to 0} \frac{(x + \Delta x)^2 - x^2}{\Delta x} = 2x$", 1),
        (r"Let $y = x^3$. Then $\frac{dy}{dx}\big|_{x=2} = 12$.", 1),
        (r"Let $f(x,y) = x^2y^3$. Then $f_x(x,y) = 2xy^3$, $f_y' = 3x^2y^2$ and $f_{xy}(1,2) = 24$.", 3),
        (r"Let $f(x) = x^5$. Then $f^{(4)}(x) = 120x$.", 1),
        (r"Let $x = t^3$. Then $\ddot x = 6t$.", 1),
    ],
)
def test_a_true_line_is_confirmed(text, decided):
    assert outcome(text) == (decided, [])


@pytest.mark.parametrize(
    ("text", "rule", "expected"),
    [
        (r"$\int x\cos x\,dx = x\sin x - \cos x + C$", "wrong-integral", "x*sin(x) + cos(x) + C"),
        (r"$\int_0^1 \frac{dx}{\sqrt{1 - x^2}} = \frac{\pi}{3}$", "wrong-integral", "pi/2"),
        (r"$\int_0^2 x^2\,dx = x^3\Big|_0^2 = \frac83$", "wrong-integral", "8/3"),
        (r"$\sum_{n=1}^\infty \frac{1}{n^2 + 2n} = \frac32$", "wrong-result", "3/4"),
    ],
)
def test_a_slip_gives_one_finding_with_its_cure(text, rule, expected):
    assert outcome(text)[1] == [(rule, expected)]


@pytest.mark.parametrize(
    "text",
    [
        r"$\int_{-1}^1 \frac{1}{x^2}\,dx = -2$",
        r"$\int_{-1}^1 \frac{1}{x}\,dx = 0$",
        r"$\int_0^1 kx\,dx = 1$",
        r"$\int \frac{dy}{y} = \int x\,dx$",
        r"$\int 2x\cos(x^2)\,dx = \int \cos u\,du$",
        r"$\int_0^1 e^{-x^2}\,dx \approx 0.7314$",
        r"$\int_{-\infty}^\infty e^{-(x - 900)^2}\,dx = \sqrt{\pi}$",
        r"$\int_{-a}^a f(x)\,dx = 2\int_0^a f(x)\,dx$",
        r"$\int_0^1 2x\,dx = 2$ \\ $\int_0^1 x\,dx$",
        "$\\int_0^1 x\\,dx = \\int_0^1 2x\\,dx$\n\n$-\\int_0^1 x\\,dx$",
        r"$\sum_{n=0}^\infty (-1)^n = \frac12$",
        r"$\sum_{n=1}^\infty \frac1n = 7$",
        r"$\lim_{x\to 0} \frac1x = \infty$",
        r"$\lim_{x\to 0^-} [x] = -1$",
        r"$\frac{dy}{dx}\big|_{x=1} = 0$",
    ],
)
def test_what_cannot_be_told_is_neither_confirmed_nor_faulted(text):
    assert outcome(text) == (0, [])


def test_a_value_is_not_faulted_by_a_function_that_the_partials_no_longer_fit():
    text = r"Let $f(x,y) = e^x y$. " + "Next we look at a surface. " * 120
    text += r"Here $f_x(x,y) = 2x + y$ and $f_y(x,y) = x$, so $f_x(1,2) = 4$."
    assert outcome(text) == (0, [])
