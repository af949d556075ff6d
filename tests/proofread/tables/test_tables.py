"""Each table is right as it stands, and has exactly one finding once `good` is changed to `bad`."""

import pytest

from workbook.proofread.document import proofread


def piped(*rows):
    head, *body = (f"| {row.replace(';', ' | ')} |" for row in rows)
    return "\n".join(["", "", head, "|---" * (rows[0].count(";") + 1) + "|", *body, "", ""])


DATA = piped("$i$;$x_i$;$y_i$", "1;1;2", "2;2;4", "3;6;3")
EULER = (
    r"With $\Delta t = 2$ and $a = (0, 0.5)$, $s(t + \Delta t) = s(t) + v(t)\,\Delta t$ "
    r"and $v(t + \Delta t) = v(t) + a\,\Delta t$."
) + piped("$t$;$s(t)$;$v(t)$", "0;(0, 0);(3, 0)", "2;(6, 0);(3, 1)", "4;(12, 2);(3, 2)")
DESCENT = r"Take $\eta = 0.1$, $g_k = 2 w_k$ and $w_{k+1} = w_k - \eta g_k$."
CELLS = [
    # text, good, bad
    ("  $k$   $k^2$\n----- -------\n    1       1\n    3       9\n    5      25\n", "25", "26"),
    ("".join(f"+-----+------:+\n| {row} |\n" for row in ["$k$ | $k^2$", "1 | 1", "3 | 9", "5 | 25"]), "25", "26"),
    (r"\begin{longtable}[]{rr}\toprule() $k$ & $k^2$ \\ 1 & 1 \\ 3 & 9 \\ 5 & 25 \end{longtable}", "25", "26"),
    (piped("x;x^2;x^3", "2;4;8", "3;9;27", "4;16;64"), "27", "18"),
    ("Let $f(x) = x^2 - 3x$." + piped("$x$;-1;0;2;5", "$f(x)$;4;0;-2;10"), "-2", "2"),
    (piped(r"$x$;$y$;$\hat y = 2x + 1$;$y - \hat y$", "1;4;3;1", "2;4;5;-1", "3;9;7;2", "5;11;11;0"), "7", "8"),
    (
        r"The model is $\hat y = 0.5x + 1$."
        + piped(r"$x_i$;$y_i$;Prediction $\hat y_i$;$(y_i - \hat y_i)^2$", "1;2;1.5;0.25", "2;1;2;1", "3;4;2.5;2.25"),
        "2.25",
        "2.35",
    ),
    (piped(r"$x_i$;$x_i - \bar x$;$(x_i - \bar x)^2$", "2;-3;9", "4;-1;1", "9;4;16", "Sum;0;26"), "16", "8"),
    (
        piped(r"$x$;$P(X = x)$;$x \cdot P(X = x)$", "0;0.1;0", "1;0.4;0.4", "2;0.3;0.6", "3;0.2;0.6"),
        "0.4 |\n",
        "0.5 |\n",
    ),
    (piped("$x$;$P(x)$;$x P(x)$", "1;0.5;0.5", "2;0.3;0.6", "4;0.2;0.8", "**Total**;1;**1.9**"), "1.9", "2.1"),
    (EULER, "(3, 1)", "(3, 0)"),
    (EULER, "(12, 2)", "(12, 4)"),
    (
        DESCENT + piped("$k$;$w_k$;$g_k$", "0;1;2", "1;0.8;1.6", "2;0.64;1.28", "3;0.51;1.02", "9;0.13;0.27"),
        "0.64",
        "0.46",
    ),
    (DESCENT + piped("Step;$w_k$;$g_k$;$w_{k+1}$", "0;5;10;4", "1;4;8;3.2", "2;3.2;6.4;2.56"), "2.56", "2.65"),
    ("$a_n = a_{n-1} + a_{n-2}$" + piped("$n$;1;2;3;4;5;6;7", "$a_n$;1;1;2;3;5;8;13"), "13", "12"),
    (
        "$f(x) = x^2 - 2$, $x_{n+1} = x_n - f(x_n)/f'(x_n)$"
        + piped("$n$;$x_n$;$f(x_n)$", "0;1;-1", "1;1.5;0.25", "2;1.4167;0.0069", "3;1.4142;0.0000"),
        "1.4167",
        "1.4617",
    ),
    (
        "\\begin{tabular}{|c|r@{}|}\\hline\n$x$ & $\\sqrt{x}$ \\\\ \\hline\n2 & 1.414 \\\\\n3 & 1.732 \\\\\n"
        "5 & 2.236 \\\\ \\hline\n\\end{tabular}\n",
        "1.732",
        "1.723",
    ),
    (
        r"$$\begin{array}{c|cccc} x & 0 & 1 & 2 & 3 \\ \hline e^{-x} & 1 & 0.37 & 0.14 & 0.05 \end{array}$$",
        "0.14",
        "0.41",
    ),
    ("样本如下：\n\nx\ty\txy\n1\t3\t3\n2\t5\t10\n4\t6\t24\n合计\t14\t37\n", "24", "28"),
    (piped("$x$;$|x - 3|$", "1;2", "2;1", "7;4"), "4", "-4"),
    (piped("Group;Yes;No;Total", "A;12;30;42", "B;25;33;58", "Total;37;63;100"), "63", "73"),
    (piped("$x$;$f(x)$", "1;1", "2;4", "3;9", "4;16") + "where $f(x) = x^2$.", "9", "8"),
    (piped(r"$y$;$\hat y$;$e = y - \hat y$;$e^2$", "4;3;1;1", "3;5;-2;4", "9;6;3;9"), "-2", "2"),
    (
        "$B_{n+1} = 1.05 B_n$"
        + piped("Year $n$;Balance $B_n$", r"0;\$100.00", r"1;\$105.00", r"2;\$110.25", r"3;\$115.76"),
        "110.25",
        "110.00",
    ),
    (
        r"\begin{tabular}{ccc} \multicolumn{3}{c}{Areas} \\ $a$ & $b$ & $ab$ \\ 2 & 3 & 6 \\ 4 & 5 & 20 \\ "
        r"\multicolumn{2}{r}{Total} & \textbf{26} \end{tabular}",
        "26",
        "28",
    ),
]
SUMS = [
    (r"$3 \sum xy - \sum x \sum y = 3$", "= 3", "= 5"),
    (r"Then $\bar x = 3$.", "3", "4"),
    (r"With $\hat y = x + 1$, $\sum (y - \hat y)^2 = 17$", "17", "15"),
    (r"$\sum_{i=1}^{n} x_i y_i = 28$", "28", "26"),
    (r"$\sum_{i=1}^{3} x_i^2 = 41$", "41", "81"),
    (r"$\sum x_i y_i = 28$", "28", "29"),
    (r"$\sum_i (x_i - \bar x)^2 = 14$", "14", "15"),
    (r"$\sum xy = 28$", "28", "82"),
    (r"$\bar y = \frac{1}{n} \sum_{i} y_i = 3$", "= 3", "= 4"),
]
SILENT = [
    piped(r"$x$;$\sin x$", "0;0", "30;0.5", "90;1"),
    r"$$\left[\begin{array}{cc} x & 2x \\ 1 & 2 \\ 2 & 4 \\ 3 & 7 \end{array}\right]$$",
    piped(r"$x$;$\hat y = 0.67x + 1.33$", "1;2.00", "2;2.67", "10;8.00"),
    "$w = 0.67$, $b = 1.33$" + piped(r"$x$;$\hat y = wx + b$", "1;2.00", "2;2.67", "10;8.00"),
    DATA + r"Another class has $\bar x = 5$.",
    DATA + r"With the slope, $b = \frac{\sum y - m \sum x}{n} = 2.79$.",
    DATA + r"$\sum_{i=1}^3 \sum_{j=1}^3 x_i y_j = 81$",
    "<!-- workbook: ignore -->" + piped("$x$;$x^2$", "2;4", "3;6", "4;16"),
    piped("$a$;$b$;$a + b$", "0;0;0", "0;1;1", "1;0;1", "1;1;1"),
    "We work modulo 7." + piped("$x$;$2x$", "1;2", "2;4", "3;6", "4;1"),
    "We fit $y = 2x + 1$ to the data." + piped("$x$;$y$", "1;3", "2;5", "3;8", "4;9"),
    piped("Shop;Sold;Rate", "A;10;0.5", "B;30;0.9", "Total;40;0.8"),
    piped("Item;Qty;Price;Total", "pen;2;2;4", "ink;3;5;15", "pad;1;4;4"),
    piped("$x$;$f$", "1;2", "2;5", "3;1") + r"The eight values have $\sum x = 15$.",
    "The first three rows, with $n = 50$:" + DATA + r"$\sum x_i = 170$",
    DATA + r"The roots obey $x_1 + x_2 = 7$, and $\sum_{i=1}^n i = \frac{n(n+1)}{2}$.",
    DATA + "# Next\n\n" + r"$\sum x_i = 170$",
]


