import json
import shutil
import subprocess
import sys

import pytest

import workbook
from workbook.building.gate import gate
from workbook.errors import VerificationError
from workbook.exercise.steps import Chain, Link, Role
from workbook.maths.expr import Name, Number, Sum
from workbook.maths.notation.formula import read_formula
from workbook.render.template_folder import TEMPLATES
from workbook.render.written import Span, Written

SPEC = 'exercise = [{ kind = "descent", f = "(x - 3)^2", start = -1, rate = 0.1, steps = 2 }]'
IN_THE_PRINTER = """
from workbook.maths.notation.printer import Printer
Printer.wrap = lambda self, tree, needed: self.write(tree)
"""
IN_THE_TEMPLATES = """
import pathlib
from workbook.render import template_folder
template_folder.TEMPLATES = pathlib.Path("templates").resolve()
"""
ON_THE_WAY_TO_TYPST = """
from workbook.render.pdf import typst_maths
right = typst_maths.to_typst
typst_maths.to_typst = lambda latex: right(latex).replace({!r}, "", 1)
"""
ON_THE_WAY_TO_MATHML = """
from workbook.render.html import mathml as html_maths
right = html_maths.to_mathml
html_maths.to_mathml = lambda latex, **how: right(latex, **how).replace(">(<", "><", 1)
"""
ON_THE_WAY_TO_WORD = """
from workbook.render.word import equations as word_maths
right = word_maths.to_omml
word_maths.to_omml = lambda latex: right(latex).replace("(", "", 1)
"""


def run(folder, fault, *arguments):
    """Runs the command in a process of its own, so that no cache keeps the fault."""
    (folder / "quiz.toml").write_text(SPEC)
    script = f"{fault}\nimport runpy\nrunpy.run_module('workbook', run_name='__main__')"
    return subprocess.run([sys.executable, "-c", script, *arguments], cwd=folder, capture_output=True, text=True)


def assert_stopped(folder, fault, form):
    done = run(folder, fault, "build", "quiz.toml", "--format", form)
    assert (done.returncode, done.stdout) == (3, "")
    assert "nothing was written" in done.stderr
    assert not (folder / "build").exists()


@pytest.mark.parametrize("form", ["md", "tex", "pdf", "html", "docx"])
def test_a_printer_that_drops_brackets_stops_the_build(tmp_path, form):
    assert_stopped(tmp_path, IN_THE_PRINTER, form)


@pytest.mark.parametrize("form", ["md", "tex", "pdf", "html", "docx"])
def test_a_template_that_drops_brackets_stops_the_build(tmp_path, form):
    pieces = shutil.copytree(TEMPLATES, tmp_path / "templates") / form / "pieces.jinja"
    faulty = '<% filter replace("(", "") | replace(")", "") %><< piece >><% endfilter %>'
    shown = '<< piece if piece.kind == "aligned" else table(piece, sticks) >>' if form == "docx" else "<< piece >>"
    pieces.write_text(pieces.read_text().replace(shown, faulty.replace("<< piece >>", shown)))
    assert_stopped(tmp_path, IN_THE_TEMPLATES, form)


@pytest.mark.parametrize("lost", [r"\(", "3", "x", "attach"])
def test_what_is_lost_on_the_way_to_typst_stops_the_build(tmp_path, lost):
    assert_stopped(tmp_path, ON_THE_WAY_TO_TYPST.format(lost), "pdf")


def test_a_printer_that_drops_brackets_stops_solve(tmp_path):
    done = run(tmp_path, IN_THE_PRINTER, "solve", "derivative", "f=(x + 1)^2 sin x")
    assert (done.returncode, done.stdout) == (3, "")


def chain(lead, *sides, **options):
    return Chain(read_formula(lead), tuple(Link("=", read_formula(side)) for side in sides), **options)


def gated(text, *meanings):
    return gate(Written(text, tuple(Span("", "", meaning) for meaning in meanings)), "md")


