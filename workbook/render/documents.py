"""Renders a paper as a sheet or a key, and one exercise as a worked solution."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from workbook.errors import InputError, suggestion
from workbook.exercise.paper import Document, Exercise, Paper
from workbook.frozen import replace
from workbook.render.layout.pages import page_of, worked
from workbook.render.layout.view import Page, Picture
from workbook.render.phrasebook import phrasebook
from workbook.render.written import Written

if TYPE_CHECKING:
    from workbook.render.dialect import Dialect

FORMATS = ("md", "tex", "pdf", "html", "docx", "form")
SOLUTION_FORMATS = ("text", "md", "tex")


def finished(written: Written, form: str) -> bytes:
    """Returns the bytes of a document's file. A PDF is compiled from its source, and a Word file is zipped."""
    if form == "pdf":
        from workbook.render.pdf.typesetter import compiled

        return compiled(written.text, written.own_templates)
    if form == "docx":
        from workbook.render.word.package import package_docx

        return package_docx(written)
    return written.text.encode()


def write(paper: Paper, document: Document, form: str) -> Written:
    """Returns a document's source, with what each of its formulas is meant to say."""
    return write_all(paper, document, [form])[form]


def write_all(paper: Paper, document: Document, forms: Collection[str]) -> dict[str, Written]:
    """Lays a document out once, and writes it in each format."""
    if not forms:
        return {}
    values = page_values(page_of(paper, document), paper, document)
    return {form: _filled(form, paper, values) for form in forms}


def _filled(form: str, paper: Paper, values: dict[str, object]) -> Written:
    if form != "form":
        return _dialect(form, FORMATS).fill("page", **values)
    from workbook.render.html.form import form_values

    return _dialect("html", FORMATS).fill("form", **values, **form_values(paper))


def page_values(page: Page, paper: Paper, document: Document) -> dict[str, object]:
    # Each document has its own folder of figures, so that handing out a sheet's gives none of the key's away.
    return {"page": page, "figures": f"{document}-figures", "templates": paper.setup.templates}


def write_solution(exercise: Exercise, form: str, language: str = "en", *, embed: bool = False) -> Written:
    """Returns the question, working and answer. The LaTeX is a whole document.

    There is no folder for figures, so they are left out, unless Markdown is to `embed` them.
    """
    problem = worked(exercise, phrasebook(language))
    if not (embed and form == "md"):
        question, working, remarks = (
            tuple(piece for piece in pieces if not isinstance(piece, Picture))
            for pieces in (problem.question, problem.working, problem.remarks)
        )
        problem = replace(problem, question=question, working=working, remarks=remarks)
    return _dialect(form, SOLUTION_FORMATS).fill("solution", problem=problem, figures=None)


def _dialect(form: str, allowed: tuple[str, ...]) -> Dialect:
    """Loads only the libraries that the format needs."""
    if form not in allowed:
        raise InputError(f"There is no format `{form}`. {suggestion(form, allowed)}")
    if form == "md":
        from workbook.render.markdown.dialect import Markdown

        return Markdown()
    if form == "tex":
        from workbook.render.tex.dialect import Tex

        return Tex()
    if form == "pdf":
        from workbook.render.pdf.dialect import Typst

        return Typst()
    if form == "html":
        from workbook.render.html.dialect import Html

        return Html()
    if form == "docx":
        from workbook.render.word.dialect import Word

        return Word()
    from workbook.render.text.dialect import Terminal

    return Terminal()
