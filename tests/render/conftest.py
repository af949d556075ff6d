"""Hand-made exercises, worded with the page's own phrases so that they depend on no kind."""

import io
import shutil
import subprocess
from fractions import Fraction
from types import SimpleNamespace

import pypdfium2
import pytest

from workbook.exercise.answer_types import NumberAnswer
from workbook.exercise.paper import Exercise, Paper
from workbook.exercise.steps import Chain, Display, Link, Paragraph, Part, Solution, Subheading, Table, phrase
from workbook.maths.expr import Matrix, Name, Number, Sum, Tuple
from workbook.maths.notation.parser import parse
from workbook.render.documents import finished, write


def tree(formula):
    return parse(formula) if isinstance(formula, str) else formula


def say(words):
    return phrase("page.variant", code=words)


def chain(lead, *sides, reason=None, bare=False):
    return Chain(tree(lead), tuple(Link("=", tree(side), reason and say(reason)) for side in sides), bare=bare)


def exercise(*steps, question=None, aids=(), parts=None):
    question = question or (Paragraph((say(tree("x^2 + 1")),)),)
    parts = parts or (Part("w", NumberAnswer(), tree("w_1"), chain("w_1", "7/13"), Fraction(7, 13)),)
    remarks = (Paragraph((say("remarkable"),)),)
    return Exercise(
        1,
        "descent",
        {},
        Solution(say("title"), question, aids, steps, parts, remarks, {}),
        (Fraction(3, len(parts) or 1),) * (len(parts) or 1),
    )


def paper(*exercises, title="Quiz"):
    return Paper(title, "07", exercises or (exercise(),))


def ordinary():
    return exercise(
        Subheading(say("stage")),
        Display((chain("g_1", "(w_0 x_1 - y_1) x_1", "(0*1 - 2)*1", "-2"), chain(r"\bar{g}", "(-2 + 0 + 0)/3"))),
        Display((chain("f'(x)", r"(\sin x)' \ln x + \sin x (\ln x)'", "cos(x) ln(x) + sin(x)/x", reason="rule"),)),
        Display((chain("A", r"\begin{pmatrix} 1 & -20 \\ 1/3 & 4 \end{pmatrix}"),)),
        Table(("step", tree("w")), ((1, chain("2/3", "0.6667", bare=True)), (2, tree("-0.3911")))),
        aids=(Table(("visit", tree("w")), ((1, None), (2, None))),),
        parts=tuple(
            Part(f"w_{n}", NumberAnswer(), Name("w").at(n), chain(Name("w").at(n), "7/13"), Fraction(7, 13))
            for n in (1, 2, 3)
        ),
    )


def unwieldy():
    numbers = tuple(Number(f"{1000 + 37 * n}.5678") for n in range(30))
    total = Sum(numbers)
    return exercise(
        Display((chain("s", total, "1", reason="a reason that is long " * 9), chain(total, "2"))),
        Display((chain("q", total / 30, Number("2") * total * total, Sum(numbers[:9]) / 9),)),
        Display((chain("M", Matrix((numbers[:14],) * 3)), chain("v", Tuple(numbers)))),
        Paragraph((say(Matrix(tuple((number,) for number in numbers[:20] * 4))),)),
        Table(numbers[:14], (numbers[:14],) * 2),
        Table(("n", "cache"), tuple((n, Tuple(numbers[:29])) for n in range(11))),
        Display((chain("r", *(Sum(numbers[n % 9 : n % 9 + 5]) for n in range(60))),)),
        question=(Paragraph((say(Tuple(numbers)), say("after"))),),
        parts=(Part("w", NumberAnswer(), tree("s"), chain("s", total), 1),),
    )


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(
        tree=tree, say=say, chain=chain, exercise=exercise, paper=paper, ordinary=ordinary, unwieldy=unwieldy
    )


@pytest.fixture(params=["pdf", "tex"])
def typeset(request, tmp_path):
    """Returns a function from a paper to its pages, as set by Typst or by pdflatex."""
    if request.param == "tex" and not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def pages(paper, document):
        written = write(paper, document, request.param)
        output = finished(written, request.param)
        if request.param == "tex":
            for name, content in written.files.items():
                (tmp_path / name).parent.mkdir(exist_ok=True)
                (tmp_path / name).write_bytes(content)
            (tmp_path / "paper.tex").write_bytes(output)
            command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
            assert run.returncode == 0, run.stdout[-1500:]
            output = (tmp_path / "paper.pdf").read_bytes()
        return list(pypdfium2.PdfDocument(io.BytesIO(output)))

    return pages
