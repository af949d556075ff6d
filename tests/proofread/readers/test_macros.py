import pytest

from workbook.proofread.document import proofread
from workbook.proofread.readers.expansion import read_expanded
from workbook.proofread.readers.macros import Surroundings

MAT = r"\newenvironment{mat}[1][c]{\setlength{\arraycolsep}{2pt}\begin{pmatrix}}{\end{pmatrix}}"
BOX = r"\noindent\begin{tikzpicture}" + r"\draw (0,0) -- (1,1);" * 12 + r"\end{tikzpicture}"
PHYSICS = r"\usepackage{amsmath,physics}"
# Each has a source with a gap, what is right there, and what is wrong.
CASES = [
    (MAT + r"$2\begin{mat}[r]1&3\end{mat} = \begin{mat}2&◆\end{mat}$", "6", "7"),
    (MAT + r"\newcommand{\col}[2][c]{\begin{mat}[#1]#2\end{mat}} $2\col{1\\3} = \col[r]{2\\◆}$", "6", "7"),
    (MAT + r"\newenvironment{m}{\begin{mat}}{\end{mat}} $2\begin{m}1&3\end{m} = \begin{m}2&◆\end{m}$", "6", "7"),
    (r"$2\begin{bmatrix*}[r]1&3\end{bmatrix*} = \begin{bmatrix*}2&◆\end{bmatrix*}$", "6", "7"),
    (r"\newenvironment{dt}{\vmatrix}{\endvmatrix} $\begin{dt}1&2\\3&9\end{dt} = ◆$", "3", "4"),
    (r"\newenvironment{eq}{\[}{\]} \begin{eq} \frac{8}{2} = ◆ \end{eq}", "4", "5"),
    (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}} \begin{eq} \frac{8}{2} &= ◆ \end{eq}", "4", "5"),
    (r"\NewDocumentEnvironment{eq}{O{2}}{\[#1\cdot}{\]} \begin{eq}[3] 4 = ◆ \end{eq}", "12", "8"),
    (r"\NewDocumentCommand\p{s O{2} m}{\IfBooleanT{#1}{-}#3^{#2}} $\p{3} + (\p*[3]{2}) = ◆$", "1", "17"),
    (r"\NewDocumentCommand\p{r() o}{(#1)\IfNoValueF{#2}{^#2}} $\p((1+1)\cdot 2)[2] + \p(1) = ◆$", "17", "5"),
    (r"\DeclarePairedDelimiterX\gap[2]{|}{|}{#1-#2} $\gap*{2}{5} + \gap[\big]{1}{2} = ◆$", "4", "5"),
    (r"\def\k{\mathchoice{2}{2}{2}{2}} $\k + 1 = ◆$", "3", "4"),
    (r"\def\k{\ifmmode 2\else$2$\fi} $\k + 1 = ◆$", "3", "4"),
    (r"\def\k{\@ifstar{5}{2}} $\k* + \k = ◆$", "7", "4"),
    (r"\newcommand\p[2][]{\ifthenelse{\equal{#1}{}}{#2}{#2^#1}} $\p{3} + \p[2]{3} = ◆$", "12", "6"),
    (r"\newcommand\s[1]{\ifthenelse{\boolean{key}}{#1}{\emph{#1}}} \s{$2 + 2 = ◆$}", "4", "5"),
    (r"\newcommand\s[2]{\ifthenelse{\boolean{key}}{#1}{#2}} \s{Add.}{$2 + 2 = ◆$}", "4", "5"),
    (r"\newcommand\half[1]{\mbox{$\frac{#1}{2}$}} $\half{8} + 1 = ◆$", "5", "6"),
    (r"\def\tall{\rule[-1pt]{0pt}{15pt}\arraycolsep=2pt} $\tall\frac{8}{2} = ◆$", "4", "5"),
    (r"\AtBeginDocument{\def\k{2}} {\global\def\j{3}} $\k + \j = ◆$", "5", "6"),
    (rf"\newcommand\ex[2]{{{BOX} #1 #2 #2}} \ex{{Add.}}{{$2 + 2 = ◆$}}", "4", "5"),
    (PHYSICS + r"$\dv{x}(x^3) = ◆x^2$", "3", "2"),
    (PHYSICS + r"$\dv[2]{x} \qty(x^3) = ◆x$", "6", "3"),
    (PHYSICS + r"$\sin[2](1) + \cos[2](1) + \abs{-2} = ◆$", "3", "2"),
    (PHYSICS + r"$2\mqty(1&3) = \mqty[2&◆]$", "6", "7"),
    (r"$\require{physics} \abs{2 - 5} = ◆$", "3", "4"),
    (r"\usepackage{breqn} \begin{dmath*} \frac{8}{2} = ◆ \end{dmath*}", "4", "5"),
    (r"\usepackage{empheq} \begin{empheq}[box=\fbox]{gather} \frac{8}{2} = ◆ \end{empheq}", "4", "5"),
    (r"\begin{equation} \frac{8}{2} = ◆ (\#eq:half) \end{equation}", "4", "5"),
    (r"\usepackage{commath} $\od{}{x}\del{x^3} = ◆x^2$", "3", "2"),
    (r"\usepackage{diffcoeff} $\diff*[2]{x^3}{x} = ◆x$", "6", "3"),
]


@pytest.mark.parametrize("suffix", [".tex", ".md"])
@pytest.mark.parametrize(("source", "right", "wrong"), CASES)
def test_maths_is_read_through_the_books_definitions(source, right, wrong, suffix):
    true = proofread(source.replace("◆", right), suffix)
    assert true.checked
    assert not true.findings
    assert len(proofread(source.replace("◆", wrong), suffix).findings) == 1


@pytest.mark.parametrize(
    "source",
    [
        r"\def\k{\ifthenelse{\boolean{big}}{5}{2}} $\k + 1 = 3$ and $1 + \k = 3$",
        r"\newenvironment{m}{\begin{m}\[}{\]\end{m}} \begin{m} 1 + 1 = 2 \end{m}",
        r"\NewDocumentCommand\p{e{^} m}{#2} $\p^2{3} = 9$",
    ],
)
def test_what_cannot_be_expanded_is_not_faulted(source):
    assert not proofread(source, ".tex").findings


@pytest.mark.parametrize(
    ("source", "sections"),
    [
        (rf"\newcommand\ex[1]{{{BOX} Example #1 Solution}} \ex{{a}} \ex{{b}}", 2),
        (rf"\newcommand\sol[1]{{{BOX} Solution to the Exercise #1}} \sol{{a}}", 0),
        (r"\newtheorem{eg}[theorem]{Example} \begin{eg} a \end{eg}", 1),
        (r"\newenvironment{eg}{\textbf{Example.}}{\hfill$\square$} \begin{eg} a \end{eg}", 1),
    ],
)
def test_the_books_own_examples_start_sections(source, sections):
    reading, _ = read_expanded([source], ".tex", Surroundings({}, {}))
    assert len(reading.sections) == sections
    assert "tikzpicture" not in reading.text
    assert reading.text.count("{eg}") == source.count(r"\end{eg}") * 2
