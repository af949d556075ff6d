import json
from pathlib import Path

import pytest
from lxml import html

from workbook import check
from workbook.checking.converters import CONVERTERS
from workbook.checking.converters.translation import Translation


@pytest.fixture
def checked(tmp_path, monkeypatch):
    """Checks a file whose converter puts a definition at one place, and a slip that rests on it at another."""

    def run(first, second, others=(), **options):
        made = Translation()
        for place, latex in ((first, "f(x) = x^3"), (second, "f(12) = 1738")):
            made.at(**place)
            made.maths(latex)
            made.paragraph()
        made.unread["page with no text"] = 3
        monkeypatch.setattr("workbook.checking.check.translated", lambda *_: made)
        return check(["book.txt", *others], **options)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(CONVERTERS, ".txt", "")
    Path("book.txt").touch()
    return run


PAGES = {"place": "page 2", "page": 2}, {"place": "page 7", "page": 7}
LINES = {"line": 20}, {"line": 70}
UNREAD = "Not read: 3 × page with no text."


def test_every_report_gives_the_page_and_what_was_not_read(checked):
    report = checked(*PAGES)
    assert report.render().startswith("book.txt:page 7: ") and "with f from page 2" in report.render()
    assert all(UNREAD in report.render(form) for form in ("text", "github"))
    page = html.fromstring(report.render("html"))
    assert page.xpath("//h3/label")[0].text_content().strip() == "Page 7" and UNREAD in page.text_content()
    (file,) = json.loads(report.render("json"))["files"]
    assert file["unread"] == {"page with no text": 3}
    assert file["findings"][0]["page"] == 7 and "line" not in file["findings"][0]
    assert "::error file=book.txt,title=wrong-result::book.txt:page 7: " in report.render("github")
    (run,) = json.loads(report.render("sarif"))["runs"]
    (result,) = run["results"]
    assert result["message"]["text"].startswith("Page 7: ")
    assert result["relatedLocations"][0]["message"]["text"] == "f is set at page 2"
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}
    assert UNREAD in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_a_line_of_a_translated_file_has_no_column(checked):
    report = checked(*LINES)
    assert report.render("github").count("file=book.txt,line=70,title=") == 1
    (result,) = json.loads(report.render("sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 70}


def test_among_several_files_the_one_that_was_partly_read_is_named(checked):
    Path("notes.md").write_text("$1 + 1 = 2$")
    assert f"book.txt: {UNREAD}" in checked(*PAGES, ["notes.md"]).render().splitlines()


def test_a_baseline_knows_a_slip_that_moves_to_another_page(checked):
    checked(*PAGES, baseline="known.json", update_baseline=True)
    (file,) = checked(PAGES[0], {"place": "page 9", "page": 9}, baseline="known.json").files
    assert (file.findings, file.known) == ((), 1)
