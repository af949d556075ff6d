"""A remembered name confirms a line from afar, and faults one only in its scope or by a near miss."""

import pytest

from workbook.proofread.document import proofread


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{Ex} $f(x) = x^4$ \end{Ex} \begin{Ex} Here $f(2) = 7$. \end{Ex}",
        "如$y=5^x$。\n\n\\textbf{例题：}\n\n$y'=3^x$",
        r"\begin{itemize} \item $a = 3$ and $b = 7$ \item so $ab = 10$ \end{itemize}",
        r"Take $b = 7$, and later $a = b = 2$.",
        r"The curve $y = 3x^2$ has the tangent $y = 6x - 3$, since $y' = 6x$.",
        r"With $u = x - 2$ and $v = y$ the system is $u' = 3v$.",
        r"$\frac{d}{dt}[(5+t)^2 x] = 3(5+t)^2$",
        r"One response is $x(t) = t e^{-3t}$. Now $Lx = \cos t$, $x'(0) = 0$.",
        r"At first $x = 10$. That is, $10 = x(0)$.",
    ],
)
def test_a_stale_name_or_a_differential_equation_gives_no_alarm(text):
    assert proofread(text, ".tex").findings == ()


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("$f(x) = x^3$\n\n# Later\n\nSo $f'(x) = @$.", "3x^2", r"\cos x"),
        ("$y'' + 4y = 0$ is solved by $y = @$.", r"\sin 2x", r"\sin 3x"),
        ("Given $f'(x) = x^3$, we have $f''(x) = @$.", "3x^2", "x^2"),
        ("Let $y = (x + 1)^2$. Later, $y = @$.", "x^2 + 2x + 1", "x^2 + 5"),
    ],
)
def test_earlier_text_confirms_only_what_follows_from_it(text, good, bad):
    right, other = (proofread(text.replace("@", value), ".md") for value in (good, bad))
    assert (right.checked, other.checked, other.findings) == (1, 0, ())


@pytest.mark.parametrize(
    "text",
    [
        "$f(x) = x^3$\n\n# Later\n\nSo $f(12) = 1738$.",
        "$f(x) = x^3$\n\n# Later\n\nSo $f'(x) = 3x^2$ and $f(2) = 5$.",
        "Let $f(x) = x^3$.\n\n- $f'(x) = 3x^2$\n- $f(2) = 5$",
        "- $a = 3$\n- $b = 4$\n\nThen $ab = 7$.",
    ],
)
def test_a_name_in_scope_or_borne_out_faults_a_line_and_says_where_it_was_set(text):
    [finding] = proofread(text, ".md").findings
    assert "from line 1" in finding.message


def test_a_past_function_does_not_excuse_a_false_general_rule():
    text = "$f(x) = e^x$\n\n# Rules\n\n" + r"$\frac{d}{dx} (3f(x)) = 3f(x) + 0 \cdot f'(x)$"
    assert len(proofread(text, ".md").findings) == 1


def test_a_past_function_does_not_confirm_a_false_general_rule():
    text = "$f(x) = e^x$\n\n# Rules\n\n$(f(x) g(x))' = f(x) g(x) + f(x) g'(x)$"
    assert proofread(text, ".md").checked == 0