def twins(text, good, bad):
    right = proofread(text, ".md")
    assert not right.findings
    assert right.checked
    before, _, after = text.rpartition(good)
    (finding,) = proofread(before + bad + after, ".md").findings
    assert finding.line == before.count("\n") + 1
    assert finding.expected.replace(" ", "") == good.strip("=| \n").replace(" ", "")
    return finding


@pytest.mark.parametrize(("text", "good", "bad"), CELLS)
def test_a_wrong_cell_is_found_once(text, good, bad):
    assert twins(text, good, bad).rule == "wrong-cell"


@pytest.mark.parametrize(("line", "good", "bad"), SUMS)
def test_a_sum_over_samples_uses_the_table(line, good, bad):
    assert twins(DATA + line, good, bad).rule == "wrong-result"


@pytest.mark.parametrize("text", SILENT)
def test_a_table_that_only_looks_wrong_is_left_alone(text):
    assert not proofread(text, ".md").findings


def test_a_slip_that_is_carried_on_is_one_finding():
    text = DESCENT + piped("$k$;$w_k$;$g_k$", "0;5;10", "1;4;8", "2;3;6", "3;2.4;4.8", "4;1.92;3.84")
    assert [(found.written, found.expected) for found in proofread(text, ".md").findings] == [("3", "3.2")]


def test_a_column_that_mostly_disagrees_is_unchecked():
    assert [found.text for found in proofread(SILENT[0], ".md").unchecked] == [r"$\sin x$"]