@pytest.mark.parametrize("text", [r"$2(3 + 4) = 2 \cdot 7 = 14$", r"$2(4 + 3) = 7 + 7 = 14$"])
def test_true_equalities_are_counted(text):
    assert gated(text, (chain("2(3 + 4)", "2*7", "14"),)) == 2


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (r"$2 \cdot 3 + 4 = 14$", "is false"),
        ("$2(3 + 4 = 14$", "cannot be read"),
        ("$2(3 + 4) = 14 +$", "cannot be read"),
        (r"$2(3 + 4) \approx 14$", "sides and relations"),
        ("$2(3 + 4) = 14 = 14$", "sides and relations"),
        ("$2(3 + 4) = 14/0$", "cannot be confirmed"),
        ("Nothing.", "is missing"),
        ("$2(3 + 4) = 14$ and $1 = 1$", "no step"),
    ],
)
def test_a_claim_that_is_misprinted_is_refused(text, fault):
    with pytest.raises(VerificationError, match=fault):
        gated(text, (chain("2(3 + 4)", "14"),))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("$-3^2$", read_formula("(-3)^2")),
        ("$u = x + 1^2$", (chain("u", "(x + 1)^2", role=Role.DEFINITION),)),
        ("$4$", (chain("2*7", "14", bare=True),)),
    ],
)
def test_what_claims_nothing_must_read_as_the_same_formula(text, meaning):
    with pytest.raises(VerificationError, match="does not read as"):
        gated(text, meaning)


def test_maths_in_a_reason_is_held_too():
    span = Span("", "", (chain("1 + 1", "2"),), (Name("x") ** 12,))
    text = r"$$\begin{aligned}1 + 1 &= 2 && \text{by $%s$}\end{aligned}$$"
    assert gate(Written(text % "x^{12}", (span,)), "md") == 1
    with pytest.raises(VerificationError):
        gate(Written(text % "x^{2}", (span,)), "md")


@pytest.mark.parametrize(
    "title", ["θ ≤ −1", "$1 = 2$ or $$5$$", r"[1 = 2] \(3\) \[4\]", r'50% `a` "$" <!-- \begin{align} \ ']
)
def test_a_title_is_never_taken_for_maths(tmp_path, title):
    spec, quoted = tmp_path / "quiz.toml", json.dumps(title)
    spec.write_text(SPEC)
    plain = workbook.build(spec, tmp_path / "plain", formats="md")
    spec.write_text(f"title = {quoted}\n" + SPEC.replace("{", f"{{ title = {quoted},"))
    assert workbook.build(spec, tmp_path / "titled", formats="md,tex,pdf").equalities == plain.equalities > 0


@pytest.mark.parametrize(("fault", "form"), [(ON_THE_WAY_TO_MATHML, "html"), (ON_THE_WAY_TO_WORD, "docx")])
def test_a_converter_that_drops_a_bracket_stops_the_build(tmp_path, fault, form):
    assert_stopped(tmp_path, fault, form)


@pytest.mark.parametrize("form", ["md", "tex", "pdf"])
def test_a_formula_that_an_own_template_adds_is_the_instructors_to_mend(tmp_path, form):
    (page := tmp_path / "mine" / form / "page.jinja").parent.mkdir(parents=True)
    page.write_text("$1 = 2$\n" + (TEMPLATES / form / "page.jinja").read_text(encoding="utf-8"), encoding="utf-8")
    done = run(tmp_path, "", "build", "quiz.toml", "--format", form, "--templates", "mine")
    assert done.returncode == 2
    assert "page.jinja" in done.stderr and "fault in workbook" not in done.stderr
    assert not (tmp_path / "build").exists()


def test_a_side_longer_than_a_formula_that_users_may_type_is_read():
    terms = [Number(str(count)) for count in range(1, 4001)]
    text = "$" + " + ".join(term.digits for term in terms) + " = 8002000$"
    assert gated(text, (Chain(Sum(tuple(terms)), (Link("=", Number("8002000")),)),)) == 1
