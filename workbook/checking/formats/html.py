"""The report as one web page, with each slip typeset in its context beside its cure."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbook.checking.formats.excerpts import as_cured, as_printed
from workbook.checking.formats.wording import by_reason, partly_read, place_in_words, place_of, summary
from workbook.checking.report import Checked
from workbook.proofread.findings import RULES, Finding
from workbook.render.template_folder import TEMPLATES


def render(report: Checked, show_unchecked: bool) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    page = environment.get_template("report/page.jinja").render(
        summary=summary(report, show_unchecked),
        errors=report.errors,
        partly_read=partly_read(report),
        files=[file for file in report.files if file.findings],
        groups=by_reason(report) if show_unchecked else [],
        rules=RULES,
        place_of=place_of,
        place_in_words=place_in_words,
        as_printed=as_printed,
        as_cured=as_cured,
        picture=_picture,
    )
    # A shell may save the page in an encoding of its own.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _picture(path: str, finding: Finding) -> str:
    if not finding.boxes:
        return ""
    from workbook.checking.converters.pdf.marks import picture

    return picture(path, finding)
